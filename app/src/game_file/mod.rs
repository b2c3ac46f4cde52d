//! Game files on disk.

mod origin;
mod recorded;

use std::io::{self, Read};
use std::{iter, path::Path};

use anyhow::{Context, Result, bail, ensure};
use boardjudge_diplomacy::Variant;
use boardjudge_kernel::Record;
use boardjudge_kernel::record::{Archive, Moderated, RecordError, SIZE_LIMIT, game_of};
use boardjudge_kernel::text::{counted, excerpt};
use boardjudge_monopoly::Edition;

pub(crate) use self::origin::Origin;
use self::recorded::Opened;
pub(crate) use self::recorded::is_ours;
use crate::cli::{Foreign, RulesArgs};
use crate::games::Hosted;
use crate::storage::{self, Access, Destination, MayReplace};
use crate::variants::AnyVariant;
use crate::{diagnostics, input};

/// A game of either kind.
#[derive(Clone)]
pub(crate) enum AnyRecord {
    Diplomacy(Box<Record<Variant>>),
    Monopoly(Box<Record<Edition>>),
}

type AllRecords = Box<dyn Iterator<Item = Result<AnyRecord>> + Send>;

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
    pub fn open(path: &Path, foreign: &Foreign) -> Result<(AnyRecord, Origin)> {
        let origin = Origin::before_reading(path);
        let opened = Opened::new(path)?;
        let origin = if matches!(opened, Opened::Ours(_)) { origin } else { origin.foreign() };
        let game = AnyRecord::of(path, opened, foreign)?;
        game.warn_of_upheld(path);
        Ok((game, origin))
    }

    /// A game file, or every game of another judge's record.
    pub fn open_all(path: &Path) -> Result<(AllRecords, Origin)> {
        let name = input::name(path);
        let origin = Origin::before_reading(path);
        Ok(match Opened::new(path)? {
            Opened::Ours(text) => (Box::new(iter::once(AnyRecord::parse(path, &text))), origin),
            Opened::Recorded(games) => {
                let records = games.map(move |game| {
                    let record = recorded::import(&game)
                        .with_context(|| format!("{name}, {}", game.place()))?;
                    Ok(AnyRecord::Diplomacy(record.into()))
                });
                (Box::new(records), origin.foreign())
            }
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
        storage::update(path, || {
            let mut game = AnyRecord::open_to_change(path)?;
            let result = change(&mut game)?;
            let text = game.to_json();
            ensure!(
                text.len() <= SIZE_LIMIT,
                "{} would be over the limit of 64 MB, and is left as it was",
                path.display()
            );
            Ok((text, (game, result)))
        })
    }

    fn open_to_change(path: &Path) -> Result<AnyRecord> {
        match Opened::new(path)? {
            Opened::Ours(text) => {
                AnyRecord::parse(path, &text).inspect(|game| game.warn_of_upheld(path))
            }
            Opened::Recorded(games) => {
                recorded::check(games).with_context(|| input::name(path))?;
                bail!(
                    "{} is another judge's record, which is never changed; `boardjudge fork` makes a game file of it",
                    input::name(path)
                )
            }
        }
    }

    /// Saves it as a file that does not exist yet, and that is no more open than its source.
    pub fn create(&self, path: &Path, source_access: Option<Access>) -> Result<()> {
        let destination = Destination::new(path, MayReplace::Nothing);
        destination.no_more_open_than(source_access).write(self.to_json())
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

/// A game file whose game is known.
pub(crate) fn read<R: Moderated>(path: &Path) -> Result<Record<R>> {
    let text = input::read_text(path, SIZE_LIMIT)?;
    let record = Record::from_json(&text).with_context(|| input::name(path))?;
    warn_of_upheld(path, &record);
    Ok(record)
}

/// Whether an error of [`read`] lies in the file's contents, and not in the way to it.
pub(crate) fn is_damage(error: &anyhow::Error) -> bool {
    error.is::<RecordError>() || error.downcast_ref::<io::Error>().is_some_and(input::is_not_text)
}

pub(crate) fn is_game_file(path: &Path) -> bool {
    matches!(Opened::new(path), Ok(Opened::Ours(_)))
}

fn warn_of_upheld<R: Moderated>(path: &Path, record: &Record<R>) {
    if let Some(step) = record.upheld().next() {
        diagnostics::warning(format_args!(
            "{}: this release would judge {} differently, and the recorded results stand. The first is step {} ({}): {}",
            input::name(path),
            counted(record.upheld().count(), "step"),
            step + 1,
            record.phase_at(step),
            record.overruling(step).unwrap_or_default()
        ));
    }
}

pub(crate) fn warn_if_too_large(path: &Path, text: &str) {
    if text.len() > SIZE_LIMIT {
        diagnostics::warning(format_args!(
            "{} is over 64 MB, so it is written but cannot be opened again",
            path.display()
        ));
    }
}
