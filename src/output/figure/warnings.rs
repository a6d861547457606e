//! What a figure cannot show.

use super::label::{Label, font};
use super::{Figure, Panel, Points, Series, Shape};

/// The most warnings given one by one.
const MOST: usize = 6;

impl Figure {
    /// What the picture leaves out, such as points that a log axis cannot show, as lower-case clauses.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings: Vec<_> = self.panels.iter().flat_map(Panel::warnings).collect();
        let labels: Vec<_> = self.texts().map(Label::new).collect();
        for formula in labels.iter().flat_map(|label| &label.faults) {
            warnings.push(format!(
                "`{formula}` is not mathematics that a plot can set, so it is shown as typed"
            ));
        }
        let plain: String = labels.iter().map(Label::plain).collect();
        if let Some(missing) = plain.chars().find(|&character| !font::has(character)) {
            warnings.push(format!(
                "the font of plots has no `{missing}`, so an image shows a box in its place"
            ));
        }
        if warnings.len() > MOST + 1 {
            let rest = warnings.split_off(MOST).len();
            warnings.push(format!("the plot has {rest} more warnings like these"));
        }
        warnings
    }
}

impl Panel {
    fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for series in &self.series {
            if let Some(points) = series.shape.points() {
                warnings.extend(self.left_out(series, points));
            }
        }
        let is_empty =
            |series: &Series| series.shape.points().is_some_and(|points| points.x.is_empty());
        if !self.series.is_empty() && self.series.iter().all(is_empty) {
            warnings.push("the plot has no points".into());
        }
        warnings
    }

    fn left_out(&self, series: &Series, points: &Points) -> Vec<String> {
        let name = if series.label.is_empty() && self.series.len() == 1 {
            &self.y.label
        } else {
            &series.label
        };
        let name = if name.is_empty() {
            String::new()
        } else {
            format!(" of `{}`", Label::new(name).plain())
        };
        let total = points.x.len();
        let is_curve = matches!(series.shape, Shape::Curve { .. });
        let some = |count: usize| match (count, is_curve) {
            (_, true) if count == total => format!("the whole curve{name} is"),
            (_, true) => format!("part of the curve{name} is"),
            (1, _) if total == 1 => format!("the only point{name} is"),
            (1, _) => format!("1 of the {total} points{name} is"),
            _ => format!("{count} of the {total} points{name} are"),
        };
        let mut warnings = Vec::new();
        // A curve may touch 0 or have a pole without losing anything that would be seen.
        let tolerated = if is_curve { total / 50 } else { 0 };
        let unplaced = points.x.iter().filter(|x| !x.is_finite()).count();
        if unplaced > 0 {
            let across = if self.x.label.is_empty() {
                "x".into()
            } else {
                Label::new(&self.x.label).plain()
            };
            warnings.push(format!(
                "`{across}` is nan or infinite in places, so {} left out",
                some(unplaced)
            ));
        }
        let undefined = points.iter().filter(|[x, y]| x.is_finite() && !y.is_finite()).count();
        if undefined > if is_curve { total / 10 } else { 0 } {
            warnings.push(format!("{} nan or infinite, and left out", some(undefined)));
        }
        for (axis, values, letter) in [(&self.x, &points.x, 'x'), (&self.y, &points.y, 'y')] {
            let count =
                if axis.log { values.iter().filter(|&&value| value <= 0.0).count() } else { 0 };
            if count > tolerated || (count > 0 && values.iter().any(|&value| value < 0.0)) {
                warnings
                    .push(format!("{} at {letter} ≤ 0, which a log axis cannot show", some(count)));
            }
        }
        warnings
    }
}
