//! Records, validation and the laws, on a game that is small enough to follow by hand.

mod tally;

use std::sync::Arc;

use boardjudge_kernel::record::{Amended, Correction, FileError, RecordError, SubmitOptions};
use boardjudge_kernel::{Input, Judge, Record, Rules, Seat, Seats, Submissions, Turn, laws};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use tally::{Count, Flaw, Tally};

const ANN: Seat = Seat::new(0);
const BOB: Seat = Seat::new(1);

fn add(amounts: &[u32]) -> Input<Tally> {
    let orders = Seats::first(2).iter().zip(amounts.iter().copied()).collect();
    Input::orders(&Tally::default(), &orders)
}

fn resignation(seat: Seat) -> Input<Tally> {
    Input::Resignation { seat, reason: None }
}

fn played(rules: &Tally, inputs: impl IntoIterator<Item = Input<Tally>>) -> Record<Tally> {
    let mut record = Record::new(rules);
    for input in inputs {
        record.play(input).unwrap();
    }
    record
}

/// The tally after each step.
fn tallies(record: &Record<Tally>) -> Vec<u32> {
    (1..=record.len()).map(|step| record.state_at(step).tally).collect()
}

/// 2, 3 by the coin, 5, 6 in the extra phase, 6 by the coin, 10.
fn with_an_extra_phase() -> Record<Tally> {
    played(
        &Tally::default(),
        [add(&[1, 1]), Input::Chance(1), add(&[1, 1]), add(&[1]), Input::Chance(0), add(&[2, 2])],
    )
}

/// The game with other orders from both seats in one step.
fn with_orders(record: &Record<Tally>, step: &str, [ann, bob]: [&str; 2]) -> Amended<Tally> {
    let of = |seat| SubmitOptions { only: Some(seat), replace: true };
    let corrections = [Correction::Orders(ann, of(ANN)), Correction::Orders(bob, of(BOB))];
    record.amend(Some(step), &corrections, []).unwrap()
}

#[test]
fn undo_makes_the_orders_pending_and_a_fork_goes_its_own_way() {
    let mut record = with_an_extra_phase();
    let mut fork = record.fork(2);
    fork.play(add(&[2, 2])).unwrap();
    assert_eq!(tallies(&fork), [2, 3, 7]);
    assert_eq!(tallies(&record.fork(8)), tallies(&record));

    record.undo_to(5).unwrap();
    assert_eq!([record.pending_orders(ANN), record.pending_orders(BOB)], [[2], [2]]);
    assert_eq!(tallies(&record), [2, 3, 5, 6, 6]);
    assert_eq!(record.state().tally, 6);
}

#[test]
fn an_amendment_leaves_out_a_phase_that_is_no_longer_needed() {
    let amended = with_orders(&with_an_extra_phase(), "step 3", ["++", "+"]);
    assert_eq!(tallies(&amended.record), [2, 3, 6, 6, 10]);
    assert_eq!(amended.notes, ["There is no longer any 4, so what was given for it is dropped."]);
    assert_eq!(amended.stop, None);
}

#[test]
fn an_amendment_names_the_orders_that_are_no_longer_legal() {
    let amended =
        with_an_extra_phase().amend(Some("step 5"), &[Correction::Chance("1")], []).unwrap();
    assert_eq!(
        amended.notes,
        [
            "In 6, \"++\" from P1 is no longer legal: no two on a seven.",
            "In 6, \"++\" from P2 is no longer legal: no two on a seven."
        ]
    );
}

#[test]
fn an_amendment_stops_where_somebody_must_now_be_asked() {
    let amended = with_orders(&with_an_extra_phase(), "step 1", ["", ""]);
    assert_eq!(amended.stop, Some((1, RecordError::NeverPlayed("1".into()))));
    assert_eq!(amended.record.turn(), Turn::Seats(ANN.into()));
    assert_eq!(tallies(&amended.record), [0]);
}

#[test]
fn an_amendment_stops_where_the_game_now_ends() {
    let rules = Tally { goal: Some(4), ..Tally::default() };
    let record = played(&rules, [add(&[1, 1]), Input::Chance(0), add(&[1])]);
    let amended = with_orders(&record, "step 1", ["++", "++"]);
    assert!(matches!(amended.stop, Some((1, RecordError::GameOver { .. }))));
    assert!(matches!(amended.record.turn(), Turn::Over { .. }));
}

