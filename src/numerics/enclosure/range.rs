//! Interval arithmetic: all the values of an operation, for arguments anywhere in their ranges.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use super::Extended;
use super::program::{Op, Program};
use crate::numerics::Operator;

/// How far an end moves outwards: the few roundings by which the `f64` functions may be off.
const OUTWARDS: f64 = 4.0 * f64::EPSILON;

/// Where Γ is least on the positive numbers, and a little less than its value there.
const BOTTOM_OF_GAMMA: [f64; 2] = [1.461_632_144_968_362_3, 0.885_603_194_410_888];

/// The numbers from `low` to `high`.
#[derive(Clone, Copy, Debug)]
pub struct Range {
    pub low: Extended,
    pub high: Extended,
}

/// What becomes of rounding errors.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rounding {
    /// They widen the range, which then holds the exact values.
    Outwards,
    /// They are passed over, so that what cancels in `f64` counts as 0.
    Nearest,
}

impl Range {
    pub fn all() -> Self {
        Self { low: -Extended::INFINITY, high: Extended::INFINITY }
    }

    /// The range with these ends, in either order.
    pub fn between(a: impl Into<Extended>, b: impl Into<Extended>) -> Self {
        let (a, b) = (a.into(), b.into());
        if a <= b {
            Self { low: a, high: b }
        } else if b < a {
            Self { low: b, high: a }
        } else {
            Self::all()
        }
    }

    #[inline]
    pub fn around(centre: Extended, radius: Extended) -> Self {
        Self { low: centre - radius, high: centre + radius }
    }

    pub fn hull(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// The part of this range that is in another, or the end of that one which is nearest.
    pub fn within(self, other: Self) -> Self {
        let clamp = |end: Extended| end.max(other.low).min(other.high);
        Self { low: clamp(self.low), high: clamp(self.high) }
    }

    pub fn width(self) -> Extended {
        (self.high - self.low).or(Extended::INFINITY)
    }

    /// The largest absolute value.
    #[inline]
    pub fn most(self) -> Extended {
        self.high.max(-self.low)
    }

    /// The smallest absolute value.
    #[inline]
    pub fn least(self) -> Extended {
        self.low.max(-self.high).max(Extended::ZERO)
    }

    pub fn widened(self) -> Self {
        let moved = |end: Extended, way: f64| {
            // Beyond `f64`, powers go through logarithms, whose rounding grows with their size.
            let is_ordinary = end.is_zero() || end.to_f64().is_normal();
            let roundings = if is_ordinary { 1.0 } else { end.abs().ln().abs().min(1e12) };
            (end + end.abs() * (way * OUTWARDS * roundings)).or(end)
        };
        Self { low: moved(self.low, -1.0), high: moved(self.high, 1.0) }
    }

    fn image(self, monotone: impl Fn(Extended) -> Extended) -> Self {
        Self::between(monotone(self.low), monotone(self.high))
    }

    /// The image under an increasing function that is about c·u for a tiny u.
    fn sigmoid(self, function: fn(f64) -> f64) -> Self {
        const TINY: f64 = 1e-100;
        self.image(|u| match u.to_f64() {
            near if near.abs() < TINY => u * (function(TINY) / TINY),
            near => function(near).into(),
        })
    }

    fn sizes(self) -> Self {
        Self { low: self.least(), high: self.most() }
    }

    /// The image under a function of the numbers from 0 up.
    fn positive_image(self, monotone: impl Fn(Extended) -> Extended) -> Self {
        match self.high.is_negative() {
            true => Self::all(),
            false => Self { low: self.low.max(Extended::ZERO), ..self }.image(monotone),
        }
    }

    fn times(self, other: Self) -> Self {
        other.image(|b| self.low * b).hull(other.image(|b| self.high * b))
    }

    fn reciprocal(self) -> Self {
        match (self.low.is_negative(), (-self.high).is_negative()) {
            (false, true) => self.image(|u| Extended::ONE / u),
            (true, false) => self.image(|u| -(Extended::ONE / u.abs())),
            _ => Self::all(),
        }
    }

    fn power(self, k: f64) -> Self {
        match k % 2.0 {
            _ if k < 0.0 => self.power(-k).reciprocal(),
            0.0 => self.sizes().image(|u| u.pow(k)),
            1.0 => self.image(|u| if u.is_negative() { -u.abs().pow(k) } else { u.pow(k) }),
            _ => self.positive_image(|u| u.pow(k)),
        }
    }

    /// The image under the sine or the cosine, which has a `crest` there.
    fn wave(self, function: fn(f64) -> f64, crest: f64) -> Self {
        let Self { low, high } = self.widened().widened();
        let (low, high) = (low.to_f64(), high.to_f64());
        let passes = |phase: f64| ((low - phase) / TAU).ceil() <= ((high - phase) / TAU).floor();
        let ends = Self::between(function(self.low.to_f64()), function(self.high.to_f64()));
        let is_long = self.width() >= TAU.into();
        Self {
            low: if is_long || passes(crest + PI) { -Extended::ONE } else { ends.low },
            high: if is_long || passes(crest) { Extended::ONE } else { ends.high },
        }
    }

    fn gamma(self) -> Self {
        let (low, high) = (self.low.to_f64(), self.high.to_f64());
        if low < 0.0 && low.ceil() <= high {
            return Self::all();
        }
        let ends = self.image(|u| match libm::lgamma_r(u.to_f64()) {
            _ if libm::tgamma(u.to_f64()).is_normal() => libm::tgamma(u.to_f64()).into(),
            (log, sign) => Extended::from(log).exp() * f64::from(sign),
        });
        // |Γ| is convex between two poles.
        let [bottom, least] = BOTTOM_OF_GAMMA;
        match low < 0.0 {
            true => ends.hull(Self::between(0.0, 0.0)),
            false if low <= bottom && bottom <= high => Self { low: least.into(), ..ends },
            false => ends,
        }
    }

    fn test(self, operator: Operator) -> Self {
        let signs = [
            self.low.is_negative().then_some(-1.0),
            self.least().is_zero().then_some(0.0),
            (-self.high).is_negative().then_some(1.0),
        ];
        let outcomes = signs.into_iter().flatten().map(|sign| operator.apply(sign, 0.0));
        let [least, most] = crate::numerics::extent(outcomes);
        Self::between(least, most)
    }
}

/// erfc, which from 26 on is e^(−u²)/(u√π) to a part in 1,000, by its asymptotic series.
fn erfc(u: Extended) -> Extended {
    let near = u.to_f64();
    if near < 26.0 {
        return libm::erfc(near).into();
    }
    let series = (1..8).rev().fold(1.0, |sum, k| 1.0 - sum * (f64::from(k) - 0.5) / (near * near));
    (-(u * u)).exp() / u * (series / PI.sqrt())
}

impl Program<'_> {
    /// All the values of an operation whose arguments are in these ranges.
    pub(super) fn image(&self, op: Op, [a, b, c]: [Range; 3], rounding: Rounding) -> Range {
        let rounded = match op {
            Op::Variable => return a,
            Op::Constant(value) => return Range::between(value, value),
            Op::Negate => return a.image(|u| -u),
            Op::Abs => return a.sizes(),
            Op::Test(operator) => return a.test(operator),
            Op::Select if a.most().is_zero() => return c,
            Op::Select if a.least().is_zero() => return b.hull(c),
            Op::Select => return b,
            Op::Floor => {
                let floor = |u: f64| if u.is_finite() { Some(u.floor().into()) } else { None };
                return a.image(|u| match floor(u.to_f64()) {
                    Some(whole) if u < whole => whole - Extended::ONE,
                    whole => whole.unwrap_or(u),
                });
            }
            Op::Sampled(_) => return Range::all(),
            Op::Polynomial(index) => {
                Range::around(Extended::ZERO, self.polynomials[index].majorant(a)[0])
            }
            Op::Add => Range::between(a.low + b.low, a.high + b.high),
            Op::Multiply => a.times(b),
            Op::Divide if b.most().is_zero() => return Range::all(),
            Op::Divide => a.times(b.reciprocal()),
            Op::Power(k) => a.power(k),
            Op::Exp => a.image(Extended::exp),
            Op::Log => a.positive_image(|u| u.ln().into()),
            Op::Sin if a.most() < Extended::ONE => a.sigmoid(f64::sin),
            Op::Sin => a.wave(f64::sin, FRAC_PI_2),
            Op::Cos => a.wave(f64::cos, 0.0),
            Op::Atan => a.sigmoid(f64::atan),
            Op::Tanh => a.sigmoid(f64::tanh),
            Op::Erf => a.sigmoid(libm::erf),
            Op::Erfc => a.image(erfc),
            Op::Gamma => a.gamma(),
        };
        match (rounding, op) {
            (Rounding::Nearest, _) => rounded,
            (_, Op::Sin | Op::Cos | Op::Tanh | Op::Erf) => {
                rounded.widened().within(Range::between(-1.0, 1.0))
            }
            _ => rounded.widened(),
        }
    }

