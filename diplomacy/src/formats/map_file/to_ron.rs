//! Writing what a `.map` file said as a variant file, with one line for each power and province.

use std::collections::HashSet;

use boardjudge_kernel::sort::sort_by;
use boardjudge_kernel::text::fold;

use super::{MapFile, PowerLines};
use crate::text::without_coast;
use crate::{Phase, Terrain};

/// A way from one code to another.
type Step = (String, String);

impl MapFile {
    pub(super) fn to_ron(&self, name: &str) -> String {
        let mut centres = self.neutral_centres.clone();
        for power in &self.powers {
            centres.extend(power.homes.clone());
            centres.extend(power.owns.clone().unwrap_or_default());
        }
        // An impassable centre counts towards the usual target, although nobody can take it.
        centres.retain(|code| self.codes.get(code).is_some_and(|place| place.terrain.is_some()));

        let first_phase = self.first_phase.map_or("S1901M".to_owned(), Phase::code);
        let victory = self.victory(centres.len() / 2 + 1);
        let mut ron = format!("(\n    format: 1,\n    name: {name:?},\n");
        ron += &format!("    first_phase: {first_phase:?},\n    victory: {victory},\n");
        if self.rules.builds_anywhere {
            ron += "    build_sites: AnyOwned,\n";
        }
        if self.rules.is_blind {
            ron += "    sight: (units: 1, centres: 1),\n";
        }
        ron += "    powers: [\n";
        for power in &self.powers {
            ron += &self.power(power);
        }
        ron += &format!("    ],\n    provinces: [\n{}    ],\n", self.provinces(&centres));
        let (by_army, by_fleet) = self.steps();
        ron += &borders("borders", &by_army, &by_fleet, true);
        ron += &borders("one_way", &by_army, &by_fleet, false);
        ron + &self.restrictions() + ")\n"
    }

    /// One way to win, or one for each run of years that have the same count.
    fn victory(&self, usual_count: usize) -> String {
        let lead = if self.rules.shares_victory { ", must_lead: false" } else { "" };
        let runs: Vec<_> = self.victory.chunk_by(|one, other| one == other).collect();
        if runs.len() < 2 {
            return format!("(centres: {}{lead})", self.victory.first().unwrap_or(&usual_count));
        }
        let mut ways = String::new();
        let mut from = self.first_phase.map_or(1901, |phase| phase.year() as usize);
        for (index, run) in runs.iter().enumerate() {
            let until = from + run.len() - 1;
            let when = match index {
                0 => format!("UntilYear({until})"),
                _ if index + 1 == runs.len() => format!("FromYear({from})"),
                _ => format!("All([FromYear({from}), UntilYear({until})])"),
            };
            ways += &format!("        (centres: {}, when: {when}{lead}),\n", run[0]);
            from = until + 1;
        }
        format!("[\n{ways}    ]")
    }

    /// The field that keeps fleets out of the shores on which only armies may stand.
    fn restrictions(&self) -> String {
        let mut entries = String::new();
        for (code, place) in &self.codes {
            if place.bars_fleets
                && self.terrain(code) == Some(Terrain::Coastal)
                && self.coasts(code).is_empty()
            {
                entries += &format!(
                    "        (rule: \"No fleet may enter {}\", when: All([Unit(Fleet), \
                     Not(Order(Convoy)), Any([Into({code:?}), In({code:?})])])),\n",
                    code.escape_debug()
                );
            }
        }
        if entries.is_empty() { entries } else { format!("    restrictions: [\n{entries}    ],\n") }
    }

