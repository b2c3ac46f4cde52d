//! The two-player agent interface of Stony Brook's CSE 519 course.
//!
//! The course's rules are the options of the edition `monopoly-course`. This module has only its
//! calls and its state tuples, with their quirks; `docs/course.md` lists them.
//!
//! ```
//! use boardjudge_monopoly::course::{Adjudicator, CourseAgent, Reason, State};
//!
//! struct Buyer;
//!
//! impl CourseAgent for Buyer {
//!     fn buy_property(&mut self, _: &State) -> bool {
//!         true
//!     }
//! }
//!
//! let game = Adjudicator::new().dice(["1+2".parse()?]).run([&mut Buyer, &mut Buyer])?;
//! assert_eq!((game.winner, game.reason), (0, Reason::GreaterAssets));
//! assert_eq!(game.state.status[3], 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod adapter;
mod answers;
mod history;
mod mistakes;
mod reading;
mod seat;
mod tuple;

use std::{cell::RefCell, collections::VecDeque, time::Duration};

use boardjudge_kernel::runner::{ChanceSource, Ending, Outcome};
use boardjudge_kernel::text::{is_same_name, printable};
use boardjudge_kernel::{Agent, Failure, Observer, Record, Rng, Rules, Runner};

use self::adapter::Session;
pub use self::answers::{JailDecision, Request, Trade};
pub use self::history::{Moment, read_history};
pub use self::mistakes::{Mistake, RefusedAnswer};
pub use self::reading::{Reading, whole_number};
pub use self::seat::Contestant;
use self::seat::Seat;
pub use self::tuple::{Payload, State, Tuple};
use crate::position::Stage;
use crate::{Chance, Edition, Position, Setup, SetupError, Throw, WindowKind};

/// A course agent's six methods. Each defaults to the answer that the course substitutes for an
/// invalid one. A method that panics gives that answer too.
pub trait CourseAgent {
    /// `getBSMTDecision`: a request to build, sell, mortgage or trade, or `None` to pass.
    fn bsmt_decision(&mut self, _state: &State) -> Option<Request> {
        None
    }

    /// `respondTrade`
    fn respond_trade(&mut self, _state: &State) -> bool {
        false
    }

    /// `buyProperty`: true to buy, false for an auction.
    fn buy_property(&mut self, _state: &State) -> bool {
        false
    }

    /// `auctionProperty`: a sealed bid.
    fn auction_property(&mut self, _state: &State) -> u64 {
        0
    }

    /// `jailDecision`
    fn jail_decision(&mut self, _state: &State) -> JailDecision {
        JailDecision::Throw
    }

    /// `receiveState`
    fn receive_state(&mut self, _state: &State) {}

    /// Learns that its last answer was refused, and why. The course has no such call, so it is no part
    /// of the history and is not timed.
    fn note_refusal(&mut self, _refused: &RefusedAnswer) {}

    /// For an agent that [reads](Reading) its answers from Python values: what was wrong with the last.
    fn mistake_of_form(&self) -> Option<Mistake> {
        None
    }

    /// For an agent that forwards calls to another thread or process: why the last got no answer. If
    /// there is a reason, it loses.
    fn failure(&self) -> Option<Failure> {
        None
    }
}

/// Plays games between two course agents.
#[derive(Clone, Debug)]
pub struct Adjudicator {
    turn_limit: u32,
    time_limit: Duration,
    dice: Dice,
    decks: [Vec<usize>; 2],
    players: Option<[String; 2]>,
}

/// A finished game, as the course reports it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Finished {
    /// 1, 2, or 0 for a tie.
    pub winner: u8,
    /// Why the game ended.
    pub reason: Reason,
    /// The final state.
    pub state: Tuple,
    /// Every call: the agent's id, and what it was handed.
    pub history: Vec<(u8, Tuple)>,
    /// The game as a record, which can be saved and replayed.
    pub record: Record<Edition>,
    /// Its result as a tournament counts it, with the forfeit and the numbers of refused answers.
    pub outcome: Outcome,
}

