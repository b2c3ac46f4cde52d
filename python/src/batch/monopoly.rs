//! Monopoly in a batch: one slot, and a step for each decision. The dice are thrown in between.

use anyhow::Result;
use boardjudge::session::OpenGame;
use boardjudge_kernel::{Notation, Rng, Rules, Submissions, Turn};
use boardjudge_monopoly::{
    Bundle, Edition, Judge, Levels, Lot, Money, Offer, Order, Player, Position, Question, Record,
    Square, Squares,
};

use super::{Ending, Games};

/// The action that is always legal.
const PASS: usize = 0;
/// The bids on the menu, as amounts above the minimum bid.
const RAISES: [u32; 8] = [0, 10, 25, 50, 100, 200, 400, 800];
/// The offers for a deed on the menu, in halves of its printed price.
const OFFERS: [u32; 2] = [3, 6];

// An observation has a row for each square. Its columns are these three lists, in this order.
const COMMON_COLUMNS: [&str; 9] = [
    "price",
    "level",
    "mortgaged",
    "in question",
    "offered",
    "asked for",
    "time",
    "sum to pay",
    "sum to get",
];
const QUESTION_COLUMNS: [&str; 11] = [
    "throw",
    "jail",
    "move",
    "buy",
    "tax",
    "pay or draw",
    "bid",
    "debt",
    "offer",
    "shortage",
    "window",
];
/// Repeated for each player.
const PLAYER_COLUMNS: [&str; 7] =
    ["owner", "token", "to act", "playing", "cash", "in jail", "jail cards"];

#[derive(Clone, Copy)]
enum Action {
    Plain(Order),
    /// A bid of this much above the minimum.
    Bid(u32),
    /// An offer of cash to the owner of a deed.
    Offer(Square, Money),
}

#[derive(Clone)]
struct GameState {
    position: Position,
    actor: Option<Player>,
    /// Sealed bids, until all are in.
    pending: Submissions<Order>,
}

pub(super) struct MonopolyGames {
    edition: Edition,
    actions: Vec<Action>,
    start: Position,
    max_turns: u32,
    states: Vec<GameState>,
    judge: Judge,
    candidate: Submissions<Order>,
}

fn menu(edition: &Edition) -> Vec<Action> {
    use Order::*;
    let mut orders =
        vec![Pass, Buy, Decline, Pay, PayPercent, Draw, Throw, Accept, Reject, RaiseCash, Concede];
    orders.extend(edition.jail_cards().map(UseCard));
    orders.extend(edition.squares().map(MoveTo));
    for lot in edition.properties().iter().filter(|&lot| edition.house_cost(lot) > Money::ZERO) {
        orders.extend([Build(Levels::one(lot)), Sell(Levels::one(lot))]);
    }
    for deed in edition.properties().iter() {
        orders.extend([Mortgage(deed.into()), Lift(deed.into())]);
    }
    let mut actions: Vec<_> = orders.into_iter().map(Action::Plain).collect();
    actions.extend(RAISES.map(Action::Bid));
    for deed in edition.properties().iter() {
        let price = edition.price(deed).whole();
        actions.extend(OFFERS.map(|halves| Action::Offer(deed, Money::new(price * halves / 2))));
    }
    actions
}

impl MonopolyGames {
    pub fn new(game: &Record, size: usize, max_turns: u32) -> Result<MonopolyGames> {
        game.check_running()?;
        let edition = game.rules().clone();
        let start = game.state().clone();
        let state = GameState { position: start.clone(), actor: None, pending: Submissions::new() };
        Ok(MonopolyGames {
            actions: menu(&edition),
            states: vec![state; size],
            judge: Judge::new(&edition),
            candidate: Submissions::new(),
            edition,
            start,
            max_turns,
        })
    }

    fn turns_played(&self, position: &Position) -> u32 {
        position.turns() - self.start.turns()
    }

