//! Running a computation with as many digits as it turns out to need.
//!
//! A [`Computation`] is written once over [`Real`], and takes a [`Stir`], by which it slightly
//! rescales its variables. That changes every rounding error and nothing else, so two runs
//! differ by about the error of either. An answer is accepted when two runs agree closely, or when
//! the run with fewer digits before it was roughly right. Otherwise the precision steps up: 16,
//! 32, 75, 230 and 670 digits. This is the discrete stochastic arithmetic of Vignes, Numer.
//! Algorithms 37 (2004): an estimate, not a proof, which the accuracy tests hold to account.

use super::real::{Double, Real, Wide, largest};
use super::{Error, Result};

/// What sets one run apart from another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stir {
    /// A factor by which to rescale variables. It is near enough to 1 to leave Chebyshev polynomials
    /// of any allowed degree bounded on a stretched interval, and far enough to change 14 bits.
    pub stretch: f64,
    /// By how many roundings to move a number that would round alike at any stretch.
    nudge: f64,
}

impl Stir {
    pub const FIRST: Self = Self { stretch: 1.0, nudge: 2.0 };
    const SECOND: Self = Self { stretch: 1.0 + 7.389_056e-12, nudge: -4.0 };
    const THIRD: Self = Self { stretch: 1.0 + 1.618_034e-11, nudge: 6.0 };

    /// The nudge, for a number of size 1.
    pub fn step<T: Real>(self) -> T {
        T::from(self.nudge).scaled(-i64::from(T::BITS))
    }

    /// For a second quantity in the same run, whose errors must not cancel those of the first.
    pub fn other(self) -> Self {
        Self { nudge: -self.nudge, ..self }
    }
}

/// Enough digits to resolve the smallest `f64` beside the largest.
type Widest = Wide<35>;

/// How far two runs may differ.
const TWO_RUNS: f64 = 5e-14;
/// How far three runs may differ, where a step up would take noticeably long.
const THREE_RUNS: f64 = 1e-11;
/// How far a run may differ from one with at most half its digits.
const WITNESS: f64 = 1e-6;

/// Up to this size, double-double costs only microseconds, and gives correctly rounded answers.
const SMALL: usize = 1 << 11;
/// From this size on, a step up takes noticeably long.
const LARGE: usize = 1 << 20;

/// Below this, a number with the range of `f64` may have lost terms to underflow.
pub(crate) const NEAR_UNDERFLOW: f64 = 1e-280;

/// The most multiplications in one step of a computation, in `f64`: a few minutes' worth.
const MAX_OPERATIONS: f64 = 5e12;

/// Something that can be computed in any precision.
pub(crate) trait Computation {
    /// What comes with the numbers, from the run that is accepted.
    type Extra;

    /// One run. [`Error::Inaccurate`] asks for more digits.
    fn run<T: Real>(&self, stir: Stir) -> Result<(Answer<T>, Self::Extra)>;
}

/// The numbers from one run.
pub(crate) struct Answer<T> {
    values: Vec<T>,
    /// Repeated along the values: the size below which only absolute accuracy is asked.
    floors: Vec<T>,
    /// The values are in units of 2^`unit`.
    unit: i64,
}

impl<T: Real> Answer<T> {
    /// Numbers that must each be right in the relative sense.
    pub fn each(values: Vec<T>) -> Self {
        Self::above(values, vec![T::ZERO])
    }

    /// Numbers that must be right relative to the largest.
    pub fn together(values: Vec<T>) -> Self {
        let floor = largest(&values);
        Self::above(values, vec![floor])
    }

    /// Numbers that must be right relative to themselves or their `floors`, which repeat.
    pub fn above(values: Vec<T>, floors: Vec<T>) -> Self {
        Self { values, floors, unit: 0 }
    }

    /// The same numbers, read in units of 2^`unit`, so that they can pass the range of `T`.
    pub fn in_units(self, unit: i64) -> Self {
        Self { unit, ..self }
    }

    fn entries(&self) -> impl Iterator<Item = (T, T)> {
        self.values.iter().copied().zip(self.floors.iter().copied().cycle())
    }

    /// The largest relative difference from another run, or infinity if they cannot be compared.
    fn distance(&self, other: impl IntoIterator<Item = T>) -> f64 {
        let vanishes = |value: T| value.scaled(self.unit).to_f64() == 0.0;
        let distance = |((value, floor), other): ((T, T), T)| {
            let size = value.abs().larger(floor);
            // With fewer bits, a 0 may be a small term that was lost beside a large one.
            if is_widest::<T>() && vanishes(size) && vanishes(other) {
                return 0.0;
            }
            let trusted = T::UNBOUNDED || (NEAR_UNDERFLOW..f64::MAX).contains(&size.to_f64());
            let distance = ((value - other) / size).to_f64().abs();
            if trusted && !distance.is_nan() { distance } else { f64::INFINITY }
        };
        self.entries().zip(other).map(distance).fold(0.0, f64::max)
    }

