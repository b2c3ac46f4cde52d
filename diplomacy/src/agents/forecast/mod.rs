//! The built-in valuation: a forecast of who will own each centre in the coming years.

mod features;
mod network;
mod routes;

use std::sync::Arc;

use self::features::Features;
use self::network::Network;
use crate::{Position, Variant};

/// What `cargo xtask tune` needs. It is no part of the crate's interface.
pub mod tuning {
    pub use super::features::{CONTENDERS, Contest, Features, INPUTS};
    pub use super::network::{HIDDEN, Network};
}

/// Says how good a position is for each power, so that a [`Search`](crate::Search) can compare plans.
///
/// A function with the arguments of [`value`](Valuation::value) is one.
pub trait Valuation {
    /// Sets each power's value, at its [index](crate::kernel::Seat::index). They start at zero. More
    /// is better, on any scale up to 10¹⁵, and every value must be finite.
    ///
    /// The position is at the start of a movement phase, unless it has [winners](Position::winners).
    fn value(&mut self, position: &Position, values: &mut [f32]);
}

impl<F: FnMut(&Position, &mut [f32])> Valuation for F {
    fn value(&mut self, position: &Position, values: &mut [f32]) {
        self(position, values);
    }
}

/// The built-in [`Valuation`], which works on any map.
///
/// For each centre it estimates who will own it, from the units that can get there and how soon. Each
/// year counts two thirds as much as the one before. A power's value is its share of all the centres
/// that are forecast, where a power's count for more as it nears victory, and double at the number that
/// wins. A sole winner's value is 1.
#[derive(Clone, Debug)]
pub struct Forecast {
    features: Features,
    network: Arc<Network>,
}

impl Forecast {
    /// The valuation for the positions of this variant.
    pub fn new(variant: &Variant) -> Forecast {
        Forecast::with_network(variant, Network::tuned())
    }

    #[doc(hidden)]
    pub fn with_network(variant: &Variant, network: Arc<Network>) -> Forecast {
        Forecast { features: Features::new(variant), network }
    }

    /// Sets how many centres each power is heading for. In a game that is won, it has what it owns.
    pub(super) fn centres(&mut self, position: &Position, centres: &mut [f32]) {
        centres.fill(0.0);
        if !position.winners().is_empty() {
            for power in self.features.variant().players().iter() {
                centres[power.index()] = position.centre_count(power) as f32;
            }
            return;
        }
        let network = &*self.network;
        self.features.visit(position, |_, contest| {
            for (power, chance) in contest.powers().iter().zip(network.chances(contest)) {
                centres[power.index()] += chance;
            }
        });
    }
}

impl Valuation for Forecast {
    fn value(&mut self, position: &Position, values: &mut [f32]) {
        let winners = position.winners();
        if winners.is_empty() {
            self.centres(position, values);
        } else {
            values.fill(0.0);
            for winner in winners.iter() {
                values[winner.index()] = 1.0;
            }
        }
        let to_win = self.features.variant().centres_to_win().max(1) as f32;
        for centres in values.iter_mut() {
            let progress = *centres / to_win;
            *centres *= 1.0 + progress * progress * progress;
        }
        let total: f32 = values.iter().sum();
        for value in values {
            *value /= total.max(f32::MIN_POSITIVE);
        }
    }
}
