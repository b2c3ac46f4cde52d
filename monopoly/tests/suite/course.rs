//! What the course's recorded games do not show: lateness, panics, short scripts, refusals and
//! ordinary opponents.

#![cfg(feature = "course")]

use std::time::Duration;

use boardjudge_monopoly::course::*;
use boardjudge_monopoly::{
    Agent, Call, Card, Edition, Event, Failure, Observer, Order, Player, Position, Random, Record,
    Throw,
};
use serde_json::json;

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

/// Buys everything, makes its requests one a call, and keeps what it is told of them.
#[derive(Default)]
struct Requester {
    /// The turn from which it makes them.
    from_turn: u32,
    requests: Vec<Request>,
    told: Vec<RefusedAnswer>,
}

impl CourseAgent for Requester {
    fn bsmt_decision(&mut self, state: &State) -> Option<Request> {
        (state.turn >= self.from_turn && !self.requests.is_empty()).then(|| self.requests.remove(0))
    }

    fn buy_property(&mut self, _: &State) -> bool {
        true
    }

    fn note_refusal(&mut self, refused: &RefusedAnswer) {
        self.told.push(refused.clone());
    }
}

#[test]
fn a_refused_request_is_told_with_its_rule_and_counted() {
    let offer =
        |offered: &[i64]| Request::Trade(Trade { offered: offered.into(), ..Trade::default() });
    for (requests, rule) in [
        (vec![Request::Build(vec![(3, 1)])], "whole colour group"),
        (vec![Request::Build(vec![(3, 0)])], "a count is from 1 to 5"),
        (vec![Request::Sell(vec![(44, 1)])], "an id is a square"),
        (vec![Request::Mortgage(vec![3, 39])], "only its owner"),
        (vec![Request::Mortgage(vec![3]), Request::Mortgage(vec![3])], "any \"M\" closes"),
        (vec![offer(&[3, 3])], "repeats no id"),
        (vec![offer(&[40])], "only its holder"),
        (vec![offer(&[]), offer(&[3])], "one offer in a window"),
    ] {
        // The first has bought Baltic. The second keeps the window open for another round.
        let mut one = Requester { from_turn: 1, requests, ..Requester::default() };
        let requests = vec![Request::Build(Vec::new())];
        let mut two = Requester { from_turn: 1, requests, ..Requester::default() };
        let game = dice("1+2 4+6").run([&mut one, &mut two]).unwrap();
        let [told] = &one.told[..] else { panic!("{rule}: {:?}", one.told) };
        assert!(told.mistake.rule.contains(rule), "{rule}: {told:?}");
        assert_eq!((told.turn, told.method), (1, "getBSMTDecision"));
        assert_eq!(game.outcome.refused, [(Player::new(0), 1)]);
    }
}

#[test]
fn a_value_that_is_no_answer_gives_the_default_and_a_mistake() {
    let is_wrong = |value| Reading::of_request(&value).mistake.is_some();
    assert!(![json!(null), json!(false), json!(["B", []])].into_iter().any(is_wrong));
    assert!(
        [json!([]), json!("B"), json!(["B", [1, 1]]), json!(["M", 3])].into_iter().all(is_wrong)
    );
    let trade = Reading::of_request(&json!(["T", -5, [1], "7", []]));
    assert!(trade.mistake.is_some());
    assert!(matches!(
        trade.answer,
        Some(Request::Trade(Trade { cash_offered: 0, cash_asked: 7, .. }))
    ));
    for (value, bid) in [(json!(175.5), Some(175)), (json!("60"), Some(60)), (json!(-1), None)] {
        let reading = Reading::of_bid(&value);
        assert_eq!((reading.answer, reading.mistake.is_none()), (bid.unwrap_or(0), bid.is_some()));
    }
    let bare = Reading::of_jail_decision(&json!("P"));
    assert!(matches!(bare.answer, JailDecision::Throw));
    assert!(bare.mistake.unwrap().advice.contains(r#"("P",)"#));
}

/// The throws of a game, and the cards that are drawn from each deck.
#[derive(Default)]
struct Luck {
    throws: Vec<Throw>,
    cards: [Vec<Card>; 2],
}

impl Observer<Edition> for Luck {
    fn observe(&mut self, _: &Position, event: Event) {
        if let Event::Threw { throw, .. } = event {
            self.throws.push(throw);
        } else if let Event::Drew { card, .. } = event {
            self.cards[card.deck().index()].push(card);
        }
    }
}

#[test]
fn a_seed_gives_the_same_throws_and_cards_whatever_the_agents_do() {
    for seed in 0..6 {
        let adjudicator = Adjudicator::new().seed(seed).turn_limit(60);
        let [mut first, mut second] = [Luck::default(), Luck::default()];
        let agents = [Contestant::Ordinary(&mut Random), Contestant::Course(&mut Quiet)];
        adjudicator.run_among(agents, &mut first).unwrap();
        adjudicator.run_observed([&mut Quiet, &mut Quiet], &mut second).unwrap();
        assert!(first.throws.iter().zip(&second.throws).all(|(one, other)| one == other), "{seed}");
        for (first, second) in first.cards.iter().zip(&second.cards) {
            assert!(first.iter().zip(second).take(15).all(|(one, other)| one == other), "{seed}");
        }
    }
}

#[test]
fn an_ordinary_agent_deals_freely_and_its_offers_reach_the_course_agent() {
    /// Gives these orders in the windows of the second turn, and buys everything.
    struct Dealer(Vec<&'static str>);

    impl Agent<Edition> for Dealer {
        fn act(&mut self, call: &mut Call<'_, Edition>) -> Result<(), Failure> {
            if call.state().turns() == 0 && call.allows(&[Order::Buy]) {
                call.order(Order::Buy);
            } else if call.state().turns() == 1 && !self.0.is_empty() {
                call.write(self.0.remove(0));
            }
            Ok(())
        }
    }

    struct Taker;

    impl CourseAgent for Taker {
        fn respond_trade(&mut self, state: &State) -> bool {
            state.payload
                == Payload::Offer(Trade { offered: vec![3], cash_asked: 90, ..Trade::default() })
        }
    }

    let mut dealer = Dealer(vec!["mortgage Baltic", "lift Baltic", "offer P2 Baltic for 90"]);
    let agents = [Contestant::Ordinary(&mut dealer), Contestant::Course(&mut Taker)];
    let game = dice("1+2 4+6").run_among(agents, &mut ()).unwrap();
    assert_eq!((game.state.status[3], game.state.cash[1].whole()), (-1, 1410));
    assert!(game.history.iter().any(|(id, tuple)| *id == 1 && tuple.phase == 3));
}

#[test]
fn a_game_with_any_names_opens_again() {
    for (names, expected) in [
        (["Ann", "ann"], ["Ann", "ann (2)"]),
        (["112233", "a;b"], ["Agent 112233", "a,b"]),
        (["Baltic", "for"], ["Baltic", "for"]),
        (["bank", "50 for Boardwalk, x"], ["bank", "50 for Boardwalk, x"]),
    ] {
        let [mut one, mut two] = [Random, Random];
        let agents = [Contestant::Ordinary(&mut one), Contestant::Ordinary(&mut two)];
        let adjudicator = Adjudicator::new().players(names).turn_limit(20);
        let game = adjudicator.run_among(agents, &mut ()).unwrap();
        let reopened = Record::from_json(&game.record.to_json()).unwrap();
        assert_eq!([0, 1].map(|it| reopened.rules().player_name(Player::new(it))), expected);
        assert_eq!(reopened.upheld().count(), 0, "{names:?}");
    }
}
