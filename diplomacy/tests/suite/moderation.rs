//! A game that is run by hand.

use boardjudge_diplomacy::formats::SavedGame;
use boardjudge_diplomacy::kernel::record::{Correction, EndedBy, SubmitOptions};
use boardjudge_diplomacy::kernel::{Input, Rng, Rules, Seats};
use boardjudge_diplomacy::{formats::to_saved_game, *};
use proptest::prelude::*;

use crate::seeded;

fn edited(changes: &str) -> Record {
    let mut game = Record::new(&Variant::classical());
    game.edit(&changes.split(';').collect::<Vec<_>>()).unwrap();
    game
}

fn play(game: &mut Record, orders: &str) {
    game.submit_all(orders, SubmitOptions::default()).unwrap();
    game.judge(&mut ()).unwrap();
}

fn advice(changes: &str, orders: &str) -> Vec<String> {
    let mut game = edited(changes);
    let france = game.rules().power("France").unwrap();
    assert_eq!(game.submit(france, orders).unwrap().faults, []);
    game.advice(france)
}

#[test]
fn advice_names_only_what_no_other_power_can_mend() {
    let board = "clear; add France: A Bre, F Eng, A Pic, F Mao; add England: F Nth, A Bel";
    assert_eq!(advice(board, "Bre - Lon; Eng C Bel - Lon; Pic S Bel; Mao S Eng"), [""; 0]);
    assert_eq!(advice(board, "Bre - Edi; Eng C Bre - Edi; Pic S Nth - Bel; Mao H"), [""; 0]);
    assert_eq!(
        advice(board, "Pic S Bre; Eng H; Mao H"),
        ["No order yet, and so a hold, for A BRE."]
    );
    assert_eq!(
        advice(board, "Bre - Wal; Eng C Bre - Lon; Pic S Bre; Mao H"),
        [
            "A PIC S A BRE does not match what A BRE does: its order is A BRE - WAL VIA.",
            "F ENG C A BRE - LON does not match what A BRE does: its order is A BRE - WAL VIA."
        ]
    );
    assert_eq!(advice("remove Par, Mar; phase W1901A", "build A Par"), ["1 build left, in MAR."]);
    assert_eq!(
        advice("add France: A Boh; phase W1901A", ""),
        ["1 removal still owed, or else the rules take A BOH."]
    );
}

#[test]
fn chains_of_causes() {
    let explained = |changes, orders, subject| {
        let mut game = edited(changes);
        play(&mut game, orders);
        game.explain(None, Some(subject)).unwrap()
    };
    let pandin = explained(
        "clear; add England: F Lon, F Wal; add France: A Bre, F Eng; add Germany: F Nth, F Bel",
        "Lon S Wal - Eng; Wal - Eng; Bre - Lon; Eng C Bre - Lon; Nth S Bel - Eng; Bel - Eng",
        "A Bre - Lon",
    );
    let cut = explained(
        "add France: A Bur, A Ruh; add Germany: A Hol",
        "Bur - Mun; Ruh S Bur - Mun; Hol - Ruh; Mun - Mars",
        "Burgundy",
    );
    let destroyed = explained(
        "clear; add France: F Por; add England: F Mao, F Spa/nc",
        "Mao - Por; Spa S Mao - Por",
        "France",
    );
    let removed = explained("add France: A Boh; phase W1901A", "", "Boh");
    insta::assert_snapshot!([pandin, cut, destroyed, removed].join("\n"));
}

#[test]
fn all_chains_at_once_are_those_of_each_unit() {
    let variant = boardjudge_diplomacy::Variant::classical();
    let orders = "France: A Bur - Mun; A Ruh S A Bur - Mun; A Kie S A Bur - Mun; A Pic - Bel
        Germany: A Hol - Ruh; A Mun - Mars; A Bel - Pic; A Ber S A Mun
        Italy: A Tyr S A Bur - Mun; F Nap - Ion; F Nap - Rom";
    let report = crate::puzzle(&variant, orders);
    let chains = report.chains();
    assert_eq!(chains.len(), report.before().units().count());
    for (unit, chain) in chains {
        assert_eq!(chain.text, report.explain(Some(unit)).split_once("\n\n").unwrap().1);
        assert_eq!(chain.causes, report.causes(unit));
    }
}

