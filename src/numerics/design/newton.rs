//! Damped Newton steps on a plan's points and weights.
//!
//! Each variable changes M at a rate of the form uvᵀ + vuᵀ, so the gradient and the Hessian of Φ
//! are sums of products of G and K. Points stay in their pieces, and the weights keep their total.

use super::information::{Atom, Images, Plan};
use crate::numerics::Result;
use crate::numerics::dense::{Matrix, add_multiple, dot};

const MAX_STEPS: usize = 200;

/// The damping of an undamped step, and the damping at which a step is given up.
const DAMPING: [f64; 2] = [1e-10, 1e6];

/// A relative rise in Φ that may be only rounding.
pub const ROUNDING: f64 = 2e-14;

/// What may change, and when to stop.
#[derive(Clone, Copy)]
pub struct Descent {
    pub points: bool,
    pub weights: bool,
    /// Stop when a step promises no more than this share of Φ.
    pub tolerance: f64,
    /// Stop when Φ will clearly stay above this.
    pub goal: f64,
}

impl Descent {
    /// Moves the points until they are right to rounding.
    pub const POINTS: Self =
        Self { points: true, weights: false, tolerance: 1e-26, goal: f64::INFINITY };

    pub fn run(self, mut plan: Plan) -> Result<Plan> {
        let (mut damping, mut idle) = (DAMPING[0], 0);
        for _ in 0..MAX_STEPS + plan.atoms.len() {
            if self.points {
                plan = joined(plan)?;
            }
            let Some(next) = self.step(&plan, &mut damping)? else { break };
            let gained = next.variance < plan.variance * (1.0 - ROUNDING);
            idle = if gained || next.atoms.len() < plan.atoms.len() { 0 } else { idle + 1 };
            plan = next;
            if idle > 2 {
                break;
            }
        }
        Ok(plan)
    }

    /// The plan after one step, with as much damping as it takes not to make it worse.
    fn step<'a>(self, plan: &Plan<'a>, damping: &mut f64) -> Result<Option<Plan<'a>>> {
        let model = Model::new(plan, self)?;
        while *damping < DAMPING[1] && !model.variables.is_empty() {
            if let Some(step) = model.step(*damping)? {
                let promise = -dot(&step, &model.gradient);
                let hopeless = *damping < 1e-3 && plan.variance * (1.0 - 3.0 * promise) > self.goal;
                let atoms = model.moved(plan, &step);
                if promise <= self.tolerance || hopeless || atoms == plan.atoms {
                    break;
                }
                let next = plan.criterion.plan(atoms)?;
                if next
                    .as_ref()
                    .is_some_and(|next| next.variance <= plan.variance * (1.0 + ROUNDING))
                {
                    *damping = if *damping < 1e-3 { DAMPING[0] } else { *damping / 8.0 };
                    return Ok(next);
                }
            }
            *damping = (4.0 * *damping).max(1e-4).max(damping.sqrt() / 4.0);
        }
        Ok(None)
    }
}

/// Joins neighbours that have drawn close together, wherever that does no harm.
fn joined(mut plan: Plan) -> Result<Plan> {
    let region = &plan.criterion.region;
    for index in (1..plan.atoms.len()).rev() {
        let [a, b] = [plan.atoms[index - 1], plan.atoms[index]];
        if b.x - a.x < 0.05 * region.spacing(a.x) {
            let x = region.nearest(a.x + (b.x - a.x) * b.weight / (a.weight + b.weight));
            let mut atoms = plan.atoms.clone();
            (atoms[index - 1].x, atoms[index].x) = (x, x);
            let ceiling = plan.variance * (1.0 + ROUNDING);
            plan = plan.criterion.plan(atoms)?.filter(|p| p.variance <= ceiling).unwrap_or(plan);
        }
    }
    Ok(plan)
}

/// A point, or the relative change of a weight. It changes M at the rate `factor`·(uvᵀ + vuᵀ).
struct Variable {
    /// The atom, whose index is also that of u = f among the derivatives.
    atom: usize,
    /// The index of v: f for a weight, and f′ for a point.
    partner: usize,
    factor: f64,
    /// The share of a weight that one step may take: all, unless the fit depends on it.
    spare: f64,
}

impl Variable {
    fn is_weight(&self) -> bool {
        self.partner == self.atom
    }
}

/// The second-order expansion of Φ, relative to its value.
struct Model {
    variables: Vec<Variable>,
    gradient: Vec<f64>,
    hessian: Matrix<f64>,
    /// The size of the terms in each diagonal entry, by which damping is scaled.
    sizes: Vec<f64>,
}

