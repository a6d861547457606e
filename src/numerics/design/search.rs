//! The search for the best design in whole samples.
//!
//! From several starts, Newton's method moves the points, and samples move from one point to another
//! (Fedorov's exchange). A move that seems a small loss often turns into a gain once the points have
//! adjusted, so the most promising moves are tried in full, and then random ones from a fixed seed.

use rand::RngExt;

use super::information::{Atom, Criterion, Plan, out_of_range};
use super::newton::{self, Descent, ROUNDING};
use super::ordered;
use crate::numerics::monitor::Task;
use crate::numerics::random::{self, Stream};
use crate::numerics::{Map, Result};

/// A smaller relative gain is no reason to prefer one design to another.
const GAIN: f64 = 1e-11;

/// The work after which no more moves are tried in full, and the work and the number of random
/// moves that may pass without a gain.
const BUDGET: usize = 4_000_000_000;
const PATIENCE: usize = 600_000_000;
const KICKS: usize = 60;

/// With more samples than this for each coefficient, only the rounded optimum is a useful start.
const FEW: usize = 4;

/// The best plan that is found, given the `fractional` optimum and the `bound` on the variance.
pub fn optimum<'a>(
    criterion: &'a Criterion,
    fractional: &[Atom],
    bound: f64,
    count: usize,
) -> Result<Plan<'a>> {
    let search = Search { criterion, bound, end: criterion.work() + BUDGET };
    let task = Task::start("searching", BUDGET);
    let mut plans: Vec<Plan> = Vec::new();
    for start in starts(criterion, fractional, count)? {
        if plans.is_empty() || count <= FEW * criterion.order {
            plans.extend(criterion.plan(start)?.map(settled).transpose()?);
        }
    }
    let best = plans.into_iter().reduce(|best, other| better(other, best.variance).unwrap_or(best));
    let mut best = search.improved(best.ok_or_else(out_of_range)?)?;
    let mut stream = random::stream(0, 0);
    let (mut kicks, mut last_gain) = (0, criterion.work());
    while search.goes_on(&best) && kicks < KICKS && criterion.work() < last_gain + PATIENCE {
        let before = criterion.work();
        kicks += 1;
        if let Some(plan) = kicked(&best, &mut stream)? {
            best = search.improved(plan)?;
            (kicks, last_gain) = (0, criterion.work());
        }
        task.advance(criterion.work() - before)?;
    }
    mirrored(Descent::POINTS.run(best)?)
}

fn better(plan: Plan, variance: f64) -> Option<Plan> {
    (plan.variance < variance * (1.0 - GAIN)).then_some(plan)
}

/// The fractional optimum rounded, its samples all spread out, X's Gauss nodes, and pivots.
fn starts(criterion: &Criterion, fractional: &[Atom], count: usize) -> Result<Vec<Vec<Atom>>> {
    let evenly = |points: Vec<f64>| {
        apportioned(&points.into_iter().map(|x| Atom { x, weight: 1.0 }).collect::<Vec<_>>(), count)
    };
    let spread = spread_out(fractional, count.min(FEW * criterion.order));
    Ok(vec![
        apportioned(fractional, count),
        evenly(spread.into_iter().map(|x| criterion.region.nearest(x)).collect()),
        evenly(criterion.gauss_points()),
        evenly(criterion.spread_points(count)?),
    ])
}

/// Whole numbers in proportion to the weights, none of them 0 if `count` allows: the efficient
/// rounding of Pukelsheim and Rieder, Biometrika 79 (1992).
fn apportioned(shares: &[Atom], count: usize) -> Vec<Atom> {
    let scale = count as f64 / shares.iter().map(|share| share.weight).sum::<f64>();
    let up = |share: &Atom| Atom { weight: (share.weight * scale).floor() + 1.0, ..*share };
    let mut atoms: Vec<Atom> = shares.iter().map(up).collect();
    for _ in count..atoms.iter().map(|atom| atom.weight as usize).sum() {
        let surplus = |i: &usize| (atoms[*i].weight - 0.999) / shares[*i].weight;
        let filled = (0..atoms.len()).filter(|&i| atoms[i].weight > 0.0);
        let richest = filled.max_by(|a, b| surplus(a).total_cmp(&surplus(b)));
        atoms[richest.expect("there are more samples than wanted")].weight -= 1.0;
    }
    atoms
}

