//! Reading a large, regular text file on all threads, without ever holding it in memory.
//!
//! The head of the file is read as a small file is, which settles the layout and each column's
//! kind and style. The rest is cut at line ends into pieces, which are counted and then read
//! straight into the columns. Nothing is decided here: at the first row that is not like those of
//! the head, this reader gives up, and the whole file is read the ordinary way.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;

use super::columns::{Typed, value_in};
use super::split::{Cursor, count_line_ends};
use super::{Options, Reading};
use crate::data::cell::{self, Clues, Style};
use crate::data::{Cells, DecimalMark, TimeUnit};
use crate::numerics::limits;
use crate::numerics::monitor::Task;

/// The bytes of the head, and of each piece, which stays in a core's cache.
const HEAD: u64 = 1 << 14;
const PIECE: u64 = 1 << 18;

/// The least size of a file for which this reader is worth its threads.
pub const LEAST_SIZE: u64 = 2 * PIECE;

/// The part of a column that one piece fills.
enum Target<'a> {
    /// Numbers with a decimal point and no special marks, which need no second look.
    Plain(&'a mut [f64], Style<'a>),
    Values(&'a mut [f64], Style<'a>, Option<TimeUnit>),
    Words(&'a mut [String]),
}

pub fn read<'a>(path: &Path, size: u64, options: &'a Options) -> Option<Reading<'a>> {
    let head = String::from_utf8(lines(path, 0, HEAD)?).ok()?;
    let mut reading = Reading::of_text(head.trim_start_matches('\u{feff}'), options).ok()?;
    let separator = reading.open_separator?;

    let starts: Vec<u64> = (HEAD..size).step_by(PIECE as usize).collect();
    let task = Task::start("loading", starts.len());
    let count = |&start: &u64| {
        let piece = lines(path, start, PIECE)?;
        task.advance(0).ok()?;
        Some(count_line_ends(&piece) + usize::from(piece.last().is_some_and(|&end| end != b'\n')))
    };
    let room: Vec<usize> = starts.par_iter().map(count).collect::<Option<_>>()?;
    let known = reading.columns.first()?.column.rows();
    let rows = known + room.iter().sum::<usize>();
    let size =
        |typed: &Typed| if typed.column.values().is_some() { 1 } else { size_of::<String>() / 8 };
    // The columns are taken one by one, in a way that cannot fail softly, so try for all at once.
    limits::reserve::<f64>(rows.checked_mul(reading.columns.iter().map(size).sum())?, "this table")
        .ok()?;

    let fill = |(start, mut targets): (u64, Vec<Target>)| {
        let text = String::from_utf8(lines(path, start, PIECE)?).ok()?;
        task.advance(1).ok()?;
        fill(Cursor::new(&text, separator), &mut targets)
    };
    let targets = targets(&mut reading.columns, known, &room);
    let filled: Vec<usize> =
        starts.into_par_iter().zip(targets).map(fill).collect::<Option<_>>()?;
    for Typed { column, .. } in &mut reading.columns {
        match &mut column.cells {
            Cells::Numbers(values) | Cells::Times(values, _) => {
                close_gaps(values, known, &room, &filled)
            }
            Cells::Text(words) => close_gaps(words, known, &room, &filled),
        }
    }
    Some(reading)
}

/// The lines that follow a line feed within `length` bytes of `start`, and from 0 the first too.
fn lines(path: &Path, start: u64, length: u64) -> Option<Vec<u8>> {
    let mut file = BufReader::new(File::open(path).ok()?);
    file.seek(SeekFrom::Start(start)).ok()?;
    let skipped = if start == 0 { 0 } else { file.skip_until(b'\n').ok()? as u64 };
    let mut bytes = Vec::with_capacity((length + HEAD) as usize);
    file.by_ref().take(length.checked_sub(skipped)?).read_to_end(&mut bytes).ok()?;
    let overrun = file.take(PIECE).read_until(b'\n', &mut bytes).ok()? as u64;
    (overrun < PIECE).then_some(bytes)
}

