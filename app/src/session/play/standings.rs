//! Counting a tournament's games.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use boardjudge_kernel::runner::Ending;
use boardjudge_kernel::text::{counted, excerpt};
use boardjudge_kernel::tournament::{self, Tally};

use super::balance::Balance;
use super::list::List;
use super::{PlayedGame, Tournament, balance_text};
use crate::session::wire::{self, TallyName};
use crate::terminal;

/// The totals of a tournament. They do not grow with its games.
pub struct Standings<'a> {
    tournament: &'a Tournament,
    tallies: tournament::Standings,
    /// How many games had each number of turns.
    lengths: BTreeMap<u32, u64>,
    cut_off: u64,
    /// The sums of the games' own counts.
    counts: Vec<u64>,
    balance: Balance,
    list: Option<List>,
}

impl<'a> Standings<'a> {
    pub(super) fn new(tournament: &'a Tournament, csv: Option<&Path>) -> Result<Standings<'a>> {
        let table = &tournament.table;
        Ok(Standings {
            tournament,
            tallies: tournament::Standings::new(table.info.seats, table.options.entrants.len()),
            lengths: BTreeMap::new(),
            cut_off: 0,
            counts: Vec::new(),
            balance: Balance::new(table.info.seats, tournament.start.centres()),
            list: csv.map(|path| List::create(path, &table.info)).transpose()?,
        })
    }

    /// Counts the next game. Games must come in sequence, from the first.
    pub fn add(&mut self, game: &PlayedGame) -> Result<()> {
        let number = self.tallies.all().games as usize;
        let fixture = self.tournament.table.fixture(number);
        self.tallies.add(&fixture, &game.scores, &game.outcome);
        *self.lengths.entry(game.outcome.turns).or_default() += 1;
        self.cut_off += u64::from(game.outcome.ending == Ending::Limit);
        self.counts.resize(game.counts.len(), 0);
        for (sum, count) in self.counts.iter_mut().zip(&game.counts) {
            *sum += count;
        }
        if let Some(aftermath) = &game.aftermath {
            self.balance.add(fixture.seed, aftermath);
        }
        match &mut self.list {
            Some(list) => list.add(&self.tournament.table, number, &fixture, game),
            None => Ok(()),
        }
    }

    /// Writes the list of games, if there is one, and gives the result.
    pub fn finish(mut self) -> Result<wire::TournamentResult> {
        if let Some(list) = self.list.take() {
            list.finish()?;
        }
        let table = &self.tournament.table;
        let all = self.tallies.all();
        let agents =
            table.options.entrants.iter().map(|entrant| TallyName::Agent(entrant.to_string()));
        let seats = table.info.seat_names.iter().cloned().map(TallyName::Seat);
        let [min, p10, median, p90, max] = [0, 10, 50, 90, 100].map(|percent| self.length(percent));
        let mean = self.tallies.turns() as f64 / all.games as f64;
        // Games that were played elsewhere, as a course's are, come with no counts.
        let (statistics, statistics_text) = if self.counts.is_empty() {
            Default::default()
        } else {
            self.tournament.start.statistics(&self.counts, all.games)
        };
        let mut result = wire::TournamentResult {
            game: table.info.game,
            variant: table.info.variant.clone(),
            seed: table.seed,
            games: all.games,
            turns: self.tallies.turns(),
            won: all.wins,
            drawn: all.draws,
            cut_off: self.cut_off,
            score: table.info.score,
            standings: agents.zip(self.tallies.by_entrant()).map(named).collect(),
            seats: seats.zip(self.tallies.by_seat()).map(named).collect(),
            head_to_head: self.tallies.head_to_head().map(<[u64]>::to_vec).collect(),
            lengths: wire::Lengths { mean, min, p10, median, p90, max },
            system: None,
            centres: Vec::new(),
            statistics,
            text: String::new(),
        };
        result.text = text(&result, table.info.turn) + &statistics_text;
        let cycle = table.schedule.cycle() as u64;
        if !all.games.is_multiple_of(cycle) {
            result.text +=
                &format!("The seating is even only after a multiple of {cycle} games.\n");
        }
        if let Some(system) = &self.tournament.system {
            result.system = Some(system.clone());
            result.centres = self.balance.centres();
            for (tally, balance) in result.seats.iter_mut().zip(self.balance.seats()) {
                tally.balance = Some(balance);
            }
            result.text += &balance_text::text(&result, system, &self.balance.owner_names());
        }
        Ok(result)
    }

    /// The fewest turns within which this percentage of the games ended.
    fn length(&self, percent: u64) -> u32 {
        let wanted = (self.tallies.all().games * percent).div_ceil(100);
        let mut ended = 0;
        for (&turns, games) in &self.lengths {
            ended += games;
            if ended >= wanted {
                return turns;
            }
        }
        0
    }
}

fn named((name, tally): (TallyName, &Tally)) -> wire::Tally {
    wire::Tally {
        name,
        games: tally.games,
        wins: tally.wins,
        draws: tally.draws,
        forfeits: tally.forfeits,
        win_rate: tally.win_rate(),
        interval: tally.interval(),
        mean_score: tally.mean_score(),
        balance: None,
    }
}

fn text(result: &wire::TournamentResult, turn: &str) -> String {
    let wire::TournamentResult { variant, seed, games, won, drawn, cut_off, .. } = result;
    let void = match games - won - drawn - cut_off {
        0 => String::new(),
        games => format!(", {games} void by forfeits"),
    };
    let games = counted(*games as usize, "game");
    let mut text = format!(
        "{games} of {variant}, seed {seed}: {won} won, {drawn} drawn, {cut_off} cut off{void}.\n"
    );
    text += &tally_table("agent", &result.standings, result.score);
    text += &tally_table("seat", &result.seats, result.score);
    if result.standings.len() > result.seats.len() {
        let mut rows = vec![vec!["wins over".to_owned()]];
        for (index, (tally, wins)) in result.standings.iter().zip(&result.head_to_head).enumerate()
        {
            rows[0].push(format!("{}.", index + 1));
            let row = rows.push_mut(vec![label(index, tally)]);
            row.extend(wins.iter().map(u64::to_string));
            row[1 + index] = "-".into();
        }
        text += &format!("\n{}", terminal::table(rows));
    }
    let wire::Lengths { mean, p10, median, p90, .. } = result.lengths;
    text += &format!("\nA game lasts {mean:.1} {turn}s on average; the median is {median}, ");
    text + &format!("and four in five last {p10} to {p90}.\n")
}

fn label(index: usize, tally: &wire::Tally) -> String {
    match &tally.name {
        TallyName::Agent(name) => format!("{}. {}", index + 1, &*excerpt(name)),
        TallyName::Seat(name) => name.clone(),
    }
}

fn tally_table(title: &str, tallies: &[wire::Tally], score: &str) -> String {
    let mean = format!("mean {score}");
    let header = [title, "games", "wins", "win rate", "95% interval", "draws", "forfeits", &mean];
    let mut rows = vec![header.map(String::from).to_vec()];
    for (index, tally) in tallies.iter().enumerate() {
        let [low, high] = tally.interval.map(|share| 100.0 * share);
        rows.push(vec![
            label(index, tally),
            tally.games.to_string(),
            tally.wins.to_string(),
            format!("{:.1}%", 100.0 * tally.win_rate),
            format!("{low:.1} to {high:.1}%"),
            tally.draws.to_string(),
            tally.forfeits.to_string(),
            format!("{:.1}", tally.mean_score),
        ]);
    }
    format!("\n{}", terminal::table(rows))
}
