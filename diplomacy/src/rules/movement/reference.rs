//! The reference resolver: Kruijswijk's guess and check (DATC 5.B, 5.D and 5.F).
//!
//! It is written for reading beside the DATC, not for speed. From the table it takes only what
//! `routes` has settled; matching, strengths and decisions it works out for itself.

use super::super::EventSink;
use super::orders::MovementOrders;
use super::strength::Decision;
use super::table::{ProvinceTable, Support};
use crate::board::{ByProvince, SeaSet};
use crate::event::{TraceKind, TraceStep};
use crate::{Event, Location, Map, Order, Position, Power, Province, Rulebook, Variant};

pub(super) fn resolve(
    variant: &Variant,
    position: &Position,
    orders: &[Order],
    movement: &mut MovementOrders,
    events: &mut EventSink,
) {
    let MovementOrders { table, transformed, .. } = movement;
    let map = variant.map();
    let mut by_province = ByProvince::filled(map.len(), None);
    for &order in orders {
        if let Some(unit) = order.unit() {
            by_province[unit.province()] = Some(order);
        }
    }
    let mut resolver = GuessAndCheck {
        map,
        rulebook: variant.rulebook(),
        position,
        table,
        events,
        given: orders,
        orders: by_province,
        notes: ByProvince::filled(map.len(), Note::default()),
        cycle: Vec::new(),
        guess_based: false,
        recursion_hits: 0,
        depth: 0,
    };
    let mut decisions = Vec::new();
    for at in resolver.units_ordered(&|order| !matches!(order, Order::Hold { .. })) {
        let succeeds = Decision::from(resolver.resolve(at));
        let path = Decision::from(resolver.path(at));
        decisions.push((at, resolver.order(at), succeeds, path, resolver.notes[at].by_backup_rule));
    }

    transformed.clear();
    for (at, order, succeeds, path, by_backup_rule) in decisions {
        table[at].by_backup_rule = by_backup_rule;
        if let Order::Move { .. } = order {
            table[at].leaves = succeeds;
            table[at].path = path;
        } else if let Order::Transform { into, .. } = order {
            if succeeds.is_yes() {
                transformed.push(into);
            }
        } else if let Some(support) = as_support(order)
            && table.matches(support)
        {
            table.count_support(support, Decision::NO, succeeds);
        }
    }
}

fn as_support(order: Order) -> Option<Support> {
    match order {
        Order::SupportHold { unit, supported } => Some(Support::to_hold(unit, supported)),
        Order::SupportMove { unit, supported, to } => Some(Support::new(unit, supported, to)),
        Order::Hold { .. }
        | Order::Move { .. }
        | Order::Convoy { .. }
        | Order::Transform { .. }
        | Order::Retreat { .. }
        | Order::Disband { .. }
        | Order::Build { .. }
        | Order::Waive => None,
    }
}

/// What is known about one order. The DATC calls this its administration.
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
    table: &'a ProvinceTable,
    events: &'a mut EventSink<'w>,
    given: &'a [Order],
    orders: ByProvince<Option<Order>>,
    notes: ByProvince<Note>,
    cycle: Vec<Province>,
    guess_based: bool,
    recursion_hits: usize,
    depth: usize,
}

/// The guessing, which knows nothing of the rules (5.F).
impl GuessAndCheck<'_, '_> {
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
        let old_cycle_len = self.cycle.len();
        let old_hits = self.recursion_hits;
        let old_guess_based = std::mem::replace(&mut self.guess_based, false);
        let first = self.adjudicate_guessing(at, false);
        if !self.guess_based {
            self.guess_based = old_guess_based;
            return self.conclude(at, first);
        }

        self.recursion_hits -= usize::from(self.cycle.contains(&at));
        if self.recursion_hits != old_hits {
            // The guess is about an order further up the recursion, which will decide the cycle.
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
        self.guess_based = old_guess_based;
        self.recursion_hits = old_hits;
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
        let is_convoy = |&at: &Province| matches!(self.order(at), Order::Convoy { .. });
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
        let step = TraceStep { depth: self.depth, order: self.order(at), kind };
        self.events.emit(self.position, || Event::Traced(step));
    }
}

