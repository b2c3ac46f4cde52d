//! The items of a document, read against the board.

use std::collections::{HashMap, HashSet};

use boardjudge_kernel::{Diagnostic, DiagnosticKind, LaterOrder, Notation, SheetOrders};

use super::{choices, phases};
use crate::moderation::adjustments_due;
use crate::report::{Author, Intent, ReadOrder};
use crate::rules::check;
use crate::text::Reading;
use crate::text::document::{Heading, Item, Revision, Shape, Standing};
use crate::text::grammar::{Role, Verb};
use crate::text::parser::Parser;
use crate::{Order, PhaseKind, Position, Power, Province, Variant};

/// All that a text gives.
#[derive(Debug, Default)]
pub(crate) struct Given {
    /// The orders for the present phase, and the talk around them.
    pub now: Vec<ReadOrder>,
    pub later: Vec<(Power, LaterOrder<Variant>)>,
}

impl Given {
    pub fn to_submitted(&self) -> SheetOrders<Variant> {
        let now = self.now.iter().map(ReadOrder::to_submitted).collect();
        SheetOrders { now, later: self.later.clone() }
    }
}

pub(super) struct Reader<'a> {
    pub variant: &'a Variant,
    pub position: &'a Position,
    /// Whose the orders under no name are.
    pub author: Author<'a>,
    /// Whether there is a game to keep the orders for later phases.
    pub keeps_later: bool,
}

/// What has been read, with the item that each order came from.
#[derive(Default)]
struct Draft<'d> {
    given: Given,
    sources: Vec<&'d Item>,
    later_sources: Vec<&'d Item>,
}

