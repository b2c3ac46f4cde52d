//! Our refusals and outcomes, in godip's words.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::GodipService;
use super::orders::{RawOrder, Words};
use super::response::Response;
use crate::board::ByProvince;
use crate::variant::check_site;
use crate::{
    Event, Location, Order, Outcome, PhaseKind, Position, Province, Refusal, Stance, Terrain, Unit,
};

/// What godip says of an order: `OK`, or the name of an error.
type Resolution = Cow<'static, str>;

const OK: &str = "OK";

#[derive(Clone, Copy)]
pub(super) enum Verdict {
    /// The order could not be parsed, and has this resolution.
    Unjudged(&'static str),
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

/// The events of a phase, by province.
struct Results<'a, 'p> {
    service: &'a GodipService,
    before: &'p Position,
    judged: ByProvince<Option<(Order, Outcome)>>,
    dislodgers: ByProvince<Option<Province>>,
    attacks: Vec<Attack>,
    supports: ByProvince<u16>,
}

/// Fills in the resolutions, and the dislodgers and bounces that limit retreats.
pub(super) fn fill_in<'a>(
    service: &'a GodipService,
    before: &Position,
    events: &[Event],
    raw_orders: &'a [RawOrder],
    verdicts: &[Verdict],
    response: &mut Response<'a>,
) {
    let names = &service.names;
    let results = Results::of(service, before, events);
    let mut by_rank = vec![None; names.count()];
    let mut unknown_keys = BTreeMap::new();
    // Fleets on a coast whose order is listed under the bare province.
    let mut keyed_by_province = Vec::new();
    for (raw, &verdict) in raw_orders.iter().zip(verdicts) {
        let resolution = match verdict {
            Verdict::Unjudged(resolution) => resolution.into(),
            Verdict::Refused(order, refusal) => results.refusal(raw, order, refusal),
            Verdict::Legal(order) => {
                if let Some(unit) = order.unit()
                    && unit.location().is_coast()
                    && !raw.key.contains('/')
                {
                    keyed_by_province.push(unit);
                }
                results.outcome(raw, order)
            }
        };
        if let Some(location) = raw.place {
            by_rank[names.rank(location)] = Some(resolution);
        } else {
            unknown_keys.insert(raw.key, resolution);
        }
    }
    // A hold or a build that happens without an order is reported too.
    let is_movement = before.phase().kind() == PhaseKind::Movement;
    for event in events {
        if let Event::Judged { order, by_default, .. } = *event
            && (is_movement || (by_default && matches!(order, Order::Build { .. })))
            && let Some(unit) = order.unit()
            && !keyed_by_province.contains(&unit)
        {
            by_rank[names.rank(unit.location())].get_or_insert(OK.into());
        }
    }
    let mut resolutions = names.keyed(|location| by_rank[names.rank(location)].take());
    resolutions.extend(unknown_keys);
    response.resolutions = resolutions.into_iter().collect();

    for attack in &results.attacks {
        let from = names.id(attack.from);
        let to = names.id(attack.to);
        let outcome = results.judged[attack.from].map(|(_, outcome)| outcome);
        let walked = matches!(outcome, Some(Outcome::Moved { by_convoy: false, .. }));
        if walked && results.dislodgers[attack.to].is_some() {
            response.dislodgers.get_or_insert_default().insert(from, to);
        } else if results.rival(attack.from).is_some() {
            response.bounces.get_or_insert_default().entry(to).or_default().insert(from, true);
        }
    }
}

impl<'a, 'p> Results<'a, 'p> {
    fn of(service: &'a GodipService, before: &'p Position, events: &[Event]) -> Self {
        let count = service.variant.map().len();
        let mut judged = ByProvince::filled(count, None);
        let mut dislodgers = ByProvince::filled(count, None);
        let mut supports = ByProvince::filled(count, 0);
        let mut attacks = Vec::with_capacity(events.len());
        for &event in events {
            if let Event::Dislodged { unit, cause, .. } = event {
                dislodgers[unit.province()] = Some(cause.by);
            }
            let Event::Judged { order, outcome, .. } = event else { continue };
            let Some(from) = order.province() else { continue };
            judged[from] = Some((order, outcome));
            if outcome.is_attack()
                && let Some(to) = order.destination()
            {
                attacks.push(Attack { from, to, strength: 1 });
            } else if outcome == Outcome::Given
                && let Some(supported) = order.helped_province()
            {
                supports[supported] += 1;
            }
        }
        for attack in &mut attacks {
            attack.strength += supports[attack.from];
        }
        Results { service, before, judged, dislodgers, attacks, supports }
    }

