//! Monopoly in a batch: one slot, and a step for each decision. The dice are thrown in between.

mod menu;
mod observation;

use anyhow::{Result, bail};
use boardjudge::session::Entrant;
use boardjudge_kernel::{BySeat, Notation, Rng, Rules, Seat, Seats, Submissions, Turn};

use boardjudge_monopoly::{Edition, Greedy, Judge, Money, Order, Player, Position, Record, Setup};
use serde::{Deserialize, Serialize};

use self::menu::{Action, PASS, is_part_of, menu};
use super::built_in::BuiltIns;
use super::same_rules::is_same_edition;
use super::stepper::{Ending, PlayedPhase, Settings, Stepper};

/// How often `greedy` is asked for something other than a trade, before it is taken to pass.
const MAX_TRADES_SKIPPED: usize = 32;

pub struct MonopolyStepper {
    edition: Edition,
    settings: Settings,
    actions: Vec<Action>,
    agents: BuiltIns<Edition>,
    judge: Judge,
    candidate: Submissions<Order>,
}

#[derive(Clone)]
pub struct Row {
    position: Position,
    actor: Option<Player>,
    /// Sealed bids, until all are in.
    pending: Submissions<Order>,
    /// The turn in which the game is cut off.
    cut_off: u32,
    /// The opponents that `greedy` plays. Each remembers the trades that it has offered.
    greedy: BySeat<Greedy>,
}

#[derive(Serialize, Deserialize)]
pub struct SavedRow {
    position: Setup,
    actor: Option<usize>,
    /// Each player that has answered, with its order if it gave one.
    pending: Vec<(usize, Option<String>)>,
    cut_off: u32,
}

impl MonopolyStepper {
    /// The order that an action stands for here, if that is legal.
    fn order(&mut self, row: &Row, action: usize) -> Option<Order> {
        let actor = row.actor?;
        let order = self.actions[action].order(&self.edition, &row.position, actor)?;
        self.candidate.clear();
        self.candidate.push(actor, order);
        self.judge.validate(&row.position, &self.candidate).refused().is_empty().then_some(order)
    }

    /// The same, if masks offer it.
    fn offered_order(&mut self, row: &Row, action: usize) -> Option<Order> {
        let cash = row.actor.map_or(Money::ZERO, |actor| row.position.cash(actor));
        let is_too_dear = |order: &Order| matches!(*order, Order::Bid(bid) if bid > cash);
        self.order(row, action).filter(|it| !(self.settings.affordable_bids && is_too_dear(it)))
    }

    /// Who must decide now. The mover is asked for deals before a throw, unless it `has_passed`.
    fn actor(&self, row: &Row, has_passed: bool) -> Option<Player> {
        let Row { position, pending, .. } = row;
        if let Turn::Seats(seats) = self.edition.turn(position) {
            return seats.iter().find(|&seat| pending.by_seat().all(|(done, _)| done != seat));
        }
        let may_deal = self.edition.optional_seats(position).contains(position.mover());
        (may_deal && !has_passed).then_some(position.mover())
    }

    /// Takes a player's legal answer. Returns whether it has passed up further deals before a throw.
    fn answer(&mut self, row: &mut Row, player: Player, orders: &[Order]) -> bool {
        row.pending.submit(player, orders.iter().copied());
        if self.edition.turn(&row.position) != Turn::Chance {
            return false;
        }
        // A deal that is made before a throw is judged at once.
        if orders.iter().any(Order::is_deal) {
            self.judge.play(&mut row.position, &row.pending, &mut ());
        }
        row.pending.clear();
        matches!(orders.last(), None | Some(Order::Pass | Order::Wait(_)))
    }

