//! The largest and the smallest value of a function on an interval, by branch and bound.
//!
//! The span whose bound is highest is sampled, and then cut, until no bound is above the best value
//! found. A span on which the function is resolved is bounded by the top of its interpolant.

use std::collections::BinaryHeap;

use super::asymptote::{Trend, summit_within, trend};
use super::layout::{Approach, Layout, cut_at, halves};
use super::summits::{Interpolant, vertex};
use super::{Budget, place};
use crate::numerics::enclosure::{
    Ball, Extended, ORDER, Precision, Program, Range, Rounding, Span, Survey,
};
use crate::numerics::real::{Double, Real};
use crate::numerics::{Error, Function, Interval, Result};

/// A bound within this share of the best value cannot improve on it. For a function that is known
/// only in `f64` the second share applies, which is also the largest error that is ever accepted.
const TIED: [f64; 2] = [1e-13, 1e-10];

/// An approach that has come this share of the way to its limit is ended by finding that limit.
const DEEP: f64 = 1e-12;

/// The share of a span that is kept around a summit. The rest is then clearly lower: by the square
/// of this, against the rounding of `f64`.
const ZOOM: f64 = 1e-6;

/// An extreme value, and a place where it is taken or approached.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extremum {
    /// The value.
    pub value: f64,
    /// The place, which is infinite if the value is a limit there.
    pub at: f64,
}

/// The least upper bound of a function. It is an error if there is none.
///
/// ```
/// use orthofit::numerics::{Interval, maximum};
///
/// let top = maximum(&|x: f64| x * (-x).exp(), Interval::HALF_LINE)?;
/// assert!((top.value - (-1.0_f64).exp()).abs() < 1e-16);
/// # Ok::<(), orthofit::numerics::Error>(())
/// ```
pub fn maximum(function: &dyn Function, on: Interval) -> Result<Extremum> {
    let mut program = Program::of(function);
    // The kinks of |f| are its lowest points, and need not be located.
    let signs: &[f64] = if program.strip_abs() { &[1.0, -1.0] } else { &[1.0] };
    Search::run(&program, on, signs, "maximum")
}

/// The greatest lower bound of a function. It is an error if there is none.
pub fn minimum(function: &dyn Function, on: Interval) -> Result<Extremum> {
    let top = Search::run(&Program::of(function), on, &[-1.0], "minimum")?;
    Ok(Extremum { value: 0.0 - top.value, ..top })
}

/// A part of the interval, with the most that the height can be there.
struct Region {
    bound: Extended,
    part: Part,
}

enum Part {
    Unseen(Span),
    /// With the place of its summit, if it is smooth.
    Seen(Span, Box<Survey>, Option<Double>),
    Beyond(Approach),
    /// The way to this x, along which the function has no limit that can be found.
    Unsettled(f64),
}

impl Ord for Region {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.bound.partial_cmp(&other.bound).unwrap_or(std::cmp::Ordering::Equal)
    }
}

