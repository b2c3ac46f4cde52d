//! Our refusals and outcomes, in godip's words.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::GodipService;
use super::answer::Answered;
use super::orders::{Entry, Words};
use crate::board::ByProvince;
use crate::rules::check_site;
use crate::{Event, Order, Outcome, PhaseKind, Position, Province, Refusal, Stance, Terrain};

const OK: &str = "OK";

#[derive(Clone, Copy)]
pub(super) enum Verdict {
    /// It never came before the judge.
    Unnamed(&'static str),
    Refused(Order, Refusal),
    Legal(Order),
}

/// A move that reached its destination's border.
struct Attack {
    from: Province,
    to: Province,
    /// With every support that was given.
    strength: u16,
}

struct Phase<'a, 'p> {
    desk: &'a GodipService,
    before: &'p Position,
    judged: ByProvince<Option<(Order, Outcome)>>,
    victors: ByProvince<Option<Province>>,
    attacks: Vec<Attack>,
    supports: ByProvince<u16>,
}

/// Fills in the resolutions, and what bars retreats.
pub(super) fn note<'a>(
    desk: &'a GodipService,
    before: &Position,
    events: &[Event],
    verdicts: impl Iterator<Item = (&'a Entry<'a>, Verdict)>,
    answer: &mut Answered<'a>,
) {
    let (names, phase) = (&desk.names, Phase::of(desk, before, events));
    let (mut by_rank, mut nowhere) = (vec![None; names.count()], BTreeMap::new());
    let mut keyed_by_province = Vec::new();
    for (entry, verdict) in verdicts {
        let resolution = match verdict {
            Verdict::Unnamed(resolution) => resolution.into(),
            Verdict::Refused(order, refusal) => phase.refusal(entry, order, refusal),
            Verdict::Legal(order) => {
                keyed_by_province.extend(
                    order.unit().filter(|it| it.location().is_coast() && !entry.key.contains('/')),
                );
                phase.outcome(entry, order)
            }
        };
        match entry.place {
            Some(location) => by_rank[names.rank(location)] = Some(resolution),
            None => _ = nowhere.insert(entry.key, resolution),
        }
    }
    let unordered = events.iter().filter_map(|event| match *event {
        Event::Judged { order: Order::Build { unit }, by_default: true, .. } => Some(unit),
        Event::Judged { order, .. } if before.phase().kind() == PhaseKind::Movement => order.unit(),
        _ => None,
    });
    for unit in unordered.filter(|unit| !keyed_by_province.contains(unit)) {
        by_rank[names.rank(unit.location())].get_or_insert(OK.into());
    }
    let mut resolutions = names.keyed(|location| by_rank[names.rank(location)].take());
    resolutions.extend(nowhere);
    answer.resolutions = resolutions.into_iter().collect();

    for attack in &phase.attacks {
        let (from, to) = (names.id(attack.from), names.id(attack.to));
        let walked =
            matches!(phase.judged[attack.from], Some((_, Outcome::Moved { by_convoy: false, .. })));
        if walked && phase.victors[attack.to].is_some() {
            answer.dislodgers.get_or_insert_default().insert(from, to);
        } else if phase.rival(attack.from).is_some() {
            answer.bounces.get_or_insert_default().entry(to).or_default().insert(from, true);
        }
    }
}

impl<'a, 'p> Phase<'a, 'p> {
    fn of(desk: &'a GodipService, before: &'p Position, events: &[Event]) -> Self {
        let count = desk.variant.map().len();
        let (mut judged, mut victors) =
            (ByProvince::filled(count, None), ByProvince::filled(count, None));
        let (mut attacks, mut supports) =
            (Vec::with_capacity(events.len()), ByProvince::filled(count, 0));
        for &event in events {
            match event {
                Event::Judged { order, outcome, .. } => {
                    let Some(from) = order.unit().map(|unit| unit.province()) else { continue };
                    judged[from] = Some((order, outcome));
                    match (outcome, order.destination(), order.object()) {
                        (
                            Outcome::Moved { .. }
                            | Outcome::Bounced { .. }
                            | Outcome::BlockedByOwnUnit,
                            Some(to),
                            _,
                        ) => attacks.push(Attack { from, to, strength: 1 }),
                        (Outcome::Given, _, Some(supported)) => supports[supported] += 1,
                        _ => {}
                    }
                }
                Event::Dislodged { unit, cause, .. } => victors[unit.province()] = Some(cause.by),
                _ => {}
            }
        }
        attacks.iter_mut().for_each(|attack| attack.strength += supports[attack.from]);
        Phase { desk, before, judged, victors, attacks, supports }
    }

