//! The things that a panel draws.

use crate::numerics::{Interval, extent};

/// The most points on a line that are marked one by one.
const MOST_MARKED: usize = 64;

/// One curve, cloud of points or the like, with its entry in the legend.
#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    /// What is drawn.
    pub shape: Shape,
    /// The entry in the legend; there is none if this is empty.
    pub label: String,
    /// Whether lines are dashed.
    pub dashed: bool,
    /// Whether it takes the colour of the series before it, as a curve's band does.
    pub same_colour: bool,
}

/// Points as two coordinate vectors. A point with a NaN or infinite coordinate leaves a gap.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Points {
    /// The horizontal coordinates.
    pub x: Vec<f64>,
    /// The vertical coordinates.
    pub y: Vec<f64>,
}

/// The kinds of [`Series`].
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// Points joined in order.
    Line(Points),
    /// Points joined in order, and marked while they are few enough to tell apart.
    Marked(Points),
    /// Points alone.
    Scatter(Points),
    /// Points, each on a stalk that rises from 0.
    Stems(Points),
    /// The graph of a function, from [`View::curve`](super::View::curve).
    Curve {
        /// The samples.
        points: Points,
        /// The values worth showing, where a pole would otherwise flatten the rest.
        focus: Option<Interval>,
    },
    /// The region between two lines over the same `x`.
    Band {
        /// The lower line.
        lower: Points,
        /// The upper line.
        upper: Points,
    },
    /// Bars that rise from 0.
    Bars {
        /// The sides of the bars: one more than there are bars.
        edges: Vec<f64>,
        /// The height of each bar.
        heights: Vec<f64>,
    },
    /// A line across the panel at this height.
    Horizontal(f64),
    /// A line up the panel at this position.
    Vertical(f64),
}

impl Points {
    /// Points from their coordinates.
    pub fn new(x: impl Into<Vec<f64>>, y: impl Into<Vec<f64>>) -> Self {
        Self { x: x.into(), y: y.into() }
    }

    /// Adds a point.
    pub fn push(&mut self, [x, y]: [f64; 2]) {
        self.x.push(x);
        self.y.push(y);
    }

    /// The points in order, as `[x, y]`.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = [f64; 2]> + ExactSizeIterator + Clone {
        self.x.iter().zip(&self.y).map(|(&x, &y)| [x, y])
    }
}

impl Shape {
    /// The points of a shape that consists of one set of them.
    pub fn points(&self) -> Option<&Points> {
        match self {
            Self::Line(points) | Self::Marked(points) | Self::Scatter(points) => Some(points),
            Self::Stems(points) | Self::Curve { points, .. } => Some(points),
            _ => None,
        }
    }

    /// Whether each point gets a marker.
    pub(super) fn has_markers(&self) -> bool {
        match self {
            Self::Marked(points) => points.x.len() <= MOST_MARKED,
            Self::Stems(points) => points.x.len() <= 4 * MOST_MARKED,
            _ => matches!(self, Self::Scatter(_)),
        }
    }
}

impl From<Shape> for Series {
    fn from(shape: Shape) -> Self {
        Self { shape, label: String::new(), dashed: false, same_colour: false }
    }
}

impl Series {
    /// Points joined in order.
    pub fn line(x: impl Into<Vec<f64>>, y: impl Into<Vec<f64>>) -> Self {
        Shape::Line(Points::new(x, y)).into()
    }

    /// Points joined in order, and marked while they are few enough to tell apart.
    pub fn marked(x: impl Into<Vec<f64>>, y: impl Into<Vec<f64>>) -> Self {
        Shape::Marked(Points::new(x, y)).into()
    }

    /// Points alone.
    pub fn scatter(x: impl Into<Vec<f64>>, y: impl Into<Vec<f64>>) -> Self {
        Shape::Scatter(Points::new(x, y)).into()
    }

    /// Points, each on a stalk that rises from 0.
    pub fn stems(x: impl Into<Vec<f64>>, y: impl Into<Vec<f64>>) -> Self {
        Shape::Stems(Points::new(x, y)).into()
    }

    /// The region from `lower` to `upper`, in the colour of the series before it.
    pub fn band(x: &[f64], lower: impl Into<Vec<f64>>, upper: impl Into<Vec<f64>>) -> Self {
        let (lower, upper) = (Points::new(x, lower), Points::new(x, upper));
        Self::from(Shape::Band { lower, upper }).same_colour()
    }

    /// Bars between consecutive `edges`.
    pub fn bars(edges: impl Into<Vec<f64>>, heights: impl Into<Vec<f64>>) -> Self {
        Shape::Bars { edges: edges.into(), heights: heights.into() }.into()
    }

    /// Counts of the finite `samples` in equal bins, as many as Rice's rule gives, up to 80.
    pub fn histogram(samples: &[f64]) -> Self {
        let finite = samples.iter().copied().filter(|sample| sample.is_finite());
        let [least, most] = extent(finite.clone());
        let pad = 0.05 * if least == 0.0 { 1.0 } else { least.abs() };
        let (range, bins) = match Interval::new(least, most) {
            Ok(range) => (Ok(range), (2.0 * (samples.len() as f64).cbrt()).ceil().min(80.0)),
            Err(_) => (Interval::new(least - pad, most + pad), 1.0),
        };
        let Ok(range) = range else { return Self::bars([], []) };
        let mut counts = vec![0.0; bins as usize];
        for sample in finite {
            let share = ((sample - range.centre()) / range.radius()).midpoint(1.0);
            counts[(share * bins).min(bins - 1.0) as usize] += 1.0;
        }
        let edge = |k| range.centre() + range.radius() * (2.0 * k as f64 / bins - 1.0);
        Self::bars((0..=counts.len()).map(edge).collect::<Vec<_>>(), counts)
    }

    /// A reference line across the panel at height `y`.
    pub fn horizontal(y: f64) -> Self {
        Shape::Horizontal(y).into()
    }

    /// A reference line up the panel at `x`.
    pub fn vertical(x: f64) -> Self {
        Shape::Vertical(x).into()
    }

    /// Sets the entry in the legend.
    pub fn label(mut self, label: impl Into<String>) -> Self {
        self.label = label.into();
        self
    }

    /// Makes its lines dashed.
    pub fn dashed(mut self) -> Self {
        self.dashed = true;
        self
    }

    /// Gives it the colour of the series before it.
    pub fn same_colour(mut self) -> Self {
        self.same_colour = true;
        self
    }
}
