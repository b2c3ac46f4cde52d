//! What holds in every edition, whatever the players do.

use boardjudge_monopoly::kernel::{Notation, Rules, Seats, Submissions, Turn, laws};
use boardjudge_monopoly::*;
use serde_json::{Value, json};

pub const HOUSE_RULES: [&str; 28] = [
    "free_parking: Pot(100)",
    "auctions: Sealed",
    "auctions: Never",
    "go_bonus: 200, double_ones_bonus: 50",
    "rent_in_jail: false, deal_in_jail: false",
    "buy_on_first_lap: false",
    "unlimited_buildings: true",
    "even_building: false",
    "build_without_group: true",
    "build_when: OwnTurn",
    "build_when: WhereLanded",
    "deeds_dealt: 3",
    "auction_estates: false",
    "speed_die: true",
    "houses_per_hotel: 2",
    "hotels_need_houses: false",
    "loose_lots: true",
    "windows: true",
    "window_before_auction: true",
    "sudden_death: true",
    "round_up_to: Half",
    "bankruptcies_to_end: 2",
    "houses: 9, hotels: 2",
    "houses: 5, hotels: 3, houses_per_hotel: 1",
    "auctions: FreeForAll",
    "cash_gifts: false",
    "share_estates: true",
    "round_limit: 12",
];

pub fn editions() -> impl Iterator<Item = Edition> {
    let small =
        Edition::from_ron(include_str!("../../../app/src/games/monopoly/template.ron")).unwrap();
    let few_hotels = Edition::us().with_rules("hotels: 2, houses_per_hotel: 1").unwrap();
    let rules = "auctions: FreeForAll, cash_gifts: false, share_estates: true, round_limit: 40";
    Edition::built_ins().chain([small, few_hotels, rough_cards().with_rules(rules).unwrap()])
}

/// The US game with cards that often cost a turn, or more than a player has.
pub fn rough_cards() -> Edition {
    let text = r#"Monopoly(format: 1, name: "Rough", extends: "monopoly-us", decks: {"Chance": [
        ("", LoseTurn), ("", LoseTurn), ("", Forward(10)), ("", Forward(39)), ("", PayEach(900)),
        ("", PayEach(25)), ("", GetOutOfJail), ("", GoToJail)]})"#;
    Edition::from_ron(text).unwrap()
}

pub fn seated(edition: &Edition, rng: &mut Rng) -> Edition {
    edition.with_player_count(rng.pick(edition.player_counts()).unwrap()).unwrap()
}

#[test]
fn every_edition_keeps_the_kernels_laws() {
    for edition in editions() {
        for seed in 0..4 {
            let edition = seated(&edition, &mut Rng::seeded(seed));
            laws::check(&edition, seed, 700)
                .unwrap_or_else(|breach| panic!("{edition:?}: {breach}"));
        }
    }
}

/// Follows the money through the events alone.
struct Ledger([f64; 8], std::collections::BTreeSet<String>);

impl Observer<Edition> for Ledger {
    fn observe(&mut self, _: &Position, event: Event) {
        let mut book = |from: Option<Player>, to: Option<Player>, sum: Money| {
            from.inspect(|from| self.0[from.index()] -= sum.to_f64());
            to.inspect(|to| self.0[to.index()] += sum.to_f64());
        };
        match event {
            Event::Paid { from, to, amount, .. } => book(from, to, amount),
            Event::Bought { player, price, .. } | Event::Won { player, price, .. } => {
                book(Some(player), None, price);
            }
            Event::Built { player, cost, .. } | Event::Lifted { player, cost, .. } => {
                book(Some(player), None, cost);
            }
            Event::Sold { player, refund: sum, .. }
            | Event::Mortgaged { player, amount: sum, .. } => book(None, Some(player), sum),
            Event::Traded { player, offer, interest, .. } => {
                book(Some(player), Some(offer.to), offer.give.cash);
                book(Some(offer.to), Some(player), offer.take.cash);
                book(Some(player), None, interest[0]);
                book(Some(offer.to), None, interest[1]);
            }
            _ => {}
        }
        if let Event::Shortage { .. }
        | Event::Lapsed { .. }
        | Event::AuctionOpened { .. }
        | Event::Traded { .. }
        | Event::HandedOver { .. } = event
        {
            let event = json!(event);
            self.1.insert(format!(
                "{}{}",
                event["kind"].as_str().unwrap(),
                event["lot"]["building"].as_str().unwrap_or_default()
            ));
        }
    }
}

