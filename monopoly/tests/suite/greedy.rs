//! What the greedy player does in given positions, and against a script that preys on poor traders.

use boardjudge_monopoly::kernel::runner::ChanceSource;
use boardjudge_monopoly::*;

use crate::trader::Trader;
use crate::{ANN, BOB, position};

const CY: Player = Player::new(2);

fn for_three(rules: &str) -> Edition {
    Edition::us().with_players(["Ann", "Bob", "Cy"]).unwrap().with_rules(rules).unwrap()
}

/// Ends the game at the next throw.
struct NoDice;

impl ChanceSource<Edition> for NoDice {
    fn seed(&self) -> u64 {
        0
    }

    fn next_chance(&mut self, _: &Edition, _: &Position, _: &mut Rng) -> Option<Chance> {
        None
    }
}

/// Gives these answers in turn, and then passes.
struct Says(std::vec::IntoIter<String>);

impl Agent<Edition> for Says {
    fn act(&mut self, call: &mut Call<Edition>) -> Result<(), Failure> {
        assert_eq!(call.faults(), []);
        if let Some(answer) = self.0.next() {
            call.write(&answer);
        }
        Ok(())
    }
}

fn says(answers: &[&str]) -> Box<dyn Agent<Edition>> {
    Box::new(Says(answers.iter().map(|&answer| answer.to_owned()).collect::<Vec<_>>().into_iter()))
}

fn greedy() -> Box<dyn Agent<Edition>> {
    Box::new(Greedy::default())
}

/// Plays from a position up to the next throw.
fn until_the_throw(
    edition: &Edition,
    json: &str,
    mut agents: [Box<dyn Agent<Edition>>; 3],
) -> (Position, Vec<Event>) {
    let mut position = position(edition, json);
    let mut events = Vec::new();
    let outcome = Runner::new(edition).play(&mut position, &mut agents, NoDice, &mut events);
    assert_eq!((outcome.forfeits, outcome.refused), (vec![], vec![]));
    (position, events)
}

