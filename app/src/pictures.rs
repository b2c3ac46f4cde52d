//! Finding a variant's map, and writing a picture to a file.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use boardjudge_diplomacy::{Atlas, Variant};
use boardjudge_kernel::picture::Picture;

use crate::cli::Drawing;
use crate::storage::{Access, Destination, MayReplace, Output};
use crate::{diagnostics, input};

/// The designer's map that a variant names, which lies beside `file`.
pub(crate) fn map_beside(variant: &Variant, file: &Path) -> Option<PathBuf> {
    variant.map_file().map(|name| file.with_file_name(name))
}

/// On the given map; or else on the variant's own, if that is beside the file that it came from.
pub(crate) fn atlas(variant: &Variant, map: Option<&Path>, origin: &Path) -> Result<Atlas> {
    match find_map(variant, map, origin) {
        Some(path) => Ok(read_map(variant, &path)?.0),
        None => Ok(Atlas::new(variant)),
    }
}

/// The file of the designer's map that [`atlas`] draws on, if there is one.
pub(crate) fn find_map(variant: &Variant, map: Option<&Path>, origin: &Path) -> Option<PathBuf> {
    match (map, map_beside(variant, origin)) {
        (Some(path), _) => Some(path.to_owned()),
        (None, Some(path)) if path.is_file() => Some(path),
        (None, Some(path)) => {
            diagnostics::warning(format_args!(
                "the variant's map {} is not there, so one is made from its data; see --map",
                path.display()
            ));
            None
        }
        (None, None) => None,
    }
}

/// A designer's map, and its SVG.
pub(crate) fn read_map(variant: &Variant, path: &Path) -> Result<(Atlas, String)> {
    let svg = input::read_text(path, Atlas::SIZE_LIMIT)?;
    let atlas = Atlas::from_svg(variant, &svg)
        .with_context(|| format!("{} is no map of {}", input::name(path), variant.name()))?;
    Ok((atlas, svg))
}

/// Where a picture is to go.
pub(crate) struct Frame {
    destination: Destination,
    is_png: bool,
    width: Option<u32>,
}

impl Frame {
    /// Refuses, before any work is done, what could not be written or would replace somebody's work.
    /// With no path, an SVG goes to standard output.
    pub fn new(path: Option<&Path>, drawing: &Drawing) -> Result<Frame> {
        let path = path.unwrap_or(Path::new("-"));
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let is_png = extension == "png";
        ensure!(
            is_png || extension == "svg" || path == "-",
            "a picture's name ends in .svg or .png"
        );
        ensure!(is_png || drawing.width.is_none(), "--width is for a PNG; an SVG takes any size");
        let destination = Destination::new(path, MayReplace::Earlier(Output::Picture)).check()?;
        let is_map = |map: &PathBuf| same_file::is_same_file(map, path).unwrap_or(false);
        ensure!(
            !drawing.map.iter().any(is_map),
            "{} is the map, which would be lost; choose another name",
            path.display()
        );
        Ok(Frame { destination, is_png, width: drawing.width })
    }

    /// `source_access` is that of the file whose secrets the picture shows, if it shows any.
    pub fn hang(self, picture: &Picture, source_access: Option<Access>) -> Result<()> {
        let bytes = if self.is_png { picture.to_png(self.width)? } else { picture.to_svg().into() };
        self.destination.no_more_open_than(source_access).write(bytes)
    }
}