/// Whole groups in different hands, so that building and shortages come at once.
pub fn crowded(edition: &Edition, rng: &mut Rng) -> Position {
    let mut players = json!({});
    for (name, _) in edition.groups() {
        let owner = edition.player_name(rng.pick(edition.players().iter()).unwrap());
        let deeds = &mut players[owner]["deeds"];
        *deeds = deeds.as_array().into_iter().flatten().cloned().chain([name.into()]).collect();
        players[owner]["cash"] = (100 * rng.below(60)).into();
    }
    edition.position(&serde_json::from_value(json!({ "players": players })).unwrap()).unwrap()
}

/// Mostly illegal.
pub fn wild_order(edition: &Edition, position: &Position, player: Player, rng: &mut Rng) -> Order {
    let square = rng.pick(position.deeds(player).iter().chain(edition.squares().take(3))).unwrap();
    let group = edition.group(square) | square;
    let levels = 1 + rng.below(5) as u8;
    let plan = group.iter().map(|lot| (lot, levels - rng.below(2) as u8)).collect();
    let (to, sum) = (Player::new(rng.below(9)), Money::new(rng.below(3000) as u32));
    let any = rng.pick(edition.squares()).unwrap();
    let orders = [
        Order::Build(plan),
        Order::Build(plan),
        Order::Build(plan),
        Order::Sell(plan),
        Order::Mortgage(square.into()),
        Order::Lift(group),
        Order::Offer(Offer::new(
            to,
            Bundle::new(Money::ZERO, group),
            Bundle::new(sum.half(), Squares::NONE),
        )),
        Order::Bid(sum),
        Order::MoveTo(any),
        Order::Concede,
        Order::Buy,
        Order::Pay,
        Order::Wait(sum),
    ];
    orders[rng.below(orders.len())]
}

fn check_conservation(edition: &Edition, position: &Position, ledger: &Ledger) {
    let players = || edition.players().iter();
    assert!(
        players().all(|player| ledger.0[player.index()] == position.cash(player).to_f64()),
        "money"
    );
    assert_eq!(
        players().map(|player| position.deeds(player).len()).sum::<usize>(),
        position.owned().len(),
        "a deed has one owner"
    );
    assert!(
        edition.properties().is_superset(position.owned())
            && position.owned().is_superset(position.mortgaged() | position.levels().lots())
    );

    let start = edition.start();
    let hotels =
        position.levels().iter().filter(|&(_, level)| level == edition.hotel_level()).count()
            as u32;
    let houses = position
        .levels()
        .iter()
        .map(|(_, level)| u32::from(level % edition.hotel_level()))
        .sum::<u32>();
    for (building, standing) in [(Building::House, houses), (Building::Hotel, hotels)] {
        assert_eq!(
            edition.in_bank(position, building).saturating_add(standing),
            edition.in_bank(&start, building)
        );
    }
    let held = players()
        .flat_map(|player| position.jail_cards(player).iter())
        .map(|card| edition.card_of(card));
    let mut cards: Vec<_> = edition
        .decks()
        .flat_map(|deck| [position.unseen_cards(deck), position.known_cards(deck)].concat())
        .chain(held)
        .collect();
    cards.sort_by_key(|card| (card.deck().index(), card.number()));
    assert!(cards.into_iter().eq(edition.decks().flat_map(|deck| edition.cards(deck))), "cards");
}

fn play_wildly(edition: &Edition, mut position: Position, steps: usize, rng: &mut Rng) -> Ledger {
    let (mut judge, mut menu) = (Judge::new(edition), edition.order_generator());
    let mut ledger = Ledger([0.0; 8], Default::default());
    for player in edition.players().iter() {
        ledger.0[player.index()] = position.cash(player).to_f64();
    }
    for step in 0..steps {
        let volunteer = edition.optional_seats(&position).iter().nth(rng.below(12));
        let seats = match (edition.turn(&position), volunteer) {
            (Turn::Over { winners }, _) => {
                assert!(!winners.is_empty());
                break;
            }
            _ if rng.below(400) == 0 => {
                edition.resign(
                    &mut position,
                    rng.pick(edition.players().iter()).unwrap(),
                    &mut ledger,
                );
                continue;
            }
            (Turn::Seats(seats), None) => seats,
            (Turn::Seats(seats), Some(volunteer)) if step % 2 == 0 => seats | volunteer.into(),
            (_, Some(volunteer)) => volunteer.into(),
            _ => {
                let chance = edition
                    .sample_chance(&position, rng)
                    .expect("somebody or something can always act");
                edition.apply_chance(&mut position, &chance, &mut ledger).unwrap();
                Seats::NONE
            }
        };
        assert_eq!(seats - position.playing(), Seats::NONE);
        let mut orders = Submissions::new();
        for player in seats.iter() {
            assert!(!edition.legal_orders(&position, player).is_empty());
            orders.submit(
                player,
                (0..rng.below(4)).map(|_| wild_order(edition, &position, player, rng)),
            );
        }
        edition.sample_orders(&position, seats, &mut menu, rng, &mut orders);
        if !seats.is_empty() {
            let (legal, mut without_the_refused) =
                (judge.validate(&position, &orders).accepted().clone(), position.clone());
            for (player, order) in legal.iter() {
                assert_eq!(
                    edition.read_order(&position, player, &edition.write_order(order)).as_ref(),
                    Ok(order)
                );
            }
            assert!(judge.play(&mut without_the_refused, &legal, &mut ()).refused().is_empty());
            judge.play(&mut position, &orders, &mut ledger);
            assert_eq!(position, without_the_refused, "a refused order changes nothing");
        }
        check_conservation(edition, &position, &ledger);
        if step % 5 == 0 {
            assert_eq!(edition.position(&edition.setup(&position)).as_ref(), Ok(&position));
        }
    }
    ledger
}

