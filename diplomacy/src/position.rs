//! The state of a game.

use boardjudge_kernel::{Seat, Seats};

use crate::board::{BLOCK, Plane, UnitByte};
use crate::{Location, Map, Phase, PhaseKind, Power, Province, Unit};

// A position is five planes, each with a byte for every province, and then the open retreats.
/// The [`power_byte`] of the unit's power.
const OCCUPIERS: usize = 0;
/// The [`UnitByte`] of the unit.
const UNIT_BYTES: usize = 1;
/// The [`power_byte`] of the centre's owner.
const OWNERS: usize = 2;
/// The power and the [`UnitByte`] of a dislodged unit.
const DISLODGED: usize = 3;
const DISLODGED_UNIT_BYTES: usize = 4;
/// A bit for each of the map's steps, which is set if that step is an open retreat.
const RETREATS: usize = 5;

// A variant whose rules ask about the past has two more planes, which are counted from the end.
/// The [`power_byte`] of the last power that stood in a province that is no centre.
const LAST_OCCUPIERS: usize = 2;
/// The [`power_byte`] of the power whose home a centre became in play.
const HOMES: usize = 1;

/// A power as it is stored in a plane: its index plus one, or zero for none.
#[inline]
pub(crate) fn power_byte(power: Option<Power>) -> u8 {
    power.map_or(0, |power| power.index() as u8 + 1)
}

#[inline]
pub(crate) fn power_from_byte(byte: u8) -> Option<Power> {
    byte.checked_sub(1).map(|index| Power::new(usize::from(index) % Seat::LIMIT))
}

/// A possible position: the phase, the units, their retreats and the owners of the centres.
///
/// It holds no names, history or map. [`Variant::position`](crate::Variant::position) makes one from
/// a [`Setup`](crate::Setup), and [`Clone::clone_from`] copies one without allocating.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub(crate) phase: Phase,
    /// `to_order` and `winners` are derived from the other fields. Each phase updates them.
    pub(crate) to_order: Seats,
    pub(crate) winners: Seats,
    has_dislodged: bool,
    plane_len: u16,
    /// How many bytes the planes about the past take. It is zero in most variants.
    memory_len: u16,
    /// How many bytes at the very end hold the [`viewers`](Position::viewers), if there are any.
    viewers_len: u8,
    planes: Box<[u8]>,
}

impl Position {
    pub(crate) fn empty(map: &Map, phase: Phase, has_memory: bool) -> Position {
        let plane_len = map.len().next_multiple_of(BLOCK);
        let memory_len = if has_memory { LAST_OCCUPIERS * plane_len } else { 0 };
        let len = RETREATS * plane_len + map.step_count().div_ceil(8) + memory_len;
        Position {
            phase,
            to_order: Seats::NONE,
            winners: Seats::NONE,
            has_dislodged: false,
            plane_len: plane_len as u16,
            memory_len: memory_len as u16,
            viewers_len: 0,
            planes: vec![0; len].into(),
        }
    }

    /// The phase that is to be ordered.
    #[inline]
    pub fn phase(&self) -> Phase {
        self.phase
    }

    /// The powers that have a unit to order, a build possible or a removal owed.
    #[inline]
    pub fn powers_to_order(&self) -> Seats {
        self.to_order
    }

    /// Whether this is a retreat or adjustment phase in which no power has anything to order.
    #[inline]
    pub fn is_idle(&self) -> bool {
        self.to_order.is_empty() && self.phase.kind() != PhaseKind::Movement
    }

    /// The power that has won the game alone. The position can be played on all the same.
    #[inline]
    pub fn winner(&self) -> Option<Power> {
        self.winners.single()
    }

    /// The powers that have won. In a few variants several can win at once, which is a draw.
    #[inline]
    pub fn winners(&self) -> Seats {
        self.winners
    }

    /// For a position that is [seen through fog](crate::Variant::seen_by): the powers that see it. It
    /// has all their units and centres, and only some of the others'.
    #[inline]
    pub fn viewers(&self) -> Option<Seats> {
        let bits = self.planes[self.end_of_planes()..].try_into().ok()?;
        Some(Seats::from_bits(u64::from_le_bytes(bits)))
    }

