//! The games that the app knows, and their variants.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use boardjudge_kernel::record::{FileError, game_of};
use boardjudge_kernel::text::{excerpt, is_same_name, listing};
use boardjudge_kernel::{Record, VariantError};

use super::listing::no_such_variant;
use super::timeline::Timeline;
use super::{GameSupport, Importer, Session, SettingError};
use crate::input;

type Loaded = Result<Box<dyn Session>, VariantError>;
type LoadedLog = Result<Box<dyn Timeline>>;

/// The games that can be played.
#[derive(Clone, Debug, Default)]
pub struct Registry {
    games: Vec<GameKind>,
}

/// The parts of one game's [`GameSupport`] that need no variant, without the game's type.
#[derive(Clone, Debug)]
struct GameKind {
    name: &'static str,
    template: Option<&'static str>,
    importer: Option<&'static dyn Importer>,
    features: &'static [&'static str],
    built_ins: fn() -> Vec<Box<dyn Session>>,
    built_in: fn(&str) -> Option<Box<dyn Session>>,
    built_in_names: fn() -> Vec<Vec<String>>,
    is_reserved_name: fn(&str) -> bool,
    substitute_for: fn(&str) -> Option<SettingError>,
    load: fn(&str, &Path, bool) -> Option<Loaded>,
    warnings: fn(&str, &Path) -> Option<VariantError>,
    import_variant: fn(&Path) -> Option<Result<String>>,
    from_json: fn(&str) -> Result<Box<dyn Session>, FileError>,
    timeline_of_log: fn(&str) -> Option<LoadedLog>,
}

fn opening<R: GameSupport>(rules: R) -> Box<dyn Session> {
    Box::new(Record::new(&rules))
}

impl Registry {
    /// The variant of a table of results for which none is given.
    pub(super) const USUAL_VARIANT: &str = "classical";

    /// Adds a game.
    pub fn add<R: GameSupport>(&mut self) {
        self.games.push(GameKind {
            name: R::GAME,
            template: R::TEMPLATE,
            importer: R::IMPORTER,
            features: R::FEATURES,
            built_ins: || R::built_ins().into_iter().map(opening).collect(),
            built_in: |name| R::built_in(name).map(opening),
            built_in_names: R::built_in_names,
            is_reserved_name: R::is_reserved_name,
            substitute_for: R::substitute_for,
            warnings: R::warnings,
            load: |text, path, is_thorough| Some(R::load(text, path, is_thorough)?.map(opening)),
            import_variant: R::import_variant,
            from_json: |text| Ok(Box::new(Record::<R>::from_json(text)?)),
            timeline_of_log: R::timeline_of_log,
        });
    }

    /// Every game's built-in variants.
    pub fn built_ins(&self) -> Vec<Box<dyn Session>> {
        self.games.iter().flat_map(|game| (game.built_ins)()).collect()
    }

    /// The built-in variant with this name.
    pub fn built_in(&self, name: &str) -> Option<Box<dyn Session>> {
        self.games.iter().find_map(|game| (game.built_in)(name))
    }

    pub(super) fn game_names(&self) -> Vec<&'static str> {
        self.games.iter().map(|game| game.name).collect()
    }

    /// The short names of all the games' special rules.
    pub(crate) fn features(&self) -> Vec<&'static str> {
        self.games.iter().flat_map(|game| game.features).copied().collect()
    }

    /// Whether this name means a built-in variant even if a user's file or variant is so called.
    pub(super) fn is_reserved_name(&self, name: &str) -> bool {
        self.games.iter().any(|game| (game.is_reserved_name)(name))
    }

    /// A variant by its name, or by the path of its RON file or of a game file that holds it.
    pub fn variant(&self, name: &str) -> Result<Box<dyn Session>> {
        let path = Path::new(name);
        if !input::has_extension(path, "ron") && (!path.is_file() || self.is_reserved_name(name)) {
            let way_out = "give the path of a RON file or a game file, or a name from \
                `boardjudge variant list`";
            return self
                .built_in(name)
                .ok_or_else(|| self.unknown_variant(name, Vec::new(), way_out));
        }
        let text = input::read_variant(path)?;
        self.load(&text, path, false)?.with_context(|| name.to_owned())
    }

    /// The error for a name that is neither built in nor among these, with those that are near it.
    pub(super) fn unknown_variant(
        &self,
        name: &str,
        mut known: Vec<Vec<String>>,
        way_out: &str,
    ) -> anyhow::Error {
        if let Some(advice) = self.games.iter().find_map(|game| (game.substitute_for)(name)) {
            return advice.into();
        }
        known.extend(self.games.iter().flat_map(|game| (game.built_in_names)()));
        anyhow!("{}; {way_out}", no_such_variant(name, &known))
    }

    /// What may be a mistake in a variant's file, but may also be meant.
    pub(crate) fn warnings(&self, text: &str, path: &Path) -> Option<VariantError> {
        self.games.iter().find_map(|game| (game.warnings)(text, path))
    }

    /// The variant in a file's text, or its faults. The first game is asked last, since it also takes
    /// the files that name no game.
    pub(crate) fn load(&self, text: &str, path: &Path, is_thorough: bool) -> Result<Loaded> {
        let loaded = self.games.iter().rev().find_map(|game| (game.load)(text, path, is_thorough));
        loaded.with_context(|| format!("{} is no variant of any game", input::name(path)))
    }

    /// The game in the text of a game file.
    pub(super) fn parse(&self, text: &str) -> Result<Box<dyn Session>> {
        let name = game_of(text)?;
        match self.games.iter().find(|game| game.name == name) {
            Some(game) => Ok((game.from_json)(text)?),
            None => bail!("this release does not know the game {:?}", excerpt(&name)),
        }
    }

    /// The text of a new variant file, for the game with this name or else the first.
    pub(crate) fn template(&self, name: Option<&str>) -> Result<&'static str> {
        let games = || self.games.iter().filter(|game| game.template.is_some());
        let game = games().find(|game| name.is_none_or(|name| is_same_name(game.name, name)));
        game.and_then(|game| game.template).with_context(|| {
            let known = listing(games().map(|game| game.name), "and");
            format!("no game is called {:?}; there are {known}", excerpt(name.unwrap_or_default()))
        })
    }

    pub(crate) fn import_variant(&self, path: &Path) -> Result<String> {
        let imported = self.games.iter().find_map(|game| (game.import_variant)(path));
        imported.context("no game imports variants")?
    }

    pub(super) fn importer(&self) -> Result<&'static dyn Importer> {
        self.games.iter().find_map(|game| game.importer).context("this is no game file")
    }

    pub(crate) fn timeline_of_log(&self, text: &str) -> Option<LoadedLog> {
        self.games.iter().find_map(|game| (game.timeline_of_log)(text))
    }
}
