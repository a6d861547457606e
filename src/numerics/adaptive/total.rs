//! The integral over a partition. One that cancels is summed again with more digits and more points.

use super::moments::Factors;
use super::panel::{Kind, Panel};
use super::partition::Partition;
use crate::number;
use crate::numerics::enclosure::{Ball, Precision, Program, in_precision};
use crate::numerics::real::{Double, Real};
use crate::numerics::{Error, Result};

/// The relative error at which an integral is taken, and the largest that is ever accepted.
const ERRORS: [f64; 2] = [1e-12, 1e-10];

/// A sampled function's integral may be off by this many times its rounding noise.
const NOISE_MARGIN: f64 = 100.0;

impl Partition {
    /// The sum over the panels, with its likely error.
    fn sum(&self) -> Ball {
        let mid = self.panels().iter().fold(Double::ZERO, |sum, panel| sum + panel.integral);
        Ball { mid, radius: self.panels().iter().map(Panel::error).sum::<f64>().into() }
    }

    /// The integral, to 10 digits or more. That of a sampled function may have fewer. `vanishes`
    /// is asked whether an integral that cancels is known to be 0.
    pub fn integral(
        mut self,
        program: &Program,
        vanishes: impl FnOnce() -> Result<bool>,
    ) -> Result<Ball> {
        let (mut sum, size) = (self.sum(), self.weighed_size(program, None));
        if !size.is_finite() {
            return Err(Error::Overflow(self.names.integral.into()));
        }
        if !sum.is_within(ERRORS[0]) && sum.radius <= (ERRORS[1] * size).into() && vanishes()? {
            return Ok(Ball::default());
        }
        let is_sampled = program.is_sampled();
        for precision in Precision::ALL.into_iter().filter(|_| !is_sampled) {
            if sum.is_within(ERRORS[0]) {
                break;
            }
            match in_precision!(precision, self.summed_again(program)) {
                Ok(better) if better.radius * 2.0 < sum.radius => sum = better,
                Err(Error::Interrupted) => return Err(Error::Interrupted),
                Ok(_) if precision == Precision::Double => {}
                _ => break,
            }
        }
        let noise: f64 = self.panels().iter().map(|panel| panel.noise).sum();
        // The rounding of a sampled function may leave its integral any error, but nothing else may.
        let is_all_it_has =
            is_sampled && sum.radius <= (ERRORS[1] * size + NOISE_MARGIN * noise).into();
        if sum.is_within(ERRORS[1]) || is_all_it_has {
            Ok(sum)
        } else {
            Err(self.refusal(sum, size))
        }
    }

    fn summed_again<T: Real>(&mut self, program: &Program) -> Result<Ball> {
        Ok(self.moments(program, &Factors::<T>::one())?[0].narrowed())
    }

    fn refusal(&self, sum: Ball, size: f64) -> Error {
        let worst = self.panels().iter().max_by(|a, b| a.error().total_cmp(&b.error()));
        match worst.filter(|_| sum.radius > (ERRORS[1] * size).into()) {
            Some(Panel { kind: Kind::Extrapolated(rest, _), .. }) => {
                self.names.unresolved(super::approach::SLOW, rest.limit())
            }
            Some(panel) => {
                self.names.unresolved("is lost in rounding errors", panel.span.ends[0].high)
            }
            None => Error::Inaccurate(format!(
                "{} cancels until too few digits are left: it is within {} of 0",
                self.names.integral,
                number::rounded(sum.range().most().to_f64(), 1)
            )),
        }
    }
}
