//! A readable log, with a verbosity for each flow of the game.

use std::{fmt::Write, str::FromStr};

use boardjudge_kernel::text::{excerpt, is_same_name, listing};
use boardjudge_kernel::{Observer, Seats};

use crate::{Edition, Event, Exemption, Lot, ParseError, Player, Position, Reason};

/// A category of events. A [`Log`] has a [`Verbosity`] for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flow {
    /// Throws and moves.
    Dice,
    /// Rent.
    Rent,
    /// Cards, and the payments on them.
    Cards,
    /// Auctions.
    Auctions,
    /// Building, selling and shortages.
    Building,
    /// Offers and trades.
    Trades,
    /// Going to jail and leaving it.
    Jail,
    /// Salary, taxes, purchases and mortgages.
    Bank,
    /// Turns, windows, bankruptcies and the end.
    Game,
}

/// How much a [`Log`] writes about a [`Flow`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd)]
#[non_exhaustive]
pub enum Verbosity {
    /// Nothing.
    Off,
    /// Results, such as moves, payments, purchases and the answers to offers.
    Brief,
    /// Also each bid, offer and debt, and the cash that is left.
    Full,
}

/// An observer that writes a line for each event.
///
/// ```
/// use boardjudge_monopoly::{Edition, Flow, Log, Record, Verbosity};
///
/// let edition = Edition::us().with_players(["Ann", "Bob"])?.with_rules("opening_throw: false")?;
/// let mut log = Log::new(&edition, Verbosity::Off).with(Flow::Bank, Verbosity::Full);
/// Record::new(&edition).throw("1+3")?.events().replay(&mut log);
/// assert_eq!(log.take(), "turn 1  Ann pays the bank $200 in Income Tax (Ann has $1300)\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Log {
    edition: Edition,
    verbosity: [Verbosity; Flow::ALL.len()],
    text: String,
}

impl Log {
    /// A log with the same verbosity for every flow.
    pub fn new(edition: &Edition, verbosity: Verbosity) -> Log {
        Log { edition: edition.clone(), verbosity: [verbosity; _], text: String::new() }
    }

    /// Sets the verbosity of one flow.
    #[must_use]
    pub fn with(mut self, flow: Flow, verbosity: Verbosity) -> Log {
        self.verbosity[flow as usize] = verbosity;
        self
    }

    /// The lines that have been written since this was last called.
    pub fn take(&mut self) -> String {
        std::mem::take(&mut self.text)
    }
}

impl Observer<Edition> for Log {
    fn observe(&mut self, position: &Position, event: Event) {
        let verbosity = self.verbosity[event.flow() as usize];
        if event.least_verbosity().is_none_or(|least| least > verbosity) {
            return;
        }
        let edition = &self.edition;
        let turn = position.turns() + u32::from(position.winners().is_none());
        _ = write!(self.text, "turn {turn}  {}", edition.narrate(position, &event));
        let balance = |player| {
            let cash = edition.write_money(position.cash(player));
            format!("{} has {cash}", edition.player_name(player))
        };
        if verbosity == Verbosity::Full {
            let balances: Vec<_> =
                event.cash_changes().into_iter().flatten().map(balance).collect();
            if !balances.is_empty() {
                _ = write!(self.text, " ({})", balances.join(", "));
            }
        }
        self.text.push('\n');
    }
}

impl Event {
    /// The category of this event.
    pub fn flow(&self) -> Flow {
        use Event::*;
        match self {
            Paid { reason, .. } | Owes(crate::Debt { reason, .. }) => match reason {
                Reason::Rent(_) => Flow::Rent,
                Reason::Card(_) => Flow::Cards,
                Reason::Fine => Flow::Jail,
                Reason::Bid(_) => Flow::Auctions,
                Reason::Interest | Reason::Estate => Flow::Game,
                Reason::Salary | Reason::Tax(_) | Reason::Deed(_) | Reason::Bonus => Flow::Bank,
            },
            Threw { .. } | Moved { .. } | Rested { .. } => Flow::Dice,
            NothingDue { why: Exemption::NoRepairs, .. } => Flow::Cards,
            NothingDue { why: Exemption::FirstLap, .. } => Flow::Bank,
            RentFree { .. } | NothingDue { .. } => Flow::Rent,
            Drew { .. } | NoCard { .. } => Flow::Cards,
            AuctionOpened { .. } | Bid { .. } | Withdrew { .. } | Won { .. } | Unsold { .. } => {
                Flow::Auctions
            }
            Built { .. } | Sold { .. } | Shortage { .. } | Lapsed { .. } => Flow::Building,
            Offered { .. } | Traded { .. } | Rejected { .. } => Flow::Trades,
            Jailed { .. } | StaysInJail { .. } | Released { .. } => Flow::Jail,
            Dealt { .. }
            | MayBuy { .. }
            | Bought { .. }
            | Declined { .. }
            | Mortgaged { .. }
            | Lifted { .. } => Flow::Bank,
            TurnBegan { .. }
            | TurnLost { .. }
            | WindowOpened { .. }
            | Bankrupt { .. }
            | HandedOver { .. }
            | Ended { .. } => Flow::Game,
        }
    }

