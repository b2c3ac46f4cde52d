//! Outcomes in plain sentences.

use boardjudge_kernel::text::{counted, listing, sentence};

use crate::board::ByProvince;
use crate::rulebook::{BySea, RemovalBase};
use crate::{
    Dislodgement, Event, Map, Opponent, Order, Outcome, PhaseKind, Position, Power, Province,
    Stance, Strength, Variant,
};

const PARADOX: &str = "Whether it is dislodged hangs on a support that a convoyed army might cut, and \
    that hangs on whether it is dislodged. In such a paradox it does not convoy (the Szykman rule).";

#[derive(Clone, Copy)]
pub(super) struct Judged {
    pub power: Power,
    pub order: Order,
    pub by_default: bool,
    pub outcome: Outcome,
}

/// The events of a phase, by the province of their unit.
pub(super) struct Facts<'a> {
    pub variant: &'a Variant,
    pub map: &'a Map,
    pub before: &'a Position,
    pub judged: ByProvince<Option<Judged>>,
    pub dislodged: ByProvince<Option<Dislodgement>>,
    /// Each unit with each of the variant's rules about strength that applied to it.
    modified: Vec<(Province, usize)>,
}

impl<'a> Facts<'a> {
    pub fn new(variant: &'a Variant, before: &'a Position, events: &[Event]) -> Self {
        let map = variant.map();
        let mut judged = ByProvince::filled(map.len(), None);
        let mut dislodged = ByProvince::filled(map.len(), None);
        let mut modified = Vec::new();
        for &event in events {
            if let Event::Judged { power, order, by_default, outcome } = event
                && let Some(unit) = order.unit()
            {
                judged[unit.province()] = Some(Judged { power, order, by_default, outcome });
            } else if let Event::Dislodged { unit, cause, .. } = event {
                dislodged[unit.province()] = Some(cause);
            } else if let Event::Modified { unit, rule, .. } = event {
                modified.push((unit.province(), rule));
            }
        }
        Facts { variant, map, before, judged, dislodged, modified }
    }

    pub fn dislodgement_reason(&self, at: Province, cause: Dislodgement) -> String {
        let attacker = self.coming_from(cause.by);
        let end = if cause.destroyed { ", and has nowhere to retreat" } else { "" };
        if self.is_fogged() {
            return format!("It is dislodged by {attacker}{end}.");
        }
        let attack = self.strength(cause.attack, cause.by);
        let came_by_land =
            matches!(self.outcome(cause.by), Some(Outcome::Moved { by_convoy: false, .. }));
        let is_head_to_head = came_by_land && self.destination(at) == Some(cause.by);
        let defence = if is_head_to_head || cause.defence != 1 {
            self.strength(cause.defence, at)
        } else {
            cause.defence.to_string()
        };
        format!("It is dislodged by {attacker}, {attack} against {defence}{end}.")
    }

