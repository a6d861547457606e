//! `orthofit install-kernel`.

use std::path::Path;

use assert_cmd::Command;
use serde_json::Value;

fn install(home: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_orthofit"));
    for name in ["JUPYTER_DATA_DIR", "XDG_DATA_HOME", "VIRTUAL_ENV", "CONDA_PREFIX"] {
        command.env_remove(name);
    }
    command.arg("install-kernel").env("HOME", home).env("APPDATA", home);
    command
}

#[track_caller]
fn assert_installed(data: &Path) {
    let read = |name| std::fs::read(data.join("kernels/orthofit").join(name)).unwrap();
    let spec: Value = serde_json::from_slice(&read("kernel.json")).unwrap();
    assert!(Path::new(spec["argv"][0].as_str().unwrap()).is_absolute());
    assert_eq!([&spec["argv"][2], &spec["interrupt_mode"]], ["{connection_file}", "message"]);
    assert!(
        ["logo-32x32.png", "logo-64x64.png"].iter().all(|name| read(name).starts_with(b"\x89PNG"))
    );
}

#[test]
fn it_goes_where_jupyter_looks() {
    let folder = tempfile::tempdir().unwrap();
    let place = |name: &str| folder.path().join(name);
    let usual = match std::env::consts::OS {
        "macos" => "Library/Jupyter",
        "windows" => "jupyter",
        _ => ".local/share/jupyter",
    };
    install(folder.path()).assert().success();
    assert_installed(&place(usual));
    install(folder.path()).env("JUPYTER_DATA_DIR", place("mes données")).assert().success();
    assert_installed(&place("mes données"));
    install(folder.path())
        .env("JUPYTER_DATA_DIR", place("unused"))
        .arg("--prefix")
        .arg(place("prefix"))
        .assert()
        .success();
    assert_installed(&place("prefix/share/jupyter"));
    install(folder.path()).env("VIRTUAL_ENV", place("venv")).arg("--sys-prefix").assert().success();
    assert_installed(&place("venv/share/jupyter"));
}

#[test]
fn a_place_that_cannot_be_used_is_an_error() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let failed = install(file.path()).arg("--prefix").arg(file.path()).assert().code(1);
    assert!(String::from_utf8_lossy(&failed.get_output().stderr).contains("cannot install"));
    install(file.path()).args(["--prefix", "a", "--sys-prefix"]).assert().code(2);
    install(file.path()).env("PATH", "").arg("--sys-prefix").assert().code(1);
}
