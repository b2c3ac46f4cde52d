//! Retreats and adjustments in order of preference, which are usually sent before their phase.

use boardjudge_kernel::{Diagnostic, DiagnosticKind, LaterOrder, Span};

use super::choices::{self, Retreats};
use super::orders::{Given, Reader};
use super::phases::{is_coming, under_heading};
use super::position::no_owner;
use crate::report::{Author, ReadOrder};
use crate::rules::check;
use crate::text::document::{Heading, Item, Shape, Words, is_standard, tells_retreats};
use crate::text::remark::split_verdict;
use crate::{Order, Phase, PhaseKind, Power, SetupError, Unit};

/// How many earlier lines are searched for a power's other orders.
const MAX_LOOK_BACK: usize = 64;

impl Reader<'_> {
    /// The first that is legal in a list of retreats or adjustments for the present phase.
    pub(super) fn first_choice(&self, given: &Given, item: &Item) -> Option<(Power, Order)> {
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
                (
                    author
                        .or(position.occupier(at))
                        .or_else(|| self.variant.builder_in(position, at))?,
                    choices,
                )
            }
        };
        let is_taken = |order: &Order| {
            let recent = given.now.iter().rev().take(MAX_LOOK_BACK).filter_map(ReadOrder::order);
            position.phase().kind() == PhaseKind::Adjustment
                && order.province().is_some()
                && recent.into_iter().any(|(_, earlier)| earlier.province() == order.province())
        };
        let legal = choices.into_iter().filter_map(|it| check(variant, position, power, it).ok());
        Some((power, legal.into_iter().find(|order| !is_taken(order))?))
    }

    /// The heading under which an order belongs by its own words, if it is none for the present phase.
    pub(super) fn implied_heading(&self, item: &Item) -> Option<Heading> {
        let words = Words::of(&item.text);
        let kind = self.position.phase().kind();
        let is_retreat = item.shape == Shape::Retreats
            || words.have("RETREAT|RETREATS|R|OTB|DISLODGED|ELSE DISBAND|OR DISBAND|OFF THE BOARD");
        if kind == PhaseKind::Adjustment {
            None
        } else if words.have("BUILD|BUILDS|WAIVE")
            || (item.shape == Shape::Order && words.end_with("B"))
        {
            Some(Heading::Adjustments)
        } else if words.have("REMOVE|REMOVES") {
            Some(Heading::Removals)
        } else {
            (kind == PhaseKind::Movement && is_retreat).then_some(Heading::Retreats)
        }
    }

    /// Whether the moves go on below a list of retreats or builds, with no heading to say so.
    pub(super) fn resumes_moves(&self, given: &Given, item: &Item, read: &ReadOrder) -> bool {
        let present = self.position.phase();
        let is_titled_now = item.title.is_none_or(|(phase, _)| phase == present);
        let Some((_, order)) = read.order() else { return false };
        if !self.keeps_later || present.kind() != PhaseKind::Movement || !is_titled_now {
            return false;
        }
        let could_be_retreat =
            item.heading == Some(Heading::Retreats) && matches!(order, Order::Move { .. });
        let mut above =
            given.now.iter().rev().take(MAX_LOOK_BACK).filter_map(ReadOrder::order).peekable();
        let follows_moves = above.peek().is_some();
        let is_unordered = above.all(|(_, earlier)| earlier.province() != order.province());
        follows_moves && is_unordered && (item.is_below_list || !could_be_retreat)
    }

    /// Takes an order for another phase than the present one.
    pub(super) fn add_for_phase(&self, given: &mut Given, item: &Item, phase: Phase) {
        let present = self.position.phase();
        let result = if !self.keeps_later || !is_coming(self.variant, phase, present) {
            let [phase, present] = [phase, present].map(|it| self.variant.phase_name(it));
            let message = format!("it is for {phase}, and not for {present}");
            let suggestion = "send it when its phase comes, or put `Orders:` above it";
            Err(Diagnostic::new(
                DiagnosticKind::Illegal,
                Span::whole(&item.text),
                message,
                suggestion,
            ))
        } else if phase.kind() == PhaseKind::Retreat {
            self.add_retreats(given, item, &item.text)
        } else {
            self.add_adjustment(given, item, phase)
        };
        if let Err(fault) = result {
            given.now.push(self.refused(item, &fault));
        }
    }

    /// Takes the retreats in `A Tyr H (if dislodged, retreat to Ven)`, whose order is the last that was given.
    pub(super) fn add_retreat_note(&self, given: &mut Given, item: &Item) {
        if self.keeps_later
            && self.position.phase().kind() == PhaseKind::Movement
            && !is_standard(self.variant, &item.text)
            && let Some((_, note)) = split_verdict(self.variant, &item.text)
            && tells_retreats(&Words::of(note))
            && let Err(fault) = self.add_retreats(given, item, note)
        {
            given.now.push(self.refused(item, &fault));
        }
    }

    fn add_retreats(&self, given: &mut Given, item: &Item, text: &str) -> Result<(), Diagnostic> {
        let Retreats { power, choices, faults } =
            choices::retreats(self.variant, self.position, text, self.last_unit(given))?;
        if self.author_of(item).is_some_and(|author| author != power) {
            let message = format!("that unit is {}", self.variant.power_adjective(power));
            let suggestion = "list retreats only for your own units";
            return Err(Diagnostic::new(
                DiagnosticKind::Illegal,
                Span::whole(text),
                message,
                suggestion,
            ));
        }
        given.now.extend(faults.iter().map(|fault| self.refused(item, fault)));
        let phase = under_heading(self.variant, self.position.phase(), Heading::Retreats);
        self.add_later(given, item, power, (phase, choices))
    }

    /// The unit of the order just above, of which "it" is said.
    fn last_unit(&self, given: &Given) -> Option<(Power, Unit)> {
        let at = given.now.iter().rev().take(3).find_map(|read| read.reading.subject)?;
        self.position.occupant(at)
    }

    fn add_adjustment(
        &self,
        given: &mut Given,
        item: &Item,
        phase: Phase,
    ) -> Result<(), Diagnostic> {
        let list = if let Shape::Waivers(_) = item.shape {
            vec![Ok(Order::Waive)]
        } else {
            choices::adjustments(self.variant, &item.text, item.lists_removals)
        };
        let mut choices = Vec::new();
        for choice in list {
            match choice {
                Ok(order) => choices.push(order),
                Err(fault) => given.now.push(self.refused(item, &fault)),
            }
        }
        if choices.is_empty() {
            return Ok(());
        }
        let last_writer =
            || given.now.iter().rev().take(MAX_LOOK_BACK).find_map(|read| Some(read.order()?.0));
        let owner = || {
            let at = choices[0].province()?;
            let is_build = matches!(choices[0], Order::Build { .. });
            if is_build { self.variant.map().home(at) } else { self.position.occupier(at) }
        };
        let power = self.author_of(item).or_else(owner).or_else(last_writer);
        let power = power.ok_or_else(|| no_owner(item).at(Span::whole(&item.text)))?;
        self.add_later(given, item, power, (phase, choices))
    }

    fn add_later(
        &self,
        given: &mut Given,
        item: &Item,
        power: Power,
        (phase, choices): (Phase, Vec<Order>),
    ) -> Result<(), Diagnostic> {
        if let Author::Unknown(name) = item.byline.or(self.author) {
            return Err(SetupError::unknown_power(self.variant, name).at(Span::whole(&item.text)));
        }
        given
            .later
            .push((power, LaterOrder { text: item.text.clone(), span: item.span, phase, choices }));
        Ok(())
    }

    fn refused(&self, item: &Item, fault: &Diagnostic) -> ReadOrder {
        let mut read = self.read_item(item);
        read.set_aside(&fault.message, &fault.suggestion);
        read
    }
}
