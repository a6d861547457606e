//! Drawing each layer, and setting them all on one pair of axes.

use super::Plot;
use super::layer::{Layer, check_points};
use crate::interpreter::setup::{Nodes, natural_interval};
use crate::interpreter::{Diagnostic, Result, Value};
use crate::numerics::Interval;
use crate::output::figure::Shape;
use crate::output::{Figure, Panel, Series, View};

/// The figure of `layers`. Unless the domain `is_set`, functions follow any data beside them that
/// does not look like data on the default domain.
pub fn figure(layers: Vec<Layer>, mut view: View, is_set: bool) -> Result<Figure> {
    check_points(layers.iter().map(Layer::points).sum())?;
    let company = Company::of(&layers);
    let draw = |index: usize, view: &View| {
        let layer = &layers[index];
        draw(layer, index, view, company).map_err(|error| error.at(&layer.span))
    };
    let (followers, leaders): (Vec<_>, Vec<_>) =
        (0..layers.len()).partition(|&index| follows(&layers[index].value));
    let mut figures = vec![Figure::default(); layers.len()];
    for index in leaders {
        figures[index] = draw(index, &view)?;
    }
    let reach = span_of(&figures);
    if let Some(reach) = reach.filter(|reach| !is_set && !suits_default_domain(*reach)) {
        view.domain = reach;
    }
    for index in followers {
        figures[index] = draw(index, &view)?;
    }
    let mut figure = match layers.as_slice() {
        [] => return Err(Diagnostic::new("there is nothing to draw")),
        [layer] if layer.case.is_empty() => alone(layer, figures.swap_remove(0)),
        _ => overlay(&layers, figures)?.into(),
    };
    // With no function to sample, `on=` can only say which part to show.
    if view.on.is_some() && layers.iter().all(|layer| layer.points() > 0 || is_plot(layer)) {
        figure.panels.iter_mut().for_each(|panel| panel.x.limits = view.on);
    }
    Ok(figure)
}

/// Whether `value` is a function, whose interval may depend on what else is drawn.
fn follows(value: &Value) -> bool {
    value
        .object()
        .is_some_and(|object| object.function().is_some() && object.polynomial().is_none())
}

fn span_of(figures: &[Figure]) -> Option<Interval> {
    let series = figures.iter().flat_map(|figure| &figure.panels).flat_map(|panel| &panel.series);
    let positions = series.flat_map(|series| match &series.shape {
        Shape::Bars { edges, .. } => edges.as_slice(),
        shape => shape.points().map_or(&[][..], |points| &points.x),
    });
    let widen = |[least, most]: [f64; 2], &x: &f64| [least.min(x), most.max(x)];
    let [least, most] =
        positions.filter(|x| x.is_finite()).fold([f64::INFINITY, f64::NEG_INFINITY], widen);
    Interval::new(least, most).ok()
}

fn suits_default_domain(reach: Interval) -> bool {
    (-1.0..0.0).contains(&reach.lower()) && reach.upper() > 0.0 && reach.upper() <= 1.0
}

/// What else is drawn, which decides how points and numbers look.
#[derive(Clone, Copy, PartialEq)]
enum Company {
    Alone,
    /// Nothing but sets of nodes.
    Nodes,
    /// At least one function.
    Functions,
    Other,
}

impl Company {
    fn of(layers: &[Layer]) -> Self {
        match layers {
            [_] => Self::Alone,
            _ if layers.iter().all(|layer| layer.value.downcast::<Nodes>().is_some()) => {
                Self::Nodes
            }
            _ if layers.iter().any(|layer| layer.value.is_callable()) => Self::Functions,
            _ => Self::Other,
        }
    }
}

fn draw(layer: &Layer, index: usize, view: &View, company: Company) -> Result<Figure> {
    let single = |x_label: &str, series| Figure::from(Panel::new(x_label, "").with(series));
    if let Some(nodes) = layer.value.downcast::<Nodes>().filter(|_| company != Company::Alone) {
        let row = if company == Company::Nodes { -(index as f64) } else { 0.0 };
        let mut panel = Panel::new("x", "").with(nodes.row(row));
        panel.y.hidden = company == Company::Nodes;
        return Ok(panel.into());
    }
    if let Some(object) = layer.value.object() {
        if let Some(figure) = object.plot(view) {
            return figure;
        }
        if let Some(function) = object.function() {
            let own =
                object.polynomial().and_then(|polynomial| natural_interval(polynomial.basis()));
            return Ok(single("x", view.curve(&*function, own.unwrap_or(view.domain))?));
        }
    }
    if let Some(ys) = layer.vector()? {
        let indices = || (0..ys.len()).map(|index| index as f64).collect::<Vec<_>>();
        return Ok(match &layer.against {
            Some((xs, name)) if company == Company::Functions || !is_path(xs, &ys) => {
                single(name, Series::scatter(&xs[..], &ys[..]))
            }
            Some((xs, name)) => single(name, Series::marked(&xs[..], &ys[..])),
            None => single("index", Series::marked(indices(), &ys[..])),
        });
    }
    match layer.value.clone().plain()?.as_number() {
        Some(level) if company != Company::Alone => {
            Ok(single("", Series::horizontal(level).dashed()))
        }
        Some(level) if layer.value.object().is_none() => {
            Ok(single("x", view.curve(&move |_| level, view.domain)?))
        }
        _ => Err(undrawable(layer)),
    }
}

fn undrawable(layer: &Layer) -> Diagnostic {
    let error = Diagnostic::new(format!("there is no plot of {}", layer.value.describe()));
    match &layer.value {
        Value::Text(_) => {
            error.help("a title is given as `title=\"…\"`, and a file as `file=\"…\"`")
        }
        Value::Builtin(builtin) => error.help(format!("call it: `{}`", builtin.signature())),
        Value::Object(object) if object.number().is_some() => error
            .help("it is one number; sweep something, as in `plot error(degree=d) for d in 1..10`"),
        _ => error,
    }
}

