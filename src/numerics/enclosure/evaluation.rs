//! A program's values at points, each with a bound on its rounding error, in any precision.

use super::Extended;
use super::ball::{Ball, DOUBLE_RANGE, Precision, in_precision};
use super::program::{Op, Program, Slot};
use super::range::{Range, Rounding};
use crate::numerics::Result;
use crate::numerics::monitor::checkpoint;
use crate::numerics::real::{Double, Real, largest, series};

/// The roundings by which an elementary function may be off, in double-double and in wider numbers.
/// The wider ones halve their argument 8 times more than needed, and double the error as often.
const ROUNDINGS: [f64; 2] = [16.0, 1024.0];

/// The largest power of 2 that is computed. A product of very many still has an `i64` exponent.
pub const LARGEST_EXPONENT: f64 = 1e12;

/// The series for Γ takes about as many terms as its argument is large.
const LARGEST_GAMMA: f64 = 1e4;

/// A bound on 1 − |tanh u| or 1 − |erf u|, for a large u. With it, 1 − erf u stays tiny however few
/// digits there are.
fn gap_to_one(op: Op, u: Range) -> Option<Extended> {
    let least = u.least();
    let power = if op == Op::Tanh { least * 2.0 } else { least * least };
    (least > Extended::ONE).then(|| (-power).exp() * 2.0)
}

/// The result in `f64`, if that has no rounding error. So whole numbers stay whole.
#[inline(always)]
fn exactly(op: Op, a: Option<f64>, b: impl FnOnce() -> Option<f64>) -> Option<f64> {
    let a = a?;
    let (result, remainder) = match op {
        Op::Add => b().map(|b| Double::sum(a, b)).map(|sum| (sum.high, sum.low))?,
        Op::Multiply => b().map(|b| Double::product(a, b)).map(|p| (p.high, p.low))?,
        Op::Divide => b().map(|b| (a / b, (a / b).mul_add(b, -a)))?,
        Op::Power(k) if a == 1.0 || a == 0.0 && k > 0.0 => return Some(a),
        Op::Power(2.0) => (a * a, a.mul_add(a, -(a * a))),
        Op::Power(0.5) => (a.sqrt(), a.sqrt().mul_add(a.sqrt(), -a)),
        Op::Sin | Op::Atan | Op::Tanh | Op::Erf if a == 0.0 => return Some(0.0),
        Op::Exp | Op::Cos | Op::Erfc if a == 0.0 => return Some(1.0),
        Op::Log if a == 1.0 => return Some(0.0),
        _ => return None,
    };
    let is_in_range = result.abs() > DOUBLE_RANGE[0] || op == Op::Add || a == 0.0;
    (remainder == 0.0 && is_in_range).then_some(result)
}

