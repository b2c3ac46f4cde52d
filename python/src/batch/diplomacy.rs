//! Diplomacy in a batch: a slot for each province, and a step for each phase.

use anyhow::Result;
use boardjudge::erased;
use boardjudge_diplomacy::{
    Judge, Order, OrderGenerator, Orders, PhaseKind, Position, Power, Record, Season, Terrain,
    Unit, UnitKind, Variant,
};
use boardjudge_kernel::{Rng, Seat};

use super::vocabulary::Vocabulary;
use super::{Ending, Tables};

const KINDS: [&str; 2] = ["army", "fleet"];
const PLAIN: [&str; 9] =
    ["land", "water", "centre", "spring", "fall", "movement", "retreat", "adjustment", "time"];

pub(super) struct Boards {
    variant: Variant,
    vocabulary: Vocabulary,
    start: Position,
    years: u32,
    positions: Vec<Position>,
    /// By power: its place among the players.
    places: Vec<Option<Seat>>,
    coasts: usize,
    judge: Judge,
    menu: OrderGenerator,
    orders: Orders,
    listed: Vec<Order>,
    by_power: Vec<Vec<Order>>,
}

impl Boards {
    pub fn new(game: &Record, size: usize, years: u32) -> Result<Boards> {
        game.check_running()?;
        let (variant, map) = (game.rules().clone(), game.rules().map());
        let place =
            |power| variant.players().iter().position(|player| player == power).map(Seat::new);
        Ok(Boards {
            vocabulary: Vocabulary::of(map)?,
            start: game.state().clone(),
            years,
            positions: vec![game.state().clone(); size],
            places: variant.powers().map(place).collect(),
            coasts: map.provinces().map(|province| map.coasts(province).len()).max().unwrap_or(0),
            judge: Judge::new(&variant),
            menu: OrderGenerator::new(&variant),
            orders: Orders::new(),
            listed: Vec::new(),
            by_power: vec![Vec::new(); variant.powers().len()],
            variant,
        })
    }

    fn elapsed(&self, position: &Position) -> u32 {
        position.phase().year() - self.start.phase().year()
    }
}

impl Tables for Boards {
    fn menus(&self) -> Vec<Vec<String>> {
        let words = |orders: &[Order]| {
            [String::new()]
                .into_iter()
                .chain(orders.iter().map(|&it| self.variant.map().write_order(it)))
                .collect()
        };
        self.vocabulary.orders.iter().map(|orders| words(orders)).collect()
    }

    fn axes(&self) -> [Vec<String>; 2] {
        let powers = || self.variant.powers().map(|power| self.variant.power_code(power));
        let mut channels = Vec::from(PLAIN.map(String::from));
        for state in ["unit", "dislodged"] {
            let coasts = (1..=self.coasts).map(|coast| format!("coast {coast}"));
            channels.extend(
                KINDS
                    .map(String::from)
                    .into_iter()
                    .chain(coasts)
                    .chain(powers())
                    .map(|it| format!("{state} {it}")),
            );
        }
        channels.extend(
            ["owner", "home"]
                .into_iter()
                .flat_map(|role| powers().map(move |power| format!("{role} {power}"))),
        );
        [
            self.vocabulary
                .provinces
                .iter()
                .map(|&it| self.variant.map().code(it).to_owned())
                .collect(),
            channels,
        ]
    }

    fn reset(&mut self, game: usize, _: &mut Rng) {
        self.positions[game].clone_from(&self.start);
    }

    fn observe(&self, game: usize, cells: &mut [f32]) {
        let (map, position, powers) =
            (self.variant.map(), &self.positions[game], self.places.len());
        let (phase, width) = (position.phase(), cells.len() / self.vocabulary.provinces.len());
        let seasons = [Season::Spring, Season::Fall].map(|it| f32::from(phase.season() == it));
        let kinds = [PhaseKind::Movement, PhaseKind::Retreat, PhaseKind::Adjustment]
            .map(|it| f32::from(phase.kind() == it));
        let time = (self.elapsed(position) as f32 / self.years as f32).min(1.0);
        for (&province, row) in self.vocabulary.provinces.iter().zip(cells.chunks_mut(width)) {
            let (terrain, (plain, rest)) = (map.terrain(province), row.split_at_mut(PLAIN.len()));
            let ground =
                [terrain != Terrain::Sea, terrain != Terrain::Inland, map.is_centre(province)]
                    .map(f32::from);
            plain.copy_from_slice(&[
                ground[0], ground[1], ground[2], seasons[0], seasons[1], kinds[0], kinds[1],
                kinds[2], time,
            ]);
            let (units, owners) = rest.split_at_mut(rest.len() - 2 * powers);
            let found: [Option<(Power, Unit)>; 2] =
                [position.occupant(province), position.dislodged_from(province)];
            for (found, cells) in
                found.into_iter().zip(units.chunks_mut(KINDS.len() + self.coasts + powers))
            {
                let Some((power, unit)) = found else { continue };
                let coast = map.coasts(province).position(|coast| coast == unit.location());
                let own = [
                    usize::from(unit.kind() == UnitKind::Fleet),
                    KINDS.len() + self.coasts + power.index(),
                ];
                own.into_iter()
                    .chain(coast.map(|coast| KINDS.len() + coast))
                    .for_each(|at| cells[at] = 1.0);
            }
            for (power, cells) in [position.owner(province), map.home(province)]
                .into_iter()
                .zip(owners.chunks_mut(powers))
            {
                power.into_iter().for_each(|power| cells[power.index()] = 1.0);
            }
        }
    }

