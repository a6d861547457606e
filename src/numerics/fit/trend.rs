//! A rough fit, taken off large data so that `f64` has only the noise left to fit.
//!
//! The rounding errors of a fit grow with y, but small coefficients and residuals are only as
//! large as the noise. So a polynomial is fitted to a few of the pairs, and subtracted from all in
//! one double-double pass. The fit is that polynomial plus the fit to what is left. A poor trend
//! costs only time: the runs then disagree, and the data is fitted whole with more digits.

use super::Observations;
use super::question::Question;
use super::solution::Problem;
use crate::numerics::blocks::Blocks;
use crate::numerics::dense::Matrix;
use crate::numerics::polynomial::Sequence;
use crate::numerics::real::{Double, Real, vectorised};
use crate::numerics::{Basis, Error, Map, Result, limits};

/// About this many pairs decide the trend, and there must be several times more to gain by it.
const SAMPLE: usize = 1 << 11;
const LEAST_COUNT: usize = 8 * SAMPLE;

/// The trend is kept in powers of a centred variable, which lose 0.4 digits for each degree.
const MAX_DEGREE: usize = 30;

/// Pairs evaluated side by side, to hide the latency of Horner's rule.
const LANES: usize = 64;

pub struct Trend {
    /// The coefficients of the powers of the scaled x.
    pub coefficients: Vec<Double>,
    /// A size that most of the scaled y exceed.
    pub typical: f64,
    /// The same problem for what the trend leaves.
    pub rest: Problem,
}

impl Trend {
    pub fn of(problem: &Problem) -> Result<Option<Self>> {
        let Problem { data, model, .. } = problem;
        let is_plain = model.is_complete() && model.ridge() == 0.0;
        if !is_plain || data.count() < LEAST_COUNT || model.highest() > MAX_DEGREE {
            return Ok(None);
        }
        match Self::from_sample(problem) {
            Err(Error::Interrupted) => Err(Error::Interrupted),
            other => Ok(other.ok().filter(|trend| trend.typical > 0.0)),
        }
    }

    fn from_sample(problem: &Problem) -> Result<Self> {
        let Problem { data, model, .. } = problem;
        let every = |values: &[f64]| {
            values.iter().step_by(data.count() / SAMPLE).copied().collect::<Vec<_>>()
        };
        let mut sample = Observations::new(every(data.weighted_x()), every(&data.values))?;
        sample.y_exponent = data.y_exponent;
        model.check_determined(sample.weighted_x())?;
        let [lower, upper] = sample.range();
        let map = Map::new(lower.midpoint(upper), 1.0.scaled(upper.midpoint(-lower).exponent()));
        let basis = Basis::powers(model.highest(), map)?;
        let typical = typical(&sample);
        let in_t = Question::Expansion(&basis).settle(&Problem::new(sample, model.clone()))?;

        let mut rest = data.clone();
        (rest.values, rest.y_exponent) = (subtracted(data, &in_t, map)?.into(), 0);
        let in_x = Sequence::<Double>::of_basis(&basis).expanded_in(&problem.powers()?)?;
        let coefficients =
            Matrix::row(in_t.into_iter().map(Double::from).collect()).times(&in_x)?.entries;
        Ok(Self { coefficients, typical, rest: Problem::new(rest, model.clone()) })
    }
}

/// The lowest decile of the scaled |y|, unless that is tiny beside the largest.
fn typical(sample: &Observations) -> f64 {
    let mut sizes: Vec<f64> = sample.values.iter().map(|y| y.abs()).collect();
    sizes.sort_unstable_by(f64::total_cmp);
    sizes[sizes.len() / 10].max(1e-6 * sizes[sizes.len() - 1]).scaled((-sample.y_exponent).into())
}

/// The scaled y less Σ c_k t^k, each rounded once. The map's scale is a power of 2, so t is exact.
fn subtracted(data: &Observations, coefficients: &[f64], map: Map) -> Result<Vec<f64>> {
    let (unit, inverse) = (1.0.scaled((-data.y_exponent).into()), map.scale.recip());
    let mut rest = limits::zeros(data.count(), "the residuals")?;
    Blocks::new::<Double>(data.count(), 1 << 14, coefficients.len())?.update(
        &mut rest,
        1,
        |block, rest| {
            let pairs = data.weighted_x()[block.clone()]
                .chunks(LANES)
                .zip(data.values[block].chunks(LANES));
            vectorised(
                #[inline(always)]
                || {
                    for ((x, y), rest) in pairs.zip(rest.chunks_mut(LANES)) {
                        let [mut t, mut t_low, mut sum, mut sum_low] = [[0.0; LANES]; 4];
                        for ((t, t_low), &x) in t.iter_mut().zip(&mut t_low).zip(x) {
                            let offset = Double::sum(x, -map.centre);
                            (*t, *t_low) = (offset.high * inverse, offset.low * inverse);
                        }
                        for &c in coefficients.iter().rev() {
                            for i in 0..LANES {
                                let so_far = Double { high: sum[i], low: sum_low[i] };
                                let next = so_far * Double { high: t[i], low: t_low[i] } + c;
                                (sum[i], sum_low[i]) = (next.high, next.low);
                            }
                        }
                        for (((rest, y), sum), sum_low) in
                            rest.iter_mut().zip(y).zip(sum).zip(sum_low)
                        {
                            let difference = Double::sum(y * unit, -sum);
                            *rest = difference.high + (difference.low - sum_low);
                        }
                    }
                },
            );
            Ok(())
        },
    )?;
    Ok(rest)
}
