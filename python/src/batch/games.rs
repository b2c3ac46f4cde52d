//! The rows of a batch, with what is the same in every game.

use std::cell::OnceCell;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use boardjudge::session::{Entrant, OpenGame};
use boardjudge_kernel::record::EndedBy;
use boardjudge_kernel::{Notation, Record, Rng, Rules, Seat, Seats};
use serde_json::Value;

use super::stepper::{Ending, PlayedPhase, Settings, Stepper};

/// The games of a batch, whichever game it plays. Where this says *seat*, it means the index of one
/// among the seats that players take. The rest is as in [`Stepper`].
pub trait Games: Send {
    fn len(&self) -> usize;
    fn seat_count(&self) -> usize;
    fn menu_sizes(&self) -> Vec<usize>;
    fn menus(&self) -> Vec<Vec<String>>;
    fn axes(&self) -> [Vec<String>; 2];
    fn adjacency(&self, kind: Option<&str>) -> Result<Vec<bool>>;

    /// Fails with the reason unless the game could be a row.
    fn check_fits(&self, game: &OpenGame) -> Result<()>;
    /// Adds rows that [are yet to begin](Games::restart).
    fn push(&mut self, game: &OpenGame, count: usize) -> Result<()>;
    /// Adds a row for each phase that the game has played.
    fn push_past(&mut self, game: &OpenGame) -> Result<Vec<PlayedPhase<()>>>;
    /// Gives rows a new start, and leaves them [to begin](Games::restart).
    fn set(&mut self, rows: &[usize], game: &OpenGame) -> Result<()>;
    /// A game of the batch's variant that begins in a position.
    fn game_in(&self, position: Value) -> Result<OpenGame>;
    /// Reads all the sources before it writes any target.
    fn copy_rows(&mut self, sources: &[usize], targets: &[usize]);
    /// A new batch with copies of these rows.
    fn select(&self, rows: &[usize]) -> Result<Box<dyn Games>>;
    fn game(&self, row: usize) -> OpenGame;
    fn save(&self) -> Result<String>;
    fn restore(&mut self, saved: &str) -> Result<()>;

    fn ending(&self, row: usize) -> Option<Ending>;
    /// By seat: whether it is among these.
    fn mark(&self, seats: Seats, flags: &mut [bool]);
    /// By seat: its score, and whether it is still in the game.
    fn standing(&self, row: usize, scores: &mut [f32], survivors: &mut [bool]);
    /// A viewer has a bit for each seat, and `None` is the game master.
    fn viewers(&self, bits: &[Option<u64>]) -> Vec<Option<Seats>>;
    fn observation_shape(&self) -> [usize; 2];
    fn observe(&self, row: usize, viewers: &[Option<Seats>], cells: &mut [f32]);
    fn last_actions(&self, row: usize, viewer: Option<Seats>, actions: &mut [i32]) -> Result<()>;
    fn actors(&mut self, row: usize, actors: &mut [i8]);
    fn visit_legal(&mut self, row: usize, visit: &mut dyn FnMut(Seat, usize, usize));
    /// `agents` has, by seat, the agent that chooses its actions. Without it they are random.
    fn sample(
        &mut self,
        row: usize,
        agents: Option<&[Option<Entrant>]>,
        rng: &mut Rng,
        actions: &mut [i32],
    ) -> Result<()>;

    /// Takes a row back to its start, and plays on until somebody must decide.
    fn restart(&mut self, row: usize, rng: &mut Rng) -> Result<()>;
    fn step(&mut self, row: usize, actions: &[i32], rng: &mut Rng) -> Result<usize>;
}

pub struct Rows<S: Stepper> {
    stepper: S,
    settings: Settings,
    /// The seats that are no opponents.
    learners: Seats,
    observation_shape: OnceCell<[usize; 2]>,
    rows: Vec<S::Row>,
    /// By row: where it starts again.
    starts: Vec<Arc<S::Row>>,
}

