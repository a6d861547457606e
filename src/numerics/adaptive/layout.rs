//! Where an interval is cut: at first, in the middle of a span, and on the way to a limit.

use super::Landmarks;
use crate::numerics::enclosure::{NEAREST, Precision, Program, Range, Span};
use crate::numerics::real::{Double, Real};
use crate::numerics::{Interval, Result};

/// The furthest that a function is followed towards infinity.
const FURTHEST: f64 = 1e290;

/// The same for a sampled one. Past it, x/(1 + x⁴) drops to 0 only because x⁴ overflows.
const FURTHEST_SAMPLED: f64 = 1e60;

/// The share of a point within which there are too few `f64` to sample a function by.
const SAMPLED_GRAIN: f64 = 1e3 * f64::EPSILON;

/// The share of a singular point at which its rings are extrapolated. The error of its place is
/// then 1e-13 of their distance from it.
pub const EXTRAPOLATED: f64 = 1.0 / (1u64 << 56) as f64;

/// The ratio of the ends of a ring, as seen from the point that it surrounds.
pub const RING: f64 = 4.0;

/// Every cut is off centre by this share, which is no round number, so that it does not fall on a
/// jump or a pole by chance.
const ASKEW: f64 = 0.013_763_819_204_711_73;

/// A span whose ends are further apart than this ratio is cut at their geometric mean.
const WIDE: f64 = 1024.0;

/// An end may be this many roundings from the number that it was meant to be, as `pi/2` is.
const END_ROUNDINGS: f64 = 4.0;

/// A constant below this share of an end spells out a gap as small as the rounding of that end.
const LITERAL: f64 = 1e-12;

/// The spans, of 32 points each, into which a sampled function is cut before anything is judged,
/// and the same for one whose every value is an integral.
const SCANS: [usize; 2] = [256, 8];

/// The octaves around its origin over which an infinite interval is scanned.
const SCANNED_OCTAVES: [f64; 2] = [-20.0, 60.0];

/// The stretch from `centre` + `offset` to a point that is only approached: infinity if
/// `is_outward`, and otherwise the centre.
#[derive(Clone, Copy, Debug)]
pub struct Approach {
    pub centre: Double,
    pub offset: Double,
    pub is_outward: bool,
}

impl Approach {
    /// The approach to the only anchor of a span.
    pub fn within(span: Span) -> Option<Self> {
        let side = usize::from(span.anchored[1]);
        let (centre, offset) = (span.ends[side], span.ends[1 - side] - span.ends[side]);
        (span.anchored[0] != span.anchored[1]).then_some(Self { centre, offset, is_outward: false })
    }

    pub fn edge(self) -> Double {
        self.centre + self.offset
    }

    /// The x that is approached.
    pub fn limit(self) -> f64 {
        if self.is_outward { f64::INFINITY.copysign(self.offset.high) } else { self.centre.high }
    }

    /// What is left after so many rings. A negative count goes back.
    pub fn after(self, rings: i32) -> Self {
        let halvings = i64::from(rings) * RING.log2() as i64;
        Self {
            offset: self.offset.scaled(if self.is_outward { halvings } else { -halvings }),
            ..self
        }
    }

    /// The span from the edge to that of another approach.
    pub fn until(self, other: Self) -> Span {
        Span::between(self.edge(), other.edge())
    }

    /// All of an approach to the centre, as a span.
    pub fn span(self) -> Span {
        let is_upper = self.offset.high < 0.0;
        Span { anchored: [!is_upper, is_upper], ..Span::between(self.centre, self.edge()) }
    }

    /// All the x that are left.
    pub fn range(self) -> Range {
        if self.is_outward {
            Range::between(self.edge().high, self.limit())
        } else {
            self.span().range()
        }
    }

    /// The length beside which its distances count as short or long, `on` an interval.
    pub fn unit(self, on: Interval) -> f64 {
        if on.is_finite() { on.radius() } else { self.centre.high.abs().max(1.0) }
    }

    /// The shortest span at `x` in which a program can show anything new.
    pub fn shortest_at(program: &Program, x: Double) -> f64 {
        let grain = if program.is_sampled() { SAMPLED_GRAIN * x.high.abs() } else { 0.0 };
        Span::shortest_at(x).max(NEAREST).max(grain)
    }

    fn rings_to(self, distance: f64) -> i32 {
        let log = (distance.ln() - self.offset.high.abs().ln()) / RING.ln();
        (if self.is_outward { log } else { -log }).floor() as i32
    }

    /// How many more rings can be sampled.
    pub fn rings_left(self, program: &Program) -> i32 {
        let furthest = if program.is_sampled() { FURTHEST_SAMPLED } else { FURTHEST };
        self.rings_to(match self.is_outward {
            true => furthest.max(self.centre.high.abs()),
            false => Self::shortest_at(program, self.centre),
        })
    }

    /// How many more rings lead to those from which a limit is best found.
    pub fn rings_to_extrapolate(self, program: &Program) -> i32 {
        match self.centre.low != 0.0 && !self.is_outward {
            true => self.rings_to(EXTRAPOLATED * self.centre.high.abs()),
            false => self.rings_left(program),
        }
    }

    /// The rings that are left, with their numbers, but for stretches that do not `count`.
    pub fn rings_where(
        self,
        program: &Program,
        counts: impl Fn(Span) -> bool,
    ) -> impl Iterator<Item = (i32, Span)> {
        let mut stretches = vec![[0, self.rings_left(program)]];
        std::iter::from_fn(move || {
            while let Some([first, last]) = stretches.pop().filter(|[first, last]| first < last) {
                let (span, middle) =
                    (self.after(first).until(self.after(last)), first.midpoint(last));
                match counts(span) {
                    true if last == first + 1 => return Some((first, span)),
                    true => stretches.extend([[middle, last], [first, middle]]),
                    false => {}
                }
            }
            None
        })
    }
}

