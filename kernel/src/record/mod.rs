//! A game as it is kept and run by hand: its history, with the words, messages and notes around it.

mod amendment;
mod archive;
mod changes;
mod ending;
mod export;
mod file;
mod json;
mod moderated;
mod pending;
mod rebase;
mod revision;
mod scribe;
mod view;

use std::{collections::BTreeMap, fmt::Display, ops::Range, sync::Arc};

pub use amendment::{Amended, Correction};
pub use archive::Archive;
pub use changes::{Changes, Difference};
pub use ending::{End, EndedBy};
pub use file::{SIZE_LIMIT, Said, Written, game_of};
pub use moderated::{Decision, Moderated};
pub use pending::{Receipt, Terms};
pub use revision::CutOff;
pub(crate) use scribe::{Checkpoints, Scribe};
use serde_json::{Map, Value};
pub use view::{Audience, View};

use self::file::StepEntry;
use crate::agent::Desk;
use crate::history::InputError;
use crate::{History, Input, Judge, Observer, Seat, Seats, Submissions};

/// Why a record cannot be read, or cannot do what was asked. It is unchanged.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct RecordError(String);

impl RecordError {
    /// An error with this message, for a game's own checks.
    pub fn new(message: impl Display) -> RecordError {
        RecordError(message.to_string())
    }
}

impl<Refusal: Display> From<InputError<Refusal>> for RecordError {
    fn from(error: InputError<Refusal>) -> RecordError {
        RecordError(error.to_string())
    }
}

/// A game with all that its file holds.
///
/// Its *steps* are its inputs, counted from zero; idle phases are passed over and are none.
/// [`to_json`](Record::to_json) and [`from_json`](Record::from_json) write and read the file, whose
/// format is in `docs/game-files.md`.
///
/// It holds every player's secrets. Its reports and explanations show none of them, and a
/// [`view`](Record::view) is a copy that can be handed out.
#[derive(Clone, Debug)]
pub struct Record<R: Archive> {
    history: History<R>,
    steps: Vec<Step<R>>,
    /// The first and the present position, as the file has them.
    start: Value,
    position: Value,
    pending: BTreeMap<Seat, Vec<Written>>,
    messages: Vec<Said>,
    metadata: Map<String, Value>,
    limit: Option<u32>,
    cut_offs: Vec<CutOff>,
    /// Whom its reports are for. That is everybody, except in a [`View`].
    audience: Audience,
}

#[derive(Clone, Debug)]
struct Step<R: Archive> {
    entry: Arc<StepEntry>,
    before: Arc<R::State>,
    /// The length of the history before it.
    first: usize,
    /// What this release makes of it, if the record has another result, which is upheld.
    overruled: Option<Arc<R::State>>,
}

impl<R: Archive> Step<R> {
    fn is_upheld(&self) -> bool {
        self.overruled.is_some()
    }
}

impl<R: Archive> Record<R> {
    /// A game at its opening.
    pub fn new(rules: &R) -> Self {
        Record::starting_from(rules, rules.start())
    }

    /// A game that begins in any state.
    pub fn starting_from(rules: &R, mut state: R::State) -> Self {
        Judge::new(rules).skip_idle(&mut state, &mut ());
        let start = serde_json::json!(rules.write_state(&state));
        Record {
            history: History::starting_from(rules, state),
            steps: Vec::new(),
            position: start.clone(),
            start,
            pending: BTreeMap::new(),
            messages: Vec::new(),
            metadata: Map::new(),
            limit: None,
            cut_offs: Vec::new(),
            audience: Audience::EVERYBODY,
        }
    }

    /// The rules of the game.
    pub fn rules(&self) -> &R {
        self.history.rules()
    }

    /// The present state.
    pub fn state(&self) -> &R::State {
        self.history.state()
    }

    /// Every input and snapshot, idle phases included.
    pub fn history(&self) -> &History<R> {
        &self.history
    }

    /// How many steps have been played.
    pub fn len(&self) -> usize {
        self.steps.len()
    }

    /// Whether no step has been played.
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    /// The state in which a step was played. Past the last step, it is the present one.
    pub fn state_at(&self, step: usize) -> &R::State {
        self.steps.get(step).map_or(self.state(), |step| &step.before)
    }

