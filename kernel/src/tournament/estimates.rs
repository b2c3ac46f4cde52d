//! Rates and means over a tournament's games, with their uncertainty.
//!
//! Consecutive games with one seed are one table's, and count as one cluster, as they do for a win rate.

use super::interval::{Tables, Z};

/// How often something happens in a game.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rate {
    games: u64,
    count: u64,
    tables: Tables,
}

impl Rate {
    /// Counts the next game, which has this [seed](super::Fixture::seed).
    pub fn add(&mut self, seed: u64, has_happened: bool) {
        self.games += 1;
        self.count += u64::from(has_happened);
        self.tables.add(seed, has_happened);
    }

    /// The share of the games in which it has happened.
    pub fn share(&self) -> f64 {
        self.count as f64 / self.games.max(1) as f64
    }

    /// A 95% interval for the chance that it happens, made as [that of winning](super::Tally::interval) is.
    pub fn interval(&self) -> [f64; 2] {
        self.tables.interval(self.count, self.games)
    }
}

/// The mean of a number that each game gives.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mean {
    /// The first game's value. The sums are of differences from it, so that equal values have no spread at all.
    first: f64,
    /// Of the tables before the latest.
    earlier: Sums,
    latest: Option<Table>,
}

#[derive(Clone, Copy, Debug)]
struct Table {
    seed: u64,
    games: f64,
    total: f64,
}

/// Sums over tables.
#[derive(Clone, Copy, Debug, Default)]
struct Sums {
    tables: u64,
    games: f64,
    total: f64,
    games_squared: f64,
    total_squared: f64,
    games_times_total: f64,
}

impl Sums {
    fn with(self, Table { games, total, .. }: Table) -> Sums {
        Sums {
            tables: self.tables + 1,
            games: self.games + games,
            total: self.total + total,
            games_squared: self.games_squared + games * games,
            total_squared: self.total_squared + total * total,
            games_times_total: self.games_times_total + games * total,
        }
    }
}

impl Mean {
    /// Counts the next game, which has this [seed](super::Fixture::seed).
    pub fn add(&mut self, seed: u64, value: f64) {
        if self.latest.is_none() {
            self.first = value;
        }
        if let Some(ended) = self.latest.take_if(|table| table.seed != seed) {
            self.earlier = self.earlier.with(ended);
        }
        let table = self.latest.get_or_insert(Table { seed, games: 0.0, total: 0.0 });
        table.games += 1.0;
        table.total += value - self.first;
    }

    /// The mean, which is zero if there is no game.
    pub fn value(&self) -> f64 {
        let Sums { games, total, .. } = self.sums();
        self.first + total / games.max(1.0)
    }

    /// Half the width of Student's 95% interval for the mean. It takes two tables to show a spread.
    pub fn margin(&self) -> Option<f64> {
        let sums = self.sums();
        if sums.tables < 2 {
            return None;
        }
        let mean = sums.total / sums.games;
        // The sum over the tables of (total - mean * games)².
        let squares = sums.total_squared - 2.0 * mean * sums.games_times_total
            + mean * mean * sums.games_squared;
        let variance = squares.max(0.0) * sums.tables as f64 / (sums.tables - 1) as f64;
        Some(students_t(sums.tables - 1) * variance.sqrt() / sums.games)
    }

    fn sums(&self) -> Sums {
        self.latest.map_or(self.earlier, |table| self.earlier.with(table))
    }
}

/// Student's distribution has 95% within this distance of zero.
fn students_t(degrees_of_freedom: u64) -> f64 {
    match degrees_of_freedom {
        0 | 1 => 12.706,
        2 => 4.303,
        3 => 3.182,
        // The Cornish-Fisher expansion, which from here on is right to a thousandth.
        _ => {
            let step = 1.0 / degrees_of_freedom as f64;
            Z + step * (2.3723 + step * (2.8225 + step * (2.5558 + step * 1.5895)))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mean_of(games: impl IntoIterator<Item = (u64, f64)>) -> Mean {
        let mut mean = Mean::default();
        for (seed, value) in games {
            mean.add(seed, value);
        }
        mean
    }

    /// The standard deviation is √2.5, and tables give t as 2.776 for four degrees of freedom.
    #[test]
    fn independent_games_have_students_interval() {
        let mean = mean_of((0..).zip([4.0, 2.0, 3.0, 1.0, 5.0]));
        assert_eq!(mean.value(), 3.0);
        assert!((mean.margin().unwrap() - 2.776 * 0.5_f64.sqrt()).abs() < 1e-3);
    }

    #[test]
    fn games_that_repeat_each_other_on_one_seed_count_as_one() {
        let once = mean_of([(7, 10.0), (8, 30.0), (9, 80.0)]);
        let twice = mean_of([(7, 10.0), (7, 10.0), (8, 30.0), (8, 30.0), (9, 80.0), (9, 80.0)]);
        assert_eq!((twice.value(), twice.margin()), (once.value(), once.margin()));
    }

    #[test]
    fn one_table_has_no_margin_and_equal_values_have_one_of_zero() {
        assert_eq!(mean_of([(1, 10.0), (1, 30.0)]).margin(), None);
        assert_eq!(mean_of((0..9).map(|seed| (seed, 100.0 / 7.0))).margin(), Some(0.0));
    }
}
