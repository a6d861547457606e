//! Seeded random problems, chosen to be hard.

use std::sync::Arc;

use nalgebra::DMatrix;
use orthofit::numerics::formula::{Formula, Step, Term};
use orthofit::numerics::random::{Stream, stream};
use orthofit::numerics::{
    Basis, Elementary, Experiment, Family, Interval, Measure, Noise, Operator, Weights,
};
use rand::RngExt;
use rand::seq::SliceRandom;

#[derive(Clone, Debug)]
pub enum Law {
    /// The density (x − lower)^(a−1) (upper − x)^(b−1), which is uniform for a = b = 1.
    Beta {
        a: f64,
        b: f64,
        on: Interval,
    },
    Normal {
        mean: f64,
        sd: f64,
    },
    Discrete(Vec<f64>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Polynomials {
    Legendre,
    Chebyshev,
    Powers,
}

#[derive(Clone, Debug)]
pub enum Dependence {
    Markov(f64),
    /// The covariance itself, in which the deviations are already included.
    Full(DMatrix<f64>),
}

/// A function of t = (x − centre)/radius.
#[derive(Clone, Copy, Debug)]
pub enum Target {
    /// t^k.
    Power(usize),
    /// eᵗ.
    Exponential,
}

#[derive(Clone, Debug)]
pub struct Problem {
    pub domain: Interval,
    pub nodes: Vec<f64>,
    pub degree: usize,
    pub basis: Polynomials,
    pub law: Law,
    pub sigma: Vec<f64>,
    pub dependence: Dependence,
    pub weights: Weights,
    pub target: Target,
    /// Where questions with `at` are asked.
    pub points: Vec<f64>,
}

struct Dice(Stream);

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        self.0.random_range(0..count)
    }

    fn between(&mut self, lower: f64, upper: f64) -> f64 {
        self.0.random_range(lower..upper)
    }

    fn power_of_ten(&mut self, lower: f64, upper: f64) -> f64 {
        10f64.powf(self.between(lower, upper))
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    fn domain(&mut self) -> Interval {
        let (lower, width) = match self.below(8) {
            0 => (1959.0, 64.0),
            1 => (self.between(1.6e9, 1.8e9), self.power_of_ten(0.0, 6.0)),
            2 => (0.0, self.power_of_ten(-9.0, 9.0)),
            3 => (self.between(-3.0, 3.0), self.between(0.1, 4.0)),
            _ => (-1.0, 2.0),
        };
        Interval::new(lower, lower + width).unwrap()
    }

    /// Points about [−1, 1].
    fn layout(&mut self, n: usize) -> Vec<f64> {
        let even = |i: usize| (2 * i + 1) as f64 / n as f64 - 1.0;
        let (kind, gap, ratio) =
            (self.below(9), self.power_of_ten(-16.0, -3.0), self.between(0.2, 0.9));
        let centres = [(); 4].map(|()| self.between(-1.0, 1.0));
        let point = |i: usize| match kind {
            0 => even(i),
            1 => (even(i) * std::f64::consts::FRAC_PI_2).sin(),
            2 => centres[i % 4] + gap.sqrt() * self.between(-1.0, 1.0),
            3 => even(i / 2 * 2) + gap * (i % 2) as f64,
            4 if i < 2 => self.pick(&[-1.0, 1.0]) * self.power_of_ten(0.0, 2.5),
            5 => ratio.powi(i as i32),
            6 => self.between(0.0, 0.3),
            _ => self.between(-1.0, 1.0),
        };
        (0..n).map(point).collect()
    }

    /// Positive numbers that are equal, alike, or spread over 24 orders of magnitude.
    fn sizes(&mut self, n: usize) -> Vec<f64> {
        let (kind, level) = (self.below(6), self.power_of_ten(-3.0, 3.0));
        let size = |_| match kind {
            0 | 1 => level,
            2 => self.between(0.5, 2.0),
            3 => self.power_of_ten(-12.0, 12.0),
            4 => self.pick(&[1.0, 1.0, 1.0, 1.0, 1e-24, 1e-12]),
            _ => self.pick(&[1.0, 1.0, 1.0, 1.0, 1.0, 1e24, 1e12]),
        };
        (0..n).map(size).collect()
    }

    fn dependence(&mut self, sigma: &[f64]) -> Dependence {
        let n = sigma.len();
        match self.below(8) {
            0 => Dependence::Markov(self.between(-0.99, 0.99)),
            1 => {
                Dependence::Markov(self.pick(&[-1.0, 1.0]) * (1.0 - self.power_of_ten(-12.0, -2.0)))
            }
            2 if n <= 40 => {
                let factors = DMatrix::from_fn(n, 3, |_, _| self.between(-1.0, 1.0));
                let own = DMatrix::identity(n, n) * self.power_of_ten(-9.0, 0.0);
                let shape = &factors * factors.transpose() + own;
                let entry =
                    |i: usize, j: usize| shape[(i.min(j), i.max(j))] * (sigma[i] * sigma[j]);
                Dependence::Full(DMatrix::from_fn(n, n, entry))
            }
            _ => Dependence::Markov(0.0),
        }
    }

    fn weights(&mut self, n: usize) -> Weights {
        let mut sizes = self.sizes(n);
        match self.below(9) {
            0..3 => Weights::Equal,
            3..5 => Weights::Gls,
            5 => Weights::Christoffel,
            6 => {
                sizes[self.below(n)] = 0.0;
                Weights::PerNode(sizes.into())
            }
            _ => Weights::PerNode(sizes.into()),
        }
    }
}

impl Problem {
    pub fn random(seed: u64, highest_degree: usize) -> Self {
        let mut dice = Dice(stream(seed, 0));
        let domain = dice.domain();
        let place = |t: f64| domain.centre() + domain.radius() * t;
        let degree = (dice.between(0.0, 1.0).powi(2) * (highest_degree + 1) as f64) as usize;
        let extra = dice.pick(&[0, 0, 1, 3, degree, 3 * degree + 10, 150]);
        let mut nodes: Vec<f64> = dice.layout(degree + 1 + extra).into_iter().map(place).collect();
        if dice.below(5) == 0 {
            nodes.extend_from_within(..dice.below(nodes.len()) + 1);
        }
        if dice.below(2) == 0 {
            nodes.shuffle(&mut dice.0);
        }
        let law = match dice.below(8) {
            0 => Law::Beta { a: 0.5, b: 0.5, on: domain },
            1 => Law::Beta { a: dice.pick(&[0.25, 2.0]), b: dice.pick(&[1.0, 5.0]), on: domain },
            2 => Law::Beta { a: 1.0, b: 1.0, on: Interval::new(place(-3.0), place(2.0)).unwrap() },
            3 => Law::Normal {
                mean: place(0.25),
                sd: domain.radius() * dice.power_of_ten(-3.0, 0.0),
            },
            4 => Law::Discrete(nodes[..dice.below(nodes.len()) + 1].to_vec()),
            _ => Law::Beta { a: 1.0, b: 1.0, on: domain },
        };
        let sigma = dice.sizes(nodes.len());
        let (inside, outside) = (place(dice.between(-1.0, 1.0)), place(dice.between(1.0, 4.0)));
        let near = dice.pick(&nodes) + domain.radius() * dice.power_of_ten(-15.0, -5.0);
        let points = [inside, outside, near, dice.pick(&nodes), domain.lower()];
        Self {
            basis: dice.pick(&[Polynomials::Legendre, Polynomials::Chebyshev, Polynomials::Powers]),
            dependence: dice.dependence(&sigma),
            weights: dice.weights(nodes.len()),
            target: dice.pick(&[
                Target::Power(degree + 1),
                Target::Power(degree + 4),
                Target::Exponential,
            ]),
            // One point at a time, a question cannot lean on a harder point to step up its precision.
            points: vec![dice.pick(&points)],

            domain,
            nodes,
            degree,
            law,
            sigma,
        }
    }

