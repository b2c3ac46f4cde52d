//! Reading the causes off a battle that has been decided. Every strength is exact by then.
//!
//! Where several units are equally to blame, the choice among them never depends on the sequence of
//! the orders.

use std::cmp::Reverse;

use super::super::Witness;
use super::battle::{Battle, Move};
use super::field::{Field, Support};
use crate::board::ByProvince;
use crate::{Dislodgement, Event, Map, Opponent, Order, Outcome, Position, Province, Stance};

pub(super) fn report(
    map: &Map,
    position: &Position,
    orders: &[Order],
    battle: &Battle,
    witness: &mut Witness,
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
        let outcome = battle.outcome(map, unit.province(), order);
        witness.see(position, || Event::Judged {
            power,
            order,
            by_default: given.is_none(),
            outcome,
        });
    }
}

impl Battle {
    fn outcome(&self, map: &Map, at: Province, order: Order) -> Outcome {
        let field = &self.field;
        match (order, Support::from_order(order)) {
            (_, Some(support)) if field.matches(support) => field.support_outcome(support),
            (_, Some(_)) => Outcome::Unmatched,
            (Order::Move { to, .. }, _) if field[at].path.is_yes() => {
                field.move_outcome(at, to.province())
            }
            (Order::Move { .. }, _) if field[at].unpermitted => Outcome::NotPermitted,
            (Order::Move { .. }, _) => self.failed_voyage(map, at),
            (Order::Convoy { from, to, .. }, _) if field.destination(from) != Some(to) => {
                Outcome::Unmatched
            }
            (Order::Convoy { .. }, _) if field[at].by_backup_rule => Outcome::StoppedByParadox,
            (Order::Convoy { .. }, _) => {
                field.victor(at).map_or(Outcome::Available, |by| Outcome::Disrupted { by })
            }
            _ => Outcome::Held { strength: field[at].support.plus_one().value() },
        }
    }

    fn failed_voyage(&self, map: &Map, army: Province) -> Outcome {
        let Battle { field, convoys, .. } = self;
        let is_lost = |fleet| field.convoys(fleet).is_no();
        // Blame a fleet whose loss mattered, if one alone did.
        let was_vital =
            |fleet| convoys.have_route(map, army, |other| other == fleet || !is_lost(other));
        let lost = convoys
            .iter()
            .filter(|convoy| convoy.army == army && is_lost(convoy.fleet))
            .map(|convoy| convoy.fleet);
        match lost
            .max_by_key(|&fleet| (field[fleet].by_backup_rule, was_vital(fleet), Reverse(fleet)))
        {
            Some(fleet) if field[fleet].by_backup_rule => Outcome::ConvoyInParadox { fleet },
            Some(fleet) if convoys.have_route(map, army, |_| true) => {
                Outcome::ConvoyBroken { fleet }
            }
            _ => Outcome::NotConvoyed,
        }
    }
}

impl Field {
    fn move_outcome(&self, from: Province, to: Province) -> Outcome {
        let site = &self[from];
        let strength = self.attack_strength(from, to).value();
        let full_strength = site.support.plus_one().value();
        match self.strongest_opponent(from, to) {
            // A rival that would have kept it out anyway may be the very reason why its own unit stays.
            Some(by)
                if strength == 0 && by.stance == Stance::Rival && by.strength >= full_strength =>
            {
                Outcome::Bounced { strength: full_strength, discounted: 0, by }
            }
            Some(_) if strength == 0 => Outcome::BlockedByOwnUnit,
            Some(by) if site.leaves.is_no() => {
                Outcome::Bounced { strength, discounted: full_strength - strength, by }
            }
            over => Outcome::Moved {
                strength,
                over,
                by_convoy: site.by_sea,
                in_ring: site.by_backup_rule,
            },
        }
    }

    /// On equal strength a rival is named before a unit that failed to leave, since that failure
    /// may itself be the result of the standoff.
    fn strongest_opponent(&self, from: Province, to: Province) -> Option<Opponent> {
        let (stance, precedence) = match self[to].moves() {
            false => (Stance::Holding, 2),
            true if self.is_head_to_head(from, to) => (Stance::HeadToHead, 2),
            true => (Stance::FailedToLeave, 0),
        };
        let occupant = (
            Opponent { unit: to, stance, strength: self.resistance(from, to).value() },
            precedence,
        );
        let rival = |unit| {
            (
                Opponent {
                    unit,
                    stance: Stance::Rival,
                    strength: self.prevent_strength(unit, to).value(),
                },
                1,
            )
        };
        let duel = self.duel(from).map(|unit| {
            (
                Opponent {
                    unit,
                    stance: Stance::HeadToHead,
                    strength: self.defend_strength(unit).value(),
                },
                3,
            )
        });
        let opponents = self
            .attackers(to)
            .filter(|&rival| rival != from)
            .map(rival)
            .chain([occupant])
            .chain(duel);
        let strongest = opponents.max_by_key(|&(opponent, precedence)| {
            (opponent.strength, precedence, Reverse(opponent.unit))
        });
        strongest.map(|(opponent, _)| opponent).filter(|opponent| opponent.strength > 0)
    }

    fn support_outcome(&self, support: Support) -> Outcome {
        let cutters =
            self.attackers(support.by).filter(|&attacker| self.cuts(attacker, support).is_yes());
        let cutter =
            cutters.max_by_key(|&attacker| (self[attacker].leaves.is_yes(), Reverse(attacker)));
        cutter.map_or(Outcome::Given, |by| Outcome::Cut { by })
    }

    /// The unit that moves into a province.
    fn victor(&self, province: Province) -> Option<Province> {
        self.attackers(province).find(|&attacker| self[attacker].leaves.is_yes())
    }

    pub(super) fn dislodgement(&self, attacker: Move, destroyed: bool) -> Dislodgement {
        let (from, to) = (attacker.from(), attacker.to.province());
        Dislodgement {
            by: from,
            attack: self.attack_strength(from, to).value(),
            defence: self.resistance(from, to).value(),
            destroyed,
        }
    }
}
