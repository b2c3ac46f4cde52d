//! Orders that a later part of the same text replaces or cancels.

use std::collections::HashMap;

use boardjudge_kernel::{LaterOrder, Notation};

use super::orders::{Draft, Given, Reader};
use crate::report::{Intent, ReadOrder};
use crate::text::Reading;
use crate::text::document::{Item, Revision, Shape, Standing};
use crate::{PhaseKind, Power, Province, Variant};

impl Reader<'_> {
    /// An order that is taken back. It may be named by its unit alone.
    pub(super) fn read_cancelled(&self, item: &Item) -> ReadOrder {
        let read = self.read_item(item);
        if item.shape == Shape::Unit && read.order().is_none() {
            return self.read_text(item, &format!("{} holds", item.text));
        }
        read
    }

    /// Passes over each order that a later part of the text replaces or cancels.
    pub(super) fn apply_revisions(&self, draft: &mut Draft) {
        set_other_writers_aside(draft);
        self.apply_revisions_to_later(draft);
        let Draft { given: Given { now, .. }, sources, .. } = draft;
        let mut by_unit: HashMap<(Power, Province), Vec<usize>> = HashMap::new();
        for index in 0..now.len() {
            let Reading { power, subject, .. } = now[index].reading;
            let order = now[index].order();
            let earlier = power.zip(subject).map(|unit| by_unit.entry(unit).or_default());
            if sources[index].standing == Standing::Cancelled {
                let is_by_unit = sources[index].shape == Shape::Unit;
                now[index].text.clone_from(&sources[index].text);
                let cancelled = earlier
                    .and_then(|it| it.pop_if(|&mut last| is_by_unit || now[last].order() == order));
                match cancelled {
                    Some(cancelled) => now[cancelled].pass_over(),
                    None if !is_replaced(sources, index) => {
                        now[index].set_aside(
                            "this text does not give the order that it cancels",
                            "send the unit another order, or withdraw this one",
                        );
                        continue;
                    }
                    None => {}
                }
                now[index].pass_over();
            } else if let Some(earlier) = earlier {
                let is_revised =
                    |&first: &usize| sources[index].revision.replaces(sources[first].revision);
                if order.is_some() && earlier.first().is_some_and(is_revised) {
                    for replaced in earlier.drain(..) {
                        now[replaced].pass_over();
                    }
                }
                earlier.push(index);
            }
        }
        if self.position.phase().kind() == PhaseKind::Adjustment {
            self.apply_whole_revisions(draft);
        }
    }

    /// Builds have no unit in common with those that they revise, so a full set replaces all before it.
    fn apply_whole_revisions(&self, draft: &mut Draft) {
        for power in self.variant.powers() {
            let is_own = |&index: &usize| {
                let read = &draft.given.now[index];
                let waives = matches!(draft.sources[index].shape, Shape::Waivers(_));
                read.intent == Intent::Order
                    && read.reading.power == Some(power)
                    && (waives || read.order().is_some())
            };
            let own: Vec<_> = (0..draft.given.now.len()).filter(is_own).collect();
            let Some(&last) = own.last() else { continue };
            let latest = draft.sources[last].revision;
            let (earlier, new): (Vec<usize>, Vec<usize>) =
                own.iter().partition(|&&index| latest.replaces(draft.sources[index].revision));
            let waives_all = new.len() == 1 && draft.sources[last].shape == Shape::Waivers(None);
            if waives_all
                || new.len() >= self.variant.adjustments_due(self.position, power).unsigned_abs()
            {
                for index in earlier {
                    draft.given.now[index].pass_over();
                }
            }
        }
    }

    fn apply_revisions_to_later(&self, draft: &mut Draft) {
        // Those that replace one another are few, since each is for a unit or for a power's winter.
        let mut latest: Vec<(Power, &LaterOrder<Variant>, Revision)> = Vec::new();
        let mut kept = Vec::new();
        for ((power, order), item) in draft.given.later.iter().zip(&draft.later_sources).rev() {
            let newer = latest.iter().find(|(owner, new, _)| {
                owner == power && self.variant.replaces_later_order(new, order)
            });
            match newer {
                Some((.., revision)) if revision.replaces(item.revision) => continue,
                Some(_) => {}
                None => latest.push((*power, order, item.revision)),
            }
            kept.push((*power, order.clone()));
        }
        kept.reverse();
        draft.given.later = kept;
    }
}

/// In a chat, a power's orders come from the person who first gives one.
fn set_other_writers_aside(draft: &mut Draft) {
    let mut writers = HashMap::new();
    for (read, item) in draft.given.now.iter_mut().zip(&draft.sources) {
        let Revision { writer, is_in_chat, .. } = item.revision;
        if let Some((power, _)) = read.order().filter(|_| is_in_chat)
            && *writers.entry(power).or_insert(writer) != writer
        {
            read.set_aside(
                "another person wrote this power's orders above",
                "if it is meant, send it by itself",
            );
        }
    }
}

/// Whether a cancelled order is part of a line that gives another in its place.
fn is_replaced(sources: &[&Item], index: usize) -> bool {
    sources.get(index + 1).is_some_and(|next| {
        next.span.line == sources[index].span.line && next.standing == Standing::Order
    })
}
