//! Integrals and extreme values of functions with kinks, jumps, singularities and narrow peaks, on
//! finite and infinite intervals.
//!
//! The interval is cut into panels of 32 Gauss points, until on each the function is a polynomial
//! to rounding or too small to matter. Cuts fall first on the function's [`Landmarks`]. Probes
//! close in geometrically on those, and a panel must agree with the probes inside it, so a peak
//! cannot hide between its points. Panels shrink by a ratio of 4 towards a singularity and grow by
//! it towards infinity, and what lies past the last one is extrapolated. Points and sums are
//! double-double.

mod extrema;
mod integrand;
mod landmarks;
mod panel;
mod partition;
mod search;
mod tail;

pub use extrema::{Extremum, maximum, minimum};
pub(super) use integrand::Names;
pub use landmarks::Landmarks;
pub(super) use panel::{Kind, Panel};
pub(super) use partition::Partition;
pub(super) use search::ordered;

use super::{Function, Interval, Result};

/// The largest error that is accepted from an extrapolation, or in a mass, as a share of ∫|f|.
pub(super) const TOLERANCE: f64 = 1e-10;

/// ∫ f dx. An integral that diverges is an error. Where rounding in f leaves fewer than 11
/// digits, only those are given.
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
    Ok(Partition::new(function, on, names)?.integral()?.justified())
}