/// Whether Bob takes an offer of Ann's. Both are given as players in a position.
fn bob_takes_under(rules: &str, ann: &str, bob: &str, offer: &str) -> bool {
    let json = format!(r#"{{"turns": 30, "players": {{"Ann": {{{ann}}}, "Bob": {{{bob}}}}}}}"#);
    let agents = [says(&[&format!("offer Bob: {offer}")]), greedy(), says(&[])];
    let (_, events) = until_the_throw(&for_three(rules), &json, agents);
    assert!(events.iter().any(|event| matches!(event, Event::Offered { player: ANN, .. })));
    events.iter().any(|event| matches!(event, Event::Traded { player: ANN, .. }))
}

fn bob_takes(ann: &str, bob: &str, offer: &str) -> bool {
    bob_takes_under("", ann, bob, offer)
}

fn owner(edition: &Edition, position: &Position, name: &str) -> Option<Player> {
    position.owner(edition.square(name).unwrap())
}

#[test]
fn four_railroads_are_not_sold_at_their_list_price() {
    let sells_at = |price: u32| {
        let offer = format!("{price} for railroads");
        bob_takes(r#""cash": 3000"#, r#""deeds": ["railroads"]"#, &offer)
    };
    assert!(!sells_at(801) && !sells_at(1200) && sells_at(2500));
}

#[test]
fn a_deed_that_completes_a_good_group_costs_several_times_its_price() {
    let ann = r#""cash": 3000, "deeds": ["St. James Place", "Tennessee Avenue"]"#;
    let sells_at = |price: u32| {
        bob_takes(ann, r#""deeds": ["New York Avenue"]"#, &format!("{price} for New York"))
    };
    assert!(!sells_at(201) && !sells_at(800) && sells_at(2500));
}

#[test]
fn a_stray_deed_is_not_bought_from_a_player_who_would_build_with_the_cash() {
    let ann = r#""cash": 0, "deeds": ["orange", "Pacific Avenue"]"#;
    assert!(!bob_takes(ann, "", "Pacific for 299"));
    assert!(bob_takes(ann, "", "Pacific for 20"));
}

#[test]
fn a_mortgaged_deed_is_not_given_away_by_a_player_who_needs_cash_to_build() {
    for deed in ["Water Works", "Short Line", "Boardwalk", "Baltic Avenue"] {
        let bob = format!(r#""cash": 60, "deeds": ["orange", "{deed}"], "mortgaged": ["{deed}"]"#);
        assert!(!bob_takes("", &bob, &format!("nothing for {deed}")), "{deed}");
    }
}

#[test]
fn buying_a_deed_lifting_its_mortgage_and_selling_it_back_gains_nothing() {
    let mortgaged = r#""deeds": ["Boardwalk"], "mortgaged": ["Boardwalk"]"#;
    let sells_at = |price: &u32| bob_takes("", mortgaged, &format!("{price} for Boardwalk"));
    let bought_for = (0..1400).step_by(10).find(sells_at).unwrap();
    // The buyer pays $20 of interest and the $200 of the mortgage.
    let offer = format!("Boardwalk for {}", bought_for + 220);
    assert!(!bob_takes(r#""deeds": ["Boardwalk"]"#, "", &offer));
}

#[test]
fn it_does_not_mortgage_for_houses_that_it_may_not_build_yet() {
    let mortgages = |rules| {
        let json = r#"{"players": {"Bob": {"cash": 60, "deeds": ["orange", "Boardwalk"]}}}"#;
        let (after, _) = until_the_throw(&for_three(rules), json, [says(&[]), greedy(), says(&[])]);
        !after.mortgaged().is_empty()
    };
    assert!(
        mortgages("") && !mortgages("build_when: OwnTurn") && !mortgages("build_when: WhereLanded")
    );
}

#[test]
fn in_jail_it_does_not_build_with_the_cash_that_it_would_raise_again_for_the_fine() {
    let json = r#"{"players": {"Bob": {"cash": 500, "jail": 1, "deeds": ["orange"]}}}"#;
    let edition = for_three("windows: true, fine: 200");
    let (after, events) = until_the_throw(&edition, json, [says(&[]), greedy(), says(&[])]);
    assert!(!after.levels().lots().is_empty());
    assert!(!events.iter().any(|event| matches!(event, Event::Sold { .. })));
}

#[test]
fn just_before_a_valuation_no_trade_lowers_its_worth() {
    let takes = |rules| {
        let bob = r#""deeds": ["St. James Place", "Tennessee Avenue"]"#;
        bob_takes_under(rules, r#""deeds": ["New York Avenue"]"#, bob, "New York for 400")
    };
    assert!(takes("") && takes("turn_limit: 300"));
    assert!(!takes("turn_limit: 33") && !takes("round_limit: 2"));

    let sells_card =
        |rules| bob_takes_under(rules, "", r#""cards": ["Chance card"]"#, "45 for Chance card");
    assert!(sells_card("turn_limit: 33") && !sells_card("turn_limit: 33, jail_card_worth: 50"));
}

#[test]
fn the_last_dollar_goes_on_a_stray_deed_only_if_no_hotel_lies_ahead() {
    let edition = for_three("auctions: Never");
    let buys = |hotels_on: &str| {
        let json = format!(
            r#"{{"stage": "buy", "dice": {{"throw": "5+6"}}, "players": {{
                "Ann": {{"cash": 140, "at": 11}},
                "Bob": {{"deeds": ["{hotels_on}"], "buildings": {{"{hotels_on}": 5}}}}}}}}"#
        );
        let (after, _) = until_the_throw(&edition, &json, [greedy(), says(&[]), says(&[])]);
        owner(&edition, &after, "St. Charles Place") == Some(ANN)
    };
    assert!(!buys("orange") && buys("green"));
}

#[test]
fn it_mortgages_to_bid_for_a_deed_that_it_needs() {
    let edition = for_three("");
    let json = r#"{"stage": "buy", "dice": {"throw": "5+6"}, "players": {"Ann": {"at": 19},
        "Bob": {"cash": 50, "deeds": ["St. James Place", "Tennessee Avenue", "Pacific Avenue",
                                      "Boardwalk"]}}}"#;
    let agents = [says(&["decline", "bid 150"]), greedy(), says(&[])];
    let (after, events) = until_the_throw(&edition, json, agents);
    assert_eq!(owner(&edition, &after, "New York Avenue"), Some(BOB));
    assert!(events.iter().any(|event| matches!(event, Event::Mortgaged { player: BOB, .. })));
}

/// Ann owes Bob $450 and has $50. The bank would lend her $100 on the deed that Cy lacks.
const IN_DEBT: &str = r#"{"stage": "landed", "dice": {"throw": "5+6"},
    "debt": {"debtor": 0, "creditor": 1, "amount": 450, "reason": {"rent": 3}},
    "players": {"Ann": {"cash": 50, "at": 3, "deeds": ["New York Avenue"]},
        "Bob": {"deeds": ["brown"], "buildings": {"brown": 5}},
        "Cy": {"deeds": ["St. James Place", "Tennessee Avenue"]}}}"#;

#[test]
fn a_debtor_sells_a_deed_sooner_than_go_bankrupt() {
    let edition = for_three("");
    let (after, _) = until_the_throw(&edition, IN_DEBT, [greedy(), greedy(), greedy()]);
    assert!(after.playing().contains(ANN) && after.cash(ANN) > Money::ZERO);
    assert_eq!(owner(&edition, &after, "New York Avenue"), Some(CY));

    // A buyer who refuses the asking price is offered the deed for just what the debt needs.
    let (after, _) =
        until_the_throw(&edition, IN_DEBT, [greedy(), greedy(), says(&["reject", "accept"])]);
    assert!(after.playing().contains(ANN));
    assert_eq!((after.cash(ANN), after.cash(CY)), (Money::ZERO, Money::new(1100)));

    let (after, _) = until_the_throw(&edition, IN_DEBT, [greedy(), greedy(), says(&[])]);
    assert!(!after.playing().contains(ANN));
}

#[test]
fn a_creditor_does_not_pay_for_what_it_is_about_to_get_for_nothing() {
    let edition = for_three("");
    let json = IN_DEBT.replace(r#""creditor": 1"#, r#""creditor": 2"#);
    let agents = [says(&["offer Cy: New York for 400"]), says(&[]), greedy()];
    let (after, _) = until_the_throw(&edition, &json, agents);
    assert!(!after.playing().contains(ANN));
}

#[test]
fn a_script_that_buys_a_group_and_sells_spare_deeds_wins_at_most_30_in_100() {
    let edition = Edition::us();
    let mut runner = Runner::new(&edition).max_turns(400);
    let mut wins = 0;
    for game in 0..200 {
        let mut agents = [greedy(), greedy(), greedy(), greedy()];
        agents[game % 4] = Box::new(Trader::new(true));
        let outcome = runner.play(&mut edition.start(), &mut agents, game as u64, &mut ());
        assert_eq!((outcome.forfeits, outcome.refused), (vec![], vec![]));
        wins += usize::from(outcome.winners.contains(Player::new(game % 4)));
    }
    assert!(wins <= 60, "{wins} of 200");
}