    /// The other move to the same province that godip blames for a failed one, if any.
    fn rival(&self, from: Province) -> Option<Province> {
        let (_, outcome) = self.judged[from]?;
        if matches!(outcome, Outcome::Moved { .. }) {
            return None;
        }
        let own = self.attacks.iter().find(|attack| attack.from == from)?;
        let lost_head_to_head = |rival: &Attack| {
            let Some((_, Outcome::Bounced { by, .. })) = self.judged[rival.from] else {
                return false;
            };
            by.stance == Stance::HeadToHead && self.dislodgers[rival.from] == Some(rival.to)
        };
        // First it blames a rival that is as strong, although the occupant may be stronger.
        let is_rival =
            |other: &&Attack| other.to == own.to && other.from != from && !lost_head_to_head(other);
        let strongest = self.attacks.iter().filter(is_rival).max_by_key(|rival| rival.strength);
        if let Some(strongest) = strongest.filter(|rival| rival.strength >= own.strength) {
            return Some(strongest.from);
        }
        // Next it blames the occupant, and only then a rival that won because a support did not count.
        let defence = match self.judged[own.to] {
            Some((_, Outcome::Moved { .. })) | None => 0,
            Some((order, _)) if order.destination().is_some_and(|to| to != from) => 1,
            Some(_) => 1 + self.supports[own.to],
        };
        let Outcome::Bounced { by, strength, .. } = outcome else { return None };
        if by.stance == Stance::Rival && strength > defence.into() { Some(by.unit) } else { None }
    }

    fn blaming(&self, error: &str, unit: Province) -> Resolution {
        let location =
            self.before.unit_to_order(unit).map_or(unit.into(), |(_, unit)| unit.location());
        [error, ":", self.service.names.id(location)].concat().into()
    }

    #[expect(clippy::wildcard_enum_match_arm, reason = "godip calls most outcomes OK")]
    fn outcome(&self, raw: &RawOrder, order: Order) -> Resolution {
        let Some(at) = order.province() else { return OK.into() };
        let outcome = self.judged[at].map_or(Outcome::Waived, |(_, outcome)| outcome);
        if let (Outcome::Bounced { .. } | Outcome::BlockedByOwnUnit, Order::Move { to, .. }) =
            (outcome, order)
        {
            return match self.rival(at) {
                Some(rival) => self.blaming("ErrBounce", rival),
                None => format!("ErrBounce:{}", self.service.names.id(to)).into(),
            };
        }
        match outcome {
            Outcome::Collided { with } => self.blaming("ErrBounce", with),
            _ if outcome.lacks_convoy() => "ErrMissingConvoyPath".into(),
            Outcome::NotPermitted | Outcome::MoveInParadox => "ErrIllegalMove".into(),
            Outcome::Cut { by } => self.blaming("ErrSupportBroken", by),
            Outcome::StoppedByParadox => "ErrConvoyParadox".into(),
            _ if matches!(order, Order::Convoy { .. }) => self.convoy(at),
            Outcome::Unmatched => self.idle_support(raw, at),
            _ => OK.into(),
        }
    }

    fn convoy(&self, fleet: Province) -> Resolution {
        self.dislodgers[fleet].map_or(OK.into(), |by| self.blaming("ErrConvoyDislodged", by))
    }

    /// A support that counts for nothing. godip still says if it is attacked, and compares no coasts.
    fn idle_support(&self, raw: &RawOrder, at: Province) -> Resolution {
        let Words::Support { from, to } = raw.words else { return OK.into() };
        let [from, to] =
            [from, to].map(|id| self.service.names.location(id).map(Location::province));
        let is_foreign = |from| self.before.occupier(from) != self.before.occupier(at);
        let attack = self.attacks.iter().find(|attack| {
            attack.to == at && is_foreign(attack.from) && (from == to || Some(attack.from) != to)
        });
        let destination = from.and_then(|from| self.judged[from]?.0.destination());
        match self.dislodgers[at].or(attack.map(|attack| attack.from)) {
            Some(by) => self.blaming("ErrSupportBroken", by),
            None if destination == to => OK.into(),
            None => "ErrInvalidSupporteeOrder".into(),
        }
    }

