//! Painting a trace.

use super::scene::{Scene, WHITE};
use crate::output::figure::axes::{Point, Trace};
use crate::output::figure::style::{Style, mix};
use crate::output::figure::{Series, Shape};

/// The markers after the disc, as corners for a radius of 1, so that print in grey can tell series
/// apart: a square, a triangle, a diamond and a triangle on its tip.
const MARKERS: [&[Point]; 4] = [
    &[[-0.9, -0.9], [0.9, -0.9], [0.9, 0.9], [-0.9, 0.9]],
    &[[0.0, -1.35], [1.25, 0.85], [-1.25, 0.85]],
    &[[0.0, -1.3], [1.3, 0.0], [0.0, 1.3], [-1.3, 0.0]],
    &[[0.0, 1.35], [1.25, -0.85], [-1.25, -0.85]],
];

/// Where a series goes from back to front: areas, then clouds of points, lines and single points.
pub fn depth(series: &Series) -> u8 {
    match &series.shape {
        Shape::Bars { .. } | Shape::Band { .. } => 0,
        Shape::Scatter(points) if points.x.len() > 100 => 1,
        Shape::Scatter(_) => 3,
        _ => 2,
    }
}

pub fn paint(scene: &mut Scene, series: &Series, trace: &Trace, style: Style) {
    let colour = style.colour;
    for area in &trace.areas {
        if matches!(series.shape, Shape::Bars { .. }) {
            scene.fill(area, 0.55, colour);
            scene.stroke(&[area, &area[..1]].concat(), 0.5, mix(colour, WHITE, 0.1));
        } else {
            scene.fill(area, 0.22, colour);
        }
    }
    // A line that winds to and fro is drawn finer, so that its turns stay apart.
    let width = match series.shape {
        Shape::Stems(_) => 1.1,
        Shape::Scatter(_) => 1.9,
        _ => (2.0 - trace.length() / 8000.0).clamp(1.0, 1.7),
    };
    trace.lines.iter().for_each(|line| scene.stroke(line, width, colour));
    let radius = match trace.dots.len() {
        0..=100 if matches!(series.shape, Shape::Scatter(_)) => 3.2,
        0..=100 => 2.7,
        count => (3.0 * (100.0 / count as f64).powf(0.25)).max(1.1),
    };
    for &[x, y] in &trace.dots {
        match (style.marker % (MARKERS.len() + 1)).checked_sub(1) {
            None => scene.disc([x, y], radius, colour),
            Some(kind) => {
                let corners = MARKERS[kind].iter().map(|[u, v]| [x + radius * u, y + radius * v]);
                scene.fill(&corners.collect::<Vec<_>>(), 1.0, colour);
            }
        }
    }
}
