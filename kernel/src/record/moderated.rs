//! What a game master needs of a game: edits, real dice, reports and explanations.

use std::ops::Range;

use super::file::StepEntry;
use super::{Archive, Difference, Record, RecordError, Written};
use crate::text::{excerpt, listing};
use crate::{Input, Observer, Rng, Seat, Turn};

/// How the decision that a seat faces in an amended game compares with the one that it made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Decision {
    /// Its old orders answer it.
    Same,
    /// Its old orders still count, but they leave something open, such as one more retreat or build.
    Incomplete,
    /// Its old orders were for something else, such as the purchase of another property.
    Different,
}

/// A game that a person can run by hand.
pub trait Moderated: Archive {
    /// What a seat's [score](crate::Contest::score) counts, such as `centres`.
    const SCORE: &str;
    /// What [`completed`](Archive::completed) counts, such as `year`.
    const PERIOD: &str;

    /// The name of what is reported and explained as a whole: a phase, or all the phases of a turn.
    fn episode(&self, phase: &Self::Phase) -> String;

    /// A state in words, on some lines.
    fn summary(&self, state: &Self::State) -> String;

    /// What a state waits for, as a sentence without the full stop.
    fn prompt(&self, state: &Self::State) -> String;

    /// A state as short statements, by which two states can be compared.
    fn facts(&self, state: &Self::State) -> Vec<String>;

    /// In sentences: what a seat's legal orders leave undone, or cannot be meant.
    fn advice(&self, _state: &Self::State, _seat: Seat, _orders: &[Self::Order]) -> Vec<String> {
        Vec::new()
    }

    /// Whether the legal `orders` that a seat gave in the `old` state answer what it is asked in the
    /// `new` one, which has the same phase. An amendment stops where they do not.
    fn decision(
        &self,
        _old: &Self::State,
        _new: &Self::State,
        _seat: Seat,
        _orders: &[Self::Order],
    ) -> Decision {
        Decision::Same
    }

    /// The throw or draw that a person at a table means.
    ///
    /// # Errors
    ///
    /// If none is due, or the words fit none or several.
    fn read_chance(&self, _state: &Self::State, _text: &str) -> Result<Self::Chance, RecordError> {
        Err(RecordError::new("this game has no dice or cards"))
    }

    /// The state after some changes, each written as `docs/games.md` describes.
    ///
    /// # Errors
    ///
    /// If one cannot be read, or the result is impossible.
    fn edited(&self, state: &Self::State, changes: &[&str]) -> Result<Self::State, RecordError>;

    /// What came of a step of orders or chance, ready for posting.
    fn report(record: &Record<Self>, step: usize) -> String;

    /// The same as short statements, by which two courses can be compared.
    fn outcomes(record: &Record<Self>, step: usize) -> Vec<String>;

    /// Why some steps went as they did: chains of causes, with their figures and rules. `subject`
    /// narrows it to a unit, a place or a player. `None` if nothing there has to do with it.
    ///
    /// # Errors
    ///
    /// If the game has no such subject.
    fn causes(
        record: &Record<Self>,
        steps: Range<usize>,
        subject: Option<&str>,
    ) -> Result<Option<String>, RecordError>;
}

impl<R: Moderated> Record<R> {
    /// Changes the position, as a step that can be undone.
    ///
    /// # Errors
    ///
    /// As [`Moderated::edited`], and if the game was ended by agreement.
    pub fn edit(&mut self, changes: &[&str]) -> Result<(), RecordError> {
        self.check_not_agreed()?;
        let state = self.rules().edited(self.state(), changes)?;
        let edit = Some(changes.iter().map(ToString::to_string).collect());
        self.step(StepEntry { edit, ..StepEntry::default() }, Some(Input::State(state)), &mut ())?;
        self.review_pending();
        Ok(())
    }

    /// Plays a throw or a draw that was made at a table, given in words.
    ///
    /// # Errors
    ///
    /// If the game is over, or this cannot come up now.
    pub fn throw(
        &mut self,
        text: &str,
        observer: &mut impl Observer<R>,
    ) -> Result<(), RecordError> {
        self.check_running()?;
        let chance = self.rules().read_chance(self.state(), text)?;
        self.play(Input::Chance(chance), observer)
    }

    /// Plays the throw or draw that is due. It follows from the seed and from how many came before,
    /// so undoing it brings the same again.
    ///
    /// # Errors
    ///
    /// If the game is over, or none is due.
    pub fn throw_by_seed(
        &mut self,
        seed: u64,
        observer: &mut impl Observer<R>,
    ) -> Result<(), RecordError> {
        self.check_running()?;
        let count = self.steps.iter().filter(|step| step.entry.chance.is_some()).count();
        let chance = self
            .rules()
            .sample_chance(self.state(), &mut Rng::seeded(Rng::branch_seed(seed, count as u64)));
        self.play(
            Input::Chance(chance.ok_or(RecordError("no throw or draw is due".into()))?),
            observer,
        )
    }

    /// [Advice](Moderated::advice) on a seat's pending orders.
    pub fn advice(&self, seat: Seat) -> Vec<String> {
        let is_due = matches!(self.history.turn(), Turn::Seats(seats) if seats.contains(seat));
        if is_due {
            self.rules().advice(self.state(), seat, &self.pending_orders(seat))
        } else {
            Vec::new()
        }
    }

