//! A series as lines, dots and areas on the page: clipped, broken at gaps and thinned.
//!
//! Points that follow each other within half a unit across are replaced by their first, lowest,
//! highest and last, which cover the same pixels (Jugel et al.'s M4). What is still too much ink
//! for a renderer goes into a [`Bitmap`] and comes back as strokes, so the size of a trace is
//! bounded by the page and not by the data.

use super::geometry::{self, Point, clip_polygon, clip_segment, distance, is_inside};
use super::{Bitmap, Frame};
use crate::numerics::{Result, monitor};
use crate::output::figure::{Points, Series, Shape};

/// The most dots, vertices and length of line that are drawn one by one.
const MOST_DOTS: usize = 10_000;
const MOST_VERTICES: usize = 20_000;
const MOST_LENGTH: f64 = 150_000.0;
/// The length of a dash, in the units of the page.
const DASH: f64 = 5.0;

/// What to draw for a series, with the origin at the top left of the axes.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    pub lines: Vec<Vec<Point>>,
    pub dots: Vec<Point>,
    pub areas: Vec<Vec<Point>>,
}

impl Trace {
    /// Traces `series` on axes of this `size`. It fails only if it is interrupted.
    pub fn new(series: &Series, frame: &Frame, size: Point) -> Result<Self> {
        let mut pen = Pen::new(frame, size);
        let (x, y) = (frame.x, frame.y);
        match &series.shape {
            Shape::Line(points) | Shape::Marked(points) | Shape::Curve { points, .. } => {
                pen.line(points)?
            }
            Shape::Scatter(_) => {}
            Shape::Stems(points) => pen.stems(points)?,
            Shape::Band { lower, upper } => pen.band(lower, upper),
            Shape::Bars { edges, heights } => pen.bars(edges, heights),
            Shape::Horizontal(up) => pen.segment([0.0, 1.0].map(|at| [at, y.position(*up)])),
            Shape::Vertical(at) => pen.segment([0.0, 1.0].map(|up| [x.position(*at), up])),
        }
        if let Some(points) = series.shape.points().filter(|_| series.shape.has_markers()) {
            pen.dots(points)?;
        }
        let mut trace = pen.finish();
        if series.dashed {
            trace.dash();
        }
        Ok(trace)
    }

    /// Cuts the lines into dashes.
    pub fn dash(&mut self) {
        self.lines = self.lines.iter().flat_map(|line| geometry::dashes(line, DASH)).collect();
    }

    /// The length of all the lines.
    pub fn length(&self) -> f64 {
        self.lines
            .iter()
            .flat_map(|line| line.windows(2))
            .map(|ends| distance(ends[0], ends[1]))
            .sum()
    }

    /// Inks every cell that the trace touches.
    pub fn stamp(&self, bitmap: &mut Bitmap) {
        self.lines.iter().for_each(|line| bitmap.line(line));
        self.dots.iter().for_each(|&dot| bitmap.dot(dot));
        self.areas.iter().for_each(|area| bitmap.area(area));
    }
}

fn is_gap(point: Point) -> bool {
    point[0].is_nan() || point[1].is_nan()
}

fn each(points: &Points, mut visit: impl FnMut([f64; 2])) -> Result<()> {
    for (index, point) in points.iter().enumerate() {
        if index % (1 << 14) == 0 {
            monitor::checkpoint()?;
        }
        visit(point);
    }
    Ok(())
}

/// Consecutive vertices in one narrow column.
struct Column {
    first: Point,
    top: Point,
    bottom: Point,
    last: Point,
}

struct Pen<'a> {
    frame: &'a Frame,
    size: Point,
    trace: Trace,
    /// The line being drawn, and its latest column.
    line: Vec<Point>,
    column: Option<Column>,
    /// How much has gone into lines so far.
    vertices: usize,
    length: f64,
    overflow: Option<Bitmap>,
}

impl<'a> Pen<'a> {
    fn new(frame: &'a Frame, size: Point) -> Self {
        let (trace, line) = Default::default();
        Self { frame, size, trace, line, column: None, vertices: 0, length: 0.0, overflow: None }
    }

    /// The place on the page for positions along the two axes.
    fn page(&self, [across, up]: Point) -> Point {
        [across * self.size[0], (1.0 - up) * self.size[1]]
    }

    fn locate(&self, [x, y]: [f64; 2]) -> Point {
        self.page([self.frame.x.position(x), self.frame.y.position(y)])
    }

    fn dots(&mut self, points: &Points) -> Result<()> {
        each(points, |point| self.dot(self.locate(point)))
    }

    fn dot(&mut self, point: Point) {
        if is_inside(point, self.size) {
            self.trace.dots.push(point);
        }
        if self.trace.dots.len() > MOST_DOTS {
            self.spill();
        }
    }

