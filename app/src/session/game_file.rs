//! Opening, changing and saving game files.

use std::fmt::Debug;
use std::io::{BufRead, Cursor, Read};
use std::iter;
use std::ops::{Deref, DerefMut};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use boardjudge_kernel::Record;
use boardjudge_kernel::record::{Audience, SIZE_LIMIT, game_of};

use super::origin::Origin;
use super::{
    Drawing, GameSupport, ImportOptions, MapStyle, Registry, RulesOptions, Session, Subject, wire,
};
use crate::input;
use crate::storage::{self, Destination, MayReplace, Occupied, Output, Version};
use crate::terminal::diagnostics;

type Reader = Box<dyn BufRead + Send>;
type Games = Box<dyn Iterator<Item = Result<Box<dyn Session>>> + Send>;

/// Opens other judges' records. Each method is given the file's text, and its path to name it by.
pub trait Importer: Debug + Sync {
    /// The file's only game, or the one that the options pick.
    fn one(
        &self,
        registry: &Registry,
        path: &Path,
        text: Reader,
        options: &ImportOptions,
    ) -> Result<Box<dyn Session>>;

    /// Each of the file's games in turn.
    fn all(&self, path: &Path, text: Reader) -> Games;

    /// Makes sure that the file begins with a record.
    fn check(&self, path: &Path, text: Reader) -> Result<()>;
}

/// Whether a text begins as our game files do. Even a damaged one is known by its first key.
pub(crate) fn is_ours(text: &[u8]) -> bool {
    const FIRST_KEY: &str = "\"boardjudge\"";
    const HEAD_BYTES: usize = 512;
    let head = &text[..text.len().min(HEAD_BYTES)];
    memchr::memmem::find_iter(head, FIRST_KEY)
        .any(|start| head[start + FIRST_KEY.len()..].trim_ascii_start().starts_with(b":"))
}

/// What a file turns out to be.
pub(crate) enum Contents {
    GameFile(String),
    /// As much of it as a game file may have and one byte more, and the rest.
    Other(Vec<u8>, Reader),
}

impl Contents {
    pub fn of_file(path: &Path) -> Result<Contents> {
        let text = input::open(path).and_then(input::unpack);
        Contents::read(path, text.with_context(|| format!("cannot read {}", input::name(path)))?)
    }

    /// `path` only names the text.
    pub fn read(path: &Path, mut text: Reader) -> Result<Contents> {
        let cannot_read = || format!("cannot read {}", input::name(path));
        let mut head = Vec::new();
        text.by_ref()
            .take(SIZE_LIMIT as u64 + 1)
            .read_to_end(&mut head)
            .with_context(cannot_read)?;
        if !is_ours(&head) && !str::from_utf8(&head).is_ok_and(|text| game_of(text).is_ok()) {
            return Ok(Contents::Other(head, text));
        }
        ensure!(
            head.len() <= SIZE_LIMIT,
            "{}: a game file may have at most 64 MB",
            input::name(path)
        );
        String::from_utf8(head).map(Contents::GameFile).with_context(cannot_read)
    }

    /// The whole text, if it is no game file and not too large for one.
    pub fn other_text(&self) -> Option<&str> {
        match self {
            Contents::Other(head, _) if head.len() <= SIZE_LIMIT => str::from_utf8(head).ok(),
            _ => None,
        }
    }
}

fn rejoined(head: Vec<u8>, rest: Reader) -> Reader {
    Box::new(Cursor::new(head).chain(rest))
}

impl Registry {
    /// A new game of the variant with this name or path. It holds the variant's map.
    pub fn new_game(&self, variant: &str, options: &RulesOptions) -> Result<OpenGame> {
        let mut game = self.opening(variant, options)?;
        game.take_in_map();
        Ok(game)
    }

    /// As [`new_game`](Registry::new_game), for a game that is only looked at.
    pub(crate) fn opening(&self, variant: &str, options: &RulesOptions) -> Result<OpenGame> {
        let session = self.variant(variant)?.configured(options)?;
        Ok(OpenGame { session, origin: Origin::beside(variant.as_ref()) })
    }

    /// A game file, or one game of another judge's record, that will not be saved to that file.
    pub fn open(&self, path: &Path, options: &ImportOptions) -> Result<OpenGame> {
        let game = self.open_contents(path, Contents::of_file(path)?, options)?;
        warn_of_upheld(path, &*game);
        Ok(game)
    }

