//! The zeros of a classical orthogonal polynomial in O(n), by following its differential equation.
//!
//! Every family solves σy″ + τy′ + λy = 0, with σ quadratic and τ linear, so its Taylor
//! coefficients at any point obey a three-term recurrence. The march takes Taylor steps too short
//! to hold two zeros, and solves for a zero wherever y changes sign. A step is right to about
//! 1e-25, so a hundred million of them leave no trace in `f64`. The Gauss weight at a zero is
//! proportional to 1/(σy′²), which is accurate in the relative sense however small it is.
//!
//! Glaser, Liu and Rokhlin, SIAM J. Sci. Comput. 29 (2007).

use super::Rule;
use super::placement::Placement;
use crate::numerics::monitor::Task;
use crate::numerics::real::{Double, Real, vectorised};
use crate::numerics::{Error, Family, Result, limits};

/// The length of a step in radians of the local oscillation: less than π.
const REACH: f64 = 2.9;

/// REACH^k/k! is below 1e-25 from here on.
const TERMS: usize = 37;

/// And below 1e-9 from here on, so that the later terms need only `f64`.
const PRECISE_TERMS: usize = 20;

const PARALLEL_FROM: usize = 4096;

/// The equation of a family's polynomial of degree n.
#[derive(Clone, Copy)]
pub struct Equation {
    n: usize,
    /// The coefficients of 1, t and t².
    sigma: [f64; 3],
    /// The coefficients of 1 and t.
    tau: [Double; 2],
}

/// A solution at a point: y and y′, both divided by 2^`exponent`.
#[derive(Clone, Copy)]
pub struct State {
    pub t: Double,
    pub y: Double,
    pub slope: Double,
    pub exponent: i32,
}

/// A zero, whose weight is proportional to `weight`·2^`exponent`.
pub struct Zero {
    pub t: Double,
    pub weight: Double,
    pub exponent: i32,
}

impl Equation {
    pub fn new(family: Family, n: usize) -> Self {
        let jacobi = |alpha: f64, beta: f64| {
            ([1.0, 0.0, -1.0], [Double::sum(beta, -alpha), -(Double::sum(alpha, beta) + 2.0)])
        };
        let (sigma, tau) = match family {
            Family::Legendre => jacobi(0.0, 0.0),
            Family::Chebyshev => jacobi(-0.5, -0.5),
            Family::Jacobi { alpha, beta } => jacobi(alpha, beta),
            Family::Hermite => ([1.0, 0.0, 0.0], [Double::ZERO, Double::from(-2.0)]),
            Family::Laguerre { alpha } => {
                ([0.0, 1.0, 0.0], [Double::sum(alpha, 1.0), -Double::ONE])
            }
        };
        Self { n, sigma, tau }
    }

    #[inline(always)]
    pub fn sigma(&self, t: Double) -> Double {
        match self.sigma {
            [_, _, 0.0] => t * self.sigma[1] + self.sigma[0],
            _ => (t + 1.0) * (-t + 1.0),
        }
    }

    /// σ′ and τ at `t`. The k-th derivative of y solves the equation with τ + kσ′ and λ_k.
    #[inline(always)]
    fn drift(&self, t: Double) -> (Double, Double) {
        (t.times(2.0 * self.sigma[2]) + self.sigma[1], self.tau[1] * t + self.tau[0])
    }

    #[inline(always)]
    fn lambda(&self, k: usize) -> Double {
        let (n, k) = (self.n as f64, k as f64);
        (self.tau[1] + (n + k - 1.0) * self.sigma[2]) * (k - n)
    }

    /// The polynomial at the mean of its zeros, and how many zeros lie above that point. The
    /// derivatives follow one from another, from the n-th down, and their signs count the zeros.
    #[inline(always)]
    fn start(&self, task: &Task) -> Result<(State, usize)> {
        let m = (self.n - 1) as f64;
        let t = -(self.tau[0] + m * self.sigma[1]) / (self.tau[1] + 2.0 * m * self.sigma[2]);
        let (sigma, (sigma_slope, tau)) = (self.sigma(t), self.drift(t));
        let mut state = State { t, y: Double::ZERO, slope: Double::ONE, exponent: 0 };
        let (mut above, mut negative) = (0, false);
        for k in (0..self.n - 1).rev() {
            let sum = sigma * state.slope + (sigma_slope * k as f64 + tau) * state.y;
            (state.y, state.slope) = (-sum * self.lambda(k).recip(), state.y);
            state.rescale();
            if state.y.high != 0.0 && (state.y.high < 0.0) != negative {
                (above, negative) = (above + 1, !negative);
            }
            if k % 65536 == 0 {
                task.advance(0)?;
            }
        }
        Ok((State { exponent: 0, ..state }, above))
    }

