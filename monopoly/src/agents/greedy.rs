//! A quick and sensible player.

use boardjudge_kernel::{Agent, Call, Failure};

use super::appraisal::{Appraiser, whole};
use super::dealing::Survey;
use crate::position::Stage;
use crate::{Auction, Edition, Lot, Money, Order, Player, Question, Square, Squares};

/// Buys what it can, trades to complete colour groups, builds to three houses first, and keeps some
/// cash in hand. It draws no random numbers, and does not repeat an offer until something has changed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Greedy(Survey);

impl Agent<Edition> for Greedy {
    #[inline]
    fn act(&mut self, call: &mut Call<'_, Edition>) -> Result<(), Failure> {
        let appraiser = Appraiser { edition: call.rules(), position: call.state() };
        appraiser.decide(call.seat(), &mut self.0, |order| call.order(order));
        Ok(())
    }
}

impl Appraiser<'_> {
    /// Gives no order where the default will do.
    #[inline]
    pub fn decide(self, player: Player, survey: &mut Survey, mut give: impl FnMut(Order)) {
        let (edition, position) = (self.edition, self.position);
        let order = match edition.question(position) {
            Question::Throw | Question::Window(_) if !edition.may_deal(position, player) => {
                Order::Pass
            }
            Question::Throw => return self.deal(player, self.reserve(player), survey, give),
            Question::Window(_) => self.use_window(player, survey),
            Question::Buy(square) => match self.funds_for(player, square) {
                Some(Squares::NONE) => Order::Buy,
                Some(pledged) => {
                    give(Order::Mortgage(pledged));
                    Order::Buy
                }
                None => return,
            },
            Question::Jail if let Some(way_out) = self.leave_jail(player) => way_out,
            Question::Bid(auction) if let Some(bid) = self.bid(player, auction) => Order::Bid(bid),
            Question::SealedBids(square) => Order::Bid(
                self.ceiling(player, square)
                    .half()
                    .min(position.cash(player) - self.reserve(player)),
            ),
            Question::Offer(from, offer)
                if self.acceptance(from, &offer) > 0
                    && !self.needs_the_cash(player, offer.take.cash) =>
            {
                Order::Accept
            }
            Question::Shortage => self.claim(player),
            Question::Tax(square)
                if edition.tax(position, square, true) < edition.tax(position, square, false) =>
            {
                Order::PayPercent
            }
            Question::Move(squares) => squares
                .iter()
                .max_by_key(|&square| self.appeal(player, square))
                .map_or(Order::Pass, Order::MoveTo),
            _ => return,
        };
        give(order);
    }

    /// Where nobody raises cash on a debtor's behalf, the window is the last chance.
    #[inline(never)]
    fn use_window(self, player: Player, survey: &mut Survey) -> Order {
        let (edition, position) = (self.edition, self.position);
        let owes = position
            .debt()
            .filter(|debt| debt.debtor == player)
            .map_or(Money::ZERO, |debt| debt.amount);
        let fine = if position.is_in_jail(player) { edition.options().fine } else { Money::ZERO };
        let is_buying = position.stage == Stage::Buy && position.mover() == player;
        match edition.next_sacrifice(position, player) {
            Some(sacrifice) if position.cash(player) < owes + fine => sacrifice,
            _ if is_buying || owes > Money::ZERO => Order::Pass,
            _ => {
                let mut first = None;
                self.deal(player, self.reserve(player), survey, |order| {
                    _ = first.get_or_insert(order)
                });
                first.filter(Order::is_deal).unwrap_or(Order::Pass)
            }
        }
    }

    fn needs_the_cash(self, player: Player, price: Money) -> bool {
        self.position.debt().is_some_and(|debt| debt.debtor == player && price > Money::ZERO)
    }

    /// What to mortgage in order to buy a property, if it is to be bought.
    #[inline]
    fn funds_for(self, player: Player, square: Square) -> Option<Squares> {
        let (edition, position) = (self.edition, self.position);
        let short = edition.price(square) - position.cash(player);
        if short == Money::ZERO {
            return Some(Squares::NONE);
        }
        let is_worth_it = self.ceiling(player, square) > edition.price(square)
            && !edition.options().windows
            && edition.may_deal(position, player);
        let spare = self.spare(player, position.whole_groups(player)) - edition.group(square);
        self.pledge(spare, short).filter(|_| is_worth_it)
    }

    /// Jail is a shelter once others have built.
    #[inline(never)]
    fn leave_jail(self, player: Player) -> Option<Order> {
        let (edition, position) = (self.edition, self.position);
        let is_safe_outside = position.deeds(player).is_superset(position.levels().lots());
        let way_out = position.jail_cards(player).iter().next().map_or(Order::Pay, Order::UseCard);
        let can_afford = way_out != Order::Pay
            || position.cash(player) >= edition.options().fine + edition.options().salary;
        let leaves = is_safe_outside
            && can_afford
            && edition.check(position, &Question::Jail, player, &way_out).is_ok();
        leaves.then_some(way_out)
    }

    /// Goes two thirds of the way to its limit with each bid.
    #[inline(never)]
    fn bid(self, player: Player, auction: Auction) -> Option<Money> {
        let (edition, position) = (self.edition, self.position);
        let worth = match auction.lot() {
            Lot::Deed(square) => self.ceiling(player, square),
            Lot::Building(building) => edition
                .next_wish(position, player, building)
                .map_or(Money::ZERO, |lot| edition.house_cost(lot) * 3)
                .half(),
        };
        let (least, limit) = (auction.least(), worth.min(position.cash(player)));
        (least <= limit).then(|| limit - Money::new((limit - least).whole() / 3))
    }

    /// What landing on a square is worth, roughly.
    #[inline(never)]
    fn appeal(self, player: Player, square: Square) -> i64 {
        let (edition, position) = (self.edition, self.position);
        let salary =
            if square <= position.square(player) { whole(edition.options().salary) } else { 0 };
        salary
            + match position.owner(square) {
                None if edition.properties().contains(square) => {
                    whole(self.ceiling(player, square)) - whole(edition.price(square)) / 2
                }
                None => -whole(edition.tax(position, square, false)),
                Some(owner) if owner == player => 0,
                Some(_) => -whole(edition.rent(position, square, 7)),
            }
    }
}
