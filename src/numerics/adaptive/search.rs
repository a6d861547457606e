//! Grids on any interval, and the refinement of the zeros and peaks that a grid shows.
//!
//! All brackets shrink together, so that a function is always evaluated at many points at once.

use std::f64::consts::PI;

use crate::numerics::monitor::checkpoint;
use crate::numerics::real::Double;
use crate::numerics::{Function, Interval, Map, Precise, Result};

/// The nearest that anything is looked for to 0.
pub const NEAREST: f64 = 1e-290;

/// The furthest that anything is looked for towards infinity.
pub const FURTHEST: f64 = 1e290;

/// A point and the function's value there.
#[derive(Clone, Copy, Debug)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

/// The finite end of an infinite interval, or else 0.
pub fn origin(on: Interval) -> f64 {
    [on.lower(), on.upper()].into_iter().find(|end| end.is_finite()).unwrap_or(0.0)
}

/// The length that counts as large near `x`.
pub fn unit(on: Interval, x: f64) -> f64 {
    if on.is_finite() { on.radius() } else { x.abs().max(1.0) }
}

/// How far each end may be from the number that it was meant to be.
pub fn slack(on: Interval) -> [f64; 2] {
    [on.lower(), on.upper()].map(|end| (4.0 * f64::EPSILON * end.abs()).min(1e-12 * unit(on, end)))
}

/// About `n` points, none of them round. On a finite interval they crowd at the ends as the zeros
/// of polynomials do. On an infinite one they are spread over 80 octaves.
pub fn grid(on: Interval, n: usize) -> Vec<f64> {
    // Irregular steps make an oscillation that is too fast look like noise, not like a slow one.
    let jitter =
        |i: usize| (((i as u64).pow(2) % 1_000_003) as f64 * 0.618_033_988_75).fract() / 2.0;
    let shares = |n: usize| (0..n).map(move |i| (i as f64 + 0.27 + jitter(i)) / n as f64);
    if on.is_finite() {
        return shares(n).map(|share| Map::onto(on).to_x(-(PI * share).cos())).collect();
    }
    let distances = shares(n / 2).map(|share| (80.0 * share - 20.0).exp2());
    either_side(on, origin(on), distances).collect()
}

fn either_side(
    on: Interval,
    x: f64,
    distances: impl Iterator<Item = f64>,
) -> impl Iterator<Item = f64> {
    distances
        .flat_map(move |distance| [x - distance, x + distance])
        .filter(move |&x| on.lower() < x && x < on.upper())
}

/// Points that close in geometrically on each of `centres` and on each end, finite or not.
pub fn ladders(on: Interval, centres: &[f64]) -> Vec<f64> {
    // Thinner ladders keep the total in bounds when there are many centres.
    let ratio = 4f64.powi(1 + centres.len() as i32 / 64);
    let rungs = |first: f64, ratio: f64| {
        let step = move |&distance: &f64| {
            let near = (1e-19..1e80).contains(&(distance / first));
            Some(distance * if near { ratio } else { 65536f64.powf(ratio.ln().signum()) })
        };
        std::iter::successors(Some(first), step).take_while(move |distance| {
            if ratio < 1.0 { *distance > NEAREST } else { *distance < FURTHEST }
        })
    };
    let ends = [on.lower(), on.upper()];
    let mut points = Vec::new();
    for &x in centres.iter().chain(&ends).filter(|x| x.is_finite()) {
        let distinct = |distance: &f64| *distance > 8.0 * f64::EPSILON * x.abs();
        points.extend(either_side(
            on,
            x,
            rungs(0.73 * unit(on, x), ratio.recip()).take_while(distinct),
        ));
    }
    if !on.is_finite() {
        points.extend(either_side(on, origin(on), rungs(1.37, 4.0)));
    }
    points
}

/// The points in order, each once.
pub fn ordered(mut points: Vec<f64>) -> Vec<f64> {
    points.sort_by(f64::total_cmp);
    points.dedup();
    points
}

/// `n` points of a grid, with the ends, 0, the `centres` and their ladders, and the values there.
pub fn survey(
    function: &dyn Function,
    on: Interval,
    n: usize,
    centres: &[f64],
) -> Result<Vec<Point>> {
    checkpoint()?;
    let mut points = grid(on, n);
    points.extend(ladders(on, centres));
    points.extend(
        [on.lower(), on.upper(), 0.0]
            .iter()
            .chain(centres)
            .filter(|&&x| x.is_finite() && on.contains(x)),
    );
    let points = ordered(points);
    Ok(function.sample(&points)?.into_iter().zip(points).map(|(y, x)| Point { x, y }).collect())
}

