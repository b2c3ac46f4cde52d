//! Conditions: what a variant's special rules can ask about an order, a centre or a power.

use serde::Deserialize;

use super::Variant;
use crate::{
    Location, Map, Order, Phase, PhaseKind, Position, Power, Province, Season, Terrain, UnitKind,
};

/// The kinds of order that a condition can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub(crate) enum OrderKind {
    Hold,
    Move,
    Support,
    Convoy,
    Transform,
    Retreat,
    Build,
    /// A disband in a winter.
    Removal,
}

impl OrderKind {
    pub(super) fn of(order: Order, phase: Phase) -> Option<OrderKind> {
        Some(match order {
            Order::Hold { .. } => OrderKind::Hold,
            Order::Move { .. } => OrderKind::Move,
            Order::SupportHold { .. } | Order::SupportMove { .. } => OrderKind::Support,
            Order::Convoy { .. } => OrderKind::Convoy,
            Order::Transform { .. } => OrderKind::Transform,
            Order::Retreat { .. } => OrderKind::Retreat,
            Order::Build { .. } => OrderKind::Build,
            Order::Disband { .. } if phase.kind() == PhaseKind::Adjustment => OrderKind::Removal,
            Order::Disband { .. } | Order::Waive => return None,
        })
    }
}

/// Something that is true or false in a [`Context`]. `P`, `L` and `W` are how provinces, locations
/// and powers are written: names in a file, and ids once it is checked.
#[derive(Clone, Debug, Deserialize)]
pub(super) enum Condition<P = Province, L = Location, W = Power> {
    Always,
    Order(OrderKind),
    ByConvoy,
    /// The unit moves, retreats or supports over this border, either way.
    Crossing(P, P),
    /// The order goes from one list to the other, either way, by land or by sea.
    Between(Vec<P>, Vec<P>),
    In(L),
    Into(P),
    InCentre,
    InTerrain(Terrain),
    IntoTerrain(Terrain),
    Unit(UnitKindName),
    /// The move meets another head to head.
    HeadToHead,
    /// The fleet in this province is ordered to convoy the move.
    ConvoyOrdered(P),
    /// Likewise, and it is not dislodged.
    ConvoyedBy(P),
    Power(W),
    FromYear(u32),
    UntilYear(u32),
    Season(Season),
    Phase(PhaseKind),
    /// The power owns this centre.
    Owns(P),
    OwnsAtLeast(u16, Vec<P>),
    CentresAtLeast(u16),
    /// The power has a unit in this province.
    Holds(P),
    /// The power has a unit in the province in question.
    Occupies,
    /// The power's unit was the last to stand in this province, which is no centre.
    LastOccupied(P),
    /// Anybody has a unit of this kind in this province.
    Present(UnitKindName, P),
    All(Vec<Condition<P, L, W>>),
    Any(Vec<Condition<P, L, W>>),
    Not(Box<Condition<P, L, W>>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub(super) enum UnitKindName {
    Army,
    Fleet,
}

impl UnitKindName {
    fn is(self, kind: UnitKind) -> bool {
        (self == UnitKindName::Fleet) == (kind == UnitKind::Fleet)
    }
}

/// What a rule is about. Each has all that the ones before it have, and so answers more conditions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Subject {
    Power,
    Place,
    Order,
    /// A move among the other orders of its phase.
    Move,
}

/// Looks up the names in a condition. Each method reports a name that it does not know.
pub(super) trait Lookup<N> {
    fn province(&self, name: &N) -> Option<Province>;
    fn location(&self, name: &N) -> Option<Location>;
    fn power(&self, name: &N) -> Option<Power>;
    /// Whether this is a power of the variant that takes no part in the game.
    fn is_left_out(&self, name: &N) -> bool;

