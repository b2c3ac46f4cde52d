//! The little of its past that a Diplomacy position keeps in a batch.

use anyhow::{Context, Result};
use boardjudge_diplomacy::{
    Event, Judge, Order, Orders, PhaseKind, Position, Power, Record, Variant,
};
use boardjudge_kernel::record::Step;
use boardjudge_kernel::{EventLog, Input, Notation, Rules, Seat, Seats};
use serde::{Deserialize, Serialize};

/// The last movement phase, whose orders an observation shows. With the orders of the phases after
/// it, that is enough to make a game whose observation is the same.
#[derive(Clone)]
pub struct LastMovement {
    before: Position,
    /// The legal orders of the movement, of its retreats and of the adjustments after it.
    orders: [Orders; 3],
}

/// A [`LastMovement`] by name, for a pickle.
#[derive(Serialize, Deserialize)]
pub struct SavedMovement {
    before: <Variant as Notation>::Setup,
    orders: [Vec<(usize, String)>; 3],
}

fn index(kind: PhaseKind) -> usize {
    match kind {
        PhaseKind::Movement => 0,
        PhaseKind::Retreat => 1,
        PhaseKind::Adjustment => 2,
    }
}

/// The orders of a step that were followed, if it is a step of orders.
pub fn followed_orders(step: &Step<Variant>) -> Option<Orders> {
    let mut orders = Orders::new();
    for (&power, lines) in step.orders()?.iter() {
        orders.submit(power, lines.iter().filter_map(|line| line.followed().copied()));
    }
    Some(orders)
}

impl LastMovement {
    /// That of a game, if it has played one.
    pub fn of(game: &Record) -> Option<LastMovement> {
        let steps = |first| (first..game.len()).filter_map(|index| game.step(index));
        let is_movement = |step: &Step<Variant>| {
            step.orders().is_some() && step.before().phase().kind() == PhaseKind::Movement
        };
        let first = (0..game.len()).rfind(|&index| game.step(index).is_some_and(is_movement))?;
        let mut last = None;
        for step in steps(first) {
            if let Some(orders) = followed_orders(step) {
                LastMovement::note(&mut last, step.before(), &orders);
            }
        }
        last
    }

    /// Notes the legal orders that are played in a position.
    pub fn note(last: &mut Option<LastMovement>, position: &Position, legal: &Orders) {
        let kind = position.phase().kind();
        if kind == PhaseKind::Movement {
            let last = last.get_or_insert_with(|| LastMovement {
                before: position.clone(),
                orders: Default::default(),
            });
            last.before.clone_from(position);
            for orders in &mut last.orders {
                orders.clear();
            }
        }
        if let Some(last) = last {
            last.orders[index(kind)].clone_from(legal);
        }
    }

    /// A game that stands in `position`, and has played the phases since the last movement.
    pub fn game(last: Option<&LastMovement>, variant: &Variant, position: &Position) -> Record {
        let Some(last) = last else { return Record::starting_from(variant, position.clone()) };
        let mut game = Record::starting_from(variant, last.before.clone());
        for (played, orders) in last.orders.iter().enumerate() {
            if index(game.state().phase().kind()) == played
                && (played == 0 || game.state().phase() < position.phase())
            {
                game.play(Input::orders(variant, orders)).expect("players' orders are taken");
            }
        }
        // The position may have been edited since, or be another judge's result.
        if game.state() != position {
            let edit = Input::Edit { changes: Vec::new(), state: position.clone().into() };
            game.play(edit).expect("any position can replace another");
        }
        game
    }

    /// Calls `visit` with the order of each player's unit, and with the power whose unit that order
    /// helped. A unit that had no legal order held. With `viewers`, it leaves out what they did not see.
    pub fn visit(
        &self,
        variant: &Variant,
        viewers: Option<Seats>,
        mut visit: impl FnMut(Power, Order, Option<Power>),
    ) {
        let seen = viewers.map(|powers| variant.seen_by(&self.before, powers));
        let mut visit = |power: Power, order: Order| {
            let helped = helped_power(seen.as_ref().unwrap_or(&self.before), order);
            visit(power, order, helped);
        };
        let Some(viewers) = viewers else {
            for power in variant.players().iter() {
                let given = self.orders[0].of(power);
                for unit in self.before.units_of(power) {
                    let order = given.iter().find(|order| order.unit() == Some(unit));
                    visit(power, order.copied().unwrap_or(Order::Hold { unit }));
                }
            }
            return;
        };
        let mut after = self.before.clone();
        let mut events = EventLog::default();
        Judge::new(variant).play(&mut after, &self.orders[0], &mut events);
        let mut shown = Vec::new();
        variant.show_events(&events, [&self.before, &after], viewers, &mut shown);
        for event in shown {
            if let Event::Judged { power, order, .. } = event
                && variant.players().contains(power)
            {
                visit(power, order);
            }
        }
    }

    pub fn save(&self, variant: &Variant) -> SavedMovement {
        let spell = |orders: &Orders| {
            let spelt = |(power, order): (Power, _)| (power.index(), variant.write_order(order));
            orders.iter().map(spelt).collect()
        };
        SavedMovement {
            before: variant.write_state(&self.before),
            orders: self.orders.each_ref().map(spell),
        }
    }

    pub fn restore(variant: &Variant, saved: &SavedMovement) -> Result<LastMovement> {
        let before = variant.position(&saved.before)?;
        let mut last = LastMovement { before, orders: Default::default() };
        for (orders, texts) in last.orders.iter_mut().zip(&saved.orders) {
            for (power, text) in texts {
                let order = variant.map().parse_order(text).context("an order cannot be read")?;
                orders.push(Seat::new(*power), order);
            }
        }
        Ok(last)
    }
}

/// The power whose unit an order supports or convoys.
fn helped_power(position: &Position, order: Order) -> Option<Power> {
    let province = match order {
        Order::SupportHold { supported, .. } | Order::SupportMove { supported, .. } => {
            supported.province()
        }
        Order::Convoy { from, .. } => from,
        Order::Hold { .. }
        | Order::Move { .. }
        | Order::Retreat { .. }
        | Order::Disband { .. }
        | Order::Build { .. }
        | Order::Waive
        | Order::Transform { .. } => return None,
    };
    position.occupant(province).map(|(power, _)| power)
}