    pub fn reason(&self, Judged { power, order, by_default, outcome }: Judged) -> String {
        let name = self.variant.power_name(power);
        let Some(at) = order.province() else { return format!("{name} gives up a build.") };
        let went_by_sea =
            outcome.lacks_convoy() || matches!(outcome, Outcome::Moved { by_convoy: true, .. });
        let intent = if !went_by_sea || !matches!(order, Order::Move { via_convoy: false, .. }) {
            ""
        } else if self.variant.rulebook().by_sea == BySea::Swapping {
            "It is convoyed in exchange for the unit there, so it does not walk. "
        } else {
            "Its own power orders a convoy for it, so it does not walk. "
        };
        let reason = match outcome {
            Outcome::Held { strength } => self.hold_reason(at, strength, by_default),
            Outcome::Moved { strength, over, by_convoy, in_ring } => {
                let way = if by_convoy { "It lands by convoy and" } else { "It" };
                format!("{way} {}.", self.arrival(at, strength, over, in_ring))
            }
            Outcome::Bounced { strength, discounted, by } => {
                self.bounce_reason(at, strength, discounted, by)
            }
            Outcome::BlockedByOwnUnit => {
                let own = self.destination(at).map(|to| self.standing_in(to)).unwrap_or_default();
                sentence(&format!("{own} stays there, and no power dislodges its own unit"))
            }
            Outcome::NotConvoyed => {
                self.variant.with_unit_names("No whole chain of fleets is ordered to convoy it.")
            }
            Outcome::NotPermitted => self.permission_reason(order),
            Outcome::ConvoyBroken { fleet } => {
                format!("Its convoy is broken, since {} is dislodged.", self.standing_in(fleet))
            }
            Outcome::ConvoyInParadox { fleet } => format!(
                "Its convoy by {} is part of a paradox, so by the Szykman rule it has no effect.",
                self.standing_in(fleet)
            ),
            Outcome::MoveInParadox => {
                "What this variant's rules make of it hangs on its own result. \
                In such a paradox it fails, and has no effect."
                    .into()
            }
            Outcome::Given => self.support_reason(power, at, order),
            Outcome::Cut { .. } if self.dislodged[at].is_some() => {
                "A dislodged unit gives no support.".into()
            }
            Outcome::Cut { by } => format!("It is attacked by {}.", self.coming_from(by)),
            Outcome::Unmatched => self.mismatch_reason(order),
            Outcome::Available => self.convoy_reason(order),
            Outcome::Disrupted { .. } => {
                self.variant.with_unit_names("A dislodged fleet does not convoy.")
            }
            Outcome::StoppedByParadox => self.variant.with_unit_names(PARADOX),
            Outcome::Retreated if self.is_collided_with(at) => {
                "It is stronger than any other unit that retreats there.".into()
            }
            Outcome::Retreated => "No other unit retreats there.".into(),
            Outcome::Collided { with } if self.has_retreated(with) => {
                let other = self.coming_from(with);
                sentence(&format!(
                    "{other} retreats there too and is stronger, so this one is disbanded"
                ))
            }
            Outcome::Collided { with } => {
                let other = self.coming_from(with);
                sentence(&format!("{other} retreats there too, so both are disbanded"))
            }
            Outcome::Disbanded if by_default => {
                "With no legal order to retreat, it is disbanded.".into()
            }
            Outcome::Disbanded => "It leaves the board.".into(),
            Outcome::Removed { distance } => self.removal_reason(power, distance),
            Outcome::Built
                if by_default
                    && self
                        .variant
                        .default_builds(power)
                        .any(|unit| order == Order::Build { unit }) =>
            {
                format!("{name} builds this if it gives no orders.")
            }
            Outcome::Built if by_default => self
                .variant
                .with_unit_names("An army is built here unless something else is ordered."),
            Outcome::Built if !self.before.has_all_of(power) => "It joins the board.".into(),
            Outcome::Fogged { .. } => {
                self.fogged_reason(at, Judged { power, order, by_default, outcome })
            }
            Outcome::Built => {
                let site = self.variant.rule_of_site(at).filter(|_| !self.map.is_centre(at));
                let rules = self.variant.surplus_rules(self.before, power).into_iter().chain(site);
                format!("{name} has {}.{}", self.centres_and_units(power), rule_sentences(rules))
            }
            Outcome::Waived => String::new(),
            Outcome::Transformed => self.transform_reason(power, at, order),
            Outcome::TransformStopped { .. } if self.dislodged[at].is_some() => {
                "A dislodged unit does not transform.".into()
            }
            Outcome::TransformStopped { by } => {
                format!(
                    "It is attacked by {}, so it holds and does not transform.",
                    self.coming_from(by)
                )
            }
        };
        let is_standing = by_default
            && self.before.phase().kind() == PhaseKind::Movement
            && !matches!(order, Order::Hold { .. });
        let origin = if is_standing { "This is its standing order. " } else { "" };
        let rules = self.rules_of(at).map(|rule| self.variant.strength_rule(rule));
        format!("{origin}{intent}{reason}{}", rule_sentences(rules))
    }

