//! [`Game`], as a banker at a table uses it.

use boardjudge_monopoly::*;

use crate::{ANN, BOB, for_two};

/// Ann has landed on Baltic Avenue, and may buy it for $60.
fn on_baltic(edition: &Edition) -> Game {
    let mut game = Game::new(&edition.with_rules("opening_throw: false").unwrap());
    game.throw("1+2").unwrap();
    game
}

#[test]
fn throws_and_orders_are_reported_in_words_and_as_events() {
    let mut game = on_baltic(&for_two());
    let purchase = game.play("buy").unwrap();
    assert!(purchase.to_string().contains("buys Baltic Avenue for $60"), "{purchase}");

    let rent = game.throw("1+2").unwrap();
    assert!(rent.to_string().contains("Bob") && !rent.to_string().contains("buys"), "{rent}");
    assert!(rent.events().iter().eq(game.step(2).unwrap().events().events()));
    let cash = [ANN, BOB].map(|player| game.position().cash(player));
    assert_eq!(cash, [Money::new(1444), Money::new(1496)]);
}

#[test]
fn what_is_not_due_or_not_legal_changes_nothing() {
    let mut game = on_baltic(&for_two());
    let before = game.to_json();
    assert!(
        matches!(game.play("buy; frobnicate"), Err(RecordError::Rejected(order)) if order.text == "frobnicate")
    );
    assert!(matches!(game.play("Bob: buy"), Err(RecordError::Rejected(_))));
    let words = "no throw or draw is due: Ann may buy Baltic Avenue for $60";
    assert_eq!(game.throw("1+2").unwrap_err(), RecordError::NoChanceIsDue(Some(words.into())));
    assert_eq!(game.throw_by_seed(1).unwrap_err(), RecordError::NoChanceIsDue(None));
    assert_eq!(game.to_json(), before);
}

#[test]
fn players_deal_one_at_a_time() {
    let mut game = Game::new(&for_two().with_rules("opening_throw: false").unwrap());
    game.edit(&["deed Ann: Baltic", "deed Bob: Boardwalk"]).unwrap();
    let error = game.play("Ann: mortgage Baltic; Bob: mortgage Boardwalk").unwrap_err();
    assert_eq!(error, RecordError::SeveralDeals);
}

#[test]
fn a_saved_game_can_be_undone_and_a_seed_brings_the_same_throw_again() {
    let mut game = on_baltic(&for_two());
    game.play("buy").unwrap();
    let throw = game.throw_by_seed(7).unwrap();

    let mut loaded = Game::from_json(&game.to_json()).unwrap();
    loaded.undo().unwrap();
    assert_eq!(loaded.throw_by_seed(7).unwrap().events(), throw.events());
    assert_eq!(loaded.position(), game.position());

    loaded.undo().unwrap();
    loaded.undo().unwrap();
    assert_eq!(loaded.pending_orders(ANN), [Order::Buy]);
    loaded.undo().unwrap();
    assert_eq!(loaded.undo(), Err(RecordError::NothingToUndo));
}

#[test]
fn a_game_that_is_won_takes_no_more_throws_or_orders() {
    let mut game = on_baltic(&for_two());
    game.resign(ANN).unwrap();
    let over = RecordError::GameOver { verdict: "Bob has won".into() };
    assert_eq!(game.throw("1+2").unwrap_err(), over);
    assert_eq!(game.throw_by_seed(1).unwrap_err(), over);
    assert_eq!(game.play("").unwrap_err(), over);
}

fn free_for_all() -> Game {
    let edition = Edition::us().with_players(["Ann", "Bob", "Cy"]).unwrap();
    let mut game = on_baltic(&edition.with_rules("auctions: FreeForAll").unwrap());
    game.play("decline").unwrap();
    game
}

#[test]
fn a_free_for_all_takes_bids_and_passes_out_of_turn() {
    let cy = Player::new(2);
    for (lines, winner, price) in [
        (&["Cy: bid 10", "Bob: pass", "Ann: pass"][..], cy, 10),
        (
            &["Bob: pass", "Cy: bid 10", "Bob: bid 12", "Bob: bid 15", "Ann: pass; Cy: pass"],
            BOB,
            15,
        ),
        (&["Cy: bid 30; Ann: pass; Bob: bid 20", "Cy: pass", "Bob: pass", "Bob: pass", ""], cy, 30),
        (&["Cy: bid 20; Bob: bid 20", "", ""], BOB, 20),
    ] {
        let mut game = free_for_all();
        for line in lines {
            assert!(matches!(game.question(), Question::Bid(_)), "{lines:?} at {line:?}");
            game.play(line).unwrap();
        }
        assert_eq!(game.position().cash(winner), Money::new(1500 - price), "{lines:?}");
        assert_eq!(Game::from_json(&game.to_json()).unwrap().position(), game.position());
    }
    assert!(free_for_all().play("Cy: bid 9").is_err());
}

