//! A game as it is kept: its history, with the words, messages and notes around it.

mod file;
mod json;

use std::{collections::BTreeMap, fmt::Display};

pub use file::{FileError, SIZE_LIMIT, game_of};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};

use self::file::{OrderEntry, StepEntry};
use crate::agent::{Desk, Message};
use crate::history::InputError;
use crate::{
    Contest, Diagnostic, History, Input, Judge, Notation, Observer, Seat, Seats, Submissions, Turn,
};

/// A game that can be kept in a file.
pub trait Archive: Contest + Notation<SetupError: Display> {
    /// The game's name in files, such as `diplomacy`.
    const GAME: &str;

    /// What the rules hold beyond their variant's files.
    type Options: Serialize + DeserializeOwned;

    /// The variant's name.
    fn variant_name(&self) -> &str;

    /// The variant's [texts](crate::variant::Sources::texts), and the options.
    fn store(&self) -> (&[String], Self::Options);

    /// The rules that were stored.
    ///
    /// # Errors
    ///
    /// What is wrong with them.
    fn restore(texts: &[String], options: Self::Options) -> Result<Self, String>;

    /// A phase in short.
    fn write_phase(&self, phase: &Self::Phase) -> String;

    /// The order, legal or not, that has exactly this [standard spelling](Notation::write_order).
    fn parse_order(&self, state: &Self::State, seat: Seat, text: &str) -> Option<Self::Order>;

    /// A throw or a draw in words.
    fn write_chance(&self, chance: &Self::Chance) -> String;

    /// The throw or draw that has these words.
    fn parse_chance(&self, text: &str) -> Option<Self::Chance>;
}

/// A game with all that its file holds. Idle phases are passed over.
///
/// [`to_json`](Record::to_json) and [`from_json`](Record::from_json) write and read the file, whose
/// format is in `docs/game-files.md`.
#[derive(Clone, Debug)]
pub struct Record<R: Archive> {
    history: History<R>,
    /// Each step as the file has it, with the length of the history before it.
    steps: Vec<(StepEntry, usize)>,
    pending: BTreeMap<Seat, String>,
    /// Each with the number of steps before it.
    messages: Vec<(usize, Message)>,
    metadata: Map<String, Value>,
    upheld: Vec<usize>,
}

type Played<R> = Result<(), InputError<<R as crate::Rules>::Refusal>>;

impl<R: Archive> Record<R> {
    /// A game at its opening.
    pub fn new(rules: &R) -> Self {
        Record::starting_from(rules, rules.start())
    }

