//! Diplomacy under the kernel's runner and in its game files.

use std::convert::Infallible;

use boardjudge_kernel::record::{Archive, RecordError, Written};
use boardjudge_kernel::{Contest, Diagnostic, Notation, Seats, Span, Typed};
use serde::{Deserialize, Serialize};

use crate::report::{Author, Submission, public_orders};
use crate::text::Reading;
use crate::{Order, Phase, Position, Power, Refusal, Rulebook, Setup, SetupError, Sheet, Variant};

impl Contest for Variant {
    type Alarms = ();

    fn seats(&self) -> Seats {
        self.players()
    }

    fn seat_name(&self, power: Power) -> String {
        self.power_code(power)
    }

    fn find_seat(&self, name: &str) -> Option<Power> {
        self.power(name)
    }

    fn score(&self, position: &Position, power: Power) -> f64 {
        position.centres_of(power).count() as f64
    }

    fn read_sheet(
        &self,
        position: &Position,
        author: Option<Power>,
        text: &str,
    ) -> Result<Vec<Typed<Order>>, Diagnostic> {
        let submissions =
            Sheet::read_orders(self, position, text, author.map_or(Author::Unnamed, Author::Power))
                .map_err(|error| error.diagnostics()[0].clone())?;
        Ok(submissions
            .into_iter()
            .map(|Submission { text, reading, .. }| Typed::new(reading.power, text, reading.order))
            .collect())
    }

    fn explain(
        &self,
        position: &Position,
        power: Power,
        order: &Order,
        refusal: &Refusal,
    ) -> Diagnostic {
        let span = Span::whole(&self.map().write_order(*order));
        Reading::explain(self, position, Some(power), *order, *refusal, span)
    }
}

/// What a game file keeps of a variant besides its text.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredOptions {
    rulebook: String,
}

impl Archive for Variant {
    const GAME: &str = "diplomacy";

    type Options = StoredOptions;

    fn variant_name(&self) -> &str {
        self.name()
    }

    fn store(&self) -> (&[String], StoredOptions) {
        (self.texts(), StoredOptions { rulebook: self.rulebook().name().to_owned() })
    }

    fn restore(texts: &[String], options: StoredOptions) -> Result<Variant, RecordError> {
        let rulebook = options.rulebook.parse::<Rulebook>().map_err(RecordError::new)?;
        Variant::from_texts(texts)
            .map(|variant| variant.with_rulebook(rulebook))
            .map_err(RecordError::new)
    }

    fn write_phase(&self, phase: &Phase) -> String {
        phase.code()
    }

    fn is_phase(&self, phase: &Phase, name: &str) -> bool {
        name.parse() == Ok(*phase)
    }

    /// A year is complete once its centres are counted.
    fn completed(&self, position: &Position) -> u32 {
        self.calendar().last_winter(position.phase())
    }

    fn parse_order(&self, _: &Position, _: Power, text: &str) -> Option<Order> {
        self.map().parse_order(text)
    }

    /// A unit has one order. A waiver is the default, and yields to anything.
    fn replaces(&self, later: &Order, earlier: &Order) -> bool {
        earlier.unit().is_none_or(|earlier| {
            later.unit().is_some_and(|later| later.province() == earlier.province())
        })
    }

    fn is_for(&self, order: &Order, name: &str) -> bool {
        order.unit().is_some_and(|unit| self.map().parse_place(name) == Ok(unit.province()))
    }

    fn public_orders(&self, position: &Position, power: Power, lines: &[Written]) -> Vec<Written> {
        public_orders(self, position, power, lines)
    }

    fn write_chance(&self, chance: &Infallible) -> String {
        match *chance {}
    }

    fn parse_chance(&self, _: &str) -> Option<Infallible> {
        None
    }
}

impl Notation for Variant {
    type Setup = Setup;
    type SetupError = SetupError;

    fn write_order(&self, order: &Order) -> String {
        self.map().write_order(*order)
    }

    fn read_order(
        &self,
        position: &Position,
        power: Power,
        text: &str,
    ) -> Result<Order, Diagnostic> {
        Variant::read_order(self, position, power, text)
    }

    fn write_state(&self, position: &Position) -> Setup {
        self.setup(position)
    }

    fn read_state(&self, setup: &Setup) -> Result<Position, SetupError> {
        self.position(setup)
    }
}
