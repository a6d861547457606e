//! What a program does over a span, with a bound on all that its samples could miss.
//!
//! Each operation is sampled, and judged on its own scale. If its samples follow a polynomial, they
//! show its range tightly, even where terms cancel. Interval arithmetic on that range then shows
//! all that the next operation can do. Where this is more than the samples of the next one show,
//! something hides between them, and that operation is *rough*: it may be anywhere in its range.
//! The later operations carry this *slack* to the result, as they would a rounding error.

use super::ball::{Ball, Precision, in_precision};
use super::gauss::{ORDER, POINTS, REFERENCE};
use super::program::{Instruction, Op, Program, Slot};
use super::range::{Range, Rounding};
use super::{Extended, Span};
use crate::numerics::monitor::checkpoint;
use crate::numerics::real::{Double, Real};
use crate::numerics::{Error, Result};

/// An operation whose misfit is below this share of its size has been seen. The result is held to
/// a stricter test of its own.
const SEEN: f64 = 1e-5;

/// By how much the rows that measure a misfit can magnify the errors of the values.
pub const MAGNIFICATION: f64 = 8.0;

/// The share of a size within which values in `f64`, and ranges made from them, may differ.
const GRAIN: f64 = 32.0 * f64::EPSILON;

/// A function over a span.
#[derive(Clone, Debug)]
pub struct Survey {
    /// The values at [`Span::points`].
    pub values: [Ball; POINTS],
    /// How far the function may be from a smooth curve through them.
    pub slack: Extended,
    /// All its values, and perhaps more.
    pub range: Range,
    /// Why there is slack.
    pub(super) suspects: Vec<Suspect>,
}

impl Survey {
    fn inner(&self) -> impl Iterator<Item = &Ball> + Clone {
        self.values[1..=ORDER].iter().filter(|value| !value.is_undefined())
    }

    /// The largest rounding error at a Gauss point.
    pub fn noise(&self) -> Extended {
        self.inner().fold(Extended::ZERO, |most, value| most.max(value.radius))
    }

    /// The range of the values at the Gauss points.
    pub fn seen(&self) -> Range {
        let [least, most] = crate::numerics::extent(self.inner().map(|value| value.mid.high));
        Range::between(least, most)
    }

    /// Whether the value at each end is about as good as the others.
    pub fn known_ends(&self) -> [bool; 2] {
        let allowed = self.noise() * MAGNIFICATION + self.seen().width() * f64::EPSILON;
        [0, POINTS - 1]
            .map(|end| !self.values[end].is_undefined() && self.values[end].radius <= allowed)
    }

    /// The range that the function shows in spite of rounding and overflow, if it shows any.
    pub fn shown(&self) -> Option<Range> {
        let known = self.inner().filter(|value| value.has_sign());
        let seen = known
            .clone()
            .map(|value| Range::around(Extended::of(value.mid), Extended::ZERO))
            .reduce(Range::hull);
        let blur = known.fold(Extended::ZERO, |most, value| most.max(value.radius));
        let hidden =
            if self.slack > self.noise() * MAGNIFICATION { self.slack } else { Extended::ZERO };
        let seen = seen.or((!hidden.is_zero()).then(|| Range::between(0.0, 0.0)))?;
        Some(Range { low: seen.low + blur - hidden, high: seen.high - blur + hidden })
    }

    /// Fails if the function, which is called `name`, is not defined at a Gauss point of the `span`.
    pub fn check_defined(&self, span: Span, name: &str) -> Result<()> {
        match (1..=ORDER).find(|&i| self.values[i].is_undefined()) {
            Some(i) => Error::unless_finite(f64::NAN, name, span.points()[i].high).map(drop),
            None => Ok(()),
        }
    }
}

/// A rough operation, whose `argument` may pass a `level` at which it has a jump, a kink or a pole.
#[derive(Clone, Debug)]
pub(super) struct Suspect {
    pub op: Op,
    pub argument: Slot,
    pub level: f64,
    /// The argument less the level, at the points, on some scale.
    pub heights: [f64; POINTS],
}

/// The samples of one operation in `f64`, in units of the largest.
struct Scaled {
    values: [f64; POINTS],
    unit: Extended,
    /// The largest rounding error at a Gauss point.
    noise: Extended,
    /// Whether the value at each end is about as good. If not, the interpolant stands in for it.
    known: [bool; 2],
}

