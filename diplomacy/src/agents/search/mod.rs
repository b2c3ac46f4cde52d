//! The agent `search`. `solver` has its outline.

mod adjustments;
mod analysis;
mod appraiser;
mod forces;
mod gains;
mod manoeuvres;
mod mix;
mod openings;
mod parties;
mod response;
mod solver;
mod styles;
mod table;

use std::fmt;

use boardjudge_kernel::runner::Outcome;
use boardjudge_kernel::{Agent, Call, Failure, Rng, Seats};

pub use self::analysis::{Analysis, Decision, Outlook, RatedPlan};

use self::analysis::legal_plan;
use self::solver::Solver;
use self::styles::Styles;
use self::table::Table;
use super::guess::guess_unseen;
use crate::{Event, Forecast, Orders, PhaseKind, Position, Valuation, Variant};

/// A strong player, which also analyses positions and reviews orders. It does not negotiate.
///
/// It looks one phase ahead, and finds a mixed strategy for each power: a few plans, each with a
/// probability, such that no power gains much by playing otherwise. Its effort is counted and not timed,
/// so the same seed gives the same orders on any machine. As an [`Agent`] it also watches how its rivals
/// play, and expects more of the same until the game ends.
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
    table: Table,
}

impl Search {
    /// The effort of the agent that commands call `search`.
    pub const EFFORT: usize = 256;

    /// A search by the built-in [`Forecast`]. Its time grows in step with the effort.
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
            table: Table::new(variant, Box::new(valuation)),
        }
    }

    /// Orders for these powers, each drawn from its mixed strategy. The powers do not work together.
    pub fn choose(
        &mut self,
        position: &Position,
        powers: impl Into<Seats>,
        rng: &mut Rng,
    ) -> Orders {
        let powers = powers.into();
        let whole = &self.whole_position(position, rng);
        let solver = Solver::solve(
            &self.variant,
            whole,
            powers,
            self.effort,
            &mut self.styles,
            &mut self.table,
            rng,
        );
        if position.phase().kind() == PhaseKind::Movement {
            let active = solver.active.iter().map(|&index| &solver.parties[index]);
            self.styles.begin_phase(active.filter(|party| !powers.contains(party.power)));
        }
        let mut orders = Orders::new();
        for party in solver.parties.iter().filter(|party| powers.contains(party.power)) {
            let plan = party.mix.draw(&party.mix.probabilities(), 1, rng)[0];
            orders.submit(party.power, legal_plan(&self.variant, whole, party.power, plan));
        }
        orders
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
        for &order in self.choose(call.state(), call.seat(), call.rng()).orders() {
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
