//! The suites that read godip's own files from the corpus: its games, and its test cases.

use std::collections::{BTreeMap, BTreeSet};
use std::{fs, io, path::Path};

use anyhow::{Context, Result, bail, ensure};
use boardjudge_diplomacy::formats::SavedGame;
use boardjudge_diplomacy::{
    Game, Location, Phase, Position, PositionBuilder, Power, Resolver, Rulebook, Unit, Variant,
};
use flate2::read::GzDecoder;
use rayon::prelude::*;

use crate::table::Table;

/// Each file of `godip/variants` names a variant, and its stem names that variant's games.
pub fn variant(folder: &Path, slug: &str) -> Result<Variant> {
    let facts: serde_json::Value =
        serde_json::from_str(&fs::read_to_string(folder.join(format!("variants/{slug}.json")))?)?;
    let variant = facts["name"]
        .as_str()
        .and_then(Variant::built_in)
        .with_context(|| format!("{slug} is not built in"))?;
    Ok(variant.with_rulebook(Rulebook::GODIP))
}

pub fn entries(folder: &Path) -> Result<Vec<(String, std::path::PathBuf)>> {
    let paths =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<BTreeSet<_>>>()?;
    Ok(paths
        .into_iter()
        .map(|path| {
            (path.file_name().unwrap_or_default().to_string_lossy().replace(".tar.gz", ""), path)
        })
        .collect())
}

pub fn games(folder: &Path, table: &mut Table) -> Result<()> {
    for (slug, path) in entries(&folder.join("games/real"))? {
        let variant = variant(folder, &slug)?;
        for (name, path) in entries(&path)? {
            let result = replay(&variant, &fs::read_to_string(path)?, "-");
            table.check(
                "godip real games",
                result.map_err(|error| format!("{slug}/{name}: {error:#}")),
            );
        }
    }
    for (slug, path) in entries(&folder.join("games/generated"))? {
        let mut files = BTreeMap::new();
        for entry in tar::Archive::new(GzDecoder::new(fs::File::open(path)?)).entries()? {
            let entry = entry?;
            files.insert(entry.path()?.display().to_string(), io::read_to_string(entry)?);
        }
        let variant = variant(folder, &slug)?;
        let index: Vec<Vec<_>> = files[&format!("{slug}/index.tsv")]
            .lines()
            .skip(1)
            .map(|row| row.split('\t').collect())
            .collect();
        let check = |row: &Vec<&str>| {
            replay(&variant, &files[&format!("{slug}/{}", row[0])], row.get(4).unwrap_or(&""))
                .map_err(|error| format!("{slug}/{}: {error:#}", row[0]))
        };
        index
            .par_iter()
            .map(check)
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|result| table.check("godip generated games", result));
    }
    Ok(())
}

/// `defects` lists the phases in which godip went wrong, as in `1904 Fall Movement=B1`. Each
/// excuses itself, and the retreats after it.
fn replay(variant: &Variant, text: &str, defects: &str) -> Result<()> {
    let is_excused = |phase: Phase| {
        let [year, season, kind] = [
            phase.year().to_string(),
            format!("{:?}", phase.season()),
            format!("{:?}", phase.kind()),
        ];
        let (season, kind) =
            (season.replace("Winter", "Fall"), kind.replace("Retreat", "Movement"));
        defects.split(';').any(|defect| {
            [&*season, "Year"]
                .iter()
                .any(|season| defect.starts_with(&format!("{year} {season} {kind}=")))
        })
    };
    let game = SavedGame::from_godip(text, variant)?;
    for resolver in [Resolver::Iterative, Resolver::Reference] {
        let replay = game.replay(&variant.clone().with_resolver(resolver))?;
        let mismatches: String = replay
            .mismatches
            .iter()
            .filter(|mismatch| !is_excused(mismatch.phase))
            .map(ToString::to_string)
            .collect();
        ensure!(mismatches.is_empty() && replay.phases > 0, "{resolver:?}\n{mismatches}");
    }
    Ok(())
}

