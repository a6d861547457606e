//! The places at which a function needs a closer look, for a caller that only samples it.

use std::collections::VecDeque;

use super::layout::{cut_at, halves};
use crate::numerics::enclosure::{Extended, Precision, Program, Span};
use crate::numerics::real::Double;
use crate::numerics::{Function, Interval, Result};

/// A few milliseconds' worth: enough to close in on several narrow peaks.
const MOST_SURVEYS: usize = 600;

/// What hides in a span is passed over below this share of the function's largest value.
const UNSEEN: f64 = 1e-4;

/// No span is cut below this share of the interval, and an infinite interval ends at its inverse.
const FINEST: f64 = 1e-13;

/// Within this share of the interval from a break, what is hidden is taken to be that break's own.
const BESIDE: f64 = 1e-2;

/// Points at which a function has a kink, a jump or a singularity, or that close in on a narrow peak.
#[derive(Clone, Debug, Default)]
pub struct Landmarks {
    points: Vec<Double>,
    is_scanned: bool,
}

impl Landmarks {
    /// The landmarks that a function knows of.
    pub fn of(function: &dyn Function, on: Interval) -> Result<Self> {
        Ok(function.landmarks(on)?.unwrap_or(Self { points: Vec::new(), is_scanned: true }))
    }

    /// The points, ascending.
    pub fn points(&self) -> &[Double] {
        &self.points
    }

    /// Whether some part of the function can only be sampled, so that there may be others.
    pub fn is_scanned(&self) -> bool {
        self.is_scanned
    }

    /// Those that the sampled functions in a program know of.
    pub(super) fn of_parts(program: &Program, on: Interval) -> Result<Self> {
        let mut all = Self::default();
        for part in program.sampled() {
            let Self { points, is_scanned } = Self::of(*part, on)?;
            all.points.extend(points);
            all.is_scanned |= is_scanned;
        }
        Ok(all)
    }

    /// The cuts that leave nothing hidden in a program, as far as a short search gets.
    pub(in crate::numerics) fn survey(program: &Program, on: Interval) -> Result<Self> {
        let mut found = Self::of_parts(program, on)?;
        let ends = [on.lower(), on.upper()].map(|end| match end.is_finite() {
            true => end,
            false => FINEST.recip().copysign(end),
        });
        let unit = if on.is_finite() { on.radius() } else { 1.0 };
        let mut queue = VecDeque::from([Span::between(ends[0].into(), ends[1].into())]);
        let mut height = Extended::from(f64::MIN_POSITIVE);
        for _ in 0..MOST_SURVEYS {
            let Some(span) = queue.pop_front() else { break };
            let survey = program.survey(span, Precision::Double)?;
            let middle = survey.values[survey.values.len() / 2];
            height = height.max(middle.size());
            let finest = if span.anchored.contains(&true) { BESIDE * unit } else { FINEST * unit };
            if survey.slack <= height * UNSEEN || span.width() < finest || !span.is_divisible() {
                continue;
            }
            let breaks = program.breaks(span, &survey)?;
            if breaks.is_empty() && survey.values.iter().all(|value| value.is_undefined()) {
                continue;
            }
            let parts = if breaks.is_empty() { halves(span).into() } else { cut_at(span, &breaks) };
            found.points.extend(parts[1..].iter().map(|part| part.ends[0]));
            queue.extend(parts);
        }
        found.points.sort_by(|a, b| a.high.total_cmp(&b.high));
        Ok(found)
    }
}
