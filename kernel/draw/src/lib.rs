//! Pictures as SVG and PNG, with built-in fonts. This crate knows nothing of games.
//!
//! ```
//! use boardjudge_draw::{Label, Picture};
//!
//! let label = Label::new("Paris", (50.0, 20.0), 16.0).bold();
//! let picture = Picture::new("A name", [0.0, 0.0, 100.0, 40.0], vec![label.to_string()]);
//! assert!(picture.to_svg().contains(">Paris</text>"));
//! assert!(picture.to_png(None)?.starts_with(b"\x89PNG"));
//! # Ok::<(), boardjudge_draw::PngError>(())
//! ```

mod chart;
mod colour;
mod cost;
mod embedding;
mod fonts;
mod installed;
mod label;
mod number;
mod picture;
mod scripts;
mod seal;
mod texts;

pub use chart::{Series, line_chart};
pub use colour::{Colour, ParseColourError, palette, palette_where};
pub use cost::check_png_cost;
pub use fonts::{Face, read_svg};
pub use label::{Escaped, Label};
pub use number::Tenths;
pub use picture::{Picture, PngError};
pub use resvg::usvg;
pub use scripts::{Substitute, is_built_in};
