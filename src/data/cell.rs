//! What the text of one cell means.

use std::borrow::Cow;

use super::{DateOrder, DecimalMark, TimeUnit, date, numeral};

/// The meaning of a cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Cell {
    Missing,
    Number(f64),
    Time(f64, TimeUnit),
    Word,
}

/// The habits of whoever wrote a column, as far as they are known.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Style<'a> {
    pub decimal: Option<DecimalMark>,
    pub dates: Option<DateOrder>,
    /// Further marks for a missing value.
    pub missing: &'a [String],
}

/// What cells have shown of their [`Style`], and whether any of them depends on it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Clues {
    pub point: bool,
    pub comma: bool,
    pub day_first: bool,
    pub month_first: bool,
    /// A cell such as `1.234`.
    pub doubtful_point: bool,
    /// A cell such as `1,234`.
    pub doubtful_comma: bool,
    /// A cell such as `01/02/2024`.
    pub doubtful_date: bool,
}

impl Clues {
    pub fn merged(self, other: Self) -> Self {
        Self {
            point: self.point || other.point,
            comma: self.comma || other.comma,
            day_first: self.day_first || other.day_first,
            month_first: self.month_first || other.month_first,
            doubtful_point: self.doubtful_point || other.doubtful_point,
            doubtful_comma: self.doubtful_comma || other.doubtful_comma,
            doubtful_date: self.doubtful_date || other.doubtful_date,
        }
    }
}

impl Cell {
    /// Whether this is a number, a date or a time.
    pub fn is_value(self) -> bool {
        matches!(self, Self::Number(_) | Self::Time(..))
    }
}

impl Style<'_> {
    /// The meaning of a cell as it stands in a file, perhaps in quotes.
    #[inline]
    pub fn read(&self, raw: &str, clues: &mut Clues) -> Cell {
        let text = without_quotes(raw).unwrap_or(raw).trim();
        let cell = match numeral::read(text, self.decimal, clues) {
            Some(value) if value.is_nan() => Cell::Missing,
            Some(value) => Cell::Number(value),
            None if is_missing(text) => Cell::Missing,
            None => date::read(text, self.dates, clues)
                .map_or(Cell::Word, |(value, unit)| Cell::Time(value, unit)),
        };
        let is_marked = |mark: &String| {
            mark == text || mark.parse().is_ok_and(|value| cell == Cell::Number(value))
        };
        if self.missing.iter().any(is_marked) { Cell::Missing } else { cell }
    }

    /// Whether cells with these clues can be read in this style with no second thought.
    pub fn explains(&self, clues: Clues) -> bool {
        let is_marked = match self.decimal {
            Some(DecimalMark::Comma) => !clues.point && !clues.doubtful_point,
            _ => !clues.comma && !clues.doubtful_comma,
        };
        is_marked && (self.dates.is_some() || !clues.doubtful_date)
    }

    /// [`Self::read`], where the clues are of no interest.
    pub fn kind(&self, raw: &str) -> Cell {
        self.read(raw, &mut Clues::default())
    }
}

pub(super) fn is_missing(text: &str) -> bool {
    const MARKS: [&str; 22] = [
        "na", "n/a", "n.a.", "<na>", "nat", "null", "none", "missing", r"\n", "?", "…", ":", "–",
        "—", "#n/a", "#nv", "#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!",
    ];
    ['*', '-', '.'].iter().any(|&filler| text.trim_start_matches(filler).is_empty())
        || MARKS.iter().any(|mark| mark.eq_ignore_ascii_case(text))
}

/// Whether a line that starts with `text` is a comment, or the fence of a pasted code block.
pub(super) fn starts_comment(text: &str) -> bool {
    let first_cell = || text.split([',', ';', '|', ' ', '\t', '\r', '\n']).next().unwrap_or(text);
    match text.as_bytes() {
        [b'#', ..] => !is_missing(first_cell()),
        [b'%', ..] | [b'/', b'/', ..] | [b'`', b'`', b'`', ..] => true,
        _ => false,
    }
}

/// Whether `text` labels a row that sums up the rows above it.
pub(super) fn is_summary(text: &str) -> bool {
    const LABELS: [&str; 8] =
        ["total", "totals", "grand total", "sum", "summe", "mean", "average", "avg"];
    LABELS.iter().any(|label| label.eq_ignore_ascii_case(text.trim_end_matches(':')))
}

fn without_quotes(raw: &str) -> Option<&str> {
    raw.strip_prefix('"')?.strip_suffix('"')
}

/// The words of a cell as it stands in a file: the inverse of [`spelling`].
pub(super) fn words(raw: &str) -> Cow<'_, str> {
    let text = without_quotes(raw).map_or(raw.into(), |inner| match inner.contains('"') {
        true => Cow::Owned(inner.replace("\"\"", "\"")),
        false => inner.into(),
    });
    match text.strip_prefix('\'') {
        Some(rest) if is_mistakable(rest) => rest.to_owned().into(),
        _ => text,
    }
}

/// Words as a CSV cell that stays those words among others, both here and in a spreadsheet. Other
/// programs keep an apostrophe, so only what would pass for a formula or a value gets one.
pub(super) fn spelling(words: &str) -> String {
    let is_bare = |c: char| c.is_alphanumeric() || "_-.'()[]/^*+=".contains(c);
    let (text, is_plain) = match is_mistakable(words) {
        true if is_altered(words) => (format!("'{words}"), true),
        is_mistakable => (words.into(), !is_mistakable),
    };
    if is_plain && text.chars().all(is_bare) && !starts_comment(&text) {
        text
    } else {
        quoted(&text)
    }
}

/// Words as a cell that is those words wherever it stands.
pub(super) fn marked(words: &str) -> String {
    quoted(&if is_mistakable(words) { format!("'{words}") } else { words.into() })
}

/// A number spelt so that no style takes its decimal point for a mark of thousands.
pub(super) fn unmistakable(value: f64) -> String {
    let text = crate::number::exact(value);
    if numeral::has_two_readings(&text) { text + "0" } else { text }
}

pub(super) fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}

/// Whether a reader would take words for a formula or a value, or cut something off them.
fn is_altered(words: &str) -> bool {
    words != words.trim()
        || words.starts_with(['\'', '\u{feff}', '=', '+', '-', '@', '＝', '＋', '－', '＠'])
        || Style::default().kind(words).is_value()
}

/// Whether words could pass for anything else, so that an apostrophe before them marks text.
fn is_mistakable(words: &str) -> bool {
    let words = words.trim_start_matches('\'');
    is_altered(words)
        || is_summary(words)
        || is_near_number(words)
        || Style::default().kind(words) == Cell::Missing
}

/// Whether a word is more likely a mistyped number than a name: `2.o`, but not `T1` or `5mm`.
pub(super) fn is_near_number(word: &str) -> bool {
    let letters = word.chars().filter(|c| c.is_alphabetic()).count();
    let figures = word.chars().filter(|c| c.is_numeric() || ".,".contains(*c)).count();
    let is_name = word.starts_with(char::is_alphabetic) && !word.contains('.');
    figures > letters && word.contains(char::is_numeric) && !is_name
}