    /// The longest safe step from `t`: short against the oscillation, against the growth of either
    /// solution, and against the distance to a zero of σ.
    #[inline(always)]
    fn step(&self, t: Double, direction: f64) -> f64 {
        let (sigma, slope) = (self.sigma(t).high, self.drift(t).0.high);
        let limit = |sigma: f64, tau: f64| {
            let lambda = self.lambda(0).high - self.tau[1].high;
            REACH / (lambda / sigma).sqrt().max(tau.abs() / sigma)
        };
        let tau = self.drift(t).1.high;
        let h = direction * limit(sigma, tau).min(sigma / slope.abs() / 3.0).min(1e300);
        let h = if self.sigma[2] == 0.0 { h } else { h.clamp(-0.3, 0.3) };
        let there = limit(sigma + h * (slope + h * self.sigma[2]), tau + h * self.tau[1].high);
        direction * h.abs().min(there)
    }

    /// Passes the next `count` zeros in `direction`, which is ±1, to `found`.
    pub fn march(
        &self,
        mut state: State,
        direction: f64,
        count: usize,
        task: &Task,
        mut found: impl FnMut(usize, Zero),
    ) -> Result<()> {
        vectorised(
            #[inline(always)]
            || {
                let table = Table::new(self);
                let mut index = 0;
                for step in 0..20 * count + 2000 {
                    if index == count {
                        return Ok(());
                    }
                    if let Some(zero) = self.advance(&mut state, direction, &table) {
                        found(index, zero);
                        index += 1;
                    }
                    if step % 4096 == 4095 {
                        task.advance(4096)?;
                    }
                }
                Err(Error::Inaccurate("the search for the nodes of this rule lost one".into()))
            },
        )
    }

    /// Takes one step, and gives the zero that it passed.
    #[inline(always)]
    fn advance(&self, state: &mut State, direction: f64, table: &Table) -> Option<Zero> {
        let (from, h) = (*state, self.step(state.t, direction));
        let series = Series::new(self, table, &from, h);
        let (y, slope) = series.at(1.0);
        *state = State { t: from.t + h, y, slope: slope / Double::from(h), ..from };
        state.rescale();
        if from.y.high == 0.0 || from.y.high * y.high > 0.0 {
            return None;
        }
        let s = series.zero(y.high);
        let (y, slope) = series.at(s);
        let (t, last) = (from.t + Double::product(h, s), -h * y.high / slope.high);
        // At a zero the equation gives y″ = −τy′/σ, which carries y′ over the last Newton step.
        let bend = -last * self.drift(t).1.high / self.sigma(t).high;
        let slope = (slope + slope.high * bend) / Double::from(h);
        Some(self.zero(State { t: t + last, slope, ..from }))
    }

    #[inline(always)]
    fn zero(&self, State { t, slope, exponent, .. }: State) -> Zero {
        Zero { t, weight: (self.sigma(t) * slope * slope).recip(), exponent: -2 * exponent }
    }
}

impl State {
    #[inline(always)]
    fn rescale(&mut self) {
        let size = self.y.high.abs() + self.slope.high.abs();
        if !(1e-30..1e30).contains(&size) {
            let shift = libm::frexp(size).1;
            let factor = libm::scalbn(1.0, -shift);
            (self.y, self.slope) = (self.y.times(factor), self.slope.times(factor));
            self.exponent = self.exponent.saturating_add(shift);
        }
    }
}

/// The parts of the Taylor recurrence that are the same at every step.
struct Table {
    /// 1/(k + 2).
    first: [Double; TERMS],
    /// λ_k/((k + 1)(k + 2)).
    second: [Double; TERMS],
}

impl Table {
    #[inline(always)]
    fn new(equation: &Equation) -> Self {
        let mut table = Self { first: [Double::ZERO; TERMS], second: [Double::ZERO; TERMS] };
        for k in 0..TERMS {
            table.first[k] = Double::from(k as f64 + 2.0).recip();
            table.second[k] = equation.lambda(k) / Double::from(((k + 1) * (k + 2)) as f64);
        }
        table
    }
}

/// y(t + hs) in powers of s.
struct Series([Double; TERMS]);

impl Series {
    #[inline(always)]
    fn new(equation: &Equation, table: &Table, state: &State, h: f64) -> Self {
        let (sigma_slope, tau) = equation.drift(state.t);
        let scale = Double::from(-h) / equation.sigma(state.t);
        let (growth, drift, spring) = (sigma_slope * scale, tau * scale, scale * h);
        let mut c = [Double::ZERO; TERMS];
        (c[0], c[1]) = (state.y, state.slope * h);
        for k in 0..PRECISE_TERMS - 2 {
            let first = (growth * k as f64 + drift) * table.first[k];
            c[k + 2] = first * c[k + 1] + spring * table.second[k] * c[k];
        }
        // The terms past the degree are rounding errors, and are left at 0.
        for k in PRECISE_TERMS - 2..(TERMS - 2).min(equation.n - 1) {
            let first = growth.high.mul_add(k as f64, drift.high) * table.first[k].high;
            let second = spring.high * table.second[k].high;
            c[k + 2].high = first.mul_add(c[k + 1].high, second * c[k].high);
        }
        Self(c)
    }

