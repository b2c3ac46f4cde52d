//! The agents that can be entered in a game.

mod answer;
mod checksums;
pub mod guide;
mod hint;
mod human;
pub(crate) mod interrupt;
mod memory;
mod process;
mod process_group;
mod program;
mod remote;

use std::{fmt, str::FromStr, sync::Arc, time::Duration};

use anyhow::{Context, Result, anyhow, ensure};
use boardjudge_kernel::agent::Random;
use boardjudge_kernel::text::{excerpt, nearest};
use boardjudge_kernel::{Agent, Record};

pub use self::answer::Answer;
pub(super) use self::checksums::{Checksums, of_callback as checksums_of_callback};
pub(super) use self::hint::{answer_of_search, suggestion};
pub(super) use self::human::{Human, Keyboard, chances_taken_back};
pub use self::memory::Recollection;
pub(super) use self::memory::recollect;
use self::program::Program;
use self::remote::Remote;
pub use self::remote::{AgentCall, AgentFactory, CallDetails, RemoteAgent};
use super::{AgentVersions, GameSupport, MOST_EFFORT, overview};

/// An agent with its name, and perhaps its seat. It is parsed from a text such as `FRANCE=greedy`.
#[derive(Clone)]
pub struct Entrant {
    name: String,
    /// The name of the seat that it is pinned to.
    pub(crate) pin: Option<String>,
    kind: Kind,
}

#[derive(Clone)]
enum Kind {
    Random,
    Greedy,
    Search(Option<usize>),
    Human,
    Program(Vec<String>),
    /// With a checksum of its code.
    Callback(AgentFactory, String),
}

impl Entrant {
    /// A built-in agent, such as `search:64`, under another name.
    pub fn built_in(name: String, pin: Option<String>, agent: &str) -> Result<Entrant> {
        let entrant: Entrant = agent.parse().map_err(|why: String| anyhow!(why))?;
        // People and programs need the terminal and its signals.
        ensure!(
            entrant.is_built_in() && entrant.pin.is_none(),
            "only the command takes {:?}; here an agent is random, greedy, search or a function",
            excerpt(agent)
        );
        Ok(Entrant { name, pin, kind: entrant.kind })
    }

    /// An agent of the caller's own. The checksum tells this version of it from another, which matters
    /// only with a folder of games.
    pub fn callback(
        name: String,
        pin: Option<String>,
        factory: AgentFactory,
        checksum: String,
    ) -> Entrant {
        Entrant { name, pin, kind: Kind::Callback(factory, checksum) }
    }

    pub(crate) fn is_human(&self) -> bool {
        matches!(self.kind, Kind::Human)
    }

    /// Whether its play follows from the seed alone.
    pub(crate) fn is_built_in(&self) -> bool {
        matches!(self.kind, Kind::Random | Kind::Greedy | Kind::Search(_))
    }

    /// Whether it is the built-in agent `random`.
    pub fn is_random(&self) -> bool {
        matches!(self.kind, Kind::Random)
    }

    /// Whether it is the built-in agent `greedy`.
    pub fn is_greedy(&self) -> bool {
        matches!(self.kind, Kind::Greedy)
    }

    /// A fresh agent, if this is a built-in one.
    pub fn built_in_agent<R: GameSupport>(&self, rules: &R) -> Result<Box<dyn Agent<R> + Send>> {
        let lacks = |agent| format!("{} has no agent `{agent}`", R::TITLE);
        match self.kind {
            Kind::Random => Ok(Box::new(Random)),
            Kind::Greedy => rules.greedy().with_context(|| lacks("greedy")),
            Kind::Search(effort) => rules.search(effort).with_context(|| lacks("search")),
            Kind::Human | Kind::Program(_) | Kind::Callback(..) => {
                Err(anyhow!("{self} is no built-in agent"))
            }
        }
    }

    /// What tells this version of the agent from another of the same name.
    pub(super) fn checksums(&self, versions: AgentVersions) -> Checksums {
        match &self.kind {
            Kind::Random | Kind::Human => Checksums::new(),
            Kind::Greedy => checksums::of_built_in(versions.greedy),
            Kind::Search(_) => checksums::of_built_in(versions.search),
            Kind::Program(words) => checksums::of_program(words),
            Kind::Callback(_, checksum) => checksums::of_callback(checksum),
        }
    }

    /// A fresh agent for one game. With `warns`, a program's wrong answers are shown.
    pub fn agent<R: GameSupport>(
        &self,
        rules: &R,
        timeout: Duration,
        warns: bool,
    ) -> Result<Box<dyn Agent<R>>> {
        self.agent_with_past(rules, None, timeout, warns)
    }

    /// As [`agent`](Entrant::agent), for a game that goes on from `past`.
    pub(super) fn agent_with_past<R: GameSupport>(
        &self,
        rules: &R,
        past: Option<&Arc<Record<R>>>,
        timeout: Duration,
        warns: bool,
    ) -> Result<Box<dyn Agent<R>>> {
        Ok(match &self.kind {
            Kind::Random | Kind::Greedy | Kind::Search(_) => self.built_in_agent(rules)?,
            Kind::Human => Box::new(Human::alone(rules)?),
            Kind::Callback(factory, _) => Box::new(Remote::new(rules, past, factory())),
            Kind::Program(words) => {
                let table = (R::GAME, overview::names(rules, rules.seats()));
                let program =
                    Program::start(words, timeout, warns, table, rules.variant_json(true))?;
                Box::new(Remote::new(rules, past, Box::new(program)))
            }
        })
    }
}

/// The effort in `search:64`, or in `hint 64`.
fn read_effort(text: &str) -> Result<usize, String> {
    let effort = text.parse().ok().filter(|effort| (1..=MOST_EFFORT).contains(effort));
    effort.ok_or_else(|| format!("the effort of a search is a number from 1 to {MOST_EFFORT}"))
}

impl FromStr for Entrant {
    type Err = String;

    fn from_str(text: &str) -> Result<Entrant, String> {
        // A program's arguments may have `=` too.
        let (pin, agent) = match text.split_once('=').filter(|(seat, _)| !seat.contains(':')) {
            Some((seat, agent)) => (Some(seat.trim().to_owned()), agent.trim()),
            None => (None, text.trim()),
        };
        let (name, argument) =
            agent.split_once(':').map_or((agent, None), |(name, argument)| (name, Some(argument)));
        let kind = match (&*name.to_lowercase(), argument) {
            ("random", None) => Kind::Random,
            ("greedy", None) => Kind::Greedy,
            ("human", None) => Kind::Human,
            ("search", None) => Kind::Search(None),
            ("search", Some(effort)) => Kind::Search(Some(read_effort(effort)?)),
            ("cmd", line) => match shlex::split(line.unwrap_or_default()) {
                None => return Err("the command has a quote that is not closed".into()),
                Some(words) if words.is_empty() => {
                    return Err("`cmd:` needs a program, as in 'cmd:python3 bot.py'".into());
                }
                Some(words) => Kind::Program(words),
            },
            _ => {
                let guess = nearest(name, ["random", "greedy", "search", "human"].into_iter())
                    .map(|name| format!(" (did you mean {name}?)"));
                return Err(format!(
                    "no agent is called {:?}{}; there are random, greedy, search, human and cmd:PROGRAM",
                    excerpt(agent),
                    guess.unwrap_or_default()
                ));
            }
        };
        Ok(Entrant { name: text.to_owned(), pin, kind })
    }
}

impl fmt::Display for Entrant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.name)
    }
}

impl fmt::Debug for Entrant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Entrant").field(&self.name).finish()
    }
}
