//! The range of one axis, and where a value falls on it.

use crate::numerics::Interval;
use crate::output::Axis;

/// The share of the data's range that is left free at each end.
const MARGIN: f64 = 0.04;

/// Values that agree to this relative difference are one constant, plus rounding error.
const ROUNDING: f64 = 1e-14;

/// Positions are kept this near, so that arithmetic on them stays accurate.
const FAR: f64 = 1e9;

/// The range of the values that an axis has to show.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    pub least: f64,
    pub most: f64,
    /// Whether every value is a whole number.
    pub whole: bool,
    /// Whether bars stand on 0, which then needs no margin.
    pub grounded: bool,
}

impl Extent {
    pub const EMPTY: Self =
        Self { least: f64::INFINITY, most: f64::NEG_INFINITY, whole: true, grounded: false };

    pub fn include(&mut self, value: f64) {
        self.least = self.least.min(value);
        self.most = self.most.max(value);
        self.whole = self.whole && value == value as i64 as f64;
    }

    pub fn is_empty(&self) -> bool {
        self.least > self.most
    }
}

impl Axis {
    /// Whether `value` has a place on this kind of axis.
    pub(in crate::output::figure) fn can_show(&self, value: f64) -> bool {
        value.is_finite() && (!self.log || value > 0.0)
    }
}

/// A finite range with `lower < upper`. On a log axis its ends are logarithms to base 10.
#[derive(Clone, Copy, Debug)]
pub struct Scale {
    pub lower: f64,
    pub upper: f64,
    pub log: bool,
    /// Whether ticks belong on whole numbers only.
    pub whole: bool,
}

impl Scale {
    /// The scale that has the limits of `axis`, and otherwise shows all of `extent`.
    pub fn new(axis: &Axis, extent: Extent) -> Self {
        let warp = |value: f64| if axis.log { value.log10() } else { value };
        let limit = |end: fn(Interval) -> f64| {
            axis.limits.map(end).filter(|&limit| axis.can_show(limit)).map(warp)
        };
        let data =
            if extent.is_empty() { [0.0, 1.0] } else { [extent.least, extent.most].map(warp) };
        let whole = extent.whole && !extent.is_empty();
        let pad = |least, most| padded(least, most, axis.log, whole);
        let [mut lower, upper] = match (limit(Interval::lower), limit(Interval::upper)) {
            (Some(lower), Some(upper)) if lower < upper => [lower, upper],
            (Some(lower), _) if lower < f64::MAX => [lower, pad(lower, data[1].max(lower))[1]],
            (_, Some(upper)) if upper > f64::MIN => [pad(data[0].min(upper), upper)[0], upper],
            _ => pad(data[0], data[1]),
        };
        if extent.grounded && axis.limits.is_none() && !axis.log && extent.least == 0.0 {
            lower = 0.0;
        }
        Self { lower, upper, log: axis.log, whole }
    }

    /// Where `value` falls, from 0 at the lower end to 1 at the upper; NaN if it has no place.
    #[inline]
    pub fn position(&self, value: f64) -> f64 {
        self.place(if self.log { value.log10() } else { value })
    }

    /// [`Self::position`], except that what a log axis cannot reach lies far below it.
    pub fn floored(&self, value: f64) -> f64 {
        if self.log && value <= 0.0 { -FAR } else { self.position(value) }
    }

    /// The position of a value that is in the same units as the ends.
    #[inline]
    pub fn place(&self, value: f64) -> f64 {
        if !value.is_finite() {
            return f64::NAN;
        }
        // Halving keeps a vast range finite, but would lose the last bits of a tiny one.
        let shrink = if self.upper - self.lower > 1.0 { 0.5 } else { 1.0 };
        let span = shrink * self.upper - shrink * self.lower;
        ((shrink * value - shrink * self.lower) / span).clamp(-FAR, FAR)
    }
}

/// A range with some room around `least..=most`, which may be a single value.
fn padded(least: f64, most: f64, log: bool, whole: bool) -> [f64; 2] {
    let size = least.abs().max(most.abs());
    let margin = if most - least > ROUNDING * if log { size.max(1.0) } else { size } {
        MARGIN * most - MARGIN * least
    } else if log || size == 0.0 || (whole && size < 1e6) {
        1.05
    } else {
        (0.105 * size).max(f64::MIN_POSITIVE)
    };
    [(least - margin).max(f64::MIN), (most + margin).min(f64::MAX)]
}
