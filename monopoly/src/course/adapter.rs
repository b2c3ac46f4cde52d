//! Two course agents as agents of the kernel: questions become calls, and events notifications.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use boardjudge_kernel::{Agent, Call, Failure, Record};

use super::answers::money;
use super::tuple::phase;
use super::{CourseAgent, Finished, Payload, Reason, Request, ScriptError, State, Trade, Tuple};
use crate::position::Stage;
use crate::{
    Arrest, Debt, Edition, Event, Money, Order, Player, Position, Purpose, Question, Release,
    Square, SquareKind, Throw, WindowKind,
};

/// One of the two seats. They share a session, since each call goes into one history.
pub(super) struct Seat<'s, 'a> {
    pub session: &'s RefCell<Session<'a>>,
    pub index: usize,
}

impl Agent<Edition> for Seat<'_, '_> {
    fn act(&mut self, call: &mut Call<'_, Edition>) -> Result<(), Failure> {
        let mut session = self.session.borrow_mut();
        for order in session.answer(call) {
            call.order(order);
        }
        session.check_time(self.index)
    }

    fn watches(&self) -> bool {
        true
    }

    fn observe(&mut self, position: &Position, event: &Event) -> Result<(), Failure> {
        let mut session = self.session.borrow_mut();
        // Both seats see each event, and the session must see it once.
        if self.index == 0 {
            session.observe(position, event);
        }
        session.check_time(self.index)
    }
}

pub(super) struct Session<'a> {
    edition: &'a Edition,
    agents: [&'a mut dyn CourseAgent; 2],
    time_limit: Duration,
    history: Vec<(u8, Tuple)>,
    window: Window,
    /// The debts that agents are shown. Unlike the engine's, they include prices and rents of zero.
    debts: [(u8, Money); 2],
    bids: [Option<u64>; 2],
    offer: Trade,
    /// The phase in which the last throw ended. The final state shows it.
    last_phase: u8,
    is_leaving_jail: bool,
    /// The agent that has lost, why, and the state at that moment. Nobody is called afterwards.
    loss: Option<(usize, Reason, Tuple)>,
    /// The turn in which a card was first drawn from an empty deck.
    empty_deck: Option<u32>,
}

#[derive(Default)]
struct Window {
    /// By agent: whether it has passed, so that its further answers in this window are ignored.
    is_closed: [bool; 2],
    has_offered: [bool; 2],
    /// Whether a round has ended with both closed. The engine may still ask for a round of passes.
    is_over: bool,
    payload: Option<Payload>,
}

/// The course's id of a player: 1 or 2.
fn id(player: Player) -> u8 {
    player.index() as u8 + 1
}

fn number(square: Square) -> u8 {
    square.index() as u8
}

