//! How a board ended: all that a scoring system asks about it.

use boardjudge_kernel::record::EndedBy;
use boardjudge_kernel::text::counted;

use crate::{Power, Record, Seats, Variant};

/// How one power finished, as a tournament's result sheet has it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Finish {
    /// The centres that it owned at the end.
    pub centres: usize,
    /// The year in which it lost its last centre, if that is known.
    pub eliminated: Option<u32>,
    /// Whether it won alone. That need not be said of a power that has the centres for it.
    pub is_solo: bool,
    /// Whether it shares the draw. If that is said of no power, all survivors do.
    pub is_in_draw: bool,
}

/// The result of one board, from a game's record or from bare counts.
///
/// ```
/// use boardjudge_diplomacy::{BoardResult, Finish, Scoring, Variant};
///
/// let variant = Variant::built_in("France vs Austria").unwrap();
/// let finishes = [12, 16].map(|centres| Finish { centres, ..Finish::default() });
/// let board = BoardResult::new(&variant, &finishes)?;
/// assert_eq!(Scoring::SumOfSquares.points_on(&board)[0].1, 36.0);
/// # Ok::<(), boardjudge_diplomacy::ImpossibleBoard>(())
/// ```
#[derive(Clone, Debug)]
pub struct BoardResult {
    pub(super) powers: Vec<Power>,
    /// For each of the powers.
    pub(super) centres: Vec<usize>,
    /// For each of the powers: the later it was eliminated, the greater. `None` for a survivor.
    pub(super) eliminated: Vec<Option<u32>>,
    pub(super) solo: Option<Power>,
    pub(super) draw: Seats,
    pub(super) centres_on_map: usize,
}

/// Why no game can have ended with some counts.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
#[non_exhaustive]
pub struct ImpossibleBoard {
    /// The power whose finish is at fault, unless it is the board as a whole.
    pub power: Option<Power>,
    /// What is wrong.
    pub cause: String,
}

impl BoardResult {
    /// The result of a game. One that goes on counts as a draw among the survivors.
    pub fn of(game: &Record) -> BoardResult {
        let variant = game.rules();
        let powers: Vec<_> = variant.players().iter().collect();
        let centres: Vec<_> =
            powers.iter().map(|&power| game.state().centre_count(power)).collect();
        let years = game.scores();
        let last_alive = |index: usize| {
            let year = years.iter().rposition(|(_, scores)| scores[index] > 0.0);
            year.filter(|_| centres[index] == 0).map(|year| year as u32)
        };
        let eliminated = (0..powers.len()).map(last_alive).collect();
        let end = game.end();
        let win = end.filter(|end| matches!(end.by, EndedBy::Rules | EndedBy::Concession));
        let draw = end.filter(|end| end.by == EndedBy::Draw || end.winners.len() > 1);
        BoardResult {
            powers,
            centres,
            eliminated,
            solo: win.and_then(|end| end.winners.single()),
            draw: draw.map_or(game.survivors(), |end| end.winners),
            centres_on_map: variant.map().centres().len(),
        }
    }

    /// The result of a board of which only the finishes are known: one for each of the variant's
    /// [players](Variant::players), in their sequence.
    ///
    /// # Errors
    ///
    /// If the map has too few centres for them, or they contradict each other.
    pub fn new(variant: &Variant, finishes: &[Finish]) -> Result<BoardResult, ImpossibleBoard> {
        let powers: Vec<_> = variant.players().iter().collect();
        if finishes.len() != powers.len() {
            let cause = format!("{} has {}", variant.name(), counted(powers.len(), "power"));
            return Err(ImpossibleBoard { power: None, cause });
        }
        let counts = Counts { variant, powers: &powers, finishes };
        counts.check_each()?;
        counts.check_total()?;
        let solo = counts.solo()?;
        let draw = counts.draw(solo)?;
        Ok(BoardResult {
            powers,
            centres: finishes.iter().map(|finish| finish.centres).collect(),
            eliminated: finishes.iter().map(|finish| finish.eliminated).collect(),
            solo,
            draw,
            centres_on_map: variant.map().centres().len(),
        })
    }
}

