//! The reference resolver: Kruijswijk's guess and check (DATC 5.B, 5.D and 5.F).
//!
//! It is written for reading beside the DATC, not for speed. From the field it takes only what
//! `routes` has settled; matching, strengths and decisions it works out for itself.

use std::collections::HashMap;

use super::super::Witness;
use super::field::{Field, Support};
use super::strength::Decision;
use crate::board::{ByProvince, SeaSet};
use crate::{Event, Location, Map, Order, Position, Power, Province, Rulebook, Unit, Variant};

/// One line in the reasoning of the [reference resolver](super::Resolver::Reference).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TraceStep {
    /// How many orders were waiting on this one.
    pub depth: usize,
    /// The order in question.
    pub order: Order,
    /// What happened to it.
    pub kind: TraceKind,
}

/// What the reference resolver does with an order. Each flag tells whether the order succeeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TraceKind {
    /// Work on it begins.
    Begun,
    /// It turned out to depend on itself, so a guess was used.
    Guessed(bool),
    /// This was its result on the first guess. Now the opposite is tried.
    Retried(bool),
    /// It has a result that rests on a guess about another order.
    Provisional(bool),
    /// It has its final result.
    Resolved(bool),
    /// The two guesses gave different results, so a backup rule is needed.
    Cycle,
    /// The backup rule for a ring makes this move succeed.
    Ring,
    /// The backup rule for a paradox, Szykman's, makes this convoy fail.
    Szykman,
}

pub(super) fn resolve(
    variant: &Variant,
    position: &Position,
    orders: &[Order],
    field: &mut Field,
    witness: &mut Witness,
) {
    let mut resolver = GuessAndCheck::new(variant, position, orders, field, witness);
    let mut decisions = Vec::new();
    for &order in orders.iter().filter(|order| !matches!(order, Order::Hold { .. })) {
        if let Some(at) = order.unit().map(Unit::province) {
            decisions.push((
                at,
                order,
                resolver.resolve(at),
                resolver.path(at),
                resolver.notes[at].by_backup_rule,
            ));
        }
    }

    for (at, order, succeeds, path, by_backup_rule) in decisions {
        field[at].by_backup_rule = by_backup_rule;
        if let Order::Move { .. } = order {
            (field[at].leaves, field[at].path) = (succeeds.into(), path.into());
        } else if let Some(support) =
            Support::from_order(order).filter(|&support| field.matches(support))
        {
            field.count_support(support, Decision::NO, succeeds.into());
        }
    }
}

/// The administration of one order.
#[derive(Clone, Copy, Default)]
struct Note {
    resolution: bool,
    resolved: bool,
    visited: bool,
    by_backup_rule: bool,
}

/// Orders are known by the province of their unit.
struct GuessAndCheck<'a, 'w> {
    map: &'a Map,
    rulebook: &'a Rulebook,
    position: &'a Position,
    field: &'a Field,
    witness: &'a mut Witness<'w>,
    given: &'a [Order],
    orders: HashMap<Province, Order>,
    notes: ByProvince<Note>,
    cycle: Vec<Province>,
    guess_based: bool,
    recursion_hits: usize,
    depth: usize,
}

/// The guessing, which knows nothing of the rules (5.F).
impl<'a, 'w> GuessAndCheck<'a, 'w> {
    fn new(
        variant: &'a Variant,
        position: &'a Position,
        given: &'a [Order],
        field: &'a Field,
        witness: &'a mut Witness<'w>,
    ) -> Self {
        let orders =
            given.iter().filter_map(|&order| Some((order.unit()?.province(), order))).collect();
        let (map, rulebook) = (variant.map(), variant.rulebook());
        let notes = ByProvince::filled(map.len(), Note::default());
        let cycle = Vec::new();
        Self {
            map,
            rulebook,
            position,
            field,
            witness,
            given,
            orders,
            notes,
            cycle,
            guess_based: false,
            recursion_hits: 0,
            depth: 0,
        }
    }

