//! The state of a game.

use boardjudge_kernel::Seats;

use crate::board::{ByProvince, Post, set_bits};
use crate::{Location, Map, Phase, PhaseKind, Power, Province, Unit};

/// Whose unit, and of what kind. Its province is where it is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Piece {
    power: Power,
    post: Post,
}

impl Piece {
    fn new(power: Power, unit: Unit) -> Piece {
        Piece { power, post: unit.post() }
    }

    fn in_province(self, province: Province) -> (Power, Unit) {
        (self.power, self.post.in_province(province))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Square {
    occupant: Option<Piece>,
    dislodged: Option<Piece>,
    owner: Option<Power>,
}

impl Square {
    fn occupier(self) -> Option<Power> {
        self.occupant.map(|piece| piece.power)
    }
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
    squares: ByProvince<Square>,
    /// A bit for each of the map's steps, set if it is an open retreat.
    retreats: Box<[u64]>,
}

impl Position {
    pub(crate) fn empty(map: &Map, phase: Phase) -> Position {
        Position {
            phase,
            to_order: Seats::NONE,
            winner: None,
            has_dislodged: false,
            squares: ByProvince::filled(map.len(), Square::default()),
            retreats: vec![0; map.step_count().div_ceil(64)].into(),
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
        self.squares[province].occupant.map(|piece| piece.in_province(province))
    }

    /// The unit that was dislodged from a province and has yet to retreat.
    #[inline]
    pub fn dislodged_from(&self, province: Province) -> Option<(Power, Unit)> {
        self.squares[province].dislodged.map(|piece| piece.in_province(province))
    }

    /// Every unit that is not dislodged.
    pub fn units(&self) -> impl Iterator<Item = (Power, Unit)> + Clone {
        // Going by bits takes no branch for each empty province.
        let words = self.occupancy(self.squares.len()).enumerate();
        let occupied = words.flat_map(|(index, word)| {
            set_bits(word).map(move |bit| Province::new(index * 64 + bit))
        });
        occupied.filter_map(|province| self.occupant(province))
    }

    /// One power's units that are not dislodged.
    pub fn units_of(&self, power: Power) -> impl Iterator<Item = Unit> + Clone {
        self.units().filter(move |&(owner, _)| owner == power).map(|(_, unit)| unit)
    }

    /// Every dislodged unit.
    pub fn dislodged(&self) -> impl Iterator<Item = (Power, Unit)> + Clone {
        self.squares
            .entries()
            .filter_map(|(province, square)| Some(square.dislodged?.in_province(province)))
    }

    /// Where a dislodged unit may retreat.
    pub fn retreats(&self, map: &Map, unit: Unit) -> impl Iterator<Item = Location> + Clone {
        let steps = map.steps_of(unit).zip(map.destinations(unit));
        steps
            .filter(|(step, _)| self.retreats[step / 64] >> (step % 64) & 1 != 0)
            .map(|(_, &to)| to)
    }

    /// The owner of a supply centre.
    #[inline]
    pub fn owner(&self, centre: Province) -> Option<Power> {
        self.squares[centre].owner
    }

    /// The supply centres that a power owns.
    pub fn centres_of(&self, power: Power) -> impl Iterator<Item = Province> + Clone {
        self.squares
            .entries()
            .filter(move |(_, square)| square.owner == Some(power))
            .map(|(centre, _)| centre)
    }

    /// A power's centres less its units: builds earned if above zero, removals owed if below.
    pub fn surplus(&self, power: Power) -> isize {
        // In sixteen bits, so that many squares are counted at once.
        let surplus = |square: &Square| {
            i16::from(square.owner == Some(power)) - i16::from(square.occupier() == Some(power))
        };
        self.squares.iter().map(surplus).sum::<i16>().into()
    }

    /// Whether the two are the same but for where dislodged units may go.
    pub(crate) fn looks_like(&self, other: &Position) -> bool {
        self.phase == other.phase && self.squares == other.squares
    }

    #[inline]
    pub(crate) fn has(&self, power: Power, unit: Unit) -> bool {
        self.squares[unit.province()].occupant == Some(Piece::new(power, unit))
    }

    #[inline]
    pub(crate) fn has_army(&self, province: Province) -> bool {
        self.occupant(province).is_some_and(|(_, unit)| !unit.is_fleet())
    }

    #[inline]
    pub(crate) fn is_occupied(&self, province: Province) -> bool {
        self.squares[province].occupant.is_some()
    }

    #[inline]
    pub(crate) fn occupier(&self, province: Province) -> Option<Power> {
        self.squares[province].occupier()
    }

    /// The power in each province in turn. Counting over this takes no branch for an empty one.
    #[inline]
    pub(crate) fn occupiers(&self) -> impl ExactSizeIterator<Item = Option<Power>> {
        self.squares.iter().map(|square| square.occupier())
    }

    /// A bit for each of the first `count` provinces that is occupied, 64 to a word.
    #[inline]
    pub(crate) fn occupancy(&self, count: usize) -> impl Iterator<Item = u64> + Clone {
        let word = |squares: &[Square]| {
            squares.iter().rfold(0, |word, square| word * 2 + u64::from(square.occupant.is_some()))
        };
        (*self.squares)[..count].chunks(64).map(word)
    }

    #[inline]
    pub(crate) fn place(&mut self, power: Power, unit: Unit) {
        self.squares[unit.province()].occupant = Some(Piece::new(power, unit));
    }

    #[inline]
    pub(crate) fn lift(&mut self, province: Province) {
        self.squares[province].occupant = None;
    }

    #[inline]
    pub(crate) fn set_owner(&mut self, centre: Province, owner: Option<Power>) {
        self.squares[centre].owner = owner;
    }

    pub(crate) fn place_dislodged(&mut self, power: Power, unit: Unit) {
        self.squares[unit.province()].dislodged = Some(Piece::new(power, unit));
        self.has_dislodged = true;
    }

    pub(crate) fn has_dislodged(&self) -> bool {
        self.has_dislodged
    }

    /// Opens those retreats of a dislodged unit that are vacant and pass the test. False if none do.
    pub(crate) fn open_retreats(
        &mut self,
        map: &Map,
        unit: Unit,
        mut is_open: impl FnMut(&Position, Location) -> bool,
    ) -> bool {
        let mut any = false;
        for (step, &to) in map.steps_of(unit).zip(map.destinations(unit)) {
            let open = !self.is_occupied(to.province()) && is_open(self, to);
            self.retreats[step / 64] |= u64::from(open) << (step % 64);
            any |= open;
        }
        any
    }

    pub(crate) fn clear_dislodged(&mut self) {
        self.squares.iter_mut().for_each(|square| square.dislodged = None);
        self.retreats.fill(0);
        self.has_dislodged = false;
    }
}

impl Clone for Position {
    fn clone(&self) -> Position {
        Position { squares: self.squares.clone(), retreats: self.retreats.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Position) {
        (self.phase, self.to_order, self.winner) = (source.phase, source.to_order, source.winner);
        self.has_dislodged = source.has_dislodged;
        self.squares.clone_from(&source.squares);
        self.retreats.clone_from(&source.retreats);
    }
}
