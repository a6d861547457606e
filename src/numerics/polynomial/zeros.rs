//! All complex zeros of a polynomial in its own basis and variable t, by Aberth's iteration.
//!
//! Each sweep takes O(d²). Bini, Numer. Algorithms 13 (1996).

use std::f64::consts::TAU;

use nalgebra::Complex;

use super::values::Expansion;
use super::{Polynomial, Terms};
use crate::numerics::Result;
use crate::numerics::enclosure::Extended;
use crate::numerics::monitor::checkpoint;
use crate::numerics::real::Real;

/// A zero of multiplicity m gains only a share 2/m of its distance in a sweep.
const MAX_SWEEPS: usize = 2000;

/// A step below this share of a zero no longer changes it.
const STILL: f64 = 1e-15;

/// p and p′ at a point, and the rounding error of p, all divided by one power of 2.
pub struct Local {
    pub value: Complex<f64>,
    pub slope: Complex<f64>,
    pub error: f64,
    /// That power.
    pub unit: Extended,
}

/// a/b, without the squares that would leave the range.
pub fn ratio(a: Complex<f64>, b: Complex<f64>) -> Complex<f64> {
    let size = b.l1_norm();
    (a / size) / (b / size)
}

impl<T: Real> Expansion<T> {
    /// The forward recurrence at t = `re` + i·`im`, on the parts of p_k and p′_k.
    pub fn local(&self, re: T, im: f64) -> Local {
        match T::UNBOUNDED {
            true => self.local_with(re, im, T::abs),
            false => self.local_with(re, im, |value| value.to_f64().abs()),
        }
    }

    /// The sizes of the terms are added up in the cheaper type `S`.
    fn local_with<S: Real>(&self, re: T, im: f64, abs: impl Fn(T) -> S) -> Local {
        /// The size at which the parts are scaled back to 1.
        const LARGE: f64 = 1e20;
        T::vectorised(
            #[inline(always)]
            || {
                let (mut previous, mut current) =
                    ([T::ZERO; 4], [T::ONE, T::ZERO, T::ZERO, T::ZERO]);
                let mut sum = [self.coefficients[0], T::ZERO, T::ZERO, T::ZERO];
                let (im, mut error, mut scaled_by) = (T::from(im), self.errors[0], 0);
                let size = |parts: &[T; 4]| abs(parts[0]) + abs(parts[1]);
                let reach = abs(re) + abs(im);
                for (k, &Terms { a: inverse, b, c }) in self.rows.iter().enumerate() {
                    let (shifted, [p, q, r, s]) = (re - b, current);
                    let terms = (reach + abs(b)) * size(&current) + abs(c) * size(&previous);
                    let terms = terms * abs(inverse);
                    let (second, extra) = ([-q, p, -s, r], [T::ZERO, T::ZERO, p, q]);
                    for i in 0..4 {
                        let next =
                            shifted * current[i] + im * second[i] + (extra[i] - previous[i] * c);
                        (previous[i], current[i]) = (current[i], next * inverse);
                        sum[i] += current[i] * self.coefficients[k + 1];
                    }
                    error = error + self.errors[k + 1] * Extended::of(terms);
                    if !T::UNBOUNDED && terms > LARGE.into() {
                        let power = -terms.to_f64().exponent();
                        [previous, current, sum] = [previous, current, sum]
                            .map(|parts| parts.map(|part| part.scaled(power)));
                        (error, scaled_by) =
                            (error * Extended::power_of_two(power), scaled_by - power);
                    }
                }
                let sum = sum.map(Extended::of);
                let unit = sum.iter().fold(error, |most, part| most.max(part.abs()));
                let [p, q, r, s] = sum.map(|part| (part / unit).to_f64());
                let (value, slope) = (Complex::new(p, q), Complex::new(r, s));
                let error = (error / unit).to_f64();
                Local { value, slope, error, unit: unit * Extended::power_of_two(scaled_by) }
            },
        )
    }

    /// Improves the zeros that are `moving`, until each has stopped or is lost in rounding.
    pub fn aberth(&self, zeros: &mut [Complex<f64>], mut moving: Vec<usize>) -> Result<()> {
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
                if step.is_finite() && local.value.l1_norm() > local.error {
                    zeros[i] -= step;
                    if step.l1_norm() > STILL * z.l1_norm() {
                        still_moving.push(i);
                    }
                }
            }
            moving = still_moving;
        }
        Ok(())
    }
}

impl Polynomial {
    /// Points on ellipses about the basis's interval, with the sizes that the upper convex hull of
    /// the logarithms of the monic coefficients predicts.
    pub(super) fn guesses(&self, sizes: impl Iterator<Item = Extended>) -> Vec<Complex<f64>> {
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
            .zip(sizes)
            .map(|(lead, size)| lead + size.ln())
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
