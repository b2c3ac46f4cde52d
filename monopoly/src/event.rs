//! What happens in a game, and why.

use boardjudge_kernel::Seats;
use serde::{Deserialize, Serialize};

use crate::{
    Building, Card, Debt, Deck, JailCard, Lot, Money, Offer, Player, Square, Squares, Throw,
    WindowKind,
};

/// Something that has happened. The observer sees the position just after it, except for
/// [`Bankrupt`](Event::Bankrupt), whose estate has yet to be handed over.
///
/// In JSON, players are seat numbers and squares are square numbers, both counted from zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are named in the words of each variant's sentence")]
pub enum Event {
    /// A deed was dealt at the start.
    #[non_exhaustive]
    Dealt { player: Player, square: Square },
    /// A player's turn began.
    #[non_exhaustive]
    TurnBegan { player: Player },
    /// A player's turn went by, as a card had said.
    #[non_exhaustive]
    TurnLost { player: Player },
    /// The dice were thrown.
    #[non_exhaustive]
    Threw { player: Player, throw: Throw, purpose: Purpose },
    /// A token moved.
    #[non_exhaustive]
    Moved { player: Player, from: Square, to: Square },
    /// All that a throw brought about is done, and the token is at rest.
    #[non_exhaustive]
    Rested { player: Player },
    /// Money changed hands, other than in a purchase or a deal. `None` is the bank.
    #[non_exhaustive]
    Paid { from: Option<Player>, to: Option<Player>, amount: Money, reason: Reason },
    /// A payment fell due that is not made at once.
    Owes(Debt),
    /// A player landed on another's property and owes nothing, because it is mortgaged or, by a
    /// house rule, its owner is in jail.
    #[non_exhaustive]
    RentFree { player: Player, square: Square, owner: Player },
    /// A square or a card that could have cost a player something did not, for a reason other than
    /// those of [`RentFree`](Event::RentFree).
    #[non_exhaustive]
    NothingDue { player: Player, square: Square, why: Exemption },
    /// A player landed on a property that it may buy.
    #[non_exhaustive]
    MayBuy { player: Player, square: Square },
    /// A player bought a property at its printed price.
    #[non_exhaustive]
    Bought { player: Player, square: Square, price: Money },
    /// A player declined to buy a property.
    #[non_exhaustive]
    Declined { player: Player, square: Square },
    /// A card was drawn, and is about to be followed.
    #[non_exhaustive]
    Drew { player: Player, card: Card },
    /// No card was drawn: the deck is empty, or cards have led to cards for too long.
    #[non_exhaustive]
    NoCard { player: Player, deck: Deck },
    /// A player went to jail.
    #[non_exhaustive]
    Jailed { player: Player, cause: Arrest },
    /// A throw in jail was no double, and was not the last.
    #[non_exhaustive]
    StaysInJail { player: Player },
    /// A player left jail.
    #[non_exhaustive]
    Released { player: Player, by: Release },
    /// An auction began.
    #[non_exhaustive]
    AuctionOpened { lot: Lot },
    /// A player bid.
    #[non_exhaustive]
    Bid { player: Player, amount: Money },
    /// A player passed in an auction.
    #[non_exhaustive]
    Withdrew { player: Player },
    /// The winner of an auction has paid, and owns the property.
    #[non_exhaustive]
    Won { player: Player, square: Square, price: Money },
    /// Nobody bid.
    #[non_exhaustive]
    Unsold { lot: Lot },
    /// A lot rose by some levels, to `level`.
    #[non_exhaustive]
    Built { player: Player, square: Square, levels: u8, level: u8, cost: Money },
    /// A lot fell by some levels, to `level`.
    #[non_exhaustive]
    Sold { player: Player, square: Square, levels: u8, level: u8, refund: Money },
    /// A player asked for buildings that rivals might want too, so they are asked.
    #[non_exhaustive]
    Shortage { player: Player, building: Building, rivals: Seats },
    /// In a shortage, a player's request to build or sell on a lot was dropped.
    #[non_exhaustive]
    Lapsed { player: Player, square: Square },
    /// A property was mortgaged.
    #[non_exhaustive]
    Mortgaged { player: Player, square: Square, amount: Money },
    /// A mortgage was lifted.
    #[non_exhaustive]
    Lifted { player: Player, square: Square, cost: Money },
    /// A trade was proposed.
    #[non_exhaustive]
    Offered { player: Player, offer: Offer },
    /// A trade was accepted and carried out, the interest on mortgages included.
    #[non_exhaustive]
    Traded { player: Player, offer: Offer, interest: [Money; 2] },
    /// A trade was rejected, or fell through.
    #[non_exhaustive]
    Rejected { player: Player, offer: Offer },
    /// A window for dealing opened.
    #[non_exhaustive]
    WindowOpened { window: WindowKind },
    /// A player is out of the game, for a debt or, with none, by resigning.
    #[non_exhaustive]
    Bankrupt { player: Player, debt: Option<Debt> },
    /// A bankrupt's deeds went to a creditor, or with `None` to the bank.
    #[non_exhaustive]
    HandedOver { player: Player, to: Option<Player>, deeds: Squares },
    /// The game ended.
    #[non_exhaustive]
    Ended { winners: Seats },
}

/// What a throw is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Purpose {
    /// To see who starts.
    Opening,
    /// To move.
    Move,
    /// To leave jail.
    Jail,
    /// To set a utility's rent.
    Rent,
}

/// What a payment is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reason {
    /// Reaching or passing Go.
    Salary,
    /// Landing on another's property.
    Rent(Square),
    /// Landing on a tax.
    Tax(Square),
    /// A card.
    Card(Card),
    /// Leaving jail.
    Fine,
    /// The winning bid for a property.
    Bid(Square),
    /// A deed that was dealt at the start.
    Deed(Square),
    /// Taking over a bankrupt's mortgages.
    Interest,
    /// All that a bankrupt had left.
    Estate,
    /// A house rule for Go, Free Parking or double ones.
    Bonus,
}

/// Why a player has nothing to pay.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Exemption {
    /// The property is the player's own.
    OwnProperty,
    /// The bank has the property, and by a house rule sells nothing to a player on its first lap.
    FirstLap,
    /// The edition sets the rent or the tax at zero.
    NoCharge,
    /// A card calls for repairs, and the player has no building that it charges for.
    NoRepairs,
}

/// What sent a player to jail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names say it")]
pub enum Arrest {
    Square,
    Card,
    ThirdDouble,
}

/// What got a player out of jail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Release {
    /// The fine, which has been paid.
    Fine,
    /// A jail card.
    Card(JailCard),
    /// A double.
    Double,
    /// The last throw failed, and the fine now falls due.
    Time,
}
