//! Diplomacy in a batch: a slot for each province, and a step for each phase.

use anyhow::Result;
use boardjudge::session::OpenGame;
use boardjudge_diplomacy::{
    Judge, Order, OrderGenerator, Orders, PhaseKind, Position, Power, Record, Season, Terrain,
    UnitKind, Variant,
};
use boardjudge_kernel::{Rng, Seat, Seats};

use super::vocabulary::Vocabulary;
use super::{Ending, Games};

const UNIT_KINDS: [&str; 2] = ["army", "fleet"];
const COMMON_COLUMNS: [&str; 9] =
    ["land", "water", "centre", "spring", "fall", "movement", "retreat", "adjustment", "time"];

pub(super) struct DiplomacyGames {
    variant: Variant,
    vocabulary: Vocabulary,
    start: Position,
    max_years: u32,
    positions: Vec<Position>,
    /// By power: its seat among the players, or `None` if it is neutral.
    seats: Vec<Option<Seat>>,
    max_coasts: usize,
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
        let map = game.rules().map();
        let seat =
            |power| variant.players().iter().position(|player| player == power).map(Seat::new);
        Ok(DiplomacyGames {
            vocabulary: Vocabulary::of(&variant)?,
            start: game.state().clone(),
            max_years,
            positions: vec![game.state().clone(); size],
            seats: variant.powers().map(seat).collect(),
            max_coasts: map
                .provinces()
                .map(|province| map.coasts(province).len())
                .max()
                .unwrap_or(0),
            judge: Judge::new(&variant),
            generator: OrderGenerator::new(&variant),
            orders: Orders::new(),
            listed: Vec::new(),
            by_power: vec![Vec::new(); variant.powers().len()],
            variant,
        })
    }

    fn encode(&self, position: &Position, cells: &mut [f32]) {
        let map = self.variant.map();
        let shown = self.variant.shown_in(position);
        let phase = position.phase();
        let time = (self.years_played(position) as f32 / self.max_years as f32).min(1.0);
        let width = cells.len() / self.vocabulary.provinces.len();
        let powers = self.seats.len();
        // A unit's columns are its kind, its coast and its power.
        let first_power = UNIT_KINDS.len() + self.max_coasts;
        for (&province, row) in self.vocabulary.provinces.iter().zip(cells.chunks_mut(width)) {
            let (row, fog_cells) = row.split_at_mut(width - usize::from(self.variant.has_fog()));
            if let [is_visible] = fog_cells {
                *is_visible = f32::from(shown.as_ref().is_none_or(|it| it.contains(&province)));
            }
            let (common, rest) = row.split_at_mut(COMMON_COLUMNS.len());
            common.copy_from_slice(&[
                f32::from(map.terrain(province) != Terrain::Sea),
                f32::from(map.terrain(province) != Terrain::Inland),
                f32::from(map.is_centre(province)),
                f32::from(phase.season() == Season::Spring),
                f32::from(phase.season() == Season::Fall),
                f32::from(phase.kind() == PhaseKind::Movement),
                f32::from(phase.kind() == PhaseKind::Retreat),
                f32::from(phase.kind() == PhaseKind::Adjustment),
                time,
            ]);
            let (unit_cells, owner_cells) = rest.split_at_mut(rest.len() - 2 * powers);
            let units = [position.occupant(province), position.dislodged_from(province)];
            for (unit, cells) in units.into_iter().zip(unit_cells.chunks_mut(first_power + powers))
            {
                let Some((power, unit)) = unit else { continue };
                cells[usize::from(unit.kind() == UnitKind::Fleet)] = 1.0;
                if let Some(coast) = map.coasts(province).position(|at| at == unit.location()) {
                    cells[UNIT_KINDS.len() + coast] = 1.0;
                }
                cells[first_power + power.index()] = 1.0;
            }
            if let Some(owner) = position.owner(province) {
                owner_cells[owner.index()] = 1.0;
            }
            if let Some(home) = self.variant.home(position, province) {
                owner_cells[powers + home.index()] = 1.0;
            }
        }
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
        let mut menus = Vec::new();
        for orders in &self.vocabulary.orders {
            let mut menu = vec![String::new()];
            menu.extend(orders.iter().map(|&order| self.variant.map().write_order(order)));
            menus.push(menu);
        }
        menus
    }

    fn axes(&self) -> [Vec<String>; 2] {
        let variant = &self.variant;
        let powers: Vec<_> = variant.powers().map(|power| variant.power_code(power)).collect();
        let mut columns = Vec::from(COMMON_COLUMNS.map(String::from));
        for state in ["unit", "dislodged"] {
            columns.extend(UNIT_KINDS.map(|kind| format!("{state} {kind}")));
            columns.extend((1..=self.max_coasts).map(|coast| format!("{state} coast {coast}")));
            columns.extend(powers.iter().map(|power| format!("{state} {power}")));
        }
        for role in ["owner", "home"] {
            columns.extend(powers.iter().map(|power| format!("{role} {power}")));
        }
        if variant.has_fog() {
            columns.push("visible".to_owned());
        }
        let provinces = self.vocabulary.provinces.iter();
        [provinces.map(|&province| variant.map().code(province).to_owned()).collect(), columns]
    }

    fn reset(&mut self, game: usize, _: &mut Rng) {
        self.positions[game].clone_from(&self.start);
    }

    fn observe(&self, game: usize, cells: &mut [f32]) {
        self.encode(&self.positions[game], cells);
    }

    fn observe_as(&self, game: usize, seats: Seats, cells: &mut [f32]) {
        let position = &self.positions[game];
        if !self.variant.has_fog() || !position.winners().is_empty() {
            return self.encode(position, cells);
        }
        let is_asked =
            |power: &Power| self.seats[power.index()].is_some_and(|it| seats.contains(it));
        let powers: Seats = self.variant.powers().filter(is_asked).collect();
        self.encode(&self.variant.seen_by(position, powers), cells);
    }

    fn mask(&mut self, game: usize, mask: &mut [bool]) {
        let Vocabulary { starts, actions, .. } = &self.vocabulary;
        let legal = self.generator.of(&self.positions[game]);
        self.listed.clear();
        for power in self.variant.players().iter() {
            for &province in legal.provinces(power) {
                legal.list_into(province, &mut self.listed);
            }
        }
        // Action 0, which gives no order, is always legal. It also stands for a waived build.
        for &start in starts {
            mask[start] = true;
        }
        for order in self.listed.iter().filter(|&&order| order != Order::Waive) {
            let (slot, action) = actions[order];
            mask[starts[usize::from(slot)] + action as usize] = true;
        }
    }

    fn actors(&mut self, game: usize, actors: &mut [i8]) {
        let legal = self.generator.of(&self.positions[game]);
        let players = self.variant.players();
        for (actor, province) in actors.iter_mut().zip(&self.vocabulary.provinces) {
            let seat = players.iter().position(|power| legal.provinces(power).contains(province));
            *actor = seat.map_or(-1, |seat| seat as i8);
        }
    }

    fn sample(&mut self, game: usize, rng: &mut Rng, actions: &mut [i32]) {
        let position = &self.positions[game];
        self.orders.clear();
        self.generator.sample(position, position.powers_to_order(), rng, &mut self.orders);
        for order in self.orders.orders().iter().filter(|&&order| order != Order::Waive) {
            let (slot, action) = self.vocabulary.actions[order];
            actions[usize::from(slot)] = action;
        }
    }

    fn step(&mut self, game: usize, actions: &[i32], _: &mut Rng) -> usize {
        let position = &mut self.positions[game];
        let is_retreat = position.phase().kind() == PhaseKind::Retreat;
        let mut illegal = 0;
        for (slot, &action) in actions.iter().enumerate().filter(|&(_, &action)| action > 0) {
            let province = self.vocabulary.provinces[slot];
            let order = self.vocabulary.orders[slot][action as usize - 1];
            let unit = if is_retreat {
                position.dislodged_from(province)
            } else {
                position.occupant(province)
            };
            match unit
                .map(|(power, _)| power)
                .or_else(|| self.variant.builder_in(position, province))
            {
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
