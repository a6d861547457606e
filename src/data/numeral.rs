//! Numbers as people write them: `1.5e3`, `1,5`, `1,234.5`, `1 234,5`, `−2`, `1.0D+03`.

use super::cell::Clues;

/// The character between the whole part of a number and its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    /// `1,234.5`
    Point,
    /// `1.234,5`
    Comma,
}

impl DecimalMark {
    fn character(self) -> char {
        if self == Self::Point { '.' } else { ',' }
    }
}

/// What may stand between thousands, besides a point or a comma.
const GROUP_MARKS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

/// The number that `text` spells. A spelling with one reading gets that reading. In one with two,
/// such as `1,234`, the mark is a decimal mark unless `decimal` is the other one.
#[inline]
pub(super) fn read(text: &str, decimal: Option<DecimalMark>, clues: &mut Clues) -> Option<f64> {
    match fast_float2::parse::<f64, _>(text) {
        Ok(value) if value.is_finite() && !has_two_readings(text) => {
            clues.point = clues.point || text.contains('.');
            Some(value)
        }
        // `1e999` is a mistake, and not a way to write `inf`.
        Ok(value) if !value.is_finite() => (!text.bytes().any(is_digit)).then_some(value),
        _ => read_with_comma(text, clues).or_else(|| read_local(text, decimal, clues)),
    }
}

/// A number that is plain but for its decimal comma: whole files of them must read quickly.
fn read_with_comma(text: &str, clues: &mut Clues) -> Option<f64> {
    let mut buffer = [0; 32];
    let bytes = buffer.get_mut(..text.len())?;
    bytes.copy_from_slice(text.as_bytes());
    *bytes.iter_mut().find(|byte| **byte == b',')? = b'.';
    let value = fast_float2::parse(&*bytes)
        .ok()
        .filter(|value: &f64| value.is_finite() && !has_two_readings(&*bytes))?;
    clues.comma = true;
    Some(value)
}

fn read_local(text: &str, decimal: Option<DecimalMark>, clues: &mut Clues) -> Option<f64> {
    let unsigned = text.strip_prefix(['+', '-', '−', '–']).unwrap_or(text);
    let sign = if unsigned.len() == text.len() || text.starts_with('+') { 1.0 } else { -1.0 };
    if !unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.' || c == ',') {
        return (unsigned == "∞").then_some(sign * f64::INFINITY);
    }
    let (digits, exponent) = split_exponent(unsigned)?;
    let spelt_with = |mark| magnitude(digits, exponent, mark);
    let size = match (spelt_with(DecimalMark::Point), spelt_with(DecimalMark::Comma)) {
        (Some(point), Some(comma)) if point != comma => {
            let written =
                if digits.contains('.') { DecimalMark::Point } else { DecimalMark::Comma };
            clues.doubtful_point |= written == DecimalMark::Point;
            clues.doubtful_comma |= written == DecimalMark::Comma;
            if decimal.unwrap_or(written) == DecimalMark::Point { point } else { comma }
        }
        (point, comma) => {
            clues.point |= point.is_some() && comma.is_none();
            clues.comma |= comma.is_some() && point.is_none();
            point.or(comma)?
        }
    };
    Some(sign * size)
}

/// Whether a number that reads with a decimal point could also be a count of thousands.
#[inline]
pub(super) fn has_two_readings(text: impl AsRef<[u8]>) -> bool {
    let ([b'+' | b'-', digits @ ..] | digits) = text.as_ref();
    matches!(digits, [b'1'..=b'9', .., b'.', _, b'0'..=b'9', _]) && digits.len() <= 7
}

/// The digits and the exponent. Fortran's `D` needs its sign, so that `3D2` stays a label.
fn split_exponent(text: &str) -> Option<(&str, Option<i32>)> {
    let Some((digits, exponent)) = text.split_once(['e', 'E', 'd', 'D']) else {
        return Some((text, None));
    };
    if text.contains(['d', 'D']) && !exponent.starts_with(['+', '-']) {
        return None;
    }
    let exponent = match exponent.strip_prefix('−') {
        Some(size) => -i32::from(size.parse::<u16>().ok()?),
        None => exponent.parse().ok()?,
    };
    Some((digits, Some(exponent)))
}

/// The value of unsigned `digits` if they are well formed with this decimal mark.
fn magnitude(digits: &str, exponent: Option<i32>, mark: DecimalMark) -> Option<f64> {
    let (whole, fraction) = digits.split_once(mark.character()).unwrap_or((digits, ""));
    let is_whole = whole.bytes().all(is_digit) || (exponent.is_none() && is_grouped(whole));
    if !is_whole || !fraction.bytes().all(is_digit) {
        return None;
    }
    let exponent = exponent.map_or(String::new(), |exponent| format!("e{exponent}"));
    let whole = whole.bytes().filter(|&byte| is_digit(byte));
    let plain = whole.chain([b'.']).chain(fraction.bytes()).chain(exponent.bytes());
    let (mut buffer, mut length) = ([0; 64], 0);
    for byte in plain {
        *buffer.get_mut(length)? = byte;
        length += 1;
    }
    fast_float2::parse(&buffer[..length]).ok().filter(|value: &f64| value.is_finite())
}

/// Whether `whole` is digits in threes, with one kind of mark between them.
fn is_grouped(whole: &str) -> bool {
    let Some(mark) = whole.chars().find(|c| !c.is_ascii_digit()) else { return false };
    let mut groups = whole.split(mark);
    let first = groups.next().unwrap_or_default();
    (mark == '.' || mark == ',' || GROUP_MARKS.contains(&mark))
        && (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && groups.all(|group| group.len() == 3 && group.bytes().all(is_digit))
}

fn is_digit(byte: u8) -> bool {
    byte.is_ascii_digit()
}
