//! Our legal orders, as godip's tree of options.

use std::collections::BTreeMap;

use serde::Serialize;

use super::GodipService;
use super::names::unit_type;
use crate::rules::Board;
use crate::{Location, Order, OrderGenerator, PhaseKind, Position};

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
    /// Adds a path. Each step is a kind and a value.
    fn insert(&mut self, steps: impl IntoIterator<Item = (&'static str, &'a str)>) {
        let mut tree = self;
        for (kind, value) in steps {
            let new = || Branch { r#type: kind, next: Tree::default(), filter: None };
            tree = &mut tree.0.entry(value).or_insert_with(new).next;
        }
    }
}

pub(super) fn of<'a>(
    service: &'a GodipService,
    position: &Position,
) -> BTreeMap<&'a str, Tree<'a>> {
    let mut generator = OrderGenerator::new(&service.variant);
    let legal = generator.of(position);
    let mut trees = BTreeMap::new();
    for power in service.variant.players().iter() {
        let mut tree = Tree::default();
        for &province in legal.provinces(power) {
            for order in legal.list(province) {
                add(service, position, order, &mut tree);
            }
        }
        if position.phase().kind() == PhaseKind::Adjustment {
            let surplus = position.surplus(power);
            let verb = if surplus > 0 { "Build" } else { "Disband" };
            for branch in tree.0.values_mut() {
                branch.filter = Some(format!("MAX:{verb}:{}", surplus.abs() - 1));
            }
        }
        trees.insert(service.variant.power_name(power), tree);
    }
    trees
}

fn add<'a>(service: &'a GodipService, position: &Position, order: Order, tree: &mut Tree<'a>) {
    let map = service.variant.map();
    let names = &service.names;
    let Some(unit) = order.unit() else { return };
    let province = ("Province", names.id(unit.province()));
    let source = ("SrcProvince", names.id(unit.location()));
    let mut offer = |verb, places: &[Location]| {
        let places = places.iter().map(|&place| ("Province", names.id(place)));
        tree.insert([province, ("OrderType", verb), source].into_iter().chain(places));
    };
    match order {
        Order::Hold { .. } => offer("Hold", &[]),
        Order::Disband { .. } => offer("Disband", &[]),
        Order::Retreat { to, .. } | Order::Move { to, via_convoy: false, .. } => {
            offer("Move", &[to]);
        }
        Order::Move { to, via_convoy: true, .. } => {
            offer("Move", &[to]);
            offer("MoveViaConvoy", &[to]);
        }
        Order::SupportHold { supported, .. } => offer("Support", &[supported.province().into(); 2]),
        Order::SupportMove { supported, to, .. } => {
            // godip takes a support from a fleet that the convoy needs, but does not offer it.
            let from = supported.province();
            let to = to.province();
            let fleets = || Board::new(&service.variant, position).fleets();
            let is_needed = !map.reach(supported, to).any()
                && map.seas().contains(unit.province())
                && !map.seas().link_without(unit.province(), from, to, &fleets());
            if !is_needed {
                offer("Support", &[from.into(), to.into()]);
            }
        }
        Order::Convoy { from, to, .. } => offer("Convoy", &[from.into(), to.into()]),
        Order::Build { .. } => {
            // godip lists a centre with coasts once for each coast, and offers an army under each.
            let mut sites: Vec<_> = map.coasts(unit.province()).collect();
            if sites.is_empty() || unit.is_fleet() {
                sites = vec![unit.location()];
            }
            for site in sites {
                tree.insert([
                    ("Province", names.id(site)),
                    ("OrderType", "Build"),
                    ("UnitType", unit_type(unit.kind())),
                    source,
                ]);
            }
        }
        // godip has no words for these.
        Order::Waive | Order::Transform { .. } => {}
    }
}
