//! The `.map` files of DPjudge and of the Python package `diplomacy`, turned into variant files.

mod places;
mod powers;
mod rules;
mod to_ron;

use std::collections::{BTreeMap, HashSet};
use std::io;

use boardjudge_kernel::Seat;
use boardjudge_kernel::text::{excerpt, lines, printable};

use super::FormatError;
use crate::{Phase, Province};
use places::PlaceLines;
use powers::PowerLines;
use rules::Rules;

const DEPTH_LIMIT: usize = 16;
const LINE_LIMIT: usize = 100_000;

fn fault(file: &str, line: usize, cause: String) -> FormatError {
    FormatError(format!("{}, line {line}: {}", printable(file), printable(&cause)))
}

/// The text of a variant file with the map, powers and start of a `.map` file of DPjudge or of the
/// Python package `diplomacy`. `read` gives the text of `file` and of each file that it includes.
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
    /// The centres that win in each year from the first. The last count holds from then on.
    victory: Vec<usize>,
    rules: Rules,
    /// Everything that is said of each code, whether or not it turns out to be a place.
    codes: BTreeMap<String, PlaceLines>,
    place_count: usize,
    /// The provinces that are centres even if no power has them.
    neutral_centres: HashSet<String>,
    powers: Vec<PowerLines>,
    /// The index of the power whose lines are being read.
    current: Option<usize>,
    lines_read: usize,
}

impl MapFile {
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
                    let (name, text) = included(name, depth, read).map_err(error)?;
                    self.read_file(&name, &text, depth + 1, read)?;
                }
            } else if !keyword.starts_with('#') && !rules::is_beside_the_board(&keyword) {
                match line.split_once('=') {
                    Some((name, spellings)) => self.read_names(name, spellings).map_err(error)?,
                    None => self.read_line(&keyword, rest).map_err(error)?,
                }
                self.note_mentions(rest, file, index + 1);
            }
        }
        Ok(())
    }

    fn read_line(&mut self, keyword: &str, rest: &[&str]) -> Result<(), String> {
        let codes: Vec<_> =
            rest.iter().map(|word| word.trim_end_matches(',').to_uppercase()).collect();
        match keyword {
            "BEGIN" => {
                let phase = rest.join(" ").parse::<Phase>();
                self.first_phase = Some(phase.map_err(|error| error.to_string())?);
            }
            "VICTORY" => self.victory = victory_counts(&codes)?,
            "RULE" | "RULES" => {
                for rule in &codes {
                    self.rules.read(rule)?;
                }
            }
            "LAND" | "WATER" | "COAST" | "PORT" | "SHUT" => self.define_place(keyword, rest)?,
            "AMEND" => self.amend_place(rest)?,
            "DROP" => self.drop_places(&codes),
            "UNOWNED" | "NEUTRAL" => self.read_neutral_centres(codes),
            "UNPLAYED" => self.remove_powers(&codes)?,
            "DUMMY" | "DUMMIES" => self.make_dummies(&codes)?,
            "A" | "F" | "UNITS" | "OWNS" | "CENTERS" | "INHABITS" | "HOME" | "HOMES" => {
                self.read_power_line(keyword, codes)?;
            }
            _ => match rules::missing_feature(keyword) {
                Some(feature) => return Err(format!("it needs {feature} ({keyword})")),
                None => self.declare_power(keyword, codes)?,
            },
        }
        Ok(())
    }
}

/// The name and text of an included file. `.map` may be left out of its name.
fn included(
    name: &str,
    depth: usize,
    read: &mut dyn FnMut(&str) -> io::Result<String>,
) -> Result<(String, String), String> {
    let completed = format!("{}.map", name.trim_end_matches(".map"));
    let name = if name.contains('.') { name } else { &completed };
    let failure = |cause| format!("cannot include {name}: {cause}");
    if depth >= DEPTH_LIMIT {
        return Err(failure(format!("files may include each other {DEPTH_LIMIT} deep")));
    }
    match read(name) {
        Ok(text) => Ok((name.to_owned(), text)),
        // The dot may be part of the name, as in `europe1.2`.
        Err(cause) if name != completed => match read(&completed) {
            Ok(text) => Ok((completed.clone(), text)),
            Err(_) => Err(failure(cause.to_string())),
        },
        Err(cause) => Err(failure(cause.to_string())),
    }
}

fn victory_counts(words: &[String]) -> Result<Vec<usize>, String> {
    if words.is_empty() {
        return Err("VICTORY needs a number of centres".into());
    }
    let count =
        |word: &String| word.parse().map_err(|_| format!("{:?} is no number", excerpt(word)));
    words.iter().map(count).collect()
}

/// `NORTH SEA` as `North Sea`. A name that has small letters is left alone.
fn title_case(name: &str) -> String {
    if name.contains(char::is_lowercase) {
        return name.to_owned();
    }
    let mut text = String::new();
    for c in name.chars() {
        if text.is_empty() || text.ends_with([' ', '-', '+']) {
            text.push(c);
        } else {
            text.extend(c.to_lowercase());
        }
    }
    text
}
