//! Monopoly through its public API. The rules themselves are in `testdata/scenarios`.

mod agents;
mod cards;
#[cfg(feature = "course")]
mod course;
mod editions;
mod files;
mod game;
mod greedy;
mod laws;
mod moderation;
mod orders;
mod phrases;
#[cfg(feature = "pictures")]
mod pictures;
mod playouts;
mod questions;
mod runner;
mod trader;

use boardjudge_monopoly::{Edition, Player, Position};

const ANN: Player = Player::new(0);
const BOB: Player = Player::new(1);

fn for_two() -> Edition {
    Edition::us().with_players(["Ann", "Bob"]).unwrap()
}

fn position(edition: &Edition, json: &str) -> Position {
    edition.position(&serde_json::from_str(json).unwrap()).unwrap()
}
