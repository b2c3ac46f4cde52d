//! What the search makes of one position.

use anyhow::{Result, ensure};
use boardjudge_diplomacy::{Order, Outlook, Position, Power, Seats, Variant};
use boardjudge_kernel::Notation;

use super::{plan_to_wire, search, text};
use crate::session::{SearchOptions, wire};

/// How many of a power's plans a text shows, unless it is told otherwise.
const USUAL_PLANS: usize = 3;

/// The search is the same whichever `powers` are told of.
pub(crate) fn analyse(
    variant: &Variant,
    position: &Position,
    powers: Seats,
    plans: Option<usize>,
    options: SearchOptions,
) -> Result<wire::Analysis> {
    ensure!(
        position.winners().is_empty(),
        "the game has been won in that position; name an earlier phase, or review the game"
    );
    let effort = search::checked_effort(options.effort)?;
    let is_share = options.valuation.is_none();
    let found = search::run(variant, options, |search, rng| search.analyse(position, rng))?;
    let outlooks = found.outlooks.iter().filter(|outlook| powers.contains(outlook.power));
    let mut analysis = wire::Analysis {
        phase: position.phase().code(),
        effort,
        powers: outlooks.map(|outlook| outlook_to_wire(variant, position, outlook)).collect(),
        text: String::new(),
    };
    let plans = plans.unwrap_or(USUAL_PLANS);
    analysis.text = text::analysis(variant, position, &analysis, plans, is_share);
    Ok(analysis)
}

/// A power's best plans, for the person who plays it.
pub(crate) fn hint(
    variant: &Variant,
    position: &Position,
    power: Power,
    options: SearchOptions,
) -> Result<String> {
    let analysis = analyse(variant, position, power.into(), None, options)?;
    Ok(analysis.powers.iter().map(|outlook| text::hint(outlook, USUAL_PLANS)).collect())
}

/// What the agent `search` would order.
pub(crate) fn choose(
    variant: &Variant,
    position: &Position,
    power: Power,
    options: SearchOptions,
) -> Result<Vec<Order>> {
    let orders = search::run(variant, options, |search, rng| search.choose(position, power, rng))?;
    Ok(orders.of(power).to_vec())
}

fn outlook_to_wire(variant: &Variant, position: &Position, outlook: &Outlook) -> wire::Outlook {
    wire::Outlook {
        power: variant.seat_name(outlook.power),
        centres: position.centres_of(outlook.power).count(),
        heading_for: outlook.centres.into(),
        value: outlook.value.into(),
        plans: outlook.plans.iter().map(|plan| plan_to_wire(variant, plan)).collect(),
    }
}
