//! Finding a variant by its name or its path.

use std::{io, path::Path};

use anyhow::{Context, Result, bail};
use boardjudge_diplomacy::{Resolver, Rulebook, Variant};

use crate::input;

pub(crate) const DEFAULT: &str = "classical";

pub(crate) fn find(name: &str) -> Result<Variant> {
    let path = Path::new(name);
    let is_path = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron"));
    if !is_path && let Some(variant) = Variant::built_in(name) {
        return Ok(variant);
    }
    if !is_path && !path.is_file() {
        bail!(
            "no variant is called {name:?}; give the path of a RON file, or a name from `boardjudge variant list`"
        );
    }
    Variant::from_ron_with(&input::read_text(path, Variant::SIZE_LIMIT)?, beside(path))
        .with_context(|| name.to_owned())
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
