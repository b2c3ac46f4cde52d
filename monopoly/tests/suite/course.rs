//! What the course's recorded games do not show: lateness, panics and short scripts.

#![cfg(feature = "course")]

use std::time::Duration;

use boardjudge_monopoly::Throw;
use boardjudge_monopoly::course::*;

struct Quiet;

impl CourseAgent for Quiet {}

/// Passes each notification and each offer to buy to a closure, and buys everything.
struct Listener<F>(F);

impl<F: FnMut(&State)> CourseAgent for Listener<F> {
    fn receive_state(&mut self, state: &State) {
        self.0(state);
    }

    fn buy_property(&mut self, state: &State) -> bool {
        self.0(state);
        true
    }
}

fn dice(throws: &str) -> Adjudicator {
    Adjudicator::new().dice(throws.split(' ').map(|throw| throw.parse::<Throw>().unwrap()))
}

#[test]
fn an_agent_that_is_late_with_a_notification_loses_there() {
    let mut slow = Listener(|_: &State| std::thread::sleep(Duration::from_millis(600)));
    let game = dice("1+2 1+2")
        .time_limit(Duration::from_millis(500))
        .run([&mut Quiet, &mut slow])
        .unwrap();
    assert_eq!((game.winner, game.reason), (1, Reason::Timeout));
    assert_eq!((game.state.turn, game.state.positions, game.history.len()), (1, [0, 0], 4));
    assert_eq!(game.record.resigned().len(), 1);
}

#[test]
fn a_panic_counts_as_the_default_answer() {
    let game = dice("1+2").run([&mut Listener(|_: &State| panic!("oops")), &mut Quiet]).unwrap();
    assert_eq!((game.winner, game.reason, game.state.status[3]), (2, Reason::GreaterAssets, -1));
}

#[test]
fn the_history_holds_every_earlier_call_to_either_agent() {
    let mut lengths = Vec::new();
    dice("1+2")
        .run([&mut Listener(|state: &State| lengths.push(state.history.len())), &mut Quiet])
        .unwrap();
    assert_eq!(lengths, [2, 6]);
}

#[test]
fn a_script_that_is_too_short_is_reported() {
    let run = |adjudicator: Adjudicator| {
        adjudicator.run([&mut Listener(|_: &State| {}), &mut Quiet]).map(|game| game.winner)
    };
    assert_eq!(run(dice("3+4 3+4").decks(vec![7], vec![])), Err(ScriptError::NoCard(1)));
    assert_eq!(run(dice("6+6 1+2 3+4").decks(vec![3], vec![])), Err(ScriptError::NoThrow(1)));
    assert_eq!(run(dice("3+4 3+4").decks(vec![7, 7], vec![])), Ok(2));
    let error = run(dice("3+4").decks(vec![16], vec![])).unwrap_err();
    assert!(error.to_string().ends_with("Chance has no card 16"));
}

#[test]
fn an_endless_window_is_cut_short() {
    struct Pest;

    impl CourseAgent for Pest {
        fn bsmt_decision(&mut self, _: &State) -> Option<Request> {
            Some(Request::Build(Vec::new()))
        }
    }
    assert_eq!(dice("4+6").run([&mut Pest, &mut Quiet]).unwrap().history.len(), 3 * 2 * 251 + 2);
}

#[test]
fn an_unscripted_game_lasts_to_the_turn_limit() {
    for limit in [0, 7, 100] {
        let game =
            Adjudicator::new().seed(4).turn_limit(limit).run([&mut Quiet, &mut Quiet]).unwrap();
        assert_eq!((game.state.turn, game.reason), (limit, Reason::GreaterAssets));
    }
}
