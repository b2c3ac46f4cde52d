//! The variants that a request may name, and their maps. No name is ever taken for a path.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use boardjudge_kernel::text::is_same_name;
use serde::{Deserialize, Serialize};

use super::{Registry, Session, is_ours};
use crate::input;
use crate::terminal::diagnostics;

pub(crate) struct Catalogue {
    pub registry: Registry,
    own: Vec<Entry>,
}

/// A variant that is not built in, or that has a designer's map.
struct Entry {
    variant: Box<dyn Session>,
    /// Its name, if requests can ask for it by that.
    name: Option<String>,
    map: Option<String>,
}

/// A catalogue as it is sent to a worker process, which reads no file. Each variant is a game file.
#[derive(Serialize, Deserialize)]
pub(crate) struct StoredCatalogue(Vec<(String, Option<String>, Option<String>)>);

impl Catalogue {
    /// A catalogue of the built-in variants.
    pub fn new(registry: &Registry) -> Catalogue {
        Catalogue { registry: registry.clone(), own: Vec::new() }
    }

    pub fn store(&self) -> StoredCatalogue {
        let store =
            |entry: &Entry| (entry.variant.to_json(), entry.name.clone(), entry.map.clone());
        StoredCatalogue(self.own.iter().map(store).collect())
    }

    pub fn restore(registry: &Registry, stored: StoredCatalogue) -> Result<Catalogue> {
        let mut catalogue = Catalogue::new(registry);
        for (file, name, map) in stored.0 {
            catalogue.own.push(Entry { variant: registry.parse(&file)?, name, map });
        }
        Ok(catalogue)
    }

    /// Adds the variants of a folder's RON files, and then any others that its game files hold.
    pub fn add_folder(&mut self, folder: &Path) -> Result<()> {
        let paths = fs::read_dir(folder)
            .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut paths: Vec<PathBuf> =
            paths.with_context(|| format!("cannot read {}", folder.display()))?;
        paths.sort();
        let with_extension =
            |extension| paths.iter().filter(move |path| input::has_extension(path, extension));
        let is_game =
            |path: &&PathBuf| input::read_variant(path).is_ok_and(|it| is_ours(it.as_bytes()));
        let games: Vec<_> = with_extension("json").filter(is_game).collect();
        ensure!(
            with_extension("ron").next().is_some() || !games.is_empty(),
            "{} holds no RON file or game file",
            folder.display()
        );
        for path in with_extension("ron") {
            let variant = self.registry.variant(&path.to_string_lossy())?;
            let name = variant.info().variant;
            ensure!(
                self.is_free(&name),
                "{}: there is a variant called {name:?} already",
                path.display()
            );
            self.add_served(variant, path)?;
        }
        for path in games {
            let added = self.registry.variant(&path.to_string_lossy()).and_then(|variant| {
                let is_new = self.find(&variant.info().variant).is_err();
                if is_new { self.add_served(variant, path) } else { Ok(()) }
            });
            if let Err(error) = added {
                diagnostics::warning(format_args!("{error:#}; its variant is not served"));
            }
        }
        Ok(())
    }

    fn add_served(&mut self, mut variant: Box<dyn Session>, path: &Path) -> Result<()> {
        let map = variant.read_map(None, path)?;
        // The analysis board sends its game file with each request, which has no room for a map.
        variant.set_held_map(None);
        self.own.push(Entry { name: Some(variant.info().variant), variant, map });
        Ok(())
    }

    /// Adds a game's variant with this map. Requests can name it unless its name is taken.
    pub fn add_variant_of(&mut self, game: &dyn Session, map: Option<String>) -> Result<()> {
        let name = Some(game.info().variant).filter(|name| self.is_free(name));
        self.own.push(Entry { variant: game.configured(&Default::default())?, name, map });
        Ok(())
    }

    /// Whether a variant can be added under this name. It then hides a built-in one of that name.
    fn is_free(&self, name: &str) -> bool {
        self.find_own(name).is_none() && !self.registry.is_reserved_name(name)
    }

    fn find_own(&self, name: &str) -> Option<&dyn Session> {
        let is_named =
            |entry: &&Entry| entry.name.as_ref().is_some_and(|own| is_same_name(own, name));
        self.own.iter().find(is_named).map(|entry| &*entry.variant)
    }

    /// The variants that are not built in.
    pub fn own(&self) -> impl Iterator<Item = &dyn Session> {
        self.own.iter().filter(|entry| entry.name.is_some()).map(|entry| &*entry.variant)
    }

    pub fn all(&self) -> Vec<Box<dyn Session>> {
        let mut all = self.registry.built_ins();
        all.retain(|variant| self.find_own(&variant.info().variant).is_none());
        all.extend(self.own().map(Session::copy));
        all
    }

    pub fn find(&self, name: &str) -> Result<Box<dyn Session>> {
        let own = self.find_own(name).map(Session::copy);
        own.or_else(|| self.registry.built_in(name)).ok_or_else(|| {
            let known = self.own().map(|variant| vec![variant.info().variant]).collect();
            self.registry.unknown_variant(name, known, "/api/v1/variants lists them")
        })
    }

    /// The SVG of the map that a game holds, or else of its variant's.
    pub fn map_of_game<'a>(&'a self, game: &'a dyn Session) -> Option<&'a str> {
        game.held_map().or_else(|| self.map_of(game.variant_texts()))
    }

    /// The SVG of a variant's map. A game file holds its own copy of a variant, so they are matched by text.
    pub fn map_of(&self, variant_texts: &[String]) -> Option<&str> {
        let mut entries =
            self.own.iter().filter(|entry| entry.variant.variant_texts() == variant_texts);
        entries.find_map(|entry| entry.map.as_deref())
    }
}
