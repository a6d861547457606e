//! The holes of `f` strings: `{value:[align][+][0][width][.precision][type]}`, as in Python.

use unicode_width::UnicodeWidthStr;

use super::Value;
use crate::interpreter::{Diagnostic, Result};
use crate::number;
use crate::syntax::Span;

/// The greatest width or precision.
const MOST: usize = 400;

#[derive(Default)]
struct Specification {
    align: Option<char>,
    plus: bool,
    zeros: bool,
    width: usize,
    precision: Option<usize>,
    style: Option<char>,
}

pub fn hole(value: &Value, specification: Option<&Span>) -> Result<String> {
    let Some(span) = specification else { return value.printed(&number::exact) };
    let specification = Specification::parse(span.text()).ok_or_else(|| {
        Diagnostic::new(format!("`{}` is not a format", span.text()))
            .at(span)
            .help("for example `.3f`, `.2e`, `.4g`, `5d`, `.1%` or `>10.3f`")
    })?;
    let text = value.printed(&|number| specification.padded(specification.spell(number), '>'))?;
    Ok(specification.padded(text, '<'))
}

impl Specification {
    fn parse(mut text: &str) -> Option<Self> {
        let mut take = |marks: &[char]| {
            let mark = text.chars().next().filter(|first| marks.contains(first))?;
            text = &text[1..];
            Some(mark)
        };
        let (align, plus, zeros) = (take(&['<', '>', '^']), take(&['+']), take(&['0']));
        let style = text.chars().last().filter(|last| "efgds%".contains(*last));
        let sizes = &text[..text.len() - usize::from(style.is_some())];
        let size = |digits: &str| digits.parse().ok().filter(|size| *size <= MOST);
        let (width, precision) = match sizes.split_once('.') {
            Some((width, precision)) => (width, Some(size(precision)?)),
            None => (sizes, None),
        };
        let width = if width.is_empty() { 0 } else { size(width)? };
        Some(Self { align, plus: plus.is_some(), zeros: zeros.is_some(), width, precision, style })
    }

    fn spell(&self, value: f64) -> String {
        let places = self.precision.unwrap_or(6);
        let magnitude = value.abs();
        let digits = match (self.style, self.precision) {
            _ if !value.is_finite() => number::exact(magnitude),
            (Some('f'), _) => format!("{magnitude:.places$}"),
            (Some('%'), _) => format!("{:.places$}%", 100.0 * magnitude),
            (Some('e'), _) => scientific(magnitude, places),
            (Some('g'), _) | (None, Some(_)) => general(magnitude, places.max(1)),
            _ => number::exact(magnitude),
        };
        let sign = if value < 0.0 {
            "-"
        } else if self.plus {
            "+"
        } else {
            ""
        };
        let width = if self.zeros { self.width.saturating_sub(sign.len()) } else { 0 };
        format!("{sign}{digits:0>width$}")
    }

    fn padded(&self, text: String, default: char) -> String {
        let room = self.width.saturating_sub(text.width());
        let left = match self.align.unwrap_or(default) {
            '<' => 0,
            '^' => room / 2,
            _ => room,
        };
        format!("{}{text}{}", " ".repeat(left), " ".repeat(room - left))
    }
}

/// The mantissa, with this many decimal places, and the exponent.
fn split(magnitude: f64, places: usize) -> (String, i32) {
    let text = format!("{magnitude:.places$e}");
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    (mantissa.into(), exponent.parse().unwrap_or(0))
}

fn scientific(magnitude: f64, places: usize) -> String {
    let (mantissa, exponent) = split(magnitude, places);
    format!("{mantissa}e{exponent:+03}")
}

fn general(magnitude: f64, digits: usize) -> String {
    let trimmed = |text: &str| match text.contains('.') {
        true => text.trim_end_matches('0').trim_end_matches('.').to_string(),
        false => text.into(),
    };
    match split(magnitude, digits - 1) {
        (_, exponent) if (-4..digits as i32).contains(&exponent) => {
            trimmed(&format!("{magnitude:.*}", (digits as i32 - 1 - exponent) as usize))
        }
        (mantissa, exponent) => format!("{}e{exponent:+03}", trimmed(&mantissa)),
    }
}
