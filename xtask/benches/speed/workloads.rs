//! Each workload is checked, and then timed beside the Python package.

use std::collections::BTreeSet;
use std::hint::black_box;

use anyhow::{Context, Result, ensure};
use boardjudge_diplomacy::{
    Event, Judge, OrderGenerator, Orders, PhaseKind, Resolver, Rng, Variant,
};
use boardjudge_monopoly::{Edition, Greedy};
use serde_json::{Value, json};

use crate::boards::{self, Board, ByPower};
use crate::counts;
use crate::harness::{Harness, Row};
use crate::monopoly::{self, Activity, Buyer};
use crate::work::{Bench, LAST_YEAR};

/// Our seconds for an item, the package's, and what was checked.
pub struct Timed {
    pub ours: f64,
    pub package: f64,
    pub check: String,
}

impl Timed {
    pub fn row(&self, name: &str) -> Row {
        Row::faster(name, self.ours, "package", self.package, self.check.clone())
    }
}

fn by_name(variant: &Variant, boards: &[Board]) -> Value {
    boards.iter().map(|board| board.by_name(variant)).collect()
}

pub fn resolve(
    harness: &mut Harness,
    variant: &Variant,
    name: &str,
    boards: &[Board],
) -> Result<Timed> {
    let mut bench = Bench::new(variant);
    let shuffled = boards::shuffled(boards);
    let package = harness.package::<Vec<ByPower>>("resolve", by_name(variant, boards))?;
    // A dislodged unit is marked with a star.
    let fact = |mark: &str, (power, unit)| {
        format!("{} {mark}{}", variant.power_code(power), variant.map().write_unit(unit))
    };
    let differs = |(board, theirs): &(&Board, &ByPower)| {
        let ours: BTreeSet<_> = bench.resolve(board).units().map(|unit| fact("", unit)).collect();
        ours != facts(theirs).into_iter().filter(|unit| !unit.contains('*')).collect()
    };
    let differing = boards.iter().zip(&package.results).filter(differs).count();

    let mut reference = Judge::new(&variant.clone().with_resolver(Resolver::Reference));
    for board in &shuffled {
        let next = bench.resolve(board);
        let mut expected = board.position.clone();
        let mut events = Vec::new();
        reference.play(&mut expected, &board.orders, &mut events);
        ensure!(*next == expected, "{name}: the resolvers differ on {}", board.by_name(variant));
        let Some(recorded) = &board.recorded else { continue };
        let mut ours: BTreeSet<_> = next.units().map(|unit| fact("", unit)).collect();
        ours.extend(next.dislodged().map(|unit| fact("*", unit)));
        // The record also lists the dislodged units that have nowhere to go.
        for event in events {
            if let Event::Dislodged { power, unit, cause, .. } = event
                && cause.destroyed
            {
                ours.insert(fact("*", (power, unit)));
            }
        }
        ensure!(
            facts(recorded) == ours,
            "{name}: the record differs on {}",
            board.by_name(variant)
        );
    }

    let ours = harness.time(name, shuffled.len(), || _ = bench.resolve_all(&shuffled))?;
    let oracle = if boards[0].recorded.is_some() { "the record" } else { "the reference resolver" };
    let check =
        format!("{0} of {0} match {oracle}; the package differs on {differing}", boards.len());
    Ok(Timed { ours, package: package.seconds, check })
}

fn facts(units: &ByPower) -> BTreeSet<String> {
    units
        .iter()
        .flat_map(|(power, units)| units.iter().map(move |unit| format!("{power} {unit}")))
        .collect()
}

pub fn list(
    harness: &mut Harness,
    variant: &Variant,
    name: &str,
    boards: &[Board],
) -> Result<Timed> {
    let mut bench = Bench::new(variant);
    let mut judge = Judge::new(variant);
    let package = harness.package::<Vec<BTreeSet<String>>>("list", by_name(variant, boards))?;
    let mut total = 0;
    let mut only_ours = 0;
    let mut only_theirs = 0;
    for (board, theirs) in boards.iter().zip(&package.results) {
        let orders = bench.list(board);
        for &order in orders {
            let owner = order.unit().and_then(|unit| board.position.occupant(unit.province()));
            let mut alone = Orders::new();
            alone.push(owner.context("an order for no unit")?.0, order);
            let accepted = judge.validate(&board.position, &alone).accepted();
            ensure!(accepted.orders() == [order], "{name}: {order:?} is not legal");
        }
        let ours: BTreeSet<_> =
            orders.iter().map(|&order| variant.map().write_order(order)).collect();
        total += orders.len();
        only_ours += ours.difference(theirs).count();
        only_theirs += theirs.difference(&ours).count();
    }

    let shuffled = if boards.len() > 1 { boards::shuffled(boards) } else { boards.to_vec() };
    let ours = harness.time(name, shuffled.len(), || _ = bench.list_all(&shuffled))?;
    let check =
        format!("{total} orders validate; the package lacks {only_ours} and adds {only_theirs}");
    Ok(Timed { ours, package: package.seconds, check })
}

