//! The law of Q = r + Σ (b_j + s_j Z_j)²: a weighted sum of non-central chi-squares.
//!
//! With C the cumulant generating function of Q − r, a tail probability at x is the integral of
//! exp h(s) / 2πi up a vertical line, where h(s) = C(s) − sx − ln ±s. The line lies right of 0 for the
//! upper tail, and left for the lower. It is bent into the path of steepest descent through the saddle
//! of h, on which nothing cancels and the trapezoid rule converges geometrically. So far tails are
//! right in the relative sense. A saddle gives its x in closed form, and so a quantile is found by
//! moving the saddle. Reference: Rice, SIAM J. Sci. Stat. Comput. 1 (1980).

use std::f64::consts::{PI, TAU};

use nalgebra::{Complex, ComplexField};

use super::monitor::checkpoint;
use super::{Error, Result};
use crate::number;

/// The path is followed until its integrand has fallen by e^(−REACH²/2).
const REACH: f64 = 8.5;
const FIRST_STEP: f64 = 0.25;
const HALVINGS: usize = 7;
const MAX_ITERATIONS: usize = 60;

/// The logarithm of the greatest distance between a saddle and its pole, and minus that of the least.
const FARTHEST: f64 = 700.0;

/// The law of r + Σ (b_j + s_j Z_j)², for independent standard normal Z_j.
///
/// ```
/// use orthofit::numerics::SquaredNormals;
///
/// let chi_square = SquaredNormals::new([(1.0, 0.0)], 0.0);
/// assert!((chi_square.quantile(0.95)? - 3.841_458_820_694_124).abs() < 1e-11);
/// # Ok::<(), orthofit::numerics::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SquaredNormals {
    /// s_j² and b_j², in units of the largest s_j².
    terms: Vec<(f64, f64)>,
    unit: f64,
    remainder: f64,
}

impl SquaredNormals {
    /// The law for these pairs (s_j², b_j), and this r.
    pub fn new(terms: impl IntoIterator<Item = (f64, f64)>, mut remainder: f64) -> Self {
        let mut terms: Vec<_> = terms.into_iter().map(|(s2, b)| (s2, b * b)).collect();
        // Beside so large an offset, the noise changes no digit of any quantile.
        terms.retain(|&(variance, offset)| {
            let is_random = variance > 0.0 && variance > 1e-40 * offset;
            remainder += if is_random { 0.0 } else { offset };
            is_random
        });
        let unit = terms.iter().map(|term| term.0).fold(0.0, f64::max);
        terms.iter_mut().for_each(|term| *term = (term.0 / unit, term.1 / unit));
        Self { terms, unit, remainder }
    }

    /// Fails unless this is a probability that has a quantile.
    pub(super) fn check(probability: f64) -> Result<()> {
        if 0.0 < probability && probability < 1.0 {
            return Ok(());
        }
        Err(Error::Invalid(format!(
            "a quantile needs a probability strictly between 0 and 1, such as 0.95, but this is {}",
            number::exact(probability)
        )))
    }

    /// E Q.
    pub fn mean(&self) -> f64 {
        self.remainder + self.unit * self.terms.iter().map(|(s2, b2)| s2 + b2).sum::<f64>()
    }

    /// The value that Q stays below with this probability, to about 12 digits.
    pub fn quantile(&self, probability: f64) -> Result<f64> {
        Self::check(probability)?;
        if self.terms.is_empty() {
            return Ok(self.remainder);
        }
        let (upper, goal) = tail_of(probability);
        let mut place = self.rough_place(upper, goal);
        if place.abs() > FARTHEST - 5.0 {
            return Err(Error::Limit("this quantile is too far out in the tail to compute".into()));
        }
        for _ in 0..MAX_ITERATIONS {
            let saddle = Saddle::new(&self.terms, upper, place);
            let (log_tail, rate) = saddle.tail()?;
            // Newton's step in x, which is accurate once it is small.
            let miss = log_tail - goal;
            let step = if upper { miss / rate } else { -miss / rate };
            if miss.abs() < 1e-7 {
                let quantile = self.remainder + self.unit * (saddle.x + step);
                let overflow = || Error::Overflow("this quantile".into());
                return Some(quantile).filter(|q| q.is_finite()).ok_or_else(overflow);
            }
            place -= (miss / (rate * saddle.speed)).clamp(-1.0, 1.0);
        }
        Err(unsettled())
    }

    /// P(Q ≤ `value`).
    pub fn probability(&self, value: f64) -> Result<f64> {
        if self.terms.is_empty() || value <= self.remainder {
            return Ok(f64::from(self.terms.is_empty() && value >= self.remainder));
        }
        let (upper, x) = (value > self.mean(), (value - self.remainder) / self.unit);
        let place = self.place(upper, 1e-12, |saddle| (saddle.x > x) == upper);
        let tail = Saddle::new(&self.terms, upper, place).tail()?.0.exp();
        Ok(if upper { 1.0 - tail } else { tail })
    }

    /// Values of Q, ascending, and its density there, from about the quantile `sliver` to 1 − `sliver`.
    /// There are none if Q is constant.
    pub fn density(&self, sliver: f64) -> Result<(Vec<f64>, Vec<f64>)> {
        const POINTS: usize = 150;
        let reach = (sliver.recip() - 1.0).ln();
        let mut curve = Vec::new();
        for k in (0..=POINTS).filter(|_| !self.terms.is_empty()) {
            let odds = (reach * (2.0 * k as f64 / POINTS as f64 - 1.0)).exp();
            let (upper, goal) = tail_of(odds / (1.0 + odds));
            let saddle = Saddle::new(&self.terms, upper, self.rough_place(upper, goal));
            let (log_tail, rate) = saddle.tail()?;
            curve.push((self.remainder + self.unit * saddle.x, log_tail.exp() * rate / self.unit));
        }
        curve.sort_by(|a, b| a.0.total_cmp(&b.0));
        Ok(curve.into_iter().unzip())
    }

