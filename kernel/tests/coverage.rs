//! How often a tournament's 95% interval holds the true chance of winning, in simulated games.

use boardjudge_kernel::runner::Outcome;
use boardjudge_kernel::tournament::{Fixture, Schedule, Standings};
use boardjudge_kernel::{Rng, Seats};
use serde_json::json;

/// A game is won by the highest sum of an entrant's skill, its seat's luck with the dice, and the
/// accidents of that game alone. Each is given as the width of its range.
#[derive(Clone, Copy, Debug)]
struct Field {
    entrants: usize,
    seats: usize,
    skill: f64,
    luck: f64,
    accidents: f64,
}

const SKILL: Field = Field { entrants: 8, seats: 4, skill: 1.2, luck: 0.5, accidents: 1.0 };
const LUCK: Field = Field { entrants: 8, seats: 4, skill: 0.1, luck: 1.0, accidents: 0.3 };
const PAIRS: Field = Field { entrants: 4, seats: 2, skill: 0.1, luck: 1.0, accidents: 0.2 };

impl Field {
    fn winner(&self, fixture: &Fixture, rng: &mut Rng) -> usize {
        let fraction = |rng: &mut Rng| rng.below(1 << 20) as f64 / f64::from(1 << 20);
        let dice = &mut Rng::seeded(fixture.seed);
        let strengths = fixture.entrants.iter().map(|&entrant| {
            self.skill * entrant as f64 / self.entrants as f64
                + self.luck * fraction(dice)
                + self.accidents * fraction(rng)
        });
        strengths.enumerate().max_by(|one, other| one.1.total_cmp(&other.1)).unwrap().0
    }

    fn hold(&self, games: usize, seed: u64) -> Standings {
        let won_by = |seat: usize| -> Outcome {
            let outcome =
                json!({ "ending": "finished", "winners": [seat], "turns": 1, "forfeits": [] });
            serde_json::from_value(outcome).unwrap()
        };
        let outcomes: Vec<_> = (0..self.seats).map(won_by).collect();
        let schedule = Schedule::new(self.seats, &vec![None; self.entrants], seed).unwrap();
        let mut standings = Standings::new(Seats::first(self.seats), self.entrants);
        let rng = &mut Rng::seeded(!seed);
        for game in 0..games {
            let fixture = schedule.fixture(game);
            standings.add(&fixture, &[0.0; 4], &outcomes[self.winner(&fixture, rng)]);
        }
        standings
    }

    /// Over many tournaments of this length: the share of the entrants' intervals that hold their
    /// true rate, and the intervals' width as a multiple of that for independent games.
    fn coverage_and_width(&self, games: usize) -> (f64, f64) {
        const TOURNAMENTS: u64 = 400;
        let truth = self.hold(240_000, TOURNAMENTS);
        let mut hits = 0.0;
        let mut width = 0.0;
        let mut independent_width = 0.0;
        for seed in 0..TOURNAMENTS {
            for (tally, truth) in self.hold(games, seed).by_entrant().iter().zip(truth.by_entrant())
            {
                let [low, high] = tally.interval();
                let rate = truth.win_rate();
                hits += f64::from((low..=high).contains(&rate));
                width += high - low;
                independent_width += 2.0 * 1.96 * (rate * (1.0 - rate) / tally.games as f64).sqrt();
            }
        }
        let coverage = hits / (TOURNAMENTS as f64 * self.entrants as f64);
        println!(
            "{self:?}, {games} games: covers {coverage:.3}, width {:.2}",
            width / independent_width
        );
        (coverage, width / independent_width)
    }
}

#[test]
fn the_interval_covers_about_95_percent_where_skill_decides() {
    for games in [96, 480] {
        let (coverage, _) = SKILL.coverage_and_width(games);
        assert!((0.935..0.975).contains(&coverage), "{coverage} in {games} games");
    }
}

#[test]
fn rotating_the_seats_narrows_it_where_the_dice_decide() {
    for field in [LUCK, PAIRS] {
        let (coverage, width) = field.coverage_and_width(960);
        assert!((0.935..0.975).contains(&coverage), "{coverage} for {field:?}");
        assert!(width < 0.7, "{width} for {field:?}");
    }
}

#[test]
fn with_few_tables_it_errs_on_the_wide_side() {
    for field in [SKILL, LUCK, PAIRS] {
        for games in [24, 48] {
            let (coverage, _) = field.coverage_and_width(games);
            assert!(coverage > 0.935, "{coverage} in {games} games for {field:?}");
        }
    }
}
