//! The default plots of bases, measures and nodes.

use super::{BasisRecipe, BasisValue, MeasureValue, Nodes};
use crate::interpreter::Result;
use crate::numerics::{
    self, Basis, BasisKind, Family, Function, Interval, Landmarks, Map, Measure,
};
use crate::output::{Figure, Panel, Series, View};

/// A basis of higher degree shows only its first few polynomials and its last.
const MOST_POLYNOMIALS: usize = 16;

/// Where the polynomials of `basis` are worth looking at, unless they are plain powers of x.
pub fn natural_interval(basis: &Basis) -> Option<Interval> {
    if let Some(interval) = basis.interval() {
        return Some(interval);
    }
    let map = basis.map();
    if basis.kind() == BasisKind::Monomial && map == Map::IDENTITY {
        return None;
    }
    // By Gershgorin's theorem, this holds the zeros of low degree. They lie well beyond t = ±1
    // only where the weight function has an infinite tail.
    let mut ends = [0.0f64; 2];
    for row in basis.terms().iter().take(3) {
        let radius = row.a.abs() + row.c.abs();
        ends = [ends[0].min(row.b - radius), ends[1].max(row.b + radius)];
    }
    let [lower, upper] = if ends[1] - ends[0] > 3.0 { ends } else { [-1.0, 1.0] };
    Interval::new(map.to_x(lower), map.to_x(upper)).ok()
}

impl BasisValue {
    /// Its zeros, if it is a family that is written for nodes too, as `chebyshev(9)` is.
    pub fn as_nodes(&self) -> Option<Result<&Nodes>> {
        let is_named =
            matches!(self.recipe, BasisRecipe::Family { family, .. } if family != Family::Legendre);
        (is_named && self.stands_for_zeros()).then(|| self.zeros())
    }

    pub(super) fn figure(&self, view: &View) -> Result<Figure> {
        let basis = self.basis()?;
        let own = match &self.recipe {
            BasisRecipe::Orthonormal(of) if of.measure().support().is_finite() => {
                Some(of.measure().support())
            }
            _ => natural_interval(basis),
        };
        let mut panel = Panel::new("x", "$q_k(x)$").title(self.family_summary());
        let is_shown = |&k: &usize| self.degree < MOST_POLYNOMIALS || k < 5 || k == self.degree;
        for k in (0..=self.degree).filter(is_shown) {
            let curve = view.curve(&basis.polynomial(k)?, own.unwrap_or(view.domain))?;
            panel.series.push(curve.label(format!("$k = {k}$")));
        }
        Ok(panel.into())
    }
}

/// The density of X's law.
struct Density<'a>(&'a Measure);

impl Function for Density<'_> {
    fn evaluate(&self, points: &[f64], values: &mut [f64]) -> numerics::Result<()> {
        values.copy_from_slice(&self.0.pdf(points)?);
        Ok(())
    }

    fn landmarks(&self, on: Interval) -> numerics::Result<Option<Landmarks>> {
        self.0.landmarks(on)
    }
}

impl MeasureValue {
    pub(super) fn figure(&self, view: &View) -> Result<Figure> {
        let measure = self.measure();
        let mut panel = match measure.atoms() {
            Some(atoms) => {
                Panel::new("x", "probability").with(Series::stems(&atoms.x[..], &atoms.w[..]))
            }
            None => {
                // The bulk stops short of a finite end, and a plot should not.
                let (support, bulk) = (measure.support(), measure.bulk()?);
                let end = |of: fn(Interval) -> f64| {
                    if of(support).is_finite() { of(support) } else { of(bulk) }
                };
                let own = Interval::new(end(Interval::lower), end(Interval::upper))?;
                Panel::new("x", "probability density").with(view.curve(&Density(measure), own)?)
            }
        };
        panel.y.limits = Interval::new(0.0, f64::INFINITY).ok();
        Ok(panel.title(self.summary()).into())
    }
}

impl Nodes {
    /// The points as a row of dots at this height.
    pub fn row(&self, height: f64) -> Series {
        Series::scatter(&self.points()[..], vec![height; self.points().len()])
    }

    /// The weights of a quadrature rule, how often points are repeated, or else the points alone.
    pub(super) fn figure(&self) -> Result<Figure> {
        let titled = |y_label, series| Panel::new("x", y_label).title(self.summary()).with(series);
        if self.weight_function().is_some() {
            return Ok(titled(
                "quadrature weight",
                Series::stems(&self.points()[..], &self.weights()?[..]),
            )
            .into());
        }
        let mut sorted = self.points().to_vec();
        sorted.sort_unstable_by(f64::total_cmp);
        let (points, counts): (Vec<_>, Vec<_>) =
            sorted.chunk_by(|a, b| a == b).map(|run| (run[0], run.len() as f64)).unzip();
        if points.len() < sorted.len() {
            return Ok(titled("samples", Series::stems(points, counts)).into());
        }
        let mut panel = titled("", self.row(0.0));
        panel.y.hidden = true;
        Ok(Figure { size: Some([640.0, 160.0]), ..panel.into() })
    }
}
