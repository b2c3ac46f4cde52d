//! The events of a running game, by name and with their reasons.

use boardjudge_kernel::Observer;
use serde_json::{Value, json};

use super::reasons::Facts;
use super::{display, ruling};
use crate::{Event, Position, Variant};

/// An observer that turns the events of any number of phases into JSON, for agents and logs.
///
/// Each entry has a `kind`, its `phase` and a `text`. An `order` has the keys of a
/// [`Ruling`](crate::Ruling) too, a `standoff` its `province`, and a `capture` its `center`, `by`
/// and `from`.
#[derive(Clone, Debug)]
pub struct Chronicle {
    variant: Variant,
    /// Each phase's first position, and its events.
    phases: Vec<(Position, Vec<Event>)>,
}

impl Chronicle {
    /// A chronicle with no entry yet.
    pub fn new(variant: &Variant) -> Chronicle {
        Chronicle { variant: variant.clone(), phases: Vec::new() }
    }

    /// The entries since this was last called, which should be between phases.
    pub fn take(&mut self) -> Vec<Value> {
        let phases = std::mem::take(&mut self.phases);
        phases.iter().flat_map(|(before, events)| self.entries(before, events)).collect()
    }

    fn entries(&self, before: &Position, events: &[Event]) -> Vec<Value> {
        let (variant, map, facts) =
            (&self.variant, self.variant.map(), Facts::new(&self.variant, before, events));
        let entry = |event: &Event| {
            let (kind, text, mut entry) = match *event {
                Event::Judged { power, order, by_default, .. } => {
                    let ruling = ruling::followed(&facts, power, order, by_default);
                    (
                        "order",
                        format!("{}: {}", variant.power_name(power), display::line(&ruling)),
                        json!(ruling),
                    )
                }
                Event::Standoff { province } => (
                    "standoff",
                    format!("A standoff leaves {} vacant.", map.name(province)),
                    json!({ "province": map.code(province) }),
                ),
                Event::Captured { centre, by, from } => (
                    "capture",
                    format!("{} takes {}.", variant.power_name(by), map.name(centre)),
                    json!({ "center": map.code(centre), "by": variant.power_code(by), "from": from.map(|from| variant.power_code(from)) }),
                ),
                // A dislodgement is told with its unit's order.
                Event::Dislodged { .. } | Event::Traced(_) => return None,
            };
            (entry["kind"], entry["phase"], entry["text"]) =
                (kind.into(), before.phase().code().into(), text.into());
            Some(entry)
        };
        let mut entries: Vec<_> = events.iter().filter_map(entry).collect();
        entries.sort_by_cached_key(|entry| (entry["kind"] != "order", entry["text"].to_string()));
        entries
    }
}

impl Observer<Variant> for Chronicle {
    fn observe(&mut self, position: &Position, event: Event) {
        match self.phases.last_mut() {
            Some((before, events)) if before.phase() == position.phase() => events.push(event),
            _ => self.phases.push((position.clone(), vec![event])),
        }
    }
}