    pub fn experiment(&self) -> Experiment {
        let basis = match self.basis {
            Polynomials::Legendre => {
                Basis::family(Family::Legendre, self.degree, self.domain, true)
            }
            Polynomials::Chebyshev => {
                Basis::family(Family::Chebyshev, self.degree, self.domain, false)
            }
            Polynomials::Powers => Basis::monomial(self.degree),
        };
        let measure = match &self.law {
            &Law::Beta { a: 1.0, b: 1.0, on } => Measure::uniform(on),
            &Law::Beta { a, b, on } => Measure::beta(a, b, on),
            &Law::Normal { mean, sd } => Measure::normal(mean, sd),
            Law::Discrete(points) => Measure::discrete(points, None),
        };
        let noise = match &self.dependence {
            Dependence::Full(covariance) => Noise::covariance(covariance.clone()),
            &Dependence::Markov(rho) if self.sigma.iter().all(|&s| s == self.sigma[0]) => {
                Noise::equal(self.sigma[0]).unwrap().ar1(rho)
            }
            &Dependence::Markov(rho) => Noise::per_node(self.sigma.clone()).unwrap().ar1(rho),
        };
        Experiment {
            nodes: self.nodes.clone().into(),
            basis: basis.unwrap(),
            measure: measure.unwrap(),
            noise: Some(noise.unwrap()),
            weights: self.weights.clone(),
            target: Some(Arc::new(self.formula())),
        }
    }

    /// The same problem with every node, and its noise, sampled independently so many times.
    pub fn repeated(&self, copies: usize) -> Option<Self> {
        let weights = match &self.weights {
            Weights::PerNode(weights) => Weights::PerNode(weights.repeat(copies).into()),
            other => other.clone(),
        };
        let (nodes, sigma) = (self.nodes.repeat(copies), self.sigma.repeat(copies));
        matches!(self.dependence, Dependence::Markov(0.0)).then(|| Self {
            nodes,
            sigma,
            weights,
            ..self.clone()
        })
    }

    fn formula(&self) -> Formula {
        let steps = vec![
            Step::Binary(Operator::Subtract, Term::Variable, Term::Constant(self.domain.centre())),
            Step::Binary(Operator::Divide, Term::Step(0), Term::Constant(self.domain.radius())),
            match self.target {
                Target::Power(k) => {
                    Step::Binary(Operator::Power, Term::Step(1), Term::Constant(k as f64))
                }
                Target::Exponential => Step::Unary(Elementary::Exp, Term::Step(1)),
            },
        ];
        Formula::new(steps, Term::Step(2))
    }
}