    /// godip blames a rival move first, if one is as strong, although the occupant may be stronger.
    fn rival(&self, from: Province) -> Option<Province> {
        let (_, outcome) =
            self.judged[from].filter(|(_, it)| !matches!(it, Outcome::Moved { .. }))?;
        let own = self.attacks.iter().find(|attack| attack.from == from)?;
        let lost_duel = |rival: &Attack| {
            let is_duel = matches!(self.judged[rival.from], Some((_, Outcome::Bounced { by, .. })) if by.stance == Stance::HeadToHead);
            is_duel && self.victors[rival.from] == Some(rival.to)
        };
        let rivals =
            self.attacks.iter().filter(|it| it.to == own.to && it.from != from && !lost_duel(it));
        let strongest =
            rivals.max_by_key(|rival| rival.strength).filter(|it| it.strength >= own.strength);
        // Next it blames the occupant, and only then a rival that the occupant's nation did not help against.
        let defence = match self.judged[own.to] {
            Some((_, Outcome::Moved { .. })) | None => 0,
            Some((order, _)) if order.destination().is_some_and(|to| to != from) => 1,
            Some(_) => 1 + self.supports[own.to],
        };
        strongest.map(|rival| rival.from).or(match outcome {
            Outcome::Bounced { by, strength, .. }
                if by.stance == Stance::Rival && strength > defence =>
            {
                Some(by.unit)
            }
            _ => None,
        })
    }