/// An interval as finite spans, with an approach to each infinite end.
pub struct Layout {
    pub spans: Vec<Span>,
    pub approaches: [Option<Approach>; 2],
}

impl Layout {
    pub fn new(program: &Program, on: Interval) -> Result<Self> {
        let limits = [on.lower(), on.upper()];
        let origin = limits.into_iter().find(|end| end.is_finite()).unwrap_or(0.0);
        let known = Landmarks::of_parts(program, on)?;
        let mut cuts: Vec<(Double, bool)> = known.points().iter().map(|&x| (x, true)).collect();
        if known.is_scanned() {
            let count = SCANS[usize::from(program.is_costly())];
            cuts.extend(scan(program, on, origin, count)?.into_iter().map(|x| (x, false)));
        }
        if limits.iter().all(|end| end.is_infinite()) {
            cuts.push((origin.into(), true));
        }
        cuts.sort_by(|a, b| a.0.high.total_cmp(&b.0.high).then(b.1.cmp(&a.1)));
        let mut ends = [(Double::ZERO, true); 2];
        let mut approaches = [None; 2];
        for (side, way) in [-1.0_f64, 1.0].into_iter().enumerate() {
            if limits[side].is_finite() {
                ends[side].0 = meant_end(program, on, side)?;
                continue;
            }
            let reach = cuts.iter().map(|cut| way * (cut.0.high - origin)).fold(0.0, f64::max);
            let offset = (way * (1.0 + ASKEW) * reach.max(origin.abs()).max(1.0)).into();
            let approach = Approach { centre: origin.into(), offset, is_outward: true };
            (ends[side], approaches[side]) = ((approach.edge(), false), Some(approach));
        }
        cuts.retain(|cut| ends[0].0 < cut.0 && cut.0 < ends[1].0);
        let mut cuts = [&[ends[0]], &cuts[..], &[ends[1]]].concat();
        cuts.dedup_by_key(|cut| cut.0);
        let span = |&[a, b]: &[(Double, bool); 2]| Span { ends: [a.0, b.0], anchored: [a.1, b.1] };
        Ok(Self { spans: cuts.array_windows().map(span).collect(), approaches })
    }
}

/// The cuts of a scan: even on a finite interval. On an infinite one they are even in the
/// logarithm, and end where the function overflows.
fn scan(program: &Program, on: Interval, origin: f64, count: usize) -> Result<Vec<Double>> {
    let shares = (1..count).map(|i| (i as f64 + ASKEW) / count as f64);
    if on.is_finite() {
        return Ok(shares
            .map(|share| (on.lower() * (1.0 - share) + on.upper() * share).into())
            .collect());
    }
    let ([nearest, furthest], mut cuts) = (SCANNED_OCTAVES, Vec::new());
    for way in [on.lower(), on.upper()].into_iter().filter(|end| end.is_infinite()).map(f64::signum)
    {
        let point =
            |share: f64| Double::sum(origin, way * (nearest + share * (furthest - nearest)).exp2());
        let points: Vec<Double> = shares.clone().map(point).collect();
        let values = program.values(&points, Precision::Double)?;
        let finite = values.iter().take_while(|value| value.range().most().is_finite()).count();
        cuts.extend(&points[..finite.saturating_sub(1)]);
    }
    Ok(cuts)
}

/// Whether the program spells out a distance as small as the rounding of `x`, as 1 − x + 1e-16
/// does at 1. A singularity that misses `x` by so little is then meant to.
pub fn is_literal_at(program: &Program, x: Double) -> bool {
    program.least_offset() <= LITERAL * x.high.abs()
}

/// An end, or the singularity that it misses only by rounding, as `sqrt(2)` does in √(2 − x²).
fn meant_end(program: &Program, on: Interval, side: usize) -> Result<Double> {
    let end = Double::from([on.lower(), on.upper()][side]);
    let slack = (END_ROUNDINGS * f64::EPSILON * end.high.abs()).min(LITERAL * on.radius().abs());
    if !slack.is_normal() || !program.may_be_singular() {
        return Ok(end);
    }
    let around = Span::between(end + -slack, end + slack);
    let found = program.singularities(around, &program.survey(around, Precision::Double)?)?;
    let is_meant = |&x: &Double| (x < end) != (side == 0) || !is_literal_at(program, end);
    Ok(found.into_iter().find(is_meant).unwrap_or(end))
}

/// The parts of a span between its `breaks`, which become anchors.
pub fn cut_at(span: Span, breaks: &[Double]) -> Vec<Span> {
    let mut parts = vec![span];
    for &x in breaks {
        let last = parts.pop().unwrap_or(span);
        parts.extend(last.split(x, true));
    }
    parts
}

/// Two parts of a span: a ring and the rest, if it has one anchor, and otherwise two halves. 0 is
/// made an anchor, since functions change their scale around it.
pub fn halves(span: Span) -> [Span; 2] {
    let [lower, upper] = span.ends.map(|end| end.high);
    if lower < 0.0 && 0.0 < upper && (upper / -lower).ln().abs() < WIDE.ln() {
        return span.split(Double::ZERO, true);
    }
    let (near, far) = (lower.abs().min(upper.abs()).max(1.0), lower.abs().max(upper.abs()));
    if far > WIDE * near {
        return span.split(
            ((1.0 + ASKEW) * near.sqrt() * far.sqrt()).copysign(lower + upper).into(),
            false,
        );
    }
    match Approach::within(span) {
        Some(approach) => {
            span.split(approach.centre + approach.after(1).offset * (1.0 + ASKEW), false)
        }
        None => span.split(span.at(ASKEW.into()), false),
    }
}