/// Finishes that are yet to be checked.
struct Counts<'a> {
    variant: &'a Variant,
    powers: &'a [Power],
    finishes: &'a [Finish],
}

impl Counts<'_> {
    fn powers_with(&self, test: impl Fn(&Finish) -> bool) -> Seats {
        let all = self.powers.iter().zip(self.finishes);
        all.filter(|(_, finish)| test(finish)).map(|(&power, _)| power).collect()
    }

    /// `predicate` goes on from the power's name.
    fn fault(&self, power: Power, predicate: &str) -> ImpossibleBoard {
        let cause = format!("{} {predicate}", self.variant.power_name(power));
        ImpossibleBoard { power: Some(power), cause }
    }

    fn check_each(&self) -> Result<(), ImpossibleBoard> {
        let on_map = self.variant.map().centres().len();
        let first_year = self.variant.start().phase().year();
        for (&power, finish) in self.powers.iter().zip(self.finishes) {
            let centres = counted(finish.centres, "centre");
            let predicate = match finish.eliminated {
                _ if finish.centres > on_map => {
                    format!("has {centres}, and the map has only {on_map}")
                }
                Some(year) if finish.centres > 0 => {
                    format!(
                        "was eliminated in {}, and yet has {centres}",
                        self.variant.year_name(year)
                    )
                }
                Some(year) if year < first_year => {
                    let [year, first_year] =
                        [year, first_year].map(|it| self.variant.year_name(it));
                    format!("was eliminated in {year}, before the game begins in {first_year}")
                }
                _ if finish.centres == 0 && (finish.is_solo || finish.is_in_draw) => {
                    "has no centre, and so cannot win or share a draw".to_owned()
                }
                _ => continue,
            };
            return Err(self.fault(power, &predicate));
        }
        Ok(())
    }

    fn check_total(&self) -> Result<(), ImpossibleBoard> {
        let on_map = self.variant.map().centres().len();
        let cause = match self.finishes.iter().map(|finish| finish.centres).sum::<usize>() {
            0 => "no power has a centre".to_owned(),
            total if total > on_map => {
                format!("the powers have {total} centres, and the map has only {on_map}")
            }
            _ => return Ok(()),
        };
        Err(ImpossibleBoard { power: None, cause })
    }

    /// The sole leader if it has enough centres, or else the power that the board was conceded to.
    fn solo(&self) -> Result<Option<Power>, ImpossibleBoard> {
        let most = self.finishes.iter().map(|finish| finish.centres).max().unwrap_or(0);
        let leader = self.powers_with(|finish| finish.centres == most).single();
        let by_centres = leader.filter(|_| {
            self.variant.centres_to_win_outright().is_some_and(|needed| most >= needed)
        });
        let marked = self.powers_with(|finish| finish.is_solo);
        let Some(winner) = by_centres.or(marked.lowest()) else { return Ok(None) };
        let Some(rival) = (marked - winner.into()).lowest() else { return Ok(Some(winner)) };
        let name = self.variant.power_name(winner);
        Err(self.fault(rival, &format!("cannot have a solo, since {name} has one")))
    }

    fn draw(&self, solo: Option<Power>) -> Result<Seats, ImpossibleBoard> {
        let marked = self.powers_with(|finish| finish.is_in_draw);
        match (marked.lowest(), solo) {
            (None, _) => Ok(self.powers_with(|finish| finish.centres > 0)),
            (Some(power), Some(winner)) => {
                let name = self.variant.power_name(winner);
                Err(self.fault(power, &format!("cannot share a draw, since {name} has a solo")))
            }
            (Some(power), None) if marked.len() == 1 => {
                Err(self.fault(power, "is alone in the draw, which needs two powers or more"))
            }
            (Some(_), None) => Ok(marked),
        }
    }
}