#[test]
fn wild_play_conserves_money_buildings_deeds_and_cards() {
    let mut seen = std::collections::BTreeSet::new();
    for (edition, seed) in
        editions().flat_map(|edition| (0..12).map(move |seed| (edition.clone(), seed)))
    {
        let rng = &mut Rng::seeded(seed);
        let edition = seated(&edition, rng);
        println!("{edition:?}, seed {seed}");
        let start = if seed % 4 == 0 { edition.start() } else { crowded(&edition, rng) };
        seen.extend(play_wildly(&edition, start, 1500, rng).1);
    }
    let rare = [
        "auction_opened",
        "auction_openedhotel",
        "auction_openedhouse",
        "handed_over",
        "lapsed",
        "shortage",
        "traded",
    ];
    assert!(seen.iter().eq(rare), "the games must reach the rare rules, and reached {seen:?}");
}

#[test]
fn so_does_any_mixture_of_house_rules() {
    for seed in 0..300 {
        let rng = &mut Rng::seeded(seed);
        let rules: Vec<_> = HOUSE_RULES.into_iter().filter(|_| rng.below(5) == 0).collect();
        println!("seed {seed}: {rules:?}");
        let base = if seed % 3 == 0 { rough_cards() } else { Edition::us() };
        let edition = seated(
            &rules.iter().fold(base, |edition, rule| edition.with_rules(rule).unwrap()),
            rng,
        );
        let start = if seed % 4 == 0 { edition.start() } else { crowded(&edition, rng) };
        play_wildly(&edition, start.clone(), 500, rng);

        let mut record = Record::starting_from(&edition, start);
        let mut agents = vec![Greedy::default(); edition.players().len()];
        let outcome = Runner::new(&edition).max_turns(60).play_recorded(
            &mut record,
            &mut agents,
            seed,
            &mut (),
        );
        assert_eq!(outcome.forfeits, []);
        let orders = (0..record.len()).filter_map(|step| record.orders_at(step));
        let refused =
            orders.flat_map(|orders| orders.values().flatten()).find_map(|line| line.rejection());
        assert!(refused.is_none(), "the greedy player gives only legal orders: {refused:?}");
    }
}

/// Whatever the two have in cash, a deed for the creditor is the same as a sale and then a payment.
#[test]
fn a_debt_can_be_paid_with_a_deed_whenever_nobody_ends_below_zero() {
    let edition = crate::for_two();
    let rng = &mut Rng::seeded(2);
    let mut outcomes = [0, 0];
    for _ in 0..2000 {
        let [ann, bob] = [rng.below(100), rng.below(100)].map(|cash| cash as i32);
        let price = 330 + rng.below(220) as i32;
        let (deeds, interest) = [("deeds", 0), ("mortgaged", 20)][rng.below(2)];
        let players = json!({
            "Ann": { "cash": ann, deeds: ["Boardwalk"] },
            "Bob": { "cash": bob, "buildings": { "brown": 5 } },
        });
        let start = crate::position(&edition, &json!({ "players": players }).to_string());
        let mut game = Record::starting_from(&edition, start);
        game.throw("1+2").unwrap();

        let expected = [ann + price - 450, bob + 450 - price - interest];
        let offer = format!("offer Bob: Boardwalk for {price}");
        let is_legal = game.submit(crate::ANN, &offer).unwrap().faults.is_empty();
        assert_eq!(is_legal, expected.iter().all(|&cash| cash >= 0), "{players}, {offer}");
        outcomes[usize::from(is_legal)] += 1;
        if is_legal {
            game.judge(&mut ()).unwrap();
            game.submit(crate::BOB, "accept").unwrap();
            game.judge(&mut ()).unwrap();
            let cash = [crate::ANN, crate::BOB].map(|player| game.state().cash(player).to_f64());
            assert_eq!(cash, expected.map(f64::from), "{players}, {offer}");
            assert_eq!(game.state().debt(), None);
        }
    }
    assert!(outcomes.iter().all(|&count| count > 500), "{outcomes:?}");
}

