//! Integrals and extreme values of functions with kinks, jumps, singularities and narrow peaks, on
//! finite and infinite intervals.
//!
//! The interval is cut into spans. Each is [bounded](super::enclosure) first, and sampled at 32
//! Gauss points only if it can matter. It is cut again where the function is not smooth, or while
//! something may hide in it, and gets more digits while rounding matters.

mod approach;
mod asymptote;
mod extrema;
mod landmarks;
mod layout;
mod limit;
mod moments;
mod panel;
mod partition;
mod refinement;
mod summits;
mod total;

use std::cell::Cell;
use std::rc::Rc;

pub use extrema::{Extremum, maximum, minimum};
pub use landmarks::Landmarks;
pub(super) use moments::Factors;
pub(super) use panel::{Kind, Panel};
pub(super) use partition::Partition;

use self::layout::Approach;
use super::enclosure::{Precision, Program};
use super::real::Double;
use super::{Error, Function, Interval, Map, Result};
use crate::number;

/// ∫ f dx, to 10 digits or more. An integral that diverges is an error. Where rounding in a
/// [sampled](is_sampled) function leaves fewer digits, only those are given.
///
/// ```
/// use orthofit::numerics::{Interval, integrate};
///
/// let area = integrate(&|x: f64| x.sqrt().recip(), Interval::new(0.0, 4.0)?)?;
/// assert!((area - 4.0).abs() < 1e-15);
/// # Ok::<(), orthofit::numerics::Error>(())
/// ```
pub fn integrate(function: &dyn Function, on: Interval) -> Result<f64> {
    let names = Names { function: "the integrand", integral: "the integral" };
    let program = Program::of(function);
    let centre = if on.is_finite() { Map::onto(on).origin() } else { Double::default() };
    let is_symmetric = centre.low == 0.0 && (on.is_finite() || on == Interval::LINE);
    let vanishes = || Ok(is_symmetric && parity(&program, on, centre.high)? == Some(true));
    Partition::new(&program, on, names)?.integral(&program, vanishes)?.justified(names.integral)
}

/// Whether a function is odd, or even, about `centre`, if it is either. A sampled one is tried at
/// some pairs of points `on` an interval.
pub(super) fn parity(program: &Program, on: Interval, centre: f64) -> Result<Option<bool>> {
    const PAIRS: u32 = 256;
    if !program.is_sampled() {
        return Ok(program.is_odd_about(centre));
    }
    let reach = if on.is_finite() { on.radius() } else { f64::from(PAIRS).sqrt() };
    let side = |way: f64| {
        let point = |i: u32| Double::sum(centre, way * reach * f64::from(i) / f64::from(PAIRS));
        program.values(&(1..PAIRS).map(point).collect::<Vec<_>>(), Precision::Double)
    };
    let (left, right) = (side(-1.0)?, side(1.0)?);
    let mirrors = |sign: f64| left.iter().zip(&right).all(|(a, b)| a.mid.high == sign * b.mid.high);
    Ok([true, false].into_iter().find(|&is_odd| mirrors(if is_odd { -1.0 } else { 1.0 })))
}

/// Whether only values can be had of some part of a function, so that no bound shows what lies
/// between them. A Rust closure is such a function.
pub fn is_sampled(function: &dyn Function) -> Result<bool> {
    Ok(Landmarks::of_parts(&Program::of(function), Interval::STANDARD)?.is_scanned())
}

/// What the messages call a function and its integral.
#[derive(Clone, Copy, Debug)]
pub(super) struct Names {
    pub function: &'static str,
    pub integral: &'static str,
}

impl Names {
    fn at(self, x: f64) -> String {
        format!("{} {}", self.function, place(x))
    }

    fn unresolved(self, fault: &str, x: f64) -> Error {
        let Self { function, integral } = self;
        Error::Inaccurate(format!(
            "{integral} cannot be found accurately: {function} {fault} {}",
            place(x)
        ))
    }

    fn diverges(self, rest: Approach) -> Error {
        let Self { function, integral } = self;
        let place = place(rest.limit());
        Error::Invalid(match rest.is_outward {
            true => {
                format!("{integral} diverges: {function} does not decay faster than 1/x {place}")
            }
            false => {
                format!("{integral} diverges: {function} grows too fast {place} to be integrable")
            }
        })
    }
}

fn place(x: f64) -> String {
    format!("{} {}", if x.is_finite() { "near x =" } else { "towards" }, number::rounded(x, 6))
}

/// The surveys that are left before a search gives up. Clones share them.
#[derive(Clone)]
struct Budget(Rc<Cell<f64>>);

impl Budget {
    /// Enough for about 100 000 oscillations, and spent in a few seconds.
    const SURVEYS: f64 = 131_072.0;
    /// The same where each value is itself an integral.
    const COSTLY_SURVEYS: f64 = 2048.0;
    /// How many times longer a survey takes in each precision.
    const COSTS: [f64; 3] = [1.0, 10.0, 200.0];

    fn new(program: &Program) -> Self {
        Self(Rc::new(Cell::new(if program.is_costly() {
            Self::COSTLY_SURVEYS
        } else {
            Self::SURVEYS
        })))
    }

    /// Whether there was enough left.
    fn spend(&self, precision: Precision) -> bool {
        self.0.set(self.0.get() - Self::COSTS[precision as usize]);
        self.0.get() >= 0.0
    }
}
