//! How many nodes of a family it takes to reach a given error.
//!
//! The variance falls about as 1/n, which guides a search for two neighbouring counts, of which only
//! the larger meets the tolerance. Bias and smoothly correlated noise do not fall to 0, and the
//! search ends when they have levelled off above the tolerance.

use crate::number::{self, rounded};
use crate::numerics::{Error, Experiment, Result, limits};

/// A count n at which the error is at most `tolerance`, while at n − 1 it is not, and that error.
/// `experiment` makes the experiment for any count from `least` on. If the error falls steadily
/// with the count, as it does for most families, n is the least.
///
/// ```
/// use orthofit::numerics::{Experiment, Interval, Noise, Scheme, samples_needed};
///
/// let mean = |n| {
///     let nodes = Scheme::Equispaced.points(n, Interval::STANDARD)?;
///     Ok(Experiment::new(nodes, 0)?.with_noise(Noise::equal(1.0)?))
/// };
/// assert_eq!(samples_needed(0.003, 2, mean)?.0, 334);
/// # Ok::<(), orthofit::numerics::Error>(())
/// ```
pub fn samples_needed(
    tolerance: f64,
    least: usize,
    experiment: impl Fn(usize) -> Result<Experiment>,
) -> Result<(usize, f64)> {
    if !(tolerance > 0.0 && tolerance.is_finite()) {
        let tolerance = number::exact(tolerance);
        return Err(Error::Invalid(format!(
            "the tolerance must be positive, but it is {tolerance}"
        )));
    }
    check_floor(&experiment(least)?, tolerance)?;
    let probe = |count| Probe::new(count, &experiment(count)?, tolerance);
    let (mut missed, mut high) = (Vec::new(), probe(least)?);
    while high.error > tolerance {
        missed.push(high);
        high = probe(next_count(&missed, tolerance)?)?;
    }
    let Some(mut low) = missed.pop() else { return Ok((high.count, high.error)) };
    let mut stalls = 0;
    while high.count - low.count > 1 {
        let width = high.count - low.count;
        let guess =
            if stalls < 3 { between(&low, &high, tolerance) } else { low.count + width / 2 };
        let found = probe(guess.clamp(low.count + 1, high.count - 1))?;
        *if found.error > tolerance { &mut low } else { &mut high } = found;
        stalls = if high.count - low.count > width.div_ceil(2) { stalls + 1 } else { 0 };
    }
    Ok((high.count, high.error))
}

/// The error at one count. It is infinite where the nodes cannot carry the fit.
#[derive(Clone, Copy)]
struct Probe {
    count: usize,
    error: f64,
    variance: f64,
    /// Whether the noise has a covariance function, which more nodes need not average away.
    is_smooth: bool,
    /// Whether there are so many nodes that the family has taken its final shape.
    is_dense: bool,
}

impl Probe {
    fn new(count: usize, experiment: &Experiment, tolerance: f64) -> Result<Self> {
        let parts = experiment.variance().and_then(|variance| {
            match experiment.target.as_ref().map_or(Ok(variance), |_| experiment.error()) {
                Err(Error::Inaccurate(_)) if variance > tolerance => Ok((variance, variance)),
                error => Ok((variance, error?)),
            }
        });
        let (variance, error) = match parts {
            Err(Error::Overflow(_) | Error::TooFewNodes { .. }) => (f64::INFINITY, f64::INFINITY),
            parts => parts?,
        };
        let is_smooth = experiment.checked_noise()?.is_full();
        let is_dense = count >= 64 + 8 * experiment.degree();
        Ok(Self { count, error, variance, is_smooth, is_dense })
    }

    /// The part of the error that need not fall like 1/n.
    fn lasting(&self) -> f64 {
        if self.is_smooth { self.error } else { self.error - self.variance }
    }
}

/// Fails if even the best polynomial is too far from the target.
fn check_floor(experiment: &Experiment, tolerance: f64) -> Result<()> {
    let Some(target) = &experiment.target else { return Ok(()) };
    let (measure, degree) = (&experiment.measure, experiment.degree());
    let reachable = measure.atoms().map_or(degree, |atoms| degree.min(atoms.x.len() - 1));
    let floor = measure.squared_distance(&**target, &measure.project(&**target, reachable)?)?;
    if floor < tolerance {
        return Ok(());
    }
    Err(Error::Invalid(format!(
        "bias puts {} out of reach: no polynomial of degree {degree} is closer to the target than \
         {} in mean square; raise the degree",
        number::exact(tolerance),
        rounded(floor, 6)
    )))
}

/// The count to try after all of these have missed, or the reason why none will do.
fn next_count(missed: &[Probe], tolerance: f64) -> Result<usize> {
    let last = &missed[missed.len() - 1];
    let (count, room) = (last.count as f64, tolerance - (last.error - last.variance));
    let forecast = if room > 0.0 { count * last.variance / room } else { 0.0 };
    let mut growth = 2.0;
    if let [.., first, second, _] = missed
        && first.is_dense
    {
        let drift =
            (first.lasting() - last.lasting()).abs().max((second.lasting() - last.lasting()).abs());
        if last.lasting() - 20.0 * drift > tolerance {
            return Err(levelled(last, tolerance));
        }
        let is_steady = last.variance * count >= 0.9 * second.variance * second.count as f64;
        if is_steady && forecast > 2.0 * limits::MAX_NUMBERS as f64 {
            return Err(too_many(tolerance, &format!("about {}", rounded(forecast, 2))));
        }
        growth = if is_steady && !last.is_smooth { 1024.0 } else { growth };
    }
    if last.count >= limits::MAX_NUMBERS {
        return Err(too_many(tolerance, "more"));
    }
    let next = (1.01 * forecast).max(2.0 * count).min(growth * count);
    Ok((next as usize).min(limits::MAX_NUMBERS))
}

fn levelled(last: &Probe, tolerance: f64) -> Error {
    let (cause, remedy) = match last.error - last.variance > tolerance {
        true => ("bias", "raise the degree, or use nodes or weights that follow the measure"),
        false => ("correlated noise", "more nodes in the same interval do not average it away"),
    };
    Error::Invalid(format!(
        "{cause} puts {} out of reach: with these nodes the error levels off near {}; {remedy}",
        number::exact(tolerance),
        rounded(last.lasting(), 2)
    ))
}

fn too_many(tolerance: f64, needed: &str) -> Error {
    Error::Limit(format!(
        "the limit is 2^28 nodes, but an error of {} needs {needed}",
        number::exact(tolerance)
    ))
}

/// The count at which the error meets the tolerance, if it is a straight line in 1/n.
fn between(low: &Probe, high: &Probe, tolerance: f64) -> usize {
    let share = (tolerance - high.error) / (low.error - high.error);
    let [from, to] = [high.count, low.count].map(|count| (count as f64).recip());
    (from + share * (to - from)).recip().round() as usize
}
