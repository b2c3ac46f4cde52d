//! The analysis board. The page keeps the game file, and sends it along with each wish.

use anyhow::{Context, Result};
use boardjudge_diplomacy::{
    Agent, Answer, Location, Order, OrderGenerator, Power, Random, Record, Request, Runner, Search,
    Variant,
};
use boardjudge_kernel::RejectedOrder;
use boardjudge_kernel::record::{Audience, Terms, Written};
use boardjudge_kernel::text::{excerpt, lines, sentence};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Studio;
use super::diplomacy::seat_of;
use crate::games::{limit_orders, seat_called, split_changes};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Wish {
    file: Option<String>,
    action: Action,
    /// The parts of pictures that need not be sent.
    #[serde(default)]
    have: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Action {
    /// From a position, with its orders pending.
    Begin(Box<Request>),
    /// At this step, with its orders pending. What followed is kept as another line.
    Reopen(usize),
    /// Changes to the other line with this index.
    Restore(usize),
    Order(String),
    Withdraw(String),
    Edit(String),
    Suggest(String),
    Judge,
}

/// The end of the address that opens a variant's start.
pub(super) fn link(variant: &Variant) -> String {
    let request = json!({ "variant": variant.name(), "rules": variant.rulebook().name() });
    format!("#position={}", utf8_percent_encode(&request.to_string(), NON_ALPHANUMERIC))
}

impl Studio<'_> {
    pub fn analyse(&self, Wish { file, action, have }: Wish) -> Result<Value> {
        let mut game = match (&action, file) {
            (Action::Begin(request), _) => {
                let variant = self.catalogue.requested(request)?;
                Record::starting_from(&variant, variant.position(&request.setup)?)
            }
            (_, file) => Record::from_json(&file.context("there is no game to go on with")?)?,
        };
        let (mut since, mut faults) = (game.len(), Vec::new());
        let mut submit = |game: &mut Record, text: &str, terms| {
            limit_orders(lines(text))?;
            faults.extend(game.submit_all(text, terms)?.faults);
            anyhow::Ok(())
        };
        match action {
            Action::Begin(request) => {
                let text = request
                    .orders
                    .iter()
                    .map(|(power, texts)| format!("{power}:\n{}\n", texts.join("\n")));
                Some(text.collect::<String>())
                    .iter()
                    .filter(|it| !it.is_empty())
                    .try_for_each(|it| submit(&mut game, it, Terms::default()))?;
            }
            Action::Reopen(step) if step >= game.len() => {}
            Action::Reopen(step) => game.undo_to(step).map(|()| since = step)?,
            Action::Restore(line) => game.bring_back(line).map(|()| since = 0)?,
            Action::Order(text) => submit(&mut game, &text, Terms::default())?,
            Action::Withdraw(text) => _ = game.withdraw(None, &text)?,
            Action::Edit(text) => {
                let changes: Vec<_> = split_changes(&text).collect();
                limit_orders(changes.iter().copied())?;
                game.edit(&changes)?;
            }
            Action::Suggest(name) => {
                let power = seat_called(game.rules(), &name)?;
                let terms = Terms::only(power).replacing(true);
                let orders = suggestion(&game, power);
                submit(&mut game, &orders, terms)?;
            }
            Action::Judge => game.judge(&mut ())?,
        }
        // The page has sent the whole file, and its user gives every power's orders.
        let mut film = self.diplomacy(&game.view(Audience::GAME_MASTER), since)?;
        have.iter().for_each(|key| _ = film.parts.remove(key));
        film.file = Some(game.to_json());
        let faults =
            faults.iter().map(|RejectedOrder { text: typed, diagnostic: fault, .. }| {
                format!(
                    "{:?}: {} {}",
                    excerpt(typed),
                    sentence(&fault.message),
                    sentence(&fault.suggestion)
                )
            });
        Ok(
            json!({ "film": film, "since": since, "faults": Value::from_iter(faults), "board": board(&game) }),
        )
    }
}

/// What the agent `search` would order. It knows nothing of the others' orders.
fn suggestion(game: &Record, power: Power) -> String {
    let variant = game.rules();
    let agent = |seat| -> Box<dyn Agent<Variant>> {
        if seat == power {
            Box::new(Search::new(variant, Search::<Variant>::PLAYOUTS))
        } else {
            Box::new(Random)
        }
    };
    let (mut trial, mut agents) = (
        Record::starting_from(variant, game.state().clone()),
        Vec::from_iter(variant.players().iter().map(agent)),
    );
    Runner::new(variant).max_turns(1).play_recorded(
        &mut trial,
        &mut agents,
        game.len() as u64,
        &mut (),
    );
    let own = trial.orders_at(0).into_iter().flatten().filter(|&(seat, _)| seat == power);
    Vec::from_iter(own.flat_map(|(_, orders)| orders).map(|written| &*written.typed)).join("\n")
}

fn board(game: &Record) -> Value {
    let (variant, map, position) = (game.rules(), game.rules().map(), game.state());
    let (mut menu, powers) = (OrderGenerator::new(variant), || {
        variant.players().iter().filter(|_| game.end().is_none())
    });
    let legal = menu.of(position);
    let orders = powers()
        .flat_map(|power| legal.provinces(power))
        .flat_map(|&province| legal.list(province));
    let choices =
        orders.filter_map(|order| Some((map.write_order(order), clicks(variant, order)?)));
    let pending = |power: Power| {
        let followed = game
            .pending(power)
            .unwrap_or_default()
            .iter()
            .filter(|written| written.refused.is_none());
        Vec::from_iter(followed.filter_map(|written: &Written| written.order.clone()))
    };
    let desk = |power| {
        let advice = if pending(power).is_empty() { Vec::new() } else { game.advice(power) };
        json!({ "seat": seat_of(variant, power), "orders": pending(power), "advice": advice })
    };
    let mut request = json!(Answer::of(variant, position));
    let given = powers().map(|power| (variant.power_code(power), pending(power)));
    request["orders"] = given.filter(|(_, orders)| !orders.is_empty()).collect();
    json!({
        "step": game.len(),
        "choices": Vec::from_iter(choices),
        "desks": Value::from_iter(powers().filter(|&power| position.powers_to_order().contains(power)).map(desk)),
        "occupied": Vec::from_iter(position.units().map(|(_, unit)| map.code(unit.province()))),
        "lines": Vec::from_iter(game.cut_offs().iter().map(|line| sentence(line.reason()))),
        "request": request,
    })
}

/// What one picks to give an order: provinces, whose codes follow an `@`, and words.
fn clicks(variant: &Variant, order: Order) -> Option<Vec<String>> {
    let (map, unit) = (variant.map(), order.unit()?);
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
        Order::Disband { .. } => vec!["disband".into()],
        _ => vec![format!("build {}", map.write_unit(unit))],
    };
    Some([vec![at(unit.location())], rest].concat())
}
