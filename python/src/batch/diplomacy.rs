//! Diplomacy in a batch: a slot for each province, and a step for each phase.

use anyhow::Result;
use boardjudge::session::OpenGame;
use boardjudge_diplomacy::{
    Judge, Order, OrderGenerator, Orders, Position, Power, Record, Variant,
};
use boardjudge_kernel::{Rng, Seat, Seats};

use super::encoding::Encoding;
use super::{Ending, Games};

pub(super) struct DiplomacyGames {
    variant: Variant,
    encoding: Encoding,
    start: Position,
    max_years: u32,
    positions: Vec<Position>,
    /// By power: its seat among the players, or `None` if it is neutral.
    seats: Vec<Option<Seat>>,
    judge: Judge,
    generator: OrderGenerator,
    orders: Orders,
    listed: Vec<Order>,
    by_power: Vec<Vec<Order>>,
}

impl DiplomacyGames {
    pub fn new(game: &Record, size: usize, max_years: u32) -> Result<DiplomacyGames> {
        game.check_running()?;
        let variant = game.rules().clone();
        let seat =
            |power| variant.players().iter().position(|player| player == power).map(Seat::new);
        Ok(DiplomacyGames {
            encoding: Encoding::of(&variant)?,
            start: game.state().clone(),
            max_years,
            positions: vec![game.state().clone(); size],
            seats: variant.powers().map(seat).collect(),
            judge: Judge::new(&variant),
            generator: OrderGenerator::new(&variant),
            orders: Orders::new(),
            listed: Vec::new(),
            by_power: vec![Vec::new(); variant.powers().len()],
            variant,
        })
    }

    fn time(&self, position: &Position) -> f32 {
        Encoding::time(self.start.phase(), position.phase(), self.max_years)
    }

    fn years_played(&self, position: &Position) -> u32 {
        position.phase().year() - self.start.phase().year()
    }
}

impl Games for DiplomacyGames {
    fn seat_count(&self) -> usize {
        self.variant.players().len()
    }

    fn menus(&self) -> Vec<Vec<String>> {
        self.encoding.menus()
    }

    fn axes(&self) -> [Vec<String>; 2] {
        self.encoding.axes()
    }

    fn reset(&mut self, game: usize, _: &mut Rng) {
        self.positions[game].clone_from(&self.start);
    }

    fn observe(&self, game: usize, cells: &mut [f32]) {
        let position = &self.positions[game];
        self.encoding.observe(position, self.time(position), cells);
    }

    fn observe_as(&self, game: usize, seats: Seats, cells: &mut [f32]) {
        let position = &self.positions[game];
        let is_asked =
            |power: &Power| self.seats[power.index()].is_some_and(|it| seats.contains(it));
        let powers: Seats = self.variant.powers().filter(is_asked).collect();
        self.encoding.observe_as(position, powers, self.time(position), cells);
    }

    fn mask(&mut self, game: usize, mask: &mut [bool]) {
        let legal = self.generator.of(&self.positions[game]);
        self.encoding.mask(legal, self.variant.players(), &mut self.listed, mask);
    }

    fn actors(&mut self, game: usize, actors: &mut [i8]) {
        let legal = self.generator.of(&self.positions[game]);
        let players = self.variant.players();
        for (actor, province) in actors.iter_mut().zip(&self.encoding.vocabulary.provinces) {
            let seat = players.iter().position(|power| legal.provinces(power).contains(province));
            *actor = seat.map_or(-1, |seat| seat as i8);
        }
    }

    fn sample(&mut self, game: usize, rng: &mut Rng, actions: &mut [i32]) {
        let position = &self.positions[game];
        self.orders.clear();
        self.generator.sample(position, position.powers_to_order(), rng, &mut self.orders);
        for order in self.orders.orders().iter().filter(|&&order| order != Order::Waive) {
            let (slot, action) = self.encoding.vocabulary.actions[order];
            actions[usize::from(slot)] = action;
        }
    }

    fn step(&mut self, game: usize, actions: &[i32], _: &mut Rng) -> usize {
        let position = &mut self.positions[game];
        let mut illegal = 0;
        for (slot, &action) in actions.iter().enumerate().filter(|&(_, &action)| action > 0) {
            let province = self.encoding.vocabulary.provinces[slot];
            let order = self.encoding.vocabulary.orders[slot][action as usize - 1];
            match self.encoding.power_to_order(position, province) {
                Some(power) if self.seats[power.index()].is_some() => {
                    self.by_power[power.index()].push(order);
                }
                _ => illegal += 1,
            }
        }
        self.orders.clear();
        for power in self.variant.players().iter() {
            self.orders.submit(power, self.by_power[power.index()].drain(..));
        }
        illegal += self.judge.play(position, &self.orders, &mut ()).refused().len();
        self.judge.skip_idle(position, &mut ());
        illegal
    }

    fn ending(&self, game: usize) -> Option<Ending> {
        let position = &self.positions[game];
        let winners = position.winners();
        if winners.is_empty() {
            return (self.years_played(position) >= self.max_years).then_some(Ending::Limit);
        }
        Some(Ending::Won(winners.iter().filter_map(|power| self.seats[power.index()]).collect()))
    }

    fn scores(&self, game: usize, scores: &mut [f32]) {
        for &centre in self.variant.map().centres() {
            if let Some(power) = self.positions[game].owner(centre)
                && let Some(seat) = self.seats[power.index()]
            {
                scores[seat.index()] += 1.0;
            }
        }
    }

    fn game(&self, game: usize) -> OpenGame {
        Record::starting_from(&self.variant, self.positions[game].clone()).into()
    }
}
