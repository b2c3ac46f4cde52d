//! Game files on disk.

mod draft;
mod recorded;

use std::{io::Read, path::Path};

use anyhow::{Context, Result, bail, ensure};
use boardjudge_diplomacy::Variant;
use boardjudge_kernel::Record;
use boardjudge_kernel::record::{Archive, SIZE_LIMIT, game_of};
use boardjudge_kernel::text::{counted, excerpt};
use boardjudge_monopoly::Edition;

use self::draft::Draft;
use self::recorded::Opened;
pub(crate) use self::recorded::is_ours;
use crate::cli::{Foreign, RulesArgs};
use crate::games::Hosted;
use crate::variants::AnyVariant;
use crate::{diagnostics, input};

/// A game of either kind.
#[derive(Clone)]
pub(crate) enum AnyRecord {
    Diplomacy(Box<Record<Variant>>),
    Monopoly(Box<Record<Edition>>),
}

/// The same code for a record of either kind.
macro_rules! with_record {
    ($any:expr, $record:ident => $code:expr) => {
        match $any {
            $crate::game_file::AnyRecord::Diplomacy($record) => $code,
            $crate::game_file::AnyRecord::Monopoly($record) => $code,
        }
    };
}
pub(crate) use with_record;

impl AnyRecord {
    /// `seats` is how many would like to play, if the arguments do not say.
    pub fn new(variant: &str, args: &RulesArgs, seats: Option<usize>) -> Result<AnyRecord> {
        Ok(match AnyVariant::find(variant)? {
            AnyVariant::Diplomacy(variant) => {
                AnyRecord::Diplomacy(Record::new(&variant.configure(args, seats)?).into())
            }
            AnyVariant::Monopoly(edition) => {
                AnyRecord::Monopoly(Record::new(&edition.configure(args, seats)?).into())
            }
        })
    }

    /// A game file, or one game of another judge's record.
    pub fn open(path: &Path, foreign: &Foreign) -> Result<AnyRecord> {
        AnyRecord::of(path, Opened::new(path)?, foreign).inspect(|game| game.warn_of_upheld(path))
    }

    /// A game file, or every game of another judge's record.
    pub fn open_all(path: &Path) -> Result<Box<dyn Iterator<Item = Result<AnyRecord>> + Send>> {
        let name = input::name(path);
        Ok(match Opened::new(path)? {
            Opened::Ours(text) => Box::new([AnyRecord::parse(path, &text)].into_iter()),
            Opened::Recorded(games) => Box::new(games.map(move |game| {
                let record =
                    recorded::import(&game).with_context(|| format!("{name}, {}", game.place()))?;
                Ok(AnyRecord::Diplomacy(record.into()))
            })),
        })
    }

    /// As [`open`](Self::open), from a text that `path` only names, and with no warning.
    pub fn read(
        path: &Path,
        text: impl Read + Send + 'static,
        foreign: &Foreign,
    ) -> Result<AnyRecord> {
        AnyRecord::of(path, Opened::read(path, text)?, foreign)
    }

    fn of(path: &Path, opened: Opened, foreign: &Foreign) -> Result<AnyRecord> {
        match opened {
            Opened::Ours(text) => {
                ensure!(
                    *foreign == Foreign::default(),
                    "{} has its own variant and rules, and holds one game",
                    input::name(path)
                );
                AnyRecord::parse(path, &text)
            }
            Opened::Recorded(games) => {
                let record = recorded::find(games, foreign).with_context(|| input::name(path))?;
                Ok(AnyRecord::Diplomacy(record.into()))
            }
        }
    }

    /// Changes a game file, while other writers wait. If `change` fails, the file stays as it is.
    pub fn update<T>(
        path: &Path,
        change: impl FnOnce(&mut AnyRecord) -> Result<T>,
    ) -> Result<(AnyRecord, T)> {
        let draft = Draft::of(path)?;
        let text = match Opened::new(path)? {
            Opened::Ours(text) => text,
            Opened::Recorded(games) => {
                recorded::check(games).with_context(|| input::name(path))?;
                bail!(
                    "{} is another judge's record, which is never changed; `boardjudge fork` makes a game file of it",
                    input::name(path)
                )
            }
        };
        let mut game = AnyRecord::parse(path, &text)?;
        game.warn_of_upheld(path);
        let result = change(&mut game)?;
        let text = game.to_json();
        ensure!(
            text.len() <= SIZE_LIMIT,
            "{} would be over the limit of 64 MB, and is left as it was",
            path.display()
        );
        draft.finish(&text).map(|()| (game, result))
    }

    /// Saves it as a file that does not exist yet.
    pub fn create(&self, path: &Path) -> Result<()> {
        let refuse_old = || {
            ensure!(
                path.symlink_metadata().is_err(),
                "{} exists, and is not overwritten; choose another name",
                path.display()
            );
            Ok(())
        };
        let draft = refuse_old().and_then(|()| Draft::of(path))?;
        refuse_old().and_then(|()| draft.finish(&self.to_json()))
    }

    fn warn_of_upheld(&self, path: &Path) {
        with_record!(self, record => warn_of_upheld(path, record))
    }

    pub fn to_json(&self) -> String {
        with_record!(self, record => record.to_json())
    }

    fn parse(path: &Path, text: &str) -> Result<AnyRecord> {
        Ok(match &*game_of(text).with_context(|| input::name(path))? {
            Variant::GAME => AnyRecord::Diplomacy(
                Record::from_json(text).with_context(|| input::name(path))?.into(),
            ),
            Edition::GAME => AnyRecord::Monopoly(
                Record::from_json(text).with_context(|| input::name(path))?.into(),
            ),
            game => bail!(
                "{}: this release does not know the game {:?}",
                input::name(path),
                excerpt(game)
            ),
        })
    }
}

pub(crate) fn read(path: &Path) -> Result<String> {
    input::read_text(path, SIZE_LIMIT)
}

pub(crate) fn parse<R: Archive>(path: &Path, text: &str) -> Result<Record<R>> {
    Record::from_json(text)
        .with_context(|| input::name(path))
        .inspect(|record| warn_of_upheld(path, record))
}

fn warn_of_upheld<R: Archive>(path: &Path, record: &Record<R>) {
    if let Some(step) = record.upheld().next() {
        let (steps, phase) = (counted(record.upheld().count(), "step"), record.phase_at(step));
        diagnostics::warning(format_args!(
            "{}: this release would judge {steps} differently, first step {} ({phase}); the recorded results stand",
            input::name(path),
            step + 1
        ));
    }
}

/// Makes sure, before the work is done, that its result can be written and replaces only what
/// `is_replaceable`.
pub(crate) fn check_target(path: &Path, is_replaceable: impl FnOnce(&str) -> bool) -> Result<()> {
    let is_free =
        !path.is_file() || read(path).is_ok_and(|text| text.is_empty() || is_replaceable(&text));
    ensure!(
        is_free,
        "{} exists and holds something else, which would be lost; choose another name",
        path.display()
    );
    Draft::of(path).map(drop)
}

/// Writes a file whole or not at all.
pub(crate) fn write(path: &Path, contents: &impl AsRef<[u8]>) -> Result<()> {
    if contents.as_ref().len() > SIZE_LIMIT {
        diagnostics::warning(format_args!(
            "{} is over 64 MB, so it is written but cannot be opened again",
            path.display()
        ));
    }
    Draft::of(path)?.finish(contents)
}
