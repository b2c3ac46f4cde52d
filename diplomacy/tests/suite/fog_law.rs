//! The law of fog: two games that look the same to a power give it the same output.
//!
//! Each trial plays a game and a twin, which differs in what the power cannot see. Whether they look
//! the same is decided here, from the true games and the rule as `docs/fog.md` gives it.

use std::collections::BTreeSet;

use boardjudge_diplomacy::formats::to_saved_game;
use boardjudge_diplomacy::kernel::record::{Audience, SubmitOptions};
use boardjudge_diplomacy::kernel::{Input, Rules};
use boardjudge_diplomacy::{
    Agent, Call, Event, Failure, Game, Greedy, Order, OrderGenerator, Orders, Outcome, Position,
    PositionBuilder, Power, Province, Random, Record, Rng, Runner, Search, Seats, Sheet, Tag,
    Variant,
};

use crate::boards::choose;

const STEPS: usize = 4;

/// A position in which the powers have met.
fn mid_game(variant: &Variant, rng: &mut Rng) -> Position {
    let mut position = variant.start().clone();
    let mut agents = vec![Greedy::default(); variant.players().len()];
    let mut until = position.phase();
    for _ in 0..5 + rng.below(15) {
        until = variant.phase_after(until);
    }
    let seed = rng.below(1 << 30) as u64;
    Runner::new(variant).until(until).play(&mut position, &mut agents, seed, &mut ());
    position
}

/// The same position with other units and owners in some of the provinces that the power does not see.
fn twin_of(variant: &Variant, position: &Position, viewer: Power, rng: &mut Rng) -> Position {
    let map = variant.map();
    let visible = variant.visible(position, viewer);
    let rivals: Vec<_> = (variant.players() - viewer.into()).iter().collect();
    let mut board = PositionBuilder::new(variant, position.phase());
    for at in map.provinces() {
        let mut occupant = position.occupant(at);
        let mut owner = position.owner(at);
        let mut last_occupier = position.last_occupier(at);
        if !visible.contains(&at) && owner != Some(viewer) && rng.below(6) == 0 {
            let units: Vec<_> = map.possible_units(at).collect();
            occupant = choose(&rivals, rng).zip(choose(&units, rng)).filter(|_| rng.below(3) > 0);
            owner = choose(&rivals, rng).filter(|_| map.is_centre(at));
            last_occupier = last_occupier.and(choose(&rivals, rng));
        }
        if let Some((power, unit)) = occupant {
            board.unit(power, unit).unwrap();
        }
        if let Some(power) = owner {
            board.centre(power, at).unwrap();
        }
        if let Some(power) = last_occupier {
            board.influence(power, at).unwrap();
        }
    }
    for (power, unit) in position.dislodged() {
        board.dislodged(power, unit).unwrap();
        if power == viewer {
            let open: Vec<_> = position.retreats(map, unit).collect();
            board.retreats(power, unit, &open).unwrap();
        }
    }
    board.build().unwrap()
}

/// Orders for both games. The viewer's are the same, and so are most of the others'.
fn orders_for(games: &[Record; 2], viewer: Power, rng: &mut Rng) -> [Orders; 2] {
    let variant = games[0].rules();
    let mut trial = Record::starting_from(variant, games[0].state().clone());
    let mut agents = vec![Greedy::default(); variant.players().len()];
    let seed = rng.below(1 << 30) as u64;
    Runner::new(variant).max_turns(1).play_recorded(&mut trial, &mut agents, seed, &mut ());
    let mut generator = OrderGenerator::new(variant);
    let mut both = [Orders::new(), Orders::new()];
    for power in variant.players().iter() {
        for (orders, game) in both.iter_mut().zip(games) {
            // A unit's first legal order counts.
            let legal = generator.of(game.state());
            for &province in legal.provinces(power) {
                if power != viewer && rng.below(16) == 0 {
                    orders.submit(power, legal.pick(province, rng));
                }
            }
            let lines = trial.orders_at(0).and_then(|orders| orders.get(&power));
            orders.submit(power, lines.into_iter().flatten().filter_map(|line| line.order));
        }
    }
    both
}

