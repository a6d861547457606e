//! Where samples may be taken, and how precise they are there.

use std::f64::consts::PI;

use super::ordered;
use super::{DesignProblem, Sites};
use crate::number;
use crate::numerics::{Error, Function, Interval, Landmarks, Map, Result, minimum};

/// The step of a finite difference, in radii.
const STEP: f64 = 1e-5;

/// A function's value and its first two derivatives.
pub type Jet = [f64; 3];

pub struct Region<'a> {
    pub span: Interval,
    /// The points to choose from, ascending, unless all of the span is allowed.
    pub grid: Option<Vec<f64>>,
    /// The parts of the span on which the noise is smooth. A node moves only within its own.
    pieces: Vec<[f64; 2]>,
    /// Where the noise has a feature that a coarse scan could miss.
    features: Vec<f64>,
    pub sigma: Option<&'a dyn Function>,
    least_sigma: f64,
    /// d + 1.
    order: usize,
}

impl<'a> Region<'a> {
    pub fn new(problem: &'a DesignProblem) -> Result<Self> {
        let (span, grid) = match &problem.sites {
            Sites::Interval(span) => (span.finite("a design")?, None),
            Sites::Grid(grid) => (Interval::spanning(grid), Some(ordered(grid.to_vec()))),
        };
        let mut region = Self {
            span,
            grid,
            pieces: vec![[span.lower(), span.upper()]],
            features: Vec::new(),
            sigma: problem.sigma.as_deref(),
            least_sigma: 1.0,
            order: problem.degree + 1,
        };
        problem.sigma.iter().try_for_each(|sigma| region.survey(&**sigma))?;
        Ok(region)
    }

    /// Finds where the noise is least, and where it has kinks and jumps.
    fn survey(&mut self, sigma: &dyn Function) -> Result<()> {
        let (at, least) = match &self.grid {
            Some(grid) => {
                let pairs = grid.iter().copied().zip(sigma.sample(grid)?);
                pairs.min_by(|a, b| a.1.total_cmp(&b.1)).expect("a grid is not empty")
            }
            None => minimum(sigma, self.span).map(|least| (least.at, least.value))?,
        };
        (self.least_sigma, self.features) = (positive(least, at)?, vec![at]);
        if self.grid.is_none() {
            for landmark in Landmarks::of(sigma, self.span)?.points() {
                self.cut_if_rough(sigma, landmark.high)?;
            }
        }
        Ok(())
    }

    fn cut_if_rough(&mut self, sigma: &dyn Function, x: f64) -> Result<()> {
        let hair = 4.0 * f64::EPSILON * x.abs().max(self.span.radius());
        let step = (1e-7 * self.span.radius()).max(2.0 * hair);
        let [start, end] = self.pieces[self.pieces.len() - 1];
        if x - step <= start || end <= x + step {
            return Ok(());
        }
        let values = sigma.sample(&[x - step, x - hair, x, x + hair, x + step])?;
        let differs = |value: f64| (value - values[2]).abs() > 1e-11 * values[2];
        self.features.push(x);
        if differs(values[0].midpoint(values[4])) {
            // At a jump, x itself belongs to one side only.
            let edge = |value, beside| if differs(value) { beside } else { x };
            let (left, right) = (edge(values[1], x - hair), edge(values[3], x + hair));
            self.pieces.pop();
            self.pieces.extend([[start, left], [right, end]]);
            let near = 1e-3 * self.spacing(x);
            self.features.extend([left - near, left, right, right + near]);
        }
        Ok(())
    }

    /// The length that keeps products of distances in range: the capacity of the span.
    pub fn unit(&self) -> f64 {
        self.span.radius() / 2.0
    }

    /// About a third of the distance between Chebyshev points near `x`.
    pub fn spacing(&self, x: f64) -> f64 {
        let (t, order) = (Map::onto(self.span).to_t(x), self.order as f64);
        self.span.radius() * ((1.0 - t * t).max(0.0).sqrt() + order.recip()) / order
    }

    /// The ends of the piece that holds `x`.
    pub fn piece(&self, x: f64) -> [f64; 2] {
        let index = self.pieces.partition_point(|piece| piece[1] < x);
        self.pieces[index.min(self.pieces.len() - 1)]
    }

