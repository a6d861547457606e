//! What a fit shows.

use super::FitValue;
use crate::builtins::questions::if_known;
use crate::interpreter::{Object, Result};
use crate::number::{self, counted, listed, rounded};
use crate::numerics::{self, FTest, Function, PerNode};
use crate::output::{Block, Report};

/// Beyond this many terms, the equation and then the table are left out.
const LONGEST_EQUATION: usize = 7;
const LONGEST_TABLE: usize = 31;

/// Significant digits of t and p, which nobody computes with.
const TEST_DIGITS: usize = 4;

pub(super) const CANCELLING: &str = "in powers of x, the terms cancel so far that even these digits \
    do not reproduce the fit; call it, or `save` it as code";

impl FitValue {
    pub(super) fn report(&self, digits: usize) -> Result<Report> {
        let mut notes = self.notes.clone();
        let report = self.facts(self.coefficients(digits, &mut notes)?, digits, &mut notes)?;
        if let Some((column, unit)) = &self.labels[0].dates {
            notes.push(format!("`{column}` counts {}", unit.description()));
        }
        Ok(notes.into_iter().fold(report, Report::note))
    }

    /// The equation and the table of coefficients, as far as they can be shown.
    fn coefficients(&self, digits: usize, notes: &mut Vec<String>) -> Result<Report> {
        let (terms, title) = (self.fit.model().powers().len(), Report::new(&self.describe()[2..]));
        if terms > LONGEST_TABLE {
            notes.push("`.coeffs` and `.stderr` give the coefficients of the powers".into());
            return Ok(title);
        }
        let coefficients = match self.fit.coefficients() {
            Err(error @ (numerics::Error::Overflow(_) | numerics::Error::Inaccurate(_))) => {
                notes.push(error.to_string());
                return Ok(title);
            }
            other => other?,
        };
        let needed =
            digits_to_reproduce(&self.fit, self.fit.data().range(), &coefficients, digits)?;
        if needed > 17 {
            notes.push(CANCELLING.into());
        }
        let table = self.coefficient_table()?;
        let mut grid = table.grid(digits);
        let shown = if self.fit.is_exact()? && self.fit.data().noise().is_none() { 2 } else { 5 };
        grid.header.truncate(shown);
        for (row, cells) in grid.rows.iter_mut().enumerate() {
            cells.truncate(shown);
            for (index, precision) in
                [(1, needed), (3, digits.min(TEST_DIGITS)), (4, digits.min(TEST_DIGITS))]
            {
                if let Some((cell, values)) = cells
                    .get_mut(index)
                    .zip(table.columns().get(index).and_then(|column| column.values()))
                {
                    *cell = if index == 4 {
                        p_value(values[row], precision)
                    } else {
                        rounded(values[row], precision)
                    };
                }
            }
        }
        let head = if terms > LONGEST_EQUATION {
            title
        } else {
            Report::new(self.equation(&coefficients, needed))
        };
        Ok(head.with(Block::Grid(grid)))
    }

    fn equation(&self, coefficients: &[f64], digits: usize) -> String {
        let [x, y] = self.symbols();
        let mut sum = String::new();
        for (power, &c) in coefficients.iter().enumerate().filter(|(_, c)| **c != 0.0) {
            sum += match (sum.is_empty(), c < 0.0) {
                (true, false) => "",
                (true, true) => "-",
                (false, false) => " + ",
                (false, true) => " - ",
            };
            sum += &rounded(c.abs(), digits);
            sum += &match power {
                0 => String::new(),
                1 => format!("*{x}"),
                _ => format!("*{x}^{power}"),
            };
        }
        format!("{y} = {}", if sum.is_empty() { "0" } else { &sum })
    }

    fn symbols(&self) -> [&str; 2] {
        match [self.labels[0].symbol("x"), self.labels[1].symbol("y")] {
            [x, y] if x == y => ["x", "y"],
            symbols => symbols,
        }
    }

    fn facts(&self, mut report: Report, digits: usize, notes: &mut Vec<String>) -> Result<Report> {
        let (fit, data) = (&self.fit, self.fit.data());
        for (label, symbol) in
            self.labels.iter().zip(self.symbols()).filter(|(label, symbol)| label.name != *symbol)
        {
            report = report.fact(symbol, &label.name);
        }
        let weighted = if data.is_weighted() { ", weighted" } else { "" };
        report = report
            .fact("points", format!("{}{weighted}, with {}", data.count(), self.range(digits)));
        if !data.missing().is_empty() {
            report = report.fact(
                "left out",
                format!("{}, for a missing value", listed(data.missing(), "row")),
            );
        }
        if fit.model().ridge() > 0.0 {
            let (ridge, parameters) =
                (number::exact(fit.model().ridge()), rounded(fit.parameters()?, TEST_DIGITS));
            report = report
                .fact("ridge", format!("{ridge}, which leaves {parameters} effective parameters"));
            notes.push(
                "a ridge biases the coefficients, and their standard errors leave that out".into(),
            );
        }
        if data.noise().is_none() && fit.is_exact()? {
            notes.push(
                "the fit is exact, so there is no noise to estimate and there are no standard \
                 errors"
                    .into(),
            );
            return Ok(report);
        }
        self.quality(report, digits)
    }