    fn mask(&mut self, game: usize, mask: &mut [bool]) {
        let (legal, Vocabulary { starts, actions, .. }) =
            (self.menu.of(&self.positions[game]), &self.vocabulary);
        self.listed.clear();
        self.variant
            .players()
            .iter()
            .flat_map(|power| legal.provinces(power))
            .for_each(|&it| legal.list_into(it, &mut self.listed));
        starts.iter().for_each(|&start| mask[start] = true);
        // A waiver is no order at all.
        for order in self.listed.iter().filter(|&&order| order != Order::Waive) {
            let (slot, action) = actions[order];
            mask[starts[usize::from(slot)] + action as usize] = true;
        }
    }

    fn actors(&mut self, game: usize, actors: &mut [i8]) {
        let legal = self.menu.of(&self.positions[game]);
        for (actor, province) in actors.iter_mut().zip(&self.vocabulary.provinces) {
            let place = self
                .variant
                .players()
                .iter()
                .position(|power| legal.provinces(power).contains(province));
            *actor = place.map_or(-1, |place| place as i8);
        }
    }

    fn sample(&mut self, game: usize, rng: &mut Rng, actions: &mut [i32]) {
        let position = &self.positions[game];
        self.orders.clear();
        self.menu.sample(position, position.powers_to_order(), rng, &mut self.orders);
        for order in self.orders.orders().iter().filter(|&&order| order != Order::Waive) {
            let (slot, action) = self.vocabulary.actions[order];
            actions[usize::from(slot)] = action;
        }
    }

    fn step(&mut self, game: usize, actions: &[i32], _: &mut Rng) -> usize {
        let (position, mut unowned) = (&mut self.positions[game], 0);
        let is_retreat = position.phase().kind() == PhaseKind::Retreat;
        for (slot, &action) in actions.iter().enumerate().filter(|&(_, &action)| action > 0) {
            let province = self.vocabulary.provinces[slot];
            let unit = if is_retreat {
                position.dislodged_from(province)
            } else {
                position.occupant(province)
            };
            match unit.map(|(power, _)| power).or_else(|| position.owner(province)) {
                Some(power) => self.by_power[power.index()]
                    .push(self.vocabulary.orders[slot][action as usize - 1]),
                None => unowned += 1,
            }
        }
        self.orders.clear();
        self.variant
            .players()
            .iter()
            .for_each(|power| self.orders.submit(power, self.by_power[power.index()].drain(..)));
        let neutral: usize = self.by_power.iter_mut().map(|orders| orders.drain(..).count()).sum();
        let refused = self.judge.play(position, &self.orders, &mut ()).refused().len();
        self.judge.skip_idle(position, &mut ());
        unowned + neutral + refused
    }

    fn ending(&self, game: usize) -> Option<Ending> {
        let position = &self.positions[game];
        let won = position
            .winner()
            .map(|power| Ending::Won(self.places[power.index()].into_iter().collect()));
        won.or((self.elapsed(position) >= self.years).then_some(Ending::Limit))
    }

    fn scores(&self, game: usize, scores: &mut [f32]) {
        let owners = self
            .variant
            .map()
            .centres()
            .iter()
            .filter_map(|&centre| self.positions[game].owner(centre));
        owners
            .filter_map(|power| self.places[power.index()])
            .for_each(|place| scores[place.index()] += 1.0);
    }

    fn game(&self, game: usize) -> erased::Game {
        Record::starting_from(&self.variant, self.positions[game].clone()).into()
    }
}
