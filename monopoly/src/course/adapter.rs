//! Two course agents as agents of the kernel: questions become calls, and events notifications.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use boardjudge_kernel::{Agent, Call, Failure, Record};

use super::answers::money;
use super::{CourseAgent, Finished, Payload, Reason, Request, ScriptError, State, Trade, Tuple};
use crate::position::Stage;
use crate::{
    Arrest, Debt, Edition, Event, Money, Order, Player, Position, Purpose, Question, Release,
    Square, WindowKind,
};

/// The course's phase numbers.
mod phase {
    pub const WINDOW: u8 = 0;
    pub const TRADE: u8 = 1;
    pub const THROW: u8 = 2;
    pub const PURCHASE: u8 = 3;
    pub const AUCTION: u8 = 4;
    pub const PAYMENT: u8 = 5;
    pub const JAIL: u8 = 6;
    pub const CHANCE: u8 = 7;
}

/// One of the two seats. They share a session, since each call goes into one history.
pub(super) struct Seat<'s, 'a> {
    pub session: &'s RefCell<Session<'a>>,
    pub index: usize,
}

impl Agent<Edition> for Seat<'_, '_> {
    fn act(&mut self, call: &mut Call<'_, Edition>) -> Result<(), Failure> {
        let mut session = self.session.borrow_mut();
        session.answer(call).into_iter().for_each(|order| call.order(order));
        session.check_time(self.index)
    }

    fn watches(&self) -> bool {
        true
    }

