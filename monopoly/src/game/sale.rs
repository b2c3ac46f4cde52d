//! Entering the result of an auction that was held aloud.

use boardjudge_kernel::SubmittedOrder;
use boardjudge_kernel::record::{RecordError, SubmitOptions};

use crate::edition::Auctions;
use crate::{Auction, Money, Order, Player, Question, Record};

/// Why an auction cannot have ended that way. Players are given by name.
#[derive(Debug, PartialEq, thiserror::Error)]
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
    /// Nobody is said to have bid, but this player has.
    #[error("{0} has bid already, and a bid binds")]
    HasBid(String),
    /// Nobody is said to have bid, in an edition whose auctions always end in a sale.
    #[error("with sealed bids a property is always sold; name who gets it, even for 0")]
    AlwaysSold,
    /// The bid is illegal, or the game is over.
    #[error(transparent)]
    Record(#[from] RecordError),
}

/// The game after a player has bid this price and all others have passed, or with `None` after
/// all have passed.
pub(super) fn settled(
    game: &Record,
    sale: Option<(Player, Money)>,
) -> Result<Record, AuctionError> {
    let edition = game.rules();
    let mut played = game.clone();
    if let Question::Buy(_) = edition.question(game.state()) {
        give(&mut played, game.state().mover(), Order::Decline)?;
        played.judge(&mut ())?;
        if sale.is_none() && edition.options().auctions == Auctions::Never {
            return Ok(played);
        }
    }
    let Some(opened) = played.state().auction else {
        return Err(AuctionError::NoAuction(edition.prompt(game.state())));
    };
    let name = |player| edition.player_name(player).to_owned();
    let is_sealed = matches!(edition.question(played.state()), Question::SealedBids(_));
    let bidders = opened.bidders() | edition.free_bidders(played.state());
    match (sale, opened.leader()) {
        (Some((winner, _)), _) if !bidders.contains(winner) => {
            return Err(AuctionError::NoBidder(name(winner)));
        }
        (None, Some((leader, _))) => return Err(AuctionError::HasBid(name(leader))),
        (None, None) if is_sealed => return Err(AuctionError::AlwaysSold),
        _ => {}
    }
    match play_out(&mut played, opened, sale)? {
        None => Ok(played),
        Some(winner) => Err(AuctionError::OtherPrice(name(winner))),
    }
}

/// Plays an auction to its end. Returns the winner if it never had the chance to bid its price.
fn play_out(
    game: &mut Record,
    opened: Auction,
    sale: Option<(Player, Money)>,
) -> Result<Option<Player>, RecordError> {
    let edition = game.rules().clone();
    let mut bid_to_come = sale.filter(|&sale| opened.leader() != Some(sale));
    let mut had_leader = opened.leader().is_some();
    while let Some(auction) = game.state().auction {
        // The next lot of an estate or a shortage opens with no bid.
        if auction.lot() != opened.lot() || (had_leader && auction.leader().is_none()) {
            break;
        }
        // Whatever was entered and not yet judged gives way to the result.
        let speakers = game.state().asked.seats() | edition.free_bidders(game.state());
        for player in (game.submitted() & speakers).iter() {
            give(game, player, Order::Pass)?;
        }
        let may_bid = |&mut (winner, _): &mut _| edition.may_order(game.state(), winner);
        if let Some((winner, price)) = bid_to_come.take_if(may_bid) {
            give(game, winner, Order::Bid(price))?;
            had_leader = true;
        }
        game.judge(&mut ())?;
    }
    Ok(bid_to_come.map(|(winner, _)| winner))
}

/// Submits an answer in place of any that is pending.
fn give(game: &mut Record, player: Player, order: Order) -> Result<(), RecordError> {
    let line = SubmittedOrder::from_order(game.rules(), order);
    let options = SubmitOptions { only: Some(player), replace: false };
    match game.submit_sheet(vec![(Some(player), line)], options)?.faults.pop() {
        Some(fault) => Err(RecordError::Rejected(fault)),
        None => Ok(()),
    }
}
