//! `files`: the paths that match a pattern.

use std::path::{Path, PathBuf};

use glob::{MatchOptions, Pattern};

use crate::interpreter::{Builtin, Call, Diagnostic, List, Parameter, Result, Value};
use crate::numerics::monitor::checkpoint;

pub const BUILTINS: &[Builtin] =
    &[Builtin::function("files", "The paths of the files that match a pattern, in order.", files)
        .takes(&[Parameter::required(
            "pattern",
            "a path relative to the script, with `*`, `?`, `[abc]`, or `**` for any folders",
        )])
        .details("Numbers count by value, so run2 comes before run10. No match is an error.")
        .example(
            "for k in 1..2 { save table(y=[k, 3*k]) f\"run{k}.csv\" }\n\
             for name in files(\"run*.csv\") { print name, mean(load(name).y) }",
        )
        .see(&["load", "json"])];

fn files(call: &mut Call) -> Result<Value> {
    let pattern: String = call.get("pattern")?;
    let folder = call.folder(&pattern);
    let whole = Path::new(&Pattern::escape(&folder.to_string_lossy())).join(&pattern);
    let options = MatchOptions { require_literal_leading_dot: true, ..MatchOptions::new() };
    let found = glob::glob_with(&whole.to_string_lossy(), options)
        .map_err(|error| Diagnostic::new(format!("\"{pattern}\" is no pattern: {}", error.msg)))?;
    let mut paths = Vec::new();
    for path in found {
        checkpoint()?;
        paths.push(path.map_err(|error| Diagnostic::new(error.to_string()))?);
    }
    paths.retain(|path| !path.is_dir());
    if paths.is_empty() {
        let folder = std::path::absolute(folder.join(".")).unwrap_or_default();
        return Err(Diagnostic::new(format!("no file matches \"{pattern}\""))
            .help(format!("it was looked for in {}", folder.display())));
    }
    paths.sort_by_cached_key(|path| natural_key(&path.to_string_lossy()));
    // The name must lead `load` back to the same file.
    let name = |path: &PathBuf| {
        let start = folder.strip_prefix(".").unwrap_or(folder);
        let path = path.strip_prefix(".").unwrap_or(path);
        match path.strip_prefix(start).unwrap_or(path).to_string_lossy() {
            name if call.folder(&name) == folder => Value::text(&name),
            _ => Value::text(&std::path::absolute(path).unwrap_or_default().to_string_lossy()),
        }
    };
    Ok(Value::List(List::new(paths.iter().map(name).collect::<Result<_>>()?)?))
}

/// The name with its numbers padded to one length, which no name of a file exceeds.
fn natural_key(name: &str) -> Vec<u8> {
    const LONGEST: usize = 255;
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let padded = |run: &[u8]| {
        let zeros = if run[0].is_ascii_digit() { LONGEST.saturating_sub(run.len()) } else { 0 };
        [&vec![b'0'; zeros], run].concat()
    };
    runs.flat_map(padded).collect()
}