    /// The phase of [`state_at`](Record::state_at), in short.
    pub fn phase_at(&self, step: usize) -> String {
        self.rules().write_phase(&self.rules().phase(self.state_at(step)))
    }

    /// The steps of the phase with this name, or the one that is called `step 7`, counted from one.
    /// The one that is yet to be played counts.
    ///
    /// # Errors
    ///
    /// If the game has had no such phase.
    pub fn find(&self, name: &str) -> Result<Range<usize>, RecordError> {
        let number: Option<usize> =
            crate::text::fold(name).strip_prefix("STEP").and_then(|number| number.parse().ok());
        let is_named = |&step: &usize| match number {
            Some(number) => step + 1 == number,
            None => self.rules().is_phase(&self.rules().phase(self.state_at(step)), name),
        };
        // An edit can turn the calendar back, and then the later visit is meant.
        let Some(last) = (0..=self.len()).rfind(is_named) else {
            let (name, first, last) =
                (crate::text::excerpt(name), self.phase_at(0), self.phase_at(self.len()));
            return Err(RecordError(format!(
                "nothing was played in {name:?}; the game goes from \"{first}\" to \"{last}\""
            )));
        };
        Ok((0..=last).rev().take_while(is_named).last().unwrap_or(last)..last + 1)
    }

    /// The first of these steps that is orders or chance, and so comes after a phase's opening edits.
    /// Failing that, the last.
    pub fn first_play(&self, mut steps: Range<usize>) -> usize {
        let last = steps.end.saturating_sub(1);
        steps
            .find(|&step| self.steps.get(step).is_none_or(|step| step.entry.is_play()))
            .unwrap_or(last)
    }

    /// A step's orders by seat, as they were typed and understood; `None` if it is of another kind.
    pub fn orders_at(&self, step: usize) -> Option<impl Iterator<Item = (Seat, &[Written])>> {
        let orders = self.steps.get(step)?.entry.orders.as_ref()?;
        Some(
            orders
                .iter()
                .filter_map(|(name, orders)| Some((self.rules().find_seat(name)?, &orders[..]))),
        )
    }

    /// A step's throw or draw.
    pub fn chance_at(&self, step: usize) -> Option<R::Chance> {
        self.rules().parse_chance(self.steps.get(step)?.entry.chance.as_ref()?)
    }

    /// Judges some steps again, to show their events to `observer`.
    pub fn replay(&self, steps: Range<usize>, observer: &mut impl Observer<R>) {
        let first =
            |step| self.steps.get(step).map_or(self.history.len(), |step: &Step<R>| step.first);
        let mut replay = History::starting_from(self.rules(), self.state_at(steps.start).clone());
        for step in self.history.steps_in(first(steps.start)..first(steps.end)) {
            _ = replay.play(step.input().clone(), observer);
        }
    }

    /// The seats that have resigned or forfeited.
    pub fn resigned(&self) -> Seats {
        self.steps
            .iter()
            .filter_map(|step| self.rules().find_seat(step.entry.resigns.as_ref()?))
            .collect()
    }

