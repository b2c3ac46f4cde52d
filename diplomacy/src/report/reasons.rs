//! Outcomes in plain sentences.

use crate::board::ByProvince;
use crate::rulebook::{BySea, RemovalBase};
use crate::text::{counted, listing, sentence};
use crate::{
    Dislodgement, Event, Map, Opponent, Order, Outcome, Position, Power, Province, Stance, Unit,
    Variant,
};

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
    dislodged: ByProvince<Option<Dislodgement>>,
}

impl<'a> Facts<'a> {
    pub fn new(variant: &'a Variant, before: &'a Position, events: &[Event]) -> Self {
        let map = variant.map();
        let (mut judged, mut dislodged) =
            (ByProvince::filled(map.len(), None), ByProvince::filled(map.len(), None));
        for &event in events {
            match event {
                Event::Judged { power, order, by_default, outcome } => {
                    if let Some(unit) = order.unit() {
                        judged[unit.province()] =
                            Some(Judged { power, order, by_default, outcome });
                    }
                }
                Event::Dislodged { unit, cause, .. } => dislodged[unit.province()] = Some(cause),
                _ => {}
            }
        }
        Facts { variant, map, before, judged, dislodged }
    }

    pub fn defaults(&self) -> impl Iterator<Item = (Power, Order)> {
        self.all().filter(|judged| judged.by_default).map(|judged| (judged.power, judged.order))
    }

    /// The outcome of an order that was followed. Only a waiver has no unit.
    pub fn outcome(&self, order: Order) -> Outcome {
        order
            .unit()
            .and_then(|unit| self.judged[unit.province()])
            .map_or(Outcome::Waived, |judged| judged.outcome)
    }

    pub fn dislodgement(&self, at: Province) -> Option<Dislodgement> {
        self.dislodged[at]
    }

    pub fn dislodgement_reason(&self, at: Province, cause: Dislodgement) -> String {
        let (attack, defence) =
            (self.strength(cause.attack, cause.by), self.strength(cause.defence, at));
        let end = if cause.destroyed { ", and has nowhere to retreat" } else { "" };
        format!(
            "It is dislodged by {}, {attack} against {defence}{end}.",
            self.coming_from(cause.by)
        )
    }

    pub fn reason(&self, power: Power, order: Order, outcome: Outcome, by_default: bool) -> String {
        let Some(unit) = order.unit() else {
            return format!("{} gives up a build.", self.variant.power_name(power));
        };
        let at = unit.province();
        let went_by_sea = matches!(
            outcome,
            Outcome::Moved { by_convoy: true, .. }
                | Outcome::NotConvoyed
                | Outcome::ConvoyBroken { .. }
                | Outcome::ConvoyInParadox { .. }
        );
        let intent = match order {
            Order::Move { via_convoy: false, .. } if went_by_sea => {
                match self.variant.rulebook().by_sea {
                    BySea::Swapping => {
                        "It is convoyed in exchange for the unit there, so it does not walk. "
                    }
                    _ => "Its own power orders a convoy for it, so it does not walk. ",
                }
            }
            _ => "",
        };
        intent.to_owned() + &self.outcome_reason(power, at, order, outcome, by_default)
    }

