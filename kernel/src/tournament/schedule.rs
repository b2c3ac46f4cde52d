//! Who sits where in each game.

use crate::Rng;

/// The size of [`Fixture::seed`].
const SEED_BITS: u32 = 48;

/// Seats the entrants of a tournament, who are known by their indexes, game after game.
///
/// Pinned entrants keep their seats. If there are no more other entrants than free seats, they fill
/// those seats in turn, repeating as needed, and shift by one seat each game. Otherwise they are
/// grouped into tables: every pair in a round robin if two seats are free, or else shuffled rounds
/// in which all play equally often. A table plays each rotation of its seats once, with one seed.
#[derive(Debug)]
pub struct Schedule {
    /// By seat: its pinned entrant.
    pins: Vec<Option<usize>>,
    /// The entrants who are not pinned.
    free: Vec<usize>,
    /// Who of the `free` entrants meets whom, if two seats are free.
    pairs: Vec<[usize; 2]>,
    dice: SharedDice,
    seed: u64,
}

/// Which games have the same seed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum SharedDice {
    None,
    /// The rotations of one table.
    Table,
    /// All the games of one [cycle](Schedule::cycle).
    Cycle,
}

/// One game of a tournament.
#[derive(Debug)]
#[non_exhaustive]
pub struct Fixture {
    /// The entrant in each seat.
    pub entrants: Vec<usize>,
    /// The game's seed. It has 48 bits, which JSON readers and spreadsheets keep whole.
    pub seed: u64,
}

/// Why entrants cannot be seated. Seats are counted from zero.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ScheduleError {
    /// Two entrants are pinned to this seat, or there is no such seat.
    #[error("seat {0} is pinned twice, or does not exist")]
    Pin(usize),
    /// Every entrant is pinned, and this seat is left over.
    #[error("no agent is left for seat {0}")]
    EmptySeat(usize),
    /// Every seat is pinned, and an entrant is left over.
    #[error("every seat is pinned, so an agent would never play")]
    IdleEntrant,
}

impl Schedule {
    /// A schedule for `seats` seats. `entrants` gives the seat, if any, that each entrant is pinned to.
    /// Fails if a seat or an entrant would be left out.
    pub fn new(
        seats: usize,
        entrants: &[Option<usize>],
        seed: u64,
    ) -> Result<Schedule, ScheduleError> {
        let mut pins = vec![None; seats];
        let mut free = Vec::new();
        for (entrant, &seat) in entrants.iter().enumerate() {
            match seat {
                None => free.push(entrant),
                Some(seat) if pins.get(seat) == Some(&None) => pins[seat] = Some(entrant),
                Some(seat) => return Err(ScheduleError::Pin(seat)),
            }
        }
        match pins.iter().position(Option::is_none) {
            Some(seat) if free.is_empty() => Err(ScheduleError::EmptySeat(seat)),
            None if !free.is_empty() => Err(ScheduleError::IdleEntrant),
            _ => {
                let has_tables = free.len() > pins.iter().filter(|pin| pin.is_none()).count();
                let dice = if has_tables { SharedDice::Table } else { SharedDice::None };
                Ok(Schedule { pins, pairs: round_robin(&free), free, dice, seed })
            }
        }
    }

    /// A round robin for two seats. Each pair plays twice on the same dice, with the seats swapped,
    /// even if there is only one pair. Fails with fewer than two entrants.
    pub fn in_pairs(entrants: usize, seed: u64) -> Result<Schedule, ScheduleError> {
        let pairs = round_robin(&(0..entrants).collect::<Vec<_>>());
        Schedule::of_pairs(entrants, pairs, SharedDice::Table, seed)
    }

    /// A schedule for two seats in which the last `baselines` of the entrants are there to measure
    /// the others by. Each of the others plays each baseline from both seats. All the games of a
    /// cycle have the same dice, so an entrant's results do not depend on who else is entered.
    /// Fails unless there is an entrant of each kind.
    pub fn against(
        entrants: usize,
        baselines: usize,
        seed: u64,
    ) -> Result<Schedule, ScheduleError> {
        let first_baseline = entrants.saturating_sub(baselines);
        let pairs = (0..first_baseline)
            .flat_map(|entrant| (first_baseline..entrants).map(move |other| [entrant, other]));
        Schedule::of_pairs(entrants, pairs.collect(), SharedDice::Cycle, seed)
    }

    fn of_pairs(
        entrants: usize,
        pairs: Vec<[usize; 2]>,
        dice: SharedDice,
        seed: u64,
    ) -> Result<Schedule, ScheduleError> {
        if pairs.is_empty() {
            return Err(ScheduleError::EmptySeat(1));
        }
        Ok(Schedule { pins: vec![None; 2], free: (0..entrants).collect(), pairs, dice, seed })
    }

    /// How many entrants there are.
    pub(super) fn entrants(&self) -> usize {
        self.free.len() + self.pins.iter().flatten().count()
    }

    /// How many games it takes for every entrant to have sat equally often in every free seat.
    pub fn cycle(&self) -> usize {
        let seats = self.free_seats();
        if self.free.len() <= seats {
            self.free.len().max(1)
        } else if seats == 2 {
            2 * self.pairs.len()
        } else {
            seats * self.tables_in_a_round()
        }
    }

