//! Writing what a `.map` file said as a variant file.

use std::collections::BTreeSet;

use super::{MapFile, PowerLines, title};
use crate::Phase;
use crate::text::{fold, without_coast};

impl MapFile {
    pub(super) fn to_ron(&self, name: &str) -> String {
        let owned = self
            .powers
            .iter()
            .flat_map(|power| power.homes.iter().chain(power.owns.iter().flatten()));
        let centres: BTreeSet<_> =
            self.centres.iter().chain(owned).filter(|code| self.terrain(code).is_some()).collect();
        let mut lines =
            vec!["(".to_owned(), "    format: 1,".to_owned(), format!("    name: {name:?},")];
        lines.push(format!(
            "    first_phase: {:?},",
            self.first_phase.map_or("S1901M".to_owned(), Phase::code)
        ));
        lines.push(format!(
            "    victory: (centres: {}),",
            self.victory.unwrap_or(centres.len() / 2 + 1)
        ));
        lines.extend(self.builds_anywhere.then(|| "    build_sites: AnyOwned,".to_owned()));
        lines.push("    powers: [".to_owned());
        lines.extend(self.powers.iter().map(PowerLines::to_ron));
        lines.push("    ],\n    provinces: [".to_owned());
        lines.extend(self.provinces(&centres));
        lines.push("    ],".to_owned());
        lines.extend(self.borders());
        lines.join("\n") + "\n)\n"
    }

    /// `None` for what is impassable or missing.
    fn terrain(&self, code: &str) -> Option<&'static str> {
        match &*self.places.get(code)?.0 {
            "WATER" => Some("Sea"),
            "PORT" => Some("Port"),
            "COAST" => Some("Coastal"),
            "LAND" if self.coasts(code).is_empty() => Some("Inland"),
            "LAND" => Some("Coastal"),
            _ => None,
        }
    }

    fn coasts(&self, code: &str) -> Vec<&str> {
        let later = self.places.range(format!("{code}/")..).map(|(other, _)| other);
        later.map_while(|other| other.strip_prefix(code)?.strip_prefix('/')).collect()
    }

    fn provinces(&self, centres: &BTreeSet<&String>) -> Vec<String> {
        let codes = || {
            self.places
                .keys()
                .filter(|code| !code.contains('/'))
                .filter_map(|code| Some((code, self.terrain(code)?)))
        };
        // A name that is taken is left out, since it would not say which province is meant.
        let mut taken: BTreeSet<_> = codes().map(|(code, _)| fold(code)).collect();
        let names: Vec<_> = codes()
            .map(|(code, _)| {
                self.names
                    .get(code)
                    .map(|(name, _)| title(name))
                    .filter(|name| taken.insert(fold(name)))
            })
            .collect();
        let entry = |((code, terrain), name): ((&String, _), Option<String>)| {
            let mut fields = vec![format!("code: {code:?}")];
            fields.extend(name.map(|name| format!("name: {name:?}")));
            fields.push(format!("terrain: {terrain}"));
            fields.extend(centres.contains(code).then(|| "centre: true".to_owned()));
            fields.extend(list("coasts", &self.coasts(code)));
            let aliases = self.names.get(code).into_iter().flat_map(|(_, aliases)| aliases);
            fields.extend(list(
                "aliases",
                &aliases.filter(|alias| taken.insert(fold(alias))).collect::<Vec<_>>(),
            ));
            format!("        ({}),", fields.join(", "))
        };
        codes().zip(names).map(entry).collect()
    }

    fn borders(&self) -> Vec<String> {
        let (mut by_army, mut by_fleet) = (BTreeSet::new(), BTreeSet::new());
        let takes_army = |code: &str| self.terrain(code).is_some_and(|terrain| terrain != "Sea");
        let takes_fleet = |code: &str| {
            self.terrain(code).is_some_and(|terrain| terrain != "Inland")
                && self.coasts(code).is_empty()
        };
        for (from, (_, neighbours)) in &self.places {
            for written in neighbours {
                let to = written.to_uppercase();
                let (armies_only, fleets_only) = (
                    written.starts_with(char::is_lowercase),
                    *written != to && !written.starts_with(char::is_lowercase),
                );
                if !fleets_only
                    && takes_army(from)
                    && !from.contains('/')
                    && takes_army(without_coast(&to))
                    && from != without_coast(&to)
                {
                    by_army.insert((from.clone(), without_coast(&to).to_owned()));
                }
                if !armies_only
                    && takes_fleet(from)
                    && takes_fleet(&to)
                    && without_coast(from) != without_coast(&to)
                {
                    by_fleet.insert((from.clone(), to));
                }
            }
        }

        let mut lines = Vec::new();
        for (field, both_ways) in [("borders", true), ("one_way", false)] {
            let [army, fleet] = [&by_army, &by_fleet].map(|steps| {
                let is_kept = |(from, to): &&(String, String)| {
                    steps.contains(&(to.clone(), from.clone())) == both_ways
                        && (from < to || !both_ways)
                };
                steps.iter().filter(is_kept).collect::<BTreeSet<_>>()
            });
            let tables =
                [("army", &army - &fleet), ("fleet", &fleet - &army), ("both", &army & &fleet)];
            if army.is_empty() && fleet.is_empty() {
                continue;
            }
            lines.push(format!("    {field}: ("));
            for (kind, steps) in tables.into_iter().filter(|(_, steps)| !steps.is_empty()) {
                lines.push(format!("        {kind}: {{"));
                for row in Vec::from_iter(steps).chunk_by(|a, b| a.0 == b.0) {
                    lines.push(format!(
                        "            {:?}: {:?},",
                        row[0].0,
                        row.iter().map(|(_, to)| to).collect::<Vec<_>>()
                    ));
                }
                lines.push("        },".to_owned());
            }
            lines.push("    ),".to_owned());
        }
        lines
    }
}

impl PowerLines {
    fn to_ron(&self) -> String {
        let homes = self.sites.as_ref().unwrap_or(&self.homes);
        let owns = self.owns.as_ref().unwrap_or(&self.homes);
        let mut fields = vec![format!("name: {:?}", title(&self.name))];
        fields.extend(self.adjective.as_ref().map(|adjective| format!("adjective: {adjective:?}")));
        fields.extend(self.is_dummy.then(|| "neutral: true".to_owned()));
        fields.extend(list("homes", homes));
        fields.extend((owns != homes).then(|| format!("owns: {owns:?}")));
        fields.extend(list("units", &self.units));
        format!("        ({}),", fields.join(", "))
    }
}

fn list(field: &str, items: &[impl std::fmt::Debug]) -> Option<String> {
    (!items.is_empty()).then(|| format!("{field}: {items:?}"))
}