    /// The steps that this release would judge differently. Their recorded results stand.
    pub fn upheld(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.len()).filter(|&step| self.steps[step].is_upheld())
    }

    /// Lets another judge's result stand for the last step. With no step, it starts the game there.
    pub fn uphold(&mut self, state: R::State) {
        let Some(Step { entry, before, first, .. }) = self.steps.pop() else {
            let fresh = Record::starting_from(self.rules(), state);
            return (self.history, self.start, self.position) =
                (fresh.history, fresh.start, fresh.position);
        };
        let overruled = Some(Arc::new(self.state().clone()));
        _ = self.history.play(Input::State(state), &mut ());
        self.history.skip_idle(&mut ());
        self.retrace_position();
        let entry = Arc::new(StepEntry { result: self.note_position(), ..(*entry).clone() });
        self.steps.push(Step { entry, before, first, overruled });
    }

    /// Whatever users want kept with the game.
    pub fn metadata(&self) -> &Map<String, Value> {
        &self.metadata
    }

    /// The same, to be changed.
    pub fn metadata_mut(&mut self) -> &mut Map<String, Value> {
        &mut self.metadata
    }

    /// What the players have said, in sequence.
    pub fn messages(&self) -> &[Said] {
        &self.messages
    }

    /// Keeps a message from one name to some others, or with none to everybody.
    pub fn say(
        &mut self,
        from: impl Into<String>,
        to: Vec<String>,
        text: impl Into<String>,
    ) -> &mut Said {
        self.messages.push_mut(Said {
            after_step: self.steps.len(),
            from: from.into(),
            to,
            text: text.into(),
            time: None,
        })
    }

    /// Plays any input, even after the end. Pending orders stay if the phase does, and are otherwise
    /// [cut off](Record::cut_offs).
    ///
    /// # Errors
    ///
    /// As [`History::play`].
    pub fn play(
        &mut self,
        input: Input<R>,
        observer: &mut impl Observer<R>,
    ) -> Result<(), RecordError> {
        let (rules, mut entry) = (self.rules(), StepEntry::default());
        match &input {
            Input::Orders(orders) => {
                orders.by_seat().try_for_each(|(seat, _)| self.check_seat(seat))?;
                let desk = |(seat, orders): (Seat, &[R::Order])| {
                    let mut desk = Desk::new(seat);
                    desk.orders.submit(seat, orders.iter().cloned());
                    desk
                };
                return self.play_desks(orders.by_seat().map(desk).collect(), observer);
            }
            Input::Chance(chance) => entry.chance = Some(rules.write_chance(chance)),
            Input::Resignation(seat) => {
                self.check_seat(*seat)?;
                entry.resigns = Some(rules.seat_name(*seat));
            }
            Input::State(_) => entry.edit = Some(Vec::new()),
        }
        self.step(entry, Some(input), observer)
    }

    fn check_seat(&self, seat: Seat) -> Result<(), RecordError> {
        let error = || RecordError(format!("no player has seat {}", seat.index()));
        self.rules().seats().contains(seat).then_some(()).ok_or_else(error)
    }

    fn note_faults(&self, desk: &mut Desk<R>, judge: &mut Judge<R>) {
        let verdicts = judge.validate(self.state(), &desk.orders);
        desk.note_faults(self.rules(), self.state(), verdicts);
    }

    fn play_desks(
        &mut self,
        desks: Vec<Desk<R>>,
        observer: &mut impl Observer<R>,
    ) -> Result<(), RecordError> {
        let (mut orders, mut entries, mut judge) =
            (Submissions::new(), BTreeMap::new(), Judge::new(self.rules()));
        for mut desk in desks {
            self.note_faults(&mut desk, &mut judge);
            if !desk.lines.is_empty() {
                orders.submit(desk.seat, desk.orders.orders().iter().cloned());
                entries.insert(
                    self.rules().seat_name(desk.seat),
                    desk.lines.into_iter().map(Written::from).collect(),
                );
            }
        }
        self.step(
            StepEntry { orders: Some(entries), ..StepEntry::default() },
            Some(Input::Orders(orders)),
            observer,
        )
    }

    fn step(
        &mut self,
        entry: StepEntry,
        input: Option<Input<R>>,
        observer: &mut impl Observer<R>,
    ) -> Result<(), RecordError> {
        let (phase, before, first) =
            (self.phase_at(self.len()), Arc::new(self.state().clone()), self.history.len());
        if let Some(input) = input {
            self.history.play(input, observer)?;
            self.history.skip_idle(observer);
        }
        let is_same_phase =
            !entry.is_play() && self.rules().phase(&before) == self.rules().phase(self.state());
        if !is_same_phase && !self.pending.is_empty() {
            self.cut_off(revision::pending_orders_reason(&phase));
            self.pending.clear();
        }
        let entry = Arc::new(StepEntry { phase, result: self.note_position(), ..entry });
        self.steps.push(Step { entry, before, first, overruled: None });
        Ok(())
    }

    /// Sets `position` to what the steps' results add up to. A file may spell a position otherwise than
    /// we would, and the next result must be a change to what the file has.
    fn retrace_position(&mut self) {
        self.position.clone_from(&self.start);
        self.steps.iter().for_each(|step| json::patch(&mut self.position, &step.entry.result));
    }

    /// Brings `position` up to date, and returns the change.
    fn note_position(&mut self) -> Value {
        let position = serde_json::json!(self.rules().write_state(self.state()));
        json::difference(&std::mem::replace(&mut self.position, position), &self.position)
    }
}
