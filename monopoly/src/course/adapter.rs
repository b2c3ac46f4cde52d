//! A game as two course agents see it: questions become calls, and events notifications.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use boardjudge_kernel::runner::Outcome;
use boardjudge_kernel::{Failure, Judge, Record};

use super::answers::money;
use super::mistakes::Closed;
use super::tuple::phase;
use super::{
    CourseAgent, Finished, Mistake, Payload, Reason, RefusedAnswer, Request, ScriptError, State,
    Trade, Tuple,
};
use crate::position::Stage;
use crate::{
    Arrest, Debt, Edition, Event, Money, Order, Player, Position, Purpose, Question, Release,
    Square, SquareKind, Throw, WindowKind,
};

/// A method that asks for an answer: its name, and what follows if the answer is refused.
type Method = (&'static str, &'static str);

const BSMT: Method = ("getBSMTDecision", "it counts as a pass");
const BSMT_BAD_SUM: Method = ("getBSMTDecision", "that sum counts as 0");
const TRADE: Method = ("respondTrade", "the offer is rejected");
const BUY: Method = ("buyProperty", "the property goes to auction");
const BID: Method = ("auctionProperty", "the bid is 0");
const JAIL: Method = ("jailDecision", "the dice are thrown");

pub(super) struct Session<'a> {
    edition: &'a Edition,
    judge: Judge<Edition>,
    /// `None` for a seat that has an [ordinary](super::Contestant::Ordinary) agent.
    agents: [Option<&'a mut dyn CourseAgent>; 2],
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
    /// What that agent did, if it has forfeited.
    failure: Option<Failure>,
    /// By agent: how many of its answers were refused.
    refused: [u32; 2],
    /// The turn in which a card was first drawn from an empty deck.
    empty_deck: Option<u32>,
}

#[derive(Default)]
struct Window {
    /// By agent: why its further answers in this window are ignored, if they are.
    closed: [Option<Closed>; 2],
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
        agents: [Option<&'a mut dyn CourseAgent>; 2],
        time_limit: Duration,
    ) -> Self {
        Session {
            edition,
            judge: Judge::new(edition),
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
            failure: None,
            refused: [0; 2],
            empty_deck: None,
        }
    }

    pub fn finish(
        self,
        record: Record<Edition>,
        mut outcome: Outcome,
    ) -> Result<Finished, ScriptError> {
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
        let players = self.edition.players().iter();
        outcome.winners = players.clone().filter(|&it| winner == 0 || id(it) == winner).collect();
        outcome.turns = state.turn;
        outcome.refused.extend(players.zip(self.refused).filter(|&(_, count)| count > 0));
        Ok(Finished { winner, reason, state, history: self.history, record, outcome })
    }

    /// The turn number includes the current turn, unless that is still in its first window.
    fn final_state(&self, position: &Position) -> Tuple {
        let is_between_turns = position.winners().is_some()
            || position.window.is_some_and(|window| window.kind == WindowKind::BeforeTurn);
        let tuple = Tuple::of(self.edition, position, self.last_phase, Payload::None, self.debts);
        Tuple { turn: tuple.turn + u32::from(!is_between_turns), ..tuple }
    }

    pub fn check_failure(&self, agent: usize) -> Result<(), Failure> {
        match (&self.loss, &self.failure) {
            (Some((loser, ..)), Some(failure)) if *loser == agent => Err(failure.clone()),
            _ => Ok(()),
        }
    }

    /// Whether a position asks only for the round of passes that ends a window.
    pub fn is_window_over(&self, position: &Position) -> bool {
        self.window.is_over && matches!(self.edition.question(position), Question::Window(_))
    }

    fn has_ended(&self) -> bool {
        self.loss.is_some() || self.empty_deck.is_some()
    }

