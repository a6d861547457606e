//! The value that a function tends to where it cannot be evaluated, or at a summit that lies
//! between two numbers.

use super::layout::Approach;
use super::limit::{Fate, LINGERING, RINGS, limit};
use crate::numerics::Result;
use crate::numerics::enclosure::{Ball, Extended, Program, Range, Rounding, Span, Widest};
use crate::numerics::real::{Double, Real, largest};

/// The relative error that is asked of the values from which a limit is found.
const FINE: f64 = 1e-25;

/// The relative error at which a value, or a limit, counts as known.
const KNOWN: f64 = 1e-11;

/// A limit below this share of the values that lead to it cannot be told from 0.
const VANISHING: f64 = 1e-9;

/// What a function does at the end of an approach.
#[derive(Clone, Copy, Debug)]
pub enum Trend {
    Settles(Ball),
    /// It passes all bounds, or the range of numbers, with this sign.
    Grows(f64),
    /// It may still go anywhere in this range.
    Wanders(Range),
}

/// The trend along the last rings at which the function can be computed.
pub fn trend(program: &Program, rest: Approach) -> Result<Trend> {
    let bounds = |rest: Approach| program.range(rest.range(), Rounding::Nearest);
    let mut rings = rest.rings_to_extrapolate(program);
    while !is_sound(program, program.value(rest.after(rings).edge(), FINE)?) {
        let range = program.range_at(rest.after(rings).edge())?;
        if range.least() > f64::MAX.into() {
            return Ok(Trend::Grows(range.high.to_f64().signum()));
        }
        if rings <= RINGS {
            return Ok(Trend::Wanders(bounds(rest)));
        }
        rings /= 2;
    }
    let last = rest.after(rings);
    let values = (-RINGS..=0).map(|k| program.value(last.after(k).edge(), FINE));
    let values = values.collect::<Result<Vec<_>>>()?;
    if !values.iter().all(|&value| is_sound(program, value)) || rings < 0 && rest.is_outward {
        return Ok(Trend::Wanders(bounds(rest)));
    }
    let nearest = values[values.len() - 1];
    let mids: Vec<Double> = values.iter().map(|value| value.mid).collect();
    let steps: Vec<f64> = mids.array_windows().map(|[a, b]| (*b - *a).high).collect();
    let noise = values.iter().fold(Extended::ZERO, |most, value| most.max(value.radius));
    let is_monotone = steps.iter().all(|step| step * steps[0].signum() > 0.0);
    // However small the steps of x − 1e-18·log x are, they go on for ever.
    let is_rising = is_monotone
        && steps.iter().all(|step| Extended::from(step.abs()) > noise * 4.0)
        && steps[steps.len() - 1] / steps[steps.len() - 2] > LINGERING;
    let level = nearest.size() * f64::EPSILON + noise * 4.0;
    if !is_rising && Extended::from(largest(&steps)) <= level {
        return Ok(Trend::Settles(nearest));
    }
    let onwards = Range::between(nearest.mid.high, f64::INFINITY.copysign(steps[0]));
    match is_monotone.then(|| Fate::of(&steps)) {
        Some(Fate::Growing) if rings == rest.rings_to_extrapolate(program) => {
            return Ok(Trend::Grows(steps[0].signum()));
        }
        Some(Fate::Growing | Fate::Doubtful) => return Ok(Trend::Wanders(onwards)),
        _ if is_rising => return Ok(Trend::Wanders(onwards)),
        _ => {}
    }
    let (mid, error) = limit(&mids);
    let found = Ball { mid, radius: error + noise };
    let near = Extended::from(largest(&mids).high * VANISHING);
    let is_falling = largest(&steps[steps.len() / 2..]) < largest(&steps[..steps.len() / 2]);
    Ok(match () {
        // It turns back, further on than numbers reach.
        _ if is_monotone
            && Extended::from((nearest.mid - mid).high * steps[0].signum()) > found.radius =>
        {
            Trend::Wanders(onwards)
        }
        _ if is_falling && found.range().most() <= near => {
            Trend::Settles(vanished(bounds(last), near, nearest.mid.high))
        }
        _ if is_monotone && found.is_within(KNOWN) => Trend::Settles(found),
        _ if is_monotone => Trend::Wanders(onwards),
        _ => {
            Trend::Wanders(program.range(last.after(-RINGS).until(last).range(), Rounding::Nearest))
        }
    })
}

fn is_sound(program: &Program, value: Ball) -> bool {
    let is_sampled = program.is_sampled();
    !value.is_undefined() && (value.is_within(KNOWN) || is_sampled && value.radius.is_finite())
}

/// A value that falls to within `near` of 0, from this `side`: the bound on it if that is as near,
/// as it is for |u|^0.1 + 1e-40, and otherwise 0.
fn vanished(bounds: Range, near: Extended, side: f64) -> Ball {
    let bound = if side > 0.0 { bounds.low } else { bounds.high };
    Ball::exact(if bound.abs() <= near { bound.to_f64() } else { 0.0 }.into())
}

/// The value at a summit in a span that is too short to cut, if the function is smooth there or
/// comes down to 0. `seen` is the range of its samples.
pub fn summit_within(program: &Program, span: Span, seen: Range) -> Result<Option<Ball>> {
    /// Steps of Newton's method from 24 digits to half of 344.
    const STEPS: usize = 5;
    let mut x = Widest::from_double(span.at(Double::ZERO));
    let step = Widest::from(span.width()).scaled(-i64::from(Widest::BITS / 4));
    let mut before = Ball::default();
    for _ in (0..STEPS).filter(|_| !program.is_sampled()) {
        let [a, b, c] = program.balls(&[x - step, x, x + step])?[..] else { break };
        x += (a.mid - c.mid) / (a.mid + c.mid - b.mid.scaled(1)) * step.scaled(-1);
        let value = b.narrowed();
        let is_inside =
            Extended::of(x - Widest::from_double(span.ends[0])).abs() < (4.0 * span.width()).into();
        if !is_inside {
            break;
        }
        if (Ball { radius: value.radius + Extended::of(value.mid - before.mid).abs(), ..value })
            .is_within(KNOWN)
        {
            return Ok(Some(value));
        }
        before = value;
    }
    let bounds = program.range(span.range(), Rounding::Nearest);
    let side = (seen.low + seen.high).to_f64();
    Ok((seen.least() <= seen.width()).then(|| vanished(bounds, seen.least(), side)))
}
