//! What powers see of a phase under fog of war.
//!
//! They see their own orders, and each other order whose unit or target is in sight after the phase.
//! They see how it came out where that is in sight too, and never a strength or a cause: even
//! whether a cause is left out would tell of the units that are behind it.

use boardjudge_kernel::{EventLog, Observer, Seats, Span};

use super::{ReadOrder, Report, Tag};
use crate::board::ByProvince;
use crate::rules::{Board, fog};
use crate::{
    Dislodgement, Event, Order, Outcome, PhaseKind, Position, Province, Strength, Variant,
};

struct Sighting<'a> {
    variant: &'a Variant,
    powers: Seats,
    /// The positions as the powers see them.
    before: Position,
    after: Position,
    /// Both before and after the phase.
    stays_in_sight: ByProvince<bool>,
    /// After the phase.
    is_in_sight: ByProvince<bool>,
}

impl<'a> Sighting<'a> {
    fn new(variant: &'a Variant, [before, after]: [&Position; 2], powers: Seats) -> Self {
        let mut stays_in_sight = variant.in_sight(before, powers);
        for (stays, is) in stays_in_sight.iter_mut().zip(variant.in_sight(after, powers).iter()) {
            *stays &= is;
        }
        Sighting {
            variant,
            powers,
            before: variant.seen_by(before, powers),
            after: variant.seen_by(after, powers),
            stays_in_sight,
            is_in_sight: variant.in_sight(after, powers),
        }
    }

    /// What they see of an event.
    fn event(&self, event: Event) -> Option<Event> {
        let sees = |province: Province| self.is_in_sight[province];
        match event {
            Event::Judged { power, order, by_default, outcome } if self.powers.contains(power) => {
                Some(Event::Judged {
                    power,
                    order,
                    by_default,
                    outcome: self.outcome(order, outcome),
                })
            }
            Event::Judged { power, order, by_default, outcome } => {
                let outcome = if matches!(order, Order::Retreat { to, .. } if !sees(to.province()))
                {
                    Outcome::Fogged { tag: Tag::Unseen }
                } else if matches!(order, Order::Disband { .. }) {
                    Outcome::Disbanded
                } else {
                    self.outcome(order, outcome)
                };
                // Whether another player gave the order or left it to the rules is not seen.
                let by_default = by_default && !self.variant.players().contains(power);
                let is_seen = order.province().into_iter().chain(target(order)).any(sees);
                let order = self.with_known_unit(order);
                is_seen.then_some(Event::Judged { power, order, by_default, outcome })
            }
            Event::Dislodged { power, unit, cause } => sees(unit.province()).then(|| {
                let untold = Strength::from_halves(0);
                let cause = Dislodgement { attack: untold, defence: untold, ..cause };
                Event::Dislodged { power, unit, cause }
            }),
            Event::Standoff { province } => sees(province).then_some(event),
            Event::Captured { centre, by, .. } if self.powers.contains(by) => {
                Some(Event::Captured { centre, by, from: self.before.owner(centre) })
            }
            Event::Captured { centre, .. } | Event::Forfeited { centre, .. } => {
                self.stays_in_sight[centre].then_some(event)
            }
            Event::Modified { .. } | Event::Traced(_) => None,
        }
    }

    /// The own centres that are lost, and out of sight with that.
    fn losses(&self) -> impl Iterator<Item = Event> {
        self.variant.map().centres().iter().filter_map(|&centre| {
            let from = self.before.owner(centre).filter(|&owner| self.powers.contains(owner))?;
            (self.after.owner(centre) != Some(from) && !self.stays_in_sight[centre])
                .then_some(Event::Forfeited { centre, from })
        })
    }

    fn outcome(&self, order: Order, outcome: Outcome) -> Outcome {
        let sees = |province: Province| self.is_in_sight[province];
        let tag = match order {
            Order::Hold { .. } | Order::Transform { .. } => outcome.tag(),
            Order::Move { .. } if outcome.tag() == Tag::Succeeds => Tag::Succeeds,
            Order::Move { .. } => Tag::Fails,
            Order::SupportHold { unit, .. } | Order::SupportMove { unit, .. } => {
                let is_clear = sees(unit.province()) && target(order).is_some_and(sees);
                if is_clear { outcome.tag() } else { Tag::Unseen }
            }
            Order::Convoy { unit, from, to } => {
                if !(sees(unit.province()) && (sees(from) || sees(to))) {
                    Tag::Unseen
                } else if outcome == Outcome::StoppedByParadox {
                    Tag::Available
                } else {
                    outcome.tag()
                }
            }
            Order::Retreat { .. } if outcome != Outcome::Retreated => Tag::Fails,
            Order::Retreat { .. } | Order::Disband { .. } | Order::Build { .. } | Order::Waive => {
                return outcome;
            }
        };
        Outcome::Fogged { tag }
    }

