//! The variants that a request may name, and their maps. No name is ever taken for a path.

use std::io::Cursor;
use std::{fs, path::Path};

use anyhow::{Context, Result, ensure};
use boardjudge_kernel::record::Audience;
use boardjudge_kernel::text::{excerpt, is_same_name};
use serde::{Deserialize, Serialize};

use super::timeline::{Timeline, TimelineOptions};
use super::{Contents, ImportOptions, Registry, Session};
use crate::input;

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

    pub fn add_folder(&mut self, folder: &Path) -> Result<()> {
        let paths = fs::read_dir(folder)
            .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut paths: Vec<_> =
            paths.with_context(|| format!("cannot read {}", folder.display()))?;
        paths.retain(|path| input::has_extension(path, "ron"));
        paths.sort();
        ensure!(!paths.is_empty(), "{} holds no RON file", folder.display());
        for path in paths {
            let variant = self.registry.variant(&path.to_string_lossy())?;
            let name = variant.info().variant;
            ensure!(
                self.find(&name).is_err(),
                "{}: there is a variant called {name:?} already",
                path.display()
            );
            let map = variant.read_map(None, &path)?;
            self.own.push(Entry { variant, name: Some(name), map });
        }
        Ok(())
    }

    /// Adds a game's variant with this map. Requests can name it unless its name is taken.
    pub fn add_variant_of(&mut self, game: &dyn Session, map: Option<String>) -> Result<()> {
        let name = game.info().variant;
        let name = self.find(&name).is_err().then_some(name);
        self.own.push(Entry { variant: game.configured(&Default::default())?, name, map });
        Ok(())
    }

    /// The variants that are not built in.
    pub fn own(&self) -> impl Iterator<Item = &dyn Session> {
        self.own.iter().filter(|entry| entry.name.is_some()).map(|entry| &*entry.variant)
    }

    pub fn all(&self) -> Vec<Box<dyn Session>> {
        let mut all = self.registry.built_ins();
        all.extend(self.own().map(Session::copy));
        all
    }

    pub fn find(&self, name: &str) -> Result<Box<dyn Session>> {
        let is_named =
            |entry: &&Entry| entry.name.as_ref().is_some_and(|own| is_same_name(own, name));
        let own = self.own.iter().find(is_named).map(|entry| entry.variant.copy());
        own.or_else(|| self.registry.built_in(name)).with_context(|| {
            format!("no variant is called {:?}; /api/v1/variants lists them", excerpt(name))
        })
    }

    /// The timeline of a file that somebody has dropped on the viewer's page.
    pub fn timeline_of_upload(&self, bytes: &[u8]) -> Result<Timeline> {
        let name = Path::new("the file");
        let contents = Contents::read(name, Box::new(input::decode(Cursor::new(bytes.to_vec()))))?;
        if let Some(timeline) = self.registry.timeline_of_log(&contents) {
            return timeline;
        }
        let game = self.registry.open_contents(name, contents, &ImportOptions::default())?;
        let map = self.map_of(game.variant_texts());
        game.timeline(
            Audience::EVERYBODY,
            &TimelineOptions { map, since: 0, is_posted: true, is_served: true },
        )
    }

    /// The SVG of a game's map. A game file holds its own copy of a variant, so they are matched by text.
    pub fn map_of(&self, variant_texts: &[String]) -> Option<&str> {
        let mut entries =
            self.own.iter().filter(|entry| entry.variant.variant_texts() == variant_texts);
        entries.find_map(|entry| entry.map.as_deref())
    }
}
