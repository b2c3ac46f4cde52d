//! The shape of an edition's file, as `docs/editions.md` describes it, and how one extends another.
//! Names are borrowed from the text, so that a fault in one can be traced to its line.

use boardjudge_kernel::text::{is_same_name, nearest};
use boardjudge_kernel::variant::{Format, Sources, Text};
use boardjudge_kernel::{Entries, Notation};
use boardjudge_variants::MONOPOLY;
use serde::Deserialize;

use super::entries::{CardEntry, GroupEntry, SquareEntry};
use super::options::{Options, Settings};
use super::renames::{Renames, named};
use crate::Edition;

pub(super) struct Monopoly;

impl Format for Monopoly {
    type File<'a> = EditionFile<'a>;

    const GAME: &'static str = <Edition as Notation>::GAME;
    const VERSION: u32 = 1;

    fn header<'f>(file: &'f EditionFile<'_>) -> (u32, Option<&'f str>) {
        (file.format, file.extends.as_deref())
    }

    fn built_in(name: &str) -> Option<&'static str> {
        MONOPOLY.iter().find(|file| is_same_name(file.stem, name)).map(|file| file.text)
    }
}

#[derive(Deserialize)]
#[serde(rename = "Monopoly", deny_unknown_fields, bound(deserialize = "'de: 'a"))]
pub(super) struct EditionFile<'a> {
    format: u32,
    name: Text<'a>,
    about: Option<String>,
    extends: Option<Text<'a>>,
    currency: Option<String>,
    #[serde(default)]
    rules: Settings,
    #[serde(default)]
    groups: Entries<GroupEntry, Text<'a>>,
    squares: Option<Vec<SquareEntry<'a>>>,
    #[serde(default)]
    change: Entries<SquareEntry<'a>, Text<'a>>,
    #[serde(default)]
    decks: Entries<Vec<CardEntry<'a>>, Text<'a>>,
}

/// All the files of an edition as one.
pub(super) struct Merged<'a> {
    pub name: Text<'a>,
    pub about: Option<String>,
    pub currency: String,
    pub options: Options,
    pub groups: Vec<(Text<'a>, GroupEntry)>,
    pub squares: Vec<SquareEntry<'a>>,
    pub decks: Vec<(Text<'a>, Vec<CardEntry<'a>>)>,
    pub renames: Renames<'a>,
}

/// No edition has a use for more entries in one table.
const MOST_ENTRIES: usize = 64;

pub(super) fn merged<'a>(sources: &'a Sources) -> Option<Merged<'a>> {
    let mut all = Merged {
        name: String::new().into(),
        about: None,
        currency: "$".into(),
        options: Options::OFFICIAL,
        groups: Vec::new(),
        squares: Vec::new(),
        decks: Vec::new(),
        renames: Renames::default(),
    };
    for file in sources.files::<Monopoly>() {
        let file = file?;
        note_changes(sources, &file, &all);
        let changes_board = file.squares.is_some() || !file.change.is_empty();
        let old_board = if changes_board { all.squares.clone() } else { Vec::new() };
        all.squares = file.squares.unwrap_or(all.squares);
        let sizes = [all.squares.len(), file.groups.len(), file.change.len(), file.decks.len()];
        if sizes.iter().any(|&size| size > MOST_ENTRIES) {
            let help = "an edition may have at most 64 squares, 64 groups and 4 decks";
            sources.fault(&file.name, "is too large", help);
            return None;
        }
        all.name = file.name;
        all.about = file.about;
        all.currency = file.currency.unwrap_or(all.currency);
        all.options = all.options.with(file.rules);
        replace_or_add(sources, &mut all.groups, &file.groups);
        replace_or_add(sources, &mut all.decks, &file.decks);
        for (name, entry) in file.change.iter() {
            if let Some(index) = find_square(sources, &all.squares, name) {
                all.squares[index] = entry.clone();
            }
        }
        all.renames.note(&old_board, &all.squares);
    }
    rename_decks(&mut all);
    Some(all)
}

