//! The answers by definition: normal equations in powers of t = (x − centre)/radius, and the law's
//! moments in closed form, all with 770 digits. It shares no method and no code with the library.

use orthofit::numerics::Weights;

use crate::big::{Big, Rows, big, dot, powers, small};
use crate::problems::{Dependence, Law, Polynomials, Problem, Target};

pub struct Reference<'a> {
    problem: &'a Problem,
    /// The powers at the nodes, a row for each node.
    vandermonde: Rows,
    /// VᵀWV.
    normal: Rows,
    /// From data to the coefficients of the powers.
    map: Rows,
    /// The covariance of those coefficients.
    spread: Rows,
    /// Column k holds the coefficients of the basis's q_k.
    basis: Rows,
}

/// The coefficients of (a + b·t)·p(t), but for the highest.
fn times_linear(p: &[Big], a: &Big, b: &Big) -> Vec<Big> {
    (0..p.len()).map(|k| if k == 0 { a * &p[0] } else { a * &p[k] + b * &p[k - 1] }).collect()
}

/// Row k holds the coefficients of (a + b·t)^k.
fn linear_powers(a: &Big, b: &Big, count: usize) -> Rows {
    let one = (0..count).map(|k| big(f64::from(k == 0))).collect();
    Rows(
        std::iter::successors(Some(one), |p: &Vec<Big>| Some(times_linear(p, a, b)))
            .take(count)
            .collect(),
    )
}

impl Problem {
    fn t(&self, x: f64) -> Big {
        (big(x) - big(self.domain.centre())) / big(self.domain.radius())
    }

    /// E[t^k] for k < `count`.
    fn moments(&self, count: usize) -> Vec<Big> {
        let mut standard = vec![big(1.0)];
        let (origin, unit) = match &self.law {
            &Law::Beta { a, b, on } => {
                (1..count).for_each(|k| {
                    standard.push(
                        &standard[k - 1] * big(a + k as f64 - 1.0) / big(a + b + k as f64 - 1.0),
                    )
                });
                (self.t(on.lower()), self.t(on.upper()) - self.t(on.lower()))
            }
            &Law::Normal { mean, sd } => {
                standard.push(big(0.0));
                (2..count).for_each(|k| standard.push(&standard[k - 2] * big(k as f64 - 1.0)));
                (self.t(mean), big(sd) / big(self.domain.radius()))
            }
            Law::Discrete(points) => {
                let shares = vec![big(1.0) / big(points.len() as f64); points.len()];
                return Rows(points.iter().map(|&x| powers(&self.t(x), count)).collect())
                    .transpose()
                    .apply(&shares);
            }
        };
        linear_powers(&origin, &unit, count).apply(&standard)
    }

    fn hankel(&self, order: usize) -> Rows {
        let moments = self.moments(2 * order - 1);
        Rows::from_fn(order, order, |i, j| moments[i + j].clone())
    }

    fn powers_of_x(&self) -> Rows {
        linear_powers(&big(self.domain.centre()), &big(self.domain.radius()), self.degree + 1)
            .transpose()
    }

    fn basis_in_powers(&self) -> Rows {
        let (order, radius) = (self.degree + 1, big(self.domain.radius()));
        if self.basis == Polynomials::Powers {
            return self.powers_of_x();
        }
        // The domain's own variable is a + b·t, exactly.
        let (lower, upper) = (self.t(self.domain.lower()), self.t(self.domain.upper()));
        let (a, b) = ((&lower + &upper) / (&lower - &upper), big(2.0) / (&upper - &lower));
        let mut rows = linear_powers(&a, &b, order).0;
        for k in 2..order {
            let j = k as f64;
            let [up, down, divisor] = match self.basis {
                Polynomials::Legendre => [2.0 * j - 1.0, j - 1.0, j].map(big),
                _ => [2.0, 1.0, 1.0].map(big),
            };
            let terms = times_linear(&rows[k - 1], &a, &b).into_iter().zip(&rows[k - 2]);
            rows[k] = terms.map(|(new, old)| (&up * new - &down * old) / &divisor).collect();
        }
        for (k, row) in rows.iter_mut().enumerate().filter(|_| self.basis == Polynomials::Legendre)
        {
            let norm = (big(2.0 * k as f64 + 1.0) / ((&upper - &lower) * &radius)).sqrt();
            row.iter_mut().for_each(|coefficient| *coefficient *= &norm);
        }
        Rows(rows).transpose()
    }

    /// Σv, or Σ⁻¹v, for each of the `vectors`.
    fn covariance_times(&self, vectors: &Rows, inverse: bool) -> Rows {
        let n = self.nodes.len();
        match &self.dependence {
            Dependence::Markov(rho) => {
                Rows(vectors.0.iter().map(|v| self.markov_times(v, &big(*rho), inverse)).collect())
            }
            Dependence::Full(matrix) => {
                let matrix = Rows::from_fn(n, n, |i, j| big(matrix[(i, j)]));
                if inverse {
                    matrix.solve(&vectors.transpose()).transpose()
                } else {
                    vectors.times(&matrix)
                }
            }
        }
    }

