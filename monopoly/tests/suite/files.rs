//! Game files, and the records behind them.

use std::fs;

use boardjudge_monopoly::kernel::Input;
use boardjudge_monopoly::kernel::record::{Correction, game_of};
use boardjudge_monopoly::*;
use serde_json::{Value, json};

use crate::{ANN, BOB, for_two};

fn throw(text: &str) -> Input<Edition> {
    Input::Chance(Chance::Throw(text.parse().unwrap()))
}

fn short_game() -> Record {
    let mut game = Record::new(&for_two().with_rules("opening_throw: false").unwrap());
    game.metadata_mut().insert("club".into(), json!({ "night": "Tuesday", "fee": null }));
    game.play(throw("1+2")).unwrap();
    game.submit(ANN, "bid 5; I buy it; frobnicate").unwrap();
    game.judge(&mut ()).unwrap();
    game.say("Bob", vec!["Ann".into()], "Sell me \"that\"?");
    game.play(throw("1+2")).unwrap();
    game.submit(BOB, "offer Ann $70 for Baltic").unwrap();
    game
}

#[test]
fn a_file_holds_orders_as_typed_and_understood_with_results_messages_and_notes() {
    let text = short_game().to_json();
    insta::assert_snapshot!(text[..text.find(" \"variant_files\"").unwrap()]);
    let mut game = Record::from_json(&text).unwrap();
    assert_eq!((game.to_json(), game.upheld().count()), (text, 0));
    game.judge(&mut ()).unwrap();
    assert_eq!(game.rules().prompt(game.state()), "Bob offers Ann $70 for Baltic Avenue");
}

#[test]
fn whole_games_of_every_edition_come_back_from_their_files() {
    for edition in Edition::built_ins().map(|edition| edition.with_player_count(2).unwrap()) {
        let (mut game, mut agents): (_, [Box<dyn Agent<_>>; 2]) =
            (Record::new(&edition), [Box::new(Random), Box::new(Greedy::default())]);
        Runner::new(&edition).max_turns(100).play_recorded(&mut game, &mut agents, 5, &mut ());
        let text = game.to_json();
        let loaded = Record::from_json(&text.replace('\n', "\r\n")).unwrap();
        assert_eq!(
            (loaded.state(), loaded.upheld().count(), loaded.to_json()),
            (game.state(), 0, text)
        );
    }
}

#[test]
fn a_result_that_this_release_would_not_give_stands_and_is_named() {
    let text = short_game().to_json().replace("1496", "1490");
    let game = Record::from_json(&text).unwrap();
    assert_eq!(game.upheld().collect::<Vec<_>>(), [2]);
    assert_eq!((game.state().cash(BOB), game.to_json()), (Money::new(1490), text));
}

#[test]
fn a_damaged_file_is_refused_with_the_place() {
    let error = |change: fn(&mut Value)| {
        let mut file: Value = short_game().to_json().parse().unwrap();
        change(&mut file);
        Record::from_json(&file.to_string()).unwrap_err().to_string()
    };
    assert_eq!(
        error(|file| file["boardjudge"] = 3.into()),
        "this game file has format 3, and this release reads formats 1 and 2; use a later release"
    );
    assert_eq!(
        error(|file| file["game"] = "chess".into()),
        "this is a game of \"chess\", not of monopoly"
    );
    assert_eq!(
        error(|file| file["steps"][0]["result"]["players"]["Ann"]["at"] = 40.into()),
        "step 1 (turn 1, throw): for Ann, square 40 is off the board"
    );
    assert_eq!(
        error(|file| file["steps"][0]["edit"] = json!([])),
        "step 1 (turn 1, throw): a step needs exactly one of `orders`, `chance`, `resigns`, `taken_over`, `edit` and `ends`"
    );
    assert_eq!(
        error(|file| file["pending"]["Cy"] = json!(["buy"])),
        "`pending`: no player is called \"Cy\""
    );
    assert!(
        error(|file| file["variant_files"] = json!([])).starts_with("the stored variant: line 1")
    );
}

#[test]
fn whatever_can_be_saved_can_be_loaded() {
    let changed = std::iter::successors(Some(Edition::us()), |it| it.with_rules("cash: 900").ok());
    let mut game = Record::new(&changed.take(100).last().unwrap());
    let stranger = Player::new(7);
    assert_eq!(game.resign(stranger).unwrap_err().to_string(), "no player has seat 7");
    assert!(game.submit(stranger, "").is_err());
    assert_eq!(Record::from_json(&game.to_json()).unwrap().state(), game.state());
}

#[test]
fn a_file_that_spells_a_position_its_own_way_can_be_played_on() {
    let mut game = Record::new(&Edition::us().with_rules("opening_throw: false").unwrap());
    game.throw("1+2").unwrap();
    game.judge(&mut ()).unwrap();
    let mut file: Value = game.to_json().parse().unwrap();
    file["start"]["players"]["P2"]["bankrupt"] = json!(false);
    let mut game = Record::from_json(&file.to_string()).unwrap();
    for step in [2, 1] {
        game = game.fork(step);
        game.edit(&["cash P1: 7"]).unwrap();
        let file: Value = game.to_json().parse().unwrap();
        assert_eq!(file["steps"][step]["result"]["players"]["P2"], json!({ "bankrupt": null }));
        assert_eq!(Record::from_json(&game.to_json()).unwrap().state(), game.state());
    }
}

#[test]
fn an_amended_throw_drops_the_purchase_and_keeps_the_next_throw() {
    let without_the_offer = short_game().fork(3);
    let amended =
        without_the_offer.amend(Some("step 1"), &[Correction::Chance("4+6")], []).unwrap();
    assert_eq!(
        amended.notes[0],
        "There is no longer any turn 1, purchase, so what was given for it is dropped."
    );
    assert_eq!(amended.stop, None);
    assert_eq!(for_two().prompt(amended.record.state()), "Bob may buy Baltic Avenue for $60");
}

#[test]
fn files_of_format_1_open_whole_and_are_saved_again_unchanged() {
    let mut count = 0;
    for folder in ["", "tournament-monopoly"] {
        for entry in fs::read_dir(format!("../testdata/format-1/{folder}")).unwrap() {
            let path = entry.unwrap().path();
            let text = fs::read_to_string(&path).unwrap_or_default();
            if game_of(&text).is_ok_and(|game| game == "monopoly") {
                let game = Game::from_json(&text).unwrap();
                if path.ends_with("monopoly-rulings.json") {
                    // Names lose their control characters, except in what has been played.
                    let mut expected: Value = text.parse().unwrap();
                    expected["variant"] = json!("Lanes[2J");
                    expected["rules"]["players"][3] = json!("Di");
                    assert_eq!(game.to_json().parse::<Value>().unwrap(), expected);
                    assert_eq!(game.upheld().count(), 3);
                } else {
                    assert_eq!(game.upheld().count(), 0, "{path:?}");
                    assert!(game.to_json() == text, "{path:?} is saved differently");
                }
                count += 1;
            }
        }
    }
    assert_eq!(count, 6);
}
