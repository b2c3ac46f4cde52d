//! The outcome of each order and its cause, once the phase is decided and every strength is exact.
//!
//! Where several units are equally to blame, the choice among them never depends on the sequence of
//! the orders.

use std::cmp::Reverse;

use super::super::EventSink;
use super::orders::{Move, MovementOrders};
use super::strength::Bounds;
use super::table::{ProvinceTable, Support};
use crate::board::ByProvince;
use crate::{
    Dislodgement, Event, Map, Opponent, Order, Outcome, Position, Province, Stance, Strength,
};

pub(super) fn report(
    map: &Map,
    position: &Position,
    orders: &[Order],
    standing: &[Order],
    movement: &MovementOrders,
    events: &mut EventSink,
) {
    let mut given = ByProvince::filled(map.len(), None);
    for &order in orders {
        if let Some(unit) = order.unit() {
            given[unit.province()] = Some(order);
        }
    }
    for (power, unit) in position.units() {
        let given = given[unit.province()];
        let order = given.unwrap_or(Order::Hold { unit });
        let outcome = if helps_nothing(position, order) {
            Outcome::Unmatched
        } else {
            movement.outcome(map, unit.province(), order)
        };
        let by_default = given.is_none() || standing.contains(&order);
        events.emit(position, || Event::Judged { power, order, by_default, outcome });
    }
}

/// Whether it supports an empty province or convoys what is no army, as is legal under fog.
fn helps_nothing(position: &Position, order: Order) -> bool {
    order.helped_province().is_some_and(|at| {
        if matches!(order, Order::Convoy { .. }) {
            !position.has_army(at)
        } else {
            !position.is_occupied(at)
        }
    })
}

impl MovementOrders {
    fn outcome(&self, map: &Map, at: Province, order: Order) -> Outcome {
        let table = &self.table;
        match order {
            Order::Move { to, .. } if table[at].path.is_yes() => {
                table.move_outcome(at, to.province())
            }
            Order::Move { .. } if self.modifications.is_in_paradox(at) => Outcome::MoveInParadox,
            Order::Move { .. } if table[at].unpermitted => Outcome::NotPermitted,
            Order::Move { .. } => self.failed_convoy_outcome(map, at),
            Order::SupportHold { unit, supported } => {
                table.support_outcome(Support::to_hold(unit, supported))
            }
            Order::SupportMove { unit, supported, to } => {
                table.support_outcome(Support::new(unit, supported, to))
            }
            Order::Convoy { from, to, .. } if table.destination(from) != Some(to) => {
                Outcome::Unmatched
            }
            Order::Convoy { .. } if table[at].by_backup_rule => Outcome::StoppedByParadox,
            Order::Convoy { .. } => {
                table.victor(at).map_or(Outcome::Available, |by| Outcome::Disrupted { by })
            }
            Order::Transform { into, .. } if self.transformed.contains(&into) => {
                Outcome::Transformed
            }
            Order::Transform { unit, .. } => {
                let by = table.victor(at).or(table.cutter(Support::to_hold(unit, unit)));
                Outcome::TransformStopped { by: by.expect("only an attack stops a transform") }
            }
            Order::Hold { .. } => {
                Outcome::Held { strength: table.full_strength(at).value().into() }
            }
            Order::Retreat { .. } | Order::Disband { .. } | Order::Build { .. } | Order::Waive => {
                unreachable!("validation refuses the orders of other phases")
            }
        }
    }

    fn failed_convoy_outcome(&self, map: &Map, army: Province) -> Outcome {
        let MovementOrders { table, convoys, .. } = self;
        let is_lost = |fleet| table.convoys(fleet).is_no();
        // Blame a fleet whose loss mattered, if one alone did.
        let was_vital =
            |fleet| convoys.have_route(map, army, |other| other == fleet || !is_lost(other));
        let lost = convoys
            .iter()
            .filter(|convoy| convoy.army == army && is_lost(convoy.fleet))
            .map(|convoy| convoy.fleet);
        let blame =
            |&fleet: &Province| (table[fleet].by_backup_rule, was_vital(fleet), Reverse(fleet));
        match lost.max_by_key(blame) {
            Some(fleet) if table[fleet].by_backup_rule => Outcome::ConvoyInParadox { fleet },
            Some(fleet) if convoys.have_route(map, army, |_| true) => {
                Outcome::ConvoyBroken { fleet }
            }
            _ => Outcome::NotConvoyed,
        }
    }
}

