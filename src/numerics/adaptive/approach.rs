//! The part of an integral next to a singularity, or towards infinity.
//!
//! It is sampled in rings that change by a ratio of 4. If they die out, the rest is bounded. If not,
//! they are followed as far as numbers reach and then extrapolated: near a power of x, times
//! logarithms or smooth factors, their integrals are a sum of geometric sequences.

use super::layout::{Approach, EXTRAPOLATED, RING, halves, is_literal_at};
use super::limit::{Fate, LINGERING, RINGS, final_ratio, limit};
use super::panel::{Kind, Panel};
use super::refinement::Refiner;
use crate::number;
use crate::numerics::enclosure::{Extended, LARGEST_EXPONENT, NEAREST, Precision, Rounding, Span};
use crate::numerics::real::{Double, Real, largest};
use crate::numerics::{Error, Interval, Result};

/// The rings that are sampled before the rest of a finite approach is looked at again.
const RINGS_AT_ONCE: usize = 4;

/// The share of rounding noise at which the rings of a sampled function are extrapolated.
const NOISY: f64 = 1e-6;

/// Rings that shrink by this ratio add up to ten times the first.
const FADING: f64 = 0.9;

pub const SLOW: &str = "may not be integrable, since it settles too slowly";

/// The halvings of a ring over which a quotient such as eˣ/(1 + eˣ)² is bounded, if it overflows.
const FINER: u32 = 4;

/// Past this, a tail that nears the bottom of the range of numbers follows a power of x.
const ALGEBRAIC: f64 = 1e100;

/// Whether an approach has come so close to its limit that the rings behind it can be extrapolated.
pub fn is_close(rest: Approach, on: Interval) -> bool {
    rest.after(-RINGS).offset.high.abs() < rest.unit(on) / 2.0
}

/// The panels of an approach, in order. The last of them may be open still.
pub fn follow(refiner: &Refiner, mut rest: Approach) -> Result<Vec<Panel>> {
    let mut panels: Vec<Panel> = Vec::new();
    // The rings that lead to something that matters.
    let mut needed = 0;
    let last = loop {
        let ring = match refiner.panel(rest.until(rest.after(1))) {
            Err(Error::Overflow(_) | Error::Invalid(_)) if has_died(refiner, rest)? => {
                break stretch(rest, Kind::Faded(rest), Extended::ZERO);
            }
            Err(overflow @ Error::Overflow(_)) => {
                break extrapolated(refiner, rest, Some(overflow))?;
            }
            ring => ring?,
        };
        let amount = refiner.size(&ring) + refiner.weighed(&ring, ring.noise.into());
        let is_last = is_last(refiner, &ring, rest.after(1))?;
        panels.push(ring);
        (rest, needed) = (rest.after(1), needed - 1);
        if amount <= refiner.negligible && needed < 0 && last_ratio(refiner, rest)? < FADING {
            match revival(refiner, rest)? {
                Some(rings) => needed = rings,
                None => break stretch(rest, Kind::Faded(rest), amount.into()),
            }
        } else if is_last {
            break extrapolated(refiner, rest, None)?;
        } else if panels.len() >= RINGS_AT_ONCE && needed < 0 {
            // The rest may turn out to be smooth, unless noise only makes it look so.
            let panel = (!rest.is_outward).then(|| refiner.panel(rest.span()).ok()).flatten();
            break panel
                .filter(|panel| panel.noise <= NOISY * panel.size)
                .unwrap_or_else(|| open(rest));
        }
    };
    panels.push(last);
    if (rest.offset.high < 0.0) == rest.is_outward {
        panels.reverse();
    }
    Ok(panels)
}

pub fn open(rest: Approach) -> Panel {
    stretch(rest, Kind::Open(rest), Extended::INFINITY)
}

fn stretch(rest: Approach, kind: Kind, slack: Extended) -> Panel {
    let span = if rest.is_outward { rest.until(rest.after(1)) } else { rest.span() };
    Panel::unsampled(span, kind, Extended::ZERO, slack)
}

/// Whether a sampled function that is about to overflow has died out for good, as x²⁰·e^(−x) has.
fn has_died(refiner: &Refiner, rest: Approach) -> Result<bool> {
    if !refiner.program.is_sampled() {
        return Ok(false);
    }
    let height = refiner.program.values(&[rest.edge()], Precision::Double)?[0].range().most();
    let is_low = !refiner.matters(&Panel::bounded(rest.until(rest.after(1)), height));
    Ok(is_low && revival(refiner, rest)?.is_none())
}

/// About the ratio of the two innermost rings that numbers reach. Those of 1 + 1e-20·x^−1.1 grow,
/// although the outer ones die out.
fn last_ratio(refiner: &Refiner, rest: Approach) -> Result<f64> {
    let (program, left) = (refiner.program, rest.rings_left(refiner.program));
    if rest.is_outward || program.is_sampled() {
        return Ok(0.0);
    }
    let edges = [left, left - 1].map(|rings| rest.after(rings).edge());
    let values = program.values(&edges, Precision::Double)?;
    let ratio = values[0].range().least() / values[1].range().most();
    Ok(ratio.or(Extended::ZERO).to_f64() / RING)
}

/// Whether to stop sampling after this `ring`.
fn is_last(refiner: &Refiner, ring: &Panel, rest: Approach) -> Result<bool> {
    let distance = rest.offset.high.abs();
    if rest.is_outward {
        let is_vanishing = ring.size > 0.0 && ring.height < NEAREST.into() && distance > ALGEBRAIC;
        return Ok(
            rest.rings_left(refiner.program) < 1 || is_vanishing && refiner.emphasis.is_none()
        );
    }
    let is_noisy = refiner.program.is_sampled() && ring.noise > NOISY * ring.size;
    let is_near = distance < (EXTRAPOLATED * rest.centre.high.abs()).max(NEAREST);
    Ok(!rest.span().is_divisible()
        || is_noisy
        || is_near && ceiling(refiner, ring, rest)?.is_none())
}

