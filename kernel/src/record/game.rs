//! The record itself: looking at its steps, and adding one.

use std::{ops::Range, sync::Arc};

use serde_json::{Map, Value};

use super::judges::Judges;
use super::steps::Steps;
use super::{Audience, Message, RecordError, Step, branch::Branch, fog::Fog};
use crate::submitted::LaterBySeat;
use crate::text::fold;
use crate::{BySeat, Input, Notation, Observer, OrdersBySeat, Rng, Seat, Seats, Turn};

/// A game with all that its file holds.
///
/// Its [steps](Step) are counted from zero. Idle phases are judged with the step before them, so a
/// record never stands in one. Clones share their steps, messages and notes, so making one
/// and playing on in it takes no longer as the game grows.
///
/// It holds every player's secrets. Its reports and explanations show none of them, and a
/// [`view`](Record::view) is a copy that can be handed out. Under
/// [fog](crate::Rules::has_fog) the board is a secret too: its states, steps and scores are the true
/// ones, but its reports are a spectator's, and a seat's or the game master's come from a view.
#[derive(Clone, Debug)]
pub struct Record<R: Notation> {
    pub(super) judges: Judges<R>,
    pub(super) start: Arc<R::State>,
    /// The first position as a file had it, so that it is saved again unchanged.
    pub(super) start_as_read: Option<Arc<Value>>,
    pub(super) steps: Steps<R>,
    pub(super) pending: OrdersBySeat<R>,
    /// The orders that were sent ahead. Those for the present phase have put their choice in `pending`.
    pub(super) later: LaterBySeat<R>,
    /// Who played each seat at the start. A replacement's name is in its step.
    pub(super) first_players: BySeat<String>,
    pub(super) messages: Arc<Vec<Message>>,
    pub(super) metadata: Arc<Map<String, Value>>,
    pub(super) limit: Option<u32>,
    pub(super) branches: Arc<Vec<Branch<R>>>,
    /// Whom its reports are for. That is everybody, except in a [`View`](super::View).
    pub(super) audience: Audience,
    pub(super) fog: Fog,
}

impl<R: Notation> Record<R> {
    /// A game at its opening.
    pub fn new(rules: &R) -> Self {
        Record::starting_from(rules, rules.start())
    }

    /// A game that begins in any state.
    pub fn starting_from(rules: &R, mut state: R::State) -> Self {
        let judges = Judges::new(rules);
        judges.lend(|judge| judge.skip_idle(&mut state, &mut ()));
        Record {
            judges,
            start: Arc::new(state),
            start_as_read: None,
            steps: Steps::new(),
            pending: OrdersBySeat::new(),
            later: LaterBySeat::new(),
            first_players: BySeat::new(),
            messages: Arc::default(),
            metadata: Arc::default(),
            limit: None,
            branches: Arc::default(),
            audience: Audience::EVERYBODY,
            fog: Fog::NotApplied,
        }
    }

    /// A copy that has only the steps and the players, which is all that reports on them need. It is
    /// quick to make, and keeping it never makes this record slower to change.
    #[must_use]
    pub fn copy_of_steps(&self) -> Self {
        Record {
            judges: self.judges.clone(),
            start: self.start.clone(),
            start_as_read: self.start_as_read.clone(),
            steps: self.steps.clone(),
            pending: OrdersBySeat::new(),
            later: LaterBySeat::new(),
            first_players: self.first_players.clone(),
            messages: Arc::default(),
            metadata: Arc::default(),
            branches: Arc::default(),
            ..*self
        }
    }

    /// The rules of the game.
    pub fn rules(&self) -> &R {
        self.judges.rules()
    }

    /// Makes the game's file [hold](Notation::hold_map) this map, or none.
    pub fn hold_map(&mut self, svg: Option<&str>) {
        let mut rules = self.rules().clone();
        rules.hold_map(svg);
        self.judges = Judges::new(&rules);
    }

    /// The present state.
    pub fn state(&self) -> &R::State {
        self.shared_state()
    }

    pub(super) fn shared_state(&self) -> &Arc<R::State> {
        self.steps.last().map_or(&self.start, |step| &step.after)
    }

    /// Who acts now, by the rules alone. The game may have [ended](Record::end) all the same.
    pub fn turn(&self) -> Turn {
        self.rules().turn(self.state())
    }

    /// How many steps have been played.
    pub fn len(&self) -> usize {
        self.steps.len()
    }

    /// Whether no step has been played.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The step with this index, if it has been played.
    pub fn step(&self, index: usize) -> Option<&Step<R>> {
        self.steps.get(index).map(Arc::as_ref)
    }

    /// A step's orders, if it is a step of orders.
    pub fn orders_at(&self, step: usize) -> Option<&OrdersBySeat<R>> {
        self.step(step)?.orders()
    }

    /// The state in which a step was played. Past the last step, it is the present one.
    pub fn state_at(&self, step: usize) -> &R::State {
        self.step(step).map_or(self.state(), Step::before)
    }

    /// The name of the phase of [`state_at`](Record::state_at).
    pub fn phase_at(&self, step: usize) -> String {
        self.rules().write_phase(&self.rules().phase(self.state_at(step)))
    }