    fn provinces(&self, names: &[N]) -> Option<Vec<Province>> {
        let found: Vec<_> = names.iter().filter_map(|name| self.province(name)).collect();
        (found.len() == names.len()).then_some(found)
    }
}

impl<N> Condition<N, N, N> {
    /// The same condition by ids. Every name is looked up, so that each unknown one is reported.
    pub fn resolve(&self, names: &dyn Lookup<N>) -> Option<Condition> {
        use Condition as C;
        let all = |parts: &[Self]| {
            let resolved: Vec<_> = parts.iter().filter_map(|part| part.resolve(names)).collect();
            (resolved.len() == parts.len()).then_some(resolved)
        };
        Some(match self {
            C::Always => C::Always,
            C::Order(kind) => C::Order(*kind),
            C::ByConvoy => C::ByConvoy,
            C::Crossing(a, b) => {
                let (a, b) = names.province(a).zip(names.province(b))?;
                C::Crossing(a, b)
            }
            C::Between(a, b) => {
                let (a, b) = names.provinces(a).zip(names.provinces(b))?;
                C::Between(a, b)
            }
            C::In(place) => C::In(names.location(place)?),
            C::Into(place) => C::Into(names.province(place)?),
            C::InCentre => C::InCentre,
            C::InTerrain(terrain) => C::InTerrain(*terrain),
            C::IntoTerrain(terrain) => C::IntoTerrain(*terrain),
            C::Unit(kind) => C::Unit(*kind),
            C::HeadToHead => C::HeadToHead,
            C::ConvoyOrdered(place) => C::ConvoyOrdered(names.province(place)?),
            C::ConvoyedBy(place) => C::ConvoyedBy(names.province(place)?),
            C::Power(name) if names.is_left_out(name) => C::Any(Vec::new()),
            C::Power(name) => C::Power(names.power(name)?),
            C::FromYear(year) => C::FromYear(*year),
            C::UntilYear(year) => C::UntilYear(*year),
            C::Season(season) => C::Season(*season),
            C::Phase(kind) => C::Phase(*kind),
            C::Owns(place) => C::Owns(names.province(place)?),
            C::OwnsAtLeast(count, places) => {
                let mut centres = Vec::new();
                for centre in names.provinces(places)? {
                    // One that is listed twice counts once.
                    if !centres.contains(&centre) {
                        centres.push(centre);
                    }
                }
                C::OwnsAtLeast(*count, centres)
            }
            C::CentresAtLeast(count) => C::CentresAtLeast(*count),
            C::Holds(place) => C::Holds(names.province(place)?),
            C::Occupies => C::Occupies,
            C::LastOccupied(place) => C::LastOccupied(names.province(place)?),
            C::Present(kind, place) => C::Present(*kind, names.province(place)?),
            C::All(parts) => C::All(all(parts)?),
            C::Any(parts) => C::Any(all(parts)?),
            C::Not(part) => C::Not(Box::new(part.resolve(names)?)),
        })
    }
}

/// How a move stands among the other orders of its phase.
#[derive(Clone, Copy, Default)]
pub(crate) struct Encounter<'a> {
    pub is_head_to_head: bool,
    /// The fleets that are ordered to convoy it.
    pub fleets: &'a [Province],
    /// The convoying fleets of any move that are taken to be dislodged.
    pub lost_fleets: &'a [Province],
}

/// Everything that a condition can ask about.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub map: &'a Map,
    pub position: &'a Position,
    pub phase: Phase,
    pub power: Power,
    /// Where the ordered unit is, or else the centre in question.
    pub place: Option<Location>,
    pub order: Option<Order>,
    pub encounter: Encounter<'a>,
}

impl<'a> Context<'a> {
    pub fn of_power(variant: &'a Variant, position: &'a Position, power: Power) -> Self {
        Context {
            map: variant.map(),
            position,
            phase: position.phase(),
            power,
            place: None,
            order: None,
            encounter: Encounter::default(),
        }
    }

    pub fn with_order(self, order: Order) -> Self {
        Context { place: order.unit().map(|unit| unit.location()), order: Some(order), ..self }
    }

    /// Where the order moves, retreats, supports or convoys to, and whether that is by convoy.
    fn target(&self) -> (Option<Province>, bool) {
        let Some(order) = self.order else { return (None, false) };
        match order {
            Order::Move { to, via_convoy, .. } => (Some(to.province()), via_convoy),
            Order::Retreat { to, .. } | Order::SupportMove { to, .. } => {
                (Some(to.province()), false)
            }
            Order::SupportHold { supported, .. } => (Some(supported.province()), false),
            Order::Convoy { to, .. } => (Some(to), true),
            Order::Hold { .. }
            | Order::Transform { .. }
            | Order::Disband { .. }
            | Order::Build { .. }
            | Order::Waive => (None, false),
        }
    }

