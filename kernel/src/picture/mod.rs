//! Pictures, as SVG and PNG, and what any game needs to draw them.

mod chart;
mod colour;
mod cost;
mod fonts;
mod seal;
mod text;

use std::fmt::Write;

use resvg::{tiny_skia, usvg};

pub use self::colour::{Colour, ParseColourError};
#[doc(hidden)]
pub use self::{
    colour::palette, cost::check_png_cost, fonts::Face, fonts::read_svg, text::Escaped, text::Label,
};
use crate::record::Moderated;
use crate::{Record, Seats};

/// The most pixels that a PNG may have.
const PIXEL_LIMIT: f64 = 64e6;

/// A game that can be drawn.
pub trait Draw: Moderated {
    /// Whatever is prepared once for all the pictures of a variant.
    type Renderer;

    /// The colour of each seat, by its index.
    fn colours(&self) -> Vec<Colour>;

    /// Some steps of a game that belong together, or with none of them played the position in which
    /// they are due. Unjudged orders are drawn only for the `revealed` seats.
    fn depict(
        artist: &Self::Renderer,
        record: &Record<Self>,
        steps: std::ops::Range<usize>,
        revealed: Seats,
    ) -> Picture;
}

/// A finished drawing. It holds no script, and refers to nothing outside itself.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    title: String,
    view: [f64; 4],
    layers: Vec<String>,
}

/// Why there is no PNG.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct PngError(String);

impl Picture {
    /// A picture of the rectangle `[left, top, width, height]`. Each layer is sound SVG markup.
    pub fn new(title: impl Into<String>, view: [f64; 4], layers: Vec<String>) -> Picture {
        Picture { title: title.into(), view, layers }
    }

    /// Its width and height, in pixels.
    pub fn size(&self) -> (u32, u32) {
        (self.view[2].ceil() as u32, self.view[3].ceil() as u32)
    }

    /// The parts of [`to_svg`](Picture::to_svg), in sequence. Most are the same throughout a game.
    pub fn parts(&self) -> impl Iterator<Item = std::borrow::Cow<'_, str>> {
        let [left, top, width, height] = self.view;
        let mut head = String::from(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" \
             xmlns:inkscape=\"http://www.inkscape.org/namespaces/inkscape\"",
        );
        _ = write!(
            head,
            r#" viewBox="{left} {top} {width} {height}" width="{width}" height="{height}" font-family="{}" stroke-linejoin="round" stroke-linecap="round"><title>{}</title>"#,
            Face::Regular.families(),
            Escaped(&self.title)
        );
        let layers = self.layers.iter().map(Into::into);
        [head.into()].into_iter().chain(layers).chain(["</svg>".into()])
    }

    /// As an SVG document.
    pub fn to_svg(&self) -> String {
        seal::svg(self.parts().fold(String::new(), |svg, part| svg + &part + "\n"))
    }

    /// Whether a file is just as [`to_svg`](Picture::to_svg) or [`to_png`](Picture::to_png) made it,
    /// and so holds nobody's work.
    pub fn is_unedited(file: &[u8]) -> bool {
        seal::is_intact(file)
    }

    /// As a PNG file of this width, or else of its own [size](Picture::size).
    ///
    /// # Errors
    ///
    /// If that would be no pixel, or more than 64 million; or if painting it would take more than 1 GB
    /// of memory besides.
    pub fn to_png(&self, width: Option<u32>) -> Result<Vec<u8>, PngError> {
        let width = width.unwrap_or(self.size().0);
        let scale = f64::from(width) / self.view[2];
        let height = (self.view[3] * scale).ceil();
        let mut pixels = Some((width, height as u32))
            .filter(|_| f64::from(width) * height <= PIXEL_LIMIT)
            .and_then(|(width, height)| tiny_skia::Pixmap::new(width, height))
            .ok_or_else(|| {
                PngError(format!(
                    "a PNG may have from one to 64 million pixels, not {width} by {height}"
                ))
            })?;
        let svg = self.to_svg();
        let failed = |error: &dyn std::error::Error| PngError(error.to_string());
        let document = usvg::roxmltree::Document::parse(&svg).map_err(|error| failed(&error))?;
        let tree = read_svg(&document, None).map_err(|error| failed(&error))?;
        check_png_cost(&tree, scale, (width.into(), height))?;
        let scale = tiny_skia::Transform::from_scale(scale as f32, scale as f32);
        pixels.fill(tiny_skia::Color::WHITE);
        resvg::render(&tree, scale, &mut pixels.as_mut());
        pixels.encode_png().map(seal::png).map_err(|error| failed(&error))
    }
}
