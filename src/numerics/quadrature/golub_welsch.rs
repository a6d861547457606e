//! The Gauss rule of any recurrence, in O(n²) time and O(n) memory.
//!
//! The nodes are the eigenvalues of the Jacobi matrix, and the weights the squared first entries of
//! its eigenvectors (Golub and Welsch 1969). The QL iteration gives both to absolute accuracy.
//! A twisted factorisation at each node (Dhillon and Parlett 2004) then corrects the node and gives
//! the weight as a product of ratios, so that a small weight is right in the relative sense.

use super::Rule;
use crate::numerics::monitor::Task;
use crate::numerics::{Error, Result};

const MAX_SWEEPS: usize = 60;

/// About 20 seconds of work.
const MAX_POINTS: usize = 30_000;

/// Accepts a number of points that this method can serve.
pub fn check_gauss_size(n: usize) -> Result<()> {
    match n {
        0 => Err(Error::Invalid("there must be at least 1 node".into())),
        1..=MAX_POINTS => Ok(()),
        _ => Err(Error::Limit(format!(
            "{n} points are too many for a Gauss rule of this measure: the limit is {MAX_POINTS}"
        ))),
    }
}

/// The rule whose Jacobi matrix has the diagonal `alpha` and the off-diagonal `beta`.
pub fn gauss(alpha: &[f64], beta: &[f64], mass: f64) -> Result<Rule> {
    let n = alpha.len();
    check_gauss_size(n)?;
    let task = Task::start("finding the Gauss rule", 2 * n);
    let mut pairs = eigenpairs(alpha, beta, &task)?;
    let mut twist = Twist::new(alpha, beta);
    for (node, weight) in &mut pairs {
        task.advance(1)?;
        let corrected = *node + twist.at(*node).0;
        let (_, refined) = twist.at(corrected);
        // In a tight cluster only the QL weights have the right sum.
        if (refined - *weight).abs() <= 8.0 * f64::EPSILON * (n as f64 + 8.0) {
            (*node, *weight) = (corrected, refined);
        }
    }
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (x, w) = pairs.into_iter().map(|(node, weight)| (node, mass * weight)).unzip();
    let mut rule = Rule { x, w };
    if alpha.iter().all(|&alpha| alpha == 0.0) {
        mirror(&mut rule.x, -1.0);
        mirror(&mut rule.w, 1.0);
    }
    Ok(rule)
}

/// Makes the upper half the mirror image of the lower, times `sign`.
fn mirror(values: &mut [f64], sign: f64) {
    let (lower, upper) = values.split_at_mut(values.len() / 2);
    if upper.len() > lower.len() && sign < 0.0 {
        upper[0] = 0.0;
    }
    upper.iter_mut().rev().zip(lower).for_each(|(upper, lower)| *upper = sign * *lower);
}

/// Each eigenvalue with the squared first entry of its eigenvector, by implicit QL.
fn eigenpairs(alpha: &[f64], beta: &[f64], task: &Task) -> Result<Vec<(f64, f64)>> {
    let n = alpha.len();
    let (mut d, mut e) = (alpha.to_vec(), beta[..n].to_vec());
    let mut z: Vec<f64> = (0..n).map(|i| f64::from(i == 0)).collect();
    for l in 0..n {
        task.advance(1)?;
        for sweep in 0.. {
            let negligible = |m: usize| e[m].abs() <= 1e-16 * (d[m].abs() + d[m + 1].abs());
            let m = (l..n - 1).find(|&m| negligible(m)).unwrap_or(n - 1);
            if m == l {
                break;
            }
            if sweep == MAX_SWEEPS {
                return Err(Error::Inaccurate(
                    "the nodes of the Gauss rule did not converge".into(),
                ));
            }
            ql_sweep(&mut d[l..=m], &mut e[l..=m], &mut z[l..=m]);
        }
    }
    Ok(d.into_iter().zip(z).map(|(d, z)| (d, z * z)).collect())
}

/// One sweep with Wilkinson's shift over an unreduced block, whose rotations also act on `z`.
fn ql_sweep(d: &mut [f64], e: &mut [f64], z: &mut [f64]) {
    let m = d.len() - 1;
    let slope = (d[1] - d[0]) / (2.0 * e[0]);
    let mut g = d[m] - d[0] + e[0] / (slope + slope.hypot(1.0).copysign(slope));
    let (mut s, mut c, mut p) = (1.0, 1.0, 0.0);
    for i in (0..m).rev() {
        let (f, b) = (s * e[i], c * e[i]);
        let square = f * f + g * g;
        let r = if square.is_normal() { square.sqrt() } else { f.hypot(g) };
        e[i + 1] = r;
        if r == 0.0 {
            d[i + 1] -= p;
            e[m] = 0.0;
            return;
        }
        (s, c) = (f / r, g / r);
        let shifted = d[i + 1] - p;
        let r = (d[i] - shifted) * s + 2.0 * c * b;
        p = s * r;
        d[i + 1] = shifted + p;
        g = c * r - b;
        (z[i], z[i + 1]) = (c * z[i] - s * z[i + 1], s * z[i] + c * z[i + 1]);
    }
    d[0] -= p;
    (e[0], e[m]) = (g, 0.0);
}

/// The ratios of neighbouring entries of an eigenvector, found from the top and from the bottom.
struct Twist<'a> {
    alpha: &'a [f64],
    beta: &'a [f64],
    /// v_k / v_{k+1}.
    down: Vec<f64>,
    /// v_{k+1} / v_k.
    up: Vec<f64>,
}

impl<'a> Twist<'a> {
    fn new(alpha: &'a [f64], beta: &'a [f64]) -> Self {
        Self { alpha, beta, down: vec![0.0; alpha.len()], up: vec![0.0; alpha.len()] }
    }

    /// The Rayleigh correction to the approximate eigenvalue `t`, and the weight there.
    fn at(&mut self, t: f64) -> (f64, f64) {
        let Self { alpha, beta, down, up } = self;
        let n = alpha.len();
        let ratio = |beta: f64, pivot: f64| if pivot == 0.0 { 1e60 } else { beta / pivot };
        let (mut above, mut below) = (0.0, 0.0);
        for (k, j) in (0..n - 1).zip((0..n - 1).rev()) {
            down[k] = ratio(beta[k], t - alpha[k] - above);
            up[j] = ratio(beta[j], t - alpha[j + 1] - below);
            (above, below) = (beta[k] * down[k], beta[j] * up[j]);
        }
        let residual = |k: usize| {
            let above = if k == 0 { 0.0 } else { beta[k - 1] * down[k - 1] };
            (k, alpha[k] - t + above + beta[k] * up[k])
        };
        let least = |a: (usize, f64), b: (usize, f64)| if b.1.abs() < a.1.abs() { b } else { a };
        let (peak, residual) = (1..n).map(residual).fold(residual(0), least);
        let extend = |(entry, sum): (f64, f64), ratio: &f64| {
            let entry = entry * ratio;
            (entry, sum + entry * entry)
        };
        let (first, upper) = down[..peak].iter().rev().fold((1.0, 1.0), extend);
        let (_, norm) = up[peak..n - 1].iter().fold((1.0, upper), extend);
        (residual / norm, first * first / norm)
    }
}
