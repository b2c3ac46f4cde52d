//! What an agent is told about an answer that is refused.

use boardjudge_kernel::text::{counted, listing};
use boardjudge_kernel::{Judge, Notation};

use super::tuple::card_id;
use crate::{Edition, Order, Player, Position, Refusal, Square};

/// An answer that got the default in its place, in whole or in part.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RefusedAnswer {
    /// The turn, from 0, as the call's state has it.
    pub turn: u32,
    /// The course's name of the method that gave it, such as `jailDecision`.
    pub method: &'static str,
    /// What was wrong.
    pub mistake: Mistake,
    /// What happened instead, as a clause.
    pub consequence: &'static str,
}

/// What is wrong with an answer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mistake {
    /// The rule that it breaks. The words are the same each time.
    pub rule: String,
    /// How it breaks the rule, unless that is plain to see.
    pub details: Option<String>,
    /// What to answer instead, in Python's terms.
    pub advice: String,
}

/// Why an agent's further answers in a window are ignored.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Closed {
    Passed,
    Refused,
    Mortgaged,
}

impl Mistake {
    pub(super) fn new(rule: &str, advice: &str) -> Mistake {
        Mistake { rule: rule.to_owned(), details: None, advice: advice.to_owned() }
    }

    pub(super) fn with_details(self, details: String) -> Mistake {
        Mistake { details: Some(details), ..self }
    }

    pub(super) fn after_closing(closed: Closed) -> Mistake {
        let (rule, advice) = match closed {
            Closed::Passed => (
                "an agent that has passed is closed for the rest of the window",
                "make every request before returning None, or keep this one for the next window",
            ),
            Closed::Refused => (
                "an agent whose request was refused is closed for the rest of the window",
                "mend the earlier request, or keep this one for the next window",
            ),
            Closed::Mortgaged => (
                "any \"M\" closes an agent for the rest of the window",
                "sell, build and trade first, and then give all the ids in one (\"M\", [id, ...])",
            ),
        };
        Mistake::new(rule, advice)
    }

    pub(super) fn second_offer() -> Mistake {
        Mistake::new(
            "an agent may make one offer in a window",
            "remember that you have made one, and return None or another kind of request",
        )
    }

    /// The first rule of the game that some orders break, if they are given together.
    pub(super) fn of_orders(
        judge: &mut Judge<Edition>,
        position: &Position,
        player: Player,
        orders: &[Order],
    ) -> Option<Mistake> {
        let submissions = orders.iter().map(|&order| (player, order)).collect();
        let verdicts = judge.validate(position, &submissions).of(player);
        let (order, refusal) =
            orders.iter().zip(verdicts).find_map(|(order, it)| Some((order, *it.err()?)))?;
        let edition = judge.rules();
        let fault = Notation::explain_refusal(edition, position, player, order, &refusal);
        let rule = refusal.to_string();
        let details = fault.message.strip_prefix(&format!("{rule}: ")).map(str::to_owned);
        Some(Mistake {
            rule: course_rule(&refusal).map_or(rule, str::to_owned),
            details,
            advice: advice(edition, position, player, order, &refusal).unwrap_or(fault.suggestion),
        })
    }
}

/// The rule, where the course has it otherwise than the usual words say.
#[expect(clippy::wildcard_enum_match_arm, reason = "most rules are the usual ones")]
fn course_rule(refusal: &Refusal) -> Option<&'static str> {
    match refusal {
        Refusal::BuildingsStand { .. } => Some("a lot must be bare to be mortgaged or traded"),
        Refusal::TooManyDeals => Some("an agent may make 250 deals in a window"),
        _ => None,
    }
}

/// A way out in the course's terms, where the usual one speaks of orders or needs an id.
fn advice(
    edition: &Edition,
    position: &Position,
    player: Player,
    order: &Order,
    refusal: &Refusal,
) -> Option<String> {
    let id = Square::index;
    Some(match (*refusal, order) {
        (Refusal::ShortOfCash { .. }, Order::Buy) => {
            "raise the price in the window before this call, or return False".into()
        }
        (Refusal::ShortOfCash { .. }, Order::Pay) => {
            "raise the fine in the window before this call, or return (\"R\",)".into()
        }
        (Refusal::ShortOfCash { player: short, .. }, Order::Offer(_)) => {
            let change = if short == player { "offer" } else { "ask for" };
            format!("{change} less cash; who gets a mortgaged deed also pays 10% of its mortgage")
        }
        (Refusal::CardNotHeld { .. }, Order::UseCard(_)) => {
            let held = position.jail_cards(player).iter();
            let answers = held.map(|card| format!("(\"C\", {})", card_id(edition, card)));
            let others = ["(\"P\",)".to_owned(), "(\"R\",)".to_owned()];
            format!("return {}", listing(answers.chain(others), "or"))
        }
        (Refusal::NotOwned { square, .. }, _) if position.owner(square).is_some() => {
            format!("leave {} out; in state[1], agent 2's statuses are negative", id(square))
        }
        (Refusal::NotOwned { square, .. } | Refusal::NotAStreet { square }, _) => {
            format!("leave {} out", id(square))
        }
        (Refusal::GroupIncomplete { missing }, _) => format!("get square {} first", id(missing)),
        (Refusal::GroupMortgaged { square }, _) => {
            format!("lift it with (\"M\", [{}]), and come back in a later window", id(square))
        }
        (Refusal::Uneven { level, other, other_level, .. }, _) => {
            let levels = level.abs_diff(other_level).saturating_sub(1).max(1);
            format!("add ({}, {levels}) to the list, or lower the counts", id(other))
        }
        (Refusal::LotFull { square, room: 0 }, _)
        | (Refusal::TooFewBuildings { square, level: 0 }, _) => format!("leave {} out", id(square)),
        (Refusal::LotFull { square, room: most }, _)
        | (Refusal::TooFewBuildings { square, level: most }, _) => {
            format!("ask for at most {} on {}", counted(most.into(), "level"), id(square))
        }
        (Refusal::BankShort { .. }, Order::Sell(_)) => {
            "sell further down in the same request, so that fewer houses are left".into()
        }
        (Refusal::BuildingsStand { square, .. }, _) => {
            format!("leave {} out, unless its buildings are first sold with \"S\"", id(square))
        }
        (Refusal::TooManyDeals, _) => "return None when there is nothing more to do".into(),
        _ => return None,
    })
}
