//! The law of X: named distributions, typed densities and discrete measures.
//!
//! A named law has its recurrence in closed form. The others get theirs from Givens rotations on
//! points and weights, and keep it.

mod atoms;
mod averages;
mod christoffel;
mod density;
mod named;
mod projection;

use std::fmt;
use std::sync::Arc;

use rand::RngExt;
use rand_distr::weighted::WeightedIndex;
use rayon::prelude::*;

use self::atoms::Store;
use self::density::Density;
use super::monitor::Task;
use super::real::Double;
use super::{
    Error, Family, Function, Interval, Map, Recurrence, Result, Rule, limits, quadrature, random,
};
use crate::number;

/// Draws that come from one random stream.
const DRAWS_PER_BLOCK: usize = 1 << 16;

/// Which kind of measure it is, with its parameters.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Law {
    Uniform,
    Arcsine,
    Beta { a: f64, b: f64 },
    Normal { mean: f64, sd: f64 },
    TruncatedNormal { mean: f64, sd: f64 },
    Lognormal { mean: f64, sd: f64 },
    Exponential { rate: f64 },
    Density,
    Discrete,
}

/// A positive measure on the line. X's law is the measure scaled to mass 1. Clones share their
/// work.
///
/// ```
/// use std::sync::Arc;
/// use orthofit::numerics::{Interval, Measure};
///
/// let measure = Measure::density(Arc::new(|x: f64| -x.ln()), Interval::new(0.0, 1.0)?)?;
/// assert!((measure.gauss(1)?.x[0] - 0.25).abs() < 1e-14);
/// # Ok::<(), orthofit::numerics::Error>(())
/// ```
#[derive(Clone)]
pub struct Measure {
    law: Law,
    support: Interval,
    form: Form,
}

#[derive(Clone)]
enum Form {
    /// A density, and the classical family that it belongs to if it is a named law's.
    Continuous(Arc<Density>, Option<(Family, Map)>),
    Discrete(Arc<Discrete>),
}

struct Discrete {
    atoms: Rule,
    recurrences: Store,
}

impl Measure {
    /// The measure with a density, which need not have mass 1. A density that is negative, or has
    /// no finite mass, is refused when it is first used.
    pub fn density(function: Arc<dyn Function>, on: Interval) -> Result<Self> {
        let form = Form::Continuous(Arc::new(Density::new(function, on)), None);
        Ok(Self { law: Law::Density, support: on, form })
    }

    /// The law on `points`, with probabilities that are equal or in proportion to `weights`.
    pub fn discrete(points: &[f64], weights: Option<&[f64]>) -> Result<Self> {
        let atoms = merged(points, weights.unwrap_or(&vec![1.0; points.len()]))?;
        let support = Interval::spanning(&atoms.x);
        let form = Form::Discrete(Arc::new(Discrete { atoms, recurrences: Store::default() }));
        Ok(Self { law: Law::Discrete, support, form })
    }

    /// The kind of measure and its parameters.
    pub fn law(&self) -> Law {
        self.law
    }

    /// The interval on which the measure lives.
    pub fn support(&self) -> Interval {
        self.support
    }

    /// The distinct points of a discrete measure, ascending, with their probabilities.
    pub fn atoms(&self) -> Option<&Rule> {
        if let Form::Discrete(discrete) = &self.form { Some(&discrete.atoms) } else { None }
    }

    /// The integral of a typed density, and 1 for every other measure.
    pub fn mass(&self) -> Result<f64> {
        match &self.form {
            Form::Continuous(density, None) if self.law == Law::Density => Ok(density.mass()?.high),
            _ => Ok(1.0),
        }
    }

