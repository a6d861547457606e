//! Plots: `plot`, `scatter`, `line` and `panels`.

mod compose;
mod layer;
mod mistakes;
mod options;
mod overlay;
mod sweep;

use std::path::Path;

use crate::interpreter::{
    Argument, Builtin, Call, Diagnostic, Kind, Object, Parameter, Result, Value, Vector,
};
use crate::number::counted;
use crate::numerics::monitor;
use crate::output::{Figure, Output, Panel, Series, View};
use layer::Layer;

/// More panels than this would be too small to read.
const MOST_PANELS: usize = 64;

/// A built-in's own parameters, then the options that every plot takes.
macro_rules! with_options {
    ($($own:expr),* $(,)?) => {
        &[
            $($own,)*
            Parameter::flag("logx", "a logarithmic horizontal axis"),
            Parameter::flag("logy", "a logarithmic vertical axis"),
            Parameter::named("title", "the title, in which `$…$` marks mathematics"),
            Parameter::named("xlabel", "the label of the horizontal axis"),
            Parameter::named("ylabel", "the label of the vertical axis"),
            Parameter::named("xlim", "the range of the horizontal axis; an infinite end follows the data"),
            Parameter::named("ylim", "the range of the vertical axis, likewise"),
            Parameter::named("size", "width and height in pixels; `[640, 420]` for one panel"),
            Parameter::named("file", "a `.png`, `.svg` or `.pdf` file to write"),
        ]
    };
}

const XS: Parameter = Parameter::required("xs", "the horizontal coordinates");
const YS: Parameter = Parameter::required("ys", "the vertical coordinates");

pub const BUILTINS: &[Builtin] = &[
    Builtin::command("plot", "Draws sweeps, formulas, functions, vectors and results on one pair of axes.", plot)
        .takes(with_options![
            Parameter::many("items", "what to draw; `name=expr` labels a curve").of_kind(Kind::Deferred),
            Parameter::named("on", "the interval for functions; the domain, or that of the data beside them"),
            Parameter::named("labels", "a list of strings for the legend, in place of the source text"),
        ])
        .details(
            "`plot A, B for d in S` draws numbers against `d`, and `each m in S` draws a curve for each \
             `m`. A formula in `x`, a function or a polynomial is drawn as a curve, broken at its poles. \
             `plot xs, ys` draws one vector against another, and a vector alone is drawn against its \
             index. Bases, measures, nodes, tables, fits and many results have plots of their own. A plot \
             is a value: it can be drawn again with other options, or beside other items.",
        )
        .example(
            "plot amplification(nodes=equispaced(d+1), degree=d) for d in 1..30 logy\n\
             plot x^m each m in 1..3 on=[0, 1] title=\"$x^m$\"",
        )
        .see(&["scatter", "line", "panels", "table", "save"]),
    Builtin::command("scatter", "Plots points without joining them.", scatter)
        .takes(with_options![XS, YS])
        .example("xs = linspace(-1, 1, 9)\nplot sin(3*x), samples=scatter(xs, sin(3*xs) + 0.1*randn(9))")
        .see(&["plot", "line"]),
    Builtin::command("line", "Plots points joined in order, without markers.", line)
        .takes(with_options![XS, YS, Parameter::flag("dashed", "a dashed line")])
        .example("t = linspace(0, 2*pi, 200)\nline cos(t), sin(t)")
        .see(&["plot", "scatter"]),
    Builtin::command("panels", "Sets plots side by side.", panels)
        .takes(with_options![
            Parameter::many("plots", "plots, a list of them, or anything that `plot` draws"),
            Parameter::named("columns", "how many stand in a row; up to 3, and a grid beyond that"),
        ])
        .details("`title` goes above all the panels. The options for axes apply to each of them.")
        .example("p = plot sin(x)\nq = plot exp(x) logy\npanels p, q")
        .see(&["plot"]),
];

/// A figure as a value.
struct Plot(Figure);

impl Object for Plot {
    fn describe(&self) -> String {
        "a plot".into()
    }

    fn show(&self, _digits: usize) -> Result<Vec<Output>> {
        // A plot with a file gave its warnings when it was written.
        let warnings = if self.0.file.is_none() { self.0.warnings() } else { Vec::new() };
        Ok(warnings
            .into_iter()
            .map(Output::Warning)
            .chain([Output::Figure(self.0.clone())])
            .collect())
    }

