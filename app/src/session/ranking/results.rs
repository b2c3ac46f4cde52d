//! Opening what is to be scored: games, and tables of results.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::Board;
use crate::input;
use crate::session::game_file::warn_of_upheld;
use crate::session::{Contents, ImportOptions, OpenGame, Registry, Session};

/// The most bytes in a table of results.
const TABLE_LIMIT: usize = 8 << 20;

/// Where the results of some boards come from.
pub struct Results {
    /// What messages call it.
    pub(super) name: String,
    /// The game, or for a table its variant.
    game: OpenGame,
    /// The text of a table of results.
    table: Option<String>,
}

impl Results {
    /// The result of a game that is open already. `name` is what messages call it.
    pub fn of_game(name: String, game: OpenGame) -> Results {
        Results { name, game, table: None }
    }

    /// The game, unless these are the results in a table.
    pub fn game(&self) -> Option<&OpenGame> {
        self.table.is_none().then_some(&self.game)
    }

    pub(super) fn session(&self) -> &dyn Session {
        &*self.game
    }

    pub(super) fn boards(&self, system: Option<&str>) -> Result<Vec<Board>> {
        match &self.table {
            Some(table) => self.game.boards_in_table(table, system),
            None => Ok(vec![self.game.as_board(&self.name, system)?]),
        }
    }
}

impl Registry {
    /// Opens games and tables of results. A table is of the variant in `options`, or else the usual one.
    pub fn open_results(&self, paths: &[PathBuf], options: &ImportOptions) -> Result<Vec<Results>> {
        let mut seen = HashSet::new();
        let mut all = Vec::new();
        for path in paths {
            let is_new = seen.insert(fs::canonicalize(path).unwrap_or_else(|_| path.clone()));
            ensure!(is_new, "{} is given twice", input::name(path));
            let contents = Contents::of_file(path)?;
            // Among several files, the options are for those that need them.
            let is_exempt = paths.len() > 1 && matches!(contents, Contents::GameFile(_));
            let options = if is_exempt { &ImportOptions::default() } else { options };
            all.push(self.results_in(path, contents, options)?);
        }
        Ok(all)
    }

    /// A text is a table if its file's name says so, or if it is no game and has a table's header.
    fn results_in(&self, path: &Path, file: Contents, options: &ImportOptions) -> Result<Results> {
        let name = input::name(path);
        let variant =
            || self.variant(options.variant.as_deref().unwrap_or(Registry::USUAL_VARIANT));
        let table = file.other_text().filter(|text| text.len() <= TABLE_LIMIT).map(str::to_owned);
        let is_named_so = ["csv", "tsv"].iter().any(|ending| input::has_extension(path, ending));
        if !is_named_so || matches!(file, Contents::GameFile(_)) {
            let is_table = |text: &String| variant().is_ok_and(|it| it.has_table_header(text));
            match self.open_contents(path, file, options) {
                Ok(game) => {
                    warn_of_upheld(path, &*game);
                    return Ok(Results::of_game(name, game));
                }
                Err(_) if table.as_ref().is_some_and(is_table) => {}
                Err(error) => return Err(error),
            }
        }
        let too_large = || format!("{name} is over the limit of {} MB", TABLE_LIMIT >> 20);
        let table = table.with_context(too_large)?;
        ensure!(options.game.is_none(), "{name} is a table of results, whose games have no ids");
        Ok(Results { name, game: variant()?.into(), table: Some(table) })
    }
}