    /// A game that begins in any state.
    pub fn starting_from(rules: &R, state: R::State) -> Self {
        let mut history = History::starting_from(rules, state);
        history.skip_idle(&mut ());
        Record {
            history,
            steps: Vec::new(),
            pending: BTreeMap::new(),
            messages: Vec::new(),
            metadata: Map::new(),
            upheld: Vec::new(),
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

    /// The seats that have resigned or forfeited.
    pub fn resigned(&self) -> Seats {
        self.steps
            .iter()
            .filter_map(|(step, _)| self.rules().find_seat(step.resigns.as_ref()?))
            .collect()
    }

    /// The steps of a loaded file that this release would judge differently, each with its number
    /// from one and its phase. Their recorded results stand.
    pub fn upheld(&self) -> impl ExactSizeIterator<Item = (usize, &str)> {
        self.upheld.iter().map(|&index| (index + 1, &*self.steps[index].0.phase))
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
    pub fn messages(&self) -> impl Iterator<Item = &Message> {
        self.messages.iter().map(|(_, message)| message)
    }

    /// Keeps a message.
    pub fn say(&mut self, from: Seat, to: Seats, text: impl Into<String>) {
        self.message(Message { from, to, text: text.into() });
    }

    /// A seat's orders that wait to be judged, as they were typed.
    pub fn pending(&self, seat: Seat) -> Option<&str> {
        self.pending.get(&seat).map(String::as_str)
    }

    /// Keeps a seat's orders until [`judge`](Record::judge), in place of any that it had. Returns
    /// what is wrong with them: each order's words, and why.
    pub fn submit(&mut self, seat: Seat, text: &str) -> Vec<(String, Diagnostic)> {
        self.pending.insert(seat, text.to_owned());
        let mut desk = self.read(seat, text);
        self.note_faults(&mut desk);
        desk.faults
    }

    /// Judges the phase with the pending orders.
    ///
    /// # Errors
    ///
    /// If chance is to act, and the orders are not one volunteer's.
    pub fn judge(&mut self, observer: &mut impl Observer<R>) -> Played<R> {
        let desks = self.pending.iter().map(|(&seat, text)| self.read(seat, text)).collect();
        self.play_desks(desks, observer)
    }

    /// Plays any input. Pending orders are dropped, unless it is a resignation.
    ///
    /// # Errors
    ///
    /// As [`History::play`].
    pub fn play(&mut self, input: Input<R>, observer: &mut impl Observer<R>) -> Played<R> {
        let (rules, mut entry) = (self.rules(), StepEntry::default());
        match &input {
            Input::Orders(orders) => {
                let desk = |(seat, orders): (Seat, &[R::Order])| {
                    let mut desk = Desk::new(seat);
                    desk.orders.submit(seat, orders.iter().cloned());
                    desk
                };
                return self.play_desks(orders.by_seat().map(desk).collect(), observer);
            }
            Input::Chance(chance) => entry.chance = Some(rules.write_chance(chance)),
            Input::Resignation(seat) => entry.resigns = Some(rules.seat_name(*seat)),
            Input::State(_) => entry.edit = true,
        }
        self.step(entry, input, observer)
    }

    fn read(&self, seat: Seat, text: &str) -> Desk<R> {
        let mut desk = Desk::new(seat);
        desk.write(self.rules(), self.state(), text);
        desk
    }

    fn note_faults(&self, desk: &mut Desk<R>) {
        let mut judge = Judge::new(self.rules());
        let verdicts = judge.validate(self.state(), &desk.orders);
        desk.note_faults(self.rules(), self.state(), verdicts);
    }

    fn play_desks(&mut self, desks: Vec<Desk<R>>, observer: &mut impl Observer<R>) -> Played<R> {
        let (mut orders, mut entries) = (Submissions::new(), BTreeMap::new());
        for mut desk in desks {
            self.note_faults(&mut desk);
            if !desk.lines.is_empty() {
                orders.submit(desk.seat, desk.orders.orders().iter().cloned());
                entries.insert(
                    self.rules().seat_name(desk.seat),
                    desk.lines.into_iter().map(OrderEntry::from).collect(),
                );
            }
        }
        self.step(
            StepEntry { orders: Some(entries), ..StepEntry::default() },
            Input::Orders(orders),
            observer,
        )
    }

    fn step(
        &mut self,
        mut entry: StepEntry,
        input: Input<R>,
        observer: &mut impl Observer<R>,
    ) -> Played<R> {
        let (rules, first) = (self.rules(), self.history.len());
        entry.phase = rules.write_phase(&rules.phase(self.state()));
        self.history.play(input, observer)?;
        self.history.skip_idle(observer);
        if entry.resigns.is_none() || !matches!(self.history.turn(), Turn::Seats(_)) {
            self.pending.clear();
        }
        self.steps.push((entry, first));
        Ok(())
    }
}

/// Takes down what a runner plays.
pub(crate) trait Scribe<R: Contest> {
    fn resigned(&self) -> Seats;
    fn orders(&mut self, desks: Vec<Desk<R>>);
    fn chance(&mut self, chance: R::Chance);
    fn forfeit(&mut self, seat: Seat, reason: &str);
    fn message(&mut self, message: Message);
}

const IN_STEP: &str = "a record takes whatever its runner has played";

impl<R: Archive> Scribe<R> for Record<R> {
    fn resigned(&self) -> Seats {
        Record::resigned(self)
    }

    fn orders(&mut self, desks: Vec<Desk<R>>) {
        self.play_desks(desks, &mut ()).expect(IN_STEP);
    }

    fn chance(&mut self, chance: R::Chance) {
        self.play(Input::Chance(chance), &mut ()).expect(IN_STEP);
    }

    fn forfeit(&mut self, seat: Seat, reason: &str) {
        let entry = StepEntry {
            resigns: Some(self.rules().seat_name(seat)),
            reason: Some(reason.to_owned()),
            ..StepEntry::default()
        };
        self.step(entry, Input::Resignation(seat), &mut ()).expect(IN_STEP);
    }

    fn message(&mut self, message: Message) {
        self.messages.push((self.steps.len(), message));
    }
}