    /// The lowest verbosity at which a [`Log`] writes this event, or `None` if it never does.
    #[expect(clippy::wildcard_enum_match_arm, reason = "most events are results")]
    pub fn least_verbosity(&self) -> Option<Verbosity> {
        use Event::*;
        match self {
            TurnBegan { .. } | Rested { .. } | MayBuy { .. } | WindowOpened { .. } => None,
            AuctionOpened { lot: Lot::Building(_) } => Some(Verbosity::Brief),
            Owes(_)
            | AuctionOpened { .. }
            | Bid { .. }
            | Withdrew { .. }
            | Offered { .. }
            | StaysInJail { .. }
            | Shortage { .. } => Some(Verbosity::Full),
            _ => Some(Verbosity::Brief),
        }
    }

    /// The players involved in this event.
    pub fn players(&self) -> Seats {
        use Event::*;
        let both = |one: Player, other: Option<Player>| other.into_iter().chain([one]).collect();
        match *self {
            Paid { from, to, .. } => from.into_iter().chain(to).collect(),
            Owes(debt) => both(debt.debtor, debt.creditor),
            RentFree { player, owner, .. } => both(player, Some(owner)),
            Offered { player, offer }
            | Traded { player, offer, .. }
            | Rejected { player, offer } => both(player, Some(offer.to)),
            HandedOver { player, to, .. } => both(player, to),
            Shortage { player, rivals, .. } => rivals | player.into(),
            Ended { winners } => winners,
            AuctionOpened { .. } | Unsold { .. } | WindowOpened { .. } => Seats::NONE,
            Dealt { player, .. }
            | TurnBegan { player }
            | TurnLost { player }
            | NothingDue { player, .. }
            | Threw { player, .. }
            | Moved { player, .. }
            | Rested { player }
            | MayBuy { player, .. }
            | Bought { player, .. }
            | Declined { player, .. }
            | Drew { player, .. }
            | NoCard { player, .. }
            | Jailed { player, .. }
            | StaysInJail { player }
            | Released { player, .. }
            | Bid { player, .. }
            | Withdrew { player }
            | Won { player, .. }
            | Built { player, .. }
            | Sold { player, .. }
            | Lapsed { player, .. }
            | Mortgaged { player, .. }
            | Lifted { player, .. }
            | Bankrupt { player, .. } => player.into(),
        }
    }

    /// The players whose cash this event changed.
    #[expect(clippy::wildcard_enum_match_arm, reason = "most events move no cash")]
    fn cash_changes(&self) -> [Option<Player>; 2] {
        use Event::*;
        match *self {
            Paid { from, to, .. } => [from, to],
            Traded { player, offer, .. } => [Some(player), Some(offer.to)],
            Bought { player, .. }
            | Won { player, .. }
            | Built { player, .. }
            | Sold { player, .. }
            | Mortgaged { player, .. }
            | Lifted { player, .. } => [Some(player), None],
            _ => [None, None],
        }
    }
}

impl Flow {
    const ALL: [Flow; 9] = {
        use Flow::*;
        [Dice, Rent, Cards, Auctions, Building, Trades, Jail, Bank, Game]
    };
}

impl FromStr for Flow {
    type Err = ParseError;

    fn from_str(name: &str) -> Result<Flow, ParseError> {
        by_name(&Flow::ALL, name, "flow")
    }
}

impl FromStr for Verbosity {
    type Err = ParseError;

    fn from_str(name: &str) -> Result<Verbosity, ParseError> {
        by_name(&[Verbosity::Off, Verbosity::Brief, Verbosity::Full], name, "verbosity")
    }
}

fn by_name<T: Copy + std::fmt::Debug>(all: &[T], name: &str, what: &str) -> Result<T, ParseError> {
    let spelt = |choice: &T| format!("{choice:?}").to_lowercase();
    let found = all.iter().find(|choice| is_same_name(&spelt(choice), name));
    found.copied().ok_or_else(|| {
        let known = listing(all.iter().map(spelt), "and");
        ParseError(format!("no {what} is called {:?}; there are {known}", excerpt(name)))
    })
}