#[test]
fn a_free_for_all_can_be_sold_to_one_who_has_passed_or_leads() {
    for winner in [ANN, BOB] {
        let mut game = free_for_all();
        game.play("Ann: bid 10").unwrap();
        game.play("Bob: pass").unwrap();
        game.submit(Player::new(2), "bid 500").unwrap();
        game.settle_auction(winner, Money::new(70)).unwrap();
        assert_eq!(game.position().cash(winner), Money::new(1430));
    }
}

#[test]
fn a_property_goes_unsold_only_if_nobody_has_bid() {
    for rules in ["auctions: Open", "auctions: FreeForAll", "auctions: Never"] {
        let mut game = on_baltic(&crate::for_two().with_rules(rules).unwrap());
        game.leave_unsold().unwrap();
        assert_eq!((game.position().owned(), game.position().mover()), (Squares::NONE, BOB));
    }
    let mut game = free_for_all();
    game.play("Bob: bid 10").unwrap();
    assert_eq!(game.leave_unsold().unwrap_err(), AuctionError::HasBid("Bob".into()));
    let mut game = on_baltic(&crate::for_two().with_rules("auctions: Sealed").unwrap());
    assert_eq!(game.leave_unsold().unwrap_err(), AuctionError::AlwaysSold);
}

#[test]
fn a_brief_log_says_why_a_landing_is_free_and_that_an_offer_failed() {
    for (rules, edits, chances, expected) in [
        ("", "deed Bob: Baltic; mortgage Baltic", "1+2", "as Baltic Avenue is mortgaged"),
        ("rent_in_jail: false", "deed Bob: Baltic; jail Bob", "1+2", "as Bob is in jail"),
        ("", "deed Ann: Baltic", "1+2", "as Baltic Avenue is Ann's own"),
        (
            "buy_on_first_lap: false",
            "free Ann",
            "1+2",
            "cannot buy Baltic Avenue before passing Go",
        ),
        ("", "free Ann", "3+4; repairs", "Ann has no buildings to pay for"),
        (
            "",
            "deed Bob: Baltic",
            "offer Bob: 5 for Baltic; reject",
            "offer of $5 for Baltic Avenue",
        ),
    ] {
        let mut game = Game::new(&crate::for_two().with_rules(rules).unwrap());
        game.edit(&edits.split(';').chain(["turn Ann"]).collect::<Vec<_>>()).unwrap();
        for text in chances.split(';') {
            game.throw(text).or_else(|_| game.play(text)).unwrap();
        }
        let mut log = Log::new(game.edition(), Verbosity::Brief);
        game.replay(0..game.len(), &mut log);
        let text = log.take();
        assert!(text.contains(expected), "{text}");
    }
}

#[test]
fn an_auction_is_settled_only_as_it_could_have_ended() {
    let mut game = on_baltic(&Edition::us().with_players(["Ann", "Bob", "Cy"]).unwrap());
    let cy = Player::new(2);
    for order in ["decline", "Ann: pass", "Bob: bid 10"] {
        game.play(order).unwrap();
    }
    let before = game.to_json();
    let mut error = |winner, price| game.settle_auction(winner, Money::new(price)).unwrap_err();
    assert_eq!(error(ANN, 20), AuctionError::NoBidder("Ann".into()));
    assert_eq!(error(BOB, 20), AuctionError::OtherPrice("Bob".into()));
    assert!(matches!(error(cy, 10), AuctionError::Record(RecordError::Rejected(_))));
    assert_eq!(game.to_json(), before);

    for (winner, price) in [(BOB, 10), (cy, 25)] {
        let mut game = game.clone();
        let report = game.settle_auction(winner, Money::new(price)).unwrap();
        assert!(report.to_string().contains("Baltic Avenue"), "{report}");
        assert_eq!(game.position().cash(winner), Money::new(1500 - price));
        assert_eq!((game.position().deeds(winner).len(), game.question()), (1, Question::Throw));
    }
}