    fn resolve(&mut self, at: Province) -> bool {
        let note = self.notes[at];
        if note.resolved {
            return note.resolution;
        }
        if self.cycle.contains(&at) {
            self.guess_based = true;
            return note.resolution;
        }
        if note.visited {
            self.cycle.push(at);
            self.guess_based = true;
            self.recursion_hits += 1;
            self.trace(at, TraceKind::Guessed(note.resolution));
            return note.resolution;
        }

        self.trace(at, TraceKind::Begun);
        let (old_cycle_len, old_hits) = (self.cycle.len(), self.recursion_hits);
        let old_guess_based = std::mem::replace(&mut self.guess_based, false);
        let first = self.adjudicate_guessing(at, false);
        if !self.guess_based {
            self.guess_based = old_guess_based;
            return self.conclude(at, first);
        }

        self.recursion_hits -= usize::from(self.cycle.contains(&at));
        if self.recursion_hits != old_hits {
            // The guess belongs to an order further up, which will have the last word.
            if !self.cycle.contains(&at) {
                self.cycle.push(at);
            }
            self.notes[at].resolution = first;
            self.trace(at, TraceKind::Provisional(first));
            return first;
        }

        self.cycle.truncate(old_cycle_len);
        self.trace(at, TraceKind::Retried(first));
        let second = self.adjudicate_guessing(at, true);
        let cycle = self.cycle.split_off(old_cycle_len);
        (self.guess_based, self.recursion_hits) = (old_guess_based, old_hits);
        if first == second {
            return self.conclude(at, first);
        }
        self.trace(at, TraceKind::Cycle);
        self.apply_backup_rule(&cycle);
        self.resolve(at)
    }

    fn adjudicate_guessing(&mut self, at: Province, guess: bool) -> bool {
        self.notes[at] = Note { resolution: guess, visited: true, ..Note::default() };
        self.depth += 1;
        let result = self.adjudicate(at);
        self.depth -= 1;
        self.notes[at].visited = false;
        result
    }

    fn conclude(&mut self, at: Province, resolution: bool) -> bool {
        self.notes[at] = Note { resolution, resolved: true, ..Note::default() };
        self.trace(at, TraceKind::Resolved(resolution));
        resolution
    }

    /// In a cycle with convoys those convoys fail. A cycle of moves alone succeeds (5.B.9).
    fn apply_backup_rule(&mut self, cycle: &[Province]) {
        let is_convoy = |at: &Province| matches!(self.orders[at], Order::Convoy { .. });
        let convoys: Vec<_> = cycle.iter().copied().filter(is_convoy).collect();
        let (decided, resolution, rule) = if convoys.is_empty() {
            (cycle, true, TraceKind::Ring)
        } else {
            (&*convoys, false, TraceKind::Szykman)
        };
        for &at in decided {
            self.notes[at] =
                Note { resolution, resolved: true, visited: false, by_backup_rule: true };
            self.trace(at, rule);
        }
    }

    fn trace(&mut self, at: Province, kind: TraceKind) {
        let step = TraceStep { depth: self.depth, order: self.orders[&at], kind };
        self.witness.see(self.position, || Event::Traced(step));
    }
}

/// The conditions, which know nothing of the guessing (5.B).
impl GuessAndCheck<'_, '_> {
    fn adjudicate(&mut self, at: Province) -> bool {
        match self.orders[&at] {
            Order::Move { to, .. } => self.move_succeeds(at, to.province()),
            Order::SupportHold { supported, .. } => self.support_is_given(at, supported.province()),
            Order::SupportMove { to, .. } => self.support_is_given(at, to.province()),
            // The attackers are adjudicated, not resolved, to keep them out of the cycle (5.D).
            _ => !self.attackers(at).into_iter().any(|attacker| self.adjudicate(attacker)),
        }
    }

    fn move_succeeds(&mut self, from: Province, to: Province) -> bool {
        let attack = self.attack_strength(from, to);
        let resistance = if self.is_head_to_head(from, to) {
            self.defend_strength(to)
        } else {
            self.hold_strength(to)
        };
        let mut rivals = self.attackers(to).into_iter().filter(|&rival| rival != from);
        attack > resistance
            && self.field.duel(from).is_none_or(|other| attack > self.defend_strength(other))
            && rivals.all(|rival| attack > self.prevent_strength(rival, to))
    }

    fn support_is_given(&mut self, at: Province, target: Province) -> bool {
        !self.attackers(at).into_iter().any(|attacker| {
            let site = self.field[attacker];
            self.power(attacker) != self.power(at)
                && !site.cuts_nothing
                && if attacker == target && !site.comes_from_the_sea {
                    self.resolve(attacker)
                } else {
                    self.path(attacker)
                }
        })
    }

