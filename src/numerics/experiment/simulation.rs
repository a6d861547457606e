//! The error of real fits to real draws of the noise: a check that owes nothing to the formulas.
//!
//! Each trial draws noise at every node and multiplies it by the matrix that maps data to
//! coefficients. Those are in X's orthonormal basis, so the mean square error over X is their sum of
//! squares, once the bias has been added. A trial takes O(nd) time, and O(n²) for a full covariance.

use super::Experiment;
use crate::numerics::blocks::Blocks;
use crate::numerics::dense::Matrix;
use crate::numerics::monitor::Task;
use crate::numerics::sums::{length, sum_of};
use crate::numerics::{Error, Result, limits, random};

/// About how many draws of noise are made at a time, so that they stay in cache.
const BATCH: usize = 1 << 15;

/// A draw costs about as much as this many multiplications.
const DRAW: usize = 30;

/// The errors of many fits.
#[derive(Clone, Debug, PartialEq)]
pub struct Simulation {
    /// E_X[(p(X) − p̂(X))²] for each draw of the noise.
    pub samples: Vec<f64>,
    /// Their mean, which estimates [`Experiment::error`].
    pub mean: f64,
    /// The standard error of that mean.
    pub standard_error: f64,
}

impl Experiment {
    /// Fits `trials` draws of the noise. The result depends on the `seed`, and not on the threads.
    ///
    /// ```
    /// use orthofit::numerics::{Experiment, Noise};
    ///
    /// let line = Experiment::new(vec![-1.0, 0.0, 1.0], 1)?.with_noise(Noise::equal(1.0)?);
    /// let simulation = line.simulate(10_000, 1)?;
    /// assert!((simulation.mean - 0.5).abs() < 4.0 * simulation.standard_error);
    /// # Ok::<(), orthofit::numerics::Error>(())
    /// ```
    pub fn simulate(&self, trials: usize, seed: u64) -> Result<Simulation> {
        if trials < 2 {
            return Err(Error::Invalid("a standard error needs at least 2 trials".into()));
        }
        let (noise, n) = (self.checked_noise()?, self.nodes.len());
        let mut samples = limits::zeros(trials, "this simulation")?;
        let fit = Matrix::from_columns(&self.data_to_law()?.transpose(), 1.0)?;
        let bias = self.consistent_bias()?;
        let batch = (BATCH / n).clamp(4, 1024).next_multiple_of(4);
        let colouring = if noise.is_full() { n / 2 } else { 0 };
        let task = Task::start("simulating", trials);
        let blocks = Blocks::new::<f64>(trials, batch, n * (DRAW + fit.rows + colouring))?;
        blocks.update(&mut samples, 1, |block, errors| {
            let mut draws = Matrix::zeros(errors.len(), n)?;
            random::fill_normal(&mut draws.entries, seed, (block.start / batch) as u64);
            draws.rows_mut().try_for_each(|draw| noise.colour(draw))?;
            for (error, misses) in errors.iter_mut().zip(draws.times_transposed(&fit)?.rows_mut()) {
                let squares = misses.iter().zip(&bias.coefficients).map(|(e, b)| (e + b) * (e + b));
                *error = bias.remainder + squares.sum::<f64>();
            }
            task.advance(errors.len())
        })?;
        Simulation::new(samples)
    }
}

impl Simulation {
    fn new(samples: Vec<f64>) -> Result<Self> {
        let count = samples.len() as f64;
        let mean =
            samples[0] + sum_of(&samples, &samples, |sample, _| (sample - samples[0]) / count);
        if !mean.is_finite() {
            return Err(Error::Overflow("the error of a simulated fit".into()));
        }
        let standard_error = length(&samples, mean) / (count * (count - 1.0)).sqrt();
        Ok(Self { samples, mean, standard_error })
    }
}
