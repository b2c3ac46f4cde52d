//! Auctions: round the table, free for all, and sealed.

use boardjudge_kernel::{Observer, Seats};

use super::Play;
use crate::board::{Players, seats_after};
use crate::edition::Auctions;
use crate::{
    Auction, Debt, Edition, Event, Lot, Money, Order, Orders, Player, Position, Reason, Square,
};

/// An auction closes after this many bids, so that it cannot go on for ever.
const MOST_BIDS: u16 = 2000;

/// The lowest first bid for a property: in a free-for-all, and in any other auction.
const FREE_FOR_ALL_OPENING: Money = Money::new(10);
const USUAL_OPENING: Money = Money::new(1);

impl Edition {
    pub(super) fn asked_to_bid(&self, auction: &Auction) -> Seats {
        let is_sealed =
            self.options().auctions == Auctions::Sealed && matches!(auction.lot, Lot::Deed(_));
        if is_sealed { auction.bidders() } else { auction.next.into() }
    }

    /// Who may bid now without being asked. That is nobody, except in a free-for-all.
    #[inline]
    pub(crate) fn free_bidders(&self, position: &Position) -> Seats {
        match &position.auction {
            Some(auction) if self.options().auctions == Auctions::FreeForAll => {
                self.entitled_to_bid(position, auction.lot)
            }
            _ => Seats::NONE,
        }
    }

    #[cold]
    fn entitled_to_bid(&self, position: &Position, lot: Lot) -> Seats {
        let Lot::Building(building) = lot else { return position.playing() };
        let wants = |&player: &Player| self.next_wish(position, player, building).is_some();
        position.playing().iter().filter(wants).collect()
    }
}

impl<O: Observer<Edition>> Play<'_, O> {
    /// Everybody may bid, the player who declined and those in jail too.
    pub(super) fn auction_next_deed(&mut self) {
        let Some(square) = self.position.for_sale.first() else { return };
        self.position.for_sale -= square;
        let opening = match self.options.auctions {
            Auctions::Never => return,
            Auctions::FreeForAll => FREE_FOR_ALL_OPENING,
            Auctions::Open | Auctions::Sealed => USUAL_OPENING,
        };
        self.open_auction(Lot::Deed(square), opening, self.position.playing());
    }

    /// Bidding goes round the table from the mover.
    pub(super) fn open_auction(&mut self, lot: Lot, price: Money, bidders: Seats) {
        let first = bidders.first_from(self.position.mover);
        let bidders = Players::of(bidders);
        self.position.auction =
            first.map(|next| Auction { lot, price, leader: None, bidders, next, bids: 0 });
        self.emit(Event::AuctionOpened { lot });
    }

    /// A free-for-all takes the word of any bidder, asked or not. Bids that come together are taken
    /// from the lowest up, and of equal ones the first round the table from the player who is asked.
    #[cold]
    pub(super) fn take_free_bids(&mut self, opened: Auction, orders: &Orders) {
        if orders.orders().is_empty() {
            return self.bid(opened, opened.next, None);
        }
        let bid_of = |(player, order): (Player, &Order)| {
            if let Order::Bid(amount) = *order { Some((player, amount)) } else { None }
        };
        let bids = || orders.iter().filter_map(bid_of);
        // Passes that come with a bid count as said before it, and so have no effect.
        let has_bids = bids().next().is_some();
        while let Some(auction) = self.position.auction {
            let rank = |player| seats_after(opened.next, player);
            let raises = bids().filter(|&(_, amount)| amount >= auction.least());
            let lowest = raises.min_by_key(|&(player, amount)| (amount, rank(player)));
            let is_rival = |&player: &Player| {
                auction.bidders.contains(player) && auction.leader != Some(player)
            };
            let passers = orders.iter().map(|(player, _)| player).filter(is_rival);
            match (lowest, passers.min_by_key(|&player| rank(player))) {
                (Some((player, amount)), _) => {
                    let bidders = Players::of(self.edition.free_bidders(self.position));
                    self.bid(Auction { bidders, ..auction }, player, Some(amount));
                    // At the largest sum, the least raise is no higher than this bid.
                    if amount == Money::MAX {
                        return;
                    }
                }
                (None, Some(player)) if !has_bids => self.bid(auction, player, None),
                (None, _) => return,
            }
        }
    }

    /// A bidder raises, or passes and so leaves the `bidders`.
    pub(super) fn bid(&mut self, mut auction: Auction, player: Player, amount: Option<Money>) {
        if let Some(amount) = amount {
            auction.leader = Some(player);
            auction.price = amount;
            auction.bids = auction.bids.saturating_add(1);
        } else {
            auction.bidders = auction.bidders.without(player);
        }
        let rivals =
            auction.leader.map_or(auction.bidders, |leader| auction.bidders.without(leader));
        let next = if auction.bids >= MOST_BIDS {
            None
        } else if amount.is_none() && player != auction.next {
            Some(auction.next)
        } else {
            rivals.after(player)
        };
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
