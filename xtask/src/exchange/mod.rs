//! Games out and in: what we export must replay in the Python package, and come back whole.

use std::{fs, process::Command};

use anyhow::Result;
use boardjudge_diplomacy::formats::SavedGame;
use boardjudge_diplomacy::formats::to_saved_game;
use boardjudge_diplomacy::kernel::record::Audience;
use boardjudge_diplomacy::{Agent, Greedy, Random, Record, Runner, Variant};

use crate::table::Table;
use crate::workspace::{Corpus, output, root, target};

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
        table.check(
            "exported games, read back",
            is_whole.then_some(()).ok_or(format!("a game of {}", game.rules().name())),
        );
    }

    match crate::python::with(&[crate::python::PEER]) {
        Err(_) => {
            corpus.lacks(IN_PYTHON, "needs Python, and pip to install `diplomacy`".into(), table)
        }
        Ok(python) => {
            let file = target().join("exported.jsonl");
            fs::write(&file, texts.join("\n"))?;
            let verdicts = output(
                Command::new(python).arg(root().join("xtask/src/exchange/check.py")).arg(&file),
            )?;
            anyhow::ensure!(
                verdicts.lines().count() == games.len(),
                "the package wrote:\n{verdicts}"
            );
            for (verdict, line) in verdicts.lines().zip(1..) {
                table.check(
                    IN_PYTHON,
                    if verdict == "ok" {
                        Ok(())
                    } else {
                        Err(format!("{}, line {line}: {verdict}", file.display()))
                    },
                );
            }
            table.row(IN_PYTHON).note =
                format!("{} phases", games.iter().map(Record::len).sum::<usize>());
        }
    }

    match corpus.find("corpus/saved-games/samples") {
        Err(missing) => corpus.lacks(IMPORTED, missing, table),
        Ok(folder) => {
            for entry in fs::read_dir(folder)? {
                let path = entry?.path();
                table.check(
                    IMPORTED,
                    import(&fs::read_to_string(&path)?)
                        .map_err(|error| format!("{}: {error}", path.display())),
                );
            }
        }
    }
    Ok(())
}

/// Greedy and random players, for up to 60 phases.
fn played(variant: &Variant, seed: u64) -> Record {
    let agent = |index: usize| -> Box<dyn Agent<Variant>> {
        if (index as u64 + seed).is_multiple_of(2) {
            Box::new(Random)
        } else {
            Box::new(Greedy::default())
        }
    };
    let (mut game, mut agents) =
        (Record::new(variant), Vec::from_iter((0..variant.players().len()).map(agent)));
    let [first, second] =
        [0, 1].map(|index| variant.power_code(boardjudge_diplomacy::Power::new(index)));
    game.say(&first, vec![second], "Shall we?");
    Runner::new(variant).max_turns(60).play_recorded(&mut game, &mut agents, seed, &mut ());
    game.say(first, Vec::new(), "Good game.");
    game
}

/// A record has an upheld step for each mismatch, and survives its file and another export.
fn import(text: &str) -> Result<()> {
    let (saved, variant) = (SavedGame::from_json(text)?, Variant::classical());
    let game = Record::from_json(&saved.to_record(&variant)?.to_json())?;
    anyhow::ensure!(
        game.upheld().count() == saved.replay(&variant)?.mismatches.len(),
        "other steps are upheld than differ"
    );
    let back = SavedGame::from_json(&to_saved_game(&game, Audience::GAME_MASTER).to_string())?
        .to_record(&variant)?;
    anyhow::ensure!(back.state() == game.state() && !game.is_empty(), "it ends elsewhere");
    Ok(())
}
