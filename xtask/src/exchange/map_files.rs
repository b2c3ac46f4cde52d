//! Imported `.map` files must have the board and the start that the Python package gives them.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use boardjudge_diplomacy::Variant;
use boardjudge_diplomacy::formats::import_map;

use crate::table::Table;
use crate::workspace::{Corpus, entries, output, root, target};

const LIKE_THE_PACKAGE: &str = "imported maps, as in the Python package";
const DPJUDGE: &str = "DPjudge's maps";

/// Each is tried after `MAP standard`, with a semicolon for the end of a line.
const CHANGES: &[&str] = &[
    "UNPLAYED ITALY",
    "ITALY; OWNS TUN TUS; UNPLAYED",
    "UNPLAYED ALL EXCEPT FRANCE AUSTRIA",
    "UNPLAYED ITALY; ITALY ROM; A ROM",
    "COAST BEL",
    "PORT BEL",
    "LAND BEL",
    "SHUT BEL",
    "LAND SWI",
    "COAST BEL ABUTS PIC HOL ENG NTH",
    "AMEND MAR ABUTS -SPA",
    "AMEND MAR ABUTS -spa; AMEND spa ABUTS -MAR; AMEND SPA/SC ABUTS -MAR",
    "AMEND POR ABUTS -SPA/NC",
    "AMEND PAR ABUTS MUN -BUR",
    "FRANCE; INHABITS BEL PAR",
    "FRANCE; INHABITS BUR; INHABITS HOL",
    "FRANCE; INHABITS HOL; HOMES BEL",
    "FRANCE; HOMES",
    "FRANCE; OWNS HOL; INHABITS BEL",
    "FRANCE; INHABITS BEL; FRANCE POR",
    "FRANCE; CENTERS BUR PAR",
    "FRANCE -PAR BUR",
    "UNOWNED PAR BUR -BEL -MAR",
    "DROP TRI",
    "DROP STP BEL BUR",
    "FRANCE; OWNS BEL PAR; DROP BEL",
    "DROP TRI; Triest = tri; COAST TRI ABUTS VEN; AMEND VEN ABUTS TRI",
    "AUSTRIA-HUNGARY SER; A SER",
    "NEW+LAND SER; ST.TROPEZ POR; FRAN-CE; A BUR; UNPLAYED ITA-LY",
    "RULE FTF_PRESS NO_DRAW; VICTORY 20; BEGIN WINTER 1900 ADJUSTMENTS",
];

/// Compares the package's own maps, and changes to its standard one.
pub fn compare(python: &Path, table: &mut Table) -> Result<()> {
    let locate = "import diplomacy; print(diplomacy.__path__[0])";
    // Isolated, so that our own folder `diplomacy` is not taken for the package.
    let package = output(Command::new(python).args(["-I", "-c", locate]))?;
    let maps = Path::new(package.trim()).join("maps");
    let mut files: Vec<(String, PathBuf)> = entries(&maps)?;
    files.retain(|(name, _)| name.ends_with(".map"));

    let folder = target().join("changed-maps");
    fs::create_dir_all(&folder)?;
    for (index, change) in CHANGES.iter().enumerate() {
        let path = folder.join(format!("change{index}.map"));
        fs::write(&path, format!("MAP standard\n{}\n", change.replace("; ", "\n")))?;
        files.push((change.to_string(), path));
    }

    let script = root().join("xtask/src/exchange/map_facts.py");
    let lines = output(Command::new(python).arg(script).args(files.iter().map(|(_, path)| path)))?;
    ensure!(lines.lines().count() == files.len(), "the package wrote:\n{lines}");
    for ((name, path), line) in files.iter().zip(lines.lines()) {
        let expected = serde_json::from_str(line)?;
        let result = import(path, &maps).and_then(|variant| agree(&facts(&variant), &expected));
        table.check(LIKE_THE_PACKAGE, result.context(name.clone()));
    }
    Ok(())
}

/// DPjudge's own files, from the corpus, must give the built-in variants of the same names.
pub fn check_dpjudge(corpus: &Corpus, table: &mut Table) -> Result<()> {
    let Some(folder) = corpus.find("field/samples/dpjudge-maps", DPJUDGE, table) else {
        return Ok(());
    };
    for (file, name) in [("standard.map", "Classical"), ("fleetrome.map", "Fleet Rome")] {
        let expected = facts(&Variant::built_in(name).context(name)?);
        let imported = import(&folder.join(file), &folder);
        let result = imported.and_then(|variant| agree(&facts(&variant), &expected));
        table.check(DPJUDGE, result.context(file));
    }
    Ok(())
}

/// The files that it includes are in `folder`.
fn import(path: &Path, folder: &Path) -> Result<Variant> {
    let read = |name: &str| fs::read_to_string(folder.join(name));
    let path = fs::canonicalize(path)?;
    Ok(Variant::from_ron(&import_map("Map", &path.to_string_lossy(), read)?)?)
}

fn agree(found: &BTreeSet<String>, expected: &BTreeSet<String>) -> Result<()> {
    let missing: Vec<_> = expected.difference(found).take(20).collect();
    let extra: Vec<_> = found.difference(expected).take(20).collect();
    ensure!(found == expected, "it lacks {missing:?}, and has {extra:?}");
    Ok(())
}

/// The board and the start, in the words of `map_facts.py`.
fn facts(variant: &Variant) -> BTreeSet<String> {
    let map = variant.map();
    let start = variant.start();
    let mut found = BTreeSet::new();
    found.insert(format!("begins in {}", start.phase().code()));
    found.insert(format!("{} win", variant.centres_to_win()));
    for power in variant.powers() {
        found.insert(format!("power {}", variant.power_code(power)));
    }
    for &centre in map.centres() {
        let code = map.code(centre);
        found.insert(format!("centre {code}"));
        for (power, verb) in [(start.owner(centre), "owns"), (map.home(centre), "builds in")] {
            found.extend(power.map(|power| format!("{} {verb} {code}", variant.power_code(power))));
        }
    }
    for (power, unit) in start.units() {
        found.insert(format!("{} has {}", variant.power_code(power), map.write_unit(unit)));
    }
    for unit in map.provinces().flat_map(|province| map.possible_units(province)) {
        for &end in map.destinations(unit) {
            found.insert(format!("{} - {}", map.write_unit(unit), map.location_code(end)));
        }
    }
    found
}
