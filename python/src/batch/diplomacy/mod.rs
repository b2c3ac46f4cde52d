//! Diplomacy in a batch: a slot for each province, and a step for each phase.

mod columns;
mod encoding;
mod last_movement;
mod observation;
mod vocabulary;

use anyhow::{Result, bail};
use boardjudge::session::Entrant;
use boardjudge_diplomacy::{
    Judge, Order, OrderGenerator, Orders, Position, Power, Record, Rulebook, Setup, UnitKind,
    Variant,
};
use boardjudge_kernel::text::excerpt;
use boardjudge_kernel::{Notation, Rng, Rules, Seat, Seats};
use serde::{Deserialize, Serialize};

pub use self::encoding::Encoding;
pub use self::last_movement::LastMovement;
use self::last_movement::{SavedMovement, followed_orders};
use super::built_in::BuiltIns;
use super::same_rules::is_same_variant;
use super::stepper::{Ending, PlayedPhase, Settings, Stepper};

pub struct DiplomacyStepper {
    encoding: Encoding,
    settings: Settings,
    /// The players that are no opponents.
    learners: Seats,
    /// One for each rulebook that a row has needed. Recorded games open under different ones.
    referees: Vec<Referee>,
    /// The rest is working memory.
    before: Position,
    orders: Orders,
    listed: Vec<Order>,
    by_power: Vec<Vec<Order>>,
}

#[derive(Clone)]
pub struct Row {
    position: Position,
    last: Option<LastMovement>,
    rulebook: Rulebook,
    /// Until the game is cut off. A calendar may step by several years at once, and that counts as one.
    years_left: u32,
}

#[derive(Serialize, Deserialize)]
pub struct SavedRow {
    position: Setup,
    last: Option<SavedMovement>,
    rulebook: String,
    years_left: u32,
}

/// The working memory for the games under one rulebook.
struct Referee {
    judge: Judge,
    generator: OrderGenerator,
    agents: BuiltIns<Variant>,
}

impl Referee {
    fn find<'a>(all: &'a mut Vec<Referee>, variant: &Variant, row: &Row) -> &'a mut Referee {
        let found = all.iter().position(|it| *it.judge.rules().rulebook() == row.rulebook);
        let index = found.unwrap_or_else(|| {
            let variant = variant.clone().with_rulebook(row.rulebook);
            all.push(Referee {
                judge: Judge::new(&variant),
                generator: OrderGenerator::new(&variant),
                agents: BuiltIns::new(&variant),
            });
            all.len() - 1
        });
        &mut all[index]
    }

    fn ask(&mut self, agent: &Entrant, row: &Row, power: Power, rng: &mut Rng) -> Result<&[Order]> {
        if !row.position.powers_to_order().contains(power) {
            return Ok(&[]);
        }
        self.agents.ask(agent, &row.position, power, rng)
    }
}

impl DiplomacyStepper {
    fn variant_of(&self, row: &Row) -> Variant {
        self.rules().clone().with_rulebook(row.rulebook)
    }

    fn row_at(&self, game: &Record, position: &Position, last: Option<LastMovement>) -> Row {
        Row {
            position: position.clone(),
            last,
            rulebook: *game.rules().rulebook(),
            years_left: self.settings.limit,
        }
    }
}

impl Stepper for DiplomacyStepper {
    type Rules = Variant;
    type Row = Row;
    type SavedRow = SavedRow;

    fn new(variant: &Variant, settings: &Settings) -> Result<Self> {
        Ok(DiplomacyStepper {
            encoding: Encoding::of(variant)?,
            settings: settings.clone(),
            learners: settings.learners(variant),
            referees: Vec::new(),
            before: variant.start().clone(),
            orders: Orders::new(),
            listed: Vec::new(),
            by_power: vec![Vec::new(); variant.powers().len()],
        })
    }

    fn rules(&self) -> &Variant {
        &self.encoding.variant
    }

    fn admits(&self, variant: &Variant) -> bool {
        is_same_variant(self.rules(), variant)
    }

    fn menu_sizes(&self) -> Vec<usize> {
        self.encoding.vocabulary.orders.iter().map(|orders| orders.len() + 1).collect()
    }

    fn menus(&self) -> Vec<Vec<String>> {
        self.encoding.menus()
    }

    fn axes(&self) -> [Vec<String>; 2] {
        self.encoding.axes()
    }

    fn adjacency(&self, kind: Option<&str>) -> Result<Vec<bool>> {
        let kind = match kind {
            None => None,
            Some("army") => Some(UnitKind::Army),
            Some("fleet") => Some(UnitKind::Fleet),
            Some(other) => {
                bail!("a unit is an \"army\" or a \"fleet\", and not {:?}", excerpt(other))
            }
        };
        Ok(self.encoding.adjacency(kind))
    }

    fn row(&self, game: &Record) -> Row {
        self.row_at(game, game.state(), LastMovement::of(game))
    }

    fn past(&self, game: &Record) -> Result<Vec<PlayedPhase<Row>>> {
        let vocabulary = &self.encoding.vocabulary;
        let mut phases = Vec::new();
        let mut last = None;
        for step in (0..game.len()).filter_map(|index| game.step(index)) {
            let Some((given, followed)) = step.orders().zip(followed_orders(step)) else {
                continue;
            };
            let position = step.before();
            // A record may list phases after a win.
            if !position.winners().is_empty() {
                continue;
            }
            let mut actions = vec![0; vocabulary.provinces.len()];
            vocabulary.write_actions(followed.orders().iter().copied(), &mut actions);
            let lines = given.iter().flat_map(|(_, lines)| lines);
            phases.push(PlayedPhase {
                row: self.row_at(game, position, last.clone()),
                name: position.phase().code(),
                actions,
                illegal: lines.filter(|line| line.diagnostic.is_some()).count() as u32,
            });
            LastMovement::note(&mut last, position, &followed);
        }
        Ok(phases)
    }

