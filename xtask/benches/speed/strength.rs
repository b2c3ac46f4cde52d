//! How often `search` wins, at its usual effort, and how long it thinks.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use boardjudge_diplomacy::{
    Agent, Call, Event, Failure, Greedy, PhaseKind, Position, Power, Runner, Search, Variant,
};
use rayon::prelude::*;
use serde_json::json;

use crate::harness::Row;

const DUELS_PER_SEAT: u64 = 200;
const CLASSICAL_GAMES_PER_SEAT: u64 = 20;
/// Against the first release, a game that lasts longer counts as not won.
const LONGEST_DUEL: u32 = 30;

type Opponent<'a> = &'a (dyn Fn() -> Result<Box<dyn Agent<Variant>>> + Sync);

/// `release_search` is the program that plays as the first release did.
pub fn measure(release_search: &Path) -> Result<Vec<Row>> {
    let duel = &Variant::built_in("France vs Austria").context("no France vs Austria")?;
    let classical = &Variant::classical();
    let release: Opponent = &|| Ok(Box::new(Program::start(release_search)?));
    let greedy: Opponent = &|| Ok(Box::new(Greedy::default()));
    let mut rows = Vec::new();
    for (name, opponent, years, seat, target) in [
        ("the release's search:4096", release, LONGEST_DUEL, "Austria", 95.0),
        ("the release's search:4096", release, LONGEST_DUEL, "France", 80.0),
        ("greedy", greedy, 10, "Austria", 95.0),
        ("greedy", greedy, 10, "France", 95.0),
    ] {
        let power = duel.power(seat).context(seat)?;
        let games = play_all(duel, power, opponent, years, DUELS_PER_SEAT)?;
        rows.push(row(&format!("search as {seat}"), name, &games).at_least(target, target));
    }
    let mut all_seats = Vec::new();
    for power in classical.players().iter() {
        let games = play_all(classical, power, greedy, 20, CLASSICAL_GAMES_PER_SEAT)?;
        rows.push(row(
            &format!("Classical, as {}", classical.power_name(power)),
            "six greedy",
            &games,
        ));
        all_seats.extend(games);
    }
    rows.push(row("Classical, all seats", "six greedy", &all_seats).at_least(70.0, 70.0));
    Ok(rows)
}

#[derive(Default)]
struct Game {
    is_won: bool,
    years: u32,
    /// Wall-clock seconds for each movement phase. The CPU time is no more.
    thinking: Vec<f64>,
}

fn row(name: &str, opponent: &str, games: &[Game]) -> Row {
    let won: Vec<_> = games.iter().filter(|game| game.is_won).collect();
    let years = f64::from(won.iter().map(|game| game.years).sum::<u32>()) / won.len().max(1) as f64;
    let thinking: Vec<_> = games.iter().flat_map(|game| &game.thinking).copied().collect();
    let longest = thinking.iter().copied().fold(0.0, f64::max);
    let check = format!(
        "won {} of {}, in {years:.1} years; no order refused; longest phase {longest:.2} s",
        won.len(),
        games.len()
    );
    let mean = thinking.iter().sum::<f64>() / thinking.len() as f64;
    Row::percent(name, mean, opponent, won.len() as f64 / games.len() as f64, check)
}

fn play_all(
    variant: &Variant,
    power: Power,
    opponent: Opponent,
    years: u32,
    games: u64,
) -> Result<Vec<Game>> {
    eprintln!("playing {games} games of {} as {}", variant.name(), variant.power_name(power));
    let play = |seed| {
        let search = Search::new(variant, Search::EFFORT);
        let mut measured = Measured { search, game: Game::default() };
        let others = 1..variant.players().len();
        let mut opponents = others.map(|_| opponent()).collect::<Result<Vec<_>>>()?;
        let mut agents: Vec<&mut dyn Agent<Variant>> = Vec::new();
        for opponent in &mut opponents {
            agents.push(opponent);
        }
        agents.insert(power.index(), &mut measured);

        let mut position = variant.start().clone();
        let first_year = position.phase().year();
        let end = format!("S{}M", first_year + years).parse()?;
        let outcome =
            Runner::new(variant).until(end).play(&mut position, &mut agents, seed, &mut ());
        ensure!(outcome.forfeits.is_empty(), "game {seed}: {:?}", outcome.forfeits);
        let is_won = position.winner() == Some(power);
        Ok(Game { is_won, years: position.phase().year() + 1 - first_year, ..measured.game })
    };
    (0..games).into_par_iter().map(play).collect()
}

/// The search, with a stopwatch.
struct Measured {
    search: Search,
    game: Game,
}

impl Agent<Variant> for Measured {
    fn act(&mut self, call: &mut Call<'_, Variant>) -> Result<(), Failure> {
        if let Some(fault) = call.faults().first() {
            return Err(Failure::Broken(format!("gave the illegal order {}", fault.text)));
        }
        let start = Instant::now();
        self.search.act(call)?;
        if call.state().phase().kind() == PhaseKind::Movement {
            self.game.thinking.push(start.elapsed().as_secs_f64());
        }
        Ok(())
    }

    fn watches(&self) -> bool {
        true
    }

    fn observe(&mut self, position: &Position, event: &Event) -> Result<(), Failure> {
        self.search.observe(position, event)
    }
}

/// Another program's agent, which is asked for one phase at a time.
struct Program {
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl Program {
    fn start(path: &Path) -> Result<Program> {
        let mut command = Command::new(path);
        let mut child = command.arg("4096").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        Ok(Program { answers: BufReader::new(child.stdout.take().context("no pipe")?), child })
    }

    fn ask(&mut self, call: &mut Call<'_, Variant>) -> Result<()> {
        let variant = call.rules();
        let seed = call.rng().below(u32::MAX as usize);
        let question = json!([seed, variant.power_name(call.seat()), variant.setup(call.state())]);
        writeln!(self.child.stdin.as_mut().context("no pipe")?, "{question}")?;
        let mut answer = String::new();
        self.answers.read_line(&mut answer)?;
        let mut orders = Vec::new();
        for text in serde_json::from_str::<Vec<String>>(&answer)? {
            orders.push(variant.map().parse_order(&text).context(text)?);
        }
        ensure!(call.allows(&orders), "gave an illegal order in {answer}");
        for order in orders {
            call.order(order);
        }
        Ok(())
    }
}

impl Agent<Variant> for Program {
    fn act(&mut self, call: &mut Call<'_, Variant>) -> Result<(), Failure> {
        self.ask(call).map_err(|error| Failure::Broken(error.to_string()))
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        _ = self.child.wait();
    }
}