fn board_in_sight(variant: &Variant, position: &Position, viewer: Power) -> Vec<String> {
    let mut facts = vec![format!("{} {:?}", position.phase(), position.winners())];
    for at in variant.visible(position, viewer) {
        let owner = position.owner(at).or(position.last_occupier(at));
        let units = (position.occupant(at), position.dislodged_from(at));
        facts.push(format!("{at:?} {owner:?} {units:?}"));
    }
    for (_, unit) in position.dislodged().filter(|&(power, _)| power == viewer) {
        facts
            .extend(position.retreats(variant.map(), unit).map(|to| format!("{unit:?} to {to:?}")));
    }
    facts
}

/// An order's kind and target, and the province of the unit that it helps.
fn aim(order: Order) -> (&'static str, Option<Province>, Option<Province>) {
    match order {
        Order::Move { to, .. } | Order::Retreat { to, .. } => ("move", Some(to.province()), None),
        Order::SupportHold { supported, .. } => ("support", Some(supported.province()), None),
        Order::SupportMove { supported, to, .. } => {
            ("support", Some(to.province()), Some(supported.province()))
        }
        Order::Convoy { from, to, .. } => ("convoy", Some(to), Some(from)),
        _ => ("other", None, None),
    }
}

/// What the power sees of a game's last step.
fn step_in_sight(game: &Record, viewer: Power) -> BTreeSet<String> {
    let variant = game.rules();
    let step = game.step(game.len() - 1).unwrap();
    let mut visible = variant.visible(game.state(), viewer);
    for event in step.events().events() {
        if let Event::Dislodged { power, unit, .. } = *event
            && power == viewer
        {
            visible.extend(variant.map().neighbours(unit.province()));
        }
    }
    let sees = |at: Option<Province>| at.is_some_and(|at| visible.contains(&at));
    let mut facts = BTreeSet::from_iter(board_in_sight(variant, game.state(), viewer));
    for event in step.events().events() {
        match *event {
            Event::Judged { power, order, outcome, .. } => {
                let at = order.unit().map(|unit| unit.province());
                let (kind, target, helped) = aim(order);
                let tag = match kind {
                    "move" if outcome.tag() == Tag::Succeeds => Some(Tag::Succeeds),
                    "support" if sees(at) && sees(target) => Some(outcome.tag()),
                    "convoy" if sees(at) && (sees(target) || sees(helped)) => Some(outcome.tag()),
                    _ => (outcome == Outcome::Transformed).then_some(Tag::Succeeds),
                };
                let form = if kind == "support" {
                    format!("{:?} {target:?} {helped:?}", order.unit())
                } else {
                    format!("{order:?}")
                };
                if power == viewer || sees(at) || sees(target) {
                    facts.insert(format!("{power:?} {form} {tag:?}"));
                }
            }
            Event::Dislodged { unit, cause, .. } if sees(Some(unit.province())) => {
                facts.insert(format!("{unit:?} {:?} {}", cause.by, cause.destroyed));
            }
            Event::Standoff { province, .. } if sees(Some(province)) => {
                facts.insert(format!("standoff {province:?}"));
            }
            _ => {}
        }
    }
    facts
}

/// Writes down all that it is given, and what the built-in agents make of it.
struct Spy(Vec<String>);

impl Agent<Variant> for Spy {
    fn act(&mut self, call: &mut Call<'_, Variant>) -> Result<(), Failure> {
        self.0.push(format!("{:?}", call.state()));
        self.0.push(format!("{:?}", call.legal_orders()));
        Search::new(call.rules(), 4).act(call)?;
        Greedy::default().act(call)?;
        Random.act(call)
    }
}

/// What comes of a power's orders if they are submitted without its seat, under no name or a heading.
fn pasted_by_game_master(game: &Record, viewer: Power) -> Vec<String> {
    let variant = game.rules();
    let map = variant.map();
    let mut texts = Vec::new();
    let legal = variant.list_orders(game.state(), viewer, &mut variant.order_generator());
    let supports = legal.iter().filter(|order| matches!(order, Order::SupportMove { .. }));
    let supports: Vec<_> = supports.map(|&order| map.write_order(order)).collect();
    for support in supports.iter().step_by(1 + supports.len() / 12) {
        texts.push(support.clone());
        texts.push(support.replace(" S A ", " supports ").replace(" S F ", " supports "));
    }
    let heading = format!("{}:\nRetreats:\n", variant.power_name(viewer));
    let retreats = map.provinces().step_by(7).map(|at| format!("{} - OTB\n", map.code(at)));
    texts.push(heading + &retreats.collect::<String>());

    let paste = |text: &String| {
        let mut pasted = game.clone();
        let receipt = pasted.submit_all(text, SubmitOptions::default());
        format!("{receipt:?} {:?} {:?}", pasted.pending(viewer), pasted.advice(viewer))
    };
    texts.iter().map(paste).collect()
}

