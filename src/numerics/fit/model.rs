//! Which polynomials a fit may choose among.

use std::collections::HashSet;

use crate::number::{counted, exact};
use crate::numerics::{Error, Result, limits};

/// The powers of x in a fit, and a penalty on their coefficients.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    powers: Vec<usize>,
    ridge: f64,
}

impl Model {
    /// All the powers up to `degree`.
    pub fn degree(degree: usize) -> Result<Self> {
        Ok(Self { powers: (0..=limits::check_degree(degree)?).collect(), ridge: 0.0 })
    }

    /// These powers alone, in any order.
    pub fn with_powers(mut powers: Vec<usize>) -> Result<Self> {
        powers.sort_unstable();
        let highest =
            powers.last().ok_or(Error::Invalid("a fit needs at least one power".into()))?;
        limits::check_degree(*highest)?;
        if let Some(pair) = powers.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(Error::Invalid(format!("the power {} is listed twice", pair[0])));
        }
        Ok(Self { powers, ridge: 0.0 })
    }

    /// Adds `ridge`·Σ c_k² to the sum of squares, over the coefficients of x, x², ….
    pub fn with_ridge(self, ridge: f64) -> Result<Self> {
        if (0.0..f64::INFINITY).contains(&ridge) {
            return Ok(Self { ridge, ..self });
        }
        Err(Error::Invalid(format!(
            "ridge must be finite and not negative, but it is {}",
            exact(ridge)
        )))
    }

    /// The powers, ascending.
    pub fn powers(&self) -> &[usize] {
        &self.powers
    }

    /// The degree: the highest power.
    pub fn highest(&self) -> usize {
        self.powers[self.powers.len() - 1]
    }

    /// The weight of the penalty, which is 0 for plain least squares.
    pub fn ridge(&self) -> f64 {
        self.ridge
    }

    /// Whether this power is in.
    pub fn has(&self, power: usize) -> bool {
        self.powers.binary_search(&power).is_ok()
    }

    /// Whether no power below the highest is left out.
    pub fn is_complete(&self) -> bool {
        self.powers.len() == self.highest() + 1
    }

    /// How many of the points these powers can tell apart, counted no further than `enough`.
    /// Powers that are all even or all odd see no sign, and without a constant none sees 0.
    pub(super) fn distinct(&self, x: &[f64], enough: usize) -> usize {
        let mut seen = HashSet::new();
        for key in x.iter().filter_map(|&x| self.key(x)) {
            if seen.insert(key) && seen.len() >= enough {
                break;
            }
        }
        seen.len()
    }

    /// The same for points that the powers cannot tell apart.
    pub(super) fn key(&self, x: f64) -> Option<u64> {
        // Adding 0 makes −0 the same as 0.
        let key = if self.ignores_sign() { x.abs() } else { x + 0.0 };
        (x != 0.0 || self.has(0)).then_some(key.to_bits())
    }

    fn ignores_sign(&self) -> bool {
        self.highest() > 0 && self.powers.iter().all(|power| power % 2 == self.powers[0] % 2)
    }

    pub(super) fn check_determined(&self, x: &[f64]) -> Result<()> {
        let needed = self.powers.len();
        let distinct = self.distinct(x, needed);
        if distinct >= needed || self.ridge > 0.0 {
            return Ok(());
        }
        let there = if distinct == 1 { "is 1".into() } else { format!("are {distinct}") };
        Err(Error::Invalid(if self.is_complete() {
            format!(
                "degree {} needs {needed} distinct values of x, but there {there}: the \
                     highest possible degree is {}",
                needed - 1,
                distinct - 1
            )
        } else {
            let of = if self.ignores_sign() { "|x|" } else { "x" };
            let other = if self.has(0) { "" } else { " other than 0" };
            format!(
                "these powers need {} of {of}{other}, but there {there}",
                counted(needed, "distinct value")
            )
        }))
    }
}
