//! Throws and draws.

use std::{fmt, str::FromStr};

use boardjudge_kernel::text::{excerpt, fold};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Card, Square};
use crate::ParseError;

/// Whatever chance decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(u8)]
pub enum Chance {
    /// The dice.
    Throw(Throw),
    /// The top card of a deck.
    Card(Card),
    /// A deed that is dealt at the start.
    Deed(Square),
}

/// A throw of two white dice, and perhaps the Speed Die. As text it is `3+4`, `3+4+2`, `3+4+bus` or
/// `3+4+monopoly`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Throw {
    pub(crate) white: [u8; 2],
    pub(crate) speed: Option<SpeedDie>,
}

/// A face of the Speed Die.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names say it")]
#[non_exhaustive]
pub enum SpeedDie {
    One = 1,
    Two,
    Three,
    Bus,
    MrMonopoly,
}

impl SpeedDie {
    pub(crate) const FACES: [SpeedDie; 6] =
        [Self::One, Self::Two, Self::Three, Self::Bus, Self::MrMonopoly, Self::MrMonopoly];

    #[inline]
    fn pips(self) -> u8 {
        if matches!(self, SpeedDie::Bus | SpeedDie::MrMonopoly) { 0 } else { self as u8 }
    }
}

impl Throw {
    /// A throw of the white dice, if both are from 1 to 6.
    pub fn new(first: u8, second: u8) -> Option<Throw> {
        let faces = 1..=6;
        let is_valid = faces.contains(&first) && faces.contains(&second);
        is_valid.then_some(Throw { white: [first, second], speed: None })
    }

    /// The white dice.
    pub fn white(self) -> [u8; 2] {
        self.white
    }

    /// The Speed Die, if it was thrown.
    pub fn speed(self) -> Option<SpeedDie> {
        self.speed
    }

    /// All the pips. The bus and Mr. Monopoly count nothing.
    #[inline]
    pub fn total(self) -> u8 {
        self.white[0] + self.white[1] + self.speed.map_or(0, SpeedDie::pips)
    }

    /// Whether the white dice are equal.
    #[inline]
    pub fn is_double(self) -> bool {
        self.white[0] == self.white[1]
    }

    /// Whether all three dice are equal.
    #[inline]
    pub(crate) fn is_triple(self) -> bool {
        self.speed.is_some_and(|speed| self.white == [speed.pips(); 2])
    }
}

impl fmt::Display for Throw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}+{}", self.white[0], self.white[1])?;
        match self.speed {
            None => Ok(()),
            Some(SpeedDie::Bus) => f.write_str("+bus"),
            Some(SpeedDie::MrMonopoly) => f.write_str("+monopoly"),
            Some(face) => write!(f, "+{}", face.pips()),
        }
    }
}

impl FromStr for Throw {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Throw, ParseError> {
        let dice: Vec<_> = text.split(['+', ',', ' ']).filter(|die| !die.is_empty()).collect();
        let throw = || {
            let ([first, second], rest) = dice.split_first_chunk()?;
            let white = Throw::new(first.parse().ok()?, second.parse().ok()?)?;
            let speed = match &*fold(&rest.concat()) {
                "" if rest.is_empty() => return Some(white),
                "1" => SpeedDie::One,
                "2" => SpeedDie::Two,
                "3" => SpeedDie::Three,
                "BUS" => SpeedDie::Bus,
                "MONOPOLY" | "MRMONOPOLY" => SpeedDie::MrMonopoly,
                _ => return None,
            };
            Some(Throw { speed: Some(speed), ..white })
        };
        let message = || format!("{:?} is no throw, such as 3+4 or 3+4+bus", excerpt(text));
        throw().ok_or_else(|| ParseError(message()))
    }
}

impl Serialize for Throw {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Throw {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Throw, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}
