//! A JSON object of lists of text, read into two allocations. A record has three for each phase.

use std::collections::BTreeSet;
use std::fmt;

use serde::de::{DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::Text;

/// Lists by the name of a power. A null counts as an empty one.
#[derive(Debug, Default)]
pub(super) struct ByPower<'a> {
    /// Each with the end of its items.
    names: Vec<(Text<'a>, usize)>,
    items: Vec<Text<'a>>,
}

impl<'a> ByPower<'a> {
    /// The lists that are not empty.
    pub fn lists(&self) -> impl Iterator<Item = (&str, &[Text<'a>])> {
        let lists = self.names.iter().scan(0, |start, (name, end)| {
            Some((&**name, &self.items[std::mem::replace(start, *end)..*end]))
        });
        lists.filter(|(_, items)| !items.is_empty())
    }

    /// Each item with the name of its power.
    pub fn pairs(&self) -> BTreeSet<(&str, &str)> {
        self.lists()
            .flat_map(|(name, items)| items.iter().map(move |item| (name, &**item)))
            .collect()
    }
}

impl FromIterator<(String, String)> for ByPower<'_> {
    fn from_iter<I: IntoIterator<Item = (String, String)>>(pairs: I) -> Self {
        let (names, items) = pairs
            .into_iter()
            .zip(1..)
            .map(|((name, item), end)| ((name.into(), end), Text::from(item)))
            .unzip();
        ByPower { names, items }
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
        (self.names, self.items) = (Vec::with_capacity(8), Vec::with_capacity(36));
        while let Some(name) = map.next_key()? {
            map.next_value_seed(List(&mut self.items))?;
            self.names.push((name, self.items.len()));
        }
        Ok(self)
    }
}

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
