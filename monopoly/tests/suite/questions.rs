//! What the game asks and when, and the default answers.

use boardjudge_monopoly::kernel::{Rules, Turn};
use boardjudge_monopoly::*;

use crate::{ANN, BOB, for_two, position};

fn after(edition: &Edition, players: &str, throws: &[&str]) -> Record {
    let start = position(edition, &format!(r#"{{"players": {{{players}}}}}"#));
    let mut game = Record::starting_from(edition, start);
    for throw in throws {
        game.throw(throw).unwrap();
    }
    game
}

#[test]
fn the_default_answers() {
    let default = |game: &Record| game.rules().default_orders(game.state(), ANN);
    let classic = Edition::built_in("monopoly-us-classic").unwrap().with_players(["Ann", "Bob"]);
    assert_eq!(default(&after(&classic.unwrap(), "", &["1+3"])), [Order::Pay]);

    // The tax is 200, and a railroad can be mortgaged for 100.
    for (cash, expected) in [(100, Order::RaiseCash), (99, Order::Concede)] {
        let ann = format!(r#""Ann": {{"cash": {cash}, "deeds": ["Short Line"]}}"#);
        assert_eq!(default(&after(&for_two(), &ann, &["1+3"])), [expected]);
    }

    let mut sealed = after(&for_two().with_rules("auctions: Sealed").unwrap(), "", &["1+2"]);
    sealed.judge(&mut ()).unwrap();
    assert_eq!(default(&sealed), [Order::Bid(Money::ZERO)]);
}

#[test]
fn a_player_who_resigns_is_bankrupt() {
    let mut game = after(&for_two(), r#""Bob": {"deeds": ["brown"]}"#, &[]);
    game.resign(BOB).unwrap();
    assert_eq!(game.turn(), Turn::Over { winners: ANN.into() });
    assert!(game.state().deeds(BOB).is_empty());
}

#[test]
fn the_speed_die_is_thrown_only_where_there_is_one() {
    assert!(after(&for_two(), "", &[]).throw("1+2+bus").is_err());
    let speedy = Edition::built_in("monopoly-speed-die").unwrap().with_players(["Ann", "Bob"]);
    assert!(after(&speedy.unwrap(), r#""Ann": {"lapped": true}"#, &[]).throw("1+2").is_err());
}

#[test]
fn each_throw_is_a_later_phase_than_all_before_it() {
    let edition = for_two();
    let mut game = Record::new(&edition);
    let mut phases = vec![edition.phase(game.state())];
    // The opening throws, and then three turns. Doubles take Ann to the jail, Free Parking and Go To Jail.
    for throw in ["6+5", "1+2", "5+5", "5+5", "4+6", "4+6"] {
        game.throw(throw).unwrap();
        phases.push(edition.phase(game.state()));
    }
    assert!(phases[1..].is_sorted_by(|earlier, later| earlier < later), "{phases:?}");
    let turns: Vec<_> = phases.iter().map(|phase| phase.turn()).collect();
    assert_eq!(turns, [1, 1, 1, 1, 1, 2, 3]);

    let mut doubles = after(&edition, "", &["3+3"]);
    let buying = edition.phase(doubles.state());
    assert!(edition.phase(doubles.state_at(0)) < buying);
    doubles.submit(ANN, "buy").unwrap();
    doubles.judge(&mut ()).unwrap();
    assert!(buying < edition.phase(doubles.state()));
}

/// Two houses are left, and Ann wants both. Bob could build a house too, and Dev only hotels.
#[test]
fn in_a_shortage_only_rivals_are_asked_and_only_about_that() {
    let edition = Edition::us().with_players(["Ann", "Bob", "Cy", "Dev"]).unwrap();
    let players = r#""Ann": {"deeds": ["brown"]}, "Bob": {"deeds": ["dark blue"]},
        "Cy": {"cash": 0, "buildings": {"light blue": 4, "pink": 2}}, "Dev": {"buildings": {"red": 4}}"#;
    let mut game = after(&edition, players, &[]);
    game.submit(ANN, "build 1 on each brown").unwrap();
    game.judge(&mut ()).unwrap();
    assert_eq!(game.missing(), BOB.into());
    let refused = game.submit(BOB, "mortgage Boardwalk").unwrap().faults;
    assert_eq!(refused.len(), 1);
    game.judge(&mut ()).unwrap();
    assert_eq!(game.rules().in_bank(game.state(), Building::House), 0);
}