    /// The variant's rules about strength that applied to a unit.
    fn rules_of(&self, at: Province) -> impl Iterator<Item = usize> {
        self.modified.iter().filter(move |&&(unit, _)| unit == at).map(|&(_, rule)| rule)
    }

    fn outcome(&self, at: Province) -> Option<Outcome> {
        Some(self.judged[at]?.outcome)
    }

    pub fn has_retreated(&self, at: Province) -> bool {
        self.outcome(at) == Some(Outcome::Retreated)
    }

    /// Whether another unit retreats to where this one does.
    fn is_collided_with(&self, at: Province) -> bool {
        let goal = |judged: &Judged| {
            if let Order::Retreat { to, .. } = judged.order { Some(to.province()) } else { None }
        };
        let own = self.judged[at].as_ref().and_then(goal);
        self.all().filter(|judged| goal(judged) == own).count() > 1
    }

    fn hold_reason(&self, at: Province, strength: Strength, by_default: bool) -> String {
        let opening = if by_default { "With no order to follow, it holds" } else { "It holds" };
        let attackers = self.movers(&|judged| {
            matches!(judged.outcome, Outcome::Bounced { .. })
                && judged.order.destination() == Some(at)
        });
        match self.dislodged[at] {
            Some(_) if !by_default => String::new(),
            None if !attackers.is_empty() => {
                let strength = self.strength(strength, at);
                format!("{opening} against {attackers}, with strength {strength}.")
            }
            _ => format!("{opening}."),
        }
    }

    fn transform_reason(&self, power: Power, at: Province, order: Order) -> String {
        let Order::Transform { into, .. } = order else { return String::new() };
        let mut reason = format!("It holds, and becomes {}.", self.variant.a_unit(into.kind()));
        for from in self.provinces(&|judged| judged.order.destination() == Some(at)) {
            let Some(attack) = self.judged[from] else { continue };
            let why = if attack.power == power {
                "is of its own power"
            } else if attack.outcome.is_attack() {
                "cuts no support"
            } else {
                "never arrives"
            };
            let attacker = self.coming_from(from);
            reason += &format!(" It is not stopped by {attacker}, which {why}.");
        }
        reason
    }

    fn permission_reason(&self, order: Order) -> String {
        let given: Vec<_> =
            self.all().filter(|judged| !judged.by_default).map(|judged| judged.order).collect();
        let Some(needed) = self.variant.missing_permission(self.before, order, &given) else {
            return String::new();
        };
        let kind = format!("{:?}", needed.kind).to_lowercase();
        let place = self.map.name_in_sentence(needed.from);
        let rule = sentence(needed.rule);
        format!("It needs a {kind} order from the unit in {place}, and none is given. {rule}")
    }

    /// `dislodges the German army in Burgundy, 2 (with MAR) against 1`
    fn arrival(
        &self,
        at: Province,
        strength: Strength,
        over: Option<Opponent>,
        ring: bool,
    ) -> String {
        let to = self.destination(at).unwrap_or(at);
        let place = self.map.name_in_sentence(to);
        let dislodges = self.dislodged[to].map(|_| format!("dislodges {}", self.standing_in(to)));
        match (over, dislodges) {
            (Some(rival @ Opponent { stance: Stance::Rival, .. }), dislodges) => {
                let also = dislodges.map(|text| format!(", and {text}")).unwrap_or_default();
                let contest = self.contest(strength, at, rival);
                format!("beats {}, {contest}{also}", self.coming_from(rival.unit))
            }
            (Some(other), Some(text)) => format!("{text}, {}", self.contest(strength, at, other)),
            _ if ring => "moves in a ring, in which each unit leaves as the next arrives".into(),
            _ if self.before.is_occupied(to) => {
                format!("enters {place} as the unit there moves on")
            }
            _ => format!("enters {place} unopposed"),
        }
    }

