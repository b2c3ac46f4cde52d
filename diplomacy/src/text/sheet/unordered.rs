//! The units and builds that a text leaves without an order of their own.

use std::collections::{HashMap, HashSet};

use super::orders::{Draft, Reader};
use crate::report::{Intent, ReadOrder};
use crate::text::document::{Shape, Standing};
use crate::text::parser::Parser;
use crate::{Order, PhaseKind, Power, Province};

impl Reader<'_> {
    /// Turns `All units hold` and `Waive both` into one order for each unit or build that has none.
    pub(super) fn spell_out_collectives(&self, draft: &mut Draft) {
        let mut ordered = ordered_units(&draft.given.now);
        let mut counts = HashMap::<Power, usize>::new();
        for (power, _) in draft.given.now.iter().filter_map(ReadOrder::order) {
            *counts.entry(power).or_default() += 1;
        }
        let only_power = counts.keys().next().copied().filter(|_| counts.len() == 1);
        let reads = std::mem::take(&mut draft.given.now);
        for (mut read, item) in reads.into_iter().zip(std::mem::take(&mut draft.sources)) {
            let power =
                self.author_of(item).or(only_power).filter(|_| read.intent == Intent::Order);
            let mut orders = Vec::new();
            match (item.shape, self.position.phase().kind(), power) {
                (Shape::AllHold, PhaseKind::Movement, Some(power)) => {
                    let units =
                        self.position.units_of(power).filter(|it| ordered.insert(it.province()));
                    orders.extend(units.map(|unit| (power, Order::Hold { unit })));
                    read.pass_over();
                }
                (Shape::Waivers(number), PhaseKind::Adjustment, Some(power)) => {
                    let due =
                        self.variant.adjustments_due(self.position, power).max(0).unsigned_abs();
                    let count = counts.entry(power).or_default();
                    *count -= usize::from(read.order().is_some());
                    let left = due.saturating_sub(*count);
                    orders.resize(
                        number.map_or(left, |it| left.min(it.into())),
                        (power, Order::Waive),
                    );
                    *count += orders.len().max(usize::from(read.order().is_some()));
                }
                _ => {}
            }
            if orders.is_empty() {
                draft.given.now.push(read);
            }
            for (power, order) in orders {
                draft.given.now.push(ReadOrder::legal(
                    self.variant,
                    power,
                    order,
                    &item.text,
                    item.span,
                ));
            }
            draft.sources.resize(draft.given.now.len(), item);
        }
    }

    /// Words that were not taken may have been meant, if they are the only order for their unit. And a
    /// province's name beside whole orders is more likely a signature than a build.
    pub(super) fn warn_of_unordered_units(&self, draft: &mut Draft) {
        let mut ordered = ordered_units(&draft.given.now);
        let pairs = draft.given.now.iter().zip(&draft.sources);
        let in_full: HashSet<_> = pairs
            .filter(|(read, item)| read.intent == Intent::Order && item.shape != Shape::Place)
            .map(|(read, _)| read.reading.power)
            .collect();
        for (read, item) in draft.given.now.iter_mut().zip(&draft.sources) {
            if item.shape == Shape::Place
                && read.intent == Intent::Order
                && in_full.contains(&read.reading.power)
            {
                read.set_aside(
                    "a province's name is no order by itself",
                    "if it is meant, name its unit too",
                );
            }
            let Standing::Doubtful(reason) = item.standing else { continue };
            let mut meant = None;
            if item.shape == Shape::Prose {
                let parser = Parser::new(self.variant, &item.text);
                let mut within =
                    parser.orders_within().map(|bytes| self.read_text(item, &item.text[bytes]));
                meant = within.find(|it| it.order().is_some());
            } else if item.shape == Shape::Order {
                meant = Some(self.read_item(item)).filter(|it| it.order().is_some());
            }
            if let Some(mut meant) = meant
                && meant.reading.subject.is_some_and(|at| ordered.insert(at))
            {
                meant.text.clone_from(&item.text);
                meant.set_aside(
                    &format!("this order is not taken, since {reason}"),
                    "if it is meant, send it by itself",
                );
                *read = meant;
            }
        }
    }
}

/// The provinces of the units to which an order was given, legal or not.
fn ordered_units(given: &[ReadOrder]) -> HashSet<Province> {
    given.iter().filter_map(|read| read.reading.subject).collect()
}
