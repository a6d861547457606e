//! Cutting text into lines and cells.
//!
//! Quotes follow RFC 4180, except that blanks may surround them, and that a quote which is not
//! closed at the end of a cell is an ordinary character: it never swallows the rows below.

use std::ops::Range;

/// The separator that stands for any run of spaces and tabs.
pub const BLANKS: u8 = b' ';

/// A position in a text whose cells are divided by an ASCII `separator`.
pub struct Cursor<'a> {
    pub text: &'a str,
    pub at: usize,
    pub separator: u8,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, separator: u8) -> Self {
        Self { text, at: 0, separator }
    }

    pub fn is_finished(&self) -> bool {
        self.at >= self.text.len()
    }

    #[inline(always)]
    pub fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    #[inline(always)]
    pub fn skip_padding(&mut self) {
        while self.rest().first().is_some_and(|&byte| self.is_padding(byte)) {
            self.at += 1;
        }
    }

    #[inline(always)]
    fn is_padding(&self, byte: u8) -> bool {
        byte == b' ' || (byte == b'\t' && self.separator != b'\t')
    }

    /// Passes the next cell, and gives its place: with its quotes, but without padding.
    pub fn cell(&mut self) -> Range<usize> {
        self.skip_padding();
        let start = self.at;
        if let Some(end) = self.closing_quote() {
            self.at = end;
            return start..end;
        }
        let length = match self.separator {
            BLANKS => self.rest().iter().position(|byte| b" \t\r\n".contains(byte)),
            separator => memchr::memchr3(separator, b'\r', b'\n', self.rest()),
        };
        self.at = length.map_or(self.text.len(), |length| start + length);
        start..start + self.text[start..self.at].trim_end_matches([' ', '\t', '\0', '\u{1a}']).len()
    }

    /// The end of the quoted cell that starts here, if one does.
    fn closing_quote(&self) -> Option<usize> {
        let mut ahead = Self { ..*self };
        while ahead.rest().first()? == &b'"' {
            ahead.at += memchr::memchr(b'"', &ahead.rest()[1..])? + 2;
            if ahead.rest().first() != Some(&b'"') {
                let end = ahead.at;
                return (ahead.separator() || ahead.line_end()).then_some(end);
            }
        }
        None
    }

    /// Passes a separator, if one follows. Among blanks, a lone `#` starts a comment.
    #[inline(always)]
    pub fn separator(&mut self) -> bool {
        let start = self.at;
        self.skip_padding();
        if self.separator != BLANKS {
            let found = self.rest().first() == Some(&self.separator);
            self.at += usize::from(found);
            return found;
        }
        if self.at > start && self.rest().starts_with(b"# ") {
            self.rest_of_line();
        }
        self.at > start && !matches!(self.rest().first(), None | Some(b'\r' | b'\n'))
    }

    /// Passes the end of a line, in any system's form, if one follows.
    #[inline(always)]
    pub fn line_end(&mut self) -> bool {
        self.skip_padding();
        self.at += match self.rest() {
            [b'\r', b'\n', ..] => 2,
            [b'\r' | b'\n', ..] => 1,
            [] => 0,
            _ => return false,
        };
        true
    }

    /// Passes all that is left of the line, but not its end.
    pub fn rest_of_line(&mut self) -> &'a str {
        let start = self.at;
        self.at += memchr::memchr2(b'\r', b'\n', self.rest()).unwrap_or(self.rest().len());
        &self.text[start..self.at]
    }

    /// Passes all the cells of a row, but not the end of its line.
    pub fn row(&mut self, mut each: impl FnMut(Range<usize>)) {
        each(self.cell());
        while self.separator() {
            each(self.cell());
        }
    }
}

/// The cells of a single line.
pub fn cells(line: &str, separator: u8) -> Vec<&str> {
    let mut cells = Vec::new();
    Cursor::new(line, separator).row(|place| cells.push(&line[place]));
    cells
}

/// How many lines end within `text`.
pub fn count_line_ends(text: &[u8]) -> usize {
    let is_alone = |&at: &usize| text.get(at + 1) != Some(&b'\n');
    memchr::memchr_iter(b'\n', text).count()
        + memchr::memchr_iter(b'\r', text).filter(is_alone).count()
}
