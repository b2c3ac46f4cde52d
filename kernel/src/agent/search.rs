//! Choosing among a few answers by playing each out.

use std::fmt;

use crate::sort::sort_by;
use crate::{Agent, Call, Failure, Notation, Rng, Runner, Seat};

/// What a game knows about playing well.
pub trait Strategy: Notation {
    /// A quick agent that plays sensibly.
    type Greedy: Agent<Self> + Default;

    /// How many [turns](crate::Rules::turns) a playout lasts.
    const HORIZON: u32;

    /// How far a candidate must lead the first one, in standard errors, before it is preferred.
    const CAUTION: f64;

    /// Whole answers that are worth comparing, about `most` at most. The first is the one to give
    /// when in doubt.
    fn candidates(
        &self,
        state: &Self::State,
        seat: Seat,
        most: usize,
        rng: &mut Rng,
    ) -> Vec<Vec<Self::Order>>;

    /// A guess at the seat's chance of winning, from 0 to 1.
    fn prospects(&self, state: &Self::State, seat: Seat) -> f64;
}

/// Tries the game's [candidates](Strategy::candidates) in playouts among greedy agents.
///
/// Its budget is counted in playouts, not time, so that runs repeat. All candidates meet the same
/// dice, and the worse half is dropped after each round (successive halving).
pub struct Search<R: Strategy> {
    playouts: usize,
    runner: Runner<R>,
    players: Vec<Player<R>>,
}

impl<R: Strategy> Search<R> {
    /// The budget of the agent that commands call `search`.
    pub const PLAYOUTS: usize = 256;

    /// An agent that spends about this many playouts on each decision.
    pub fn new(rules: &R, playouts: usize) -> Self {
        let player = |seat| Player { seat, opening: None, greedy: Default::default() };
        let players = rules.seats().iter().map(player).collect();
        Search { playouts, runner: Runner::new(rules).max_turns(R::HORIZON), players }
    }

    fn playout(&mut self, call: &Call<'_, R>, answer: &[R::Order], seed: u64) -> f64 {
        for player in &mut self.players {
            player.opening = (player.seat == call.seat()).then(|| answer.to_vec());
            player.greedy = R::Greedy::default();
        }
        let mut state = call.rules().state_to_play_on(call.state());
        self.runner.play(&mut state, &mut self.players, seed, &mut ());
        call.rules().prospects(&state, call.seat())
    }

    /// The index of the best answer.
    fn choose(&mut self, call: &mut Call<'_, R>, answers: &[Vec<R::Order>]) -> usize {
        let mut rivals: Vec<_> = (1..answers.len()).map(Lead::new).collect();
        let rounds = answers.len().next_power_of_two().ilog2() as usize;
        for _ in 0..rounds {
            for _ in 0..(self.playouts / rounds / (1 + rivals.len())).max(1) {
                let seed = call.rng().below(u32::MAX as usize) as u64;
                let baseline = self.playout(call, &answers[0], seed);
                for rival in &mut rivals {
                    rival.add(self.playout(call, &answers[rival.answer], seed) - baseline);
                }
            }
            sort_by(&mut rivals, |one, other| other.sum.total_cmp(&one.sum));
            rivals.truncate(rivals.len().div_ceil(2));
        }
        rivals.first().filter(|best| best.is_clear(R::CAUTION)).map_or(0, |best| best.answer)
    }
}

impl<R: Strategy> Agent<R> for Search<R> {
    fn act(&mut self, call: &mut Call<'_, R>) -> Result<(), Failure> {
        let most = self.playouts.isqrt().max(2);
        let mut answers = call.rules().candidates(call.state(), call.seat(), most, call.rng());
        if !answers.is_empty() {
            let best = self.choose(call, &answers);
            for order in answers.swap_remove(best) {
                call.order(order);
            }
        }
        Ok(())
    }
}

impl<R: Strategy> fmt::Debug for Search<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Search").field("playouts", &self.playouts).finish_non_exhaustive()
    }
}

/// How much better an answer has done than the first, playout by playout.
struct Lead {
    answer: usize,
    playouts: f64,
    sum: f64,
    sum_of_squares: f64,
}

impl Lead {
    fn new(answer: usize) -> Lead {
        Lead { answer, playouts: 0.0, sum: 0.0, sum_of_squares: 0.0 }
    }

    fn add(&mut self, lead: f64) {
        self.playouts += 1.0;
        self.sum += lead;
        self.sum_of_squares += lead * lead;
    }

    fn is_clear(&self, errors: f64) -> bool {
        let spread = self.sum_of_squares - self.sum * self.sum / self.playouts;
        self.sum > errors * spread.max(0.0).sqrt()
    }
}

/// A greedy agent whose first answer may be prescribed.
struct Player<R: Strategy> {
    seat: Seat,
    opening: Option<Vec<R::Order>>,
    greedy: R::Greedy,
}

impl<R: Strategy> Agent<R> for Player<R> {
    fn act(&mut self, call: &mut Call<'_, R>) -> Result<(), Failure> {
        let Some(orders) = self.opening.take() else { return self.greedy.act(call) };
        for order in orders {
            call.order(order);
        }
        Ok(())
    }
}
