//! The fonts that are built in, so that a PNG is the same on every machine.

use resvg::usvg::{self, FontData, FontKey, ImageHrefResolver, ImageKind, roxmltree};
use skrifa::instance::{LocationRef, Size};
use skrifa::{FontRef, MetadataProvider};

/// A typeface. Each has the widths of one that a browser is sure to have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Face {
    /// Arimo, or Arial.
    Regular,
    /// The same, in bold.
    Bold,
    /// Tinos, or Times, in italics.
    Italic,
}

const FILES: [&[u8]; 3] = [
    include_bytes!("../fonts/Arimo-Regular.ttf"),
    include_bytes!("../fonts/Arimo-Bold.ttf"),
    include_bytes!("../fonts/Tinos-Italic.ttf"),
];

impl Face {
    pub(crate) fn families(self) -> &'static str {
        match self {
            Face::Regular | Face::Bold => "Arimo,Arial,Helvetica,Liberation Sans,sans-serif",
            Face::Italic => "Tinos,Times New Roman,Liberation Serif,serif",
        }
    }

    /// How wide a text is. A letter that the font lacks counts as a square.
    pub fn width(self, text: &str, size: f64) -> f64 {
        let font = FontRef::new(FILES[self as usize]).expect("the built-in fonts are sound");
        let (glyphs, metrics) =
            (font.charmap(), font.glyph_metrics(Size::new(size as f32), LocationRef::default()));
        let advance = |letter| metrics.advance_width(glyphs.map(letter)?).map(f64::from);
        text.chars().map(|letter| advance(letter).unwrap_or(size)).sum()
    }
}

struct BuiltIn;

impl usvg::FontResolver for BuiltIn {
    fn select_font(&self, font: &usvg::Font) -> Option<FontKey> {
        let face = match (font.style(), font.weight()) {
            (usvg::FontStyle::Normal, ..600) => Face::Regular,
            (usvg::FontStyle::Normal, _) => Face::Bold,
            _ => Face::Italic,
        };
        Some(FontKey(face as u64))
    }

    fn select_fallback(&self, _: char, _: &usvg::Font, _: &[FontKey]) -> Option<FontKey> {
        None
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        FILES.get(key.0 as usize).map(|&file| FontData::new(file, 0))
    }
}

/// What an SVG document shows, in the built-in fonts and under an added style sheet. Scripts and
/// links are left out, no file is read, and an embedded image must be one of pixels.
///
/// # Errors
///
/// If it is no SVG, or too large.
pub fn read_svg(
    document: &roxmltree::Document,
    style_sheet: Option<String>,
) -> Result<usvg::Tree, usvg::Error> {
    let image_href = ImageHrefResolver {
        resolve_data: Box::new(|kind, data, _, _| match kind {
            "image/png" => Some(ImageKind::PNG(data)),
            "image/jpeg" | "image/jpg" => Some(ImageKind::JPEG(data)),
            _ => None,
        }),
        resolve_string: Box::new(|_, _, _| None),
    };
    let options = usvg::Options { style_sheet, ..usvg::Options::default() };
    usvg::Tree::from_xmltree(document, &options, &usvg::Resolvers { image_href, font: &BuiltIn })
}