    /// Adds the provinces by owning or occupying which the power meets a condition.
    #[expect(clippy::wildcard_enum_match_arm, reason = "few conditions name such a province")]
    pub fn add_places_that_count(&self, condition: &Condition, places: &mut Vec<Province>) {
        let mut add = |place| {
            if !places.contains(&place) {
                places.push(place);
            }
        };
        match condition {
            _ if !self.meets(condition) => {}
            &Condition::Owns(place) | &Condition::Holds(place) => add(place),
            Condition::OwnsAtLeast(_, centres) => {
                for &centre in centres.iter().filter(|&&at| self.meets(&Condition::Owns(at))) {
                    add(centre);
                }
            }
            Condition::All(parts) | Condition::Any(parts) => {
                for part in parts {
                    self.add_places_that_count(part, places);
                }
            }
            _ => {}
        }
    }

    pub fn meets(&self, condition: &Condition) -> bool {
        let Context { map, position, phase, power, encounter, .. } = *self;
        let here = self.place.map(Location::province);
        let (there, is_by_convoy) = self.target();
        let owns = |centre: Province| position.owner(centre) == Some(power);
        let joins = |a: &[Province], b: &[Province]| {
            here.is_some_and(|here| a.contains(&here)) && there.is_some_and(|to| b.contains(&to))
        };
        match *condition {
            Condition::Always => true,
            Condition::Order(kind) => {
                self.order.is_some_and(|order| OrderKind::of(order, phase) == Some(kind))
            }
            Condition::ByConvoy => is_by_convoy,
            Condition::Crossing(a, b) => !is_by_convoy && (joins(&[a], &[b]) || joins(&[b], &[a])),
            Condition::Between(ref a, ref b) => joins(a, b) || joins(b, a),
            Condition::In(coast) if coast.is_coast() => self.place == Some(coast),
            Condition::In(province) => here == Some(province.province()),
            Condition::Into(province) => there == Some(province),
            Condition::InCentre => here.is_some_and(|here| map.is_centre(here)),
            Condition::InTerrain(terrain) => here.is_some_and(|here| map.terrain(here) == terrain),
            Condition::IntoTerrain(terrain) => there.is_some_and(|to| map.terrain(to) == terrain),
            Condition::Unit(kind) => {
                self.order.and_then(Order::unit).is_some_and(|unit| kind.is(unit.kind()))
            }
            Condition::HeadToHead => encounter.is_head_to_head,
            Condition::ConvoyOrdered(fleet) => encounter.fleets.contains(&fleet),
            Condition::ConvoyedBy(fleet) => {
                encounter.fleets.contains(&fleet) && !encounter.lost_fleets.contains(&fleet)
            }
            Condition::Power(named) => power == named,
            Condition::FromYear(year) => phase.year() >= year,
            Condition::UntilYear(year) => phase.year() <= year,
            Condition::Season(season) => phase.season() == season,
            Condition::Phase(kind) => phase.kind() == kind,
            Condition::Owns(centre) => owns(centre),
            Condition::OwnsAtLeast(count, ref centres) => {
                centres.iter().filter(|&&centre| owns(centre)).count() >= count.into()
            }
            Condition::CentresAtLeast(count) => position.centre_count(power) >= count.into(),
            Condition::Holds(province) => position.occupier(province) == Some(power),
            Condition::Occupies => here.is_some_and(|here| position.occupier(here) == Some(power)),
            Condition::LastOccupied(province) => position.last_occupier(province) == Some(power),
            Condition::Present(kind, province) => {
                position.occupant(province).is_some_and(|(_, unit)| kind.is(unit.kind()))
            }
            Condition::All(ref parts) => parts.iter().all(|part| self.meets(part)),
            Condition::Any(ref parts) => parts.iter().any(|part| self.meets(part)),
            Condition::Not(ref part) => !self.meets(part),
        }
    }
}

