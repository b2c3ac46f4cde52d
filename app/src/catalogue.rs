//! The variants that a request may name, and their maps. No name is ever taken for a path.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::{fs, path::Path};

use anyhow::{Context, Result, bail, ensure};
use boardjudge_diplomacy::{Atlas, Request, Variant};
use boardjudge_kernel::record::Archive;
use boardjudge_kernel::text::{excerpt, is_same_name};
use boardjudge_monopoly::Edition;
use serde::{Deserialize, Serialize};

use crate::pictures;
use crate::variants::{self, AnyVariant};

/// A map takes a few megabytes.
const MOST_MAPS_KEPT: usize = 6;

#[derive(Default)]
pub(crate) struct Catalogue {
    /// Those that are not built in.
    own: Vec<AnyVariant>,
    designers_maps: Vec<DesignersMap>,
    recent_maps: Mutex<VecDeque<Arc<Atlas>>>,
}

struct DesignersMap {
    variant: Variant,
    svg: String,
    /// A worker makes it from the SVG when it first draws on it.
    atlas: OnceLock<Arc<Atlas>>,
}

impl DesignersMap {
    fn atlas(&self) -> Arc<Atlas> {
        let read = || Atlas::from_svg(&self.variant, &self.svg).expect("it was read when added");
        self.atlas.get_or_init(|| read().into()).clone()
    }
}

/// A catalogue as it is sent to a worker process. The files may have changed since they were read.
#[derive(Serialize, Deserialize)]
pub(crate) struct StoredCatalogue {
    own: Vec<StoredVariant>,
    /// Each with its SVG.
    designers_maps: Vec<(StoredVariant, String)>,
}

/// What a game file holds of a variant.
#[derive(Serialize, Deserialize)]
struct StoredVariant {
    game: String,
    texts: Vec<String>,
    /// In JSON.
    options: String,
}

impl StoredVariant {
    fn of<R: Archive>(rules: &R) -> Result<StoredVariant> {
        let (texts, options) = rules.store();
        let options = serde_json::to_string(&options)?;
        Ok(StoredVariant { game: R::GAME.into(), texts: texts.to_vec(), options })
    }

    fn restore<R: Archive>(&self) -> Result<R> {
        Ok(R::restore(&self.texts, serde_json::from_str(&self.options)?)?)
    }
}

impl Catalogue {
    pub fn store(&self) -> Result<StoredCatalogue> {
        let mut stored = StoredCatalogue { own: Vec::new(), designers_maps: Vec::new() };
        for variant in &self.own {
            stored.own.push(match variant {
                AnyVariant::Diplomacy(variant) => StoredVariant::of(variant)?,
                AnyVariant::Monopoly(edition) => StoredVariant::of(edition)?,
            });
        }
        for map in &self.designers_maps {
            stored.designers_maps.push((StoredVariant::of(&map.variant)?, map.svg.clone()));
        }
        Ok(stored)
    }

    pub fn restore(stored: StoredCatalogue) -> Result<Catalogue> {
        let mut catalogue = Catalogue::default();
        for variant in stored.own {
            catalogue.add(if variant.game == Edition::GAME {
                AnyVariant::Monopoly(variant.restore()?)
            } else {
                AnyVariant::Diplomacy(variant.restore()?)
            });
        }
        for (variant, svg) in stored.designers_maps {
            let map = DesignersMap { variant: variant.restore()?, svg, atlas: OnceLock::new() };
            catalogue.designers_maps.push(map);
        }
        Ok(catalogue)
    }

    pub fn add_folder(&mut self, folder: &Path) -> Result<()> {
        let paths = fs::read_dir(folder)
            .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut paths: Vec<_> =
            paths.with_context(|| format!("cannot read {}", folder.display()))?;
        paths.retain(|path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("ron")));
        paths.sort();
        ensure!(!paths.is_empty(), "{} holds no RON file", folder.display());
        for path in paths {
            let variant = AnyVariant::find(&path.to_string_lossy())?;
            let name = variant.name();
            ensure!(
                self.find(name).is_err(),
                "{}: there is a variant called {name:?} already",
                path.display()
            );
            if let AnyVariant::Diplomacy(variant) = &variant {
                self.add_map(variant, None, &path)?;
            }
            self.add(variant);
        }
        Ok(())
    }

    pub fn add(&mut self, variant: AnyVariant) {
        self.own.push(variant);
    }

    /// Adds the given map, or else the variant's own if that is beside the file that it came from.
    pub fn add_map(&mut self, variant: &Variant, map: Option<&Path>, origin: &Path) -> Result<()> {
        if let Some(path) = pictures::find_map(variant, map, origin) {
            let (atlas, svg) = pictures::read_map(variant, &path)?;
            let atlas = OnceLock::from(Arc::new(atlas));
            self.designers_maps.push(DesignersMap { variant: variant.clone(), svg, atlas });
        }
        Ok(())
    }

    pub fn own(&self) -> &[AnyVariant] {
        &self.own
    }

    pub fn all(&self) -> impl Iterator<Item = AnyVariant> {
        AnyVariant::built_ins().chain(self.own.iter().cloned())
    }

    pub fn find(&self, name: &str) -> Result<AnyVariant> {
        let own = self.own.iter().find(|variant| is_same_name(variant.name(), name));
        own.cloned().or_else(|| AnyVariant::built_in(name)).with_context(|| {
            format!("no variant is called {:?}; /api/v1/variants lists them", excerpt(name))
        })
    }

    fn diplomacy(&self, name: &str) -> Result<Variant> {
        match self.find(name)? {
            AnyVariant::Diplomacy(variant) => Ok(variant),
            other => bail!("{} is no variant of Diplomacy", other.name()),
        }
    }

    /// The variant and the rulebook that a request names.
    pub fn requested(&self, request: &Request) -> Result<Variant> {
        let variant = self.diplomacy(request.variant.as_deref().unwrap_or(variants::DEFAULT))?;
        Ok(request
            .rules
            .as_deref()
            .map(str::parse)
            .transpose()?
            .into_iter()
            .fold(variant, Variant::with_rulebook))
    }

    pub fn monopoly(&self, name: &str) -> Result<Edition> {
        match self.find(name)? {
            AnyVariant::Monopoly(edition) => Ok(edition),
            other => bail!("{} is no edition of Monopoly", other.name()),
        }
    }

    /// A game file holds its own copy of a variant, so maps are matched by the variants' texts.
    pub fn atlas(&self, variant: &Variant) -> Arc<Atlas> {
        let recent = || self.recent_maps.lock().unwrap_or_else(PoisonError::into_inner);
        let suits = |other: &Variant| other.store().0 == variant.store().0;
        if let Some(map) = self.designers_maps.iter().find(|map| suits(&map.variant)) {
            return map.atlas();
        }
        let known = recent().iter().find(|atlas| suits(atlas.variant())).cloned();
        known.unwrap_or_else(|| {
            let (atlas, mut recent) = (Arc::new(Atlas::new(variant)), recent());
            recent.push_front(atlas.clone());
            recent.truncate(MOST_MAPS_KEPT);
            atlas
        })
    }
}