impl Program<'_> {
    /// The result of an operation that calls no other function.
    #[inline(always)]
    fn apply<T: Real>(&self, op: Op, [a, b, c]: [Ball<T>; 3]) -> Ball<T> {
        match op {
            Op::Negate => Ball { mid: -a.mid, ..a },
            Op::Abs => Ball { mid: a.mid.abs(), ..a },
            Op::Test(operator) => {
                let is_tied = !a.has_sign() && a.is_final();
                let order = a.mid.partial_cmp(&T::ZERO).map_or(f64::NAN, |o| f64::from(o as i8));
                let outcome = Ball::number(operator.apply(if is_tied { 0.0 } else { order }, 0.0));
                let is_sure = is_tied || a.has_sign() || a.is_undefined();
                Ball { radius: f64::from(!is_sure).into(), ..outcome }
            }
            Op::Select => {
                let (taken, other) = if a.mid == T::ZERO { (c, b) } else { (b, c) };
                match a.radius.is_zero() {
                    true => taken,
                    false if taken.is_undefined() || other.is_undefined() => Ball::UNKNOWN,
                    false => {
                        let gap = Extended::of(taken.mid - other.mid).abs();
                        Ball { radius: taken.radius.max(gap + other.radius), ..taken }
                    }
                }
            }
            Op::Multiply | Op::Divide if !(a.radius + b.radius).is_finite() => Ball::UNKNOWN,
            // So a factor such as x > 0 switches off what is not defined.
            Op::Multiply if a == Ball::exact(T::ZERO) || b == Ball::exact(T::ZERO) => {
                Ball::exact(T::ZERO)
            }
            _ if a.is_undefined() => a,
            Op::Add | Op::Multiply | Op::Divide if b.is_undefined() => b,
            Op::Floor => {
                let whole = series::floor(a.mid);
                let is_near = |other: T| Extended::of(a.mid - other).abs() < a.radius;
                match [whole, whole + T::ONE].into_iter().find(|&other| is_near(other)) {
                    Some(tied) if a.is_final() => Ball::exact(tied),
                    Some(_) => Ball { mid: whole, radius: a.radius + Extended::ONE },
                    None => Ball::exact(whole),
                }
            }
            _ => match exactly(op, a.as_f64(), || b.as_f64()) {
                Some(result) => Ball::number(result),
                None => self.rounded(op, a, b),
            },
        }
    }

    #[inline(always)]
    fn rounded<T: Real>(&self, op: Op, a: Ball<T>, b: Ball<T>) -> Ball<T> {
        let (u, unit) = (a.mid, Extended::power_of_two(-i64::from(T::BITS)));
        let image = |a: Ball<T>| self.image(op, [a, b, b].map(Ball::range), Rounding::Outwards);
        let many = ROUNDINGS[usize::from(T::UNBOUNDED)];
        let is_past = |limit: f64| a.size() > limit.into();
        // The roundings of the result, and those that act as a change of the argument.
        let (mid, after, before) = match op {
            Op::Add => (u + b.mid, 1.0, 0.0),
            Op::Multiply => (u * b.mid, 2.0, 0.0),
            Op::Divide => (u / b.mid, 4.0, 0.0),
            Op::Power(2.0) => (u * u, 2.0, 0.0),
            Op::Log | Op::Power(_)
                if u <= T::ZERO && !matches!(op, Op::Power(k) if k.fract() == 0.0) =>
            {
                let is_outside = u < T::ZERO && a.has_sign();
                return if is_outside { Ball::number(f64::NAN) } else { Ball::over(image(a)) };
            }
            Op::Power(0.5) => (u.sqrt(), 2.0, 0.0),
            Op::Power(k) if (k * u.exponent() as f64).abs() < LARGEST_EXPONENT => {
                let log = if k.fract() == 0.0 { 0.0 } else { u.exponent().abs() as f64 };
                (u.pow(k.into()), many, many * (1.0 + log))
            }
            Op::Exp if !is_past(LARGEST_EXPONENT) => (u.exp(), many, many),
            Op::Log => (u.ln(), many, many),
            // Taking whole turns out of an argument uses up as many digits as it has.
            Op::Sin | Op::Cos if u.exponent() < i64::from(T::BITS / 2) => {
                (if op == Op::Sin { u.sin_cos().0 } else { u.sin_cos().1 }, many, many)
            }
            Op::Atan if !is_past(DOUBLE_RANGE[1]) => (u.atan2(T::ONE), many, many),
            Op::Tanh | Op::Erf
                if let Some(gap) = gap_to_one(op, a.range()).filter(|&gap| gap < unit) =>
            {
                return Ball { mid: if u < T::ZERO { -T::ONE } else { T::ONE }, radius: gap };
            }
            Op::Tanh | Op::Erf | Op::Erfc if is_past(LARGEST_EXPONENT.sqrt()) => {
                return Ball::over(image(a));
            }
            Op::Tanh => {
                let fall = (-u.abs().scaled(1)).exp();
                let size = (T::ONE - fall) / (T::ONE + fall);
                let cancelled = 1.0 + size.to_f64().recip();
                (if u < T::ZERO { -size } else { size }, many * cancelled, many)
            }
            Op::Erf => (u.erf(), 4.0 * many, many),
            Op::Erfc => {
                let (value, cancelled) = series::erfc(u);
                (value, 4.0 * many * cancelled, many)
            }
            Op::Gamma if !is_past(LARGEST_GAMMA) => {
                let terms = f64::from(T::BITS) + 8.0 * u.to_f64().abs();
                (series::gamma(u), many * terms, 1.0)
            }
            _ => return Ball::over(image(a)),
        };
        let a = Ball { radius: a.radius + a.size() * unit * before, ..a };
        let size = Extended::of(mid).abs();
        let is_in_range = T::UNBOUNDED || size < DOUBLE_RANGE[1].into();
        if Ball::exact(mid).is_undefined() || !is_in_range || !after.is_finite() {
            return Ball::over(image(a));
        }
        let inherited = match op {
            Op::Add => a.radius + b.radius,
            Op::Multiply => a.radius * (b.size() + b.radius) + b.radius * a.size(),
            _ => self.spread(op, [a.range(), b.range()], [a.radius, b.radius]),
        };
        let ball = Ball { mid, radius: inherited + size * unit * after };
        if !T::UNBOUNDED && op != Op::Add && size < DOUBLE_RANGE[0].into() {
            let lost = Extended::from(f64::MIN_POSITIVE) * (many * f64::EPSILON);
            return Ball { mid, radius: ball.radius + lost.min(image(a).most() + size) };
        }
        ball
    }

    /// The results of the operation in `slot`. `earlier` has those of each slot before it, in turn.
    pub(super) fn advance<T: Real>(
        &self,
        slot: Slot,
        n: usize,
        earlier: &mut Vec<Ball<T>>,
    ) -> Result<()> {
        let instruction = self.instructions[slot];
        let [a, b, c] = instruction.slots.map(|slot| slot * n);
        match instruction.op {
            Op::Constant(value) => earlier.resize(earlier.len() + n, Ball::number(value)),
            Op::Polynomial(index) => {
                let values = self.polynomials[index].balls(&earlier[a..a + n])?;
                earlier.extend(values);
            }
            Op::Sampled(index) => {
                let arguments = &earlier[a..a + n];
                let points: Vec<Double> = arguments.iter().map(|u| u.mid.to_double()).collect();
                earlier.extend(self.sampled[index].precisely(&points)?.into_iter().map(|sample| {
                    match sample.value.high.is_finite() {
                        true => Ball {
                            mid: T::from_double(sample.value),
                            radius: Extended::from(sample.error).or(Extended::INFINITY),
                        },
                        false => Ball::number(sample.value.high),
                    }
                }));
            }
            op => T::vectorised(
                #[inline(always)]
                || {
                    let count = instruction.arguments().len();
                    for i in 0..n {
                        let arguments = [earlier[a + i], earlier[b + i], earlier[c + i]];
                        let is_repeat = i > 0
                            && [a, b, c][..count]
                                .iter()
                                .all(|&s| earlier[s + i] == earlier[s + i - 1]);
                        earlier.push(match is_repeat {
                            true => earlier[earlier.len() - 1],
                            false => self.apply(op, arguments),
                        });
                    }
                },
            ),
        }
        Ok(())
    }

    /// The results in `slot` at the points.
    pub(super) fn balls_in<T: Real>(&self, slot: Slot, points: &[T]) -> Result<Vec<Ball<T>>> {
        Ok(self.balls_up_to(slot, points)?.split_off(slot * points.len()))
    }

    /// The results at the points of each slot in turn, up to this one.
    fn balls_up_to<T: Real>(&self, slot: Slot, points: &[T]) -> Result<Vec<Ball<T>>> {
        checkpoint()?;
        let mut results = Vec::with_capacity(points.len() * (slot + 1));
        results.extend(points.iter().map(|&x| Ball::exact(x)));
        (1..=slot).try_for_each(|slot| self.advance(slot, points.len(), &mut results))?;
        Ok(results)
    }

    /// The function's values at the points.
    pub fn balls<T: Real>(&self, points: &[T]) -> Result<Vec<Ball<T>>> {
        self.balls_in(self.result, points)
    }

    /// The values at points that a user chose, which agree with what a call in `f64` gives. A point
    /// at a jump takes the side that the call does, so floor(10x) is 3 at 0.3, although 0.3 is a
    /// little less than 3/10. Only `f64` can pass through an infinity to a finite value.
    pub fn as_called<T: Real>(&self, points: &[T]) -> Result<Vec<Ball<T>>> {
        /// A difference above this share of the largest value is no rounding.
        const JUMP: f64 = 1e-10;
        let mut values = self.balls(points)?;
        let is_lost = |value: &Ball<T>| value.is_undefined() || !value.radius.is_finite();
        let Some(function) =
            self.function.filter(|_| self.may_jump() || values.iter().any(is_lost))
        else {
            return Ok(values);
        };
        let called = function.sample(&points.iter().map(|x| x.to_f64()).collect::<Vec<_>>())?;
        let tolerance = Extended::from(JUMP * largest(&called));
        for ((value, &x), called) in values.iter_mut().zip(points).zip(called) {
            let agrees = |ball: &Ball<T>| {
                Extended::of(ball.mid - called.into()).abs() + ball.radius <= tolerance
            };
            if !agrees(value) && self.may_jump() {
                let beside = [-4.0, 4.0].map(|count| x + x.abs() * (count * f64::EPSILON).into());
                *value = self.balls(&beside)?.into_iter().find(agrees).unwrap_or(*value);
            }
            if is_lost(value) {
                *value = Ball { mid: called.into(), radius: (f64::EPSILON * called.abs()).into() };
            }
        }
        Ok(values)
    }

    /// The function's values, computed in `precision`.
    pub fn values(&self, points: &[Double], precision: Precision) -> Result<Vec<Ball>> {
        in_precision!(precision, self.narrowed(points))
    }

    fn narrowed<T: Real>(&self, points: &[Double]) -> Result<Vec<Ball>> {
        let points: Vec<T> = points.iter().map(|&x| T::from_double(x)).collect();
        Ok(self.balls(&points)?.into_iter().map(Ball::narrowed).collect())
    }

    /// The result in `slot` at `x`, as a range, in the first precision that is `enough`.
    pub(super) fn settled(
        &self,
        slot: Slot,
        x: Double,
        enough: impl Fn(Ball) -> bool,
    ) -> Result<(Extended, Ball)> {
        let mut precision = Precision::Double;
        loop {
            let (value, ball, is_pole) = in_precision!(precision, self.one(slot, x))?;
            match self.more_than(precision) {
                Some(next) if !is_pole && !ball.is_undefined() && !enough(ball) => precision = next,
                _ => return Ok((value, ball)),
            }
        }
    }

    /// The result in `slot` at `x`, and whether it was lost at an exact pole, where no digits help.
    fn one<T: Real>(&self, slot: Slot, x: Double) -> Result<(Extended, Ball, bool)> {
        let balls = self.balls_up_to(slot, &[T::from_double(x)])?;
        let is_zero = |slot: Slot| balls[slot] == Ball::exact(T::ZERO);
        let has_pole = self.instructions[..=slot].iter().any(|step| match step.op {
            Op::Divide => is_zero(step.slots[1]),
            Op::Power(k) => k < 0.0 && is_zero(step.slots[0]),
            op => op == Op::Log && is_zero(step.slots[0]),
        });
        let ball = balls[slot];
        Ok((Extended::of(ball.mid), ball.narrowed(), has_pole && !ball.radius.is_finite()))
    }

    /// The function's value at `x`, to this `share` of itself if any precision gives that.
    pub fn value(&self, x: Double, share: f64) -> Result<Ball> {
        Ok(self.settled(self.result, x, |ball| ball.is_within(share))?.1)
    }

    /// The range of the function at `x`, to a digit or two, even if that is beyond `f64`.
    pub fn range_at(&self, x: Double) -> Result<Range> {
        let rough = self.range(Range::between(x.high, x.high).widened(), Rounding::Outwards);
        if rough.most() < rough.least() * 2.0 {
            return Ok(rough);
        }
        let precision = self.more_than(Precision::Double).unwrap_or(Precision::Double);
        Ok(in_precision!(precision, self.one_range(x))?.within(rough))
    }

    fn one_range<T: Real>(&self, x: Double) -> Result<Range> {
        let ball = self.balls(&[T::from_double(x)])?[0];
        Ok(if ball.is_undefined() { Range::all() } else { ball.range() })
    }

    /// The least that |f| can be at `x`.
    pub fn size_at(&self, x: Double) -> Result<Extended> {
        Ok(self.range_at(x)?.least())
    }

    /// The next precision, if the program would gain by it.
    pub fn more_than(&self, precision: Precision) -> Option<Precision> {
        precision.next().filter(|_| !self.is_sampled())
    }
}
