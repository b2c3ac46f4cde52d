//! The built-in players, and what a game costs in memory.

use boardjudge_monopoly::kernel::tournament::{Schedule, Standings};
use boardjudge_monopoly::*;

use crate::for_two;

type Entrant = fn(&Edition) -> Box<dyn Agent<Edition>>;

fn duel(games: usize, agents: [Entrant; 2]) -> [[f64; 2]; 2] {
    let (edition, schedule) = (for_two(), Schedule::new(2, &[None; 2], 1).unwrap());
    let (mut runner, mut standings) =
        (Runner::new(&edition).max_turns(400), Standings::new(edition.players(), 2));
    for fixture in (0..games).map(|game| schedule.fixture(game)) {
        let mut table: Vec<_> =
            fixture.entrants.iter().map(|&entrant| agents[entrant](&edition)).collect();
        standings.add(
            &fixture,
            &[0.0; 2],
            &runner.play(&mut edition.start(), &mut table, fixture.seed, &mut ()),
        );
    }
    [0, 1].map(|entrant| standings.by_entrant()[entrant].interval())
}

#[test]
fn greedy_beats_random_and_search_beats_greedy() {
    let [greedy, random] = duel(40, [|_| Box::new(Greedy::default()), |_| Box::new(Random)]);
    assert!(greedy[0] > random[1], "{greedy:?} against {random:?}");
    let [search, greedy] =
        duel(60, [|edition| Box::new(Search::new(edition, 64)), |_| Box::new(Greedy::default())]);
    assert!(search[0] > greedy[1], "{search:?} against {greedy:?}");
}

#[test]
fn four_greedy_players_really_play() {
    let edition = Edition::us();
    let (mut runner, mut events, games) = (Runner::new(&edition).max_turns(400), Vec::new(), 200);
    let won = (0..games).filter(|&seed| {
        !runner
            .play(&mut edition.start(), &mut [Greedy::default(); 4], seed as u64, &mut events)
            .winners
            .is_empty()
    });
    assert!(won.count() >= games * 9 / 10);
    assert!(
        events.iter().filter(|event| matches!(event, Event::Built { .. })).count() >= 40 * games
    );
    assert!(
        events.iter().filter(|event| matches!(event, Event::Traded { .. })).count() >= 2 * games
    );
}

#[test]
fn a_position_is_at_most_336_bytes_with_its_heap() {
    let start = Edition::us().with_player_count(8).unwrap().start();
    let heap = allocation_counter::measure(|| drop(std::hint::black_box(start.clone()))).bytes_total
        as usize;
    assert!(size_of::<Position>() + heap <= 336, "{} + {heap}", size_of::<Position>());
}

#[test]
fn a_warm_runner_allocates_nothing() {
    let edition = Edition::us();
    let (mut runner, start, mut position) =
        (Runner::new(&edition).max_turns(400), edition.start(), edition.start());
    let mut play = || {
        for seed in 0..20 {
            position.clone_from(&start);
            runner.play(&mut position, &mut [Greedy::default(); 4], seed, &mut ());
        }
    };
    play();
    assert_eq!(allocation_counter::measure(play).count_total, 0);
}
