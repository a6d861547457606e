//! The binary as a step of a batch: its variables, a closed pipe, Ctrl-C, and what a report takes in.

use std::fs;
use std::process::{Command, Stdio};

use assert_cmd::assert::OutputAssertExt;
use tempfile::TempDir;

/// A folder whose subfolder `lab` holds this script as `s.ofit`.
fn with_script(code: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::create_dir(folder.path().join("lab")).unwrap();
    fs::write(folder.path().join("lab/s.ofit"), code).unwrap();
    folder
}

fn orthofit(folder: &TempDir, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_orthofit"));
    command.current_dir(folder).args(arguments);
    command
}

#[test]
fn variables_come_from_the_command_line() {
    let folder = with_script("print n + 1, 2*v, not on, id, name");
    let variables = ["n=-7", "v=[1, 2]", "on=true", "id=\"007\"", "name=a=b"];
    let printed = "-6 [2, 4] false 007 a=b\n";
    orthofit(&folder, &["lab/s.ofit"]).args(variables).assert().success().stdout(printed);
    orthofit(&folder, &["report", "lab/s.ofit"]).args(variables).assert().success();
    assert!(fs::read_to_string(folder.path().join("lab/s.html")).unwrap().contains(printed.trim()));
    orthofit(&folder, &["-e", "a + b", "a=1", "b=2"]).assert().success().stdout("3\n");
    for wrong in ["n", "2n=1", "nodes=3"] {
        orthofit(&folder, &["lab/s.ofit", wrong]).assert().code(2);
    }
}

#[test]
fn a_path_from_the_command_line_is_relative_to_the_shell() {
    let folder = with_script(
        "print load(file).y, load(\"a.csv\").y, [load(name).y[0] for name in files(all)]
        save 3 f\"{file}.json\"",
    );
    fs::write(folder.path().join("a.csv"), "y\n1\n").unwrap();
    fs::write(folder.path().join("b.csv"), "y\n5\n").unwrap();
    fs::write(folder.path().join("lab/a.csv"), "y\n2\n").unwrap();
    let mut run = orthofit(&folder, &["lab/s.ofit", "file=a.csv", "all=*.csv"]);
    run.assert().success().stdout("[1] [2] [1, 5]\n");
    assert!(folder.path().join("a.csv.json").exists());
}

#[test]
fn a_script_runs_on_when_nobody_reads_its_output() {
    let folder = with_script("for k in 1..100000 { print k }\nsave 1 \"a.csv\"\nassert 1 > 2");
    let mut run = orthofit(&folder, &["lab/s.ofit"]);
    let mut child = run.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    drop(child.stdout.take());
    assert_eq!(crate::exit_status(&mut child).code(), Some(1));
    assert!(folder.path().join("lab/a.csv").exists());
}

#[test]
#[cfg(unix)]
fn an_interrupt_leaves_no_draft() {
    use std::os::unix::process::{CommandExt, ExitStatusExt};

    use nix::sys::signal::{SigHandler, Signal, kill, signal};

    let folder = with_script("v = randn(2e6)\nwhile true { save v \"a.csv\" }");
    let has_draft = || {
        let mut names = fs::read_dir(folder.path().join("lab")).unwrap().flatten();
        names.any(|entry| entry.file_name() != "s.ofit" && entry.file_name() != "a.csv")
    };
    let mut run = orthofit(&folder, &["lab/s.ofit"]);
    // SAFETY: `signal` may be called after a fork. Tests in a background job ignore this signal.
    unsafe { run.pre_exec(|| Ok(signal(Signal::SIGINT, SigHandler::SigDfl).map(drop)?)) };
    let mut child = run.spawn().unwrap();
    while !has_draft() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    kill(nix::unistd::Pid::from_raw(child.id() as i32), Signal::SIGINT).unwrap();
    assert_eq!(crate::exit_status(&mut child).signal(), Some(Signal::SIGINT as i32));
    assert!(!has_draft());
}

#[test]
fn a_report_takes_in_only_its_own_pictures_and_plain_links() {
    let folder = with_script("## ![a](my%20rig.svg) [b](JavaScript:go()) [c](https://example.org)");
    fs::write(folder.path().join("lab/my rig.svg"), "<svg/>").unwrap();
    orthofit(&folder, &["report", "lab/s.ofit"]).assert().success();
    let page = fs::read_to_string(folder.path().join("lab/s.html")).unwrap();
    assert!(
        page.contains("base64,PHN2Zy8+")
            && page.contains(" b <a href=\"https://example.org\">c</a>")
    );

    let outside = folder.path().join("private.svg");
    fs::write(&outside, "<svg/>").unwrap();
    for name in ["../private.svg", "%2E%2E/private.svg", outside.to_str().unwrap()] {
        fs::write(folder.path().join("lab/s.ofit"), format!("## ![a]({name})")).unwrap();
        let run = orthofit(&folder, &["report", "lab/s.ofit"]).assert().code(1);
        assert!(String::from_utf8_lossy(&run.get_output().stderr).contains("script's folder"));
    }
}