    fn refusal(&self, raw: &RawOrder, order: Order, refusal: Refusal) -> Resolution {
        let is_neutral = refusal == Refusal::NeutralPower;
        let is_closed = matches!(refusal, Refusal::Occupied | Refusal::RetreatClosed);
        // A neutral unit holds, whatever it is told.
        if is_neutral && !matches!(order, Order::Build { .. } | Order::Disband { .. }) {
            return OK.into();
        } else if refusal == Refusal::NothingToSupport {
            return "ErrMissingSupportUnit".into();
        }
        match order {
            Order::Move { unit, to, .. } => self.bad_move(raw, unit, to, refusal).into(),
            Order::SupportHold { .. } => "ErrIllegalSupportPosition".into(),
            Order::SupportMove { .. } if refusal == Refusal::OutOfReach => {
                "ErrIllegalSupportDestination".into()
            }
            // A coast in the support of an army makes it count for nothing, which godip does not report.
            Order::SupportMove { unit, .. } if refusal == Refusal::CoastOnArmy => {
                self.idle_support(raw, unit.province())
            }
            Order::SupportMove { .. } => "ErrIllegalSupportMove".into(),
            Order::Convoy { unit, from, to } => self.bad_convoy(unit, from, to, refusal),
            Order::Retreat { .. } if is_closed => "ErrIllegalRetreat".into(),
            Order::Build { unit } => self.bad_build(raw, unit.province(), refusal),
            Order::Disband { unit } => {
                let owner = self.before.occupier(unit.province());
                let owes_none = owner.is_some_and(|power| self.before.surplus(power) >= 0);
                if is_neutral || owes_none { "ErrMissingDeficit" } else { "ErrIllegalDisband" }
                    .into()
            }
            Order::Hold { .. } | Order::Transform { .. } | Order::Retreat { .. } | Order::Waive => {
                "ErrIllegalMove".into()
            }
        }
    }

    fn bad_move(&self, raw: &RawOrder, unit: Unit, to: Location, refusal: Refusal) -> &'static str {
        let map = self.service.variant.map();
        if raw.key == self.service.names.id(to)
            || matches!(refusal, Refusal::Forbidden | Refusal::AlreadyOrdered)
        {
            return "ErrIllegalMove";
        }
        let lacks_coast = !to.is_coast() && map.coasts(to.province()).len() > 0;
        match (unit.is_fleet(), map.terrain(to.province())) {
            (true, Terrain::Inland) | (false, Terrain::Sea) => "ErrIllegalDestination",
            (true, _) if lacks_coast => "ErrIllegalDestination",
            (true, _) => "ErrIllegalMove",
            (false, _) => "ErrMissingConvoyPath",
        }
    }

    fn bad_convoy(&self, unit: Unit, from: Province, to: Province, why: Refusal) -> Resolution {
        let terrain = self.service.variant.map().terrain(unit.province());
        Cow::Borrowed(match (why, terrain) {
            (Refusal::CannotConvoy, Terrain::Sea | Terrain::Port) => "ErrIllegalConvoyer",
            (Refusal::CannotConvoy, _) => "ErrIllegalConvoyPath",
            (Refusal::NoArmyToConvoy, _) if self.before.is_occupied(from) => "ErrIllegalConvoyee",
            (Refusal::NoArmyToConvoy, _) => "ErrMissingConvoyee",
            (Refusal::NeedlessConvoy, _) => return self.convoy(unit.province()),
            // To godip it is enough that some chain joins the ends, even if one is at sea.
            _ if self.leads_to_sea(from, to) => return self.convoy(unit.province()),
            _ => "ErrIllegalConvoyMove",
        })
    }

    /// Whether `to` is a sea, and a chain of fleets leads there.
    fn leads_to_sea(&self, from: Province, to: Province) -> bool {
        let map = self.service.variant.map();
        if map.terrain(to) != Terrain::Sea {
            return false;
        }
        let mut chain = vec![from];
        let mut next = 0;
        while let Some(&at) = chain.get(next) {
            for &sea in map.neighbours(at) {
                if sea == to && at != from {
                    return true;
                }
                let has_fleet = map.terrain(sea) == Terrain::Sea && self.before.is_occupied(sea);
                if has_fleet && !chain.contains(&sea) {
                    chain.push(sea);
                }
            }
            next += 1;
        }
        false
    }

    #[expect(clippy::wildcard_enum_match_arm, reason = "few of the refusals apply to a build")]
    fn bad_build(&self, raw: &RawOrder, centre: Province, refusal: Refusal) -> Resolution {
        let Some(owner) = self.before.owner(centre) else { return "ErrMissingSupplyCenter".into() };
        // Of several errors, godip names that of the site.
        let refusal =
            check_site(&self.service.variant, self.before, owner, centre).err().unwrap_or(refusal);
        if matches!(refusal, Refusal::AlreadyOrdered | Refusal::NoBuildDue)
            && let Some((Order::Build { unit }, _)) = self.judged[centre]
            && let other = self.service.names.id(unit.location())
            && other != raw.key
        {
            return format!("ErrDoubleBuild:[{other} {other}]").into();
        }
        Cow::Borrowed(match refusal {
            Refusal::NotABuildSite | Refusal::Forbidden => "ErrHostileSupplyCenter",
            Refusal::Occupied => "ErrOccupiedSupplyCenter",
            _ if self.before.surplus(owner) <= 0 => "ErrMissingSurplus",
            Refusal::FleetInland | Refusal::CoastMissing | Refusal::CoastOnArmy => {
                "ErrIllegalUnitType"
            }
            _ => "ErrIllegalBuild",
        })
    }
}
