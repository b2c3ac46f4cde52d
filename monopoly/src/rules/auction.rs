//! Auctions, open and sealed.

use boardjudge_kernel::{Observer, Seats, Submissions};

use super::Play;
use crate::board::Players;
use crate::edition::Auctions;
use crate::{Auction, Edition, Event, Lot, Money, Order, Reason, Square};

/// After this many bids the hammer falls, so that an auction ends.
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
        let first = bidders.round_from(self.position.mover);
        self.position.auction = first.map(|next| Auction {
            lot,
            price,
            leader: None,
            bidders: Players::of(bidders),
            next,
            bids: 0,
        });
        self.tell(Event::AuctionOpened { lot });
    }

    /// The next bidder raises, or passes for good.
    pub(super) fn bid(&mut self, mut auction: Auction, amount: Option<Money>) {
        let player = auction.next;
        match amount {
            Some(amount) => {
                (auction.leader, auction.price, auction.bids) =
                    (Some(player), amount, auction.bids.saturating_add(1))
            }
            None => auction.bidders = auction.bidders.without(player),
        }
        let rivals =
            auction.leader.map_or(auction.bidders, |leader| auction.bidders.without(leader));
        let next = rivals.after(player).filter(|_| auction.bids < MOST_BIDS);
        self.position.auction = next.map(|next| Auction { next, ..auction });
        self.tell(
            amount.map_or(Event::Withdrew { player }, |amount| Event::Bid { player, amount }),
        );
        match (auction.lot, auction.leader) {
            _ if next.is_some() => {}
            (Lot::Deed(square), Some(winner)) => {
                self.owe(winner, None, auction.price, Reason::Bid(square))
            }
            (Lot::Building(building), Some(winner)) => {
                self.grant_wish(winner, building, Some(auction.price))
            }
            (lot, None) => {
                self.tell(Event::Unsold { lot });
                if let Lot::Building(building) = lot {
                    self.drop_wishes_for(building);
                }
            }
        }
    }

    /// The property is always sold. Of equal bids, the first to the mover's left wins.
    pub(super) fn open_sealed_bids(&mut self, square: Square, orders: &Submissions<Order>) {
        let (bidders, mut player) = (self.position.asked, self.position.mover);
        self.position.auction = None;
        let mut best = None;
        for _ in bidders.seats().iter() {
            player = bidders.after(player).unwrap_or(player);
            let amount =
                if let [Order::Bid(amount)] = orders.of(player) { *amount } else { Money::ZERO };
            self.tell(Event::Bid { player, amount });
            best = best.filter(|&(_, highest)| highest >= amount).or(Some((player, amount)));
        }
        if let Some((winner, price)) = best {
            self.owe(winner, None, price, Reason::Bid(square));
        }
    }
}
