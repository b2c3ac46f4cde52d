//! Words in a picture.

use std::borrow::Cow;
use std::fmt::{self, Write};

use crate::{Colour, Face};

/// A text as it may stand in an element or an attribute.
#[derive(Clone, Copy, Debug)]
pub struct Escaped<'a>(pub &'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|letter| match letter {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '"' => f.write_str("&quot;"),
            // XML has no way to write these.
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => f.write_char(' '),
            _ => f.write_char(letter),
        })
    }
}

/// One line of text, which displays as an SVG element.
#[derive(Clone, Debug)]
#[must_use]
pub struct Label<'a> {
    text: Cow<'a, str>,
    at: (f64, f64),
    size: f64,
    face: Face,
    colour: Colour,
    anchor: &'static str,
}

impl<'a> Label<'a> {
    /// A text whose capitals have their middle at this point.
    pub fn new(text: impl Into<Cow<'a, str>>, at: impl Into<(f64, f64)>, size: f64) -> Label<'a> {
        let (text, at) = (text.into(), at.into());
        Label { text, at, size, face: Face::Regular, colour: Colour::INK, anchor: "middle" }
    }

    /// In another face.
    pub fn face(self, face: Face) -> Self {
        Label { face, ..self }
    }

    /// In bold.
    pub fn bold(self) -> Self {
        self.face(Face::Bold)
    }

    /// In another colour.
    pub fn colour(self, colour: Colour) -> Self {
        Label { colour, ..self }
    }

    /// Beginning at its point.
    pub fn flush_left(self) -> Self {
        Label { anchor: "start", ..self }
    }

    /// Ending at its point.
    pub fn flush_right(self) -> Self {
        Label { anchor: "end", ..self }
    }

    /// No wider than this: up to a quarter smaller, and then cut short.
    pub fn within(mut self, width: f64) -> Self {
        self.size *= (width / self.width()).clamp(0.75, 1.0);
        if self.width() > width + 0.5 {
            let mut room = width - self.size;
            let fits = |letter: &char| {
                room -= self.face.width(letter.encode_utf8(&mut [0; 4]), self.size);
                room >= 0.0
            };
            self.text = self.text.chars().take_while(fits).chain(['…']).collect();
        }
        self
    }

    /// How wide it is.
    pub fn width(&self) -> f64 {
        self.face.width(&self.text, self.size)
    }
}

impl fmt::Display for Label<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Label { text, at: (x, y), size, face, colour, anchor } = self;
        write!(
            f,
            r#"<text x="{x:.1}" y="{:.1}" font-size="{size:.1}" text-anchor="{anchor}" fill="{colour}""#,
            y + 0.35 * size
        )?;
        match face {
            Face::Regular => {}
            Face::Bold => f.write_str(r#" font-weight="bold""#)?,
            Face::Italic => write!(f, r#" font-style="italic" font-family="{}""#, face.families())?,
        }
        write!(f, ">{}</text>", Escaped(text))
    }
}

impl Face {
    /// A text in lines of at most this width, but for single words that are wider.
    pub fn wrap(self, text: &str, size: f64, width: f64) -> Vec<String> {
        let mut lines = Vec::<String>::new();
        for word in text.split_whitespace() {
            match lines.last_mut() {
                Some(line) if self.width(&format!("{line} {word}"), size) <= width => {
                    *line += &format!(" {word}")
                }
                _ => lines.push(word.to_owned()),
            }
        }
        lines
    }
}
