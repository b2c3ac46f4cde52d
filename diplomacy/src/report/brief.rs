//! A report in short, for a chat: what has changed comes first, and the orders have no reasons.

use boardjudge_kernel::sort::sort_by_key;

use super::display::section;
use super::{Report, Ruling, Tag};
use crate::{Event, Order, Outcome, Power};

impl Report {
    /// The centre counts, the changes, the next phase, and then each order with its tags. It leaves
    /// out the reasons, the position, and the unordered units that stand.
    pub fn brief(&self) -> String {
        let variant = &self.variant;
        let mut text = self.title();
        if self.before.viewers().is_none_or(|viewers| !viewers.is_empty()) {
            text += &section("Centre counts", &[self.centre_counts()]);
        }
        let mut changes = self.unit_changes();
        changes.append(&mut self.summary());
        changes.extend(variant.powers().filter_map(|power| self.absence(power)));
        if changes.is_empty() && self.before.viewers().is_some() {
            changes.push("No change is in sight.".to_owned());
        } else if changes.is_empty() {
            changes.push("No unit is dislodged, and no centre changes hands.".to_owned());
        }
        text += &section("Changes", &changes);
        text += &format!("\n{}\n", self.what_follows());

        let is_news = |ruling: &&Ruling| ruling.text.is_some() || ruling.outcome != [Tag::Stands];
        for (heading, _, rulings) in self.rulings_by_author() {
            let lines: Vec<_> = rulings.into_iter().filter(is_news).map(Ruling::headline).collect();
            if !lines.is_empty() {
                text += &section(&heading, &lines);
            }
        }
        text
    }

    /// As in `Austria 4 (+1), England 3`. A power that was out before the phase is not listed.
    fn centre_counts(&self) -> String {
        let mut counts = Vec::new();
        for power in self.variant.players().iter().filter(|&power| self.after.has_all_of(power)) {
            let name = self.variant.power_name(power);
            let before = self.before.centre_count(power) as isize;
            let after = self.after.centre_count(power) as isize;
            if after != before {
                counts.push(format!("{name} {after} ({:+})", after - before));
            } else if after > 0 || self.before.units_of(power).next().is_some() {
                counts.push(format!("{name} {after}"));
            }
        }
        counts.join(", ")
    }

    /// A sentence for each unit that is dislodged, retreats, transforms, or comes onto the board or leaves it.
    fn unit_changes(&self) -> Vec<String> {
        let mut changes: Vec<_> =
            self.own_events().iter().filter_map(|event| self.unit_change(event)).collect();
        sort_by_key(&mut changes, |&(power, _)| power);
        let sentence = |(power, deed)| format!("{} {deed}.", self.variant.power_name(power));
        changes.into_iter().map(sentence).collect()
    }

    /// Whose unit an event changes, and the words that follow that power's name.
    fn unit_change(&self, event: &Event) -> Option<(Power, String)> {
        let map = self.variant.map();
        match *event {
            Event::Dislodged { power, unit, cause } if cause.destroyed => {
                Some((power, format!("loses {}, which cannot retreat", map.write_unit(unit))))
            }
            Event::Dislodged { power, unit, .. } if !self.after.has_all_of(power) => {
                Some((power, format!("is dislodged: {}", map.write_unit(unit))))
            }
            Event::Dislodged { power, unit, .. } => Some((
                power,
                format!("is dislodged: {}", super::display::retreats_of(map, &self.after, unit)),
            )),
            Event::Judged { power, order, outcome, .. } => {
                Some((power, self.deed(order, outcome)?))
            }
            Event::Modified { .. }
            | Event::Standoff { .. }
            | Event::Captured { .. }
            | Event::Forfeited { .. }
            | Event::Traced(_) => None,
        }
    }

    fn deed(&self, order: Order, outcome: Outcome) -> Option<String> {
        let map = self.variant.map();
        let unit = map.write_unit(order.unit()?);
        match outcome {
            Outcome::Fogged { tag: Tag::Fails } if matches!(order, Order::Retreat { .. }) => {
                Some(format!("loses {unit}, whose retreat is contested"))
            }
            Outcome::Fogged { tag: Tag::Succeeds } if matches!(order, Order::Transform { .. }) => {
                self.deed(order, Outcome::Transformed)
            }
            Outcome::Retreated => Some(format!("retreats: {}", map.write_order(order))),
            Outcome::Collided { .. } => Some(format!("loses {unit}, whose retreat is contested")),
            Outcome::Disbanded => Some(format!("disbands {unit}")),
            Outcome::Removed { .. } => Some(format!("removes {unit}")),
            Outcome::Built => Some(format!("builds {unit}")),
            Outcome::Transformed => Some(format!("transforms: {}", map.write_order(order))),
            Outcome::Held { .. }
            | Outcome::Fogged { .. }
            | Outcome::TransformStopped { .. }
            | Outcome::Moved { .. }
            | Outcome::Bounced { .. }
            | Outcome::BlockedByOwnUnit
            | Outcome::NotConvoyed
            | Outcome::NotPermitted
            | Outcome::MoveInParadox
            | Outcome::ConvoyBroken { .. }
            | Outcome::ConvoyInParadox { .. }
            | Outcome::Given
            | Outcome::Cut { .. }
            | Outcome::Unmatched
            | Outcome::Available
            | Outcome::Disrupted { .. }
            | Outcome::StoppedByParadox
            | Outcome::Waived => None,
        }
    }
}
