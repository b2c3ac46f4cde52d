//! The variants of `variants/diplomacy`, each loaded when it is first asked for.

use std::sync::OnceLock;

use boardjudge_kernel::text::{fold, is_same_name};
use boardjudge_variants::{CLASSICAL, DIPLOMACY};

use super::Variant;

static LOADED: [OnceLock<Variant>; DIPLOMACY.len()] = [const { OnceLock::new() }; _];

/// The names that mean a built-in variant even if a user's file is so called. The list is closed: a
/// variant that is added gives way to such a file, which may be older than it.
const RESERVED_STEMS: &str = "1800-empires-and-coalitions 1908-fall-of-europe ancient-mediterranean \
    canton chaos classical classical-crowded cold-war europe-1939 fleet-rome france-vs-austria \
    gateway-west hundred italy-vs-germany north-sea-wars pure rps sengoku three-kingdoms \
    twenty-twenty two-straits unconstitutional vietnam-war western-world-901 youngstown-redux";
/// These are reserved too, except in `extends`.
const RESERVED_ALIASES: &str = "1908 classic empires-and-coalitions fva standard \
    standard_fleet_rome standard_france_austria standard_germany_italy";

impl Variant {
    /// The standard game. A program that asks for no variant by name is built without the others.
    pub fn classical() -> Variant {
        static LOADED: OnceLock<Variant> = OnceLock::new();
        let load = || super::load::load_alone(CLASSICAL).expect("classical.ron is sound");
        LOADED.get_or_init(load).clone()
    }

    /// The built-in variant with this name or alias, whatever its case, spaces and punctuation.
    #[inline(always)]
    pub fn built_in(name: &str) -> Option<Variant> {
        // Where the name is a literal the compiler decides this, and can leave the others out.
        match name {
            "classical" | "Classical" | "standard" | "Standard" => Some(Variant::classical()),
            _ => find(name),
        }
    }

    /// Every built-in variant.
    pub fn built_ins() -> impl Iterator<Item = Variant> {
        (0..DIPLOMACY.len()).map(load)
    }

    /// The name of each built-in variant, followed by its aliases. This loads none of them.
    pub fn built_in_names() -> impl Iterator<Item = Vec<&'static str>> {
        DIPLOMACY.iter().map(|file| names_in(file.text).collect())
    }

    /// Whether this name means a built-in variant even where a user has a variant or a file so called.
    pub fn is_reserved_name(name: &str) -> bool {
        is_reserved_stem(name) || RESERVED_ALIASES.split(' ').any(|it| is_same_name(it, name))
    }
}

pub(super) fn is_reserved_stem(name: &str) -> bool {
    RESERVED_STEMS.split(' ').any(|stem| is_same_name(stem, name))
}

/// The text of the built-in file with this name or alias.
pub(super) fn text(name: &str) -> Option<&'static str> {
    position(name).map(|index| DIPLOMACY[index].text)
}

fn find(name: &str) -> Option<Variant> {
    position(name).map(load)
}

fn position(name: &str) -> Option<usize> {
    let key = fold(name);
    // A stem has only ASCII letters, digits and hyphens, so it is folded without allocating.
    let is_key = |stem: &str| {
        let letters = stem.bytes().filter(|&byte| byte != b'-');
        letters.map(|byte| byte.to_ascii_uppercase()).eq(key.bytes())
    };
    let has_name = |text: &str| names_in(text).any(|name| fold(name) == key);
    let by_stem = DIPLOMACY.iter().position(|file| is_key(file.stem));
    by_stem.or_else(|| DIPLOMACY.iter().position(|file| has_name(file.text)))
}

/// A built-in file's name and aliases, which stand on lines of their own near its top. Reading them
/// so spares a search the loading of every variant. A test checks that the parser finds the same.
fn names_in(text: &str) -> impl Iterator<Item = &str> {
    const HEADER_LINES: usize = 12;
    let has_names = |line: &&str| line.starts_with("    name:") || line.starts_with("    aliases:");
    let lines = text.lines().take(HEADER_LINES).filter(has_names);
    lines.flat_map(|line| line.split('"').skip(1).step_by(2))
}

fn load(index: usize) -> Variant {
    let file = DIPLOMACY[index];
    if file.stem == "classical" {
        return Variant::classical();
    }
    let load = || {
        Variant::from_ron(file.text).unwrap_or_else(|error| panic!("{}.ron: {error}", file.stem))
    };
    LOADED[index].get_or_init(load).clone()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_stem_name_and_alias_finds_its_own_variant() {
        for (index, variant) in Variant::built_ins().enumerate() {
            let aliases = variant.aliases().iter().map(String::as_str);
            for name in aliases.chain([variant.name(), DIPLOMACY[index].stem]) {
                assert_eq!(position(name), Some(index), "{name}");
            }
        }
    }
}