    /// A finite interval that holds all but a sliver of the mass, for plots and searches.
    pub fn bulk(&self) -> Result<Interval> {
        let (lower, upper) = (self.support.lower(), self.support.upper());
        match (self.law, &self.form) {
            (Law::Normal { mean, sd }, _) => Interval::new(mean - 4.0 * sd, mean + 4.0 * sd),
            (Law::Exponential { rate }, _) => Interval::new(0.0, 8.0 / rate),
            (_, Form::Continuous(density, _)) if !self.support.is_finite() => {
                let [first, low, high, last] =
                    [1e-4, 0.1, 0.9, 1.0 - 1e-4].map(|share| density.quantile(share));
                let (low, high) = (low?, high?);
                // A heavy tail would leave the peak no room.
                let (first, last) =
                    (first?.max(low - 2.0 * (high - low)), last?.min(high + 2.0 * (high - low)));
                let margin = (last - first) / 20.0;
                Interval::new((first - margin).max(lower), (last + margin).min(upper))
            }
            _ => Ok(self.support),
        }
    }

    /// The first `n` rows of the law's recurrence. A discrete measure has at most one row for each
    /// of its points, and then gives fewer.
    pub fn recurrence(&self, n: usize) -> Result<Recurrence> {
        self.rows(n, 2 * limits::check_degree(n.saturating_sub(1))? + 2)
    }

    /// The recurrence for q_0, …, q_`degree`, with the `degree` + 1 rows of a rule that averages
    /// their products. It needs moments only up to twice the degree, and its last β may be 0.
    pub fn recurrence_to_degree(&self, degree: usize) -> Result<Recurrence> {
        match self.rows(limits::check_degree(degree)? + 1, 2 * degree + 1) {
            Err(Error::Invalid(_) | Error::Inaccurate(_)) => {
                // Any last α gives a rule that is exact to twice the degree.
                let known = self.rows(degree, 2 * degree)?;
                let alpha =
                    [known.alpha(), &[known.alpha().last().copied().unwrap_or(0.0)]].concat();
                Ok(Recurrence::new(known.map(), alpha, known.beta().to_vec(), 1.0))
            }
            outcome => outcome,
        }
    }

    /// `n` rows, right as far as they depend on no higher `moment`.
    fn rows(&self, n: usize, moment: usize) -> Result<Recurrence> {
        let longer = match &self.form {
            Form::Continuous(_, Some((family, map))) => {
                return Ok(Recurrence::classical(*family, n, *map, 1.0));
            }
            Form::Continuous(density, None) => density.recurrence(moment)?,
            Form::Discrete(discrete) => discrete.recurrences.get(moment, |moment| {
                let Rule { x, w } = &discrete.atoms;
                let atoms: Vec<_> =
                    x.iter().map(|&x| Double::from(x)).zip(w.iter().copied()).collect();
                atoms::recurrence(&atoms, moment / 2 + 1)
            })?,
        };
        Ok(longer.truncated(n))
    }

    /// The `n`-point Gauss rule, whose weights sum to [`Self::mass`].
    pub fn gauss(&self, n: usize) -> Result<Rule> {
        match (&self.form, self.atoms()) {
            (Form::Continuous(_, Some((family, map))), _) => {
                return quadrature::classical(*family, n, *map, 1.0);
            }
            (_, Some(atoms)) if n == atoms.x.len() => return Ok(atoms.clone()),
            (_, Some(atoms)) if n > atoms.x.len() => {
                let count = number::counted(atoms.x.len(), "distinct point");
                return Err(Error::Invalid(format!(
                    "the measure has only {count}, so it has no Gauss rule with {n}"
                )));
            }
            _ => quadrature::check_gauss_size(n)?,
        }
        let recurrence = self.rows(n, 2 * n - 1)?;
        let (mut rule, mass) =
            (separated(recurrence.gauss_in_t()?)?.mapped(recurrence.map()), self.mass()?);
        rule.x.iter_mut().for_each(|x| *x = x.clamp(self.support.lower(), self.support.upper()));
        rule.w.iter_mut().for_each(|w| *w *= mass);
        Ok(rule)
    }

