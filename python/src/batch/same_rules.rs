//! Whether two games can share a batch's arrays.

use std::ptr;

use boardjudge_diplomacy::Variant;
use boardjudge_kernel::Notation;
use boardjudge_monopoly::Edition;

/// Whether the two have the same map, powers and special rules. Their rulebooks may differ.
pub fn is_same_variant(one: &Variant, other: &Variant) -> bool {
    // A game that was read from a file has its own copy of the variant.
    ptr::eq(one.map(), other.map())
        || (one.name() == other.name()
            && one.store().0 == other.store().0
            && one.chosen_powers() == other.chosen_powers())
}

/// Whether the two have the same board, rules and number of players. The names may differ.
pub fn is_same_edition(one: &Edition, other: &Edition) -> bool {
    one.players() == other.players() && one.store().0 == other.store().0
}
