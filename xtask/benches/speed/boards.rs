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

/// Too many copies for a branch predictor to learn, in a random sequence, each with its orders in another.
pub fn shuffled(boards: &[Board]) -> Vec<Board> {
    let (mut picks, mut rng) = (
        Vec::from_iter(boards.iter().cycle().take(3200_usize.next_multiple_of(boards.len()))),
        Rng::seeded(1),
    );
    rng.shuffle(&mut picks);
    picks.into_iter().map(|board| board.shuffled(&mut rng)).collect()
}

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
    let [syria, petersburg] = ["SYR", "STP"].map(|code| map.province(code).context(code));
    let (syria, petersburg) = (syria?, petersburg?);
    let is_sea = |province| map.terrain(province) == Terrain::Sea;
    let mut linked = vec![syria];
    for index in 0.. {
        let Some(&here) = linked.get(index) else { break };
        let seas: Vec<_> = map
            .neighbours(here)
            .iter()
            .copied()
            .filter(|&sea| is_sea(sea) && !linked.contains(&sea))
            .collect();
        linked.extend(seas);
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
    dealt(variant, orders)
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
    dealt(variant, ring.iter().zip(ring.iter().cycle().skip(1)).map(step))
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
    let position = dealt(variant, fleets.chain(armies).map(|unit| Order::Hold { unit }))?.position;

    let mut menu = OrderGenerator::new(variant);
    let legal = menu.of(&position);
    let mut pick = |unit: Unit, wanted: &dyn Fn(&Order) -> bool| {
        let mut orders = legal.list(unit.province());
        orders.retain(wanted);
        (!orders.is_empty() && rng.below(3) > 0).then(|| orders[rng.below(orders.len())])
    };
    // The package walks an army whose convoy to a neighbour is not ordered, and the DATC does not.
    let is_move = |order: &Order| matches!(*order, Order::Move { unit, to, via_convoy } if !via_convoy || !map.destinations(unit).contains(&to));
    let is_mover =
        |unit: Unit| unit.kind() == UnitKind::Army || unit.province().index().is_multiple_of(3);
    let movers = position.units().filter(|&(_, unit)| is_mover(unit));
    let moves: Vec<_> =
        movers.filter_map(|(power, unit)| Some((power, pick(unit, &is_move)?))).collect();
    let is_made = |from: Province, there: Province| {
        moves.iter().any(|(_, order)| matches!(order, Order::Move { unit, to, .. } if (unit.province(), to.province()) == (from, there)))
    };
    let helps = |order: &Order| match *order {
        Order::Convoy { from, to, .. } => is_made(from, to),
        Order::SupportMove { supported, to, .. } => is_made(supported.province(), to.province()),
        _ => false,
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

/// The board on which these orders' units are dealt round the powers.
fn dealt(variant: &Variant, orders: impl Iterator<Item = Order>) -> Result<Board> {
    let orders: Vec<(Power, Order)> = variant.powers().cycle().zip(orders).collect();
    let mut board = PositionBuilder::new(variant, variant.start().phase());
    for &(power, order) in &orders {
        board.unit(power, order.unit().context("a waiver")?)?;
    }
    Ok(Board { position: board.build()?, orders: orders.into_iter().collect(), recorded: None })
}
