//! What players ask for.

use serde::{Deserialize, Serialize};

use crate::{JailCard, JailCards, Levels, Money, Player, Square, Squares};

/// An order, legal or not.
///
/// A submission is any number of *deals*, from [`Build`](Order::Build) on, and then at most one
/// answer to the [`Question`](crate::Question). They are carried out in sequence. A player who only
/// deals is asked again.
///
/// The `repr` is there for speed, and may change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u64)]
pub enum Order {
    /// `pass`: leave an auction, or make no deal. At any other question it means the default.
    ///
    /// A player who passes between throws is not asked again until its own turn. It is
    /// also asked when, in a group of which it has a part, a deed leaves a player's hands or the bank
    /// sells the last; and when buildings come back to a bank that had none.
    Pass,
    /// `wait 500`: pass, and be asked again on having this much cash, not at one's own turn.
    /// `wait 0` is asked before every throw.
    Wait(Money),
    /// `buy`
    Buy,
    /// `decline`: leave the property to be auctioned.
    Decline,
    /// `bid 120`
    Bid(Money),
    /// `pay`: the fine, the flat tax, or the sum on a card that gives a choice.
    Pay,
    /// `pay percent`: a share of one's worth in place of the flat tax.
    PayPercent,
    /// `draw`: a card in place of a payment.
    Draw,
    /// `throw`: try for a double in jail.
    Throw,
    /// `use Chance card`
    UseCard(JailCard),
    /// `move to Boardwalk`, after the bus or a triple.
    MoveTo(Square),
    /// `accept` the offer.
    Accept,
    /// `reject` the offer.
    Reject,
    /// `raise`: have the referee mortgage and sell until the debt is paid.
    RaiseCash,
    /// `concede` bankruptcy.
    Concede,
    /// `build 2 Park Place, 2 Boardwalk`: all of it or none.
    Build(Levels),
    /// `sell 1 Boardwalk`
    Sell(Levels),
    /// `mortgage Baltic Avenue`
    Mortgage(Squares),
    /// `lift Baltic Avenue`
    Lift(Squares),
    /// `offer Bob Baltic Avenue, 50 for Boardwalk`. It ends the submission.
    Offer(Offer),
}

impl Order {
    /// Whether this builds, sells, mortgages, lifts or offers.
    #[inline]
    pub fn is_deal(&self) -> bool {
        self.as_deal().is_some()
    }

    #[inline(always)]
    pub(crate) fn as_deal(&self) -> Option<Deal<'_>> {
        match self {
            Order::Build(plan) => Some(Deal::Build(plan)),
            Order::Sell(plan) => Some(Deal::Sell(plan)),
            Order::Mortgage(squares) => Some(Deal::Mortgage(squares)),
            Order::Lift(squares) => Some(Deal::Lift(squares)),
            Order::Offer(offer) => Some(Deal::Offer(offer)),
            Order::Pass
            | Order::Wait(_)
            | Order::Buy
            | Order::Decline
            | Order::Bid(_)
            | Order::Pay
            | Order::PayPercent
            | Order::Draw
            | Order::Throw
            | Order::UseCard(_)
            | Order::MoveTo(_)
            | Order::Accept
            | Order::Reject
            | Order::RaiseCash
            | Order::Concede => None,
        }
    }
}

/// An order that a player gives of its own accord, and not as the answer to a question.
#[derive(Clone, Copy)]
pub(crate) enum Deal<'a> {
    Build(&'a Levels),
    Sell(&'a Levels),
    Mortgage(&'a Squares),
    Lift(&'a Squares),
    Offer(&'a Offer),
}

/// A trade, as the player who proposes it sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Offer {
    /// The player who is asked.
    pub to: Player,
    /// What the proposer gives.
    pub give: Bundle,
    /// What the proposer gets.
    pub take: Bundle,
}

impl Offer {
    /// An offer to give one bundle for another.
    pub fn new(to: Player, give: Bundle, take: Bundle) -> Offer {
        Offer { to, give, take }
    }
}

/// One side of a trade.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Bundle {
    /// Cash.
    pub cash: Money,
    /// Properties.
    pub deeds: Squares,
    /// Jail cards.
    pub cards: JailCards,
}

impl Bundle {
    /// Cash and properties, with no jail card.
    #[inline]
    pub fn new(cash: Money, deeds: impl Into<Squares>) -> Bundle {
        Bundle { cash, deeds: deeds.into(), cards: JailCards::NONE }
    }
}
