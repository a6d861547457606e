//! A polynomial's values by its basis's recurrence, each with as many digits as it needs.

use std::sync::Arc;

use super::recipe::Shaken;
use super::{Polynomial, Terms};
use crate::number;
use crate::numerics::enclosure::{Ball, Extended, Precision, Range, in_precision};
use crate::numerics::monitor::checkpoint;
use crate::numerics::real::{Double, Real};
use crate::numerics::{Error, Result};

/// Points evaluated side by side: enough to hide the latency of the recurrence.
const LANES: usize = 32;

/// The same for the last points: one vector's worth.
const FEW: usize = 4;

/// The points whose values are found together, in each precision that they need.
const BLOCK: usize = 1024;

/// What a p_k may lose at the bottom of the range of `f64`.
const UNDERFLOW: f64 = 1e-321;

/// The bound on the relative error at which a value is taken. The error is usually far below it.
const ACCURATE: f64 = 1e-11;

/// What it takes to evaluate a polynomial in `T`.
pub struct Expansion<T> {
    /// The recurrence, with 1/a in place of a.
    pub rows: Vec<Terms<T>>,
    /// Those of p_k/p_0.
    pub coefficients: Vec<T>,
    /// For each term, its error over the size of what makes up p_k/p_0.
    pub errors: Vec<Extended>,
}

impl<T: Real> Expansion<T> {
    pub fn new(polynomial: &Polynomial, balls: Vec<Ball<T>>) -> Self {
        let invert = |row: Terms<T>| Terms { a: row.a.recip(), ..row };
        let constant = polynomial.basis.constant();
        // A recurrence gathers about k roundings inside its interval, and up to k² at the ends.
        let error = |(k, ball): (usize, &Ball<T>)| {
            let roundings = 2.0 + (k as f64).powf(1.5);
            (ball.radius + ball.size() * Extended::power_of_two(-i64::from(T::BITS)) * roundings)
                * constant
        };
        let mut errors: Vec<Extended> = balls.iter().enumerate().map(error).collect();
        if !T::UNBOUNDED {
            errors[0] = balls
                .iter()
                .fold(errors[0], |error, ball| error + ball.size() * constant * UNDERFLOW);
        }
        let rows = polynomial.basis.terms_in().into_iter().map(invert).collect();
        Self {
            rows,
            coefficients: balls.iter().map(|ball| ball.mid * constant.into()).collect(),
            errors,
        }
    }

    /// The values at `t`, and their errors, which are added up in the cheaper type `S`.
    #[inline(always)]
    fn forward<S: Real, const N: usize>(
        &self,
        t: [T; N],
        errors: &[S],
        size: impl Fn(T) -> S,
    ) -> ([T; N], [S; N]) {
        let (mut previous, mut current) = ([T::ZERO; N], [T::ONE; N]);
        let (mut sums, mut bounds) = ([self.coefficients[0]; N], [errors[0]; N]);
        let terms = self.coefficients[1..].iter().zip(&errors[1..]);
        for (&Terms { a: inverse, b, c }, (&coefficient, &error)) in self.rows.iter().zip(terms) {
            let (near, far, weight) = (size(b), size(c), error * size(inverse));
            // For the textbook families, 1/a and c/a are simpler fractions than a and c.
            let back = -(c * inverse);
            for i in 0..N {
                let parts = (size(t[i]) + near).mul_add(size(current[i]), far * size(previous[i]));
                bounds[i] = weight.mul_add(parts, bounds[i]);
                let next = ((t[i] - b) * inverse).mul_add(current[i], back * previous[i]);
                (previous[i], current[i]) = (current[i], next);
                sums[i] = coefficient.mul_add(next, sums[i]);
            }
        }
        (sums, bounds)
    }