impl PartialOrd for Region {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Region {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Region {}

/// A height that is taken, or approached, at `at`.
#[derive(Clone, Copy)]
struct Top {
    height: Ball,
    at: f64,
}

/// The search for the greatest height, which is the function times any of the `signs`.
struct Search<'a> {
    program: &'a Program<'a>,
    signs: &'a [f64],
    on: Interval,
    name: &'static str,
    budget: Budget,
    regions: BinaryHeap<Region>,
    best: Option<Top>,
}

impl Search<'_> {
    fn run(program: &Program, on: Interval, signs: &[f64], name: &'static str) -> Result<Extremum> {
        let (budget, regions) = (Budget::new(program), BinaryHeap::new());
        let mut search = Search { program, signs, on, name, budget, regions, best: None };
        let Layout { spans, approaches } = Layout::new(program, on)?;
        // A limit goes first, since points on the way to it may round to the same.
        for rest in approaches.into_iter().flatten() {
            if let Trend::Settles(value) = trend(program, rest)? {
                search.consider(value, rest.limit());
            }
            search.push_beyond(rest);
        }
        for span in spans {
            span.ends.into_iter().try_for_each(|end| search.visit(end))?;
            search.sample(span)?;
        }
        while let Some(Region { part, .. }) =
            search.regions.pop().filter(|top| search.could_win(top.bound))
        {
            match part {
                Part::Unseen(span) => search.sample(span)?,
                Part::Seen(span, survey, summit) => search.cut(span, &survey, summit)?,
                Part::Beyond(rest) => search.step_out(rest)?,
                Part::Unsettled(x) => {
                    return Err(search.refusal("it does not settle to a limit", x));
                }
            }
        }
        let is_known = |top: &Top| top.height.is_within(TIED[1]) || search.program.is_sampled();
        let lost = || search.refusal("it is lost in rounding errors", on.centre());
        let Top { height, at } = search.best.filter(is_known).ok_or_else(lost)?;
        let value = height.justified(&format!("the {name}"))?;
        Ok(Extremum { value, at: at.clamp(on.lower(), on.upper()) + 0.0 })
    }

    fn refusal(&self, reason: &str, x: f64) -> Error {
        Error::Inaccurate(format!(
            "the function's {} cannot be found: {reason} {}",
            self.name,
            place(x)
        ))
    }

    fn unbounded(&self, x: f64) -> Error {
        Error::Invalid(format!(
            "the function has no {}: it is unbounded, or grows out of the range of numbers, {}",
            self.name,
            place(x)
        ))
    }

    fn highest(&self, range: Range) -> Extended {
        let heights =
            self.signs.iter().map(|&sign| if sign > 0.0 { range.high } else { -range.low });
        heights.fold(-Extended::INFINITY, Extended::max)
    }

    fn height(&self, value: Ball) -> Ball {
        let mid =
            if self.signs.len() > 1 { value.mid.abs() } else { value.mid.times(self.signs[0]) };
        Ball { mid, ..value }
    }

    fn could_win(&self, bound: Extended) -> bool {
        let tied = TIED[usize::from(self.program.is_sampled())];
        self.best.is_none_or(|Top { height, .. }| {
            bound > height.range().high + height.size() * tied + f64::MIN_POSITIVE.into()
        })
    }

    /// Keeps the value whose height is surely the greatest. Of equal ones it keeps that nearest to
    /// 0, but a limit at infinity only yields to a point that reaches it exactly.
    fn consider(&mut self, value: Ball, at: f64) {
        let height = self.height(value);
        let is_better = |best: &Top| {
            let lead = Extended::of(height.mid - best.height.mid);
            let are_sharp = height.is_within(TIED[0]) && best.height.is_within(TIED[0]);
            match are_sharp && lead.abs() <= height.radius + best.height.radius {
                true if best.at.is_infinite() => {
                    height.radius.is_zero() || at.is_infinite() && at > 0.0
                }
                true => (at.abs(), -at) < (best.at.abs(), -best.at),
                false => lead + best.height.radius > height.radius,
            }
        };
        if height.radius.is_finite()
            && !height.is_undefined()
            && self.best.as_ref().is_none_or(is_better)
        {
            self.best = Some(Top { height, at });
        }
    }

    fn visit(&mut self, x: Double) -> Result<()> {
        self.consider(self.program.value(x, f64::EPSILON)?, x.high);
        Ok(())
    }

    fn bound(&self, x: Range, rounding: Rounding) -> Extended {
        self.highest(self.program.range(x, rounding))
    }

    fn push(&mut self, spans: impl IntoIterator<Item = Span>) {
        for span in spans {
            let bound = self.bound(span.range(), Rounding::Outwards);
            self.regions.push(Region { bound, part: Part::Unseen(span) });
        }
    }

    fn push_beyond(&mut self, rest: Approach) {
        let bound = self.bound(rest.range(), Rounding::Outwards);
        self.regions.push(Region { bound, part: Part::Beyond(rest) });
    }

