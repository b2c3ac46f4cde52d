//! What is known so far: of a decision, and of a strength.

/// A question of the DATC's chapter 5, such as whether a move succeeds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Decision {
    #[default]
    Open,
    Yes,
    No,
}

impl Decision {
    pub fn is_open(self) -> bool {
        self == Decision::Open
    }

    pub fn is_yes(self) -> bool {
        self == Decision::Yes
    }

    pub fn is_no(self) -> bool {
        self == Decision::No
    }

    /// Yes if it is certain, no if it is impossible, and otherwise open.
    #[inline]
    pub fn between(certain: bool, possible: bool) -> Decision {
        match (certain, possible) {
            (true, _) => Decision::Yes,
            (false, true) => Decision::Open,
            (false, false) => Decision::No,
        }
    }

    /// The strength that follows from this decision, or the bounds on it while it is open.
    #[inline]
    pub fn select(self, if_yes: Strength, if_no: Strength) -> Strength {
        match self {
            Decision::Yes => if_yes,
            Decision::No => if_no,
            Decision::Open => {
                Strength { min: if_yes.min.min(if_no.min), max: if_yes.max.max(if_no.max) }
            }
        }
    }
}

impl From<bool> for Decision {
    #[inline]
    fn from(yes: bool) -> Decision {
        if yes { Decision::Yes } else { Decision::No }
    }
}

/// The least and the most that a strength can turn out to be. They meet as decisions are made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(4))]
pub(super) struct Strength {
    pub min: u16,
    pub max: u16,
}

impl Strength {
    pub const ZERO: Strength = Strength { min: 0, max: 0 };
    pub const ONE: Strength = Strength { min: 1, max: 1 };

    /// These supports, and the unit itself.
    #[inline]
    pub fn plus_one(self) -> Strength {
        Strength { min: self.min + 1, max: self.max + 1 }
    }

    #[inline]
    pub fn strongest(self, other: Strength) -> Strength {
        Strength { min: self.min.max(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    pub fn exceeds(self, other: Strength) -> Decision {
        Decision::between(self.min > other.max, self.max > other.min)
    }

    /// Takes in the decision on a support that was counted as possible.
    #[inline]
    pub fn settle(&mut self, given: Decision) {
        self.min += u16::from(given.is_yes());
        self.max -= u16::from(given.is_no());
    }
}