/// Why a course game ended. It displays as the course words it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says it")]
pub enum Reason {
    #[error("Greater Assets")]
    GreaterAssets,
    #[error("Bankruptcy")]
    Bankruptcy,
    #[error("Jail related Bankruptcy")]
    JailBankruptcy,
    #[error("Timeout")]
    Timeout,
    #[error("Crash")]
    Crash,
}

/// Why a scripted game cannot be played.
#[derive(Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says it")]
pub enum ScriptError {
    #[error("a scripted deck is impossible: {0}")]
    Deck(#[source] SetupError),
    #[error("the script is too short: in turn {0} a card is drawn from a deck that is empty")]
    NoCard(u32),
    #[error(
        "the script is too short: in turn {0} the utility card calls for a throw, and none is left"
    )]
    NoThrow(u32),
    #[error("the course has no Speed Die")]
    SpeedDie,
}

impl Default for Adjudicator {
    fn default() -> Adjudicator {
        Adjudicator::new()
    }
}

impl Adjudicator {
    /// 100 turns, 3 seconds a call, and dice and decks by the seed 0.
    pub fn new() -> Adjudicator {
        Adjudicator {
            turn_limit: 100,
            time_limit: Duration::from_secs(3),
            dice: Dice::seeded(0),
            decks: Default::default(),
            players: None,
        }
    }

    /// `TOTAL_NO_OF_TURNS`
    #[must_use]
    pub fn turn_limit(self, turn_limit: u32) -> Self {
        Adjudicator { turn_limit, ..self }
    }

    /// An agent loses if a call returns later than this. The call itself is not interrupted.
    #[must_use]
    pub fn time_limit(self, time_limit: Duration) -> Self {
        Adjudicator { time_limit, ..self }
    }

    /// The seed of whatever is not scripted. It gives the same throws in the same sequence, and the
    /// same shuffle of each deck, whatever the agents do.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Adjudicator { dice: Dice { throws: self.dice.throws, ..Dice::seeded(seed) }, ..self }
    }

    /// Scripts the throws. When they run out, the game is valued as at the turn limit.
    #[must_use]
    pub fn dice(self, throws: impl IntoIterator<Item = Throw>) -> Self {
        let throws = Some(throws.into_iter().collect());
        Adjudicator { dice: Dice { throws, ..self.dice }, ..self }
    }

    /// Replaces Chance and Community Chest by these card ids, top first. An empty list leaves its
    /// deck whole and shuffled.
    #[must_use]
    pub fn decks(self, chance: Vec<usize>, community_chest: Vec<usize>) -> Self {
        Adjudicator { decks: [chance, community_chest], ..self }
    }

    /// Calls the players by these names in the record, and not P1 and P2. A name that no player can
    /// have is changed as little as it takes.
    #[must_use]
    pub fn players(self, names: [&str; 2]) -> Self {
        let [one, mut two] = names.map(player_name);
        if is_same_name(&one, &two) {
            two += " (2)";
        }
        Adjudicator { players: Some([one, two]), ..self }
    }

    /// `runGame`: plays a game. The first agent has the id 1, and moves first.
    #[inline] // So that only the crates that call this compile a runner for it.
    pub fn run(&self, agents: [&mut dyn CourseAgent; 2]) -> Result<Finished, ScriptError> {
        self.run_observed(agents, &mut ())
    }

    /// Plays a game, and shows the engine's events to an observer such as a [`Log`](crate::Log).
    pub fn run_observed(
        &self,
        [one, two]: [&mut dyn CourseAgent; 2],
        observer: &mut impl Observer<Edition>,
    ) -> Result<Finished, ScriptError> {
        self.run_among([Contestant::Course(one), Contestant::Course(two)], observer)
    }

    /// As [`run_observed`](Adjudicator::run_observed), but either agent may be an ordinary one.
    pub fn run_among(
        &self,
        [one, two]: [Contestant<'_>; 2],
        observer: &mut impl Observer<Edition>,
    ) -> Result<Finished, ScriptError> {
        let edition = self.edition();
        let mut setup = Setup::default();
        for (deck, cards) in edition.decks().zip(&self.decks) {
            if !cards.is_empty() {
                setup.stack_deck(edition.deck_name(deck), cards);
            }
        }
        let start = edition.position(&setup).map_err(ScriptError::Deck)?;
        let mut record = Record::starting_from(&edition, start);
        let mut course_agents: [Option<&mut dyn CourseAgent>; 2] = [None, None];
        let mut ordinary_agents: [Option<&mut dyn Agent<Edition>>; 2] = [None, None];
        for (index, contestant) in [one, two].into_iter().enumerate() {
            match contestant {
                Contestant::Course(agent) => course_agents[index] = Some(agent),
                Contestant::Ordinary(agent) => ordinary_agents[index] = Some(agent),
            }
        }
        let session = RefCell::new(Session::new(&edition, course_agents, self.time_limit));
        let mut seats = [0, 1].map(|index| Seat {
            session: &session,
            index,
            ordinary: ordinary_agents[index].take(),
        });
        let mut runner = Runner::new(&edition).max_turns(self.turn_limit);
        let outcome = runner.play_recorded(&mut record, &mut seats, self.dice.clone(), observer);
        if outcome.ending == Ending::Misdeal {
            return Err(ScriptError::SpeedDie);
        }
        session.into_inner().finish(record, outcome)
    }

    /// The edition that is played.
    pub fn edition(&self) -> Edition {
        let mut course =
            Edition::built_in("monopoly-course").expect("the course's edition is built in");
        if let Some(names) = &self.players {
            course = course.with_players(names).unwrap_or(course);
        }
        if course.options().turn_limit == self.turn_limit {
            return course;
        }
        let rules = format!("turn_limit: {}", self.turn_limit);
        course.with_rules(&rules).expect("any turn limit is possible")
    }
}

