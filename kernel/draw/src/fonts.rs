//! The fonts that are built in, so that a picture is the same on every machine.

use resvg::usvg::{self, FontData, FontKey, ImageHrefResolver, ImageKind, roxmltree};
use skrifa::instance::{LocationRef, Size};
use skrifa::{FontRef, MetadataProvider};

use crate::installed;

/// With a number after it, the font family that stands for one of the machine's own faces.
pub(crate) const INSTALLED_FAMILY: &str = "installed-";

/// A built-in typeface. Its letters are as wide as those of the common font that a browser uses instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Face {
    /// Arimo, or Arial.
    Regular,
    /// Arimo, or Arial, in bold.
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
    pub(crate) const ALL: [Face; 3] = [Face::Regular, Face::Bold, Face::Italic];

    pub(crate) fn file(self) -> &'static [u8] {
        FILES[self as usize]
    }

    fn font(self) -> FontRef<'static> {
        FontRef::new(self.file()).expect("the built-in fonts are sound")
    }

    pub(crate) fn has(self, letter: char) -> bool {
        matches!(letter, ' '..='~') || self.font().charmap().map(letter).is_some()
    }

    /// Common fonts follow ours, since resvg leaves out a text if it has none of the families.
    pub(crate) fn families(self) -> &'static str {
        match self {
            Face::Regular | Face::Bold => {
                "Arimo,Arial,Helvetica,Liberation Sans,DejaVu Sans,Noto Sans,sans-serif"
            }
            Face::Italic => "Tinos,Times New Roman,Liberation Serif,DejaVu Serif,serif",
        }
    }

    /// How wide a text is. A letter that the font lacks counts as a square.
    pub fn width(self, text: &str, size: f64) -> f64 {
        let font = self.font();
        let glyphs = font.charmap();
        let metrics = font.glyph_metrics(Size::new(size as f32), LocationRef::default());
        let advance = |letter| metrics.advance_width(glyphs.map(letter)?).map(f64::from);
        text.chars().map(|letter| advance(letter).unwrap_or(size)).sum()
    }

    /// Breaks a text into lines of at most this width. A word that is wider gets a line to itself.
    pub fn wrap(self, text: &str, size: f64, width: f64) -> Vec<String> {
        let mut lines = Vec::<String>::new();
        for word in text.split_whitespace() {
            match lines.last_mut() {
                Some(line) if self.width(&format!("{line} {word}"), size) <= width => {
                    *line += &format!(" {word}");
                }
                _ => lines.push(word.to_owned()),
            }
        }
        lines
    }
}

/// The built-in faces, and after them the installed ones.
struct Fonts;

fn installed_key(face: usize) -> FontKey {
    FontKey((FILES.len() + face) as u64)
}

impl usvg::FontResolver for Fonts {
    fn select_font(&self, font: &usvg::Font) -> Option<FontKey> {
        if let [usvg::FontFamily::Named(family)] = font.families()
            && let Some(Ok(face)) = family.strip_prefix(INSTALLED_FAMILY).map(str::parse::<u16>)
        {
            return Some(installed_key(face.into()));
        }
        let face = match (font.style(), font.weight()) {
            (usvg::FontStyle::Normal, ..600) => Face::Regular,
            (usvg::FontStyle::Normal, _) => Face::Bold,
            _ => Face::Italic,
        };
        Some(FontKey(face as u64))
    }

    fn select_fallback(&self, letter: char, _: &usvg::Font, _: &[FontKey]) -> Option<FontKey> {
        installed::face_with(letter).map(installed_key)
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        match FILES.get(key.0 as usize) {
            Some(&file) => Some(FontData::new(file, 0)),
            None => installed::load(key.0 as usize - FILES.len()),
        }
    }
}

/// Reads an SVG document with an added style sheet. Text is set in the built-in fonts, and the letters
/// that they lack in installed ones. Scripts and links are left out, no file that the document names
/// is read, and only embedded PNG and JPEG images are kept.
/// Fails if the document is not SVG, or is too large.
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
    usvg::Tree::from_xmltree(document, &options, &usvg::Resolvers { image_href, font: &Fonts })
}
