//! Cutting a script into prose and paragraphs of code.

use std::ops::Range;

use orthofit::syntax::is_complete;

/// A stretch of a script.
#[derive(Debug, PartialEq)]
pub enum Part {
    /// The Markdown of consecutive `##` lines.
    Prose(String),
    /// The indices of the lines of some whole statements.
    Code(Range<usize>),
}

/// The parts of `script`. Blank lines and prose end a paragraph of code, except within a statement.
pub fn parts(script: &str) -> Vec<Part> {
    let lines: Vec<_> = script.lines().collect();
    let is_code = |line: &str| !line.trim().is_empty() && prose(line).is_none();
    let mut parts = Vec::new();
    let mut next = usize::from(script.starts_with("#!"));
    while next < lines.len() {
        let (first, rest) = (next, &lines[next..]);
        let text: Vec<_> = rest.iter().map_while(|line| prose(line)).collect();
        next += text.len().max(1);
        if !text.is_empty() {
            parts.push(Part::Prose(text.join("\n")));
        } else if is_code(rest[0]) {
            let ends_here = |&end: &usize| {
                let mut later = lines[end..].iter().map(|line| line.trim_start());
                !is_code(lines[end])
                    && is_code(lines[end - 1])
                    && !later
                        .find(|line| !line.is_empty() && !line.starts_with('#'))
                        .is_some_and(continues)
                    && is_complete(&lines[first..end].join("\n"))
            };
            next = (next..lines.len()).find(ends_here).unwrap_or(lines.len());
            parts.push(Part::Code(first..next));
        }
    }
    parts
}

/// The Markdown of a `##` line.
fn prose(line: &str) -> Option<&str> {
    let text = line.trim_start().strip_prefix("##")?;
    Some(text.strip_prefix(' ').unwrap_or(text))
}

/// Whether a line goes on with the statement before it.
fn continues(line: &str) -> bool {
    line.split([' ', '\t', '{']).next() == Some("else")
}
