//! A plan's information matrix M, and what it says of any further sample.
//!
//! In any basis p, let f = p/σ and B = E[p(X) p(X)ᵀ]. The variance is Φ = tr BM⁻¹. Every change of
//! it is made of two forms: G(f, g) = fᵀM⁻¹g and K(f, g) = fᵀM⁻¹BM⁻¹g / Φ. The sensitivity K(f, f)
//! at x is the share of Φ that each small fraction of a sample there removes.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::DesignProblem;
use super::lagrange::{Lagrange, pivots};
use super::region::Region;
use crate::numerics::dense::{Matrix, dot};
use crate::numerics::monitor::checkpoint;
use crate::numerics::{Error, Map, Measure, Result, Rule};

/// A point, and the number of samples there, which may be a fraction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Atom {
    pub x: f64,
    pub weight: f64,
}

/// The atoms in ascending order, with equal points joined and empty ones left out.
pub fn tidied(mut atoms: Vec<Atom>) -> Vec<Atom> {
    atoms.retain(|atom| atom.weight > 0.0);
    atoms.sort_by(|a, b| a.x.total_cmp(&b.x));
    atoms.dedup_by(|next, kept| (next.x == kept.x).then(|| kept.weight += next.weight).is_some());
    atoms
}

/// A design problem, made ready to judge many plans.
pub struct Criterion<'a> {
    pub region: Region<'a>,
    /// d + 1.
    pub order: usize,
    /// Points and 1/σ² that carry the same information as the given samples.
    given: Rule,
    /// A rule in t that averages over X, and the map from t to x.
    law: (Rule, Map),
    work: AtomicUsize,
}

impl<'a> Criterion<'a> {
    pub fn new(problem: &'a DesignProblem) -> Result<Self> {
        let (region, order) = (Region::new(problem)?, problem.degree + 1);
        let law = match problem.measure.atoms().filter(|atoms| atoms.x.len() <= order) {
            Some(atoms) => (atoms.clone(), Map::IDENTITY),
            None => {
                let recurrence = problem.measure.recurrence_to_degree(problem.degree)?;
                (recurrence.gauss_in_t()?, recurrence.map())
            }
        };
        let given = condensed(&problem.given, &region.precisions(&problem.given)?, order)?;
        Ok(Self { region, order, given, law, work: AtomicUsize::new(0) })
    }

    /// About how many multiplications have been spent. Unlike time, it is the same in every run.
    pub fn work(&self) -> usize {
        self.work.load(Relaxed)
    }

    /// Where X's own Gauss nodes are, or the allowed points nearest to them.
    pub fn gauss_points(&self) -> Vec<f64> {
        self.law.0.x.iter().map(|&t| self.region.nearest(self.law.1.to_x(t))).collect()
    }

    /// Up to `most` well-spread points that are not given. They determine a fit if any so many do.
    pub fn spread_points(&self, most: usize) -> Result<Vec<f64>> {
        let mut pool = self.region.candidates(&[]);
        if pool.iter().any(|x| !self.given.x.contains(x)) {
            pool.retain(|x| !self.given.x.contains(x));
        }
        let sizes = self.region.precisions(&pool)?;
        let chosen = pivots(&pool, &sizes, self.region.unit(), most.min(self.order));
        Ok(chosen.into_iter().map(|index| pool[index]).collect())
    }