    fn step_out(&mut self, rest: Approach) -> Result<()> {
        if rest.offset.high.abs() * DEEP > rest.centre.high.abs().max(1.0)
            || rest.rings_left(self.program) < 1
        {
            return self.finish(rest);
        }
        self.push([rest.until(rest.after(1))]);
        self.push_beyond(rest.after(1));
        Ok(())
    }

    /// Takes the limit of an approach, and any ring on the way in which the function shows more
    /// than that despite its rounding.
    fn finish(&mut self, rest: Approach) -> Result<()> {
        let is_exact = !rest.is_outward && rest.centre.low == 0.0;
        match trend(self.program, rest)? {
            Trend::Settles(value) => self.consider(value, rest.limit()),
            // It levels off, closer in than numbers reach.
            Trend::Grows(sign) if is_exact && self.is_highest_at(rest, sign)? => {}
            Trend::Grows(sign) if self.signs.contains(&sign) => {
                return Err(self.unbounded(rest.limit()));
            }
            Trend::Wanders(range)
                if !self.program.is_sampled()
                    || range.least().is_finite() && !range.least().is_zero() =>
            {
                let (bound, part) = (self.highest(range), Part::Unsettled(rest.limit()));
                self.regions.push(Region { bound, part });
                if !bound.is_finite() {
                    return Ok(());
                }
            }
            _ => {}
        }
        let could_win = |span: Span| self.could_win(self.bound(span.range(), Rounding::Nearest));
        let mut alive = Vec::new();
        for (_, ring) in rest.rings_where(self.program, could_win) {
            let shown = self.survey_in(ring, Precision::Double)?.shown();
            alive.extend(shown.filter(|&range| self.could_win(self.highest(range))).map(|_| ring));
        }
        self.push(alive);
        Ok(())
    }

    fn is_highest_at(&self, rest: Approach, sign: f64) -> Result<bool> {
        let [end, beside] = [rest.centre, rest.after(rest.rings_left(self.program)).edge()]
            .map(|x| self.program.value(x, TIED[0]));
        let (end, beside) = (end?, beside?);
        Ok(end.is_within(TIED[1]) && (end.mid - beside.mid).high * sign >= 0.0)
    }

    fn survey_in(&self, span: Span, precision: Precision) -> Result<Survey> {
        match self.budget.spend(precision) {
            true => self.program.survey(span, precision),
            false => Err(self.refusal("it oscillates too much", span.ends[0].high)),
        }
    }

    /// The survey of a span, with enough digits to compare its heights with the best.
    fn survey(&self, span: Span, precision: Precision) -> Result<Survey> {
        let survey = self.survey_in(span, precision)?;
        survey.check_defined(span, "the function")?;
        let (noise, seen) = (survey.noise(), survey.seen());
        if noise > f64::MAX.into() {
            for x in [1, ORDER / 2, ORDER].map(|i| span.points()[i]) {
                let value = self.program.range_at(x)?;
                let is_huge =
                    value.least() > f64::MAX.into() && self.highest(value) > Extended::ZERO;
                if is_huge {
                    return Err(Error::Overflow(format!("the function {}", place(x.high))));
                }
                if self.program.is_sampled() && !value.width().is_finite() {
                    return Err(self.unbounded(x.high));
                }
            }
        }
        let is_blurred = noise > seen.most() * (TIED[0] / 8.0) && noise > f64::MIN_POSITIVE.into();
        if !is_blurred || !self.could_win(self.highest(survey.range)) {
            return Ok(survey);
        }
        match self.program.more_than(precision) {
            Some(higher) => self.survey(span, higher),
            None if noise > seen.most() * TIED[1]
                && !self.program.is_sampled()
                && survey.slack <= noise =>
            {
                Err(self.refusal("it is lost in rounding errors", span.ends[0].high))
            }
            None => Ok(survey),
        }
    }