    fn bounce_reason(
        &self,
        at: Province,
        strength: Strength,
        discounted: u16,
        by: Opponent,
    ) -> String {
        let contest = self.contest(strength, at, by);
        let standing = || self.standing_in(by.unit);
        let moving = || self.coming_from(by.unit);
        let mut reason = match by.stance {
            Stance::Holding => format!("It bounces off {}, {contest}.", standing()),
            Stance::FailedToLeave => {
                format!("It bounces off {}, which fails to leave, {contest}.", standing())
            }
            Stance::HeadToHead => format!("It meets {} head to head, {contest}.", moving()),
            Stance::Rival if by.strength == strength => {
                format!("It stands off with {}, {contest}.", moving())
            }
            Stance::Rival => format!("It is kept out by {}, {contest}.", moving()),
        };
        if discounted > 0 {
            let supports = counted(discounted.into(), "support");
            reason += &format!(
                " That leaves out {supports}, since no power helps to dislodge its own unit."
            );
        }
        reason
    }

    fn support_reason(&self, power: Power, at: Province, order: Order) -> String {
        let Some(supported) = order.helped_province() else { return String::new() };
        let into =
            if let Order::SupportMove { to, .. } = order { Some(to.province()) } else { None };
        let attacks = |judged: &Judged| {
            judged.order.destination() == Some(at)
                && judged.power != power
                && matches!(judged.outcome, Outcome::Moved { .. } | Outcome::Bounced { .. })
        };
        let is_spared_by_variant = |attacker: &Judged| {
            let rules = attacker.order.province().into_iter().flat_map(|from| self.rules_of(from));
            self.variant.sum_of_rules(rules).spares_support
        };
        let note = if into.and_then(|into| self.destination(into)) == Some(at) {
            " An attack from the province that it supports into does not cut it."
        } else if self.all().filter(|judged| attacks(judged)).any(is_spared_by_variant) {
            " By a rule of this variant, the attack on it does not cut it."
        } else if self.all().any(attacks) {
            " By this rulebook's paradox rule, the convoyed attack on it does not cut it."
        } else {
            ""
        };
        let unit =
            if into.is_some() { self.coming_from(supported) } else { self.standing_in(supported) };
        format!("It supports {unit}.{note}")
    }

    pub fn mismatch_reason(&self, order: Order) -> String {
        let Some(at) = order.helped_province() else { return String::new() };
        let unit = self.standing_in(at);
        sentence(&match self.judged[at] {
            // Only under fog are such orders legal.
            None => format!("there is no unit in {}", self.map.name_in_sentence(at)),
            Some(_) if matches!(order, Order::Convoy { .. }) && !self.before.has_army(at) => {
                format!("{unit} cannot be convoyed")
            }
            Some(Judged { by_default: true, order: Order::Hold { .. }, .. }) => {
                format!("{unit} has no order to follow, and holds")
            }
            Some(judged) => format!("{unit} is ordered {}", self.map.write_order(judged.order)),
        })
    }

    fn convoy_reason(&self, order: Order) -> String {
        let Some(army) = order.helped_province() else { return String::new() };
        let result = match self.judged[army].map(|judged| judged.outcome) {
            Some(Outcome::Moved { by_convoy: true, .. }) => "which lands",
            Some(Outcome::Moved { .. }) => "which goes by land",
            Some(_) => "whose move fails",
            None => return String::new(),
        };
        format!("It is there to carry {}, {result}.", self.coming_from(army))
    }

