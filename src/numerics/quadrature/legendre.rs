//! Gauss–Legendre nodes and weights for large n, in O(n) and with no iteration.
//!
//! With ρ = n + ½, the nodes are x(φ) at the angles φ = πm/2ρ, where x(φ) is the inverse of the
//! non-oscillating phase of Legendre's equation, and the weights are (π/ρ) x′(φ). Tricomi's series
//! for it is x = sin φ · (1 + Σ X_k(sec²φ)/ρ^2k). Five terms give 18 digits, except at the
//! outermost nodes, which are reached by a short [march](super::march).
//!
//! Bremer, SIAM J. Sci. Comput. 39 (2017), for the phase; Bogaert, ibid. 36 (2014), for the plan.

use super::march::{Equation, State, Zero};
use super::placement::{Fan, Placement};
use crate::numerics::monitor::Task;
use crate::numerics::real::{Double, Real};
use crate::numerics::{Family, Result};

/// How many nodes at each end the series cannot give.
const OUTER: usize = 24;

/// The least n that this method serves.
pub const FROM: usize = 2 * OUTER + 2;

/// The coefficients of X_1, …, X_5, constant first.
const SERIES: [&[f64]; 5] = [
    &[-1.0 / 8.0],
    &[5.0 / 384.0, 7.0 / 96.0],
    &[-13.0 / 5120.0, 89.0 / 1280.0, -151.0 / 640.0],
    &[14921.0 / 10321920.0, 30607.0 / 430080.0, -83381.0 / 71680.0, 7219.0 / 4032.0],
    &[
        -153101.0 / 82575360.0,
        143767.0 / 2064384.0,
        -2094719.0 / 430080.0,
        6414805.0 / 258048.0,
        -578039.0 / 23040.0,
    ],
];

/// The rule with n ≥ [`FROM`] nodes.
pub struct Legendre {
    n: usize,
    fan: Fan,
    /// Σ X_k(s)/ρ^2k in powers of s.
    correction: [f64; 5],
    /// The outer nodes on the right, from the inside out.
    outer: Vec<Zero>,
}

impl Legendre {
    pub fn new(n: usize) -> Result<Self> {
        let mut correction = [0.0; 5];
        for (k, row) in (1..).zip(SERIES) {
            let power = (n as f64 + 0.5).powi(-2 * k);
            correction.iter_mut().zip(row).for_each(|(sum, c)| *sum += c * power);
        }
        let mut rule = Self { n, fan: Fan::new(n, 2 * n + 1), correction, outer: Vec::new() };
        rule.outer = rule.outer_zeros()?;
        Ok(rule)
    }

    /// x(φ) and x′(φ).
    #[inline(always)]
    fn at(&self, sin: Double, cos: Double) -> (Double, Double) {
        let s = (cos.high * cos.high).recip();
        let (mut value, mut slope) = (0.0_f64, 0.0_f64);
        for &c in self.correction.iter().rev() {
            (value, slope) = (value.mul_add(s, c), slope.mul_add(s, value));
        }
        (sin + sin.high * value, cos + cos.high * (value + 2.0 * (s - 1.0) * s * slope))
    }

    /// The march starts from the last node of the series, scaled so that its weight is x′(φ).
    fn outer_zeros(&self) -> Result<Vec<Zero>> {
        let (sin, cos) = self.fan.sin_cos(self.n - 1 - 2 * OUTER);
        let (t, weight) = self.at(sin, cos);
        let equation = Equation::new(Family::Legendre, self.n);
        let slope = (equation.sigma(t) * weight).sqrt().recip();
        let start = State { t, y: Double::ZERO, slope, exponent: 0 };
        let (mut zeros, task) = (Vec::new(), Task::start("finding the nodes", OUTER));
        equation.march(start, 1.0, OUTER, &task, |_, zero| zeros.push(zero))?;
        Ok(zeros)
    }

    fn with_outer(&self, mut values: Vec<f64>, entry: impl Fn(&Zero) -> [f64; 2]) -> Vec<f64> {
        for (i, zero) in self.outer.iter().rev().enumerate() {
            [values[i], values[self.n - 1 - i]] = entry(zero);
        }
        values
    }

    pub fn points(&self, placement: Placement) -> Result<Vec<f64>> {
        let inner = self.fan.map(
            #[inline(always)]
            |_, sin, cos| placement.pair(self.at(sin, cos).0),
        )?;
        Ok(self.with_outer(inner, |zero| placement.pair(zero.t)))
    }

    pub fn weights(&self, mass: f64) -> Result<Vec<f64>> {
        let factor = Double::PI / Double::from((2 * self.n + 1) as f64) * mass;
        let inner = self.fan.map(
            #[inline(always)]
            |_, sin, cos| [(self.at(sin, cos).1 * factor).high; 2],
        )?;
        Ok(self.with_outer(inner, |zero| {
            [libm::scalbn((zero.weight * factor).high, zero.exponent); 2]
        }))
    }
}
