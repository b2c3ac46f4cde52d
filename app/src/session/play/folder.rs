//! A tournament's games on disk, from which a second run goes on.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{fs, io};

use anyhow::{Context, Result, bail, ensure};
use boardjudge_kernel::Record;
use boardjudge_kernel::record::{FileError, SIZE_LIMIT};
use boardjudge_kernel::runner::Outcome;
use boardjudge_kernel::text::excerpt;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{NOTE, Table};
use crate::input;
use crate::session::agents::Checksums;
use crate::session::game_file::{warn_if_too_large, warn_of_upheld};
use crate::session::{AgentVersions, GameSupport};
use crate::storage::{self, Destination, MayReplace, Output, Version};
use crate::terminal::diagnostics;

const TERMS_FILE: &str = "tournament.json";
/// Where a class's games are, within its folder.
const CLASS_GAMES: &str = "games";
/// The key in that file that holds the agents' [`KnownChecksums`], in their sequence.
const CHECKSUMS: &str = "checksums";

/// For each part of an agent, the checksums under which it is the agent that played here.
type KnownChecksums = BTreeMap<String, BTreeSet<String>>;

pub(super) struct Folder {
    path: PathBuf,
    /// Whether it is a class's, whose games are in a folder of their own and named by their players.
    is_of_class: bool,
    /// How many of the variant's files are the user's own, and not built in.
    own_files: OnceLock<usize>,
}

impl Folder {
    /// Refuses a folder whose games were played on other terms, or by an agent that has changed
    /// since. The number of games may change.
    pub fn open(
        path: &Path,
        table: &Table,
        house_rules: &[String],
        versions: AgentVersions,
        class_terms: Option<&Map<String, Value>>,
    ) -> Result<Folder> {
        let options = &table.options;
        let mut terms = json!({
            "format": 1,
            "variant": table.info.variant,
            "rules": table.info.options,
            "options": house_rules,
            "agents": options.entrants.iter().map(ToString::to_string).collect::<Value>(),
            "seed": table.seed,
            "max_turns": options.max_turns,
            "max_years": options.max_years,
            "retries": options.retries,
            // Null stands for none, as does a folder that lacks the key.
            "talk_rounds": (options.talk_rounds > 0).then_some(options.talk_rounds),
        });
        for (key, value) in class_terms.into_iter().flatten() {
            terms[key] = value.clone();
        }
        let checksums: Vec<_> =
            options.entrants.iter().map(|entrant| entrant.checksums(versions)).collect();
        let is_of_class = class_terms.is_some();
        let folder = Folder { path: path.to_owned(), is_of_class, own_files: OnceLock::new() };
        let file = path.join(TERMS_FILE);
        if is_of_class && !file.exists() {
            let is_empty = fs::read_dir(path).into_iter().flatten().next().is_none();
            ensure!(is_empty, "{} is not empty; choose another folder", path.display());
        }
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
        for (index, entrant) in options.entrants.iter().enumerate() {
            let change = change(&known[index], &checksums[index]);
            // The first release's folders have no versions, and must stay open to more games.
            if change.is_some() && entrant.is_greedy() && known[index].is_empty() {
                diagnostics::warning(format_args!(
                    "{} was begun by an earlier and weaker `greedy`, whose games count too; \
                     to measure today's alone, choose another folder",
                    path.display()
                ));
            } else if let Some(change) = change {
                let way_on = if is_of_class {
                    String::new()
                } else {
                    format!(" or, if it plays as it did, delete {}", file.display())
                };
                bail!(
                    "{} may hold the games of another version of {:?}, since {change}; \
                     choose another folder{way_on}",
                    path.display(),
                    excerpt(&entrant.to_string()),
                );
            }
        }
        if is_of_class {
            let games = path.join(CLASS_GAMES);
            fs::create_dir_all(&games)
                .with_context(|| format!("cannot create {}", games.display()))?;
        }
        Ok(folder)
    }

    /// Notes that the agents have these checksums too, having changed their own data as they played.
    pub fn accept(&self, checksums: &[Checksums]) -> Result<()> {
        storage::update(&self.path.join(TERMS_FILE), || {
            Ok((with_checksums(self.terms()?, checksums)?, ()))
        })
    }