/// Everything that the power can be given of a game.
fn outputs(game: &Record, viewer: Power, pictures: &dyn Fn(&Record) -> String) -> Vec<String> {
    let variant = game.rules();
    let map = variant.map();
    let audience = Audience::from(Seats::from(viewer));
    let view = game.view(audience);
    let all = 0..game.len();
    let mut outputs = vec![
        view.report(all.clone()),
        view.brief_report(all.clone()),
        game.report(all.clone()),
        format!("{:?} {:?} {:?}", view.scores(), view.missing(), view.submitted()),
        variant
            .players()
            .iter()
            .map(|it| format!("{:?}", view.players(it)))
            .collect::<Vec<_>>()
            .concat(),
        to_saved_game(game, audience).to_string(),
        view.to_json(),
        pictures(&view),
    ];
    for step in all {
        let name = format!("step {}", step + 1);
        outputs.push(view.describe(step));
        outputs.push(format!("{:?}", view.explain(Some(&name), None)));
        outputs.push(format!("{:?}", view.step(step).unwrap().events()));
    }

    // Orders that name every province, as a power would write them to find out what is there.
    let own = game.state().units_of(viewer).next().map_or("A X".into(), |it| map.write_unit(it));
    let mut probed = game.clone();
    for code in map.provinces().step_by(3).map(|at| map.code(at)) {
        let text =
            format!("{code} H\n{own} - {code}\n{own} S {code}\nBuild {code}\nDisband {code}");
        outputs.push(format!("{:?}", probed.submit(viewer, &text)));
        outputs.push(format!("{:?} {:?}", probed.pending(viewer), probed.advice(viewer)));
    }
    outputs.append(&mut pasted_by_game_master(game, viewer));
    outputs.push(format!(
        "{:?}",
        variant.list_orders(game.state(), viewer, &mut variant.order_generator())
    ));

    let mut spy = Spy(Vec::new());
    let mut agents: Vec<Box<dyn Agent<Variant>>> = Vec::new();
    agents.resize_with(variant.players().len() - 1, || Box::new(Greedy::default()));
    agents
        .insert(variant.players().iter().position(|it| it == viewer).unwrap(), Box::new(&mut spy));
    let mut played = game.clone();
    Runner::new(variant).max_turns(1).play_recorded(&mut played, &mut agents, 1, &mut ());
    drop(agents);
    let given = played.orders_at(game.len()).and_then(|orders| orders.get(&viewer));
    outputs.push(format!("{given:?}"));
    outputs.append(&mut spy.0);
    outputs
}

#[cfg(feature = "pictures")]
fn painter(variant: &Variant) -> impl Fn(&Record) -> String {
    use boardjudge_diplomacy::kernel::picture::Draw;
    let atlas = boardjudge_diplomacy::Atlas::new(variant);
    move |view| {
        let draw = |step| Variant::depict(&atlas, view, step..step + 1, view.rules().players());
        (0..=view.len()).map(draw).chain([view.chart()]).map(|it| it.to_svg()).collect()
    }
}

#[cfg(not(feature = "pictures"))]
fn painter(_: &Variant) -> impl Fn(&Record) -> String {
    |_| String::new()
}

#[track_caller]
fn assert_same_output(
    games: &[Record; 2],
    viewer: Power,
    pictures: &dyn Fn(&Record) -> String,
    case: &str,
) {
    let [one, other] = games.each_ref().map(|game| outputs(game, viewer, pictures));
    assert_eq!(one.len(), other.len(), "{case}");
    for (one, other) in one.iter().zip(&other) {
        let difference = one.lines().zip(other.lines()).find(|(one, other)| one != other);
        assert!(one == other, "{case}: {:.2000}", format!("{difference:?}"));
    }
}

