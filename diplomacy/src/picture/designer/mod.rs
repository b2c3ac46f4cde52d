//! A designer's SVG map, in godip's format.

mod artwork;
mod check;
mod expansion;
mod geometry;
mod markup;
mod style;

use boardjudge_kernel::Diagnostic;

pub(super) use self::check::check;
use self::geometry::{Geometry, Source};
use super::Artwork;
use super::board::{Board, borders};
use super::name_boxes::NameBoxes;
use crate::Map;

pub(super) fn read(map: &Map, svg: &str) -> Result<(Board, Artwork), Vec<Diagnostic>> {
    let (geometry, source) = parse(map, svg).map_err(|fault| vec![fault])?;
    let faults = check::missing_essentials(map, &source, &geometry);
    if !faults.is_empty() {
        return Err(faults);
    }
    let artwork = artwork::of(map, &source, &geometry).map_err(|fault| vec![fault])?;
    let names = geometry.name_boxes(&source);
    let mut board = geometry.board;
    board.names = NameBoxes::new(board.size, names);
    let contacts = board.grid().with_gaps_filled().contacts(false);
    let mut unseen = borders(map);
    unseen.retain(|border| !contacts.contains_key(border));
    board.find_wraps(unseen);
    Ok((board, artwork))
}

fn parse<'a>(map: &Map, svg: &'a str) -> Result<(Geometry, Source<'a>), Diagnostic> {
    let source = Source::parse(svg)?;
    Ok((Geometry::of(map, &source)?, source))
}
