//! Laying out and drawing one panel.

use super::legend::Legend;
use super::marks;
use super::scene::{INK, Scene, rectangle};
use crate::numerics::Result;
use crate::output::Panel;
use crate::output::figure::axes::{Frame, Point, Ticks, Trace};
use crate::output::figure::label::{Label, Typeset};

const TITLE_SIZE: f64 = 15.0;
const LABEL_SIZE: f64 = 13.5;
const TICK_SIZE: f64 = 12.0;
const TICK_LENGTH: f64 = 4.5;
/// The space around the panel, and between its parts.
const EDGE: f64 = 10.0;
const GAP: f64 = 7.0;
/// The least length of an axis, however little room the labels leave.
const SHORTEST: f64 = 24.0;

/// The room around the axes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Margins {
    pub left: f64,
    pub right: f64,
    pub top: f64,
    pub bottom: f64,
}

/// A panel with its text set, for a cell of the figure.
pub struct Layout<'a> {
    panel: &'a Panel,
    frame: Frame,
    cell: Point,
    title: Typeset,
    x_label: Typeset,
    y_label: Typeset,
    /// The figure may widen these, to line up its panels.
    pub margins: Margins,
}

fn tick_label(text: &str) -> Typeset {
    Label::new(text).line(TICK_SIZE)
}

/// The room that `text` takes across its lines, with a gap, if there is any text.
fn room(text: &Typeset) -> f64 {
    if text.glyphs.is_empty() { 0.0 } else { text.height() + GAP }
}

fn widest(ticks: &Ticks) -> f64 {
    ticks.major.iter().map(|(_, text)| tick_label(text).width).fold(0.0, f64::max)
}

impl<'a> Layout<'a> {
    pub fn new(panel: &'a Panel, cell: Point) -> Self {
        let wrap = |text, size, width: f64| Label::new(text).wrapped(size, width.max(60.0), 2, 0.5);
        let mut layout = Self {
            panel,
            frame: Frame::new(panel),
            cell,
            title: wrap(&panel.title, TITLE_SIZE, cell[0] - 80.0),
            x_label: wrap(&panel.x.label, LABEL_SIZE, cell[0] - 100.0),
            y_label: wrap(&panel.y.label, LABEL_SIZE, cell[1] - 60.0),
            margins: Margins { left: 60.0, right: 20.0, top: 20.0, bottom: 50.0 },
        };
        // Ticks depend on the length of the axes, and that on the ticks; two rounds settle it.
        for _ in 0..2 {
            layout.margins = layout.margins_for(&layout.ticks());
        }
        layout
    }

    fn margins_for(&self, [x, y]: &[Ticks; 2]) -> Margins {
        let overhang = |&(position, ref text): &(f64, String)| {
            tick_label(text).width / 2.0 - (1.0 - position) * self.size()[0]
        };
        let under = TICK_LENGTH + GAP + TICK_SIZE + room(&self.x_label);
        Margins {
            left: EDGE + room(&self.y_label) + widest(y) + TICK_LENGTH + GAP / 2.0 + 1.0,
            right: EDGE + x.major.last().map_or(0.0, overhang).max(4.0),
            top: EDGE + (room(&self.title) + room(&tick_label(&y.note))).max(4.0),
            bottom: EDGE
                + under
                + if self.note_needs_a_line(x) { room(&tick_label(&x.note)) } else { 0.0 },
        }
    }

    /// Whether the note of the horizontal axis cannot share a line with its label.
    fn note_needs_a_line(&self, x: &Ticks) -> bool {
        let needed = self.x_label.width + 2.0 * (tick_label(&x.note).width + GAP);
        self.x_label.glyphs.is_empty() || needed > 0.6 * self.cell[0]
    }

    /// The size of the axes.
    fn size(&self) -> Point {
        let Margins { left, right, top, bottom } = self.margins;
        [self.cell[0] - left - right, self.cell[1] - top - bottom]
            .map(|length| length.round().max(SHORTEST))
    }

    fn ticks(&self) -> [Ticks; 2] {
        let [width, height] = self.size();
        let x = Ticks::new(&self.frame.x, |text| (tick_label(text).width + 22.0).max(48.0) / width);
        let y = Ticks::new(&self.frame.y, |_| 32.0 / height);
        [x, if self.panel.y.hidden { Ticks::default() } else { y }]
    }

    fn traces(&self) -> Result<Vec<Trace>> {
        self.panel
            .series
            .iter()
            .map(|series| Trace::new(series, &self.frame, self.size()))
            .collect()
    }

    /// Draws the panel in the cell whose top left is `corner`.
    pub fn draw(mut self, scene: &mut Scene, corner: Point) -> Result<()> {
        scene.origin =
            [corner[0] + self.margins.left, corner[1] + self.margins.top].map(f64::round);
        let [_, y_ticks] = self.ticks();
        let mut traces = self.traces()?;
        let legend = Legend::beside(self.panel, self.size());
        let inside = if legend.is_empty() {
            Some([0.0; 2])
        } else {
            legend.free_corner(self.size(), &traces)
        };
        let (legend, place) = match inside {
            Some(place) => (legend, place),
            None => {
                let outside = self.make_room(legend);
                traces = self.traces()?;
                outside
            }
        };
        // The margin was measured for the first ticks, so new ones must be no wider.
        let [x, y] = self.ticks();
        let ticks =
            [x, if widest(&y) <= widest(&y_ticks) && y.note == y_ticks.note { y } else { y_ticks }];
        self.draw_grid(scene, &ticks);
        self.draw_series(scene, &traces);
        self.draw_axes(scene, &ticks);
        self.draw_labels(scene, &ticks);
        legend.draw(scene, self.panel, place, inside.is_some() && !legend.is_empty());
        Ok(())
    }