    /// The values at some `t`.
    fn values(&self, t: &[T]) -> Result<Vec<Ball<T>>> {
        let mut values = Vec::with_capacity(t.len());
        if T::UNBOUNDED {
            let errors: Vec<T> = self.errors.iter().map(|error| error.to_real()).collect();
            for &t in t {
                checkpoint()?;
                let ([mid], [error]) = self.forward([t], &errors, T::abs);
                values.push(Ball { mid, radius: Extended::of(error).or(Extended::INFINITY) });
            }
            return Ok(values);
        }
        checkpoint()?;
        let errors: Vec<f64> = self.errors.iter().map(|error| error.to_f64()).collect();
        let size = |value: T| value.to_f64().abs();
        T::vectorised(
            #[inline(always)]
            || {
                let (blocks, rest) = t.as_chunks::<LANES>();
                for &block in blocks {
                    let (mids, errors) = self.forward(block, &errors, size);
                    values.extend(
                        (0..LANES).map(|i| Ball { mid: mids[i], radius: errors[i].into() }),
                    );
                }
                for few in rest.chunks(FEW) {
                    let block: [T; FEW] = std::array::from_fn(|i| few[i.min(few.len() - 1)]);
                    let (mids, errors) = self.forward(block, &errors, size);
                    values.extend(
                        (0..few.len()).map(|i| Ball { mid: mids[i], radius: errors[i].into() }),
                    );
                }
            },
        );
        Ok(values)
    }
}

impl Polynomial {
    pub(super) fn expansion<T: Real>(&self) -> Result<Arc<Expansion<T>>> {
        self.origin.kept::<T, _>(None, || {
            let balls = match T::BITS > f64::MANTISSA_DIGITS {
                true => self.balls_of_coefficients()?,
                false => self
                    .balls_of_coefficients::<Double>()?
                    .iter()
                    .map(|ball| ball.converted())
                    .collect(),
            };
            Ok(Expansion::new(self, balls))
        })
    }

    /// The expansion of what a run that is `shaken` adds to the polynomial.
    pub(super) fn change<T: Real>(&self, shaken: Shaken) -> Result<Expansion<T>> {
        let (plain, moved) = (self.run::<T>(Shaken::Not)?, self.run::<T>(shaken)?);
        Ok(Expansion::new(
            self,
            plain.iter().zip(moved.iter()).map(|(&a, &b)| Ball::exact(b - a)).collect(),
        ))
    }

    /// The values at points that have errors of their own.
    pub(in crate::numerics) fn balls<T: Real>(&self, points: &[Ball<T>]) -> Result<Vec<Ball<T>>> {
        let (expansion, map) = (self.expansion::<T>()?, self.basis.map());
        let (origin, inverse) = (T::from_double(map.origin()), T::from(map.scale).recip());
        let t: Vec<T> = T::vectorised(
            #[inline(always)]
            || points.iter().map(|x| (x.mid - origin) * inverse).collect(),
        );
        let mut values = expansion.values(&t)?;
        // The slope is taken over a step that stands clear of the rounding.
        let least = Extended::power_of_two(-i64::from(T::BITS / 2));
        let step = |i: usize| points[i].radius.max((points[i].size() + map.scale.into()) * least);
        if points.iter().any(|point| !point.radius.is_zero()) {
            let moved: Vec<T> =
                (0..t.len()).map(|i| t[i] + step(i).to_real::<T>() * inverse).collect();
            for (i, (value, moved)) in values.iter_mut().zip(expansion.values(&moved)?).enumerate()
            {
                let rise = Extended::of(moved.mid - value.mid).abs() * 2.0;
                value.radius = value.radius + rise * (points[i].radius / step(i));
            }
        }
        for (value, point) in values.iter_mut().zip(points) {
            if point.is_undefined() {
                *value = *point;
            } else if !(value.size() + value.radius + point.radius).is_finite() {
                *value = Ball { mid: T::ZERO, radius: self.majorant(point.range())[0] };
            }
        }
        Ok(values)
    }

    fn narrowed<T: Real>(&self, points: &[f64]) -> Result<Vec<(Ball, f64)>> {
        let points: Vec<Ball<T>> = points.iter().map(|&x| Ball::exact(x.into())).collect();
        Ok(self
            .balls(&points)?
            .into_iter()
            .map(|ball| (ball.narrowed(), ball.mid.to_f64()))
            .collect())
    }