    /// Throws, draws and asks the opponents until another player must decide.
    fn advance(&mut self, row: &mut Row, mut has_passed: bool, rng: &mut Rng) -> Result<()> {
        row.actor = None;
        while Self::ending(row).is_none() {
            let Some(actor) = self.actor(row, has_passed) else {
                match self.edition.sample_chance(&row.position, rng) {
                    Some(it) => _ = self.edition.apply_chance(&mut row.position, &it, &mut ()),
                    None => _ = self.judge.play(&mut row.position, &row.pending, &mut ()),
                }
                row.pending.clear();
                has_passed = false;
                continue;
            };
            let orders = match self.settings.opponents.get(&actor) {
                None => {
                    row.actor = Some(actor);
                    break;
                }
                Some(agent) if agent.is_greedy() => {
                    let greedy = row.greedy.get_or_default(actor);
                    self.agents.ask_own(greedy, &row.position, actor, rng)?.to_vec()
                }
                Some(agent) => self.agents.ask(agent, &row.position, actor, rng)?.to_vec(),
            };
            has_passed = self.answer(row, actor, &orders);
        }
        Ok(())
    }

    /// The first order of an agent's answer. The menu has none of the trades that agents offer, so
    /// in place of one this is what `greedy` would do next.
    fn first_order(
        &mut self,
        agent: &Entrant,
        position: &Position,
        player: Player,
        rng: &mut Rng,
    ) -> Result<Option<Order>> {
        let mut first = self.agents.ask(agent, position, player, rng)?.first().copied();
        let mut greedy = Greedy::default();
        for _ in 0..MAX_TRADES_SKIPPED {
            if !matches!(first, Some(Order::Offer(_))) {
                break;
            }
            first = self.agents.ask_own(&mut greedy, position, player, rng)?.first().copied();
        }
        Ok(first)
    }
}

impl Stepper for MonopolyStepper {
    type Rules = Edition;
    type Row = Row;
    type SavedRow = SavedRow;

    fn new(edition: &Edition, settings: &Settings) -> Result<Self> {
        Ok(MonopolyStepper {
            edition: edition.clone(),
            settings: settings.clone(),
            actions: menu(edition),
            agents: BuiltIns::new(edition),
            judge: Judge::new(edition),
            candidate: Submissions::new(),
        })
    }

    fn rules(&self) -> &Edition {
        &self.edition
    }

    fn admits(&self, edition: &Edition) -> bool {
        is_same_edition(&self.edition, edition)
    }

    fn menu_sizes(&self) -> Vec<usize> {
        vec![self.actions.len()]
    }

    fn menus(&self) -> Vec<Vec<String>> {
        vec![self.actions.iter().map(|action| action.words(&self.edition)).collect()]
    }

    fn axes(&self) -> [Vec<String>; 2] {
        observation::axes(&self.edition)
    }

    /// Each square leads to the next one round the board.
    fn adjacency(&self, kind: Option<&str>) -> Result<Vec<bool>> {
        if kind.is_some() {
            bail!("Monopoly has no kinds of unit");
        }
        let squares = self.edition.squares().len();
        let leads_to = |cell: usize| cell % squares == (cell / squares + 1) % squares;
        Ok((0..squares * squares).map(leads_to).collect())
    }

    fn row(&self, game: &Record) -> Row {
        Row {
            position: game.state().clone(),
            actor: None,
            pending: Submissions::new(),
            cut_off: game.state().turns().saturating_add(self.settings.limit),
            greedy: BySeat::new(),
        }
    }

    fn past(&self, _: &Record) -> Result<Vec<PlayedPhase<Row>>> {
        bail!("only Diplomacy is read as arrays, since Monopoly's menu lacks most bids and trades")
    }

    fn game(&self, row: &Row) -> Record {
        Record::starting_from(&self.edition, row.position.clone())
    }

    fn save(&self, row: &Row) -> SavedRow {
        let spell = |(player, orders): (Player, &[Order])| {
            (player.index(), orders.last().map(|order| self.edition.write_order(order)))
        };
        SavedRow {
            position: self.edition.write_state(&row.position),
            actor: row.actor.map(Seat::index),
            pending: row.pending.by_seat().map(spell).collect(),
            cut_off: row.cut_off,
        }
    }

