//! A judge's lists of how things stand after a phase: where dislodged units may go, and who owns what.

use std::collections::BTreeSet;

use super::position::owner;
use crate::text::document::{Item, Section, Standing};
use crate::text::grammar::{LISTED_UNIT, Part, Role};
use crate::text::parser::Parser;
use crate::{Power, Province, Variant};

/// The provinces that a list gives for a dislodged unit or for a power.
pub(super) struct Entry<T> {
    pub subject: T,
    pub places: BTreeSet<Province>,
    pub line: usize,
}

/// `The French Army in Burgundy can retreat to Marseilles or Paris.`
pub(super) fn retreats(variant: &Variant, items: &[&Item]) -> Vec<Entry<Province>> {
    let unit_of = |item: &Item| {
        let parser = Parser::new(variant, &item.text);
        let (phrase, end) = parser.read_start(LISTED_UNIT)?;
        let unit = phrase.mention(Role::Subject);
        let place = parser.candidates(unit).into_iter().find(|place| place.exact)?;
        unit.kind.map(|_| (place.province(), end))
    };
    let items = in_list(items, Section::Dislodged);
    let mut entries = Vec::new();
    for entry in items.chunk_by(|_, next| unit_of(next).is_none()) {
        if let Some((subject, end)) = unit_of(entry[0]) {
            // jDip ends a sentence after the unit.
            let places = places(variant, joined(entry)[end..].trim_start_matches('.'));
            entries.push(Entry { subject, places, line: entry[0].span.line });
        }
    }
    entries
}

/// `France: Brest, Marseilles, Paris.`, from the first such list.
pub(super) fn owners(variant: &Variant, items: &[&Item]) -> Vec<Entry<Power>> {
    let items = in_list(items, Section::Centres);
    let mut entries: Vec<Entry<Power>> = Vec::new();
    for entry in items.chunk_by(|one, other| one.byline == other.byline) {
        let is_count = entry[0].text.starts_with(|c: char| c.is_ascii_digit());
        if let Ok(power) = owner(variant, entry[0])
            && !is_count
            && entries.iter().all(|earlier| earlier.subject != power)
            && let places = places(variant, &joined(entry))
            && !places.is_empty()
        {
            entries.push(Entry { subject: power, places, line: entry[0].span.line });
        }
    }
    entries
}

fn in_list<'d>(items: &[&'d Item], section: Section) -> Vec<&'d Item> {
    items.iter().copied().filter(|item| item.standing == Standing::Closing(section)).collect()
}

fn joined(items: &[&Item]) -> String {
    items.iter().map(|item| &*item.text).collect::<Vec<_>>().join(" ")
}

/// The provinces that are named in full in a text's first sentence.
fn places(variant: &Variant, text: &str) -> BTreeSet<Province> {
    let text = text.replace("St.", "St");
    let parser = Parser::new(variant, text.split('.').next().unwrap_or(&text));
    let mut places = BTreeSet::new();
    let mut at = 0;
    while at < parser.tokens.len() {
        let named = parser.read_at(at, Part::Place(Role::Subject)).and_then(|(phrase, end)| {
            let candidates = parser.candidates(phrase.mention(Role::Subject));
            Some((candidates.into_iter().find(|place| place.exact)?, end))
        });
        places.extend(named.map(|(place, _)| place.province()));
        at = named.map_or(at + 1, |(_, end)| end);
    }
    places
}