impl ProvinceTable {
    fn move_outcome(&self, from: Province, to: Province) -> Outcome {
        let entry = &self[from];
        let attack = self.attack_strength(from, to);
        let strength = self.strength_of_move(from, attack);
        let full_strength = self.strength_of_move(from, self.full_strength(from));
        match self.strongest_opponent(from, to) {
            // If a rival would have kept the unit out anyway, blame the rival: it may be the reason
            // why the power's own unit stays.
            Some(by)
                if strength == 0 && by.stance == Stance::Rival && by.strength >= full_strength =>
            {
                Outcome::Bounced { strength: full_strength, discounted: 0, by }
            }
            Some(_) if strength == 0 => Outcome::BlockedByOwnUnit,
            Some(by) if entry.leaves.is_no() => {
                let discounted = self.full_strength(from).value() - attack.value();
                Outcome::Bounced { strength, discounted, by }
            }
            over => Outcome::Moved {
                strength,
                over,
                by_convoy: entry.by_sea,
                in_ring: entry.by_backup_rule,
            },
        }
    }

    /// On equal strength a rival is named before a unit that failed to leave, since that failure
    /// may itself be the result of the standoff.
    fn strongest_opponent(&self, from: Province, to: Province) -> Option<Opponent> {
        let (stance, precedence) = if !self[to].moves() {
            (Stance::Holding, 2)
        } else if self.is_head_to_head(from, to) {
            (Stance::HeadToHead, 2)
        } else {
            (Stance::FailedToLeave, 0)
        };
        let mut strongest = None;
        let mut highest_rank = None;
        let mut consider = |unit, stance, strength: Strength, precedence: u8| {
            let rank = Some((strength, precedence, Reverse(unit)));
            if strength != 0 && rank > highest_rank {
                strongest = Some(Opponent { unit, stance, strength });
                highest_rank = rank;
            }
        };
        consider(to, stance, self.strength_against(from, to), precedence);
        for rival in self.attackers(to).filter(|&rival| rival != from) {
            let prevent = self.strength_of_move(rival, self.prevent_strength(rival, to));
            consider(rival, Stance::Rival, prevent, 1);
        }
        if let Some(other) = self.brannan_opponent(from) {
            let defence = self.strength_of_move(other, self.defend_strength(other));
            consider(other, Stance::HeadToHead, defence, 3);
        }
        strongest
    }

    fn support_outcome(&self, support: Support) -> Outcome {
        if !self.matches(support) {
            return Outcome::Unmatched;
        }
        self.cutter(support).map_or(Outcome::Given, |by| Outcome::Cut { by })
    }

    /// The attacker that is most to blame for cutting a support, if any cuts it.
    fn cutter(&self, support: Support) -> Option<Province> {
        let cutters =
            self.attackers(support.by).filter(|&attacker| self.cuts(attacker, support).is_yes());
        cutters.max_by_key(|&attacker| (self[attacker].leaves.is_yes(), Reverse(attacker)))
    }

    /// The unit that moves into a province.
    pub(super) fn victor(&self, province: Province) -> Option<Province> {
        self.attackers(province).find(|&attacker| self[attacker].leaves.is_yes())
    }

    pub(super) fn dislodgement(&self, attacker: Move, destroyed: bool) -> Dislodgement {
        let from = attacker.from();
        let to = attacker.to.province();
        Dislodgement {
            by: from,
            attack: self.strength_of_move(from, self.attack_strength(from, to)),
            defence: self.strength_against(from, to),
            destroyed,
        }
    }

    fn strength_of_move(&self, from: Province, whole: Bounds) -> Strength {
        Strength::from_halves(self.modified::<true>(from, whole).value())
    }

    fn strength_against(&self, from: Province, to: Province) -> Strength {
        Strength::from_halves(self.resistance::<true>(from, to).value())
    }
}