    /// Writes the values at the points.
    pub(super) fn fill(&self, points: &[f64], values: &mut [f64]) -> Result<()> {
        points
            .chunks(BLOCK)
            .zip(values.chunks_mut(BLOCK))
            .try_for_each(|(points, values)| self.fill_block(points, values))
    }

    fn fill_block(&self, points: &[f64], values: &mut [f64]) -> Result<()> {
        let map = self.basis.map();
        let mut open = Vec::new();
        // Terms in powers or in Newton's products cancel, where those in an orthogonal basis do not.
        if self.basis.is_orthogonal() {
            let t: Vec<f64> = points.iter().map(|&x| map.to_t(x)).collect();
            for (i, Ball { mid, radius }) in
                self.expansion::<f64>()?.values(&t)?.into_iter().enumerate()
            {
                values[i] = mid;
                let is_accurate = radius.to_f64() <= ACCURATE * mid.abs() && mid.is_finite();
                open.extend((!is_accurate).then_some(i));
            }
        } else {
            open.extend(0..points.len());
        }
        open.iter()
            .filter(|&&i| !points[i].is_finite())
            .for_each(|&i| values[i] = self.limit(points[i]));
        open.retain(|&i| points[i].is_finite());
        let mut doubtful: Vec<(usize, Ball)> = Vec::new();
        for precision in Precision::ALL {
            if open.is_empty() {
                return Ok(());
            }
            let places: Vec<f64> = open.iter().map(|&i| points[i]).collect();
            let balls = match in_precision!(precision, self.narrowed(&places)) {
                Err(Error::Limit(_) | Error::Inaccurate(_)) if !doubtful.is_empty() => break,
                balls => balls?,
            };
            doubtful.clear();
            for (&i, (ball, near)) in open.iter().zip(balls) {
                values[i] =
                    if ball.mid.high.is_normal() || near.is_infinite() { near } else { 0.0 };
                doubtful
                    .extend((!ball.is_within(ACCURATE) && near.is_finite()).then_some((i, ball)));
            }
            open = doubtful.iter().map(|point| point.0).collect();
        }
        for (i, ball) in doubtful {
            let name = format!("the polynomial's value at x = {}", number::rounded(points[i], 6));
            values[i] = ball.justified(&name)?;
        }
        Ok(())
    }

    /// The value at an `x` that is not finite.
    fn limit(&self, x: f64) -> f64 {
        let Some(degree) = self.rounded.iter().rposition(|&c| c != 0.0).filter(|&k| k > 0) else {
            return if x.is_nan() { x } else { self.rounded[0] * self.basis.constant() };
        };
        let signs = self.basis.terms()[..degree].iter().map(|row| (x / row.a).signum());
        signs.product::<f64>() * self.rounded[degree] * f64::INFINITY
    }

    /// Bounds on |p| and |p′| over a range, from the recurrence with all its signs made positive.
    /// They are tight only far from the basis's interval.
    pub(in crate::numerics) fn majorant(&self, x: Range) -> [Extended; 2] {
        let map = self.basis.map();
        let Ok(expansion) = self.expansion::<f64>() else { return [Extended::INFINITY; 2] };
        let offsets = Range::between(x.low - map.centre.into(), x.high - map.centre.into());
        let t = (offsets.most() + map.residue.abs().into()) / map.scale.into();
        let size = |k: usize| Extended::from(expansion.coefficients[k].abs()) + expansion.errors[k];
        let (mut previous, mut current) = ([Extended::ZERO; 2], [Extended::ONE, Extended::ZERO]);
        let mut sums = [size(0), Extended::ZERO];
        for (k, &Terms { a: inverse, b, c }) in expansion.rows.iter().enumerate() {
            let next = |i: usize, own: Extended| {
                ((t + b.abs().into()) * current[i] + previous[i] * c.abs() + own) * inverse.abs()
            };
            (previous, current) = (current, [next(0, Extended::ZERO), next(1, current[0])]);
            sums = [0, 1].map(|i| sums[i] + size(k + 1) * current[i]);
        }
        [sums[0], sums[1] / map.scale.into()]
    }
}