    /// A step's input in a few words.
    pub fn describe(&self, step: usize) -> String {
        let Some(entry) = self.steps.get(step).map(|step| &*step.entry) else {
            return "not yet played".into();
        };
        let names = |names: &mut dyn Iterator<Item = &String>| {
            listing(names.map(|name| excerpt(name).to_string()), "and")
        };
        match entry {
            StepEntry { orders: Some(_), .. } => self.describe_orders(step),
            StepEntry { chance: Some(chance), .. } => excerpt(chance).to_string(),
            StepEntry { resigns: Some(name), .. } => format!("{} resigns", &*excerpt(name)),
            StepEntry { ends: Some((_, winners)), .. } => {
                format!("the game is ended in favour of {}", names(&mut winners.iter()))
            }
            StepEntry { edit: Some(changes), .. } if !changes.is_empty() => {
                format!(
                    "edit: {}",
                    Vec::from_iter(changes.iter().map(|change| excerpt(change).to_string()))
                        .join("; ")
                )
            }
            _ => "the position is replaced".into(),
        }
    }

    fn describe_orders(&self, step: usize) -> String {
        let name = |seat| excerpt(&self.rules().seat_name(seat)).to_string();
        match &self.reported_orders(step).unwrap_or_default()[..] {
            [] => "no orders".into(),
            [(seat, orders)] if let [Written { order: Some(order), .. }] = &orders[..] => {
                format!("{}: {}", name(*seat), &*excerpt(order))
            }
            all => format!("orders of {}", listing(all.iter().map(|(seat, _)| name(*seat)), "and")),
        }
    }

    /// What happened in some steps, ready for posting.
    pub fn report(&self, steps: Range<usize>) -> String {
        let tell = |(index, step): (usize, &super::Step<R>)| {
            let mut text = if step.entry.is_play() {
                R::report(self, index)
            } else {
                format!("In {}, {}.\n", self.phase_at(index), self.describe(index))
            };
            if let Some(difference) = self.overruling(index) {
                text += &format!(
                    "The record has another result for {}, which stands: {difference}.\n",
                    self.phase_at(index)
                );
            }
            text
        };
        let reports = self.steps.iter().enumerate().take(steps.end).skip(steps.start).map(tell);
        // A report in paragraphs is set off from the one before it.
        reports.fold(String::new(), |text, report| {
            if text.is_empty() || !(report.contains("\n\n") || text.contains("\n\n")) {
                text + &report
            } else {
                text + "\n" + &report
            }
        })
    }

    /// For a step that is [upheld](Record::upheld): how the record's result differs from this
    /// release's, as a clause that names the units or sums.
    pub fn overruling(&self, step: usize) -> Option<String> {
        let ours = self.steps.get(step)?.overruled.as_ref()?;
        let Difference { old: ours, new: recorded } = Difference::between(
            self.rules().facts(ours),
            self.rules().facts(self.state_at(step + 1)),
        );
        Some(match (listing(recorded, "and"), listing(ours, "and")) {
            (recorded, ours) if recorded.is_empty() && ours.is_empty() => {
                "it differs in what may be done next".into()
            }
            (recorded, ours) if ours.is_empty() => format!("it also has {recorded}"),
            (recorded, ours) if recorded.is_empty() => format!("it does not have {ours}"),
            (recorded, ours) => format!("it has {recorded}, and not {ours}"),
        })
    }

    /// Why something happened in the named phase, or else in the latest that has to do with `subject`.
    /// See [`Moderated::causes`].
    ///
    /// # Errors
    ///
    /// If there is no such phase or subject, or nothing to explain.
    pub fn explain(
        &self,
        phase: Option<&str>,
        subject: Option<&str>,
    ) -> Result<String, RecordError> {
        for steps in self.episodes(phase)? {
            if let Some(mut text) = R::causes(self, steps.clone(), subject)? {
                for difference in steps.filter_map(|step| self.overruling(step)) {
                    text += &format!(
                        "\nThat is how this release judges it. The record has another result, which stands: {difference}.\n"
                    );
                }
                return Ok(text);
            }
        }
        let (subject, phase) = (
            subject.map(|subject| format!(" about {:?}", excerpt(subject))),
            phase.map(|phase| format!(" in {}", &*excerpt(phase))),
        );
        Err(RecordError(format!(
            "nothing{} has been judged{}",
            subject.unwrap_or_default(),
            phase.unwrap_or_default()
        )))
    }

    /// The judged steps of the named phase, or else of each episode from the latest back.
    pub(super) fn episodes(&self, phase: Option<&str>) -> Result<Vec<Range<usize>>, RecordError> {
        if let Some(name) = phase {
            return self
                .find(name)
                .map(|steps| Vec::from_iter(Some(steps.start..steps.end.min(self.len()))));
        }
        let names: Vec<_> = (0..self.len())
            .map(|step| (step, self.rules().episode(&self.rules().phase(self.state_at(step)))))
            .collect();
        Ok(names
            .chunk_by(|one, other| one.1 == other.1)
            .rev()
            .map(|steps| steps[0].0..steps[0].0 + steps.len())
            .collect())
    }
}
