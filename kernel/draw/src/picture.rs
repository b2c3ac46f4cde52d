//! A finished drawing, and its SVG and PNG files.

use std::borrow::Cow;
use std::fmt::Display;
use std::sync::Arc;

use resvg::tiny_skia::{Color, Pixmap, Transform};
use resvg::usvg::roxmltree::Document;

use crate::scripts::Typesetter;
use crate::{Escaped, Face, Substitute, check_png_cost, embedding, read_svg, seal};

/// The most pixels that a PNG may have.
const PIXEL_LIMIT: f64 = 64e6;

/// A finished drawing. It holds no script, and refers to nothing outside itself.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    title: String,
    view: [f64; 4],
    layers: Vec<Arc<str>>,
    /// Pixels for each unit of the view.
    scale: f64,
    is_editable: bool,
    substitutes: Vec<Substitute>,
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
        Picture::sharing(title, view, layers.into_iter().map(Arc::from).collect())
    }

    /// As [`new`](Picture::new), with layers that other pictures may have too, and which are not copied.
    pub fn sharing(title: impl Into<String>, view: [f64; 4], layers: Vec<Arc<str>>) -> Picture {
        Picture {
            title: title.into(),
            view,
            layers,
            scale: 1.0,
            is_editable: false,
            substitutes: Vec::new(),
        }
    }

    /// Shows the same rectangle this many times as large.
    #[must_use]
    pub fn enlarged(self, scale: f64) -> Picture {
        Picture { scale, ..self }
    }

    /// Lets the SVG's texts take any width, so that a person can rewrite them.
    #[must_use]
    pub fn editable(self) -> Picture {
        Picture { is_editable: true, ..self }
    }

    /// Says what a PNG shows in place of names whose letters no font has.
    #[must_use]
    pub fn with_substitutes(self, substitutes: Vec<Substitute>) -> Picture {
        Picture { substitutes, ..self }
    }

    /// The width and height, in pixels.
    pub fn size(&self) -> (u32, u32) {
        let pixels = |length: f64| (length * self.scale).ceil() as u32;
        (pixels(self.view[2]), pixels(self.view[3]))
    }

    /// The opening tag, the fonts, the layers and the closing tag, for a browser. Most stay the same
    /// throughout a game.
    pub fn parts(&self) -> impl Iterator<Item = Cow<'_, str>> {
        let other_fonts = embedding::other_fonts(&self.layers);
        let head = [self.head().into(), embedding::ASCII_FONTS.as_str().into(), other_fonts.into()];
        let layers = self.layers.iter().map(|layer| Cow::from(&**layer));
        head.into_iter().chain(layers).chain(["</svg>".into()])
    }

    fn head(&self) -> String {
        let [left, top, width, height] = self.view;
        let (pixels_across, pixels_down) = self.size();
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" \
             xmlns:inkscape=\"http://www.inkscape.org/namespaces/inkscape\" \
             viewBox=\"{left} {top} {width} {height}\" width=\"{pixels_across}\" height=\"{pixels_down}\" \
             font-family=\"{}\" text-rendering=\"geometricPrecision\" \
             stroke-linejoin=\"round\" stroke-linecap=\"round\"><title>{}</title>",
            Face::Regular.families(),
            Escaped(&self.title)
        )
    }

    /// The picture as an SVG document, which holds the letters that it uses of the built-in fonts.
    pub fn to_svg(&self) -> String {
        let mut body = self.layers.join("\n");
        if !self.is_editable {
            body = embedding::with_fixed_widths(&body);
        }
        let fonts = embedding::fonts_for(&self.layers);
        seal::svg(&format!("{}\n{body}\n{fonts}\n</svg>\n", self.head()))
    }

    /// The names that a PNG cannot show, because no built-in or installed font has their letters.
    /// It shows their substitutes, or else question marks.
    pub fn names_without_font(&self) -> Vec<String> {
        let mut typesetter = Typesetter::new(&self.substitutes);
        for layer in &self.layers {
            typesetter.set(layer);
        }
        typesetter.missing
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
        let scale = f64::from(width) / f64::from(self.size().0);
        let height = (f64::from(self.size().1) * scale).ceil();
        let fits = f64::from(width) * height <= PIXEL_LIMIT;
        let pixels = if fits { Pixmap::new(width, height as u32) } else { None };
        let Some(mut pixels) = pixels else {
            return Err(PngError(format!(
                "a PNG may have from one to 64 million pixels, not {width} by {height}"
            )));
        };
        let body = Typesetter::new(&self.substitutes).set(&self.layers.concat());
        let svg = format!("{}{body}</svg>", self.head());
        let document = Document::parse(&svg).map_err(PngError::new)?;
        let tree = read_svg(&document, None).map_err(PngError::new)?;
        check_png_cost(&tree, scale, (width.into(), height))?;
        pixels.fill(Color::WHITE);
        let transform = Transform::from_scale(scale as f32, scale as f32);
        resvg::render(&tree, transform, &mut pixels.as_mut());
        Ok(seal::png(&pixels.encode_png().map_err(PngError::new)?))
    }
}