/// The triples of neighbours whose middle has the greatest `height`, by more than rounding.
pub fn summits(points: &[Point], height: impl Fn(f64) -> f64) -> Vec<[Point; 3]> {
    let is_summit = |triple: &&[Point; 3]| {
        let [a, b, c] = triple.map(|point| height(point.y));
        b > a && b >= c && if b == f64::INFINITY { c < b } else { b - a.min(c) > 1e-14 * b.abs() }
    };
    points.array_windows().filter(is_summit).copied().collect()
}

/// The top of each summit, by golden-section search.
pub fn climb(
    function: &dyn Function,
    mut summits: Vec<[Point; 3]>,
    height: impl Fn(f64) -> f64,
) -> Result<Vec<Point>> {
    let trial = |[a, b, c]: &[Point; 3]| {
        let flat = height(b.y) - height(a.y).min(height(c.y)) <= f64::EPSILON * b.y.abs();
        let far = if b.x - a.x > c.x - b.x { a.x } else { c.x };
        let x = b.x + 0.382 * (far - b.x);
        (!flat && x != b.x && x != far).then_some(x)
    };
    shrink(function, &mut summits, trial, |[a, b, c], new| {
        let (same_side, other_side) = if new.x < b.x { (a, c) } else { (c, a) };
        if height(new.y) > height(b.y) {
            *other_side = std::mem::replace(b, new);
        } else {
            *same_side = new;
        }
    })?;
    Ok(summits.into_iter().map(|[_, top, _]| top).collect())
}

/// A smooth summit near `x`, by one parabola through precise values: in `f64` its top is flat for
/// eight digits. At a summit that is not smooth, it is `x` itself.
pub fn vertex(
    function: &dyn Function,
    x: f64,
    on: Interval,
    height: impl Fn(Double) -> Double,
) -> Result<Double> {
    let (point, scale) = (Double::from(x), unit(on, x).min(x.abs()));
    let Precise { value: middle, error } = function.precisely(&[point])?[0];
    let h = scale * (error / middle.high.abs()).cbrt().clamp(1e-10, 1e-5);
    if !(on.contains(x - h) && on.contains(x + h)) {
        return Ok(point);
    }
    let sides = function.precisely(&[point + -h, point + h])?;
    let (left, right) = (sides[0].value, sides[1].value);
    let step = (left - right) / (left + right - middle.times(2.0)) * (h / 2.0);
    let is_higher = step.high.abs() < 1e-6 * scale
        && on.contains(x + step.high)
        && height(function.precisely(&[point + step])?[0].value) + 2.0 * error > height(middle);
    Ok(if is_higher { point + step } else { point })
}

/// Shrinks each pair of points with values of opposite signs until no `f64` lies between them.
pub fn bisect(function: &dyn Function, pairs: &mut [[Point; 2]]) -> Result<()> {
    // Halving the count of numbers, not the distance, takes 64 steps at the most.
    let trial = |[a, b]: &[Point; 2]| {
        let middle = f64::from_bits(a.x.abs().to_bits().midpoint(b.x.abs().to_bits()));
        let x = if a.x < 0.0 && 0.0 < b.x { 0.0 } else { middle.copysign(a.x + b.x) };
        (a.x < x && x < b.x && a.y != 0.0 && b.y != 0.0).then_some(x)
    };
    shrink(function, pairs, trial, |[a, b], new| {
        *if (new.y < 0.0) == (a.y < 0.0) { a } else { b } = new
    })
}

/// Evaluates the `trial` point of each bracket and passes it to `update`, until none has a trial.
fn shrink<B>(
    function: &dyn Function,
    brackets: &mut [B],
    trial: impl Fn(&B) -> Option<f64>,
    update: impl Fn(&mut B, Point),
) -> Result<()> {
    for _ in 0..160 {
        checkpoint()?;
        let trials = brackets.iter_mut().filter_map(|bracket| Some((trial(bracket)?, bracket)));
        let (points, open): (Vec<f64>, Vec<&mut B>) = trials.unzip();
        if open.is_empty() {
            break;
        }
        for ((y, x), bracket) in function.sample(&points)?.into_iter().zip(points).zip(open) {
            update(bracket, Point { x, y });
        }
    }
    Ok(())
}