    /// As [`open`](Registry::open), but [`OpenGame::save`] may replace the file while nothing else
    /// changes it.
    pub fn open_to_save(&self, path: &Path, options: &ImportOptions) -> Result<OpenGame> {
        // A change between this and the reading counts as one made after the reading.
        let version = Version::of_file(path);
        let mut game = self.open(path, options)?;
        if let Some(version) = version.filter(|_| !game.origin.is_foreign) {
            game.origin.remember(path, version);
        }
        Ok(game)
    }

    /// A game file, or every game of another judge's record.
    pub fn open_all(
        &self,
        path: &Path,
    ) -> Result<Box<dyn Iterator<Item = Result<OpenGame>> + Send>> {
        let Contents::Other(head, rest) = Contents::of_file(path)? else {
            return Ok(Box::new(iter::once(self.open_to_save(path, &ImportOptions::default()))));
        };
        let origin = Origin { is_foreign: true, ..Origin::of_file(path) };
        let games = self.importer()?.all(path, rejoined(head, rest));
        Ok(Box::new(
            games.map(move |session| Ok(OpenGame { session: session?, origin: origin.clone() })),
        ))
    }

    /// The game in a text that is in no file. `name` is what errors call the text.
    pub fn open_text(&self, name: &str, text: Vec<u8>) -> Result<OpenGame> {
        let contents = Contents::read(name.as_ref(), Box::new(input::decode(Cursor::new(text))))?;
        Ok(self.open_contents(name.as_ref(), contents, &ImportOptions::default())?.session.into())
    }

    pub(crate) fn open_contents(
        &self,
        path: &Path,
        contents: Contents,
        options: &ImportOptions,
    ) -> Result<OpenGame> {
        let name = input::name(path);
        let mut origin = Origin::of_file(path);
        let session = match contents {
            Contents::GameFile(text) => {
                let is_plain = *options == ImportOptions::default();
                ensure!(is_plain, "{name} has its own variant and rules, and holds one game");
                self.parse(&text)
            }
            Contents::Other(head, rest) => {
                origin.is_foreign = true;
                if let Some(variant) = &options.variant {
                    origin.beside = variant.into();
                }
                self.importer()?.one(self, path, rejoined(head, rest), options)
            }
        };
        Ok(OpenGame { session: session.context(name)?, origin })
    }

    /// Changes a game file, while other writers wait. If `change` fails, the file stays as it is.
    pub(crate) fn update<T>(
        &self,
        path: &Path,
        change: impl FnOnce(&mut dyn Session) -> Result<T>,
    ) -> Result<(Box<dyn Session>, T)> {
        storage::update(path, || {
            let mut game = self.open_to_change(path)?;
            let result = change(&mut *game)?;
            let text = game.to_json();
            let name = path.display();
            ensure!(
                text.len() <= SIZE_LIMIT,
                "{name} would be over the limit of 64 MB, and is left as it was"
            );
            Ok((text, (game, result)))
        })
    }

    fn open_to_change(&self, path: &Path) -> Result<Box<dyn Session>> {
        let name = input::name(path);
        match Contents::of_file(path)? {
            Contents::GameFile(text) => {
                let game = self.parse(&text).context(name)?;
                warn_of_upheld(path, &*game);
                Ok(game)
            }
            Contents::Other(head, rest) => {
                self.importer()?.check(path, rejoined(head, rest)).context(name.clone())?;
                bail!(
                    "{name} is another judge's record, which is never changed; `boardjudge fork` makes a \
                     game file of it"
                )
            }
        }
    }
}

/// A session, and what is known of the file that it came from.
pub struct OpenGame {
    session: Box<dyn Session>,
    pub(crate) origin: Origin,
}

impl OpenGame {
    /// Saves it. That replaces only the file that it was opened from or last saved to, if nothing has
    /// changed that since; or with `overwrite` any game file.
    ///
    /// # Errors
    ///
    /// [`HoldsAGame`] if `overwrite` would have replaced what is there.
    pub fn save(&mut self, path: &Path, overwrite: bool) -> Result<()> {
        let text = self.to_json();
        let version = Version::of(text.as_bytes());
        let opened = self.origin.version_at(path);
        let may_replace = match opened {
            _ if overwrite => MayReplace::Earlier(Output::AnyGame),
            Some(opened) => MayReplace::Opened(opened),
            None => MayReplace::Earlier(Output::SameGame(version)),
        };
        let source_access = self.origin.access.clone().filter(|_| opened.is_none());
        let destination = Destination::new(path, may_replace).no_more_open_than(source_access);
        destination.write(&text).map_err(|error| HoldsAGame::instead_of(error, path))?;
        warn_if_too_large(path, &text);
        self.origin.remember(path, version);
        Ok(())
    }