/// A player's cash once every building has been sold and every deed mortgaged, by real orders.
/// A debtor may do that at once, with no window or shortage in the way.
fn cash_after_selling_up(edition: &Edition, position: &Position, player: Player) -> Money {
    let setup = json!(edition.setup(position));
    let debt = json!({ "debtor": player, "amount": Money::MAX, "reason": "fine" });
    let mut setup = json!({ "players": setup["players"], "stage": "landed", "debt": debt });
    setup["players"][edition.player_name(player)]["deals"] = 0.into();
    let deeds = position.deeds(player);
    if deeds.is_empty() {
        return position.cash(player);
    }
    let mut position = edition.position(&serde_json::from_value(setup).unwrap()).unwrap();
    let mut judge = Judge::new(edition);
    let buildings = position.levels().iter().filter(|&(lot, _)| deeds.contains(lot)).collect();
    let mut orders = Submissions::new();
    orders.submit(player, [Order::Sell(buildings), Order::Mortgage(deeds - position.mortgaged())]);
    assert_eq!(judge.play(&mut position, &orders, &mut ()).refused(), []);
    position.cash(player)
}

/// Nobody throws or trades, so players deal with the bank alone. If what a player could turn into
/// cash never rises, then no sequence of deals that comes back to its start has gained any.
#[test]
fn no_cycle_of_deals_with_the_bank_gains_cash() {
    let editions: Vec<_> = editions().collect();
    let mut cheap_wins = [0, 0];
    for seed in 0..400 {
        let rng = &mut Rng::seeded(seed);
        let stock = format!("houses: {}, hotels: {}", 1 + rng.below(12), 1 + rng.below(3));
        let interest = format!("interest_percent: {}", [0, 10][rng.below(2)]);
        let mut edition = editions[rng.below(editions.len())].clone();
        let rules: Vec<_> = HOUSE_RULES.into_iter().filter(|_| rng.below(6) == 0).collect();
        for rule in [&*stock, &interest].into_iter().chain(rules) {
            // A small board has too few deeds to deal.
            edition = edition.with_rules(rule).unwrap_or(edition);
        }
        let edition = seated(&edition, rng);
        let appraiser = edition
            .with_rules("sudden_death: false, loose_lots: false, build_without_group: true")
            .unwrap();
        println!("seed {seed}: {:?}", edition.house_rules().collect::<Vec<_>>());

        let mut position = crowded(&edition, rng);
        let means = |position: &Position| -> Vec<Money> {
            let players = edition.players().iter();
            players.map(|player| cash_after_selling_up(&appraiser, position, player)).collect()
        };
        let mut judge = Judge::new(&edition);
        let mut before = means(&position);
        for _ in 0..100 {
            let seats = match edition.turn(&position) {
                Turn::Seats(seats) => seats,
                _ => rng.pick(edition.optional_seats(&position).iter()).into_iter().collect(),
            };
            let mut orders = Submissions::new();
            for player in seats.iter() {
                orders.submit(player, bank_order(&edition, &position, player, rng));
            }
            let mut events = Vec::new();
            judge.play(&mut position, &orders, &mut events);
            for event in &events {
                if let Event::Built { square, level, cost, .. } = *event
                    && cost < edition.house_cost(square).half()
                {
                    cheap_wins[usize::from(level == edition.hotel_level())] += 1;
                }
            }
            let after = means(&position);
            let has_gained = after.iter().zip(&before).any(|(after, before)| after > before);
            assert!(!has_gained, "{before:?} became {after:?} by {events:?}");
            before = after;
        }
    }
    assert!(cheap_wins.iter().all(|&wins| wins >= 5), "cheap houses and hotels: {cheap_wins:?}");
}

