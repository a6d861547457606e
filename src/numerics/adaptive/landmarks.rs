//! The places at which a function needs a closer look.

use super::search::{self, Point};
use crate::numerics::real::{Double, Real};
use crate::numerics::{Function, Interval, Precise, Result};

/// The sizes of the grids tried, until one shows each oscillation by several points.
const GRIDS: [usize; 3] = [256, 2048, 16384];

/// The points at which a function of unknown form is scanned.
const SCAN: usize = 8192;

/// The same for a costly function, where a full scan would take many seconds.
const SHORT_SCAN: usize = 256;

/// More landmarks than this are rounding noise or an oscillation, which needs no help to be seen.
const MOST: usize = 4096;

/// Points where a function may have a kink, a jump, a singularity or a narrow peak.
#[derive(Clone, Debug, Default)]
pub struct Landmarks {
    points: Vec<Double>,
    /// The size of the scan that found them, or 0.
    scan: usize,
    /// The smallest constant that the function adds to an argument.
    least_offset: Option<f64>,
}

impl Landmarks {
    /// The landmarks that a function knows of, or else those that a scan finds.
    pub fn of(function: &dyn Function, on: Interval) -> Result<Self> {
        function.landmarks(on)?.map_or_else(|| Self::scan(function, on), Ok)
    }

    /// [`Self::of`], with those that lie outside the interval only by the rounding of its ends.
    pub(super) fn around(function: &dyn Function, on: Interval) -> Result<Self> {
        let [below, above] = search::slack(on);
        let known = function.landmarks(Interval::new(on.lower() - below, on.upper() + above)?)?;
        known.map_or_else(|| Self::scan(function, on), Ok)
    }

    /// The sharp peaks of |f| in a dense scan.
    pub(in crate::numerics) fn scan(function: &dyn Function, on: Interval) -> Result<Self> {
        let scan = if function.is_costly() { SHORT_SCAN } else { SCAN };
        let mut summits = search::summits(&search::survey(function, on, scan, &[])?, f64::abs);
        summits.retain(|[a, b, c]| b.y.abs() > 1.02 * a.y.abs().min(c.y.abs()));
        summits.sort_by(|a, b| b[1].y.abs().total_cmp(&a[1].y.abs()));
        summits.truncate(32);
        let mut found = Self { scan, ..Self::default() };
        found.extend(search::climb(function, summits, f64::abs)?.iter().map(|top| top.x.into()));
        Ok(found)
    }

    /// The points, ascending.
    pub fn points(&self) -> &[Double] {
        &self.points
    }

    /// Whether the points come from a scan, so that there may be others.
    pub fn is_scanned(&self) -> bool {
        self.scan > 0
    }

    /// How many points were scanned.
    pub(super) fn scan_size(&self) -> usize {
        self.scan
    }

    /// Takes in the landmarks of another part of the function.
    pub fn merge(&mut self, other: Self) {
        self.scan = self.scan.max(other.scan);
        other.least_offset.into_iter().for_each(|offset| self.add_offset(offset));
        self.extend(other.points);
    }

    /// Notes a constant that the function adds to an argument.
    pub(in crate::numerics) fn add_offset(&mut self, offset: f64) {
        if offset != 0.0 {
            self.least_offset = Some(offset.abs().min(self.least_offset.unwrap_or(f64::INFINITY)));
        }
    }

    /// Whether the function spells out distances as small as the rounding of `x`, as 1 − x + 1e-16
    /// does at 1. A singularity that misses `x` by so little is then meant to.
    pub(super) fn is_literal_at(&self, x: f64) -> bool {
        self.least_offset.is_some_and(|offset| offset <= 1e-12 * x.abs())
    }

    pub(super) fn rounded(&self) -> Vec<f64> {
        self.points.iter().map(|point| point.high).collect()
    }

    /// Adds the points that are not within rounding of one already known.
    fn extend(&mut self, points: impl IntoIterator<Item = Double>) {
        for point in points {
            let slack = 4.0 * f64::EPSILON * point.high.abs();
            let place = self.points.partition_point(|known| known.high < point.high - slack);
            let known = self.points.get(place).is_some_and(|next| next.high <= point.high + slack);
            if !known && self.points.len() < MOST {
                self.points.insert(place, point);
            }
        }
    }

    /// A survey that is fine enough for the function's oscillations, if there are not too many.
    fn survey(&self, function: &dyn Function, on: Interval) -> Result<Vec<Point>> {
        for n in GRIDS {
            let points = search::survey(function, on, n, &self.rounded())?;
            if search::summits(&points, f64::abs).len() <= n / 6 {
                return Ok(points);
            }
        }
        Ok(Vec::new())
    }

    /// Adds the local maxima of `function`.
    pub(in crate::numerics) fn add_peaks(
        &mut self,
        function: &dyn Function,
        on: Interval,
    ) -> Result<()> {
        let summits = search::summits(&self.survey(function, on)?, |y| y);
        self.extend(search::climb(function, summits, |y| y)?.iter().map(|top| top.x.into()));
        Ok(())
    }

    /// Adds the zeros of `function`, and the points at which it comes closest to 0.
    pub(in crate::numerics) fn add_zeros(
        &mut self,
        function: &dyn Function,
        on: Interval,
    ) -> Result<()> {
        let mut points = self.survey(function, on)?;
        let mut dips = Vec::new();
        for sign in [1.0, -1.0] {
            let mut summits = search::summits(&points, |y| sign * y);
            summits.retain(|[_, middle, _]| sign * middle.y <= 0.0);
            dips.extend(search::climb(function, summits, |y| sign * y)?);
        }
        // A dip may cross 0 between two points of the survey.
        points.extend(&dips);
        points.sort_by(|a, b| a.x.total_cmp(&b.x));
        let crosses = |[a, b]: &[Point; 2]| {
            a.y.partial_cmp(&0.0).zip(b.y.partial_cmp(&0.0)).is_some_and(|(a, b)| a != b)
        };
        let mut pairs: Vec<_> = points.array_windows().copied().filter(crosses).collect();
        search::bisect(function, &mut pairs)?;
        self.extend(polished_zeros(function, &pairs)?);
        for dip in dips {
            self.extend([search::vertex(function, dip.x, on, |y| -y.abs())?]);
        }
        Ok(())
    }
}

/// Each zero to about 30 digits, by the secant through two neighbouring `f64`. A singularity needs
/// them, because much of its integral lies within one rounding of it.
fn polished_zeros(function: &dyn Function, pairs: &[[Point; 2]]) -> Result<Vec<Double>> {
    let nearer = |[a, b]: &[Point; 2]| if a.y.abs() <= b.y.abs() { a.x } else { b.x };
    let stencils: Vec<[Double; 2]> =
        pairs.iter().map(nearer).map(|x| [x, x.next_up()].map(Double::from)).collect();
    let values = function.precisely(stencils.as_flattened())?;
    let secant = |([a, b], [p, q]): (&[Double; 2], &[_; 2])| {
        let [p, q] = [p, q].map(|sample: &Precise| sample.value);
        let step = (*b - *a) * (p / (p - q));
        if step.high.abs() <= 1e-9 * a.high.abs() { *a + step } else { *a }
    };
    Ok(stencils.iter().zip(values.as_chunks().0).map(secant).collect())
}
