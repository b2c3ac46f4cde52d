//! What a session is asked. Each front end fills these in from its own flags, keys or arguments.

use std::fmt;
use std::time::Duration;

use anyhow::{Result, ensure};
use boardjudge_kernel::record::Audience;

use super::Entrant;

/// The players and rules of a new game. Each game refuses those that it has no use for.
#[derive(Clone, Debug, Default)]
pub struct RulesOptions {
    /// The name of a rulebook.
    pub rulebook: Option<String>,
    /// The only powers that play. With none, all do.
    pub powers: Vec<String>,
    /// How many sit at the table.
    pub seats: Option<usize>,
    /// The players' names, in seat order. In a game with roles each may instead be `SEAT=NAME`.
    pub players: Vec<String>,
    /// House rules, each as a variant's file has it.
    pub house_rules: Vec<String>,
    /// How many agents would like to play. It counts only if nothing else says how many sit.
    pub agents: Option<usize>,
}

impl RulesOptions {
    /// For a game that has no powers.
    pub fn refuse_powers(&self, title: &'static str) -> Result<()> {
        let message = move |name: &SettingNames| format!("{title} takes no {}", name.powers);
        ensure!(self.powers.is_empty(), SettingError::new(message));
        Ok(())
    }
}

/// How to read another judge's record.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ImportOptions {
    /// The id of one game in a file of many.
    pub game: Option<String>,
    /// The variant, in place of the record's own.
    pub variant: Option<String>,
    /// The rulebook, in place of the one that reproduces the record best.
    pub rulebook: Option<String>,
}

/// Whom an output is for. By default that is everybody.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct AudienceOptions {
    /// The seats whose own secrets it holds.
    pub seats: Vec<String>,
    /// Whether it holds every secret.
    pub private: bool,
    /// Whether it holds everybody's pending orders.
    pub pending: bool,
}

/// How much a report tells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Detail {
    /// Every result with its reason, and the position.
    #[default]
    Full,
    /// The scores and the changes first, and no reasons or position.
    Brief,
}

/// What an overview shows. By default that is the present, for everybody.
#[derive(Clone, Debug, Default)]
pub struct OverviewOptions {
    /// Whom it is for.
    pub audience: Audience,
    /// A past phase, with its results.
    pub phase: Option<String>,
    /// Whether to list the legal orders.
    pub legal: bool,
    /// The only seat whose legal orders are listed.
    pub seat: Option<String>,
    /// Whether to list the steps and the branches.
    pub history: bool,
    /// How much its text tells. In brief, the present is shown by the report on what led to it.
    pub detail: Detail,
}

/// Orders to be taken, after some are withdrawn.
#[derive(Clone, Debug, Default)]
pub struct Submission {
    /// The orders, as free text.
    pub text: Option<String>,
    /// Each names an order to be taken back.
    pub withdraw: Vec<String>,
    /// The only seat that may order.
    pub seat: Option<String>,
    /// Whether the seats that submit start afresh.
    pub replace: bool,
    /// Whether to take nothing if any order cannot be followed.
    pub all_or_nothing: bool,
}

impl Submission {
    /// Whether it neither gives nor withdraws anything.
    pub fn is_empty(&self) -> bool {
        self.text.is_none() && self.withdraw.is_empty()
    }
}

/// How a game is moved on.
#[derive(Clone, Debug, Default)]
pub struct Advance {
    /// Orders to submit first, which must all be legal.
    pub orders: String,
    /// Whether seats that have not submitted get the default orders.
    pub force: bool,
    /// Throws and draws that came up at a table, in sequence.
    pub chance: Vec<String>,
    /// How many more are made by a seed.
    pub seeded_throws: SeededThrows,
    /// That seed, in place of the game's own.
    pub seed: Option<u64>,
    /// The result of an auction, such as `Ann 120` or `nobody`. It comes after the throws and draws
    /// if one of those is due, and otherwise before them. With it, none is made by a seed.
    pub sale: Option<String>,
    /// Who is told what is still missing.
    pub audience: Audience,
}

/// How many throws and draws an [`Advance`] makes by a seed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SeededThrows {
    /// None.
    #[default]
    None,
    /// One, if it is due. With no seed anywhere, the seed is zero.
    One,
    /// If there is a seed: all that are due, until something has happened and players may deal.
    UntilPlayersMayDeal,
}