    pub(crate) fn set_viewers(&mut self, viewers: Option<Seats>) {
        let bits = viewers.map(|viewers| viewers.bits().to_le_bytes());
        let bits = bits.as_ref().map_or(&[][..], |bits| bits);
        self.planes = [&self.planes[..self.end_of_planes()], bits].concat().into();
        self.viewers_len = bits.len() as u8;
    }

    /// Whether it has all of a power's units and centres, as it does unless it is seen through fog.
    pub(crate) fn has_all_of(&self, power: Power) -> bool {
        self.viewers().is_none_or(|viewers| viewers.contains(power))
    }

    /// The unit that occupies a province, and whose it is.
    #[inline]
    pub fn occupant(&self, province: Province) -> Option<(Power, Unit)> {
        Some((self.occupier(province)?, self.unit_in(province)))
    }

    /// The unit that was dislodged from a province and has yet to retreat.
    #[inline]
    pub fn dislodged_from(&self, province: Province) -> Option<(Power, Unit)> {
        let power = power_from_byte(self.get(DISLODGED, province))?;
        Some((power, UnitByte(self.get(DISLODGED_UNIT_BYTES, province)).in_province(province)))
    }

    /// Every unit that is not dislodged.
    #[inline]
    pub fn units(&self) -> impl Iterator<Item = (Power, Unit)> + Clone {
        self.unit_bytes()
            .provinces(UnitByte::PRESENT, UnitByte::PRESENT)
            .filter_map(|province| self.occupant(province))
    }

    /// One power's units that are not dislodged.
    #[inline]
    pub fn units_of(&self, power: Power) -> impl Iterator<Item = Unit> + Clone {
        self.occupiers()
            .provinces(!0, power_byte(Some(power)))
            .map(|province| self.unit_in(province))
    }

    /// Every dislodged unit.
    pub fn dislodged(&self) -> impl Iterator<Item = (Power, Unit)> + Clone {
        let unit_bytes =
            if self.has_dislodged { self.plane(DISLODGED_UNIT_BYTES) } else { Plane(&[]) };
        unit_bytes
            .provinces(UnitByte::PRESENT, UnitByte::PRESENT)
            .filter_map(|province| self.dislodged_from(province))
    }

    /// Where a dislodged unit may retreat.
    pub fn retreats(&self, map: &Map, unit: Unit) -> impl Iterator<Item = Location> + Clone {
        let steps = map.steps_of(unit).zip(map.destinations(unit));
        let open = &self.planes[self.start(RETREATS)..];
        steps.filter(|(step, _)| open[step / 8] >> (step % 8) & 1 != 0).map(|(_, &to)| to)
    }

    /// The owner of a supply centre.
    #[inline]
    pub fn owner(&self, centre: Province) -> Option<Power> {
        power_from_byte(self.get(OWNERS, centre))
    }

    /// The supply centres that a power owns.
    #[inline]
    pub fn centres_of(&self, power: Power) -> impl Iterator<Item = Province> + Clone {
        self.owners().provinces(!0, power_byte(Some(power)))
    }

    /// How many supply centres a power owns.
    #[inline]
    pub fn centre_count(&self, power: Power) -> usize {
        self.owners().count(power_byte(Some(power)))
    }

    /// The last power that had a unit in a province that is no centre. It is kept only in a variant
    /// whose rules ask for it.
    pub fn last_occupier(&self, province: Province) -> Option<Power> {
        self.remembered(LAST_OCCUPIERS, province)
    }

    /// A power's centres less its units. [`Variant::surplus`](crate::Variant::surplus) adds the
    /// variant's own rules, and so gives the builds earned or the removals owed.
    pub fn surplus(&self, power: Power) -> isize {
        let byte = power_byte(Some(power));
        self.owners().count(byte) as isize - self.occupiers().count(byte) as isize
    }

