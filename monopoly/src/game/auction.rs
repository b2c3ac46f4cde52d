//! An auction that was held at the table, and whose result is entered afterwards.

use boardjudge_kernel::SubmittedOrder;
use boardjudge_kernel::record::{RecordError, SubmitOptions};

use crate::{Money, Order, Player, Record};

/// Why an auction cannot have ended that way. Players are given by name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AuctionError {
    /// The game waits for something else, which this says.
    #[error("no auction is under way: {0}")]
    NoAuction(String),
    /// The winner has dropped out.
    #[error("{0} is not among the bidders")]
    NoBidder(String),
    /// The winner has the highest bid, and so is not asked for another.
    #[error("{0} leads already, at another price")]
    OtherPrice(String),
    /// The bid is illegal, or the game is over.
    #[error(transparent)]
    Record(#[from] RecordError),
}

/// The game after `winner` has bid `price`, and all others have passed.
pub(super) fn settled(game: &Record, winner: Player, price: Money) -> Result<Record, AuctionError> {
    let edition = game.rules();
    let name = edition.player_name(winner).to_owned();
    let Some(opened) = game.state().auction else {
        return Err(AuctionError::NoAuction(edition.prompt(game.state())));
    };
    if !opened.bidders().contains(winner) {
        return Err(AuctionError::NoBidder(name));
    }
    let mut game = game.clone();
    let mut has_bid = opened.leader() == Some((winner, price));
    while let Some(auction) = game.state().auction {
        // The next lot of an estate or a shortage opens with no bid.
        let had_leader = has_bid || opened.leader().is_some();
        if auction.lot() != opened.lot() || (had_leader && auction.leader().is_none()) {
            break;
        }
        if !has_bid && game.missing().contains(winner) {
            let bid = SubmittedOrder::from_order(edition, Order::Bid(price));
            let options = SubmitOptions { only: Some(winner), replace: true };
            if let Some(fault) = game.submit_sheet(vec![(Some(winner), bid)], options)?.faults.pop()
            {
                return Err(RecordError::Rejected(fault).into());
            }
            has_bid = true;
        }
        game.judge(&mut ())?;
    }
    if has_bid { Ok(game) } else { Err(AuctionError::OtherPrice(name)) }
}
