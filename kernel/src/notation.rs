//! Every conversion between a game's types and the names that people and files use.

use std::error::Error;
use std::fmt::{Debug, Display};

use serde::{Serialize, de::DeserializeOwned};

use crate::text::is_same_name;
use crate::{
    Diagnostic, DiagnosticKind, LaterOrder, Rules, Seat, SheetOrders, Span, SubmittedOrder,
};

/// Seats, phases, orders, throws, states and the rules themselves, by name. With it a game can be
/// kept as a [`Record`](crate::Record), and played by [agents](crate::Agent).
///
/// A `write_` method gives the standard spelling, and the `parse_` method takes just that back, as a
/// file has it. A `read_` method takes whatever a person might write.
pub trait Notation: Rules {
    /// The game's name in files, such as `diplomacy`.
    const GAME: &str;

    /// A state by name, not yet checked.
    type Setup: Serialize + DeserializeOwned;
    /// Why a setup is no possible state.
    type SetupError: Debug + Display;
    /// What a game file keeps of the rules besides the variant's files.
    type Options: Serialize + DeserializeOwned;

    /// The variant's name.
    fn variant_name(&self) -> &str {
        Self::GAME
    }

    /// The texts of the variant's files, and the options.
    fn store(&self) -> (&[String], Self::Options);

    /// The rules that were [stored](Notation::store).
    fn restore(texts: &[String], options: Self::Options) -> Result<Self, Box<dyn Error>>;

    /// The earliest format of game file that can hold these [options](Notation::store).
    fn earliest_format(&self) -> u32 {
        1
    }

    /// The SVG of the designer's map, if these rules hold it. A game file keeps it with the variant.
    fn held_map(&self) -> Option<&str> {
        None
    }

    /// Holds this map from now on, or none. A game that is not drawn on maps does nothing.
    fn hold_map(&mut self, _svg: Option<&str>) {}

    /// A state by name.
    fn write_state(&self, state: &Self::State) -> Self::Setup;

    /// The state that a setup describes.
    fn read_state(&self, setup: &Self::Setup) -> Result<Self::State, Self::SetupError>;

    /// A seat's name, as files have it.
    fn seat_name(&self, seat: Seat) -> String {
        format!("P{}", seat.index() + 1)
    }

    /// The seat with this name, however it is spelt.
    fn find_seat(&self, name: &str) -> Option<Seat> {
        self.seats().iter().find(|&seat| is_same_name(&self.seat_name(seat), name))
    }

    /// A phase in short.
    fn write_phase(&self, phase: &Self::Phase) -> String {
        format!("{phase:?}")
    }

    /// The phase that has exactly this short name. Only a game with [`LaterOrder`]s needs it.
    fn parse_phase(&self, _text: &str) -> Option<Self::Phase> {
        None
    }

    /// Whether somebody who writes `name` means this phase, perhaps among others.
    fn is_phase(&self, phase: &Self::Phase, name: &str) -> bool {
        is_same_name(&self.write_phase(phase), name)
    }

    /// An order in the standard spelling.
    fn write_order(&self, order: &Self::Order) -> String;

    /// The order, legal or not, that has exactly this standard spelling.
    fn parse_order(&self, state: &Self::State, seat: Seat, text: &str) -> Option<Self::Order> {
        self.read_order(state, seat, text).ok()
    }

    /// The order that a seat means by `text`. It is an error if that is none, or might be several.
    fn read_order(
        &self,
        state: &Self::State,
        seat: Seat,
        text: &str,
    ) -> Result<Self::Order, Diagnostic>;

    /// Cuts free text into orders, and reads each for the seat whose it is. Those under no name are
    /// `author`'s, or else the game's best guess. By default, orders stand a line or a semicolon
    /// apart, each after any `NAME:`.
    ///
    /// # Errors
    ///
    /// If the text as a whole does not suit the state, as when it is for another phase.
    fn read_sheet(
        &self,
        state: &Self::State,
        author: Option<Seat>,
        text: &str,
    ) -> Result<SheetOrders<Self>, Diagnostic> {
        let mut sheet = Vec::new();
        for (span, piece) in Span::split(text) {
            let (seat, words) = match piece.split_once(':') {
                Some((name, rest)) if let Some(seat) = self.find_seat(name) => (Some(seat), rest),
                _ => (author, piece),
            };
            let words = words.trim();
            let span = Span::of_slice(piece, words).within(span);
            let order = match seat {
                Some(seat) => self.read_order(state, seat, words),
                None => Err(crate::submitted::no_author(Span::whole(words))),
            };
            sheet.push((seat, SubmittedOrder::new(words, span, order)));
        }
        Ok(sheet.into())
    }

    /// A refusal in words, with the rule, its figures and a way out.
    fn explain_refusal(
        &self,
        _state: &Self::State,
        _seat: Seat,
        order: &Self::Order,
        refusal: &Self::Refusal,
    ) -> Diagnostic {
        let span = Span::whole(&self.write_order(order));
        Diagnostic::new(DiagnosticKind::Illegal, span, refusal.to_string(), "give a legal order")
    }

    /// Whether a seat's later order takes the place of an earlier one that is still pending.
    fn replaces(&self, _later: &Self::Order, _earlier: &Self::Order) -> bool {
        true
    }

    /// Whether these legal orders leave no room for any other, and so replace all the seat's earlier
    /// ones.
    fn is_whole_answer(&self, _state: &Self::State, _seat: Seat, _orders: &[Self::Order]) -> bool {
        false
    }

    /// Whether an order that is sent ahead takes the place of one from an earlier message.
    fn replaces_later_order(&self, new: &LaterOrder<Self>, old: &LaterOrder<Self>) -> bool {
        new.phase == old.phase
    }

    /// Whether `name` is that of what the order is for, such as a unit or its place.
    fn is_for(&self, _order: &Self::Order, _name: &str) -> bool {
        false
    }

    /// What everybody may see of the lines that a seat wrote in `state`, once they are judged. By
    /// default those are the lines that were read as orders, in their standard spelling.
    fn public_orders(
        &self,
        _state: &Self::State,
        _seat: Seat,
        lines: &[SubmittedOrder<Self>],
    ) -> Vec<SubmittedOrder<Self>> {
        let mut public = Vec::new();
        for line in lines {
            if let Some(order) = &line.order {
                public.push(SubmittedOrder { text: self.write_order(order), ..line.clone() });
            }
        }
        public
    }

    /// A throw or a draw in the standard spelling.
    fn write_chance(&self, chance: &Self::Chance) -> String;

    /// The throw or draw that has exactly this standard spelling.
    fn parse_chance(&self, text: &str) -> Option<Self::Chance>;

    /// The throw or draw that a person at a table means. The error says why the words fit none, or
    /// several.
    fn read_chance(&self, _state: &Self::State, text: &str) -> Result<Self::Chance, String> {
        self.parse_chance(text).ok_or_else(|| "this game has no such throw or draw".to_owned())
    }
}
