//! The special rules of a variant, apart from its restrictions, and how they are described.

use super::condition::{Condition, Context};
use super::modifier::Modifier;
use super::sight::Sight;
use super::winter::WinterRules;
use super::{BuildSites, Variant};
use crate::{Order, PhaseKind, Position, Power, Terrain, Unit};

#[derive(Debug, Default)]
pub(super) struct SpecialRules {
    /// The designer's words for the rules that have no `rule` of their own.
    pub sentences: Vec<String>,
    /// Where a unit may transform.
    pub transform: Option<Condition>,
    pub sight: Option<Sight>,
    pub winter: WinterRules,
    pub modifiers: Vec<Modifier>,
    /// The orders that neutral powers give in every movement phase.
    pub standing_orders: Vec<(Power, Order)>,
    /// Whether positions keep each province's last occupier.
    pub tracks_occupiers: bool,
}

impl Variant {
    /// Every name that [`features`](Variant::features) can give.
    pub const FEATURES: &[&str] = &[
        "build-anywhere",
        "convoying-coasts",
        "fog",
        "neutral-units",
        "one-way-borders",
        "opening-builds",
        "restrictions",
        "sea-centres",
        "special-victory",
        "standing-orders",
        "strength",
        "transform",
        "winter-rules",
    ];

    /// A short name for each kind of special rule that it has, such as `fog` or `transform`.
    pub fn features(&self) -> impl Iterator<Item = &'static str> + use<> {
        let map = self.map();
        let special = &self.data.special;
        let is_one_way = |province| map.neighbours(province) != map.approaches(province);
        let is_present: [bool; Variant::FEATURES.len()] = [
            !matches!(self.data.build_sites, BuildSites::OwnHome),
            map.provinces().any(|province| map.terrain(province) == Terrain::Port),
            self.has_fog(),
            self.start().units().any(|(power, _)| !self.players().contains(power)),
            map.provinces().any(is_one_way),
            self.start().phase().kind() == PhaseKind::Adjustment,
            !self.data.restrictions.is_empty(),
            map.centres().iter().any(|&centre| map.terrain(centre) == Terrain::Sea),
            !self.data.victory.is_plain_count(),
            !special.standing_orders.is_empty(),
            !special.modifiers.is_empty(),
            self.has_transforms(),
            special.winter.is_special(),
        ];
        let features = Variant::FEATURES.iter().zip(is_present);
        features.filter_map(|(&name, is_present)| is_present.then_some(name))
    }

    /// The designer's words for everything in which it differs from the standard rules.
    pub fn special_rules(&self) -> impl Iterator<Item = &str> {
        let special = &self.data.special;
        let mut rules: Vec<&str> = special.sentences.iter().map(String::as_str).collect();
        let modifiers = special.modifiers.iter().map(|modifier| &*modifier.rule);
        for rule in self.restrictions().chain(modifiers).chain(special.winter.rules()) {
            // One rule may take several entries.
            if !rules.contains(&rule) {
                rules.push(rule);
            }
        }
        rules.into_iter()
    }

    /// Whether units may transform anywhere.
    #[inline]
    pub fn has_transforms(&self) -> bool {
        self.data.special.transform.is_some()
    }

    /// Whether the variant lets this unit transform, if the other kind can stand where it is.
    pub(crate) fn may_transform(&self, position: &Position, power: Power, unit: Unit) -> bool {
        let context = Context::of_power(self, position, power)
            .with_order(Order::Transform { unit, into: unit });
        self.data.special.transform.as_ref().is_some_and(|condition| context.meets(condition))
    }

    #[inline]
    pub(crate) fn standing_orders(&self) -> &[(Power, Order)] {
        &self.data.special.standing_orders
    }

    pub(crate) fn tracks_occupiers(&self) -> bool {
        self.data.special.tracks_occupiers
    }
}