/// Whether points are meant to be joined: they run one way, or they follow a smooth path.
fn is_path(xs: &[f64], ys: &[f64]) -> bool {
    let is_smooth = |values: &[f64]| {
        let total = |changes: &mut dyn Iterator<Item = f64>| {
            changes.filter(|c| c.is_finite()).map(f64::abs).sum::<f64>()
        };
        let bends = total(&mut values.windows(3).map(|v| v[0] - 2.0 * v[1] + v[2]));
        bends <= 0.5 * total(&mut values.windows(2).map(|v| v[1] - v[0]))
    };
    let present = xs.iter().filter(|x| !x.is_nan());
    present.clone().is_sorted_by(|a, b| a < b)
        || present.is_sorted_by(|a, b| a > b)
        || (is_smooth(xs) && is_smooth(ys))
}

/// A layer's own figure, with its name on the vertical axis if nothing better is there.
fn alone(layer: &Layer, mut figure: Figure) -> Figure {
    if let [panel] = figure.panels.as_mut_slice() {
        let is_bare = panel.y.label.is_empty() && !panel.y.hidden && panel.series.len() == 1;
        if layer.is_named || is_bare {
            panel.y.label = layer.name.clone();
        }
    }
    figure
}

/// The value that all of `values` have, if they agree.
fn common<T: PartialEq>(mut values: impl Iterator<Item = T>) -> Option<T> {
    let first = values.next()?;
    values.all(|value| value == first).then_some(first)
}

fn overlay(layers: &[Layer], figures: Vec<Figure>) -> Result<Panel> {
    let only_panel = |(layer, figure): (&Layer, Figure)| {
        let error =
            || Diagnostic::new("a plot of several panels cannot share its axes").at(&layer.span);
        let [panel] = <[Panel; 1]>::try_from(figure.panels)
            .map_err(|_| error().help("`panels` sets plots side by side"))?;
        Ok(panel)
    };
    let panels = layers.iter().zip(figures).map(only_panel).collect::<Result<Vec<_>>>()?;
    let shared_name =
        common(layers.iter().map(|layer| &layer.name)).filter(|_| !layers[0].case.is_empty());
    let mut whole = shared_axes(layers, &panels);
    if let Some(name) = shared_name.filter(|_| whole.y.label.is_empty() && !whole.y.hidden) {
        whole.y.label = name.clone();
    }
    let compounds = panels.iter().filter(|panel| panel.series.len() > 1).count();
    for (layer, panel) in layers.iter().zip(panels) {
        let name = legend_name(layer, &panel, shared_name.is_some());
        let is_compound = panel.series.len() > 1;
        for (index, mut series) in panel.series.into_iter().enumerate() {
            // Two fits of the same data show it once.
            let is_data = is_compound && matches!(series.shape, Shape::Scatter(_));
            if is_data && whole.series.iter().any(|other| other.shape == series.shape) {
                continue;
            }
            let is_clear = is_plot(layer) || (is_compound && compounds == 1);
            let keeps_label = is_data || (is_clear && !layer.is_named && layer.case.is_empty());
            series.label = match (series.label.as_str(), is_compound) {
                (label, _) if keeps_label && !label.is_empty() => series.label,
                ("", true) if index > 0 => series.label,
                ("", _) | (_, false) => name.clone(),
                (label, true) => format!("{name}: {label}"),
            };
            whole.series.push(series);
        }
    }
    Ok(whole)
}

fn is_plot(layer: &Layer) -> bool {
    layer.value.downcast::<Plot>().is_some()
}

/// An empty panel with the title and the axes on which `panels` agree.
fn shared_axes(layers: &[Layer], panels: &[Panel]) -> Panel {
    let across =
        panels.iter().map(|panel| panel.x.label.as_str()).filter(|label| !label.is_empty());
    let x_label = across.clone().find(|&label| label != "x").or(across.clone().next());
    // A plot of one series has that series' name on its axis, which belongs in the legend here.
    let of_quantities = layers
        .iter()
        .zip(panels)
        .filter(|(layer, panel)| !is_plot(layer) || panel.series.len() > 1);
    let y_label = common(
        of_quantities.map(|(_, panel)| panel.y.label.as_str()).filter(|label| !label.is_empty()),
    );
    let title =
        common(panels.iter().map(|panel| panel.title.as_str()).filter(|title| !title.is_empty()));
    let mut whole =
        Panel::new(x_label.unwrap_or(""), y_label.unwrap_or("")).title(title.unwrap_or(""));
    whole.x.log = panels.iter().any(|panel| panel.x.log);
    whole.y.log = panels.iter().any(|panel| panel.y.log);
    whole.x.limits = common(panels.iter().map(|panel| panel.x.limits)).flatten();
    whole.y.limits = common(panels.iter().map(|panel| panel.y.limits)).flatten();
    if panels.iter().all(|panel| panel.y.hidden) {
        (whole.y.hidden, whole.y.limits) = (true, Interval::new(-(panels.len() as f64), 1.0).ok());
    }
    whole
}

fn legend_name(layer: &Layer, panel: &Panel, is_on_axis: bool) -> String {
    let has_own = is_plot(layer) && !layer.is_named && !panel.y.label.is_empty();
    let name = if has_own { &panel.y.label } else { &layer.name };
    match layer.case.as_str() {
        "" => name.clone(),
        case if is_on_axis => case.into(),
        case => format!("{name}, {case}"),
    }
}
