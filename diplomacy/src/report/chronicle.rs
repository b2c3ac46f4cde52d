//! The events of a running game, in words and with their reasons.

use boardjudge_kernel::Observer;
use boardjudge_kernel::sort::sort_by;

use super::reasons::Facts;
use super::ruling;
use crate::{Event, Phase, Position, Ruling, Variant};

/// An observer that puts the events of any number of phases into words, for agents and logs.
#[derive(Debug)]
pub struct Chronicle {
    variant: Variant,
    /// Each phase's first position, and its events.
    phases: Vec<(Position, Vec<Event>)>,
}

/// An order's result, a standoff or a capture, in words.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Narration {
    /// When it happened.
    pub phase: Phase,
    /// What happened.
    pub event: Event,
    /// That in one line, without the reason.
    pub headline: String,
    /// For an order: its ruling, which has the reason.
    pub ruling: Option<Ruling>,
}

impl Chronicle {
    /// A chronicle that has seen nothing yet.
    pub fn new(variant: &Variant) -> Chronicle {
        Chronicle { variant: variant.clone(), phases: Vec::new() }
    }

    /// What it has seen since this was last called, which should be between phases. Orders come
    /// before standoffs.
    pub fn take(&mut self) -> Vec<Narration> {
        let mut narrations = Vec::new();
        for (before, events) in std::mem::take(&mut self.phases) {
            let facts = Facts::new(&self.variant, &before, &events);
            let first = narrations.len();
            narrations.extend(events.iter().filter_map(|&event| narrate(&facts, event)));
            sort_by(&mut narrations[first..], |one, other| {
                (one.ruling.is_none(), &one.headline)
                    .cmp(&(other.ruling.is_none(), &other.headline))
            });
        }
        narrations
    }
}

fn narrate(facts: &Facts, event: Event) -> Option<Narration> {
    let Facts { variant, map, before, .. } = facts;
    let (headline, ruling) = match event {
        Event::Judged { power, order, by_default, .. } => {
            let ruling = ruling::followed(facts, power, order, by_default);
            (format!("{}: {}", variant.power_name(power), ruling.headline()), Some(ruling))
        }
        Event::Standoff { province } => {
            (format!("A standoff leaves {} vacant.", map.name(province)), None)
        }
        Event::Captured { centre, by, .. } => {
            (format!("{} takes {}.", variant.power_name(by), map.name(centre)), None)
        }
        Event::Forfeited { centre, from } => {
            (format!("{} loses {}.", variant.power_name(from), map.name(centre)), None)
        }
        // The first two are told with their unit's order.
        Event::Modified { .. } | Event::Dislodged { .. } | Event::Traced(_) => return None,
    };
    Some(Narration { phase: before.phase(), event, headline, ruling })
}

impl Observer<Variant> for Chronicle {
    fn observe(&mut self, position: &Position, event: Event) {
        // A winter's captures are told apart from its orders, whose reasons count the new centres.
        let is_capture =
            |event: &Event| matches!(event, Event::Captured { .. } | Event::Forfeited { .. });
        match self.phases.last_mut() {
            Some((before, events))
                if before.phase() == position.phase()
                    && is_capture(&events[0]) == is_capture(&event) =>
            {
                events.push(event);
            }
            _ => self.phases.push((position.clone(), vec![event])),
        }
    }
}