#[expect(clippy::wildcard_enum_match_arm, reason = "each of these concerns a few conditions")]
impl Condition {
    /// The first part, this one included, for which `find` gives something.
    pub fn find_part<T>(&self, find: &dyn Fn(&Condition) -> Option<T>) -> Option<T> {
        find(self).or_else(|| match self {
            Condition::All(parts) | Condition::Any(parts) => {
                parts.iter().find_map(|part| part.find_part(find))
            }
            Condition::Not(part) => part.find_part(find),
            _ => None,
        })
    }

    pub fn has_part(&self, is_wanted: &dyn Fn(&Condition) -> bool) -> bool {
        self.find_part(&|part| is_wanted(part).then_some(())).is_some()
    }

    /// The name of a part that a rule about this subject cannot answer, if there is one.
    pub fn part_beyond(&self, subject: Subject) -> Option<&'static str> {
        self.find_part(&|part| {
            let (name, needed) = match part {
                Condition::In(_) => ("In", Subject::Place),
                Condition::InCentre => ("InCentre", Subject::Place),
                Condition::InTerrain(_) => ("InTerrain", Subject::Place),
                Condition::Occupies => ("Occupies", Subject::Place),
                Condition::Order(_) => ("Order", Subject::Order),
                Condition::ByConvoy => ("ByConvoy", Subject::Order),
                Condition::Crossing(..) => ("Crossing", Subject::Order),
                Condition::Between(..) => ("Between", Subject::Order),
                Condition::Into(_) => ("Into", Subject::Order),
                Condition::IntoTerrain(_) => ("IntoTerrain", Subject::Order),
                Condition::Unit(_) => ("Unit", Subject::Order),
                Condition::HeadToHead => ("HeadToHead", Subject::Move),
                Condition::ConvoyOrdered(_) => ("ConvoyOrdered", Subject::Move),
                Condition::ConvoyedBy(_) => ("ConvoyedBy", Subject::Move),
                _ => return None,
            };
            (needed > subject).then_some(name)
        })
    }

    /// Why some part of it can never apply in this variant, if that is so.
    pub fn why_inapplicable(&self, variant: &Variant) -> Option<String> {
        let map = variant.map();
        let no_centre = |&centre: &Province| {
            (!map.is_centre(centre)).then(|| format!("{} is no supply centre", map.name(centre)))
        };
        self.find_part(&|part| match *part {
            Condition::Order(OrderKind::Hold) => Some("a hold is never restricted".to_owned()),
            Condition::Crossing(a, b)
                if !map.neighbours(a).contains(&b) && !map.neighbours(b).contains(&a) =>
            {
                Some(format!("{} does not border {}", map.name(a), map.name(b)))
            }
            Condition::Owns(centre) => no_centre(&centre),
            Condition::OwnsAtLeast(count, ref centres) if centres.len() < count.into() => {
                Some(format!("`OwnsAtLeast` asks for {count} of {} centres", centres.len()))
            }
            Condition::OwnsAtLeast(_, ref centres) => centres.iter().find_map(no_centre),
            Condition::FromYear(year) | Condition::UntilYear(year) => {
                let counted = variant.start().phase().year();
                let shown = variant.names().years.as_ref()?.first?;
                (year.abs_diff(shown) < year.abs_diff(counted)).then(|| {
                    format!("conditions count years as phase codes do, so the first is {counted}, not {shown}")
                })
            }
            Condition::LastOccupied(centre) if map.is_centre(centre) => {
                Some(format!("{} is a supply centre, so ask who `Owns` it", map.name(centre)))
            }
            Condition::ConvoyOrdered(at) | Condition::ConvoyedBy(at)
                if !map.seas().contains(at) =>
            {
                Some(format!("no unit in {} can convoy", map.name(at)))
            }
            Condition::Present(kind, province)
                if !map.possible_units(province).any(|unit| kind.is(unit.kind())) =>
            {
                Some(format!("no such unit can stand in {}", map.name(province)))
            }
            Condition::Season(season) if !variant.calendar().has_season(season) => {
                Some(format!("the calendar has no {season:?}"))
            }
            _ => None,
        })
    }
}
