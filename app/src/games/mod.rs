//! What the commands need of each game beyond the kernel's traits.

mod diplomacy;
mod monopoly;

use std::str::FromStr;

use anyhow::{Result, anyhow, ensure};
use boardjudge_kernel::agent::Strategy;
use boardjudge_kernel::picture::Draw;
use boardjudge_kernel::text::{excerpt, lines, listing};
use boardjudge_kernel::{Contest, Observer, Record, Runner, Seat, Seats, Turn};
use boardjudge_monopoly::{Flow, ParseError, Verbosity};
use serde_json::Value;

pub(crate) use self::monopoly::house_rules;
use crate::cli::{RulesArgs, TableArgs};
use crate::game_file::AnyRecord;

pub(crate) trait Hosted:
    Draw + Strategy<State: Send + Sync, Phase: Send + Sync, Event: Send + Sync> + Send + Sync + 'static
{
    /// What a turn is called.
    const TURN: &str;
    /// How a person gives an answer.
    const INSTRUCTIONS: &str;
    /// Whether an answer runs on to an empty line.
    const ANSWERS_IN_LINES: bool;

    /// Events for agents.
    type Chronicle: Narrator<Self, Output = Vec<Value>>;
    /// Events for people.
    type Log: Narrator<Self, Output = String>;
    type Statistics: Statistics<Self>;

    /// The rules with the command's options and players. `wanted` is how many would like to play.
    fn configure(self, args: &RulesArgs, wanted: Option<usize>) -> Result<Self>;

    /// Sets a runner's limits for games that begin in `start`.
    fn limit(
        &self,
        runner: Runner<Self>,
        start: &Self::State,
        args: &TableArgs,
    ) -> Result<Runner<Self>>;

    fn erase(record: Record<Self>) -> AnyRecord;

    fn chronicle(&self) -> Self::Chronicle;

    fn log(&self, settings: &[LogSetting]) -> Result<Self::Log>;

    /// The board, as `variant show --json` has it.
    fn details(&self) -> Value;

    /// The position before a step, as `show --json` has it.
    fn position(record: &Record<Self>, step: usize) -> Value;

    /// Whether to throw the dice is itself an answer to what is asked.
    fn dice_answer(&self, _state: &Self::State) -> bool {
        false
    }

    /// What is asked: a kind, its particulars, and a `text`.
    fn question(&self, state: &Self::State) -> Value;
}

/// The changes in a text of edits, which stand a line or a semicolon apart.
pub(crate) fn split_changes(text: &str) -> impl Iterator<Item = &str> {
    lines(text).flat_map(|line| line.split(';')).map(str::trim).filter(|change| !change.is_empty())
}

pub(crate) fn seat_called(rules: &impl Contest, name: &str) -> Result<Seat> {
    let names = || listing(rules.seats().iter().map(|seat| rules.seat_name(seat)), "and");
    let seat = rules.find_seat(name).filter(|&seat| rules.seats().contains(seat));
    seat.ok_or_else(|| anyhow!("no seat is called {:?}; there are {}", excerpt(name), names()))
}

/// What each of these seats could order, if it may order at all.
pub(crate) fn legal_orders<R: Contest>(
    rules: &R,
    state: &R::State,
    seats: Seats,
) -> Vec<(String, Vec<String>)> {
    let able = if let Turn::Seats(seats) = rules.turn(state) {
        seats
    } else {
        rules.optional_seats(state)
    };
    let mut menu = rules.order_generator();
    let mut orders = |seat| {
        rules
            .list_orders(state, seat, &mut menu)
            .iter()
            .map(|order| rules.write_order(order))
            .collect()
    };
    (able & seats).iter().map(|seat| (rules.seat_name(seat), orders(seat))).collect()
}

/// Free text is slow to read, so a stranger may send only as much as a game has a use for.
pub(crate) fn limit_orders<'t>(texts: impl IntoIterator<Item = &'t str>) -> Result<()> {
    const MOST_BYTES: usize = 64 << 10;
    let bytes: usize = texts.into_iter().map(|text| text.len() + 8).sum();
    ensure!(
        bytes <= MOST_BYTES,
        "the orders of one phase may have at most {} kB",
        MOST_BYTES >> 10
    );
    Ok(())
}

/// An observer that hands over what it has seen.
pub(crate) trait Narrator<R: Hosted>: Observer<R> {
    type Output;

    fn take(&mut self) -> Self::Output;

    /// Whether all that it has seen can be told, now that an event comes with this state.
    fn is_ready(&self, _state: &R::State) -> bool {
        true
    }
}

/// Figures about the games of a tournament, beyond who won.
pub(crate) trait Statistics<R: Hosted>: Observer<R> + Default + Send {
    fn add(&mut self, game: Self);

    /// Adds its keys to the tournament's JSON.
    fn to_json(&self, rules: &R, games: u64, json: &mut Value);

    fn to_text(&self, rules: &R, games: u64) -> String;
}

/// One item of `--log`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LogSetting {
    pub flow: Option<Flow>,
    pub verbosity: Verbosity,
}

impl FromStr for LogSetting {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<LogSetting, ParseError> {
        match text.split_once('=') {
            Some((flow, verbosity)) => {
                Ok(LogSetting { flow: Some(flow.parse()?), verbosity: verbosity.parse()? })
            }
            None => Ok(LogSetting { flow: None, verbosity: text.parse()? }),
        }
    }
}