/// A legal order, most often to build. Bids are the lowest, so that buildings go cheaply.
fn bank_order(
    edition: &Edition,
    position: &Position,
    player: Player,
    rng: &mut Rng,
) -> Option<Order> {
    let legal = edition.legal_orders(position, player);
    let is_wanted: fn(&Order) -> bool = match (edition.question(position), rng.below(10)) {
        (Question::Bid(auction), _) => {
            return auction.leader().is_none().then_some(Order::Bid(auction.least()));
        }
        (Question::Shortage, _) | (_, 0..6) => |order| matches!(order, Order::Build(_)),
        (_, 6..9) => |order| matches!(order, Order::Sell(_) | Order::Lift(_)),
        _ => Order::is_deal,
    };
    rng.pick(legal.into_iter().filter(is_wanted))
}

#[test]
fn mortgages_near_the_largest_sum_are_lifted_at_their_full_cost() {
    let lot = |name: &str| {
        format!(r#""{name}": Street("{name}", "dark blue", 2000000000, [1, 2, 3, 4, 5, 6])"#)
    };
    let text = format!(
        r#"Monopoly(format: 1, name: "Dear", extends: "monopoly-us", change: {{{}, {}}})"#,
        lot("Park Place"),
        lot("Boardwalk")
    );
    let edition = Edition::from_ron(&text).unwrap().with_players(["Ann", "Bob"]).unwrap();
    let start = r#"{"players": {"Ann": {"cash": 1500000000, "mortgaged": ["dark blue"]}}}"#;
    let mut game = Record::starting_from(&edition, crate::position(&edition, start));
    assert_eq!(game.submit(crate::ANN, "lift dark blue").unwrap().faults.len(), 1);
}

/// Each number, truth value or key of a position's JSON is changed in turn.
#[test]
fn a_tampered_position_is_refused_or_can_be_played() {
    fn tamper(value: &mut Value, others: &[Value], rng: &mut Rng) {
        match value {
            Value::Object(fields) if rng.below(8) == 0 => {
                let donor = others[rng.below(others.len())].as_object().unwrap();
                let (key, value) = rng.pick(donor.iter()).unwrap();
                fields.insert(key.clone(), value.clone());
            }
            Value::Object(fields) if !fields.is_empty() => {
                let index = rng.below(fields.len());
                tamper(fields.values_mut().nth(index).unwrap(), others, rng);
            }
            Value::Array(items) if !items.is_empty() => {
                let index = rng.below(items.len());
                tamper(&mut items[index], others, rng);
            }
            Value::Bool(truth) => *truth = !*truth,
            _ => *value = [0, 1, 2, 3, 5, 7, 12, 39, 63, 255, 2_000_000_000][rng.below(11)].into(),
        }
    }
    let (rng, mut accepted) = (&mut Rng::seeded(1), 0);
    for rules in [
        "houses: 9, hotels: 2, speed_die: true",
        "windows: true, auctions: Sealed, deeds_dealt: 2",
        "houses: 9, auctions: FreeForAll, share_estates: true, round_limit: 9",
    ] {
        let edition = Edition::built_in("monopoly-uk-classic").unwrap().with_rules(rules).unwrap();
        let mut positions = Vec::new();
        for seed in 0..6 {
            let mut record = Record::starting_from(
                &edition,
                if seed == 0 { edition.start() } else { crowded(&edition, rng) },
            );
            let mut agents: [Box<dyn Agent<_>>; 4] = [
                Box::new(Random),
                Box::new(Greedy::default()),
                Box::new(Random),
                Box::new(Greedy::default()),
            ];
            Runner::new(&edition).max_turns(40).play_recorded(
                &mut record,
                &mut agents,
                seed,
                &mut (),
            );
            positions
                .extend((1..=record.len()).map(|step| json!(edition.setup(record.state_at(step)))));
        }
        for _ in 0..2700 {
            let mut json = positions[rng.below(positions.len())].clone();
            for _ in 0..=rng.below(2) {
                tamper(&mut json, &positions, rng);
            }
            let Some(Ok(mut position)) =
                serde_json::from_value(json.clone()).ok().map(|setup| edition.position(&setup))
            else {
                continue;
            };
            accepted += 1;
            let mut log = Log::new(&edition, Verbosity::Full);
            assert!(!edition.prompt(&position).is_empty());
            let outcome = Runner::new(&edition).max_turns(3).play(
                &mut position,
                &mut [Random; 4],
                1,
                &mut log,
            );
            assert!(
                matches!(
                    outcome.ending,
                    kernel::runner::Ending::Finished | kernel::runner::Ending::Limit
                ),
                "{json} gave {outcome:?}"
            );
        }
    }
    assert!((1000..7000).contains(&accepted), "{accepted} were accepted");
}