pub fn cases(folder: &Path, table: &mut Table) -> Result<()> {
    for (file, path) in entries(&folder.join("cases"))? {
        let (mut case, mut section) = (Case::default(), String::new());
        for line in String::from_utf8_lossy(&fs::read(path)?)
            .lines()
            .filter_map(|line| line.split('#').next())
            .map(str::trim)
        {
            let (first, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
            if first == "END" {
                let case = std::mem::take(&mut case);
                table.check(
                    "godip cases",
                    case.check()
                        .map_err(|error| format!("{file}, {:?}: {error:#}", case.lines("CASE"))),
                );
            } else if ["CASE", "PRESTATE", "ORDERS", "POSTSTATE"]
                .iter()
                .any(|start| first.starts_with(start))
            {
                section = first.to_owned();
                case.0
                    .entry(section.clone())
                    .or_default()
                    .extend((!rest.is_empty()).then(|| rest.trim().to_owned()));
            } else if !line.is_empty() {
                case.0.entry(section.clone()).or_default().push(line.to_owned());
            }
        }
    }
    Ok(())
}

/// The lines of each section.
#[derive(Default)]
struct Case(BTreeMap<String, Vec<String>>);

impl Case {
    fn lines(&self, section: &str) -> &[String] {
        self.0.get(section).map_or(&[], Vec::as_slice)
    }

    /// Lines such as `England: F nth`, some of them without the colon.
    fn units(&self, variant: &Variant, section: &str) -> Result<BTreeSet<(Power, Unit)>> {
        let unit = |line: &String| {
            let (power, unit) = line.split_once([':', ' ']).context("no unit")?;
            Ok((variant.power(power).context("no power")?, variant.map().parse_unit(unit)?))
        };
        self.lines(section).iter().map(unit).collect()
    }

    fn check(&self) -> Result<()> {
        let variant = Variant::classical().with_rulebook(Rulebook::GODIP);
        let mut game = Game::starting_from(&variant, self.position(&variant)?);
        // godip's runner lets a later order for a province replace an earlier one.
        let mut orders: Vec<(Power, boardjudge_diplomacy::Order)> = Vec::new();
        for (power, text) in self.lines("ORDERS").iter().filter_map(|line| line.split_once(':')) {
            // One order's nation is misspelt, and is meant to count.
            let mut authors = variant
                .powers()
                .filter(|&author| variant.power(power).is_none_or(|power| power == author));
            if let Some((power, order)) = authors.find_map(|power| {
                Some((power, variant.read_order(game.position(), power, text).ok()?))
            }) {
                orders.retain(|(_, earlier)| {
                    earlier.unit().map(Unit::province) != order.unit().map(Unit::province)
                });
                orders.push((power, order));
            }
        }
        let report = game.play_orders(&orders.into_iter().collect());

        let expected = self.units(
            &variant,
            if self.0.contains_key("POSTSTATE_SAME") { "PRESTATE" } else { "POSTSTATE" },
        )?;
        if expected != report.after().units().collect()
            || self.units(&variant, "POSTSTATE_DISLODGED")? != report.after().dislodged().collect()
        {
            bail!("the result differs:\n{report}");
        }
        Ok(())
    }

    fn position(&self, variant: &Variant) -> Result<Position> {
        let map = variant.map();
        let phase = self
            .lines("PRESTATE_SETPHASE")
            .first()
            .map_or(Ok(variant.start().phase()), |phase| phase.parse())?;
        let mut board = PositionBuilder::new(variant, phase);
        let standing = self.units(variant, "PRESTATE")?;
        standing.iter().try_for_each(|&(power, unit)| board.unit(power, unit).map(drop))?;
        for (power, centre) in self.units(variant, "PRESTATE_SUPPLYCENTER_OWNERS")? {
            board.centre(power, centre.province())?;
        }

        // The moves of the phase before, such as `FAILURE: England: F hel-kie`, close retreats.
        let moves = self.lines("PRESTATE_RESULTS").iter().filter_map(|line| {
            let (from, to) = line.rsplit(':').next()?.split_once('-')?;
            let (from, to) =
                (map.parse_unit(from).ok()?.province(), map.location(to.trim())?.province());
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
