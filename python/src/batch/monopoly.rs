//! Monopoly in a batch: one slot, and a step for each decision. The dice are thrown in between.

use anyhow::Result;
use boardjudge::erased;
use boardjudge_kernel::{Choices, Notation, Rng, Rules, Submissions, Turn};
use boardjudge_monopoly::{
    Bundle, Edition, Judge, Levels, Lot, Money, Offer, Order, Player, Position, Question, Record,
    Square, Squares,
};

use super::{Ending, Tables};

/// Over the least that may be bid.
const RAISES: [u32; 8] = [0, 10, 25, 50, 100, 200, 400, 800];
/// In halves of the printed price.
const OFFERS: [u32; 2] = [3, 6];
const BY_SQUARE: [&str; 7] =
    ["price", "level", "mortgaged", "in question", "offered", "asked for", "time"];
const SUMS: [&str; 2] = ["sum to pay", "sum to get"];
const QUESTIONS: [&str; 11] = [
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
const BY_PLAYER: [&str; 7] =
    ["owner", "token", "to act", "playing", "cash", "in jail", "jail cards"];

#[derive(Clone, Copy)]
enum Action {
    Plain(Order),
    Bid(u32),
    /// Cash to the owner of a deed.
    Offer(Square, Money),
}

#[derive(Clone)]
struct Table {
    position: Position,
    actor: Option<Player>,
    /// Sealed bids, until all are in.
    given: Submissions<Order>,
}

pub(super) struct Boards {
    edition: Edition,
    actions: Vec<Action>,
    start: Position,
    turns: u32,
    tables: Vec<Table>,
    judge: Judge,
    trial: Submissions<Order>,
}

impl Boards {
    pub fn new(game: &Record, size: usize, turns: u32) -> Result<Boards> {
        game.check_running()?;
        let (edition, start) = (game.rules().clone(), game.state().clone());
        let (deeds, streets) = (
            edition.properties().iter(),
            edition.properties().iter().filter(|&it| edition.house_cost(it) > Money::ZERO),
        );
        let mut plain = {
            use Order::*;
            vec![
                Pass, Buy, Decline, Pay, PayPercent, Draw, Throw, Accept, Reject, RaiseCash,
                Concede,
            ]
        };
        plain.extend(
            edition.jail_cards().map(Order::UseCard).chain(edition.squares().map(Order::MoveTo)),
        );
        plain.extend(
            streets.flat_map(|lot| [Order::Build(Levels::one(lot)), Order::Sell(Levels::one(lot))]),
        );
        plain.extend(
            deeds.clone().flat_map(|deed| [Order::Mortgage(deed.into()), Order::Lift(deed.into())]),
        );
        let offers = deeds.flat_map(|deed| {
            OFFERS.map(|halves| {
                Action::Offer(deed, Money::new(edition.price(deed).whole() * halves / 2))
            })
        });
        Ok(Boards {
            actions: plain
                .into_iter()
                .map(Action::Plain)
                .chain(RAISES.map(Action::Bid))
                .chain(offers)
                .collect(),
            tables: vec![
                Table { position: start.clone(), actor: None, given: Submissions::new() };
                size
            ],
            judge: Judge::new(&edition),
            trial: Submissions::new(),
            edition,
            start,
            turns,
        })
    }

    /// The order that an action stands for here, if that is legal.
    fn order(&mut self, game: usize, action: usize) -> Option<Order> {
        let Table { position, actor, .. } = &self.tables[game];
        let order = match self.actions[action] {
            Action::Plain(order) => order,
            Action::Bid(raise) => match self.edition.question(position) {
                Question::Bid(auction) => Order::Bid(auction.least() + Money::new(raise)),
                // The course's rules let a player bid what it has not got, and lose by it.
                _ => Order::Bid(
                    Some(Money::new(raise))
                        .filter(|&bid| actor.is_some_and(|it| bid <= position.cash(it)))?,
                ),
            },
            Action::Offer(deed, cash) => Order::Offer(Offer::new(
                position.owner(deed)?,
                Bundle::new(cash, Squares::NONE),
                Bundle::new(Money::ZERO, deed),
            )),
        };
        self.trial.clear();
        self.trial.push((*actor)?, order);
        self.judge.validate(position, &self.trial).refused().is_empty().then_some(order)
    }

    /// Throws and draws until somebody is to decide. The mover may deal before each throw, until it `has_passed`.
    fn proceed(&mut self, game: usize, mut has_passed: bool, rng: &mut Rng) {
        loop {
            let is_over = self.ending(game).is_some();
            let (edition, Table { position, actor, given }) =
                (&self.edition, &mut self.tables[game]);
            *actor = match edition.turn(position) {
                _ if is_over => None,
                Turn::Seats(seats) => {
                    seats.iter().find(|&seat| given.by_seat().all(|(done, _)| done != seat))
                }
                _ => Some(position.mover()).filter(|&mover| {
                    !has_passed && edition.optional_seats(position).contains(mover)
                }),
            };
            if actor.is_some() || is_over {
                return;
            }
            match edition.sample_chance(position, rng) {
                Some(chance) => _ = edition.apply_chance(position, &chance, &mut ()),
                None => _ = self.judge.play(position, given, &mut ()),
            }
            given.clear();
            has_passed = false;
        }
    }
}

impl Tables for Boards {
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
        let own = edition
            .players()
            .iter()
            .flat_map(|player| BY_PLAYER.map(|it| format!("{it} {}", edition.player_name(player))));
        let shared = BY_SQUARE
            .into_iter()
            .chain(SUMS)
            .map(String::from)
            .chain(QUESTIONS.map(|it| format!("question {it}")));
        [
            edition.squares().map(|it| edition.square_name(it).to_owned()).collect(),
            shared.chain(own).collect(),
        ]
    }

    fn reset(&mut self, game: usize, rng: &mut Rng) {
        self.tables[game].position.clone_from(&self.start);
        self.tables[game].given.clear();
        self.proceed(game, false, rng);
    }

    fn observe(&self, game: usize, cells: &mut [f32]) {
        let (edition, Table { position, actor, .. }) = (&self.edition, &self.tables[game]);
        let (thousands, zero) = (|sum: Money| sum.to_f64() as f32 / 1000.0, Money::ZERO);
        let (give, take) =
            position.offer().map_or_else(Default::default, |(_, offer)| (offer.give, offer.take));
        let (question, subject, due) = match edition.question(position) {
            Question::Jail => (1, Squares::NONE, zero),
            Question::Move(squares) => (2, squares, zero),
            Question::Buy(square) => (3, square.into(), edition.price(square)),
            Question::Tax(square) => (4, square.into(), zero),
            Question::PayOrDraw(_) => (5, Squares::NONE, zero),
            Question::Bid(auction) => (
                6,
                if let Lot::Deed(deed) = auction.lot() { deed.into() } else { Squares::NONE },
                auction.least(),
            ),
            Question::SealedBids(square) => (6, square.into(), zero),
            Question::Offer(..) => (8, Squares::NONE, take.cash),
            Question::Shortage => (9, Squares::NONE, zero),
            Question::Debt(debt) => (7, Squares::NONE, debt.amount),
            Question::Window(_) => {
                (10, Squares::NONE, position.debt().map_or(zero, |debt| debt.amount))
            }
            _ => (0, Squares::NONE, zero),
        };
        let time = ((position.turns() - self.start.turns()) as f32 / self.turns as f32).min(1.0);
        for (square, row) in
            edition.squares().zip(cells.chunks_mut(cells.len() / edition.squares().len()))
        {
            let level = f32::from(position.levels().get(square)) / f32::from(edition.hotel_level());
            let marks = [position.mortgaged(), subject, give.deeds, take.deeds]
                .map(|squares| f32::from(squares.contains(square)));
            let shared = [thousands(edition.price(square)), level]
                .into_iter()
                .chain(marks)
                .chain([time, thousands(due), thousands(give.cash)]);
            let own = edition.players().iter().flat_map(|player| {
                let truths = [
                    position.deeds(player).contains(square),
                    position.square(player) == square,
                    *actor == Some(player),
                    position.playing().contains(player),
                ];
                let means = [
                    thousands(position.cash(player)),
                    f32::from(position.is_in_jail(player)),
                    position.jail_cards(player).iter().count() as f32,
                ];
                truths.map(f32::from).into_iter().chain(means)
            });
            let values =
                shared.chain((0..QUESTIONS.len()).map(|it| f32::from(it == question))).chain(own);
            row.iter_mut().zip(values).for_each(|(cell, value)| *cell = value);
        }
    }

    fn mask(&mut self, game: usize, mask: &mut [bool]) {
        mask.iter_mut().enumerate().for_each(|(action, is_legal)| {
            *is_legal = action == 0 || self.order(game, action).is_some()
        });
    }

    fn actors(&mut self, game: usize, actors: &mut [i8]) {
        actors[0] = self.tables[game].actor.map_or(-1, |actor| actor.index() as i8);
    }

    fn sample(&mut self, game: usize, rng: &mut Rng, actions: &mut [i32]) {
        let count = self.actions.len();
        let action = std::iter::repeat_with(|| rng.below(count))
            .find(|&action| action == 0 || self.order(game, action).is_some());
        actions[0] = action.unwrap_or(0) as i32;
    }

    fn step(&mut self, game: usize, actions: &[i32], rng: &mut Rng) -> usize {
        let order = self.order(game, actions[0] as usize).filter(|&order| order != Order::Pass);
        let Table { position, actor, given } = &mut self.tables[game];
        actor.iter().for_each(|&actor| given.submit(actor, order));
        // A volunteer's deal is judged at once.
        if order.is_some() && self.edition.turn(position) == Turn::Chance {
            self.judge.play(position, given, &mut ());
            given.clear();
        }
        let has_passed = order.is_none() && self.edition.turn(position) == Turn::Chance;
        self.proceed(game, has_passed, rng);
        usize::from(order.is_none() && actions[0] != 0)
    }

    fn ending(&self, game: usize) -> Option<Ending> {
        let position = &self.tables[game].position;
        position
            .winners()
            .map(Ending::Won)
            .or((position.turns() - self.start.turns() >= self.turns).then_some(Ending::Limit))
    }

    fn scores(&self, game: usize, scores: &mut [f32]) {
        for (score, player) in scores.iter_mut().zip(self.edition.players().iter()) {
            *score = self.edition.worth(&self.tables[game].position, player).to_f64() as f32;
        }
    }

    fn game(&self, game: usize) -> erased::Game {
        Record::starting_from(&self.edition, self.tables[game].position.clone()).into()
    }
}
