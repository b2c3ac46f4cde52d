//! Faults that do not stop a variant from being judged, but that its author should know of.

use boardjudge_kernel::text::is_screen_control;
use boardjudge_kernel::variant::Sources;

use super::file::VariantFile;
use super::{BuildSites, Variant};
use crate::board::ByProvince;
use crate::{Map, PhaseKind, Terrain, Unit, UnitKind};

pub(super) fn check(variant: &Variant, file: &VariantFile, sources: &Sources) {
    super::rule_lint::check(variant, file, sources);
    check_playability(variant, file, sources);
    check_control_characters(file, sources);
    warn_of_coasts_without_sea(variant, file, sources);
    warn_of_victory_for_several(variant, file, sources);
}

fn check_playability(variant: &Variant, file: &VariantFile, sources: &Sources) {
    let start = variant.start();
    let is_reachable = reachable(variant);
    let mut obtainable = 0;
    for &centre in variant.map().centres() {
        obtainable += usize::from(is_reachable[centre] || start.owner(centre).is_some());
        if !is_reachable[centre] {
            // The loader has sorted the entries by their ids.
            let code = &file.provinces[centre.index()].code;
            let help = "give it a border, or take away `centre`";
            sources.fault(code, "is a centre that no unit can reach", help);
        }
    }
    // If some restriction could not be read, the entries no longer line up with them.
    if variant.data.restrictions.len() == file.restrictions.len() {
        for (restriction, entry) in variant.data.restrictions.iter().zip(&file.restrictions) {
            if let Some(why) = restriction.why_inapplicable(variant) {
                let what = format!("has a part that can never apply: {why}");
                sources.fault(&entry.rule, what, "correct that part, or take it out");
            }
        }
    }
    if variant.opening_builds() && start.phase().kind() != PhaseKind::Adjustment {
        let help = "give it a `first_phase` such as W1900A";
        sources.fault(&file.name, "has `opening_builds`, but does not begin in a winter", help);
    }
    let needed = variant.centres_to_win();
    if needed > obtainable && variant.data.victory.is_plain_count() {
        let what = format!("is won with {needed} centres, but only {obtainable} can be had");
        let help = format!("lower it to `victory: (centres: {})`", obtainable / 2 + 1);
        let key = sources.find_key("victory").filter(|key| sources.is_own(key));
        sources.fault_at(key.unwrap_or(&file.name), format!("{:?} {what}", variant.name()), help);
    } else if let Some(winner) = start.winner() {
        let what = format!("is won by {} before it begins", variant.power_name(winner));
        sources.fault(&file.name, what, "raise `victory`");
    }
}

/// A river or a canal explains such a coast, so it is only a warning.
fn warn_of_coasts_without_sea(variant: &Variant, file: &VariantFile, sources: &Sources) {
    let map = variant.map();
    let base = Variant::from_texts(&sources.inherited_texts()).ok();
    let inherited: Vec<_> = base.map_or(Vec::new(), |base| {
        fleets_without_sea(base.map()).map(|fleet| base.map().write_unit(fleet)).collect()
    });
    // An inherited coast loses its sea by a removal, or by a change of terrain.
    let mut keys = ["remove", "terrain"].into_iter().filter_map(|key| sources.find_key(key));
    let cause = keys.find(|key| sources.is_own(key)).unwrap_or(&file.name);
    for fleet in fleets_without_sea(map).filter(|&it| !inherited.contains(&map.write_unit(it))) {
        let message = format!("{:?} is a coast with no sea", map.location_code(fleet.location()));
        let help = if map.destinations(fleet).is_empty() {
            "a fleet there could never move; give it a border under `fleet`, or make it Inland"
        } else {
            "give it a border with a sea under `fleet`, unless it lies on a river or a canal"
        };
        let code = &*file.provinces[fleet.province().index()].code;
        sources.warn_at(if sources.is_own(code) { code } else { cause }, message, help);
    }
}

