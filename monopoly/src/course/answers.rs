//! Agents' answers, and the orders that they mean.

use super::Mistake;
use super::tuple::{FIRST_CARD, card_id};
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

impl Request {
    /// The equivalent orders, unless an id or a count is invalid.
    pub(super) fn orders(
        &self,
        edition: &Edition,
        position: &Position,
        other: Player,
    ) -> Result<Vec<Order>, Mistake> {
        let plan = |entries: &[(i64, i64)]| -> Result<Levels, Mistake> {
            entries.iter().map(|&(id, count)| Ok((square(edition, id)?, levels(count)?))).collect()
        };
        Ok(match self {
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

impl Trade {
    /// An offer that was made as an order.
    pub(super) fn of(edition: &Edition, offer: &Offer) -> Trade {
        let ids = |bundle: &Bundle| {
            let cards = bundle.cards.iter().map(|card| card_id(edition, card));
            bundle.deeds.iter().map(Square::index).chain(cards).map(|id| id as i64).collect()
        };
        Trade {
            cash_offered: offer.give.cash.whole().into(),
            offered: ids(&offer.give),
            cash_asked: offer.take.cash.whole().into(),
            asked: ids(&offer.take),
        }
    }
}

impl JailDecision {
    pub(super) fn order(self, edition: &Edition) -> Result<Order, Mistake> {
        match self {
            JailDecision::Throw => Ok(Order::Throw),
            JailDecision::Pay => Ok(Order::Pay),
            JailDecision::Card(id) => jail_card(edition, id).map(Order::UseCard).ok_or_else(|| {
                let advice = r#"return ("C", 40) or ("C", 41), whichever state[1] shows as yours"#;
                Mistake::new("the jail cards' ids are 40 and 41", advice)
            }),
        }
    }
}

pub(super) fn money(sum: u64) -> Money {
    Money::new(sum.try_into().unwrap_or(u32::MAX))
}

fn square(edition: &Edition, id: i64) -> Result<Square, Mistake> {
    usize::try_from(id).ok().and_then(|index| edition.squares().nth(index)).ok_or_else(|| {
        let rule = "an id is a square from 0 to 39, or in a trade also a jail card, 40 or 41";
        Mistake::new(rule, &format!("leave {id} out"))
    })
}

/// A count beyond a hotel is left for the rules to refuse.
fn levels(count: i64) -> Result<u8, Mistake> {
    u8::try_from(count).ok().filter(|&count| count > 0).ok_or_else(|| {
        let advice = "give the levels to add or remove, and leave out the lots that do not change";
        Mistake::new("a count is from 1 to 5", advice).with_details(format!("one is {count}"))
    })
}

fn jail_card(edition: &Edition, id: i64) -> Option<JailCard> {
    edition.jail_cards().nth(usize::try_from(id).ok()?.checked_sub(FIRST_CARD)?)
}

fn bundle(edition: &Edition, cash: u64, ids: &[i64]) -> Result<Bundle, Mistake> {
    let mut bundle = Bundle { cash: money(cash), ..Bundle::default() };
    for (index, &id) in ids.iter().enumerate() {
        match jail_card(edition, id) {
            Some(card) => bundle.cards.insert(card),
            None => bundle.deeds |= square(edition, id)?,
        }
        if ids[..index].contains(&id) {
            return Err(Mistake::new("an offer repeats no id", &format!("give {id} once")));
        }
    }
    Ok(bundle)
}
