//! What is asked of a fit: `predict`, `anova` and `residuals`.

use std::sync::Arc;

use super::FitValue;
use super::fit_report::{chi_squared_test, f_test};
use super::fit_value::DEFAULT_LEVEL;
use crate::data::{Cells, Column, Table};
use crate::interpreter::setup::PerPoint;
use crate::interpreter::{
    Answer, Builtin, Call, Diagnostic, Kind, Parameter, Result, Value, Vector, shortened,
};
use crate::number::{counted, rounded};
use crate::numerics::Prediction;
use crate::output::{Block, Figure, Panel, Report, Series};

pub const BUILTINS: &[Builtin] = &[
    Builtin::command("predict", "A fit's value with its standard error and interval.", predict)
        .takes(&[
            Parameter::required("fit", "a fit"),
            Parameter::required("at", "a point or a vector"),
            Parameter::named("level", "the chance that the interval covers the truth; 0.95"),
            Parameter::flag("observation", "for a new measurement, and not for the curve"),
            Parameter::named(
                "sigma",
                "the deviation of that measurement's noise; what the fit's `sigma=` or `weights=` gives there",
            )
            .of_kind(Kind::PerPoint),
        ])
        .details(
            "The fields are `.value`, `.stderr`, `.lower`, `.upper` and `.extrapolated`. Each \
         interval holds for its own point. It uses Student's t where the noise is \
         estimated, and the normal law where it is known.",
        )
        .example(
            "f = fit [0, 1, 2, 3, 4] [0, 1, 1, 3, 4] degree=1\n\
         predict f [2, 6]\n\
         predict f 2 observation",
        )
        .see(&["fit"]),
    Builtin::command(
        "anova",
        "The test of whether the larger of two nested fits is needed.",
        anova,
    )
    .takes(&[
        Parameter::required("first", "a fit"),
        Parameter::required("second", "a fit of the same data, with more or fewer powers"),
    ])
    .formula(
        r"F = \frac{(\mathrm{rss}_0 - \mathrm{rss}_1)/(p_1 - p_0)}{\mathrm{rss}_1/(n - p_1)}",
        "F = ((rss₀ − rss₁)/(p₁ − p₀)) / (rss₁/(n − p₁))",
    )
    .details(
        "The fields are `.f` and `.pvalue`. A small p-value speaks for the larger fit. Both fits \
         must have the same data, weights and noise. Where the noise is known, nothing is \
         estimated: the test is of `.chi2` = rss₀ − rss₁, and `.f` is that over p₁ − p₀.",
    )
    .example(
        "xs = 0..5\n\
         ys = [0.1, 0.9, 4.2, 8.8, 16.1, 25.2]\n\
         anova fit(xs, ys, degree=1) fit(xs, ys, degree=2)",
    )
    .see(&["fit"]),
    Builtin::command("residuals", "The data less the fit, which plots against x.", residuals)
        .takes(&[Parameter::required("fit", "a fit")])
        .example("f = fit [0, 1, 2, 3, 4] [0, 1, 1, 3, 4] degree=1\nplot residuals(f)")
        .see(&["fit", "plot"]),
];

/// A prediction, with what it was asked for.
struct Predicted {
    of: FitValue,
    points: Vector,
    prediction: Prediction,
    is_outside: Vec<bool>,
    /// "95% confidence interval for the curve".
    kind: String,
}

fn predict(call: &mut Call) -> Result<Value> {
    let (of, points): (FitValue, Vector) = (call.get("fit")?, call.get("at")?);
    let level = call.option("level")?.unwrap_or(DEFAULT_LEVEL);
    let is_observation = call.flag("observation")?;
    let sigma = match (call.option::<PerPoint>("sigma")?, &of.rule) {
        (Some(given), _) => Some(given.per_node(&points)?),
        (None, Some(rule)) if is_observation => Some(rule.deviations(&of.fit, &points)?),
        (None, _) => None,
    };
    let assumes_weight = is_observation && sigma.is_none() && of.fit.data().is_weighted();
    let (prediction, kind) = match is_observation {
        true => (
            of.fit.predict_observation(&points, level, sigma)?,
            "prediction interval for a new measurement",
        ),
        false if sigma.is_none() => {
            (of.fit.predict(&points, level)?, "confidence interval for the curve")
        }
        false => {
            return Err(Diagnostic::new("`sigma=` is the noise of a new measurement")
                .help("add `observation`"));
        }
    };
    if assumes_weight {
        call.warn(
            "the fit has listed weights, and the new measurement is taken to have weight 1; for weight w, \
             add `sigma=` with the fit's `.sigma`/sqrt(w)",
        )?;
    }
    let [lower, upper] = of.fit.data().range();
    let is_outside: Vec<bool> = points.iter().map(|&x| x < lower || x > upper).collect();
    let is_one = call.required("at")?.value.clone().plain()?.as_number().is_some();
    let shaped =
        |values: &[f64]| if is_one { Value::from(values[0]) } else { values.to_vec().into() };
    let marks: Vec<Value> = is_outside.iter().map(|&is_outside| is_outside.into()).collect();
    let marks = if is_one { marks[0].clone() } else { Value::pack(marks)? };
    let kind = format!("{}% {kind}", rounded(100.0 * level, 12));
    let predicted = Arc::new(Predicted { of, points, prediction, is_outside, kind });
    let [shown, drawn, saved] = [(); 3].map(|()| predicted.clone());
    let Prediction { values, standard_errors, lower, upper } = &predicted.prediction;
    let answer = Answer::new("a prediction", move |digits| shown.report(digits))
        .with_value(shaped(values))
        .with_field("value", shaped(values))
        .with_field("stderr", shaped(standard_errors))
        .with_field("lower", shaped(lower))
        .with_field("upper", shaped(upper))
        .with_field("extrapolated", marks);
    Ok(answer.with_plot(move |_| Ok(drawn.figure())).with_table(move || saved.table()).into())
}