    /// Joins the points in order. A point between two gaps would not show, and gets a dot.
    fn line(&mut self, points: &Points) -> Result<()> {
        let (mut previous, mut alone) = ([f64::NAN; 2], true);
        each(points, |point| {
            let point = self.locate(point);
            if !is_gap(point) && !is_gap(previous) {
                self.join(previous, point);
            } else if alone {
                self.dot(previous);
            } else {
                self.lift();
            }
            (alone, previous) = (is_gap(previous), point);
        })?;
        if alone {
            self.dot(previous);
        }
        Ok(())
    }

    fn stems(&mut self, points: &Points) -> Result<()> {
        let Frame { x, y, .. } = *self.frame;
        each(points, |[at, up]| {
            self.segment([y.floored(0.0), y.position(up)].map(|end| [x.position(at), end]))
        })
    }

    fn band(&mut self, lower: &Points, upper: &Points) {
        let place = |[at, up]: [f64; 2]| [self.frame.x.position(at), self.frame.y.floored(up)];
        let ribs: Vec<_> =
            lower.iter().zip(upper.iter()).map(|(a, b)| [place(a), place(b)]).collect();
        for piece in ribs.split(|rib| rib.iter().any(|&end| is_gap(end))) {
            let back = piece.iter().rev().map(|rib| rib[1]);
            self.area(piece.iter().map(|rib| rib[0]).chain(back));
        }
    }

    fn bars(&mut self, edges: &[f64], heights: &[f64]) {
        let Frame { x, y, .. } = *self.frame;
        for (sides, &height) in edges.windows(2).zip(heights).filter(|bar| *bar.1 != 0.0) {
            let [left, right] = [sides[0], sides[1]].map(|side| x.floored(side));
            let (base, top) = (y.floored(0.0), y.position(height));
            self.area([[left, base], [left, top], [right, top], [right, base]]);
        }
    }

    /// A line of its own between two pairs of positions.
    fn segment(&mut self, ends: [Point; 2]) {
        if !ends.iter().any(|&end| is_gap(end)) {
            self.join(self.page(ends[0]), self.page(ends[1]));
            self.lift();
        }
    }

    fn area(&mut self, corners: impl IntoIterator<Item = Point>) {
        let corners: Vec<_> = corners.into_iter().map(|corner| self.page(corner)).collect();
        if !corners.iter().any(|&corner| is_gap(corner)) {
            let polygon = geometry::simplify(&clip_polygon(corners, self.size), 0.05);
            self.trace.areas.extend((polygon.len() > 2).then_some(polygon));
        }
    }

    fn join(&mut self, from: Point, to: Point) {
        let stays = is_inside(to, self.size);
        let visible = match stays && is_inside(from, self.size) {
            true => Some([from, to]),
            false => clip_segment(from, to, self.size),
        };
        if let Some([from, to]) = visible {
            if self.column.is_none() {
                self.extend(from);
            }
            self.extend(to);
        }
        if !stays {
            self.lift();
        }
    }

    fn extend(&mut self, point: Point) {
        if let Some(column) = &mut self.column
            && (point[0] - column.first[0]).abs() < 0.5
        {
            column.last = point;
            if point[1] < column.top[1] {
                column.top = point;
            } else if point[1] > column.bottom[1] {
                column.bottom = point;
            }
            return;
        }
        self.close_column();
        self.column = Some(Column { first: point, top: point, bottom: point, last: point });
    }

    fn close_column(&mut self) {
        let Some(Column { first, top, bottom, last }) = self.column.take() else { return };
        let descends = first[1] < last[1];
        for vertex in if descends { [first, top, bottom, last] } else { [first, bottom, top, last] }
        {
            if self.line.last() != Some(&vertex) {
                self.length += self.line.last().map_or(0.0, |&last| distance(last, vertex));
                self.vertices += 1;
                self.line.push(vertex);
            }
        }
        if self.vertices > MOST_VERTICES || self.length > MOST_LENGTH {
            self.spill();
        }
    }

    /// Ends the line being drawn.
    fn lift(&mut self) {
        self.close_column();
        match self.line.as_slice() {
            [] => {}
            &[point] => self.trace.lines.push(vec![point, [point[0] + 0.1, point[1]]]),
            line => self.trace.lines.push(geometry::simplify(line, 0.05)),
        }
        self.line.clear();
    }

    /// Moves the lines and dots so far into the bitmap.
    fn spill(&mut self) {
        let bitmap = self.overflow.get_or_insert_with(|| Bitmap::new(self.size));
        std::mem::take(&mut self.trace).stamp(bitmap);
        bitmap.line(&self.line);
        self.line.drain(..self.line.len().saturating_sub(1));
        (self.vertices, self.length) = (0, 0.0);
    }

    fn finish(mut self) -> Trace {
        self.lift();
        if let Some(mut bitmap) = self.overflow {
            self.trace.stamp(&mut bitmap);
            return Trace { lines: bitmap.strokes(), ..Trace::default() };
        }
        self.trace
    }
}
