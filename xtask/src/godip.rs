//! The suites that read godip's own files from the corpus: its games, and its test cases.

use std::collections::{BTreeMap, BTreeSet};
use std::{fs, io, path::Path};

use anyhow::{Context, Result, ensure};
use boardjudge_diplomacy::formats::SavedGame;
use boardjudge_diplomacy::{
    Location, Order, Phase, PhaseKind, Position, PositionBuilder, Power, Report, Resolver,
    Rulebook, Season, Unit, Variant,
};
use flate2::read::GzDecoder;
use rayon::prelude::*;

use crate::table::Table;
use crate::workspace::{entries, stem};

/// The built-in variant that godip's `variants/SLUG.json` describes, under godip's rulebook.
pub fn variant(folder: &Path, slug: &str) -> Result<Variant> {
    let facts: serde_json::Value =
        fs::read_to_string(folder.join(format!("variants/{slug}.json")))?.parse()?;
    let variant = facts["name"].as_str().and_then(Variant::built_in);
    Ok(variant.with_context(|| format!("{slug} is not built in"))?.with_rulebook(Rulebook::GODIP))
}

pub fn games(folder: &Path, table: &mut Table) -> Result<()> {
    for (slug, path) in entries(&folder.join("games/real"))? {
        let variant = variant(folder, &slug)?;
        for (name, path) in entries(&path)? {
            let result = replay(&variant, &fs::read_to_string(path)?, "");
            table.check("godip real games", result.context(format!("{slug}/{name}")));
        }
    }
    for (name, path) in entries(&folder.join("games/generated"))? {
        let mut files = BTreeMap::new();
        for entry in tar::Archive::new(GzDecoder::new(fs::File::open(path)?)).entries()? {
            let entry = entry?;
            files.insert(entry.path()?.display().to_string(), io::read_to_string(entry)?);
        }
        let slug = stem(&name);
        let variant = variant(folder, slug)?;
        // The index has a game's file in its first column, and godip's defects in its fifth.
        let rows: Vec<_> = files[&format!("{slug}/index.tsv")].lines().skip(1).collect();
        let check = |row: &str| {
            let columns: Vec<_> = row.split('\t').collect();
            let file = format!("{slug}/{}", columns[0]);
            replay(&variant, &files[&file], columns.get(4).unwrap_or(&"")).context(file)
        };
        for result in rows.into_par_iter().map(check).collect::<Vec<_>>() {
            table.check("godip generated games", result);
        }
    }
    Ok(())
}

fn replay(variant: &Variant, text: &str, defects: &str) -> Result<()> {
    let game = SavedGame::from_godip(text, variant)?;
    for resolver in [Resolver::Iterative, Resolver::Reference] {
        let replay = game.replay(&variant.clone().with_resolver(resolver))?;
        let mismatches: String = replay
            .mismatches
            .iter()
            .filter(|mismatch| !is_excused(mismatch.phase, defects))
            .map(ToString::to_string)
            .collect();
        ensure!(mismatches.is_empty() && replay.phases > 0, "{resolver:?}\n{mismatches}");
    }
    Ok(())
}

/// `defects` lists the phases in which godip went wrong, as in `1904 Fall Movement=B1`. A mismatch
/// is excused in such a phase, and in the retreats after it.
fn is_excused(phase: Phase, defects: &str) -> bool {
    let year = phase.year();
    let season = if phase.season() == Season::Winter { Season::Fall } else { phase.season() };
    let kind = if phase.kind() == PhaseKind::Retreat { PhaseKind::Movement } else { phase.kind() };
    let names = [format!("{year} {season:?} {kind:?}="), format!("{year} Year {kind:?}=")];
    defects.split(';').any(|defect| names.iter().any(|name| defect.starts_with(name)))
}