    /// "speed from 4 to 25".
    pub(super) fn range(&self, digits: usize) -> String {
        let [lower, upper] = self.fit.data().range();
        let extra =
            (lower.abs().max(upper.abs()) / (upper - lower)).log10().clamp(0.0, 17.0) as usize;
        let end = |x: f64| {
            self.labels[0]
                .unit()
                .and_then(|unit| unit.format(x))
                .unwrap_or_else(|| rounded(x, digits + extra))
        };
        format!("{} from {} to {}", self.symbols()[0], end(lower), end(upper))
    }

    fn quality(&self, mut report: Report, digits: usize) -> Result<Report> {
        let fit = &self.fit;
        let freedom = freedom(fit.degrees_of_freedom()?);
        let deviation =
            if_known(fit.residual_deviation())?.map(|deviation| rounded(deviation, digits));
        let unit = if fit.data().is_weighted() { " at weight 1" } else { "" };
        let noise = match (fit.data().noise(), &deviation) {
            (None, Some(deviation)) => {
                format!("estimated: residual deviation σ = {deviation}{unit}, on {freedom}")
            }
            (None, None) => "not known, and too few points are left to estimate it".into(),
            (Some(noise), _) if noise.is_correlated() => "known: a covariance".into(),
            (Some(noise), _) => match noise.deviations() {
                PerNode::Same(sigma) => format!("known: σ = {}", rounded(*sigma, digits)),
                PerNode::Each(_) => "known: a σ for each point".into(),
            },
        };
        report = report.fact("noise", noise);
        if let Some((p, deviation)) = if_known(fit.chi_squared_p_value())?.flatten().zip(deviation)
        {
            let (sum, p) =
                (rounded(fit.residual_sum_of_squares()?, digits), p_value(p, TEST_DIGITS));
            report = report.fact(
                "residuals",
                format!(
                    "deviation {deviation} times the noise's; χ² = {sum} on {freedom}, p {}",
                    relation(&p)
                ),
            );
        }
        if let Some(share) = if_known(fit.r_squared())? {
            let about = if fit.model().has(0) { "" } else { ", about 0" };
            // The digits of interest are those after the leading nines.
            let nines = (-(1.0 - share).log10() - 2.0).clamp(0.0, 9.0) as usize;
            report = report.fact("R²", format!("{}{about}", rounded(share, digits + nines)));
        }
        if let Some(test) = if_known(fit.lack_of_fit())?.flatten() {
            let verdict = if test.p_value < 0.05 {
                "the curve misses the repeats by more than they scatter"
            } else {
                "none is seen"
            };
            report =
                report.fact("lack of fit", format!("{verdict}: {}", f_test(test, TEST_DIGITS)));
        }
        Ok(report)
    }
}

/// The digits of the coefficients that give a curve to `digits` of its own.
pub(super) fn digits_to_reproduce(
    curve: &dyn Function,
    [lower, upper]: [f64; 2],
    coefficients: &[f64],
    digits: usize,
) -> Result<usize> {
    let reach = lower.abs().max(upper.abs());
    let terms = coefficients.iter().rev().fold(0.0, |sum, c| sum * reach + c.abs());
    let points: Vec<f64> =
        (0..=32).map(|i| lower + (upper / 32.0 - lower / 32.0) * f64::from(i)).collect();
    let values = curve.sample(&points)?;
    let size = values.iter().fold(0.0, |size, value| value.abs().max(size));
    let swing = values.iter().fold(0.0, |swing, value| (value - values[0]).abs().max(swing));
    // A small swing on a large offset must not be rounded away either.
    let scale = if swing > 1e-14 * size { size.min(100.0 * swing) } else { size };
    Ok(digits + (terms / scale).log10().round().clamp(0.0, 99.0) as usize)
}

pub(super) fn f_test(
    FTest { f, freedom: [above, below], p_value: p }: FTest,
    digits: usize,
) -> String {
    format!(
        "F = {} on {above} and {below} degrees of freedom, p {}",
        rounded(f, digits),
        relation(&p_value(p, digits))
    )
}

pub(super) fn chi_squared_test(chi2: f64, test: FTest, digits: usize) -> String {
    let p = relation(&p_value(test.p_value, digits));
    format!("χ² = {} on {}, p {p}", rounded(chi2, digits), freedom(test.freedom[0]))
}

fn freedom(count: f64) -> String {
    match count.fract() {
        0.0 => format!("{} of freedom", counted(count as usize, "degree")),
        _ => format!("{count:.2} degrees of freedom"),
    }
}

fn p_value(p: f64, digits: usize) -> String {
    if p < 1e-300 { "< 1e-300".into() } else { rounded(p, digits) }
}

/// "= 0.03" or "< 1e-300".
fn relation(p_value: &str) -> String {
    if p_value.starts_with('<') { p_value.into() } else { format!("= {p_value}") }
}