/// `count` quantiles of the weights, with each atom smeared towards its neighbours.
fn spread_out(atoms: &[Atom], count: usize) -> Vec<f64> {
    let total: f64 = atoms.iter().map(|atom| atom.weight).sum();
    let (mut index, mut below) = (0, atoms[0].weight / 2.0);
    let quantile = |k: usize| {
        let wanted = total * (k as f64 + 0.5) / count as f64;
        while let Some(&[a, b]) = atoms.get(index..index + 2) {
            let between = a.weight.midpoint(b.weight);
            if wanted < below + between {
                return a.x + (b.x - a.x) * ((wanted - below) / between).max(0.0);
            }
            (index, below) = (index + 1, below + between);
        }
        atoms[index].x
    };
    (0..count).map(quantile).collect()
}

struct Search<'a> {
    criterion: &'a Criterion<'a>,
    bound: f64,
    /// The work at which to stop.
    end: usize,
}

impl<'a> Search<'a> {
    fn goes_on(&self, plan: &Plan) -> bool {
        plan.variance > self.bound * (1.0 + 100.0 * GAIN) && self.criterion.work() < self.end
    }

    /// What these atoms settle into, if moving their points takes them below the variance `goal`.
    fn tried(&self, atoms: Vec<Atom>, goal: f64) -> Result<Option<Plan<'a>>> {
        let descent = Descent { tolerance: GAIN, goal, ..Descent::POINTS };
        let plan = self.criterion.plan(atoms)?.map(|plan| descent.run(plan)).transpose()?;
        plan.and_then(|plan| better(plan, goal)).map(settled).transpose()
    }

    /// Tries the splits and the most promising moves, until none of them gains.
    fn improved(&self, mut plan: Plan<'a>) -> Result<Plan<'a>> {
        'again: loop {
            let moves = ranked_moves(&plan, &landing_places(&plan), 3 * plan.atoms.len() + 8)?;
            let moved = moves.into_iter().map(|step| step.applied(&plan.atoms));
            for atoms in splits(&plan)?.into_iter().chain(moved).collect::<Vec<_>>() {
                if !self.goes_on(&plan) {
                    break;
                }
                if let Some(next) = self.tried(atoms, plan.variance)? {
                    plan = next;
                    continue 'again;
                }
            }
            return Ok(plan);
        }
    }
}

/// The plan once neither its points nor any single move can improve it.
fn settled(mut plan: Plan) -> Result<Plan> {
    for _ in 0..100 + 10 * plan.criterion.order {
        plan = Descent { tolerance: GAIN / 100.0, ..Descent::POINTS }.run(plan)?;
        let best =
            ranked_moves(&plan, &plan.candidates(), 1)?.pop().filter(|best| best.gain > GAIN);
        let next = best.map(|best| plan.criterion.plan(best.applied(&plan.atoms))).transpose()?;
        match next.flatten().and_then(|next| better(next, plan.variance)) {
            Some(next) => plan = next,
            None => break,
        }
    }
    Ok(plan)
}

/// One sample, taken from an atom to another place.
struct Move {
    from: usize,
    to: f64,
    /// The share of the variance that it removes, if nothing else moves.
    gain: f64,
}

impl Move {
    fn applied(&self, atoms: &[Atom]) -> Vec<Atom> {
        let mut atoms = [atoms, &[Atom { x: self.to, weight: 1.0 }]].concat();
        atoms[self.from].weight -= 1.0;
        atoms
    }
}