/// The conditions, which know nothing of the guessing (5.B).
impl GuessAndCheck<'_, '_> {
    fn adjudicate(&mut self, at: Province) -> bool {
        match self.order(at) {
            Order::Move { to, .. } => self.move_succeeds(at, to.province()),
            Order::SupportHold { supported, .. } => self.support_is_given(at, supported.province()),
            Order::SupportMove { to, .. } => self.support_is_given(at, to.province()),
            // The attackers are adjudicated, not resolved, to keep them out of the cycle (5.D).
            Order::Convoy { .. } => {
                !self.attackers(at).into_iter().any(|attacker| self.adjudicate(attacker))
            }
            Order::Transform { .. } => self.transforms(at),
            Order::Hold { .. }
            | Order::Retreat { .. }
            | Order::Disband { .. }
            | Order::Build { .. }
            | Order::Waive => {
                unreachable!("a hold needs no decision, and the rest are of other phases")
            }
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
            && self
                .table
                .brannan_opponent(from)
                .is_none_or(|other| attack > self.defend_strength(other))
            && rivals.all(|rival| attack > self.prevent_strength(rival, to))
    }

    fn support_is_given(&mut self, at: Province, target: Province) -> bool {
        !self.attackers(at).into_iter().any(|attacker| {
            let entry = self.table[attacker];
            self.power(attacker) != self.power(at)
                && !entry.cuts_nothing
                && if attacker == target && !entry.comes_from_the_sea {
                    self.resolve(attacker)
                } else {
                    self.path(attacker)
                }
        })
    }

    /// A unit transforms if its support to hold would be given, and it is not dislodged.
    fn transforms(&mut self, at: Province) -> bool {
        self.support_is_given(at, at)
            && !self.attackers(at).into_iter().any(|attacker| self.resolve(attacker))
    }

    fn path(&mut self, from: Province) -> bool {
        let Some(to) = self.destination(from).map(Location::province) else { return false };
        if !self.table[from].by_sea || self.table[from].unpermitted {
            return !self.table[from].unpermitted;
        }
        let mut unreached = self.units_ordered(&|order| {
            let Order::Convoy { from: army, to: landing, .. } = order else { return false };
            army == from && landing == to
        });
        if self.rulebook.one_broken_route_stops {
            let fleets: SeaSet = unreached.iter().copied().collect();
            unreached.retain(|&fleet| self.map.seas().needs_fleet(fleet, from, to, &fleets));
            return !unreached.is_empty() && unreached.into_iter().all(|fleet| self.resolve(fleet));
        }
        let mut reached = vec![from];
        while let Some(here) = reached.pop() {
            let neighbours = &self.map.fleet_borders().from[here];
            if here != from && neighbours.contains(&to) {
                return true;
            }
            let next: Vec<_> =
                unreached.extract_if(.., |fleet| neighbours.contains(fleet)).collect();
            reached.extend(next.into_iter().filter(|&fleet| self.resolve(fleet)));
        }
        false
    }

    /// A unit's strength with its supports, leaving out those of one power. Strengths are in halves,
    /// since a variant may add or take away one, though it leaves a move at least that.
    fn strength(&mut self, at: Province, except: Option<Power>) -> usize {
        let whole = 1 + self.supports(at, except);
        (2 * whole).saturating_add_signed(self.table.changes[at].into()).max(1)
    }

    fn hold_strength(&mut self, at: Province) -> usize {
        match self.destination(at) {
            _ if self.power(at).is_none() => 0,
            Some(_) if self.resolve(at) => 0,
            Some(_) => 2,
            None => self.strength(at, None),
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
        if is_void { 0 } else { self.strength(from, None) }
    }

    fn defend_strength(&mut self, from: Province) -> usize {
        self.strength(from, None)
    }

    fn attack_strength(&mut self, from: Province, to: Province) -> usize {
        if !self.path(from) {
            return 0;
        }
        let leaves =
            self.destination(to).is_some() && !self.is_head_to_head(from, to) && self.resolve(to);
        match self.power(to) {
            Some(defender) if !leaves && self.power(from) == Some(defender) => 0,
            Some(defender) if !leaves => self.strength(from, Some(defender)),
            _ => self.strength(from, None),
        }
    }

    /// How many successful supports match this unit's order, leaving out one power's.
    fn supports(&mut self, at: Province, except: Option<Power>) -> usize {
        let destination = self.destination(at);
        let supporters = self.units_ordered(&|order| match (order, destination) {
            (Order::SupportHold { supported, .. }, None) => supported.province() == at,
            (Order::SupportMove { supported, to, .. }, Some(actual)) => {
                supported.province() == at
                    && to.province() == actual.province()
                    && (to == actual || !to.is_coast() || !self.rulebook.support_coast_matters)
            }
            (Order::SupportHold { .. }, Some(_)) | (Order::SupportMove { .. }, None) => false,
            (
                Order::Hold { .. }
                | Order::Move { .. }
                | Order::Convoy { .. }
                | Order::Transform { .. }
                | Order::Retreat { .. }
                | Order::Disband { .. }
                | Order::Build { .. }
                | Order::Waive,
                _,
            ) => false,
        });
        supporters
            .into_iter()
            .filter(|&supporter| self.power(supporter) != except && self.resolve(supporter))
            .count()
    }

    fn is_head_to_head(&self, from: Province, to: Province) -> bool {
        self.destination(to).is_some_and(|back| back.province() == from)
            && !self.table[from].by_sea
            && !self.table[to].by_sea
    }

    fn attackers(&self, at: Province) -> Vec<Province> {
        self.units_ordered(&|order| order.destination() == Some(at))
    }

    fn units_ordered(&self, is_wanted: &dyn Fn(Order) -> bool) -> Vec<Province> {
        let wanted = self.given.iter().filter(|&&order| is_wanted(order));
        wanted.filter_map(|order| Some(order.unit()?.province())).collect()
    }

    fn order(&self, at: Province) -> Order {
        self.orders[at].expect("only units with orders are resolved")
    }

    fn destination(&self, at: Province) -> Option<Location> {
        if let Some(Order::Move { to, .. }) = self.orders[at] { Some(to) } else { None }
    }

    fn power(&self, at: Province) -> Option<Power> {
        self.position.occupier(at)
    }
}
