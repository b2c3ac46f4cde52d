//! Faults that do not stop a variant from being judged, but spoil it as a game.

use std::collections::HashSet;

use super::file::VariantFile;
use super::{BuildSites, Variant};
use crate::{PhaseKind, Province, Terrain, Unit, UnitKind};
use boardjudge_kernel::variant::Sources;

pub(super) fn check(variant: &Variant, file: &VariantFile, sources: &Sources) {
    let (map, start) = (variant.map(), variant.start());
    let reached = reachable(variant);
    // The loader has put the entries in the sequence of the ids.
    for &centre in map.centres().iter().filter(|&&centre| !reached.contains(&centre)) {
        sources.fault(
            &file.provinces[centre.index()].code,
            "is a centre that no unit can reach",
            "give it a border, or take away `centre`",
        );
    }
    // If some restriction could not be read, the entries no longer line up with them.
    if variant.data.restrictions.len() == file.restrictions.len() {
        for (restriction, entry) in variant.data.restrictions.iter().zip(&file.restrictions) {
            if let Some(why) = restriction.dead_letter(variant) {
                sources.fault(
                    &entry.rule,
                    format!("has a part that can never apply: {why}"),
                    "correct that part, or take it out",
                );
            }
        }
    }
    if variant.opening_builds() && start.phase().kind() != PhaseKind::Adjustment {
        sources.fault(
            &file.name,
            "has `opening_builds`, but does not begin in a winter",
            "give it a `first_phase` such as W1900A",
        );
    }
    let to_be_had = map
        .centres()
        .iter()
        .filter(|&&centre| reached.contains(&centre) || start.owner(centre).is_some())
        .count();
    if variant.centres_to_win() > to_be_had && variant.victory().shrinking_lead.is_none() {
        let message = format!(
            "is won with {} centres, but only {to_be_had} can be had",
            variant.centres_to_win()
        );
        sources.fault(
            &file.name,
            message,
            format!("lower it to `victory: (centres: {})`", to_be_had / 2 + 1),
        );
    } else if let Some(winner) = start.winner() {
        sources.fault(
            &file.name,
            format!("is won by {} before it begins", variant.power_name(winner)),
            "raise `victory`",
        );
    }
}

/// The provinces that some player's unit could ever get to, by moves, convoys and builds.
fn reachable(variant: &Variant) -> HashSet<Province> {
    let (map, start) = (variant.map(), variant.start());
    let mut waiting: Vec<Unit> = start
        .units()
        .filter(|&(power, _)| variant.players().contains(power))
        .map(|(_, unit)| unit)
        .collect();
    let is_site = |centre| {
        matches!(variant.build_sites(), BuildSites::AnyOwned)
            || map.home(centre).is_some()
            || !map.data(centre).builders.is_empty()
    };
    let owned =
        map.centres().iter().filter(|&&centre| is_site(centre) && start.owner(centre).is_some());
    waiting.extend(owned.flat_map(|&centre| map.possible_units(centre)));

    let mut seen = HashSet::new();
    while let Some(unit) = waiting.pop() {
        let province = unit.province();
        if !seen.insert(unit) {
            continue;
        }
        waiting.extend(map.destinations(unit).iter().map(|&to| unit.moved_to(to)));
        if map.is_centre(province) && is_site(province) {
            waiting.extend(map.possible_units(province));
        }
        if unit.is_fleet() && map.seas().contains(province) {
            let shores = map.lanes().from[province]
                .iter()
                .filter(|&&shore| map.terrain(shore) != Terrain::Sea);
            waiting.extend(shores.map(|&shore| Unit::new(UnitKind::Army, shore)));
        }
    }
    seen.into_iter().map(Unit::province).collect()
}
