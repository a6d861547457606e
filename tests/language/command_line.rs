//! The binary as a script runner: its streams, its exit status and its files.

use std::fs;
use std::io::Read;
use std::process::Stdio;

use assert_cmd::cargo::cargo_bin_cmd;

#[test]
fn code_comes_from_an_argument_or_a_pipe() {
    cargo_bin_cmd!().args(["-e", "-1 + 3"]).assert().success().stdout("2\n");
    cargo_bin_cmd!().write_stdin("x = 2\nx^3\nquit\n4").assert().success().stdout("8\n");
    cargo_bin_cmd!().arg("--version").assert().success().stdout(concat!(
        "orthofit ",
        env!("CARGO_PKG_VERSION"),
        "\n"
    ));
}

#[test]
fn the_exit_status_tells_whose_mistake_it_was() {
    let failed =
        cargo_bin_cmd!().args(["-e", "print 1\nprint y\nprint 2"]).assert().code(1).stdout("1\n");
    assert!(failed.get_output().stderr.starts_with(b"error: unknown name `y`"));
    cargo_bin_cmd!().arg("nowhere.ofit").assert().code(1).stdout("");
    cargo_bin_cmd!().arg("--frobnicate").assert().code(2).stdout("");
}

#[test]
fn paths_are_relative_to_the_script_that_names_them() {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("séance 1");
    fs::create_dir_all(folder.join("lib")).unwrap();
    let utf16 =
        "\u{feff}run \"lib/a.ofit\"\r\nprint b\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    fs::write(folder.join("main.ofit"), utf16.collect::<Vec<_>>()).unwrap();
    fs::write(folder.join("lib/a.ofit"), "run \"b.ofit\"").unwrap();
    fs::write(folder.join("lib/b.ofit"), "b = 5").unwrap();
    cargo_bin_cmd!().arg(folder.join("main.ofit")).assert().success().stdout("5\n");

    fs::write(folder.join("lib/b.ofit"), "run \"../main.ofit\"").unwrap();
    let cycle = cargo_bin_cmd!().arg(folder.join("main.ofit")).assert().code(1);
    assert!(String::from_utf8_lossy(&cycle.get_output().stderr).contains("runs itself"));
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_orthofit"));
    let command = command
        .args(["-e", "while true { print 1 }"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 2]).unwrap();
    let ended = child.wait_with_output().unwrap();
    assert_eq!((ended.status.code(), ended.stderr), (Some(0), Vec::new()));
}

#[test]
fn the_digits_do_not_depend_on_the_number_of_threads() {
    let code = "nodes random 300000; basis 12; y = exp(nodes) + randn(300000)
        print sum(y), error(sigma=1), error(noise=ar1(0.5), weights=gls), fit(nodes, y, degree=5).coeffs
        print sum(gauss(300000).w), simulate(nodes=gauss(40), sigma=1, trials=20000).mean";
    let run = |threads| {
        cargo_bin_cmd!().env("RAYON_NUM_THREADS", threads).args(["-e", code]).assert().success()
    };
    assert_eq!(run("1").get_output().stdout, run("5").get_output().stdout);
}

#[test]
#[cfg(target_os = "linux")]
fn a_lack_of_memory_is_an_error_and_not_an_abort() {
    for code in [
        "v = [1]; while true { v = concat(v, v) }",
        "v = zeros(4e7); w = v; w[0] = 1",
        "leverage nodes=equispaced(2e7) degree=1",
        "cond nodes=equispaced(2e7) degree=1 weights=2 + x",
        "inv(identity(5000))",
    ] {
        let mut shell = assert_cmd::Command::new("sh");
        shell.args([
            "-c",
            r#"ulimit -d 500000 && exec "$0" -e "$1""#,
            env!("CARGO_BIN_EXE_orthofit"),
            code,
        ]);
        let refused = shell.env("RAYON_NUM_THREADS", "2").assert().code(1);
        assert!(
            String::from_utf8_lossy(&refused.get_output().stderr).contains("not enough memory")
        );
    }
}