    /// The steps of the phase with this name, or the one step that is called `step 7`, counted from
    /// one. The step that is yet to be played counts.
    pub fn find(&self, name: &str) -> Result<Range<usize>, RecordError> {
        let rules = self.rules();
        let number = fold(name).strip_prefix("STEP").and_then(|rest| rest.parse::<usize>().ok());
        let is_named = |step: usize| match number {
            Some(number) => step + 1 == number,
            None => rules.is_phase(&rules.phase(self.state_at(step)), name),
        };
        // An edit can turn the calendar back, and then the later visit is meant.
        let Some(last) = (0..=self.len()).rfind(|&step| is_named(step)) else {
            let first = self.phase_at(0);
            let last = self.phase_at(self.len());
            return Err(RecordError::NoSuchPhase { name: name.to_owned(), first, last });
        };
        let mut first = last;
        while first > 0 && is_named(first - 1) {
            first -= 1;
        }
        Ok(first..last + 1)
    }

    /// The first of these steps that is orders or chance, or is yet to be played. So it comes after
    /// the edits with which a phase opens. If all are edits, it is the last.
    pub fn first_play(&self, mut steps: Range<usize>) -> usize {
        let last = steps.end.saturating_sub(1);
        steps.find(|&step| self.step(step).is_none_or(Step::is_play)).unwrap_or(last)
    }

    /// Shows the events of some steps to an observer.
    pub fn replay(&self, steps: Range<usize>, observer: &mut impl Observer<R>) {
        for step in self.steps.between(steps.start, steps.end) {
            step.events().replay(observer);
        }
    }

    /// The steps that this release would judge differently. Their recorded results stand.
    pub fn upheld(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.len()).filter(|&step| self.steps[step].overruled.is_some())
    }

    /// Lets another judge's result stand for the last step. With no step, the game starts there.
    pub fn uphold(&mut self, mut state: R::State) {
        if let Some(step) = self.steps.last() {
            let mut step = Step::clone(step);
            self.judges.lend(|judge| step.uphold(judge, state));
            self.steps.replace(self.len() - 1, step);
        } else {
            self.judges.lend(|judge| judge.skip_idle(&mut state, &mut ()));
            self.start = Arc::new(state);
            self.start_as_read = None;
        }
    }

    /// Whatever users want kept with the game.
    pub fn metadata(&self) -> &Map<String, Value> {
        &self.metadata
    }

    /// The [`metadata`](Record::metadata), to be changed.
    pub fn metadata_mut(&mut self) -> &mut Map<String, Value> {
        Arc::make_mut(&mut self.metadata)
    }

    /// What has been said, in sequence.
    pub fn messages(&self) -> &[Message] {
        &self.messages
    }

    /// Keeps a message from one name to some others, or with none to everybody.
    pub fn say(&mut self, from: &str, to: Vec<String>, text: &str) -> &mut Message {
        let after_step = self.len();
        let message = Message { after_step, from: from.into(), to, text: text.into(), time: None };
        Arc::make_mut(&mut self.messages).push_mut(message)
    }

    /// Plays any input, even after the end. Illegal orders are no error: the step has their verdicts.
    /// Pending orders stay if the phase does, and are otherwise kept in a [branch](Record::branches).
    ///
    /// # Errors
    ///
    /// If orders come in place of chance, chance is not due or not possible, or a seat is nobody's.
    pub fn play(&mut self, input: Input<R>) -> Result<&Step<R>, RecordError> {
        let step = self.judge_input(input)?;
        let rules = self.rules();
        let stays_in_phase =
            !step.is_play() && rules.phase(&step.before) == rules.phase(&step.after);
        if !stays_in_phase && !self.pending.is_empty() {
            self.keep_as_branch(self.pending_orders_reason());
            self.pending.clear();
        }
        self.steps.push(Arc::new(step));
        self.choose_later_orders();
        Ok(&self.steps[self.len() - 1])
    }

    /// Plays a throw or a draw that was made at a table, given in words.
    pub fn throw(&mut self, text: &str) -> Result<&Step<R>, RecordError> {
        self.check_running()?;
        match self.rules().read_chance(self.state(), text) {
            Ok(chance) => self.play(Input::Chance(chance)),
            Err(why) if self.turn() == Turn::Chance => Err(RecordError::UnreadableChance(why)),
            Err(why) => Err(RecordError::NoChanceIsDue(Some(why))),
        }
    }

    /// Plays the throw or draw that is due. It follows from the seed and from how many came before,
    /// so undoing it brings the same again.
    pub fn throw_by_seed(&mut self, seed: u64) -> Result<&Step<R>, RecordError> {
        self.check_running()?;
        let count = self.steps.totals_before(self.len()).chances;
        let mut rng = Rng::seeded(Rng::derive_seed(seed, count as u64));
        let chance = self.rules().sample_chance(self.state(), &mut rng);
        self.play(Input::Chance(chance.ok_or(RecordError::NoChanceIsDue(None))?))
    }

    /// The step that an input would make. The record does not take it yet.
    pub(super) fn judge_input(&self, input: Input<R>) -> Result<Step<R>, RecordError> {
        if let Input::Orders(orders) = &input {
            for &seat in orders.keys() {
                self.check_seat(seat)?;
            }
        } else if let Input::Resignation { seat, .. } = input {
            self.check_seat(seat)?;
        } else if let Input::Replacement { seat, .. } = input {
            self.check_is_role(seat)?;
        }
        let before = self.shared_state().clone();
        let mut step = self.judges.lend(|judge| Step::judge(judge, before, input))?;
        step.later.clone_from(&self.later);
        Ok(step)
    }

    pub(super) fn check_seat(&self, seat: Seat) -> Result<(), RecordError> {
        let exists = self.rules().seats().contains(seat);
        if exists { Ok(()) } else { Err(RecordError::NoSuchSeat(seat)) }
    }

    pub(super) fn names(&self, seats: Seats) -> Vec<String> {
        seats.iter().map(|seat| self.rules().seat_name(seat)).collect()
    }
}
