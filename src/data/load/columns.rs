//! Turning the cells of each column into numbers, dates or words.

use rayon::prelude::*;

use super::Options;
use super::layout::Layout;
use super::sheet::{Row, Sheet, excerpt, is_empty};
use crate::data::cell::{self, Cell, Clues, Style};
use crate::data::{Cells, Column, DateOrder, DecimalMark, Error, Result, TimeUnit};
use crate::numerics::limits::check_size;
use crate::numerics::monitor::Monitor;

/// The rows that one thread reads at a time.
const ROWS_PER_TASK: usize = 1 << 15;

/// A column of the file, with the style in which it was read.
pub struct Typed<'a> {
    pub column: Column,
    pub style: Style<'a>,
}

/// One column of a sheet.
struct Source<'a> {
    sheet: &'a Sheet<'a>,
    body: &'a [usize],
    index: usize,
    name: &'a str,
    options: &'a Options,
}

/// What the values of a column may be. Of kinds that are equally common, the last is taken.
const KINDS: [(Option<TimeUnit>, &str); 3] =
    [(Some(TimeUnit::Seconds), "a time"), (Some(TimeUnit::Days), "a date"), (None, "a number")];

/// How many values of each of the [`KINDS`] a column has, and how many words.
#[derive(Clone, Copy, Default)]
struct Tally {
    values: [usize; KINDS.len()],
    words: usize,
    clues: Clues,
}

/// All the columns of the layout.
pub fn read<'a>(
    sheet: &Sheet,
    layout: &mut Layout,
    options: &'a Options,
) -> Result<Vec<Typed<'a>>> {
    check_size(layout.body.len() as f64 * layout.width as f64, "this table")?;
    let (mut readings, mut clues) = (Vec::new(), Clues::default());
    for index in 0..layout.width {
        let name = layout.names.get(index).map_or("", String::as_str);
        let source = Source { sheet, body: &layout.body, index, name, options };
        let (values, tally) = source.values(&options.style())?;
        let is_settings = tally.is_mixed() && source.is_settings();
        let note = || format!("{} is taken for settings, and kept as words", source.title());
        layout.notes.extend(is_settings.then(note));
        let is_asked = options.text.iter().any(|text| text == name || text.parse() == Ok(index));
        let is_text = is_settings || is_asked || tally.words > tally.values.iter().sum();
        if !is_text {
            clues = clues.merged(tally.clues);
        }
        readings.push((source, (!is_text).then_some((values, tally))));
    }
    let finish = |(source, reading): (Source, Option<(Vec<f64>, Tally)>)| {
        let Some((mut values, mut tally)) = reading else {
            return Ok(Typed { column: source.words(), style: options.style() });
        };
        let decimal = source.decimal_mark(tally.clues, clues, &mut layout.notes)?;
        let dates = source.date_order(tally.clues, clues)?;
        let style = Style { decimal, dates, ..options.style() };
        let is_reread = (tally.clues.doubtful_point && decimal == Some(DecimalMark::Comma))
            || (tally.clues.doubtful_comma && decimal == Some(DecimalMark::Point))
            || (tally.clues.doubtful_date && dates == Some(DateOrder::MonthFirst));
        if is_reread {
            (values, tally) = source.values(&style)?;
        }
        let cells = match source.unit(tally)? {
            Some(unit) => Cells::Times(values.into(), unit),
            None => Cells::Numbers(values.into()),
        };
        Ok(Typed { column: Column { name: source.name.into(), cells }, style })
    };
    readings.into_iter().map(finish).collect()
}

