//! The workloads, through the public API. Each is checked by the same code that is timed.

use std::collections::BTreeSet;
use std::hint::black_box;

use anyhow::{Result, ensure};
use boardjudge_diplomacy::{
    Event, Judge, Menu, Order, Orders, PhaseKind, Position, Resolver, Rng, Variant,
};
use serde_json::json;

use crate::boards::{Board, ByPower};
use crate::harness::{Harness, Row};

const LAST_YEAR: u32 = 1910;

/// From a position and typed orders to the next position: a copy, validation and the phase.
pub fn resolve(
    harness: &mut Harness,
    variant: &Variant,
    name: &str,
    boards: &[Board],
) -> Result<Row> {
    let (mut judge, mut next) = (Judge::new(variant), variant.start().clone());
    let mut play = |board: &Board, next: &mut Position| {
        next.clone_from(&board.position);
        judge.play(next, &board.orders, &mut ());
    };
    let peer = harness.peer::<Vec<ByPower>>(
        "resolve",
        json!(boards.iter().map(|board| board.by_name(variant)).collect::<Vec<_>>()),
    )?;

    let mut peer_differs = 0;
    for (board, peer) in boards.iter().zip(&peer.results) {
        play(board, &mut next);
        let (mut reference, mut events) = (board.position.clone(), Vec::new());
        Judge::new(&variant.clone().with_resolver(Resolver::Reference)).play(
            &mut reference,
            &board.orders,
            &mut events,
        );
        ensure!(next == reference, "{name}: the resolvers differ on {}", board.by_name(variant));

        let unit = |power, star, unit| {
            format!("{} {star}{}", variant.power_code(power), variant.map().write_unit(unit))
        };
        let standing: BTreeSet<_> =
            next.units().map(|(power, standing)| unit(power, "", standing)).collect();
        peer_differs +=
            usize::from(!facts(peer).iter().filter(|unit| !unit.contains('*')).eq(&standing));
        if let Some(recorded) = &board.recorded {
            // The record also lists the dislodged units that have nowhere to go.
            let destroyed = events.iter().filter_map(|event| match *event {
                Event::Dislodged { power, unit, cause, .. } if cause.destroyed => {
                    Some((power, unit))
                }
                _ => None,
            });
            let dislodged = next
                .dislodged()
                .chain(destroyed)
                .map(|(power, dislodged)| unit(power, "*", dislodged));
            ensure!(
                facts(recorded) == dislodged.chain(standing).collect(),
                "{name}: the record differs on {}",
                board.by_name(variant)
            );
        }
    }

    let seconds = harness.time(name, boards.len(), || {
        boards.iter().for_each(|board| play(board, black_box(&mut next)))
    })?;
    let oracle = if boards[0].recorded.is_some() { "the record" } else { "the reference resolver" };
    let check =
        format!("{0} of {0} match {oracle}; the package differs on {peer_differs}", boards.len());
    Ok(Row { name: name.to_owned(), seconds, peer_seconds: peer.seconds, check })
}

fn facts(units: &ByPower) -> BTreeSet<String> {
    units
        .iter()
        .flat_map(|(power, units)| units.iter().map(move |unit| format!("{power} {unit}")))
        .collect()
}

/// Every legal order of every unit, as a list. Nothing is kept from one position to the next.
pub fn list(harness: &mut Harness, variant: &Variant, name: &str, boards: &[Board]) -> Result<Row> {
    let (mut menu, mut orders) = (Menu::new(variant), Vec::new());
    let mut list = |position: &Position, orders: &mut Vec<Order>| {
        let legal = menu.of(position);
        orders.clear();
        variant
            .powers()
            .flat_map(|power| legal.provinces(power))
            .for_each(|&province| legal.list_into(province, orders));
    };
    let peer = harness.peer::<Vec<BTreeSet<String>>>(
        "list",
        json!(boards.iter().map(|board| board.by_name(variant)).collect::<Vec<_>>()),
    )?;

    let (mut judge, mut total, mut only_ours, mut only_theirs) = (Judge::new(variant), 0, 0, 0);
    for (board, theirs) in boards.iter().zip(&peer.results) {
        list(&board.position, &mut orders);
        for &order in &orders {
            let owner = order.unit().and_then(|unit| board.position.occupant(unit.province()));
            let alone = Orders::from_iter(owner.map(|(power, _)| (power, order)));
            ensure!(
                judge.validate(&board.position, &alone).accepted().orders() == [order],
                "{name}: {order:?} is not legal"
            );
        }
        let ours: BTreeSet<_> =
            orders.iter().map(|&order| variant.map().write_order(order)).collect();
        total += orders.len();
        only_ours += ours.difference(theirs).count();
        only_theirs += theirs.difference(&ours).count();
    }

    let seconds = harness.time(name, boards.len(), || {
        boards.iter().for_each(|board| list(&board.position, black_box(&mut orders)))
    })?;
    let check = format!(
        "all {total} orders validate; the package lacks {only_ours} and adds {only_theirs}"
    );
    Ok(Row { name: name.to_owned(), seconds, peer_seconds: peer.seconds, check })
}

