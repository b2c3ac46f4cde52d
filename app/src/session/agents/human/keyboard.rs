//! What the people at one keyboard share, and what outlasts an undo.

use std::path::Path;

use anyhow::Result;
use boardjudge_kernel::text::{listing, printable};
use boardjudge_kernel::{BySeat, EventLog, Observer, Record, Seat, Seats};

use super::draft::Draft;
use super::saving::Saving;
use super::screen;
use super::undo::{self, Decision};
use crate::session::agents::guide::{Guide, Situation};
use crate::session::agents::interrupt;
use crate::session::{GameSupport, Logger};
use crate::terminal::typing;

/// Why a person has stopped the runner. Only the holder of the record can undo or resign.
#[derive(Clone, Copy)]
pub(super) enum Request {
    Adjourn,
    Undo,
    Resign(Seat),
}

pub(in crate::session) struct Keyboard<R: GameSupport> {
    /// The seats of the people, if the game has a record.
    pub(super) people: Seats,
    saving: Saving,
    /// As it was at the start. A terminal that has been closed no longer counts as one.
    is_at_a_terminal: bool,
    pub(super) request: Option<Request>,
    /// Whether the people have been told how to play.
    pub(super) is_welcomed: bool,
    /// Those who want to be asked whenever they may act.
    pub(super) pausing: Seats,
    /// Whose decision has just been taken back. That seat is asked, even if it usually would not be.
    taken_back: Option<Seat>,
    guides: BySeat<Box<dyn Guide<R>>>,
    /// The people's decisions, the latest last.
    pub(super) decisions: Vec<Decision>,
    /// The record as it was when a person was last asked, if there is one.
    record: Option<Record<R>>,
    logger: Logger<R>,
    /// The events that have yet to be told.
    news: EventLog<R>,
    /// How many events there have been since the runner started.
    events_heard: usize,
}

impl<R: GameSupport> Keyboard<R> {
    pub(super) fn new(rules: &R) -> Result<Self> {
        Ok(Keyboard {
            people: Seats::NONE,
            saving: Saving::default(),
            is_at_a_terminal: typing::is_interactive(),
            request: None,
            is_welcomed: false,
            pausing: Seats::NONE,
            taken_back: None,
            guides: fresh_guides(rules),
            decisions: Vec::new(),
            record: None,
            logger: rules.logger(&[])?,
            news: EventLog::default(),
            events_heard: 0,
        })
    }

    /// For the people in these seats of a recorded game, which may have come from the file `source`.
    pub fn for_game(
        game: &Record<R>,
        people: Seats,
        is_saved: bool,
        source: Option<&Path>,
    ) -> Result<Self> {
        let decisions = undo::recorded_decisions(game, people);
        let saving = Saving::new(is_saved, source);
        let record = Some(game.clone());
        Ok(Keyboard { people, saving, decisions, record, ..Keyboard::new(game.rules())? })
    }

    pub(super) fn has_record(&self) -> bool {
        self.record.is_some()
    }

    pub(super) fn would_lose_play(&self) -> bool {
        self.has_record() && self.saving.would_lose_play()
    }

    /// Returns what to tell.
    pub(super) fn save(&mut self, name: &str) -> String {
        match &self.record {
            Some(game) => self.saving.save(game, name),
            None => "Only `play` can save.".to_owned(),
        }
    }

    /// What undoing the last decision would take back besides play.
    pub(super) fn other_losses_of_undo(&self) -> Vec<String> {
        let undone = self.record.as_ref().zip(self.decisions.last());
        undone.map(|(game, last)| undo::other_losses(game, last.step)).unwrap_or_default()
    }

    /// Sees the game before these seats are called. Returns them without the people who will not be troubled.
    pub fn before_asking(&mut self, game: &Record<R>, seats: Seats) -> Seats {
        if !(seats & self.people).is_empty() {
            self.record = Some(game.clone());
        }
        let is_asked = |&seat: &Seat| {
            let at = Situation { rules: game.rules(), state: game.state(), seat };
            !self.people.contains(seat) || self.silent_answer(&at).is_none()
        };
        seats.iter().filter(is_asked).collect()
    }

