//! The classical orthogonal polynomials: their weight functions, masses and recurrences.
//!
//! Legendre, Chebyshev and Jacobi polynomials live on t ∈ [−1, 1], which is mapped to a given
//! interval. Hermite and Laguerre polynomials have t = x. Reference: DLMF §18.3 and §18.9.

use std::f64::consts::{LN_2, PI};

use super::real::Real;
use super::{Error, Interval, Map, Recurrence, Result, limits};
use crate::number;

/// Past this, the nodes of a rule lie too close together for their weights to keep their digits.
const MAX_PARAMETER: f64 = 1e12;

/// A classical family of orthogonal polynomials, named by its weight function.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Family {
    /// 1 on [−1, 1].
    Legendre,
    /// (1 − t²)^−½ on [−1, 1].
    Chebyshev,
    /// (1 − t)^α (1 + t)^β on [−1, 1].
    #[allow(missing_docs)]
    Jacobi { alpha: f64, beta: f64 },
    /// e^(−x²) on the whole line.
    Hermite,
    /// x^α e^(−x) on [0, ∞).
    #[allow(missing_docs)]
    Laguerre { alpha: f64 },
}

impl Family {
    /// The Jacobi family, for parameters above −1.
    pub fn jacobi(alpha: f64, beta: f64) -> Result<Self> {
        Self::Jacobi { alpha, beta }.checked()
    }

    /// The generalised Laguerre family, for a parameter above −1.
    pub fn laguerre(alpha: f64) -> Result<Self> {
        Self::Laguerre { alpha }.checked()
    }

    pub(super) fn checked(self) -> Result<Self> {
        let check = |name: &str, value: f64| {
            let shown = number::exact(value);
            if value.is_nan() || value <= -1.0 {
                return Err(Error::Invalid(format!(
                    "{name} must be greater than -1 for the weight function to have a finite \
                     mass, but it is {shown}"
                )));
            }
            if value > MAX_PARAMETER {
                return Err(Error::Limit(format!(
                    "{name} = {shown} is too large: the limit is 1e12"
                )));
            }
            Ok(self)
        };
        match self {
            Self::Jacobi { alpha, beta } => check("alpha", alpha).and(check("beta", beta)),
            Self::Laguerre { alpha } => check("alpha", alpha),
            _ => Ok(self),
        }
    }

