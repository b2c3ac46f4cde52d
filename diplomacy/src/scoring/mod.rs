//! Tournament scores, by the formulas of the tournament software dipvis.

mod board;

use std::{cmp::Ordering, fmt, str::FromStr};

pub use self::board::{BoardResult, Finish, ImpossibleBoard};
use crate::text::find_named;
use crate::{Power, Record, UnknownName};

/// A way to turn the end of a game into points. A concession counts as a solo.
///
/// ```
/// use boardjudge_diplomacy::{Record, Scoring, Variant};
///
/// let game = Record::new(&Variant::built_in("France vs Austria").unwrap());
/// assert_eq!(Scoring::SumOfSquares.points(&game)[0].1, 50.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scoring {
    /// 100, shared equally by the powers in the draw.
    DrawSize,
    /// 100, shared by the squares of the centres.
    SumOfSquares,
    /// Centres, and a share of 66 for surviving, out of which the top powers are paid.
    Tribute,
    /// 34 and 3 a centre, less a point for each centre behind the top, which those on top collect.
    OpenTribute,
    /// 1,000 for each rank from the bottom, and 1 a centre. The later a power fell, the better its rank.
    Carnage,
    /// 1, 1 a centre, and 38, 14 and 7 for the first three.
    CDiplo,
}

impl Scoring {
    /// Every system.
    pub fn all() -> impl Iterator<Item = Scoring> + Clone {
        use Scoring::*;
        [DrawSize, SumOfSquares, Tribute, OpenTribute, Carnage, CDiplo].into_iter()
    }

    /// Whether it asks when each power was eliminated, which a game's last position does not tell.
    pub fn ranks_the_eliminated(self) -> bool {
        self == Scoring::Carnage
    }

    /// Each power's points. A game that goes on is scored as a draw among the survivors.
    pub fn points(self, game: &Record) -> Vec<(Power, f64)> {
        self.points_on(&BoardResult::of(game))
    }

    /// Each power's points on a board, which need have no record.
    pub fn points_on(self, board: &BoardResult) -> Vec<(Power, f64)> {
        let BoardResult { powers, eliminated, draw, .. } = board;
        if let Some(winner) = board.solo {
            let solo = self.solo(powers.len(), board.centres_on_map) as f64;
            let points = |power| if power == winner { solo } else { 0.0 };
            return powers.iter().map(|&power| (power, points(power))).collect();
        }

        let centres: Vec<_> = board.centres.iter().map(|&own| own as f64).collect();
        let top = centres.iter().copied().fold(0.0, f64::max);
        let survivors = centres.iter().filter(|&&own| own > 0.0).count() as f64;
        let toppers = centres.iter().filter(|&&own| own == top).count() as f64;
        let tribute = (top - 6.0).clamp(0.0, 66.0 / survivors);

        let points = |index: usize, own: f64| match self {
            Scoring::Carnage => {
                let rank = |other: usize| {
                    centres[other].total_cmp(&own).then(eliminated[other].cmp(&eliminated[index]))
                };
                let of_place = |place| 1000.0 * (powers.len() - place) as f64;
                own + prize((0..powers.len()).map(rank), of_place)
            }
            Scoring::CDiplo => {
                let of_place = |place: usize| [38.0, 14.0, 7.0].get(place).copied().unwrap_or(0.0);
                1.0 + own + prize(centres.iter().map(|other| other.total_cmp(&own)), of_place)
            }
            _ if own == 0.0 => 0.0,
            Scoring::DrawSize if draw.contains(powers[index]) => 100.0 / draw.len() as f64,
            Scoring::DrawSize => 0.0,
            Scoring::SumOfSquares => {
                100.0 * own * own / centres.iter().map(|other| other * other).sum::<f64>()
            }
            Scoring::Tribute if own == top => {
                own + 66.0 / survivors + tribute * (survivors - toppers) / toppers
            }
            Scoring::Tribute => own + 66.0 / survivors - tribute,
            Scoring::OpenTribute if own == top => {
                let tribute: f64 = centres.iter().map(|other| top - other).sum();
                34.0 + 3.0 * own + (tribute / (toppers * toppers)).floor()
            }
            // On a large board, a survivor could otherwise owe more than it has.
            Scoring::OpenTribute => (34.0 + 3.0 * own - (top - own)).max(0.0),
        };
        (0..powers.len()).map(|index| (powers[index], points(index, centres[index]))).collect()
    }

    /// What a solo is worth on a board with so many powers and centres.
    ///
    /// No draw may pay more. The best that a draw can pay is what the formula gives a power that owns
    /// every centre, so a solo gets that wherever it exceeds the published figure.
    fn solo(self, powers: usize, centres: usize) -> usize {
        match self {
            Scoring::DrawSize | Scoring::SumOfSquares => 100,
            Scoring::Tribute => (centres + 66).max(100),
            Scoring::OpenTribute => (34 + 3 * centres + (powers - 1) * centres).max(340),
            Scoring::CDiplo => (1 + centres + 38).max(100),
            // Every rank's prize, and every centre.
            Scoring::Carnage => 500 * powers * (powers + 1) + centres,
        }
    }
}

/// A power's prize, given how each power compares with it. Tied powers share their places' prizes.
fn prize(
    comparisons: impl Iterator<Item = Ordering> + Clone,
    of_place: impl Fn(usize) -> f64,
) -> f64 {
    let ahead = comparisons.clone().filter(|comparison| comparison.is_gt()).count();
    let level = comparisons.filter(|comparison| comparison.is_eq()).count();
    (ahead..ahead + level).map(of_place).sum::<f64>() / level as f64
}

impl fmt::Display for Scoring {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Scoring::DrawSize => "draw-size",
            Scoring::SumOfSquares => "sum-of-squares",
            Scoring::Tribute => "tribute",
            Scoring::OpenTribute => "opentribute",
            Scoring::Carnage => "carnage",
            Scoring::CDiplo => "c-diplo",
        })
    }
}

impl FromStr for Scoring {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Scoring, UnknownName> {
        find_named(&Scoring::all().collect::<Vec<_>>(), "scoring system", name)
    }
}
