//! Figures as data, and their renderers.
//!
//! A [`Figure`] is a grid of [`Panel`]s, each a pair of axes with [`Series`] on them. Titles and
//! labels are plain text, in which `$…$` marks mathematics.

mod axes;
mod image;
mod label;
mod sample;
mod series;
mod style;
mod terminal;
mod warnings;

pub(super) use label::plain_formula;
pub use sample::View;
pub use series::{Points, Series, Shape};

use std::path::PathBuf;

use crate::numerics::Interval;
use label::Label;

/// One or more panels, drawn together.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Figure {
    /// The panels, in reading order.
    pub panels: Vec<Panel>,
    /// How many panels stand side by side; by default up to three, and a grid beyond that.
    pub columns: Option<usize>,
    /// Width and height in CSS pixels, 96 to the inch; by default they follow from the panels.
    pub size: Option<[f64; 2]>,
    /// A title above all the panels.
    pub title: String,
    /// The file that it has been written to, so that a script need not write another.
    pub file: Option<PathBuf>,
}

/// A pair of axes and what is drawn on them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Panel {
    /// The title, or nothing.
    pub title: String,
    /// The horizontal axis.
    pub x: Axis,
    /// The vertical axis.
    pub y: Axis,
    /// What is drawn, in the order of the legend.
    pub series: Vec<Series>,
}

/// What is asked of an axis. The rest follows from the data.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Axis {
    /// The label, or nothing.
    pub label: String,
    /// Whether the scale is logarithmic.
    pub log: bool,
    /// The range shown. An infinite end follows the data.
    pub limits: Option<Interval>,
    /// Whether a vertical axis has no ticks, because heights on it mean nothing.
    pub hidden: bool,
}

impl Figure {
    /// A figure of these panels.
    pub fn new(panels: impl IntoIterator<Item = Panel>) -> Self {
        Self { panels: panels.into_iter().collect(), ..Self::default() }
    }

    /// The titles and labels in words, for those who cannot see the picture.
    pub fn description(&self) -> String {
        let texts = self.texts().filter(|text| !text.is_empty()).take(24);
        let words: Vec<_> = texts.map(|text| Label::new(text).plain()).collect();
        if words.is_empty() { "plot".into() } else { format!("plot: {}", words.join("; ")) }
    }

    /// Every title and label.
    fn texts(&self) -> impl Iterator<Item = &str> {
        let of_panels = self.panels.iter().flat_map(|panel| {
            let labels = panel.series.iter().map(|series| &series.label);
            [&panel.title, &panel.y.label, &panel.x.label].into_iter().chain(labels)
        });
        std::iter::once(&self.title).chain(of_panels).map(String::as_str)
    }
}

impl From<Panel> for Figure {
    fn from(panel: Panel) -> Self {
        Self::new([panel])
    }
}

impl Panel {
    /// An empty panel with these axis labels.
    pub fn new(x_label: impl Into<String>, y_label: impl Into<String>) -> Self {
        let axis = |label| Axis { label, ..Axis::default() };
        Self { x: axis(x_label.into()), y: axis(y_label.into()), ..Self::default() }
    }

    /// Adds a series.
    pub fn with(mut self, series: Series) -> Self {
        self.series.push(series);
        self
    }

    /// Sets the title.
    pub fn title(mut self, title: impl Into<String>) -> Self {
        self.title = title.into();
        self
    }

    /// Makes the horizontal axis logarithmic.
    pub fn log_x(mut self) -> Self {
        self.x.log = true;
        self
    }

    /// Makes the vertical axis logarithmic.
    pub fn log_y(mut self) -> Self {
        self.y.log = true;
        self
    }
}
