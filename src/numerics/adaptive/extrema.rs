//! The largest and the smallest value of a function on an interval, by branch and bound.
//!
//! The span whose bound is highest is sampled, and then cut, until no bound is above the best value
//! found. A span on which the function is resolved is bounded by the top of its interpolant.

use std::collections::BinaryHeap;

use super::layout::{Approach, Layout, cut_at, halves};
use super::limit::{RINGS, is_growing, limit};
use super::{Budget, place};
use crate::numerics::enclosure::{
    Ball, Extended, MAGNIFICATION, NEAREST, ORDER, POINTS, Precision, Program, REFERENCE, Range,
    Rounding, Span, Survey,
};
use crate::numerics::real::{Double, Real};
use crate::numerics::{Error, Function, Interval, Result};

/// A bound within this share of the best value cannot improve on it. For a function that is known
/// only in `f64`, and for a limit, the second share applies.
const TIED: [f64; 2] = [1e-13, 1e-10];

/// The interpolant is searched for its top once its misfit is below this share of its range.
const SMOOTH: f64 = 1e-6;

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
    Seen(Span, Box<Survey>),
    Beyond(Approach),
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
    name: &'static str,
    budget: Budget,
    regions: BinaryHeap<Region>,
    best: Option<Top>,
}

impl Search<'_> {
    fn run(program: &Program, on: Interval, signs: &[f64], name: &'static str) -> Result<Extremum> {
        let (budget, regions) = (Budget::new(program), BinaryHeap::new());
        let mut search = Search { program, signs, name, budget, regions, best: None };
        let Layout { spans, approaches } = Layout::new(program, on)?;
        for span in spans {
            span.ends.into_iter().try_for_each(|end| search.visit(end).map(drop))?;
            search.sample(span)?;
        }
        approaches.into_iter().flatten().for_each(|rest| search.push_beyond(rest));
        while let Some(Region { bound, part }) = search.regions.pop() {
            if !search.is_above_best(bound) {
                break;
            }
            match part {
                Part::Unseen(span) => search.sample(span)?,
                Part::Seen(span, survey) => search.cut(span, &survey)?,
                Part::Beyond(rest) => search.step_out(rest)?,
            }
        }
        let top = search
            .best
            .filter(|top| top.height.is_within(TIED[1]) || !program.sampled().is_empty());
        let Top { height, at } =
            top.ok_or_else(|| search.refusal("it is lost in rounding errors"))?;
        Ok(Extremum { value: height.justified(name)?, at: at.clamp(on.lower(), on.upper()) })
    }

    fn refusal(&self, reason: &str) -> Error {
        Error::Inaccurate(format!("the function's {} cannot be found: {reason}", self.name))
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

    fn is_above_best(&self, bound: Extended) -> bool {
        let tied = TIED[usize::from(!self.program.sampled().is_empty())];
        self.best.is_none_or(|Top { height, .. }| {
            bound > height.range().high + height.size() * tied + f64::MIN_POSITIVE.into()
        })
    }

    /// Of equal heights, the one nearest to 0 is kept.
    fn consider(&mut self, top: Top) {
        let is_better = |best: &Top| {
            let lead = Extended::of(top.height.mid - best.height.mid);
            let is_tied = lead.abs() <= top.height.radius + best.height.radius;
            match is_tied && top.height.is_within(TIED[0]) == best.height.is_within(TIED[0]) {
                true if self.program.sampled().is_empty() => {
                    (top.at.abs(), -top.at) < (best.at.abs(), -best.at)
                }
                _ => lead - top.height.radius + best.height.radius > Extended::ZERO,
            }
        };
        if top.height.radius.is_finite()
            && !top.height.is_undefined()
            && self.best.as_ref().is_none_or(is_better)
        {
            self.best = Some(top);
        }
    }

    /// The height at a point, which may be the best.
    fn visit(&mut self, x: Double) -> Result<Ball> {
        let height = self.height(self.program.value(x, f64::EPSILON / 16.0)?);
        self.consider(Top { height, at: x.high });
        Ok(height)
    }

    fn push(&mut self, span: Span) {
        let bound = self.highest(self.program.range(span.range(), Rounding::Outwards));
        self.regions.push(Region { bound, part: Part::Unseen(span) });
    }

    fn push_beyond(&mut self, rest: Approach) {
        let all = Range::between(rest.edge().high, rest.limit());
        let bound = self.highest(self.program.range(all, Rounding::Outwards));
        self.regions.push(Region { bound, part: Part::Beyond(rest) });
    }

    /// Moves an approach to infinity on, as many rings again as it has come.
    fn step_out(&mut self, rest: Approach) -> Result<()> {
        let left = rest.rings_left(self.program);
        if left < 1 {
            return self.take_limit(rest);
        }
        let next = rest.after(((rest.offset.high.abs().log2() / 2.0) as i32).clamp(1, left));
        self.push(rest.until(next));
        self.push_beyond(next);
        Ok(())
    }

    /// The survey of a span, with enough digits to compare its heights with the best.
    fn survey(&self, span: Span) -> Result<(Survey, Extended)> {
        let mut precision = Precision::Double;
        loop {
            if !self.budget.spend(precision) {
                return Err(
                    self.refusal(&format!("it oscillates too much {}", place(span.ends[0].high)))
                );
            }
            let survey = self.program.survey(span, precision)?;
            let inner = &survey.values[1..=ORDER];
            if let Some(i) = inner.iter().position(|value| value.is_undefined()) {
                Error::unless_finite(f64::NAN, "the function", span.points()[i + 1].high)?;
            }
            let noise = inner.iter().map(|value| value.radius).fold(Extended::ZERO, Extended::max);
            let size = inner.iter().map(|value| value.size()).fold(Extended::ZERO, Extended::max);
            let is_blurred =
                noise > size * (f64::EPSILON / 16.0) && noise > f64::MIN_POSITIVE.into();
            let is_huge = precision > Precision::Double && noise > f64::MAX.into();
            match self.program.more_than(precision) {
                Some(higher)
                    if is_blurred && !is_huge && self.is_above_best(self.highest(survey.range)) =>
                {
                    precision = higher
                }
                _ => return Ok((survey, noise)),
            }
        }
    }

    fn sample(&mut self, span: Span) -> Result<()> {
        let (survey, noise) = self.survey(span)?;
        let points = span.points();
        let mut bound = self.highest(survey.range);
        if noise > f64::MAX.into() {
            self.check_range(&points)?;
        }
        let heights = survey.values.map(|value| self.height(value));
        let lead = |&i: &usize| heights[i].range().low.or(-Extended::INFINITY);
        let highest =
            (1..=ORDER).reduce(|a, b| if lead(&b) > lead(&a) { b } else { a }).unwrap_or(1);
        self.consider(Top { height: heights[highest], at: points[highest].high });
        for end in [0, POINTS - 1]
            .into_iter()
            .filter(|&end| self.is_above_best(lead(&end)))
            .collect::<Vec<_>>()
        {
            self.consider(Top { height: heights[end], at: span.ends[end.min(1)].high });
        }
        if self.is_above_best(bound)
            && let Some(summit) = self.summit(span, &survey, noise)?
        {
            bound = bound.min(summit + survey.slack);
        }
        self.regions.push(Region { bound, part: Part::Seen(span, Box::new(survey)) });
        Ok(())
    }

    /// Fails if a height passes the range of numbers at one of the points.
    fn check_range(&self, points: &[Double; POINTS]) -> Result<()> {
        for &x in [1, POINTS / 2, ORDER].map(|i| &points[i]) {
            let value = self.program.range_at(x)?;
            let lowest = -self.highest(Range::between(-value.low, -value.high));
            let is_huge =
                if self.signs.len() > 1 { value.least() } else { lowest } > f64::MAX.into();
            if is_huge || !self.program.sampled().is_empty() && !value.width().is_finite() {
                return Err(self.unbounded(x.high));
            }
        }
        Ok(())
    }

    fn unbounded(&self, x: f64) -> Error {
        Error::Invalid(format!(
            "the function has no {}: it is unbounded, or grows out of the range of numbers, {}",
            self.name,
            place(if x.abs() < 1e-30 { 0.0 } else { x })
        ))
    }

    /// The most that the interpolant of the heights can be, if it follows them. Each of its summits
    /// that could be the best is visited.
    fn summit(&mut self, span: Span, survey: &Survey, noise: Extended) -> Result<Option<Extended>> {
        // Differences from one value keep their digits on a flat top.
        let base = survey.values[POINTS / 2].mid;
        let known = [0, POINTS - 1].map(|end| {
            !survey.values[end].is_undefined()
                && survey.values[end].radius
                    <= noise * MAGNIFICATION + survey.values[end].size() * (f64::EPSILON / 16.0)
        });
        let mut rises = survey.values.map(|value| (value.mid - base).high);
        for end in [0, POINTS - 1].into_iter().filter(|&end| !known[end.min(1)]) {
            rises[end] = REFERENCE.interpolant(&rises, REFERENCE.points[end].high);
        }
        let misfit = REFERENCE.misfit(&rises, known);
        let blur = MAGNIFICATION * noise.to_f64();
        if !(misfit <= SMOOTH * crate::numerics::real::largest(&rises) + blur) || !blur.is_finite()
        {
            return Ok(None);
        }
        // Rounding is left out, since the best value has its own.
        let margin = if misfit > blur { MAGNIFICATION * misfit } else { 0.0 };
        let mut bound = -Extended::INFINITY;
        for &sign in self.signs {
            let rises = rises.map(|rise| sign * rise);
            let level = |rise: f64| Extended::of(base.times(sign) + rise + margin);
            for (i, [_, most]) in REFERENCE.gaps(&rises).into_iter().enumerate() {
                let mut top = rises[i].max(rises[i + 1]);
                if most > top && self.is_above_best(level(most)) {
                    let (t, rise) = REFERENCE.top(&rises, i);
                    if rise > top && self.is_above_best(level(rise)) {
                        self.climb(span.at(t.into()), span)?;
                    }
                    top = top.max(rise);
                }
                bound = bound.max(level(top) - noise);
            }
        }
        Ok(Some(bound))
    }

    /// Visits a summit near `x`. Its top is flat to half the digits of `f64`, so a parabola through
    /// more precise values finds the place.
    fn climb(&mut self, x: Double, span: Span) -> Result<()> {
        let is_precise = self.program.sampled().is_empty();
        let step = span.radius().high * if is_precise { 1e-9 } else { 1e-5 };
        let stencil = [x + -step, x, x + step];
        let values = self.program.values(&stencil, Precision::Double)?;
        let bend = values[0].mid + values[2].mid - values[1].mid.times(2.0);
        let shift = ((values[0].mid - values[2].mid) / bend).high * step / 2.0;
        let is_sound =
            Extended::of(bend).abs() > values[1].radius * 1e4 && shift.abs() < 1e3 * step;
        let top = if is_sound { x + shift } else { x };
        // The nearest round number is often the very place, and the value there exact.
        let round = Double::from(if top.high.abs() < step * 1e-6 { 0.0 } else { top.high });
        let inside = |x: &Double| span.ends[0] <= *x && *x <= span.ends[1];
        [top, round].into_iter().filter(inside).try_for_each(|x| self.visit(x).map(drop))
    }

    fn cut(&mut self, span: Span, survey: &Survey) -> Result<()> {
        let rest = Approach::within(span);
        let is_short = !span.is_divisible() || span.width() < NEAREST || self.is_at_the_grain(span);
        if is_short {
            let around = |side: f64| Approach {
                centre: span.at(Double::ZERO),
                offset: span.radius().times(side * 1e6),
                is_outward: false,
            };
            return match rest {
                Some(rest) => self.take_limit(rest),
                None => self.take_touch(span, survey, around(1.0)),
            };
        }
        let breaks = self.program.breaks(span, survey)?;
        for &x in breaks.iter().filter(|x| x.low == 0.0) {
            self.visit(x)?;
        }
        match rest {
            _ if !breaks.is_empty() => {
                cut_at(span, &breaks).into_iter().for_each(|part| self.push(part))
            }
            // Towards 0 there are hundreds of rings, so they are taken ever more at a time.
            Some(rest) if span.width() < 1e-6 && rest.centre == Double::ZERO => {
                let rings =
                    ((-span.width().log2() / 2.0) as i32).min(rest.rings_left(self.program) + 1);
                let next = rest.after(rings.max(1));
                [rest.until(next), next.span()].into_iter().for_each(|part| self.push(part));
            }
            _ => halves(span).into_iter().for_each(|part| self.push(part)),
        }
        Ok(())
    }

    /// Whether a span holds too few `f64` for a sampled function to show anything new.
    fn is_at_the_grain(&self, span: Span) -> bool {
        !self.program.sampled().is_empty()
            && span.width() < 1e3 * f64::EPSILON * span.ends[0].high.abs()
    }

    /// A summit in a span too short to cut. If the height changes there by as much as it is from 0,
    /// it touches 0, or comes as near as a bound says.
    fn take_touch(&mut self, span: Span, survey: &Survey, _around: Approach) -> Result<()> {
        let heights = survey.values.map(|value| Extended::of(self.height(value).mid));
        let [least, most] =
            [Extended::min, Extended::max].map(|pick| heights.into_iter().fold(heights[1], pick));
        if most.is_negative() && -most <= most - least {
            let height = self.bound_within(span.range(), most.abs());
            self.consider(Top { height, at: span.ends[0].high });
        } else if self.program.sampled().is_empty() && most - least > most.abs() * TIED[1] {
            return Err(self.refusal(&format!(
                "it changes too fast to be resolved {}",
                place(span.ends[0].high)
            )));
        }
        Ok(())
    }

    /// The height of a top that is within `near` of 0: its bound over `x` if that is too, or else 0.
    fn bound_within(&self, x: Range, near: Extended) -> Ball {
        let bound = self.highest(self.program.range(x, Rounding::Nearest));
        Ball::exact(if bound.abs() <= near { bound.to_f64() } else { 0.0 }.into())
    }

    /// The limit of the heights at the end of an approach, which can go no further.
    fn take_limit(&mut self, rest: Approach) -> Result<()> {
        let mut heights = Vec::new();
        for k in -RINGS..=0 {
            heights.push(self.height(self.program.value(rest.after(k).edge(), 1e-25)?));
        }
        let mids: Vec<Double> = heights.iter().map(|height| height.mid).collect();
        let steps: Vec<f64> = mids.array_windows().map(|[a, b]| (*b - *a).high).collect();
        let (last, before) = (steps[steps.len() - 1], steps[0]);
        let nearest = heights[heights.len() - 1];
        let at = rest.limit();
        if heights.iter().any(|height| !height.radius.is_finite() || height.is_undefined()) {
            // It is out of reach here, and what could be reached has been seen.
            return Ok(());
        }
        let is_level = Extended::from(crate::numerics::real::largest(&steps))
            <= nearest.size() * (TIED[0] * 1e-3) + nearest.radius * 4.0;
        if is_level || steps.iter().all(|&step| step <= 0.0) {
            // A level top lies at its limit, where a point on the way only rounds to it.
            let is_best = self.best.is_some_and(|best| {
                !self.is_above_best(best.height.range().low)
                    && (best.height.mid - nearest.mid).high.abs()
                        <= TIED[0] * nearest.mid.high.abs() + f64::MIN_POSITIVE
            });
            if is_best && is_level {
                self.best = Some(Top { height: nearest, at });
            }
            return Ok(());
        }
        if steps.iter().all(|&step| step > 0.0)
            && is_growing((last / before).powf(f64::from(RINGS).recip()))
        {
            let end = if rest.is_outward || rest.centre.low != 0.0 {
                None
            } else {
                Some(self.visit(rest.centre)?)
            };
            let is_finite = end.is_some_and(|end| end.is_within(TIED[1]) && end.mid >= nearest.mid);
            return if is_finite { Ok(()) } else { Err(self.unbounded(at)) };
        }
        let (mid, error) = limit(&mids);
        let height = Ball { mid, radius: error + nearest.radius };
        let near = (height.radius * 1e3).max(nearest.size() * 1e-20);
        let height = match height.is_within(TIED[1]) && height.size() > near {
            true => height,
            false if height.size() <= near && near < nearest.size() * 1e-4 => self.bound_within(
                if rest.is_outward {
                    Range::between(rest.edge().high, at)
                } else {
                    rest.span().range().widened()
                },
                near,
            ),
            false
                if self.is_above_best(
                    height.range().high + height.radius * 1e6 + Extended::from(last.abs()) * 1e6,
                ) =>
            {
                return Err(self.refusal(&format!("it does not settle to a limit {}", place(at))));
            }
            false => return Ok(()),
        };
        self.consider(Top { height, at });
        Ok(())
    }
}
