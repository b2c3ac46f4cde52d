//! Diplomacy under the kernel's runner and in its game files.

use std::convert::Infallible;

use boardjudge_kernel::record::Archive;
use boardjudge_kernel::{Contest, Diagnostic, Fault, Seats, Span, Typed};
use serde::{Deserialize, Serialize};

use crate::report::{Author, Submission};
use crate::text::{Reading, excerpt};
use crate::{Order, Phase, Position, Power, Refusal, Rulebook, Sheet, Variant};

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

    /// The text is read as a sheet, on which only this power may order.
    fn read_orders(&self, position: &Position, power: Power, text: &str) -> Vec<Typed<Order>> {
        let own = |Submission { text, reading, .. }| {
            let order = match reading.power {
                Some(author) if author != power => {
                    let message = format!(
                        "{} cannot order for {}",
                        self.power_name(power),
                        self.power_name(author)
                    );
                    Err(Diagnostic::new(
                        Fault::Illegal,
                        Span::whole(&text),
                        message,
                        "leave out that power's orders",
                    ))
                }
                _ => reading.order,
            };
            (text, order)
        };
        match Sheet::read_orders(self, position, text, Author::Power(power)) {
            Ok(submissions) => submissions.into_iter().map(own).collect(),
            Err(error) => error
                .diagnostics()
                .iter()
                .map(|fault| (excerpt(text).to_string(), Err(fault.clone())))
                .collect(),
        }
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
pub struct Terms {
    rulebook: String,
}

impl Archive for Variant {
    const GAME: &str = "diplomacy";

    type Options = Terms;

    fn variant_name(&self) -> &str {
        self.name()
    }

    fn store(&self) -> (&[String], Terms) {
        (self.texts(), Terms { rulebook: self.rulebook().name().to_owned() })
    }

    fn restore(texts: &[String], terms: Terms) -> Result<Variant, String> {
        let rulebook = terms.rulebook.parse::<Rulebook>().map_err(|error| error.to_string())?;
        Variant::from_texts(texts)
            .map(|variant| variant.with_rulebook(rulebook))
            .map_err(|error| error.to_string())
    }

    fn write_phase(&self, phase: &Phase) -> String {
        phase.code()
    }

    fn parse_order(&self, _: &Position, _: Power, text: &str) -> Option<Order> {
        self.map().parse_order(text)
    }

    fn write_chance(&self, chance: &Infallible) -> String {
        match *chance {}
    }

    fn parse_chance(&self, _: &str) -> Option<Infallible> {
        None
    }
}