    /// Shrinks the axes, for a legend beside them if it is narrow and under them otherwise.
    fn make_room(&mut self, beside: Legend) -> (Legend, Point) {
        if beside.size[0] <= 0.3 * self.cell[0] && beside.size[1] <= self.size()[1] + 20.0 {
            self.margins.right = self.margins.right.max(beside.size[0] + GAP + 2.0);
            return (beside, [self.size()[0] + GAP, -3.0]);
        }
        let below = Legend::below(self.panel, [self.cell[0] - 2.0 * EDGE, self.size()[1]]);
        let under_axes = self.margins.bottom - EDGE + 3.0;
        self.margins.bottom += below.size[1];
        let place = [self.centred(below.size[0]), self.size()[1] + under_axes];
        (below, place)
    }

    /// The left end of something this wide: centred on the axes, as far as the cell allows.
    fn centred(&self, width: f64) -> f64 {
        let last = self.cell[0] - self.margins.left - EDGE - width;
        ((self.size()[0] - width) / 2.0).min(last).max(EDGE - self.margins.left)
    }

    /// Where a position along an axis falls, on a whole pixel of the PNG so that lines are sharp.
    fn offset(&self, axis: usize, position: f64) -> f64 {
        let share = if axis == 0 { position } else { 1.0 - position };
        (2.0 * share * self.size()[axis]).round() / 2.0
    }

    fn draw_grid(&self, scene: &mut Scene, [x, y]: &[Ticks; 2]) {
        let [width, height] = self.size();
        let upright = x.major.iter().map(|tick| [0.0, height].map(|y| [self.offset(0, tick.0), y]));
        let level = y.major.iter().map(|tick| [0.0, width].map(|x| [x, self.offset(1, tick.0)]));
        upright.chain(level).for_each(|line| scene.stroke(&line, 1.0, [0xec; 3]));
    }

    fn draw_series(&self, scene: &mut Scene, traces: &[Trace]) {
        let mut layers: Vec<_> =
            self.panel.series.iter().zip(traces).zip(self.panel.styles()).collect();
        layers.sort_by_key(|((series, _), _)| marks::depth(series));
        for ((series, trace), style) in layers {
            marks::paint(scene, series, trace, style);
        }
        if self.frame.is_empty {
            let remark = tick_label("no points to show");
            scene
                .text(&remark, [(self.size()[0] - remark.width) / 2.0, self.size()[1] / 2.0 - 4.0]);
        }
    }

    fn draw_axes(&self, scene: &mut Scene, ticks: &[Ticks; 2]) {
        let height = self.size()[1];
        scene.stroke(&rectangle([0.0; 2], self.size()), 1.0, INK);
        for (axis, ticks) in ticks.iter().enumerate() {
            let major = ticks.major.iter().map(|tick| (tick.0, TICK_LENGTH, 1.0));
            for (position, length, weight) in
                major.chain(ticks.minor.iter().map(|&at| (at, 2.8, 0.7)))
            {
                let at = self.offset(axis, position);
                let mark = [0.0, length]
                    .map(|out| if axis == 0 { [at, height + out] } else { [-out, at] });
                scene.stroke(&mark, weight, INK);
            }
        }
    }

    fn draw_labels(&self, scene: &mut Scene, [x, y]: &[Ticks; 2]) {
        let [width, height] = self.size();
        let mut under = height + TICK_LENGTH + GAP + TICK_SIZE;
        for (position, text) in &x.major {
            let label = tick_label(text);
            scene.text(&label, [self.offset(0, *position) - label.width / 2.0, under - 4.0]);
        }
        for (position, text) in &y.major {
            let label = tick_label(text);
            let baseline = self.offset(1, *position) + 0.36 * TICK_SIZE;
            scene.text(&label, [-TICK_LENGTH - GAP / 2.0 - label.width, baseline]);
        }
        let (x_note, y_note) = (tick_label(&x.note), tick_label(&y.note));
        scene.text(&x_note, [width - x_note.width, under + 4.0 + x_note.ascent]);
        scene.text(&y_note, [0.0, -GAP]);
        if self.note_needs_a_line(x) {
            under += room(&x_note);
        }
        scene.text(
            &self.x_label,
            [self.centred(self.x_label.width), under + 4.0 + self.x_label.ascent],
        );
        scene.text(
            &self.title,
            [self.centred(self.title.width), -room(&y_note) - GAP - self.title.descent],
        );
        let beside = TICK_LENGTH + GAP / 2.0 + widest(y) + GAP + self.y_label.descent;
        let start =
            height.midpoint(self.y_label.width).max(self.y_label.width + 4.0 - self.margins.top);
        scene.upward_text(&self.y_label, [-beside, start]);
    }
}
