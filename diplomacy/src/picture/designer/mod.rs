//! A designer's SVG map, in godip's format.

mod artwork;
mod check;
mod expansion;
mod geometry;
mod markup;
mod segments;
mod style;

use boardjudge_kernel::Diagnostic;

pub(super) use self::check::check;
use self::geometry::{Geometry, Source};
use super::Artwork;
use super::board::{Board, borders};
use crate::Map;

/// Why an SVG cannot be a variant's map.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", .0.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n"))]
pub struct MapError(Vec<Diagnostic>);

impl MapError {
    /// Every fault that was found.
    pub fn faults(&self) -> &[Diagnostic] {
        &self.0
    }
}

impl From<Diagnostic> for MapError {
    fn from(fault: Diagnostic) -> MapError {
        MapError(vec![fault])
    }
}

pub(super) fn read(map: &Map, svg: &str) -> Result<(Board, Artwork), MapError> {
    let source = Source::parse(svg)?;
    let geometry = Geometry::of(map, &source)?;
    let faults = check::missing_essentials(map, &source, &geometry);
    if !faults.is_empty() {
        return Err(MapError(faults));
    }
    let artwork = artwork::of(&source, &geometry)?;
    let mut board = geometry.board;
    let contacts = board.grid.with_gaps_filled().contacts();
    let mut unseen = borders(map);
    unseen.retain(|border| !contacts.contains_key(border));
    board.find_wraps(unseen);
    Ok((board, artwork))
}
