//! The summits of the polynomial through a survey's values.

use crate::numerics::Result;
use crate::numerics::enclosure::{
    Extended, MAGNIFICATION, POINTS, Precision, Program, REFERENCE, Span, Survey,
};
use crate::numerics::real::{Double, largest};

/// The interpolant follows the function once its misfit is below this share of its rise.
const SMOOTH: f64 = 1e-6;

/// The step of a parabola through a summit, as a share of the span: about the cube root of the
/// rounding, in double-double and in `f64`.
const STEPS: [f64; 2] = [1e-10, 1e-5];

/// The polynomial through a function's values, which is known to follow it.
pub struct Interpolant {
    /// Differences from one value keep their digits on a flat top.
    base: Double,
    rises: [f64; POINTS],
    /// How far the function may be from it, beyond its rounding.
    margin: f64,
}

impl Interpolant {
    pub fn of(survey: &Survey) -> Option<Self> {
        let (base, blur) = (survey.values[POINTS / 2].mid, survey.noise() * MAGNIFICATION);
        let mut rises = survey.values.map(|value| (value.mid - base).high);
        let known = survey.known_ends();
        REFERENCE.mend_ends(&mut rises, known);
        let (misfit, blur) = (REFERENCE.misfit(&rises, known), blur.to_f64());
        let margin = if misfit > blur { MAGNIFICATION * misfit } else { 0.0 };
        (misfit <= SMOOTH * largest(&rises) + blur && blur.is_finite()).then_some(Self {
            base,
            rises,
            margin,
        })
    }

    /// The most that `sign` times the function can be in each gap between two points, with the t of
    /// a summit there. Only a gap that `could_win` is searched.
    pub fn tops(
        &self,
        sign: f64,
        could_win: impl Fn(Extended) -> bool,
    ) -> Vec<(Extended, Option<f64>)> {
        let rises = self.rises.map(|rise| sign * rise);
        let level = |rise: f64| Extended::of(self.base.times(sign) + rise + self.margin);
        let top = |(i, [_, most]): (usize, [f64; 2])| {
            let rim = rises[i].max(rises[i + 1]);
            if most <= rim || !could_win(level(most)) {
                return (level(most), None);
            }
            let (t, rise) = REFERENCE.top(&rises, i);
            (level(rise.max(rim)), (rise > rim).then_some(t))
        };
        REFERENCE.gaps(&rises).into_iter().enumerate().map(top).collect()
    }
}

/// The place of a summit near `x`. Its top is flat to half the digits of `f64`, so a parabola
/// through more precise values finds it.
pub fn vertex(program: &Program, x: Double, span: Span) -> Result<Double> {
    let step = span.radius().high * STEPS[usize::from(program.is_sampled())];
    let values = program.values(&[x + -step, x, x + step], Precision::Double)?;
    let bend = values[0].mid + values[2].mid - values[1].mid.times(2.0);
    let top = x + ((values[0].mid - values[2].mid) / bend).high * step / 2.0;
    let is_clear = Extended::of(bend).abs() * SMOOTH.sqrt() > values[1].radius;
    let is_near =
        (top - x).high.abs() < SMOOTH * span.width() && span.ends[0] <= top && top <= span.ends[1];
    Ok(if is_clear && is_near { top } else { x })
}