    pub(super) fn guide(&self, seat: Seat) -> &dyn Guide<R> {
        &**self.guides.get(&seat).expect("each seat has a guide")
    }

    pub(super) fn silent_answer(&self, at: &Situation<R>) -> Option<String> {
        let answer = self.guide(at.seat).silent_answer(at, self.pausing.contains(at.seat));
        answer.filter(|_| self.taken_back != Some(at.seat))
    }

    /// Returns the words to be given.
    pub(super) fn note_answer(&mut self, at: &Situation<R>, draft: &Draft<R>) -> String {
        self.taken_back.take_if(|seat| *seat == at.seat);
        self.saving.note_change();
        if let Some(step) = self.record.as_ref().map(Record::len) {
            self.decisions.push(Decision::new(step, at, self.guide(at.seat), draft.orders()));
        }
        let guide = self.guides.get_mut(&at.seat);
        guide
            .and_then(|guide| guide.note_answer(at, draft.orders()))
            .unwrap_or_else(|| draft.text())
    }

    /// Keeps the event with this number, unless another person has heard it already.
    pub(super) fn hear(&mut self, number: usize, state: &R::State, event: &R::Event) {
        if number > self.events_heard {
            self.events_heard = number;
            self.news.observe(state, event.clone());
        }
    }

    pub(super) fn describe(&mut self, events: &EventLog<R>) -> String {
        (self.logger)(events)
    }

    pub(super) fn take_news(&mut self) -> String {
        let news = std::mem::take(&mut self.news);
        self.describe(&news)
    }

    /// Undoes or resigns, if that is why the runner has stopped. True if the game is to go on.
    pub fn carry_out_request(&mut self, game: &mut Record<R>) -> Result<bool> {
        self.events_heard = 0;
        match self.request.take() {
            None | Some(Request::Adjourn) => {
                self.rescue(game);
                return Ok(false);
            }
            Some(Request::Undo) => self.undo(game)?,
            Some(Request::Resign(seat)) => self.resign(game, seat)?,
        }
        self.saving.note_change();
        Ok(true)
    }

    /// A signal leaves no time to ask, so what the people at a terminal have played is saved.
    fn rescue(&mut self, game: &Record<R>) {
        let is_cut_short = interrupt::has_come() && !(self.people - game.resigned()).is_empty();
        if is_cut_short && self.is_at_a_terminal && self.would_lose_play() {
            screen::tell(&self.saving.save(game, ""));
        }
    }

    fn undo(&mut self, game: &mut Record<R>) -> Result<()> {
        let Some(&Decision { step, seat, .. }) = self.decisions.last() else { return Ok(()) };
        // Whatever else was decided in that step is asked again too.
        let first = self.decisions.partition_point(|earlier| earlier.step < step);
        let undone = self.decisions.split_off(first);
        undo::go_back(game, step)?;
        self.guides = fresh_guides(game.rules());
        self.taken_back = Some(seat);
        let undone = listing(undone.iter().map(|decision| &decision.description), "and");
        screen::tell(&format!("Taken back: {undone}."));
        Ok(())
    }

    fn resign(&mut self, game: &mut Record<R>, seat: Seat) -> Result<()> {
        let step = game.len();
        game.resign(seat)?;
        let name = printable(&game.rules().seat_name(seat));
        let description = format!("{name}'s resignation");
        self.decisions.push(Decision { step, seat, description });
        screen::tell(&format!("{name} resigns."));
        if !game.rules().has_fog() {
            game.replay(step..game.len(), &mut self.news);
            screen::tell(&self.take_news());
        }
        if (self.people - game.resigned()).is_empty() && game.end().is_none() {
            screen::tell("The others play on. Ctrl-C stops them.");
        }
        Ok(())
    }
}

fn fresh_guides<R: GameSupport>(rules: &R) -> BySeat<Box<dyn Guide<R>>> {
    let mut guides = BySeat::new();
    for seat in rules.seats().iter() {
        guides.insert(seat, rules.guide());
    }
    guides
}
