//! How a polynomial was made, so that its coefficients can be made again with more digits.
//!
//! A second, [`Shaken`] run moves every intermediate result by a few roundings. The two runs then
//! differ by about the error of either, as they do in the [ladder](crate::numerics::precision).

use std::any::Any;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex, PoisonError};

use super::{Basis, Polynomial, algebra, interpolation};
use crate::numerics::Result;
use crate::numerics::enclosure::{Ball, Extended, Precision, Widest};
use crate::numerics::real::Real;

/// A longer chain of operations is forgotten, since it would take memory without bound.
pub const LONGEST_CHAIN: usize = 2000;

/// A number whose last so many bits are 0, such as 2000 or 0.25, was not rounded when it was typed.
const SPARE_BITS: u32 = 12;

/// What sets a run apart from the plain one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shaken {
    Not,
    /// Each result is moved by a few of its own roundings.
    ByRounding,
    /// Each given number, such as 0.1, is moved by its rounding to `f64`, in one of several ways.
    AsTyped(u8),
}

/// Coefficients, with their errors, that come from outside the algebra of polynomials.
pub(in crate::numerics) trait Source: Send + Sync {
    /// They may have fewer digits than the `precision` has.
    fn coefficients(&self, precision: Precision) -> Result<Vec<Ball<Widest>>>;
}

impl<T: Real> Source for Vec<Ball<T>> {
    fn coefficients(&self, _: Precision) -> Result<Vec<Ball<Widest>>> {
        Ok(self.iter().map(|ball| ball.converted()).collect())
    }
}

pub enum Recipe {
    Given(Vec<f64>),
    Computed(Arc<dyn Source>),
    Interpolant(interpolation::Data),
    Sum(Polynomial, Polynomial),
    /// The first is in the product's basis.
    Product(Polynomial, Polynomial),
    Quotient(Polynomial, f64),
    /// The first, of the second.
    Composition(Polynomial, Polynomial),
    Derivative(Polynomial),
    /// The first coefficients, in another basis or the same.
    Expressed(Polynomial),
}

type Kept = Arc<dyn Any + Send + Sync>;

/// A recipe, with the results of its runs so far.
pub struct Origin {
    recipe: Option<Recipe>,
    /// Two recipes that differ are shaken differently, so that their errors do not cancel.
    seed: u64,
    pub chain: usize,
    runs: Mutex<HashMap<(u32, Option<Shaken>), Kept>>,
}

