//! What makes an SVG's text look right where our fonts are not installed.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use font_subset::Font;

use crate::Face;
use crate::texts::{edited, texts};

/// A style sheet with the printable letters of ASCII, in every face.
pub(crate) static ASCII_FONTS: LazyLock<String> =
    LazyLock::new(|| style_sheet(&Face::ALL.map(|_| (' '..='~').collect())));

/// A style sheet with those letters of the layers' texts that are `wanted`, or nothing if there are none.
pub(crate) fn fonts_for(layers: &[String], wanted: fn(&char) -> bool) -> String {
    let mut letters = Face::ALL.map(|_| BTreeSet::new());
    for text in layers.iter().flat_map(|layer| texts(layer)) {
        letters[text.face() as usize].extend(text.words.chars().filter(wanted));
    }
    style_sheet(&letters)
}

fn style_sheet(letters: &[BTreeSet<char>; 3]) -> String {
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