    /// A code as the variant file has it, where a province's only coast has no name.
    fn spelling<'a>(&self, code: &'a str) -> &'a str {
        let province = without_coast(code);
        if self.coasts(province).len() == 1 { province } else { code }
    }

    fn power(&self, power: &PowerLines) -> String {
        let mut fields = format!("name: {:?}", power.name);
        if let Some(adjective) = &power.adjective {
            fields += &format!(", adjective: {adjective:?}");
        }
        if power.is_dummy {
            fields += ", neutral: true";
        }
        fields += &list("homes", &power.homes);
        if let Some(owns) = power.owns.as_ref().filter(|&owns| *owns != power.homes) {
            fields += &format!(", owns: {owns:?}");
        }
        let unit = |(kind, code): &(char, String)| format!("{kind} {}", self.spelling(code));
        let units: Vec<_> = power.units.iter().map(unit).collect();
        format!("        ({fields}{}),\n", list("units", &units))
    }

    /// `None` for what is impassable or missing.
    fn terrain(&self, code: &str) -> Option<Terrain> {
        match self.codes.get(code)?.terrain.as_deref()? {
            "WATER" => Some(Terrain::Sea),
            "PORT" => Some(Terrain::Port),
            "LAND" if self.coasts(code).is_empty() => Some(Terrain::Inland),
            "LAND" | "COAST" => Some(Terrain::Coastal),
            _ => None,
        }
    }

    fn coasts(&self, province: &str) -> Vec<String> {
        let prefix = format!("{province}/");
        let mut coasts = Vec::new();
        for (code, place) in self.codes.range(prefix.clone()..) {
            let Some(coast) = code.strip_prefix(&prefix) else { break };
            if place.terrain.is_some() {
                coasts.push(coast.to_owned());
            }
        }
        coasts
    }

    fn provinces(&self, centres: &HashSet<String>) -> String {
        // No two provinces may share a spelling. Codes have the first claim, then names, then aliases.
        let mut taken = HashSet::new();
        let mut provinces = Vec::new();
        for (code, place) in &self.codes {
            if !code.contains('/')
                && let Some(terrain) = self.terrain(code)
            {
                taken.insert(fold(code));
                provinces.push((code, place, terrain, format!("code: {code:?}")));
            }
        }
        for (_, place, _, fields) in &mut provinces {
            if let Some(name) = &place.name
                && taken.insert(fold(name))
            {
                *fields += &format!(", name: {name:?}");
            }
        }
        let mut ron = String::new();
        for (code, place, terrain, fields) in provinces {
            let centre = if centres.contains(code) { ", centre: true" } else { "" };
            let coasts = self.coasts(code);
            let coasts = if coasts.len() > 1 { list("coasts", &coasts) } else { String::new() };
            let mut aliases = place.aliases.clone();
            aliases.retain(|alias| taken.insert(fold(alias)));
            let aliases = list("aliases", &aliases);
            ron += &format!("        ({fields}, terrain: {terrain:?}{centre}{coasts}{aliases}),\n");
        }
        ron
    }

    /// The steps that armies can make, and those that fleets can, each sorted.
    fn steps(&self) -> (Vec<Step>, Vec<Step>) {
        let takes_army = |code: &str| {
            !code.contains('/') && self.terrain(code).is_some_and(|terrain| terrain != Terrain::Sea)
        };
        let takes_fleet = |code: &str| {
            self.terrain(code).is_some_and(|terrain| terrain != Terrain::Inland)
                && self.coasts(code).is_empty()
        };
        let mut by_army = Vec::new();
        let mut by_fleet = Vec::new();
        for (from, place) in &self.codes {
            for written in &place.neighbours {
                let to = written.to_uppercase();
                let province = without_coast(&to);
                if without_coast(from) == province {
                    continue;
                }
                let armies_only = written.starts_with(char::is_lowercase);
                let fleets_only = !armies_only && *written != to;
                if !fleets_only && takes_army(from) && takes_army(province) {
                    by_army.push((from.clone(), province.to_owned()));
                }
                if !armies_only && takes_fleet(from) && takes_fleet(&to) {
                    by_fleet.push((self.spelling(from).to_owned(), self.spelling(&to).to_owned()));
                }
            }
        }
        for steps in [&mut by_army, &mut by_fleet] {
            sort_by(steps, Ord::cmp);
            steps.dedup();
        }
        (by_army, by_fleet)
    }
}

/// The field for the borders that can be crossed both ways, or the one for the others.
fn borders(field: &str, by_army: &[Step], by_fleet: &[Step], both_ways: bool) -> String {
    let belongs = |steps: &[Step], step: &Step| {
        let (from, to) = step.clone();
        // A border that is crossed both ways is listed once.
        (from < to || !both_ways)
            && steps.binary_search(step).is_ok()
            && steps.binary_search(&(to, from)).is_ok() == both_ways
    };
    let mut tables = String::new();
    for (kind, steps, users) in [
        ("army", by_army, (true, false)),
        ("fleet", by_fleet, (false, true)),
        ("both", by_army, (true, true)),
    ] {
        let mut rows = String::new();
        for row in steps.chunk_by(|one, other| one.0 == other.0) {
            let is_listed = |step| (belongs(by_army, step), belongs(by_fleet, step)) == users;
            let ends: Vec<_> =
                row.iter().filter(|&step| is_listed(step)).map(|(_, to)| to).collect();
            if !ends.is_empty() {
                rows += &format!("            {:?}: {ends:?},\n", row[0].0);
            }
        }
        if !rows.is_empty() {
            tables += &format!("        {kind}: {{\n{rows}        }},\n");
        }
    }
    if tables.is_empty() { tables } else { format!("    {field}: (\n{tables}    ),\n") }
}

/// A further field with a list, or nothing if the list is empty.
fn list(field: &str, items: &[String]) -> String {
    if items.is_empty() { String::new() } else { format!(", {field}: {items:?}") }
}
