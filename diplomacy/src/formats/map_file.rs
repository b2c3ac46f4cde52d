//! The `.map` files of the Python package `diplomacy`, turned into variant files.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use boardjudge_kernel::Seat;

use crate::text::{excerpt, fold};
use crate::{Phase, Province};

const DEPTH_LIMIT: usize = 16;
const LINE_LIMIT: usize = 100_000;

/// Why a `.map` file cannot be imported.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}, line {line}: {cause}")]
pub struct ImportError {
    file: String,
    line: usize,
    cause: String,
}

/// The text of a variant file with the map, powers and start of a `.map` file of the Python package
/// `diplomacy`. `read` gives the text of `file` and of each file that it includes.
///
/// # Errors
///
/// If a file cannot be read, has a line that makes no sense, or needs a feature that we lack.
pub fn import_map(
    name: &str,
    file: &str,
    mut read: impl FnMut(&str) -> io::Result<String>,
) -> Result<String, ImportError> {
    let text = read(file).map_err(|error| ImportError {
        file: file.to_owned(),
        line: 1,
        cause: error.to_string(),
    })?;
    let mut map = MapFile::default();
    map.read(file, &text, 0, &mut read)?;
    if map.places.is_empty() {
        return Err(ImportError {
            file: file.to_owned(),
            line: 1,
            cause: "it has no LAND, WATER or COAST line, so it is no map".into(),
        });
    }
    Ok(map.to_ron(name))
}

#[derive(Default)]
struct MapFile {
    first_phase: Option<Phase>,
    victory: Option<usize>,
    builds_anywhere: bool,
    /// The long name and the aliases of each code.
    names: BTreeMap<String, (String, Vec<String>)>,
    /// Terrain and neighbours by code. The case of a neighbour says who may cross.
    places: BTreeMap<String, (String, Vec<String>)>,
    powers: Vec<PowerLines>,
    current: Option<usize>,
    centres: BTreeSet<String>,
    lines_read: usize,
}

#[derive(Default)]
struct PowerLines {
    name: String,
    adjective: Option<String>,
    homes: Vec<String>,
    /// Where it builds, if that is not just its homes.
    sites: Option<Vec<String>>,
    owns: Option<Vec<String>>,
    units: Vec<String>,
    is_dummy: bool,
}

type Read<'a> = dyn FnMut(&str) -> io::Result<String> + 'a;

impl MapFile {
    fn read(
        &mut self,
        file: &str,
        text: &str,
        depth: usize,
        read: &mut Read,
    ) -> Result<(), ImportError> {
        for (index, line) in text.lines().enumerate() {
            let fault = |cause| ImportError { file: file.to_owned(), line: index + 1, cause };
            self.lines_read += 1;
            let words: Vec<_> = line.split_whitespace().collect();
            match &words[..] {
                _ if self.lines_read > LINE_LIMIT => {
                    return Err(fault(format!("a map may have at most {LINE_LIMIT} lines")));
                }
                _ if self.places.len() > 2 * Province::LIMIT
                    || self.powers.len() > 2 * Seat::LIMIT =>
                {
                    return Err(fault(
                        "a variant may have at most 1,024 provinces and coasts, and 64 powers"
                            .into(),
                    ));
                }
                [] => {}
                [first, ..] if first.starts_with('#') => {}
                [first, files @ ..] if ["USE", "USES", "MAP"].contains(&&*first.to_uppercase()) => {
                    for name in
                        files.iter().map(|name| format!("{}.map", name.trim_end_matches(".map")))
                    {
                        let too_deep = || {
                            io::Error::other(format!(
                                "files may include each other {DEPTH_LIMIT} deep"
                            ))
                        };
                        let text = if depth < DEPTH_LIMIT { read(&name) } else { Err(too_deep()) };
                        self.read(
                            &name,
                            &text.map_err(|error| {
                                fault(format!("cannot include {name}: {error}"))
                            })?,
                            depth + 1,
                            read,
                        )?;
                    }
                }
                [first, rest @ ..] => {
                    self.line(line, &first.to_uppercase(), rest).map_err(fault)?
                }
            }
        }
        Ok(())
    }

