//! Figures as SVG, PNG and PDF.
//!
//! The panels are laid out as a scene, which plotters writes as SVG. usvg reads that and sets the
//! text in the built-in font, and all three formats are made from its tree.

mod legend;
mod marks;
mod panel;
mod scene;

use std::io::{self, Write};
use std::path::Path;
use std::sync::{Arc, LazyLock};

use resvg::tiny_skia::{Color, Pixmap, Transform};
use resvg::usvg::{self, fontdb};

use super::Figure;
use super::label::{Label, font};
use crate::numerics::{Error, Result, monitor};
use crate::output::escape;
use panel::Layout;
use scene::{Scene, WHITE, rectangle};

/// The pixels of a PNG to each pixel of the display.
const SHARPNESS: u32 = 2;

static FONTS: LazyLock<Arc<fontdb::Database>> = LazyLock::new(|| {
    let mut fonts = fontdb::Database::new();
    for file in font::files() {
        fonts.load_font_source(fontdb::Source::Binary(Arc::new(file)));
    }
    Arc::new(fonts)
});

impl Figure {
    /// The endings of the files that [`Self::save`] writes.
    pub const ENDINGS: [&str; 3] = ["png", "svg", "pdf"];

    /// The least and greatest width or height, in CSS pixels.
    pub const SIZES: std::ops::RangeInclusive<f64> = 120.0..=4000.0;

    /// The columns and rows of the grid of panels.
    fn grid(&self) -> [usize; 2] {
        let count = self.panels.len().max(1);
        let natural = if count <= 3 { count } else { (count as f64).sqrt().ceil() as usize };
        let columns = self.columns.unwrap_or(natural).clamp(1, count);
        [columns, count.div_ceil(columns)]
    }

    /// The width and height at which the figure is shown, in CSS pixels.
    pub fn display_size(&self) -> [u32; 2] {
        let [columns, rows] = self.grid().map(|count| count as f64);
        let cell = match self.grid() {
            [1, 1] => [640.0, 420.0],
            [1, _] => [640.0, 300.0],
            [2, _] => [460.0, 340.0],
            _ => [380.0, 300.0],
        };
        let size = self.size.unwrap_or([columns * cell[0], rows * cell[1]]);
        size.map(|length| length.max(*Self::SIZES.start()).min(*Self::SIZES.end()).round() as u32)
    }

    /// SVG with its text as outlines, so that it looks the same where the font is missing. The words
    /// are also in its title, for search and for screen readers.
    pub fn to_svg(&self) -> Result<String> {
        let options = usvg::WriteOptions {
            coordinates_precision: 1,
            indent: usvg::Indent::Spaces(0),
            ..usvg::WriteOptions::default()
        };
        let [width, height] = self.display_size();
        let root = format!(
            " viewBox=\"0 0 {width} {height}\"><title>{}</title>",
            escape::html(&self.description())
        );
        Ok(self.tree()?.to_string(&options).replacen('>', &root, 1))
    }

    /// An opaque PNG with twice the pixels of [`Self::display_size`] each way.
    pub fn to_png(&self) -> Result<Vec<u8>> {
        let [width, height] = self.display_size().map(|length| SHARPNESS * length);
        let mut pixmap = Pixmap::new(width, height).ok_or_else(|| failure("it is too large"))?;
        pixmap.fill(Color::WHITE);
        let zoom = Transform::from_scale(SHARPNESS as f32, SHARPNESS as f32);
        let mut scene = Scene::default();
        self.draw(&mut scene)?;
        for layer in scene.into_layers() {
            monitor::checkpoint()?;
            resvg::render(&self.parse(&layer)?, zoom, &mut pixmap.as_mut());
        }
        encode(pixmap).map_err(failure)
    }

    /// A PDF of one page, with its text as text.
    pub fn to_pdf(&self) -> Result<Vec<u8>> {
        let page = svg2pdf::PageOptions { dpi: 96.0 };
        svg2pdf::to_pdf(&self.tree()?, svg2pdf::ConversionOptions::default(), page).map_err(failure)
    }

    /// Writes the figure in the format that the ending of `path` names. A failure leaves any old
    /// file whole.
    pub fn save(&self, path: &Path) -> io::Result<()> {
        let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
        let bytes = match ending.to_str() {
            Some("png") => self.to_png(),
            Some("svg") => self.to_svg().map(String::into_bytes),
            Some("pdf") => self.to_pdf(),
            _ => Err(Error::Invalid("the file of a plot must end in .png, .svg or .pdf".into())),
        };
        let bytes = bytes.map_err(io::Error::other)?;
        crate::files::replace(path, |file: &mut dyn Write| file.write_all(&bytes))
    }

    /// The whole figure on white paper.
    fn tree(&self) -> Result<usvg::Tree> {
        let mut scene = Scene::default();
        scene.fill(&rectangle([0.0; 2], self.display_size().map(f64::from)), 1.0, WHITE);
        self.draw(&mut scene)?;
        self.parse(&scene)
    }

    fn parse(&self, scene: &Scene) -> Result<usvg::Tree> {
        let svg = scene.to_svg(self.display_size().map(f64::from)).map_err(failure)?;
        let options = usvg::Options { fontdb: FONTS.clone(), ..usvg::Options::default() };
        usvg::Tree::from_str(&svg, &options).map_err(failure)
    }

    fn draw(&self, scene: &mut Scene) -> Result<()> {
        let [width, height] = self.display_size().map(f64::from);
        let title = Label::new(&self.title).wrapped(16.5, width - 20.0, 2, 0.5);
        scene.text(&title, [(width - title.width) / 2.0, 10.0 + title.ascent]);
        let top = if self.title.is_empty() { 0.0 } else { 10.0 + title.height() };
        let [columns, rows] = self.grid();
        let cell = [width / columns as f64, (height - top) / rows as f64];
        let layouts: Vec<_> = self.panels.iter().map(|panel| Layout::new(panel, cell)).collect();
        let margins: Vec<_> = layouts.iter().map(|layout| layout.margins).collect();
        for (index, mut layout) in layouts.into_iter().enumerate() {
            let (column, row) = (index % columns, index / columns);
            for other in margins.iter().skip(column).step_by(columns) {
                layout.margins.left = layout.margins.left.max(other.left);
            }
            for other in margins.iter().skip(row * columns).take(columns) {
                layout.margins.top = layout.margins.top.max(other.top);
                layout.margins.bottom = layout.margins.bottom.max(other.bottom);
            }
            layout.draw(scene, [column as f64 * cell[0], top + row as f64 * cell[1]])?;
        }
        Ok(())
    }
}

fn failure(cause: impl std::fmt::Display) -> Error {
    Error::Invalid(format!("the plot could not be drawn: {cause}"))
}

/// An opaque pixmap as a PNG without an alpha channel, which knows its size on paper.
fn encode(pixmap: Pixmap) -> std::result::Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, pixmap.width(), pixmap.height());
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    encoder.set_filter(png::FilterType::Paeth);
    let per_metre = (f64::from(96 * SHARPNESS) / 0.0254).round() as u32;
    encoder.set_pixel_dims(Some(png::PixelDimensions {
        xppu: per_metre,
        yppu: per_metre,
        unit: png::Unit::Meter,
    }));
    let mut pixels = pixmap.take();
    let count = pixels.len() / 4;
    for pixel in 0..count {
        pixels.copy_within(4 * pixel..4 * pixel + 3, 3 * pixel);
    }
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels[..3 * count])?;
    writer.finish()?;
    Ok(bytes)
}
