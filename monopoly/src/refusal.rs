//! The reasons for refusing an order, a throw or a draw.

use serde::Serialize;

use crate::{Building, Money, Player, Square};

/// Why an order is illegal, with the figures that make it so. A refused order changes nothing.
/// [`Notation::explain_refusal`](boardjudge_kernel::Notation::explain_refusal) puts it in words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[serde(tag = "rule", rename_all = "snake_case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says it")]
pub enum Refusal {
    #[error("the player has nothing to decide now")]
    NotAsked,
    #[error("that is no answer to what is asked")]
    OutOfPlace,
    #[error("an answer or an offer ends a submission")]
    AlreadyAnswered,
    #[error("a player may make 250 deals between two throws, an offer counting as 25")]
    TooManyDeals,
    #[error("by a house rule, players in jail do not deal")]
    #[non_exhaustive]
    DealInJail { player: Player },
    #[error("cash is never negative")]
    #[non_exhaustive]
    ShortOfCash { player: Player, needs: Money, has: Money },
    #[error("only its owner can deal in a property")]
    #[non_exhaustive]
    NotOwned { player: Player, square: Square },
    #[error("only its holder can use or trade a jail card")]
    #[non_exhaustive]
    CardNotHeld { player: Player },
    #[error("only streets take buildings")]
    #[non_exhaustive]
    NotAStreet { square: Square },
    #[error("building needs the whole colour group")]
    #[non_exhaustive]
    GroupIncomplete { missing: Square },
    #[error("building needs a group with no mortgage")]
    #[non_exhaustive]
    GroupMortgaged { square: Square },
    #[error("by a house rule, players build only on their own turn")]
    NotOwnTurn,
    #[error("by a house rule, players build only in the group where they stand")]
    #[non_exhaustive]
    NotLandedThere { square: Square },
    #[error("buildings go up and come down evenly")]
    #[non_exhaustive]
    Uneven { square: Square, level: u8, other: Square, other_level: u8 },
    #[error("a lot takes one hotel at most")]
    #[non_exhaustive]
    LotFull { square: Square, room: u8 },
    #[error("only buildings that stand can be sold")]
    #[non_exhaustive]
    TooFewBuildings { square: Square, level: u8 },
    #[error("buildings must really be in the bank")]
    #[non_exhaustive]
    BankShort { building: Building, needs: u32, has: u32 },
    #[error("a shortage of buildings is settled before any other deal")]
    ShortageFirst,
    #[error("a property can be mortgaged only once")]
    #[non_exhaustive]
    AlreadyMortgaged { square: Square },
    #[error("only a mortgage can be lifted")]
    #[non_exhaustive]
    NotMortgaged { square: Square },
    #[error("a group must be clear of buildings before a lot is mortgaged or traded")]
    #[non_exhaustive]
    BuildingsStand { square: Square, level: u8 },
    #[error("a trade needs another player who is still in the game")]
    NoPartner,
    #[error("by a house rule, players make no gifts of cash")]
    #[non_exhaustive]
    CashGift { player: Player, amount: Money },
    #[error("a debtor may trade only if the debt can then be paid")]
    #[non_exhaustive]
    DebtStillUnpaid { owes: Money, could_raise: Money },
    #[error("a player who can pay must")]
    #[non_exhaustive]
    CanPay { owes: Money, could_raise: Money },
    #[error("a bid must be at least the opening price, and 1 above the last")]
    #[non_exhaustive]
    BidTooLow { least: Money },
    #[error("on the last turn in jail the fine is paid only after failing to throw a double")]
    FineTooLate,
    #[error("the bus moves by either white die or their sum")]
    #[non_exhaustive]
    OutOfReach { square: Square },
    #[error("another kind of throw or draw is due")]
    WrongChance,
    #[error("the Speed Die is thrown from a player's first lap on, but never to leave jail")]
    WrongDice,
    #[error("a card under the deck comes up only after all that lie above it")]
    CardNotNext,
    #[error("only a deed that the bank holds can be dealt")]
    DeedTaken,
}
