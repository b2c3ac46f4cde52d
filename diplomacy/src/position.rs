//! The state of a game.

use boardjudge_kernel::{Seat, Seats};

use crate::board::{BLOCK, Plane, Post};
use crate::{Location, Map, Phase, PhaseKind, Power, Province, Unit};

/// A position's planes: whose unit is in each province and its [`Post`], whose centre it is, and the
/// first two again for a dislodged unit. After them comes a bit for each of the map's steps, which is
/// set if that is an open retreat.
const OCCUPIERS: usize = 0;
const POSTS: usize = 1;
const OWNERS: usize = 2;
const DISLODGED: usize = 3;
const DISLODGED_POSTS: usize = 4;
const RETREATS: usize = 5;

/// A power as a plane has it.
#[inline]
pub(crate) fn mark(power: Option<Power>) -> u8 {
    power.map_or(0, |power| power.index() as u8 + 1)
}

#[inline]
pub(crate) fn marked(mark: u8) -> Option<Power> {
    mark.checked_sub(1).map(|index| Power::new(usize::from(index) % Seat::LIMIT))
}

/// A possible position: the phase, the units, their retreats and the owners of the centres.
///
/// It holds no names, history or map. [`Variant::position`](crate::Variant::position) makes one from
/// a [`Setup`](crate::Setup), and [`Clone::clone_from`] copies one without allocating.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub(crate) phase: Phase,
    /// These two follow from the rest. Each transition brings them up to date.
    pub(crate) to_order: Seats,
    pub(crate) winner: Option<Power>,
    has_dislodged: bool,
    plane_len: u16,
    planes: Box<[u8]>,
}

impl Position {
    pub(crate) fn empty(map: &Map, phase: Phase) -> Position {
        let plane_len = map.len().next_multiple_of(BLOCK);
        let planes = vec![0; RETREATS * plane_len + map.step_count().div_ceil(8)].into();
        Position {
            phase,
            to_order: Seats::NONE,
            winner: None,
            has_dislodged: false,
            plane_len: plane_len as u16,
            planes,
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

    /// The power whose centres win the game. The position can be played on all the same.
    #[inline]
    pub fn winner(&self) -> Option<Power> {
        self.winner
    }

    /// The unit that occupies a province, and whose it is.
    #[inline]
    pub fn occupant(&self, province: Province) -> Option<(Power, Unit)> {
        Some((self.occupier(province)?, self.unit_in(province)))
    }

    /// The unit that was dislodged from a province and has yet to retreat.
    #[inline]
    pub fn dislodged_from(&self, province: Province) -> Option<(Power, Unit)> {
        Some((
            marked(self.get(DISLODGED, province))?,
            Post(self.get(DISLODGED_POSTS, province)).in_province(province),
        ))
    }

    /// Every unit that is not dislodged.
    #[inline]
    pub fn units(&self) -> impl Iterator<Item = (Power, Unit)> + Clone {
        self.posts().provinces(Post::ANY, Post::ANY).filter_map(|province| self.occupant(province))
    }

    /// One power's units that are not dislodged.
    #[inline]
    pub fn units_of(&self, power: Power) -> impl Iterator<Item = Unit> + Clone {
        self.occupiers().provinces(!0, mark(Some(power))).map(|province| self.unit_in(province))
    }

    /// Every dislodged unit.
    pub fn dislodged(&self) -> impl Iterator<Item = (Power, Unit)> + Clone {
        let posts = if self.has_dislodged { self.plane(DISLODGED_POSTS) } else { Plane(&[]) };
        posts.provinces(Post::ANY, Post::ANY).filter_map(|province| self.dislodged_from(province))
    }

    /// Where a dislodged unit may retreat.
    pub fn retreats(&self, map: &Map, unit: Unit) -> impl Iterator<Item = Location> + Clone {
        let (steps, open) =
            (map.steps_of(unit).zip(map.destinations(unit)), &self.planes[self.start(RETREATS)..]);
        steps.filter(|(step, _)| open[step / 8] >> (step % 8) & 1 != 0).map(|(_, &to)| to)
    }

    /// The owner of a supply centre.
    #[inline]
    pub fn owner(&self, centre: Province) -> Option<Power> {
        marked(self.get(OWNERS, centre))
    }

    /// The supply centres that a power owns.
    #[inline]
    pub fn centres_of(&self, power: Power) -> impl Iterator<Item = Province> + Clone {
        self.owners().provinces(!0, mark(Some(power)))
    }

    /// A power's centres less its units: builds earned if above zero, removals owed if below.
    pub fn surplus(&self, power: Power) -> isize {
        let mark = mark(Some(power));
        self.owners().count(mark) as isize - self.occupiers().count(mark) as isize
    }

    /// Whether the two are the same but for where dislodged units may go.
    pub(crate) fn looks_like(&self, other: &Position) -> bool {
        self.phase == other.phase
            && self.planes[..self.start(RETREATS)] == other.planes[..other.start(RETREATS)]
    }

    /// Takes this unit off the board, and says whether it was there. So do the next two.
    #[inline]
    pub(crate) fn take_unit(&mut self, power: Power, unit: Unit) -> bool {
        self.take(OCCUPIERS, unit.province(), mark(Some(power)))
            & self.take(POSTS, unit.province(), unit.post().0)
    }

    pub(crate) fn take_dislodged(&mut self, power: Power, unit: Unit) -> bool {
        self.take(DISLODGED, unit.province(), mark(Some(power)))
            & self.take(DISLODGED_POSTS, unit.province(), unit.post().0)
    }

    #[inline]
    pub(crate) fn take_centre(&mut self, power: Power, centre: Province) -> bool {
        self.take(OWNERS, centre, mark(Some(power)))
    }

    /// Whether there is no unit and no owner.
    pub(crate) fn is_bare(&self) -> bool {
        self.planes[..self.start(RETREATS)].iter().fold(0, |any, byte| any | byte) == 0
    }

    /// It means nothing for a vacant province.
    #[inline]
    pub(crate) fn unit_in(&self, province: Province) -> Unit {
        Post(self.get(POSTS, province)).in_province(province)
    }

    #[inline]
    pub(crate) fn has_army(&self, province: Province) -> bool {
        self.get(POSTS, province) == Post::ANY
    }

    #[inline]
    pub(crate) fn is_occupied(&self, province: Province) -> bool {
        self.get(OCCUPIERS, province) != 0
    }

    #[inline]
    pub(crate) fn occupier(&self, province: Province) -> Option<Power> {
        marked(self.get(OCCUPIERS, province))
    }

    /// The [`mark`] of the power in each province.
    #[inline]
    pub(crate) fn occupiers(&self) -> Plane<'_> {
        self.plane(OCCUPIERS)
    }

    #[inline]
    pub(crate) fn posts(&self) -> Plane<'_> {
        self.plane(POSTS)
    }

