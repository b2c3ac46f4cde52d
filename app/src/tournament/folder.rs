//! A tournament's games on disk, from which a second run goes on.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use boardjudge_kernel::Record;
use boardjudge_kernel::runner::Outcome;
use boardjudge_kernel::tournament::Fixture;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::games::Hosted;
use crate::table::{NOTE, Table};
use crate::{diagnostics, game_file};

pub(crate) struct Folder(PathBuf);

impl Folder {
    /// Refuses a folder whose games were played on other terms. The number of games may change.
    pub fn open<R: Hosted>(path: &Path, table: &Table<R>, seed: u64) -> Result<Folder> {
        let args = table.args;
        let terms = json!({
            "format": 1,
            "variant": table.rules.variant_name(),
            "rules": table.rules.store().1,
            "options": args.rules.option,
            "agents": Value::from_iter(args.agent.iter().map(ToString::to_string)),
            "seed": seed,
            "max_turns": args.max_turns,
            "max_years": args.max_years,
            "retries": args.retries,
        });
        let file = path.join("tournament.json");
        // A run that saved no game has no claim to the folder.
        if !file.exists() || saved_games(path) == 0 {
            fs::create_dir_all(path)
                .with_context(|| format!("cannot create {}", path.display()))?;
            game_file::write(&file, &format!("{terms:#}\n"))?;
        }
        let old: Value = serde_json::from_str(&game_file::read(&file)?)
            .with_context(|| file.display().to_string())?;
        if let Some((key, new)) =
            terms.as_object().into_iter().flatten().find(|&(key, new)| old.get(key) != Some(new))
        {
            let old = old.get(key).unwrap_or(&Value::Null);
            bail!(
                "{} holds another tournament, with {key} {old} and not {new}; choose another folder",
                path.display()
            );
        }
        Ok(Folder(path.to_owned()))
    }

    pub fn len(&self) -> usize {
        saved_games(&self.0)
    }

    /// A game that an earlier run saved. One whose file is damaged is set aside, and played again.
    pub fn load<R: Hosted>(
        &self,
        table: &Table<R>,
        number: usize,
        fixture: &Fixture,
    ) -> Result<Option<(Record<R>, Outcome)>> {
        let path = self.path(number);
        if !path.exists() {
            return Ok(None);
        }
        let record: Record<R> = match game_file::parse(&path, &game_file::read(&path)?) {
            Ok(record) => record,
            Err(error) => {
                let aside = path.with_extension("json.damaged");
                fs::rename(&path, &aside)
                    .with_context(|| format!("cannot rename {}", path.display()))?;
                diagnostics::warning(format_args!(
                    "{error:#}; it is kept as {}, and played again",
                    aside.display()
                ));
                return Ok(None);
            }
        };
        let note = record.metadata().get(NOTE).unwrap_or(&Value::Null);
        let outcome = Outcome::deserialize(&note["outcome"])
            .ok()
            .filter(|outcome| table.note(fixture, outcome) == *note);
        let start = record.history().steps().next().map_or(record.state(), |step| step.before());
        let is_ours = record.rules().store().0 == table.rules.store().0 && *start == table.start;
        ensure!(
            is_ours && outcome.is_some(),
            "{} has another variant, start, seed or seating than this tournament; choose another folder",
            path.display()
        );
        Ok(outcome.map(|outcome| (record, outcome)))
    }

    pub fn save<R: Hosted>(&self, number: usize, record: &Record<R>) -> Result<()> {
        game_file::write(&self.path(number), &record.to_json())
    }

    fn path(&self, number: usize) -> PathBuf {
        self.0.join(format!("game-{:06}.json", number + 1))
    }
}

fn saved_games(folder: &Path) -> usize {
    let names = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|entry| entry.file_name().into_string().ok());
    names.filter(|name| name.starts_with("game-") && name.ends_with(".json")).count()
}
