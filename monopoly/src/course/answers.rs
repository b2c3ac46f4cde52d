//! Agents' answers: how the course reads them from Python values, and the orders that they mean.

use serde_json::Value;

use super::tuple::FIRST_CARD;
use crate::{Bundle, Edition, JailCard, Levels, Money, Offer, Order, Player, Position, Square};

/// An answer to `getBSMTDecision`. It is carried out whole or not at all. Ids are square numbers, and
/// 40 and 41 for the jail cards.
#[derive(Debug)]
#[non_exhaustive]
pub enum Request {
    /// `("B", [(id, count), ...])`
    Build(Vec<(i64, i64)>),
    /// `("S", [(id, count), ...])`
    Sell(Vec<(i64, i64)>),
    /// `("M", [id, ...])`: each is mortgaged or lifted in turn.
    Mortgage(Vec<i64>),
    /// `("T", cash offered, ids offered, cash asked, ids asked)`
    Trade(Trade),
}

/// An offer to the other agent.
#[derive(Clone, Debug, Default, PartialEq)]
#[expect(missing_docs, reason = "the names say it")]
pub struct Trade {
    pub cash_offered: u64,
    pub offered: Vec<i64>,
    pub cash_asked: u64,
    pub asked: Vec<i64>,
}

/// An answer to `jailDecision`.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub enum JailDecision {
    /// `("R",)`
    #[default]
    Throw,
    /// `("P",)`
    Pay,
    /// `("C", 40)` or `("C", 41)`
    Card(i64),
}

/// A bid or a sum in a trade, as the course reads it from any value: by Python's `int()`, and 0 if
/// that fails or is negative.
pub fn whole_number(value: &Value) -> u64 {
    match value {
        Value::Bool(truth) => (*truth).into(),
        Value::Number(number) => {
            number.as_u64().or(number.as_f64().map(|number| number as u64)).unwrap_or(0)
        }
        Value::String(text) => text.trim().parse().unwrap_or(0),
        Value::Null | Value::Array(_) | Value::Object(_) => 0,
    }
}

/// An id or a count. In Python, `2.0` finds the same key as `2`.
fn integer(value: &Value) -> Option<i64> {
    value.as_f64().filter(|number| number.fract() == 0.0).map(|number| number as i64)
}

fn integers(value: &Value) -> Option<Vec<i64>> {
    value.as_array()?.iter().map(integer).collect()
}

impl Request {
    /// Reads a Python value, with arrays for its tuples and lists. A value that is not a request
    /// gives `None`, which is a pass.
    pub fn from_json(value: &Value) -> Option<Request> {
        let pair = |pair: &Value| Some((integer(pair.get(0)?)?, integer(pair.get(1)?)?));
        let pairs = || value.get(1)?.as_array()?.iter().map(pair).collect::<Option<_>>();
        Some(match value.get(0)?.as_str()? {
            "B" => Request::Build(pairs()?),
            "S" => Request::Sell(pairs()?),
            "M" => Request::Mortgage(integers(value.get(1)?)?),
            "T" => Request::Trade(Trade {
                cash_offered: whole_number(value.get(1)?),
                offered: integers(value.get(2)?)?,
                cash_asked: whole_number(value.get(3)?),
                asked: integers(value.get(4)?)?,
            }),
            _ => return None,
        })
    }

    /// The equivalent orders, or `None` if an id or a count is invalid.
    pub(super) fn orders(
        &self,
        edition: &Edition,
        position: &Position,
        other: Player,
    ) -> Option<Vec<Order>> {
        let plan = |entries: &[(i64, i64)]| -> Option<Levels> {
            let entry = |&(id, count): &(i64, i64)| {
                Some((square(edition, id)?, u8::try_from(count).ok().filter(|&count| count > 0)?))
            };
            entries.iter().map(entry).collect()
        };
        Some(match self {
            Request::Build(entries) => vec![Order::Build(plan(entries)?)],
            Request::Sell(entries) => vec![Order::Sell(plan(entries)?)],
            Request::Mortgage(ids) => {
                let mut mortgaged = position.mortgaged();
                let mut orders = Vec::new();
                for &id in ids {
                    let lot = square(edition, id)?.into();
                    let lifts = mortgaged.intersects(lot);
                    orders.push(if lifts { Order::Lift(lot) } else { Order::Mortgage(lot) });
                    mortgaged = mortgaged.toggled(lot);
                }
                orders
            }
            Request::Trade(trade) => {
                let give = bundle(edition, trade.cash_offered, &trade.offered)?;
                let take = bundle(edition, trade.cash_asked, &trade.asked)?;
                vec![Order::Offer(Offer::new(other, give, take))]
            }
        })
    }
}

impl JailDecision {
    /// Reads a Python value. Anything invalid, even the bare string `"P"`, means a throw.
    pub fn from_json(value: &Value) -> JailDecision {
        match (value.get(0).and_then(Value::as_str), value.get(1).and_then(integer)) {
            (Some("P"), _) => JailDecision::Pay,
            (Some("C"), Some(id)) => JailDecision::Card(id),
            _ => JailDecision::Throw,
        }
    }

    pub(super) fn order(self, edition: &Edition) -> Order {
        match self {
            JailDecision::Throw => Order::Throw,
            JailDecision::Pay => Order::Pay,
            JailDecision::Card(id) => jail_card(edition, id).map_or(Order::Throw, Order::UseCard),
        }
    }
}

pub(super) fn money(sum: u64) -> Money {
    Money::new(sum.try_into().unwrap_or(u32::MAX))
}

fn square(edition: &Edition, id: i64) -> Option<Square> {
    edition.squares().nth(id.try_into().ok()?)
}

fn jail_card(edition: &Edition, id: i64) -> Option<JailCard> {
    edition.jail_cards().nth(usize::try_from(id).ok()?.checked_sub(FIRST_CARD)?)
}

/// `None` if an id is unknown or repeated.
fn bundle(edition: &Edition, cash: u64, ids: &[i64]) -> Option<Bundle> {
    let mut bundle = Bundle { cash: money(cash), ..Bundle::default() };
    for &id in ids {
        match square(edition, id) {
            Some(square) => bundle.deeds |= square,
            None => bundle.cards.insert(jail_card(edition, id)?),
        }
    }
    (bundle.deeds.len() + bundle.cards.iter().count() == ids.len()).then_some(bundle)
}
