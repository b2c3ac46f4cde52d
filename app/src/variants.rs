//! Finding a variant by its name or its path.

use std::path::Path;

use anyhow::{Context, Result, bail};
use boardjudge_diplomacy::Variant;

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
            "no variant is called {name:?}; give the path of a RON file, or one of: {}",
            built_in_names()
        );
    }
    Variant::from_ron(&input::read_text(path, Variant::SIZE_LIMIT)?)
        .with_context(|| name.to_owned())
}

pub(crate) fn built_in_names() -> String {
    Variant::built_ins().map(|variant| variant.name().to_owned()).collect::<Vec<_>>().join(", ")
}
