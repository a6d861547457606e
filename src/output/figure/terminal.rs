//! Figures as text, with lines in Braille dots.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::axes::{Bitmap, Frame, Point, Ticks, Trace};
use super::label::Label;
use super::{Figure, Panel, Series, Shape};
use crate::numerics::Result;

/// The markers, which tell series apart without colour.
const MARKERS: [char; 8] = ['●', '×', '▲', '□', '+', '◆', '○', '*'];

/// ANSI colours, which the terminal's theme keeps legible on its own background.
const COLOURS: [u8; 6] = [34, 33, 32, 35, 36, 31];

/// The bit of a Braille character for each dot, by column and row.
const DOTS: [[u32; 4]; 2] = [[0x01, 0x02, 0x04, 0x40], [0x08, 0x10, 0x20, 0x80]];

impl Figure {
    /// The panels one under another, each about `width` columns by `height` lines, with ANSI
    /// colours if `colour` is set. There is no final newline.
    pub fn to_terminal(&self, width: usize, height: usize, colour: bool) -> Result<String> {
        let (width, height) = (width.clamp(30, 400), height.clamp(10, 200));
        let mut parts: Vec<_> = centred(&self.title, 0, width).into_iter().collect();
        for panel in &self.panels {
            parts.push(draw(panel, width, height, colour)?.join("\n"));
        }
        Ok(parts.join("\n\n"))
    }
}

fn plain(text: &str) -> String {
    Label::new(text).plain()
}

