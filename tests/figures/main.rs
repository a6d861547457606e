//! Figures, reports and their renderers.

mod axes;
mod curves;
mod documents;
mod images;
mod labels;
mod plots;
mod reports;
#[path = "../support/mod.rs"]
mod support;

use orthofit::numerics::Interval;
use orthofit::output::{Figure, Panel, Series, View};

fn alone(series: Series) -> Figure {
    Panel::default().with(series).into()
}

fn curve(function: impl Fn(f64) -> f64 + Send + Sync, lower: f64, upper: f64) -> Series {
    View::default().curve(&function, Interval::new(lower, upper).unwrap()).unwrap()
}

fn terminal(figure: &Figure) -> String {
    figure.to_terminal(80, 24, false).unwrap()
}

/// The labels of the vertical axis from bottom to top, as a terminal shows them.
fn y_ticks(figure: &Figure) -> Vec<String> {
    let label = |line: &str| Some(line.split_once('┤')?.0.trim().to_owned());
    terminal(figure).lines().rev().filter_map(label).collect()
}

/// The labels of the horizontal axis, as a terminal shows them.
fn x_ticks(figure: &Figure) -> Vec<String> {
    let text = terminal(figure);
    let labels = text.lines().skip_while(|line| !line.contains('└')).nth(1).unwrap();
    labels.split_whitespace().map(String::from).collect()
}
