//! The variant files that are built into boardjudge, as text. Each game's files sit behind a
//! feature of its name, and that game's crate reads them.
//!
//! ```
//! # #[cfg(feature = "diplomacy")]
//! assert!(boardjudge_variants::DIPLOMACY.iter().any(|file| file.stem == "classical"));
//! ```

/// One embedded RON file.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct File {
    /// The file's name without `.ron`.
    pub stem: &'static str,
    /// Its contents.
    pub text: &'static str,
}

/// Every file in `variants/diplomacy`, by name.
#[cfg(feature = "diplomacy")]
pub const DIPLOMACY: &[File] = include!(concat!(env!("OUT_DIR"), "/diplomacy.rs"));

/// The text of the standard game. A program that needs no other is linked without [`DIPLOMACY`].
#[cfg(feature = "diplomacy")]
pub const CLASSICAL: &str = include_str!("../diplomacy/classical.ron");

/// Every file in `variants/maps`: the Diplomacy variants' maps, drawn ahead of time.
#[cfg(feature = "maps")]
pub static MAPS: &[&[u8]] = include!(concat!(env!("OUT_DIR"), "/maps.rs"));

/// Every file in `variants/monopoly`, by name.
#[cfg(feature = "monopoly")]
pub const MONOPOLY: &[File] = include!(concat!(env!("OUT_DIR"), "/monopoly.rs"));