    /// `n` independent draws of X, in the order drawn.
    pub fn sample(&self, n: usize, seed: u64) -> Result<Vec<f64>> {
        self.mass()?;
        let choice =
            self.atoms().map(|atoms| weighted_choice(atoms.w.iter().copied())).transpose()?;
        let mut draws = limits::zeros(n, "this sample")?;
        let task = Task::start("drawing", n);
        let fill = |(block, draws): (usize, &mut [f64])| {
            let stream = &mut random::stream(seed, block as u64);
            match (&self.form, self.atoms().zip(choice.as_ref())) {
                (_, Some((atoms, choice))) => draws.fill_with(|| atoms.x[stream.sample(choice)]),
                (Form::Continuous(density, None), _) => density.draw(stream, draws)?,
                _ => named::draw(self.law, self.support, stream, draws)?,
            }
            task.advance(draws.len())
        };
        match n <= DRAWS_PER_BLOCK {
            true => fill((0, &mut draws))?,
            false => draws.par_chunks_mut(DRAWS_PER_BLOCK).enumerate().try_for_each(fill)?,
        }
        Ok(draws)
    }

    /// The law's probability density at `points`. A discrete measure has [`Self::atoms`] instead.
    pub fn pdf(&self, points: &[f64]) -> Result<Vec<f64>> {
        match &self.form {
            Form::Continuous(density, _) => density.pdf(points),
            Form::Discrete(_) => Err(Error::Invalid("a discrete measure has no density".into())),
        }
    }

    /// The [`Function::landmarks`] of the density.
    pub fn landmarks(&self, on: Interval) -> Result<Option<super::Landmarks>> {
        match &self.form {
            Form::Continuous(density, _) => density.function.landmarks(on),
            Form::Discrete(_) => Ok(None),
        }
    }
}

impl fmt::Debug for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} on {}", self.law, self.support)
    }
}

/// Two nodes share their weight in a way that rounding moves by ε over their distance in t.
fn separated(rule: Rule) -> Result<Rule> {
    let doubt = |(&[a, b], [v, w]): (&[f64; 2], &[f64; 2])| {
        v.min(*w) * f64::EPSILON * (1.0 + a.abs()) / (b - a)
    };
    if rule.x.array_windows().zip(rule.w.array_windows()).map(doubt).all(|doubt| doubt < 1e-10) {
        return Ok(rule);
    }
    let reason = "the nodes of this Gauss rule lie too close together for their weights to be \
     found; use fewer nodes";
    Err(Error::Inaccurate(reason.into()))
}

fn weighted_choice(weights: impl Iterator<Item = f64>) -> Result<WeightedIndex<f64>> {
    WeightedIndex::new(weights)
        .map_err(|error| Error::Invalid(format!("the measure cannot be sampled: {error}")))
}

/// The distinct points of positive weight, ascending, with their shares of the total.
fn merged(points: &[f64], weights: &[f64]) -> Result<Rule> {
    let invalid =
        |reason: String| Err(Error::Invalid(format!("a discrete measure needs {reason}")));
    if points.len() != weights.len() {
        let [points, weights] =
            [number::counted(points.len(), "point"), number::counted(weights.len(), "weight")];
        return invalid(format!("one weight for each point, but got {points} and {weights}"));
    }
    if let Some(i) = points.iter().position(|x| !x.is_finite()) {
        return invalid(format!("finite points, but point {i} is {}", number::exact(points[i])));
    }
    if let Some(i) = weights.iter().position(|w| !(w.is_finite() && *w >= 0.0)) {
        return invalid(format!(
            "weights that are finite and not negative, but weight {i} is {}",
            number::exact(weights[i])
        ));
    }
    let largest = weights.iter().copied().fold(0.0, f64::max);
    if largest == 0.0 {
        return invalid("at least one point of positive weight".into());
    }
    let mut atoms: Vec<_> =
        points.iter().zip(weights).map(|(&x, w)| (x, Double::from(*w) / largest.into())).collect();
    atoms.retain(|atom| atom.1.high > 0.0);
    atoms.sort_by(|a, b| a.0.total_cmp(&b.0));
    atoms.dedup_by(|(x, w), (kept, total)| (x == kept).then(|| *total += *w).is_some());
    let total = atoms.iter().fold(Double::from(0.0), |sum, atom| sum + atom.1);
    let (x, w) = atoms.into_iter().map(|(x, w)| (x, (w / total).high)).unzip();
    Ok(Rule { x, w })
}
