//! The course of a turn: throws and answers come in, and all that needs neither follows.

use boardjudge_kernel::{Observer, Seats, Submissions};

use super::Play;
use super::validation::deal_weight;
use crate::board::Players;
use crate::position::{Go, Pending, Stage, Window};
use crate::{
    Arrest, Chance, Edition, Event, Order, Player, Position, Purpose, Question, Reason, Refusal,
    SpeedDie, Square, Squares, Throw, WindowKind,
};

impl Edition {
    /// Whether the throw that is due includes the Speed Die.
    #[inline]
    pub(crate) fn uses_speed_die(&self, position: &Position) -> bool {
        self.options().speed_die
            && position.lapped.contains(position.mover)
            && !position.is_in_jail(position.mover)
    }
}

impl<O: Observer<Edition>> Play<'_, O> {
    #[inline]
    pub(crate) fn chance(&mut self, chance: Chance) -> Result<(), Refusal> {
        match (chance, self.position.stage) {
            (Chance::Throw(throw), _)
                if throw.speed.is_some() != self.edition.uses_speed_die(self.position) =>
            {
                return Err(Refusal::WrongDice);
            }
            (Chance::Throw(throw), Stage::Throw) => self.throw(throw),
            _ => self.other_chance(chance)?,
        }
        // The usual case: the square is done with, and the next throw is due.
        if matches!(self.position.stage, Stage::Landed)
            && self.position.debt.is_none()
            && !self.options.windows
            && !self.position.go.onward
        {
            self.leave_square();
            if matches!(self.position.stage, Stage::Throw) {
                return Ok(());
            }
        }
        self.proceed();
        Ok(())
    }

    #[inline(never)]
    fn other_chance(&mut self, chance: Chance) -> Result<(), Refusal> {
        match (chance, self.position.stage) {
            (Chance::Throw(throw), Stage::RentThrow { times }) => self.throw_for_rent(throw, times),
            (Chance::Throw(throw), Stage::Opening { best, leaders, waiting }) => {
                self.opening_throw(throw, best, leaders, waiting)
            }
            (Chance::Card(card), Stage::Draw(deck)) if card.deck() == deck => self.draw(card)?,
            (Chance::Deed(square), Stage::Dealing { left }) => self.deal_deed(square, left)?,
            _ => return Err(Refusal::WrongChance),
        }
        Ok(())
    }

    /// Carries out the legal orders of a phase.
    pub(crate) fn follow(&mut self, orders: &Submissions<Order>) {
        let question = self.edition.question(self.position);
        match question {
            Question::Over | Question::Chance => return,
            Question::SealedBids(square) => self.open_sealed_bids(square, orders),
            Question::Shortage => self.hear_wishes(orders),
            _ => {
                let volunteer = || orders.iter().next().map(|(player, _)| player);
                let Some(player) = self.position.asked.seats().lowest().or_else(volunteer) else {
                    return;
                };
                let mut has_dealt = false;
                for order in orders.orders() {
                    has_dealt |= order.is_deal();
                    if order.is_deal() {
                        self.deal(&question, player, order)
                    } else {
                        self.answer(&question, order)
                    }
                }
                if orders.orders().is_empty() {
                    self.answer(&question, &self.edition.default_order(self.position, &question));
                }
                if let Question::Window(_) = question {
                    self.pass_window_on(has_dealt);
                }
            }
        }
        self.proceed();
    }

    pub(super) fn deal(&mut self, question: &Question, player: Player, deal: &Order) {
        self.position.deals[player.index()] += deal_weight(deal);
        match deal {
            Order::Build(plan) => self.order_buildings(player, plan),
            // Others cannot build while a payment is due, so they have no claim to the houses.
            Order::Sell(plan) if matches!(question, Question::Debt(_) | Question::Buy(_)) => {
                self.sell(player, plan)
            }
            Order::Sell(plan) => self.order_sale(player, plan),
            Order::Mortgage(squares) => {
                squares.iter().for_each(|square| self.mortgage(player, square))
            }
            Order::Lift(squares) => squares.iter().for_each(|square| self.lift(player, square)),
            Order::Offer(offer) => self.propose(player, offer),
            _ => {}
        }
    }

    #[inline]
    fn answer(&mut self, question: &Question, order: &Order) {
        match (*question, *order) {
            (Question::Jail, _) => self.answer_in_jail(order),
            (Question::Move(_), Order::MoveTo(square)) => self.move_by_choice(square),
            (Question::Buy(square), Order::Buy) => self.buy(square),
            (Question::Buy(square), _) => self.decline(square),
            (Question::Tax(square), _) => self.pay_tax(square, *order == Order::PayPercent),
            (Question::PayOrDraw(card), _) => self.pay_or_draw(card, *order == Order::Draw),
            (Question::Bid(auction), Order::Bid(amount)) => self.bid(auction, Some(amount)),
            (Question::Bid(auction), _) => self.bid(auction, None),
            (Question::Debt(debt), Order::RaiseCash) => self.raise_cash(debt),
            (Question::Debt(debt), _) => self.settle(debt),
            (Question::Offer(from, offer), Order::Accept) => self.trade(from, offer),
            (Question::Offer(..), _) => self.drop_offer(),
            _ => {}
        }
    }

    /// Brings a position that has been set up to its first question.
    pub(crate) fn resume(&mut self, begins_turn: bool) {
        if self.position.playing().single().is_some() && self.position.winners().is_none() {
            self.end();
        } else if begins_turn {
            self.begin_turn(self.position.mover);
        }
        self.proceed();
    }

    /// Does whatever needs no input, and notes who is asked next.
    #[inline(never)]
    pub(super) fn proceed(&mut self) {
        self.position.asked = loop {
            let Position { auction, pending, window, debt, for_sale, mover, .. } = &*self.position;
            let mover = *mover;
            if auction.is_some()
                || pending.is_some()
                || window.is_some()
                || debt.is_some()
                || !for_sale.is_empty()
            {
                match self.attend_to_interruption() {
                    Some(asked) => break Players::of(asked),
                    None => continue,
                }
            }
            match self.position.stage {
                Stage::Landed => self.leave_square(),
                Stage::Finish => self.finish_throw(),
                Stage::Move => self.move_by(self.pips()),
                Stage::Round { card, left } => self.go_round(card, left),
                Stage::Dealing { left }
                    if left == 0 || self.position.owned() == self.edition.properties() =>
                {
                    self.open()
                }
                Stage::Opening { leaders, waiting, .. } if waiting == Players::NONE => {
                    self.settle_opening(leaders)
                }
                Stage::Jail | Stage::Choose | Stage::Buy | Stage::Tax | Stage::PayOrDraw(_) => {
                    break Players::of(mover);
                }
                _ => break Players::NONE,
            }
        };
    }

    /// Says who must answer the most urgent interruption, or else moves it on.
    #[inline]
    fn attend_to_interruption(&mut self) -> Option<Seats> {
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
                self.serve_wishes(shortage)
            }
            Position { window: Some(window), .. } => return Some(window.next.into()),
            Position { debt: Some(debt), .. } if self.edition.has_a_say(self.position, debt) => {
                return Some(debt.debtor.into());
            }
            Position { debt: Some(debt), .. } => self.settle(debt),
            _ => self.auction_next_deed(),
        }
        None
    }

    fn deal_deed(&mut self, square: Square, left: u8) -> Result<(), Refusal> {
        if !(self.edition.properties() - self.position.owned()).contains(square) {
            return Err(Refusal::DeedTaken);
        }
        let player = self.position.mover;
        self.edition.convey(self.position, square.into(), None, Some(player));
        self.position.mover = self.position.playing.after(player).unwrap_or(player);
        self.position.stage = Stage::Dealing { left: left - 1 };
        self.tell(Event::Dealt { player, square });
        if self.options.pay_for_dealt_deeds {
            self.charge(player, None, self.edition.price(square), Reason::Deed(square));
        }
        Ok(())
    }

    fn open(&mut self) {
        let playing = self.position.playing;
        let first = playing.seats().lowest().filter(|_| !self.options.opening_throw);
        self.settle_opening(first.map_or(playing, Players::of));
    }

    /// The highest throw starts, and tied players throw again.
    fn settle_opening(&mut self, leaders: Players) {
        let playing = self.position.playing;
        let leaders = Some(leaders.seats() & playing.seats())
            .filter(|left| !left.is_empty())
            .map_or(playing, Players::of);
        match leaders.seats().single() {
            Some(first) => self.begin_turn(first),
            None => {
                self.position.stage =
                    Stage::Opening { best: 0, leaders: Players::NONE, waiting: leaders }
            }
        }
    }

    fn opening_throw(&mut self, throw: Throw, best: u8, leaders: Players, waiting: Players) {
        let Some(player) = waiting.seats().lowest() else { return };
        let leaders = match throw.total() {
            total if total > best => Players::of(player),
            total if total == best => leaders.with(player),
            _ => leaders,
        };
        self.position.stage = Stage::Opening {
            best: best.max(throw.total()),
            leaders,
            waiting: waiting.without(player),
        };
        self.tell(Event::Threw { player, throw, purpose: Purpose::Opening });
    }

    #[inline(always)]
    fn begin_turn(&mut self, player: Player) {
        (self.position.mover, self.position.go) = (player, Go::default());
        if (1..=self.position.turn).contains(&self.options.turn_limit) {
            return self.end();
        }
        self.position.stage =
            if self.position.is_in_jail(player) { Stage::Jail } else { Stage::Throw };
        self.tell(Event::TurnBegan { player });
        if self.options.windows {
            self.open_window(WindowKind::BeforeTurn);
        }
    }

    #[inline]
    fn throw(&mut self, throw: Throw) {
        let player = self.position.mover;
        self.close_dealing();
        self.position.go =
            Go { throw: Some(throw), doubles: self.position.go.doubles, ..Go::default() };
        if self.position.is_in_jail(player) {
            return self.throw_in_jail(throw);
        }
        self.tell(Event::Threw { player, throw, purpose: Purpose::Move });
        if throw.is_double() {
            if throw.white == [1, 1] {
                self.grant(player, self.options.double_ones_bonus, Reason::Bonus);
            }
            // A triple is no double: it ends the turn, wherever the player goes.
            if throw.is_triple() {
                self.position.stage = Stage::Choose;
                return;
            }
            self.position.go.doubles += 1;
            if self.position.go.doubles == 3 {
                return self.go_to_jail(Arrest::ThirdDouble);
            }
            self.position.go.again = true;
        }
        self.position.go.onward = throw.speed == Some(SpeedDie::MrMonopoly);
        if throw.speed == Some(SpeedDie::Bus) {
            self.position.stage = Stage::Choose;
        } else {
            self.move_by(throw.total());
        }
    }

    #[inline(always)]
    fn leave_square(&mut self) {
        if std::mem::take(&mut self.position.go.onward) {
            return self.follow_mr_monopoly();
        }
        self.position.stage = Stage::Finish;
        self.tell(Event::Rested { player: self.position.mover });
        if self.options.windows {
            self.open_window(WindowKind::AfterPayment)
        } else {
            self.finish_throw()
        }
    }

    #[inline(always)]
    fn finish_throw(&mut self) {
        let Position { go, playing, mover, .. } = *self.position;
        if go.again && playing.contains(mover) {
            self.position.stage = Stage::Throw;
        } else {
            self.position.turn += 1;
            self.begin_turn(playing.after(mover).unwrap_or(mover));
        }
    }

    pub(super) fn open_window(&mut self, kind: WindowKind) {
        self.close_dealing();
        self.position.window =
            self.position.playing().lowest().map(|next| Window { kind, next, busy: false });
        self.tell(Event::WindowOpened { window: kind });
    }

    fn pass_window_on(&mut self, has_dealt: bool) {
        let Some(window) = self.position.window else { return };
        let (next, busy) = (
            self.position.playing.after(window.next).unwrap_or(window.next),
            window.busy || has_dealt,
        );
        let is_new_round = next <= window.next;
        self.position.window = (busy || !is_new_round).then_some(Window {
            next,
            busy: busy && !is_new_round,
            ..window
        });
    }

    /// Renews the allowance for deals, and ends the chance to lift "at once".
    #[inline]
    fn close_dealing(&mut self) {
        self.position.deals = Default::default();
        self.position.interest_paid = Squares::NONE;
    }
}