    #[inline]
    pub(crate) fn owners(&self) -> Plane<'_> {
        self.plane(OWNERS)
    }

    /// The occupiers, the posts and the owners, to be changed.
    #[inline]
    pub(crate) fn planes_mut(&mut self) -> [&mut [u8]; 3] {
        let len = self.start(1);
        let (occupiers, rest) = self.planes.split_at_mut(len);
        let (posts, rest) = rest.split_at_mut(len);
        [occupiers, posts, &mut rest[..len]]
    }

    #[inline]
    pub(crate) fn place(&mut self, power: Power, unit: Unit) {
        self.set(OCCUPIERS, unit.province(), mark(Some(power)));
        self.set(POSTS, unit.province(), unit.post().0);
    }

    #[inline]
    pub(crate) fn lift(&mut self, province: Province) {
        self.set(OCCUPIERS, province, 0);
        self.set(POSTS, province, 0);
    }

    #[inline]
    pub(crate) fn set_owner(&mut self, centre: Province, owner: Option<Power>) {
        self.set(OWNERS, centre, mark(owner));
    }

    #[inline]
    pub(crate) fn place_dislodged(&mut self, power: Power, unit: Unit) {
        self.set(DISLODGED, unit.province(), mark(Some(power)));
        self.set(DISLODGED_POSTS, unit.province(), unit.post().0);
        self.has_dislodged = true;
    }

    pub(crate) fn has_dislodged(&self) -> bool {
        self.has_dislodged
    }

    /// Opens those retreats of a dislodged unit that are vacant and pass the test. False if none do.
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
        self.planes[start..].fill(0);
        self.has_dislodged = false;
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