    fn outcome_reason(
        &self,
        power: Power,
        at: Province,
        order: Order,
        outcome: Outcome,
        by_default: bool,
    ) -> String {
        let name = self.variant.power_name(power);
        match outcome {
            Outcome::Held { strength } => self.hold_reason(at, strength, by_default),
            Outcome::Moved { strength, over, by_convoy, in_ring } => {
                self.arrival_reason(at, strength, over, by_convoy, in_ring)
            }
            Outcome::Bounced { strength, discounted, by } => {
                self.bounce_reason(at, strength, discounted, by)
            }
            Outcome::BlockedByOwnUnit => {
                let own = self.destination(at).map(|to| self.standing_in(to)).unwrap_or_default();
                sentence(&format!("{own} stays there, and no power dislodges its own unit"))
            }
            Outcome::NotConvoyed => {
                "No whole chain of fleets is ordered to convoy it.".into()
            }
            Outcome::NotPermitted => {
                let given: Vec<_> = self.all().filter(|judged| !judged.by_default).map(|judged| judged.order).collect();
                self.variant.missing_permission(self.before, order, &given).map_or(String::new(), |needed| {
                    let (kind, place) = (format!("{:?}", needed.kind).to_lowercase(), self.map.name_in_sentence(needed.from));
                    format!("It needs a {kind} order from the unit in {place}, and none is given. {}", sentence(needed.rule))
                })
            }
            Outcome::ConvoyBroken { fleet } => {
                format!("Its convoy is broken, since {} is dislodged.", self.standing_in(fleet))
            }
            Outcome::ConvoyInParadox { fleet } => {
                format!(
                    "Its convoy by {} is part of a paradox, so by the Szykman rule it has no effect.",
                    self.standing_in(fleet)
                )
            }
            Outcome::Given => self.support_reason(power, at, order),
            Outcome::Cut { .. } if self.dislodged[at].is_some() => {
                "A dislodged unit gives no support.".into()
            }
            Outcome::Cut { by } => format!("It is attacked by {}.", self.coming_from(by)),
            Outcome::Unmatched => self.mismatch_reason(order),
            Outcome::Available => self.convoy_reason(order),
            Outcome::Disrupted { .. } => "A dislodged fleet does not convoy.".into(),
            Outcome::StoppedByParadox => "Whether it is dislodged hangs on a support that a convoyed army might cut, and \
                 that hangs on whether it is dislodged. In such a paradox it does not convoy (the Szykman rule)."
                .into(),
            Outcome::Retreated => "No other unit retreats there.".into(),
            Outcome::Collided { with } => sentence(&format!(
                "{} retreats there too, so both are disbanded",
                self.coming_from(with)
            )),
            Outcome::Disbanded if by_default => {
                "With no legal order to retreat, it is disbanded.".into()
            }
            Outcome::Disbanded => "It leaves the board.".into(),
            Outcome::Removed { distance } => self.removal_reason(power, distance),
            Outcome::Built if by_default => "An army is built here unless something else is ordered.".into(),
            Outcome::Built => format!("{name} has {}.", self.centres_and_units(power)),
            Outcome::Waived => String::new(),
        }
    }

    fn hold_reason(&self, at: Province, strength: u16, by_default: bool) -> String {
        let opening = if by_default { "With no order to follow, it holds" } else { "It holds" };
        let attacks = |judged: &Judged| {
            matches!(judged.outcome, Outcome::Bounced { .. })
                && judged.order.destination() == Some(at)
        };
        let attackers: Vec<_> =
            self.provinces(attacks).map(|from| self.coming_from(from)).collect();
        match self.dislodged[at] {
            Some(_) if !by_default => String::new(),
            None if !attackers.is_empty() => {
                format!(
                    "{opening} against {}, with strength {}.",
                    listing(attackers, "and"),
                    self.strength(strength, at)
                )
            }
            _ => format!("{opening}."),
        }
    }

    fn arrival_reason(
        &self,
        at: Province,
        strength: u16,
        over: Option<Opponent>,
        by_convoy: bool,
        in_ring: bool,
    ) -> String {
        let to = self.destination(at).unwrap_or(at);
        let way = if by_convoy { "It lands by convoy and" } else { "It" };
        let dislodges = self.dislodged[to].map(|_| format!("dislodges {}", self.standing_in(to)));
        let deed = match (over, dislodges) {
            (Some(rival @ Opponent { stance: Stance::Rival, .. }), dislodges) => {
                let also = dislodges.map(|deed| format!(", and {deed}")).unwrap_or_default();
                format!(
                    "beats {}, {}{also}",
                    self.coming_from(rival.unit),
                    self.contest(strength, at, rival)
                )
            }
            (Some(defender), Some(deed)) => {
                format!("{deed}, {}", self.contest(strength, at, defender))
            }
            _ if in_ring => {
                "moves in a ring, in which each unit leaves as the next arrives".to_owned()
            }
            _ if self.before.is_occupied(to) => {
                format!("enters {} as the unit there moves on", self.map.name_in_sentence(to))
            }
            _ => format!("enters {} unopposed", self.map.name_in_sentence(to)),
        };
        format!("{way} {deed}.")
    }

