//! A drawing as a list of strokes, fills and text, and its SVG.

use plotters::prelude::{
    Color, DrawingBackend, FontDesc, FontStyle, FontTransform, RGBColor, SVGBackend,
};
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::output::figure::axes::Point;
use crate::output::figure::label::{Glyphs, Typeset, font};
use crate::output::figure::style::Colour;

/// The colour of text and of the frame.
pub const INK: Colour = [0x22; 3];
pub const WHITE: Colour = [0xff; 3];

/// Plotters has whole coordinates only, so it draws this many times larger than the page.
const FINE: f64 = 20.0;

/// Plotters divides the size of a font by this.
const FONT_FACTOR: f64 = 1.24;

enum Item {
    Stroke { line: Vec<Point>, width: f64 },
    Fill { polygon: Vec<Point>, opacity: f64 },
    Disc { centre: Point, radius: f64 },
    Text { glyphs: Glyphs, upward: bool },
}

/// What is drawn, from back to front, in CSS pixels.
#[derive(Default)]
pub struct Scene {
    items: Vec<(Item, Colour)>,
    /// The place on the page from which the coordinates of new items count.
    pub origin: Point,
}

impl Scene {
    fn on_page(&self, [x, y]: Point) -> Point {
        [self.origin[0] + x, self.origin[1] + y]
    }

    pub fn stroke(&mut self, line: &[Point], width: f64, colour: Colour) {
        let line = line.iter().map(|&point| self.on_page(point)).collect();
        self.items.push((Item::Stroke { line, width }, colour));
    }

    pub fn fill(&mut self, polygon: &[Point], opacity: f64, colour: Colour) {
        let polygon = polygon.iter().map(|&point| self.on_page(point)).collect();
        self.items.push((Item::Fill { polygon, opacity }, colour));
    }

    pub fn disc(&mut self, centre: Point, radius: f64, colour: Colour) {
        self.items.push((Item::Disc { centre: self.on_page(centre), radius }, colour));
    }

    /// Writes `text` from the left end of its first baseline.
    pub fn text(&mut self, text: &Typeset, [x, y]: Point) {
        self.write(text, false, |[along, down]| [x + along, y + down]);
    }

    /// Writes `text` from bottom to top, from the start of its first baseline.
    pub fn upward_text(&mut self, text: &Typeset, [x, y]: Point) {
        self.write(text, true, |[along, down]| [x + down, y - along]);
    }

    fn write(&mut self, text: &Typeset, upward: bool, place: impl Fn(Point) -> Point) {
        for run in text.glyphs.iter().filter(|run| !run.text.is_empty()) {
            // Plotters cannot anchor text at its baseline, only half a letter above it.
            let middle = place([run.at[0], run.at[1] - font::X_HEIGHT / 2.0 * run.size]);
            let glyphs = Glyphs { at: self.on_page(middle), ..run.clone() };
            self.items.push((Item::Text { glyphs, upward }, INK));
        }
        for rule in &text.rules {
            self.stroke(&rule.iter().map(|&point| place(point)).collect::<Vec<_>>(), 0.8, INK);
        }
    }

    /// The scene as layers from back to front, each quick to paint.
    pub fn into_layers(self) -> impl Iterator<Item = Self> {
        let mut items = self.items.into_iter();
        let layer = move || Self { items: items.by_ref().take(16).collect(), ..Self::default() };
        std::iter::repeat_with(layer).take_while(|layer| !layer.items.is_empty())
    }

    /// The scene on a page of this `size`, as SVG that names the font.
    pub fn to_svg(&self, size: Point) -> Result<String, impl std::error::Error> {
        let (width, height) = fine(size);
        let mut svg = String::new();
        let mut backend = SVGBackend::with_string(&mut svg, (width as u32, height as u32));
        let drawn = self.items.iter().try_for_each(|(item, [red, green, blue])| {
            let colour = RGBColor(*red, *green, *blue);
            let path = |points: &[Point]| points.iter().copied().map(fine).collect::<Vec<_>>();
            match item {
                Item::Stroke { line, width } => {
                    backend.draw_path(path(line), &colour.stroke_width((width * FINE) as u32))
                }
                Item::Fill { polygon, opacity } => {
                    backend.fill_polygon(path(polygon), &colour.mix(*opacity))
                }
                Item::Disc { centre, radius } => {
                    backend.draw_circle(fine(*centre), (radius * FINE) as u32, &colour, true)
                }
                Item::Text { glyphs, upward } => {
                    let style = face(glyphs, *upward)
                        .color(&colour)
                        .pos(Pos::new(HPos::Left, VPos::Center));
                    backend.draw_text(&glyphs.text, &style, fine(glyphs.at))
                }
            }
        });
        drop(backend);
        // Our own root element scales the drawing back, and rounds the corners of lines.
        let body = svg.split_once('>').map_or("", |(_, body)| body);
        drawn.map(|()| {
            format!(
                "<svg xmlns='http://www.w3.org/2000/svg' width='{}' height='{}' \
             viewBox='0 0 {width} {height}' stroke-linecap='round' stroke-linejoin='round'>{body}",
                size[0], size[1]
            )
        })
    }
}

fn fine([x, y]: Point) -> (i32, i32) {
    ((x * FINE).round() as i32, (y * FINE).round() as i32)
}

fn face(glyphs: &Glyphs, upward: bool) -> FontDesc<'static> {
    let style = if glyphs.italic { FontStyle::Oblique } else { FontStyle::Normal };
    let turn = if upward { FontTransform::Rotate270 } else { FontTransform::None };
    FontDesc::new(font::FAMILY.into(), glyphs.size * FINE * FONT_FACTOR, style).transform(turn)
}

/// The outline of a box, closed.
pub fn rectangle([left, top]: Point, [width, height]: Point) -> [Point; 5] {
    let (right, bottom) = (left + width, top + height);
    [[left, top], [right, top], [right, bottom], [left, bottom], [left, top]]
}