impl Scaled {
    fn new<T: Real>(balls: &[Ball<T>], level: T) -> Self {
        let mids: [Extended; POINTS] = std::array::from_fn(|i| match level == T::ZERO {
            true => Extended::of(balls[i].mid),
            false => Extended::of(balls[i].mid - level),
        });
        let largest =
            |most: Extended, value: Extended| most.max(value.abs().or(Extended::INFINITY));
        let noise = balls[1..=ORDER].iter().map(|ball| ball.radius).fold(Extended::ZERO, largest);
        let inner = mids[1..=ORDER].iter().copied().fold(Extended::ZERO, largest);
        let ends = [0, POINTS - 1];
        let known = ends.map(|i| {
            let allowed = noise * MAGNIFICATION + (inner + mids[i].abs()) * GRAIN;
            mids[i].is_finite() && balls[i].radius <= allowed
        });
        let trusted = ends.into_iter().zip(known).filter(|end| end.1).map(|end| mids[end.0]);
        let unit = trusted.fold(inner, largest);
        let inverse = Extended::ONE / unit;
        let mut values = mids.map(|mid| (mid * inverse).to_f64());
        REFERENCE.mend_ends(&mut values, known);
        Self { values, unit, noise, known }
    }

    /// The range of a smooth curve through the values.
    fn range(&self) -> Range {
        let [low, high] =
            crate::numerics::extent(REFERENCE.gaps(&self.values).into_iter().flatten());
        Range::between(self.unit * low, self.unit * high)
    }

    fn misfit(&self) -> Extended {
        self.unit * REFERENCE.misfit(&self.values, self.known)
    }
}

/// What is known of one operation over the span.
#[derive(Clone, Copy)]
struct Trace {
    /// The range of a smooth curve through its samples.
    seen: Range,
    range: Range,
    slack: Extended,
    is_rough: bool,
}

struct Surveyor<'p, T> {
    program: &'p Program<'p>,
    balls: Vec<Ball<T>>,
    traces: Vec<Trace>,
}