    /// The game with this number, counted from zero.
    pub fn fixture(&self, game: usize) -> Fixture {
        let seats = self.free_seats();
        let table =
            if self.free.len() <= seats { self.free.clone() } else { self.table(game / seats) };
        let seed_index = match self.dice {
            SharedDice::None => game,
            SharedDice::Table => game / seats,
            SharedDice::Cycle => game / self.cycle(),
        };
        let first = table.len() - game % table.len().max(1);
        let mut rotated = table.iter().copied().cycle().skip(first);
        let entrants = self.pins.iter().filter_map(|pin| pin.or_else(|| rotated.next())).collect();
        let seed = Rng::derive_seed(self.seed, seed_index as u64) >> (u64::BITS - SEED_BITS);
        Fixture { entrants, seed }
    }

    fn free_seats(&self) -> usize {
        self.pins.iter().filter(|pin| pin.is_none()).count()
    }

    /// The fewest tables at which all entrants can sit equally often.
    fn tables_in_a_round(&self) -> usize {
        (1..)
            .find(|tables| (tables * self.free_seats()).is_multiple_of(self.free.len()))
            .unwrap_or(1)
    }

    /// The entrants at the table with this number, when there are more of them than free seats.
    fn table(&self, number: usize) -> Vec<usize> {
        let seats = self.free_seats();
        if seats == 2 {
            return self.pairs[number % self.pairs.len()].into();
        }
        let tables = self.tables_in_a_round();
        let mut entrants = self.free.clone();
        Rng::seeded(Rng::derive_seed(!self.seed, (number / tables) as u64)).shuffle(&mut entrants);
        entrants.iter().copied().cycle().skip(number % tables * seats).take(seats).collect()
    }
}

/// Every pair once, by the circle method, so that no entrant gets far ahead in games played.
fn round_robin(entrants: &[usize]) -> Vec<[usize; 2]> {
    let circle = entrants.len().next_multiple_of(2).saturating_sub(1);
    let mut pairs = Vec::new();
    for round in 0..circle {
        for step in 0..circle.div_ceil(2) {
            let other = if step == 0 { circle } else { (round + circle - step) % circle };
            // With an odd number of entrants, one sits each round out.
            if let Some(&other) = entrants.get(other) {
                pairs.push([entrants[(round + step) % circle], other]);
            }
        }
    }
    pairs
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn over_a_cycle_every_entrant_has_every_seat_equally_often() {
        for (seats, entrants) in
            (1..=8).flat_map(|seats| (1..=13).map(move |entrants| (seats, entrants)))
        {
            let schedule = Schedule::new(seats, &vec![None; entrants], 5).unwrap();
            let mut counts = vec![0; seats * entrants];
            for game in 0..schedule.cycle() {
                let table = schedule.fixture(game).entrants;
                assert_eq!(BTreeSet::from_iter(&table).len(), seats.min(entrants));
                for (seat, entrant) in table.iter().enumerate() {
                    counts[entrant * seats + seat] += 1;
                }
            }
            assert_eq!(
                BTreeSet::from_iter(counts).len(),
                1,
                "{entrants} entrants in {seats} seats"
            );
        }
    }

    #[test]
    fn each_pair_meets_twice_on_the_same_dice() {
        let schedule = Schedule::new(2, &[None; 5], 1).unwrap();
        let games: Vec<_> = (0..20).map(|game| schedule.fixture(game)).collect();
        let seatings: BTreeSet<_> = games.iter().map(|game| &game.entrants).collect();
        let seeds: BTreeSet<_> = games.iter().map(|game| game.seed).collect();
        assert_eq!(seatings.len(), 20);
        assert_eq!(seeds.len(), 10);
        for pair in games.chunks(2) {
            assert_eq!((pair[0].seed, pair[0].entrants[0]), (pair[1].seed, pair[1].entrants[1]));
        }
    }

    #[test]
    fn a_single_pair_shares_its_dice_too() {
        let schedule = Schedule::in_pairs(2, 1).unwrap();
        let [first, second, third] = [0, 1, 2].map(|game| schedule.fixture(game));
        assert_eq!([first.entrants, second.entrants], [[0, 1], [1, 0]]);
        assert!(first.seed == second.seed && second.seed != third.seed);
        assert!(Schedule::in_pairs(1, 1).is_err());
    }

    #[test]
    fn against_baselines_everybody_gets_the_same_dice_whoever_else_is_entered() {
        let games_of_first = |entrants: usize| {
            let schedule = Schedule::against(entrants, 2, 7).unwrap();
            assert_eq!(schedule.cycle(), (entrants - 2) * 4);
            let games = (0..3 * schedule.cycle()).map(|game| schedule.fixture(game));
            let own = games.filter(|game| game.entrants.contains(&0));
            own.map(|game| (game.entrants[0] == 0, game.seed)).collect::<Vec<_>>()
        };
        assert_eq!(games_of_first(3).len(), 12);
        assert_eq!(games_of_first(3), games_of_first(9));
        assert!(Schedule::against(2, 2, 1).is_err() && Schedule::against(2, 0, 1).is_err());
    }

    #[test]
    fn a_pinned_entrant_stays_put_and_nobody_is_left_out() {
        let schedule = Schedule::new(3, &[None, Some(1), None], 1).unwrap();
        assert_eq!([0, 1].map(|game| schedule.fixture(game).entrants), [[0, 1, 2], [2, 1, 0]]);
        let error = |entrants| Schedule::new(2, entrants, 1).err();
        assert_eq!(error(&[Some(0), Some(0)]), Some(ScheduleError::Pin(0)));
        assert_eq!(error(&[Some(0)]), Some(ScheduleError::EmptySeat(1)));
        assert_eq!(error(&[Some(0), Some(1), None]), Some(ScheduleError::IdleEntrant));
    }
}