/// The `most` moves to any of `places` that gain most, by Woodbury's formula for a change of rank 2.
fn ranked_moves(plan: &Plan, places: &[f64], most: usize) -> Result<Vec<Move>> {
    let (old, new) = (plan.images(&plan.points())?, plan.images(places)?);
    let (g, k) = (old.g.times_transposed(&new.g)?, old.k.times_transposed(&new.k)?);
    let added: Vec<_> =
        (0..places.len()).map(|j| (1.0 + new.leverage(j), new.sensitivity(j))).collect();
    let mut moves = Vec::new();
    for (from, atom) in plan.atoms.iter().enumerate() {
        let (left, loss) = ((1.0 - old.leverage(from)).max(0.0), old.sensitivity(from));
        for (j, (&to, &(grown, win))) in places.iter().zip(&added).enumerate() {
            let (g, k) = (g[from][j], k[from][j]);
            let determinant = grown * left + g * g;
            let gain = (left * win + 2.0 * g * k - grown * loss) / determinant;
            if to != atom.x && determinant > 1e-9 * grown && gain.is_finite() {
                moves.push(Move { from, to, gain });
            }
        }
    }
    let best_first = |a: &Move, b: &Move| {
        b.gain.total_cmp(&a.gain).then(a.from.cmp(&b.from)).then(a.to.total_cmp(&b.to))
    };
    if moves.len() > most {
        moves.select_nth_unstable_by(most, best_first);
        moves.truncate(most);
    }
    moves.sort_by(best_first);
    Ok(moves)
}

/// The plan's points, the ends of the region, and the middles between them.
fn landing_places(plan: &Plan) -> Vec<f64> {
    let region = &plan.criterion.region;
    let known = [&[region.span.lower()], &plan.points()[..], &[region.span.upper()]].concat();
    let middles = known.windows(2).map(|pair| pair[0].midpoint(pair[1]));
    let places = known.iter().copied().chain(middles).map(|x| region.nearest(x));
    ordered(places.collect())
}

/// Repeats that sit in a dip of the sensitivity do better apart. These are the ways to part them.
fn splits(plan: &Plan) -> Result<Vec<Vec<Atom>>> {
    let (region, derivatives) = (&plan.criterion.region, plan.derivatives()?);
    let mut splits = Vec::new();
    for (index, &Atom { x, weight }) in plan.atoms.iter().enumerate() {
        if weight >= 2.0 && newton::bend(&derivatives, index) > 0.0 {
            let half = (weight / 2.0).floor();
            for (left, right) in [(half, weight - half), (weight - half, half)] {
                let step = 0.5 * region.spacing(x) / weight;
                let mut atoms = plan.atoms.clone();
                atoms[index] = Atom { x: region.nearest(x - step * right), weight: left };
                atoms.push(Atom { x: region.nearest(x + step * left), weight: right });
                splits.push(atoms);
            }
        }
    }
    splits.dedup();
    Ok(splits)
}

/// What the plan settles into after a few samples have gone to random places, if that is better.
fn kicked<'a>(plan: &Plan<'a>, stream: &mut Stream) -> Result<Option<Plan<'a>>> {
    let (mut atoms, places) = (plan.atoms.clone(), plan.candidates());
    for _ in 0..stream.random_range(2..=4u32) {
        let from = stream.random_range(0..atoms.len() as u32) as usize;
        let to = places[stream.random_range(0..places.len() as u32) as usize];
        if atoms[from].weight >= 1.0 {
            atoms = Move { from, to, gain: 0.0 }.applied(&atoms);
        }
    }
    let kicked = plan.criterion.plan(atoms)?.map(settled).transpose()?;
    Ok(kicked.and_then(|kicked| better(kicked, plan.variance)))
}

/// The plan with points that mirror each other to rounding made to do so exactly.
fn mirrored(plan: Plan) -> Result<Plan> {
    let region = &plan.criterion.region;
    let map = Map::onto(region.span);
    let mirror = |atom: &Atom| {
        let t = map.to_t(atom.x);
        let twin = plan.atoms.iter().map(|other| map.to_t(other.x)).find(|u| (t + u).abs() < 1e-8);
        let twin = twin.filter(|_| !region.piece(atom.x).contains(&atom.x));
        Atom { x: twin.map_or(atom.x, |u| region.nearest(map.to_x(t.midpoint(-u)))), ..*atom }
    };
    let ceiling = plan.variance * (1.0 + 10.0 * ROUNDING);
    let clean = plan.criterion.plan(plan.atoms.iter().map(mirror).collect())?;
    Ok(clean.filter(|clean| clean.variance <= ceiling).unwrap_or(plan))
}
