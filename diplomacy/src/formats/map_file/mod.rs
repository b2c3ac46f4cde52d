//! The `.map` files of the Python package `diplomacy`, turned into variant files.

mod to_ron;

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use boardjudge_kernel::Seat;
use boardjudge_kernel::text::printable;

use crate::text::{excerpt, without_coast};
use crate::{Phase, Province};

const DEPTH_LIMIT: usize = 16;
const LINE_LIMIT: usize = 100_000;

/// Why a `.map` file cannot be imported.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}, line {line}: {}", printable(.file), printable(.cause))]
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
    let unknown = map.mentions.iter().find(|(code, _)| !map.places.contains_key(*code));
    if let Some((code, (file, line))) = unknown {
        let cause = format!("it borders {:?}, which has no line of its own", excerpt(code));
        return Err(ImportError { file: file.clone(), line: *line, cause });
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
    /// The file and line where each neighbour is first named.
    mentions: BTreeMap<String, (String, usize)>,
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
        for (index, line) in boardjudge_kernel::text::lines(text).enumerate() {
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
                    self.line(line, &first.to_uppercase(), rest).map_err(fault)?;
                    let neighbours =
                        rest.iter().skip_while(|word| !word.eq_ignore_ascii_case("ABUTS")).skip(1);
                    for code in neighbours.filter(|code| !code.starts_with('-')) {
                        self.mentions
                            .entry(code.to_uppercase())
                            .or_insert_with(|| (file.to_owned(), index + 1));
                    }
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
                self.places.retain(|code, _| !gone.contains(without_coast(code)));
                self.mentions.retain(|code, _| !gone.contains(without_coast(code)));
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
                power.units.retain(|unit| without_coast(&unit[2..]) != without_coast(code))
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