    /// The matrix ρ^|i−j| is two geometric sums, and its inverse is tridiagonal.
    fn markov_times(&self, v: &[Big], rho: &Big, inverse: bool) -> Vec<Big> {
        let scale =
            |(v, &sigma): (&Big, &f64)| if inverse { v / big(sigma) } else { v * big(sigma) };
        let (n, u): (usize, Vec<Big>) = (v.len(), v.iter().zip(&self.sigma).map(scale).collect());
        let (mut left, mut right) = (u.clone(), u.clone());
        for i in (1..n).filter(|_| !inverse) {
            left[i] = &u[i] + rho * &left[i - 1];
            right[n - 1 - i] = &u[n - 1 - i] + rho * &right[n - i];
        }
        let entry = |i: usize| match inverse {
            false => &left[i] + &right[i] - &u[i],
            true => {
                let neighbours = [i.wrapping_sub(1), i + 1].into_iter().filter(|&j| j < n);
                neighbours.fold(u[i].clone(), |sum, j| {
                    sum + rho * (rho * &u[i] - &u[j]) / (big(1.0) - rho * rho)
                })
            }
        };
        (0..n).map(entry).collect::<Vec<Big>>().iter().zip(&self.sigma).map(scale).collect()
    }

    /// VᵀW.
    fn weighted(&self, vandermonde: &Rows) -> Rows {
        let (order, columns) = (vandermonde.0[0].len(), vandermonde.transpose());
        let weights: Vec<Big> = match &self.weights {
            Weights::Equal => return columns,
            Weights::Gls => return self.covariance_times(&columns, true),
            Weights::PerNode(weights) => weights.iter().map(|&w| big(w)).collect(),
            Weights::Christoffel => {
                let solved = self.hankel(order).solve(&columns).transpose();
                vandermonde
                    .0
                    .iter()
                    .zip(&solved.0)
                    .map(|(v, s)| big(order as f64) / dot(v, s))
                    .collect()
            }
        };
        Rows::from_fn(order, self.nodes.len(), |k, i| &columns.0[k][i] * &weights[i])
    }

    fn target_at(&self, x: f64) -> Big {
        match self.target {
            Target::Power(k) => self.t(x).powi(k.into()),
            Target::Exponential => self.t(x).exp(),
        }
    }
}

impl<'a> Reference<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let vandermonde = Rows(
            problem.nodes.iter().map(|&x| powers(&problem.t(x), problem.degree + 1)).collect(),
        );
        let weighted = problem.weighted(&vandermonde);
        let normal = weighted.times(&vandermonde);
        let map = normal.solve(&weighted);
        let spread = problem.covariance_times(&map, false).times(&map.transpose());
        Self { problem, vandermonde, normal, map, spread, basis: problem.basis_in_powers() }
    }

    fn powers_at(&self, x: f64) -> Vec<Big> {
        powers(&self.problem.t(x), self.problem.degree + 1)
    }

    pub fn variance(&self) -> f64 {
        small(&self.spread.inner(&self.problem.hankel(self.problem.degree + 1)))
    }

    pub fn variance_at(&self, x: f64) -> f64 {
        small(&self.spread.form(&self.powers_at(x)))
    }

    pub fn amplification(&self) -> f64 {
        let map = self.basis.solve(&self.map);
        small(&map.inner(&map))
    }

    pub fn covariance(&self) -> Rows {
        self.basis.solve(&self.basis.solve(&self.spread).transpose())
    }

    pub fn gram(&self) -> Rows {
        self.basis.transpose().times(&self.normal).times(&self.basis)
    }

    pub fn leverage(&self) -> Vec<f64> {
        self.vandermonde
            .0
            .iter()
            .zip(&self.map.transpose().0)
            .map(|(v, m)| small(&dot(v, m)))
            .collect()
    }

    /// What each sample contributes to the fit at each of the points.
    pub fn cardinal_functions(&self, points: &[f64]) -> Vec<Vec<f64>> {
        let values = Rows(points.iter().map(|&x| self.powers_at(x)).collect()).times(&self.map);
        values.0.iter().map(|row| row.iter().map(small).collect()).collect()
    }

    pub fn matrix(&self) -> Rows {
        self.vandermonde.times(&self.basis)
    }

    fn fit_of_target(&self) -> Vec<Big> {
        self.map.apply(
            &self.problem.nodes.iter().map(|&x| self.problem.target_at(x)).collect::<Vec<Big>>(),
        )
    }

    pub fn bias2_at(&self, x: f64) -> f64 {
        small(&(self.problem.target_at(x) - dot(&self.fit_of_target(), &self.powers_at(x))).sqr())
    }

    /// Only a power of t has a closed form.
    pub fn bias2(&self) -> Option<f64> {
        let Target::Power(k) = self.problem.target else { return None };
        let mut difference = self.fit_of_target();
        difference.resize(k, big(0.0));
        difference.push(big(-1.0));
        Some(small(&self.problem.hankel(k + 1).form(&difference)))
    }
}
