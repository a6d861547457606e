//! Program text, and places in it.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Advice repeats no more of a line than this many bytes.
pub(super) const LONG_LINE: usize = 120;

/// A piece of program text and where it came from.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    pub(crate) name: String,
    pub(crate) text: String,
    pub(crate) path: Option<PathBuf>,
    pub(crate) first_line: usize,
}

impl Source {
    /// Text that is not a file. Error messages call it `name`.
    pub fn new(name: impl Into<String>, text: &str) -> Self {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        Self { name: name.into(), text, path: None, first_line: 1 }
    }

    /// Everything that `reader` gives, as UTF-8, or as UTF-16 with a byte order mark.
    pub fn read(name: impl Into<String>, reader: impl Read) -> io::Result<Self> {
        let mut text = String::new();
        encoding_rs_io::DecodeReaderBytes::new(reader).read_to_string(&mut text)?;
        Ok(Self::new(name, &text))
    }

    /// A script. The paths in it are relative to its folder.
    pub fn open(path: &Path) -> io::Result<Self> {
        let source = Self::read(path.display().to_string(), File::open(path)?)?;
        Ok(Self { path: Some(path.into()), ..source })
    }

    /// The lines with these indices, which keep their numbers in error messages.
    pub fn lines(&self, lines: Range<usize>) -> Self {
        let text = self.text.split_inclusive('\n').take(lines.end).skip(lines.start).collect();
        let first_line = self.first_line + lines.start;
        Self { name: self.name.clone(), text, path: self.path.clone(), first_line }
    }

    /// The text, with `\n` line ends.
    pub fn text(&self) -> &str {
        &self.text
    }
}

/// A stretch of a [`Source`].
#[derive(Clone, Debug)]
pub struct Span {
    pub(crate) source: Arc<Source>,
    start: usize,
    end: usize,
}

impl Span {
    pub(crate) fn new(source: &Arc<Source>, bytes: Range<usize>) -> Self {
        Self { source: source.clone(), start: bytes.start, end: bytes.end }
    }

    /// The text as the user wrote it.
    pub fn text(&self) -> &str {
        &self.source.text[self.bytes()]
    }

    /// Where it lies in the source's text.
    pub fn bytes(&self) -> Range<usize> {
        self.start..self.end
    }

    /// From the start of this span to the end of `last`.
    pub(crate) fn to(&self, last: &Span) -> Span {
        Span::new(&self.source, self.start..last.end)
    }

    /// The whole of the lines that it touches.
    pub(super) fn line(&self) -> Span {
        let text = &self.source.text;
        let start = text[..self.start].rfind('\n').map_or(0, |end| end + 1);
        let end = text[self.end..].find('\n').map_or(text.len(), |length| self.end + length);
        Span::new(&self.source, start..end)
    }

    /// The whole line, with `replacement` in place of this span: the user's input, corrected.
    pub(crate) fn line_with(&self, replacement: &str) -> String {
        let (text, line) = (&self.source.text, self.line());
        let (before, after) = (&text[line.start..self.start], &text[self.end..line.end]);
        if before.len() + after.len() > LONG_LINE {
            return replacement.trim().into();
        }
        format!("{before}{replacement}{after}").trim().into()
    }
}
