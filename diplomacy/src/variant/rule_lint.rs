//! Likely mistakes in a variant's special rules: parts that can never apply.

use boardjudge_kernel::variant::Sources;

use super::condition::{Condition, OrderKind};
use super::file::VariantFile;
use super::load::listed;
use super::{Variant, check_site};
use crate::{Map, Order, PhaseKind, Refusal, Unit, UnitKind};

/// The entries of the file line up with the variant's rules only if all of them could be read.
pub(super) fn check(variant: &Variant, file: &VariantFile, sources: &Sources) {
    if !sources.is_faultless() {
        return;
    }
    let special = &variant.data.special;
    let key = |key| sources.find_key(key).unwrap_or(&file.name);
    let mut conditions: Vec<(&Condition, &str)> = Vec::new();
    for (site, entry) in special.winter.sites.iter().zip(&file.sites) {
        conditions.push((&site.when, &entry.rule));
    }
    for (supply, entry) in special.winter.supply.iter().zip(&file.supply) {
        conditions.push((&supply.when, &entry.rule));
    }
    for (rule, entry) in special.winter.ownership.iter().zip(&file.ownership) {
        conditions.extend([(&rule.when, &*entry.rule), (&rule.owner, &*entry.rule)]);
    }
    for (modifier, entry) in special.modifiers.iter().zip(&file.strength) {
        conditions.push((&modifier.when, &entry.rule));
    }
    for way in &variant.data.victory.0 {
        conditions.extend(way.when.as_ref().map(|when| (when, key("victory"))));
    }
    conditions.extend(special.transform.as_ref().map(|when| (when, key("transform"))));
    for (condition, place) in conditions {
        if let Some(why) = condition.why_inapplicable(variant) {
            let what = format!("has a part that can never apply: {why}");
            sources.fault(place, what, "correct that part, or take it out");
        }
    }

    for (site, entry) in special.winter.sites.iter().zip(&file.sites) {
        check_kinds(&site.when, &[OrderKind::Build], &entry.rule, sources);
    }
    for (modifier, entry) in special.modifiers.iter().zip(&file.strength) {
        check_kinds(&modifier.when, &[OrderKind::Move, OrderKind::Retreat], &entry.rule, sources);
    }

    let texts = file.powers.iter().flat_map(|power| listed(&power.orders));
    for (&(_, order), text) in special.standing_orders.iter().zip(texts) {
        if !is_possible(variant.map(), order) {
            sources.fault(text, "can never be given on this map", "check the unit and its borders");
        }
    }
    check_default_builds(variant, file, sources);
    if let Some(winter) = special.winter.homes_fixed_after
        && let Some(name) = &file.homes_fixed_after
        && (winter < variant.start().phase()
            || !variant.calendar().has(winter, variant.start().phase()))
    {
        sources.fault(name, "is no winter of this game", "name one that is played");
    }
}

/// A rule that is only ever asked about some kinds of order must name no other.
fn check_kinds(condition: &Condition, kinds: &[OrderKind], rule: &str, sources: &Sources) {
    let other = condition.find_part(&|part| {
        if let Condition::Order(kind) = *part {
            Some(kind).filter(|it| !kinds.contains(it))
        } else {
            None
        }
    });
    if let Some(kind) = other {
        let what = format!("has a part that can never apply: such a rule is about no `{kind:?}`");
        sources.fault(rule, what, "correct that part, or take it out");
    }
}

/// A power's default builds must be ones that it could order in the opening winter.
fn check_default_builds(variant: &Variant, file: &VariantFile, sources: &Sources) {
    let start = variant.start();
    for (power, entry) in variant.powers().zip(&file.powers) {
        let mut sites = Vec::new();
        for (unit, name) in variant.default_builds(power).zip(listed(&entry.default_builds)) {
            let is_due = start.phase().kind() == PhaseKind::Adjustment
                && (sites.len() as isize) < variant.surplus(start, power);
            let why = match check_site(variant, start, power, unit.province()) {
                _ if !is_due => Some(Refusal::NoBuildDue.to_string()),
                Err(refusal) => Some(refusal.to_string()),
                _ if sites.contains(&unit.province()) => Some(Refusal::AlreadyOrdered.to_string()),
                _ if !variant.map().admits(unit) => Some("no such unit can stand there".to_owned()),
                _ => variant
                    .forbidding_rule(start, start.phase(), power, Order::Build { unit })
                    .map(str::to_owned),
            };
            sites.push(unit.province());
            if let Some(why) = why {
                let what = format!("cannot be built in the first phase: {why}");
                sources.fault(name, what, "correct it, or take it out of `default_builds`");
            }
        }
    }
}

/// Whether the unit can stand where it is said to, and borders what it must.
fn is_possible(map: &Map, order: Order) -> bool {
    let borders = |unit: Unit, to| map.reach(unit, to).any();
    order.unit().is_some_and(|unit| map.admits(unit))
        && match order {
            Order::Move { unit, to, .. } => {
                borders(unit, to.province())
                    || (unit.kind() == UnitKind::Army && map.is_shore(to.province()))
            }
            Order::SupportHold { unit, supported } => borders(unit, supported.province()),
            Order::SupportMove { unit, to, .. } => borders(unit, to.province()),
            Order::Convoy { unit, .. } => map.seas().contains(unit.province()),
            Order::Hold { .. }
            | Order::Transform { .. }
            | Order::Retreat { .. }
            | Order::Disband { .. }
            | Order::Build { .. }
            | Order::Waive => true,
        }
}
