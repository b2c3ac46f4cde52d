//! The course of a turn: applying throws and answers, and the steps that follow by themselves.

use std::{cmp::Ordering, mem};

use boardjudge_kernel::{Observer, Seats};

use super::{Checked, Play};
use crate::board::{Players, seats_after};
use crate::edition::Auctions;
use crate::order::Deal;
use crate::position::{Pending, Stage, TurnDice, Window};
use crate::{
    Arrest, Chance, Edition, Event, Order, Orders, Player, Position, Purpose, Question, Reason,
    Refusal, SpeedDie, Square, Squares, Throw, WindowKind,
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

    /// As [`proceed`](Self::proceed), but quick in the usual cases.
    #[inline(always)]
    pub(super) fn proceed_after_orders(&mut self) {
        if let Some(auction) = &self.position.auction {
            self.position.asked = Players::of(self.edition.asked_to_bid(auction));
        } else if self.position.is_interrupted() || self.options.windows {
            self.proceed();
        } else {
            self.position.asked = Players::NONE;
            self.proceed_uninterrupted();
        }
    }

    /// The usual cases of [`proceed`](Self::proceed), for when nobody is asked, nothing interrupts
    /// the turn and the edition has no windows.
    #[inline(always)]
    fn proceed_uninterrupted(&mut self) {
        if matches!(self.position.stage, Stage::Landed) && !self.position.dice.onward {
            self.leave_square();
        }
        if matches!(self.position.stage, Stage::Throw) {
            return;
        }
        if let Stage::Buy | Stage::Jail = self.position.stage {
            self.position.asked = Players::of(self.position.mover);
        } else if !matches!(self.position.stage, Stage::Draw(_)) {
            self.proceed();
        }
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

    /// Does whatever needs no input, and notes who is asked next.
    #[inline(never)]
    pub(super) fn proceed(&mut self) {
        self.position.asked = loop {
            let mover = self.position.mover;
            if self.position.is_interrupted() {
                match self.handle_interruption() {
                    Some(asked) => break Players::of(asked),
                    None => continue,
                }
            }
            match self.position.stage {
                Stage::Landed => self.leave_square(),
                Stage::Finish => self.finish_throw(),
                Stage::Move => self.move_by(self.position.pips()),
                Stage::Round { card, left } => self.settle_with_next(card, left),
                Stage::Dealing { left }
                    if left == 0 || self.position.owned() == self.edition.properties() =>
                {
                    self.begin_opening();
                }
                Stage::Opening { leaders, waiting, .. } if waiting == Players::NONE => {
                    self.settle_opening(leaders);
                }
                Stage::Jail | Stage::Choose | Stage::Buy | Stage::Tax | Stage::PayOrDraw(_) => {
                    break Players::of(mover);
                }
                Stage::Dealing { .. } | Stage::Opening { .. } | Stage::Over { .. } => {
                    break Players::NONE;
                }
                Stage::Throw | Stage::Draw(_) | Stage::RentThrow { .. } => break Players::NONE,
            }
        };
    }

    /// Returns who must answer the most urgent interruption. If nobody must, takes its next step.
    #[inline]
    fn handle_interruption(&mut self) -> Option<Seats> {
        match *self.position {
            Position { auction: Some(auction), .. } => {
                return Some(self.edition.asked_to_bid(&auction));
            }
            Position { pending: Some(Pending::Offer(proposal)), .. } => {
                return Some(proposal.to.into());
            }
            Position { pending: Some(Pending::Shortage(shortage)), .. }
                if shortage.rivals != Players::NONE =>
            {
                return Some(shortage.rivals.seats());
            }
            Position { pending: Some(Pending::Shortage(shortage)), .. } => {
                self.serve_wishes(shortage);
            }
            Position { window: Some(window), .. } => return Some(window.next.into()),
            Position { debt: Some(debt), .. }
                if self.edition.must_ask_debtor(self.position, debt) =>
            {
                return Some(debt.debtor.into());
            }
            Position { debt: Some(debt), .. } => self.settle(debt),
            _ => self.auction_next_deed(),
        }
        None
    }

    fn deal_deed(&mut self, square: Square, left: u8) -> Checked {
        if !(self.edition.properties() - self.position.owned()).contains(square) {
            return Err(Refusal::DeedTaken);
        }
        let player = self.position.mover;
        self.edition.transfer_deeds(self.position, square.into(), None, Some(player));
        self.position.mover = self.position.playing.after(player).unwrap_or(player);
        self.position.stage = Stage::Dealing { left: left - 1 };
        self.emit(Event::Dealt { player, square });
        if self.options.pay_for_dealt_deeds {
            self.charge(player, None, self.edition.price(square), Reason::Deed(square));
        }
        Ok(())
    }

    fn begin_opening(&mut self) {
        let playing = self.position.playing;
        match playing.seats().lowest() {
            Some(first) if !self.options.opening_throw => self.begin_first_turn(first),
            _ => self.settle_opening(playing),
        }
    }

    /// The highest throw starts, and tied players throw again.
    fn settle_opening(&mut self, leaders: Players) {
        let playing = self.position.playing();
        let leaders = leaders.seats() & playing;
        let leaders = if leaders.is_empty() { playing } else { leaders };
        if let Some(first) = leaders.single() {
            self.begin_first_turn(first);
        } else {
            let waiting = Players::of(leaders);
            self.position.stage = Stage::Opening { best: 0, leaders: Players::NONE, waiting };
        }
    }

    fn opening_throw(&mut self, throw: Throw, best: u8, leaders: Players, waiting: Players) {
        let Some(player) = waiting.seats().lowest() else { return };
        let leaders = match throw.total().cmp(&best) {
            Ordering::Greater => Players::of(player),
            Ordering::Equal => leaders.with(player),
            Ordering::Less => leaders,
        };
        let best = best.max(throw.total());
        self.position.stage = Stage::Opening { best, leaders, waiting: waiting.without(player) };
        self.emit(Event::Threw { player, throw, purpose: Purpose::Opening });
    }

    fn begin_first_turn(&mut self, player: Player) {
        if self.options.round_limit != 0 {
            self.position.starter = player;
        }
        self.begin_turn_of_round(player);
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
    fn begin_turn_of_round(&mut self, player: Player) {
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
    fn leave_square(&mut self) {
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
    fn finish_throw(&mut self) {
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
