//! One movement phase under many sets of orders at once, each set in a *lane* of bits.
//!
//! Nothing is guessed, because the decisions can be made in stages that do not feed back:
//!
//! 1. Convoying fleets stand or fall, and so each convoyed army has a path or none.
//! 2. Every support is counted that no attack from the side cuts, and every move is weighed.
//! 3. A supporter that is dislodged from the province at which it aims loses its support.
//! 4. The loser of a head-to-head battle stops keeping others out.
//! 5. A move that needed its destination vacated fails if the unit there stays. What is left moves,
//!    rings included.
//!
//! A convoying or supporting unit does not move, so stage 2 already tells whether it is dislodged.
//! Stage 1 could depend on itself, and the lanes in which it might are left
//! [undecided](LaneResolver::undecided).

mod convoys;
mod mask;
mod results;
mod strengths;

use std::ops::Range;

pub(crate) use self::mask::{LANES, Lanes, WORD, WORDS};
use super::table::Support;
use crate::board::ByProvince;
use crate::{Location, Map, Order, Position, Power, Province, Unit, Variant};

/// A move that is ordered in some lane.
#[derive(Debug)]
pub(crate) struct LaneMove {
    pub succeeds: Lanes,
    /// Where it succeeds even if the unit in its destination stays there.
    forces_entry: Lanes,
    by_land: Lanes,
    /// Where it is ordered, and goes by land or has a convoy that holds.
    path: Lanes,
    pub power: Power,
    pub unit: Unit,
    pub to: Location,
    via_convoy: bool,
    strength: Range<usize>,
    /// Its strength against the unit in its destination: without the help of that unit's power.
    hostile_strength: Range<usize>,
}

#[derive(Debug)]
struct LaneSupport {
    ordered: Lanes,
    power: Power,
    order: Support,
}

#[derive(Debug)]
struct LaneConvoy {
    ordered: Lanes,
    power: Power,
    fleet: Province,
    army: Province,
    to: Province,
}

/// One province. Its lists hold indexes of moves and supports.
#[derive(Clone, Debug)]
struct Place {
    /// Where its unit is ordered to move, and after stage 5 where it does.
    leaves: Lanes,
    attackers: Vec<usize>,
    departures: Vec<usize>,
    /// The supports that are given in or into it.
    supports: Vec<usize>,
    hold_strength: Range<usize>,
}

#[derive(Debug)]
pub(crate) struct LaneResolver {
    moves: Vec<LaneMove>,
    supports: Vec<LaneSupport>,
    convoys: Vec<LaneConvoy>,
    places: ByProvince<Place>,
    /// The provinces that some move enters.
    attacked: Vec<Province>,
    /// Strengths, in unary. Each is a range of these, whose `k`th has the lanes with more than `k`.
    levels: Vec<Lanes>,
    undecided: Lanes,
    scratch: [Vec<Lanes>; 2],
    queue: Vec<Province>,
}

impl LaneResolver {
    pub fn new(map: &Map) -> LaneResolver {
        let place = Place {
            leaves: Lanes::NONE,
            attackers: Vec::new(),
            departures: Vec::new(),
            supports: Vec::new(),
            hold_strength: 0..0,
        };
        LaneResolver {
            moves: Vec::new(),
            supports: Vec::new(),
            convoys: Vec::new(),
            places: ByProvince::filled(map.len(), place),
            attacked: Vec::new(),
            levels: Vec::new(),
            undecided: Lanes::NONE,
            scratch: Default::default(),
            queue: Vec::new(),
        }
    }

    /// False for a variant with rules about strength, standing orders or fog, where every lane is undecided.
    pub fn can_resolve(variant: &Variant) -> bool {
        !variant.has_modifiers() && variant.standing_orders().is_empty() && !variant.has_fog()
    }

    /// The lanes that have a possible paradox or a special rule. They have been resolved as if they
    /// had none, and only the ordinary judge can give their true result.
    pub fn undecided(&self) -> &Lanes {
        &self.undecided
    }

    /// Decides legal orders, each of which is given in some lanes. A unit has at most one in a lane.
    pub fn resolve<'a>(
        &mut self,
        variant: &Variant,
        position: &Position,
        orders: impl Iterator<Item = (Power, Order, &'a Lanes)>,
    ) {
        self.clear();
        self.undecided = if LaneResolver::can_resolve(variant) { Lanes::NONE } else { Lanes::ALL };
        for (power, order, ordered) in orders {
            self.add(power, order, ordered);
            if variant.has_restrictions()
                && variant.missing_permission(position, order, &[]).is_some()
            {
                self.undecided |= *ordered;
            }
        }

        self.decide_paths(variant, position);
        for index in 0..self.attacked.len() {
            self.count_strengths(variant, position, self.attacked[index]);
        }
        for index in 0..self.attacked.len() {
            self.compare_strengths(self.attacked[index]);
        }
        self.cut_dislodged_supporters(variant, position);
        self.discount_head_to_head_losers();
        self.pass_failures_back();
    }

