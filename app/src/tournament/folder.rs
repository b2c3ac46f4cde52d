//! A tournament's games on disk, from which a second run goes on.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use boardjudge_kernel::Record;
use boardjudge_kernel::record::SIZE_LIMIT;
use boardjudge_kernel::runner::Outcome;
use boardjudge_kernel::text::excerpt;
use boardjudge_kernel::tournament::Fixture;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::agents::Checksums;
use crate::games::Hosted;
use crate::storage::{self, Destination, MayReplace, Output, Version};
use crate::table::{NOTE, Table};
use crate::{diagnostics, game_file, input};

const TERMS_FILE: &str = "tournament.json";
/// The key in that file that holds the agents' [`KnownChecksums`], in their sequence.
const CHECKSUMS: &str = "checksums";

/// For each part of an agent, the checksums under which it is the agent that played here.
type KnownChecksums = BTreeMap<String, BTreeSet<String>>;

pub(crate) struct Folder(PathBuf);

impl Folder {
    /// Refuses a folder whose games were played on other terms, or by an agent that has changed
    /// since. The number of games may change.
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
        let checksums: Vec<_> = args.agent.iter().map(|entrant| entrant.checksums()).collect();
        let folder = Folder(path.to_owned());
        let file = path.join(TERMS_FILE);
        // A run that saved no game has no claim to the folder.
        if !file.exists() || folder.len() == 0 {
            fs::create_dir_all(path)
                .with_context(|| format!("cannot create {}", path.display()))?;
            let text = with_checksums(terms.clone(), &checksums)?;
            Destination::new(&file, MayReplace::Earlier(Output::TournamentTerms)).write(text)?;
        }
        let old = folder.terms()?;
        for (key, new) in terms.as_object().into_iter().flatten() {
            ensure!(
                old[key] == *new,
                "{} holds another tournament, with {key} {} and not {new}; choose another folder",
                path.display(),
                old[key]
            );
        }
        let known = known_checksums(&old, checksums.len())?;
        for (index, entrant) in args.agent.iter().enumerate() {
            if let Some(change) = change(&known[index], &checksums[index]) {
                bail!(
                    "{} may hold the games of another version of {:?}, since {change}; choose another folder or, if it plays as it did, delete {}",
                    path.display(),
                    excerpt(&entrant.to_string()),
                    file.display()
                );
            }
        }
        Ok(folder)
    }

    /// Notes that the agents have these checksums too, having changed their own data as they played.
    pub fn accept(path: &Path, checksums: &[Checksums]) -> Result<()> {
        let folder = Folder(path.to_owned());
        storage::update(&path.join(TERMS_FILE), || {
            Ok((with_checksums(folder.terms()?, checksums)?, ()))
        })
    }

    /// How many games it has.
    pub fn len(&self) -> usize {
        let entries = fs::read_dir(&self.0).into_iter().flatten().flatten();
        let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
        names.filter(|name| name.starts_with("game-") && name.ends_with(".json")).count()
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
        let record: Record<R> = match game_file::read(&path) {
            Ok(record) => record,
            Err(error) if game_file::is_damage(&error) => {
                set_aside(&path, &error)?;
                return Ok(None);
            }
            Err(error) => return Err(error),
        };
        let note = record.metadata().get(NOTE).unwrap_or(&Value::Null);
        let outcome = Outcome::deserialize(&note["outcome"])
            .ok()
            .filter(|outcome| table.note(fixture, outcome) == *note);
        let is_ours =
            record.rules().store().0 == table.rules.store().0 && *record.state_at(0) == table.start;
        ensure!(
            is_ours && outcome.is_some(),
            "{} has another variant, start, seed or seating than this tournament; choose another folder",
            path.display()
        );
        Ok(outcome.map(|outcome| (record, outcome)))
    }

    pub fn save<R: Hosted>(&self, number: usize, record: &Record<R>) -> Result<()> {
        let path = self.path(number);
        let text = record.to_json();
        game_file::warn_if_too_large(&path, &text);
        let same_game = Output::SameGame(Version::of(text.as_bytes()));
        Destination::new(&path, MayReplace::Earlier(same_game)).write(text)
    }

    fn path(&self, number: usize) -> PathBuf {
        self.0.join(format!("game-{:06}.json", number + 1))
    }

    fn terms(&self) -> Result<Value> {
        let file = self.0.join(TERMS_FILE);
        let terms: serde_json::Map<_, _> =
            serde_json::from_str(&input::read_text(&file, SIZE_LIMIT)?)
                .with_context(|| file.display().to_string())?;
        Ok(terms.into())
    }
}

fn set_aside(path: &Path, damage: &anyhow::Error) -> Result<()> {
    let mut aside = path.with_extension("json.damaged");
    if aside.exists() {
        aside = storage::free_name(path, "again", "json.damaged");
    }
    fs::rename(path, &aside).with_context(|| format!("cannot rename {}", path.display()))?;
    diagnostics::warning(format_args!(
        "{damage:#}; it is kept as {}, and played again",
        aside.display()
    ));
    Ok(())
}

fn known_checksums(terms: &Value, agents: usize) -> Result<Vec<KnownChecksums>> {
    let mut known = Option::<Vec<KnownChecksums>>::deserialize(&terms[CHECKSUMS])
        .with_context(|| format!("`{CHECKSUMS}` in {TERMS_FILE}"))?
        .unwrap_or_default();
    known.resize_with(agents, KnownChecksums::new);
    Ok(known)
}

/// The text of the terms, with these checksums among the known ones.
fn with_checksums(mut terms: Value, checksums: &[Checksums]) -> Result<String> {
    let mut known = known_checksums(&terms, checksums.len())?;
    for (known, parts) in known.iter_mut().zip(checksums) {
        for (part, checksum) in parts {
            known.entry(part.clone()).or_default().insert(checksum.clone());
        }
    }
    terms[CHECKSUMS] = json!(known);
    Ok(format!("{terms:#}\n"))
}

/// Why an agent may not be the one that played. A part that is new, such as its log, is no sign.
fn change(known: &KnownChecksums, now: &Checksums) -> Option<String> {
    if known.is_empty() && !now.is_empty() {
        return Some("the folder has no checksum of it".into());
    }
    let (part, _) = known
        .iter()
        .find(|(part, known)| now.get(*part).is_none_or(|checksum| !known.contains(checksum)))?;
    Some(format!("{} has changed", &*excerpt(part)))
}