    fn observe(&mut self, position: &Position, event: &Event) -> Result<(), Failure> {
        let mut session = self.session.borrow_mut();
        if self.index == 0 {
            session.note(position, event);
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
    /// The debts that agents are shown. Unlike the engine's, they include a price and a rent of nothing.
    debts: [(u8, Money); 2],
    bids: [Option<u64>; 2],
    offer: Trade,
    /// How the last throw ended, which the final state shows.
    last_phase: u8,
    is_leaving_jail: bool,
    /// The agent that has lost, why, and the state at that moment. Nobody is called afterwards.
    loss: Option<(usize, Reason, Tuple)>,
    empty_deck: Option<u32>,
}

#[derive(Default)]
struct Window {
    is_closed: [bool; 2],
    has_offered: [bool; 2],
    /// Whether a round has left both closed. The engine may yet want a round of passes.
    is_over: bool,
    payload: Option<Payload>,
}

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
            None => (
                self.edition.richest(position).single().map_or(0, id),
                Reason::GreaterAssets,
                self.final_state(position),
            ),
        };
        Ok(Finished { winner, reason, state, history: self.history, record })
    }

    /// Its turn number counts a turn that is under way, unless that is still in its first window.
    fn final_state(&self, position: &Position) -> Tuple {
        let is_between_turns = position.winners().is_some()
            || position.window.is_some_and(|window| window.kind == WindowKind::BeforeTurn);
        let tuple = Tuple::of(self.edition, position, self.last_phase, Payload::None, self.debts);
        Tuple { turn: tuple.turn + u32::from(!is_between_turns), ..tuple }
    }

    fn check_time(&self, agent: usize) -> Result<(), Failure> {
        match self.loss {
            Some((loser, Reason::Timeout, _)) if loser == agent => {
                Err(Failure::Late(self.time_limit))
            }
            _ => Ok(()),
        }
    }

    fn call<T: Default>(
        &mut self,
        agent: usize,
        position: &Position,
        (phase, payload): (u8, Payload),
        method: impl FnOnce(&mut (dyn CourseAgent + 'a), &State) -> T,
    ) -> T {
        if self.loss.is_some() || self.empty_deck.is_some() {
            return T::default();
        }
        let tuple = Tuple::of(self.edition, position, phase, payload, self.debts);
        let (state, asked_at) = (State { tuple: &tuple, history: &self.history }, Instant::now());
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

    /// An order that the engine would refuse is left out, and its default applies.
    fn answer(&mut self, call: &mut Call<'_, Edition>) -> Vec<Order> {
        let (position, agent) = (call.state(), call.seat().index());
        let order = match self.edition.question(position) {
            Question::Window(_) => return self.use_window(call),
            Question::Jail => self
                .call(agent, position, (phase::JAIL, Payload::None), CourseAgent::jail_decision)
                .order(self.edition),
            Question::Buy(square)
                if self.call(
                    agent,
                    position,
                    (phase::PURCHASE, Payload::Square(number(square))),
                    CourseAgent::buy_property,
                ) =>
            {
                Order::Buy
            }
            Question::Offer(..)
                if self.call(
                    agent,
                    position,
                    (phase::TRADE, Payload::Offer(self.offer.clone())),
                    CourseAgent::respond_trade,
                ) =>
            {
                Order::Accept
            }
            Question::SealedBids(square) => {
                if self.bids[agent].is_none() {
                    // The player who did not land is asked first.
                    for bidder in [1 - position.mover().index(), position.mover().index()] {
                        let asking = (phase::AUCTION, Payload::Auction(number(square), 0));
                        self.bids[bidder] = Some(self.call(
                            bidder,
                            position,
                            asking,
                            CourseAgent::auction_property,
                        ));
                    }
                }
                Order::Bid(money(self.bids[agent].take().unwrap_or(0)))
            }
            _ => Order::Pass,
        };
        Vec::from_iter(call.allows(&[order]).then_some(order))
    }

    /// A closed agent is still called every round, and its answer thrown away.
    fn use_window(&mut self, call: &mut Call<'_, Edition>) -> Vec<Order> {
        let (position, agent) = (call.state(), call.seat().index());
        self.window.is_over |= agent == 0 && self.window.is_closed == [true; 2];
        if self.window.is_over {
            return Vec::new();
        }
        let asking = (phase::WINDOW, self.window.payload.clone().unwrap_or(Payload::None));
        let request = self
            .call(agent, position, asking, CourseAgent::bsmt_decision)
            .filter(|_| !self.window.is_closed[agent]);
        let request = request.filter(|request| {
            !matches!(request, Request::Trade(_))
                || !std::mem::replace(&mut self.window.has_offered[agent], true)
        });
        let orders = request
            .as_ref()
            .and_then(|request| request.orders(self.edition, position, Player::new(1 - agent)));
        let orders = orders.filter(|orders| call.allows(orders));
        // Even a successful `M` closes the agent.
        self.window.is_closed[agent] =
            orders.is_none() || matches!(request, Some(Request::Mortgage(_)));
        if let (Some(Request::Trade(trade)), Some(_)) = (request, &orders) {
            self.offer = trade;
        }
        orders.unwrap_or_default()
    }

    fn note(&mut self, position: &Position, event: &Event) {
        let mover = position.mover().index();
        match *event {
            Event::WindowOpened { window } => self.open_window(position, window),
            Event::Threw { purpose: Purpose::Jail, .. } => self.last_phase = phase::WINDOW,
            Event::Threw { purpose: Purpose::Move, throw, .. } => {
                self.last_phase = phase::WINDOW;
                self.tell_both(
                    position,
                    phase::THROW,
                    Payload::Throw(throw.white[0], throw.white[1], throw.is_double()),
                );
            }
            Event::Drew { card, .. } => {
                self.last_phase = phase::CHANCE + card.deck().index() as u8;
                self.tell_both(position, self.last_phase, Payload::Card(card.number() as u8));
            }
            Event::NoCard { .. } => self.empty_deck = self.empty_deck.or(Some(position.turns())),
            Event::MayBuy { square, .. } => self.debts[mover] = (0, self.edition.price(square)),
            Event::Bought { .. } => self.last_phase = phase::PURCHASE,
            Event::Declined { .. } => self.last_phase = phase::AUCTION,
            Event::Won { player, square, .. } => self.tell_both(
                position,
                phase::AUCTION,
                Payload::Auction(number(square), id(player)),
            ),
            Event::RentFree { square, owner, .. } if !self.is_sent_to_utility(position, square) => {
                (self.debts[mover], self.last_phase) = ((id(owner), Money::ZERO), phase::PAYMENT);
            }
            Event::Owes(Debt { reason: crate::Reason::Bid(_) | crate::Reason::Fine, .. }) => {}
            Event::Owes(Debt { debtor, creditor, amount, .. }) => {
                (self.debts[debtor.index()], self.last_phase) =
                    ((creditor.map_or(0, id), amount), phase::PAYMENT);
            }
            Event::Traded { player, .. } | Event::Rejected { player, .. } => {
                let result =
                    Payload::TradeResult(matches!(event, Event::Traded { .. }), self.offer.clone());
                self.call(
                    player.index(),
                    position,
                    (phase::TRADE, result),
                    CourseAgent::receive_state,
                );
            }
            Event::Bankrupt { player, debt: Some(debt) } => {
                self.note_bankruptcy(position, player, debt)
            }
            _ => self.note_jail(position, event),
        }
    }

    fn note_jail(&mut self, position: &Position, event: &Event) {
        match *event {
            Event::Jailed { cause: Arrest::Square | Arrest::ThirdDouble, .. } => {
                self.last_phase = phase::JAIL
            }
            Event::StaysInJail { .. } => {
                self.last_phase = phase::JAIL;
                self.tell_both(position, phase::JAIL, Payload::OutOfJail(false));
            }
            Event::Released { by: Release::Time, .. } => self.is_leaving_jail = true,
            Event::Released { by: Release::Double, .. } => self.leave_by_throw(position),
            Event::Released { .. } => {
                self.tell_both(position, phase::JAIL, Payload::OutOfJail(true))
            }
            Event::Paid { .. } if std::mem::take(&mut self.is_leaving_jail) => {
                self.leave_by_throw(position)
            }
            _ => {}
        }
    }

    fn leave_by_throw(&mut self, position: &Position) {
        self.tell_both(position, phase::JAIL, Payload::OutOfJail(true));
        if let Some(throw) = position.go.throw {
            self.tell_both(
                position,
                phase::THROW,
                Payload::Throw(throw.white[0], throw.white[1], false),
            );
        }
    }

    fn note_bankruptcy(&mut self, position: &Position, player: Player, debt: Debt) {
        let mut reason = Reason::Bankruptcy;
        if debt.reason == crate::Reason::Fine {
            (reason, self.debts[player.index()], self.last_phase) =
                (Reason::JailBankruptcy, (0, debt.amount), phase::JAIL);
            self.tell_both(position, phase::JAIL, Payload::OutOfJail(true));
        }
        self.loss =
            self.loss.take().or_else(|| Some((player.index(), reason, self.final_state(position))));
    }

    fn open_window(&mut self, position: &Position, kind: WindowKind) {
        let has_failed_in_jail = position.jail[position.mover().index()] > 1;
        let payload = match kind {
            WindowKind::BeforePayment if position.stage == Stage::Buy => {
                Some(Payload::Square(number(position.here())))
            }
            WindowKind::AfterPayment if has_failed_in_jail => Some(Payload::OutOfJail(false)),
            _ => None,
        };
        if kind == WindowKind::AfterPayment {
            self.debts = Default::default();
        }
        self.window = Window { payload, ..Window::default() };
    }

    /// A mortgaged utility that is reached by the card shows no debt, where any other property
    /// shows one of nothing.
    fn is_sent_to_utility(&self, position: &Position, square: Square) -> bool {
        position.go.draws > 0 && self.edition.kind(square) == crate::SquareKind::Utility
    }
}
