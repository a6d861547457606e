//! The part of an integral that lies too close to a singularity, or too far out, to be sampled.
//!
//! Near a power of x, times logarithms or smooth factors, the integrals over rings that shrink by
//! a ratio of 4 are a sum of geometric sequences. Wynn's ε algorithm sums those exactly
//! (Wynn, Math. Tables Aids Comput. 10, 1956).

use super::integrand::{Integrand, Names};
use super::panel::{Kind, Panel, Span};
use super::search;
use crate::number;
use crate::numerics::real::{Double, Real, largest};
use crate::numerics::{Error, Function, Result};

const RINGS: i32 = 8;

/// How short a panel must be, as a share of the interval, for all its rings to fit.
pub const SHORT: f64 = 1.0 / (1 << (2 * RINGS + 1)) as f64;

/// Replaces the integral over a panel that has a singularity at the end with index `side`.
pub fn at_singularity(
    integrand: &Integrand,
    function: &dyn Function,
    mut panel: Panel,
    side: usize,
) -> Result<Panel> {
    let anchor = panel.span.ends[side];
    let width = panel.span.ends[1 - side] - anchor;
    let rest = Rest::new(integrand, function, anchor, width, 4.0)?;
    let mut powers = [0.0; 2];
    powers[side] = (-rest.ratio.log(4.0) - 1.0).min(0.0);
    if let Some(ceiling) = integrand.ceiling(function, &panel, side) {
        // The share of the extrapolation that lies above the ceiling, and so is not there.
        let excess = (largest(&panel.values) / ceiling).powf(powers[side].abs().recip() - 1.0);
        if rest.ratio >= 1.0 - 1e-7 || excess * rest.sum.high.abs() > 1e-15 * integrand.rough_size()
        {
            return Err(too_close(integrand, anchor.high));
        }
    }
    if rest.ratio >= 1.0 - 1e-7 {
        return Err(integrand.diverges(anchor.high));
    }
    (panel.integral, panel.size, panel.misfit) = (rest.sum, rest.sum.high.abs(), rest.error);
    Ok(Panel { kind: Kind::Singular { powers }, noise: 0.0, settled: true, ..panel })
}

fn too_close(integrand: &Integrand, x: f64) -> Error {
    let Names { function, integral } = integrand.names;
    Error::Inaccurate(format!(
        "{integral} cannot be found accurately: {function} is finite at x = {}, but has a \
         singularity too close to that to be told apart; change the variable",
        number::rounded(x, 6)
    ))
}

/// Adds to an open panel all that lies beyond its end with index `side`.
pub fn at_infinity(
    integrand: &Integrand,
    function: &dyn Function,
    mut panel: Panel,
    side: usize,
) -> Result<Panel> {
    let origin = Double::from(search::origin(integrand.on));
    let edge = panel.span.ends[side];
    let rest = Rest::new(integrand, function, origin, edge - origin, 0.25)?;
    if rest.ratio >= 1.0 - 1e-7 {
        return Err(integrand.diverges(edge.high));
    }
    panel.integral += rest.sum;
    Ok(Panel { size: panel.integral.high.abs(), misfit: rest.error, settled: true, ..panel })
}

/// The sum of the rings that follow the last one that could be sampled.
struct Rest {
    sum: Double,
    error: f64,
    /// The ratio of the sizes of the last ring and the one before.
    ratio: f64,
}

impl Rest {
    /// The rings lie between `centre` + `offset`·`factor`^k for k = 0, 1, …, the last ring first.
    fn new(
        integrand: &Integrand,
        function: &dyn Function,
        centre: Double,
        offset: Double,
        factor: f64,
    ) -> Result<Self> {
        let edge = |k: i32| centre + offset.times(factor.powi(k));
        let ring = |k: i32| integrand.panel(function, Span::between(edge(k), edge(k + 1)));
        let rings = (0..RINGS).map(ring).collect::<Result<Vec<_>>>()?;
        // The table works on sums of about 1, since it takes reciprocals of their differences.
        let power = rings[0].size.exponent();
        let mut sums = vec![Double::ZERO];
        for ring in &rings {
            sums.push(sums[sums.len() - 1] - ring.integral.scaled(-power));
        }
        sums.reverse();
        let (sum, error) = limit(sums);
        let ratio = (rings[0].size / rings[2].size).sqrt();
        Ok(Self { sum: sum.scaled(power), error: error.scaled(power), ratio })
    }
}

/// The entry of the ε table that agrees best with its neighbours, and by how much it differs.
fn limit(sums: Vec<Double>) -> (Double, f64) {
    let (mut previous, mut column) = (vec![Double::ZERO; sums.len() + 1], sums);
    let mut best = (Double::ZERO, f64::INFINITY);
    for order in 1..column.len() {
        let entry = |(pair, &before): (&[Double], &Double)| before + (pair[1] - pair[0]).recip();
        let next = column.windows(2).zip(&previous[1..]).map(entry).collect();
        previous = std::mem::replace(&mut column, next);
        for &[a, b, c] in column.array_windows().filter(|_| order % 2 == 0) {
            let spread = ((b - a).abs() + (c - b).abs()).high;
            if spread < best.1 {
                best = (b, spread);
            }
        }
    }
    best
}
