//! The legend, and a place for it that covers no data.

use super::marks;
use super::scene::{Scene, WHITE, rectangle};
use crate::output::figure::axes::{Bitmap, Point, Trace};
use crate::output::figure::label::{Label, Typeset};
use crate::output::figure::{Panel, Series, Shape};

const TYPE_SIZE: f64 = 12.0;
const ROW: f64 = 18.0;
const PADDING: f64 = 6.0;
/// The width of the sample of a series, and of the sample with the gap after it.
const SAMPLE: f64 = 25.0;
const INDENT: f64 = SAMPLE + 7.0;
/// How far a legend keeps from the frame and from the data.
const CLEARANCE: f64 = 7.0;

/// The entries of a legend, in columns.
pub struct Legend {
    /// The index of a series, its label, and the top left corner of the entry.
    entries: Vec<(Option<usize>, Typeset, Point)>,
    pub size: Point,
}

impl Legend {
    /// A legend that names at most `most` series in `columns` columns, with labels wrapped to `width`.
    pub fn new(panel: &Panel, most: usize, columns: usize, width: f64) -> Self {
        let (named, remark) = panel.legend(most);
        let typeset = |text: &str| {
            Label::new(text).wrapped(TYPE_SIZE, width - INDENT - 2.0 * PADDING, 2, 0.0)
        };
        let labels = named.iter().map(|&index| (Some(index), typeset(&panel.series[index].label)));
        let labels: Vec<_> = labels.chain(remark.map(|remark| (None, typeset(&remark)))).collect();
        let (mut entries, mut size) = (Vec::new(), [0.0, 0.0f64]);
        for column in labels.chunks(labels.len().div_ceil(columns).max(1)) {
            let mut corner = [size[0] + PADDING, PADDING / 2.0];
            for (series, label) in column {
                entries.push((*series, label.clone(), corner));
                corner[1] += row_height(label);
                let right = corner[0] + series.map_or(0.0, |_| INDENT) + label.width + PADDING;
                size = [size[0].max(right), size[1].max(corner[1] + PADDING / 2.0)];
            }
        }
        Self { entries, size: size.map(f64::ceil) }
    }

    /// A column to stand beside axes of this `size`.
    pub fn beside(panel: &Panel, size: Point) -> Self {
        Self::new(panel, (size[1] / ROW) as usize, 1, 0.9 * size[0])
    }

    /// The flattest legend that fits under axes of this `size`.
    pub fn below(panel: &Panel, size: Point) -> Self {
        let rows = (0.35 * size[1] / ROW).max(2.0) as usize;
        let layout = |columns| Self::new(panel, rows * columns, columns, size[0]);
        (2..=6)
            .rev()
            .map(layout)
            .find(|legend| legend.size[0] <= size[0])
            .unwrap_or_else(|| layout(1))
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The top left corner of a place, within axes of this `size`, that touches none of `traces`.
    pub fn free_corner(&self, size: Point, traces: &[Trace]) -> Option<Point> {
        let slack = [0, 1].map(|axis| size[axis] - self.size[axis] - 2.0 * CLEARANCE);
        if slack[0] < 0.0 || slack[1] < 0.0 {
            return None;
        }
        let mut ink = Bitmap::new(size);
        traces.iter().for_each(|trace| trace.stamp(&mut ink));
        let places = [[2, 0], [0, 0], [2, 2], [0, 2], [1, 0], [1, 2], [2, 1], [0, 1]];
        let corner = |halves: [u8; 2]| {
            [0, 1].map(|k| (CLEARANCE + slack[k] * f64::from(halves[k]) / 2.0).round())
        };
        places.map(corner).into_iter().find(|corner| {
            let margin = CLEARANCE - 2.0;
            ink.is_clear(
                corner.map(|c| c - margin),
                [0, 1].map(|k| corner[k] + self.size[k] + margin),
            )
        })
    }

    /// Draws the legend from its top left `corner`, in a box if it is `framed`.
    pub fn draw(&self, scene: &mut Scene, panel: &Panel, corner: Point, framed: bool) {
        if framed {
            scene.fill(&rectangle(corner, self.size), 1.0, WHITE);
            scene.stroke(&rectangle(corner, self.size), 1.0, [0xd0; 3]);
        }
        let styles = panel.styles();
        for (series, label, at) in &self.entries {
            let (left, middle) = (corner[0] + at[0], corner[1] + at[1] + row_height(label) / 2.0);
            if let &Some(index) = series {
                let series = &panel.series[index];
                marks::paint(scene, series, &sample(series, [left, middle]), styles[index]);
            }
            let baseline = middle - label.height() / 2.0 + label.ascent;
            scene.text(label, [left + series.map_or(0.0, |_| INDENT), baseline]);
        }
    }
}

fn row_height(label: &Typeset) -> f64 {
    ROW.max(label.height() + 4.0)
}

/// A little of `series`, rightwards from a point.
fn sample(series: &Series, [left, middle]: Point) -> Trace {
    let mut trace = Trace::default();
    if matches!(series.shape, Shape::Band { .. } | Shape::Bars { .. }) {
        trace.areas.push(rectangle([left, middle - 5.0], [SAMPLE, 10.0]).to_vec());
    } else if !matches!(series.shape, Shape::Scatter(_) | Shape::Stems(_)) {
        trace.lines.push(vec![[left, middle], [left + SAMPLE, middle]]);
    }
    if series.shape.has_markers() {
        trace.dots.push([left + SAMPLE / 2.0, middle]);
    }
    if series.dashed {
        trace.dash();
    }
    trace
}
