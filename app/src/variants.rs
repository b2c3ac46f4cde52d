//! Finding a variant by its name or its path.

use std::{io, path::Path};

use anyhow::{Context, Result, bail};
use boardjudge_diplomacy::{Resolver, Rulebook, Variant};
use boardjudge_kernel::text::fold;
use boardjudge_kernel::text::nearest;
use boardjudge_monopoly::Edition;

use crate::input;

pub(crate) const DEFAULT: &str = "classical";

/// A variant of either game.
#[derive(Clone)]
pub(crate) enum AnyVariant {
    Diplomacy(Variant),
    Monopoly(Edition),
}

impl AnyVariant {
    pub fn name(&self) -> &str {
        match self {
            AnyVariant::Diplomacy(variant) => variant.name(),
            AnyVariant::Monopoly(edition) => edition.name(),
        }
    }

    pub fn built_ins() -> impl Iterator<Item = AnyVariant> {
        Variant::built_ins()
            .map(AnyVariant::Diplomacy)
            .chain(Edition::built_ins().map(AnyVariant::Monopoly))
    }

    pub fn find(name: &str) -> Result<AnyVariant> {
        let path = Path::new(name);
        let is_path =
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron"));
        if !is_path && let Some(variant) = AnyVariant::built_in(name) {
            return Ok(variant);
        }
        if !is_path && !path.is_file() {
            let known = Vec::from_iter(AnyVariant::built_ins());
            let guess = nearest(name, known.iter().map(AnyVariant::name))
                .map_or(String::new(), |guess| format!(" (did you mean {guess}?)"));
            bail!(
                "no variant is called {name:?}{guess}; give the path of a RON file, or a name from `boardjudge variant list`"
            );
        }
        let text = input::read_text(path, Variant::SIZE_LIMIT)?;
        let variant = if Edition::is_edition_file(&text) {
            Edition::from_ron_with(&text, beside(path)).map(AnyVariant::Monopoly)
        } else {
            Variant::from_ron_with(&text, beside(path)).map(AnyVariant::Diplomacy)
        };
        variant.with_context(|| name.to_owned())
    }

    pub fn built_in(name: &str) -> Option<AnyVariant> {
        let diplomacy = || Variant::built_in(name).map(AnyVariant::Diplomacy);
        let monopoly = || Edition::built_in(name).map(AnyVariant::Monopoly);
        // A game that lacks the name loads all its variants to be sure, so the likelier is asked first.
        if fold(name).starts_with("MONOPOLY") {
            monopoly().or_else(diplomacy)
        } else {
            diplomacy().or_else(monopoly)
        }
    }
}

/// A variant for a command that judges only Diplomacy.
pub(crate) fn find(name: &str) -> Result<Variant> {
    match AnyVariant::find(name)? {
        AnyVariant::Diplomacy(variant) => Ok(variant),
        AnyVariant::Monopoly(edition) => bail!(
            "{} is an edition of Monopoly, and this command judges Diplomacy; see `boardjudge play`",
            edition.name()
        ),
    }
}

/// The variant under this rulebook, or else its own.
pub(crate) fn judged_by(
    variant: Variant,
    rulebook: Option<Rulebook>,
    resolver: Resolver,
) -> Variant {
    rulebook.into_iter().fold(variant, Variant::with_rulebook).with_resolver(resolver)
}

/// Reads the files that a file names, from its folder.
pub(crate) fn beside(path: &Path) -> impl Fn(&str) -> io::Result<String> {
    move |name| {
        input::read_text(&path.with_file_name(name), Variant::SIZE_LIMIT)
            .map_err(|error| io::Error::other(error.root_cause().to_string()))
    }
}