/// `text`, cut short if it is wider than `width`.
fn shortened(text: String, width: usize) -> String {
    if text.width() <= width {
        return text;
    }
    let mut used = 1;
    let fits = |character: &char| {
        used += character.width().unwrap_or(0);
        used <= width
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

/// A line with `label` in the middle of `width` columns, unless the label is empty.
fn centred(label: &str, indent: usize, width: usize) -> Option<String> {
    let text = shortened(plain(label), width);
    (!text.is_empty()).then(|| " ".repeat(indent + (width - text.width()) / 2) + &text)
}

fn painted(text: &str, rank: Option<usize>) -> String {
    rank.map_or(text.into(), |rank| format!("\x1b[{}m{text}\x1b[0m", COLOURS[rank % COLOURS.len()]))
}

fn draw(panel: &Panel, width: usize, height: usize, colour: bool) -> Result<Vec<String>> {
    let frame = Frame::new(panel);
    let rows = height - 5;
    let y =
        if panel.y.hidden { Ticks::default() } else { Ticks::new(&frame.y, |_| 2.2 / rows as f64) };
    let mut y_labels = vec![String::new(); rows];
    for (position, text) in &y.major {
        y_labels[rows - 1 - cell(*position, rows, 4)] = plain(text);
    }
    let gutter = y_labels.iter().map(|label| label.width()).max().unwrap_or(0);
    let columns = width - gutter - 3;
    let x = Ticks::new(&frame.x, |text| (plain(text).width() + 5) as f64 / columns as f64);

    let mut lines: Vec<_> = centred(&panel.title, gutter + 2, columns).into_iter().collect();
    let heading = plain(&format!("{} {}", panel.y.label, y.note));
    lines.extend((!heading.is_empty()).then(|| shortened(heading, width)));
    let canvas = Canvas::of(panel, &frame, [columns, rows])?;
    for (row, label) in y_labels.iter().enumerate() {
        let edge = if label.is_empty() { '│' } else { '┤' };
        let margin = " ".repeat(gutter - label.width());
        lines.push(format!("{margin}{label} {edge}{}", canvas.row(row, colour)));
    }
    lines.extend(horizontal_axis(&x, gutter + 2, columns));
    lines.extend(centred(&format!("{} {}", panel.x.label, x.note), gutter + 2, columns));
    lines.extend(legend(panel, gutter + 2, columns, colour));
    Ok(lines.iter().map(|line| line.trim_end().into()).collect())
}

/// Which of `count` cells, each `dots` across, holds a position along an axis.
fn cell(position: f64, count: usize, dots: usize) -> usize {
    (position * (count * dots - 1) as f64).round() as usize / dots
}

/// The line of the axis, and the labels under it.
fn horizontal_axis(ticks: &Ticks, indent: usize, columns: usize) -> [String; 2] {
    let mut rule = vec!['─'; columns];
    let mut labels = String::new();
    for (position, text) in &ticks.major {
        let (column, text) = (cell(*position, columns, 2), plain(text));
        rule[column] = '┬';
        let start = (indent + column).saturating_sub(text.width() / 2);
        let start = start.min((indent + columns + 1).saturating_sub(text.width()));
        if labels.is_empty() || start > labels.width() {
            labels += &(" ".repeat(start - labels.width()) + &text);
        }
    }
    [format!("{:>indent$}{}", '└', String::from_iter(rule)), labels]
}

fn legend(panel: &Panel, indent: usize, columns: usize, colour: bool) -> Vec<String> {
    let (named, remark) = panel.legend(12);
    let (styles, markers) = (panel.styles(), markers(panel));
    let entry = |&index: &usize| {
        let (series, marker) = (&panel.series[index], markers[index]);
        let sample = match series.shape {
            Shape::Bars { .. } => "⣿⣿⣿".into(),
            Shape::Band { .. } => "⠅⠅⠅".into(),
            Shape::Scatter(_) => marker.unwrap_or('⠶').into(),
            _ => format!("{0}{1}{0}", if series.dashed { '╌' } else { '─' }, marker.unwrap_or('─')),
        };
        let label = shortened(plain(&series.label), columns - 4);
        let width = sample.width() + 1 + label.width();
        (format!("{} {label}", painted(&sample, colour.then_some(styles[index].rank))), width)
    };
    let mut lines: Vec<String> = Vec::new();
    let mut used = 0;
    for (entry, width) in
        named.iter().map(entry).chain(remark.map(|text| (format!("({text})"), text.len() + 2)))
    {
        match lines.last_mut() {
            Some(line) if used + width <= columns => *line += &format!("   {entry}"),
            _ => {
                lines.push(" ".repeat(indent) + &entry);
                used = 0;
            }
        }
        used += width + 3;
    }
    lines
}

/// The marker of each series. Areas and clouds have none, and nor has a line that is alone.
fn markers(panel: &Panel) -> Vec<Option<char>> {
    let is_line = |series: &Series| {
        !matches!(series.shape, Shape::Bars { .. } | Shape::Band { .. } | Shape::Scatter(_))
    };
    let several_lines = panel.series.iter().filter(|series| is_line(series)).count() > 1;
    let mut markers = MARKERS.into_iter().cycle();
    let marker = |series: &Series| {
        let is_sparse = series.shape.points().is_some_and(|points| points.x.len() <= 200);
        let is_marked = match series.shape {
            Shape::Scatter(_) | Shape::Stems(_) => is_sparse,
            _ => is_line(series) && several_lines,
        };
        is_marked.then(|| markers.next()).flatten()
    };
    panel.series.iter().map(marker).collect()
}

/// A character cell: its Braille dots, or a marker in their place, and the rank of its colour.
#[derive(Clone, Copy, Default)]
struct Cell {
    dots: u32,
    marker: Option<char>,
    rank: usize,
}

struct Canvas {
    rows: Vec<Vec<Cell>>,
}

impl Canvas {
    fn of(panel: &Panel, frame: &Frame, [columns, rows]: [usize; 2]) -> Result<Self> {
        let mut canvas = Self { rows: vec![vec![Cell::default(); columns]; rows] };
        let size = [2 * columns - 1, 4 * rows - 1].map(|dots| dots as f64);
        for ((series, style), marker) in panel.series.iter().zip(panel.styles()).zip(markers(panel))
        {
            let mut trace = Trace::new(series, frame, size)?;
            if matches!(series.shape, Shape::Band { .. }) {
                trace.lines = std::mem::take(&mut trace.areas);
                trace.dash();
            }
            let mut ink = Bitmap::new(size);
            trace.stamp(&mut ink);
            canvas.add(&ink, style.rank);
            let is_dotted = matches!(series.shape, Shape::Scatter(_) | Shape::Stems(_));
            let places = if is_dotted { trace.dots } else { signposts(&ink, size, style.rank) };
            for [x, y] in places.into_iter().filter(|_| marker.is_some()) {
                let cell = &mut canvas.rows[y.round() as usize / 4][x.round() as usize / 2];
                (cell.marker, cell.rank) = (marker, style.rank);
            }
        }
        Ok(canvas)
    }

    fn add(&mut self, ink: &Bitmap, rank: usize) {
        for (row, cells) in self.rows.iter_mut().enumerate() {
            for (column, cell) in cells.iter_mut().enumerate() {
                let inked = (0..8).filter(|k| ink.get(2 * column + k / 4, 4 * row + k % 4));
                let dots: u32 = inked.map(|k| DOTS[k / 4][k % 4]).sum();
                if dots != 0 && cell.marker.is_none() {
                    (cell.dots, cell.rank) = (cell.dots | dots, rank);
                }
            }
        }
    }

    fn row(&self, row: usize, colour: bool) -> String {
        let character = |cell: &Cell| {
            let braille = char::from_u32(0x2800 + cell.dots).filter(|_| cell.dots != 0);
            cell.marker.or(braille).unwrap_or(' ')
        };
        let ink = |cell: &Cell| (colour && cell.dots != 0).then_some(cell.rank);
        let runs = self.rows[row].chunk_by(|a, b| ink(a) == ink(b));
        runs.map(|run| painted(&run.iter().map(character).collect::<String>(), ink(&run[0])))
            .collect()
    }
}

/// A few places on a line for its marker, staggered so that lines do not hide each other's.
fn signposts(ink: &Bitmap, size: Point, rank: usize) -> Vec<Point> {
    let [columns, rows] = size.map(|last| last as usize + 1);
    let highest =
        |column| (0..rows).find(|&row| ink.get(column, row)).map(|row| [column as f64, row as f64]);
    let line: Vec<_> = (0..columns).filter_map(highest).collect();
    let stride = (line.len() / 4).max(1);
    line.into_iter().skip((stride / 4 + 6 * rank) % stride).step_by(stride).collect()
}
