//! The maps that we draw ourselves. A map's lines come from the Earth's coasts or are grown from the
//! variant's borders. Either way they are then laid out with units, links and names, and painted.

mod earth;
mod grown;
mod labels;
mod layout;
mod links;
mod paint;
mod stands;
pub mod stored;
mod survey;

use boardjudge_cartography::Drawing;

use self::earth::EarthPlan;
use self::layout::Layout;
pub(super) use self::paint::{BORDER, IMPASSABLE, LAND, SEA};
pub use self::survey::{MapNote, Survey};
use super::Artwork;
use super::board::Board;
use super::pieces::Pieces;
use crate::Variant;

/// One of our maps, before it is painted.
pub(super) struct Drawn {
    /// `None` if it is not meant to be on the Earth, or was stored for the same board with points that this variant lacks.
    plan: Option<EarthPlan>,
    pub is_stored: bool,
    drawing: Drawing,
    layout: Layout,
}

pub(super) fn is_on_earth(variant: &Variant) -> bool {
    EarthPlan::of(variant).is_some()
}

impl Drawn {
    /// The stored map that suits the variant, or else a new one.
    pub fn of(variant: &Variant, pieces: &Pieces) -> Drawn {
        let plan = EarthPlan::of(variant);
        match stored::find(variant, plan.as_ref(), pieces) {
            Some(found) => Drawn { plan: plan.filter(|_| found.is_own), ..found.drawn },
            None => Drawn::anew(variant, plan, pieces, 0),
        }
    }

    fn anew(variant: &Variant, plan: Option<EarthPlan>, pieces: &Pieces, seed: u64) -> Drawn {
        let drawing = match &plan {
            Some(earth) if earth.has_enough => earth.plan.draw(seed),
            _ => grown::draw(variant.map()),
        };
        let layout = Layout::of(variant.map(), &drawing, pieces);
        Drawn { is_stored: false, plan, drawing, layout }
    }

    pub fn paint(&self, variant: &Variant) -> (Board, Artwork) {
        (self.layout.board(variant.map(), &self.drawing), paint::artwork(variant.map(), self))
    }
}
