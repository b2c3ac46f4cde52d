//! The shape of the special rules in a variant file.

use std::{fmt, marker::PhantomData};

use boardjudge_kernel::variant::Text;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::condition::{Condition, OrderKind};
use super::victory::ShrinkingLead;

pub(super) type NamedCondition<'a> = Condition<Text<'a>, Text<'a>, Text<'a>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound(deserialize = "'de: 'a"))]
pub(super) struct RestrictionEntry<'a> {
    pub rule: Text<'a>,
    pub when: NamedCondition<'a>,
    pub unless: Option<NamedCondition<'a>>,
    pub needs: Option<(OrderKind, Text<'a>)>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound(deserialize = "'de: 'a"))]
pub(super) struct SiteEntry<'a> {
    pub rule: Text<'a>,
    pub at: Vec<Text<'a>>,
    pub when: NamedCondition<'a>,
    #[serde(default)]
    pub instead_of_home: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound(deserialize = "'de: 'a"))]
pub(super) struct SupplyEntry<'a> {
    pub rule: Text<'a>,
    pub change: i16,
    #[serde(default)]
    pub counts: bool,
    pub when: NamedCondition<'a>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound(deserialize = "'de: 'a"))]
pub(super) struct OwnershipEntry<'a> {
    pub rule: Text<'a>,
    pub at: Option<Vec<Text<'a>>>,
    pub when: Option<NamedCondition<'a>>,
    pub owner: NamedCondition<'a>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound(deserialize = "'de: 'a"))]
pub(super) struct StrengthEntry<'a> {
    pub rule: Text<'a>,
    pub when: NamedCondition<'a>,
    #[serde(default)]
    pub change: f32,
    pub cuts: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound(deserialize = "'de: 'a"))]
pub(super) struct UnitNames<'a> {
    pub army: Option<Text<'a>>,
    pub fleet: Option<Text<'a>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound(deserialize = "'de: 'a"))]
pub(super) struct WayEntry<'a> {
    pub centres: Option<u16>,
    pub shrinking_lead: Option<ShrinkingLead>,
    pub when: Option<NamedCondition<'a>>,
    #[serde(default)]
    pub at_once: bool,
    pub must_lead: Option<bool>,
}

/// One way to win, or a list of them.
pub(super) struct Ways<'a>(pub Vec<WayEntry<'a>>);

impl<'de: 'a, 'a> Deserialize<'de> for Ways<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct OneOrList<'a>(PhantomData<Ways<'a>>);

        impl<'de: 'a, 'a> Visitor<'de> for OneOrList<'a> {
            type Value = Ways<'a>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a way to win, or a list of ways")
            }

            fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Ways<'a>, A::Error> {
                Ok(Ways(vec![WayEntry::deserialize(MapAccessDeserializer::new(fields))?]))
            }

            fn visit_seq<A: SeqAccess<'de>>(self, ways: A) -> Result<Ways<'a>, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(ways)).map(Ways)
            }
        }

        deserializer.deserialize_any(OneOrList(PhantomData))
    }
}
