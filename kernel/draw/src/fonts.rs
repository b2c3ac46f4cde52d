//! The fonts that are built in, so that a picture is the same on every machine.

use std::array;
use std::sync::LazyLock;

use resvg::usvg::{self, FontData, FontKey, ImageHrefResolver, ImageKind, roxmltree};
use skrifa::charmap::Charmap;
use skrifa::instance::{LocationRef, Size};
use skrifa::metrics::GlyphMetrics;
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

/// Every built-in font has this many of its own units to the em.
const UNITS_PER_EM: f64 = 2048.0;

/// By face: the widths of the letters of ASCII, in the font's units. Looking them up in the font
/// for each label would take longer than writing the label.
static ASCII_ADVANCES: LazyLock<[[Option<f64>; 128]; 3]> = LazyLock::new(|| {
    Face::ALL.map(|face| array::from_fn(|code| face.advance(char::from(code as u8))))
});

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
        // Sizes are whole 64ths and widths whole 65,536ths, as in FreeType. Stored maps rely on it.
        let scale = (f64::from(size as f32) * 64.0).trunc() * 1024.0 / UNITS_PER_EM;
        let scaled = |advance: f64| f64::from((advance * scale + 0.5) as i32 as f32) / 65536.0;
        let ascii = &ASCII_ADVANCES[self as usize];
        let advance = |letter: char| match ascii.get(letter as usize) {
            Some(&advance) => advance,
            None => self.advance(letter),
        };
        text.chars().map(|letter| advance(letter).map_or(size, scaled)).sum()
    }

    /// The width of a letter, in the font's units.
    fn advance(self, letter: char) -> Option<f64> {
        static TABLES: LazyLock<[(Charmap, GlyphMetrics); 3]> = LazyLock::new(|| {
            Face::ALL.map(Face::font).map(|font| {
                (font.charmap(), font.glyph_metrics(Size::unscaled(), LocationRef::default()))
            })
        });
        let (glyphs, metrics) = &TABLES[self as usize];
        metrics.advance_width(glyphs.map(letter)?).map(f64::from)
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

#[cfg(test)]
mod tests {
    use rand_xoshiro::Xoshiro256PlusPlus;
    use rand_xoshiro::rand_core::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn widths_are_those_of_the_font_scaled_to_the_size() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let letters: Vec<_> = ('\0'..='ÿ').chain("→…Жλ東".chars()).collect();
        for face in Face::ALL {
            let font = face.font();
            for _ in 0..5000 {
                let size = f64::from(rng.next_u32() % 400_000) / 1000.0;
                let letter = letters[rng.next_u32() as usize % letters.len()];
                let metrics = font.glyph_metrics(Size::new(size as f32), LocationRef::default());
                let advance = font.charmap().map(letter).and_then(|it| metrics.advance_width(it));
                let width = face.width(&letter.to_string(), size);
                assert_eq!(width, advance.map_or(size, f64::from), "{letter:?} at {size}");
            }
        }
    }
}
