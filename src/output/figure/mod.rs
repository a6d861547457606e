//! Figures as data, and their renderers.
//!
//! A [`Figure`] is a grid of [`Panel`]s, each a pair of axes with [`Series`] on them. Titles and
//! labels are plain text, in which `$…$` marks mathematics.

mod sample;
mod series;

pub use sample::View;
pub use series::{Points, Series, Shape};

use crate::numerics::Interval;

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
}

impl Figure {
    /// A figure of these panels.
    pub fn new(panels: impl IntoIterator<Item = Panel>) -> Self {
        Self { panels: panels.into_iter().collect(), ..Self::default() }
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
