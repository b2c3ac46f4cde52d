//! The rules that editions and households vary. The defaults are the official game's.

use std::fmt::Debug;

use serde::Deserialize;

use crate::Money;
use crate::money::Rounding;

/// Declares each option once: with its default, and as a setting in a file.
macro_rules! options {
    ($($(#[$doc:meta])* $option:ident: $choice:ty = $default:expr,)*) => {
        #[derive(Clone, Copy, Debug)]
        pub(crate) struct Options {
            $($(#[$doc])* pub $option: $choice,)*
        }

        impl Options {
            pub(super) const OFFICIAL: Options = Options { $($option: $default,)* };

            /// Those that differ from the official game's, as a file would set them.
            pub(super) fn house_rules(&self) -> Vec<String> {
                let mut rules = Vec::new();
                $(if self.$option != Options::OFFICIAL.$option {
                    rules.push(setting(stringify!($option), &self.$option));
                })*
                rules
            }

            pub(super) fn with(self, settings: Settings) -> Options {
                Options { $($option: settings.$option.unwrap_or(self.$option),)* }
            }
        }

        #[derive(Clone, Copy, Default, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub(super) struct Settings {
            $($option: Option<$choice>,)*
        }
    };
}

fn setting(option: &str, value: &dyn Debug) -> String {
    format!("{option}: {value:?}")
}

type FewestAndMost = (u8, u8);

// `docs/monopoly.md` describes each for users.
options! {
    players: FewestAndMost = (2, 8),
    cash: Money = Money::new(1500),
    opening_throw: bool = true,
    deeds_dealt: u8 = 0,
    pay_for_dealt_deeds: bool = false,
    speed_die: bool = false,

    salary: Money = Money::new(200),
    /// Paid besides the salary for landing exactly on Go.
    go_bonus: Money = Money::ZERO,
    double_ones_bonus: Money = Money::ZERO,
    free_parking: FreeParking = FreeParking::Nothing,

    buy_on_first_lap: bool = true,
    auctions: Auctions = Auctions::Open,
    /// Whether a group earns double rent while one of its lots is mortgaged.
    double_rent_with_mortgage: bool = true,

    fine: Money = Money::new(50),
    jail_turns: u8 = 3,
    pay_on_last_jail_turn: bool = false,
    rent_in_jail: bool = true,
    deal_in_jail: bool = true,

    houses: u8 = 32,
    hotels: u8 = 12,
    unlimited_buildings: bool = false,
    houses_per_hotel: u8 = 4,
    /// Whether the houses under a hotel must really be in the bank first.
    hotels_need_houses: bool = true,
    even_building: bool = true,
    build_without_group: bool = false,
    build_when: BuildWhen = BuildWhen::AnyTime,
    shortage_auctions: bool = true,

    interest_percent: u8 = 10,
    round_up_to: Rounding = Rounding::Whole,
    /// Whether a bare lot can be mortgaged or traded while others of its group have buildings.
    loose_lots: bool = false,

    /// Whether a player may pay another cash and get no deed or jail card for it.
    cash_gifts: bool = true,

    /// Whether players deal only in three windows: before a turn, and before and after each payment.
    windows: bool = false,
    window_before_auction: bool = false,

    /// Whether a debtor short of cash loses at once, which ends the game with nothing handed over.
    sudden_death: bool = false,
    auction_estates: bool = true,
    /// Whether a card that pays each player makes one debt, so that all share a bankrupt's estate.
    share_estates: bool = false,
    /// With 0, the game goes on to the last player.
    bankruptcies_to_end: u8 = 0,
    /// With 0, there is no limit.
    turn_limit: u32 = 0,
    /// With 0, there is no limit, and rounds are not counted.
    round_limit: u16 = 0,
    jail_card_worth: Money = Money::ZERO,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub(crate) enum FreeParking {
    Nothing,
    Sum(Money),
    /// Taxes, fines and payments on cards go into a pot, which starts again with this sum.
    Pot(Money),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub(crate) enum Auctions {
    /// Round the table, and a pass is final.
    Open,
    /// Anybody may raise at any time, until nobody will.
    FreeForAll,
    Sealed,
    Never,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub(crate) enum BuildWhen {
    AnyTime,
    OwnTurn,
    /// Only in the group on which the token stands.
    WhereLanded,
}

impl Options {
    /// The level of a lot with a hotel.
    #[inline]
    pub fn hotel(&self) -> u8 {
        self.houses_per_hotel + 1
    }

    /// What the pot on Free Parking starts with.
    pub fn fresh_pot(&self) -> Money {
        if let FreeParking::Pot(sum) = self.free_parking { sum } else { Money::ZERO }
    }
}
