//! Small ids for places and units. Their names are in the [`Map`](super::Map).
//!
//! A location or a unit is one `u16`: the province, a bit for a fleet, and three bits for a named
//! coast. So the rules get from any of them to the province without a table.

use std::fmt;

const PROVINCE_SHIFT: u16 = 4;
const FLEET: u16 = 0b1000;
const COAST: u16 = 0b0111;

/// A province of one [`Map`](super::Map), land or sea.
///
/// Like every id it has a meaning only on the map that gave it out. On another, it is some other
/// province, or a cause of panics.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Province(u16);

impl Province {
    /// The most provinces and coasts that a map can have.
    pub(crate) const LIMIT: usize = 1024;

    pub(crate) const fn new(index: usize) -> Province {
        Province(index as u16)
    }

    /// A number below the map's count of provinces, for tables of your own.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A province, or one of its named coasts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Location(u16);

impl Location {
    /// The most named coasts that one province can have.
    pub(crate) const COAST_LIMIT: usize = COAST as usize;

    /// Coasts are numbered from one, and zero is the province as a whole.
    #[inline]
    pub(crate) const fn new(province: Province, coast: usize) -> Location {
        Location(province.0 << PROVINCE_SHIFT | coast as u16)
    }

    /// The province that it is, or is a coast of.
    #[inline]
    pub const fn province(self) -> Province {
        Province(self.0 >> PROVINCE_SHIFT)
    }

    /// Whether it is a named coast.
    #[inline]
    pub const fn is_coast(self) -> bool {
        self.coast() != 0
    }

    #[inline]
    pub(crate) const fn coast(self) -> usize {
        (self.0 & COAST) as usize
    }

    /// A number that no other location has.
    #[inline]
    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }
}

impl From<Province> for Location {
    #[inline]
    fn from(province: Province) -> Location {
        Location::new(province, 0)
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}", self.province().0)?;
        if self.is_coast() { write!(f, "/{}", self.coast()) } else { Ok(()) }
    }
}

/// Army or fleet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnitKind {
    /// Moves over land, and over sea by convoy.
    Army,
    /// Moves over sea and along coasts.
    Fleet,
}

impl UnitKind {
    pub(crate) const BOTH: [UnitKind; 2] = [UnitKind::Army, UnitKind::Fleet];

    pub(crate) fn other(self) -> UnitKind {
        match self {
            UnitKind::Army => UnitKind::Fleet,
            UnitKind::Fleet => UnitKind::Army,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            UnitKind::Army => "army",
            UnitKind::Fleet => "fleet",
        }
    }

    pub(crate) fn letter(self) -> char {
        match self {
            UnitKind::Army => 'A',
            UnitKind::Fleet => 'F',
        }
    }
}

impl fmt::Display for UnitKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A unit as an order names it, such as `A PAR` or `F STP/SC`. Whose it is, the position knows.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Unit(u16);

impl Unit {
    /// A unit of this kind in this place, whether or not it could stand there.
    #[inline]
    pub fn new(kind: UnitKind, location: impl Into<Location>) -> Unit {
        Unit(location.into().0 | if kind == UnitKind::Fleet { FLEET } else { 0 })
    }

    /// Army or fleet.
    #[inline]
    pub const fn kind(self) -> UnitKind {
        if self.is_fleet() { UnitKind::Fleet } else { UnitKind::Army }
    }

    /// Where it stands, with its coast.
    #[inline]
    pub const fn location(self) -> Location {
        Location(self.0 & !FLEET)
    }

    /// The province that it occupies.
    #[inline]
    pub const fn province(self) -> Province {
        Province(self.0 >> PROVINCE_SHIFT)
    }

    #[inline]
    pub(crate) const fn is_fleet(self) -> bool {
        self.0 & FLEET != 0
    }

    /// The same unit somewhere else.
    #[inline]
    pub(crate) const fn moved_to(self, location: Location) -> Unit {
        Unit(location.0 | self.0 & FLEET)
    }

    #[inline]
    pub(crate) const fn byte(self) -> UnitByte {
        UnitByte((self.0 & (FLEET | COAST)) as u8 | UnitByte::PRESENT)
    }

    /// A number below [`Unit::index_limit`].
    #[inline]
    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }

    pub(crate) const fn index_limit(provinces: usize) -> usize {
        provinces << PROVINCE_SHIFT
    }
}

impl fmt::Debug for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:?}", self.kind().letter(), self.location())
    }
}

/// A unit's kind and coast, without its province. The byte is below 32, and never zero for a unit.
#[derive(Clone, Copy)]
pub(crate) struct UnitByte(pub u8);

impl UnitByte {
    /// Set for every unit. An army has no other bit.
    pub(crate) const PRESENT: u8 = 1 << PROVINCE_SHIFT;
    /// Set for a fleet.
    pub(crate) const FLEET: u8 = FLEET as u8;

    #[inline]
    pub(crate) const fn in_province(self, province: Province) -> Unit {
        Unit(province.0 << PROVINCE_SHIFT | self.0 as u16 & (FLEET | COAST))
    }
}