impl<T: Real> Surveyor<'_, T> {
    fn samples(&self, slot: Slot) -> &[Ball<T>] {
        &self.balls[slot * POINTS..][..POINTS]
    }

    /// The argument at whose zeros, or whole values, an operation is not smooth.
    fn critical_argument(&self, Instruction { op, slots }: Instruction) -> Option<Slot> {
        match op {
            Op::Divide => Some(slots[1]),
            Op::Power(k) if k > 0.0 && k.fract() == 0.0 => None,
            Op::Gamma if self.traces[slots[0]].range.low >= Extended::ONE => None,
            Op::Power(_) | Op::Abs | Op::Log | Op::Gamma | Op::Floor | Op::Test(_) => {
                Some(slots[0])
            }
            _ => None,
        }
    }

    /// The whole number below the samples in `slot`, and their heights above it.
    fn above_floor(&self, slot: Slot) -> (T, Scaled) {
        let floor = crate::numerics::real::series::floor(self.samples(slot)[POINTS / 2].mid);
        (floor, Scaled::new(self.samples(slot), floor))
    }

    /// Whether the argument of a jump or a kink stays on one side of it.
    fn keeps_its_side(&self, op: Op, argument: Slot) -> bool {
        let Trace { seen, range, slack, .. } = self.traces[argument];
        let stays_in = |seen: Range, side: Range| {
            side.low <= seen.low - slack && seen.high + slack <= side.high
        };
        if op == Op::Floor {
            let floors = self.program.image(op, [range; 3], Rounding::Outwards);
            return floors.width().is_zero()
                || stays_in(self.above_floor(argument).1.range(), Range::between(0.0, 1.0));
        }
        let sides = [f64::INFINITY, f64::NEG_INFINITY].map(|end| Range::between(0.0, end));
        !range.least().is_zero() || sides.into_iter().any(|side| stays_in(seen, side))
    }

    fn trace(&mut self, slot: Slot) -> Trace {
        let (program, instruction) = (self.program, self.program.instructions[slot]);
        let (op, [a, b, c]) = (instruction.op, instruction.slots.map(|slot| self.traces[slot]));
        let image = program.image(op, [a.range, b.range, c.range], Rounding::Outwards);
        match op {
            Op::Constant(_) => {
                return Trace { seen: image, range: image, slack: Extended::ZERO, is_rough: false };
            }
            Op::Negate => {
                return Trace {
                    seen: Range::between(-a.seen.low, -a.seen.high),
                    range: image,
                    is_rough: false,
                    ..a
                };
            }
            _ => {}
        }
        // A step that overflows, as in 1/(1 + exp(1e6·x)), need not spoil the ones after it.
        let width = image.width();
        for ball in self.balls[slot * POINTS..].iter_mut().filter(|ball| ball.radius > width) {
            *ball = Ball::over(image);
        }
        let own = Scaled::new(self.samples(slot), T::ZERO);
        let seen = own.range();
        let is_jump = matches!(op, Op::Test(_) | Op::Floor);
        let inherited = match op {
            _ if is_jump => Extended::ZERO,
            Op::Select if !a.slack.is_zero() => width,
            Op::Select => if a.seen.most().is_zero() { c } else { b }.slack,
            _ => program.spread(op, [a.range, b.range], [a.slack, b.slack]),
        };
        let blur = (own.noise + inherited) * MAGNIFICATION;
        let is_rough = !own.unit.is_finite()
            || own.misfit() > own.unit * SEEN + blur
            || match op {
                Op::Abs | Op::Test(_) | Op::Floor => !self.keeps_its_side(op, instruction.slots[0]),
                // A divisor that dips to half of its least sample hides a peak.
                Op::Divide => {
                    let sizes = self.samples(instruction.slots[1]).iter().map(|ball| ball.size());
                    b.seen.least() * 2.0 < sizes.fold(Extended::INFINITY, Extended::min)
                }
                Op::Add | Op::Multiply | Op::Select | Op::Polynomial(_) | Op::Sampled(_) => false,
                _ => {
                    let possible = program.image(op, [a.seen; 3], Rounding::Nearest);
                    let grain = program.spread(op, [a.seen; 2], [a.seen.most() * GRAIN; 2])
                        + own.unit * GRAIN;
                    let margin = seen.width() * 0.5
                        + grain.min(own.unit + a.seen.most() * GRAIN)
                        + own.noise * MAGNIFICATION;
                    possible.low < seen.low - margin || possible.high > seen.high + margin
                }
            };
        let slack = match op {
            // Nothing bounds such a function, so its samples are taken at their word.
            Op::Sampled(_) if is_rough || !inherited.is_zero() => seen.width(),
            _ if is_rough => width,
            _ => inherited.min(width),
        };
        let blur = (slack + own.noise).or(Extended::INFINITY);
        let range = Range { low: seen.low - blur, high: seen.high + blur }.widened().within(image);
        Trace { seen, range, slack, is_rough }
    }

    /// The rough operations whose slack reaches the result, earliest first.
    fn suspects(&self) -> Vec<Suspect> {
        let (instructions, result) = (&self.program.instructions, self.program.result);
        let mut is_blamed = vec![false; result + 1];
        is_blamed[result] = true;
        for slot in (0..=result).rev() {
            is_blamed[slot] &= !self.traces[slot].slack.is_zero();
            let Instruction { op, slots: [test, then, otherwise] } = instructions[slot];
            let arguments = match op {
                _ if !is_blamed[slot] => &[],
                Op::Select if !self.traces[test].slack.is_zero() => &[test][..],
                Op::Select if self.traces[test].seen.most().is_zero() => &[otherwise],
                Op::Select => &[then],
                _ => instructions[slot].arguments(),
            };
            arguments.iter().for_each(|&argument| is_blamed[argument] = true);
        }
        let suspect = |slot: Slot| {
            let op = instructions[slot].op;
            let argument = self.critical_argument(instructions[slot]);
            let argument = argument.or(matches!(op, Op::Sampled(_)).then_some(slot))?;
            let (level, scaled) = match op {
                Op::Floor | Op::Gamma => self.above_floor(argument),
                _ => (T::ZERO, Scaled::new(self.samples(argument), T::ZERO)),
            };
            let unit = if matches!(op, Op::Floor | Op::Gamma) { scaled.unit.to_f64() } else { 1.0 };
            let heights = scaled.values.map(|value| value * unit);
            Some(Suspect { op, argument, level: level.to_f64(), heights })
        };
        let rough = (0..=result).filter(|&slot| is_blamed[slot] && self.traces[slot].is_rough);
        rough.filter_map(suspect).collect()
    }
}

impl Program<'_> {
    /// Samples the function over a span, and bounds what the samples miss.
    pub fn survey(&self, span: Span, precision: Precision) -> Result<Survey> {
        checkpoint()?;
        in_precision!(precision, self.survey_in(&span.points()))
    }

    fn survey_in<T: Real>(&self, points: &[Double; POINTS]) -> Result<Survey> {
        let seen = Range::between(points[0].high, points[POINTS - 1].high);
        let variable =
            Trace { seen, range: seen.widened(), slack: Extended::ZERO, is_rough: false };
        let mut balls = Vec::with_capacity(POINTS * (self.result + 1));
        balls.extend(points.iter().map(|&x| Ball::exact(T::from_double(x))));
        let mut surveyor = Surveyor { program: self, balls, traces: vec![variable] };
        for slot in 1..=self.result {
            self.advance(slot, POINTS, &mut surveyor.balls)?;
            let trace = surveyor.trace(slot);
            surveyor.traces.push(trace);
        }
        let Trace { slack, range, .. } = surveyor.traces[self.result];
        let values = std::array::from_fn(|i| surveyor.samples(self.result)[i].narrowed());
        Ok(Survey { values, slack, range, suspects: surveyor.suspects() })
    }
}