    fn plot(&self, _view: &View) -> Option<Result<Figure>> {
        Some(Ok(Figure { file: None, ..self.0.clone() }))
    }
}

fn plot(call: &mut Call) -> Result<Value> {
    if call.items().is_empty() {
        return Err(Diagnostic::new("`plot` needs something to draw")
            .help("for example `plot sin(x)`, `plot xs, ys` or `plot 1/n for n in 1..10`"));
    }
    let view = options::view(call)?;
    let layers = sweep::layers(call)?;
    let mut figure = compose::figure(layers, view, call.setup().has_domain())?;
    options::relabel(call, &mut figure)?;
    finish(call, figure)
}

fn scatter(call: &mut Call) -> Result<Value> {
    let panel = points(call, |xs, ys| Series::scatter(xs, ys))?;
    finish(call, panel.into())
}

fn line(call: &mut Call) -> Result<Value> {
    let dashed = call.flag("dashed")?;
    let panel = points(call, |xs, ys| Series { dashed, ..Series::line(xs, ys) })?;
    finish(call, panel.into())
}

fn points(call: &Call, series: impl Fn(&[f64], &[f64]) -> Series) -> Result<Panel> {
    let (xs, ys) = (call.required("xs")?, call.required("ys")?);
    let (across, up): (Vector, Vector) = (xs.to()?, ys.to()?);
    layer::check_lengths((xs.span.text(), across.len()), (&ys.span, up.len()))?;
    layer::check_points(across.len())?;
    Ok(Panel::new(xs.span.text(), ys.span.text()).with(series(&across, &up)))
}

fn panels(call: &mut Call) -> Result<Value> {
    let mut figure = Figure::default();
    for argument in call.arguments.clone().iter().filter(|argument| argument.name == "plots") {
        let values = match &argument.value {
            Value::List(list) => list.items().to_vec(),
            value => vec![value.clone()],
        };
        for value in values {
            figure
                .panels
                .extend(default_plot(call, &Argument { value, ..argument.clone() })?.panels);
            if figure.panels.len() > MOST_PANELS {
                return Err(Diagnostic::new(format!(
                    "there are too many panels: the limit is {MOST_PANELS}"
                )));
            }
        }
    }
    if figure.panels.is_empty() {
        return Err(Diagnostic::new("`panels` needs plots")
            .help("for example `panels plot(sin(x)), plot(cos(x))`"));
    }
    figure.columns = call.option("columns")?;
    if figure.columns == Some(0) {
        let message =
            format!("{} cannot stand in 0 columns", counted(figure.panels.len(), "panel"));
        return Err(Diagnostic::new(message).at(&call.required("columns")?.span));
    }
    finish(call, figure)
}

/// What `plot` draws for this argument alone.
fn default_plot(call: &mut Call, argument: &Argument) -> Result<Figure> {
    let view = View { domain: call.setup().domain(), ..View::default() };
    let layers = Layer::new(argument.value.clone(), &argument.span).spread(call)?;
    compose::figure(layers, view, call.setup().has_domain())
}

/// Applies the options that every plot takes.
fn finish(call: &mut Call, mut figure: Figure) -> Result<Value> {
    options::apply(call, &mut figure)?;
    if let Some(file) = call.argument("file").cloned() {
        let path = call.path(&file.to::<String>()?);
        file.blame(write(call, &figure, &path))?;
        figure.file = Some(path);
    }
    Ok(Plot(figure).into())
}

/// Writes the plot of `argument`, which is a plot or anything that has one.
pub fn save(call: &mut Call, argument: &Argument, path: &Path) -> Result<()> {
    let figure = default_plot(call, argument)?;
    write(call, &figure, path)
}

fn write(call: &mut Call, figure: &Figure, path: &Path) -> Result<()> {
    if let Err(error) = figure.save(path) {
        monitor::checkpoint()?;
        return Err(Diagnostic::new(format!("cannot write {}: {error}", path.display())));
    }
    figure.warnings().into_iter().try_for_each(|warning| call.warn(warning))
}
