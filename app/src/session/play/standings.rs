//! Counting a tournament's games.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use boardjudge_kernel::runner::Ending;
use boardjudge_kernel::tournament::{self, Tally};

use super::balance::Balance;
use super::class::StandingsFiles;
use super::list::{LOSSES_FILE, List};
use super::standings_text::{self, Sequence};
use super::{PlayedGame, Tournament, balance_text};
use crate::session::wire::{self, TallyName};

/// How many losses had each cause.
type Losses = BTreeMap<String, u64>;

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
    losses_by_entrant: Vec<Losses>,
    losses_by_seat: Vec<Losses>,
    list: Option<List>,
    loss_list: Option<List>,
    files: Option<StandingsFiles>,
}

impl<'a> Standings<'a> {
    pub(super) fn new(tournament: &'a Tournament, csv: Option<&Path>) -> Result<Standings<'a>> {
        let table = &tournament.table;
        let folder = tournament.folder.as_ref();
        let class_folder = folder.filter(|_| tournament.class.is_some());
        Ok(Standings {
            tournament,
            tallies: tournament::Standings::new(table.info.seats, table.options.entrants.len()),
            lengths: BTreeMap::new(),
            cut_off: 0,
            counts: Vec::new(),
            balance: Balance::new(table.info.seats, tournament.start.centres()),
            losses_by_entrant: vec![Losses::new(); table.options.entrants.len()],
            losses_by_seat: vec![Losses::new(); table.info.seats.len()],
            list: csv.map(|path| List::of_games(path, &table.info)).transpose()?,
            loss_list: folder.map(|it| List::of_losses(&it.file(LOSSES_FILE))).transpose()?,
            files: class_folder.map(StandingsFiles::check).transpose()?,
        })
    }

    /// Counts the next game. Games must come in sequence, from the first.
    pub fn add(&mut self, game: &PlayedGame) -> Result<()> {
        let number = self.tallies.all().games as usize;
        let table = &self.tournament.table;
        let fixture = table.fixture(number);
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
        for loss in &game.losses {
            let index = table.index_of(loss.seat);
            let entrant = fixture.entrants[index];
            for losses in [&mut self.losses_by_entrant[entrant], &mut self.losses_by_seat[index]] {
                *losses.entry(loss.cause.clone()).or_default() += 1;
            }
        }
        if let Some(list) = &mut self.list {
            list.add_game(table, number, &fixture, game)?;
        }
        if let Some(list) = &mut self.loss_list {
            list.add_losses(table, number, &fixture, game)?;
        }
        Ok(())
    }

    /// Writes the lists of games and of losses, if there are any, and gives the result.
    pub fn finish(self) -> Result<wire::TournamentResult> {
        self.finish_with_notes(&[])
    }

    /// As [`finish`](Standings::finish), with some lines about the agents for a class's standings.
    pub fn finish_with_notes(mut self, notes: &[String]) -> Result<wire::TournamentResult> {
        for list in [self.list.take(), self.loss_list.take()].into_iter().flatten() {
            list.finish(self.tournament.folder.as_ref())?;
        }
        let table = &self.tournament.table;
        let all = self.tallies.all();
        let agents =
            table.options.entrants.iter().map(|entrant| TallyName::Agent(entrant.to_string()));
        let seats = table.info.seat_names.iter().cloned().map(TallyName::Seat);
        let [min, p10, median, p90, max] = [0, 10, 50, 90, 100].map(|percent| self.length(percent));
        let mean = self.tallies.turns() as f64 / all.games as f64;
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
            standings: named(agents, self.tallies.by_entrant(), &self.losses_by_entrant),
            seats: named(seats, self.tallies.by_seat(), &self.losses_by_seat),
            head_to_head: self.tallies.head_to_head().map(<[u64]>::to_vec).collect(),
            lengths: wire::Lengths { mean, min, p10, median, p90, max },
            system: None,
            centres: Vec::new(),
            statistics,
            text: String::new(),
        };
        let sequence = match &self.tournament.class {
            None => Sequence::AsEntered,
            Some(class) => Sequence::BestFirst { baselines: class.baselines },
        };
        result.text = standings_text::text(&result, table.info.turn, sequence) + &statistics_text;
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
        if let Some(files) = &self.files {
            result.text += &standings_text::notes(notes);
            files.write(&result, notes)?;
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

fn named(
    names: impl Iterator<Item = TallyName>,
    tallies: &[Tally],
    losses: &[Losses],
) -> Vec<wire::Tally> {
    let row = |((name, tally), losses): ((TallyName, &Tally), &Losses)| wire::Tally {
        name,
        games: tally.games,
        wins: tally.wins,
        draws: tally.draws,
        forfeits: tally.forfeits,
        refused: tally.refused,
        losses: losses.clone(),
        win_rate: tally.win_rate(),
        interval: tally.interval(),
        mean_score: tally.mean_score(),
        balance: None,
    };
    names.zip(tallies).zip(losses).map(row).collect()
}
