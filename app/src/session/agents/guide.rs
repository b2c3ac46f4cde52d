//! What a game adds to the conversation with a person at the terminal.

use boardjudge_kernel::{Notation, Seat};

pub use crate::terminal::completion::Vocabulary;

/// A seat that is asked, and what it sees.
#[derive(Debug)]
pub struct Situation<'a, R: Notation> {
    /// The rules of the game.
    pub rules: &'a R,
    /// The state, as far as the seat sees it.
    pub state: &'a R::State,
    /// The person's seat.
    pub seat: Seat,
}

/// What an empty line does.
#[derive(Debug)]
pub enum Enter {
    /// It gives this order, which the prompt shows.
    Gives(String),
    /// It ends the answer, and the game's default applies to whatever has not been ordered.
    Submits,
    /// Nothing, since no answer is safe. The person is told this instead.
    Explains(String),
}

/// A reason to ask before an answer is given.
#[derive(Debug)]
pub struct Doubt {
    /// In sentences.
    pub text: String,
    /// Whether the answer could ruin the player. Lesser doubts do not stop a script at a pipe.
    pub is_grave: bool,
}

impl Doubt {
    /// A doubt about an answer that could ruin the player.
    pub fn grave(text: String) -> Doubt {
        Doubt { text, is_grave: true }
    }

    /// A doubt about an answer that may well be meant.
    pub fn slight(text: String) -> Doubt {
        Doubt { text, is_grave: false }
    }
}

/// A command, as `help` lists it.
#[derive(Clone, Copy, Debug)]
pub struct CommandHelp {
    /// Its word, and then what may follow it, as in `deed NAME`.
    pub usage: &'static str,
    /// What it does.
    pub about: &'static str,
}

/// One person's guide through a game. Every method has a plain default.
pub trait Guide<R: Notation> {
    /// The answer to give without troubling the person, if there is nothing worth asking. With
    /// `wants_every_chance`, the person has asked to be stopped whenever it may act.
    fn silent_answer(&self, _at: &Situation<R>, _wants_every_chance: bool) -> Option<String> {
        None
    }

    /// Lines that follow the question: what the person needs to know, and what it can say.
    fn briefing(&self, _at: &Situation<R>) -> Option<String> {
        None
    }

    /// A few words for the prompt, such as the player's cash. `draft` is what has been ordered so far.
    fn status(&self, _at: &Situation<R>, _draft: &[R::Order]) -> Option<String> {
        None
    }

    /// What an empty line does.
    fn enter(&self, _at: &Situation<R>) -> Enter {
        Enter::Submits
    }

    /// Why the person might not mean these orders, which are legal and the whole answer.
    fn doubts(&self, _at: &Situation<R>, _orders: &[R::Order]) -> Vec<Doubt> {
        Vec::new()
    }

    /// Learns of the person's answer. It may return other words, to be given in its place.
    fn note_answer(&mut self, _at: &Situation<R>, _orders: &[R::Order]) -> Option<String> {
        None
    }

    /// An order as a person would say it.
    fn spell(&self, at: &Situation<R>, order: &R::Order) -> String {
        at.rules.write_order(order)
    }

    /// A number for the dice or the deck that a throw or a draw comes from. After an undo, each of them
    /// repeats its own sequence.
    fn source_of(&self, _chance: &R::Chance) -> usize {
        0
    }

    /// The game's own commands, which look something up.
    fn look_ups(&self) -> &'static [CommandHelp] {
        &[]
    }

    /// The lines that one of the [`look_ups`](Guide::look_ups) shows, given its word and what followed it.
    fn look_up(&self, _at: &Situation<R>, _command: &str, _subject: &str) -> String {
        String::new()
    }

    /// The game's own words for Tab to complete.
    fn vocabulary(&self, _at: &Situation<R>) -> Vocabulary {
        Vocabulary::default()
    }
}

/// The guide of a game that has none of its own.
pub(crate) struct PlainGuide;

impl<R: Notation> Guide<R> for PlainGuide {}