#[test]
fn an_input_that_is_not_due_changes_nothing() {
    let mut record = Record::new(&Tally::default());
    assert_eq!(record.play(Input::Chance(0)).err(), Some(RecordError::NoChanceIsDue(None)));
    let mut record = played(&Tally::default(), [add(&[1, 1])]);
    assert_eq!(record.play(add(&[1])).err(), Some(RecordError::ChanceIsDue));
    assert_eq!(
        record.play(Input::Chance(7)).err(),
        Some(RecordError::ImpossibleChance("a coin has two sides".into()))
    );
    assert!(matches!(record.throw("edge"), Err(RecordError::UnreadableChance(_))));
    assert_eq!(tallies(&record), [2]);
}

#[test]
fn what_does_not_exist_has_an_error_of_its_kind() {
    let mut record = played(&Tally::default(), [add(&[1, 1]), Input::Chance(0)]);
    let before = record.to_json();
    let stranger = Seat::new(5);
    assert_eq!(record.submit(stranger, "+").err(), Some(RecordError::NoSuchSeat(stranger)));
    assert_eq!(record.resign(stranger), Err(RecordError::NoSuchSeat(stranger)));
    assert_eq!(
        record.find("9"),
        Err(RecordError::NoSuchPhase { name: "9".into(), first: "0".into(), last: "3".into() })
    );
    assert_eq!(record.withdraw(None, "+"), Err(RecordError::NoSuchOrder("+".into())));
    assert_eq!(record.restore_branch(0), Err(RecordError::NoSuchBranch));
    assert_eq!(record.undo_to(2), Err(RecordError::NothingToUndo));
    assert!(matches!(record.explain(Some("3"), None), Err(RecordError::NothingToExplain { .. })));
    assert!(matches!(record.edit(&["tally 9"]), Err(RecordError::ImpossibleEdit(_))));
    assert_eq!(record.to_json(), before);
}

#[test]
fn an_illegal_order_is_an_error_only_where_all_must_be_legal() {
    let mut record = Record::new(&Tally::default());
    let text = "P1: +; P2: +++";
    let Err(RecordError::Rejected(order)) = record.submit_legal(text, SubmitOptions::default())
    else {
        panic!("P2's order is illegal");
    };
    assert_eq!((&*order.text, order.diagnostic.span.column), ("+++", 12));
    assert_eq!(record.submitted(), Seats::NONE);

    assert_eq!(record.submit_all(text, SubmitOptions::default()).unwrap().faults, [order]);
    assert_eq!((record.submitted(), record.missing()), (ANN.into(), BOB.into()));
}

#[test]
fn a_correction_that_does_not_fit_says_why() {
    let record = played(&Tally::default(), [add(&[1, 1]), Input::Chance(0)]);
    let error = |phase, corrections| record.amend(Some(phase), corrections, []).unwrap_err();
    assert_eq!(
        error("step 3", &[]),
        RecordError::NothingToAmend { is_chance: false, is_phase_named: true }
    );
    assert!(matches!(error("step 4", &[]), RecordError::NoSuchPhase { .. }));
    assert_eq!(
        error("2", &[Correction::Chance("1"), Correction::Chance("0")]),
        RecordError::MixedCorrections
    );
    let cause = Box::new(RecordError::ImpossibleChance("a coin has two sides".into()));
    assert_eq!(
        error("2", &[Correction::Chance("7")]),
        RecordError::InPhase { phase: "2".into(), cause }
    );
}

#[test]
fn a_game_that_has_ended_takes_nothing_until_that_is_undone() {
    let mut record = played(&Tally::default(), [add(&[1, 1])]);
    assert!(matches!(record.agree(Seats::NONE), Err(RecordError::NotSurvivors { .. })));
    record.agree(ANN.into()).unwrap();
    let over = Some(RecordError::GameOver { verdict: "it is conceded to P1".into() });
    assert_eq!(record.throw("1").err(), over);
    assert_eq!(record.throw_by_seed(1).err(), over);
    assert_eq!(record.submit(ANN, "+").err(), over);
    assert_eq!(record.judge(&mut ()).err(), over);
    assert_eq!(record.resign(BOB).err(), over);

    record.undo_to(1).unwrap();
    record.resign(BOB).unwrap();
    assert_eq!(record.resign(BOB), Err(RecordError::AlreadyResigned("P2".into())));
}

