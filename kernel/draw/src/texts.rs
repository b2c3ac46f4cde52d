//! Finding the labels in a finished drawing.

use std::ops::Range;

use crate::Face;

/// A `text` element with nothing but text in it, as a [`Label`](crate::Label) writes one.
pub(crate) struct Text<'a> {
    attributes: &'a str,
    /// Where its content is in the markup.
    pub content: Range<usize>,
    /// Its content, unescaped.
    pub words: String,
}

impl Text<'_> {
    pub fn face(&self) -> Face {
        if self.attributes.contains(r#"font-style="italic""#) {
            Face::Italic
        } else if self.attributes.contains(r#"font-weight="bold""#) {
            Face::Bold
        } else {
            Face::Regular
        }
    }

    pub fn size(&self) -> Option<f64> {
        self.attributes.split_once(r#"font-size=""#)?.1.split_once('"')?.0.parse().ok()
    }
}

/// The texts in some SVG markup, in order.
pub(crate) fn texts(markup: &str) -> impl Iterator<Item = Text<'_>> {
    markup.match_indices("<text ").filter_map(|(start, _)| {
        let (attributes, rest) = markup[start..].split_once('>')?;
        let (content, after) = rest.split_once('<')?;
        let from = start + attributes.len() + 1;
        let words = unescaped(content);
        let text = Text { attributes, content: from..from + content.len(), words };
        after.starts_with("/text>").then_some(text)
    })
}

fn unescaped(content: &str) -> String {
    if !content.contains('&') {
        return content.to_owned();
    }
    content.replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", "\"").replace("&amp;", "&")
}

/// The markup with some ranges replaced. They must be in order.
pub(crate) fn edited(markup: &str, edits: Vec<(Range<usize>, String)>) -> String {
    let mut result = String::with_capacity(markup.len());
    let mut copied = 0;
    for (range, replacement) in edits {
        result += &markup[copied..range.start];
        result += &replacement;
        copied = range.end;
    }
    result + &markup[copied..]
}