/// A fleet on each coast that borders no sea.
fn fleets_without_sea(map: &Map) -> impl Iterator<Item = Unit> {
    let shores = map.provinces().filter(|&province| map.terrain(province) == Terrain::Coastal);
    let has_sea =
        |fleet| map.destinations(fleet).iter().any(|to| map.seas().contains(to.province()));
    let units = shores.flat_map(|province| map.possible_units(province));
    units.filter(move |&unit| unit.is_fleet() && !has_sea(unit))
}

/// Some large variants have a low count on purpose, so it is only a warning.
fn warn_of_victory_for_several(variant: &Variant, file: &VariantFile, sources: &Sources) {
    let Some(needed) = variant.centres_to_win_outright() else { return };
    let centres = variant.map().centres().len();
    let powers = (centres / needed.max(1)).min(variant.players().len());
    if powers > 1 {
        let message = format!(
            "victory takes {needed} of {centres} centres, which {powers} powers can have at once"
        );
        let help =
            format!("a majority is {}; with less, level leaders may play on", centres / 2 + 1);
        let key = sources.find_key("victory").filter(|key| sources.is_own(key));
        sources.warn_at(key.unwrap_or(&file.name), message, help);
    }
}

/// For each province, whether some player's unit could ever get there by moves, convoys and builds.
fn reachable(variant: &Variant) -> ByProvince<bool> {
    let map = variant.map();
    let is_site = |centre| {
        matches!(variant.data.build_sites, BuildSites::AnyOwned)
            || map.home(centre).is_some()
            || !map.data(centre).builders.is_empty()
    };
    let played = variant.start().units().filter(|&(power, _)| variant.players().contains(power));
    let mut waiting: Vec<_> = played.map(|(_, unit)| unit).collect();
    for &centre in map.centres() {
        if is_site(centre) && variant.start().owner(centre).is_some() {
            waiting.extend(map.possible_units(centre));
        }
    }

    waiting.extend(variant.data.further_sites.iter().flat_map(|&site| map.possible_units(site)));

    let mut is_seen = vec![false; Unit::index_limit(map.len())];
    let mut is_reached = ByProvince::filled(map.len(), false);
    while let Some(unit) = waiting.pop() {
        if is_seen[unit.index()] {
            continue;
        }
        let province = unit.province();
        is_seen[unit.index()] = true;
        is_reached[province] = true;
        waiting.extend(map.destinations(unit).iter().map(|&to| unit.moved_to(to)));
        if (map.is_centre(province) && is_site(province)) || variant.has_transforms() {
            waiting.extend(map.possible_units(province));
        }
        if unit.is_fleet() && map.seas().contains(province) {
            for &shore in &map.fleet_borders().from[province] {
                if map.terrain(shore) != Terrain::Sea {
                    waiting.push(Unit::new(UnitKind::Army, shore));
                }
            }
        }
    }
    is_reached
}

/// Names are shown without their control characters, which their author may not expect.
fn check_control_characters(file: &VariantFile, sources: &Sources) {
    let mut texts = vec![&file.name];
    texts.extend(&file.aliases);
    texts.extend([&file.designer, &file.adapter, &file.description].into_iter().flatten());
    texts.extend([&file.extends, &file.map].into_iter().flatten());
    texts.extend(file.special_rules.iter().flatten());
    for power in &file.powers {
        texts.extend(power.names());
    }
    for province in &file.provinces {
        // A code may have only letters and digits.
        texts.extend(province.names().skip(1));
    }
    texts.extend([&file.adapter, &file.description].into_iter().flatten());
    texts.extend(file.special_rules.iter().flatten());
    texts.extend(file.restrictions.iter().map(|entry| &entry.rule));
    texts.extend(file.sites.iter().map(|entry| &entry.rule));
    texts.extend(file.supply.iter().map(|entry| &entry.rule));
    texts.extend(file.ownership.iter().map(|entry| &entry.rule));
    texts.extend(file.strength.iter().map(|entry| &entry.rule));
    for text in texts {
        // A long text may well go on in the next line.
        if let Some(control) = text.chars().find(|&c| is_screen_control(c) && !c.is_whitespace()) {
            let what = format!("has the control character U+{:04X}", u32::from(control));
            sources.fault(text, what, "take it out; the name is shown without it");
        }
    }
}