    /// The unit that an order for a province is about: the dislodged one, if there is one.
    pub(crate) fn unit_to_order(&self, province: Province) -> Option<(Power, Unit)> {
        self.dislodged_from(province).or(self.occupant(province))
    }

    pub(crate) fn dislodged_of(&self, power: Power) -> impl Iterator<Item = Unit> {
        self.dislodged().filter(move |&(owner, _)| owner == power).map(|(_, unit)| unit)
    }

    /// Whether the two positions are equal, ignoring where dislodged units may retreat.
    pub(crate) fn eq_ignoring_retreats(&self, other: &Position) -> bool {
        self.phase == other.phase
            && self.planes[..self.start(RETREATS)] == other.planes[..other.start(RETREATS)]
    }

    /// Empties the unit's province, and returns whether exactly this unit was in it.
    #[inline]
    pub(crate) fn take_unit(&mut self, power: Power, unit: Unit) -> bool {
        self.take(OCCUPIERS, unit.province(), power_byte(Some(power)))
            & self.take(UNIT_BYTES, unit.province(), unit.byte().0)
    }

    /// Removes the unit dislodged from this province, and returns whether it was exactly this one.
    pub(crate) fn take_dislodged(&mut self, power: Power, unit: Unit) -> bool {
        self.take(DISLODGED, unit.province(), power_byte(Some(power)))
            & self.take(DISLODGED_UNIT_BYTES, unit.province(), unit.byte().0)
    }

    /// Leaves the centre without an owner, and returns whether this power owned it.
    #[inline]
    pub(crate) fn take_centre(&mut self, power: Power, centre: Province) -> bool {
        self.take(OWNERS, centre, power_byte(Some(power)))
    }

    /// Whether there is no unit and no owner.
    pub(crate) fn is_empty(&self) -> bool {
        self.planes[..self.start(RETREATS)].iter().fold(0, |any, byte| any | byte) == 0
    }

    /// The unit in a province. The result is meaningless if the province is vacant.
    #[inline]
    pub(crate) fn unit_in(&self, province: Province) -> Unit {
        UnitByte(self.get(UNIT_BYTES, province)).in_province(province)
    }

    #[inline]
    pub(crate) fn has_army(&self, province: Province) -> bool {
        self.get(UNIT_BYTES, province) == UnitByte::PRESENT
    }

    #[inline]
    pub(crate) fn is_occupied(&self, province: Province) -> bool {
        self.get(OCCUPIERS, province) != 0
    }

    #[inline]
    pub(crate) fn occupier(&self, province: Province) -> Option<Power> {
        power_from_byte(self.get(OCCUPIERS, province))
    }