impl<'a> Session<'a> {
    pub fn new(
        edition: &'a Edition,
        agents: [&'a mut dyn CourseAgent; 2],
        time_limit: Duration,
    ) -> Self {
        Session {
            edition,
            agents,
            time_limit,
            history: Vec::new(),
            window: Window::default(),
            debts: Default::default(),
            bids: [None; 2],
            offer: Trade::default(),
            last_phase: phase::WINDOW,
            is_leaving_jail: false,
            loss: None,
            empty_deck: None,
        }
    }

    pub fn finish(self, record: Record<Edition>) -> Result<Finished, ScriptError> {
        let position = record.state();
        if let Some(turn) = self.empty_deck {
            return Err(ScriptError::NoCard(turn));
        } else if let Stage::RentThrow { .. } = position.stage {
            return Err(ScriptError::NoThrow(position.turns()));
        }
        let (winner, reason, state) = match self.loss.clone() {
            Some((loser, reason, state)) => (2 - loser as u8, reason, state),
            None => {
                let winner = self.edition.richest(position).single().map_or(0, id);
                (winner, Reason::GreaterAssets, self.final_state(position))
            }
        };
        Ok(Finished { winner, reason, state, history: self.history, record })
    }

    /// The turn number includes the current turn, unless that is still in its first window.
    fn final_state(&self, position: &Position) -> Tuple {
        let is_between_turns = position.winners().is_some()
            || position.window.is_some_and(|window| window.kind == WindowKind::BeforeTurn);
        let tuple = Tuple::of(self.edition, position, self.last_phase, Payload::None, self.debts);
        Tuple { turn: tuple.turn + u32::from(!is_between_turns), ..tuple }
    }

    fn check_time(&self, agent: usize) -> Result<(), Failure> {
        let is_late = matches!(self.loss, Some((loser, Reason::Timeout, _)) if loser == agent);
        if is_late { Err(Failure::Late(self.time_limit)) } else { Ok(()) }
    }

    /// Calls an agent, and adds the call to the history. After a loss it returns the default answer.
    fn call<T: Default>(
        &mut self,
        agent: usize,
        position: &Position,
        (phase, payload): (u8, Payload),
        method: fn(&mut (dyn CourseAgent + 'a), &State) -> T,
    ) -> T {
        if self.loss.is_some() || self.empty_deck.is_some() {
            return T::default();
        }
        let tuple = Tuple::of(self.edition, position, phase, payload, self.debts);
        let state = State { tuple: &tuple, history: &self.history };
        let asked_at = Instant::now();
        let answer = catch_unwind(AssertUnwindSafe(|| method(self.agents[agent], &state)))
            .unwrap_or_default();
        self.history.push((agent as u8 + 1, tuple));
        if asked_at.elapsed() > self.time_limit || self.agents[agent].is_late() {
            self.loss = Some((agent, Reason::Timeout, self.final_state(position)));
            return T::default();
        }
        answer
    }

    fn tell_both(&mut self, position: &Position, phase: u8, payload: Payload) {
        for agent in 0..2 {
            self.call(agent, position, (phase, payload.clone()), CourseAgent::receive_state);
        }
    }

    fn tell_throw(&mut self, position: &Position, throw: Throw, throws_again: bool) {
        let [first, second] = throw.white;
        self.tell_both(position, phase::THROW, Payload::Throw(first, second, throws_again));
    }

    /// An order that the engine would refuse is left out, so that the default answer applies.
    #[expect(clippy::wildcard_enum_match_arm, reason = "the course asks nothing else")]
    fn answer(&mut self, call: &mut Call<'_, Edition>) -> Vec<Order> {
        let position = call.state();
        let agent = call.seat().index();
        let order = match self.edition.question(position) {
            Question::Window(_) => return self.answer_window(call),
            Question::Jail => {
                let ask = (phase::JAIL, Payload::None);
                self.call(agent, position, ask, CourseAgent::jail_decision).order(self.edition)
            }
            Question::Buy(square) => {
                let ask = (phase::PURCHASE, Payload::Square(number(square)));
                let buys = self.call(agent, position, ask, CourseAgent::buy_property);
                if buys { Order::Buy } else { Order::Pass }
            }
            Question::Offer(..) => {
                let ask = (phase::TRADE, Payload::Offer(self.offer.clone()));
                let accepts = self.call(agent, position, ask, CourseAgent::respond_trade);
                if accepts { Order::Accept } else { Order::Pass }
            }
            Question::SealedBids(square) => {
                if self.bids[agent].is_none() {
                    // The player who did not land is asked first.
                    for bidder in [1 - position.mover().index(), position.mover().index()] {
                        let ask = (phase::AUCTION, Payload::Auction(number(square), 0));
                        let bid = self.call(bidder, position, ask, CourseAgent::auction_property);
                        self.bids[bidder] = Some(bid);
                    }
                }
                Order::Bid(money(self.bids[agent].take().unwrap_or(0)))
            }
            _ => Order::Pass,
        };
        if call.allows(&[order]) { vec![order] } else { Vec::new() }
    }

    fn answer_window(&mut self, call: &mut Call<'_, Edition>) -> Vec<Order> {
        let position = call.state();
        let agent = call.seat().index();
        self.window.is_over |= agent == 0 && self.window.is_closed == [true; 2];
        if self.window.is_over {
            return Vec::new();
        }
        // A closed agent is still called in every round, and its answer is thrown away.
        let ask = (phase::WINDOW, self.window.payload.clone().unwrap_or(Payload::None));
        let request = self.call(agent, position, ask, CourseAgent::bsmt_decision);
        if !self.window.is_closed[agent]
            && let Some(request) = request
            && let Some(orders) = request.orders(self.edition, position, Player::new(1 - agent))
            && !(matches!(request, Request::Trade(_)) && self.window.has_offered[agent])
            && call.allows(&orders)
        {
            match request {
                Request::Build(_) | Request::Sell(_) => {}
                // In the course, even a successful `M` closes the agent.
                Request::Mortgage(_) => self.window.is_closed[agent] = true,
                Request::Trade(trade) => {
                    self.window.has_offered[agent] = true;
                    self.offer = trade;
                }
            }
            return orders;
        }
        self.window.is_closed[agent] = true;
        Vec::new()
    }

    /// Sends the notifications that the course sends for an event, and updates what states show.
    #[expect(clippy::wildcard_enum_match_arm, reason = "the course shows few of the events")]
    fn observe(&mut self, position: &Position, event: &Event) {
        let mover = position.mover().index();
        match *event {
            Event::WindowOpened { window } => self.open_window(position, window),
            Event::Threw { purpose: Purpose::Jail, .. } => self.last_phase = phase::WINDOW,
            Event::Threw { purpose: Purpose::Move, throw, .. } => {
                self.last_phase = phase::WINDOW;
                self.tell_throw(position, throw, throw.is_double());
            }
            Event::Drew { card, .. } => {
                self.last_phase = phase::CHANCE + card.deck().index() as u8;
                self.tell_both(position, self.last_phase, Payload::Card(card.number() as u8));
            }
            Event::NoCard { .. } => self.empty_deck = self.empty_deck.or(Some(position.turns())),
            Event::MayBuy { square, .. } => self.debts[mover] = (0, self.edition.price(square)),
            Event::Bought { .. } => self.last_phase = phase::PURCHASE,
            Event::Declined { .. } => self.last_phase = phase::AUCTION,
            Event::Won { player, square, .. } => {
                let result = Payload::Auction(number(square), id(player));
                self.tell_both(position, phase::AUCTION, result);
            }
            Event::RentFree { square, owner, .. } if !self.is_sent_to_utility(position, square) => {
                self.debts[mover] = (id(owner), Money::ZERO);
                self.last_phase = phase::PAYMENT;
            }
            Event::Owes(Debt { reason: crate::Reason::Bid(_) | crate::Reason::Fine, .. }) => {}
            Event::Owes(Debt { debtor, creditor, amount, .. }) => {
                self.debts[debtor.index()] = (creditor.map_or(0, id), amount);
                self.last_phase = phase::PAYMENT;
            }
            Event::Traded { player, .. } | Event::Rejected { player, .. } => {
                let is_accepted = matches!(event, Event::Traded { .. });
                let result = (phase::TRADE, Payload::TradeResult(is_accepted, self.offer.clone()));
                self.call(player.index(), position, result, CourseAgent::receive_state);
            }
            Event::Bankrupt { player, debt: Some(debt) } => self.bankrupt(position, player, debt),
            Event::Jailed { cause: Arrest::Square | Arrest::ThirdDouble, .. } => {
                self.last_phase = phase::JAIL;
            }
            Event::StaysInJail { .. } => {
                self.last_phase = phase::JAIL;
                self.tell_both(position, phase::JAIL, Payload::OutOfJail(false));
            }
            Event::Released { by: Release::Time, .. } => self.is_leaving_jail = true,
            Event::Released { by: Release::Double, .. } => self.leave_by_throw(position),
            Event::Released { .. } => {
                self.tell_both(position, phase::JAIL, Payload::OutOfJail(true));
            }
            Event::Paid { .. } if self.is_leaving_jail => {
                self.is_leaving_jail = false;
                self.leave_by_throw(position);
            }
            _ => {}
        }
    }

    fn leave_by_throw(&mut self, position: &Position) {
        self.tell_both(position, phase::JAIL, Payload::OutOfJail(true));
        if let Some(throw) = position.dice.throw {
            self.tell_throw(position, throw, false);
        }
    }

    fn bankrupt(&mut self, position: &Position, player: Player, debt: Debt) {
        let mut reason = Reason::Bankruptcy;
        if debt.reason == crate::Reason::Fine {
            reason = Reason::JailBankruptcy;
            self.debts[player.index()] = (0, debt.amount);
            self.last_phase = phase::JAIL;
            self.tell_both(position, phase::JAIL, Payload::OutOfJail(true));
        }
        if self.loss.is_none() {
            self.loss = Some((player.index(), reason, self.final_state(position)));
        }
    }

    fn open_window(&mut self, position: &Position, kind: WindowKind) {
        let has_failed_in_jail = position.jail[position.mover().index()] > 1;
        self.window = Window::default();
        if kind == WindowKind::BeforePayment && position.stage == Stage::Buy {
            self.window.payload = Some(Payload::Square(number(position.mover_square())));
        } else if kind == WindowKind::AfterPayment {
            self.debts = Default::default();
            if has_failed_in_jail {
                self.window.payload = Some(Payload::OutOfJail(false));
            }
        }
    }

    /// The course shows a debt of zero for a mortgaged property, but no debt at all for a mortgaged
    /// utility that is reached by a card.
    fn is_sent_to_utility(&self, position: &Position, square: Square) -> bool {
        position.dice.draws > 0 && self.edition.kind(square) == SquareKind::Utility
    }
}
