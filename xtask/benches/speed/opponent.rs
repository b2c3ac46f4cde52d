//! How often Monopoly's `greedy` wins, and how often it is beaten.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use boardjudge_monopoly::{
    Agent, Call, Edition, Failure, Greedy, Money, Order, Player, Position, Runner, Search,
    kernel::runner::Outcome,
};
use serde_json::json;

use crate::harness::Row;
use crate::trader::Trader;

/// A game that lasts longer counts as not won.
const MOST_TURNS: u32 = 1000;

type Entrant<'a> = &'a dyn Fn() -> Result<Box<dyn Agent<Edition>>>;

/// `release_greedy` is the program that plays as the first release did.
pub fn measure(release_greedy: &Path) -> Result<Vec<Row>> {
    let for_two = &Edition::us().with_player_count(2)?;
    let for_four = &Edition::us().with_player_count(4)?;
    let release: Entrant = &|| Ok(Box::new(Program::start(release_greedy)?));
    let greedy: Entrant = &|| Ok(Box::new(Greedy::default()));
    let search: Entrant = &|| Ok(Box::new(Search::new(for_two, Search::<Edition>::PLAYOUTS)));
    let script: Entrant = &|| Ok(Box::new(Trader::new(true)));
    let no_trades: Entrant = &|| Ok(Box::new(Trader::new(false)));
    Ok(vec![
        row(for_two, ("greedy", greedy), ("the release's greedy", release), 2000)?
            .at_least(55.0, 55.0),
        row(for_two, ("search", search), ("greedy", greedy), 400)?.at_least(50.0, 50.0),
        row(for_four, ("the script", script), ("three greedy", greedy), 2000)?.at_most(30.0, 30.0),
        row(for_four, ("the script", script), ("three of the release's", release), 400)?,
        row(for_four, ("the same, without trading", no_trades), ("three greedy", greedy), 2000)?,
    ])
}

/// One agent takes each seat in turn on the same seed, and the other takes the rest.
fn row(
    edition: &Edition,
    one: (&str, Entrant),
    others: (&str, Entrant),
    games: usize,
) -> Result<Row> {
    eprintln!("playing {games} games of {} against {}", one.0, others.0);
    let seats = edition.players().len();
    let mut agent = one.1()?;
    let mut opponents = (1..seats).map(|_| others.1()).collect::<Result<Vec<_>>>()?;
    let mut runner = Runner::new(edition).max_turns(MOST_TURNS);
    let mut won = 0;
    let mut unfinished = 0;
    let start = Instant::now();
    for game in 0..games {
        let mut agents: Vec<_> = opponents.iter_mut().collect();
        agents.insert(game % seats, &mut agent);
        let outcome =
            runner.play(&mut edition.start(), &mut agents, (game / seats) as u64, &mut ());
        ensure!(
            outcome.forfeits.is_empty() && outcome.refused.is_empty(),
            "game {game}: {outcome:?}"
        );
        won += usize::from(outcome.winners.contains(Player::new(game % seats)));
        unfinished += usize::from(outcome.winners.is_empty());
    }
    let seconds = start.elapsed().as_secs_f64() / games as f64;
    let check = format!("won {won} of {games}, with {unfinished} unfinished; no order refused");
    Ok(Row::percent(one.0, seconds, others.0, won as f64 / games as f64, check))
}

/// Another program's agent. It is asked before every throw, since its passes do not say for how long.
struct Program {
    child: Child,
    answers: BufReader<ChildStdout>,
    is_new_game: bool,
}

impl Program {
    fn start(path: &Path) -> Result<Program> {
        let mut child = Command::new(path).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let answers = BufReader::new(child.stdout.take().context("no pipe")?);
        Ok(Program { child, answers, is_new_game: true })
    }

    fn ask(&mut self, call: &mut Call<'_, Edition>) -> Result<()> {
        let edition = call.rules();
        let begins = std::mem::take(&mut self.is_new_game);
        let mut setup = json!(edition.setup(call.state()));
        // The release has no such key, and its `greedy` takes no notice of what buildings cost.
        for player in setup["players"].as_object_mut().context("no players")?.values_mut() {
            player.as_object_mut().context("no player")?.remove("bargains");
        }
        let question = json!([begins, edition.players().len(), call.seat(), setup]);
        writeln!(self.child.stdin.as_mut().context("no pipe")?, "{question}")?;
        let mut answer = String::new();
        self.answers.read_line(&mut answer)?;
        match serde_json::from_str::<Option<Vec<String>>>(&answer)? {
            Some(orders) => call.write(&orders.join("\n")),
            None if call.is_optional() => call.order(Order::Wait(Money::ZERO)),
            None => {}
        }
        Ok(())
    }
}

impl Agent<Edition> for Program {
    fn act(&mut self, call: &mut Call<'_, Edition>) -> Result<(), Failure> {
        self.ask(call).map_err(|error| Failure::Broken(error.to_string()))
    }

    fn leave(&mut self, _: &Position, _: Option<&Outcome>) {
        self.is_new_game = true;
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        _ = self.child.wait();
    }
}