    /// The numbers in `f64`, with 0 for what is only rounding error beside its floor.
    fn rounded(&self) -> Vec<f64> {
        let round = |(value, floor): (T, T)| match value.abs() < floor * T::from(1e-15) {
            true => 0.0,
            false if self.unit == 0 => value.to_f64(),
            false => value.scaled(self.unit).to_f64(),
        };
        // Below the normal range, `f64` has few digits.
        self.entries()
            .map(round)
            .map(|value| if value.is_subnormal() { 0.0 } else { value })
            .collect()
    }
}

/// The numbers of a computation, to 10 digits or more. `what` names them in messages, and `size`
/// is about the number of entries in the problem's matrix.
pub(crate) fn settle<C: Computation>(
    computation: &C,
    what: &str,
    size: usize,
) -> Result<(Vec<f64>, C::Extra)> {
    let mut ladder = Ladder { computation, size, witness: None };
    let rungs = [
        Ladder::rung::<f64>,
        Ladder::rung::<Double>,
        Ladder::rung::<Wide<4>>,
        Ladder::rung::<Wide<12>>,
        Ladder::rung::<Widest>,
    ];
    let mut reason = "even 670 digits are too few to find it";
    for (step, rung) in rungs.into_iter().enumerate() {
        match rung(&mut ladder) {
            Ok(Some((values, _))) if values.iter().any(|value| value.is_infinite()) => {
                return Err(Error::Overflow(what.into()));
            }
            Ok(Some(settled)) => return Ok(settled),
            Ok(None) | Err(Error::Inaccurate(_)) => {}
            Err(Error::Limit(_)) if step > 0 => {
                reason = "it needs more digits than can be carried at this size";
                break;
            }
            Err(error) => return Err(error),
        }
    }
    Err(Error::Inaccurate(format!(
        "{what} is too sensitive to rounding: {reason}; lower the degree, or spread the nodes"
    )))
}

struct Ladder<'a, C> {
    computation: &'a C,
    size: usize,
    /// The numbers from the rung below.
    witness: Option<Vec<f64>>,
}

type Settled<C> = Option<(Vec<f64>, <C as Computation>::Extra)>;

impl<C: Computation> Ladder<'_, C> {
    fn rung<T: Real>(&mut self) -> Result<Settled<C>> {
        let witness = self.witness.take();
        let (answer, extra) = self.computation.run::<T>(Stir::FIRST)?;
        let distance = |stir| -> Result<f64> {
            Ok(answer.distance(self.computation.run::<T>(stir)?.0.values))
        };
        let agreed = || -> Result<bool> {
            let second = distance(Stir::SECOND)?;
            Ok(second <= TWO_RUNS
                || self.size >= LARGE
                    && second <= THREE_RUNS
                    && distance(Stir::THIRD)? <= THREE_RUNS)
        };
        let witnessed =
            witness.is_some_and(|below| answer.distance(below.into_iter().map(T::from)) <= WITNESS);
        let plausible = || answer.distance(answer.values.iter().copied()) == 0.0;
        let worth_a_twin = T::BITS > f64::MANTISSA_DIGITS || self.size > SMALL;
        if witnessed || worth_a_twin && plausible() && agreed()? {
            return Ok(Some((answer.rounded(), extra)));
        }
        self.witness = Some(answer.values.iter().map(|value| value.to_f64()).collect());
        Ok(None)
    }
}

/// Whether there is no higher precision to step up to.
pub(crate) fn is_widest<T: Real>() -> bool {
    T::BITS == Widest::BITS
}

/// Asks for more digits, unless the condition holds.
pub(crate) fn resolved(condition: bool) -> Result<()> {
    if condition { Ok(()) } else { Err(unresolved()) }
}

/// The error with which a run asks for more digits.
pub(crate) fn unresolved() -> Error {
    Error::Inaccurate("this needs more digits than it was given".into())
}

/// Refuses a step of so many multiplications in `T` that nobody would wait for it.
pub(crate) fn afford<T: Real>(operations: f64) -> Result<()> {
    if operations * T::COST <= MAX_OPERATIONS {
        return Ok(());
    }
    Err(Error::Limit(format!(
        "this problem is too large: it needs {operations:.0e} operations, and the limit is \
         {MAX_OPERATIONS:.0e}"
    )))
}