/// A change to an old step.
#[derive(Clone, Debug, Default)]
pub struct Amend {
    /// The step's phase. By default it is the latest that the change fits.
    pub phase: Option<String>,
    /// Other orders.
    pub submission: Submission,
    /// Another throw or draw.
    pub chance: Option<String>,
    /// The answers to decisions that were never made and are now due.
    pub answers: Vec<String>,
    /// Whether any such decisions that are left get the default orders.
    pub defaults: bool,
    /// Who is told what changes. Under fog, only the game master is.
    pub audience: Audience,
}

/// Who plays, and for how long.
#[derive(Clone, Debug, Default)]
pub struct PlayOptions {
    /// The agents.
    pub entrants: Vec<Entrant>,
    /// The most turns of a game.
    pub max_turns: Option<u32>,
    /// The most game years.
    pub max_years: Option<u32>,
    /// How often to ask again after a wrong answer.
    pub retries: u32,
    /// How many rounds of talk come before the orders.
    pub talk_rounds: u8,
    /// How long a program may take over an answer.
    pub timeout: Duration,
}

impl PlayOptions {
    /// The most [`talk_rounds`](PlayOptions::talk_rounds) that a front end takes.
    pub const MOST_TALK_ROUNDS: u8 = 100;

    /// For a game that has no years.
    pub fn refuse_years(&self, title: &'static str) -> Result<()> {
        let message = move |name: &SettingNames| {
            format!("{title} has no {}; use {}", name.max_years, name.max_turns)
        };
        ensure!(self.max_years.is_none(), SettingError::new(message));
        Ok(())
    }

    /// For a game that has no rounds of talk.
    pub(super) fn refuse_talk(&self, title: &'static str) -> Result<()> {
        let message = move |name: &SettingNames| {
            format!(
                "{title} takes no {}; its agents can send messages with any answer",
                name.talk_rounds
            )
        };
        ensure!(self.talk_rounds == 0, SettingError::new(message));
        Ok(())
    }
}

/// What a front end calls the options that errors speak of.
#[derive(Debug)]
#[expect(missing_docs, reason = "each field is the name of the option that it is called after")]
pub struct SettingNames {
    pub rulebook: &'static str,
    pub powers: &'static str,
    pub seats: &'static str,
    pub players: &'static str,
    pub house_rules: &'static str,
    pub agent: &'static str,
    pub max_turns: &'static str,
    pub max_years: &'static str,
    pub talk_rounds: &'static str,
    pub game_id: &'static str,
    pub variant: &'static str,
    pub map: &'static str,
    pub labels: &'static str,
    pub region: &'static str,
    pub seat: &'static str,
    pub private: &'static str,
}

impl SettingNames {
    /// The service's keys and Python's arguments, which are the same.
    pub(crate) const KEYS: SettingNames = SettingNames {
        rulebook: "`rules`",
        powers: "`powers`",
        seats: "`players`",
        players: "`players`",
        house_rules: "`options`",
        agent: "agent",
        max_turns: "`max_turns`",
        max_years: "`max_years`",
        talk_rounds: "`talk_rounds`",
        game_id: "`id`",
        variant: "`variant`",
        map: "`map`",
        labels: "`labels`",
        region: "`region`",
        seat: "`seat`",
        private: "`private`",
    };

    /// An error and its causes, with these names in each [`SettingError`] among them.
    pub fn describe(&self, error: &anyhow::Error) -> String {
        let word = |cause: &(dyn std::error::Error + 'static)| match cause.downcast_ref() {
            Some(SettingError(message)) => message(self),
            None => cause.to_string(),
        };
        error.chain().map(word).collect::<Vec<_>>().join(": ")
    }
}

/// An error that speaks of options, and so is worded by each front end with its own names for them.
/// Its `Display` has the names of the service and Python.
pub struct SettingError(Box<dyn Fn(&SettingNames) -> String + Send + Sync>);

impl SettingError {
    /// An error with this message.
    pub fn new(message: impl Fn(&SettingNames) -> String + Send + Sync + 'static) -> SettingError {
        SettingError(Box::new(message))
    }
}

impl fmt::Display for SettingError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0(&SettingNames::KEYS))
    }
}

impl fmt::Debug for SettingError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for SettingError {}