    fn blaming(&self, error: &str, unit: Province) -> Cow<'static, str> {
        let is_retreat = self.before.phase().kind() == PhaseKind::Retreat;
        let found =
            if is_retreat { self.before.dislodged_from(unit) } else { self.before.occupant(unit) };
        [error, ":", self.desk.names.id(found.map_or(unit.into(), |(_, it)| it.location()))]
            .concat()
            .into()
    }

    fn outcome(&self, entry: &Entry, order: Order) -> Cow<'static, str> {
        let Some(at) = order.unit().map(|unit| unit.province()) else { return OK.into() };
        match (self.judged[at].map_or(Outcome::Waived, |(_, outcome)| outcome), order) {
            (Outcome::Bounced { .. } | Outcome::BlockedByOwnUnit, Order::Move { to, .. }) => {
                match self.rival(at) {
                    Some(rival) => self.blaming("ErrBounce", rival),
                    None => format!("ErrBounce:{}", self.desk.names.id(to)).into(),
                }
            }
            (Outcome::Collided { with }, _) => self.blaming("ErrBounce", with),
            (
                Outcome::NotConvoyed
                | Outcome::ConvoyBroken { .. }
                | Outcome::ConvoyInParadox { .. },
                _,
            ) => "ErrMissingConvoyPath".into(),
            (Outcome::NotPermitted, _) => "ErrIllegalMove".into(),
            (Outcome::Cut { by }, _) => self.blaming("ErrSupportBroken", by),
            (Outcome::StoppedByParadox, _) => "ErrConvoyParadox".into(),
            (_, Order::Convoy { .. }) => {
                self.victors[at].map_or(OK.into(), |by| self.blaming("ErrConvoyDislodged", by))
            }
            (Outcome::Unmatched, _) => self.idle_support(entry, at),
            _ => OK.into(),
        }
    }

    /// A support that counts for nothing. godip still says if it is attacked, and compares no coasts.
    fn idle_support(&self, entry: &Entry, at: Province) -> Cow<'static, str> {
        let Words::Support { from, to } = entry.words else { return OK.into() };
        let [from, to] = [from, to].map(|id| self.desk.names.location(id).map(|it| it.province()));
        let is_foreign = |from| self.before.occupier(from) != self.before.occupier(at);
        let attack = self
            .attacks
            .iter()
            .find(|it| it.to == at && is_foreign(it.from) && (from == to || Some(it.from) != to));
        let destination = from.and_then(|from| self.judged[from]?.0.destination());
        match self.victors[at].or(attack.map(|attack| attack.from)) {
            Some(by) => self.blaming("ErrSupportBroken", by),
            None if destination == to => OK.into(),
            None => "ErrInvalidSupporteeOrder".into(),
        }
    }

    fn refusal(&self, entry: &Entry, order: Order, refusal: Refusal) -> Cow<'static, str> {
        let map = self.desk.variant.map();
        Cow::Borrowed(match (order, refusal) {
            (Order::Build { unit }, _) => return self.bad_build(entry, unit.province(), refusal),
            // A neutral that is rebuilt holds, whatever it is told.
            (Order::Disband { .. }, Refusal::NeutralPower) => "ErrMissingDeficit",
            (_, Refusal::NeutralPower) => OK,
            (Order::Retreat { .. }, Refusal::Occupied | Refusal::RetreatClosed) => {
                "ErrIllegalRetreat"
            }
            (Order::Move { unit, to, .. }, _) if entry.key != self.desk.names.id(to) => {
                let has_no_coast = !to.is_coast() && map.coasts(to.province()).len() > 0;
                match (unit.is_fleet(), map.terrain(to.province())) {
                    _ if matches!(refusal, Refusal::Forbidden | Refusal::AlreadyOrdered) => {
                        "ErrIllegalMove"
                    }
                    (true, Terrain::Inland) | (false, Terrain::Sea) => "ErrIllegalDestination",
                    (true, _) if has_no_coast => "ErrIllegalDestination",
                    (true, _) => "ErrIllegalMove",
                    (false, _) => "ErrMissingConvoyPath",
                }
            }
            (_, Refusal::NothingToSupport) => "ErrMissingSupportUnit",
            (Order::SupportHold { .. }, _) => "ErrIllegalSupportPosition",
            (Order::SupportMove { .. }, Refusal::OutOfReach) => "ErrIllegalSupportDestination",
            // A coast in the support of an army makes it count for nothing, which godip does not report.
            (Order::SupportMove { unit, .. }, Refusal::CoastOnArmy) => {
                return self.idle_support(entry, unit.province());
            }
            (Order::SupportMove { .. }, _) => "ErrIllegalSupportMove",
            (Order::Convoy { unit, .. }, Refusal::CannotConvoy) => {
                match map.terrain(unit.province()) {
                    Terrain::Sea | Terrain::Port => "ErrIllegalConvoyer",
                    _ => "ErrIllegalConvoyPath",
                }
            }
            (Order::Convoy { from, .. }, Refusal::NoArmyToConvoy) => {
                match self.before.occupant(from) {
                    Some(_) => "ErrIllegalConvoyee",
                    None => "ErrMissingConvoyee",
                }
            }
            // To godip it is enough that some chain joins the ends, even if one is at sea.
            (Order::Convoy { unit, from, to }, _)
                if refusal == Refusal::NeedlessConvoy || self.leads_to_sea(from, to) =>
            {
                return self.victors[unit.province()]
                    .map_or(OK.into(), |by| self.blaming("ErrConvoyDislodged", by));
            }
            (Order::Convoy { .. }, _) => "ErrIllegalConvoyMove",
            (Order::Disband { unit }, _) => match self.before.occupier(unit.province()) {
                Some(power) if self.before.surplus(power) >= 0 => "ErrMissingDeficit",
                _ => "ErrIllegalDisband",
            },
            _ => "ErrIllegalMove",
        })
    }

    fn leads_to_sea(&self, from: Province, to: Province) -> bool {
        let map = self.desk.variant.map();
        let (mut chain, mut next) = (vec![from], 0);
        while let Some(&at) = chain.get(next).filter(|_| map.terrain(to) == Terrain::Sea) {
            if at != from && map.neighbours(at).contains(&to) {
                return true;
            }
            let is_link = |&sea: &Province| {
                map.terrain(sea) == Terrain::Sea
                    && self.before.is_occupied(sea)
                    && !chain.contains(&sea)
            };
            chain.extend(Vec::from_iter(map.neighbours(at).iter().copied().filter(is_link)));
            next += 1;
        }
        false
    }

    fn bad_build(&self, entry: &Entry, centre: Province, refusal: Refusal) -> Cow<'static, str> {
        let Some(owner) = self.before.owner(centre) else { return "ErrMissingSupplyCenter".into() };
        let built = self.judged[centre]
            .and_then(|(order, _)| order.unit().filter(|_| matches!(order, Order::Build { .. })));
        let built =
            built.map(|unit| self.desk.names.id(unit.location())).filter(|&id| id != entry.key);
        // Of several faults, godip names that of the site.
        Cow::Borrowed(
            match (
                check_site(&self.desk.variant, self.before, owner, centre).err().unwrap_or(refusal),
                built,
            ) {
                (Refusal::NotABuildSite | Refusal::Forbidden, _) => "ErrHostileSupplyCenter",
                (Refusal::Occupied, _) => "ErrOccupiedSupplyCenter",
                (Refusal::AlreadyOrdered | Refusal::NoBuildDue, Some(other)) => {
                    return format!("ErrDoubleBuild:[{other} {other}]").into();
                }
                _ if self.before.surplus(owner) <= 0 => "ErrMissingSurplus",
                (Refusal::FleetInland | Refusal::CoastMissing | Refusal::CoastOnArmy, _) => {
                    "ErrIllegalUnitType"
                }
                _ => "ErrIllegalBuild",
            },
        )
    }
}