    fn game(&self, row: &Row) -> Record {
        LastMovement::game(row.last.as_ref(), &self.variant_of(row), &row.position)
    }

    fn save(&self, row: &Row) -> SavedRow {
        SavedRow {
            position: self.rules().write_state(&row.position),
            last: row.last.as_ref().map(|last| last.save(self.rules())),
            rulebook: row.rulebook.name().to_owned(),
            years_left: row.years_left,
        }
    }

    fn restore(&self, saved: &SavedRow) -> Result<Row> {
        let variant = self.rules().clone().with_rulebook(saved.rulebook.parse()?);
        let last = saved.last.as_ref().map(|last| LastMovement::restore(&variant, last));
        Ok(Row {
            position: variant.position(&saved.position)?,
            last: last.transpose()?,
            rulebook: *variant.rulebook(),
            years_left: saved.years_left,
        })
    }

    fn ending(row: &Row) -> Option<Ending> {
        let winners = row.position.winners();
        if winners.is_empty() {
            return (row.years_left == 0).then_some(Ending::Limit);
        }
        Some(Ending::Won(winners))
    }

    fn standing(&self, row: &Row, scores: &mut [f32], survivors: &mut [bool]) {
        let variant = self.rules();
        for (seat, power) in variant.players().iter().enumerate() {
            scores[seat] = row.position.centre_count(power) as f32;
            survivors[seat] = scores[seat] > 0.0 || variant.survives(&row.position, power);
        }
    }

    fn observe(&self, row: &Row, viewers: &[Option<Seats>], cells: &mut [f32]) {
        self.encoding.observe(&row.position, row.last.as_ref(), viewers, cells);
    }

    fn last_actions(&self, row: &Row, viewer: Option<Seats>, actions: &mut [i32]) -> Result<()> {
        if let Some(last) = &row.last {
            let seen_by = viewer.filter(|_| self.encoding.is_fogged(&row.position));
            last.visit(self.rules(), seen_by, |_, order, _| {
                self.encoding.vocabulary.write_actions([order], actions);
            });
        }
        Ok(())
    }

    fn actors(&mut self, row: &Row, actors: &mut [Option<Seat>]) {
        let referee = Referee::find(&mut self.referees, &self.encoding.variant, row);
        let legal = referee.generator.of(&row.position);
        for power in self.learners.iter() {
            for &province in legal.provinces(power) {
                actors[self.encoding.vocabulary.slot(province)].get_or_insert(power);
            }
        }
    }

    fn visit_legal(&mut self, row: &Row, visit: impl FnMut(Seat, usize, usize)) {
        let referee = Referee::find(&mut self.referees, &self.encoding.variant, row);
        let legal = referee.generator.of(&row.position);
        self.encoding.visit_legal(legal, self.learners, &mut self.listed, visit);
    }

    fn sample(&mut self, row: &Row, seats: Seats, rng: &mut Rng, actions: &mut [i32]) {
        let referee = Referee::find(&mut self.referees, &self.encoding.variant, row);
        let powers = row.position.powers_to_order() & seats;
        self.orders.clear();
        referee.generator.sample(&row.position, powers, rng, &mut self.orders);
        self.encoding.vocabulary.write_actions(self.orders.orders().iter().copied(), actions);
    }

    fn suggest(
        &mut self,
        row: &Row,
        power: Power,
        agent: &Entrant,
        rng: &mut Rng,
        actions: &mut [i32],
    ) -> Result<()> {
        let referee = Referee::find(&mut self.referees, &self.encoding.variant, row);
        let orders = referee.ask(agent, row, power, rng)?;
        self.encoding.vocabulary.write_actions(orders.iter().copied(), actions);
        Ok(())
    }

    fn begin(&mut self, _: &mut Row, _: &mut Rng) -> Result<()> {
        Ok(())
    }

    fn step(&mut self, row: &mut Row, actions: &[i32], rng: &mut Rng) -> Result<usize> {
        let Encoding { variant, vocabulary, .. } = &self.encoding;
        let referee = Referee::find(&mut self.referees, variant, row);
        let mut illegal = 0;
        self.orders.clear();
        for (&power, agent) in self.settings.opponents.iter() {
            self.orders.submit(power, referee.ask(agent, row, power, rng)?.iter().copied());
        }
        for (slot, &action) in actions.iter().enumerate().filter(|&(_, &action)| action > 0) {
            let order = vocabulary.orders[slot][action as usize - 1];
            match self.encoding.power_to_order(&row.position, vocabulary.provinces[slot]) {
                Some(power) if self.learners.contains(power) => {
                    self.by_power[power.index()].push(order);
                }
                _ => illegal += 1,
            }
        }
        for power in self.learners.iter() {
            self.orders.submit(power, self.by_power[power.index()].drain(..));
        }
        self.before.clone_from(&row.position);
        let verdicts = referee.judge.play(&mut row.position, &self.orders, &mut ());
        illegal += verdicts.refused().len();
        LastMovement::note(&mut row.last, &self.before, verdicts.accepted());
        referee.judge.skip_idle(&mut row.position, &mut ());
        row.years_left -= u32::from(row.position.phase().year() > self.before.phase().year());
        Ok(illegal)
    }
}