    /// The plan that takes these samples, or `None` if they determine no fit.
    pub fn plan(&'a self, atoms: Vec<Atom>) -> Result<Option<Plan<'a>>> {
        checkpoint()?;
        let atoms = tidied(atoms);
        let mut points: Vec<f64> = atoms.iter().map(|atom| atom.x).collect();
        let mut sizes = self.region.precisions(&points)?;
        sizes.iter_mut().zip(&atoms).for_each(|(size, atom)| *size *= atom.weight.sqrt());
        points.extend(&self.given.x);
        sizes.extend(self.given.w.iter().map(|w| w.sqrt()));
        let Some(basis) = Lagrange::new(&points, &sizes, self.region.unit(), self.order) else {
            return Ok(None);
        };
        let samples =
            self.rows(points.len(), |i, row| basis.values(points[i], 0.0, sizes[i], row))?;
        let Some(lower) = samples.transpose()?.gram()?.cholesky()? else { return Ok(None) };
        let (Rule { x: t, w }, map) = &self.law;
        let mut law = self.rows(t.len(), |k, row| {
            basis.values(map.centre, map.residue + map.scale * t[k], w[k].sqrt(), row)
        })?;
        lower.solve_lower(&mut law)?;
        let variance = dot(&law.entries, &law.entries);
        law.scale(variance.sqrt().recip());
        Ok(variance.is_normal().then_some(Plan {
            criterion: self,
            atoms,
            variance,
            basis,
            lower,
            law,
        }))
    }

    /// A matrix with a column for each polynomial, filled row by row.
    fn rows(&self, count: usize, fill: impl Fn(usize, &mut [f64])) -> Result<Matrix<f64>> {
        // Short rows cost more than their multiplications.
        self.work.fetch_add((count + 4) * (self.order + 4) * (self.order + 100), Relaxed);
        let mut rows = Matrix::zeros(count, self.order)?;
        rows.rows_mut().enumerate().for_each(|(index, row)| fill(index, row));
        Ok(rows)
    }
}

/// The error for a problem in which not even a well-spread plan can be judged.
pub fn out_of_range() -> Error {
    Error::Inaccurate(
        "the variance of every design that was tried is beyond the range of numbers; lower the \
         degree, or allow nodes where X lies"
            .into(),
    )
}

/// The distinct points with their total 1/σ², or, if they are many, the Gauss rule of those.
fn condensed(points: &[f64], precisions: &[f64], order: usize) -> Result<Rule> {
    if points.is_empty() {
        return Ok(Rule { x: Vec::new(), w: Vec::new() });
    }
    let weights: Vec<f64> = precisions.iter().map(|precision| precision * precision).collect();
    let (measure, total) =
        (Measure::discrete(points, Some(&weights))?, weights.iter().sum::<f64>());
    let distinct = measure.atoms().map_or(0, |atoms| atoms.x.len());
    let mut rule = measure.gauss(if distinct > 4 * order { order } else { distinct })?;
    rule.w.iter_mut().for_each(|share| *share *= total);
    Ok(rule)
}

/// Samples that determine a fit, with M = LLᵀ factorised.
pub struct Plan<'a> {
    pub criterion: &'a Criterion<'a>,
    pub atoms: Vec<Atom>,
    /// Φ.
    pub variance: f64,
    basis: Lagrange,
    lower: Matrix<f64>,
    /// R, with RᵀR = L⁻¹BL⁻ᵀ / Φ.
    law: Matrix<f64>,
}

/// Vectors, as rows, in two coordinates: their dot products are G in the one and K in the other.
pub struct Images {
    pub g: Matrix<f64>,
    pub k: Matrix<f64>,
}

impl Images {
    /// G(f, f) for one of the vectors.
    pub fn leverage(&self, index: usize) -> f64 {
        dot(&self.g[index], &self.g[index])
    }

    /// K(f, f) for one of the vectors.
    pub fn sensitivity(&self, index: usize) -> f64 {
        dot(&self.k[index], &self.k[index])
    }
}

impl Plan<'_> {
    pub fn points(&self) -> Vec<f64> {
        self.atoms.iter().map(|atom| atom.x).collect()
    }

    /// The points that are worth a look for another sample.
    pub fn candidates(&self) -> Vec<f64> {
        let mut places = [self.points(), self.criterion.gauss_points()].concat();
        places.sort_by(f64::total_cmp);
        self.criterion.region.candidates(&places)
    }

    /// The images of f at each point.
    pub fn images(&self, points: &[f64]) -> Result<Images> {
        let sizes = self.criterion.region.precisions(points)?;
        let fill = |i: usize, row: &mut [f64]| self.basis.values(points[i], 0.0, sizes[i], row);
        self.images_of(self.criterion.rows(points.len(), fill)?)
    }

    /// The images of f at every atom, then those of f′, then those of f″.
    pub fn derivatives(&self) -> Result<Images> {
        let (points, count) = (self.points(), self.atoms.len());
        let factors = self.criterion.region.precision_jets(&points)?;
        let jets: Vec<_> =
            points.iter().zip(factors).map(|(&x, f)| self.basis.jets(x, f)).collect();
        self.images_of(self.criterion.rows(3 * count, |i, row| {
            row.iter_mut().zip(&jets[i % count]).for_each(|(entry, jet)| *entry = jet[i / count]);
        })?)
    }

    fn images_of(&self, mut g: Matrix<f64>) -> Result<Images> {
        self.lower.solve_lower(&mut g)?;
        Ok(Images { k: g.times_transposed(&self.law)?, g })
    }
}
