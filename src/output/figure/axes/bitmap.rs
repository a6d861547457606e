//! Which cells of a grid have ink in them.

use std::ops::Range;

use super::geometry::{Point, between};

/// A grid of unit cells, stored column by column.
#[derive(Clone, Debug)]
pub struct Bitmap {
    size: [usize; 2],
    cells: Vec<bool>,
}

impl Bitmap {
    /// An empty grid with a cell centred on each whole point from the origin to `size`.
    pub fn new(size: Point) -> Self {
        let size = size.map(|length| length.ceil() as usize + 1);
        Self { size, cells: vec![false; size[0] * size[1]] }
    }

    #[inline]
    fn cell(&self, point: Point) -> [usize; 2] {
        [0, 1].map(|axis| ((point[axis] + 0.5) as usize).min(self.size[axis] - 1))
    }

    /// Whether the cell in this column and row has ink.
    pub fn get(&self, column: usize, row: usize) -> bool {
        self.cells[column * self.size[1] + row]
    }

    fn fill(&mut self, column: usize, rows: Range<usize>) {
        self.cells[column * self.size[1]..][rows].fill(true);
    }

    /// Inks the cell at `point`.
    #[inline]
    pub fn dot(&mut self, point: Point) {
        let [column, row] = self.cell(point);
        self.cells[column * self.size[1] + row] = true;
    }

    /// Inks the cells along a line.
    pub fn line(&mut self, line: &[Point]) {
        for pair in line.windows(2) {
            let (from, to) = (self.cell(pair[0]), self.cell(pair[1]));
            if from[0] == to[0] {
                self.fill(from[0], from[1].min(to[1])..from[1].max(to[1]) + 1);
                continue;
            }
            let steps = from[0].abs_diff(to[0]).max(from[1].abs_diff(to[1])) as u32;
            let share = 1.0 / f64::from(steps);
            (0..=steps).for_each(|k| self.dot(between(pair[0], pair[1], f64::from(k) * share)));
        }
    }

    /// Inks a polygon that meets each column in one piece, as bars and bands do.
    pub fn area(&mut self, polygon: &[Point]) {
        let mut outline = Self { size: self.size, cells: vec![false; self.cells.len()] };
        outline.line(&[polygon, &polygon[..polygon.len().min(1)]].concat());
        for (column, cells) in outline.cells.chunks(self.size[1]).enumerate() {
            let ends = cells.iter().position(|&ink| ink).zip(cells.iter().rposition(|&ink| ink));
            if let Some((top, bottom)) = ends {
                self.fill(column, top..bottom + 1);
            }
        }
    }

    /// Whether the box between two corners has no ink.
    pub fn is_clear(&self, top_left: Point, bottom_right: Point) -> bool {
        let (from, to) = (self.cell(top_left), self.cell(bottom_right));
        (from[0]..=to[0]).all(|column| (from[1]..=to[1]).all(|row| !self.get(column, row)))
    }

    /// The ink as upright strokes.
    pub fn strokes(&self) -> Vec<Vec<Point>> {
        let mut strokes = Vec::new();
        for (column, cells) in self.cells.chunks(self.size[1]).enumerate() {
            let rows: Vec<_> = (0..cells.len()).filter(|&row| cells[row]).collect();
            // A pen is wider than a cell, so it would cover a gap of one cell anyway.
            for run in rows.chunk_by(|above, below| below - above <= 2) {
                let ends = [run[0] as f64 - 0.1, run[run.len() - 1] as f64 + 0.1];
                strokes.push(ends.map(|row| [column as f64, row]).to_vec());
            }
        }
        strokes
    }
}