pub fn playout(harness: &mut Harness, variant: &Variant) -> Result<Timed> {
    const GAMES: u64 = 400;
    let mut bench = Bench::new(variant);
    let package = harness.package::<f64>("playout", json!(LAST_YEAR))?;
    let (phases, refused) = bench.playouts(GAMES);
    ensure!(refused == 0, "{refused} sampled orders were refused");
    let ours = harness.time("C", phases, || _ = black_box(bench.playouts(GAMES)))?;
    let check = format!(
        "no order refused; {:.1} phases a game, and the package {:.1}",
        phases as f64 / GAMES as f64,
        package.results
    );
    Ok(Timed { ours, package: package.seconds, check })
}

/// One new copy of a position.
pub fn copy(harness: &mut Harness, variant: &Variant, boards: &[Board]) -> Result<Timed> {
    let package = harness.package::<Vec<()>>("copy", by_name(variant, boards))?;
    for Board { position, .. } in boards {
        ensure!(variant.setup(&position.clone()) == variant.setup(position), "a copy differs");
    }
    let ours = harness.time("D", boards.len(), || {
        for board in boards {
            drop(black_box(board.position.clone()));
        }
    })?;
    Ok(Timed { ours, package: package.seconds, check: "each copy equals its original".into() })
}

/// The seconds that one order takes to judge, over the movement phases of random games.
pub fn time_per_order(harness: &mut Harness, variant: &Variant) -> Result<f64> {
    const ORDERS: usize = 100_000;
    let mut judge = Judge::new(variant);
    let mut generator = OrderGenerator::new(variant);
    let mut rng = Rng::seeded(1);
    let mut position = variant.start().clone();
    let mut boards = Vec::new();
    let mut count = 0;
    while count < ORDERS {
        let before = position.clone();
        let mut orders = Orders::new();
        generator.sample(&position, variant.players(), &mut rng, &mut orders);
        let verdicts = judge.play(&mut position, &orders, &mut ());
        ensure!(verdicts.refused().is_empty(), "a sampled order was refused");
        if before.phase().kind() == PhaseKind::Movement {
            count += orders.orders().len();
            boards.push(Board { position: before, orders, recorded: None });
        }
        if position.phase().year() >= variant.start().phase().year() + 10 {
            position.clone_from(variant.start());
        }
    }
    let mut bench = Bench::new(variant);
    harness.time(&format!("F {}", variant.name()), count, || _ = bench.resolve_all(&boards))
}

pub fn monopoly(harness: &mut Harness) -> Result<Row> {
    let edition = Edition::us().with_player_count(4)?;
    let mut activity = Activity::default();
    let (turns, wins) = monopoly::play::<Greedy>(&edition, &mut activity);
    let [length, won, builds, trades] = [turns, wins, activity.builds, activity.trades]
        .map(|count| count as f64 / monopoly::GAMES as f64);
    ensure!(won >= 0.9 && builds >= 40.0 && trades >= 2.0, "the greedy players do not really play");
    let seconds = harness.time("Monopoly", turns, || {
        assert_eq!(monopoly::play::<Greedy>(&edition, &mut ()), (turns, wins));
    })?;
    let check = format!(
        "{:.1}% won; {length:.0} turns, {builds:.1} builds and {trades:.1} trades a game",
        100.0 * won
    );
    Ok(Row::counted("Monopoly, a turn", seconds, counts::instructions("Monopoly")?, check)
        .at_most(1400.0, 800.0))
}

pub fn monopoly_buyers(harness: &mut Harness) -> Result<Row> {
    let edition = Edition::us().with_player_count(4)?;
    let mut activity = Activity::default();
    let (turns, wins) = monopoly::play::<Buyer>(&edition, &mut activity);
    let [length, purchases] =
        [turns, activity.purchases].map(|count| count as f64 / monopoly::GAMES as f64);
    ensure!(purchases >= 25.0, "the buyers do not buy up the board");
    let seconds = harness.time("Buyers", turns, || {
        assert_eq!(monopoly::play::<Buyer>(&edition, &mut ()), (turns, wins));
    })?;
    let check = format!("{length:.0} turns and {purchases:.1} purchases a game");
    Ok(Row::counted("Monopoly, a turn of buyers", seconds, counts::instructions("Buyers")?, check)
        .at_most(500.0, 230.0))
}
