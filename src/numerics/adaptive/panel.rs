//! One piece of a partition: a function's values at the Gauss points of a short interval.

use std::sync::LazyLock;

use crate::numerics::real::{Double, Real};
use crate::numerics::{Family, Interval, Precise, Scheme};

/// Gauss points in a panel. They resolve a power of x over a ratio of 4.
pub const ORDER: usize = 32;

/// Where the edges are sampled, so that nothing hides between the last Gauss point and the end.
const EDGE: f64 = 1.0 - 1.0 / (1u64 << 44) as f64;

/// The share of a panel's size below which its last Legendre coefficients show it resolved. The
/// Gauss rule has twice the degree, so its own error is about the square of this.
const RESOLVED: f64 = 1e-13;

/// The Gauss–Legendre rule on [−1, 1], with what is needed to judge and interpolate values.
pub struct Reference {
    pub nodes: [Double; ORDER],
    pub weights: [Double; ORDER],
    barycentric: [f64; ORDER],
    /// The rows that give the last four Legendre coefficients.
    last: [[f64; ORDER]; 4],
}

pub static REFERENCE: LazyLock<Reference> = LazyLock::new(|| {
    let points = Scheme::Gauss(Family::Legendre).points(ORDER, Interval::STANDARD);
    let points = points.expect("a small rule is within every limit");
    let nodes = std::array::from_fn(|i| {
        let (p, slope) = legendre(points[i].into());
        -p[ORDER] / slope + points[i]
    });
    let weights =
        nodes.map(|t| ((-(t * t) + 1.0) * legendre(t).1 * legendre(t).1).recip().times(2.0));
    let barycentric = nodes.map(|t| legendre(t).1.recip().high);
    let row = |k: usize| {
        std::array::from_fn(|i| (legendre(nodes[i]).0[k] * weights[i]).high * (k as f64 + 0.5))
    };
    Reference { nodes, weights, barycentric, last: [1, 2, 3, 4].map(|back| row(ORDER - back)) }
});

/// P_0(t), …, P_ORDER(t), and the derivative of the last.
fn legendre(t: Double) -> ([Double; ORDER + 1], Double) {
    let mut p = [t; ORDER + 1];
    p[0] = Double::ONE;
    for k in 1..ORDER {
        p[k + 1] =
            (t * p[k] * (2 * k + 1) as f64 - p[k - 1] * k as f64) / Double::from((k + 1) as f64);
    }
    (p, (p[ORDER - 1] - t * p[ORDER]) * ORDER as f64 / (-(t * t) + 1.0))
}

/// A finite interval whose ends may lie between two `f64`.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub ends: [Double; 2],
    /// Which ends are landmarks or ends of the whole interval, where a singularity may be.
    pub anchored: [bool; 2],
}

impl Span {
    /// The span between two points in either order, with no anchor.
    pub fn between(a: Double, b: Double) -> Self {
        Self { ends: if a < b { [a, b] } else { [b, a] }, anchored: [false; 2] }
    }

    pub fn radius(&self) -> Double {
        self.ends[1].times(0.5) - self.ends[0].times(0.5)
    }

    /// The point at t ∈ [−1, 1], measured from the nearer end.
    pub fn at(&self, t: Double) -> Double {
        let side = usize::from(t.high > 0.0);
        self.ends[side] + self.radius() * (t + [1.0, -1.0][side])
    }

    /// The Gauss points, then a point just inside each end.
    pub fn points(&self) -> impl Iterator<Item = Double> {
        REFERENCE.nodes.into_iter().chain([-EDGE, EDGE].map(Double::from)).map(|t| self.at(t))
    }

    pub fn split(&self, cut: Double, anchored: bool) -> [Self; 2] {
        [
            Self { ends: [self.ends[0], cut], anchored: [self.anchored[0], anchored] },
            Self { ends: [cut, self.ends[1]], anchored: [anchored, self.anchored[1]] },
        ]
    }
}

/// A value of the function that a panel's interpolant has to agree with.
#[derive(Clone, Copy, Debug)]
pub struct Probe {
    pub x: f64,
    pub value: f64,
    pub error: f64,
    /// The length that it stands for.
    pub gap: f64,
}

impl Probe {
    /// Roughly its part of ∫|f|.
    pub fn share(&self) -> f64 {
        if self.value.is_finite() { self.value.abs() * self.gap } else { 0.0 }
    }
}

