//! The board: provinces, coasts, borders and seas. Nothing here knows who stands where.

mod bits;
mod distance;
mod ids;
mod map;
mod plane;
mod seas;
mod spellings;
mod table;

pub(crate) use bits::Bits;
pub(crate) use distance::DistanceSearch;
pub(crate) use ids::UnitByte;
pub use ids::{Location, Province, Unit, UnitKind};
pub(crate) use map::ProvinceData;
pub use map::{Map, Terrain};
pub(crate) use plane::{BLOCK, Plane};
pub(crate) use seas::SeaSet;
pub(crate) use spellings::Spellings;
pub(crate) use table::{
    ByProvince, FixedList, ProvinceLists, ProvinceSet, STRIDE, Slots, put_if, set_bits,
};
