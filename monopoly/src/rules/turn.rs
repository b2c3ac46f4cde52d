//! The course of a turn: applying throws and answers, and passing the turn on.

use std::mem;

use boardjudge_kernel::Observer;

use super::{Checked, Play};
use crate::board::seats_after;
use crate::edition::Auctions;
use crate::order::Deal;
use crate::position::{Stage, TurnDice, Window};
use crate::{
    Arrest, Chance, Edition, Event, Order, Orders, Player, Position, Purpose, Question, Reason,
    Refusal, SpeedDie, Squares, Throw, WindowKind,
};

/// The double that sends a player to jail, counted within the turn.
pub(crate) const JAILING_DOUBLE: u8 = 3;

impl Edition {
    /// Whether the mover is to throw for its move, in an edition without the Speed Die.
    #[inline(always)]
    pub(crate) fn awaits_plain_throw(&self, position: &Position) -> bool {
        matches!(position.stage, Stage::Throw) && !self.options().speed_die
    }

    /// Whether the throw that is due includes the Speed Die.
    #[inline]
    pub(crate) fn uses_speed_die(&self, position: &Position) -> bool {
        self.options().speed_die
            && position.lapped.contains(position.mover)
            && !position.is_in_jail(position.mover)
    }
}

impl<O: Observer<Edition>> Play<'_, O> {
    #[inline(always)]
    pub(super) fn apply_chance(&mut self, chance: Chance) -> Checked {
        // The usual case is compiled by itself, so that it does not pay for the Speed Die.
        if let Chance::Throw(Throw { white, speed: None }) = chance
            && self.edition.awaits_plain_throw(self.position)
        {
            self.throw(Throw { white, speed: None });
        } else {
            self.other_chance(chance)?;
        }
        // Chance comes only when nothing interrupts the turn, and brings at most a debt or a window.
        if self.position.debt.is_some() || self.options.windows {
            self.proceed();
        } else {
            self.proceed_uninterrupted();
        }
        Ok(())
    }

    #[inline(never)]
    fn other_chance(&mut self, chance: Chance) -> Checked {
        match (chance, self.position.stage) {
            (Chance::Throw(throw), _)
                if throw.speed.is_some() != self.edition.uses_speed_die(self.position) =>
            {
                return Err(Refusal::WrongDice);
            }
            (Chance::Throw(throw), Stage::Throw) => self.throw(throw),
            (Chance::Throw(throw), Stage::RentThrow { times }) => self.throw_for_rent(throw, times),
            (Chance::Throw(throw), Stage::Opening { best, leaders, waiting }) => {
                self.opening_throw(throw, best, leaders, waiting);
            }
            (Chance::Card(card), Stage::Draw(deck)) if card.deck() == deck => self.draw(card)?,
            (Chance::Deed(square), Stage::Dealing { left }) => self.deal_deed(square, left)?,
            _ => return Err(Refusal::WrongChance),
        }
        Ok(())
    }

    /// Carries out the legal orders of a phase.
    pub(super) fn apply_orders(&mut self, orders: &Orders) {
        let question = self.edition.question(self.position);
        if let Question::Over | Question::Chance = question {
            return;
        } else if let Question::SealedBids(square) = question {
            self.open_sealed_bids(square, orders);
        } else if let Question::Shortage = question {
            self.collect_wishes(orders);
        } else if let Question::Bid(auction) = question
            && self.options.auctions == Auctions::FreeForAll
        {
            self.take_free_bids(auction, orders);
        } else {
            // Between throws nobody is asked, and the orders are those of a volunteer.
            let volunteer = || orders.iter().next().map(|(player, _)| player);
            let Some(player) = self.position.asked.seats().lowest().or_else(volunteer) else {
                return;
            };
            let mut has_dealt = false;
            for order in orders.orders() {
                if let Some(deal) = order.as_deal() {
                    has_dealt = true;
                    self.deal(&question, player, deal);
                } else {
                    self.answer(&question, order);
                }
            }
            if orders.orders().is_empty() {
                self.answer(&question, &self.edition.default_order(self.position, &question));
            }
            if let Question::Window(_) = question {
                self.pass_window_on(has_dealt);
            }
        }
        self.proceed();
    }

    #[inline(always)]
    pub(super) fn deal(&mut self, question: &Question, player: Player, deal: Deal) {
        self.position.deals[player.index()] += deal.weight();
        match deal {
            Deal::Build(plan) => self.order_buildings(player, plan),
            // Others cannot build while a payment is due, so they have no claim to the houses.
            Deal::Sell(plan) if matches!(question, Question::Debt(_) | Question::Buy(_)) => {
                self.sell(player, plan);
            }
            Deal::Sell(plan) => self.order_sale(player, plan),
            Deal::Mortgage(squares) => self.mortgage(player, *squares),
            Deal::Lift(squares) => self.lift(player, *squares),
            Deal::Offer(offer) => self.propose(player, offer),
        }
    }

    #[inline(always)]
    pub(super) fn answer(&mut self, question: &Question, order: &Order) {
        match *question {
            Question::Jail => self.answer_in_jail(order),
            Question::Move(_) => {
                if let Order::MoveTo(square) = *order {
                    self.move_by_choice(square);
                }
            }
            Question::Buy(square) if matches!(order, Order::Buy) => self.buy(square),
            Question::Buy(square) => self.decline(square),
            Question::Tax(square) => self.pay_tax(square, matches!(order, Order::PayPercent)),
            Question::PayOrDraw(card) => self.pay_or_draw(card, matches!(order, Order::Draw)),
            Question::Bid(auction) if let Order::Bid(bid) = *order => {
                self.bid(auction, auction.next, Some(bid));
            }
            Question::Bid(auction) => self.bid(auction, auction.next, None),
            Question::Debt(debt) if matches!(order, Order::RaiseCash) => self.raise_cash(debt),
            Question::Debt(debt) => self.settle(debt),
            Question::Offer(from, offer) if matches!(order, Order::Accept) => {
                self.trade(from, offer);
            }
            Question::Offer(..) => self.drop_offer(),
            Question::Throw | Question::Window(_) => {}
            Question::Chance | Question::SealedBids(_) | Question::Shortage | Question::Over => {}
        }
    }

    /// Brings a position that has been set up to its first question.
    pub(crate) fn resume(&mut self, begins_turn: bool) {
        if self.position.playing().single().is_some() && self.position.winners().is_none() {
            self.end();
        } else if begins_turn {
            self.begin_turn_of_round(self.position.mover);
        }
        self.proceed();
    }

    /// Under a limit of rounds, the turn passes on. A round ends when play comes to the starter's
    /// seat or goes by it, so it makes no difference who is bankrupt.
    #[cold]
    fn pass_turn_in_round(&mut self, next: Player) {
        let Position { starter, mover, rounds, .. } = *self.position;
        if seats_after(starter, next) <= seats_after(starter, mover) {
            self.position.rounds = rounds.saturating_add(1);
        }
        self.begin_turn_of_round(next);
    }

    /// Begins a turn, unless the last round has been played.
    pub(super) fn begin_turn_of_round(&mut self, player: Player) {
        if (1..=self.position.rounds).contains(&self.options.round_limit) {
            self.position.mover = player;
            self.position.dice = TurnDice::default();
            self.end();
        } else {
            self.begin_turn(player);
        }
    }

    /// A turn that is lost still counts as one.
    #[cold]
    fn lose_turn(&mut self, player: Player) {
        self.position.losing_turn = self.position.losing_turn.without(player);
        self.position.stage = Stage::Finish;
        self.emit(Event::TurnLost { player });
    }

    #[inline(always)]
    fn begin_turn(&mut self, player: Player) {
        self.position.mover = player;
        self.position.dice = TurnDice::default();
        if (1..=self.position.turn).contains(&self.options.turn_limit) {
            return self.end();
        } else if self.position.loses_turn(player) {
            return self.lose_turn(player);
        }
        self.position.stage =
            if self.position.is_in_jail(player) { Stage::Jail } else { Stage::Throw };
        self.emit(Event::TurnBegan { player });
        if self.options.windows {
            self.open_window(WindowKind::BeforeTurn);
        }
    }

    #[inline(always)]
    fn throw(&mut self, throw: Throw) {
        let player = self.position.mover;
        self.reset_dealing();
        self.position.dice = TurnDice {
            throw: Some(throw),
            doubles: self.position.dice.doubles,
            ..TurnDice::default()
        };
        if self.position.is_in_jail(player) {
            return self.throw_in_jail(throw);
        }
        self.emit(Event::Threw { player, throw, purpose: Purpose::Move });
        if throw.is_double() {
            if throw.white == [1, 1] {
                self.pay_from_bank(player, self.options.double_ones_bonus, Reason::Bonus);
            }
            // A triple is no double: it ends the turn, wherever the player goes.
            if throw.is_triple() {
                self.position.stage = Stage::Choose;
                return;
            }
            self.position.dice.doubles += 1;
            if self.position.dice.doubles == JAILING_DOUBLE {
                return self.go_to_jail(Arrest::ThirdDouble);
            }
            self.position.dice.again = true;
        }
        self.position.dice.onward = throw.speed == Some(SpeedDie::MrMonopoly);
        if throw.speed == Some(SpeedDie::Bus) {
            self.position.stage = Stage::Choose;
        } else {
            self.move_by(throw.total());
        }
    }

    #[inline(always)]
    pub(super) fn leave_square(&mut self) {
        if mem::take(&mut self.position.dice.onward) {
            return self.follow_mr_monopoly();
        }
        self.position.stage = Stage::Finish;
        self.emit(Event::Rested { player: self.position.mover });
        if self.options.windows {
            self.open_window(WindowKind::AfterPayment);
        } else {
            self.finish_throw();
        }
    }

    #[inline(always)]
    pub(super) fn finish_throw(&mut self) {
        let Position { dice, playing, mover, .. } = *self.position;
        if dice.again && playing.contains(mover) {
            self.position.stage = Stage::Throw;
        } else {
            self.position.turn += 1;
            let next = playing.after(mover).unwrap_or(mover);
            if self.options.round_limit == 0 {
                self.begin_turn(next);
            } else {
                self.pass_turn_in_round(next);
            }
        }
    }

    pub(super) fn open_window(&mut self, kind: WindowKind) {
        self.reset_dealing();
        self.position.window =
            self.position.playing().lowest().map(|next| Window { kind, next, busy: false });
        self.emit(Event::WindowOpened { window: kind });
    }

    /// Gives the window to the next player, or closes it after a round with no deal.
    fn pass_window_on(&mut self, has_dealt: bool) {
        let Some(window) = self.position.window else { return };
        let next = self.position.playing.after(window.next).unwrap_or(window.next);
        let busy = window.busy || has_dealt;
        self.position.window = if next > window.next {
            Some(Window { next, busy, ..window })
        } else if busy {
            Some(Window { next, busy: false, ..window })
        } else {
            None
        };
    }

    /// Renews the allowance for deals, and ends the time in which a mortgage that has changed hands
    /// can be lifted without further interest.
    #[inline]
    fn reset_dealing(&mut self) {
        self.position.deals = Default::default();
        self.position.interest_paid = Squares::NONE;
    }
}
