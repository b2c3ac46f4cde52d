//! Monopoly at the banker's table. The expected sums are worked out from the rulebook.

use serde_json::Value;

use crate::Desk;

/// A US game in `g.json`, at the first player's first throw.
fn table(players: &str, options: &str) -> Desk {
    let desk = Desk::new();
    desk.ok(&format!(
        "new g.json --variant monopoly-us --players {players} --option 'opening_throw: false' {options}"
    ));
    desk
}

fn cash(desk: &Desk, player: &str) -> Value {
    desk.json("show g.json")["position"]["players"][player]["cash"].clone()
}

#[test]
fn a_house_that_is_won_cheaply_goes_back_for_half_of_its_price() {
    let desk = table("Ann,Bob", "--option 'houses: 1'");
    desk.ok("edit g.json 'deed Ann: brown' 'deed Bob: dark blue'");
    for round in 1..=2 {
        desk.ok("next g.json -e 'Ann: build Baltic'
            next g.json -e 'Bob: build Boardwalk'
            next g.json --sold 'Bob 76'
            next g.json -e 'Bob: sell Boardwalk'");
        assert_eq!(cash(&desk, "Bob"), 1500 - round * (76 - 38));
    }
    assert!(desk.ok("explain g.json building").contains("half of what was paid"));
}
