//! The positions that are timed: real ones, and the stress boards.

use std::{collections::BTreeMap, rc::Rc};

use anyhow::{Context, Result};
use boardjudge_diplomacy::{
    Order, OrderGenerator, Orders, Position, PositionBuilder, Power, Province, Rng, Setup, Terrain,
    Unit, UnitKind, Variant,
};
use serde::Deserialize;
use serde_json::{Value, json};

pub type ByPower = BTreeMap<String, Vec<String>>;

#[derive(Clone)]
pub struct Board {
    pub position: Position,
    pub orders: Orders,
    /// The units after the phase, if there is a record of them.
    pub recorded: Option<Rc<ByPower>>,
}

impl Board {
    /// The board as the peer's script takes it.
    pub fn by_name(&self, variant: &Variant) -> Value {
        let texts = |orders: &[Order]| {
            orders.iter().map(|&order| variant.map().write_order(order)).collect()
        };
        let orders: ByPower = self
            .orders
            .by_seat()
            .map(|(power, orders)| (variant.power_code(power), texts(orders)))
            .collect();
        let mut board = json!(variant.setup(&self.position));
        board["orders"] = json!(orders);
        board
    }

    /// The same board with the powers, and each power's orders, in another sequence.
    fn shuffled(&self, rng: &mut Rng) -> Board {
        let mut orders: Vec<_> = self.orders.iter().map(|(power, &order)| (power, order)).collect();
        rng.shuffle(&mut orders);
        Board {
            position: self.position.clone(),
            orders: orders.into_iter().collect(),
            recorded: self.recorded.clone(),
        }
    }
}

/// More copies of the boards than a branch predictor can learn. The copies are shuffled, and so are
/// the orders of each.
pub fn shuffled(boards: &[Board]) -> Vec<Board> {
    const COPIES: usize = 3200;
    let mut picks: Vec<_> =
        boards.iter().cycle().take(COPIES.next_multiple_of(boards.len())).collect();
    let mut rng = Rng::seeded(1);
    rng.shuffle(&mut picks);
    picks.into_iter().map(|board| board.shuffled(&mut rng)).collect()
}

/// Reads the corpus's movement phases, one on each line.
pub fn real(variant: &Variant, text: &str) -> Result<Vec<Board>> {
    #[derive(Deserialize)]
    struct Line {
        phase: String,
        units: ByPower,
        centers: ByPower,
        orders: ByPower,
        next_units: ByPower,
    }
    let board = |line: &str| {
        let Line { phase, units, centers, orders, next_units } = serde_json::from_str(line)?;
        let setup: Setup =
            serde_json::from_value(json!({ "phase": phase, "units": units, "centers": centers }))?;
        let typed = |power: &str, text: &str| {
            variant.power(power).zip(variant.map().parse_order(text)).context(text.to_owned())
        };
        let orders =
            orders.iter().flat_map(|(power, texts)| texts.iter().map(|text| typed(power, text)));
        Ok(Board {
            position: variant.position(&setup)?,
            orders: orders.collect::<Result<_>>()?,
            recorded: Some(Rc::new(next_units)),
        })
    };
    text.lines().map(board).collect()
}

/// A fleet in every sea and an army on every coast but Syria's. All fleets that can be linked to
/// Syria convoy the army in St Petersburg there. In E1 it alone moves, and in E2 every army beside
/// those seas tries to.
pub fn flooded(variant: &Variant, every_army: bool) -> Result<Board> {
    let map = variant.map();
    let syria = map.province("SYR").context("no Syria")?;
    let petersburg = map.province("STP").context("no St Petersburg")?;
    let is_sea = |province| map.terrain(province) == Terrain::Sea;
    let mut linked = vec![syria];
    for index in 0.. {
        let Some(&here) = linked.get(index) else { break };
        for &sea in map.neighbours(here) {
            if is_sea(sea) && !linked.contains(&sea) {
                linked.push(sea);
            }
        }
    }

    let orders = map.provinces().filter(|&province| province != syria).filter_map(|province| {
        let unit =
            Unit::new(if is_sea(province) { UnitKind::Fleet } else { UnitKind::Army }, province);
        let is_beside = map.neighbours(province).iter().any(|sea| linked[1..].contains(sea));
        Some(match map.terrain(province) {
            Terrain::Sea if linked.contains(&province) => {
                Order::Convoy { unit, from: petersburg, to: syria }
            }
            Terrain::Coastal if province == petersburg || (every_army && is_beside) => {
                let via_convoy = !map.destinations(unit).contains(&syria.into());
                Order::Move { unit, to: syria.into(), via_convoy }
            }
            Terrain::Inland => return None,
            _ => Order::Hold { unit },
        })
    });
    board_for(variant, orders)
}