    /// The order that an action stands for here, if that is legal.
    fn order(&mut self, game: usize, action: usize) -> Option<Order> {
        let GameState { position, actor, .. } = &self.states[game];
        let actor = (*actor)?;
        let order = match self.actions[action] {
            Action::Plain(order) => order,
            Action::Bid(raise) => match self.edition.question(position) {
                Question::Bid(auction) => Order::Bid(auction.least() + Money::new(raise)),
                // The course's rules allow a sealed bid above one's cash, which loses the game.
                _ if Money::new(raise) > position.cash(actor) => return None,
                _ => Order::Bid(Money::new(raise)),
            },
            Action::Offer(deed, cash) => Order::Offer(Offer::new(
                position.owner(deed)?,
                Bundle::new(cash, Squares::NONE),
                Bundle::new(Money::ZERO, deed),
            )),
        };
        self.candidate.clear();
        self.candidate.push(actor, order);
        self.judge.validate(position, &self.candidate).refused().is_empty().then_some(order)
    }

    /// Throws and draws until somebody must decide. The mover is asked for deals before each throw,
    /// unless it `has_passed` for that throw.
    fn advance(&mut self, game: usize, mut has_passed: bool, rng: &mut Rng) {
        loop {
            let is_over = self.ending(game).is_some();
            let edition = &self.edition;
            let GameState { position, actor, pending } = &mut self.states[game];
            *actor = if is_over {
                None
            } else if let Turn::Seats(seats) = edition.turn(position) {
                seats.iter().find(|&seat| pending.by_seat().all(|(done, _)| done != seat))
            } else if !has_passed && edition.optional_seats(position).contains(position.mover()) {
                Some(position.mover())
            } else {
                None
            };
            if actor.is_some() || is_over {
                return;
            }
            match edition.sample_chance(position, rng) {
                Some(chance) => _ = edition.apply_chance(position, &chance, &mut ()),
                None => _ = self.judge.play(position, pending, &mut ()),
            }
            pending.clear();
            has_passed = false;
        }
    }
}

impl Games for MonopolyGames {
    fn seat_count(&self) -> usize {
        self.edition.players().len()
    }

    fn menus(&self) -> Vec<Vec<String>> {
        let words = |action: &Action| match *action {
            Action::Plain(order) => self.edition.write_order(&order),
            Action::Bid(raise) => format!("bid the least + {raise}"),
            Action::Offer(deed, cash) => {
                format!("offer {cash} for {}", self.edition.square_name(deed))
            }
        };
        vec![self.actions.iter().map(words).collect()]
    }

    fn axes(&self) -> [Vec<String>; 2] {
        let edition = &self.edition;
        let mut columns = Vec::from(COMMON_COLUMNS.map(String::from));
        columns.extend(QUESTION_COLUMNS.map(|question| format!("question {question}")));
        for player in edition.players().iter() {
            let name = edition.player_name(player);
            columns.extend(PLAYER_COLUMNS.map(|column| format!("{column} {name}")));
        }
        [edition.squares().map(|square| edition.square_name(square).to_owned()).collect(), columns]
    }

    fn reset(&mut self, game: usize, rng: &mut Rng) {
        self.states[game].position.clone_from(&self.start);
        self.states[game].pending.clear();
        self.advance(game, false, rng);
    }

