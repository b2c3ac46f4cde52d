//! The items of a document, read against the board.

use std::collections::HashSet;

use boardjudge_kernel::{LaterOrder, SheetOrders};

use super::phases;
use super::position::sole_place;
use crate::report::{Author, Intent, ReadOrder};
use crate::rules::fog::as_seen;
use crate::text::OrderWords;
use crate::text::document::{Heading, Item, Shape, Standing};
use crate::text::grammar::{Role, Verb};
use crate::text::parser::Parser;
use crate::{PhaseKind, Position, Power, Variant};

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
pub(super) struct Draft<'d> {
    pub given: Given,
    pub sources: Vec<&'d Item>,
    pub later_sources: Vec<&'d Item>,
}

impl Reader<'_> {
    pub fn read<'d>(&self, items: impl Iterator<Item = &'d Item>) -> Given {
        let mut draft = Draft::default();
        let mut list = None;
        for item in items {
            match item.standing {
                Standing::Order => {
                    // Under fog, a fault in a list of retreats must not tell of an unseen unit either.
                    let position = &*as_seen(self.variant, self.position, self.author_of(item));
                    Reader { position, ..*self }.add_order(&mut draft.given, item, &mut list);
                }
                Standing::Cancelled => draft.given.now.push(self.read_cancelled(item)),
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
        self.apply_revisions(&mut draft);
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

    pub(super) fn read_text(&self, item: &Item, text: &str) -> ReadOrder {
        let place = Some((item.span, item.lists_removals));
        ReadOrder::read(self.variant, self.position, item.byline.or(self.author), text, place)
    }

    /// `list` is the line and the implied heading of the last order that had one.
    fn add_order(&self, given: &mut Given, item: &Item, list: &mut Option<(usize, Heading)>) {
        let present = self.position.phase();
        let mut phase = phases::of_item(self.variant, item, present);
        let mut read = self.read_item(item);
        if self.resumes_moves(given, item, &read) {
            phase = present;
        }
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

    /// Some programs write a support to hold as `A Bud S A Vie - Vie`. That is not what is meant if
    /// Vienna is itself ordered to Vienna (DATC 6.A.5). Under fog, another power's misorder is a secret
    /// and so does not count.
    fn read_supports_in_place(&self, draft: &mut Draft) {
        let mut supports = Vec::new();
        let mut moves_to_itself = HashSet::new();
        for (index, read) in draft.given.now.iter().enumerate() {
            if read.intent != Intent::Order || read.reading.refusal.is_none() {
                continue;
            }
            let viewer = read.reading.power.filter(|_| self.variant.has_fog());
            let text = OrderWords::of(self.variant, &read.text).map_or("", |it| it.text);
            let parser = Parser::new(self.variant, text);
            for phrase in parser.sentences_or_fragments() {
                let place =
                    |role| sole_place(&parser, phrase.mention(role)).map(|it| it.province());
                let Some(to) = place(Role::Destination) else { continue };
                if phrase.verb == Verb::Move && place(Role::Subject) == Some(to) {
                    moves_to_itself.insert((viewer, to));
                } else if phrase.verb == Verb::SupportMove
                    && place(Role::Object) == Some(to)
                    && let Some(name) = parser.bytes(phrase.mention(Role::Object))
                {
                    supports.push((index, (viewer, to), text[..name.end].to_owned()));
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
}

/// A text that is all talk must not pass for a wish to order nothing.
pub(super) fn refuse_if_all_talk(given: &mut [ReadOrder]) {
    if given.iter().all(|read| read.intent == Intent::Talk)
        && let Some(first) = given.first_mut()
    {
        first.refuse_as_no_order();
    }
}
