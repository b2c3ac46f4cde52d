//! Scenarios: a position, scripted dice, cards and decisions, and the facts that must then hold.

mod facts;
mod prompter;

use std::cell::RefCell;
use std::collections::VecDeque;
use std::fmt::Debug;

use boardjudge_kernel::ron_text;
use boardjudge_kernel::runner::{Ending, Outcome};
use boardjudge_kernel::text::printable;
use boardjudge_kernel::{Agent, Entries, Runner};
use serde::Deserialize;

use self::facts::{Facts, compare};
use self::prompter::{Line, Prompter};
use crate::text::separators;
use crate::{DeckSetup, Edition, Log, Player, Position, Setup, Verbosity};

/// A short scripted game with its expected facts, as `docs/scenarios.md` describes it.
///
/// ```
/// use boardjudge_monopoly::Scenario;
///
/// let text = r#"Scenarios(format: 1, scenarios: [(
///     name: "first purchase",
///     script: ["1+2", "Ann: buy"],
///     expect: (cash: {"Ann": 1440}, deeds: {"Ann": ["Baltic Avenue"]}),
/// )])"#;
/// let scenario = &Scenario::read_all(text)?[0];
/// let trial = scenario.run(&scenario.edition()?, Vec::new())?;
/// assert!(trial.failures.is_empty(), "{}", trial.transcript);
/// # Ok::<(), boardjudge_monopoly::ScenarioError>(())
/// ```
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    name: String,
    #[serde(default)]
    description: String,
    edition: Option<String>,
    rules: Option<String>,
    players: Option<Vec<String>>,
    /// Without one, play begins with the first player's turn.
    position: Option<Setup>,
    /// Whether to begin with the edition's deal and opening throws instead.
    #[serde(default)]
    from_start: bool,
    #[serde(default)]
    cards: Entries<Vec<usize>>,
    script: Vec<String>,
    expect: Facts,
}

/// Why a scenario cannot be read or set up.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ScenarioError(String);

fn fault(error: impl ToString) -> ScenarioError {
    ScenarioError(error.to_string())
}

/// A scenario that has been played.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trial {
    /// The full log, the refusals, and the position at the end.
    pub transcript: String,
    /// Each way in which it went otherwise than expected.
    pub failures: Vec<String>,
}

/// Agents that take seats in place of the script.
pub type StandIns<'a> = Vec<(Player, Box<dyn Agent<Edition> + 'a>)>;

impl Scenario {
    /// The scenarios of a file.
    ///
    /// # Errors
    ///
    /// The place and cause, if the text is no such file.
    pub fn read_all(text: &str) -> Result<Vec<Scenario>, ScenarioError> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Scenarios {
            format: u32,
            scenarios: Vec<Scenario>,
        }
        let text = ron_text::with_plain_line_ends(text);
        if let Some(separator) = separators(&text).into_iter().next() {
            return Err(fault(separator.diagnostic(&text)));
        }
        match ron_text::parse(&text, "compare it with the example in docs/scenarios.md") {
            Ok(Scenarios { format: 1, mut scenarios }) => {
                for scenario in &mut scenarios {
                    scenario.name = printable(&scenario.name);
                }
                Ok(scenarios)
            }
            Ok(Scenarios { format, .. }) => Err(fault(format!(
                "this file has format {format}, and this release reads format 1"
            ))),
            Err(error) => Err(fault(error.to_string())),
        }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name or path of the edition that it asks for.
    pub fn edition_name(&self) -> &str {
        self.edition.as_deref().unwrap_or("monopoly-us")
    }

    /// Its edition, with its rules and players, if that is a built-in one.
    ///
    /// # Errors
    ///
    /// If it is not, or as [`adapt`](Scenario::adapt).
    pub fn edition(&self) -> Result<Edition, ScenarioError> {
        let name = self.edition_name();
        self.adapt(
            &Edition::built_in(name)
                .ok_or_else(|| fault(format!("no built-in edition is called {name:?}")))?,
        )
    }

    /// An edition with the scenario's rules and players.
    ///
    /// # Errors
    ///
    /// If they do not suit it.
    pub fn adapt(&self, edition: &Edition) -> Result<Edition, ScenarioError> {
        let edition = match &self.rules {
            Some(rules) => {
                &edition.with_rules(rules).map_err(|error| fault(format!("in `rules`: {error}")))?
            }
            None => edition,
        };
        edition
            .with_players(self.players.clone().unwrap_or(vec!["Ann".into(), "Bob".into()]))
            .map_err(fault)
    }

