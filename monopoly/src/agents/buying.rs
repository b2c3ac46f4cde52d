//! What the greedy player pays the bank for a property, at its price or at auction.

use super::appraiser::Appraiser;
use super::valuation::greater;
use crate::{Auction, Lot, Money, Square, Squares};

/// What it is worth to keep a rival from completing a group, as a share of that rival's gain. With
/// several opponents, they share the benefit.
const WORTH_OF_BLOCKING: f32 = 0.3;
/// How many times the [rent ahead](Appraiser::rent_ahead) the player keeps when it buys.
const RENTS_KEPT: u32 = 3;
/// The player's first bid, as a share of its limit or of the price, whichever is less.
const FIRST_BID: f32 = 0.8;
/// Each later bid goes this share of the way to the player's limit.
const BID_STEP: f32 = 0.35;
/// The least by which it raises, as a share of the price.
const LEAST_RAISE: f32 = 0.1;

/// The player's limit in the auction in which it last bid.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct BidMemo {
    /// The turn and the property.
    auction: Option<(u32, Square)>,
    /// Its cash at the time.
    cash: Money,
    limit: Money,
}

impl Appraiser<'_> {
    /// What a deed of the bank's is worth to the player, to have it and to keep it from a rival.
    /// A deed that bears on nobody's group counts at its price, since it may be wanted in a trade.
    pub fn worth_of(self, square: Square) -> f32 {
        let Appraiser { edition, position, player } = self;
        let price = edition.price(square).to_f32();
        let others = edition.group(square) - square;
        let blocking = if self.is_near_valuation() {
            return price;
        } else if others.intersects(self.deeds()) {
            0.0
        } else if let Some(rival) = others.first().and_then(|lot| position.owner(lot))
            && position.deeds(rival).is_superset(others)
        {
            let gain = self.seen_by(rival).outlook(Squares::NONE, square.into()).gain(-price);
            let opponents = position.others(player).iter().count() as u8;
            WORTH_OF_BLOCKING * greater(gain, 0.0) / f32::from(opponents)
        } else {
            return price;
        };
        let worth = self.outlook(Squares::NONE, square.into()).highest_price(-blocking);
        if position.complete_groups_of(player).is_empty() { greater(worth, price) } else { worth }
    }

    /// The most that the player would pay for a deed of the bank's, with mortgages if it `can_borrow`.
    #[inline(never)]
    fn limit(self, square: Square, can_borrow: bool) -> Money {
        let edition = self.edition;
        let price = edition.price(square);
        let spare = if can_borrow { self.spare_deeds() } else { Squares::NONE };
        let mut means = self.cash() + edition.mortgage_value(spare);
        if !(self.deeds() | square).is_superset(edition.group(square))
            && let reserve = self.reserve_when_buying()
            && reserve > Money::ZERO
        {
            // Half of the price is no risk, since the deed can be mortgaged for that.
            means = means.min((self.cash() - reserve).max(price.half()));
        }
        if means <= price.half() {
            return means;
        }
        Money::rounded_down(self.worth_of(square)).min(means)
    }

    /// The cash that the player does not spend on a deed that completes no group.
    #[inline]
    fn reserve_when_buying(self) -> Money {
        if self.threats().is_empty() { Money::ZERO } else { self.rent_ahead() * RENTS_KEPT }
    }

    /// What to mortgage in order to buy a property, if it is to be bought.
    #[inline]
    pub fn mortgages_to_buy(self, square: Square) -> Option<Squares> {
        let Appraiser { edition, position, player } = self;
        let price = edition.price(square);
        if self.cash() >= price + self.reserve_when_buying() {
            return Some(Squares::NONE);
        }
        let can_borrow = !edition.options().windows && edition.may_deal(position, player);
        (self.limit(square, can_borrow) >= price)
            .then(|| self.mortgages_for(self.spare_deeds(), price - self.cash()).0)
    }

    /// A bid beyond the player's cash is paid by mortgaging, once it has won.
    #[inline(never)]
    pub fn bid(self, auction: &Auction, memo: &mut BidMemo) -> Option<Money> {
        let Appraiser { edition, position, player } = self;
        let (price, limit) = match auction.lot() {
            Lot::Deed(square) => {
                let auction = Some((position.turn, square));
                if memo.auction != auction || memo.cash != self.cash() {
                    let limit = self.limit(square, !edition.options().sudden_death);
                    *memo = BidMemo { auction, cash: self.cash(), limit };
                }
                (edition.price(square), memo.limit)
            }
            Lot::Building(building) => {
                let cost = edition.house_cost(edition.next_wish(position, player, building)?);
                (cost, (cost * 3).half().min(self.cash()))
            }
        };
        let least = auction.least();
        if least > limit {
            return None;
        }
        let bid = if auction.leader().is_none() {
            Money::rounded_down(FIRST_BID * price.min(limit).to_f32())
        } else {
            let step = greater(BID_STEP * (limit - least).to_f32(), LEAST_RAISE * price.to_f32());
            least + Money::rounded_down(step)
        };
        Some(bid.clamp(least, limit))
    }

    /// The one bid in a sealed auction: halfway between the deed's mortgage and the player's limit.
    #[inline(never)]
    pub fn sealed_bid(self, square: Square) -> Money {
        let limit = self.limit(square, !self.edition.options().sudden_death);
        let limit = limit.min(self.cash() - self.reserve());
        Money::new(limit.min((limit + self.edition.price(square).half()).half()).whole())
    }
}
