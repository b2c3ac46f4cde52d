//! Our legal orders, as godip's tree of options.

use std::collections::BTreeMap;

use serde::Serialize;

use super::GodipService;
use super::names::unit_type;
use crate::rules::Board;
use crate::{Location, Order, OrderGenerator, PhaseKind, Position, Power};

#[derive(Default, Serialize)]
pub(super) struct Tree<'a>(BTreeMap<&'a str, Branch<'a>>);

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct Branch<'a> {
    r#type: &'static str,
    next: Tree<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    filter: Option<String>,
}

impl<'a> Tree<'a> {
    /// Each step is a kind and a value.
    fn grow(&mut self, steps: impl IntoIterator<Item = (&'static str, &'a str)>) {
        steps.into_iter().fold(self, |tree, (kind, value)| {
            let new = || Branch { r#type: kind, next: Tree::default(), filter: None };
            &mut tree.0.entry(value).or_insert_with(new).next
        });
    }
}

pub(super) fn of<'a>(desk: &'a GodipService, position: &Position) -> BTreeMap<&'a str, Tree<'a>> {
    let mut menu = OrderGenerator::new(&desk.variant);
    let legal = menu.of(position);
    let tree = |power: Power| {
        let mut tree = Tree::default();
        for order in legal.provinces(power).iter().flat_map(|&province| legal.list(province)) {
            add(desk, position, order, &mut tree);
        }
        if position.phase().kind() == PhaseKind::Adjustment {
            let surplus = position.surplus(power);
            let filter = format!(
                "MAX:{}:{}",
                if surplus > 0 { "Build" } else { "Disband" },
                surplus.abs() - 1
            );
            tree.0.values_mut().for_each(|branch| branch.filter = Some(filter.clone()));
        }
        (desk.variant.power_name(power), tree)
    };
    desk.variant.players().iter().map(tree).collect()
}

fn add<'a>(desk: &'a GodipService, position: &Position, order: Order, tree: &mut Tree<'a>) {
    let (map, names) = (desk.variant.map(), &desk.names);
    let Some(unit) = order.unit() else { return };
    let (province, source) =
        (("Province", names.id(unit.province())), ("SrcProvince", names.id(unit.location())));
    let mut offer = |verb, places: &[Location]| {
        let places = places.iter().map(|&place| ("Province", names.id(place)));
        tree.grow([province, ("OrderType", verb), source].into_iter().chain(places));
    };
    match order {
        Order::Hold { .. } => offer("Hold", &[]),
        Order::Disband { .. } => offer("Disband", &[]),
        Order::Retreat { to, .. } | Order::Move { to, via_convoy: false, .. } => {
            offer("Move", &[to])
        }
        Order::Move { to, .. } => {
            ["Move", "MoveViaConvoy"].into_iter().for_each(|verb| offer(verb, &[to]))
        }
        Order::SupportHold { supported, .. } => offer("Support", &[supported.province().into(); 2]),
        Order::SupportMove { supported, to, .. } => {
            // godip takes a support from a fleet that the convoy needs, but does not offer it.
            let (from, to, seas) = (supported.province(), to.province(), map.seas());
            let is_needed = !map.reach(supported, to).any()
                && seas.contains(unit.province())
                && !seas.link_without(
                    unit.province(),
                    from,
                    to,
                    &Board::new(&desk.variant, position).fleets(),
                );
            if !is_needed {
                offer("Support", &[from.into(), to.into()]);
            }
        }
        Order::Convoy { from, to, .. } => offer("Convoy", &[from.into(), to.into()]),
        Order::Build { .. } => {
            // A centre with coasts is listed by each, and under each it takes an army.
            let coasts = Vec::from_iter(map.coasts(unit.province()).filter(|_| !unit.is_fleet()));
            for site in if coasts.is_empty() { vec![unit.location()] } else { coasts } {
                tree.grow([
                    ("Province", names.id(site)),
                    ("OrderType", "Build"),
                    ("UnitType", unit_type(unit.kind())),
                    source,
                ]);
            }
        }
        Order::Waive => {}
    }
}