/// A deck takes the new name of all its squares, unless another deck has that.
fn rename_decks(all: &mut Merged) {
    for index in 0..all.decks.len() {
        let name = &all.decks[index].0;
        if let Some(new) = all.renames.of_square(name)
            && named(&all.squares, name).is_none()
            && matches!(named(&all.squares, new), Some(SquareEntry::Draw(_)))
            && !all.decks.iter().any(|(other, _)| is_same_name(other, new))
        {
            all.decks[index].0 = new.clone();
        }
    }
}

/// Notes the entries of a file that can make an inherited line wrong, so that the fault is shown there.
fn note_changes(sources: &Sources, file: &EditionFile, base: &Merged) {
    const REPLACED: &str = "give that deck, group or square anew too, or keep the name that it uses; \
        cards follow a new name only if the square stays of the same kind";
    if file.squares.is_some()
        && let Some(key) = sources.find_key("squares")
    {
        let cards = base.decks.iter().flat_map(|(_, cards)| cards).map(|(text, _)| &**text);
        let groups = base.groups.iter().map(|(name, _)| &**name);
        let names = base.squares.iter().map(|square| &**square.name());
        sources.note_change(key, names.chain(groups).chain(cards), REPLACED);
    }
    for (key, entry) in file.change.iter().take(MOST_ENTRIES) {
        let by_name = base.squares.iter().find(|square| is_same_name(square.name(), key));
        let old = by_name.or_else(|| base.squares.get(key.parse::<usize>().ok()?));
        let squares = old.into_iter().chain([entry]);
        let names = squares.flat_map(|square| [square.name()].into_iter().chain(square.group()));
        sources.note_change(key, names.map(|name| &**name), REPLACED);
    }
    for (name, _) in file.groups.iter().take(MOST_ENTRIES) {
        let help = "give it a name of its own, or `change` its inherited squares to suit it";
        sources.note_change(name, [&**name], help);
    }
}

fn replace_or_add<'a, V: Clone>(
    sources: &Sources,
    table: &mut Vec<(Text<'a>, V)>,
    entries: &Entries<V, Text<'a>>,
) {
    for (index, entry @ (name, _)) in entries.iter().enumerate() {
        let has_name = |(known, _): &(Text, V)| is_same_name(known, name);
        if entries[..index].iter().any(has_name) {
            sources.fault(name, "is listed twice", "keep one");
        } else if let Some(known) = table.iter().position(has_name) {
            table[known] = entry.clone();
        } else {
            table.push(entry.clone());
        }
    }
}

/// The square with this name or number. If there is not exactly one, that is a fault.
pub(super) fn find_square(sources: &Sources, squares: &[SquareEntry], name: &str) -> Option<usize> {
    let mut named = (0..squares.len()).filter(|&index| is_same_name(squares[index].name(), name));
    match (named.next(), name.parse::<usize>()) {
        (Some(index), _) if named.next().is_none() => return Some(index),
        (Some(first), _) => {
            let help = format!("give the number of one, such as \"{first}\"");
            sources.fault(name, "names several squares", help);
        }
        (None, Ok(index)) if index < squares.len() => return Some(index),
        (None, Ok(_)) => {
            let help = format!("its squares go from 0 to {}", squares.len().saturating_sub(1));
            sources.fault(name, "is off the board", help);
        }
        (None, Err(_)) => {
            unknown(sources, name, "square", &mut squares.iter().map(|square| &**square.name()));
        }
    }
    None
}

/// Notes that nothing has this name, and suggests the nearest that is `known`.
pub(super) fn unknown(
    sources: &Sources,
    name: &str,
    what: &str,
    known: &mut dyn Iterator<Item = &str>,
) {
    let help = match nearest(name, known) {
        Some(known) => format!("did you mean {known:?}?"),
        None => format!("name a {what} that the edition has"),
    };
    sources.fault(name, format!("is no {what}"), help);
}
