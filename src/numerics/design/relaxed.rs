//! The best design if samples could be split, and the bound that it gives for all designs.
//!
//! Let a plan have weights w_i and the sensitivity ψ. By the Cauchy–Schwarz inequality no design of
//! the same size has a variance below Φ / (1 + Σ w_i (max ψ − ψ(x_i))). That holds for any plan, and
//! the equivalence theorem says that it is Φ itself for the best one. So Newton's method improves
//! the plan, and a point is added wherever ψ still rises above its level at the plan's own points.

use super::information::{Atom, Criterion, Plan, out_of_range};
use super::newton::{Descent, ROUNDING};
use crate::numerics::blocks::Blocks;
use crate::numerics::{Function, Interval, Landmarks, Result, maximum};

const MAX_ROUNDS: usize = 60;

/// How far the sensitivity may rise above its level in a plan that counts as the best.
const GAP: f64 = 1e-10;

/// The best plan with `count` samples in fractions, and a variance that no such plan is below.
pub fn optimum(criterion: &Criterion, count: usize) -> Result<(Vec<Atom>, f64)> {
    let (total, points) = (count as f64, criterion.spread_points(criterion.order)?);
    let start = points.iter().map(|&x| Atom { x, weight: total / points.len() as f64 });
    let mut plan = balanced(criterion.plan(start.collect())?.ok_or_else(out_of_range)?)?;
    let mut top = None;
    for _ in 0..MAX_ROUNDS {
        let level = level(&plan, total)?;
        let mut summits = summits(&plan, level * (1.0 + GAP))?;
        if summits.is_empty() {
            let (x, height) = *top.insert(highest(&plan)?);
            if height <= level * (1.0 + GAP) {
                break;
            }
            summits.push(x);
        }
        let next =
            criterion.plan(widened(&plan, &summits, level, total)?)?.map(balanced).transpose()?;
        match next.filter(|next| next.variance < plan.variance * (1.0 - ROUNDING)) {
            Some(better) => (plan, top) = (better, None),
            None => break,
        }
    }
    let height = top.map_or_else(|| highest(&plan), Ok)?.1;
    let excess = (total * (height - level(&plan, total)?)).max(0.0);
    Ok((plan.atoms, plan.variance / (1.0 + excess)))
}

/// The plan with its points and weights at a local optimum.
fn balanced(plan: Plan) -> Result<Plan> {
    let both = Descent { weights: true, ..Descent::POINTS };
    let weights = Descent { points: false, ..both };
    // In the weights alone the problem is convex, so new points cannot lead to a worse optimum.
    let plan = Descent { tolerance: GAP * GAP, ..weights }.run(plan)?;
    match plan.criterion.region.grid {
        None => both.run(plan),
        // Points that must land on a grid would spoil a joint step.
        Some(_) => weights.run(Descent::POINTS.run(plan)?),
    }
}

/// The mean sensitivity of the plan's own samples.
fn level(plan: &Plan, total: f64) -> Result<f64> {
    let images = plan.images(&plan.points())?;
    let shares = plan.atoms.iter().enumerate().map(|(i, atom)| atom.weight * images.sensitivity(i));
    Ok(shares.sum::<f64>() / total)
}

/// The candidates at which the sensitivity has a local maximum above `floor`.
fn summits(plan: &Plan, floor: f64) -> Result<Vec<f64>> {
    let candidates = plan.candidates();
    let heights = Sensitivity(plan).sample(&candidates)?;
    let is_summit = |&i: &usize| {
        let mut neighbours = [i.wrapping_sub(1), i + 1].into_iter().filter_map(|j| heights.get(j));
        heights[i] > floor && neighbours.all(|&height| height <= heights[i])
    };
    Ok((0..heights.len()).filter(is_summit).map(|i| candidates[i]).collect())
}

/// The plan's atoms and new ones, each about heavy enough to bring its summit down to the level.
fn widened(plan: &Plan, summits: &[f64], level: f64, total: f64) -> Result<Vec<Atom>> {
    let (images, mut atoms) = (plan.images(summits)?, plan.atoms.clone());
    for (i, &x) in summits.iter().enumerate() {
        let weight = (1.0 - level / images.sensitivity(i)) / (2.0 * images.leverage(i));
        atoms.push(Atom { x, weight: weight.min(total / (2 * summits.len()) as f64) });
    }
    let scale = total / atoms.iter().map(|atom| atom.weight).sum::<f64>();
    atoms.iter_mut().for_each(|atom| atom.weight *= scale);
    Ok(atoms)
}

/// The place and the value of the greatest sensitivity in the whole region.
fn highest(plan: &Plan) -> Result<(f64, f64)> {
    let region = &plan.criterion.region;
    let Some(grid) = &region.grid else {
        return maximum(&Sensitivity(plan), region.span).map(|top| (top.at, top.value));
    };
    let pairs = grid.iter().copied().zip(Sensitivity(plan).sample(grid)?);
    Ok(pairs.max_by(|a, b| a.1.total_cmp(&b.1)).expect("a grid is not empty"))
}

struct Sensitivity<'a>(&'a Plan<'a>);

impl Function for Sensitivity<'_> {
    fn evaluate(&self, points: &[f64], values: &mut [f64]) -> Result<()> {
        let blocks = Blocks::new::<f64>(points.len(), 256, self.0.criterion.order.pow(2))?;
        blocks.update(values, 1, |block, values| {
            let images = self.0.images(&points[block])?;
            values.iter_mut().enumerate().for_each(|(i, value)| *value = images.sensitivity(i));
            Ok(())
        })
    }

    /// It is a polynomial over σ², so it is smooth wherever the noise is.
    fn landmarks(&self, on: Interval) -> Result<Option<Landmarks>> {
        let sigma = self.0.criterion.region.sigma;
        sigma.map_or(Ok(Some(Landmarks::default())), |sigma| sigma.landmarks(on))
    }
}