    fn restore(&self, saved: &SavedRow) -> Result<Row> {
        let position = self.edition.read_state(&saved.position)?;
        let mut pending = Submissions::new();
        for (player, text) in &saved.pending {
            let player = Seat::new(*player);
            let read = |text: &String| self.edition.parse_order(&position, player, text);
            pending.submit(player, text.as_ref().and_then(read));
        }
        let actor = saved.actor.map(Seat::new);
        Ok(Row { position, actor, pending, cut_off: saved.cut_off, greedy: BySeat::new() })
    }

    fn ending(row: &Row) -> Option<Ending> {
        match row.position.winners() {
            Some(winners) => Some(Ending::Won(winners)),
            None => (row.position.turns() >= row.cut_off).then_some(Ending::Limit),
        }
    }

    fn standing(&self, row: &Row, scores: &mut [f32], survivors: &mut [bool]) {
        for (seat, player) in self.edition.players().iter().enumerate() {
            scores[seat] = self.edition.worth(&row.position, player).to_f64() as f32;
            survivors[seat] = row.position.playing().contains(player);
        }
    }

    fn observe(&self, row: &Row, viewers: &[Option<Seats>], cells: &mut [f32]) {
        let len = cells.len() / viewers.len();
        for (players, cells) in viewers.iter().zip(cells.chunks_mut(len)) {
            let players = players.unwrap_or(Seats::NONE);
            observation::observe(&self.edition, &row.position, row.actor, players, cells);
        }
    }

    fn last_actions(&self, _: &Row, _: Option<Seats>, _: &mut [i32]) -> Result<()> {
        bail!("only Diplomacy has last actions")
    }

    fn actors(&mut self, row: &Row, actors: &mut [Option<Seat>]) {
        actors[0] = row.actor;
    }

    fn visit_legal(&mut self, row: &Row, mut visit: impl FnMut(Seat, usize, usize)) {
        let Some(actor) = row.actor else { return };
        for action in PASS + 1..self.actions.len() {
            if self.offered_order(row, action).is_some() {
                visit(actor, 0, action);
            }
        }
    }

    fn sample(&mut self, row: &Row, seats: Seats, rng: &mut Rng, actions: &mut [i32]) {
        if row.actor.is_some_and(|actor| seats.contains(actor)) {
            let mut action = rng.below(self.actions.len());
            while action != PASS && self.offered_order(row, action).is_none() {
                action = rng.below(self.actions.len());
            }
            actions[0] = action as i32;
        }
    }

    fn suggest(
        &mut self,
        row: &Row,
        player: Player,
        agent: &Entrant,
        rng: &mut Rng,
        actions: &mut [i32],
    ) -> Result<()> {
        if row.actor == Some(player)
            && let Some(wanted) = self.first_order(agent, &row.position, player, rng)?
        {
            // The menu's bids go up, so the last that fits is the nearest.
            let all = 0..self.actions.len();
            let mut fits =
                |it| self.offered_order(row, it).is_some_and(|it| is_part_of(it, wanted));
            actions[0] = all.rev().find(|&action| fits(action)).unwrap_or(PASS) as i32;
        }
        Ok(())
    }

    fn begin(&mut self, row: &mut Row, rng: &mut Rng) -> Result<()> {
        self.advance(row, false, rng)
    }

    fn step(&mut self, row: &mut Row, actions: &[i32], rng: &mut Rng) -> Result<usize> {
        let action = actions[0] as usize;
        let order = if action == PASS { None } else { self.order(row, action) };
        let has_passed = row.actor.is_some_and(|actor| self.answer(row, actor, order.as_slice()));
        self.advance(row, has_passed, rng)?;
        Ok(usize::from(order.is_none() && action != PASS))
    }
}
