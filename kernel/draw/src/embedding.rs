//! What makes an SVG's text look right where our fonts are not installed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use font_subset::Font;

use crate::Face;
use crate::texts::{edited, texts};

/// A style sheet with the printable letters of ASCII, in every face.
pub(crate) static ASCII_FONTS: LazyLock<String> =
    LazyLock::new(|| style_sheet(&Face::ALL.map(|_| (' '..='~').collect())));

/// How many style sheets [`other_fonts`] keeps. Each takes a few kilobytes.
const MOST_KEPT: usize = 32;

/// By face.
type Letters = [BTreeSet<char>; 3];

/// A style sheet with the letters of the layers' texts, or nothing if there are none.
pub(crate) fn fonts_for(layers: &[Arc<str>]) -> String {
    style_sheet(&letters_in(layers.iter(), |_| true))
}

/// A style sheet with those letters of the layers' texts that are not in ASCII, or nothing if there
/// are none. The pictures of a game need the same few again and again, so they are kept.
pub(crate) fn other_fonts(layers: &[Arc<str>]) -> String {
    static KEPT: Mutex<BTreeMap<Letters, String>> = Mutex::new(BTreeMap::new());
    let layers = layers.iter().filter(|layer| !layer.is_ascii());
    let letters = letters_in(layers, |letter| !letter.is_ascii());
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    if kept.len() >= MOST_KEPT {
        kept.clear();
    }
    kept.entry(letters).or_insert_with_key(style_sheet).clone()
}

fn letters_in<'a>(
    layers: impl Iterator<Item = &'a Arc<str>>,
    wanted: fn(&char) -> bool,
) -> Letters {
    let mut letters = Letters::default();
    for text in layers.flat_map(|layer| texts(layer)) {
        if text.words.chars().any(|letter| wanted(&letter)) {
            letters[text.face() as usize].extend(text.words.chars().filter(wanted));
        }
    }
    letters
}

fn style_sheet(letters: &Letters) -> String {
    let rules: String = Face::ALL.into_iter().zip(letters).filter_map(font_rule).collect();
    if rules.is_empty() { rules } else { format!("<style>{rules}</style>") }
}

/// The rule that embeds some letters of a face; `None` if it has none of them.
fn font_rule((face, letters): (Face, &BTreeSet<char>)) -> Option<String> {
    static FONTS: LazyLock<[Font; 3]> = LazyLock::new(|| {
        Face::ALL.map(|face| Font::opentype(face.file()).expect("the built-in fonts are sound"))
    });
    let font = &FONTS[face as usize];
    let letters: BTreeSet<_> =
        letters.iter().copied().filter(|&it| font.contains_char(it)).collect();
    if letters.is_empty() {
        return None;
    }
    let file = font.subset(&letters).expect("the font has these letters").to_opentype();
    let description = match face {
        Face::Regular => "font-family:Arimo",
        Face::Bold => "font-family:Arimo;font-weight:bold",
        Face::Italic => "font-family:Tinos;font-style:italic",
    };
    let data = STANDARD.encode(file);
    Some(format!("@font-face{{{description};src:url(data:font/ttf;base64,{data})}}"))
}

/// Gives each text its width, so that it keeps to its room in a program that ignores embedded fonts.
pub(crate) fn with_fixed_widths(markup: &str) -> String {
    let mut edits = Vec::new();
    for text in texts(markup) {
        // Runs of spaces are shown as one.
        let words = text.words.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
        if let Some(size) = text.size()
            && words.chars().count() > 1
            && words.chars().all(|letter| text.face().has(letter))
        {
            let width = text.face().width(&words, size);
            let end_of_tag = text.content.start - 1;
            let attributes = format!(r#" textLength="{width:.1}" lengthAdjust="spacingAndGlyphs""#);
            edits.push((end_of_tag..end_of_tag, attributes));
        }
    }
    edited(markup, edits)
}