    /// All the function's values for x in a range, and perhaps more.
    pub fn range(&self, x: Range, rounding: Rounding) -> Range {
        let mut ranges = vec![x];
        for instruction in &self.instructions[1..=self.result] {
            ranges.push(self.image(instruction.op, instruction.slots.map(|s| ranges[s]), rounding));
        }
        ranges[self.result]
    }

    /// How far the result of an operation can move when its arguments, which stay in the ranges `a`
    /// and `b`, move by `da` and `db`: the steepest slope times the distance.
    pub(super) fn spread(&self, op: Op, [a, b]: [Range; 2], [da, db]: [Extended; 2]) -> Extended {
        let spread = match op {
            Op::Add => da + db,
            Op::Multiply => da * b.most() + db * a.most(),
            Op::Divide => (da + db * a.most() / b.least()) / b.least(),
            _ if da.is_zero() => Extended::ZERO,
            Op::Negate | Op::Abs | Op::Sin => da,
            Op::Power(k) if k >= 1.0 => da * a.most().pow(k - 1.0) * k,
            Op::Power(k) if k > 0.0 && a.least() <= da => da.pow(k) * 2.0,
            Op::Power(k) => da * a.least().pow(k - 1.0) * k.abs(),
            Op::Exp => da * a.high.exp(),
            Op::Log => da / a.least(),
            Op::Cos => da * a.most().min(Extended::ONE),
            Op::Atan => da / (a.least() * a.least() + Extended::ONE),
            Op::Tanh => da * ((a.least() * -2.0).exp() * 4.0).min(Extended::ONE),
            Op::Erf | Op::Erfc => da * (-(a.least() * a.least())).exp() * 2.0,
            Op::Gamma => {
                let [low, high] = [a.low, a.high].map(Extended::to_f64);
                let to_pole =
                    if low > 0.0 { low } else { (low - low.floor()).min(low.ceil() - high) };
                let digamma = 2.0 / to_pole.max(0.0) + (2.0 + a.most().to_f64()).ln();
                da * a.gamma().most() * digamma
            }
            Op::Polynomial(index) => da * self.polynomials[index].majorant(a)[1],
            _ => Extended::INFINITY,
        };
        spread.or(Extended::INFINITY)
    }
}
