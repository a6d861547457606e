//! The largest and the smallest value of a function on an interval.
//!
//! A grid is made finer until it shows every oscillation near the top by several points. Each
//! summit that could be the highest is then climbed, and compared with the ends and the landmarks.
//! If rounding in `f64` shows at the winner, the search is repeated in double-double.

use super::search::{self, Point};
use crate::number;
use crate::numerics::real::Double;
use crate::numerics::{Error, Function, Interval, Landmarks, Precise, Result};

const FIRST_GRID: usize = 512;
const LAST_GRID: usize = 1 << 21;

/// The most summits that are climbed.
const CONTENDERS: usize = 1 << 14;

/// An extreme value, and a place where it is taken or approached.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extremum {
    /// The value.
    pub value: f64,
    /// The place, which is infinite if the value is a limit there.
    pub at: f64,
}

/// The least upper bound of a function. It is an error if there is none.
///
/// ```
/// use orthofit::numerics::{Interval, maximum};
///
/// let top = maximum(&|x: f64| x * (-x).exp(), Interval::HALF_LINE)?;
/// assert!((top.value - (-1.0_f64).exp()).abs() < 1e-16);
/// # Ok::<(), orthofit::numerics::Error>(())
/// ```
pub fn maximum(function: &dyn Function, on: Interval) -> Result<Extremum> {
    extremum(function, on, 1.0)
}

/// The greatest lower bound of a function. It is an error if there is none.
pub fn minimum(function: &dyn Function, on: Interval) -> Result<Extremum> {
    extremum(function, on, -1.0)
}

fn extremum(function: &dyn Function, on: Interval, sign: f64) -> Result<Extremum> {
    let landmarks = Landmarks::around(function, on)?;
    let mut height = Height { function, sign, precise: false };
    let top = match height.highest(on, &landmarks)? {
        Some(top) => top,
        None => {
            height.precise = true;
            height.highest(on, &landmarks)?.ok_or_else(|| height.unresolved())?
        }
    };
    height.check_bounded(top, on)?;
    let at = if top.x.abs() > 1e15 * search::unit(on, search::origin(on)) && !on.is_finite() {
        f64::INFINITY.copysign(top.x)
    } else {
        search::vertex(function, top.x, on, |y| y * sign)?.high
    };
    Ok(Extremum { value: height.value(top, on, &landmarks)?, at })
}

/// The function times a sign. When `precise`, it is the least that the true value can be, so that
/// rounding noise wins no contest.
struct Height<'a> {
    function: &'a dyn Function,
    sign: f64,
    precise: bool,
}

impl Function for Height<'_> {
    fn evaluate(&self, points: &[f64], values: &mut [f64]) -> Result<()> {
        if self.precise {
            let samples =
                self.function.precisely(&points.iter().map(|&x| x.into()).collect::<Vec<_>>())?;
            for (value, sample) in values.iter_mut().zip(samples) {
                *value = self.sign * sample.value.high - sample.error.min(f64::MAX);
            }
        } else {
            self.function.evaluate(points, values)?;
            values.iter_mut().for_each(|value| *value *= self.sign);
        }
        Ok(())
    }
}