    fn removal_reason(&self, power: Power, distance: Option<u16>) -> String {
        let centre = match self.variant.rulebook().removal_base {
            RemovalBase::OwnedCentres => "centre that it owns",
            RemovalBase::HomeCentres if self.variant.removals_from(power).next().is_some() => {
                "place that counts as its home"
            }
            RemovalBase::HomeCentres => "home centre",
        };
        let fleets =
            if self.variant.rulebook().removal_fleets_first { "then fleets, " } else { "" };
        let fleets = self.variant.with_unit_names(fleets);
        let distance = match distance {
            Some(distance) => {
                format!("is {} from the nearest {centre}", counted(distance.into(), "step"))
            }
            None => format!("has no way to any {centre}"),
        };
        format!(
            "{} has {}, and ordered too few removals. This unit {distance}; the farthest go first, \
             {fleets}then by the alphabet.{}",
            self.variant.power_name(power),
            self.centres_and_units(power),
            rule_sentences(self.variant.surplus_rules(self.before, power).into_iter()),
        )
    }

    fn centres_and_units(&self, power: Power) -> String {
        let centres = counted(self.before.centre_count(power), "centre");
        let units = counted(self.before.units_of(power).count(), "unit");
        format!("{centres} for {units}")
    }

    /// `2 (with MAR) against 1`
    fn contest(&self, strength: Strength, at: Province, opponent: Opponent) -> String {
        let own = self.strength(strength, at);
        if opponent.stance == Stance::FailedToLeave {
            return format!("{own} against {}", opponent.strength);
        }
        format!("{own} against {}", self.strength(opponent.strength, opponent.unit))
    }

    /// A strength, with the supports that it is made of.
    fn strength(&self, strength: Strength, of: Province) -> String {
        let change = self.variant.sum_of_rules(self.rules_of(of)).halves;
        let counted =
            usize::from(strength.halves().saturating_add_signed(-change) / 2).saturating_sub(1);
        if counted == 0 {
            return strength.to_string();
        }
        let mut supporters = self.provinces(&|judged| {
            judged.outcome == Outcome::Given && judged.order.helped_province() == Some(of)
        });
        // If there are more than were counted, the defender's own power gave the others.
        if supporters.len() > counted {
            let defender = self.destination(of).and_then(|to| self.before.occupier(to));
            supporters.retain(|&supporter| self.before.occupier(supporter) != defender);
        }
        if supporters.is_empty() {
            return strength.to_string();
        }
        format!("{strength} (with {})", listing(self.map.sorted_codes(supporters), "and"))
    }

    /// `the German army in Burgundy`
    pub fn standing_in(&self, province: Province) -> String {
        format!("{} in {}", self.unit(province), self.map.name_in_sentence(province))
    }

    /// `the French army from Paris`
    pub fn coming_from(&self, province: Province) -> String {
        format!("{} from {}", self.unit(province), self.map.name_in_sentence(province))
    }

    fn unit(&self, province: Province) -> String {
        match self.before.unit_to_order(province) {
            Some((power, unit)) => {
                format!(
                    "the {} {}",
                    self.variant.power_adjective(power),
                    self.variant.unit_name(unit.kind())
                )
            }
            None => "the unit".to_owned(),
        }
    }

    fn destination(&self, from: Province) -> Option<Province> {
        self.judged[from]?.order.destination()
    }

    pub fn all(&self) -> impl Iterator<Item = &Judged> {
        self.judged.iter().flatten()
    }

    /// Where the units are whose orders pass a test.
    pub fn provinces(&self, is_wanted: &dyn Fn(&Judged) -> bool) -> Vec<Province> {
        self.map.provinces().filter(|&at| self.judged[at].as_ref().is_some_and(is_wanted)).collect()
    }

    /// The units whose moves pass a test, as `the French army from Paris and the German army from Munich`.
    pub fn movers(&self, is_wanted: &dyn Fn(&Judged) -> bool) -> String {
        listing(self.provinces(is_wanted).iter().map(|&from| self.coming_from(from)), "and")
    }
}

/// A designer's rules, each once and after a space.
pub(crate) fn rule_sentences<'a>(rules: impl Iterator<Item = &'a str>) -> String {
    let mut text = String::new();
    for rule in rules.map(sentence) {
        if !text.contains(&rule) {
            text = format!("{text} {rule}");
        }
    }
    text
}
