//! How the entrants and the seats have done.

use super::Fixture;
use super::interval::Tables;
use crate::runner::Outcome;
use crate::{Seat, Seats};

/// The totals of a tournament. They take the same memory however many games are added.
#[derive(Debug)]
pub struct Standings {
    seats: Vec<Seat>,
    all: Tally,
    turns: u64,
    by_entrant: Vec<Tally>,
    by_seat: Vec<Tally>,
    /// The matrix of [`Standings::head_to_head`], row after row.
    wins_over: Vec<u64>,
}

/// The results of one entrant, one seat or the whole tournament.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Tally {
    /// Games played. An entrant with several seats in a game has played it once.
    pub games: u64,
    /// Games won outright.
    pub wins: u64,
    /// Games whose win was shared.
    pub draws: u64,
    /// Games with a forfeit.
    pub forfeits: u64,
    /// Answers that were refused.
    pub refused: u64,
    seats: u64,
    score: f64,
    tables: Tables,
}

impl Standings {
    /// Standings with no game yet.
    pub fn new(seats: Seats, entrants: usize) -> Standings {
        Standings {
            seats: seats.iter().collect(),
            all: Tally::default(),
            turns: 0,
            by_entrant: vec![Tally::default(); entrants],
            by_seat: vec![Tally::default(); seats.len()],
            wins_over: vec![0; entrants * entrants],
        }
    }

    /// Counts a game. `scores` has an item for each seat. Add the games in the schedule's sequence,
    /// because the [interval](Tally::interval) treats consecutive games with one seed as a cluster.
    ///
    /// # Panics
    ///
    /// If an entrant's index is too high.
    pub fn add(&mut self, fixture: &Fixture, scores: &[f64], outcome: &Outcome) {
        let Fixture { ref entrants, seed } = *fixture;
        let scores: Vec<_> = self.seats.iter().copied().zip(scores.iter().copied()).collect();
        self.turns += u64::from(outcome.turns);
        self.all.add(&scores, seed, outcome);
        for (tally, &score) in self.by_seat.iter_mut().zip(&scores) {
            tally.add(&[score], seed, outcome);
        }
        let mut present = entrants.clone();
        present.sort_unstable();
        present.dedup();
        for &entrant in &present {
            let own = scores.iter().zip(entrants).filter(|&(_, &seated)| seated == entrant);
            let own: Vec<_> = own.map(|(&score, _)| score).collect();
            let is_won = self.by_entrant[entrant].add(&own, seed, outcome);
            for &other in &present {
                if is_won && other != entrant {
                    self.wins_over[entrant * self.by_entrant.len() + other] += 1;
                }
            }
        }
    }

    /// The whole tournament, as if one entrant had every seat.
    pub fn all(&self) -> &Tally {
        &self.all
    }

    /// The turns of all the games.
    pub fn turns(&self) -> u64 {
        self.turns
    }

    /// Each entrant's results.
    pub fn by_entrant(&self) -> &[Tally] {
        &self.by_entrant
    }

    /// Each seat's results.
    pub fn by_seat(&self) -> &[Tally] {
        &self.by_seat
    }

    /// A matrix of entrants. Row `a`, column `b` counts the games that `a` won in which `b` played.
    pub fn head_to_head(&self) -> impl Iterator<Item = &[u64]> {
        self.wins_over.chunks(self.by_entrant.len().max(1))
    }
}

impl Tally {
    /// The share of games won.
    pub fn win_rate(&self) -> f64 {
        self.wins as f64 / self.games.max(1) as f64
    }

    /// A 95% interval for the chance of winning. The games that a table plays on the same dice count
    /// as one cluster. Where each game has dice of its own, it is Wilson's interval.
    pub fn interval(&self) -> [f64; 2] {
        self.tables.interval(self.wins, self.games)
    }

    /// The mean [score](crate::Rules::score) of a seat at the end of a game.
    pub fn mean_score(&self) -> f64 {
        self.score / self.seats.max(1) as f64
    }

    /// Counts a game in these seats, and says whether it was won.
    fn add(&mut self, scores: &[(Seat, f64)], seed: u64, outcome: &Outcome) -> bool {
        let mut own = Seats::NONE;
        for &(seat, score) in scores {
            own.insert(seat);
            self.seats += 1;
            self.score += score;
            self.refused += u64::from(outcome.refused_answers(seat));
        }
        let is_won = outcome.winners.single().is_some_and(|winner| own.contains(winner));
        self.games += 1;
        self.wins += u64::from(is_won);
        self.tables.add(seed, is_won);
        self.draws += u64::from(!is_won && !(own & outcome.winners).is_empty());
        self.forfeits +=
            u64::from(outcome.forfeits.iter().any(|forfeit| own.contains(forfeit.seat)));
        is_won
    }
}