    /// The name, such as "Legendre".
    pub fn name(self) -> &'static str {
        match self {
            Self::Legendre => "Legendre",
            Self::Chebyshev => "Chebyshev",
            Self::Jacobi { .. } => "Jacobi",
            Self::Hermite => "Hermite",
            Self::Laguerre { .. } => "Laguerre",
        }
    }

    /// The weight function in the language's notation, in the named variable.
    pub fn weight_function(self, variable: &str) -> String {
        match self {
            Self::Legendre => "1".into(),
            Self::Chebyshev => format!("1/sqrt(1 - {variable}^2)"),
            Self::Jacobi { alpha, beta } => {
                let [alpha, beta] = [alpha, beta].map(number::exact);
                format!("(1 - {variable})^{alpha}*(1 + {variable})^{beta}")
            }
            Self::Hermite => format!("exp(-{variable}^2)"),
            Self::Laguerre { alpha: 0.0 } => format!("exp(-{variable})"),
            Self::Laguerre { alpha } => {
                format!("{variable}^{}*exp(-{variable})", number::exact(alpha))
            }
        }
    }

    /// The interval of a family that cannot be moved: Hermite's or Laguerre's.
    pub fn own_interval(self) -> Option<Interval> {
        match self {
            Self::Hermite => Some(Interval::LINE),
            Self::Laguerre { .. } => Some(Interval::HALF_LINE),
            _ => None,
        }
    }

    /// The map from t to x when the family is placed `on` an interval.
    pub fn map(self, on: Interval) -> Result<Map> {
        match self.own_interval() {
            Some(_) => Ok(Map::IDENTITY),
            None => Ok(Map::onto(on.finite(&format!("the {} family", self.name()))?)),
        }
    }

    /// The integral of the weight function over t. It is infinite if it exceeds the range of `f64`.
    pub fn mass(self) -> f64 {
        match self {
            Self::Legendre => 2.0,
            Self::Chebyshev => PI,
            Self::Hermite => 1.772_453_850_905_516,
            Self::Laguerre { alpha } if alpha > 1.0 => alpha * libm::tgamma(alpha),
            Self::Laguerre { alpha } => libm::tgamma(alpha + 1.0),
            Self::Jacobi { alpha, beta } if alpha + beta < 16.0 => {
                let [a, b, sum] = [alpha + 1.0, beta + 1.0, (alpha + 1.0) + (beta + 1.0)];
                libm::tgamma(a) / libm::tgamma(sum) * libm::tgamma(b) * (sum - 1.0).exp2()
            }
            Self::Jacobi { .. } => self.log_mass().exp(),
        }
    }

    /// The logarithm of [`Self::mass`], which is always finite.
    pub fn log_mass(self) -> f64 {
        match self {
            Self::Laguerre { alpha } => libm::lgamma(alpha + 1.0),
            Self::Jacobi { alpha, beta } => log_jacobi_mass(alpha + 1.0, beta + 1.0),
            _ => self.mass().ln(),
        }
    }

    /// α_k and β_k of the orthonormal recurrence in t.
    pub fn coefficients(self, k: usize) -> (f64, f64) {
        self.coefficients_in(k)
    }

    /// [`Self::coefficients`] in any precision.
    pub(super) fn coefficients_in<T: Real>(self, k: usize) -> (T, T) {
        let j = T::from((k + 1) as f64);
        match self {
            Self::Legendre => (T::ZERO, (j * j / (j * j * 4.0.into() - T::ONE)).sqrt()),
            Self::Chebyshev => (T::ZERO, if k == 0 { T::from(0.5).sqrt() } else { 0.5.into() }),
            Self::Hermite => (T::ZERO, (j * 0.5.into()).sqrt()),
            Self::Laguerre { alpha } => {
                (j + j - T::ONE + alpha.into(), (j * (j + alpha.into())).sqrt())
            }
            Self::Jacobi { alpha, beta } => {
                jacobi_coefficients(j - T::ONE, alpha.into(), beta.into())
            }
        }
    }

    /// The first `n` rows of the recurrence for the weight function w(t(x)) dx.
    pub fn recurrence(self, n: usize, on: Interval) -> Result<Recurrence> {
        let map = self.checked()?.map(on)?;
        limits::check_degree(n.saturating_sub(1))?;
        Ok(Recurrence::classical(self, n, map, self.mass() * map.scale))
    }

    /// Whether the weight function is even.
    pub(super) fn is_symmetric(self) -> bool {
        match self {
            Self::Jacobi { alpha, beta } => alpha == beta,
            Self::Laguerre { .. } => false,
            _ => true,
        }
    }
}

/// Row 0 has its own form, because the general one is 0/0 where α + β is 0 or −1.
fn jacobi_coefficients<T: Real>(k: T, alpha: T, beta: T) -> (T, T) {
    let (one, two) = (T::ONE, T::from(2.0));
    let (a, b) = (alpha + one, beta + one);
    let s = two * k + (a + b);
    if k == T::ZERO {
        return ((beta - alpha) / s, two / s * (a * b / (s + one)).sqrt());
    }
    let product = (k + one) * (k + a) * (k + b) * (k - one + (a + b));
    let diagonal = (beta - alpha) * (beta + alpha) / (s * (two * k - two + (a + b)));
    (diagonal, two / s * (product / ((s - one) * (s + one))).sqrt())
}

/// log(2^(a+b−1) B(a, b)), arranged so that the large terms of Stirling's formula cancel exactly.
fn log_jacobi_mass(a: f64, b: f64) -> f64 {
    let sum = a + b;
    let skew = (a - b) / sum;
    let main = if skew.abs() < 0.5 {
        sum / 2.0 * (-skew * skew).ln_1p() + (a - b) * skew.atanh()
    } else {
        a * (2.0 * a / sum).ln() + b * (2.0 * b / sum).ln()
    };
    let remainders = stirling_remainder(a) + stirling_remainder(b) - stirling_remainder(sum);
    main + 0.5 * (2.0 * PI * sum / (a * b)).ln() - LN_2 + remainders
}

/// log Γ(z) − ((z − ½) log z − z + ½ log 2π).
pub(super) fn stirling_remainder(z: f64) -> f64 {
    if z < 12.0 {
        return (libm::tgamma(z) * z.exp() / z.powf(z) * (z / (2.0 * PI)).sqrt()).ln();
    }
    let series = [12.0, -360.0, 1260.0, -1680.0, 1188.0, -360360.0 / 691.0, 156.0];
    series.iter().rev().fold(0.0, |sum, divisor| sum / (z * z) + 1.0 / divisor) / z
}