impl<S: Stepper> Rows<S> {
    pub fn new(rules: &S::Rules, settings: Settings) -> Result<Self> {
        Ok(Rows {
            stepper: S::new(rules, &settings)?,
            learners: settings.learners(rules),
            settings,
            observation_shape: OnceCell::new(),
            rows: Vec::new(),
            starts: Vec::new(),
        })
    }

    fn seats(&self) -> Seats {
        self.stepper.rules().seats()
    }

    fn record<'a>(&self, game: &'a OpenGame) -> Result<&'a Record<S::Rules>> {
        let record = game.record::<S::Rules>().filter(|it| self.stepper.admits(it.rules()));
        record.with_context(|| {
            let ours = self.stepper.rules().variant_name();
            let theirs = game.info().variant;
            if ours == theirs {
                format!("its {theirs} has other rules, powers or players than the batch's")
            } else {
                format!("it is a game of {theirs}, and the batch plays {ours}")
            }
        })
    }

    fn start(&self, game: &OpenGame) -> Result<Arc<S::Row>> {
        let record = self.record(game)?;
        ensure!(
            record.end().is_none_or(|end| end.by == EndedBy::Rules),
            "it has been ended; `fork(phase)` makes a game that stands in one of its phases"
        );
        Ok(Arc::new(self.stepper.row(record)))
    }

    fn push_start(&mut self, start: Arc<S::Row>) {
        self.rows.push(S::Row::clone(&start));
        self.starts.push(start);
    }
}

impl<S: Stepper> Games for Rows<S> {
    fn len(&self) -> usize {
        self.rows.len()
    }

    fn seat_count(&self) -> usize {
        self.seats().len()
    }

    fn menu_sizes(&self) -> Vec<usize> {
        self.stepper.menu_sizes()
    }

    fn menus(&self) -> Vec<Vec<String>> {
        self.stepper.menus()
    }

    fn axes(&self) -> [Vec<String>; 2] {
        self.stepper.axes()
    }

    fn adjacency(&self, kind: Option<&str>) -> Result<Vec<bool>> {
        self.stepper.adjacency(kind)
    }

    fn check_fits(&self, game: &OpenGame) -> Result<()> {
        self.record(game).map(drop)
    }

    fn push(&mut self, game: &OpenGame, count: usize) -> Result<()> {
        let start = self.start(game)?;
        for _ in 0..count {
            self.push_start(start.clone());
        }
        Ok(())
    }

    fn push_past(&mut self, game: &OpenGame) -> Result<Vec<PlayedPhase<()>>> {
        let mut phases = Vec::new();
        for PlayedPhase { row, name, actions, illegal } in self.stepper.past(self.record(game)?)? {
            self.push_start(Arc::new(row));
            phases.push(PlayedPhase { row: (), name, actions, illegal });
        }
        Ok(phases)
    }

    fn set(&mut self, rows: &[usize], game: &OpenGame) -> Result<()> {
        let start = self.start(game)?;
        for &row in rows {
            self.starts[row] = start.clone();
        }
        Ok(())
    }

    fn game_in(&self, position: Value) -> Result<OpenGame> {
        let rules = self.stepper.rules();
        let setup = serde_json::from_value(position).context("the dict is not a position")?;
        let state = rules.read_state(&setup).map_err(|error| {
            anyhow!("the dict is not a position of {}: {error}", rules.variant_name())
        })?;
        Ok(Record::starting_from(rules, state).into())
    }

    fn copy_rows(&mut self, sources: &[usize], targets: &[usize]) {
        let copy = |&row: &usize| (self.rows[row].clone(), self.starts[row].clone());
        let copies: Vec<_> = sources.iter().map(copy).collect();
        for (&target, (row, start)) in targets.iter().zip(copies) {
            self.rows[target] = row;
            self.starts[target] = start;
        }
    }

    fn select(&self, rows: &[usize]) -> Result<Box<dyn Games>> {
        let mut selected = Rows::<S>::new(self.stepper.rules(), self.settings.clone())?;
        for &row in rows {
            selected.rows.push(self.rows[row].clone());
            selected.starts.push(self.starts[row].clone());
        }
        Ok(Box::new(selected))
    }