    /// Where the saddle-point approximation puts a tail with the logarithm `goal`.
    fn rough_place(&self, upper: bool, goal: f64) -> f64 {
        self.place(upper, 1e-3, |saddle| saddle.height - (TAU * saddle.curvature).ln() / 2.0 < goal)
    }

    /// The last place, to within `gap`, whose saddle has a tail that `is_small`.
    fn place(&self, upper: bool, gap: f64, is_small: impl Fn(&Saddle) -> bool) -> f64 {
        let (mut low, mut high) = (-FARTHEST, FARTHEST);
        while high - low > gap {
            let middle = low.midpoint(high);
            let is_small = is_small(&Saddle::new(&self.terms, upper, middle));
            *if is_small { &mut low } else { &mut high } = middle;
        }
        low
    }
}

/// Whether to work with the upper tail, and the logarithm of the tail's probability. Nearer the
/// median, an upper saddle could have its x below 0, where the law gives no hint of the way back.
fn tail_of(probability: f64) -> (bool, f64) {
    let upper = probability > 0.85;
    (upper, if upper { 1.0 - probability } else { probability }.ln())
}

fn unsettled() -> Error {
    Error::Inaccurate("the integral for this quantile does not converge".into())
}

/// A saddle s of h. Around it, h(s(1 + w)) − h(s) is a sum of terms that all vanish to second order.
struct Saddle {
    s: f64,
    x: f64,
    /// ln(|s| exp h(s)).
    height: f64,
    /// s² h″(s).
    curvature: f64,
    /// How fast x moves with the place.
    speed: f64,
    /// For each term, the inverse of its pole in w, and the strength of its offset.
    terms: Vec<(f64, f64)>,
}

impl Saddle {
    /// The saddle at a `place` on a logarithmic scale, along which the tail grows from 0 to 1.
    fn new(law: &[(f64, f64)], upper: bool, place: f64) -> Self {
        // The upper saddle lies between 0 and the pole at ½, and keeps its distance from both in full.
        let (s, slack) = match upper {
            true => (0.5 / (1.0 + place.exp()), 1.0 / (1.0 + (-place).exp())),
            false => (-(-place).exp(), 1.0),
        };
        let (mut reach, mut height, mut curvature, mut terms) = (-1.0, 1.0, 1.0, Vec::new());
        for &(variance, offset) in law {
            let gap =
                if upper { 1.0 - variance + variance * slack } else { 1.0 - 2.0 * variance * s };
            let (pole, strength) = (2.0 * variance * s / gap, offset / gap * (s / gap));
            reach += pole / 2.0 + strength;
            height -= gap.ln() / 2.0 + pole / 2.0 + strength * pole * gap;
            curvature += pole * (pole / 2.0 + 2.0 * strength);
            terms.push((pole, strength));
        }
        // An overflow lies far out in the tail.
        let height = if height.is_nan() { f64::NEG_INFINITY } else { height };
        Self { s, x: reach / s, height, curvature, speed: curvature * slack / s.abs(), terms }
    }

    /// h(s(1 + w)) − h(s), and its derivative.
    fn descent(&self, w: Complex<f64>) -> (Complex<f64>, Complex<f64>) {
        let (mut value, mut slope) = (w - (1.0 + w).ln(), w / (1.0 + w));
        for &(pole, strength) in &self.terms {
            let z = w * pole;
            let ratio = z / (1.0 - z);
            value += w * ratio * strength - ((1.0 - z).ln() + z) / 2.0;
            slope += ratio * (pole / 2.0 + (2.0 + ratio) * strength);
        }
        (value, slope)
    }

    /// The logarithm of the tail's probability at x, and the density there divided by that probability.
    fn tail(&self) -> Result<(f64, f64)> {
        let mut known = f64::NAN;
        for halving in 0..HALVINGS {
            checkpoint()?;
            let Some((tail, density)) = self.integrals(FIRST_STEP / f64::from(1 << halving)) else {
                continue;
            };
            if (tail - known).abs() < 1e-11 * tail {
                return Ok((self.height + (tail / PI).ln(), self.s.abs() * density / tail));
            }
            known = tail;
        }
        Err(unsettled())
    }

    /// The imaginary parts of ∫ e^h dw and ∫ e^h (1 + w) dw along the upper half of the path, on which
    /// h falls by u²/2. `None` if steps of this length in u lose the path.
    fn integrals(&self, step: f64) -> Option<(f64, f64)> {
        let (mut w, mut tangent) =
            (Complex::new(0.0, 0.0), Complex::new(0.0, self.curvature.sqrt().recip()));
        let (mut tail, mut density) = (0.0, 0.0);
        for u in (1..).map(|k| f64::from(k) * step).take_while(|&u| u < REACH) {
            w += tangent * step;
            (0..MAX_ITERATIONS).find(|_| {
                let (value, slope) = self.descent(w);
                let correction = (value + u * u / 2.0) / slope;
                (w, tangent) = (w - correction, -u / slope);
                correction.norm_sqr() < 1e-16 * w.im * w.im
            })?;
            if w.im <= 0.0 {
                return None;
            }
            let weight = step * u * (-u * u / 2.0).exp();
            (tail, density) = (tail + weight * w.im, density + weight * w.im * (1.0 + w.re));
        }
        Some((tail, density))
    }
}
