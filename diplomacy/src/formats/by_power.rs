//! A JSON object of lists of text, read into two allocations. A record has three for each phase.

use std::fmt;

use boardjudge_kernel::sort::sort_by;
use boardjudge_kernel::variant::Text;
use serde::de::{DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

/// Lists by the name of a power. A null counts as an empty one.
#[derive(Debug, Default)]
pub(super) struct ByPower<'a> {
    /// Each power's name, and the index in `items` at which its list ends.
    names: Vec<(Text<'a>, usize)>,
    items: Vec<Text<'a>>,
}

impl<'a> ByPower<'a> {
    /// The name of each list, even an empty one.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(|(name, _)| &**name)
    }

    /// The lists that are not empty.
    pub fn lists(&self) -> impl Iterator<Item = (&str, &[Text<'a>])> {
        let lists = self.names.iter().scan(0, |start, (name, end)| {
            Some((&**name, &self.items[std::mem::replace(start, *end)..*end]))
        });
        lists.filter(|(_, items)| !items.is_empty())
    }

    /// Each item with the name of its power, sorted and without repetition.
    pub fn pairs(&self) -> Vec<(&str, &str)> {
        let mut pairs = Vec::new();
        for (name, items) in self.lists() {
            pairs.extend(items.iter().map(|item| (name, &**item)));
        }
        sort_by(&mut pairs, Ord::cmp);
        pairs.dedup();
        pairs
    }

    /// Adds a list of one item. A power may have several lists.
    pub fn push(&mut self, name: String, item: String) {
        self.items.push(item.into());
        self.names.push((name.into(), self.items.len()));
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for ByPower<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(ByPower::default())
    }
}

impl<'de: 'a, 'a> Visitor<'de> for ByPower<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map by name")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        // Room for the standard game.
        self.names = Vec::with_capacity(8);
        self.items = Vec::with_capacity(36);
        while let Some(name) = map.next_key()? {
            map.next_value_seed(List(&mut self.items))?;
            self.names.push((name, self.items.len()));
        }
        Ok(self)
    }
}

/// Reads a list onto the end of a vector.
struct List<'l, 'a>(&'l mut Vec<Text<'a>>);

impl<'de: 'a, 'a> DeserializeSeed<'de> for List<'_, 'a> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de: 'a, 'a> Visitor<'de> for List<'_, 'a> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while let Some(item) = items.next_element()? {
            self.0.push(item);
        }
        Ok(())
    }
}