    /// Another power's support names its unit as that power saw it. This names it as these do.
    fn with_known_unit(&self, order: Order) -> Order {
        let Some((unit, from)) = order.unit().zip(order.helped_province()) else {
            return order;
        };
        let board = Board::new(self.variant, &self.before);
        let renamed = if let Order::SupportMove { to, .. } = order {
            fog::support(board, unit, from, Some(to))
        } else if let Order::SupportHold { .. } = order {
            fog::support(board, unit, from, None)
        } else {
            None
        };
        renamed.unwrap_or(order)
    }
}

/// The province at which an order is aimed.
fn target(order: Order) -> Option<Province> {
    match order {
        Order::Move { to, .. } | Order::SupportMove { to, .. } | Order::Retreat { to, .. } => {
            Some(to.province())
        }
        Order::SupportHold { supported, .. } => Some(supported.province()),
        Order::Convoy { to, .. } => Some(to),
        Order::Hold { .. }
        | Order::Transform { .. }
        | Order::Disband { .. }
        | Order::Build { .. }
        | Order::Waive => None,
    }
}

/// Adds the units that were out of sight, and whose orders are among the events.
pub(super) fn add_ordered_units(seen: &mut Position, events: &[Event]) {
    for event in events {
        let Event::Judged { power, order, .. } = *event else { continue };
        let Some(unit) = order.unit() else { continue };
        match seen.phase().kind() {
            PhaseKind::Retreat => seen.place_dislodged(power, unit),
            PhaseKind::Adjustment if matches!(order, Order::Build { .. }) => {}
            PhaseKind::Movement | PhaseKind::Adjustment => seen.place(power, unit),
        }
    }
}

/// See [`Rules::show_events`](boardjudge_kernel::Rules::show_events). The events of the first phase
/// come with the position before it, and all others with the position after.
pub(crate) fn show_events(
    variant: &Variant,
    events: &EventLog<Variant>,
    positions: [&Position; 2],
    powers: Seats,
    observer: &mut impl Observer<Variant>,
) {
    let sighting = Sighting::new(variant, positions, powers);
    let mut first = Vec::new();
    let mut later = Vec::new();
    let mut has_first_phase = false;
    for (position, &event) in events.iter() {
        if position.phase() == sighting.before.phase() {
            has_first_phase = true;
            first.extend(sighting.event(event));
        } else {
            later.extend(sighting.event(event).map(|event| (position.phase(), event)));
        }
    }
    if has_first_phase {
        first.extend(sighting.losses());
    }
    let mut position = sighting.before.clone();
    add_ordered_units(&mut position, &first);
    for event in first {
        observer.observe(&position, event);
    }
    position = sighting.after;
    for (phase, event) in later {
        position.phase = phase;
        observer.observe(&position, event);
    }
}

impl Report {
    /// The same report with only what these powers see under [fog of war](Variant::has_fog). With no
    /// power it is a spectator's. It stays whole if there is no fog, or if the phase ends the game.
    ///
    /// The powers see their own orders, and each other order whose unit or target is in sight after the
    /// phase. No outcome has a strength or a cause.
    #[must_use]
    pub fn seen_by(self, powers: impl Into<Seats>) -> Report {
        let Report { variant, before, after, .. } = &self;
        if !variant.has_fog() || !after.winners().is_empty() {
            return self;
        }
        let powers = powers.into();
        let sighting = Sighting::new(variant, [before, after], powers);
        let (own, idle) = self.events.split_at(self.own_event_count);
        let mut events: Vec<_> = own.iter().filter_map(|&event| sighting.event(event)).collect();
        events.extend(sighting.losses());
        let own_event_count = events.len();

        let is_own = |read: &&ReadOrder| read.reading.power.is_some_and(|it| powers.contains(it));
        let mut given: Vec<_> = self.given.iter().filter(is_own).cloned().collect();
        for event in &events {
            if let Event::Judged { power, order, by_default: false, .. } = *event
                && !powers.contains(power)
            {
                let text = variant.map().write_order(order);
                let span = Span::whole(&text);
                given.push(ReadOrder::legal(variant, power, order, &text, span));
            }
        }
        events.extend(idle.iter().filter_map(|&event| sighting.event(event)));
        let positions = [sighting.before, sighting.after];
        let report = Report::new(variant, positions, events, own_event_count, given);
        Report { attendance: self.attendance.of_only(powers), ..report }
    }
}
