//! Registering the kernel, by writing its kernelspec where Jupyter looks.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use orthofit::{Diagnostic, files};
use serde_json::json;

const LOGOS: [(&str, &[u8]); 3] = [
    ("logo-32x32.png", include_bytes!("logos/logo-32x32.png")),
    ("logo-64x64.png", include_bytes!("logos/logo-64x64.png")),
    ("logo-svg.svg", include_bytes!("logos/logo-svg.svg")),
];

#[derive(clap::Args)]
#[group(id = "place", multiple = false)]
pub struct Arguments {
    /// For this user, in JUPYTER_DATA_DIR if that is set (the default)
    #[arg(long)]
    user: bool,
    /// Under DIR/share/jupyter
    #[arg(long, value_name = "DIR")]
    prefix: Option<PathBuf>,
    /// In the active Python environment
    #[arg(long)]
    sys_prefix: bool,
}

pub fn run(arguments: Arguments) -> Result<(), Diagnostic> {
    let folder = data_folder(arguments)?.join("kernels").join("orthofit");
    write(&folder).map_err(|error| {
        Diagnostic::new(format!("cannot install the kernel in {}: {error}", folder.display()))
            .help("`--prefix DIR` or JUPYTER_DATA_DIR chooses another place")
    })?;
    // The work is done, whether or not anyone reads this.
    let _ = writeln!(
        io::stdout(),
        "Installed the kernel in {}\nStart `jupyter lab`, and choose orthofit for a new notebook.",
        folder.display()
    );
    Ok(())
}

fn data_folder(arguments: Arguments) -> Result<PathBuf, Diagnostic> {
    let prefix = if arguments.sys_prefix { Some(python_prefix()?) } else { arguments.prefix };
    let chosen = prefix.map(|prefix| prefix.join("share").join("jupyter"));
    let folder = chosen.or_else(|| variable("JUPYTER_DATA_DIR"));
    folder.or_else(|| jupyter_zmq_client::user_data_dir().ok()).ok_or_else(|| {
        Diagnostic::new("cannot find your home folder").help("name a place with `--prefix DIR`")
    })
}

/// `sys.prefix` of the active environment, or else of the Python on the path.
fn python_prefix() -> Result<PathBuf, Diagnostic> {
    let ask = |python| {
        let query = ["-X", "utf8", "-c", "import sys; print(sys.prefix, end='')"];
        let output = Command::new(python).args(query).output().ok()?;
        String::from_utf8(output.stdout).ok().filter(|_| output.status.success()).map(PathBuf::from)
    };
    let active = variable("VIRTUAL_ENV").or_else(|| variable("CONDA_PREFIX"));
    active.or_else(|| ask("python3")).or_else(|| ask("python")).ok_or_else(|| {
        Diagnostic::new("`--sys-prefix` found no Python")
            .help("activate the environment that has Jupyter, or name it with `--prefix DIR`")
    })
}

fn variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

fn write(folder: &Path) -> io::Result<()> {
    let program = serde_json::to_value(std::env::current_exe()?)?;
    let spec = json!({
        "argv": [program, "kernel", "{connection_file}"],
        "display_name": "orthofit",
        "language": "orthofit",
        "interrupt_mode": "message",
        "metadata": { "debugger": false },
    });
    std::fs::create_dir_all(folder)?;
    for (name, bytes) in LOGOS {
        files::replace(&folder.join(name), |file| file.write_all(bytes))?;
    }
    files::replace(&folder.join("kernel.json"), |file| writeln!(file, "{spec:#}"))
}
