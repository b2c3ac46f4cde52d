//! The variants that a request may name, and their maps. No name is ever taken for a path.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};
use std::{fs, path::Path};

use anyhow::{Context, Result, bail, ensure};
use boardjudge_diplomacy::{Atlas, Request, Variant};
use boardjudge_kernel::record::Archive;
use boardjudge_kernel::text::{excerpt, is_same_name};
use boardjudge_monopoly::Edition;

use crate::pictures;
use crate::variants::{self, AnyVariant};

/// A map takes a few megabytes.
const MOST_MAPS_KEPT: usize = 6;

#[derive(Default)]
pub(crate) struct Catalogue {
    /// Those that are not built in.
    own: Vec<AnyVariant>,
    designers_maps: Vec<Arc<Atlas>>,
    recent_maps: Mutex<VecDeque<Arc<Atlas>>>,
}

impl Catalogue {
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
            if let AnyVariant::Diplomacy(variant) = &variant
                && variant.map_file().is_some()
            {
                self.add_map(pictures::atlas(variant, None, &path)?);
            }
            self.add(variant);
        }
        Ok(())
    }

    pub fn add(&mut self, variant: AnyVariant) {
        self.own.push(variant);
    }

    pub fn add_map(&mut self, atlas: Atlas) {
        self.designers_maps.push(atlas.into());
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
        let suits = |atlas: &&Arc<Atlas>| atlas.variant().store().0 == variant.store().0;
        let known = self.designers_maps.iter().chain(recent().iter()).find(suits).cloned();
        known.unwrap_or_else(|| {
            let (atlas, mut recent) = (Arc::new(Atlas::new(variant)), recent());
            recent.push_front(atlas.clone());
            recent.truncate(MOST_MAPS_KEPT);
            atlas
        })
    }
}
