//! What the indexes of the arrays stand for: powers, places, kinds of unit and actions.

use anyhow::{Context, Result, bail, ensure};
use boardjudge_diplomacy::{Order, Power, Province, Unit, UnitKind, Variant};
use boardjudge_kernel::Seats;
use boardjudge_kernel::text::{excerpt, listing};

use crate::batch::Encoding;

/// An army, and a fleet in a province without named coasts. Fleets on those coasts follow.
const PLAIN_KINDS: [&str; 2] = ["army", "fleet"];

pub struct Axes {
    pub encoding: Encoding,
}

impl Axes {
    pub fn of(variant: &Variant) -> Result<Axes> {
        let encoding = Encoding::of(variant).context("plans are written in a batch's actions")?;
        Ok(Axes { encoding })
    }

    pub fn variant(&self) -> &Variant {
        &self.encoding.variant
    }

    pub fn places(&self) -> usize {
        self.encoding.vocabulary.provinces.len()
    }

    #[inline]
    pub fn slot(&self, province: Province) -> usize {
        self.encoding.vocabulary.slot(province)
    }

    pub fn kinds(&self) -> usize {
        PLAIN_KINDS.len() + self.encoding.max_coasts
    }

    pub fn kind_names(&self) -> Vec<String> {
        let on_coasts = (1..=self.encoding.max_coasts).map(|coast| format!("fleet coast {coast}"));
        PLAIN_KINDS.map(String::from).into_iter().chain(on_coasts).collect()
    }

    #[inline]
    pub fn kind(&self, unit: Unit) -> usize {
        if unit.location().is_coast()
            && let Some(coast) = self.encoding.coast(unit)
        {
            return PLAIN_KINDS.len() + coast;
        }
        usize::from(unit.kind() == UnitKind::Fleet)
    }

    /// The power of this name, which must be one that plays.
    pub fn power(&self, name: &str) -> Result<Power> {
        let variant = self.variant();
        let players = variant.players();
        variant.power(name).filter(|&power| players.contains(power)).with_context(|| {
            let names: Vec<_> = players.iter().map(|power| variant.power_code(power)).collect();
            let names = listing(&names, "and");
            format!("no power that plays is called {:?}; there are {names}", excerpt(name))
        })
    }

    pub fn powers(&self, names: &[String]) -> Result<Seats> {
        ensure!(!names.is_empty(), "a side needs at least one power");
        names.iter().map(|name| self.power(name)).collect()
    }

    /// Calls `visit` with the province and the order of each of a plan's actions, other than 0.
    #[inline]
    pub fn read_actions(&self, plan: &[i64], mut visit: impl FnMut(Province, Order)) -> Result<()> {
        let vocabulary = &self.encoding.vocabulary;
        for (slot, &action) in plan.iter().enumerate().filter(|&(_, &action)| action != 0) {
            let province = vocabulary.provinces[slot];
            let menu = &vocabulary.orders[slot];
            let Some(&order) = usize::try_from(action).ok().and_then(|it| menu.get(it - 1)) else {
                let code = self.variant().map().code(province);
                let last = menu.len();
                bail!("the action for place {slot} ({code}) is {action}, and not from 0 to {last}");
            };
            visit(province, order);
        }
        Ok(())
    }

    /// Puts an order into a plan. A waiver is the default, and so has no action of its own.
    pub fn write_action(&self, order: Order, plan: &mut [i32]) -> Result<()> {
        if order != Order::Waive {
            let found = self.encoding.vocabulary.action(order);
            let (slot, action) = found.with_context(|| {
                format!("no action stands for {}", self.variant().map().write_order(order))
            })?;
            plan[slot] = action;
        }
        Ok(())
    }
}
