//! The editions of `variants/monopoly`, each loaded when it is first asked for.

use std::{io, sync::OnceLock};

use boardjudge_kernel::text::is_same_name;
use boardjudge_kernel::variant::Sources;
use boardjudge_variants::MONOPOLY;

use super::Edition;
use super::file::Monopoly;

static LOADED: [OnceLock<Edition>; MONOPOLY.len()] = [const { OnceLock::new() }; _];

impl Edition {
    /// The current US edition, for four players.
    pub fn us() -> Edition {
        Edition::built_in("monopoly-us").expect("the US edition is built in")
    }

    /// The built-in edition with this name, whatever its case, spaces and punctuation.
    pub fn built_in(name: &str) -> Option<Edition> {
        position(name)
            .map(load)
            .or_else(|| Edition::built_ins().find(|edition| is_same_name(edition.name(), name)))
    }

    /// Every built-in edition.
    pub fn built_ins() -> impl Iterator<Item = Edition> {
        (0..MONOPOLY.len()).map(load)
    }
}

/// The text of the built-in file with this name.
pub(super) fn text(name: &str) -> Option<&'static str> {
    position(name).map(|index| MONOPOLY[index].text)
}

fn position(name: &str) -> Option<usize> {
    MONOPOLY.iter().position(|file| is_same_name(file.stem, name))
}

/// Skips the check for thousands separators, which would slow the start of every command.
fn load(index: usize) -> Edition {
    let file = MONOPOLY[index];
    let load = || {
        Sources::gather::<Monopoly>(file.text, |_| Err(io::ErrorKind::NotFound.into()))
            .and_then(|sources| super::load::load(&sources))
            .unwrap_or_else(|error| panic!("{}.ron: {error}", file.stem))
    };
    LOADED[index].get_or_init(load).clone()
}
