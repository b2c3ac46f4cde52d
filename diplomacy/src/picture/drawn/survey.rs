//! How well one of our maps shows its board, and what it could not show.

use boardjudge_kernel::sort::sort_by_key;
use kurbo::Vec2;

use super::Drawn;
use super::earth::Origin;
use super::links::is_seen;
use super::stands::holds_unit;
use crate::picture::board::{Board, borders};
use crate::picture::grid::pair;
use crate::{Location, Map, Province, Terrain, Unit, UnitKind};

/// A point may lie this many pixels outside its province.
const POINT_TOLERANCE: f64 = 20.0;
/// A fleet on a named coast may stand this many pixels from the sea.
const SHORE_TOLERANCE: u32 = 48;

/// How well one of our maps shows its board, from [`Atlas::survey`](crate::Atlas::survey).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Survey {
    /// Whether its left and right sides are the same meridian, across which provinces touch.
    pub is_world: bool,
    /// How many pairs of provinces have a border.
    pub borders: usize,
    /// How many of those touch. The others have a link.
    pub touching: usize,
    /// How many pairs touch and have no border. Each has a barrier.
    pub barriers: usize,
    /// How many provinces there are.
    pub provinces: usize,
    /// How many of them have room for a unit.
    pub hold_unit: usize,
    /// How many have room for their whole name too.
    pub hold_name: usize,
    /// What could not be shown or had to be guessed, in the order of the provinces' codes.
    pub notes: Vec<MapNote>,
}

/// Something about a province that the map could not show, or had to guess.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MapNote {
    /// The province.
    pub province: Province,
    /// What is amiss, as a sentence whose subject is the province, without that subject.
    pub message: String,
    /// What the designer can do.
    pub suggestion: &'static str,
}

impl Drawn {
    pub fn survey(&self, map: &Map, board: &Board) -> Survey {
        let mut notes = Vec::new();
        let mut note = |province: Province, message: String, suggestion| {
            notes.push(MapNote { province, message, suggestion });
        };
        let named = |index: usize| {
            let province = Province::new(index);
            format!("{} ({})", map.name(province), map.code(province))
        };
        let links = &self.layout.links;
        let gaps = links.links.iter().filter(|link| !link.touches);
        for [one, other] in gaps.map(|link| link.ends) {
            let shown = if links.are_hidden {
                "and there are too many links to show"
            } else {
                "so a link shows that border"
            };
            let message = format!("does not touch {}, {shown}", named(other));
            note(
                Province::new(one),
                message,
                "if they should touch, give each a point near the other",
            );
        }
        for &[one, other] in links.barriers.iter().map(|barrier| &barrier.ends) {
            let message =
                format!("touches {} with no border, so a barrier parts them", named(other));
            note(
                Province::new(one),
                message,
                "put a point of a third province, or of `impassable`, between them",
            );
        }
        let mut hold_unit = 0;
        let mut hold_name = 0;
        for name in &self.layout.names[..map.len()] {
            let province = Province::new(name.province);
            let has_room = holds_unit(board.grid(), province, board.stand(province));
            hold_unit += usize::from(has_room);
            hold_name += usize::from(has_room && name.fits);
            if !(has_room && name.fits) {
                let message =
                    format!("is too small for {}", if has_room { "its name" } else { "a unit" });
                note(
                    province,
                    message,
                    "give it another point, or move its neighbours' points away",
                );
            }
        }
        for province in map.provinces() {
            for coast in map.coasts(province).filter(|&coast| !is_by_its_sea(map, board, coast)) {
                let message = format!("has no shore for its coast {}", map.location_code(coast));
                note(province, message, "give it a point on that shore");
            }
            if let Some((message, suggestion)) = self.doubt_about_place(map, board, province) {
                note(province, message, suggestion);
            }
        }
        sort_by_key(&mut notes, |note| map.code(note.province));
        let borders = borders(map);
        let touching = borders.iter().filter(|&&ends| is_seen(board, ends)).count();
        Survey {
            is_world: board.is_world,
            borders: borders.len(),
            touching,
            barriers: links.barriers.len(),
            provinces: map.len(),
            hold_unit,
            hold_name,
            notes,
        }
    }

    fn doubt_about_place(
        &self,
        map: &Map,
        board: &Board,
        province: Province,
    ) -> Option<(String, &'static str)> {
        let earth = self.plan.as_ref()?;
        let index = province.index();
        let places = &earth.plan.sites[index].points;
        let written =
            |point: usize| format!("({:.1}, {:.1})", places[point].east, places[point].north);
        if earth.origins[index] == Origin::Neighbours {
            let outcome = if earth.has_enough {
                "so it lies among its neighbours"
            } else {
                "and with so few points the map cannot be drawn on the Earth"
            };
            let message =
                format!("has no point, and no known place of its name is near, {outcome}");
            return Some((message, "give it `points: [(longitude, latitude)]`"));
        }
        if !earth.has_enough {
            return None;
        }
        // A sea with several points on land is a river.
        let is_sea = map.terrain(province) == Terrain::Sea;
        if self.drawing.invented.contains(&index) && !(is_sea && places.len() > 1) {
            let made = if is_sea {
                "on land, so water was dug"
            } else {
                "in water, so an island was made"
            };
            let message = format!("has its point {} {made} for it", written(0));
            return Some((
                message,
                "if that is not meant, move the point; the longitude comes first",
            ));
        }
        let mut seas = map.neighbours(province).to_vec();
        seas.retain(|&other| is_sea && map.terrain(other) == Terrain::Sea);
        if !seas.is_empty() && !seas.iter().any(|&other| is_seen(board, pair(province, other))) {
            let message = format!(
                "touches none of the seas that it borders, so its point {} may be in a lake",
                written(0)
            );
            return Some((message, "if that is not meant, move the point into the open sea"));
        }
        let is_near = |at| {
            let steps =
                (0..24).map(|step| Vec2::from_angle(f64::from(step)) * f64::from(step % 3) / 2.0);
            steps.into_iter().any(|step| {
                board.grid().at(board.within(at + step * POINT_TOLERANCE)) == Some(province)
            })
        };
        let lost = self.drawing.points[index].points().into_iter().position(|at| !is_near(at))?;
        let message = format!("does not reach its point {}", written(lost));
        Some((message, "check that point against the province's borders"))
    }
}

/// Whether a fleet on this coast is drawn near a sea that it can sail to, if there is any such sea.
fn is_by_its_sea(map: &Map, board: &Board, coast: Location) -> bool {
    let destinations = map.destinations(Unit::new(UnitKind::Fleet, coast)).iter();
    let mut seas: Vec<_> = destinations.map(|to| to.province()).collect();
    seas.retain(|&sea| map.terrain(sea) == Terrain::Sea);
    // A spiral of points round the fleet.
    let mut round = (0..20 * SHORE_TOLERANCE).map(|step| {
        board.stand(coast) + Vec2::from_angle(f64::from(step) * 2.4) * f64::from(step) / 20.0
    });
    seas.is_empty() || round.any(|at| board.grid().at(at).is_some_and(|it| seas.contains(&it)))
}