/// Lengthens the columns, and shares out their new places among the pieces.
fn targets<'a>(columns: &'a mut [Typed], known: usize, room: &[usize]) -> Vec<Vec<Target<'a>>> {
    fn share<'a, T: Clone + Default>(
        cells: &'a mut Arc<Vec<T>>,
        known: usize,
        room: &[usize],
    ) -> Vec<&'a mut [T]> {
        // A fresh vector of zeros is not touched until the threads fill it.
        let mut longer = vec![T::default(); known + room.iter().sum::<usize>()];
        longer[..known].clone_from_slice(cells);
        *cells = Arc::new(longer);
        let mut rest = &mut Arc::make_mut(cells)[known..];
        room.iter().filter_map(|&count| rest.split_off_mut(..count)).collect()
    }
    let mut pieces: Vec<Vec<Target>> = room.iter().map(|_| Vec::new()).collect();
    for Typed { column, style } in columns {
        let (style, unit) = (*style, column.unit());
        let is_plain =
            unit.is_none() && style.missing.is_empty() && style.decimal != Some(DecimalMark::Comma);
        let target = |values| {
            if is_plain {
                Target::Plain(values, style)
            } else {
                Target::Values(values, style, unit)
            }
        };
        let parts: Vec<Target> = match &mut column.cells {
            Cells::Numbers(values) | Cells::Times(values, _) => {
                share(values, known, room).into_iter().map(target).collect()
            }
            Cells::Text(words) => {
                share(words, known, room).into_iter().map(Target::Words).collect()
            }
        };
        pieces.iter_mut().zip(parts).for_each(|(piece, part)| piece.push(part));
    }
    pieces
}

/// Reads the rows of a piece, and counts them.
fn fill(mut cursor: Cursor, targets: &mut [Target]) -> Option<usize> {
    let mut row = 0;
    let last = targets.len() - 1;
    while !cursor.is_finished() {
        if cursor.line_end() {
            continue;
        }
        let (mut is_blank, start) = (true, cursor.at);
        for (column, target) in targets.iter_mut().enumerate() {
            is_blank &= target.take(&mut cursor, row)?;
            if !(if column == last { cursor.line_end() } else { cursor.separator() }) {
                return None;
            }
        }
        row += usize::from(!is_blank || (last == 0 && cursor.text[start..].starts_with('"')));
    }
    Some(row)
}

impl Target<'_> {
    /// Reads the next cell into `row`, and tells whether it was empty.
    #[inline(always)]
    fn take(&mut self, cursor: &mut Cursor, row: usize) -> Option<bool> {
        if let Self::Plain(values, _) = self
            && let Ok((value, length)) = fast_float2::parse_partial::<f64, _>(cursor.rest())
            && value.is_finite()
            && cursor
                .rest()
                .get(length)
                .is_some_and(|&end| end == cursor.separator || end == b'\n' || end == b'\r')
        {
            *values.get_mut(row)? = value;
            cursor.at += length;
            return Some(false);
        }
        self.take_any(&cursor.text[cursor.cell()], row)
    }

    fn take_any(&mut self, text: &str, row: usize) -> Option<bool> {
        let (values, style, unit) = match self {
            Self::Plain(values, style) => (values, style, None),
            Self::Values(values, style, unit) => (values, style, *unit),
            Self::Words(words) => {
                // An odd quote may open a cell that ends in another piece.
                let is_odd = text.matches('"').count() % 2 == 1;
                let is_special = is_odd
                    || cell::starts_comment(text)
                    || cell::is_summary(text.trim_matches('"'));
                *words.get_mut(row).filter(|_| !is_special)? = super::columns::word(text);
                return Some(super::sheet::is_empty(text));
            }
        };
        let mut clues = Clues::default();
        *values.get_mut(row)? = value_in(style.read(text, &mut clues), unit)?;
        style.explains(clues).then(|| super::sheet::is_empty(text))
    }
}

/// Removes the places that were kept for lines that proved to be blank.
fn close_gaps<T: Clone>(cells: &mut Arc<Vec<T>>, known: usize, room: &[usize], filled: &[usize]) {
    let cells = Arc::make_mut(cells);
    let (mut from, mut to) = (known, known);
    for (room, &filled) in room.iter().zip(filled) {
        if from > to {
            (0..filled).for_each(|row| cells.swap(from + row, to + row));
        }
        (from, to) = (from + room, to + filled);
    }
    cells.truncate(to);
}