/// Random games from the opening to the end of 1910, by the phase in which somebody has an order.
pub fn playout(harness: &mut Harness, variant: &Variant, name: &str) -> Result<Row> {
    const GAMES: u64 = 400;
    let (mut judge, mut menu, mut orders) =
        (Judge::new(variant), Menu::new(variant), Orders::new());
    let mut position = variant.start().clone();
    let mut play_all = || {
        let (mut phases, mut refused) = (0, 0);
        for seed in 0..GAMES {
            let mut rng = Rng::seeded(seed);
            position.clone_from(variant.start());
            while position.phase().year() <= LAST_YEAR && position.winner().is_none() {
                orders.clear();
                menu.sample(&position, position.powers_to_order(), &mut rng, &mut orders);
                refused += judge.play(&mut position, &orders, &mut ()).refused().len();
                judge.skip_idle(&mut position, &mut ());
                phases += 1;
            }
        }
        (phases, refused)
    };
    let peer = harness.peer::<f64>("playout", json!(LAST_YEAR))?;

    let (phases, refused) = play_all();
    ensure!(refused == 0, "{name}: {refused} sampled orders were refused");
    let seconds = harness.time(name, phases, || _ = black_box(play_all()))?;
    let check = format!(
        "no order refused; {:.1} phases a game, and the package {:.1}",
        phases as f64 / GAMES as f64,
        peer.results
    );
    Ok(Row { name: name.to_owned(), seconds, peer_seconds: peer.seconds, check })
}

/// One new copy of a position.
pub fn copy(harness: &mut Harness, variant: &Variant, name: &str, boards: &[Board]) -> Result<Row> {
    let peer = harness.peer::<Vec<()>>(
        "copy",
        json!(boards.iter().map(|board| board.by_name(variant)).collect::<Vec<_>>()),
    )?;
    ensure!(
        boards
            .iter()
            .all(|board| variant.setup(&board.position.clone()) == variant.setup(&board.position)),
        "a copy differs"
    );
    let seconds = harness.time(name, boards.len(), || {
        boards.iter().for_each(|board| drop(black_box(board.position.clone())))
    })?;
    Ok(Row {
        name: name.to_owned(),
        seconds,
        peer_seconds: peer.seconds,
        check: "each copy equals its original".to_owned(),
    })
}

/// As [`resolve`], but with each board in many sequences of its orders, and the boards in a random
/// sequence, so that the branch predictor cannot learn them.
pub fn resolve_shuffled(
    harness: &mut Harness,
    variant: &Variant,
    name: &str,
    boards: &[Board],
) -> Result<Row> {
    const COPIES: usize = 8;
    let mut rng = Rng::seeded(1);
    let mut picks: Vec<_> = boards.iter().cycle().take(boards.len() * COPIES).collect();
    rng.shuffle(&mut picks);
    resolve(
        harness,
        variant,
        name,
        &picks.into_iter().map(|board| board.shuffled(&mut rng)).collect::<Vec<_>>(),
    )
}

/// The seconds that one order takes to judge, over the movement phases of random games.
pub fn time_per_order(harness: &mut Harness, variant: &Variant) -> Result<f64> {
    const ORDERS: usize = 100_000;
    let (mut judge, mut menu, mut rng) = (Judge::new(variant), Menu::new(variant), Rng::seeded(1));
    let (mut phases, mut count, mut position) = (Vec::new(), 0, variant.start().clone());
    while count < ORDERS {
        let (before, mut orders) = (position.clone(), Orders::new());
        menu.sample(&position, variant.players(), &mut rng, &mut orders);
        ensure!(
            judge.play(&mut position, &orders, &mut ()).refused().is_empty(),
            "a sampled order was refused"
        );
        if before.phase().kind() == PhaseKind::Movement {
            count += orders.orders().len();
            phases.push((before, orders));
        }
        if position.phase().year() >= variant.start().phase().year() + 10 {
            position.clone_from(variant.start());
        }
    }
    harness.time(&format!("F {}", variant.name()), count, || {
        for (before, orders) in &phases {
            position.clone_from(before);
            judge.play(black_box(&mut position), orders, &mut ());
        }
    })
}