/// Returns for how many steps the two games looked the same.
fn trial(variant: &Variant, seed: u64, pictures: &dyn Fn(&Record) -> String) -> usize {
    let rng = &mut Rng::seeded(seed);
    let position = mid_game(variant, rng);
    let viewer = rng.pick(variant.players().iter()).unwrap();
    let twin = twin_of(variant, &position, viewer, rng);
    let mut games = [position, twin].map(|start| Record::starting_from(variant, start));
    let [one, other] = games.each_ref().map(|game| board_in_sight(variant, game.state(), viewer));
    if one != other || games[0].end().is_some() {
        return 0;
    }
    for _ in 0..3 * STEPS {
        let mut next = games.clone();
        for (game, orders) in next.iter_mut().zip(orders_for(&games, viewer, rng)) {
            game.play(Input::orders(variant, &orders)).unwrap();
        }
        let [one, other] = next.each_ref().map(|game| step_in_sight(game, viewer));
        if one == other && next[0].end().is_none() && games[0].len() < STEPS {
            games = next;
        }
    }
    assert_same_output(&games, viewer, pictures, &format!("{}, seed {seed}", variant.name()));
    games[0].len()
}

#[test]
fn games_that_look_the_same_to_a_power_give_it_the_same_output() {
    for (name, trials) in [("ClassicFog", 30), ("vdip-PunicWars", 6), ("vdip-TenSixtySix_V3", 6)] {
        let variant = Variant::built_in(name).unwrap();
        let pictures = painter(&variant);
        let steps: usize = (0..trials).map(|seed| trial(&variant, seed, &pictures)).sum();
        assert!(steps >= trials as usize, "{name}: only {steps} steps looked the same");
    }
}

/// Random twins seldom differ in just these ways.
#[test]
fn what_is_in_sight_does_not_tell_what_is_behind_it() {
    let variant = Variant::built_in("ClassicFog").unwrap();
    let pictures = painter(&variant);
    let attack = "England: A Bur H\nGermany: A Mun - Bur; A Ruh S A Mun - Bur; A Bel S A Mun - Bur";
    let cut = format!("{attack}\nRussia: A Kie - Ruh");
    let cases = [
        ("a support that is cut in the fog", [attack, &cut]),
        (
            "the kind of unit that another power supports",
            ["Germany: A Gas S A Mar - Spa; A Mar H", "Germany: A Gas S F Mar - Spa; F Mar H"],
        ),
        ("a hold that is ordered, and a misorder", ["Germany: A Bur H", "Germany: A Bur - Mos"]),
        (
            "a misorder that a support names",
            [
                "France: A Par S A Bur - Bur\nGermany: A Bur H",
                "France: A Par S A Bur - Bur\nGermany: A Bur - Bur",
            ],
        ),
    ];
    for (case, sheets) in cases {
        let games = sheets.map(|orders| {
            let start = format!("Units:\nFrance: A Par\nCentres:\nFrance: Par\nOrders:\n{orders}");
            let sheet = Sheet::read_inferring_units(&variant, &start).unwrap();
            let mut game = Game::starting_from(&variant, sheet.position().clone());
            game.play(orders).unwrap();
            Record::clone(&game)
        });
        assert_same_output(&games, variant.power("France").unwrap(), &pictures, case);
    }
}

#[test]
fn a_support_under_no_name_does_not_tell_the_kind_of_an_unseen_unit() {
    let variant = Variant::built_in("ClassicFog").unwrap();
    let france = variant.power("France").unwrap();
    for text in ["A MAR S A TUS - PIE", "Marseilles supports Tuscany to Piedmont"] {
        let start = "Units:\nFrance: A Mar\nItaly: F Tus\nCentres:\nFrance: Mar\nItaly: Rom";
        let sheet = Sheet::read(&variant, start).unwrap();
        let mut game = Record::starting_from(&variant, sheet.position().clone());
        game.submit_all(text, SubmitOptions::default()).unwrap();
        let order = game.pending_orders(france)[0];
        assert_eq!(variant.map().write_order(order), "A MAR S A TUS - PIE", "{text}");
    }
}
