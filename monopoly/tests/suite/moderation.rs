//! A game that is run by hand.

use boardjudge_monopoly::kernel::Input;
use boardjudge_monopoly::kernel::record::{Correction, SubmitOptions};
use boardjudge_monopoly::*;
use serde_json::json;

use crate::{ANN, BOB, for_two};

fn edited(changes: &str) -> Record {
    let mut game = Record::new(&for_two().with_rules("opening_throw: false").unwrap());
    game.edit(&changes.split(';').collect::<Vec<_>>()).unwrap();
    game
}

#[test]
fn each_kind_of_rent_is_worked_out() {
    for (changes, chances, expected) in [
        (
            "deed Bob: Baltic",
            &["1+2"][..],
            "The deed says $4 with no building. It is not doubled, since Bob lacks Mediterranean Avenue.",
        ),
        (
            "deed Bob: brown",
            &["1+2"],
            "The deed says $4 with no building, and that is doubled because Bob has the whole group.",
        ),
        ("deed Bob: brown; buildings brown: hotel", &["1+2"], "The deed says $450 with a hotel."),
        (
            "deed Bob: utilities; move Ann: #5",
            &["3+4"],
            "Bob has 2 of the 2 utilities, for which the rent is 10 times the throw of 7.",
        ),
        (
            "deed Bob: Electric",
            &["3+4", "meter", "1+2"],
            "By the card, Bob gets 10 times the fresh throw of 3.",
        ),
        (
            "deed Bob: Reading, Pennsylvania Railroad",
            &["3+4", "express"],
            "Bob has 2 of the 4 railroads, for which the rent is $50. The card makes it 2 times that.",
        ),
    ] {
        let mut game = edited(changes);
        for chance in chances {
            game.throw(chance).unwrap();
        }
        let text = game.explain(None, Some("rent")).unwrap();
        assert_eq!(text.lines().last().unwrap().trim(), expected);
        assert_eq!(game.explain(Some(&format!("step {}", game.len())), Some("Bob")).unwrap(), text);
    }
}

#[test]
fn a_card_is_known_by_what_it_does_and_never_guessed() {
    let mut game = edited("cash Ann: 1500");
    game.throw("3+4").unwrap();
    let drawn = |words| {
        let mut game = game.clone();
        game.throw(words).map_err(|error| error.to_string())?;
        Ok::<_, String>(game.report(2..3))
    };
    for (words, effect) in [
        ("go to jail", "goes to jail"),
        ("Get out of jail free", "keep this"),
        ("Advance to Go", "lands on Go"),
        ("go to Boardwalk", "lands on Boardwalk"),
        ("go back 3 spaces", "lands on Income Tax"),
        ("nearest railroad", "lands on Pennsylvania Railroad"),
        ("nearest utility", "lands on Electric"),
        ("repairs", "a house"),
        ("pay $15", "pays the bank $15"),
        ("#15", "collects $150"),
    ] {
        assert!(drawn(words).unwrap().contains(effect), "{words}");
    }
    for words in ["jail", "railroad", "15", "go"] {
        assert!(drawn(words).unwrap_err().contains("fits several"), "{words}");
    }
}

#[test]
fn an_auction_that_was_held_aloud_is_entered_at_once() {
    for name in ["monopoly-us", "monopoly-course"] {
        let mut game =
            Game::new(&Edition::built_in(name).unwrap().with_players(["Ann", "Bob"]).unwrap());
        game.edit(&["turn Ann"]).unwrap();
        assert!(matches!(
            game.settle_auction(BOB, Money::new(45)),
            Err(AuctionError::NoAuction(_))
        ));
        loop {
            match game.question() {
                Question::Bid(_) | Question::SealedBids(_) => break,
                Question::Throw => game.throw("1+2").unwrap(),
                _ => game.play("").unwrap(),
            };
        }
        for winner in [ANN, BOB] {
            let mut game = game.clone();
            game.settle_auction(winner, Money::new(45)).unwrap();
            assert_eq!(
                (game.state().deeds(winner).len(), game.state().cash(winner)),
                (1, Money::new(1455)),
                "{name}"
            );
        }
    }
}

