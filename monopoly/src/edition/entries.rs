//! The groups, squares and cards of an edition's file, as they are written.

use boardjudge_kernel::text::is_same_name;
use boardjudge_kernel::variant::Text;
use serde::Deserialize;

use crate::Money;

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) enum GroupEntry {
    Streets { house: Money },
    ByCount { rents: Vec<Money> },
    ByThrow { times: Vec<Money> },
}

#[derive(Clone, Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
pub(super) enum SquareEntry<'a> {
    Go(Text<'a>),
    /// Its name, group, price and rents.
    Street(Text<'a>, Text<'a>, Money, Vec<Money>),
    Property(Text<'a>, Text<'a>, Money),
    Draw(Text<'a>),
    Tax(Text<'a>, Money),
    TaxOrPercent(Text<'a>, Money, u8),
    Jail(Text<'a>),
    GoToJail(Text<'a>),
    FreeParking(Text<'a>),
    Rest(Text<'a>),
}

pub(super) type CardEntry<'a> = (Text<'a>, EffectEntry<'a>);

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields, bound(deserialize = "'de: 'a"))]
pub(super) enum EffectEntry<'a> {
    Advance(Text<'a>),
    BackTo(Text<'a>),
    Forward(u32),
    Back(u32),
    Nearest(Text<'a>, u8),
    Collect(Money),
    Pay(Money),
    CollectFromEach(Money),
    PayEach(Money),
    Repairs { house: Money, hotel: Money },
    PayOrDraw(Money, Text<'a>),
    GetOutOfJail,
    GoToJail,
    LoseTurn,
}

impl<'a> SquareEntry<'a> {
    pub fn name(&self) -> &Text<'a> {
        use SquareEntry::*;
        match self {
            Go(name) | Draw(name) | Jail(name) | GoToJail(name) | FreeParking(name)
            | Rest(name) => name,
            Street(name, ..) | Property(name, ..) | Tax(name, _) | TaxOrPercent(name, ..) => name,
        }
    }

    /// The name of its group, if it is a property.
    pub fn group(&self) -> Option<&Text<'a>> {
        use SquareEntry::{Property, Street};
        if let Street(_, group, ..) | Property(_, group, _) = self { Some(group) } else { None }
    }

    pub fn is_in(&self, group: &str) -> bool {
        self.group().is_some_and(|own| is_same_name(own, group))
    }

    /// Its price, if it is a property.
    pub fn price(&self) -> Option<Money> {
        use SquareEntry::{Property, Street};
        if let Street(_, _, price, _) | Property(_, _, price) = self { Some(*price) } else { None }
    }
}
