//! A quick and sensible player.

use boardjudge_kernel::{Agent, Call, Failure};

use super::appraisal::{Appraiser, whole};
use super::dealing::TradeMemo;
use crate::position::Stage;
use crate::{Auction, Edition, Lot, Money, Order, Player, Question, Square, Squares};

/// The most likely total of two dice.
const USUAL_THROW: u8 = 7;

/// Buys what it can, trades to complete colour groups, builds to three houses first, and keeps some
/// cash in hand. It draws no random numbers, and does not repeat an offer until something has changed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Greedy(TradeMemo);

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
    pub fn decide(self, player: Player, memo: &mut TradeMemo, mut submit: impl FnMut(Order)) {
        let Appraiser { edition, position } = self;
        let order = match edition.question(position) {
            Question::Throw | Question::Window(_) if !edition.may_deal(position, player) => {
                Order::Pass
            }
            Question::Throw => return self.deal(player, self.reserve(player), memo, submit),
            Question::Window(_) => self.use_window(player, memo),
            Question::Buy(square) => match self.mortgages_to_buy(player, square) {
                Some(Squares::NONE) => Order::Buy,
                Some(to_mortgage) => {
                    submit(Order::Mortgage(to_mortgage));
                    Order::Buy
                }
                None => return,
            },
            Question::Jail if let Some(way_out) = self.leave_jail(player) => way_out,
            Question::Bid(auction) if let Some(bid) = self.bid(player, auction) => Order::Bid(bid),
            Question::SealedBids(square) => {
                let budget = position.cash(player) - self.reserve(player);
                Order::Bid(self.highest_price(player, square).half().min(budget))
            }
            Question::Offer(from, offer)
                if self.offer_value(from, &offer) > 0
                    && !self.needs_the_cash(player, offer.take.cash) =>
            {
                Order::Accept
            }
            Question::Shortage => self.shortage_order(player),
            Question::Tax(square)
                if edition.tax(position, square, true) < edition.tax(position, square, false) =>
            {
                Order::PayPercent
            }
            Question::Move(squares) => squares
                .iter()
                .max_by_key(|&square| self.landing_value(player, square))
                .map_or(Order::Pass, Order::MoveTo),
            Question::Jail | Question::Bid(_) | Question::Offer(..) | Question::Tax(_) => return,
            Question::PayOrDraw(_) | Question::Debt(_) | Question::Chance | Question::Over => {
                return;
            }
        };
        submit(order);
    }

    /// Raises cash first if it is needed, since under sudden death a window is the last chance.
    #[inline(never)]
    fn use_window(self, player: Player, memo: &mut TradeMemo) -> Order {
        let Appraiser { edition, position } = self;
        let owes = self.debt_of(player);
        let fine = if position.is_in_jail(player) { edition.options().fine } else { Money::ZERO };
        let is_buying = position.stage == Stage::Buy && position.mover() == player;
        if position.cash(player) < owes + fine
            && let Some(deal) = edition.next_way_to_raise_cash(position, player)
        {
            return deal;
        }
        let mut first = None;
        if !is_buying && owes == Money::ZERO {
            self.deal(player, self.reserve(player), memo, |order| first = first.or(Some(order)));
        }
        first.filter(Order::is_deal).unwrap_or(Order::Pass)
    }

    fn needs_the_cash(self, player: Player, price: Money) -> bool {
        self.position.debt().is_some_and(|debt| debt.debtor == player && price > Money::ZERO)
    }

    /// What to mortgage in order to buy a property, if it is to be bought.
    #[inline]
    fn mortgages_to_buy(self, player: Player, square: Square) -> Option<Squares> {
        let Appraiser { edition, position } = self;
        let short = edition.price(square) - position.cash(player);
        if short == Money::ZERO {
            return Some(Squares::NONE);
        }
        let is_worth_it = self.highest_price(player, square) > edition.price(square)
            && !edition.options().windows
            && edition.may_deal(position, player);
        let spare =
            self.spare_deeds(player, position.complete_groups_of(player)) - edition.group(square);
        if is_worth_it { self.mortgages_to_raise(spare, short) } else { None }
    }

    /// How to leave jail at once. Once others have built, it is safer to stay.
    #[inline(never)]
    fn leave_jail(self, player: Player) -> Option<Order> {
        let Appraiser { edition, position } = self;

        let way_out = position.jail_cards(player).iter().next().map_or(Order::Pay, Order::UseCard);
        let can_afford = way_out != Order::Pay
            || position.cash(player) >= edition.options().fine + edition.options().salary;
        let leaves = !self.others_have_built(player)
            && can_afford
            && edition.check(position, &Question::Jail, player, &way_out).is_ok();
        leaves.then_some(way_out)
    }

    /// Goes two thirds of the way to its limit with each bid.
    #[inline(never)]
    fn bid(self, player: Player, auction: Auction) -> Option<Money> {
        let Appraiser { edition, position } = self;
        let worth = match auction.lot() {
            Lot::Deed(square) => self.highest_price(player, square),
            Lot::Building(building) => edition
                .next_wish(position, player, building)
                .map_or(Money::ZERO, |lot| edition.house_cost(lot) * 3)
                .half(),
        };
        let least = auction.least();
        let limit = worth.min(position.cash(player));
        (least <= limit).then(|| limit - Money::new((limit - least).whole() / 3))
    }

    /// What landing on a square is worth, roughly.
    #[inline(never)]
    fn landing_value(self, player: Player, square: Square) -> i64 {
        let Appraiser { edition, position } = self;
        let salary =
            if square <= position.square(player) { whole(edition.options().salary) } else { 0 };
        let value = match position.owner(square) {
            None if edition.properties().contains(square) => {
                whole(self.highest_price(player, square)) - whole(edition.price(square)) / 2
            }
            None => -whole(edition.tax(position, square, false)),
            Some(owner) if owner == player => 0,
            Some(_) => -whole(edition.rent(position, square, USUAL_THROW)),
        };
        salary + value
    }
}