impl Source<'_> {
    fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.body.iter().map(|&index| self.sheet.row(index))
    }

    /// Whether this holds the values of settings beside the data. Each has a label to its left,
    /// and an empty column parts the pair from the table, or else they have gaps and no name.
    fn is_settings(&self) -> bool {
        let Some(left) = self.index.checked_sub(1) else { return false };
        let is_gap = |row: Row| is_empty(row.cell(left)) && is_empty(row.cell(self.index));
        let is_void = |column| self.rows().all(|row| is_empty(row.cell(column)));
        let is_apart = (left > 1 && is_void(left - 1))
            || (is_void(self.index + 1) && !is_void(self.index + 2));
        self.rows()
            .all(|row| is_gap(row) || self.options.style().kind(row.cell(left)) == Cell::Word)
            && (is_apart || self.name.is_empty() && self.rows().any(is_gap))
    }

    fn values(&self, style: &Style) -> Result<(Vec<f64>, Tally)> {
        let mut values = vec![0.0; self.body.len()];
        let monitor = Monitor::current();
        let fill = |(task, values): (usize, &mut [f64])| {
            let mut tally = Tally::default();
            for (value, &row) in values.iter_mut().zip(&self.body[task * ROWS_PER_TASK..]) {
                let cell = style.read(self.sheet.row(row).cell(self.index), &mut tally.clues);
                *value = tally.count(cell);
            }
            monitor.check().map(|()| tally)
        };
        let tally = if values.len() <= ROWS_PER_TASK {
            fill((0, &mut values))?
        } else {
            let tasks = values.par_chunks_mut(ROWS_PER_TASK).enumerate().map(fill);
            tasks.try_reduce(Tally::default, |a, b| Ok(a.merged(b)))?
        };
        Ok((values, tally))
    }

    fn words(&self) -> Column {
        let words = self.rows().map(|row| word(row.cell(self.index)));
        Column::text(self.name, words.collect())
    }

    /// The decimal mark: as the user says, or the column shows, or the other columns show.
    fn decimal_mark(
        &self,
        own: Clues,
        all: Clues,
        notes: &mut Vec<String>,
    ) -> Result<Option<DecimalMark>> {
        let clues = if own.point || own.comma { own } else { all };
        let shown = match (clues.point, clues.comma) {
            (true, false) => Some(DecimalMark::Point),
            (false, true) => Some(DecimalMark::Comma),
            _ => None,
        };
        if self.options.decimal.is_some() || !(own.doubtful_point || own.doubtful_comma) {
            return Ok(self.options.decimal.or(shown));
        }
        let is_unshown = !clues.point && !clues.comma;
        let mark = match (all.doubtful_point, all.doubtful_comma, self.sheet.separator) {
            (true, false, _) if is_unshown => Some(DecimalMark::Point),
            // Semicolons are what spreadsheets write where the decimal mark is a comma.
            (false, true, Some(b';')) if is_unshown => Some(DecimalMark::Comma),
            _ => shown,
        };
        let (place, cell) = self.first(|_, clues| clues.doubtful_point || clues.doubtful_comma);
        let options = "`decimal=\",\"` or `decimal=\".\"`";
        let Some(mark) = mark else {
            let doubt = format!("{place}: {cell} may have three decimals, or a mark for thousands");
            return Err(Error::content(
                doubt,
                format!("say which is the decimal mark, with {options}"),
            ));
        };
        let is_plain = mark == DecimalMark::Point && !own.doubtful_comma;
        let is_plain_comma = mark == DecimalMark::Comma && !own.doubtful_point && !is_unshown;
        if !is_plain && !is_plain_comma && !own.point && !own.comma {
            let name = if mark == DecimalMark::Point { "point" } else { "comma" };
            notes.push(format!(
                "{place}: {cell} is read with the {name} as the decimal mark; {options} decides"
            ));
        }
        Ok(Some(mark))
    }

    fn date_order(&self, own: Clues, all: Clues) -> Result<Option<DateOrder>> {
        let is_open = own.doubtful_date && !own.day_first && !own.month_first;
        let clues = if is_open { all } else { own };
        let (place, cell) = match (clues.day_first, clues.month_first) {
            _ if self.options.dates.is_some() => return Ok(self.options.dates),
            (true, false) => return Ok(Some(DateOrder::DayFirst)),
            (false, true) => return Ok(Some(DateOrder::MonthFirst)),
            _ if own.doubtful_date => self.first(|_, clues| clues.doubtful_date),
            _ => return Ok(None),
        };
        Err(Error::content(
            format!("{place}: the date {cell} is ambiguous: its day or its month may come first"),
            "add `dates=\"dmy\"` or `dates=\"mdy\"`",
        ))
    }

    /// The unit of a column whose values are all of one kind, or else an error that quotes a stray.
    fn unit(&self, tally: Tally) -> Result<Option<TimeUnit>> {
        let commonest = (0..KINDS.len()).max_by_key(|&kind| tally.values[kind]);
        let (unit, noun) = KINDS[commonest.unwrap_or_default()];
        if !tally.is_mixed() {
            return Ok(unit);
        }
        let (place, cell) = self.first(|cell, _| value_in(cell, unit).is_none());
        let column = if self.name.is_empty() { self.index.to_string() } else { excerpt(self.name) };
        let mut help = format!(
            "correct the cell; or add `missing={cell}` if it marks a missing value, or `text={column}` \
             to keep the column as words"
        );
        if let Some(first) = self.rows().next().filter(|row| place == self.place(*row)) {
            let (line, noun) = (first.line, self.sheet.line_noun());
            help += &format!(", or `header={line}` if that {noun} holds the names");
        }
        Err(Error::content(format!("{place}: {cell} is not {noun}"), help))
    }

    /// The place and the text of the first cell that passes a test.
    fn first(&self, test: impl Fn(Cell, Clues) -> bool) -> (String, String) {
        let passes = |row: &Row| {
            let mut clues = Clues::default();
            test(self.options.style().read(row.cell(self.index), &mut clues), clues)
        };
        let quote = |row: Row| (self.place(row), excerpt(&cell::words(row.cell(self.index))));
        self.rows().find(passes).map(quote).unwrap_or_default()
    }

    fn place(&self, row: Row) -> String {
        format!("{}, {}", self.sheet.place(row.line), self.title())
    }

    fn title(&self) -> String {
        match self.name {
            "" => format!("column [{}]", self.index),
            name => format!("column {}", excerpt(name)),
        }
    }
}

/// What a cell stands for in a column of words.
pub fn word(cell: &str) -> String {
    if is_empty(cell) { String::new() } else { cell::words(cell).into() }
}

/// The number that a cell stands for in a column of this unit, unless it does not belong there.
pub fn value_in(cell: Cell, unit: Option<TimeUnit>) -> Option<f64> {
    match cell {
        Cell::Missing => Some(f64::NAN),
        Cell::Number(value) if unit.is_none() => Some(value),
        Cell::Time(value, own) if unit == Some(own) => Some(value),
        _ => None,
    }
}

impl Tally {
    /// Counts a cell, and gives its number.
    fn count(&mut self, cell: Cell) -> f64 {
        let [times, dates, numbers] = &mut self.values;
        let (count, value) = match cell {
            Cell::Missing => return f64::NAN,
            Cell::Number(value) => (numbers, value),
            Cell::Time(value, TimeUnit::Days) => (dates, value),
            Cell::Time(value, TimeUnit::Seconds) => (times, value),
            Cell::Word => (&mut self.words, f64::NAN),
        };
        *count += 1;
        value
    }

    fn is_mixed(&self) -> bool {
        self.values.iter().chain([&self.words]).filter(|&&count| count > 0).count() > 1
    }

    fn merged(self, other: Self) -> Self {
        let values = std::array::from_fn(|kind| self.values[kind] + other.values[kind]);
        Self { values, words: self.words + other.words, clues: self.clues.merged(other.clues) }
    }
}
