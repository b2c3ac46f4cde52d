//! The `.map` files of the Python package `diplomacy`, turned into variant files.

mod to_ron;

use std::collections::{BTreeMap, HashSet};
use std::io;

use boardjudge_kernel::Seat;
use boardjudge_kernel::text::{excerpt, lines, printable};

use super::FormatError;
use crate::text::without_coast;
use crate::{Phase, Province};

const DEPTH_LIMIT: usize = 16;
const LINE_LIMIT: usize = 100_000;

fn fault(file: &str, line: usize, cause: String) -> FormatError {
    FormatError(format!("{}, line {line}: {}", printable(file), printable(&cause)))
}

/// The text of a variant file with the map, powers and start of a `.map` file of the Python package
/// `diplomacy`. `read` gives the text of `file` and of each file that it includes.
///
/// Fails if a file cannot be read, has a line that makes no sense, or needs a feature that we lack.
pub fn import_map(
    name: &str,
    file: &str,
    mut read: impl FnMut(&str) -> io::Result<String>,
) -> Result<String, FormatError> {
    let error = |cause| fault(file, 1, cause);
    let text = read(file).map_err(|cause| error(cause.to_string()))?;
    let mut map = MapFile::default();
    map.read_file(file, &text, 0, &mut read)?;
    if map.place_count == 0 {
        return Err(error("it has no LAND, WATER or COAST line, so it is no map".into()));
    }
    map.check_neighbours()?;
    Ok(map.to_ron(name))
}

#[derive(Default)]
struct MapFile {
    first_phase: Option<Phase>,
    victory: Option<usize>,
    builds_anywhere: bool,
    /// Everything that is said of each code, whether or not it turns out to be a place.
    codes: BTreeMap<String, PlaceLines>,
    place_count: usize,
    /// The centres that are no power's home.
    neutral_centres: HashSet<String>,
    powers: Vec<PowerLines>,
    /// The index of the power whose lines are being read.
    current: Option<usize>,
    lines_read: usize,
}

#[derive(Default)]
struct PlaceLines {
    /// `None` until the code has a line of its own.
    terrain: Option<String>,
    /// As they are written: `bur` is for armies only, `Bur` for fleets only, and `BUR` for both.
    neighbours: Vec<String>,
    name: Option<String>,
    aliases: Vec<String>,
    /// The file and line where it is first named as a neighbour.
    first_mention: Option<(String, usize)>,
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

impl MapFile {
    fn entry(&mut self, code: &str) -> &mut PlaceLines {
        self.codes.entry(code.to_uppercase()).or_default()
    }

    fn read_file(
        &mut self,
        file: &str,
        text: &str,
        depth: usize,
        read: &mut dyn FnMut(&str) -> io::Result<String>,
    ) -> Result<(), FormatError> {
        for (index, line) in lines(text).enumerate() {
            let error = |cause| fault(file, index + 1, cause);
            self.lines_read += 1;
            if self.lines_read > LINE_LIMIT {
                return Err(error(format!("a map may have at most {LINE_LIMIT} lines")));
            }
            if self.place_count > 2 * Province::LIMIT || self.powers.len() > 2 * Seat::LIMIT {
                let cause = "a variant may have at most 1,024 provinces and coasts, and 64 powers";
                return Err(error(cause.into()));
            }
            let words: Vec<_> = line.split_whitespace().collect();
            let Some((keyword, rest)) = words.split_first() else { continue };
            let keyword = keyword.to_uppercase();
            if matches!(&*keyword, "USE" | "USES" | "MAP") {
                for name in rest {
                    let name = format!("{}.map", name.trim_end_matches(".map"));
                    let failure = |cause| error(format!("cannot include {name}: {cause}"));
                    if depth >= DEPTH_LIMIT {
                        let cause = format!("files may include each other {DEPTH_LIMIT} deep");
                        return Err(failure(cause));
                    }
                    let text = read(&name).map_err(|cause| failure(cause.to_string()))?;
                    self.read_file(&name, &text, depth + 1, read)?;
                }
            } else if !keyword.starts_with('#') {
                match line.split_once('=') {
                    Some((name, spellings)) => self.read_names(name, spellings).map_err(error)?,
                    None => self.read_line(&keyword, rest).map_err(error)?,
                }
                let neighbours = rest.iter().skip_while(|word| !word.eq_ignore_ascii_case("ABUTS"));
                for code in neighbours.skip(1).filter(|code| !code.starts_with('-')) {
                    let place = self.entry(code);
                    place.first_mention.get_or_insert_with(|| (file.to_owned(), index + 1));
                }
            }
        }
        Ok(())
    }

