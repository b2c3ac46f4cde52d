//! The agents that a command line can name.

mod answer;
mod checksums;
mod family;
mod human;
mod interrupt;
mod process;
mod program;

use std::{fmt, str::FromStr, time::Duration};

use anyhow::Result;
use boardjudge_kernel::Agent;
use boardjudge_kernel::agent::{Random, Search};
use boardjudge_kernel::text::{excerpt, nearest};

pub(crate) use self::checksums::{Checksums, of_guest as guest_checksums};
use self::human::Human;
pub(crate) use self::interrupt::Interruptible;
use self::program::Program;
use crate::erased::{Entry, Guest, Hosting, Player};
use crate::games::Hosted;

/// One `--agent`.
#[derive(Clone)]
pub(crate) struct Entrant {
    /// As it was given.
    text: String,
    /// The name of the seat that it is pinned to.
    pub pin: Option<String>,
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
    Guest(Guest, String),
}

impl Entrant {
    /// People and programs need the terminal and its signals, which only the command has.
    pub fn entered(Entry { name, pin, player }: Entry) -> Result<Entrant, String> {
        let kind = match player {
            Player::Guest { guest, checksum } => Kind::Guest(guest, checksum),
            Player::BuiltIn(text) => match text.parse()? {
                Entrant { kind: Kind::Human | Kind::Program(_), .. }
                | Entrant { pin: Some(_), .. } => {
                    return Err(format!(
                        "only the command takes {:?}; here an agent is random, greedy, search or a function",
                        excerpt(&text)
                    ));
                }
                entrant => entrant.kind,
            },
        };
        Ok(Entrant { text: name, pin, kind })
    }

    pub fn is_human(&self) -> bool {
        matches!(self.kind, Kind::Human)
    }

    /// Whether its play follows from the seed alone.
    pub fn is_built_in(&self) -> bool {
        matches!(self.kind, Kind::Random | Kind::Greedy | Kind::Search(_))
    }

    /// What tells this version of the agent from another of the same name.
    pub fn checksums(&self) -> Checksums {
        match &self.kind {
            Kind::Random | Kind::Greedy | Kind::Search(_) | Kind::Human => Checksums::new(),
            Kind::Program(words) => checksums::of_program(words),
            Kind::Guest(_, checksum) => checksums::of_guest(checksum),
        }
    }

    /// A fresh agent for one game. With `is_alone`, a program's wrong answers are shown.
    pub fn agent<R: Hosted>(
        &self,
        rules: &R,
        timeout: Duration,
        is_alone: bool,
    ) -> Result<Box<dyn Agent<R>>> {
        Ok(match &self.kind {
            Kind::Random => Box::new(Random),
            Kind::Greedy => Box::new(R::Greedy::default()),
            Kind::Search(playouts) => {
                Box::new(Search::new(rules, playouts.unwrap_or(Search::<R>::PLAYOUTS)))
            }
            Kind::Guest(guest, _) => Box::new(Hosting::new(guest)),
            Kind::Human => Box::new(Human::new(rules)?),
            Kind::Program(words) => Box::new(Program::start(rules, words, timeout, is_alone)?),
        })
    }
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
            ("search", Some(playouts)) => {
                let playouts =
                    playouts.parse().ok().filter(|playouts| (1..=1_000_000).contains(playouts));
                Kind::Search(Some(
                    playouts.ok_or("the playouts of `search:` go from 1 to 1000000")?,
                ))
            }
            ("cmd", line) => {
                let words = shlex::split(line.unwrap_or_default())
                    .ok_or("the command has a quote that is not closed")?;
                Kind::Program(
                    Some(words)
                        .filter(|words| !words.is_empty())
                        .ok_or("`cmd:` needs a program, as in 'cmd:python3 bot.py'")?,
                )
            }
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
        Ok(Entrant { text: text.to_owned(), pin, kind })
    }
}

impl fmt::Display for Entrant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

impl fmt::Debug for Entrant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Entrant").field(&self.text).finish()
    }
}
