//! A designer's SVG map, in godip's format.

mod artwork;
mod check;
mod expansion;
mod markup;
mod segments;
mod style;
mod survey;

use std::fmt;

use boardjudge_kernel::Diagnostic;

pub(super) use self::check::check;
use self::survey::{Source, Survey};
use super::Artwork;
use super::board::{Board, borders};
use crate::Map;

/// Why an SVG cannot be a variant's map.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct MapError(Vec<Diagnostic>);

impl MapError {
    /// Each fault.
    pub fn faults(&self) -> &[Diagnostic] {
        &self.0
    }
}

impl From<Diagnostic> for MapError {
    fn from(fault: Diagnostic) -> MapError {
        MapError(vec![fault])
    }
}

impl fmt::Display for MapError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.0.iter().map(Diagnostic::to_string)).join("\n"))
    }
}

pub(super) fn read(map: &Map, svg: &str) -> Result<(Board, Artwork), MapError> {
    let source = Source::parse(svg)?;
    let survey = Survey::of(map, &source)?;
    let gaps = check::gaps(map, &source, &survey);
    if !gaps.is_empty() {
        return Err(MapError(gaps));
    }
    let artwork = artwork::of(&source, &survey)?;
    let mut board = survey.board;
    let contacts = board.grid.caulked().contacts();
    board.find_wraps(borders(map).into_iter().filter(|border| !contacts.contains_key(border)));
    Ok((board, artwork))
}