    /// The [`power_byte`] of the power in each province.
    #[inline]
    pub(crate) fn occupiers(&self) -> Plane<'_> {
        self.plane(OCCUPIERS)
    }

    #[inline]
    pub(crate) fn unit_bytes(&self) -> Plane<'_> {
        self.plane(UNIT_BYTES)
    }

    #[inline]
    pub(crate) fn owners(&self) -> Plane<'_> {
        self.plane(OWNERS)
    }

    /// The planes of occupiers, unit bytes and owners.
    #[inline]
    pub(crate) fn planes_mut(&mut self) -> [&mut [u8]; 3] {
        let len = self.start(1);
        let (occupiers, rest) = self.planes.split_at_mut(len);
        let (unit_bytes, rest) = rest.split_at_mut(len);
        [occupiers, unit_bytes, &mut rest[..len]]
    }

    #[inline]
    pub(crate) fn place(&mut self, power: Power, unit: Unit) {
        self.set(OCCUPIERS, unit.province(), power_byte(Some(power)));
        self.set(UNIT_BYTES, unit.province(), unit.byte().0);
    }

    #[inline]
    pub(crate) fn remove_unit(&mut self, province: Province) {
        self.set(OCCUPIERS, province, 0);
        self.set(UNIT_BYTES, province, 0);
    }

    #[inline]
    pub(crate) fn set_owner(&mut self, centre: Province, owner: Option<Power>) {
        self.set(OWNERS, centre, power_byte(owner));
    }

    #[inline]
    pub(crate) fn place_dislodged(&mut self, power: Power, unit: Unit) {
        self.set(DISLODGED, unit.province(), power_byte(Some(power)));
        self.set(DISLODGED_UNIT_BYTES, unit.province(), unit.byte().0);
        self.has_dislodged = true;
    }

    pub(crate) fn has_dislodged(&self) -> bool {
        self.has_dislodged
    }

    /// Opens a dislodged unit's retreats to the vacant places that pass `is_open`, and returns
    /// whether there are any.
    #[inline]
    pub(crate) fn open_retreats(
        &mut self,
        map: &Map,
        unit: Unit,
        mut is_open: impl FnMut(&Position, Location) -> bool,
    ) -> bool {
        let mut any = false;
        for (step, &to) in map.steps_of(unit).zip(map.destinations(unit)) {
            let open = !self.is_occupied(to.province()) & is_open(self, to);
            self.planes[self.start(RETREATS) + step / 8] |= u8::from(open) << (step % 8);
            any |= open;
        }
        any
    }

    pub(crate) fn clear_dislodged(&mut self) {
        let start = self.start(DISLODGED);
        let end = self.end_of_planes() - usize::from(self.memory_len);
        self.planes[start..end].fill(0);
        self.has_dislodged = false;
    }

    /// Whether it keeps last occupiers and homes.
    pub(crate) fn has_memory(&self) -> bool {
        self.memory_len != 0
    }

    /// The power whose home a centre became in play.
    pub(crate) fn home(&self, centre: Province) -> Option<Power> {
        self.remembered(HOMES, centre)
    }

    pub(crate) fn set_home(&mut self, centre: Province, power: Option<Power>) {
        self.remember(HOMES, centre, power);
    }

    pub(crate) fn set_last_occupier(&mut self, province: Province, power: Option<Power>) {
        self.remember(LAST_OCCUPIERS, province, power);
    }

    /// Makes each unit that is not in a centre the last occupier of its province.
    pub(crate) fn note_occupiers(&mut self, map: &Map) {
        for province in map.provinces() {
            if self.is_occupied(province) && !map.is_centre(province) {
                self.set_last_occupier(province, self.occupier(province));
            }
        }
    }

    fn remembered(&self, plane: usize, province: Province) -> Option<Power> {
        power_from_byte(self.planes[self.memory_index(plane, province)?])
    }

    fn remember(&mut self, plane: usize, province: Province, power: Option<Power>) {
        if let Some(index) = self.memory_index(plane, province) {
            self.planes[index] = power_byte(power);
        }
    }

    fn memory_index(&self, plane: usize, province: Province) -> Option<usize> {
        self.has_memory().then(|| self.end_of_planes() - self.start(plane) + province.index())
    }

    #[inline]
    fn end_of_planes(&self) -> usize {
        self.planes.len() - usize::from(self.viewers_len)
    }

    #[inline]
    fn start(&self, plane: usize) -> usize {
        plane * usize::from(self.plane_len)
    }

    #[inline]
    fn plane(&self, plane: usize) -> Plane<'_> {
        Plane(&self.planes[self.start(plane)..][..self.start(1)])
    }

    #[inline]
    fn get(&self, plane: usize, province: Province) -> u8 {
        self.planes[self.start(plane) + province.index()]
    }

    #[inline]
    fn take(&mut self, plane: usize, province: Province, expected: u8) -> bool {
        std::mem::take(&mut self.planes[self.start(plane) + province.index()]) == expected
    }

    #[inline]
    fn set(&mut self, plane: usize, province: Province, byte: u8) {
        self.planes[self.start(plane) + province.index()] = byte;
    }
}

impl Clone for Position {
    fn clone(&self) -> Position {
        Position { planes: self.planes.clone(), ..*self }
    }

    #[inline]
    fn clone_from(&mut self, source: &Position) {
        let mut planes = std::mem::take(&mut self.planes);
        planes.clone_from(&source.planes);
        *self = Position { planes, ..*source };
    }
}