/// What a panel stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// Its span.
    Plain,
    /// Its span, and all that lies beyond the end with this index.
    Open(usize),
    /// Its span, where the integral was extrapolated and the function is about
    /// (1 − t)^`powers[1]` (1 + t)^`powers[0]`.
    Singular { powers: [f64; 2] },
}

/// A span with the function's values. All sizes are integrals over the span.
#[derive(Clone, Debug)]
pub struct Panel {
    pub span: Span,
    pub kind: Kind,
    pub values: [f64; ORDER],
    pub integral: Double,
    /// Of |f|.
    pub size: f64,
    /// Of the difference between f and its interpolant.
    pub misfit: f64,
    /// Of the bound on the rounding in f.
    pub noise: f64,
    /// Whether splitting the panel would gain nothing.
    pub settled: bool,
}

impl Panel {
    /// The panel with these samples at [`Span::points`], checked against the `probes` inside it.
    pub fn new(span: Span, samples: &[Precise], probes: &[Probe]) -> Self {
        let radius = span.radius();
        let values = std::array::from_fn(|i| samples[i].value.high);
        let (mut integral, mut size, mut noise) = (Double::ZERO, 0.0, 0.0);
        for (sample, &weight) in samples.iter().zip(&REFERENCE.weights) {
            integral += sample.value * (weight * radius);
            size += sample.value.high.abs() * (weight.high * radius.high);
            noise += sample.error * (weight.high * radius.high);
        }
        let mut panel = Self {
            span,
            kind: Kind::Plain,
            values,
            integral,
            size,
            misfit: 0.0,
            noise,
            settled: false,
        };
        panel.misfit = panel.measure_misfit(&samples[ORDER..], probes);
        let indivisible = radius.high <= 1e-29 * span.ends[0].high.abs();
        panel.settled = indivisible || panel.misfit <= RESOLVED * size + 8.0 * noise;
        panel
    }

    fn measure_misfit(&self, edges: &[Precise], probes: &[Probe]) -> f64 {
        let radius = self.span.radius().high;
        let coefficient =
            |row: &[f64; ORDER]| row.iter().zip(self.values).map(|(a, b)| a * b).sum::<f64>().abs();
        let unresolved = radius * REFERENCE.last.iter().map(coefficient).fold(0.0, f64::max);
        let excess =
            |t: f64, value: f64, error: f64| (value - self.interpolant(t)).abs() - 2.0 * error;
        let blind = radius * (1.0 + REFERENCE.nodes[0].high);
        let at_edges = [-EDGE, EDGE]
            .into_iter()
            .zip(edges)
            .map(|(t, edge)| blind * excess(t, edge.value.high, edge.error));
        let at_probes = probes.iter().map(|probe| {
            let t = (-self.span.ends[0] + probe.x).high / radius - 1.0;
            probe.gap.min(radius / 8.0) * excess(t, probe.value, probe.error)
        });
        // `max` passes over the NaN of a point too close to a removable singularity.
        at_edges.chain(at_probes).filter(|misfit| misfit.is_finite()).fold(unresolved, f64::max)
    }

    fn interpolant(&self, t: f64) -> f64 {
        let (mut numerator, mut denominator) = (0.0, 0.0);
        for ((node, weight), value) in
            REFERENCE.nodes.iter().zip(REFERENCE.barycentric).zip(self.values)
        {
            let term = weight / (t - node.high);
            (numerator, denominator) = (numerator + term * value, denominator + term);
        }
        numerator / denominator
    }

    /// The likely error of [`Self::integral`].
    pub fn error(&self) -> f64 {
        match self.kind {
            Kind::Open(_) if !self.settled => self.size,
            Kind::Plain if self.misfit < RESOLVED * self.size => {
                let rounding = self.noise.min(self.misfit + f64::EPSILON * self.size);
                self.misfit * (self.misfit / self.size).sqrt() + rounding
            }
            _ => self.misfit,
        }
    }

    /// Each Gauss point with its weight and the function's value.
    pub fn nodes(&self) -> impl Iterator<Item = (Double, f64, f64)> {
        let weights = REFERENCE.weights.iter().map(|weight| weight.high * self.span.radius().high);
        self.span
            .points()
            .zip(weights)
            .zip(self.values)
            .map(|((x, weight), value)| (x, weight, value))
    }
}
