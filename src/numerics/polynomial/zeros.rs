//! All complex zeros of a polynomial in its own basis and variable t, by Aberth's iteration.
//!
//! Each sweep takes O(d²). The polynomial is evaluated first in `f64` and then in double-double, so
//! that even ill-conditioned zeros are those of the coefficients as they stand.
//! Bini, Numer. Algorithms 13 (1996).

use std::f64::consts::TAU;

use nalgebra::Complex;

use super::{Polynomial, Terms};
use crate::numerics::monitor::checkpoint;
use crate::numerics::real::{Double, Real, vectorised};
use crate::numerics::{Error, Result};

const MAX_SWEEPS: usize = 2000;

/// p and p′ at a point, and Σ |c_k p_k| there, all divided by one power of 2.
pub struct Local {
    pub value: Complex<f64>,
    pub slope: Complex<f64>,
    pub size: f64,
}

impl Local {
    /// Whether moving each coefficient by this share of itself could make the value 0.
    pub fn vanishes(&self, rounding: f64) -> bool {
        self.value.l1_norm() <= rounding * self.size
    }
}

/// a/b, without the squares that would leave the range.
pub fn ratio(a: Complex<f64>, b: Complex<f64>) -> Complex<f64> {
    let size = b.l1_norm();
    (a / size) / (b / size)
}

impl Polynomial {
    /// The forward recurrence at t = `re` + i·`im`, on the parts of p_k and p′_k.
    pub(super) fn local<T: Real>(&self, re: T, im: f64) -> Local {
        vectorised(
            #[inline(always)]
            || {
                let (mut previous, mut current) =
                    ([T::ZERO; 4], [T::ONE, T::ZERO, T::ZERO, T::ZERO]);
                let mut sum = [T::from_double(self.precise[0]), T::ZERO, T::ZERO, T::ZERO];
                let (im, mut size) = (T::from(im), self.rounded[0].abs());
                for (&Terms { a, b, c }, &coefficient) in
                    self.basis.terms().iter().zip(&self.precise[1..])
                {
                    let (shifted, inverse, [p, q, r, s]) =
                        (re - b.into(), T::from(a).recip(), current);
                    let (first, second) = ([p, q, r, s], [-q, p, -s, r]);
                    let extra = [T::ZERO, T::ZERO, p, q];
                    for i in 0..4 {
                        let next = shifted * first[i]
                            + im * second[i]
                            + (extra[i] - previous[i] * c.into());
                        (previous[i], current[i]) = (first[i], next * inverse);
                        sum[i] += current[i] * T::from_double(coefficient);
                    }
                    let magnitude = current[0].to_f64().abs() + current[1].to_f64().abs();
                    size += coefficient.high.abs() * magnitude;
                    if magnitude > 1e20 {
                        let power = -magnitude.exponent();
                        [previous, current, sum] = [previous, current, sum]
                            .map(|parts| parts.map(|part| part.scaled(power)));
                        size = size.scaled(power);
                    }
                }
                let [p, q, r, s] = sum.map(T::to_f64);
                Local { value: Complex::new(p, q), slope: Complex::new(r, s), size }
            },
        )
    }

    /// The zeros in t. The leading coefficient must not be 0.
    pub(super) fn complex_zeros(&self) -> Result<Vec<Complex<f64>>> {
        let mut zeros = self.guesses();
        // Whatever the first stage leaves unfinished, the second takes on.
        self.aberth::<f64>(&mut zeros)?;
        if self.aberth::<Double>(&mut zeros)? {
            return Ok(zeros);
        }
        Err(Error::Inaccurate("the search for the roots did not converge".into()))
    }

    /// Improves the zeros until each has stopped moving or is lost in rounding, and tells whether
    /// all have.
    fn aberth<T: Real>(&self, zeros: &mut [Complex<f64>]) -> Result<bool> {
        let rounding = (8.0 * self.degree() as f64).scaled(-i64::from(T::BITS));
        let mut moving: Vec<usize> = (0..zeros.len()).collect();
        for _ in 0..MAX_SWEEPS {
            let mut still_moving = Vec::new();
            for i in moving {
                checkpoint()?;
                let z = zeros[i];
                let local = self.local(T::from(z.re), z.im);
                let others = zeros.iter().filter(|&&other| other != z);
                let repulsion: Complex<f64> =
                    others.map(|other| (z - other).inv()).filter(|push| push.is_finite()).sum();
                let step = ratio(local.value, local.slope - local.value * repulsion);
                if step.is_finite() && !local.vanishes(rounding) {
                    zeros[i] -= step;
                    if step.l1_norm() > 1e-15 * z.l1_norm() {
                        still_moving.push(i);
                    }
                }
            }
            if still_moving.is_empty() {
                return Ok(true);
            }
            moving = still_moving;
        }
        Ok(false)
    }

    /// Points on ellipses about the basis's interval, with the sizes that the upper convex hull of
    /// the logarithms of the monic coefficients predicts.
    fn guesses(&self) -> Vec<Complex<f64>> {
        let (terms, degree) = (self.basis.terms(), self.degree());
        let (centre, capacity) = match self.basis.interval() {
            Some(on) => {
                (self.basis.map().to_t(on.centre()), on.radius() / self.basis.map().scale / 2.0)
            }
            None => (terms[degree - 1].b, (terms[degree - 1].a * terms[degree - 1].c).abs().sqrt()),
        };
        let leads = terms.iter().scan(0.0, |lead, row| {
            *lead -= row.a.abs().ln();
            Some(*lead)
        });
        let logs: Vec<f64> = std::iter::once(0.0)
            .chain(leads)
            .zip(&self.rounded)
            .map(|(lead, c)| lead + c.abs().ln())
            .collect();
        let mut radii = Vec::with_capacity(degree);
        let mut k = degree;
        while k > 0 {
            let growth = |j: usize| (logs[j] - logs[k]) / (k - j) as f64;
            let next = (0..k).reduce(|a, b| if growth(b) > growth(a) { b } else { a }).unwrap_or(0);
            radii.resize(
                degree - next,
                growth(next).exp().max(capacity * (1.0 + 2.0 / degree as f64)).clamp(1e-280, 1e280),
            );
            k = next;
        }
        // Steps of the golden angle spread the points of every ellipse, and never along the real
        // axis.
        let point = |(i, radius): (usize, f64)| {
            let (sin, cos) = (TAU * 0.618_033_988_75 * i as f64 + 0.7).sin_cos();
            let focal = capacity * capacity / radius;
            Complex::new(centre + (radius + focal) * cos, (radius - focal) * sin)
        };
        radii.into_iter().enumerate().map(point).collect()
    }
}
