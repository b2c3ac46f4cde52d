//! Convoys in lanes: which armies go by sea, and which of them have a path.

use super::super::routes::could_order_move;
use super::{LaneConvoy, LaneMove, LaneResolver, Lanes};
use crate::rulebook::{BySea, LandFallback, UncutSupports};
use crate::{Map, Position, Province, Rulebook, Variant};

/// An army whose path rests on a fleet that is attacked, and the lanes in which it does.
struct Doubt {
    mover: usize,
    lanes: Lanes,
}

impl LaneResolver {
    /// Stage 1 (DATC 5.B.3, 5.B.4).
    pub(super) fn decide_paths(&mut self, variant: &Variant, position: &Position) {
        let map = variant.map();
        let mut convoyed = Vec::new();
        for index in 0..self.moves.len() {
            let mover = &self.moves[index];
            if mover.via_convoy || self.convoys_of(mover).next().is_some() {
                self.choose_route(variant, position, index);
                convoyed.push(index);
            }
        }

        let mut doubts = Vec::new();
        for mover in convoyed {
            let army = &self.moves[mover];
            let is_safe = self.route(map, army, |fleet| !self.threats_to(position, fleet));
            let lanes = army.path & !army.by_land & !is_safe;
            if lanes.any() {
                doubts.push(Doubt { mover, lanes });
            }
        }

        let mut fleets = Vec::new();
        for doubt in &doubts {
            fleets.extend(self.convoys_of(&self.moves[doubt.mover]).map(|convoy| convoy.fleet));
            self.undecided |= self.possible_paradoxes(position, doubt);
        }
        fleets.sort_unstable();
        fleets.dedup();
        for fleet in fleets {
            self.count_strengths(variant, position, fleet);
            self.compare_strengths(fleet);
        }
        for Doubt { mover, lanes } in doubts {
            let holds = self.route(map, &self.moves[mover], |fleet| {
                !self.attackers(fleet).fold(Lanes::NONE, |all, mover| all | mover.forces_entry)
            });
            self.moves[mover].path &= holds | !lanes;
        }
    }

    /// Settles where an army goes by sea (4.A.3). There it has a path, so far, if a whole route is ordered.
    fn choose_route(&mut self, variant: &Variant, position: &Position, index: usize) {
        let rulebook = variant.rulebook();
        let mover = &self.moves[index];
        let ordered = mover.path;
        let could_order = |via_convoy| {
            let army = mover.unit.province();
            could_order_move(variant, position, army, mover.to.province(), via_convoy)
        };
        let has_route = self.route(variant.map(), mover, |_| Lanes::ALL);

        let mut by_sea = match rulebook.land_fallback {
            _ if !mover.via_convoy => Lanes::NONE,
            LandFallback::ViaWithoutRoute | LandFallback::WithoutRoute if could_order(false) => {
                has_route
            }
            LandFallback::ViaWithoutRoute
            | LandFallback::WithoutRoute
            | LandFallback::Never
            | LandFallback::Always => Lanes::ALL,
        };
        if rulebook.by_sea == BySea::Intended && could_order(true) {
            let needs_route = rulebook.land_fallback == LandFallback::WithoutRoute;
            for convoy in self.convoys_of(mover).filter(|convoy| convoy.power == mover.power) {
                by_sea |= if needs_route { convoy.ordered & has_route } else { convoy.ordered };
            }
        }
        if has_unusual_convoys(rulebook) {
            let convoys = self.convoys_of(mover);
            self.undecided |= ordered & convoys.fold(by_sea, |all, convoy| all | convoy.ordered);
        }

        let mover = &mut self.moves[index];
        mover.by_land = ordered & !by_sea;
        mover.path = ordered & (!by_sea | has_route);
    }

    /// Where the fate of some convoying fleet may hang on whether this army has its path.
    fn possible_paradoxes(&self, position: &Position, doubt: &Doubt) -> Lanes {
        let threatened_convoys_in = |sea: Province| {
            let convoys = self.convoys.iter().filter(|convoy| convoy.fleet == sea);
            convoys.fold(Lanes::NONE, |all, convoy| {
                all | convoy.ordered & self.threats_to(position, sea)
            })
        };
        let landing = self.moves[doubt.mover].to.province();
        let mut matters = threatened_convoys_in(landing);
        for support in self.supports.iter().filter(|support| support.order.by == landing) {
            matters |= support.ordered & threatened_convoys_in(support.order.target.province());
        }
        doubt.lanes & matters
    }

    /// Where a foreign unit may have a path into a fleet's province.
    fn threats_to(&self, position: &Position, fleet: Province) -> Lanes {
        let foreign = self.attackers(fleet).filter(|it| Some(it.power) != position.occupier(fleet));
        foreign.fold(Lanes::NONE, |all, mover| all | mover.path)
    }

    fn convoys_of(&self, mover: &LaneMove) -> impl Iterator<Item = &LaneConvoy> {
        let ends = (mover.unit.province(), mover.to.province());
        self.convoys.iter().filter(move |convoy| (convoy.army, convoy.to) == ends)
    }

    /// Where the fleets that are ordered to convoy an army, and that `count`, make a whole route.
    fn route(&self, map: &Map, mover: &LaneMove, count: impl Fn(Province) -> Lanes) -> Lanes {
        struct Link {
            fleet: Province,
            convoys: Lanes,
            reached: Lanes,
        }
        let leads = |from: Province, to| map.fleet_borders().from[from].contains(&to);
        let link = |convoy: &LaneConvoy| {
            let convoys = convoy.ordered & count(convoy.fleet);
            let is_first = leads(mover.unit.province(), convoy.fleet);
            Link {
                fleet: convoy.fleet,
                convoys,
                reached: if is_first { convoys } else { Lanes::NONE },
            }
        };
        let mut links: Vec<_> = self.convoys_of(mover).map(link).collect();

        let mut has_grown = links.len() > 1;
        while std::mem::take(&mut has_grown) {
            for from in 0..links.len() {
                for to in 0..links.len() {
                    if leads(links[from].fleet, links[to].fleet) {
                        let gained = links[from].reached & links[to].convoys & !links[to].reached;
                        links[to].reached |= gained;
                        has_grown |= gained.any();
                    }
                }
            }
        }
        let last_links = links.iter().filter(|link| leads(link.fleet, mover.to.province()));
        last_links.fold(Lanes::NONE, |all, link| all | link.reached)
    }
}

/// Whether the rulebook treats a convoyed army in a way that only the ordinary judge knows.
fn has_unusual_convoys(rulebook: &Rulebook) -> bool {
    rulebook.one_broken_route_stops
        || rulebook.uncut_supports != UncutSupports::Nothing
        || rulebook.by_sea == BySea::Swapping
        || rulebook.land_fallback == LandFallback::Always
        || rulebook.brannan
        || !rulebook.dislodged_prevents
}
