//! Where everything goes on a map whose lines are drawn.

use boardjudge_cartography::{Drawing, Line};
use serde::{Deserialize, Serialize};

use super::labels::{self, Name};
use super::links::Links;
use super::stands;
use crate::picture::board::Board;
use crate::picture::name_boxes::NameBoxes;
use crate::picture::pieces::Pieces;
use crate::{Map, Province};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Layout {
    /// Where units stand, in the order of the map's locations.
    pub stands: Line,
    /// Where the supply centres are marked, in the map's order.
    pub centres: Line,
    pub names: Vec<Name>,
    pub links: Links,
}

impl Layout {
    pub fn of(map: &Map, drawing: &Drawing, pieces: &Pieces) -> Layout {
        let mut board = Layout::default().board(map, drawing);
        stands::place(map, &mut board, drawing);
        let links = Links::of(map, &mut board, drawing.is_on_earth);
        let (centres, names) = labels::place(map, &mut board, pieces, &links);
        let stands: Vec<_> = map.locations().map(|location| board.stand(location)).collect();
        Layout { stands: Line::through(&stands), centres: Line::through(&centres), names, links }
    }

    pub fn board(&self, map: &Map, drawing: &Drawing) -> Board {
        let outlines = &drawing.outlines;
        let mut board = Board::new(outlines.size(), outlines.shapes(map.len()));
        board.is_world = outlines.wraps;
        board.stands = map.locations().zip(self.stands.points()).collect();
        board.names = NameBoxes::new(board.size, self.names.iter().map(Name::room).collect());
        board.wraps = self.links.wraps.iter().map(|ends| ends.map(Province::new)).collect();
        board
    }
}