impl Height<'_> {
    /// The highest point, unless this precision cannot tell.
    fn highest(&self, on: Interval, landmarks: &Landmarks) -> Result<Option<Point>> {
        // Both sides of a jump compete.
        let centres = landmarks.rounded();
        let sides =
            centres.iter().flat_map(|x| [x.next_down(), x.next_up()]).filter(|&x| on.contains(x));
        let sides: Vec<f64> = sides.collect();
        let sides: Vec<Point> =
            self.sample(&sides)?.into_iter().zip(sides).map(|(y, x)| Point { x, y }).collect();
        let mut n = if landmarks.is_scanned() { landmarks.scan_size() } else { FIRST_GRID };
        loop {
            let mut points =
                search::survey(self, on, n, if centres.len() <= 256 { &centres } else { &[] })?;
            check_defined(&points, on)?;
            points.retain(|point| !point.y.is_nan());
            let best = points.iter().chain(&sides).copied().fold(points[0], higher);
            if self.is_noisy(best)? {
                return Ok(None);
            }
            let (summits, crowded) = contenders(&points, best.y);
            if crowded && self.are_ripples(&summits)? {
                return Ok(None);
            }
            if crowded && n < LAST_GRID {
                n *= 4;
                continue;
            }
            let tops = search::climb(self, summits, |y| y)?;
            let best = tops.iter().copied().fold(best, higher);
            // Summits that the grid missed are no higher, if many that it found are level.
            let level = tops.iter().filter(|top| best.y - top.y <= 1e-13 * best.y.abs()).count();
            if crowded && level < 8 {
                return Err(self.unresolved());
            }
            return Ok((!self.is_noisy(best)?).then_some(best));
        }
    }

    fn is_noisy(&self, point: Point) -> Result<bool> {
        if self.precise {
            return Ok(false);
        }
        let value = self.sign * self.function.precisely(&[point.x.into()])?[0].value.high;
        Ok(value != point.y && ((value - point.y) / value).abs().min(1.0) > 1e-13)
    }

    /// Whether rounding alone makes any of the highest summits, even if the very highest is sound.
    fn are_ripples(&self, summits: &[[Point; 3]]) -> Result<bool> {
        let highest = &summits[..if self.precise { 0 } else { summits.len().min(32) }];
        let places: Vec<Double> = highest.iter().map(|summit| summit[1].x.into()).collect();
        let is_ripple = |(sample, [a, b, c]): (Precise, &[Point; 3])| {
            (self.sign * sample.value.high - b.y).abs() > 0.01 * (2.0 * b.y - a.y - c.y)
        };
        Ok(self.function.precisely(&places)?.into_iter().zip(highest).any(is_ripple))
    }

    fn name(&self) -> &'static str {
        if self.sign > 0.0 { "maximum" } else { "minimum" }
    }

    fn unresolved(&self) -> Error {
        Error::Inaccurate(format!(
            "the function oscillates too much for a {} to be found",
            self.name()
        ))
    }

    /// Fails if the function gains as much in each step towards the top as in the step before.
    fn check_bounded(&self, top: Point, on: Interval) -> Result<()> {
        let far = top.x.abs() > 1e100 && !on.is_finite();
        let grows = |points: [f64; 3]| -> Result<bool> {
            let y = self.sample(&points)?;
            let (last, before) = (y[0] - y[1], y[1] - y[2]);
            Ok(points.iter().all(|&x| on.contains(x))
                && before > 1e-4 * y[0].abs()
                && last > 0.9 * before)
        };
        let step = (f64::EPSILON * top.x.abs()).max(search::NEAREST);
        let beside = |side: f64| [4.0, 64.0, 1024.0].map(|count| top.x + side * count * step);
        let unbounded = top.y == f64::INFINITY
            || if far {
                grows([1.0, 1e-30, 1e-60].map(|share| share * top.x))?
            } else {
                grows(beside(1.0))? || grows(beside(-1.0))?
            };
        if !unbounded {
            return Ok(());
        }
        let place = if far {
            f64::INFINITY.copysign(top.x)
        } else if top.x.abs() < 1e-30 {
            0.0
        } else {
            top.x
        };
        Err(Error::Invalid(format!(
            "the function has no {}: it is unbounded, or out of the range of numbers, near x = {}",
            self.name(),
            number::rounded(place, 6)
        )))
    }

    /// The function's value at the top, or at a landmark that rounds to it.
    fn value(&self, top: Point, on: Interval, landmarks: &Landmarks) -> Result<f64> {
        let around = [top.x, top.x.next_down(), top.x.next_up()];
        let mut points = around.map(|x| Double::from(x.clamp(on.lower(), on.upper()))).to_vec();
        let near = |point: &&Double| (point.high - top.x).abs() <= 4.0 * f64::EPSILON * top.x.abs();
        points.extend(landmarks.points().iter().find(near).filter(|_| !landmarks.is_scanned()));
        let samples = self.function.precisely(&points)?;
        let heights: Vec<f64> =
            samples.iter().map(|sample| self.sign * sample.value.high).collect();
        let [least, most] = [f64::min, f64::max]
            .map(|pick| pick((heights[1] - heights[0]).abs(), (heights[2] - heights[0]).abs()));
        // A jump at an end of the interval is no part of it.
        let best = match heights.get(3) {
            Some(&height)
                if height > heights[0] && (least > 0.0 || height - heights[0] <= 1e3 * most) =>
            {
                samples[3]
            }
            _ => samples[0],
        };
        let value = best.value.high;
        let touches = heights[0] <= 0.0 && value.abs() <= most && most <= 1e3 * least;
        if points.len() == 3 && !touches && least > 1e-6 * value.abs() && !on.is_finite() {
            return Err(self.unresolved());
        }
        let vanishes = top.x.abs() > 1e100 && value.abs() < 1e-100 && !on.is_finite();
        let is_noise = value.abs() <= best.error && (self.precise || points.len() > 3);
        Ok(if touches || vanishes || is_noise { 0.0 } else { value })
    }
}

fn higher(a: Point, b: Point) -> Point {
    if b.y > a.y || b.y == a.y && b.x.abs() < a.x.abs() { b } else { a }
}

/// A NaN is passed over if it stands alone, as 0/0 does, or lies far out, as ∞·0 does.
fn check_defined(points: &[Point], on: Interval) -> Result<()> {
    let mut gaps = points.array_windows().filter(|[a, b]| a.y.is_nan() && b.y.is_nan());
    let wide = |[a, b]: &&[Point; 2]| {
        let near = on.is_finite() || (a.x - search::origin(on)).abs() < 100.0;
        near && b.x - a.x > 1e-9 * search::unit(on, a.x)
    };
    match gaps
        .find(wide)
        .map(|[_, b]| b)
        .or(points.first().filter(|_| points.iter().all(|point| point.y.is_nan())))
    {
        Some(point) => Error::unless_finite(point.y, "the function", point.x).map(drop),
        None => Ok(()),
    }
}

/// The summits that could rise above `best`, and whether the grid is too coarse for the high ones.
fn contenders(points: &[Point], best: f64) -> (Vec<[Point; 3]>, bool) {
    let mut summits = search::summits(points, |y| y);
    let rise = |[a, b, c]: &[Point; 3]| 2.0 * b.y - a.y - c.y;
    summits.retain(|summit| {
        summit[1].y + 2.0 * rise(summit) >= best && rise(summit) > 1e-12 * best.abs()
            || summit[1].y == best
    });
    let span = |[a, _, c]: &[Point; 3]| c.x - a.x;
    let close = |[left, right]: &&[[Point; 3]; 2]| {
        right[1].x - left[1].x < 2.5 * span(left).min(span(right))
    };
    let crowded = summits.array_windows().filter(close).count() > 2 && best.is_finite();
    summits.sort_by(|a, b| b[1].y.total_cmp(&a[1].y));
    summits.truncate(CONTENDERS);
    (summits, crowded)
}
