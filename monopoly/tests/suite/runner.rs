//! The runner, with agents that misbehave.

use std::sync::{Arc, Barrier, mpsc};
use std::time::Duration;

use boardjudge_monopoly::kernel::agent::Timed;
use boardjudge_monopoly::kernel::runner::{ChanceSource, Ending};
use boardjudge_monopoly::*;

use crate::{ANN, BOB, for_two, position};

struct Puppet<F>(F);

impl<F: FnMut(&mut Call<Edition>)> Agent<Edition> for Puppet<F> {
    fn act(&mut self, call: &mut Call<Edition>) -> Result<(), Failure> {
        self.0(call);
        Ok(())
    }
}

fn puppet<'a>(act: impl FnMut(&mut Call<Edition>) + 'a) -> Box<dyn Agent<Edition> + 'a> {
    Box::new(Puppet(act))
}

/// Throws that are fixed beforehand. The game is adjourned when none is left.
struct Script(std::str::Split<'static, char>);

impl ChanceSource<Edition> for Script {
    fn seed(&self) -> u64 {
        0
    }

    fn next_chance(&mut self, _: &Edition, _: &Position, _: &mut Rng) -> Option<Chance> {
        Some(Chance::Throw(self.0.next()?.parse().unwrap()))
    }
}

fn script(throws: &'static str) -> Script {
    Script(throws.split(' '))
}

#[test]
fn an_agent_that_panics_forfeits_and_the_others_play_on() {
    let edition = Edition::us().with_player_count(3).unwrap();
    let mut agents = [
        Box::new(Greedy::default()),
        puppet(|call| assert!(call.state().turns() < 20, "oops")),
        Box::new(Greedy::default()),
    ];
    let mut record = Record::new(&edition);
    let outcome = Runner::new(&edition).play_recorded(&mut record, &mut agents, 1, &mut ());
    assert_eq!(
        outcome.forfeits.iter().map(|forfeit| (forfeit.seat, &*forfeit.reason)).collect::<Vec<_>>(),
        [(BOB, "panicked: oops")]
    );
    assert!(
        outcome.ending == Ending::Finished && outcome.turns > 30 && !outcome.winners.contains(BOB)
    );
    assert_eq!(Record::from_json(&record.to_json()).unwrap().resigned(), BOB.into());
}

#[test]
fn an_agent_that_hangs_forfeits() {
    let (edition, (_keep, never)) = (for_two(), mpsc::channel::<()>());
    let hanging = Timed::new(
        &edition,
        Puppet(move |_: &mut Call<Edition>| _ = never.recv()),
        Duration::from_millis(20),
    );
    let mut agents: [Box<dyn Agent<_>>; 2] = [Box::new(hanging), Box::new(Random)];
    let outcome = Runner::new(&edition).play(&mut edition.start(), &mut agents, 1, &mut ());
    assert_eq!(
        (outcome.winners, &*outcome.forfeits[0].reason),
        (BOB.into(), "gave no answer within 0.02 s")
    );
}

#[test]
fn a_late_answer_does_not_pass_for_the_next_games() {
    let (edition, (go_on, held_up)) = (for_two(), mpsc::channel::<()>());
    let slow = Puppet(move |_: &mut Call<Edition>| _ = held_up.recv());
    let (mut slow, mut other) = (Timed::new(&edition, slow, Duration::from_millis(20)), Random);
    let mut runner = Runner::new(&edition).max_turns(9);
    let mut agents: [&mut dyn Agent<_>; 2] = [&mut slow, &mut other];
    assert_eq!(runner.play(&mut edition.start(), &mut agents, 1, &mut ()).forfeits[0].seat, ANN);
    drop(go_on);
    agents.reverse();
    assert_eq!(runner.play(&mut edition.start(), &mut agents, 1, &mut ()).forfeits[0].seat, BOB);
}

/// Neither bidder can answer until the other has been asked.
#[test]
fn seats_that_act_together_are_asked_together() {
    let (edition, barrier) =
        (for_two().with_rules("auctions: Sealed").unwrap(), Arc::new(Barrier::new(2)));
    let mut agents = [10, 30].map(|bid| {
        let barrier = barrier.clone();
        let act = move |call: &mut Call<Edition>| {
            if let Question::SealedBids(_) = call.rules().question(call.state()) {
                barrier.wait();
                call.write(&format!("bid {bid}"));
            }
        };
        Timed::new(&edition, Puppet(act), Duration::from_secs(60))
    });
    let mut position = position(&edition, "{}");
    let outcome = Runner::new(&edition).play(&mut position, &mut agents, script("1+2"), &mut ());
    assert_eq!((outcome.forfeits, position.cash(BOB)), (vec![], Money::new(1470)));
}

#[test]
fn a_wrong_answer_is_explained_and_tried_again_and_then_the_default_applies() {
    let edition = for_two();
    let play = |retries, answers: &[&str]| {
        let (mut answers, mut heard, mut position) =
            (answers.iter(), Vec::new(), position(&edition, "{}"));
        let ann = puppet(|call| {
            heard.extend(call.faults().iter().map(|it| (it.text.clone(), call.is_retry())));
            if let Question::Buy(_) = call.rules().question(call.state()) {
                call.write(answers.next().unwrap());
            }
        });
        Runner::new(&edition).retries(retries).play(
            &mut position,
            &mut [ann, puppet(|_| {})],
            script("1+2"),
            &mut (),
        );
        (position.deeds(ANN).len(), heard)
    };
    assert_eq!(play(0, &["by"]), (0, vec![("by".into(), false)]));
    assert_eq!(play(1, &["by", "buy"]), (1, vec![("by".into(), true)]));
    assert_eq!(play(1, &["by", "bid 3"]), (0, vec![("by".into(), true), ("bid 3".into(), false)]));
}

#[test]
fn a_sleeper_is_woken_by_cash_by_its_groups_and_by_its_own_turn_if_it_only_passed() {
    let edition = for_two();
    let turns_asked = |answer: &'static str| {
        let (mut turns, mut position) = (
            Vec::new(),
            position(
                &edition,
                r#"{"players": {"Bob": {"deeds": ["Mediterranean Avenue", "Oriental Avenue"]}}}"#,
            ),
        );
        let bob = puppet(|call| {
            if call.is_optional() {
                turns.push(call.state().turns());
                call.write(
                    &answer.replace("MORE", &(call.state().cash(BOB) + Money::new(1)).to_string()),
                );
            }
        });
        // Ann takes the last brown, pays Bob rent, and buys a light blue that is not the last.
        let ann = puppet(|call| call.order(Order::Buy));
        Runner::new(&edition).play(
            &mut position,
            &mut [ann, bob],
            script("1+2 4+6 1+2 4+6 1+2"),
            &mut (),
        );
        turns
    };
    assert_eq!(turns_asked("wait"), [0, 1]);
    assert_eq!(turns_asked("wait MORE"), [0, 1, 3]);
    assert_eq!(turns_asked("pass"), [0, 1, 3, 5]);
    assert_eq!(turns_asked("wait 0"), [0, 1, 2, 3, 4, 5]);
}

