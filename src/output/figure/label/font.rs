//! The one typeface of figures, which is built in.

use std::sync::LazyLock;

use ttf_parser::Face;

/// The name under which the faces are known in SVG.
pub const FAMILY: &str = "DejaVu Sans";

/// The height of a lower-case letter, in ems.
pub const X_HEIGHT: f64 = 0.547;

/// The font files: upright, then italic.
pub fn files() -> [&'static [u8]; 2] {
    [dejavu::sans::regular(), dejavu::sans::oblique()]
}

fn face(italic: bool) -> &'static Face<'static> {
    static FACES: LazyLock<[Face; 2]> =
        LazyLock::new(|| files().map(|file| Face::parse(file, 0).expect("DejaVu is a valid font")));
    &FACES[usize::from(italic)]
}

/// Whether the typeface can draw `character`.
pub fn has(character: char) -> bool {
    face(false).glyph_index(character).is_some()
}

/// The width of `text`, and how far its ink reaches above and below the baseline, in ems.
pub fn measure(text: &str, italic: bool) -> [f64; 3] {
    let face = face(italic);
    let kerning = face.tables().kern.and_then(|table| table.subtables.into_iter().next());
    let (mut width, mut ascent, mut descent, mut previous) = (0, 0, 0, None);
    for character in text.chars() {
        let glyph = face.glyph_index(character).unwrap_or_default();
        let kern = previous.and_then(|left| kerning.as_ref()?.glyphs_kerning(left, glyph));
        width +=
            i32::from(face.glyph_hor_advance(glyph).unwrap_or(0)) + i32::from(kern.unwrap_or(0));
        if let Some(ink) = face.glyph_bounding_box(glyph) {
            (ascent, descent) = (ascent.max(ink.y_max.into()), descent.max((-ink.y_min).into()));
        }
        previous = Some(glyph);
    }
    [width, ascent, descent].map(|length| f64::from(length) / f64::from(face.units_per_em()))
}