#[test]
fn an_amendment_stops_at_a_new_retreat_and_drops_one_that_is_gone() {
    let mut game = edited("add Germany: A Bur");
    play(&mut game, "Par - Bur");
    play(&mut game, "Bre - Mao; Bur - Bel");
    let support = [Correction::Orders("Mar S Par - Bur", SubmitOptions::default())];
    let stopped = game.amend(Some("S1901M"), &support, []).unwrap();
    assert_eq!(stopped.stop, Some((2, RecordError::NeverPlayed("S1901R".into()))));
    assert_eq!(stopped.stop.unwrap().1.to_string(), "S1901R now comes first, and was never played");

    let mut amended = game.amend(Some("S1901M"), &support, [""]).unwrap();
    assert!(
        amended.stop.is_none()
            && amended.notes[1].contains("\"Bur - Bel\" from GERMANY is no longer legal")
    );
    assert!(amended.changes.position.old.contains(&"GERMANY owns BEL".into()));
    let back = amended
        .record
        .amend(Some("S1901M"), &[Correction::Withdrawal(None, "Marseilles")], [])
        .unwrap();
    assert_eq!(
        (back.record.state(), &*back.notes[0]),
        (game.state(), "There is no longer any S1901R, so what was given for it is dropped.")
    );

    amended.record.restore_branch(0).unwrap();
    assert_eq!(amended.record.state(), game.state());
}

#[test]
fn an_amendment_goes_on_with_the_orders_for_a_new_retreat() {
    let mut game = edited("add Germany: A Bur");
    play(&mut game, "Par - Bur");
    play(&mut game, "Bre - Mao");
    let amended = game
        .amend(
            Some("S1901M"),
            &[Correction::Orders("Mar S Par - Bur", SubmitOptions::default())],
            ["Bur - Bel"],
        )
        .unwrap();
    assert!(
        amended.stop.is_none() && amended.changes.position.new.contains(&"GERMANY owns BEL".into())
    );
}

#[test]
fn the_words_around_orders_do_no_harm() {
    let mut game = Record::new(&Variant::classical());
    let france = game.rules().power("France").unwrap();
    for subject in ["My orders for Fall 1901:", "Subject: France F1901 orders"] {
        assert!(
            game.submit(france, &format!("{subject}\nPar - Bur"))
                .unwrap_err()
                .to_string()
                .contains("are for Fall 1901")
        );
    }
    game.submit(france, "My orders for Spring 1901:\nPar - Bur\nPS tell nobody\n> Mar - Pie")
        .unwrap();
    assert_eq!(game.pending_orders(france).len(), 1);

    let afresh = SubmitOptions { only: Some(france), replace: true };
    game.submit_all("Thanks, and tell nobody", afresh).unwrap();
    game.edit(&["phase F1901M"]).and_then(|()| game.undo_to(0)).unwrap();
    game.judge(&mut ()).unwrap();
    assert!(
        game.report(0..1).contains("A PAR - BUR")
            && !game.report(0..game.len()).contains("nobody")
            && game.to_json().contains("nobody")
    );
}

#[test]
fn a_what_if_leaves_another_judges_ruling_out_of_it() {
    let mut game = Record::new(&Variant::classical());
    play(&mut game, "Par - Bur");
    game.uphold(edited("phase F1901M").state().clone());
    let changes =
        game.what_if(None, &[Correction::Orders("Mos H", SubmitOptions::default())]).unwrap();
    assert_eq!(changes.to_string(), "Outcomes: no change\nPosition: no change\n");
}

#[test]
fn an_impossible_edit_changes_nothing() {
    let mut game = Record::new(&Variant::classical());
    for (change, expected) in [
        ("add France: F Bur", "F BUR is impossible"),
        ("add Italy: A Par", "both in Paris"),
        ("add France: *A Bur", "only a retreat phase"),
        ("remove Bur", "there is no unit in Burgundy"),
        ("centre France: Bur", "no supply centre"),
        ("centre Frnce: Bel", "no power is called"),
        ("phase U1901M", "Classical has no Summer"),
        ("move Par", "this is no edit"),
    ] {
        let error = game.edit(&["remove Lon", change]).unwrap_err().to_string();
        assert!(error.contains(expected) && game.is_empty(), "{error}");
    }
}

#[test]
fn the_last_year_ends_when_its_centres_are_counted() {
    for (name, year, phases) in [("classical", 1901, 2), ("hundred", 1430, 2), ("hundred", 1440, 4)]
    {
        let mut game = Record::new(&Variant::built_in(name).unwrap());
        game.set_limit(Some(year));
        let played = std::iter::from_fn(|| {
            (game.judge(&mut ()).ok()).map(|()| game.state_at(game.len() - 1).phase().kind())
        });
        assert_eq!(played.filter(|&kind| kind == PhaseKind::Movement).count(), phases);
        assert_eq!(game.end().unwrap().by, EndedBy::Limit);
    }
}

