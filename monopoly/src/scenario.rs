//! Scenarios: a position, scripted dice, cards and decisions, and the facts that must then hold.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::fmt::{Debug, Write};

use boardjudge_kernel::runner::{Dealer, Ending, Outcome};
use boardjudge_kernel::{Agent, Call, Entries, Failure, Judge, Observer, Rng, Runner, Submissions};
use ron::extensions::Extensions;
use serde::Deserialize;

use crate::{
    Building, Chance, DeckSetup, Edition, Event, Log, Money, Order, Player, Position, Question,
    Setup, Squares, Verbosity,
};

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

/// What is left out is not checked, but for `refused`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Facts {
    cash: Entries<Money>,
    worth: Entries<Money>,
    at: Entries<usize>,
    deeds: Entries<Vec<String>>,
    cards: Entries<Vec<String>>,
    buildings: Entries<u8>,
    mortgaged: Option<Vec<String>>,
    in_jail: Option<Vec<String>>,
    bankrupt: Option<Vec<String>>,
    winners: Option<Vec<String>>,
    mover: Option<String>,
    houses: Option<u32>,
    hotels: Option<u32>,
    pot: Option<Money>,
    decks: Entries<Vec<usize>>,
    refused: Vec<String>,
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
        let options = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
        match options.from_str(text.trim_start_matches('\u{feff}')) {
            Ok(Scenarios { format: 1, scenarios }) => Ok(scenarios),
            Ok(Scenarios { format, .. }) => Err(fault(format!(
                "this file has format {format}, and this release reads format 1"
            ))),
            Err(error) => Err(fault(format!(
                "line {}, column {}: {}",
                error.span.start.line, error.span.start.col, error.code
            ))),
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
        Ok(Trial {
            transcript: format!("## {}\n{}\n{transcript}{summary}", self.name, self.description),
            failures,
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

enum Line {
    Chance(Chance),
    Orders(Player, String),
}

fn read_line(edition: &Edition, line: &str) -> Result<Line, ScenarioError> {
    match (edition.read_chance(line), line.split_once(':')) {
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

/// Feeds the script to the runner, as its agents and its dealer, and takes down what happens.
struct Prompter {
    lines: VecDeque<Line>,
    log: Log,
    transcript: String,
    refused: Vec<String>,
}

impl Agent<Edition> for &RefCell<Prompter> {
    /// A line with a refusal is dropped whole, and the player's next one is tried. With none, the
    /// default applies.
    fn act(&mut self, call: &mut Call<'_, Edition>) -> Result<(), Failure> {
        let (prompter, edition, position, player) =
            (&mut *self.borrow_mut(), call.rules(), call.state(), call.seat());
        // Of those who act together, any may stand first in the script.
        let together = if call.is_optional() { 1 } else { position.asked.seats().len() };
        let own = |lines: &VecDeque<Line>| {
            let next = lines.iter().map_while(|line| {
                if let Line::Orders(player, _) = line { Some(*player) } else { None }
            });
            next.take(together).position(|speaker| speaker == player)
        };
        while let Some(Line::Orders(_, text)) =
            own(&prompter.lines).and_then(|index| prompter.lines.remove(index))
        {
            let faults = call.check(&text);
            if faults.is_empty() {
                call.write(&text);
                return Ok(());
            }
            for (typed, fault) in faults {
                _ = writeln!(
                    prompter.transcript,
                    "refused {}'s `{typed}`: {}; {}",
                    edition.player_name(player),
                    fault.message,
                    fault.suggestion
                );
            }
            prompter.refused.push(broken_rule(edition, position, player, &text));
        }
        if edition.question(position) == Question::Throw {
            call.order(Order::Wait(Money::ZERO));
        }
        Ok(())
    }
}

/// The first rule that a line breaks, or `unreadable`.
fn broken_rule(edition: &Edition, position: &Position, player: Player, text: &str) -> String {
    let orders = crate::text::read_sheet(edition, position, Some(player), text)
        .into_iter()
        .map(|(_, (_, order))| order.map(|order| (player, order)));
    let rule = |orders: Submissions<_>| {
        Some(Judge::new(edition).validate(position, &orders).refused().first()?.refusal.rule())
    };
    orders.collect::<Result<_, _>>().ok().and_then(rule).unwrap_or("unreadable".into())
}

impl Dealer<Edition> for &RefCell<Prompter> {
    fn seed(&self) -> u64 {
        0
    }

    /// A card or a deed that the script does not name is drawn by the seed.
    fn deal(&mut self, edition: &Edition, position: &Position, rng: &mut Rng) -> Option<Chance> {
        let lines = &mut self.borrow_mut().lines;
        let fair = boardjudge_kernel::Choices::sample_chance(edition, position, rng)?;
        match lines.front() {
            Some(&Line::Chance(chance))
                if std::mem::discriminant(&chance) == std::mem::discriminant(&fair) =>
            {
                lines.pop_front().map(|_| chance)
            }
            _ => Some(fair).filter(|fair| !matches!(fair, Chance::Throw(_))),
        }
    }
}

impl Observer<Edition> for &RefCell<Prompter> {
    fn observe(&mut self, position: &Position, event: Event) {
        let prompter = &mut *self.borrow_mut();
        prompter.log.observe(position, event);
        prompter.transcript += &prompter.log.take();
    }
}

fn compare<T: PartialEq + Debug>(failures: &mut Vec<String>, what: &str, expected: T, found: T) {
    if expected != found {
        failures.push(format!("{what}: expected {expected:?}, found {found:?}"));
    }
}

impl Facts {
    fn check(
        &self,
        edition: &Edition,
        position: &Position,
        failures: &mut Vec<String>,
    ) -> Result<(), ScenarioError> {
        let player = |name: &str| edition.named_player(name).map_err(fault);
        let lots = |names: &[String]| {
            names
                .iter()
                .map(|name| edition.named_lots(name))
                .collect::<Result<Squares, _>>()
                .map_err(fault)
        };
        let square_names = |squares: Squares| {
            squares.iter().map(|square| edition.square_name(square)).collect::<Vec<_>>()
        };
        for (name, cash) in self.cash.iter() {
            compare(failures, &format!("{name}'s cash"), *cash, position.cash(player(name)?));
        }
        for (name, worth) in self.worth.iter() {
            compare(
                failures,
                &format!("{name}'s worth"),
                *worth,
                edition.worth(position, player(name)?),
            );
        }
        for (name, square) in self.at.iter() {
            compare(
                failures,
                &format!("{name}'s square"),
                *square,
                position.square(player(name)?).index(),
            );
        }
        for (name, deeds) in self.deeds.iter() {
            compare(
                failures,
                &format!("{name}'s deeds"),
                square_names(lots(deeds)?),
                square_names(position.deeds(player(name)?)),
            );
        }
        for (name, cards) in self.cards.iter() {
            let held = position
                .jail_cards(player(name)?)
                .iter()
                .map(|card| edition.jail_card_name(card))
                .collect();
            compare(failures, &format!("{name}'s jail cards"), cards, &held);
        }
        for (name, level) in self.buildings.iter() {
            for lot in edition.named_lots(name).map_err(fault)?.iter() {
                compare(
                    failures,
                    &format!("the level of {}", edition.square_name(lot)),
                    *level,
                    position.levels().get(lot),
                );
            }
        }
        for (name, cards) in self.decks.iter() {
            let (_, known) = position.deck(edition.named_deck(name).map_err(fault)?);
            compare(
                failures,
                &format!("the known cards of {name}"),
                cards,
                &known.iter().map(|card| card.number()).collect(),
            );
        }
        if let Some(names) = &self.mortgaged {
            compare(
                failures,
                "the mortgages",
                square_names(lots(names)?),
                square_names(position.mortgaged()),
            );
        }
        let jailed =
            edition.players().iter().filter(|&player| position.is_in_jail(player)).collect();
        let mover = self.mover.clone().map(|name| vec![name]);
        for (what, names, found) in [
            ("in jail", &self.in_jail, jailed),
            ("bankrupt", &self.bankrupt, edition.players() - position.playing()),
            ("the winners", &self.winners, position.winners().unwrap_or_default()),
            ("the mover", &mover, position.mover().into()),
        ] {
            if let Some(names) = names {
                let expected = names.iter().map(|name| player(name)).collect::<Result<_, _>>()?;
                compare(failures, what, edition.names(expected), edition.names(found));
            }
        }
        for (what, stock, building) in [
            ("the bank's houses", self.houses, Building::House),
            ("the bank's hotels", self.hotels, Building::Hotel),
        ] {
            stock.inspect(|&stock| {
                compare(failures, what, stock, edition.in_bank(position, building))
            });
        }
        self.pot.inspect(|&pot| compare(failures, "the pot", pot, position.pot()));
        Ok(())
    }
}