    fn game(&self, row: usize) -> OpenGame {
        self.stepper.game(&self.rows[row]).into()
    }

    fn save(&self) -> Result<String> {
        let save = |row: &S::Row| self.stepper.save(row);
        let both = self.rows.iter().zip(&self.starts);
        let saved: Vec<_> = both.map(|(row, start)| [save(row), save(start)]).collect();
        Ok(serde_json::to_string(&saved)?)
    }

    fn restore(&mut self, saved: &str) -> Result<()> {
        for [row, start] in serde_json::from_str::<Vec<[S::SavedRow; 2]>>(saved)? {
            self.rows.push(self.stepper.restore(&row)?);
            self.starts.push(Arc::new(self.stepper.restore(&start)?));
        }
        Ok(())
    }

    fn ending(&self, row: usize) -> Option<Ending> {
        S::ending(&self.rows[row])
    }

    fn mark(&self, seats: Seats, flags: &mut [bool]) {
        for (flag, seat) in flags.iter_mut().zip(self.seats().iter()) {
            *flag = seats.contains(seat);
        }
    }

    fn standing(&self, row: usize, scores: &mut [f32], survivors: &mut [bool]) {
        self.stepper.standing(&self.rows[row], scores, survivors);
    }

    fn viewers(&self, bits: &[Option<u64>]) -> Vec<Option<Seats>> {
        let seats = |bits: u64| {
            let numbered = self.seats().iter().enumerate();
            numbered.filter(|(index, _)| bits >> index & 1 == 1).map(|(_, seat)| seat).collect()
        };
        bits.iter().map(|bits| bits.map(seats)).collect()
    }

    fn observation_shape(&self) -> [usize; 2] {
        *self.observation_shape.get_or_init(|| self.axes().map(|names| names.len()))
    }

    fn observe(&self, row: usize, viewers: &[Option<Seats>], cells: &mut [f32]) {
        self.stepper.observe(&self.rows[row], viewers, cells);
    }

    fn last_actions(&self, row: usize, viewer: Option<Seats>, actions: &mut [i32]) -> Result<()> {
        self.stepper.last_actions(&self.rows[row], viewer, actions)
    }

    fn actors(&mut self, row: usize, actors: &mut [i8]) {
        let mut seats = vec![None; actors.len()];
        self.stepper.actors(&self.rows[row], &mut seats);
        for (actor, seat) in actors.iter_mut().zip(seats) {
            let index = seat.and_then(|seat| self.seats().iter().position(|other| other == seat));
            *actor = index.map_or(-1, |index| index as i8);
        }
    }

    fn visit_legal(&mut self, row: usize, visit: &mut dyn FnMut(Seat, usize, usize)) {
        self.stepper.visit_legal(&self.rows[row], visit);
    }

    fn sample(
        &mut self,
        row: usize,
        agents: Option<&[Option<Entrant>]>,
        rng: &mut Rng,
        actions: &mut [i32],
    ) -> Result<()> {
        let row = &self.rows[row];
        let Some(agents) = agents else {
            self.stepper.sample(row, self.learners, rng, actions);
            return Ok(());
        };
        for (seat, agent) in self.stepper.rules().seats().iter().zip(agents) {
            match agent {
                Some(_) if !self.learners.contains(seat) || S::ending(row).is_some() => {}
                Some(agent) if agent.is_random() => {
                    self.stepper.sample(row, seat.into(), rng, actions);
                }
                Some(agent) => self.stepper.suggest(row, seat, agent, rng, actions)?,
                None => {}
            }
        }
        Ok(())
    }

    fn restart(&mut self, row: usize, rng: &mut Rng) -> Result<()> {
        self.rows[row].clone_from(&self.starts[row]);
        self.stepper.begin(&mut self.rows[row], rng)
    }

    fn step(&mut self, row: usize, actions: &[i32], rng: &mut Rng) -> Result<usize> {
        self.stepper.step(&mut self.rows[row], actions, rng)
    }
}