impl Model {
    fn new(plan: &Plan, descent: Descent) -> Result<Self> {
        let (images, count) = (plan.derivatives()?, plan.atoms.len());
        let (g, k) = (leading_gram(&images.g, 2 * count)?, leading_gram(&images.k, 2 * count)?);
        let variables = free_variables(plan, descent, &images);
        let gradient = variables.iter().map(|a| -2.0 * a.factor * k[a.atom][a.partner]).collect();
        let (mut hessian, mut sizes) =
            (Matrix::zeros(variables.len(), variables.len())?, Vec::new());
        for (i, a) in variables.iter().enumerate() {
            let (gu, gv, ku, kv) = (&g[a.atom], &g[a.partner], &k[a.atom], &k[a.partner]);
            for (entry, b) in hessian[i].iter_mut().zip(&variables[..=i]) {
                let (u, v) = (b.atom, b.partner);
                let trace = gv[u] * ku[v] + gv[v] * ku[u] + gu[u] * kv[v] + gu[v] * kv[u];
                *entry = 2.0 * a.factor * b.factor * trace;
            }
            // The second derivatives of M itself. An atom's point directly follows its weight.
            let bend = if a.is_weight() { 0.0 } else { 2.0 * a.factor * bend(&images, a.atom) };
            sizes.push(hessian[i][i] + bend.abs() + f64::MIN_POSITIVE);
            hessian[i][i] -= bend;
            if i > 0 && variables[i - 1].atom == a.atom {
                hessian[i][i - 1] -= 2.0 * a.factor * ku[a.partner];
            }
        }
        Ok(Self { variables, gradient, hessian, sizes })
    }

    /// The step to the minimum of the damped model, if it has one.
    fn step(&self, damping: f64) -> Result<Option<Vec<f64>>> {
        let mut damped = self.hessian.clone();
        self.sizes.iter().enumerate().for_each(|(i, size)| damped[i][i] += damping * size);
        let Some(lower) = damped.cholesky()? else { return Ok(None) };
        let weight = |a: &Variable| if a.is_weight() { a.factor } else { 0.0 };
        let entries =
            self.gradient.iter().map(|slope| -slope).chain(self.variables.iter().map(weight));
        let mut sides = Matrix { rows: 2, columns: lower.rows, entries: entries.collect() };
        lower.solve_lower(&mut sides)?;
        let (mut step, total) = (Matrix::row(sides[0].to_vec()), &sides[1]);
        if self.variables.iter().any(Variable::is_weight) {
            add_multiple(&mut step.entries, -dot(&sides[0], total) / dot(total, total), total);
        }
        lower.solve_upper(&mut step)?;
        Ok(Some(step.entries).filter(|step| step.iter().all(|entry| entry.is_finite())))
    }

    /// The atoms after a step, which is cut short where the first weight runs out.
    fn moved(&self, plan: &Plan, step: &[f64]) -> Vec<Atom> {
        let (region, mut atoms) = (&plan.criterion.region, plan.atoms.clone());
        let falling =
            self.variables.iter().zip(step).filter(|(a, step)| a.is_weight() && **step < 0.0);
        let length = falling.map(|(a, step)| -a.spare / step).fold(1.0, f64::min);
        for (variable, step) in self.variables.iter().zip(step) {
            let atom = &mut atoms[variable.atom];
            if variable.is_weight() {
                atom.weight *=
                    Some(1.0 + length * step).filter(|&rest| rest > 1e-12).unwrap_or(0.0);
            } else {
                let [start, end] = region.piece(atom.x);
                atom.x = region.nearest((atom.x + length * step * region.unit()).clamp(start, end));
            }
        }
        atoms
    }
}

/// Half the second derivative of the sensitivity at an atom, from [`Plan::derivatives`].
pub fn bend(derivatives: &Images, atom: usize) -> f64 {
    let count = derivatives.k.rows / 3;
    derivatives.sensitivity(count + atom)
        + dot(&derivatives.k[atom], &derivatives.k[2 * count + atom])
}

/// The variables that may change, without points that press against an end of their piece.
fn free_variables(plan: &Plan, descent: Descent, derivatives: &Images) -> Vec<Variable> {
    let (count, mut variables) = (plan.atoms.len(), Vec::new());
    for (atom, &Atom { x, weight }) in plan.atoms.iter().enumerate() {
        if descent.weights {
            let spare = if weight * derivatives.leverage(atom) < 0.9 { 1.0 } else { 0.75 };
            variables.push(Variable { atom, partner: atom, factor: weight / 2.0, spare });
        }
        let [start, end] = plan.criterion.region.piece(x);
        let pull = dot(&derivatives.k[atom], &derivatives.k[count + atom]);
        if descent.points && !(x <= start && pull <= 0.0 || x >= end && pull >= 0.0) {
            variables.push(Variable { atom, partner: count + atom, factor: weight, spare: 0.0 });
        }
    }
    variables
}

/// The dot products of the first `rows` rows.
fn leading_gram(matrix: &Matrix<f64>, rows: usize) -> Result<Matrix<f64>> {
    let entries = matrix.entries[..rows * matrix.columns].to_vec();
    Matrix { rows, columns: matrix.columns, entries }.gram()
}