impl Reader<'_> {
    pub fn read<'d>(&self, items: impl Iterator<Item = &'d Item>) -> Given {
        let mut draft = Draft::default();
        let mut list = None;
        for item in items {
            match item.standing {
                Standing::Order => self.add_order(&mut draft.given, item, &mut list),
                Standing::Cancelled => draft.given.now.push(self.read_item(item)),
                Standing::Conditional => {
                    let mut read = self.read_item(item);
                    let suggestion =
                        "the judge takes no conditions, so send one order for each unit";
                    read.set_aside("it depends on a condition", suggestion);
                    draft.given.now.push(read);
                }
                Standing::Listed { follows_orders: false, .. } => {}
                Standing::Doubtful(_)
                | Standing::Talk
                | Standing::Closing(_)
                | Standing::Listed { .. } => {
                    let power = self.author_of(item);
                    draft.given.now.push(ReadOrder::talk(
                        self.variant,
                        power,
                        &item.text,
                        item.span,
                    ));
                }
            }
            draft.sources.resize(draft.given.now.len(), item);
            draft.later_sources.resize(draft.given.later.len(), item);
        }
        self.read_supports_in_place(&mut draft);
        set_other_writers_aside(&mut draft);
        self.apply_revisions(&mut draft);
        self.apply_revisions_to_later(&mut draft);
        self.spell_out_collectives(&mut draft);
        self.warn_of_unordered_units(&mut draft);
        draft.given
    }

    pub(super) fn author_of(&self, item: &Item) -> Option<Power> {
        match item.byline.or(self.author) {
            Author::Power(power) => Some(power),
            Author::Unknown(_) | Author::Unnamed => None,
        }
    }

    pub(super) fn read_item(&self, item: &Item) -> ReadOrder {
        self.read_text(item, &item.text)
    }

    fn read_text(&self, item: &Item, text: &str) -> ReadOrder {
        let place = Some((item.span, item.lists_removals));
        ReadOrder::read(self.variant, self.position, item.byline.or(self.author), text, place)
    }

    /// `list` is the line and the implied heading of the last order that had one.
    fn add_order(&self, given: &mut Given, item: &Item, list: &mut Option<(usize, Heading)>) {
        let present = self.position.phase();
        let mut phase = phases::of_item(self.variant, item, present);
        let mut read = self.read_item(item);
        if phase == present && read.order().is_none() && self.keeps_later {
            let in_list =
                list.filter(|&(line, _)| line == item.span.line && item.shape == Shape::Unit);
            if let Some(heading) = self.implied_heading(item).or(in_list.map(|(_, it)| it)) {
                *list = Some((item.span.line, heading));
                phase = phases::under_heading(self.variant, present, heading);
            }
        }
        // In a retreat phase, a unit that stands on the board can only be removed in the winter.
        if present.kind() == PhaseKind::Retreat
            && phase == present
            && item.lists_removals
            && (item.heading == Some(Heading::Removals)
                || list.is_some_and(|it| it.0 == item.span.line))
            && read.reading.subject.is_some_and(|at| self.position.dislodged_from(at).is_none())
        {
            phase = phases::under_heading(self.variant, present, Heading::Adjustments);
        }
        if item.shape == Shape::Place && present.kind() == PhaseKind::Movement && phase == present {
            read.pass_over();
        }
        if phase != present {
            return self.add_for_phase(given, item, phase);
        }
        if let Some((power, order)) = self.first_choice(given, item) {
            read = ReadOrder::legal(self.variant, power, order, &item.text, item.span);
        }
        given.now.push(read);
        self.add_retreat_note(given, item);
    }

    /// The first that is legal in a list of retreats or adjustments for the present phase.
    fn first_choice(&self, given: &Given, item: &Item) -> Option<(Power, Order)> {
        let Reader { variant, position, .. } = *self;
        let author = self.author_of(item);
        let (power, choices) = match position.phase().kind() {
            _ if matches!(item.byline.or(self.author), Author::Unknown(_)) => return None,
            PhaseKind::Movement => return None,
            PhaseKind::Retreat => {
                let mut own = position.dislodged().filter(|&(owner, _)| Some(owner) == author);
                let only_unit = own.next().filter(|_| own.next().is_none());
                let list = choices::retreats(variant, position, &item.text, only_unit).ok()?;
                let is_list =
                    list.choices.len() + list.faults.len() > 1 || item.shape == Shape::Retreats;
                (author.unwrap_or(list.power), Some(list.choices).filter(|_| is_list)?)
            }
            PhaseKind::Adjustment => {
                let list = choices::adjustments(variant, &item.text, item.lists_removals);
                // "or" may begin a remark that takes the order back.
                let is_unreadable = |it: &Diagnostic| it.kind == DiagnosticKind::Unreadable;
                if list.len() < 2 || list.iter().any(|it| it.as_ref().is_err_and(is_unreadable)) {
                    return None;
                }
                let choices: Vec<_> = list.into_iter().flatten().collect();
                let at = choices.first()?.province()?;
                (author.or(position.occupier(at)).or(position.owner(at))?, choices)
            }
        };
        let is_taken = |order: &Order| {
            let recent = given.now.iter().rev().take(64).filter_map(ReadOrder::order);
            position.phase().kind() == PhaseKind::Adjustment
                && order.province().is_some()
                && recent.into_iter().any(|(_, earlier)| earlier.province() == order.province())
        };
        let legal = choices.into_iter().filter_map(|it| check(variant, position, power, it).ok());
        Some((power, legal.into_iter().find(|order| !is_taken(order))?))
    }

    /// Some programs write a support to hold as `A Bud S A Vie - Vie`. That is not what is meant if
    /// Vienna is itself ordered to Vienna (DATC 6.A.5).
    fn read_supports_in_place(&self, draft: &mut Draft) {
        let mut supports = Vec::new();
        let mut moves_to_itself = HashSet::new();
        for (index, read) in draft.given.now.iter().enumerate() {
            if read.intent != Intent::Order || read.reading.refusal.is_none() {
                continue;
            }
            let text =
                crate::text::OrderWords::of(self.variant, &read.text).map_or("", |it| it.text);
            let parser = Parser::new(self.variant, text);
            for phrase in parser.sentences() {
                let place = |role| {
                    super::position::sole_place(&parser, phrase.mention(role))
                        .map(|it| it.province())
                };
                let Some(to) = place(Role::Destination) else { continue };
                if phrase.verb == Verb::Move && place(Role::Subject) == Some(to) {
                    moves_to_itself.insert(to);
                } else if phrase.verb == Verb::SupportMove
                    && place(Role::Object) == Some(to)
                    && let Some(name) = parser.bytes(phrase.mention(Role::Object))
                {
                    supports.push((index, to, text[..name.end].to_owned()));
                }
            }
        }
        for (index, supported, text) in supports {
            let reading = self.read_text(draft.sources[index], &text).reading;
            if reading.order.is_ok() && !moves_to_itself.contains(&supported) {
                draft.given.now[index].reading = reading;
            }
        }
    }

    /// Passes over each order that a later part of the text replaces or cancels.
    fn apply_revisions(&self, draft: &mut Draft) {
        let Draft { given: Given { now, .. }, sources, .. } = draft;
        let mut by_unit: HashMap<(Power, Province), Vec<usize>> = HashMap::new();
        for index in 0..now.len() {
            let Reading { power, subject, .. } = now[index].reading;
            let order = now[index].order();
            let earlier = power.zip(subject).map(|unit| by_unit.entry(unit).or_default());
            if sources[index].standing == Standing::Cancelled {
                let cancelled =
                    earlier.and_then(|it| it.pop_if(|&mut last| now[last].order() == order));
                match cancelled {
                    Some(cancelled) => now[cancelled].pass_over(),
                    None if order.is_some() && !is_replaced(sources, index) => {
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
                let new = sources[index].revision;
                let old = earlier.first().map_or(new, |&first| sources[first].revision);
                let follows_sentence = new.writer == old.writer && new.sentences > old.sentences;
                if order.is_some() && (new.replaces(old) || follows_sentence) {
                    for replaced in earlier.drain(..) {
                        // Nothing says that the writer meant to change it, so that is worth a warning.
                        if new.replaces(old)
                            || now[replaced].order().is_none_or(|it| Some(it) == order)
                        {
                            now[replaced].pass_over();
                        } else {
                            let message = format!(
                                "line {} gives this unit another order",
                                sources[index].span.line
                            );
                            now[replaced].set_aside(&message, "the later one counts");
                        }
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
                || new.len() >= adjustments_due(self.variant, self.position, power).unsigned_abs()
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

    /// Turns `All units hold` and `Waive both` into one order for each unit or build that has none.
    fn spell_out_collectives(&self, draft: &mut Draft) {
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
                        adjustments_due(self.variant, self.position, power).max(0).unsigned_abs();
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
    fn warn_of_unordered_units(&self, draft: &mut Draft) {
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

/// The provinces of the units to which an order was given, legal or not.
fn ordered_units(given: &[ReadOrder]) -> HashSet<Province> {
    given.iter().filter_map(|read| read.reading.subject).collect()
}

/// A text that is all talk must not pass for a wish to order nothing.
pub(super) fn refuse_if_all_talk(given: &mut [ReadOrder]) {
    if given.iter().all(|read| read.intent == Intent::Talk)
        && let Some(first) = given.first_mut()
    {
        first.refuse_as_no_order();
    }
}
