//! Locates the jumps, kinks and poles that a survey suspects, to about 30 digits.

use super::gauss::{POINTS, REFERENCE};
use super::program::{Op, Program};
use super::span::LOCATED;
use super::survey::{Survey, Suspect};
use super::{Extended, Span};
use crate::numerics::Result;
use crate::numerics::real::{Double, Real};

/// Enough golden sections to go from a span's width to [`LOCATED`] of it twice over.
const MOST_STEPS: usize = 300;

/// A value that differs from those around it by less than this share is at the bottom of a dip, or
/// the top of a peak, that is no longer steep.
const LEVEL: f64 = 0.25;

/// A point with the height of a suspect's argument there.
#[derive(Clone, Copy)]
struct Point {
    x: Double,
    y: Extended,
}

struct Search<'p> {
    program: &'p Program<'p>,
    suspect: &'p Suspect,
}

impl Search<'_> {
    /// The height above a level at `x`, or 0 if it is within `near` of that.
    fn point(&self, x: Double, level: f64, near: Extended) -> Result<Point> {
        let height = |ball: super::Ball| Extended::of(ball.mid + -level);
        let is_clear = |ball: super::Ball| height(ball).abs() > ball.radius * 4.0;
        let enough = |ball: super::Ball| is_clear(ball) || ball.radius <= near;
        let (value, ball) = self.program.settled(self.suspect.argument, x, enough)?;
        let y = match ball.mid == Double::ZERO && level == 0.0 && value.abs() * 2.0 > ball.radius {
            // It is out of the range of double-double.
            true => value,
            false if is_clear(ball) => height(ball),
            false => Extended::ZERO,
        };
        Ok(Point { x, y })
    }

    /// Where the argument passes a level between two points: the Illinois method.
    fn crossing(&self, ends: [Double; 2], level: f64) -> Result<Option<Double>> {
        let [a, b] = ends.map(|x| self.point(x, level, Extended::ZERO));
        let (mut old, mut new) = (a?, b?);
        if old.y.is_negative() == new.y.is_negative() {
            return Ok(None);
        }
        for step in 0..MOST_STEPS {
            let (gap, blur) = (old.x - new.x, LOCATED * new.x.high.abs());
            if new.y.is_zero() || gap.high.abs() <= blur {
                break;
            }
            let share = (new.y / (new.y - old.y)).to_f64();
            // Halving now and then copes with a multiple zero, and the least step with a near miss.
            let share = if step % 8 == 7 || share.is_nan() { 0.5 } else { share };
            let x = match old.x.high.signum() != new.x.high.signum() && old.x != Double::ZERO {
                true if new.x != Double::ZERO => Double::ZERO,
                _ => new.x + gap * share.max(blur / 2.0 / gap.high.abs()),
            };
            let near = (new.y - old.y).abs() * (blur / gap.high.abs());
            let next = self.point(x, level, near)?;
            match next.y.is_negative() == new.y.is_negative() {
                true => old.y = old.y * 0.5,
                false => old = new,
            }
            new = next;
        }
        Ok(Some(new.x))
    }

    /// The bottom of a dip in the argument's size, by golden sections, if it may be 0. For a
    /// function that can only be sampled, the top of a peak that may be a pole.
    fn vertex(&self, bracket: [Double; 3]) -> Result<Option<Double>> {
        let is_peak = matches!(self.suspect.op, Op::Sampled(_));
        let point = |x: Double| -> Result<Point> {
            if !is_peak {
                return self.point(x, self.suspect.level, Extended::ZERO);
            }
            let value = self.program.sampled_at(self.suspect.argument, x.high)?;
            Ok(Point { x: x.high.into(), y: value.abs().recip().into() })
        };
        let [a, b, c] = bracket.map(point);
        let [mut a, mut b, mut c] = [a?, b?, c?];
        if a.x < Double::ZERO && Double::ZERO < c.x && point(Double::ZERO)?.y.is_zero() {
            return Ok(Some(Double::ZERO));
        }
        for _ in 0..MOST_STEPS {
            let far = if b.x - a.x > c.x - b.x { a.x } else { c.x };
            let new = point(b.x + (far - b.x) * 0.382)?;
            if b.y.is_zero() || (c.x - a.x).high <= LOCATED * b.x.high.abs() || new.x == b.x {
                break;
            }
            if !new.y.is_zero() && new.y.is_negative() != b.y.is_negative() {
                return self.crossing([b.x, new.x], self.suspect.level);
            }
            let flat = if is_peak { LEVEL * LEVEL * LEVEL } else { LEVEL };
            if a.y.abs().max(c.y.abs()) < b.y.abs() * (1.0 + flat) {
                return Ok(None);
            }
            let (same_side, other_side) =
                if new.x < b.x { (&mut a, &mut c) } else { (&mut c, &mut a) };
            match new.y.abs() < b.y.abs() {
                true => *other_side = std::mem::replace(&mut b, new),
                false => *same_side = new,
            }
        }
        Ok(Some(b.x))
    }

    fn breaks(&self, points: &[Double; POINTS]) -> Result<Vec<Double>> {
        let Suspect { op, level, heights, .. } = *self.suspect;
        let mut breaks = Vec::new();
        let is_sampled = matches!(op, Op::Sampled(_));
        for i in (0..POINTS - 1).filter(|_| !is_sampled) {
            let (low, high) = (heights[i].min(heights[i + 1]), heights[i].max(heights[i + 1]));
            let passed =
                if matches!(op, Op::Floor | Op::Gamma) { low.midpoint(high).round() } else { 0.0 };
            if low < passed && passed <= high {
                breaks.extend(self.crossing([points[i], points[i + 1]], level + passed)?);
            }
        }
        if !breaks.is_empty() {
            return Ok(breaks);
        }
        let sizes = heights.map(|height| if is_sampled { -height.abs() } else { height.abs() });
        let gaps = REFERENCE.gaps(&sizes);
        let is_steep = |&i: &usize| {
            let bottom = gaps[i - 1][0].min(gaps[i][0]);
            let rim = sizes[i - 1].max(sizes[i + 1]);
            sizes[i] < sizes[i - 1] && sizes[i] <= sizes[i + 1] && rim - bottom > LEVEL * rim.abs()
        };
        for i in (1..POINTS - 1).filter(is_steep) {
            breaks.extend(self.vertex([points[i - 1], points[i], points[i + 1]])?);
        }
        Ok(breaks)
    }
}