fn hashed(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// A number from 1 to 2 in size, of either sign, that looks random (Fibonacci hashing).
fn jolt(seed: u64, index: usize) -> f64 {
    let mixed = seed.wrapping_add(index as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let bits = (mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    f64::from_bits(bits & 1 << 63 | 1.0_f64.to_bits() | bits >> 11 & ((1 << 52) - 1))
}

impl Shaken {
    /// A given number in this run. Equal numbers move alike, as the two in (x − 0.1)(x − 0.1) must.
    pub fn given<T: Real>(self, number: f64) -> T {
        match self {
            Self::AsTyped(way)
                if number.to_bits().trailing_zeros() < SPARE_BITS && number.fract() != 0.0 =>
            {
                let shift = f64::EPSILON * jolt(number.abs().to_bits(), way.into());
                T::from(number) + (number * shift).into()
            }
            _ => number.into(),
        }
    }

    /// The middles of some balls in this run: anywhere within them, if it is shaken by rounding.
    pub fn within<T: Real>(self, balls: impl IntoIterator<Item = Ball<T>>) -> Vec<T> {
        let place = |(index, ball): (usize, Ball<T>)| match self {
            Self::ByRounding => ball.mid + (ball.radius * jolt(0, index)).to_real(),
            _ => ball.mid,
        };
        balls.into_iter().enumerate().map(place).collect()
    }
}

impl Origin {
    pub fn new(recipe: Recipe) -> Self {
        let (parts, numbers): (&[&Polynomial], &[f64]) = match &recipe {
            Recipe::Given(numbers) => (&[], numbers),
            Recipe::Computed(_) | Recipe::Interpolant(_) => (&[], &[]),
            Recipe::Sum(a, b) | Recipe::Product(a, b) | Recipe::Composition(a, b) => (&[a, b], &[]),
            Recipe::Quotient(a, divisor) => (&[a], std::slice::from_ref(divisor)),
            Recipe::Derivative(a) | Recipe::Expressed(a) => (&[a], &[]),
        };
        let seeds = parts.iter().map(|part| part.origin.seed ^ part.rounded[0].to_bits());
        let words: Vec<u64> = seeds.chain(numbers.iter().map(|number| number.to_bits())).collect();
        let seed = hashed((std::mem::discriminant(&recipe), words));
        let chain = parts.iter().map(|part| part.origin.chain + 1).max().unwrap_or(0);
        Self { recipe: Some(recipe), seed, chain, runs: Mutex::default() }
    }

    /// What `make` gives, which is kept under the bits of `T` and a `key`.
    pub fn kept<T: Real, V: Any + Send + Sync>(
        &self,
        key: Option<Shaken>,
        make: impl FnOnce() -> Result<V>,
    ) -> Result<Arc<V>> {
        let runs = || self.runs.lock().unwrap_or_else(PoisonError::into_inner);
        let known = runs().get(&(T::BITS, key)).cloned();
        if let Some(Ok(value)) = known.map(Arc::downcast) {
            return Ok(value);
        }
        let value = Arc::new(with_room(make)?);
        runs().insert((T::BITS, key), value.clone());
        Ok(value)
    }

    /// The coefficients in `basis`, from one run.
    pub fn run<T: Real>(&self, basis: &Basis, shaken: Shaken) -> Result<Arc<Vec<T>>> {
        self.kept::<T, _>(Some(shaken), || {
            let of = |part: &Polynomial| part.run::<T>(shaken);
            let mut coefficients = match self.recipe.as_ref().expect("it is taken only on drop") {
                Recipe::Given(numbers) => numbers.iter().map(|&c| shaken.given(c)).collect(),
                Recipe::Computed(source) => {
                    let balls = source.coefficients(Precision::of::<T>())?;
                    shaken.within(balls.into_iter().map(Ball::converted))
                }
                Recipe::Interpolant(data) => data.coefficients(basis, shaken)?,
                Recipe::Sum(a, b) => {
                    let mut sum = algebra::expressed(&of(b)?, &b.basis, basis)?;
                    sum.resize(basis.degree() + 1, T::ZERO);
                    sum.iter_mut().zip(of(a)?.iter()).for_each(|(sum, &c)| *sum += c);
                    sum
                }
                Recipe::Product(a, b) => algebra::product(&of(b)?, &b.basis, &of(a)?, basis)?,
                Recipe::Quotient(a, divisor) => {
                    let divisor: T = shaken.given(*divisor);
                    of(a)?.iter().map(|&c| c / divisor).collect()
                }
                Recipe::Composition(a, b) => {
                    algebra::composition(&of(a)?, &a.basis, &of(b)?, basis)?
                }
                Recipe::Derivative(a) => algebra::derivative(&of(a)?, &a.basis)?,
                Recipe::Expressed(a) => algebra::expressed(&of(a)?, &a.basis, basis)?,
            };
            coefficients.resize(basis.degree() + 1, T::ZERO);
            if shaken == Shaken::ByRounding {
                let unit = T::ONE.scaled(2 - i64::from(T::BITS));
                for (index, c) in coefficients.iter_mut().enumerate() {
                    *c += *c * unit * jolt(self.seed, index).into();
                }
            }
            Ok(coefficients)
        })
    }

    /// How far the coefficients move in a `shaken` run.
    pub fn shifts<T: Real>(&self, basis: &Basis, shaken: Shaken) -> Result<Vec<Extended>> {
        let (plain, moved) = (self.run::<T>(basis, Shaken::Not)?, self.run::<T>(basis, shaken)?);
        let shift = |(&a, &b): (&T, &T)| Extended::of(a - b).abs().or(Extended::INFINITY);
        Ok(plain.iter().zip(moved.iter()).map(shift).collect())
    }
}

impl Drop for Origin {
    fn drop(&mut self) {
        with_room(|| drop(self.recipe.take()));
    }
}

/// Runs a step along a chain of recipes, on a new stack if this one is nearly full.
fn with_room<R>(step: impl FnOnce() -> R) -> R {
    stacker::maybe_grow(256 << 10, 4 << 20, step)
}
