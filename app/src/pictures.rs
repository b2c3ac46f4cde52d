//! Finding a variant's map, and writing a picture to a file.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use boardjudge_diplomacy::{Atlas, Variant};
use boardjudge_kernel::picture::Picture;

use crate::cli::Drawing;
use crate::{diagnostics, game_file, input};

/// The designer's map that a variant names, which lies beside `file`.
pub(crate) fn map_beside(variant: &Variant, file: &Path) -> Option<PathBuf> {
    variant.map_file().map(|name| file.with_file_name(name))
}

/// On the given map; or else on the variant's own, if that is beside the file that it came from.
pub(crate) fn atlas(variant: &Variant, map: Option<&Path>, origin: &Path) -> Result<Atlas> {
    let named = map_beside(variant, origin);
    let path = match (map, &named) {
        (Some(path), _) => path,
        (None, Some(path)) if path.is_file() => path,
        (None, Some(path)) => {
            diagnostics::warning(format_args!(
                "the variant's map {} is not there, so one is made from its data; see --map",
                path.display()
            ));
            return Ok(Atlas::new(variant));
        }
        (None, None) => return Ok(Atlas::new(variant)),
    };
    Atlas::from_svg(variant, &input::read_text(path, Atlas::SIZE_LIMIT)?)
        .with_context(|| format!("{} is no map of {}", input::name(path), variant.name()))
}

/// Where a picture is to go.
pub(crate) struct Frame<'a> {
    path: Option<&'a Path>,
    is_png: bool,
    width: Option<u32>,
}

impl<'a> Frame<'a> {
    /// Refuses, before any work is done, what could not be written or would replace a designer's work.
    pub fn new(path: Option<&'a Path>, drawing: &Drawing) -> Result<Frame<'a>> {
        let path = path.filter(|&path| path != "-");
        let is_png =
            match path.map(|path| path.extension().unwrap_or_default().to_ascii_lowercase()) {
                None => false,
                Some(extension) if extension == "svg" || extension == "png" => extension == "png",
                Some(_) => bail!("a picture's name ends in .svg or .png"),
            };
        ensure!(is_png || drawing.width.is_none(), "--width is for a PNG; an SVG takes any size");
        if let Some(path) = path {
            game_file::check_target(path, |old| {
                if is_png { old.contains("IHDR") } else { is_ours(old) }
            })?;
            let is_map =
                drawing.map.iter().any(|map| same_file::is_same_file(map, path).unwrap_or(false));
            ensure!(
                !is_map,
                "{} is the map, which would be lost; choose another name",
                path.display()
            );
        }
        Ok(Frame { path, is_png, width: drawing.width })
    }

    pub fn hang(self, picture: &Picture) -> Result<()> {
        let bytes = if self.is_png { picture.to_png(self.width)? } else { picture.to_svg().into() };
        match self.path {
            Some(path) => game_file::write(path, &bytes),
            None => Ok(io::stdout().write_all(&bytes)?),
        }
    }
}

/// Whether an SVG begins as ours do. One that an editor has saved does not.
fn is_ours(svg: &str) -> bool {
    let blank = Picture::new("", [0.0; 4], Vec::new()).to_svg();
    blank.split_once("viewBox").is_some_and(|(opening, _)| svg.starts_with(opening))
}