    fn path(&mut self, from: Province) -> bool {
        let Some(to) = self.destination(from).map(Location::province) else { return false };
        if !self.field[from].by_sea || self.field[from].unpermitted {
            return !self.field[from].unpermitted;
        }
        let mut unreached = self.units_ordered(|order| {
            matches!(order, Order::Convoy { from: army, to: landing, .. } if (army, landing) == (from, to))
        });
        if self.rulebook.one_broken_route_stops {
            let fleets: SeaSet = unreached.iter().copied().collect();
            unreached.retain(|&fleet| self.map.seas().need(fleet, from, to, &fleets));
            return !unreached.is_empty() && unreached.into_iter().all(|fleet| self.resolve(fleet));
        }
        let mut reached = vec![from];
        while let Some(here) = reached.pop() {
            let neighbours = &self.map.lanes().from[here];
            if here != from && neighbours.contains(&to) {
                return true;
            }
            let next: Vec<_> =
                unreached.extract_if(.., |fleet| neighbours.contains(fleet)).collect();
            reached.extend(next.into_iter().filter(|&fleet| self.resolve(fleet)));
        }
        false
    }

    fn hold_strength(&mut self, at: Province) -> usize {
        match self.destination(at) {
            _ if self.power(at).is_none() => 0,
            Some(_) => usize::from(!self.resolve(at)),
            None => 1 + self.supports(at, None),
        }
    }

    fn prevent_strength(&mut self, from: Province, to: Province) -> usize {
        let is_swap = self.destination(to).is_some_and(|back| back.province() == from);
        let is_void = !self.path(from)
            || (self.is_head_to_head(from, to) && self.resolve(to))
            || (is_swap
                && !self.rulebook.dislodged_prevents
                && self.resolve(to)
                && !self.resolve(from));
        if is_void { 0 } else { 1 + self.supports(from, None) }
    }

    fn defend_strength(&mut self, from: Province) -> usize {
        1 + self.supports(from, None)
    }

    fn attack_strength(&mut self, from: Province, to: Province) -> usize {
        if !self.path(from) {
            return 0;
        }
        let leaves =
            self.destination(to).is_some() && !self.is_head_to_head(from, to) && self.resolve(to);
        match self.power(to) {
            Some(defender) if !leaves && self.power(from) == Some(defender) => 0,
            Some(defender) if !leaves => 1 + self.supports(from, Some(defender)),
            _ => 1 + self.supports(from, None),
        }
    }

    /// How many successful supports match this unit's order, leaving out one power's.
    fn supports(&mut self, at: Province, except: Option<Power>) -> usize {
        let destination = self.destination(at);
        let supporters = self.units_ordered(|order| match (order, destination) {
            (Order::SupportHold { supported, .. }, None) => supported.province() == at,
            (Order::SupportMove { supported, to, .. }, Some(actual)) => {
                supported.province() == at
                    && to.province() == actual.province()
                    && (to == actual || !to.is_coast() || !self.rulebook.support_coast_matters)
            }
            _ => false,
        });
        supporters
            .into_iter()
            .filter(|&supporter| self.power(supporter) != except && self.resolve(supporter))
            .count()
    }

    fn is_head_to_head(&self, from: Province, to: Province) -> bool {
        self.destination(to).is_some_and(|back| back.province() == from)
            && !self.field[from].by_sea
            && !self.field[to].by_sea
    }

    fn attackers(&self, at: Province) -> Vec<Province> {
        self.units_ordered(|order| matches!(order, Order::Move { to, .. } if to.province() == at))
    }

    fn units_ordered(&self, wanted: impl Fn(Order) -> bool) -> Vec<Province> {
        self.given
            .iter()
            .filter(|&&order| wanted(order))
            .filter_map(|order| Some(order.unit()?.province()))
            .collect()
    }

    fn destination(&self, at: Province) -> Option<Location> {
        match self.orders.get(&at) {
            Some(&Order::Move { to, .. }) => Some(to),
            _ => None,
        }
    }

    fn power(&self, at: Province) -> Option<Power> {
        self.position.occupier(at)
    }
}