#[test]
fn a_file_that_cannot_be_opened_has_an_error_of_its_kind() {
    let mut record = with_an_extra_phase();
    record.undo_to(4).unwrap();
    let error = |change: fn(&mut Value)| {
        let mut file: Value = record.to_json().parse().unwrap();
        change(&mut file);
        Record::<Tally>::from_json(&file.to_string()).unwrap_err()
    };
    assert_eq!(error(|file| file["boardjudge"] = json!(3)), FileError::OtherFormat(3));
    assert_eq!(
        error(|file| file["game"] = json!("chess")),
        FileError::OtherGame { found: "chess".into(), expected: "tally" }
    );
    assert!(matches!(error(|file| file["steps"] = json!(7)), FileError::Malformed(_)));
    for damaged in [
        error(|file| file["cut_off"][0]["after_step"] = json!(9)),
        error(|file| file["cut_off"][0]["steps"][0]["result"] = json!(7)),
    ] {
        assert!(matches!(damaged, FileError::Impossible { place, .. } if place == "`cut_off`"));
    }
}

#[test]
fn a_players_copy_has_no_other_seats_reason_for_a_forfeit() {
    let forfeit = Input::Resignation { seat: BOB, reason: Some("wrote a secret".into()) };
    let record = played(&Tally::default(), [forfeit]);
    let copy_for = |seat| record.view(Seats::from(seat)).into_record().to_json();
    assert!(copy_for(BOB).contains("secret") && !copy_for(ANN).contains("secret"));
}

#[test]
fn replay_shows_every_event_again_through_edits_and_resignations() {
    let edit = Input::Edit { changes: Vec::new(), state: Arc::new(Count { step: 3, tally: 40 }) };
    let record = played(&Tally::default(), [add(&[1, 1]), edit, add(&[1]), resignation(BOB)]);
    let reopened = Record::<Tally>::from_json(&record.to_json()).unwrap();
    for record in [record, reopened] {
        let mut events = Vec::new();
        record.replay(0..record.len(), &mut events);
        assert_eq!(events, [2, 2, 41, 41]);
        assert_eq!((record.state().tally, record.upheld().count()), (0, 0));
    }
}

#[test]
fn a_very_long_record_is_dropped_without_overflowing_the_stack() {
    let record = played(&Tally::default(), (0..300_000).map(|_| resignation(ANN)));
    assert_eq!(record.len(), 300_000);
}

#[test]
fn verdicts_follow_the_sequence_of_each_submission() {
    let rules = Tally::default();
    let orders = Submissions::from_iter([(BOB, 9), (ANN, 1), (BOB, 2), (BOB, 0)]);
    let mut judge = Judge::new(&rules);
    let verdicts = judge.validate(&rules.start(), &orders);
    assert_eq!(
        verdicts.of(BOB).collect::<Vec<_>>(),
        [Err(&"add one or two"), Ok(&2), Err(&"add one or two")]
    );
    assert_eq!(verdicts.of(ANN).collect::<Vec<_>>(), [Ok(&1)]);
}

#[test]
fn the_laws_pass_a_sound_game_and_name_each_flaw() {
    let breach =
        |flaw| (0..20).find_map(|seed| laws::check(&Tally { flaw, goal: None }, seed, 30).err());
    assert_eq!(breach(Flaw::None), None);
    for (flaw, law) in [
        (Flaw::ListsAnIllegalOrder, "listed orders are accepted"),
        (Flaw::FavoursTheFirstToSubmit, "the sequence of seats"),
        (Flaw::WrongDefault, "default orders do what"),
        (Flaw::LosesTheRoundInJson, "from their JSON"),
        (Flaw::MisreadsText, "from their text"),
        (Flaw::PlaysDifferentlyWhenWatched, "neither an observer"),
        (Flaw::LetsAnyoneOrder, "only seats that are to act"),
    ] {
        assert!(
            breach(flaw).is_some_and(|breach| breach.law.contains(law)),
            "{flaw:?} gave {:?}",
            breach(flaw)
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn each_seat_keeps_its_orders_in_sequence(pushes in prop::collection::vec((0..4usize, any::<u8>()), 0..30)) {
        let pushes: Vec<_> = pushes.into_iter().map(|(seat, order)| (Seat::new(seat), order)).collect();
        let mut submissions = Submissions::new();
        for &(seat, order) in &pushes {
            submissions.push(seat, order);
        }
        for seat in Seats::first(4).iter() {
            let own: Vec<_> = pushes.iter().filter(|push| push.0 == seat).map(|push| push.1).collect();
            prop_assert_eq!(submissions.of(seat), own);
        }
        prop_assert_eq!(submissions, Submissions::from_iter(pushes));
    }
}