#[test]
fn a_jail_card_is_in_one_place_after_an_edit() {
    let mut game = edited("card Ann: Chance; card Bob: Chance");
    let cards = |game: &Record| {
        let deck =
            game.rules().decks().find(|&deck| game.rules().deck_name(deck) == "Chance").unwrap();
        let (unseen, known) = (game.state().unseen_cards(deck), game.state().known_cards(deck));
        [
            unseen.len(),
            known.len(),
            game.state().jail_cards(ANN).iter().count(),
            game.state().jail_cards(BOB).iter().count(),
        ]
    };
    assert_eq!(cards(&game), [15, 0, 0, 1]);
    game.edit(&["card bank: Chance"]).unwrap();
    assert_eq!(cards(&game), [15, 1, 0, 0]);
}

#[test]
fn edits_are_checked_together() {
    let game = edited(
        "cash Ann: +$1,000; cash Bob: 7; deed Bob: Baltic; mortgage Baltic; jail Bob; turn Bob",
    );
    assert_eq!((game.state().cash(ANN), game.state().cash(BOB)), (Money::new(2500), Money::new(7)));
    assert_eq!(game.rules().question(game.state()), Question::Jail);
    assert_eq!(game.rules().question(edited("jail Ann").state()), Question::Jail);

    for (change, expected) in [
        ("cash Bob: -8", "no possible sum"),
        ("cash Bob: - 5", "no possible sum"),
        ("cash Cy: 5", "no player is called"),
        ("buildings Baltic: 1", "has buildings and a mortgage"),
        ("buildings orange: 1", "the bank would have"),
        ("buildings Reading: 1", "cannot be built"),
        ("jail Ann now", "one word too many"),
        ("jail Ann: 4", "from 1 to 3"),
        ("deed Ann: #40", "off the board"),
        ("deed Ann: #2", "Community Chest, which is no property"),
        ("pot 5", "has no pot"),
        ("round 2", "counts no rounds"),
        ("doubles 3", "from 0 to 2"),
        ("shufle Chance", "such as `shuffle Chance`"),
        ("deck Chance: 1, 2", "leaves out #0, #3"),
        ("bottom Chance: 16", "from 0 to 15"),
        ("top Chance: 1, 1", "listed twice"),
        ("auction Baltic", "has an owner"),
        ("set stag: none", "unknown field `stag`"),
        ("set players.Ann.cash: 1.500", "could mark thousands"),
        ("set stage: buy", "does not suit"),
    ] {
        let error = game.clone().edit(&[change]).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

/// Each expected value is the position's key as `docs/monopoly.md` describes it.
#[test]
fn edits_reach_every_key_of_a_position() {
    let edition = Edition::us().with_players(["Ann", "Bob", "Cy"]).unwrap();
    let edition = edition.with_rules("free_parking: Pot(100), round_limit: 9").unwrap();
    let deck = "deck Chance: 15 14 13 12 11 10 9 8 6 5 4 3 2 1 0";
    for (changes, key, expected) in [
        ("deed Bob: #39 and #1; mortgage #39", "/players/Bob/mortgaged", json!(["Boardwalk"])),
        ("deed Bob: brown; buildings #3: 1", "/players/Bob/buildings", json!({"Baltic Avenue": 1})),
        ("move Bob to #39", "/players/Bob/at", json!(39)),
        ("jail Bob: 3", "/players/Bob/jail", json!(3)),
        ("passed Go: Ann, Bob; lapped Ann: no", "/players/Bob/lapped", json!(true)),
        ("lapped Ann; lapped Ann: no", "/players/Ann/lapped", json!(null)),
        ("Bob passed Go", "/players/Bob/lapped", json!(true)),
        ("Bob: cash -5", "/players/Bob/cash", json!(1495)),
        ("deed Bob: brown; hotels on brown", "/players/Bob/buildings/Baltic Avenue", json!(5)),
        ("skip Bob", "/players/Bob/loses_turn", json!(true)),
        ("skip Ann", "/mover", json!("Bob")),
        ("skip Bob; turn Bob", "/mover", json!("Bob")),
        (
            "deed Ann: brown; buildings brown: 2; card Ann: Chance; bankrupt Ann",
            "/mover",
            json!("Bob"),
        ),
        ("bankrupt Bob; bankrupt Cy", "/stage/over/winners", json!([0])),
        ("bankrupt Bob; bankrupt Bob: no", "/players/Bob/bankrupt", json!(null)),
        ("pot: +50", "/pot", json!(150)),
        ("bottom Chance: 3, #1", "/decks/Chance/known", json!([3, 1])),
        ("bottom Chance: 3, 1; top Chance: 3", "/decks/Chance/known", json!([1])),
        ("bottom Chance: 3; bottom Community: 3; shuffle Chance", "/decks/Chance/known", json!([])),
        ("bottom Community: 3; shuffle Chance", "/decks/Community Chest/known", json!([3])),
        ("card Bob: Chance; shuffle", "/decks/Chance/unseen/7", json!(8)),
        (&format!("card Bob: Chance; {deck}; top Chance: 0"), "/decks/Chance/known/1", json!(15)),
        ("turn 13", "/turns", json!(12)),
        ("turns 13", "/turns", json!(13)),
        ("round 4", "/rounds", json!(3)),
        ("turn Cy", "/starter", json!("Cy")),
        ("turn Cy; starter Bob", "/starter", json!("Bob")),
        (
            "doubles 2; turn Bob; dice 3 + 3; again",
            "/dice",
            json!({"throw": "3+3", "doubles": 2, "again": true}),
        ),
        ("auction #39, Baltic", "/for_sale", json!([39])),
        ("set for_sale: [3]", "/auction/lot/deed", json!(3)),
        ("move Ann: Baltic; set stage: buy", "/stage", json!("buy")),
        ("set players.bob.deals: 25; set dice.draws: 1", "/players/Bob/deals", json!(25)),
        (r#"set offer: [0, {"to": 1, "give": {"cash": 5}, "take": {}}]"#, "/offer/1/to", json!(1)),
        (
            "lapped Bob; set players.Bob.lapped: none; set offer: none",
            "/players/Bob/lapped",
            json!(null),
        ),
    ] {
        let mut game = Record::starting_from(&edition, crate::position(&edition, "{}"));
        game.edit(&changes.split(';').collect::<Vec<_>>()).unwrap();
        let saved = Record::from_json(&game.to_json()).unwrap();
        let position = json!(edition.setup(saved.state()));
        assert_eq!(position.pointer(key).unwrap_or(&json!(null)), &expected, "{changes}");
    }
}

#[test]
fn a_debt_can_be_lowered_and_an_auction_called_off() {
    let mut game = edited("deed Bob: brown; buildings brown: hotel; cash Ann: 100; deed Ann: #39");
    game.throw("1+2").unwrap();
    game.edit(&["debt 60"]).unwrap();
    assert_eq!([ANN, BOB].map(|player| game.state().cash(player).whole()), [40, 1560]);
    game.edit(&["auction Reading"]).unwrap();
    game.edit(&["auction none"]).unwrap();
    assert_eq!(game.rules().question(game.state()), Question::Throw);
}

#[test]
fn dice_are_taken_as_they_are_called_out_but_never_as_a_total() {
    for (text, expected) in [
        ("3-4", "3+4"),
        ("3 and 4", "3+4"),
        ("three & four", "3+4"),
        ("double 5", "5+5"),
        ("double sixes", "6+6"),
    ] {
        let mut game = edited("free Ann");
        game.throw(text).unwrap();
        assert!(game.report(1..2).contains(&format!("throws {expected}")), "{text}");
    }
    for text in ["7", "double", "double 7", "double 2 3", "-3 4"] {
        assert!(edited("free Ann").throw(text).is_err(), "{text}");
    }
}

#[test]
fn an_order_may_be_told_of_a_player() {
    let mut game = Game::from(edited("free Ann"));
    game.throw("1+2").unwrap();
    for order in ["Ann declines", "Ann bids 5", "Bob bid $10", "ann passes"] {
        game.play(order).unwrap();
    }
    assert_eq!(game.position().cash(BOB), Money::new(1490));
}

#[test]
fn deals_add_up_and_only_a_legal_answer_replaces_another() {
    let mut game = edited("deed Ann: Boardwalk; cash Ann: 10");
    game.throw("1+2").unwrap();
    for text in ["mortgage Boardwalk", "decline", "buy", "bid 5"] {
        game.submit(ANN, text).unwrap();
    }
    assert_eq!(
        game.pending_orders(ANN),
        [Order::Mortgage(game.rules().square("Boardwalk").unwrap().into()), Order::Buy]
    );
    assert_eq!(game.submit(BOB, "Ann: decline").unwrap().foreign_orders, 1);
    game.judge(&mut ()).unwrap();
    assert_eq!(game.state().cash(ANN), Money::new(150));
}

#[test]
fn every_turn_can_be_explained_and_an_empty_amendment_changes_nothing() {
    for (edition, seed) in
        Edition::built_ins().map(|edition| edition.with_player_count(2).unwrap()).zip(0..)
    {
        let mut game = Record::new(&edition);
        Runner::new(&edition).max_turns(60).play_recorded(
            &mut game,
            &mut [Greedy::default(), Greedy::default()],
            seed,
            &mut (),
        );
        let step = (0..).find(|&step| game.orders_at(step).is_some()).unwrap();
        let amended = game
            .amend(
                Some(&format!("step {}", step + 1)),
                &[Correction::Orders("", SubmitOptions::default())],
                [],
            )
            .unwrap();
        assert_eq!(
            (amended.record.state(), amended.record.len(), amended.notes, amended.stop),
            (game.state(), game.len(), vec![], None)
        );
        assert!(
            (1..=game.state().turns())
                .all(|turn| game.explain(Some(&turn.to_string()), None).is_ok())
        );
    }
}

#[test]
fn of_squares_with_one_name_the_bus_goes_to_the_one_in_reach() {
    let edition =
        Edition::built_in("monopoly-speed-die").unwrap().with_players(["Ann", "Bob"]).unwrap();
    let mut game = Record::starting_from(
        &edition,
        crate::position(&edition, r#"{"players": {"Ann": {"at": 20, "lapped": true}}}"#),
    );
    game.throw("2+5+bus").unwrap();
    game.submit(ANN, "move to Chance").unwrap();
    game.judge(&mut ()).unwrap();
    assert_eq!(game.state().square(ANN).index(), 22);
}

#[test]
fn a_sale_that_lacks_houses_is_told_how_far_to_go() {
    let mut game = edited(
        "deed Ann: orange, red, yellow, brown; buildings red: 4; buildings yellow: 4; buildings Baltic: 2; buildings Mediterranean: 1; buildings orange: hotel",
    );
    let fault = game.submit(ANN, "sell 3 on each orange").unwrap().faults.remove(0).diagnostic;
    assert_eq!(
        fault.suggestion,
        "sell further down, as with `sell 4 St. James Place, 3 Tennessee Avenue, 3 New York Avenue`"
    );
}

/// Two players who buy nothing, so that the game lasts.
fn long_game(turns: u32) -> Record {
    let mut game = Record::new(&for_two().with_rules("auctions: Never, cash: 100000").unwrap());
    let rng = &mut Rng::seeded(5);
    while game.state().turns() < turns {
        match kernel::Rules::sample_chance(game.rules(), game.state(), rng) {
            Some(chance) => _ = game.play(Input::Chance(chance)).unwrap(),
            None => game.judge(&mut ()).unwrap(),
        }
    }
    game
}

/// Work is counted in bytes allocated, which unlike time is the same on every run.
#[test]
fn the_work_of_telling_a_game_grows_no_faster_than_the_game() {
    let games = [long_game(500), long_game(4000)];
    let growth = |task: fn(&Record)| {
        let [short, long] =
            games.each_ref().map(|game| allocation_counter::measure(|| task(game)).bytes_total);
        long as f64 / short as f64
    };
    let export = growth(|game| drop((game.scores(), game.report(0..game.len()))));
    // Nobody has traded, so every turn is searched.
    let search = growth(|game| assert!(game.explain(None, Some("trades")).is_err()));
    let file = growth(|game| drop(Record::from_json(&game.to_json()).unwrap()));
    assert!([export, search, file].iter().all(|&it| it < 10.0), "{export}, {search}, {file}");
    let first_steps = growth(|game| drop(game.report(0..20)));
    assert!(first_steps < 1.1, "{first_steps}");
}