    fn bounce_reason(&self, at: Province, strength: u16, discounted: u16, by: Opponent) -> String {
        let contest = self.contest(strength, at, by);
        let mut reason = match by.stance {
            Stance::Holding => format!("It bounces off {}, {contest}.", self.standing_in(by.unit)),
            Stance::FailedToLeave => format!(
                "It bounces off {}, which fails to leave, {contest}.",
                self.standing_in(by.unit)
            ),
            Stance::HeadToHead => {
                format!("It meets {} head to head, {contest}.", self.coming_from(by.unit))
            }
            Stance::Rival if by.strength == strength => {
                format!("It stands off with {}, {contest}.", self.coming_from(by.unit))
            }
            Stance::Rival => format!("It is kept out by {}, {contest}.", self.coming_from(by.unit)),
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
        let Some(supported) = order.object() else { return String::new() };
        let mut reason = match order {
            Order::SupportMove { .. } => format!("It supports {}.", self.coming_from(supported)),
            _ => format!("It supports {}.", self.standing_in(supported)),
        };
        if let Order::SupportMove { to, .. } = order
            && self.destination(to.province()) == Some(at)
        {
            reason += " An attack from the province that it supports into does not cut it.";
        } else if self
            .provinces(|judged| {
                judged.order.destination() == Some(at)
                    && judged.power != power
                    && matches!(judged.outcome, Outcome::Moved { .. } | Outcome::Bounced { .. })
            })
            .next()
            .is_some()
        {
            reason +=
                " By this rulebook's paradox rule, the convoyed attack on it does not cut it.";
        }
        reason
    }

    fn mismatch_reason(&self, order: Order) -> String {
        let Some((other, Some(judged))) = order.object().map(|other| (other, self.judged[other]))
        else {
            return String::new();
        };
        let deed = match judged.order {
            _ if judged.by_default => "has no order to follow, and holds".to_owned(),
            order => format!("is ordered {}", self.map.write_order(order)),
        };
        sentence(&format!("{} {deed}", self.standing_in(other)))
    }

    fn convoy_reason(&self, order: Order) -> String {
        let Some((army, Some(judged))) = order.object().map(|army| (army, self.judged[army]))
        else {
            return String::new();
        };
        let army = self.coming_from(army);
        match judged.outcome {
            Outcome::Moved { by_convoy: true, .. } => {
                format!("It is there to carry {army}, which lands.")
            }
            Outcome::Moved { .. } => format!("It is there to carry {army}, which goes by land."),
            _ => format!("It is there to carry {army}, whose move fails."),
        }
    }

    fn removal_reason(&self, power: Power, distance: Option<u16>) -> String {
        let centre = match self.variant.rulebook().removal_base {
            RemovalBase::OwnedCentres => "centre that it owns",
            RemovalBase::HomeCentres => "home centre",
        };
        let fleets =
            if self.variant.rulebook().removal_fleets_first { "then fleets, " } else { "" };
        let distance = match distance {
            Some(distance) => {
                format!("is {} from the nearest {centre}", counted(distance.into(), "step"))
            }
            None => format!("has no way to any {centre}"),
        };
        format!(
            "{} has {}, and ordered too few removals. This unit {distance}; the farthest go first, \
             {fleets}then by the alphabet.",
            self.variant.power_name(power),
            self.centres_and_units(power),
        )
    }

    fn centres_and_units(&self, power: Power) -> String {
        let (centres, units) =
            (self.before.centres_of(power).count(), self.before.units_of(power).count());
        format!("{} for {}", counted(centres, "centre"), counted(units, "unit"))
    }

    /// `2 (with MAR) against 1`
    fn contest(&self, strength: u16, at: Province, opponent: Opponent) -> String {
        format!(
            "{} against {}",
            self.strength(strength, at),
            self.strength(opponent.strength, opponent.unit)
        )
    }

    /// A strength, with the supports that it is made of. A unit that fails to leave has none.
    fn strength(&self, strength: u16, of: Province) -> String {
        let gives =
            |judged: &Judged| judged.outcome == Outcome::Given && judged.order.object() == Some(of);
        let mut supporters: Vec<_> = self.provinces(gives).filter(|_| strength > 1).collect();
        if supporters.len() >= strength.into() {
            let defender = self.destination(of).and_then(|to| self.before.occupier(to));
            supporters.retain(|&supporter| self.before.occupier(supporter) != defender);
        }
        match self.map.sorted_codes(supporters) {
            codes if codes.is_empty() => strength.to_string(),
            codes => format!("{strength} (with {})", listing(codes, "and")),
        }
    }

    /// `the German army in Burgundy`
    fn standing_in(&self, province: Province) -> String {
        format!("{} in {}", self.unit(province), self.map.name_in_sentence(province))
    }

    /// `the French army from Paris`
    pub fn coming_from(&self, province: Province) -> String {
        format!("{} from {}", self.unit(province), self.map.name_in_sentence(province))
    }

    fn unit(&self, province: Province) -> String {
        match self.before.dislodged_from(province).or(self.before.occupant(province)) {
            Some((power, unit)) => {
                format!("the {} {}", self.variant.power_adjective(power), unit.kind())
            }
            None => "the unit".to_owned(),
        }
    }

    fn destination(&self, from: Province) -> Option<Province> {
        self.judged[from]?.order.destination()
    }

    fn all(&self) -> impl Iterator<Item = &Judged> {
        self.judged.iter().flatten()
    }

    pub fn provinces(&self, wanted: impl Fn(&Judged) -> bool) -> impl Iterator<Item = Province> {
        self.all()
            .filter(move |judged| wanted(judged))
            .filter_map(|judged| judged.order.unit().map(Unit::province))
    }
}
