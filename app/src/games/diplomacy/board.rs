//! What the analysis board shows of the phase that is yet to be judged.

use std::iter;

use boardjudge_diplomacy::{
    Answer, Location, Order, OrderGenerator, Phase, PhaseKind, Power, Record, Variant,
};
use boardjudge_kernel::Notation;
use boardjudge_kernel::text::{excerpt, sentence};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};

use super::other_lines::other_lines;
use super::timeline::adjustments_due;
use crate::session::{Catalogue, wire};

/// How many phases before the present one, and how many after it, the editor offers.
const PHASES_OFFERED: usize = 100;

/// What the page needs to take the next orders.
#[derive(Serialize, JsonSchema)]
pub(super) struct Board {
    step: usize,
    /// How the game has ended, if it has.
    end: Option<String>,
    /// Each legal order, and what one picks to give it: provinces, whose codes follow an `@`, and words.
    choices: Vec<(String, Vec<String>)>,
    /// One for each power that is to order, or has orders on file.
    pending: Vec<PendingOrders>,
    /// The provinces that have a unit.
    occupied: Vec<String>,
    /// The code of the present phase.
    phase: String,
    /// The code and the name of each phase that the editor offers.
    phases: Vec<(String, String)>,
    /// What tells each other line of play from this one.
    lines: Vec<String>,
    /// A request that begins an analysis here, if the service knows the variant by its name.
    #[schemars(with = "Option<Map<String, Value>>")]
    request: Option<PositionWithOrders>,
}

#[derive(Serialize, JsonSchema)]
struct PendingOrders {
    /// The power's place in the outline's `seats`.
    seat: usize,
    /// Its builds or removals, in words.
    due: Option<String>,
    can_waive: bool,
    orders: Vec<String>,
    advice: Vec<String>,
}

#[derive(Serialize)]
struct PositionWithOrders {
    #[serde(flatten)]
    position: Answer,
    orders: wire::BySeat,
}

impl Board {
    pub fn of(game: &Record, catalogue: &Catalogue) -> Board {
        let variant = game.rules();
        let position = game.state();
        let mut board = Board {
            step: game.len(),
            end: game
                .describe_end()
                .map(|verdict| sentence(&format!("the game is over: {verdict}"))),
            choices: Vec::new(),
            pending: Vec::new(),
            occupied: Vec::new(),
            phase: position.phase().code(),
            phases: Vec::new(),
            lines: other_lines(game),
            request: None,
        };
        for (_, unit) in position.units() {
            board.occupied.push(variant.map().code(unit.province()).to_owned());
        }
        for phase in phases_around(variant, position.phase()) {
            board.phases.push((phase.code(), variant.phase_name(phase)));
        }
        let mut orders = wire::BySeat::new();
        if board.end.is_none() {
            board.choices = choices(game);
            for (seat, power) in variant.players().iter().enumerate() {
                let pending = pending_orders(game, seat, power);
                if !pending.orders.is_empty() {
                    orders.insert(variant.power_code(power), pending.orders.clone());
                }
                if position.powers_to_order().contains(power) || !pending.advice.is_empty() {
                    board.pending.push(pending);
                }
            }
        }
        if catalogue.find(variant.name()).is_ok() {
            let position = Answer::of(variant, position);
            board.request = Some(PositionWithOrders { position, orders });
        }
        board
    }
}

/// Retreats follow from a movement, and so cannot be chosen.
fn phases_around(variant: &Variant, present: Phase) -> Vec<Phase> {
    const MOST_SEARCHED: usize = 10_000;
    let from = |first| {
        iter::successors(Some(first), |&phase| Some(variant.phase_after(phase)))
            .filter(move |&phase| phase.kind() != PhaseKind::Retreat || phase == present)
    };
    let earlier = from(variant.start().phase()).take(MOST_SEARCHED);
    let mut phases: Vec<_> = earlier.take_while(|&phase| phase < present).collect();
    phases.drain(..phases.len().saturating_sub(PHASES_OFFERED));
    phases.extend(from(present).take(PHASES_OFFERED));
    phases
}

/// Whatever the file has of a power's for this phase or a later one is in its orders or its advice.
fn pending_orders(game: &Record, seat: usize, power: Power) -> PendingOrders {
    let variant = game.rules();
    let position = game.state();
    let orders: Vec<_> =
        game.pending_orders(power).iter().map(|order| variant.write_order(order)).collect();
    let due = adjustments_due(variant, position, power);
    let mut advice = Vec::new();
    if !orders.is_empty() || due.is_some() {
        advice = game.advice(power);
    }
    for refused in game.pending(power).unwrap_or_default().iter().filter_map(|it| it.rejection()) {
        advice.push(format!("Refused, and not to be carried out: {:?}.", excerpt(&refused.text)));
    }
    for later in game.later_orders(power).iter().filter(|later| later.phase != position.phase()) {
        let phase = variant.phase_name(later.phase);
        advice.push(format!("Sent ahead for {phase}: {:?}.", excerpt(&later.text)));
    }
    let can_waive =
        due.is_some() && variant.adjustments_due(position, power) > orders.len() as isize;
    PendingOrders { seat, due, can_waive, orders, advice }
}

fn choices(game: &Record) -> Vec<(String, Vec<String>)> {
    let variant = game.rules();
    let mut generator = OrderGenerator::new(variant);
    let legal = generator.of(game.state());
    let mut choices = Vec::new();
    for power in variant.players().iter() {
        for order in legal.provinces(power).iter().flat_map(|&province| legal.list(province)) {
            let clicks = clicks(variant, order);
            choices.extend(clicks.map(|clicks| (variant.map().write_order(order), clicks)));
        }
    }
    choices
}

fn clicks(variant: &Variant, order: Order) -> Option<Vec<String>> {
    let map = variant.map();
    let unit = order.unit()?;
    let at = |location: Location| format!("@{}", map.code(location.province()));
    let coast =
        |to: Location| if to.is_coast() { map.location_code(to) } else { "any coast".into() };
    let rest = match order {
        Order::Hold { .. } => vec!["hold".into()],
        Order::Move { to, via_convoy: true, .. } => vec![at(to), "by convoy".into()],
        Order::Move { to, .. } | Order::Retreat { to, .. } => {
            vec![at(to), if to.is_coast() { coast(to) } else { "directly".into() }]
        }
        Order::SupportHold { supported, .. } => {
            vec!["support".into(), at(supported.location()), "to hold".into()]
        }
        Order::SupportMove { supported, to, .. } => {
            vec!["support".into(), at(supported.location()), at(to), coast(to)]
        }
        Order::Convoy { from, to, .. } => vec!["convoy".into(), at(from.into()), at(to.into())],
        Order::Transform { into, .. } => vec!["transform".into(), map.write_unit(into)],
        Order::Disband { .. } => vec!["disband".into()],
        Order::Build { .. } => vec![format!("build {}", map.write_unit(unit))],
        Order::Waive => return None,
    };
    Some([vec![at(unit.location())], rest].concat())
}
