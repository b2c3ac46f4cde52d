//! A quick and sensible player.

use boardjudge_kernel::runner::Outcome;
use boardjudge_kernel::{Agent, Call, Failure};

use super::appraiser::Appraiser;
use super::building::Next;
use super::buying::BidMemo;
use super::trading::TradeMemo;
use crate::edition::USUAL_THROW;
use crate::position::Stage;
use crate::{Edition, Money, Order, Position, Question, Square, Squares};

/// Values deeds by the rent that they can be expected to earn, from the edition's own landing odds.
///
/// It trades to complete colour groups when it gains about as much as its partner, builds to three
/// houses first, keeps cash for the rents that lie ahead, mortgages to bid, and sells deeds to other
/// players sooner than go bankrupt. It draws no random numbers.
#[derive(Clone, Copy, Debug, Default)]
pub struct Greedy {
    trades: TradeMemo,
    bids: BidMemo,
    /// The deeds with which it last planned its buildings, and the cash that it then chose to wait for.
    saving: Option<(Squares, Money)>,
}

impl Agent<Edition> for Greedy {
    #[inline]
    fn act(&mut self, call: &mut Call<'_, Edition>) -> Result<(), Failure> {
        let appraiser =
            Appraiser { edition: call.rules(), position: call.state(), player: call.seat() };
        appraiser.decide(self, |order| call.order(order));
        Ok(())
    }

    /// Forgets the game, so that it plays the next as a new agent would.
    fn leave(&mut self, _: &Position, _: Option<&Outcome>) {
        *self = Greedy::default();
    }
}

impl Appraiser<'_> {
    /// Gives no order where the default will do.
    #[inline]
    pub fn decide(self, memos: &mut Greedy, mut submit: impl FnMut(Order)) {
        let Appraiser { edition, position, player } = self;
        let order = match edition.question(position) {
            Question::Throw | Question::Window(_) if !edition.may_deal(position, player) => {
                Order::Pass
            }
            Question::Throw => return self.deal(memos, submit),
            Question::Window(_) => self.use_window(memos),
            Question::Buy(square) => match self.mortgages_to_buy(square) {
                Some(Squares::NONE) => Order::Buy,
                Some(to_mortgage) => {
                    submit(Order::Mortgage(to_mortgage));
                    Order::Buy
                }
                None => return,
            },
            Question::Jail if let Some(way_out) = self.leave_jail() => way_out,
            Question::Bid(auction) if let Some(bid) = self.bid(&auction, &mut memos.bids) => {
                Order::Bid(bid)
            }
            Question::SealedBids(square) => Order::Bid(self.sealed_bid(square)),
            Question::Offer(from, offer) if self.accepts(from, &offer) => Order::Accept,
            Question::Debt(_) if self.is_facing_bankruptcy() => {
                return self.sell_to_survive(submit);
            }
            Question::Shortage => self.shortage_order(),
            Question::Tax(square)
                if edition.tax(position, square, true) < edition.tax(position, square, false) =>
            {
                Order::PayPercent
            }
            Question::Move(squares) => {
                self.best_destination(squares).map_or(Order::Pass, Order::MoveTo)
            }
            Question::Jail | Question::Bid(_) | Question::Offer(..) | Question::Tax(_) => return,
            Question::Debt(_) | Question::PayOrDraw(_) | Question::Chance | Question::Over => {
                return;
            }
        };
        submit(order);
    }

    /// The next deal, if there is one, and then a wait for the cash that another would need.
    #[inline(always)]
    fn deal(self, memos: &mut Greedy, mut submit: impl FnMut(Order)) {
        if let Some(offer) = self.next_offer(&mut memos.trades) {
            return submit(Order::Offer(offer));
        }
        let mut next = match memos.saving.take() {
            Some((deeds, cash)) if deeds == self.deeds() && self.cash() < cash => Next::Save(cash),
            _ => self.develop(|| self.reserve(), &mut submit),
        };
        match next {
            Next::AskAgain => {}
            Next::Save(cash) => memos.saving = Some((self.deeds(), cash)),
            Next::Done => next = self.lift_spare_deeds(&mut submit),
        }
        match next {
            Next::AskAgain => {}
            Next::Save(cash) => submit(Order::Wait(cash.min(memos.trades.cash_wanted))),
            // A debt may yet cost it buildings, and that wakes nobody.
            Next::Done if self.position.levels.lots().intersects(self.deeds()) => {
                submit(Order::Wait(self.much_more_cash().min(memos.trades.cash_wanted)));
            }
            Next::Done => submit(Order::Wait(memos.trades.cash_wanted)),
        }
    }

    /// Raises cash first if it is needed, since under sudden death a window is the last chance.
    #[inline(never)]
    fn use_window(self, memos: &mut Greedy) -> Order {
        let Appraiser { edition, position, player } = self;
        let owes = self.debt();
        let fine = if position.is_in_jail(player) { edition.options().fine } else { Money::ZERO };
        let is_buying = position.stage == Stage::Buy && position.mover() == player;
        if self.cash() < owes + fine
            && let Some(deal) = edition.next_way_to_raise_cash(position, player)
        {
            return deal;
        }
        let mut first = None;
        if !is_buying && owes == Money::ZERO {
            // A window takes one order at a time, so the plan is made afresh.
            memos.saving = None;
            self.deal(memos, |order| first = first.or(Some(order)));
        }
        first.filter(Order::is_deal).unwrap_or(Order::Pass)
    }

    /// How to leave jail at once. Once others have built, it is safer to stay.
    #[inline(never)]
    fn leave_jail(self) -> Option<Order> {
        let Appraiser { edition, position, player } = self;
        if !self.threats().is_empty() {
            return None;
        }
        let way_out = position.jail_cards(player).iter().next().map_or(Order::Pay, Order::UseCard);
        let can_afford = way_out != Order::Pay
            || self.cash() >= edition.options().fine + edition.options().salary;
        let leaves =
            can_afford && edition.check(position, &Question::Jail, player, &way_out).is_ok();
        leaves.then_some(way_out)
    }

    #[inline(never)]
    fn best_destination(self, squares: Squares) -> Option<Square> {
        let values = squares.iter().map(|square| (square, self.landing_value(square)));
        values.max_by(|one, other| one.1.total_cmp(&other.1)).map(|(square, _)| square)
    }

    /// What landing on a square is worth, roughly.
    fn landing_value(self, square: Square) -> f32 {
        let Appraiser { edition, position, player } = self;
        let salary = if square <= position.square(player) { self.salary() } else { 0.0 };
        let value = match position.owner(square) {
            None if edition.properties().contains(square) => {
                self.worth_of(square) - edition.price(square).half().to_f32()
            }
            None => -edition.tax(position, square, false).to_f32(),
            Some(owner) if owner == player => 0.0,
            Some(_) => -edition.rent(position, square, USUAL_THROW).to_f32(),
        };
        salary + value
    }
}
