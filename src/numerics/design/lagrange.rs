//! Lagrange's polynomials for d + 1 of a design's own points.
//!
//! They are products of distances, so each value is right in the relative sense, and in them the
//! design's information matrix is near the identity however its points cluster.

use super::region::Jet;

pub struct Lagrange {
    anchors: Vec<f64>,
    /// What each product of distances is multiplied by.
    scales: Vec<f64>,
    per_unit: f64,
}

/// The indices of up to `count` distinct points, by pivoting: each has the greatest product of its
/// `size` and its distances, in `unit`s, from those before.
pub fn pivots(points: &[f64], sizes: &[f64], unit: f64, count: usize) -> Vec<usize> {
    let (mut scores, mut chosen) = (sizes.to_vec(), Vec::with_capacity(count));
    while chosen.len() < count {
        let highest = (0..points.len()).max_by(|&a, &b| scores[a].total_cmp(&scores[b]));
        let Some(best) = highest.filter(|&best| scores[best] > 0.0) else { break };
        let factor = (scores[best] * unit).recip();
        for (score, x) in scores.iter_mut().zip(points) {
            *score *= factor * (x - points[best]).abs();
        }
        chosen.push(best);
    }
    chosen
}

impl Lagrange {
    /// The basis on `order` pivots, in which each is 1/`size` at its own. `None` if too few differ.
    pub fn new(points: &[f64], sizes: &[f64], unit: f64, order: usize) -> Option<Self> {
        let chosen = Some(pivots(points, sizes, unit, order)).filter(|all| all.len() == order)?;
        let per_unit = unit.recip();
        let scale = |&i: &usize| {
            let others = chosen.iter().filter(|&&j| j != i);
            others.fold(sizes[i], |p, &j| p * ((points[i] - points[j]) * per_unit)).recip()
        };
        let scales = chosen.iter().map(scale).collect();
        Some(Self { anchors: chosen.iter().map(|&i| points[i]).collect(), scales, per_unit })
    }

    /// Fills `row` with `factor` times the values at `x` + `offset`, a sum that is never rounded.
    pub fn values(&self, x: f64, offset: f64, factor: f64, row: &mut [f64]) {
        let distance = |anchor: &f64| ((x - anchor) + offset) * self.per_unit;
        let (mut before, mut after) = (factor, 1.0);
        for ((value, anchor), scale) in row.iter_mut().zip(&self.anchors).zip(&self.scales) {
            *value = before * scale;
            before *= distance(anchor);
        }
        for (value, anchor) in row.iter_mut().zip(&self.anchors).rev() {
            *value *= after;
            after *= distance(anchor);
        }
    }

    /// The jet of `factor` times each polynomial at `x`.
    pub fn jets(&self, x: f64, factor: Jet) -> Vec<Jet> {
        let times_distance = |[f, slope, bend]: Jet, anchor: &f64| {
            let distance = (x - anchor) * self.per_unit;
            [f * distance, slope * distance + f, bend * distance + 2.0 * slope]
        };
        let (mut before, mut after) = (factor, [1.0, 0.0, 0.0]);
        let mut jets = Vec::with_capacity(self.anchors.len());
        for (anchor, scale) in self.anchors.iter().zip(&self.scales) {
            jets.push(before.map(|part| part * scale));
            before = times_distance(before, anchor);
        }
        for (jet, anchor) in jets.iter_mut().zip(&self.anchors).rev() {
            let ([f, f1, f2], [g, g1, g2]) = (*jet, after);
            *jet = [f * g, f1 * g + f * g1, f2 * g + 2.0 * f1 * g1 + f * g2];
            after = times_distance(after, anchor);
        }
        jets
    }
}
