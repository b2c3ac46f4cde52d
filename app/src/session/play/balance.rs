//! How even a variant is: who survives a tournament's games, who scores, and who owns each centre.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use boardjudge_kernel::tournament::{Mean, Rate};
use boardjudge_kernel::{Record, Seat, Seats};
use serde::{Deserialize, Serialize};

use crate::session::{GameSupport, wire};

/// A place that seats compete for, such as a supply centre.
#[derive(Clone, Debug)]
pub struct Centre {
    /// What reports call it.
    pub code: String,
    /// Its name in full.
    pub name: String,
    /// Who owns it when the games begin.
    pub first_owner: Option<Seat>,
}

/// All that can be owned in a variant, and all who can own it.
#[derive(Clone, Debug, Default)]
pub struct Centres {
    /// In the sequence of [`GameSupport::owners`].
    pub centres: Vec<Centre>,
    /// By the index of each seat: its name. Those that nobody plays are among them.
    pub owner_names: Vec<String>,
}

/// How one game has left the seats, in a tournament that has a scoring system.
#[derive(Debug, Serialize, Deserialize)]
pub struct Aftermath {
    /// The seats that are still in the game.
    pub survivors: Seats,
    /// Each seat's points.
    pub points: Vec<f64>,
    /// See [`GameSupport::owners`].
    pub owners: Vec<Option<Seat>>,
}

impl Aftermath {
    /// A game that goes on is scored as it stands. Fog of war hides nothing.
    pub(super) fn of<R: GameSupport>(game: &Record<R>, system: &str) -> Result<Aftermath> {
        let mut points = R::points(game, &[system.to_owned()])?;
        Ok(Aftermath {
            survivors: game.survivors(),
            points: points.pop().context("the game has no points")?.1,
            owners: game.rules().owners(game.state()),
        })
    }
}

/// The totals of the games' aftermaths.
pub(super) struct Balance {
    board: Centres,
    games: u64,
    seats: Vec<(Seat, Rate, Mean)>,
    /// By centre, and then by the index of a seat: the games at whose end that seat owned it.
    owned: Vec<Vec<u64>>,
}

impl Balance {
    pub fn new(seats: Seats, board: Centres) -> Balance {
        Balance {
            games: 0,
            seats: seats.iter().map(|seat| (seat, Rate::default(), Mean::default())).collect(),
            owned: vec![vec![0; board.owner_names.len()]; board.centres.len()],
            board,
        }
    }

    /// Counts the next game, which has this seed.
    pub fn add(&mut self, seed: u64, aftermath: &Aftermath) {
        self.games += 1;
        for ((seat, survival, mean), &points) in self.seats.iter_mut().zip(&aftermath.points) {
            survival.add(seed, aftermath.survivors.contains(*seat));
            mean.add(seed, points);
        }
        for (owned, owner) in self.owned.iter_mut().zip(&aftermath.owners) {
            if let Some(games) = owner.and_then(|seat| owned.get_mut(seat.index())) {
                *games += 1;
            }
        }
    }

    /// Each seat's figures, in seat order.
    pub fn seats(&self) -> impl Iterator<Item = wire::SeatBalance> {
        self.seats.iter().map(|(_, survival, points)| wire::SeatBalance {
            survival_rate: survival.share(),
            survival_interval: survival.interval(),
            mean_points: points.value(),
            points_margin: points.margin(),
        })
    }

    /// The seats, and those others who own a centre at the end of some game, by index and name.
    fn owners(&self) -> impl Iterator<Item = (usize, &String)> {
        self.board.owner_names.iter().enumerate().filter(|&(index, _)| {
            self.seats.iter().any(|(seat, ..)| seat.index() == index)
                || self.owned.iter().any(|owned| owned[index] > 0)
        })
    }

    /// The names of all who have a share in [`centres`](Balance::centres), in seat order.
    pub fn owner_names(&self) -> Vec<&str> {
        self.owners().map(|(_, name)| name.as_str()).collect()
    }

    /// Each centre's figures, sorted by code.
    pub fn centres(&self) -> Vec<wire::CentreShares> {
        let share = |games: u64| games as f64 / self.games.max(1) as f64;
        let owners: Vec<_> = self.owners().collect();
        let mut by_code = BTreeMap::new();
        for (centre, owned) in self.board.centres.iter().zip(&self.owned) {
            let first_owner = centre.first_owner.map(Seat::index);
            let shares = owners.iter().map(|&(index, name)| (name.clone(), share(owned[index])));
            let row = wire::CentreShares {
                centre: centre.code.clone(),
                name: centre.name.clone(),
                first_owner: first_owner.and_then(|it| self.board.owner_names.get(it)).cloned(),
                owners: shares.collect(),
                unowned: share(self.games - owned.iter().sum::<u64>()),
            };
            by_code.insert(&centre.code, row);
        }
        by_code.into_values().collect()
    }
}
