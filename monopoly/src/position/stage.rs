//! Where a turn stands, and what can interrupt it.

use boardjudge_kernel::Seats;
use serde::{Deserialize, Serialize};

use crate::board::Players;
use crate::{
    Building, Bundle, Card, Deck, JailCards, Levels, Money, Offer, Player, Reason, Square, Squares,
};

/// What a game waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", content = "about", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Question {
    /// A throw to move or to leave jail. Anybody may deal first, unless the edition has windows.
    Throw,
    /// Any other throw, a card, or a deed to be dealt.
    Chance,
    /// Pay, use a card or throw? The player may deal first.
    Jail,
    /// To which of these squares?
    Move(Squares),
    /// Buy or decline? The player may raise cash first.
    Buy(Square),
    /// The flat tax, or the percentage?
    Tax(Square),
    /// Pay, or draw another card?
    PayOrDraw(Card),
    /// Bid or pass?
    Bid(Auction),
    /// Everybody bids once, unseen.
    SealedBids(Square),
    /// How to raise the cash?
    Debt(Debt),
    /// Accept this player's offer?
    Offer(Player, Offer),
    /// Buildings are running short: does anybody else want to build?
    Shortage,
    /// Deal or pass?
    Window(WindowKind),
    /// Nothing: the game has ended.
    Over,
}

/// The next step of the turn, once nothing interrupts it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Stage {
    /// Deeds are dealt round the table.
    Dealing { left: u8 },
    /// Players throw to see who starts.
    Opening { best: u8, leaders: Players, waiting: Players },
    /// The mover decides how to leave jail.
    Jail,
    /// The mover throws.
    Throw,
    /// The token moves by the throw that failed in jail, once the fine is paid.
    Move,
    /// The player picks a square, after the bus or a triple.
    Choose,
    /// A card is drawn.
    Draw(Deck),
    /// A fresh throw sets a utility's rent.
    RentThrow { times: u8 },
    /// The mover may buy its square.
    Buy,
    /// The mover chooses between two taxes.
    Tax,
    /// The mover chooses between paying and drawing.
    PayOrDraw(Card),
    /// A card has the player settle with each other one, in seat order.
    Round { card: Card, left: Players },
    /// The square has been dealt with.
    Landed,
    /// The player throws again, or the turn passes.
    Finish,
    /// The game has ended.
    Over { winners: Players },
}

impl Stage {
    pub fn is_before_play(self) -> bool {
        matches!(self, Stage::Dealing { .. } | Stage::Opening { .. })
    }
}

/// A payment that is due.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Debt {
    /// Who owes.
    pub debtor: Player,
    /// To whom. `None` is the bank, unless the debt is [shared](crate::Edition::is_shared).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub creditor: Option<Player>,
    /// How much.
    pub amount: Money,
    /// What for.
    pub reason: Reason,
}

/// What an auction sells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Lot {
    /// A property.
    Deed(Square),
    /// One building, in a shortage.
    Building(Building),
}

/// An auction in progress.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Auction {
    pub(crate) lot: Lot,
    /// The leader's bid, or with no leader the opening price.
    pub(crate) price: Money,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) leader: Option<Player>,
    pub(crate) bidders: Players,
    pub(crate) next: Player,
    pub(crate) bids: u16,
}

impl Auction {
    /// What is for sale.
    pub fn lot(&self) -> Lot {
        self.lot
    }

    /// The highest bid so far, and whose it is.
    pub fn leader(&self) -> Option<(Player, Money)> {
        self.leader.map(|leader| (leader, self.price))
    }

    /// The least that may be bid.
    #[inline]
    pub fn least(&self) -> Money {
        if self.leader.is_some() { self.price + Money::new(1) } else { self.price }
    }

    /// Who has not passed. Where a pass is not final, only those since the last bid count.
    pub fn bidders(&self) -> Seats {
        self.bidders.seats()
    }
}

/// The moments at which players deal, in an edition that has windows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names say it")]
pub enum WindowKind {
    BeforeTurn,
    BeforePayment,
    BeforeAuction,
    AfterPayment,
}

/// Players are asked in seat order, round after round, until a round has no deal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Window {
    pub kind: WindowKind,
    pub next: Player,
    /// Whether this round has had a deal.
    pub busy: bool,
}

/// A deal that waits for other players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Pending {
    Offer(Proposal),
    Shortage(Shortage),
}

/// An offer, packed to keep positions small. The owner of a deed or card tells which way it goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Proposal {
    pub from: Player,
    pub to: Player,
    cash: [Money; 2],
    deeds: Squares,
    cards: JailCards,
}

impl Proposal {
    pub fn new(from: Player, Offer { to, give, take }: Offer) -> Proposal {
        let cards = JailCards(give.cards.0 | take.cards.0);
        Proposal { from, to, cash: [give.cash, take.cash], deeds: give.deeds | take.deeds, cards }
    }

    /// `deeds` and `cards` are the proposer's.
    pub fn offer(self, deeds: Squares, cards: JailCards) -> Offer {
        let bundle = |cash, deeds, cards| Bundle { cash, deeds, cards: JailCards(cards) };
        let give = bundle(self.cash[0], self.deeds & deeds, self.cards.0 & cards.0);
        let take = bundle(self.cash[1], self.deeds - deeds, self.cards.0 & !cards.0);
        Offer { to: self.to, give, take }
    }
}

/// Buildings that more than one player may want.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Shortage {
    /// What the lots' owners want to build; on the seller's lots, to sell.
    pub wishes: Levels,
    /// Who has yet to say what it wants to build.
    pub rivals: Players,
    /// Who asked first.
    pub player: Player,
    /// Whether that player wants the houses in order to break up hotels.
    pub sells: bool,
}

impl Shortage {
    pub fn seller(&self) -> Option<Player> {
        self.sells.then_some(self.player)
    }
}