/// A name as a player can have it: short, with a letter, and with nothing that ends an order.
fn player_name(name: &str) -> String {
    const LONGEST: usize = 50;
    let name: String = printable(name).replace(';', ",").trim().chars().take(LONGEST).collect();
    let name = if name.chars().any(char::is_alphabetic) { name } else { format!("Agent {name}") };
    name.trim().to_owned()
}

/// The scripted throws, if there are any, and the seed of all other chance.
#[derive(Clone, Debug)]
struct Dice {
    throws: Option<VecDeque<Throw>>,
    seed: u64,
    /// For the throws, and for each deck. With one generator, a card that only one of two games draws
    /// would shift all their later throws apart.
    generators: [Rng; 3],
}

impl Dice {
    fn seeded(seed: u64) -> Dice {
        // The agents' generators are derived from the seed itself.
        let generators = [0, 1, 2].map(|index| Rng::seeded(Rng::derive_seed(!seed, index)));
        Dice { throws: None, seed, generators }
    }
}

impl ChanceSource<Edition> for Dice {
    fn seed(&self) -> u64 {
        self.seed
    }

    fn next_chance(&mut self, rules: &Edition, state: &Position, _: &mut Rng) -> Option<Chance> {
        let index = if let Stage::Draw(deck) = state.stage { 1 + deck.index() } else { 0 };
        let rng = &mut self.generators[index];
        match (rules.sample_chance(state, rng)?, &mut self.throws) {
            (Chance::Throw(_), Some(throws)) => throws.pop_front().map(Chance::Throw),
            (random, _) => Some(random),
        }
    }

    /// A scripted game is adjourned when a turn would begin, and no throw is left.
    fn should_stop(&self, position: &Position) -> bool {
        let is_selling = !position.for_sale.is_empty() || position.auction.is_some();
        let begins_turn = match position.window {
            Some(window) => window.kind == WindowKind::BeforeTurn,
            None => position.stage == Stage::Jail && !is_selling,
        };
        begins_turn && self.throws.as_ref().is_some_and(VecDeque::is_empty)
    }
}
