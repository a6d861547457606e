//! Choosing the names of the columns among the lines above the body.

use std::collections::HashSet;

use super::SAMPLE_ROWS;
use super::body::HEADER_LINES;
use super::pattern::{Pattern, year};
use super::sheet::{Row, is_empty};
use super::split::{self, BLANKS};
use crate::data::cell::{self, Cell};

pub fn names<'a>(cells: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let name = |cell: &str| match cell::words(cell) {
        marked if cell.trim_start_matches('"').starts_with('\'') => marked.into(),
        words => words.trim().into(),
    };
    cells.into_iter().map(name).collect()
}

impl Pattern<'_> {
    /// The row that names the columns of the body that starts in row `top`, and those names.
    pub fn header(&self, top: usize) -> Option<(usize, Vec<String>)> {
        let sheet = self.sheet;
        let mut lines = Vec::new();
        for index in (0..top).rev().take(HEADER_LINES) {
            let row = sheet.row(index);
            let has_values = self.census(row).values > 0 && !self.has_values_for_names(index);
            let is_under_settings = index > 0
                && sheet.row(index - 1).filled() == row.filled()
                && self.census(sheet.row(index - 1)).values > 0;
            // Names with values among them stand right above the body, and not in a block of settings.
            let is_far = index + 1 < top || sheet.is_apart(top) || is_under_settings;
            if (has_values && is_far) || (!lines.is_empty() && sheet.is_apart(index + 1)) {
                break;
            }
            let names = self.names_in(index, top).filter(|_| !row.is_rule());
            if names.is_none() && (has_values || row.source().contains(": ")) {
                break;
            }
            lines.extend(names.map(|names| (index, names)));
        }
        self.choose(lines)
    }

    /// Whether row `above` may be another table, or the true names in place of row `header`.
    pub fn is_rival(&self, above: usize, header: usize) -> bool {
        let (sheet, row) = (self.sheet, self.sheet.row(above));
        let is_numbers = row.filled() > 1 && row.cells().all(|c| self.style.kind(c) != Cell::Word);
        let is_next = above + 1 == header && !sheet.is_apart(header) && !row.is_labelled();
        let is_names = is_next && self.is_heading(above, sheet.row(header).filled().max(2));
        is_names || (is_numbers && !row.is_rule()) || (!self.numeric[0] && self.is_data(above))
    }

    /// The names in the comments just above row `top`.
    pub fn header_in_comments(&self, top: usize) -> Option<Vec<String>> {
        let (sheet, first_line) = (self.sheet, self.sheet.row(top).line);
        let has_words = |text: &str| text.contains(char::is_alphabetic) && !text.starts_with("```");
        let above = sheet.comments.iter().rev().filter(|c| c.0 < first_line && has_words(c.1));
        let names = |text| in_comment(text, sheet.separator, self.width());
        let lines = above.take(HEADER_LINES).map_while(|&(line, text)| Some((line, names(text)?)));
        Some(self.choose(lines.collect())?.1)
    }

    /// Of lines that run up from the body, the nearest, unless it has a gap or is mostly units and
    /// the like. Then the header has several lines, and the names are on the one with the fewest.
    fn choose(&self, lines: Vec<(usize, Vec<String>)>) -> Option<(usize, Vec<String>)> {
        let nearest = &lines.first()?.1;
        let has_gap = nearest.iter().zip(&self.numeric).any(|(name, &is)| is && name.is_empty());
        let count = if has_gap || self.share_of_units(nearest) > 0.5 { lines.len() } else { 1 };
        let share = |line: &(usize, Vec<String>)| self.share_of_units(&line.1);
        lines.into_iter().take(count).min_by(|a, b| share(a).total_cmp(&share(b)))
    }

    /// The share of the cells, but for words over words, that are units, repeats, gaps or figures.
    fn share_of_units(&self, names: &[String]) -> f64 {
        let (mut seen, mut count, mut poor, mut letters) = (HashSet::new(), 0, 0, 0);
        for (column, name) in names.iter().enumerate() {
            let is_year = year(self.style.kind(name)).is_some();
            let is_figure = cell::is_near_number(name) && !is_year;
            if is_figure || self.numeric.get(column) == Some(&true) {
                count += 1;
                poor += usize::from(!seen.insert(name) || is_figure || (is_unit(name) && !is_year));
                letters += usize::from(name.len() == 1 && !is_figure && is_unit(name));
            }
        }
        // A letter such as V or T is as likely a name, unless all around it are units.
        (if poor == count { poor } else { poor - letters }) as f64 / count.max(1) as f64
    }

    /// The names in row `index`, if they can head the body that starts in row `top`.
    pub fn names_in(&self, index: usize, top: usize) -> Option<Vec<String>> {
        let (row, width, separator) = (self.sheet.row(index), self.width(), self.sheet.separator);
        if self.lacks_label_name(index, top) {
            return Some(names([""].into_iter().chain(row.cells())));
        }
        if separator == Some(BLANKS) || (separator == Some(b'\t') && row.len() == 1 && width > 1) {
            return in_line(row.source(), BLANKS, width);
        }
        // What stands beyond an empty column needs no name.
        let first = self.sheet.rows(top..self.sheet.len()).next().unwrap_or(row);
        let columns = (first.label().0..width).take_while(|&column| !is_empty(first.cell(column)));
        let last = columns.filter(|&column| self.numeric[column]).last();
        let needed = last.or(self.numeric.iter().position(|&numeric| numeric))?;
        let is_title = row.filled() == 1 && row.len() < width;
        let is_setting = row.is_labelled() && self.census(row).values > 0;
        (row.filled() > needed && !is_title && !is_setting).then(|| names(row.cells()))
    }

    /// Whether row `index` leaves out the name of a first column of labels, as R and pandas do.
    pub fn lacks_label_name(&self, index: usize, top: usize) -> bool {
        let (sheet, names) = (self.sheet, self.sheet.row(index));
        let is_label = |(row, number): (Row, usize)| {
            let label = row.cell(0);
            let is_count = label.parse().is_ok_and(|own: usize| own == number || own + 1 == number);
            label.starts_with('"') || !self.numeric[0] || is_count && sheet.separator != Some(b',')
        };
        let is_name = names.len() > 1 || names.cell(0).starts_with('"');
        let is_short = sheet.separator.is_some() && is_name && names.len() + 1 == self.width();
        is_short && sheet.rows(top..sheet.len()).zip(1..SAMPLE_ROWS).all(is_label)
    }
}