    fn line(&mut self, line: &str, first: &str, rest: &[&str]) -> Result<(), String> {
        let codes = || {
            rest.iter().map(|word| word.trim_end_matches(',').to_uppercase()).collect::<Vec<_>>()
        };
        if let Some((name, spellings)) = line.split_once('=') {
            let mut spellings = spellings.split_whitespace();
            let code = spellings
                .next()
                .filter(|_| !name.contains("->"))
                .ok_or("renaming, or a name without a code, cannot be imported")?;
            let aliases = spellings
                .filter(|alias| !alias.ends_with('?'))
                .map(|alias| alias.replace('+', " "));
            self.names.insert(code.to_uppercase(), (name.trim().to_owned(), aliases.collect()));
            return Ok(());
        }
        match (first, rest) {
            ("BEGIN", _) => {
                self.first_phase = Some(rest.join(" ").parse().map_err(|error| format!("{error}"))?)
            }
            ("VICTORY", [count, later @ ..]) if later.iter().all(|later| later == count) => {
                self.victory =
                    Some(count.parse().map_err(|_| format!("{:?} is no number", excerpt(count)))?);
            }
            ("VICTORY", _) => {
                return Err("it needs a victory count that changes from year to year".into());
            }
            ("RULE" | "RULES", _) => {
                for rule in codes() {
                    match rule.trim_start_matches('!') {
                        "BUILD_ANY" => self.builds_anywhere = !rule.starts_with('!'),
                        _ => return Err(format!("it needs the rule {}", &*excerpt(&rule))),
                    }
                }
            }
            ("LAND" | "WATER" | "COAST" | "PORT" | "SHUT", [code, borders @ ..]) => {
                let neighbours = borders.iter().skip(1).map(|&word| word.to_owned());
                self.places.insert(code.to_uppercase(), (first.to_owned(), neighbours.collect()));
            }
            ("AMEND", [code, _, changes @ ..]) => {
                let (_, neighbours) = self
                    .places
                    .get_mut(&code.to_uppercase())
                    .ok_or("there is no such place to amend")?;
                for change in changes {
                    neighbours.retain(|known| {
                        !known.eq_ignore_ascii_case(change.trim_start_matches('-'))
                    });
                    neighbours.extend((!change.starts_with('-')).then(|| (*change).to_owned()));
                }
            }
            ("DROP", _) => {
                let gone = BTreeSet::from_iter(codes());
                self.places.retain(|code, _| !gone.contains(province(code)));
            }
            ("UNOWNED" | "NEUTRAL", _) => {
                self.current = None;
                for code in codes() {
                    let centre = code.trim_start_matches('-');
                    self.powers
                        .iter_mut()
                        .for_each(|power| power.homes.retain(|home| home != centre));
                    _ = if centre == code {
                        self.centres.insert(code)
                    } else {
                        self.centres.remove(centre)
                    };
                }
            }
            ("UNPLAYED" | "DUMMY" | "DUMMIES", _) => self.retire(first == "UNPLAYED", &codes()),
            ("A" | "F" | "UNITS" | "OWNS" | "CENTERS" | "INHABITS" | "HOME" | "HOMES", _) => {
                self.power_line(first, codes())?
            }
            _ => self.declare_power(first, codes())?,
        }
        Ok(())
    }

    fn retire(&mut self, is_removed: bool, names: &[String]) {
        let is_meant = |index: usize, power: &PowerLines| match names.first() {
            None => self.current == Some(index),
            Some(first) => (first == "ALL") != names.contains(&power.name),
        };
        let meant: Vec<_> = self
            .powers
            .iter()
            .enumerate()
            .filter(|(index, power)| is_meant(*index, power))
            .map(|(_, power)| power.name.clone())
            .collect();
        self.powers.iter_mut().for_each(|power| power.is_dummy |= meant.contains(&power.name));
        if is_removed {
            self.powers.retain(|power| !meant.contains(&power.name));
            self.current = None;
        }
    }

    fn power_line(&mut self, first: &str, codes: Vec<String>) -> Result<(), String> {
        let current = self.current.ok_or("this line needs a power before it")?;
        if let ("A" | "F", [code]) = (first, &codes[..]) {
            self.powers.iter_mut().for_each(|power| {
                power.units.retain(|unit| province(&unit[2..]) != province(code))
            });
        }
        let power = &mut self.powers[current];
        match first {
            "UNITS" => power.units.clear(),
            "OWNS" => power.owns.get_or_insert_default().extend(codes),
            "CENTERS" => power.owns = Some(codes),
            "INHABITS" => power.sites.get_or_insert_default().extend(codes),
            "HOME" | "HOMES" => power.sites = Some(codes),
            _ => power.units.push(format!("{first} {}", codes.join(" "))),
        }
        Ok(())
    }

    /// The package takes any unknown word for a power, so a misspelt terrain has to be caught here.
    fn declare_power(&mut self, name: &str, mut codes: Vec<String>) -> Result<(), String> {
        if codes.iter().any(|code| code == "ABUTS") {
            return Err(format!(
                "{:?} is no terrain; use LAND, WATER, COAST, PORT or SHUT",
                excerpt(name)
            ));
        }
        let index = self.powers.iter().position(|power| power.name == name).unwrap_or_else(|| {
            self.powers.push(PowerLines { name: name.to_owned(), ..PowerLines::default() });
            self.powers.len() - 1
        });
        self.current = Some(index);
        if codes.first().is_some_and(|first| first.starts_with('(')) {
            self.powers[index].adjective = codes
                .remove(0)
                .trim_matches(['(', ')'])
                .split(':')
                .next()
                .filter(|word| !word.is_empty())
                .map(title);
        }
        for code in codes {
            let centre = code.trim_start_matches('-').to_owned();
            self.powers.iter_mut().for_each(|power| power.homes.retain(|home| *home != centre));
            if centre == code {
                self.powers[index].homes.push(centre);
            } else {
                self.centres.insert(centre);
            }
        }
        Ok(())
    }

    fn to_ron(&self, name: &str) -> String {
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
                    && takes_army(province(&to))
                    && from != province(&to)
                {
                    by_army.insert((from.clone(), province(&to).to_owned()));
                }
                if !armies_only
                    && takes_fleet(from)
                    && takes_fleet(&to)
                    && province(from) != province(&to)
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

fn province(code: &str) -> &str {
    code.split('/').next().unwrap_or(code)
}

/// `NORTH SEA` as `North Sea`. A name that has small letters is left alone.
fn title(name: &str) -> String {
    if name.contains(char::is_lowercase) {
        return name.to_owned();
    }
    let word = |word: &str| {
        word.chars()
            .take(1)
            .chain(word.chars().skip(1).flat_map(char::to_lowercase))
            .collect::<String>()
    };
    name.split_inclusive([' ', '-']).map(word).collect()
}
