//! A finite interval whose ends may lie between two `f64`.

use super::gauss::{POINTS, REFERENCE};
use super::range::Range;
use crate::numerics::real::{Double, Real, vectorised};

/// The share of its own size to which a jump or a pole is located: near the end of double-double.
pub const LOCATED: f64 = 1.0 / (1u128 << 98) as f64;

/// How far inside an end its sample is, as a share of the end: on the right side of what was located.
const INSET: f64 = 64.0 * LOCATED;

/// The shortest span, as a share of its ends. The first Gauss point is still well inside the inset.
const SHORTEST: f64 = 16384.0 * INSET;

/// The nearest that a span gets to 0, where double-double is about to lose digits to underflow.
pub const NEAREST: f64 = 1e-290;

/// An interval, with what is known of its ends.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub ends: [Double; 2],
    /// Which ends are jumps, kinks, poles or ends of the whole interval. The function may be
    /// singular at those.
    pub anchored: [bool; 2],
}

impl Span {
    /// The span between two points in either order, with no anchor.
    pub fn between(a: Double, b: Double) -> Self {
        Self { ends: if a < b { [a, b] } else { [b, a] }, anchored: [false; 2] }
    }

    #[inline(always)]
    pub fn radius(&self) -> Double {
        self.ends[1].times(0.5) - self.ends[0].times(0.5)
    }

    pub fn width(&self) -> f64 {
        2.0 * self.radius().high
    }

    /// The point at t ∈ [−1, 1], measured from the nearer end.
    #[inline(always)]
    pub fn at(&self, t: Double) -> Double {
        let side = usize::from(t.high > 0.0);
        self.ends[side] + self.radius() * (t + [1.0, -1.0][side])
    }

    /// How far inside the end with this index its sample is.
    pub fn inset(&self, side: usize) -> f64 {
        match self.ends[side].high.abs() {
            _ if !self.anchored[side] => 0.0,
            0.0 => (INSET * self.width()).min(NEAREST),
            size => INSET * size,
        }
    }

    /// The Gauss points, between the ends. An anchor is replaced by a point just inside it.
    pub fn points(&self) -> [Double; POINTS] {
        let mut points = vectorised(
            #[inline(always)]
            || {
                let mut points = REFERENCE.points;
                for point in &mut points {
                    *point = self.at(*point);
                }
                points
            },
        );
        points[0] = self.ends[0] + self.inset(0);
        points[POINTS - 1] = self.ends[1] + -self.inset(1);
        points
    }

    /// A range of `f64` that holds the span.
    pub fn range(&self) -> Range {
        let [lower, upper] = self.ends;
        Range::between(
            if lower.low < 0.0 { lower.high.next_down() } else { lower.high },
            if upper.low > 0.0 { upper.high.next_up() } else { upper.high },
        )
    }

    /// Whether its parts would be long enough to be sampled.
    pub fn is_divisible(&self) -> bool {
        self.width() > Self::shortest_at(self.ends[0].abs().larger(self.ends[1].abs()))
    }

    /// The length of the shortest span at `x`.
    pub fn shortest_at(x: Double) -> f64 {
        (SHORTEST * x.high.abs()).max(NEAREST * 1e-15)
    }

    pub fn split(&self, cut: Double, anchored: bool) -> [Self; 2] {
        [
            Self { ends: [self.ends[0], cut], anchored: [self.anchored[0], anchored] },
            Self { ends: [cut, self.ends[1]], anchored: [anchored, self.anchored[1]] },
        ]
    }
}
