//! One piece of a partition: a bound on a function over a span, or its values at the Gauss points.

use super::layout::Approach;
use crate::numerics::enclosure::{
    Extended, MAGNIFICATION, ORDER, Precision, REFERENCE, Span, Survey,
};
use crate::numerics::real::{Double, Real};

/// The share of a panel's size below which its misfit shows it resolved. The Gauss rule has twice
/// the degree, so its own error is about the square of this.
const RESOLVED: f64 = 1e-13;

/// The share of a panel's size below which a bound on rounding calls for no more digits. The bound
/// is usually a hundred times the error.
const ROUNDED: f64 = 1e-14;

/// What a panel stands for.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    /// Its span, over which the function is bounded and taken as 0.
    Bounded,
    /// Its span, sampled in this precision.
    Sampled(Precision),
    /// A stretch that has yet to be looked at.
    Open(Approach),
    /// A stretch before which the function died out, and in which it does not revive.
    Faded(Approach),
    /// A stretch over which the integral was extrapolated. Towards a finite limit, the function is
    /// about the distance from it to this power.
    Extrapolated(Approach, f64),
}

/// A span with what is known of the function there. All sizes are integrals over the span.
#[derive(Clone, Debug)]
pub struct Panel {
    pub span: Span,
    pub kind: Kind,
    pub values: [f64; ORDER],
    /// The most that |f| can be.
    pub height: Extended,
    pub integral: Double,
    /// Of |f|.
    pub size: f64,
    /// Of the difference between f and its interpolant.
    pub misfit: f64,
    /// Of what may hide between the samples.
    pub slack: Extended,
    /// Of the bound on the rounding in f.
    pub noise: f64,
    /// Of the likely rounding in f.
    pub rounding: f64,
}

impl Panel {
    /// A panel with no samples, whose integral is at most `slack`.
    pub fn unsampled(span: Span, kind: Kind, height: Extended, slack: Extended) -> Self {
        let (values, integral) = ([0.0; ORDER], Double::ZERO);
        Self {
            span,
            kind,
            values,
            height,
            integral,
            size: 0.0,
            misfit: 0.0,
            slack,
            noise: 0.0,
            rounding: 0.0,
        }
    }

    /// A panel over which |f| is at most `height`.
    pub fn bounded(span: Span, height: Extended) -> Self {
        Self::unsampled(span, Kind::Bounded, height, height * span.width())
    }

    pub fn sampled(span: Span, survey: &Survey, precision: Precision) -> Self {
        let radius = span.radius();
        let slack = survey.slack * span.width();
        let mut panel = Self::unsampled(span, Kind::Sampled(precision), survey.range.most(), slack);
        let mut noise = Extended::ZERO;
        crate::numerics::real::vectorised(
            #[inline(always)]
            || {
                for i in 1..=ORDER {
                    let (sample, weight) = (survey.values[i], REFERENCE.weights[i] * radius);
                    panel.values[i - 1] = sample.mid.high;
                    panel.integral += sample.mid * weight;
                    panel.size += sample.mid.high.abs() * weight.high;
                    noise = noise + sample.radius * weight.high;
                }
            },
        );
        (panel.noise, panel.rounding) = (noise.to_f64(), noise.to_f64());
        let mut values = survey.values.map(|ball| ball.mid.high * radius.high);
        REFERENCE.mend_ends(&mut values, survey.known_ends());
        // In a very short span, the points are not quite where the rule has them.
        let displaced = span
            .inset(0)
            .max(span.inset(1))
            .max(span.ends[0].high.abs().scaled(-i64::from(Double::BITS)));
        let excused = MAGNIFICATION * survey.seen().width().to_f64() * displaced;
        panel.misfit = (REFERENCE.misfit(&values, survey.known_ends()) - excused).max(0.0);
        panel
    }

    pub fn is_resolved(&self) -> bool {
        self.misfit <= RESOLVED * self.size + MAGNIFICATION * self.noise
    }

    /// What cutting the panel could gain.
    pub fn roughness(&self) -> Extended {
        self.slack + if self.is_resolved() { 0.0 } else { self.misfit }.into()
    }

    /// What more digits could gain.
    pub fn blur(&self) -> Extended {
        if self.noise > ROUNDED * self.size { self.noise } else { 0.0 }.into()
    }

    /// The likely error of [`Self::integral`].
    pub fn error(&self) -> f64 {
        let of_rule = match self.kind {
            Kind::Sampled(_) if self.misfit < RESOLVED * self.size => {
                self.misfit * (self.misfit / self.size).sqrt()
            }
            _ => self.misfit,
        };
        of_rule + self.slack.to_f64() + self.rounding + self.size.scaled(-i64::from(Double::BITS))
    }

    /// Each Gauss point with its weight and the function's value.
    pub fn nodes(&self) -> impl Iterator<Item = (Double, f64, f64)> {
        let (points, radius) = (self.span.points(), self.span.radius().high);
        (1..=ORDER)
            .map(move |i| (points[i], REFERENCE.weights[i].high * radius, self.values[i - 1]))
    }
}
