//! A person at the terminal. All is said on standard error, which leaves standard output to results.

mod commands;
mod conversation;
mod draft;
mod keyboard;
mod replies;
mod saving;
mod screen;
mod talk;
mod undo;

use std::{cell::RefCell, rc::Rc};

use anyhow::Result;
use boardjudge_kernel::runner::Outcome;
use boardjudge_kernel::text::is_screen_control;
use boardjudge_kernel::{Agent, Call, EventLog, Failure, Observer};

use self::conversation::{Conversation, Reply};
pub(in crate::session) use self::keyboard::Keyboard;
use self::keyboard::Request;
pub(in crate::session) use self::undo::chances_taken_back;
use super::guide::Situation;
use crate::session::GameSupport;

pub(in crate::session) struct Human<R: GameSupport> {
    keyboard: Rc<RefCell<Keyboard<R>>>,
    /// Under fog of war each person has news of its own. Otherwise the keyboard keeps it for all.
    own_news: Option<EventLog<R>>,
    events_seen: usize,
}

impl<R: GameSupport> Human<R> {
    /// A person in a game that has no record, and so no undo.
    pub fn alone(rules: &R) -> Result<Self> {
        Ok(Human::at(rules, Rc::new(RefCell::new(Keyboard::new(rules)?))))
    }

    /// One of the people who share a keyboard.
    pub fn at(rules: &R, keyboard: Rc<RefCell<Keyboard<R>>>) -> Self {
        Human { keyboard, own_news: rules.has_fog().then(EventLog::default), events_seen: 0 }
    }

    fn take_news(&mut self) -> String {
        let mut keyboard = self.keyboard.borrow_mut();
        match &mut self.own_news {
            Some(events) => keyboard.describe(&std::mem::take(events)),
            None => keyboard.take_news(),
        }
    }
}

impl<R: GameSupport> Agent<R> for Human<R> {
    fn act(&mut self, call: &mut Call<'_, R>) -> Result<(), Failure> {
        let at = Situation { rules: call.rules(), state: call.state(), seat: call.seat() };
        // Where several act together, the others are called even after one has stopped the game.
        if self.keyboard.borrow().request.is_some() {
            return Err(Failure::Adjourned);
        }
        let silent_answer = self.keyboard.borrow().silent_answer(&at);
        if let Some(answer) = silent_answer.filter(|_| call.talk_round().is_none()) {
            // Messages are not kept for a later call.
            if !call.messages().is_empty() {
                screen::tell(&(self.take_news() + &messages(call)));
            }
            call.write(&answer);
            return Ok(());
        }
        let news = self.take_news() + &messages(call);
        let keyboard = &mut *self.keyboard.borrow_mut();
        let reply = Conversation::new(call, keyboard).hold(&news);
        match reply {
            Reply::EndOfRound => Ok(()),
            Reply::Answer(draft) => {
                call.write(&keyboard.note_answer(&at, &draft));
                Ok(())
            }
            Reply::Stop(Request::Resign(_)) if !keyboard.has_record() => {
                Err(Failure::Broken("resigned".into()))
            }
            Reply::Stop(request) => {
                keyboard.request = Some(request);
                Err(Failure::Adjourned)
            }
        }
    }

    fn talks(&self) -> bool {
        true
    }

    fn watches(&self) -> bool {
        true
    }

    fn observe(&mut self, state: &R::State, event: &R::Event) -> Result<(), Failure> {
        self.events_seen += 1;
        match &mut self.own_news {
            Some(events) => events.observe(state, event.clone()),
            None => self.keyboard.borrow_mut().hear(self.events_seen, state, event),
        }
        Ok(())
    }

    fn leave(&mut self, _: &R::State, _: Option<&Outcome>) {
        screen::tell_in_short(&self.take_news());
    }
}

fn messages<R: GameSupport>(call: &Call<'_, R>) -> String {
    let mut lines = String::new();
    for message in call.messages() {
        let text = message.text.replace(is_screen_control, " ");
        lines += &format!("{} says: {text}\n", call.rules().seat_name(message.from));
    }
    lines
}
