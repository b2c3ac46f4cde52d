//! Reading the causes off a battle that has been decided. Every strength is exact by then.
//!
//! Where several units are equally to blame, the choice among them never depends on the sequence of
//! the orders.

use std::cmp::Reverse;

use super::super::Witness;
use super::battle::{Battle, Move, Route, Support};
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
        match order {
            Order::Move { to, .. } if self.sites[at].path.is_yes() => {
                self.move_outcome(at, to.province())
            }
            Order::Move { .. } => self.failed_voyage(map, at),
            Order::SupportHold { .. } | Order::SupportMove { .. } => self
                .matching_support(order)
                .map_or(Outcome::Unmatched, |support| self.support_outcome(support)),
            Order::Convoy { from, to, .. } if self.destination(from) != Some(to) => {
                Outcome::Unmatched
            }
            Order::Convoy { .. } if self.sites[at].by_backup_rule => Outcome::StoppedByParadox,
            Order::Convoy { .. } => {
                self.victor(at).map_or(Outcome::Available, |by| Outcome::Disrupted { by })
            }
            _ => Outcome::Held { strength: self.hold_strength(at).min },
        }
    }

    fn move_outcome(&self, from: Province, to: Province) -> Outcome {
        let site = &self.sites[from];
        let strength = self.attack_strength(from, to).min;
        match self.strongest_opponent(from, to) {
            Some(_) if strength == 0 => Outcome::BlockedByOwnUnit,
            Some(by) if site.decision.is_no() => Outcome::Bounced {
                strength,
                discounted: site.support.plus_one().min - strength,
                by,
            },
            over => Outcome::Moved {
                strength,
                over,
                by_convoy: self.goes_by_sea(from),
                in_ring: site.by_backup_rule,
            },
        }
    }

    /// On equal strength a rival is named before a unit that failed to leave, since that failure
    /// may itself be the result of the standoff.
    fn strongest_opponent(&self, from: Province, to: Province) -> Option<Opponent> {
        let stance = match self.sites[to].route {
            Route::Stays => Stance::Holding,
            _ if self.is_head_to_head(from, to) => Stance::HeadToHead,
            _ => Stance::FailedToLeave,
        };
        let occupant = Opponent { unit: to, stance, strength: self.resistance(from, to).min };
        let rivals = self.attackers(to).filter(|&rival| rival != from);
        let rivals = rivals.map(|unit| Opponent {
            unit,
            stance: Stance::Rival,
            strength: self.prevent_strength(unit, to).min,
        });
        let weight = |opponent: &Opponent| {
            let precedence = match opponent.stance {
                Stance::FailedToLeave => 0,
                Stance::Rival => 1,
                Stance::Holding | Stance::HeadToHead => 2,
            };
            (opponent.strength, precedence, Reverse(opponent.unit))
        };
        rivals.chain([occupant]).filter(|opponent| opponent.strength > 0).max_by_key(weight)
    }

    fn failed_voyage(&self, map: &Map, army: Province) -> Outcome {
        let lost = |fleet: Province| self.sites[fleet].decision.is_no();
        // Blame a fleet whose loss mattered, if one alone did.
        let was_vital = |fleet| self.has_route(map, army, |other| other == fleet || !lost(other));
        let blame = |&fleet: &Province| {
            (self.sites[fleet].by_backup_rule, was_vital(fleet), Reverse(fleet))
        };
        match self.fleets_of(army).filter(|&fleet| lost(fleet)).max_by_key(blame) {
            Some(fleet) if self.sites[fleet].by_backup_rule => Outcome::ConvoyInParadox { fleet },
            Some(fleet) if self.has_route(map, army, |_| true) => Outcome::ConvoyBroken { fleet },
            _ => Outcome::NotConvoyed,
        }
    }

    fn support_outcome(&self, support: Support) -> Outcome {
        let cuts = |&attacker: &Province| {
            let site = &self.sites[attacker];
            site.path.is_yes()
                && site.power != self.sites[support.by].power
                && attacker != support.target
        };
        let cutter =
            self.victor(support.by).or_else(|| self.attackers(support.by).filter(cuts).min());
        match cutter {
            Some(by) if self.sites[support.by].decision.is_no() => Outcome::Cut { by },
            _ => Outcome::Given,
        }
    }

    /// The unit that moves into a province.
    fn victor(&self, province: Province) -> Option<Province> {
        self.attackers(province).find(|&attacker| self.sites[attacker].decision.is_yes())
    }

    pub(super) fn dislodgement(&self, attacker: Move, destroyed: bool) -> Dislodgement {
        let (from, to) = (attacker.from(), attacker.to.province());
        Dislodgement {
            by: from,
            attack: self.attack_strength(from, to).min,
            defence: self.resistance(from, to).min,
            destroyed,
        }
    }
}
