//! The Christoffel law K(x) dμ(x) / (d + 1), where K = Σ q_k² over k ≤ d.
//!
//! About d log d draws from it, weighted by 1/K, give a well-conditioned fit whatever μ is.
//! Reference: Cohen and Migliorati, SMAI J. Comput. Math. 3 (2017).

use std::f64::consts::TAU;
use std::sync::Arc;

use super::{Form, Law, Measure};
use crate::numerics::enclosure::{Ball, Precision, Program};
use crate::numerics::real::Double;
use crate::numerics::{
    Error, Experiment, Function, Interval, Landmarks, Precise, Recurrence, Result, Weights,
};

/// Resolving the density takes time in proportion to the square of the degree.
const MAX_DEGREE: usize = 10_000;

impl Measure {
    /// The law to draw nodes from for a fit of this degree with [`Weights::Christoffel`].
    ///
    /// ```
    /// use orthofit::numerics::{Interval, Measure};
    ///
    /// let law = Measure::uniform(Interval::STANDARD)?.christoffel(1)?;
    /// assert!((law.expect(&|x: f64| x * x)? - 7.0 / 15.0).abs() < 1e-14);
    /// assert_eq!(law.sample(100, 1)?.len(), 100);
    /// # Ok::<(), orthofit::numerics::Error>(())
    /// ```
    pub fn christoffel(&self, degree: usize) -> Result<Self> {
        if degree > MAX_DEGREE {
            return Err(Error::Limit(format!(
                "degree {degree} is too high for Christoffel sampling: the limit is {MAX_DEGREE}"
            )));
        }
        let density = match &self.form {
            Form::Continuous(density, _) => density,
            // At its own points a recurrence is unstable, but w_i K(x_i) is a leverage.
            Form::Discrete(discrete) => {
                let (x, w) = (&discrete.atoms.x, &discrete.atoms.w);
                let fit = Experiment::new(x.clone(), degree.min(x.len() - 1))?;
                let shares = fit.with_weights(Weights::PerNode(w.clone().into())).leverage()?;
                return Self::discrete(x, Some(&shares));
            }
        };
        let recurrence = self.recurrence_to_degree(degree)?;
        let log_kernel = move |x: f64| recurrence.log_kernel(x.into(), degree);
        // These two underflow where the kernel still makes up for it.
        let (function, mass): (Arc<dyn Function>, f64) = match self.law {
            Law::Normal { mean, sd } => {
                let tilted = move |x: f64| (log_kernel(x) - ((x - mean) / sd).powi(2) / 2.0).exp();
                (Arc::new(tilted), sd * TAU.sqrt())
            }
            Law::Exponential { rate } => {
                (Arc::new(move |x: f64| (log_kernel(x) - rate * x).exp()), rate.recip())
            }
            _ => {
                let (recurrence, shape) =
                    (self.recurrence_to_degree(degree)?, density.function.clone());
                (Arc::new(Tilted { shape, recurrence, degree }), density.mass()?.high)
            }
        };
        let law = Self::density(function, self.support)?;
        if (law.mass()? / mass / (degree + 1) as f64 - 1.0).abs() > 1e-6 {
            return Err(Error::Inaccurate(format!(
                "the density underflows where degree {degree} needs nodes; use a lower degree"
            )));
        }
        Ok(law)
    }
}

/// A density times its K, with the same singularities.
struct Tilted {
    shape: Arc<dyn Function>,
    recurrence: Recurrence,
    degree: usize,
}

impl Tilted {
    /// K alone may overflow in a tail, so it is applied in two halves.
    fn tilt(&self, x: Double) -> impl Fn(f64) -> f64 {
        let root = (self.recurrence.log_kernel(x, self.degree) / 2.0).exp();
        move |value| if value == 0.0 { 0.0 } else { value * root * root }
    }
}

impl Function for Tilted {
    fn evaluate(&self, points: &[f64], values: &mut [f64]) -> Result<()> {
        self.shape.evaluate(points, values)?;
        values.iter_mut().zip(points).for_each(|(value, &x)| *value = self.tilt(x.into())(*value));
        Ok(())
    }

    fn precisely(&self, points: &[Double]) -> Result<Vec<Precise>> {
        let rounding = f64::EPSILON * ((self.degree + 4) as f64).powi(2);
        let tilted = |(Ball { mid, radius }, &x): (Ball, &Double)| {
            let tilt = self.tilt(x);
            let error = if mid.high == 0.0 { radius.to_f64() } else { tilt(radius.to_f64()) };
            let value = tilt(mid.high);
            Precise { value: value.into(), error: error + rounding * value.abs() }
        };
        let shape = Program::of(&*self.shape).values(points, Precision::Double)?;
        Ok(shape.into_iter().zip(points).map(tilted).collect())
    }

    fn landmarks(&self, on: Interval) -> Result<Option<Landmarks>> {
        self.shape.landmarks(on)
    }
}
