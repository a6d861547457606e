//! Improves one panel: by sampling it, by more digits, or by cutting it.

use super::layout::{Approach, cut_at, halves};
use super::panel::{Kind, Panel};
use super::{Budget, Names, approach};
use crate::numerics::enclosure::{Extended, ORDER, Precision, Program, Rounding, Span, Survey};
use crate::numerics::real::Double;
use crate::numerics::{Error, Interval, Result};

/// Below this the values of a panel are not kept, so no emphasis can make them matter.
const UNDERFLOWED: f64 = 1e-305;

/// Rounding is the greater fault of a panel unless its roughness is this many times larger. Noise
/// makes a function look rough, but not the other way round.
const ROUGHER: f64 = 1e3;

/// The logarithm of the factor by which the function will be multiplied, at each of some points.
pub type Emphasis<'a> = &'a dyn Fn(&[Double]) -> Vec<f64>;

const RESTLESS: &str = "oscillates or jumps too much, or has factors that are too steep,";

/// What it takes to judge and improve the panels of a function.
pub struct Refiner<'a> {
    pub program: &'a Program<'a>,
    pub on: Interval,
    pub names: Names,
    pub emphasis: Option<Emphasis<'a>>,
    /// The error, under the emphasis, up to which a panel is left as it is.
    pub negligible: f64,
    pub budget: Budget,
}

impl Refiner<'_> {
    /// An `amount` that may lie anywhere in a panel, under the emphasis.
    pub fn weighed(&self, panel: &Panel, amount: Extended) -> f64 {
        match self.emphasis {
            Some(_) if amount.is_zero() || panel.height < UNDERFLOWED.into() => 0.0,
            Some(emphasis) => {
                let most = emphasis(&panel.span.points()).into_iter().fold(f64::MIN, f64::max);
                (amount.ln() + most).exp()
            }
            None => amount.to_f64(),
        }
    }

    /// ∫|f| over a panel, under the emphasis. Logarithms keep the factors in range.
    pub fn size(&self, panel: &Panel) -> f64 {
        let (Some(emphasis), Kind::Sampled(_)) = (self.emphasis, panel.kind) else {
            return panel.size;
        };
        let (points, sizes): (Vec<_>, Vec<_>) =
            panel.nodes().map(|(x, weight, value)| (x, weight * value.abs())).unzip();
        sizes.iter().zip(emphasis(&points)).map(|(size, log)| (size.ln() + log).exp()).sum()
    }

    /// The part of a panel's error that improving it could remove, under the emphasis.
    pub fn gain(&self, panel: &Panel) -> f64 {
        match panel.kind {
            Kind::Extrapolated(..) => 0.0,
            Kind::Open(_) => f64::INFINITY,
            Kind::Faded(_) => panel.slack.to_f64(),
            Kind::Bounded => self.weighed(panel, panel.slack),
            Kind::Sampled(precision) if self.wants_digits(panel, precision).is_some() => {
                self.weighed(panel, panel.blur() + panel.roughness())
            }
            Kind::Sampled(_) if panel.span.is_divisible() => self.weighed(panel, panel.roughness()),
            Kind::Sampled(_) => 0.0,
        }
    }

    pub fn matters(&self, panel: &Panel) -> bool {
        self.gain(panel) > self.negligible
    }

    fn wants_digits(&self, panel: &Panel, precision: Precision) -> Option<Precision> {
        let is_blurred = !panel.blur().is_zero() && panel.blur() * ROUGHER >= panel.roughness();
        self.program.more_than(precision).filter(|_| is_blurred)
    }

    /// A panel that holds only a bound.
    pub fn bounded(&self, span: Span, rounding: Rounding) -> Panel {
        Panel::bounded(span, self.program.range(span.range(), rounding).most())
    }

    /// A panel for a span, which is sampled unless a bound shows that it does not matter.
    pub fn panel(&self, span: Span) -> Result<Panel> {
        let bounded = self.bounded(span, Rounding::Outwards);
        if self.matters(&bounded) { self.sampled(span, Precision::Double) } else { Ok(bounded) }
    }

    pub fn survey(&self, span: Span, precision: Precision) -> Result<Survey> {
        match self.budget.spend(precision) {
            true => self.program.survey(span, precision),
            false => Err(self.names.unresolved(RESTLESS, span.ends[0].high)),
        }
    }

    /// A panel with samples in this precision, or in a higher one if their rounding matters.
    pub fn sampled(&self, span: Span, precision: Precision) -> Result<Panel> {
        let survey = self.survey(span, precision)?;
        survey.check_defined(span, self.names.function)?;
        let mut panel = Panel::sampled(span, &survey, precision);
        if self.program.is_sampled() {
            // Its noise is only a guess, which the scatter of its values can correct.
            panel.rounding = panel.noise.min(panel.misfit + f64::EPSILON * panel.size);
        }
        if (panel.size + panel.noise).is_finite() {
            return match self.wants_digits(&panel, precision).filter(|_| self.matters(&panel)) {
                Some(higher) => self.sampled(span, higher),
                None => Ok(panel),
            };
        }
        let largest = |&a: &usize, &b: &usize| {
            let [a, b] = [a, b].map(|i| survey.values[i].range().most().ln());
            a.total_cmp(&b)
        };
        let x = span.points()[(1..=ORDER).max_by(largest).unwrap_or(1)];
        let is_huge = self.program.size_at(x)? * span.width().max(1.0) > f64::MAX.into();
        match self.program.more_than(precision) {
            _ if is_huge || !panel.size.is_finite() => Err(Error::Overflow(self.names.at(x.high))),
            Some(higher) => self.sampled(span, higher),
            None if !self.program.is_sampled() => {
                Err(self.names.unresolved("is infinite, or is lost in rounding errors,", x.high))
            }
            None => Err(Error::Overflow(self.names.at(x.high))),
        }
    }

    /// The panels that take the place of one, in order.
    pub fn improve(&self, panel: &Panel) -> Result<Vec<Panel>> {
        let precision = match panel.kind {
            Kind::Bounded => return Ok(vec![self.sampled(panel.span, Precision::Double)?]),
            Kind::Open(rest) | Kind::Faded(rest) | Kind::Extrapolated(rest, _) => {
                return approach::follow(self, rest);
            }
            Kind::Sampled(precision) => precision,
        };
        if let Some(higher) = self.wants_digits(panel, precision) {
            return Ok(vec![self.sampled(panel.span, higher)?]);
        }
        let breaks = match panel.slack.is_zero() {
            true => Vec::new(),
            false => self.program.breaks(panel.span, &self.survey(panel.span, precision)?)?,
        };
        let parts = match Approach::within(panel.span) {
            _ if !breaks.is_empty() => cut_at(panel.span, &breaks),
            Some(rest) if approach::is_close(rest, self.on) => return approach::follow(self, rest),
            _ => halves(panel.span).into(),
        };
        parts.into_iter().map(|part| self.panel(part)).collect()
    }
}