    /// Calls an agent, and adds the call to the history. After a loss it returns the default answer.
    fn call<T: Default>(
        &mut self,
        agent: usize,
        position: &Position,
        (phase, payload): (u8, Payload),
        method: fn(&mut (dyn CourseAgent + 'a), &State) -> T,
    ) -> T {
        if self.has_ended() {
            return T::default();
        }
        let tuple = Tuple::of(self.edition, position, phase, payload, self.debts);
        let Some(callee) = self.agents[agent].as_deref_mut() else {
            self.history.push((agent as u8 + 1, tuple));
            return T::default();
        };
        let state = State { tuple: &tuple, history: &self.history };
        let asked_at = Instant::now();
        let answer = catch_unwind(AssertUnwindSafe(|| method(callee, &state))).unwrap_or_default();
        self.history.push((agent as u8 + 1, tuple));
        let is_late = asked_at.elapsed() > self.time_limit;
        self.failure = callee.failure().or(is_late.then_some(Failure::Late(self.time_limit)));
        let reason = match self.failure {
            None => return answer,
            Some(Failure::Late(_)) => Reason::Timeout,
            Some(_) => Reason::Crash,
        };
        self.loss = Some((agent, reason, self.final_state(position)));
        T::default()
    }

    /// Counts an agent's last answer as refused, and tells it so, if there is this mistake in it or
    /// one of form.
    fn report(
        &mut self,
        agent: usize,
        position: &Position,
        (method, consequence): Method,
        mistake: Option<Mistake>,
    ) {
        if !self.has_ended()
            && let Some(agent_told) = &mut self.agents[agent]
            && let Some(mistake) = mistake.or_else(|| agent_told.mistake_of_form())
        {
            let refused = RefusedAnswer { turn: position.turns(), method, mistake, consequence };
            _ = catch_unwind(AssertUnwindSafe(|| agent_told.note_refusal(&refused)));
            self.refused[agent] += 1;
        }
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

    /// Calls a player's agent. An order that the rules refuse is left out, so that the default applies.
    #[expect(clippy::wildcard_enum_match_arm, reason = "the course asks nothing else")]
    pub fn answer(&mut self, position: &Position, player: Player) -> Vec<Order> {
        let agent = player.index();
        let (method, order) = match self.edition.question(position) {
            Question::Window(_) => return self.answer_window(position, player),
            Question::SealedBids(square) => return vec![self.bid(position, agent, square)],
            Question::Jail => {
                let ask = (phase::JAIL, Payload::None);
                let decision = self.call(agent, position, ask, CourseAgent::jail_decision);
                (JAIL, decision.order(self.edition))
            }
            Question::Buy(square) => {
                let ask = (phase::PURCHASE, Payload::Square(number(square)));
                let buys = self.call(agent, position, ask, CourseAgent::buy_property);
                (BUY, Ok(if buys { Order::Buy } else { Order::Pass }))
            }
            Question::Offer(..) => {
                let ask = (phase::TRADE, Payload::Offer(self.offer.clone()));
                let accepts = self.call(agent, position, ask, CourseAgent::respond_trade);
                (TRADE, Ok(if accepts { Order::Accept } else { Order::Pass }))
            }
            _ => return vec![Order::Pass],
        };
        let orders = order.and_then(|order| self.if_legal(position, player, vec![order]));
        self.report(agent, position, method, orders.as_ref().err().cloned());
        orders.unwrap_or_default()
    }

    fn if_legal(
        &mut self,
        position: &Position,
        player: Player,
        orders: Vec<Order>,
    ) -> Result<Vec<Order>, Mistake> {
        Mistake::of_orders(&mut self.judge, position, player, &orders).map_or(Ok(orders), Err)
    }

    /// Both agents are called for the first bid that is wanted: first the one that did not land.
    fn bid(&mut self, position: &Position, agent: usize, square: Square) -> Order {
        if self.bids[agent].is_none() {
            for bidder in [1 - position.mover().index(), position.mover().index()] {
                let ask = (phase::AUCTION, Payload::Auction(number(square), 0));
                let bid = self.call(bidder, position, ask, CourseAgent::auction_property);
                self.report(bidder, position, BID, None);
                self.bids[bidder] = Some(bid);
            }
        }
        Order::Bid(money(self.bids[agent].take().unwrap_or(0)))
    }

    fn answer_window(&mut self, position: &Position, player: Player) -> Vec<Order> {
        let agent = player.index();
        self.window.is_over |= agent == 0 && self.window.closed.iter().all(Option::is_some);
        if self.window.is_over {
            return Vec::new();
        }
        // A closed agent is still called in every round, and its answer is thrown away.
        let ask = (phase::WINDOW, self.window.payload.clone().unwrap_or(Payload::None));
        let request = self.call(agent, position, ask, CourseAgent::bsmt_decision);
        let refused_before = self.refused[agent];
        match request.map(|request| self.grant(position, player, request)) {
            Some(Ok(orders)) => {
                self.report(agent, position, BSMT_BAD_SUM, None);
                return orders;
            }
            Some(Err(mistake)) => self.report(agent, position, BSMT, Some(mistake)),
            None => self.report(agent, position, BSMT, None),
        }
        let is_refused = self.refused[agent] > refused_before;
        let closed = if is_refused { Closed::Refused } else { Closed::Passed };
        self.window.closed[agent].get_or_insert(closed);
        Vec::new()
    }

    /// The orders of a request that the window and the rules allow.
    fn grant(
        &mut self,
        position: &Position,
        player: Player,
        request: Request,
    ) -> Result<Vec<Order>, Mistake> {
        let agent = player.index();
        if let Some(closed) = self.window.closed[agent] {
            return Err(Mistake::after_closing(closed));
        } else if matches!(request, Request::Trade(_)) && self.window.has_offered[agent] {
            return Err(Mistake::second_offer());
        }
        let orders = request.orders(self.edition, position, Player::new(1 - agent))?;
        let orders = self.if_legal(position, player, orders)?;
        match request {
            Request::Build(_) | Request::Sell(_) => {}
            // In the course, even a successful `M` closes the agent.
            Request::Mortgage(_) => self.window.closed[agent] = Some(Closed::Mortgaged),
            Request::Trade(trade) => {
                self.window.has_offered[agent] = true;
                self.offer = trade;
            }
        }
        Ok(orders)
    }

    /// Sends the notifications that the course sends for an event, and updates what states show.
    #[expect(clippy::wildcard_enum_match_arm, reason = "the course shows few of the events")]
    pub fn observe(&mut self, position: &Position, event: &Event) {
        let mover = position.mover().index();
        match *event {
            Event::WindowOpened { window } => self.open_window(position, window),
            // An ordinary agent seems to pass each time, until its deal shows otherwise.
            Event::Offered { player, offer } if self.agents[player.index()].is_none() => {
                self.window.closed[player.index()] = None;
                self.offer = Trade::of(self.edition, &offer);
            }
            Event::Built { player, .. }
            | Event::Sold { player, .. }
            | Event::Mortgaged { player, .. }
            | Event::Lifted { player, .. }
                if self.agents[player.index()].is_none() =>
            {
                self.window.closed[player.index()] = None;
            }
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