/// E3: 34 armies that move in one ring.
pub fn ring(variant: &Variant) -> Result<Board> {
    const RING: &str = "PAR PIC BEL HOL KIE BER PRU LVN STP MOS SEV ARM ANK CON BUL GRE ALB SER RUM UKR WAR SIL \
                        BOH GAL BUD VIE TRI TYR VEN PIE MAR SPA GAS BRE";
    let ring: Vec<_> = RING
        .split_whitespace()
        .map(|code| variant.map().province(code).context(code))
        .collect::<Result<_>>()?;
    let step = |(&from, &to): (&Province, &Province)| Order::Move {
        unit: Unit::new(UnitKind::Army, from),
        to: to.into(),
        via_convoy: false,
    };
    board_for(variant, ring.iter().zip(ring.iter().cycle().skip(1)).map(step))
}

/// E4: 34 units, 15 of them fleets at sea, whose supports and convoys match the moves.
pub fn random(variant: &Variant, rng: &mut Rng) -> Result<Board> {
    let map = variant.map();
    let mut provinces: Vec<_> = map.provinces().collect();
    rng.shuffle(&mut provinces);
    let (seas, land): (Vec<_>, Vec<_>) =
        provinces.into_iter().partition(|&province| map.terrain(province) == Terrain::Sea);
    let fleets = seas[..15].iter().map(|&sea| Unit::new(UnitKind::Fleet, sea));
    let armies = land[..19].iter().map(|&province| Unit::new(UnitKind::Army, province));
    let position =
        board_for(variant, fleets.chain(armies).map(|unit| Order::Hold { unit }))?.position;

    let mut generator = OrderGenerator::new(variant);
    let legal = generator.of(&position);
    let mut pick = |unit: Unit, wanted: &dyn Fn(&Order) -> bool| {
        let mut orders = legal.list(unit.province());
        orders.retain(wanted);
        (!orders.is_empty() && rng.below(3) > 0).then(|| orders[rng.below(orders.len())])
    };
    // No convoys to a neighbour: if no fleet is ordered to carry it, the package moves the army by
    // land, and the DATC does not.
    let is_move = |order: &Order| {
        let Order::Move { unit, to, via_convoy } = *order else { return false };
        !via_convoy || !map.destinations(unit).contains(&to)
    };
    let is_mover =
        |unit: Unit| unit.kind() == UnitKind::Army || unit.province().index().is_multiple_of(3);
    let movers = position.units().filter(|&(_, unit)| is_mover(unit));
    let moves: Vec<_> =
        movers.filter_map(|(power, unit)| Some((power, pick(unit, &is_move)?))).collect();
    let is_made = |from: Province, there: Province| {
        moves.iter().any(|(_, order)| {
            let Order::Move { unit, to, .. } = order else { return false };
            unit.province() == from && to.province() == there
        })
    };
    let helps = |order: &Order| match *order {
        Order::Convoy { from, to, .. } => is_made(from, to),
        Order::SupportMove { supported, to, .. } => is_made(supported.province(), to.province()),
        Order::Hold { .. }
        | Order::Move { .. }
        | Order::SupportHold { .. }
        | Order::Transform { .. }
        | Order::Retreat { .. }
        | Order::Disband { .. }
        | Order::Build { .. }
        | Order::Waive => false,
    };
    let others = position
        .units()
        .filter(|&(_, unit)| moves.iter().all(|(_, order)| order.unit() != Some(unit)));
    let help: Vec<_> =
        others.filter_map(|(power, unit)| Some((power, pick(unit, &helps)?))).collect();
    Ok(Board {
        orders: moves.iter().chain(&help).copied().collect(),
        position: position.clone(),
        recorded: None,
    })
}

/// A board with these orders and their units. The units are given to the powers in turn.
fn board_for(variant: &Variant, orders: impl Iterator<Item = Order>) -> Result<Board> {
    let orders: Vec<(Power, Order)> = variant.powers().cycle().zip(orders).collect();
    let mut board = PositionBuilder::new(variant, variant.start().phase());
    for &(power, order) in &orders {
        board.unit(power, order.unit().context("a waiver")?)?;
    }
    Ok(Board { position: board.build()?, orders: orders.into_iter().collect(), recorded: None })
}
