//! Turning a function into a curve.

use super::{Points, Series, Shape};
use crate::numerics::{Function, Interval, Result};

/// How the user asked to see a function.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct View {
    /// The interval to draw on, in place of the function's own.
    pub on: Option<Interval>,
    /// Whether the horizontal axis is logarithmic.
    pub log_x: bool,
    /// Whether the vertical axis is logarithmic.
    pub log_y: bool,
}

impl View {
    /// `count` points that look equally spaced, across the interval asked for or else across `own`.
    pub fn grid(&self, own: Interval, count: usize) -> Vec<f64> {
        let on = self.on.unwrap_or(own);
        let point = |k| on.centre() + on.radius() * (2.0 * k as f64 / (count - 1) as f64 - 1.0);
        (0..count).map(point).collect()
    }

    /// The graph of `function`, on the interval asked for or else on `own`.
    pub fn curve(&self, function: &dyn Function, own: Interval) -> Result<Series> {
        let x = self.grid(own, 1001);
        let y = function.sample(&x)?;
        Ok(Shape::Curve { points: Points { x, y }, focus: None }.into())
    }
}