pub fn cases(folder: &Path, table: &mut Table) -> Result<()> {
    const HEADINGS: [&str; 4] = ["CASE", "PRESTATE", "ORDERS", "POSTSTATE"];
    for (file, path) in entries(&folder.join("cases"))? {
        let mut case = Case::default();
        let mut section = String::new();
        for line in String::from_utf8_lossy(&fs::read(path)?).lines() {
            let mut line = line.split_once('#').map_or(line, |(line, _comment)| line).trim();
            let (first, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
            if first == "END" {
                let name = format!("{file}, {:?}", case.lines("CASE"));
                table.check("godip cases", case.check().context(name));
                case = Case::default();
                continue;
            }
            if HEADINGS.iter().any(|heading| first.starts_with(heading)) {
                section = first.to_owned();
                case.0.entry(section.clone()).or_default();
                line = rest.trim();
            }
            if !line.is_empty() {
                case.0.entry(section.clone()).or_default().push(line.to_owned());
            }
        }
    }
    Ok(())
}

/// One of godip's test cases: the lines of each of its sections.
#[derive(Default)]
struct Case(BTreeMap<String, Vec<String>>);

impl Case {
    fn lines(&self, section: &str) -> &[String] {
        self.0.get(section).map_or(&[], Vec::as_slice)
    }

    /// Reads a section of lines such as `England: F nth`. Some lack the colon.
    fn units(&self, variant: &Variant, section: &str) -> Result<BTreeSet<(Power, Unit)>> {
        let unit = |line: &String| {
            let (power, unit) = line.split_once([':', ' ']).context("no unit")?;
            Ok((variant.power(power).context("no power")?, variant.map().parse_unit(unit)?))
        };
        self.lines(section).iter().map(unit).collect()
    }

    fn check(&self) -> Result<()> {
        let variant = Variant::classical().with_rulebook(Rulebook::GODIP);
        let position = self.position(&variant)?;
        // godip's runner lets a later order for a province replace an earlier one.
        let mut orders: Vec<(Power, Order)> = Vec::new();
        for (power, text) in self.lines("ORDERS").iter().filter_map(|line| line.split_once(':')) {
            // One order's power is misspelt and is meant to count, so an unknown power may be any.
            let named = variant.power(power);
            let mut authors =
                variant.powers().filter(|&power| named.is_none_or(|named| named == power));
            let read = |power| Some((power, variant.read_order(&position, power, text).ok()?));
            if let Some((power, order)) = authors.find_map(read) {
                orders.retain(|(_, earlier)| {
                    earlier.unit().map(Unit::province) != order.unit().map(Unit::province)
                });
                orders.push((power, order));
            }
        }
        let report = Report::judge(&variant, position, &orders.into_iter().collect());

        let after = if self.0.contains_key("POSTSTATE_SAME") { "PRESTATE" } else { "POSTSTATE" };
        let is_right = self.units(&variant, after)? == report.after().units().collect()
            && self.units(&variant, "POSTSTATE_DISLODGED")? == report.after().dislodged().collect();
        ensure!(is_right, "the result differs:\n{report}");
        Ok(())
    }

    fn position(&self, variant: &Variant) -> Result<Position> {
        let map = variant.map();
        let phase = match self.lines("PRESTATE_SETPHASE").first() {
            Some(phase) => phase.parse()?,
            None => variant.start().phase(),
        };
        let mut board = PositionBuilder::new(variant, phase);
        let standing = self.units(variant, "PRESTATE")?;
        for &(power, unit) in &standing {
            board.unit(power, unit)?;
        }
        for (power, centre) in self.units(variant, "PRESTATE_SUPPLYCENTER_OWNERS")? {
            board.centre(power, centre.province())?;
        }

        // The moves of the phase before, such as `FAILURE: England: F hel-kie`, limit the retreats.
        let moves = self.lines("PRESTATE_RESULTS").iter().filter_map(|line| {
            let (from, to) = line.rsplit(':').next()?.split_once('-')?;
            let from = map.parse_unit(from).ok()?.province();
            let to = map.location(to.trim())?.province();
            Some((line.starts_with("SUCCESS"), from, to))
        });
        let moves: Vec<_> = moves.collect();
        for (power, unit) in self.units(variant, "PRESTATE_DISLODGED")? {
            let is_open = |place: &Location| {
                let place = place.province();
                let is_origin = moves.contains(&(true, place, unit.province()));
                let is_standoff = moves.iter().any(|&(moved, from, to)| {
                    !moved && to == place && !moves.contains(&(true, to, from))
                });
                !is_origin
                    && !is_standoff
                    && standing.iter().all(|(_, other)| other.province() != place)
            };
            let places: Vec<_> = map.destinations(unit).iter().copied().filter(is_open).collect();
            board.dislodged(power, unit)?.retreats(power, unit, &places)?;
        }
        Ok(board.build()?)
    }
}
