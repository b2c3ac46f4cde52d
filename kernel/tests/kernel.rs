//! History, validation and the laws, on a game that is small enough to follow by hand.

mod tally;

use boardjudge_kernel::history::{InputError, Lapse};
use boardjudge_kernel::{History, Input, Judge, Rules, Seat, Seats, Submissions, Turn, laws};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tally::{Count, Flaw, Tally};

const ANN: Seat = Seat::new(0);
const BOB: Seat = Seat::new(1);

fn add(amounts: &[u32]) -> Input<Tally> {
    Input::Orders(Seats::first(2).iter().zip(amounts.iter().copied()).collect())
}

fn played(rules: &Tally, inputs: impl IntoIterator<Item = Input<Tally>>) -> History<Tally> {
    let mut history = History::new(rules);
    for input in inputs {
        history.play(input, &mut ()).unwrap();
        history.skip_idle(&mut ());
    }
    history
}

fn tallies(history: &History<Tally>) -> Vec<u32> {
    history.steps().map(|step| step.after().tally).collect()
}

/// 2, idle, 3 by the coin, 5, 6 in the extra phase, 6 by the coin, 10.
fn with_an_extra_phase() -> History<Tally> {
    played(
        &Tally::default(),
        [add(&[1, 1]), Input::Chance(1), add(&[1, 1]), add(&[1]), Input::Chance(0), add(&[2, 2])],
    )
}

#[test]
fn undo_returns_the_input_and_a_fork_goes_its_own_way() {
    let mut history = with_an_extra_phase();
    let mut fork = history.fork(3).unwrap();
    fork.play(add(&[2, 2]), &mut ()).unwrap();
    assert_eq!(tallies(&fork), [2, 2, 3, 7]);
    assert!(history.fork(8).is_none());

    assert!(matches!(history.undo(), Some(Input::Orders(orders)) if orders.orders() == [2, 2]));
    assert_eq!(tallies(&history), [2, 2, 3, 5, 6, 6]);
    assert_eq!(history.state().tally, 6);
}

#[test]
fn an_amendment_leaves_out_a_phase_that_is_no_longer_needed() {
    let amendment = with_an_extra_phase().amend(3, add(&[2, 1])).unwrap();
    assert_eq!(tallies(&amendment.history), [2, 2, 3, 6, 6, 6, 10]);
    assert!(matches!(amendment.lapses[..], [Lapse::Phase { step: 4, .. }]));
    assert_eq!(amendment.stop, None);
}

#[test]
fn an_amendment_names_the_orders_that_are_no_longer_legal() {
    let amendment = with_an_extra_phase().amend(5, Input::Chance(1)).unwrap();
    let lapsed = amendment.lapses.iter().map(|lapse| match lapse {
        Lapse::Order { step, refused, .. } => (*step, refused.seat, refused.refusal),
        other => panic!("{other:?}"),
    });
    assert_eq!(
        lapsed.collect::<Vec<_>>(),
        [(6, ANN, "no two on a seven"), (6, BOB, "no two on a seven")]
    );
}

#[test]
fn an_amendment_stops_where_somebody_must_now_be_asked() {
    let amendment = with_an_extra_phase().amend(0, add(&[])).unwrap();
    assert_eq!(
        amendment.stop.map(|stop| (stop.step, stop.turn)),
        Some((2, Turn::Seats(ANN.into())))
    );
    assert_eq!(tallies(&amendment.history), [0]);
}

#[test]
fn an_amendment_stops_where_the_game_now_ends() {
    let rules = Tally { goal: Some(4), ..Tally::default() };
    let amendment =
        played(&rules, [add(&[1, 1]), Input::Chance(0), add(&[1])]).amend(0, add(&[2, 2])).unwrap();
    assert!(matches!(
        amendment.stop.map(|stop| (stop.step, stop.turn)),
        Some((2, Turn::Over { .. }))
    ));
}

#[test]
fn an_input_that_is_not_due_changes_nothing() {
    let mut history = History::new(&Tally::default());
    assert_eq!(history.play(Input::Chance(0), &mut ()).err(), Some(InputError::NoChanceIsDue));
    let mut history = played(&Tally::default(), [add(&[1, 1])]);
    assert_eq!(history.play(add(&[1]), &mut ()).err(), Some(InputError::ChanceIsDue));
    assert_eq!(
        history.play(Input::Chance(7), &mut ()).err(),
        Some(InputError::Impossible("a coin has two sides"))
    );
    assert_eq!(history.amend(2, add(&[1])).err(), Some(InputError::NoSuchStep(2)));
    assert_eq!(tallies(&history), [2, 2]);
}

#[test]
fn replay_shows_every_event_again_through_edits_and_resignations() {
    let edit = Input::State(Count { step: 3, tally: 40 });
    let history =
        played(&Tally::default(), [add(&[1, 1]), edit, add(&[1]), Input::Resignation(BOB)]);
    let mut events = Vec::new();
    assert_eq!(history.replay(&mut events), Ok(()));
    assert_eq!(events, [2, 2, 41, 41]);
    assert_eq!(history.state().tally, 0);
}

#[test]
fn a_very_long_history_is_dropped_without_overflowing_the_stack() {
    let history = played(&Tally::default(), (0..300_000).map(|_| Input::Resignation(ANN)));
    assert_eq!(history.len(), 300_000);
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
        pushes.iter().for_each(|&(seat, order)| submissions.push(seat, order));
        for seat in Seats::first(4).iter() {
            let own: Vec<_> = pushes.iter().filter(|push| push.0 == seat).map(|push| push.1).collect();
            prop_assert_eq!(submissions.of(seat), own);
        }
        prop_assert_eq!(submissions, Submissions::from_iter(pushes));
    }
}