    /// `North Sea = nth norsea north+sea`
    fn read_names(&mut self, name: &str, spellings: &str) -> Result<(), String> {
        let mut spellings = spellings.split_whitespace();
        let code = spellings.next().unwrap_or("");
        if code.is_empty() || name.contains("->") {
            return Err("renaming, or a name without a code, cannot be imported".into());
        }
        let place = self.entry(code);
        place.name = Some(title_case(name.trim()));
        let aliases = spellings.filter(|alias| !alias.ends_with('?'));
        place.aliases = aliases.map(|alias| alias.replace('+', " ")).collect();
        Ok(())
    }

    fn read_line(&mut self, keyword: &str, rest: &[&str]) -> Result<(), String> {
        let codes: Vec<_> =
            rest.iter().map(|word| word.trim_end_matches(',').to_uppercase()).collect();
        match (keyword, rest) {
            ("BEGIN", _) => {
                let phase = rest.join(" ").parse::<Phase>();
                self.first_phase = Some(phase.map_err(|error| error.to_string())?);
            }
            ("VICTORY", [count, later @ ..]) if later.iter().all(|later| later == count) => {
                self.victory =
                    Some(count.parse().map_err(|_| format!("{:?} is no number", excerpt(count)))?);
            }
            ("VICTORY", _) => {
                return Err("it needs a victory count that changes from year to year".into());
            }
            ("RULE" | "RULES", _) => {
                for rule in codes {
                    if rule.trim_start_matches('!') != "BUILD_ANY" {
                        return Err(format!("it needs the rule {}", &*excerpt(&rule)));
                    }
                    self.builds_anywhere = !rule.starts_with('!');
                }
            }
            ("LAND" | "WATER" | "COAST" | "PORT" | "SHUT", [code, borders @ ..]) => {
                let place = self.entry(code);
                place.neighbours = borders.iter().skip(1).map(|&word| word.to_owned()).collect();
                if place.terrain.replace(keyword.to_owned()).is_none() {
                    self.place_count += 1;
                }
            }
            ("AMEND", [code, _, changes @ ..]) => {
                let place = self.entry(code);
                if place.terrain.is_none() {
                    return Err("there is no such place to amend".into());
                }
                for &change in changes {
                    let neighbour = change.trim_start_matches('-');
                    place.neighbours.retain(|known| !known.eq_ignore_ascii_case(neighbour));
                    if neighbour == change {
                        place.neighbours.push(change.to_owned());
                    }
                }
            }
            ("DROP", _) => {
                let dropped: HashSet<_> = codes.into_iter().collect();
                for (code, place) in &mut self.codes {
                    if dropped.contains(without_coast(code)) {
                        self.place_count -= usize::from(place.terrain.is_some());
                        place.terrain = None;
                        place.first_mention = None;
                    }
                }
            }
            ("UNOWNED" | "NEUTRAL", _) => {
                self.current = None;
                for code in codes {
                    let centre = code.trim_start_matches('-');
                    self.remove_home(centre);
                    self.neutral_centres.remove(centre);
                    if centre == code {
                        self.neutral_centres.insert(code);
                    }
                }
            }
            ("UNPLAYED", _) => {
                for index in self.powers_meant(&codes).into_iter().rev() {
                    self.powers.remove(index);
                }
                self.current = None;
            }
            ("DUMMY" | "DUMMIES", _) => {
                for index in self.powers_meant(&codes) {
                    self.powers[index].is_dummy = true;
                }
            }
            ("A" | "F" | "UNITS" | "OWNS" | "CENTERS" | "INHABITS" | "HOME" | "HOMES", _) => {
                self.read_power_line(keyword, codes)?;
            }
            _ => self.declare_power(keyword, codes)?,
        }
        Ok(())
    }

