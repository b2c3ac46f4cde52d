//! The variants of `variants/diplomacy`, each loaded when it is first asked for.

use std::sync::OnceLock;

use boardjudge_kernel::text::fold;
use boardjudge_variants::DIPLOMACY;

use super::Variant;

static LOADED: [OnceLock<Variant>; DIPLOMACY.len()] = [const { OnceLock::new() }; _];

impl Variant {
    /// The standard game.
    pub fn classical() -> Variant {
        Variant::built_in("classical").expect("the classical variant is built in")
    }

    /// The built-in variant with this name or alias, whatever its case, spaces and punctuation.
    pub fn built_in(name: &str) -> Option<Variant> {
        let key = fold(name);
        let is_called = |variant: &Variant| {
            let mut names = variant.data.aliases.iter().chain([&variant.data.name]);
            names.any(|name| fold(name) == key)
        };
        position(name).map(load).or_else(|| Variant::built_ins().find(is_called))
    }

    /// Every built-in variant.
    pub fn built_ins() -> impl Iterator<Item = Variant> {
        (0..DIPLOMACY.len()).map(load)
    }
}

/// The text of the built-in file with this name.
pub(super) fn text(name: &str) -> Option<&'static str> {
    position(name).map(|index| DIPLOMACY[index].text)
}

fn position(name: &str) -> Option<usize> {
    let key = fold(name);
    DIPLOMACY.iter().position(|file| fold(file.stem) == key)
}

fn load(index: usize) -> Variant {
    let file = DIPLOMACY[index];
    let load = || {
        Variant::from_ron(file.text).unwrap_or_else(|error| panic!("{}.ron: {error}", file.stem))
    };
    LOADED[index].get_or_init(load).clone()
}