/// The `width` names in a comment. Its `#` may itself head a column that counts the rows.
pub fn in_comment(comment: &str, separator: Option<u8>, width: usize) -> Option<Vec<String>> {
    let line = comment.trim_start_matches(['#', '%', '/']).trim_matches(' ');
    let separator = separator.unwrap_or(BLANKS);
    [separator, BLANKS, b','].into_iter().find_map(|separator| in_line(line, separator, width))
}

/// The `width` names in a line, which may have a label such as "Data:", and blanks within names.
fn in_line(line: &str, separator: u8, width: usize) -> Option<Vec<String>> {
    let is_labelled = split::cells(line, separator)[0].ends_with(':');
    let line =
        if is_labelled { line.split_once(':').filter(|_| width > 1)?.1.trim_start() } else { line };
    let cells = split::cells(line, separator);
    if separator != BLANKS {
        return (cells.len() == width).then(|| names(cells));
    }
    let spaced = line.split('\t').flat_map(|part| part.split("  ")).map(str::trim);
    let ways = [
        with_units_joined(&cells),
        names(spaced.filter(|part| !part.is_empty())),
        names(cells.iter().map(|cell| cell.trim_end_matches(','))),
    ];
    let way = ways.into_iter().find(|names| names.len() == width)?;
    Some(way.iter().map(|name| name.trim_end_matches(',').into()).collect())
}

/// The names, with a bracketed unit joined to the word before it: "time (s)".
fn with_units_joined(cells: &[&str]) -> Vec<String> {
    let mut joined: Vec<String> = Vec::new();
    for name in names(cells.iter().copied()) {
        match joined.last_mut() {
            Some(last) if name.starts_with(['(', '[']) => *last += &format!(" {name}"),
            _ => joined.push(name),
        }
    }
    joined
}

fn is_unit(text: &str) -> bool {
    const PREFIXED: &str =
        "m g s A K mol cd Hz N Pa J W C V F Ω S T H L l eV bar Wh Ah Ohm ohm rad M";
    const OTHERS: &str = "% ppm ppb deg degC degF dB dBm min h hr sec d day days yr year years in \
        ft mph rpm psi lb atm Torr mmHg au a.u. AU counts count volts volt amps \
        second seconds metres meters hh ss yyyy dd";
    let is_simple = |part: &str| {
        let part = part.trim_end_matches(|c: char| c.is_numeric() || "^-⁻".contains(c));
        let bare = part.strip_prefix(['p', 'n', 'u', 'µ', 'μ', 'm', 'c', 'h', 'k', 'M', 'G']);
        part.is_empty()
            || part.starts_with(['°', char::REPLACEMENT_CHARACTER])
            || OTHERS.split(' ').any(|unit| unit.eq_ignore_ascii_case(part))
            || PREFIXED.split(' ').any(|unit| unit == part || Some(unit) == bare)
    };
    (text.starts_with(['(', '[']) && text.ends_with([')', ']']))
        || text.split(['/', '*', '·', ' ', ':', '-']).all(is_simple)
}
