//! How soon a unit could get to each centre, on an empty board.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use crate::{Map, Terrain, Unit};

/// Centres that are further away than this many moves are left out.
const FARTHEST: u8 = 9;
/// The moves that it costs an army to go to sea, since a fleet must come for it.
const EMBARKING: u8 = 2;
/// How much less a unit attends to a centre that is one move further away.
const ATTENTION_FADE: f32 = 0.4;
/// How much less a distant unit counts for each further move.
const DISTANCE_FADE: f32 = 0.7;

/// A centre that a unit could get to.
#[derive(Clone, Copy, Debug)]
pub(super) struct Route {
    /// Its index among the map's centres.
    pub centre: u16,
    /// 0 for at most one move, 1 for two, 2 for three, and 3 for more.
    pub band: u8,
    /// What the unit counts for in that band. It is nothing in the centre where it stands.
    pub weight: f32,
    /// The centre's share of the unit's attention, which goes mostly to the nearest.
    pub attention: f32,
}

/// The routes of one unit, nearest first.
pub(super) fn routes(map: &Map, unit: Unit) -> Box<[Route]> {
    let faded = |fade: f32, times: u8| (0..times).fold(1.0, |weight, _| weight * fade);
    let mut routes = Vec::new();
    let mut reached_centres = FxHashSet::default();
    let mut reached = FxHashSet::default();
    let mut queue = BinaryHeap::from([Reverse((0, unit))]);
    while let Some(Reverse((moves, here))) = queue.pop() {
        if moves > FARTHEST || !reached.insert(here) {
            continue;
        }
        let province = here.province();
        if let Ok(centre) = map.centres().binary_search(&province)
            && map.admits(here)
            && reached_centres.insert(centre)
        {
            routes.push(Route {
                centre: centre as u16,
                band: moves.clamp(1, 4) - 1,
                weight: if moves == 0 {
                    0.0
                } else {
                    faded(DISTANCE_FADE, moves.saturating_sub(4))
                },
                attention: faded(ATTENTION_FADE, moves),
            });
        }
        for &to in map.destinations(here) {
            queue.push(Reverse((moves + 1, here.moved_to(to))));
        }
        if !unit.is_fleet() {
            let is_at_sea = map.terrain(province) == Terrain::Sea;
            for &to in &map.fleet_borders().from[province] {
                if is_at_sea || map.terrain(to) == Terrain::Sea {
                    let cost = if is_at_sea { 1 } else { EMBARKING };
                    queue.push(Reverse((moves + cost, here.moved_to(to.into()))));
                }
            }
        }
    }
    let total: f32 = routes.iter().map(|route| route.attention).sum();
    for route in &mut routes {
        route.attention /= total;
    }
    routes.into()
}
