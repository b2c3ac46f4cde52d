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

#[test]
fn a_debtor_pays_with_a_deed_although_the_creditor_lacks_its_price() {
    let desk = table("Ann,Bob", "");
    desk.ok("edit g.json 'cash Ann: 50' 'deed Ann: Boardwalk' 'cash Bob: 20' 'deed Bob: brown' 'buildings brown: hotel'
        next g.json --dice 1+2
        next g.json -e 'offer Bob: Boardwalk for 400'
        next g.json -e accept");
    assert_eq!([cash(&desk, "Ann"), cash(&desk, "Bob")], [0, 70]);
    assert!(desk.ok("show g.json").contains("Now Bob is about to throw"));
}

#[test]
fn the_second_bankruptcy_hands_the_buildings_over() {
    let desk = table("Ann,Bob,Cy,Di", "--option 'bankruptcies_to_end: 2'");
    desk.ok("resign g.json Di
        edit g.json 'cash Ann: 0' 'move Ann: #36' 'deed Ann: brown' 'buildings brown: 4'
        edit g.json 'cash Bob: 0' 'deed Bob: dark blue' 'buildings dark blue: hotel' 'cash Cy: 3200'
        next g.json --dice 1+2");
    // Bob's lots cost 750 and his hotels 2000. Ann's lots cost 120 and her houses 400.
    let report = desk.ok("next g.json -e concede");
    assert!(report.contains("Bob wins, worth $3270"), "{report}");
}