    /// Plays it on its [`edition`](Scenario::edition). The script's lines for a stand-in's seat are
    /// left out, and so is the check of `refused`.
    ///
    /// # Errors
    ///
    /// If its position, its script or a name among its facts is impossible.
    pub fn run(&self, edition: &Edition, mut stand_ins: StandIns) -> Result<Trial, ScenarioError> {
        let mut position = self.start(edition)?;
        let mut lines = self
            .script
            .iter()
            .map(|line| read_line(edition, line))
            .collect::<Result<VecDeque<_>, _>>()?;
        lines.retain(|line| !matches!(line, Line::Orders(player, _) if stand_ins.iter().any(|(seat, _)| seat == player)));
        let is_scripted = stand_ins.is_empty();
        let prompter = RefCell::new(Prompter {
            lines,
            log: Log::new(edition, Verbosity::Full),
            transcript: String::new(),
            refused: Vec::new(),
        });
        let mut agents: Vec<Box<dyn Agent<Edition>>> = Vec::new();
        for player in edition.players().iter() {
            let stand_in = stand_ins
                .iter()
                .position(|(seat, _)| *seat == player)
                .map(|index| stand_ins.swap_remove(index).1);
            agents.push(stand_in.unwrap_or_else(|| Box::new(&prompter)));
        }
        let outcome =
            Runner::new(edition).play(&mut position, &mut agents, &prompter, &mut &prompter);
        drop(agents);

        let Prompter { lines, transcript, refused, .. } = prompter.into_inner();
        let mut failures = mishaps(edition, &position, &outcome, lines.len(), &self.script);
        if is_scripted {
            compare(&mut failures, "the refusals", &self.expect.refused, &refused);
        }
        self.expect.check(edition, &position, &mut failures)?;
        let summary = edition.summary(&position);
        // Both quote the scenario's own words.
        let transcript = format!("## {}\n{}\n{transcript}{summary}", self.name, self.description);
        Ok(Trial {
            transcript: transcript.lines().map(|line| printable(line) + "\n").collect(),
            failures: failures.iter().map(|failure| printable(failure)).collect(),
        })
    }

    fn start(&self, edition: &Edition) -> Result<Position, ScenarioError> {
        let mut setup = match &self.position {
            Some(_) if self.from_start => {
                return Err(fault("give either `position` or `from_start`"));
            }
            None if self.from_start => edition.setup(&edition.start()),
            position => position.clone().unwrap_or_default(),
        };
        let stacked = self
            .cards
            .iter()
            .map(|(deck, cards)| (deck.clone(), DeckSetup::stacked(cards.iter().copied())));
        setup.decks = setup.decks.iter().cloned().chain(stacked).collect();
        edition.position(&setup).map_err(fault)
    }
}

fn read_line(edition: &Edition, line: &str) -> Result<Line, ScenarioError> {
    match (edition.parse_spelt_chance(line), line.split_once(':')) {
        (Some(chance), _) => Ok(Line::Chance(chance)),
        (None, Some((name, orders))) => {
            Ok(Line::Orders(edition.named_player(name).map_err(fault)?, orders.trim().to_owned()))
        }
        (None, None) => Err(fault(format!(
            "the script's line {line:?} is neither a throw, such as \"3+4\", nor orders, such as \"Ann: buy\""
        ))),
    }
}

/// What went wrong with the playing itself.
fn mishaps(
    edition: &Edition,
    position: &Position,
    outcome: &Outcome,
    lines_left: usize,
    script: &[String],
) -> Vec<String> {
    let forfeit = |forfeit: &boardjudge_kernel::runner::Forfeit| {
        format!("{} {}", edition.player_name(forfeit.seat), forfeit.reason)
    };
    let mut mishaps: Vec<_> = outcome.forfeits.iter().map(forfeit).collect();
    if outcome.ending == Ending::Misdeal {
        mishaps.push(format!(
            "a throw or a card of the script cannot come up when {}",
            edition.prompt(position)
        ));
    } else if lines_left > 0 {
        let lines = boardjudge_kernel::text::counted(lines_left, "line");
        mishaps.push(format!(
            "{lines} of the script's {} could not be played, as {}",
            script.len(),
            edition.prompt(position)
        ));
    }
    mishaps
}
