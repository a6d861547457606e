//! Choosing how each layer is drawn.

use super::layer::{Layer, check_points};
use super::overlay::overlay;
use crate::interpreter::setup::{Nodes, natural_interval, suits_default_domain};
use crate::interpreter::{Diagnostic, Result, Value};
use crate::numerics::{Interval, extent};
use crate::output::figure::Shape;
use crate::output::{Figure, Panel, Series, View};

/// The figure of `layers`, given whether the user has set the domain.
pub fn figure(layers: Vec<Layer>, view: View, has_domain: bool) -> Result<Figure> {
    check_points(layers.iter().map(Layer::points).sum())?;
    let mut figures = draw_each(&layers, view, has_domain)?;
    let mut figure = match layers.as_slice() {
        [] => return Err(Diagnostic::new("there is nothing to draw")),
        [layer] if layer.case.is_empty() => alone(layer, figures.swap_remove(0)),
        _ => overlay(&layers, figures)?.into(),
    };
    // With no function to sample, `on=` can only say which part to show.
    if view.on.is_some() && layers.iter().all(|layer| layer.points() > 0 || layer.is_plot()) {
        figure.panels.iter_mut().for_each(|panel| panel.x.limits = view.on);
    }
    Ok(figure)
}

/// A figure for each layer. While the domain is unset, functions follow any data beside them that
/// does not look like data on the default domain.
fn draw_each(layers: &[Layer], mut view: View, has_domain: bool) -> Result<Vec<Figure>> {
    let company = Company::of(layers);
    let mut figures = vec![Figure::default(); layers.len()];
    for are_followers in [false, true] {
        if let Some(reach) =
            span_of(&figures).filter(|&reach| !has_domain && !suits_default_domain(reach))
        {
            view.domain = reach;
        }
        for (index, layer) in layers.iter().enumerate() {
            if follows(&layer.value) == are_followers {
                figures[index] =
                    draw(layer, index, &view, company).map_err(|error| error.at(&layer.span))?;
            }
        }
    }
    Ok(figures)
}

/// Whether `value` is a function with no interval of its own.
fn follows(value: &Value) -> bool {
    value.is_callable() && own_interval(value).is_none()
}

fn own_interval(value: &Value) -> Option<Interval> {
    let own = value.object()?.function()?.own_interval();
    own.or_else(|| natural_interval(value.polynomial()?.basis()))
}

fn span_of(figures: &[Figure]) -> Option<Interval> {
    let series = figures.iter().flat_map(|figure| &figure.panels).flat_map(|panel| &panel.series);
    let positions = series.flat_map(|series| match &series.shape {
        Shape::Bars { edges, .. } => edges.as_slice(),
        shape => shape.points().map_or(&[][..], |points| &points.x),
    });
    let [least, most] = extent(positions.copied().filter(|x| x.is_finite()));
    Interval::new(least, most).ok()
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
            let own = own_interval(&layer.value);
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
