//! Setting the plots of several layers on one pair of axes, under one legend.

use super::layer::Layer;
use crate::interpreter::{Diagnostic, Result};
use crate::numerics::Interval;
use crate::output::figure::Shape;
use crate::output::{Figure, Panel, Series};

/// One panel with the series of `figures`, which belong to `layers`.
pub fn overlay(layers: &[Layer], figures: Vec<Figure>) -> Result<Panel> {
    let panels = layers.iter().zip(figures).map(only_panel).collect::<Result<Vec<_>>>()?;
    let mut whole = shared_axes(layers, &panels);
    // The curves of an `each` have one source, which goes on the axis and not in the legend.
    let cases = layers.iter().filter(|layer| !layer.case.is_empty());
    let source = common(cases.map(|layer| &layer.name));
    if let Some(source) = source.filter(|_| whole.y.label.is_empty() && !whole.y.hidden) {
        whole.y.label = source.clone();
    }
    let compounds = panels.iter().filter(|panel| panel.series.len() > 1).count();
    for (layer, panel) in layers.iter().zip(panels) {
        let name = legend_name(layer, &panel, source.is_some());
        let is_clear = layer.is_plot() || (panel.series.len() > 1 && compounds == 1);
        let keeps_labels = is_clear && !layer.is_named && layer.case.is_empty();
        add_series(&mut whole, panel.series, &name, keeps_labels);
    }
    Ok(whole)
}

fn only_panel((layer, figure): (&Layer, Figure)) -> Result<Panel> {
    let Ok([panel]) = <[Panel; 1]>::try_from(figure.panels) else {
        return Err(Diagnostic::new("a plot of several panels cannot share its axes")
            .at(&layer.span)
            .help("`panels` sets plots side by side"));
    };
    Ok(panel)
}

fn legend_name(layer: &Layer, panel: &Panel, is_on_axis: bool) -> String {
    let has_own = layer.is_plot() && !layer.is_named && !panel.y.label.is_empty();
    let name = if has_own { &panel.y.label } else { &layer.name };
    match layer.case.as_str() {
        "" => name.clone(),
        case if is_on_axis => case.into(),
        case => format!("{name}, {case}"),
    }
}

/// Adds the series of one layer, which the legend calls `name`.
fn add_series(whole: &mut Panel, parts: Vec<Series>, name: &str, keeps_labels: bool) {
    let is_compound = parts.len() > 1;
    for (index, mut series) in parts.into_iter().enumerate() {
        // Two fits of the same data show it once.
        let is_data = is_compound && matches!(series.shape, Shape::Scatter(_));
        if is_data && whole.series.iter().any(|other| other.shape == series.shape) {
            continue;
        }
        series.label = match series.label.as_str() {
            "" if index == 0 => name.into(),
            label if label.is_empty() || keeps_labels || is_data => series.label,
            label if is_compound => format!("{name}: {label}"),
            _ => name.into(),
        };
        whole.series.push(series);
    }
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
        .filter(|(layer, panel)| !layer.is_plot() || panel.series.len() > 1);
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

/// The value that all of `values` have, if they agree.
fn common<T: PartialEq>(mut values: impl Iterator<Item = T>) -> Option<T> {
    let first = values.next()?;
    values.all(|value| value == first).then_some(first)
}
