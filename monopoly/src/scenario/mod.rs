//! Scenarios: a position, scripted dice, cards and decisions, and the facts that must then hold.
//!
//! `read_all` and `run` are `#[inline]` so that the RON parser and the runner that they instantiate
//! are compiled only by the crates that call them.

mod facts;
mod scripted;

use std::cell::RefCell;
use std::collections::VecDeque;

use boardjudge_kernel::ron_text;
use boardjudge_kernel::runner::Ending;
use boardjudge_kernel::text::{counted, printable};
use boardjudge_kernel::{Agent, Entries, Notation, Runner, Seats};
use serde::Deserialize;

use self::facts::{Facts, compare};
use self::scripted::{Line, ScriptedGame};
use crate::text::separators;
use crate::{Edition, Log, Player, Position, Setup, SetupError, Verbosity};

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
/// # Ok::<(), boardjudge_monopoly::SetupError>(())
/// ```
#[derive(Debug, Deserialize)]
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

/// The result of playing a scenario.
#[derive(Debug)]
#[non_exhaustive]
pub struct ScenarioResult {
    /// The full log, the refusals, and the position at the end.
    pub transcript: String,
    /// Each expectation that was not met. The scenario has passed if this is empty.
    pub failures: Vec<String>,
}

impl Scenario {
    /// Parses a scenario file. An error gives the line and the cause.
    #[inline]
    pub fn read_all(text: &str) -> Result<Vec<Scenario>, SetupError> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Scenarios {
            format: u32,
            scenarios: Vec<Scenario>,
        }
        let text = ron_text::with_plain_line_ends(text);
        if let Some(separator) = separators(&text).into_iter().next() {
            return Err(SetupError(separator.diagnostic(&text).to_string()));
        }
        let help = "compare it with the example in docs/scenarios.md";
        let Scenarios { format, mut scenarios } =
            ron_text::parse(&text, help).map_err(|error| SetupError(error.to_string()))?;
        if format != 1 {
            let cause = format!("this file has format {format}, and this release reads format 1");
            return Err(SetupError(cause));
        }
        for scenario in &mut scenarios {
            scenario.name = printable(&scenario.name);
        }
        Ok(scenarios)
    }

    /// The scenario's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name or path of the edition that it asks for.
    pub fn edition_name(&self) -> &str {
        self.edition.as_deref().unwrap_or("monopoly-us")
    }

    /// The built-in edition that it names, [adapted](Scenario::adapt). Any other name is an error.
    pub fn edition(&self) -> Result<Edition, SetupError> {
        let name = self.edition_name();
        match Edition::built_in(name) {
            Some(edition) => self.adapt(&edition),
            None => Err(SetupError(format!("no built-in edition is called {name:?}"))),
        }
    }

    /// Gives an edition the scenario's rules and players, and fails if they do not suit it.
    pub fn adapt(&self, edition: &Edition) -> Result<Edition, SetupError> {
        let in_rules = |error| SetupError(format!("in `rules`: {error}"));
        let edition = match &self.rules {
            Some(rules) => &edition.with_rules(rules).map_err(in_rules)?,
            None => edition,
        };
        let players = self.players.clone().unwrap_or(vec!["Ann".into(), "Bob".into()]);
        edition.with_players(players)
    }

    /// Plays the scenario on its [`edition`](Scenario::edition). Stand-ins are agents that play some
    /// seats. The script's lines for those seats are skipped, and `refused` is then not checked.
    ///
    /// Fails if the position is impossible, or the script or a name among the facts cannot be read.
    #[inline]
    pub fn run(
        &self,
        edition: &Edition,
        mut stand_ins: Vec<(Player, Box<dyn Agent<Edition> + '_>)>,
    ) -> Result<ScenarioResult, SetupError> {
        let mut position = self.start(edition)?;
        let replaced: Seats = stand_ins.iter().map(|(seat, _)| *seat).collect();
        let game = RefCell::new(ScriptedGame {
            lines: self.lines(edition, replaced)?,
            log: Log::new(edition, Verbosity::Full),
            transcript: String::new(),
            refused: Vec::new(),
        });
        let mut agents = Vec::new();
        for player in edition.players().iter() {
            agents.push(match stand_ins.iter().position(|(seat, _)| *seat == player) {
                Some(index) => stand_ins.swap_remove(index).1,
                None => Box::new(&game),
            });
        }
        let outcome = Runner::new(edition).play(&mut position, &mut agents, &game, &mut &game);

        let game = game.borrow();
        let mut failures = Vec::new();
        for forfeit in &outcome.forfeits {
            failures.push(format!("{} {}", edition.player_name(forfeit.seat), forfeit.reason));
        }
        let prompt = edition.prompt(&position);
        if outcome.ending == Ending::Misdeal {
            failures.push(format!("a throw or a card of the script cannot come up when {prompt}"));
        } else if !game.lines.is_empty() {
            let left = counted(game.lines.len(), "line");
            let all = self.script.len();
            failures.push(format!("{left} of the script's {all} could not be played, as {prompt}"));
        }
        if replaced.is_empty() {
            compare(&mut failures, "the refusals", &self.expect.refused, &game.refused);
        }
        self.expect.check(edition, &position, &mut failures)?;
        let heading = format!("## {}\n{}", self.name, self.description);
        let transcript = format!("{heading}\n{}{}", game.transcript, edition.summary(&position));
        // Both fields quote the scenario file, which may hold control characters.
        Ok(ScenarioResult {
            transcript: transcript.lines().map(|line| printable(line) + "\n").collect(),
            failures: failures.iter().map(|failure| printable(failure)).collect(),
        })
    }

    fn start(&self, edition: &Edition) -> Result<Position, SetupError> {
        let mut setup = match &self.position {
            Some(_) if self.from_start => {
                return Err(SetupError("give either `position` or `from_start`".into()));
            }
            None if self.from_start => edition.setup(&edition.start()),
            position => position.clone().unwrap_or_default(),
        };
        for (deck, cards) in self.cards.iter() {
            setup.stack_deck(deck, cards);
        }
        edition.position(&setup)
    }

    /// Parses the script, leaving out the orders of the `replaced` seats.
    fn lines(&self, edition: &Edition, replaced: Seats) -> Result<VecDeque<Line>, SetupError> {
        let mut lines = VecDeque::new();
        for line in &self.script {
            if let Some(chance) = edition.parse_chance(line) {
                lines.push_back(Line::Chance(chance));
            } else if let Some((name, orders)) = line.split_once(':') {
                let player = edition.named_player(name)?;
                if !replaced.contains(player) {
                    lines.push_back(Line::Orders(player, orders.trim().to_owned()));
                }
            } else {
                let forms = r#"a throw, such as "3+4", nor orders, such as "Ann: buy""#;
                return Err(SetupError(format!("the script's line {line:?} is neither {forms}")));
            }
        }
        Ok(lines)
    }
}
