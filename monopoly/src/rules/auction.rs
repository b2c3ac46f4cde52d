//! Auctions, open and sealed.

use boardjudge_kernel::{Observer, Seats};

use super::Play;
use crate::board::Players;
use crate::edition::Auctions;
use crate::{Auction, Debt, Edition, Event, Lot, Money, Order, Orders, Player, Reason, Square};

/// An auction closes after this many bids, so that it cannot go on for ever.
const MOST_BIDS: u16 = 2000;

impl Edition {
    pub(super) fn asked_to_bid(&self, auction: &Auction) -> Seats {
        let is_sealed =
            self.options().auctions == Auctions::Sealed && matches!(auction.lot, Lot::Deed(_));
        if is_sealed { auction.bidders() } else { auction.next.into() }
    }
}

impl<O: Observer<Edition>> Play<'_, O> {
    /// Everybody may bid, the player who declined and those in jail too.
    pub(super) fn auction_next_deed(&mut self) {
        let Some(square) = self.position.for_sale.first() else { return };
        self.position.for_sale -= square;
        if self.options.auctions != Auctions::Never {
            self.open_auction(Lot::Deed(square), Money::new(1), self.position.playing());
        }
    }

    /// Bidding goes round the table from the mover.
    pub(super) fn open_auction(&mut self, lot: Lot, price: Money, bidders: Seats) {
        let first = bidders.first_from(self.position.mover);
        let bidders = Players::of(bidders);
        self.position.auction =
            first.map(|next| Auction { lot, price, leader: None, bidders, next, bids: 0 });
        self.emit(Event::AuctionOpened { lot });
    }

    /// The next bidder raises, or passes for good.
    pub(super) fn bid(&mut self, mut auction: Auction, amount: Option<Money>) {
        let player = auction.next;
        if let Some(amount) = amount {
            auction.leader = Some(player);
            auction.price = amount;
            auction.bids = auction.bids.saturating_add(1);
        } else {
            auction.bidders = auction.bidders.without(player);
        }
        let rivals =
            auction.leader.map_or(auction.bidders, |leader| auction.bidders.without(leader));
        let next = if auction.bids < MOST_BIDS { rivals.after(player) } else { None };
        self.position.auction = next.map(|next| Auction { next, ..auction });
        match amount {
            Some(amount) => self.emit(Event::Bid { player, amount }),
            None => self.emit(Event::Withdrew { player }),
        }
        if next.is_some() {
            return;
        }
        match (auction.lot, auction.leader) {
            (Lot::Deed(square), Some(winner)) => self.owe_bid(winner, square, auction.price),
            (Lot::Building(building), Some(winner)) => {
                self.grant_wish(winner, building, Some(auction.price));
            }
            (lot, None) => {
                self.emit(Event::Unsold { lot });
                if let Lot::Building(building) = lot {
                    self.drop_wishes_for(building);
                }
            }
        }
    }

    /// The property is always sold. Of equal bids, the first to the mover's left wins.
    pub(super) fn open_sealed_bids(&mut self, square: Square, orders: &Orders) {
        let bidders = self.position.asked;
        let mut player = self.position.mover;
        self.position.auction = None;
        let mut best = None;
        for _ in bidders.seats().iter() {
            player = bidders.after(player).unwrap_or(player);
            let amount =
                if let [Order::Bid(amount)] = orders.of(player) { *amount } else { Money::ZERO };
            self.emit(Event::Bid { player, amount });
            if best.is_none_or(|(_, highest)| amount > highest) {
                best = Some((player, amount));
            }
        }
        if let Some((winner, price)) = best {
            self.owe_bid(winner, square, price);
        }
    }

    fn owe_bid(&mut self, winner: Player, square: Square, amount: Money) {
        self.owe(Debt { debtor: winner, creditor: None, amount, reason: Reason::Bid(square) });
    }
}
