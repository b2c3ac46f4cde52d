//! Export and import: an exported game must replay in the Python package, and import unchanged.

mod map_files;

use std::{fs, process::Command};

use anyhow::{Context, Result, ensure};
use boardjudge_diplomacy::formats::{SavedGame, to_saved_game};
use boardjudge_diplomacy::kernel::record::Audience;
use boardjudge_diplomacy::{Agent, Greedy, Power, Random, Record, Runner, Variant};

use crate::python;
use crate::table::Table;
use crate::workspace::{Corpus, entries, output, root, target};

const IN_PYTHON: &str = "exported games, in the Python package";
const IMPORTED: &str = "recorded games, imported";

pub fn run(corpus: &Corpus, table: &mut Table) -> Result<()> {
    let variants =
        ["classical", "classical", "France vs Austria", "Italy vs Germany", "Fleet Rome"]
            .into_iter()
            .filter_map(Variant::built_in);
    let games: Vec<_> =
        variants.cycle().zip(0..30).map(|(variant, seed)| played(&variant, seed)).collect();
    let texts: Vec<_> =
        games.iter().map(|game| to_saved_game(game, Audience::GAME_MASTER).to_string()).collect();
    for (game, text) in games.iter().zip(&texts) {
        let back = SavedGame::from_json(text)?.to_record(game.rules())?;
        let is_whole = (back.state(), back.len(), back.messages().len(), back.upheld().count())
            == (game.state(), game.len(), game.messages().len(), 0);
        let name = format!("a game of {}", game.rules().name());
        table.check_that("exported games, read back", is_whole, name);
    }

    if let Ok(python) = python::with(&[python::PEER]) {
        let file = target().join("exported.jsonl");
        fs::write(&file, texts.join("\n"))?;
        let script = root().join("xtask/src/exchange/check.py");
        let verdicts = output(Command::new(&python).arg(script).arg(&file))?;
        ensure!(verdicts.lines().count() == games.len(), "the package wrote:\n{verdicts}");
        for (verdict, line) in verdicts.lines().zip(1..) {
            let why = format!("{}, line {line}: {verdict}", file.display());
            table.check_that(IN_PYTHON, verdict == "ok", why);
        }
        let phases: usize = games.iter().map(Record::len).sum();
        table.row(IN_PYTHON).note = format!("{phases} phases");
        map_files::compare(&python, table)?;
    } else {
        corpus.skip_or_fail(IN_PYTHON, "needs Python, and pip to install `diplomacy`", table);
    }

    if let Some(folder) = corpus.find("corpus/saved-games/samples", IMPORTED, table) {
        for (name, path) in entries(&folder)? {
            table.check(IMPORTED, check_import(&fs::read_to_string(path)?).context(name));
        }
    }
    map_files::check_dpjudge(corpus, table)
}

/// A game among greedy and random players, of up to 60 phases, with two messages.
fn played(variant: &Variant, seed: u64) -> Record {
    let agent = |index: usize| -> Box<dyn Agent<Variant>> {
        if (index as u64 + seed).is_multiple_of(2) {
            Box::new(Random)
        } else {
            Box::new(Greedy::default())
        }
    };
    let mut game = Record::new(variant);
    let mut agents: Vec<_> = (0..variant.players().len()).map(agent).collect();
    let [first, second] = [0, 1].map(|index| variant.power_code(Power::new(index)));
    game.say(&first, vec![second], "Shall we?");
    Runner::new(variant).max_turns(60).play_recorded(&mut game, &mut agents, seed, &mut ());
    game.say(&first, Vec::new(), "Good game.");
    game
}

/// An imported game must have an upheld step for each mismatch, and survive saving and exporting.
fn check_import(text: &str) -> Result<()> {
    let saved = SavedGame::from_json(text)?;
    let variant = Variant::classical();
    let game = Record::from_json(&saved.to_record(&variant)?.to_json())?;
    let mismatches = saved.replay(&variant)?.mismatches.len();
    ensure!(game.upheld().count() == mismatches, "other steps are upheld than differ");
    let back = SavedGame::from_json(&to_saved_game(&game, Audience::GAME_MASTER).to_string())?
        .to_record(&variant)?;
    ensure!(back.state() == game.state() && !game.is_empty(), "it ends elsewhere");
    Ok(())
}
