//! The built-in players, and games under the runner and in files.

use boardjudge_diplomacy::kernel::Input;
use boardjudge_diplomacy::kernel::tournament::{Schedule, Standings};
use boardjudge_diplomacy::*;

type Entrant = fn(&Variant) -> Box<dyn Agent<Variant>>;

fn duel(games: usize, agents: [Entrant; 2]) -> [[f64; 2]; 2] {
    let (variant, schedule) =
        (Variant::built_in("France vs Austria").unwrap(), Schedule::new(2, &[None; 2], 1).unwrap());
    let (mut runner, mut standings) =
        (Runner::new(&variant).max_turns(200), Standings::new(variant.players(), 2));
    for fixture in (0..games).map(|game| schedule.fixture(game)) {
        let mut table: Vec<_> =
            fixture.entrants.iter().map(|&entrant| agents[entrant](&variant)).collect();
        standings.add(
            &fixture,
            &[0.0; 2],
            &runner.play(&mut variant.start().clone(), &mut table, fixture.seed, &mut ()),
        );
    }
    [0, 1].map(|entrant| standings.by_entrant()[entrant].interval())
}

#[test]
fn greedy_beats_random_and_search_beats_greedy() {
    let [greedy, random] = duel(20, [|_| Box::new(Greedy::default()), |_| Box::new(Random)]);
    assert!(greedy[0] > random[1], "{greedy:?} against {random:?}");
    let [search, greedy] =
        duel(10, [|variant| Box::new(Search::new(variant, 1)), |_| Box::new(Greedy::default())]);
    assert!(search[0] > greedy[1], "{search:?} against {greedy:?}");
}

fn is_wholly_legal(game: &Record, step: usize) -> bool {
    game.orders_at(step).unwrap().values().flatten().all(|line| line.followed().is_some())
}

#[test]
fn greedy_games_of_every_variant_are_legal_and_come_back_from_their_files() {
    for variant in Variant::built_ins().map(|variant| variant.with_rulebook(Rulebook::GODIP)) {
        let (mut game, mut agents) =
            (Record::new(&variant), vec![Greedy::default(); variant.players().len()]);
        let outcome = Runner::new(&variant).max_turns(12).play_recorded(
            &mut game,
            &mut agents,
            1,
            &mut Chronicle::new(&variant),
        );
        assert!(
            outcome.forfeits.is_empty() && (0..game.len()).all(|step| is_wholly_legal(&game, step)),
            "{variant:?}"
        );
        let text = game.to_json();
        let loaded = Record::from_json(&text).unwrap();
        assert_eq!(
            (loaded.state(), loaded.upheld().count(), loaded.rules().rulebook()),
            (game.state(), 0, variant.rulebook())
        );
        assert_eq!(loaded.to_json(), text);
    }
}

#[test]
fn a_file_keeps_each_order_as_typed_and_lets_nobody_order_for_another() {
    let variant = Variant::built_in("France vs Austria").unwrap();
    let (mut game, france) = (Record::new(&variant), variant.power("France").unwrap());
    let faults = game
        .submit(france, "par-bur, A Par H; A Mar - Mars Bar\nAustria: A Vie - Tyr")
        .unwrap()
        .faults;
    assert_eq!(
        faults.iter().map(|it| &*it.text).collect::<Vec<_>>(),
        ["A Vie - Tyr", "A Par H", "A Mar - Mars Bar"]
    );
    game.judge(&mut ()).unwrap();
    let text = game.to_json();
    insta::assert_snapshot!(text[..text.find(" \"variant_files\"").unwrap()]);
}

#[test]
fn seats_that_are_not_at_the_table_are_left_out_or_refused() {
    struct Crier;

    impl Agent<Variant> for Crier {
        fn act(&mut self, call: &mut Call<Variant>) -> Result<(), Failure> {
            call.say(Seats::first(64), "Hear ye");
            Ok(())
        }
    }

    let (variant, stranger) = (Variant::built_in("RPS").unwrap(), Power::new(9));
    let mut game = Record::new(&variant);
    Runner::new(&variant).max_turns(1).play_recorded(&mut game, &mut [Crier, Crier], 1, &mut ());
    assert_eq!(game.messages()[0].to, ["LIBERIA"]);
    let no_such_seat = Some(RecordError::NoSuchSeat(stranger));
    assert_eq!(game.resign(stranger).err(), no_such_seat);
    assert_eq!(
        game.play(Input::Orders([(stranger, Vec::new())].into_iter().collect())).err(),
        no_such_seat
    );
    let unit = variant.map().parse_unit("A FRE").unwrap();
    assert!(PositionBuilder::new(&variant, game.state().phase()).unit(stranger, unit).is_err());
}