/// |f| at the limit, if f rises towards it but may stay finite: the singularity then lies just
/// beyond. Where the limit is not known exactly, a tiny constant in f is taken to mean this.
fn ceiling(refiner: &Refiner, ring: &Panel, rest: Approach) -> Result<Option<f64>> {
    let highest = largest(&ring.values);
    if rest.centre.low != 0.0 {
        return Ok(is_literal_at(refiner.program, rest.centre).then_some(highest));
    }
    let value = refiner.program.value(rest.centre, NOISY)?;
    Ok(Some(value.mid.high.abs()).filter(|&height| value.is_within(NOISY) && height >= highest))
}

/// The number of rings up to the first in which the function matters again, if there is one.
///
/// Once it has died out, what is lost to rounding or overflow counts as 0. No precision could follow
/// (1 − erf x)·e^(10x) all the way.
fn revival(refiner: &Refiner, rest: Approach) -> Result<Option<i32>> {
    let rounding = if refiner.negligible > 0.0 { Rounding::Nearest } else { Rounding::Outwards };
    let counts = |span: Span| refiner.matters(&refiner.bounded(span, rounding));
    for (index, ring) in rest.rings_where(refiner.program, counts) {
        if rounding == Rounding::Outwards && !refiner.program.is_sampled() {
            return Ok(Some(index));
        }
        let mut survey = refiner.survey(ring, Precision::Double)?;
        if survey.noise() > f64::MAX.into() {
            if !some_part(ring, FINER, &counts) {
                continue;
            }
            if ring.ends[0].high.abs() < LARGEST_EXPONENT
                && let Some(wider) = refiner.program.more_than(Precision::Double)
            {
                survey = refiner.survey(ring, wider)?;
            }
        }
        if survey.shown().is_some_and(|shown| refiner.matters(&Panel::bounded(ring, shown.most())))
        {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

/// Whether a span `counts`, and so does one of its halves, and so on to some `depth`.
fn some_part(span: Span, depth: u32, counts: &impl Fn(Span) -> bool) -> bool {
    let mut parts = halves(span).into_iter();
    counts(span) && (depth == 0 || parts.any(|part| some_part(part, depth - 1, counts)))
}

/// The panel for all the rest. An `overflow` is what stopped the rings, if anything did.
fn extrapolated(refiner: &Refiner, rest: Approach, overflow: Option<Error>) -> Result<Panel> {
    let names = refiner.names;
    if let Some(overflow) = overflow.filter(|_| rest.is_outward || !is_close(rest, refiner.on)) {
        return Err(if grows_to_the_end(refiner, rest)? { names.diverges(rest) } else { overflow });
    }
    let exacting =
        Refiner { negligible: 0.0, emphasis: None, budget: refiner.budget.clone(), ..*refiner };
    let ring =
        |k: i32| exacting.sampled(rest.after(-k).until(rest.after(-k - 1)), Precision::Double);
    let rings = (0..RINGS).map(ring).collect::<Result<Vec<_>>>()?;
    let mut sums = vec![Double::ZERO];
    rings.iter().for_each(|ring| sums.insert(0, sums[0] - ring.integral));
    let (integral, error) = limit(&sums);
    let sizes: Vec<f64> = rings.iter().rev().map(|ring| ring.size).collect();
    let (fate, power) = (Fate::of(&sizes), (-final_ratio(&sizes).log(RING) - 1.0).min(0.0));
    if !rest.is_outward
        && let Some(ceiling) = ceiling(refiner, &rings[0], rest)?
    {
        // The share of the extrapolation that lies above the ceiling, and so is not there.
        let excess = (largest(&rings[0].values) / ceiling).powf(power.abs().recip() - 1.0);
        if fate != Fate::Summable || excess * integral.high.abs() > 1e3 * refiner.negligible {
            return Err(Error::Inaccurate(format!(
                "{} cannot be found accurately: {} is finite at x = {}, but has a singularity too \
                 close to that to be told apart; change the variable",
                names.integral,
                names.function,
                number::rounded(rest.limit(), 6)
            )));
        }
    }
    if fate != Fate::Summable {
        return Err(match fate == Fate::Growing && grows_to_the_end(refiner, rest)? {
            true => names.diverges(rest),
            false => names.unresolved(SLOW, rest.limit()),
        });
    }
    if final_ratio(&sizes) < FADING && last_ratio(refiner, rest)? > LINGERING {
        return Err(names.unresolved(SLOW, rest.limit()));
    }
    let unresolved: f64 = rings.iter().map(|ring| ring.roughness().to_f64()).sum();
    let (size, misfit) = (integral.high.abs(), error.to_f64() + unresolved);
    Ok(Panel {
        integral,
        size,
        misfit,
        ..stretch(rest, Kind::Extrapolated(rest, power), Extended::ZERO)
    })
}

/// Whether |f| times the distance, which is about the integral over a ring, is no smaller at the
/// furthest ring that numbers reach than it is before `rest`.
fn grows_to_the_end(refiner: &Refiner, rest: Approach) -> Result<bool> {
    if rest.rings_left(refiner.program) < 1 || refiner.program.is_sampled() {
        return Ok(true);
    }
    let amount =
        |at: Approach| Ok::<_, Error>(refiner.program.size_at(at.edge())? * at.offset.high.abs());
    let furthest = rest.after(rest.rings_left(refiner.program));
    Ok(amount(furthest)? * 2.0 > amount(rest.after(-1))?)
}