    /// Saves it as a file that does not exist yet, and that is no more open than its source.
    pub(crate) fn create(&self, path: &Path) -> Result<()> {
        let destination = Destination::new(path, MayReplace::Nothing);
        destination.no_more_open_than(self.origin.access.clone()).write(self.to_json())
    }

    /// A separate game, as [`Session::fork_at`] makes it. It may replace none of this one's files.
    pub fn fork(
        &self,
        phase: Option<&str>,
        audience: Audience,
        with_orders: bool,
    ) -> Result<OpenGame> {
        Ok(OpenGame {
            session: self.fork_at(phase, audience, with_orders)?,
            origin: self.origin.of_copy(),
        })
    }

    /// The SVG of the map in this file, or else of the variant's own, held by the game or lying beside it.
    pub(crate) fn map(&self, map: Option<&Path>) -> Result<Option<String>> {
        self.read_map(map, &self.origin.beside)
    }

    /// The scores over time, which need no map.
    pub fn chart(&self, audience: Audience) -> Result<Drawing> {
        let picture = self.draw(&Subject::Chart, audience, None, &MapStyle::default())?;
        Ok(Drawing { picture, source_access: self.origin.access_for(audience) })
    }

    /// A picture, on the map in this file or else the variant's own.
    pub fn drawing(
        &self,
        subject: &Subject,
        audience: Audience,
        map: Option<&Path>,
        style: &MapStyle,
    ) -> Result<Drawing> {
        let picture = self.draw(subject, audience, self.map(map)?.as_deref(), style)?;
        Ok(Drawing { picture, source_access: self.origin.access_for(audience) })
    }

    /// Who owns the centres at the end of a tournament whose games begin here, on the map in this file
    /// or else the variant's own.
    pub fn drawing_of_centres(
        &self,
        centres: &[wire::CentreShares],
        games: usize,
        map: Option<&Path>,
        style: &MapStyle,
    ) -> Result<Drawing> {
        let picture = self.draw_centres(centres, games, self.map(map)?.as_deref(), style)?;
        // Under fog of war, the games' ends tell of the position in which they began.
        let source_access = self.origin.access.clone().filter(|_| self.info().has_fog);
        Ok(Drawing { picture, source_access })
    }
}

impl From<Box<dyn Session>> for OpenGame {
    fn from(session: Box<dyn Session>) -> OpenGame {
        OpenGame { session, origin: Origin::default() }
    }
}

impl<R: GameSupport> From<Record<R>> for OpenGame {
    fn from(record: Record<R>) -> OpenGame {
        OpenGame { session: Box::new(record), origin: Origin::default() }
    }
}

impl Clone for OpenGame {
    fn clone(&self) -> OpenGame {
        OpenGame { session: self.copy(), origin: self.origin.clone() }
    }
}

impl Deref for OpenGame {
    type Target = dyn Session;

    fn deref(&self) -> &dyn Session {
        &*self.session
    }
}

impl DerefMut for OpenGame {
    fn deref_mut(&mut self) -> &mut dyn Session {
        &mut *self.session
    }
}

/// A game cannot be saved where another game is. Each front end adds what its user can do about that.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct HoldsAGame(String);

impl HoldsAGame {
    pub(super) fn instead_of(error: anyhow::Error, path: &Path) -> anyhow::Error {
        if error.is::<Occupied>() && matches!(Contents::of_file(path), Ok(Contents::GameFile(_))) {
            return HoldsAGame(error.to_string()).into();
        }
        error
    }
}

pub(super) fn warn_of_upheld(path: &Path, game: &dyn Session) {
    if let Some(warning) = game.upheld_warning() {
        diagnostics::warning(format_args!("{}: {warning}", input::name(path)));
    }
}

pub(super) fn warn_if_too_large(path: &Path, text: &str) {
    if text.len() > SIZE_LIMIT {
        let name = path.display();
        diagnostics::warning(format_args!(
            "{name} is over 64 MB, so it is written but cannot be opened again"
        ));
    }
}
