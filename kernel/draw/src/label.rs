//! Text in a picture.

use std::borrow::Cow;
use std::fmt::{self, Write};

use crate::{Colour, Face, Tenths};

/// Displays a text with XML's special characters escaped, for an element or an attribute.
#[derive(Clone, Copy, Debug)]
pub struct Escaped<'a>(pub &'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.bytes().all(|byte| matches!(byte, b' '..=b'~') && !b"&<>\"".contains(&byte)) {
            return f.write_str(self.0);
        }
        for letter in self.0.chars() {
            match letter {
                '&' => f.write_str("&amp;")?,
                '<' => f.write_str("&lt;")?,
                '>' => f.write_str("&gt;")?,
                '"' => f.write_str("&quot;")?,
                // XML has no way to write these.
                '\0'..' ' | '\u{fffe}' | '\u{ffff}' => f.write_char(' ')?,
                _ => f.write_char(letter)?,
            }
        }
        Ok(())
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
        let text = text.into();
        let at = at.into();
        Label { text, at, size, face: Face::Regular, colour: Colour::INK, anchor: "middle" }
    }

    /// Sets the typeface.
    pub fn face(self, face: Face) -> Self {
        Label { face, ..self }
    }

    /// Sets the typeface to bold.
    pub fn bold(self) -> Self {
        self.face(Face::Bold)
    }

    /// Sets the colour.
    pub fn colour(self, colour: Colour) -> Self {
        Label { colour, ..self }
    }

    /// Makes the text begin at its point.
    pub fn flush_left(self) -> Self {
        Label { anchor: "start", ..self }
    }

    /// Makes the text end at its point.
    pub fn flush_right(self) -> Self {
        Label { anchor: "end", ..self }
    }

    /// Fits the text into a width: it shrinks by up to a quarter, and is then cut short.
    pub fn within(mut self, width: f64) -> Self {
        let share = width / self.width();
        if share >= 1.0 {
            return self;
        }
        self.size *= share.clamp(0.75, 1.0);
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

    /// The width of the text.
    pub fn width(&self) -> f64 {
        self.face.width(&self.text, self.size)
    }
}

impl fmt::Display for Label<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Label { text, at: (x, y), size, face, colour, anchor } = self;
        let [x, y, size] = [*x, y + 0.35 * size, *size].map(Tenths);
        write!(
            f,
            r#"<text x="{x}" y="{y}" font-size="{size}" text-anchor="{anchor}" fill="{colour}""#
        )?;
        match face {
            Face::Regular => {}
            Face::Bold => f.write_str(r#" font-weight="bold""#)?,
            Face::Italic => write!(f, r#" font-style="italic" font-family="{}""#, face.families())?,
        }
        write!(f, ">{}</text>", Escaped(text))
    }
}