    /// The allowed point that is nearest to `x`.
    pub fn nearest(&self, x: f64) -> f64 {
        match &self.grid {
            Some(grid) => grid[nearest_index(grid, x)],
            None => x.clamp(self.span.lower(), self.span.upper()),
        }
    }

    /// Allowed points, ascending, among which to look for a better node: a scan of the whole region,
    /// and a closer look around each of `places`.
    pub fn candidates(&self, places: &[f64]) -> Vec<f64> {
        let scan = 8 * self.order;
        if let Some(grid) = self.grid.as_ref().filter(|grid| grid.len() <= 4 * scan) {
            return grid.clone();
        }
        let map = Map::onto(self.span);
        let mut points = [places, &self.features, &[self.span.lower(), self.span.upper()]].concat();
        points.extend((1..scan).map(|k| map.to_x((PI * k as f64 / scan as f64).cos())));
        points.extend(places.windows(2).map(|pair| pair[0].midpoint(pair[1])));
        if let Some(grid) = &self.grid {
            points.extend(grid.iter().step_by(grid.len() / self.order));
            for index in places.iter().map(|&x| nearest_index(grid, x)) {
                let around = [1, 2, 4].into_iter().flat_map(|k| [index.wrapping_sub(k), index + k]);
                points.extend(around.filter_map(|index| grid.get(index)));
            }
        }
        ordered(points.into_iter().map(|x| self.nearest(x)).collect())
    }

    /// 1/σ at each point, in units in which it is at most 1 on the region.
    pub fn precisions(&self, points: &[f64]) -> Result<Vec<f64>> {
        let Some(sigma) = self.sigma else { return Ok(vec![1.0; points.len()]) };
        let precision = |(sigma, &x)| Ok(self.least_sigma / positive(sigma, x)?);
        sigma.sample(points)?.into_iter().zip(points).map(precision).collect()
    }

    /// [`Self::precisions`] with their derivatives in [`Self::unit`]s, from a parabola through
    /// three allowed points.
    pub fn precision_jets(&self, points: &[f64]) -> Result<Vec<Jet>> {
        let values = self.precisions(points)?;
        if self.sigma.is_none() || self.grid.as_ref().is_some_and(|grid| grid.len() < 3) {
            return Ok(values.into_iter().map(|value| [value, 0.0, 0.0]).collect());
        }
        let stencils: Vec<[f64; 3]> = points.iter().map(|&x| self.stencil(x)).collect();
        let around = self.precisions(stencils.as_flattened())?;
        let jet = |(i, &[u, v, w]): (usize, &[f64; 3])| {
            let [a, b, c] = stencils[i].map(|x| (x - points[i]) / self.unit());
            let (left, right) = ((v - u) / (b - a), (w - v) / (c - b));
            let bend = (right - left) / (c - a);
            [values[i], left - bend * (a + b), 2.0 * bend]
        };
        Ok(around.as_chunks().0.iter().enumerate().map(jet).collect())
    }

    fn stencil(&self, x: f64) -> [f64; 3] {
        if let Some(grid) = &self.grid {
            let middle = nearest_index(grid, x).clamp(1, grid.len() - 2);
            return [grid[middle - 1], grid[middle], grid[middle + 1]];
        }
        let [start, end] = self.piece(x);
        let step = (STEP * self.span.radius()).max(f64::EPSILON * x.abs()).min((end - start) / 4.0);
        let middle = x.max(start + step).min(end - step);
        [(middle - step).max(start), middle, (middle + step).min(end)]
    }
}

fn nearest_index(grid: &[f64], x: f64) -> usize {
    let above = grid.partition_point(|&point| point < x).min(grid.len() - 1);
    if above > 0 && x - grid[above - 1] <= grid[above] - x { above - 1 } else { above }
}

fn positive(sigma: f64, x: f64) -> Result<f64> {
    if Error::unless_finite(sigma, "sigma", x)? > 0.0 {
        return Ok(sigma);
    }
    let [sigma, x] = [sigma, x].map(|value| number::rounded(value, 6));
    Err(Error::Invalid(format!(
        "a design weights each sample by 1/sigma², so sigma must be positive, but at x = {x} it \
         is {sigma}"
    )))
}