    fn remove_home(&mut self, centre: &str) {
        for power in &mut self.powers {
            power.homes.retain(|home| home != centre);
        }
    }

    /// The indexes of the named powers, of all others after `ALL`, or of the current one if none is named.
    fn powers_meant(&self, names: &[String]) -> Vec<usize> {
        let is_meant = |&index: &usize| match names.first() {
            None => self.current == Some(index),
            Some(first) => (first == "ALL") != names.contains(&self.powers[index].name),
        };
        (0..self.powers.len()).filter(is_meant).collect()
    }

    fn read_power_line(&mut self, keyword: &str, mut codes: Vec<String>) -> Result<(), String> {
        let current = self.current.ok_or("this line needs a power before it")?;
        if let ("A" | "F", [code]) = (keyword, &codes[..]) {
            let is_there = |unit: &str| without_coast(&unit["A ".len()..]) == without_coast(code);
            for power in &mut self.powers {
                power.units.retain(|unit| !is_there(unit));
            }
        }
        let power = &mut self.powers[current];
        match keyword {
            "UNITS" => power.units.clear(),
            "OWNS" => power.owns.get_or_insert_default().append(&mut codes),
            "CENTERS" => power.owns = Some(codes),
            "INHABITS" => power.sites.get_or_insert_default().append(&mut codes),
            "HOME" | "HOMES" => power.sites = Some(codes),
            _ => power.units.push(format!("{keyword} {}", codes.join(" "))),
        }
        Ok(())
    }

    /// `FRANCE (FRENCH:F) BRE MAR PAR`
    fn declare_power(&mut self, name: &str, mut codes: Vec<String>) -> Result<(), String> {
        // The package takes any unknown word for a power, so a misspelt terrain has to be caught here.
        if codes.iter().any(|code| code == "ABUTS") {
            let name = excerpt(name);
            return Err(format!("{name:?} is no terrain; use LAND, WATER, COAST, PORT or SHUT"));
        }
        let index =
            self.powers.iter().position(|power| power.name == name).unwrap_or(self.powers.len());
        if index == self.powers.len() {
            self.powers.push(PowerLines { name: name.to_owned(), ..PowerLines::default() });
        }
        self.current = Some(index);
        if codes.first().is_some_and(|first| first.starts_with('(')) {
            let brackets = codes.remove(0);
            let adjective = brackets.trim_matches(['(', ')']).split(':').next();
            self.powers[index].adjective =
                adjective.filter(|word| !word.is_empty()).map(title_case);
        }
        for code in codes {
            let centre = code.trim_start_matches('-');
            self.remove_home(centre);
            if centre == code {
                self.powers[index].homes.push(code);
            } else {
                self.neutral_centres.insert(centre.to_owned());
            }
        }
        Ok(())
    }

    fn check_neighbours(&self) -> Result<(), FormatError> {
        for (code, place) in &self.codes {
            if let (None, Some((file, line))) = (&place.terrain, &place.first_mention) {
                let cause = format!("it borders {:?}, which has no line of its own", excerpt(code));
                return Err(fault(file, *line, cause));
            }
        }
        Ok(())
    }
}

/// `NORTH SEA` as `North Sea`. A name that has small letters is left alone.
fn title_case(name: &str) -> String {
    if name.contains(char::is_lowercase) {
        return name.to_owned();
    }
    let mut text = String::new();
    for c in name.chars() {
        if text.is_empty() || text.ends_with([' ', '-']) {
            text.push(c);
        } else {
            text.extend(c.to_lowercase());
        }
    }
    text
}
