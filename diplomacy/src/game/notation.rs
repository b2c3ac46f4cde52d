//! A [`Variant`] as the kernel's [`Notation`].

use std::convert::Infallible;
use std::error::Error;

use boardjudge_kernel::{Diagnostic, LaterOrder, Notation, SheetOrders, Span};
use serde::{Deserialize, Serialize};

use crate::report::{Author, public_orders};
use crate::text::{Explainer, read_standard_list};
use crate::{
    Order, Phase, PhaseKind, Position, Power, Refusal, Setup, SetupError, Sheet, SubmittedOrder,
    Variant,
};

/// What a game file keeps of a variant besides its text.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredOptions {
    rulebook: String,
    /// The powers that play, if some are left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    powers: Option<Vec<String>>,
}

impl Notation for Variant {
    const GAME: &str = "diplomacy";

    type Setup = Setup;
    type SetupError = SetupError;
    type Options = StoredOptions;

    fn variant_name(&self) -> &str {
        self.name()
    }

    fn store(&self) -> (&[String], StoredOptions) {
        let rulebook = self.rulebook().name().to_owned();
        (self.texts(), StoredOptions { rulebook, powers: self.chosen_powers() })
    }

    fn restore(texts: &[String], options: StoredOptions) -> Result<Variant, Box<dyn Error>> {
        let rulebook = options.rulebook.parse()?;
        let variant = Variant::from_texts(texts)?.with_rulebook(rulebook);
        Ok(match options.powers {
            Some(powers) => variant.with_powers(powers)?,
            None => variant,
        })
    }

    fn earliest_format(&self) -> u32 {
        if self.chosen_powers().is_some() { 2 } else { 1 }
    }

    fn held_map(&self) -> Option<&str> {
        self.held_map.as_deref()
    }

    fn hold_map(&mut self, svg: Option<&str>) {
        self.held_map = svg.map(Into::into);
    }

    fn write_state(&self, position: &Position) -> Setup {
        self.setup(position)
    }

    fn read_state(&self, setup: &Setup) -> Result<Position, SetupError> {
        self.position(setup)
    }

    fn seat_name(&self, power: Power) -> String {
        self.power_code(power)
    }

    fn find_seat(&self, name: &str) -> Option<Power> {
        self.power(name)
    }

    fn write_phase(&self, phase: &Phase) -> String {
        phase.code()
    }

    fn parse_phase(&self, text: &str) -> Option<Phase> {
        text.parse().ok()
    }

    fn is_phase(&self, phase: &Phase, name: &str) -> bool {
        self.read_phase(name) == Ok(*phase)
    }

    fn write_order(&self, order: &Order) -> String {
        self.map().write_order(*order)
    }

    fn parse_order(&self, _: &Position, _: Power, text: &str) -> Option<Order> {
        self.map().parse_order(text)
    }

    fn read_order(
        &self,
        position: &Position,
        power: Power,
        text: &str,
    ) -> Result<Order, Diagnostic> {
        Variant::read_order(self, position, power, text)
    }

    fn read_sheet(
        &self,
        position: &Position,
        author: Option<Power>,
        text: &str,
    ) -> Result<SheetOrders<Variant>, Diagnostic> {
        if let Some(orders) = read_standard_list(self, position, author, text) {
            return Ok(orders.into());
        }
        let author = author.map_or(Author::Unnamed, Author::Power);
        match Sheet::read_orders(self, position, text, author) {
            Ok(given) => Ok(given.to_submitted()),
            Err(error) => Err(error.diagnostics()[0].clone()),
        }
    }

    fn explain_refusal(
        &self,
        position: &Position,
        power: Power,
        order: &Order,
        refusal: &Refusal,
    ) -> Diagnostic {
        let span = Span::whole(&self.map().write_order(*order));
        Explainer::new(self, position, Some(power), *refusal).diagnostic(*order, span)
    }

    /// A unit has one order. A waiver is the default, and yields to anything.
    fn replaces(&self, later: &Order, earlier: &Order) -> bool {
        earlier.province().is_none_or(|at| later.province() == Some(at))
    }

    /// Builds and removals have no unit in common with the ones that they are meant to replace.
    fn is_whole_answer(&self, position: &Position, power: Power, orders: &[Order]) -> bool {
        position.phase().kind() == PhaseKind::Adjustment
            && !orders.is_empty()
            && orders.len() >= self.adjustments_due(position, power).unsigned_abs()
    }

    /// A unit has one list of retreats, and a power has one list of builds and one of removals.
    fn replaces_later_order(&self, new: &LaterOrder<Variant>, old: &LaterOrder<Variant>) -> bool {
        let subject = |later: &LaterOrder<Variant>| {
            let first = later.choices.first().copied();
            if later.phase.kind() == PhaseKind::Retreat {
                (first.and_then(Order::province), false)
            } else {
                (None, matches!(first, Some(Order::Disband { .. })))
            }
        };
        new.phase == old.phase && subject(new) == subject(old)
    }

    fn is_for(&self, order: &Order, name: &str) -> bool {
        order.unit().is_some_and(|unit| self.parse_place(name) == Ok(unit.province()))
    }

    fn public_orders(
        &self,
        position: &Position,
        power: Power,
        lines: &[SubmittedOrder],
    ) -> Vec<SubmittedOrder> {
        public_orders(self, position, power, lines)
    }

    fn write_chance(&self, chance: &Infallible) -> String {
        match *chance {}
    }

    fn parse_chance(&self, _: &str) -> Option<Infallible> {
        None
    }

    fn read_chance(&self, _: &Position, _: &str) -> Result<Infallible, String> {
        Err("this game has no dice or cards".to_owned())
    }
}
