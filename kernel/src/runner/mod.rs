//! What a [`Runner`](crate::Runner) takes its dice from, and how its games end.

mod game_loop;
pub(crate) mod play;

use serde::{Deserialize, Serialize};

use crate::{Rng, Rules, Seat, Seats};

/// Where throws and draws come from. A `u64` is a seed for fair ones.
pub trait ChanceSource<R: Rules> {
    /// The seed of the game's generator, and of the agents' own.
    fn seed(&self) -> u64;

    /// The throw or draw that is due, or `None` to stop the game there.
    fn next_chance(&mut self, rules: &R, state: &R::State, rng: &mut Rng) -> Option<R::Chance>;

    /// Whether to stop the game before anybody else is asked.
    fn should_stop(&self, _state: &R::State) -> bool {
        false
    }
}

impl<R: Rules> ChanceSource<R> for u64 {
    fn seed(&self) -> u64 {
        *self
    }

    #[inline(always)]
    fn next_chance(&mut self, rules: &R, state: &R::State, rng: &mut Rng) -> Option<R::Chance> {
        rules.sample_chance(state, rng)
    }
}

/// How a game under a runner ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Outcome {
    /// Why it stopped.
    pub ending: Ending,
    /// Who won or shares the draw. There is nobody unless the rules ended it.
    pub winners: Seats,
    /// How many [turns](crate::Rules::turns) were played.
    pub turns: u32,
    /// The seats whose agents failed, in sequence.
    pub forfeits: Vec<Forfeit>,
    /// The seats that gave wrong answers, each with how many. Every try counts.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub refused: Vec<(Seat, u32)>,
}

impl Outcome {
    /// How many of a seat's answers were refused, in whole or in part.
    pub fn refused_answers(&self, seat: Seat) -> u32 {
        self.refused.iter().find(|(wrong, _)| *wrong == seat).map_or(0, |&(_, count)| count)
    }
}

/// Why a runner stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Ending {
    /// The rules ended the game.
    Finished,
    /// The runner's limit was reached, or its record had been ended by agreement or by its own limit.
    Limit,
    /// The source of chance had no more, or an agent adjourned the game.
    Adjourned,
    /// Every agent forfeited.
    Abandoned,
    /// The source of chance gave a throw or a draw that cannot come up.
    Misdeal,
}

/// A seat whose agent failed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Forfeit {
    /// That seat.
    pub seat: Seat,
    /// What its agent did, as words that follow its name.
    pub reason: String,
}

impl Forfeit {
    /// Whether its agent was [late](crate::Failure::Late). Game files keep only the words.
    pub fn is_for_lateness(&self) -> bool {
        self.reason.starts_with("gave no answer within ")
    }
}