    /// The value and the derivative of the terms from `first` on, divided by s^`first`.
    #[inline(always)]
    fn roughly(&self, first: usize, s: f64) -> (f64, f64) {
        let (mut value, mut slope) = (0.0_f64, 0.0_f64);
        for c in self.0[first..].iter().rev() {
            (value, slope) = (value.mul_add(s, c.high), slope.mul_add(s, value));
        }
        (value, slope)
    }

    /// The value and the derivative, by Horner's rule with its rounding errors carried beside it.
    #[inline(always)]
    fn at(&self, s: f64) -> (Double, Double) {
        #[inline(always)]
        fn step(sum: Double, s: f64, term: Double) -> Double {
            let product = Double::product(sum.high, s);
            let total = Double::sum(product.high, term.high);
            Double { high: total.high, low: sum.low.mul_add(s, product.low + total.low + term.low) }
        }
        let (value, slope) = self.roughly(PRECISE_TERMS, s);
        let (mut value, mut slope) = (Double::from(value), Double::from(slope));
        for &c in self.0[..PRECISE_TERMS].iter().rev() {
            (value, slope) = (step(value, s, c), step(slope, s, value));
        }
        (Double::sum(value.high, value.low), Double::sum(slope.high, slope.low))
    }

    /// The zero in [0, 1] to about 14 digits, by Newton's method inside a shrinking bracket.
    #[inline(always)]
    fn zero(&self, end: f64) -> f64 {
        let start = self.0[0].high;
        let (mut lower, mut upper, mut s) = (0.0, 1.0, start / (start - end));
        for _ in 0..100 {
            let (value, slope) = self.roughly(0, s);
            let step = value / slope;
            if step.abs() < 1e-7 {
                return s - step;
            }
            (lower, upper) = if value * start > 0.0 { (s, upper) } else { (lower, s) };
            s = if lower < s - step && s - step < upper { s - step } else { (lower + upper) / 2.0 };
        }
        s
    }
}

/// The zeros of a family's polynomial of degree `n` ≥ 1, with weights that sum to `mass`. They are
/// the Gauss weights, divided by `divisor` at each zero.
pub fn rule(
    family: Family,
    n: usize,
    placement: Placement,
    mass: f64,
    divisor: fn(Double) -> Double,
) -> Result<Rule> {
    let equation = Equation::new(family, n);
    let task =
        Task::start("finding the nodes", if family.is_symmetric() { n / 2 } else { n } * 3 / 2);
    let (start, above) = vectorised(
        #[inline(always)]
        || equation.start(&task),
    )?;
    let mut x = limits::zeros(n, "this rule")?;
    let mut weights = limits::reserve(n, "this rule")?;
    weights.resize(n, (0.0, 0));
    let weigh = |zero: &Zero| ((zero.weight / divisor(zero.t)).high, zero.exponent);
    let below = n - above - usize::from(start.y.high == 0.0);
    if below + above < n {
        (x[below], weights[below]) = (placement.x(start.t), weigh(&equation.zero(start)));
    }
    let (lower_x, upper_x) = x.split_at_mut(n - above);
    let (lower_w, upper_w) = weights.split_at_mut(n - above);
    if family.is_symmetric() {
        equation.march(start, 1.0, above, &task, |i, zero| {
            [lower_x[below - 1 - i], upper_x[i]] = placement.pair(zero.t);
            [lower_w[below - 1 - i], upper_w[i]] = [weigh(&zero); 2];
        })?;
    } else {
        let side = |x: &mut [f64], w: &mut [(f64, i32)], direction: f64| {
            let count = x.len();
            equation.march(start, direction, count, &task, |i, zero| {
                let i = if direction < 0.0 { count - 1 - i } else { i };
                (x[i], w[i]) = (placement.x(zero.t), weigh(&zero));
            })
        };
        let mut down = || side(&mut lower_x[..below], &mut lower_w[..below], -1.0);
        let mut up = || side(upper_x, upper_w, 1.0);
        let (down, up) = if n < PARALLEL_FROM { (down(), up()) } else { rayon::join(down, up) };
        down.and(up)?;
    }
    Ok(Rule { x, w: normalised(weights, mass) })
}

/// Numbers given as m·2^e, scaled to sum to `mass`.
fn normalised(weights: Vec<(f64, i32)>, mass: f64) -> Vec<f64> {
    let top = weights.iter().map(|&(m, e)| e.saturating_add(libm::frexp(m).1)).max().unwrap_or(0);
    let relative = |m: f64, e: i32| libm::scalbn(m, e.saturating_sub(top));
    let sum = weights.iter().fold(Double::ZERO, |sum, &(m, e)| sum + relative(m, e));
    let (fraction, power) = libm::frexp(mass);
    let factor = Double::from(fraction) / sum;
    weights.into_iter().map(|(m, e)| relative((factor * m).high, e.saturating_add(power))).collect()
}
