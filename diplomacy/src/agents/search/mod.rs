//! The agent `search`. See `solver` for the algorithm.

mod adjustments;
mod analysis;
mod appraiser;
mod evaluator;
mod forces;
mod gains;
mod manoeuvres;
mod mix;
mod openings;
mod parties;
mod response;
mod solver;
mod styles;

use std::fmt;

use boardjudge_kernel::runner::Outcome;
use boardjudge_kernel::{Agent, Call, Failure, Rng, Seats};

pub use self::analysis::{Analysis, Decision, Outlook, RatedPlan};

use self::analysis::legal_plan;
use self::evaluator::Evaluator;
use self::parties::Party;
use self::solver::Solver;
use self::styles::Styles;
use super::guess::guess_unseen;
use crate::{Event, Forecast, Orders, PhaseKind, Position, Valuation, Variant};

/// A strong player, which also analyses positions and reviews orders. It does not negotiate.
///
/// It looks one phase ahead, and finds a mixed strategy for each power: a few plans, each with a
/// probability, such that no power gains much by playing otherwise. Its effort is counted and not timed,
/// so a game repeats from its seed. As an [`Agent`] it also watches how its rivals play, and expects more
/// of the same until the game ends.
///
/// ```
/// use boardjudge_diplomacy::{Position, Rng, Search, Variant};
///
/// let variant = Variant::built_in("France vs Austria").unwrap();
/// let analysis = Search::new(&variant, 8).analyse(variant.start(), &mut Rng::seeded(1));
/// for outlook in &analysis.outlooks {
///     println!("{} is heading for {:.1} centres", variant.power_name(outlook.power), outlook.centres);
///     for plan in &outlook.plans {
///         let orders: Vec<_> = plan.orders.iter().map(|&it| variant.map().write_order(it)).collect();
///         println!("  {:.0}%: {}", 100.0 * plan.probability, orders.join("; "));
///     }
/// }
///
/// // A valuation of your own, which counts units.
/// let search = Search::with_valuation(&variant, 8, |position: &Position, values: &mut [f32]| {
///     for (power, _) in position.units() {
///         values[power.index()] += 1.0;
///     }
/// });
/// ```
pub struct Search {
    variant: Variant,
    effort: usize,
    styles: Styles,
    evaluator: Evaluator,
}

impl Search {
    /// The effort of the agent that commands call `search`.
    pub const EFFORT: usize = 256;

    /// A search by the built-in [`Forecast`]. Beyond one round, which it always makes, its time grows
    /// in step with the effort.
    pub fn new(variant: &Variant, effort: usize) -> Search {
        Search::with_valuation(variant, effort, Forecast::new(variant))
    }

    /// A search by a valuation of your own. Searching panics if that gives a value that is not finite.
    pub fn with_valuation(
        variant: &Variant,
        effort: usize,
        valuation: impl Valuation + Send + 'static,
    ) -> Search {
        Search {
            variant: variant.clone(),
            effort,
            styles: Styles::new(variant),
            evaluator: Evaluator::new(variant, Box::new(valuation)),
        }
    }

    /// Orders for these powers, each drawn from its mixed strategy. The powers do not work together.
    ///
    /// In a position that is [seen through fog](Variant::seen_by), only those that see it get orders.
    pub fn choose(
        &mut self,
        position: &Position,
        powers: impl Into<Seats>,
        rng: &mut Rng,
    ) -> Orders {
        self.decide(position, powers.into(), rng).0
    }

    /// The orders, and what has been found for every power.
    fn decide(
        &mut self,
        position: &Position,
        powers: Seats,
        rng: &mut Rng,
    ) -> (Orders, Vec<Party>) {
        let powers = powers & position.viewers().unwrap_or(powers);
        let whole = &self.whole_position(position, rng);
        let parties = self.solve(whole, powers, rng);
        let mut orders = Orders::new();
        for party in parties.iter().filter(|party| powers.contains(party.power)) {
            let plan = party.mix.draw(&party.mix.probabilities(), 1, rng)[0];
            orders.submit(party.power, legal_plan(&self.variant, whole, party.power, plan));
        }
        (orders, parties)
    }

    fn solve(&mut self, position: &Position, wanted: Seats, rng: &mut Rng) -> Vec<Party> {
        let Search { variant, effort, styles, evaluator } = self;
        Solver::solve(variant, position, wanted, *effort, styles, evaluator, rng).parties
    }

    fn whole_position(&self, position: &Position, rng: &mut Rng) -> Position {
        match position.viewers() {
            Some(_) => guess_unseen(&self.variant, position, rng),
            None => position.clone(),
        }
    }
}

impl Agent<Variant> for Search {
    fn act(&mut self, call: &mut Call<'_, Variant>) -> Result<(), Failure> {
        let (orders, parties) = self.decide(call.state(), call.seat().into(), call.rng());
        if call.state().phase().kind() == PhaseKind::Movement {
            self.styles.begin_phase(&parties);
        }
        for &order in orders.orders() {
            call.order(order);
        }
        Ok(())
    }

    fn watches(&self) -> bool {
        true
    }

    fn observe(&mut self, _: &Position, event: &Event) -> Result<(), Failure> {
        if let Event::Judged { power, order, .. } = *event {
            self.styles.see(power, order);
        }
        Ok(())
    }

    fn leave(&mut self, _: &Position, _: Option<&Outcome>) {
        self.styles = Styles::new(&self.variant);
    }
}

impl fmt::Debug for Search {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Search").field("effort", &self.effort).finish_non_exhaustive()
    }
}