#[test]
fn a_saved_game_keeps_its_messages_orders_and_end() {
    let mut game = Record::new(&Variant::built_in("France vs Austria").unwrap());
    game.say("FRANCE", vec!["AUSTRIA".into()], "Peace?").time = Some(17);
    play(&mut game, "Par - Bur");
    game.say("AUSTRIA", vec![], "Never.").time = Some(18);
    game.submit_all("Bur - Mun", SubmitOptions::default()).unwrap();
    let through = |game: &Record, revealed| {
        SavedGame::from_json(&to_saved_game(game, revealed).to_string())
            .unwrap()
            .to_record(game.rules())
            .unwrap()
    };

    let (back, france) =
        (through(&game, game.rules().players()), game.rules().power("France").unwrap());
    assert_eq!(
        (back.state(), back.messages(), back.pending_orders(france)),
        (game.state(), game.messages(), game.pending_orders(france))
    );
    assert_eq!(through(&game, Seats::NONE).pending(france), None);
    game.agree(game.survivors()).unwrap();
    assert_eq!(through(&game, Seats::NONE).end(), game.end());
}

/// Random orders for a position, typed and as a text.
fn random_orders(variant: &Variant, position: &Position, rng: &mut Rng) -> (Orders, String) {
    let mut orders = Orders::new();
    variant.order_generator().sample(position, position.powers_to_order(), rng, &mut orders);
    let mut lines = Vec::new();
    for (power, &order) in orders.iter() {
        lines.push(format!("{}: {}", variant.power_name(power), variant.map().write_order(order)));
    }
    (orders, lines.join("\n"))
}

/// Every position of a game and of its branches.
fn kept_positions(game: &Record) -> Vec<Position> {
    let mut games = vec![game.clone()];
    for index in 0..game.branches().len() {
        games.push_mut(game.clone()).restore_branch(index).unwrap();
    }
    games.iter().flat_map(|game| (0..=game.len()).map(|step| game.state_at(step).clone())).collect()
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn whatever_is_undone_or_amended_can_be_brought_back(seed: u64, moves in prop::collection::vec(0..6, 1..25)) {
        let variant = Variant::built_in("France vs Austria").unwrap();
        let mut game = Record::new(&variant);
        let mut rng = Rng::seeded(seed);
        let mut seen = vec![game.state().clone()];
        for choice in moves {
            let step = rng.below(game.len() + 1);
            let position = game.state_at(if choice < 3 { game.len() } else { step });
            let (orders, text) = random_orders(&variant, position, &mut rng);
            match choice {
                0..3 => _ = game.play(Input::orders(&variant, &orders)).unwrap(),
                3 if step < game.len() => game.undo_to(step).unwrap(),
                4 if step < game.len() => {
                    let correction = Correction::Orders(&text, SubmitOptions { only: None, replace: true });
                    let fillers = std::iter::repeat_n("", step % 2 * 99);
                    game = game.amend(Some(&game.phase_at(step)), &[correction], fillers).unwrap().record;
                }
                5 if !game.branches().is_empty() => game.restore_branch(step % game.branches().len()).unwrap(),
                _ => {}
            }
            seen.push(game.state().clone());
            let text = game.to_json();
            game = Record::from_json(&text).unwrap();
            prop_assert_eq!((game.to_json(), game.upheld().count()), (text, 0));
        }
        let kept = kept_positions(&game);
        prop_assert!(seen.iter().all(|state| kept.contains(state)));
    }

    #[test]
    fn every_order_is_explained_once_and_no_retreat_is_closed_without_a_cause(seed: u64) {
        let variant = Variant::classical();
        let mut agents = [(); 7].map(|()| Greedy::default());
        let mut game = Record::new(&variant);
        Runner::new(&variant).max_turns(25).play_recorded(&mut game, &mut agents, seed, &mut ());
        for report in (0..game.len()).filter_map(|step| Report::of(&game, step)) {
            let text = report.explain(None);
            prop_assert!(!text.contains("forbids") && !text.contains("between ."));
            let orders = report.rulings().iter().filter_map(|ruling| ruling.order.as_ref());
            for order in orders.filter(|order| *order != "WAIVE") {
                prop_assert_eq!(text.matches(&format!(": {order} [")).count(), 1);
            }
        }
    }
}
