//! Exact sums of money.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Mul, Sub, SubAssign};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A sum of money, exact to half a unit. It is never negative: sums stop at zero and at
/// [`Money::MAX`].
///
/// ```
/// use boardjudge_monopoly::Money;
///
/// assert_eq!((Money::new(175).half() + Money::new(1)).to_string(), "88.50");
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(
    feature = "schema",
    derive(schemars::JsonSchema),
    schemars(with = "f64", description = "A sum of money.")
)]
pub struct Money(u32);

/// What a percentage is rounded up to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub(crate) enum Rounding {
    Whole,
    Half,
}

impl Money {
    /// Nothing.
    pub const ZERO: Money = Money(0);
    /// The largest sum: a little over two thousand million.
    pub const MAX: Money = Money(u32::MAX);

    /// A whole sum.
    #[inline]
    pub const fn new(whole: u32) -> Money {
        Money(whole.saturating_mul(2))
    }

    /// The whole units in it.
    #[inline]
    pub const fn whole(self) -> u32 {
        self.0 / 2
    }

    /// Half of it, which is exact for a whole sum.
    #[inline]
    #[must_use]
    pub const fn half(self) -> Money {
        Money(self.0 / 2)
    }

    /// The sum as a number, exactly.
    #[inline]
    pub fn to_f64(self) -> f64 {
        f64::from(self.0) / 2.0
    }

    /// The sum as a number, nearly. It is for agents' estimates.
    #[inline]
    pub(crate) fn to_f32(self) -> f32 {
        self.0 as f32 / 2.0
    }

    /// The nearest whole sum that is no more than a number, or zero.
    #[inline]
    pub(crate) fn rounded_down(number: f32) -> Money {
        Money::new(number as u32)
    }

    /// The nearest whole sum that is no less than a number.
    #[inline]
    pub(crate) fn rounded_up(number: f32) -> Money {
        let sum = Money::rounded_down(number);
        if sum.to_f32() < number { sum + Money::new(1) } else { sum }
    }

    /// The sum that a number is, if it is a multiple of a half and in range.
    pub(crate) fn from_f64(number: f64) -> Option<Money> {
        let money = Money((number * 2.0) as u32);
        (money.to_f64() == number).then_some(money)
    }

    #[inline]
    pub(crate) fn is_whole(self) -> bool {
        self.0.is_multiple_of(2)
    }

    #[inline]
    pub(crate) fn percent(self, percent: u8, rounding: Rounding) -> Money {
        let hundredths = u64::from(self.0) * u64::from(percent);
        let halves = match rounding {
            Rounding::Whole => hundredths.div_ceil(200) * 2,
            Rounding::Half => hundredths.div_ceil(100),
        };
        Money(halves.try_into().unwrap_or(u32::MAX))
    }

    /// Whether any sum is at least the mark with the same index. The fold has no branch, so that it
    /// compiles to vector instructions.
    #[inline]
    pub(crate) fn any_reaches<const N: usize>(sums: &[Money; N], marks: &[Money; N]) -> bool {
        (0..N).fold(0, |any, index| any | u32::from(sums[index].0 >= marks[index].0)) != 0
    }

    /// A bit for each sum that is at least the mark with the same index.
    #[inline]
    pub(crate) fn which_reach(sums: &[Money; 8], marks: &[Money; 8]) -> u8 {
        (0..8).fold(0, |bits, index| bits | u8::from(sums[index].0 >= marks[index].0) << index)
    }

    /// How many things of this price it buys.
    #[inline]
    pub(crate) fn buys(self, price: Money) -> u32 {
        self.0.checked_div(price.0).unwrap_or(u32::MAX)
    }
}

impl Add for Money {
    type Output = Money;

    #[inline]
    fn add(self, other: Money) -> Money {
        Money(self.0.saturating_add(other.0))
    }
}

impl Sub for Money {
    type Output = Money;

    #[inline]
    fn sub(self, other: Money) -> Money {
        Money(self.0.saturating_sub(other.0))
    }
}

impl Mul<u32> for Money {
    type Output = Money;

    #[inline]
    fn mul(self, times: u32) -> Money {
        Money(self.0.saturating_mul(times))
    }
}

impl AddAssign for Money {
    #[inline]
    fn add_assign(&mut self, other: Money) {
        *self = *self + other;
    }
}

impl SubAssign for Money {
    #[inline]
    fn sub_assign(&mut self, other: Money) {
        *self = *self - other;
    }
}

impl Sum for Money {
    fn sum<I: Iterator<Item = Money>>(sums: I) -> Money {
        sums.fold(Money::ZERO, Add::add)
    }
}

impl fmt::Display for Money {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.whole(), if self.is_whole() { "" } else { ".50" })
    }
}

impl fmt::Debug for Money {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Money {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.is_whole() {
            serializer.serialize_u32(self.whole())
        } else {
            serializer.serialize_f64(self.to_f64())
        }
    }
}

impl<'de> Deserialize<'de> for Money {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Money, D::Error> {
        let number = f64::deserialize(deserializer)?;
        let most = Money::MAX.whole();
        let message =
            || format!("{number} is no sum of money, which goes in halves from 0 to {most}");
        Money::from_f64(number).ok_or_else(|| de::Error::custom(message()))
    }
}