    fn sample(&mut self, span: Span) -> Result<()> {
        let (survey, points) = (self.survey(span, Precision::Double)?, span.points());
        survey
            .values
            .into_iter()
            .zip(points)
            .skip(1)
            .take(ORDER)
            .for_each(|(value, x)| self.consider(value, x.high));
        // The samples just inside the ends stand for the limits there.
        for (end, i) in span.ends.into_iter().zip([0, ORDER + 1]) {
            let value = survey.values[i];
            let is_wanted =
                !value.is_within(TIED[0]) && self.could_win(self.highest(value.range()));
            self.consider(
                if is_wanted { self.program.value(points[i], f64::EPSILON)? } else { value },
                end.high,
            );
        }
        let (mut bound, mut summit) = (self.highest(survey.range), None);
        if let Some(interpolant) = Interpolant::of(&survey).filter(|_| self.could_win(bound)) {
            let mut highest = -Extended::INFINITY;
            for &sign in self.signs {
                for (top, t) in interpolant.tops(sign, |bound| self.could_win(bound)) {
                    let place = t
                        .filter(|_| self.could_win(top))
                        .map(|t| self.climb(span, t))
                        .transpose()?;
                    (highest, summit) =
                        if top > highest { (top, place) } else { (highest, summit) };
                }
            }
            bound = bound.min(highest - survey.noise() + survey.slack);
        }
        // A survey stops just short of an anchor, where what is rough may be a pole.
        if !survey.slack.is_zero() && span.anchored.contains(&true) {
            bound = bound.max(self.bound(span.range(), Rounding::Outwards));
        }
        let summit = summit.filter(|_| survey.slack.is_zero());
        self.regions.push(Region { bound, part: Part::Seen(span, Box::new(survey), summit) });
        Ok(())
    }

    /// Visits the summit near `t`, and the round number next to it, where its value may be exact.
    fn climb(&mut self, span: Span, t: f64) -> Result<Double> {
        let top = vertex(self.program, span.at(t.into()), span)?;
        let round = Double::from(if top.high.abs() < DEEP * span.width() { 0.0 } else { top.high });
        let is_inside = |x: &Double| span.ends[0] <= *x && *x <= span.ends[1];
        [top, round].into_iter().filter(is_inside).try_for_each(|x| self.visit(x))?;
        Ok(top)
    }

    fn cut(&mut self, span: Span, survey: &Survey, summit: Option<Double>) -> Result<()> {
        let is_short = span.width() < 4.0 * Approach::shortest_at(self.program, span.ends[0]);
        let breaks = if is_short { Vec::new() } else { self.program.breaks(span, survey)? };
        breaks.iter().filter(|x| x.low == 0.0).try_for_each(|&x| self.visit(x))?;
        let reach = (ZOOM * span.width()).max(Span::shortest_at(span.ends[0]) / 2.0);
        let around = summit.map(|x| [x + -reach, x + reach]);
        match (
            Approach::within(span),
            around.filter(|[a, b]| span.ends[0] + reach < *a && *b + reach < span.ends[1]),
        ) {
            _ if !breaks.is_empty() => self.push(cut_at(span, &breaks)),
            (_, Some([a, b])) if a.high < 0.0 && 0.0 < b.high => {
                self.push(span.split(Double::ZERO, true))
            }
            (_, Some([a, b])) if !is_short => {
                let [before, rest] = span.split(a, false);
                self.push(rest.split(b, false).into_iter().chain([before]));
            }
            (Some(rest), _) if is_short || span.width() < DEEP * rest.unit(self.on) => {
                self.finish(rest)?
            }
            _ if !is_short => self.push(halves(span)),
            _ => match summit_within(self.program, span, survey.seen())? {
                Some(value) => self.consider(value, span.ends[0].high),
                None if self.program.is_sampled()
                    || survey.seen().width() <= survey.seen().most() * TIED[1] => {}
                None => {
                    return Err(
                        self.refusal("it changes too fast to be resolved", span.ends[0].high)
                    );
                }
            },
        }
        Ok(())
    }
}
