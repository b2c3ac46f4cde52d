//! The strength of a move or a hold, as results give it.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A unit's strength with its supports. It is a whole number, unless a rule of the variant has added
/// or taken away a half. In JSON it is a number, such as `2` or `1.5`.
///
/// ```
/// use boardjudge_diplomacy::Strength;
///
/// assert_eq!(Strength::from(2).halves(), 4);
/// assert_eq!(Strength::from_halves(3).to_string(), "1½");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline, with = "f64"))]
pub struct Strength(u16);

impl Strength {
    /// The strength of so many halves.
    pub const fn from_halves(halves: u16) -> Strength {
        Strength(halves)
    }

    /// Twice the strength.
    pub const fn halves(self) -> u16 {
        self.0
    }
}

impl From<u16> for Strength {
    fn from(whole: u16) -> Strength {
        Strength(whole.saturating_mul(2))
    }
}

impl From<Strength> for f64 {
    fn from(strength: Strength) -> f64 {
        f64::from(strength.0) / 2.0
    }
}

impl PartialEq<u16> for Strength {
    fn eq(&self, whole: &u16) -> bool {
        *self == Strength::from(*whole)
    }
}

impl fmt::Display for Strength {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.0 / 2, self.0 % 2) {
            (whole, 0) => write!(f, "{whole}"),
            (0, _) => f.write_str("½"),
            (whole, _) => write!(f, "{whole}½"),
        }
    }
}

impl Serialize for Strength {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0.is_multiple_of(2) {
            serializer.serialize_u16(self.0 / 2)
        } else {
            serializer.serialize_f64((*self).into())
        }
    }
}

impl<'de> Deserialize<'de> for Strength {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Strength, D::Error> {
        let halves = f64::deserialize(deserializer)? * 2.0;
        if f64::from(halves as u16) == halves {
            Ok(Strength(halves as u16))
        } else {
            Err(de::Error::custom("a strength is a multiple of 0.5"))
        }
    }
}