    /// How many games it has.
    pub fn len(&self) -> usize {
        let count = |folder: &Path, is_game: fn(&str) -> bool| {
            let entries = fs::read_dir(folder).into_iter().flatten().flatten();
            let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
            names.filter(|name| name.ends_with(".json") && is_game(name)).count()
        };
        let is_class_game =
            |name: &str| name.starts_with(|c: char| c.is_ascii_digit()) && name.contains(" v ");
        // Both kinds count, so that neither kind of tournament takes over the other's folder.
        count(&self.path, |name| name.starts_with("game-"))
            + count(&self.path.join(CLASS_GAMES), is_class_game)
    }

    /// A game that an earlier run saved. One whose file is damaged is set aside, and played again.
    pub fn load<R: GameSupport>(
        &self,
        start: &Record<R>,
        table: &Table,
        number: usize,
    ) -> Result<Option<(Record<R>, Outcome)>> {
        let path = self.game_path(table, number);
        if !path.exists() {
            return Ok(None);
        }
        let read = |text: String| Record::<R>::from_json(&text).with_context(|| input::name(&path));
        let game = match input::read_text(&path, SIZE_LIMIT).and_then(read) {
            Ok(game) => game,
            Err(error) if is_damage(&error) => return set_aside(&path, &error).map(|()| None),
            Err(error) => return Err(error),
        };
        warn_of_upheld(&path, &game);
        let note = game.metadata().get(NOTE).unwrap_or(&Value::Null);
        let is_as_seated = |outcome: &Outcome| table.note(&table.fixture(number), outcome) == *note;
        let outcome = Outcome::deserialize(&note["outcome"]).ok().filter(is_as_seated);
        let has_same_start =
            self.is_same_variant(game.rules(), start.rules()) && game.state_at(0) == start.state();
        ensure!(
            has_same_start && outcome.is_some(),
            "{} has another variant, start, seed or seating than this tournament; choose another folder",
            path.display()
        );
        Ok(outcome.map(|outcome| (game, outcome)))
    }

    /// The user's own files must be as they were. Built-in ones may differ, since releases reword them.
    fn is_same_variant<R: GameSupport>(&self, saved: &R, present: &R) -> bool {
        let saved = saved.store().0;
        let present = present.store().0;
        let count_own_files = || {
            let built_ins = R::built_ins();
            let is_built_in =
                |text| built_ins.iter().any(|variant| variant.store().0.contains(text));
            present.iter().take_while(|text| !is_built_in(text)).count()
        };
        saved == present
            || (saved.len() == present.len()
                && saved.starts_with(&present[..*self.own_files.get_or_init(count_own_files)]))
    }

    pub fn save(&self, table: &Table, number: usize, text: &str) -> Result<()> {
        let path = self.game_path(table, number);
        warn_if_too_large(&path, text);
        let same_game = Output::SameGame(Version::of(text.as_bytes()));
        Destination::new(&path, MayReplace::Earlier(same_game)).write(text)
    }

    /// The path of one of its files.
    pub fn file(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    fn game_path(&self, table: &Table, number: usize) -> PathBuf {
        if !self.is_of_class {
            return self.path.join(format!("game-{:06}.json", number + 1));
        }
        let fixture = table.fixture(number);
        let names: Vec<_> =
            table.seated(&fixture).map(|entrant| in_file_name(&entrant.to_string())).collect();
        self.path.join(CLASS_GAMES).join(format!("{:06} {}.json", number + 1, names.join(" v ")))
    }

    fn terms(&self) -> Result<Value> {
        let file = self.path.join(TERMS_FILE);
        let terms: Map<_, _> = serde_json::from_str(&input::read_text(&file, SIZE_LIMIT)?)
            .with_context(|| file.display().to_string())?;
        Ok(terms.into())
    }
}

/// An agent's name, cut short and without what some systems forbid in a file's.
fn in_file_name(name: &str) -> String {
    const MOST_BYTES: usize = 50;
    let is_forbidden = |c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c);
    name[..name.floor_char_boundary(MOST_BYTES)].replace(is_forbidden, "-")
}

/// Whether an error lies in a file's contents, and not in the way to the file.
fn is_damage(error: &anyhow::Error) -> bool {
    error.is::<FileError>() || error.downcast_ref::<io::Error>().is_some_and(input::is_not_text)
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