    fn observe(&self, game: usize, cells: &mut [f32]) {
        let edition = &self.edition;
        let GameState { position, actor, .. } = &self.states[game];
        let thousands = |sum: Money| sum.to_f64() as f32 / 1000.0;
        let (give, take) =
            position.offer().map_or_else(Default::default, |(_, offer)| (offer.give, offer.take));
        let (question, subject, due) = match edition.question(position) {
            Question::Jail => ("jail", Squares::NONE, Money::ZERO),
            Question::Move(squares) => ("move", squares, Money::ZERO),
            Question::Buy(square) => ("buy", square.into(), edition.price(square)),
            Question::Tax(square) => ("tax", square.into(), Money::ZERO),
            Question::PayOrDraw(_) => ("pay or draw", Squares::NONE, Money::ZERO),
            Question::Bid(auction) => match auction.lot() {
                Lot::Deed(deed) => ("bid", deed.into(), auction.least()),
                _ => ("bid", Squares::NONE, auction.least()),
            },
            Question::SealedBids(square) => ("bid", square.into(), Money::ZERO),
            Question::Debt(debt) => ("debt", Squares::NONE, debt.amount),
            Question::Offer(..) => ("offer", Squares::NONE, take.cash),
            Question::Shortage => ("shortage", Squares::NONE, Money::ZERO),
            Question::Window(_) => {
                ("window", Squares::NONE, position.debt().map_or(Money::ZERO, |debt| debt.amount))
            }
            _ => ("throw", Squares::NONE, Money::ZERO),
        };
        let question_values = QUESTION_COLUMNS.map(|column| f32::from(column == question));
        let time = (self.turns_played(position) as f32 / self.max_turns as f32).min(1.0);
        let width = cells.len() / edition.squares().len();
        for (square, row) in edition.squares().zip(cells.chunks_mut(width)) {
            let is_in = |squares: Squares| f32::from(squares.contains(square));
            let (common, rest) = row.split_at_mut(COMMON_COLUMNS.len());
            common.copy_from_slice(&[
                thousands(edition.price(square)),
                f32::from(position.levels().get(square)) / f32::from(edition.hotel_level()),
                is_in(position.mortgaged()),
                is_in(subject),
                is_in(give.deeds),
                is_in(take.deeds),
                time,
                thousands(due),
                thousands(give.cash),
            ]);
            let (questions, rest) = rest.split_at_mut(QUESTION_COLUMNS.len());
            questions.copy_from_slice(&question_values);
            for (player, own) in edition.players().iter().zip(rest.chunks_mut(PLAYER_COLUMNS.len()))
            {
                own.copy_from_slice(&[
                    is_in(position.deeds(player)),
                    f32::from(position.square(player) == square),
                    f32::from(*actor == Some(player)),
                    f32::from(position.playing().contains(player)),
                    thousands(position.cash(player)),
                    f32::from(position.is_in_jail(player)),
                    position.jail_cards(player).iter().count() as f32,
                ]);
            }
        }
    }

    fn mask(&mut self, game: usize, mask: &mut [bool]) {
        for (action, is_legal) in mask.iter_mut().enumerate() {
            *is_legal = action == PASS || self.order(game, action).is_some();
        }
    }

    fn actors(&mut self, game: usize, actors: &mut [i8]) {
        actors[0] = self.states[game].actor.map_or(-1, |actor| actor.index() as i8);
    }

    fn sample(&mut self, game: usize, rng: &mut Rng, actions: &mut [i32]) {
        let mut action = rng.below(self.actions.len());
        while action != PASS && self.order(game, action).is_none() {
            action = rng.below(self.actions.len());
        }
        actions[0] = action as i32;
    }

    fn step(&mut self, game: usize, actions: &[i32], rng: &mut Rng) -> usize {
        let action = actions[0] as usize;
        let order = if action == PASS { None } else { self.order(game, action) };
        let GameState { position, actor, pending } = &mut self.states[game];
        if let Some(actor) = *actor {
            pending.submit(actor, order);
        }
        // A deal that is made before a throw is judged at once.
        if order.is_some() && self.edition.turn(position) == Turn::Chance {
            self.judge.play(position, pending, &mut ());
            pending.clear();
        }
        let has_passed = order.is_none() && self.edition.turn(position) == Turn::Chance;
        self.advance(game, has_passed, rng);
        usize::from(order.is_none() && action != PASS)
    }

    fn ending(&self, game: usize) -> Option<Ending> {
        let position = &self.states[game].position;
        match position.winners() {
            Some(winners) => Some(Ending::Won(winners)),
            None if self.turns_played(position) >= self.max_turns => Some(Ending::Limit),
            None => None,
        }
    }

    fn scores(&self, game: usize, scores: &mut [f32]) {
        for (score, player) in scores.iter_mut().zip(self.edition.players().iter()) {
            *score = self.edition.worth(&self.states[game].position, player).to_f64() as f32;
        }
    }

    fn game(&self, game: usize) -> OpenGame {
        Record::starting_from(&self.edition, self.states[game].position.clone()).into()
    }
}
