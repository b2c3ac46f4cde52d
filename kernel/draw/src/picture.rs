//! A finished drawing, and its SVG and PNG files.

use std::borrow::Cow;
use std::fmt::Display;

use resvg::tiny_skia::{Color, Pixmap, Transform};
use resvg::usvg::roxmltree::Document;

use crate::{Escaped, Face, check_png_cost, read_svg, seal};

/// The most pixels that a PNG may have.
const PIXEL_LIMIT: f64 = 64e6;

/// A finished drawing. It holds no script, and refers to nothing outside itself.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    title: String,
    view: [f64; 4],
    layers: Vec<String>,
}

/// Why a picture cannot be made into a PNG.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct PngError(pub(crate) String);

impl PngError {
    fn new(cause: impl Display) -> PngError {
        PngError(cause.to_string())
    }
}

impl Picture {
    /// A picture of the rectangle `[left, top, width, height]`. Each layer must be valid SVG markup.
    pub fn new(title: impl Into<String>, view: [f64; 4], layers: Vec<String>) -> Picture {
        Picture { title: title.into(), view, layers }
    }

    /// The width and height, in pixels.
    pub fn size(&self) -> (u32, u32) {
        (self.view[2].ceil() as u32, self.view[3].ceil() as u32)
    }

    /// The opening tag, the layers and the closing tag. Most stay the same throughout a game.
    pub fn parts(&self) -> impl Iterator<Item = Cow<'_, str>> {
        let [left, top, width, height] = self.view;
        let head = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" \
             xmlns:inkscape=\"http://www.inkscape.org/namespaces/inkscape\" \
             viewBox=\"{left} {top} {width} {height}\" width=\"{width}\" height=\"{height}\" \
             font-family=\"{}\" stroke-linejoin=\"round\" stroke-linecap=\"round\"><title>{}</title>",
            Face::Regular.families(),
            Escaped(&self.title)
        );
        let layers = self.layers.iter().map(Cow::from);
        [head.into()].into_iter().chain(layers).chain(["</svg>".into()])
    }

    /// The picture as an SVG document.
    pub fn to_svg(&self) -> String {
        let parts: Vec<_> = self.parts().collect();
        seal::svg(&(parts.join("\n") + "\n"))
    }

    /// Whether a file is exactly as [`to_svg`](Picture::to_svg) or [`to_png`](Picture::to_png) made
    /// it, so that overwriting it loses nobody's edits.
    pub fn is_unedited(file: &[u8]) -> bool {
        seal::is_intact(file)
    }

    /// The picture as a PNG file of this width, or else of its own [size](Picture::size).
    ///
    /// # Errors
    ///
    /// If the PNG would have no pixels or more than 64 million, or if rendering would take more than
    /// 1 GB of memory besides them.
    pub fn to_png(&self, width: Option<u32>) -> Result<Vec<u8>, PngError> {
        let width = width.unwrap_or(self.size().0);
        let scale = f64::from(width) / self.view[2];
        let height = (self.view[3] * scale).ceil();
        let fits = f64::from(width) * height <= PIXEL_LIMIT;
        let pixels = if fits { Pixmap::new(width, height as u32) } else { None };
        let Some(mut pixels) = pixels else {
            return Err(PngError(format!(
                "a PNG may have from one to 64 million pixels, not {width} by {height}"
            )));
        };
        let svg = self.to_svg();
        let document = Document::parse(&svg).map_err(PngError::new)?;
        let tree = read_svg(&document, None).map_err(PngError::new)?;
        check_png_cost(&tree, scale, (width.into(), height))?;
        pixels.fill(Color::WHITE);
        let transform = Transform::from_scale(scale as f32, scale as f32);
        resvg::render(&tree, transform, &mut pixels.as_mut());
        Ok(seal::png(&pixels.encode_png().map_err(PngError::new)?))
    }
}