impl Predicted {
    fn table(&self) -> Result<Table> {
        let (label, Prediction { values, standard_errors, lower, upper }) =
            (&self.of.labels[0], &self.prediction);
        let cells = label.unit().map_or(Cells::Numbers(self.points.clone()), |unit| {
            Cells::Times(self.points.clone(), unit)
        });
        let named =
            [("value", values), ("stderr", standard_errors), ("lower", lower), ("upper", upper)];
        let mut columns = vec![Column { name: label.symbol("x").into(), cells }];
        columns.extend(named.map(|(name, values)| Column::numbers(name, values.clone())));
        if self.is_outside.contains(&true) {
            let mark =
                |&is_outside: &bool| if is_outside { "extrapolated".into() } else { String::new() };
            columns.push(Column::text("note", self.is_outside.iter().map(mark).collect()));
        }
        Ok(Table::new(columns)?)
    }

    fn report(&self, digits: usize) -> Result<Report> {
        let mut report = Report::new(&self.kind);
        report.blocks.extend(self.table()?.preview(digits, 40).blocks);
        if self.is_outside.contains(&true) {
            let range = self.of.range(digits);
            report = report.note(format!(
                "the data have {range}; beyond that, the interval holds only if the polynomial \
                 still does"
            ));
        }
        Ok(report)
    }

    fn figure(&self) -> Figure {
        let mut order: Vec<usize> = (0..self.points.len()).collect();
        order.sort_by(|&i, &j| self.points[i].total_cmp(&self.points[j]));
        let sorted = |values: &[f64]| order.iter().map(|&i| values[i]).collect::<Vec<f64>>();
        let (x, data, Prediction { values, lower, upper, .. }) =
            (sorted(&self.points), self.of.fit.data(), &self.prediction);
        Panel::new(self.of.labels[0].for_axis(), self.of.labels[1].for_axis())
            .with(Series::scatter(data.x().to_vec(), data.y().to_vec()).label("data"))
            .with(Series::marked(x.clone(), sorted(values)).label("prediction"))
            .with(Series::band(&x, sorted(lower), sorted(upper)).label(&self.kind))
            .into()
    }
}

fn anova(call: &mut Call) -> Result<Value> {
    let mut fits = [call.get::<FitValue>("first")?.fit, call.get::<FitValue>("second")?.fit];
    let test = fits[0].anova(&fits[1])?;
    fits.sort_by_key(|fit| fit.model().powers().len());
    let chi2 = test.freedom[1].is_infinite().then_some(test.f * test.freedom[0]);
    let report = move |digits| {
        let mut report = Report::new(match chi2 {
            Some(chi2) => chi_squared_test(chi2, test, digits),
            None => f_test(test, digits),
        });
        for (label, fit) in ["smaller", "larger"].into_iter().zip(&fits) {
            let (degree, terms) =
                (fit.model().highest(), counted(fit.model().powers().len(), "coefficient"));
            let (name, misfit) = match chi2 {
                Some(_) => ("χ²", fit.residual_sum_of_squares()?),
                None => ("residual deviation", fit.residual_deviation()?),
            };
            let misfit = rounded(misfit, digits);
            report = report.fact(label, format!("degree {degree}, {terms}, {name} {misfit}"));
        }
        let verdict = if test.p_value < 0.05 {
            "the larger fit is better"
        } else {
            "the smaller fit will do"
        };
        Ok(report.note(format!("at the 5% level, {verdict}")))
    };
    let known = chi2.map(|chi2| ("chi2", chi2));
    let fields = known.into_iter().chain([("f", test.f), ("pvalue", test.p_value)]);
    let columns = fields.clone().map(|(name, value)| Column::numbers(name, vec![value]));
    let table = Table::new(columns.collect())?;
    let answer = Answer::new("a test of nested fits", report).with_value(chi2.unwrap_or(test.f));
    let answer = fields.fold(answer, |answer, (name, value)| answer.with_field(name, value));
    Ok(answer.with_table(move || Ok(table.clone())).into())
}

fn residuals(call: &mut Call) -> Result<Value> {
    let FitValue { fit, labels: [x, y], .. } = call.get("fit")?;
    let values = Arc::new(fit.residuals()?);
    let (shown, drawn) = (values.clone(), values.clone());
    let plot = move |_: &_| {
        let points = Series::scatter(fit.data().x().to_vec(), drawn.to_vec());
        let panel = Panel::new(x.for_axis(), format!("residual of {}", y.for_axis()));
        Ok(panel.with(points).with(Series::horizontal(0.0).dashed()).into())
    };
    let report = move |digits| Ok(Block::Code(shortened(&shown, digits)).into());
    Ok(Answer::new("the residuals of a fit", report).with_value(values).with_plot(plot).into())
}
