//! Fitting a panel's two axes to its data.

use super::scale::{Extent, Scale};
use crate::output::figure::{Axis, Panel, Shape};

/// The scales of a panel.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub x: Scale,
    pub y: Scale,
    /// Whether no point at all lies within them.
    pub is_empty: bool,
}

impl Frame {
    /// Scales that show every point that lies within the panel's limits.
    pub fn new(panel: &Panel) -> Self {
        let (mut x, mut y) = (Extent::EMPTY, Extent::EMPTY);
        for series in &panel.series {
            survey(&series.shape, panel, &mut x, &mut y);
        }
        let is_empty = x.is_empty() && y.is_empty();
        Self { x: Scale::new(&panel.x, x), y: Scale::new(&panel.y, y), is_empty }
    }
}

/// Widens the extents to hold `shape`.
fn survey(shape: &Shape, panel: &Panel, x: &mut Extent, y: &mut Extent) {
    let include = |extent: &mut Extent, axis: &Axis, value: f64| {
        if axis.can_show(value) {
            extent.include(value);
        }
    };
    let focus = if let Shape::Curve { focus, .. } = shape { *focus } else { None };
    let mut point = |[across, up]: [f64; 2]| {
        if panel.x.can_show(across) && panel.y.can_show(up) {
            x.include(across);
            if panel.x.limits.is_none_or(|limits| limits.contains(across)) {
                y.include(focus.map_or(up, |focus| up.clamp(focus.lower(), focus.upper())));
            }
        }
    };
    match shape {
        Shape::Band { lower, upper } => lower.iter().chain(upper.iter()).for_each(point),
        Shape::Bars { edges, heights } => {
            for (sides, &height) in edges.windows(2).zip(heights) {
                sides.iter().for_each(|&side| point([side, height]));
            }
            y.grounded = true;
        }
        Shape::Horizontal(height) => include(y, &panel.y, *height),
        Shape::Vertical(position) => include(x, &panel.x, *position),
        _ => shape.points().into_iter().flat_map(|points| points.iter()).for_each(point),
    }
    if matches!(shape, Shape::Bars { .. } | Shape::Stems(_)) {
        include(y, &panel.y, 0.0);
    }
    // A function that happens to be constant still has values between whole numbers.
    y.whole &= !matches!(shape, Shape::Curve { .. });
}