#[test]
fn endless_deals_offers_and_bids_come_to_an_end() {
    for (rules, pest) in [
        ("", "build nothing"),
        ("", "offer Bob nothing"),
        ("windows: true", "build nothing"),
        ("windows: true", "offer Bob nothing"),
    ] {
        let edition = for_two().with_rules(rules).unwrap();
        let mut agents = [ANN, BOB].map(|_| {
            puppet(move |call| match call.rules().question(call.state()) {
                Question::Bid(auction) => call.order(Order::Bid(auction.least())),
                _ => call.write(pest),
            })
        });
        let outcome = Runner::new(&edition).play(
            &mut position(&edition, "{}"),
            &mut agents,
            script("1+2"),
            &mut (),
        );
        // The 2,000th bid is Bob's, and more than he has.
        assert_eq!(outcome.winners, ANN.into());
    }
}

#[test]
fn a_limit_is_no_win_but_the_editions_own_is() {
    let play = |edition: &Edition| {
        Runner::new(edition).max_turns(10).play(
            &mut edition.start(),
            &mut [Greedy::default(); 2],
            3,
            &mut (),
        )
    };
    let (cut_off, valued) =
        (play(&for_two()), play(&for_two().with_rules("turn_limit: 10").unwrap()));
    assert_eq!((cut_off.ending, cut_off.turns, cut_off.winners.len()), (Ending::Limit, 10, 0));
    assert!(valued.ending == Ending::Finished && valued.turns == 10 && !valued.winners.is_empty());
}

#[test]
fn a_script_that_cannot_come_up_stops_the_game() {
    let edition = for_two();
    let outcome = Runner::new(&edition).play(
        &mut edition.start(),
        &mut [Random; 2],
        script("1+2+bus"),
        &mut (),
    );
    assert_eq!(outcome.ending, Ending::Misdeal);
}
