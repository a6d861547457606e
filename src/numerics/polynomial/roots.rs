//! The real roots of a polynomial, each as often as its multiplicity.
//!
//! Rounding the coefficients splits a root of multiplicity m into m complex zeros, about ε^(1/m)
//! apart. Zeros that rounding cannot tell apart are therefore gathered, and become one multiple
//! root if p, p′, … all vanish, to within that rounding, where the (m − 1)-th derivative is 0.

use nalgebra::Complex;

use super::zeros::ratio;
use super::{BasisKind, Polynomial};
use crate::numerics::real::{Double, Real};
use crate::numerics::{Error, Result};

/// About a minute of work.
const MAX_DEGREE: usize = 10_000;

/// The rounding of coefficients that were typed or computed in `f64`, and then of double-double.
const ROUNDINGS: [f64; 2] = [2.0 * f64::EPSILON, 1e-27];

impl Polynomial {
    /// The real roots, ascending.
    pub fn roots(&self) -> Result<Vec<f64>> {
        let Some(lowest) = self.rounded.iter().position(|&c| c != 0.0) else {
            return Err(Error::Invalid(
                "the polynomial is 0 everywhere, so every number is a root".into(),
            ));
        };
        let at_origin = if self.basis.kind() == BasisKind::Monomial { lowest } else { 0 };
        let reduced = Self::from_precise(
            &self.basis,
            self.precise[at_origin..=self.significant_degree()].to_vec(),
        )?;
        if reduced.degree() > MAX_DEGREE {
            let degree = reduced.degree();
            return Err(Error::Limit(format!(
                "degree {degree} is too high for finding roots: the limit is {MAX_DEGREE}"
            )));
        }
        let mut roots = vec![Double::ZERO; at_origin];
        if reduced.degree() > 0 {
            let mut zeros = reduced.complex_zeros()?;
            zeros.sort_by(|a, b| a.re.total_cmp(&b.re));
            reduced.gather(&zeros, &ROUNDINGS, &mut roots)?;
        }
        let map = self.basis.map();
        let in_x = |t: Double| (map.origin() + t * map.scale).high;
        let is_rounding =
            |x: f64| self.basis.kind() != BasisKind::Monomial && x.abs() < 1e-28 * map.scale;
        let mut roots: Vec<f64> =
            roots.into_iter().map(in_x).map(|x| if is_rounding(x) { 0.0 } else { x }).collect();
        roots.sort_by(f64::total_cmp);
        Ok(roots)
    }

    /// The last coefficients of an interpolant may hold only the rounding of its data, and would
    /// add roots that the data say nothing about.
    fn significant_degree(&self) -> usize {
        let largest = self.rounded.iter().fold(0.0, |largest: f64, c| largest.max(c.abs()));
        let is_interpolant = matches!(self.basis.kind(), BasisKind::Newton(_));
        let floor = if is_interpolant { 16.0 * f64::EPSILON * largest } else { 0.0 };
        self.rounded.iter().rposition(|c| c.abs() > floor).unwrap_or(0)
    }

    /// Adds the real roots among `zeros`, at the first of the `roundings` that explains each
    /// cluster.
    fn gather(
        &self,
        zeros: &[Complex<f64>],
        roundings: &[f64],
        roots: &mut Vec<Double>,
    ) -> Result<()> {
        let Some((&rounding, finer)) = roundings.split_first() else {
            return Err(Error::Inaccurate(
                "the roots are too sensitive to the rounding of the coefficients".into(),
            ));
        };
        let vanishes = |re: f64, im: f64| self.local(Double::from(re), im).vanishes(rounding);
        let near_axis =
            |z: &Complex<f64>| self.is_real(z) || vanishes(z.re, 0.0) && vanishes(z.re, 0.6 * z.im);
        let candidates: Vec<_> = zeros.iter().copied().filter(near_axis).collect();
        let joined = |a: &Complex<f64>, b: &Complex<f64>| {
            b.re - a.re <= 1e-14 * a.re.abs() || vanishes(a.re.midpoint(b.re), 0.0)
        };
        for cluster in candidates.chunk_by(joined) {
            let (first, last) = (cluster[0].re, cluster[cluster.len() - 1].re);
            let distinct = cluster.iter().all(|z| self.is_real(z))
                && last - first > 1e-6 * first.abs().max(last.abs());
            match cluster {
                [z] => roots.push(self.polished(z.re.into())),
                _ => match self.multiple_root(cluster, rounding)? {
                    Some(root) if !distinct || finer.is_empty() => {
                        roots.extend(vec![root; cluster.len()])
                    }
                    _ => self.gather(cluster, finer, roots)?,
                },
            }
        }
        Ok(())
    }

    fn is_real(&self, z: &Complex<f64>) -> bool {
        let floor = if self.basis.kind() == BasisKind::Monomial { 0.0 } else { 1e-12 };
        z.im.abs() <= 1e-14 * z.re.abs().max(floor)
    }

    /// The root that a cluster of zeros stands for, if it does.
    fn multiple_root(&self, cluster: &[Complex<f64>], rounding: f64) -> Result<Option<Double>> {
        let mut derivatives = vec![self.clone()];
        for order in 1..cluster.len() {
            let next = derivatives[order - 1].derivative()?;
            let largest = next.rounded.iter().fold(0.0, |largest: f64, c| largest.max(c.abs()));
            derivatives.push(next.divided(largest)?);
        }
        let mean = cluster.iter().map(|z| z.re).sum::<f64>() / cluster.len() as f64;
        let root = derivatives.pop().map(|last| last.polished(mean.into()));
        Ok(root.filter(|&t| derivatives.iter().all(|p| p.local(t, 0.0).vanishes(4.0 * rounding))))
    }

    /// Newton's method from close to a simple root.
    fn polished(&self, mut t: Double) -> Double {
        for _ in 0..12 {
            let local = self.local(t, 0.0);
            let step = ratio(local.value, local.slope).re;
            if !step.is_finite() {
                break;
            }
            t = t + -step;
            if step.abs() <= 1e-15 * t.high.abs() {
                break;
            }
        }
        t
    }
}
