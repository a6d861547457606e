//! The manual, the help pages and the example scripts all run, and show what they claim.

use std::fs;
use std::path::{Path, PathBuf};

use orthofit::{Session, Source};
use tempfile::TempDir;

use crate::support::transcript;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

fn with_ending(folder: &Path, ending: &str) -> Vec<PathBuf> {
    files(folder).into_iter().filter(|path| path.extension().is_some_and(|e| e == ending)).collect()
}

/// An empty folder but for a copy of the examples, where programs may write.
fn scratch() -> TempDir {
    let scratch = tempfile::tempdir().unwrap();
    for file in files(&Path::new(ROOT).join("examples")) {
        let copy = scratch.path().join(file.strip_prefix(ROOT).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::copy(file, copy).unwrap();
    }
    scratch
}

/// The fenced `orthofit` blocks of a page, each with the `text` block that directly follows it.
fn snippets(page: &str) -> Vec<(&str, Option<&str>)> {
    let snippet = |rest| {
        let (code, after) = str::split_once(rest, "\n```").unwrap();
        let output = after.trim_start().strip_prefix("```text\n");
        (code, output.map(|output| output.split_once("\n```").unwrap().0))
    };
    page.split("```orthofit\n").skip(1).map(snippet).collect()
}

/// What a snippet shows, or the error that it ends in.
fn run(session: &mut Session, scratch: &TempDir, code: &str) -> Result<String, String> {
    let path = scratch.path().join("snippet.ofit");
    fs::write(&path, code).unwrap();
    let shown =
        transcript(session, Source::open(&path).unwrap()).map_err(|error| error.to_string());
    let folder = format!("{}{}", scratch.path().display(), std::path::MAIN_SEPARATOR);
    shown.map(|text| text.replace(&folder, "")).map_err(|text| text.replace(&folder, ""))
}

#[test]
fn every_snippet_runs_and_shows_what_its_page_says() {
    let pages = with_ending(&Path::new(ROOT).join("docs"), "md")
        .into_iter()
        .filter(|page| !page.ends_with("reference.md"));
    let mut faults = Vec::new();
    for page in pages.chain([Path::new(ROOT).join("README.md")]) {
        let (text, scratch, mut session) =
            (fs::read_to_string(&page).unwrap(), scratch(), Session::new());
        for (code, expected) in snippets(&text.replace("\r\n", "\n")) {
            match (run(&mut session, &scratch, code), expected) {
                (Ok(_), None) => {}
                (Ok(shown) | Err(shown), Some(expected)) if shown == expected => {}
                (Ok(shown) | Err(shown), _) => {
                    faults.push(format!("{}:\n{code}\nshows\n{shown}", page.display()))
                }
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn every_help_example_runs_in_a_new_session() {
    let (reference, scratch) = (orthofit::reference(), scratch());
    let examples = snippets(&reference);
    assert_eq!(examples.len(), reference.matches("\n### ").count());
    let syntax = crate::support::shown("help syntax");
    let syntax = syntax.split_once('\n').unwrap().1;
    let programs = examples.iter().map(|(code, _)| *code).chain([syntax]);
    let faults: Vec<_> =
        programs.filter_map(|code| run(&mut Session::new(), &scratch, code).err()).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn help_points_only_at_built_ins_that_exist() {
    let reference = orthofit::reference();
    let lists = reference.lines().filter_map(|line| line.strip_prefix("See also "));
    for name in lists.flat_map(|list| list.split('`').skip(1).step_by(2)) {
        assert_eq!(reference.matches(&format!("\n### {name}\n")).count(), 1, "`{name}`");
    }
}

#[test]
fn the_reference_page_is_current() {
    let path = Path::new(ROOT).join("docs/reference.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, orthofit::reference()).unwrap();
    }
    let page = fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(page == orthofit::reference(), "run `UPDATE_DOCS=1 cargo test reference`");
}

#[test]
fn every_example_script_runs() {
    let scratch = scratch();
    let scripts = with_ending(scratch.path(), "ofit");
    assert!(scripts.len() > 10);
    for script in scripts {
        let ran = assert_cmd::cargo::cargo_bin_cmd!().arg(script).assert().success();
        // Two of the homework problems solve ill-conditioned systems on purpose.
        let warnings = String::from_utf8_lossy(&ran.get_output().stderr);
        assert!(warnings.lines().all(|line| line.contains("ill-conditioned")), "{warnings}");
    }
}