/// The nearest `f64`, if the rest is within the error of the search.
fn simplest(x: Double) -> Double {
    if x.low.abs() <= 4.0 * LOCATED * x.high.abs() { x.high.into() } else { x }
}

impl Program<'_> {
    /// The places in a span at which the first suspect that has any is not smooth, ascending.
    pub fn breaks(&self, span: Span, survey: &Survey) -> Result<Vec<Double>> {
        self.breaks_of(span, survey, |_| true)
    }

    /// [`Self::breaks`], without mere jumps and kinks.
    pub fn singularities(&self, span: Span, survey: &Survey) -> Result<Vec<Double>> {
        self.breaks_of(span, survey, Op::may_be_singular)
    }

    fn breaks_of(
        &self,
        span: Span,
        survey: &Survey,
        counts: fn(Op) -> bool,
    ) -> Result<Vec<Double>> {
        let points = span.points();
        for suspect in survey.suspects.iter().filter(|suspect| counts(suspect.op)) {
            let mut breaks = Search { program: self, suspect }.breaks(&points)?;
            breaks.iter_mut().for_each(|x| *x = simplest(*x));
            let is_apart = |a: Double, b: Double| (b - a).high > Span::shortest_at(a) / 16.0;
            breaks.retain(|&x| is_apart(span.ends[0], x) && is_apart(x, span.ends[1]));
            breaks.dedup_by(|later, earlier| !is_apart(*earlier, *later));
            if !breaks.is_empty() {
                return Ok(breaks);
            }
        }
        Ok(Vec::new())
    }

    /// The value in `f64` of the sampled function in `slot`, where the variable is `x`.
    fn sampled_at(&self, slot: usize, x: f64) -> Result<f64> {
        let instruction = self.instructions[slot];
        let Op::Sampled(index) = instruction.op else { unreachable!("the suspect is sampled") };
        self.sampled[index].at(self.balls_in(instruction.slots[0], &[Double::from(x)])?[0].mid.high)
    }
}
