//! Rounds of talk among agents in Rust.

use std::sync::{Arc, Barrier};
use std::time::Duration;

use boardjudge_diplomacy::{Record, Variant};
use boardjudge_kernel::agent::{Random, Timed};
use boardjudge_kernel::{Agent, Call, Failure, Rules, Runner};

/// An agent that takes part in talk, or does not.
struct Puppet<F>(bool, F);

impl<F: FnMut(&mut Call<Variant>)> Agent<Variant> for Puppet<F> {
    fn act(&mut self, call: &mut Call<Variant>) -> Result<(), Failure> {
        self.1(call);
        Ok(())
    }

    fn talks(&self) -> bool {
        self.0
    }
}

fn puppet<'a>(
    talks: bool,
    act: impl FnMut(&mut Call<Variant>) + 'a,
) -> Box<dyn Agent<Variant> + 'a> {
    Box::new(Puppet(talks, act))
}

fn announce_round(call: &mut Call<Variant>) {
    if let Some(talk) = call.talk_round() {
        call.say(call.rules().seats(), format!("{} of {}", talk.round, talk.rounds));
    }
}

#[test]
fn an_agent_that_does_not_talk_hears_everything_with_its_call_for_orders() {
    let variant = Variant::built_in("France vs Austria").unwrap();
    let mut calls: Vec<Vec<String>> = Vec::new();
    let listener = puppet(false, |call| {
        calls.push(call.messages().iter().map(|it| format!("{} {}", it.phase, it.text)).collect());
    });
    let mut runner = Runner::new(&variant).talk_rounds(2).max_turns(1);
    runner.play(
        &mut variant.start().clone(),
        &mut [puppet(true, announce_round), listener],
        1,
        &mut (),
    );
    assert_eq!(calls, [["S1901M 1 of 2", "S1901M 2 of 2"]]);
}

#[test]
fn talk_changes_no_order_of_an_agent_that_ignores_it() {
    let variant = Variant::classical();
    for seed in 0..5 {
        let play = |rounds| {
            let mut agents = [(); 7].map(|()| puppet(true, |call| call.order_at_random()));
            let mut game = Record::new(&variant);
            let mut runner = Runner::new(&variant).talk_rounds(rounds).max_turns(12);
            (runner.play_recorded(&mut game, &mut agents, seed, &mut ()), game.to_json())
        };
        assert_eq!(play(3), play(0), "seed {seed}");
    }
}

#[test]
fn seven_agents_on_threads_talk_at_once() {
    let variant = Variant::classical();
    let barrier = Arc::new(Barrier::new(7));
    let mut agents = [(); 7].map(|()| {
        let barrier = barrier.clone();
        let agent = Puppet(true, move |call: &mut Call<Variant>| {
            barrier.wait();
            announce_round(call);
        });
        Timed::new(&variant, agent, Duration::from_secs(30))
    });
    let mut game = Record::new(&variant);
    let mut runner = Runner::new(&variant).talk_rounds(2).max_turns(1);
    let outcome = runner.play_recorded(&mut game, &mut agents, 1, &mut ());
    let said: Vec<_> = game.messages().iter().map(|message| &*message.text).collect();
    assert_eq!((outcome.forfeits, said), (vec![], [["1 of 2"; 7], ["2 of 2"; 7]].concat()));
}

#[test]
fn an_agent_that_fails_in_a_round_forfeits_and_the_others_talk_on() {
    let variant = Variant::built_in("Hundred").unwrap();
    let mut agents =
        [puppet(true, |_| panic!("speechless")), puppet(true, announce_round), Box::new(Random)];
    let mut game = Record::new(&variant);
    let mut runner = Runner::new(&variant).talk_rounds(2).max_turns(1);
    let outcome = runner.play_recorded(&mut game, &mut agents, 1, &mut ());
    assert_eq!((&*outcome.forfeits[0].reason, outcome.turns), ("panicked: speechless", 1));
    let said: Vec<_> = game.messages().iter().map(|message| &*message.text).collect();
    assert_eq!(said, ["1 of 2", "2 of 2"]);
}
