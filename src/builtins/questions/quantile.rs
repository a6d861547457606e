//! `error quantile=`: how large the error of one fit can be.

use super::{At, Posed};
use crate::interpreter::{Answer, Parameter, Result, Value};
use crate::number::{exact, rounded};
use crate::numerics::{self, Experiment};
use crate::output::{Figure, Panel, Report, Series};

pub const QUANTILE: Parameter = Parameter::named(
    "quantile",
    "a probability, for that quantile over the noise in place of the mean",
);

pub fn answer(posed: &Posed, probability: f64, at: Option<&At>) -> Result<(Answer, Value)> {
    let experiment = &posed.experiment;
    let value = match at {
        Some(at) => at.shaped(experiment.error_quantile_at(probability, &at.points)?),
        None => experiment.error_quantile(probability)?.into(),
    };
    let (shown, at) = (value.clone(), at.cloned());
    let report = move |experiment: &Experiment, digits| {
        let title = format!("{} quantile of the error", exact(probability));
        let (mut headline, mean) = match &at {
            Some(at) => {
                (at.headline(&title, &shown, digits), at.shaped(experiment.error_at(&at.points)?))
            }
            None => (format!("{title} {}", shown.brief(digits)), experiment.error()?.into()),
        };
        if let Some(square) = shown.as_number() {
            headline += &format!(" (root {})", rounded(square.sqrt(), digits));
        }
        Ok(Report::new(headline).fact("expected error", mean.brief(digits)))
    };
    Ok((posed.answer("a quantile of the error", report), value))
}

/// The density of the error over the noise, with its mean and the quantile.
pub fn figure(
    experiment: &Experiment,
    probability: f64,
    quantile: f64,
) -> numerics::Result<Figure> {
    let law = experiment.error_law()?;
    let (x, density) = law.density(((1.0 - probability) / 4.0).clamp(1e-9, 2e-3))?;
    // Where the density has a pole at its left end, the lowest tenth of the mass would dwarf the rest.
    let start = if density.first() > density.get(1) { law.quantile(0.1)? } else { 0.0 };
    let start = x.partition_point(|&x| x < start);
    Ok(Panel::new("mean square error of one fit", "density")
        .with(Series::line(&x[start..], &density[start..]))
        .with(Series::vertical(law.mean()).dashed().label("expected error"))
        .with(Series::vertical(quantile).label(format!("{} quantile", exact(probability))))
        .into())
}