    fn clear(&mut self) {
        for mover in self.moves.drain(..) {
            let origin = &mut self.places[mover.unit.province()];
            origin.departures.clear();
            origin.leaves = Lanes::NONE;
        }
        for support in self.supports.drain(..) {
            self.places[support.order.target.province()].supports.clear();
        }
        for province in self.attacked.drain(..) {
            self.places[province].attackers.clear();
        }
        self.convoys.clear();
        self.levels.clear();
    }

    #[inline]
    fn add(&mut self, power: Power, order: Order, &ordered: &Lanes) {
        let mut add_support = |order: Support| {
            self.places[order.target.province()].supports.push(self.supports.len());
            self.supports.push(LaneSupport { ordered, power, order });
        };
        match order {
            Order::Move { unit, to, via_convoy } => {
                let origin = &mut self.places[unit.province()];
                origin.departures.push(self.moves.len());
                origin.leaves |= ordered;
                let attackers = &mut self.places[to.province()].attackers;
                if attackers.is_empty() {
                    self.attacked.push(to.province());
                }
                attackers.push(self.moves.len());
                self.moves.push(LaneMove {
                    succeeds: Lanes::NONE,
                    forces_entry: Lanes::NONE,
                    by_land: ordered,
                    path: ordered,
                    power,
                    unit,
                    to,
                    via_convoy,
                    strength: 0..0,
                    hostile_strength: 0..0,
                });
            }
            Order::SupportHold { unit, supported } => {
                add_support(Support::to_hold(unit, supported));
            }
            Order::SupportMove { unit, supported, to } => {
                add_support(Support::new(unit, supported, to));
            }
            Order::Convoy { unit, from, to } => {
                let fleet = unit.province();
                self.convoys.push(LaneConvoy { ordered, power, fleet, army: from, to });
            }
            Order::Transform { .. } => self.undecided |= ordered,
            Order::Hold { .. }
            | Order::Retreat { .. }
            | Order::Disband { .. }
            | Order::Build { .. }
            | Order::Waive => {}
        }
    }

    /// Stage 3 (DATC 5.B.2).
    fn cut_dislodged_supporters(&mut self, variant: &Variant, position: &Position) {
        for index in 0..self.attacked.len() {
            let target = self.attacked[index];
            let place = &self.places[target];
            let mut is_any_cut = false;
            for mover in place.departures.iter().map(|&mover| &self.moves[mover]) {
                for &support in &place.supports {
                    let support = &mut self.supports[support];
                    if support.order.by == mover.to.province()
                        && (support.ordered & mover.forces_entry).any()
                    {
                        support.ordered &= !mover.forces_entry;
                        is_any_cut = true;
                    }
                }
            }
            if is_any_cut {
                self.count_strengths(variant, position, target);
                self.compare_strengths(target);
            }
        }
    }

    /// Stage 4 (DATC 5.B.6).
    fn discount_head_to_head_losers(&mut self) {
        for index in 0..self.attacked.len() {
            let target = self.attacked[index];
            let place = &self.places[target];
            let mut has_any_effect = false;
            for winner in place.departures.iter().map(|&mover| &self.moves[mover]) {
                for loser in place.attackers.iter().map(|&mover| &self.moves[mover]) {
                    if loser.unit.province() != winner.to.province() {
                        continue;
                    }
                    let lost = winner.forces_entry & winner.by_land & loser.by_land;
                    if lost.any() {
                        for level in &mut self.levels[loser.strength.clone()] {
                            *level &= !lost;
                        }
                        let rivals = place.attackers.iter().map(|&mover| &self.moves[mover]);
                        let mut rivals = rivals.filter(|rival| rival.unit != loser.unit);
                        has_any_effect |= rivals.any(|rival| (rival.path & lost).any());
                    }
                }
            }
            if has_any_effect {
                self.compare_strengths(target);
            }
        }
    }

    /// Stage 5 (DATC 5.B.9).
    fn pass_failures_back(&mut self) {
        let LaneResolver { moves, places, queue, .. } = self;
        let origins = moves.iter().enumerate().map(|(index, mover)| (index, mover.unit.province()));
        let first_moves = origins.filter(|&(index, origin)| places[origin].departures[0] == index);
        queue.extend(first_moves.map(|(_, origin)| origin));
        while let Some(province) = queue.pop() {
            let place = &mut places[province];
            let mut leaves = Lanes::NONE;
            for &mover in &place.departures {
                leaves |= moves[mover].succeeds;
            }
            place.leaves = leaves;
            for &mover in &place.attackers {
                let mover = &mut moves[mover];
                let blocked = mover.succeeds & !(mover.forces_entry | leaves);
                if blocked.any() {
                    mover.succeeds &= !blocked;
                    queue.push(mover.unit.province());
                }
            }
        }
    }
}
