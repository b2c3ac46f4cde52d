//! The confidence interval of a win rate.
//!
//! The games of one table have the same players and the same dice, so they are not independent.
//! Where skill decides, they repeat each other and tell less than as many separate games would.
//! Where the dice decide, rotating the seats cancels the luck and they tell more. So each table is
//! a cluster: the spread between tables says how many independent games the results are worth, and
//! Wilson's interval is taken for that many (Kish's effective sample size).

/// The normal distribution has 95% within this many standard deviations.
pub(super) const Z: f64 = 1.959_963_984_540_054;

/// A few tables, or a few wins, say little about the spread. So the estimate leans towards the
/// worst case, in which a table is worth one game, with this much binomial variance as its weight:
/// that of two even games. Simulated tournaments cover about 95% with it.
const PRIOR_WEIGHT: f64 = 0.5;

/// The sums over tables that the variance needs. They take constant space.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tables {
    count: u64,
    games_squared: u64,
    wins_squared: u64,
    games_times_wins: u64,
    latest: Option<Table>,
}

#[derive(Clone, Copy, Debug)]
struct Table {
    seed: u64,
    games: u64,
    wins: u64,
}

impl Tables {
    /// Counts a game. It belongs to the latest table if it has that table's seed.
    pub fn add(&mut self, seed: u64, is_won: bool) {
        let old = match self.latest {
            Some(table) if table.seed == seed => table,
            _ => {
                self.count += 1;
                Table { seed, games: 0, wins: 0 }
            }
        };
        let new = Table { seed, games: old.games + 1, wins: old.wins + u64::from(is_won) };
        self.games_squared += new.games * new.games - old.games * old.games;
        self.wins_squared += new.wins * new.wins - old.wins * old.wins;
        self.games_times_wins += new.games * new.wins - old.games * old.wins;
        self.latest = Some(new);
    }

    /// The 95% interval, given the wins and the games of all the tables.
    pub fn interval(&self, wins: u64, games: u64) -> [f64; 2] {
        if games == 0 {
            return [0.0, 1.0];
        }
        let rate = wins as f64 / games as f64;
        wilson(rate, games as f64 / self.design_effect(rate, games as f64))
    }

    /// How many of these games are worth one independent game. It is 1 if each table has one game.
    fn design_effect(&self, rate: f64, games: f64) -> f64 {
        let table_size = self.games_squared as f64 / games;
        if self.count < 2 {
            return table_size;
        }
        // The sum over the tables of (wins - rate * games)².
        let squares = self.wins_squared as f64 - 2.0 * rate * self.games_times_wins as f64
            + rate * rate * self.games_squared as f64;
        let variance = squares * self.count as f64 / (self.count - 1) as f64;
        let binomial_variance = games * rate * (1.0 - rate);
        ((variance + PRIOR_WEIGHT * table_size) / (binomial_variance + PRIOR_WEIGHT))
            .min(table_size)
    }
}

/// Wilson's interval for a rate that was seen in so many independent games.
fn wilson(rate: f64, games: f64) -> [f64; 2] {
    let centre = rate * games + Z * Z / 2.0;
    let spread = Z * (games * rate * (1.0 - rate) + Z * Z / 4.0).sqrt();
    // Rounding must not leave a rate of 0 or 1 outside.
    let low = ((centre - spread) / (games + Z * Z)).clamp(0.0, rate);
    let high = ((centre + spread) / (games + Z * Z)).clamp(rate, 1.0);
    [low, high]
}

#[cfg(test)]
mod tests {
    use super::*;

    /// In hundredths of a percent, for tables of `size` games with these wins.
    fn interval(size: u64, wins: &[u64]) -> [f64; 2] {
        let mut tables = Tables::default();
        for (seed, &wins) in (0..).zip(wins) {
            for game in 0..size {
                tables.add(seed, game < wins);
            }
        }
        let interval = tables.interval(wins.iter().sum(), size * wins.len() as u64);
        interval.map(|bound| (bound * 1e4).round())
    }

    /// The figures are worked out from Wilson's formula.
    #[test]
    fn independent_games_have_wilsons_interval() {
        assert_eq!(interval(1, &[&[1; 81][..], &[0; 182]].concat()), [2553.0, 3662.0]);
        assert_eq!(interval(1, &[0; 20]), [0.0, 1611.0]);
        assert_eq!(interval(1, &[]), [0.0, 10_000.0]);
    }

    #[test]
    fn a_table_that_is_won_or_lost_whole_counts_as_one_game() {
        assert_eq!(interval(4, &[&[4; 81][..], &[0; 182]].concat()), [2553.0, 3662.0]);
        assert_eq!(interval(4, &[0; 20]), [0.0, 1611.0]);
        assert_eq!(interval(4, &[4; 20]), [8389.0, 10_000.0]);
        assert_eq!(interval(4, &[4]), interval(1, &[1]));
    }

    #[test]
    fn tables_that_all_split_evenly_narrow_it_but_not_to_nothing() {
        let [low, high] = interval(2, &[1; 100]);
        assert!((4800.0..4950.0).contains(&low) && low + high == 10_000.0, "{low} to {high}");
    }
}
