//! Orders in the words that people use at a table.

use boardjudge_monopoly::kernel::Notation;
use boardjudge_monopoly::{Edition, Order, Position, Rng};

use crate::{ANN, position};

const HOLDINGS: &str = r#""players": {
    "Ann": {"at": 6, "deeds": ["brown", "orange", "Reading Railroad", "Short Line", "Water Works"],
            "buildings": {"brown": 4}, "mortgaged": ["Water Works"], "cards": ["Chance card"]},
    "Bob": {"deeds": ["dark blue", "Pennsylvania Railroad"]},
    "Cy": {"deeds": ["Kentucky Avenue"]}}"#;
const THROW: &str = r#""stage": "throw""#;
const BUY: &str = r#""stage": "buy""#;
const AUCTION: &str = r#""stage": "landed",
    "auction": {"lot": {"deed": 6}, "price": 40, "leader": 2, "bidders": [0, 1, 2], "next": 0, "bids": 1}"#;
const OFFER: &str = r#""stage": "throw",
    "offer": [1, {"to": 0, "give": {"cash": 300}, "take": {"deeds": [5]}}]"#;

fn table() -> Edition {
    Edition::us().with_players(["Ann", "Bob", "Cy"]).unwrap()
}

fn at(stage: &str) -> Position {
    position(&table(), &format!("{{{HOLDINGS}, {stage}}}"))
}

fn in_jail() -> Position {
    position(&table(), r#"{"players": {"Ann": {"jail": 1, "cards": ["Chance card"]}}}"#)
}

/// Each line is a phrase, `=>`, and its standard spelling. `?` and some words stand for a message.
#[track_caller]
fn check(position: &Position, cases: &str) {
    let edition = table();
    let mut misread = Vec::new();
    for case in cases.trim().lines() {
        let (typed, expected) = case.trim().split_once(" => ").unwrap();
        let read = match edition.read_order(position, ANN, typed) {
            Ok(order) => edition.write_order(&order),
            Err(fault) => format!("? {}; {}", fault.message, fault.suggestion),
        };
        let is_right = match expected.strip_prefix("? ") {
            Some(words) => read.starts_with('?') && read.contains(words),
            None => read == expected,
        };
        if !is_right {
            misread.push(format!("{typed} => {read}"));
        }
    }
    let count = cases.trim().lines().count();
    assert!(misread.is_empty(), "{} of {count}:\n{}", misread.len(), misread.join("\n"));
}

#[test]
fn buildings() {
    check(
        &at(THROW),
        "buy a house on New York => build 1 New York Avenue
        house on New York => build 1 New York Avenue
        2 houses on New York => build 2 New York Avenue
        2. house on New York => build 1 New York Avenue
        2) house on New York => build 1 New York Avenue
        1. two houses on each orange => build 2 St. James Place, 2 Tennessee Avenue, 2 New York Avenue
        I'd like a hotel on Baltic => build 1 Baltic Avenue
        2 houses on orange => ? each
        houses on New York => ? no order
        a house from Baltic => ? no order
        sell the houses on brown => sell 4 Mediterranean Avenue, 4 Baltic Avenue
        sell my houses on Baltic => sell 4 Baltic Avenue
        sell two of the houses on brown => ? each
        buy a house for New York => build 1 New York Avenue
        buy 2 houses on each orange => build 2 St. James Place, 2 Tennessee Avenue, 2 New York Avenue
        build two houses on Tennessee => build 2 Tennessee Avenue
        put a hotel on Baltic => build 1 Baltic Avenue
        place a house on St. James => build 1 St. James Place
        add another house to Tennessee => build 1 Tennessee Avenue
        purchase one more house on New York => build 1 New York Avenue
        I'd like to buy a hotel for Baltic please => build 1 Baltic Avenue
        I want to build a house on each of the oranges => build 1 St. James Place, 1 Tennessee Avenue, 1 New York Avenue
        build a house on all my orange properties => build 1 St. James Place, 1 Tennessee Avenue, 1 New York Avenue
        build 2 houses each on Tennessee and New York => build 2 Tennessee Avenue, 2 New York Avenue
        build 2 houses on Tennessee and New York each => build 2 Tennessee Avenue, 2 New York Avenue
        build a house on Tennessee and New York => build 1 Tennessee Avenue, 1 New York Avenue
        build hotels on both browns => build 1 Mediterranean Avenue, 1 Baltic Avenue
        build hotels on Tennessee and New York => build 5 Tennessee Avenue, 5 New York Avenue
        upgrade Baltic to a hotel => build 1 Baltic Avenue
        build on New York 2 houses => build 2 New York Avenue
        sell a house on Baltic => sell 1 Baltic Avenue
        sell two houses from Baltic => sell 2 Baltic Avenue
        sell back a house on Baltic => sell 1 Baltic Avenue
        sell a house on Baltic to the bank => sell 1 Baltic Avenue
        remove a house from Baltic => sell 1 Baltic Avenue
        sell a house on all the browns => sell 1 Mediterranean Avenue, 1 Baltic Avenue
        sell all houses on Baltic and Mediterranean => sell 4 Mediterranean Avenue, 4 Baltic Avenue
        sell all my houses => sell 4 Mediterranean Avenue, 4 Baltic Avenue",
    );
}

#[test]
fn mortgages() {
    check(
        &at(THROW),
        "unmortgage Water Works => lift Water Works
        un-mortgage the water works => lift Water Works
        lift the mortgage on Water Works => lift Water Works
        buy back Water Works => lift Water Works
        buy Water Works back => lift Water Works
        mortgage B&O => mortgage B. & O. Railroad
        mortgage B & O RR, Reading => mortgage Reading Railroad, B. & O. Railroad
        mortgage B. & O. rail => mortgage B. & O. Railroad
        mortgage bo => ? no property
        pay off Water Works => lift Water Works
        pay off the mortgage on Water Works => lift Water Works
        repay my mortgage on Water Works => lift Water Works
        unmortgage everything => lift Water Works
        mortgage my railroads => mortgage Reading Railroad, Short Line
        mortgage Reading RR => mortgage Reading Railroad
        take out a mortgage on Short Line => mortgage Short Line
        I'll mortgage Reading and Short Line => mortgage Reading Railroad, Short Line",
    );
}

#[test]
fn trades() {
    check(
        &at(THROW),
        "sell New York to Bob for 300 => offer Bob: New York Avenue for 300
        sell Bob New York for $300 => offer Bob: New York Avenue for 300
        sell New York for 300 dollars to Bob => offer Bob: New York Avenue for 300
        sell my jail card to Cy for 40 => offer Cy: Chance card for 40
        sell my get out of jail free card to Cy for 40 => offer Cy: Chance card for 40
        sell my railroads to Bob for 500 => offer Bob: Reading Railroad, Short Line for 500
        buy Boardwalk from Bob for 400 => offer Bob: 400 for Boardwalk
        I'll give you 450 for Boardwalk => offer Bob: 450 for Boardwalk
        I offer you four hundred for Boardwalk => offer Bob: 400 for Boardwalk
        buy back Boardwalk for 400 => offer Bob: 400 for Boardwalk
        buy B&O from Bob for 220 => offer Bob: 220 for B. & O. Railroad
        offer Bob B&O, a card for 220 => offer Bob: B. & O. Railroad, Chance card for 220
        sell Ten to Bob for 200 => offer Bob: Tennessee Avenue for 200
        Bob, want to swap Boardwalk for my Reading? => offer Bob: Reading Railroad for Boardwalk
        Cy, I'll sell you Reading for 300 => offer Cy: Reading Railroad for 300
        Bob, give 100 => ? said to Bob
        I'll give you 100 => ? other player
        buy Boardwalk for 400 => offer Bob: 400 for Boardwalk
        buy Bob's Boardwalk for $1,000 => offer Bob: 1000 for Boardwalk
        buy Park Place and Boardwalk from Bob for 900 and Reading => offer Bob: Reading Railroad, 900 for Park Place, Boardwalk
        trade Reading and $50 with Bob for Boardwalk => offer Bob: Reading Railroad, 50 for Boardwalk
        trade with Bob: Reading for Boardwalk => offer Bob: Reading Railroad for Boardwalk
        trade Bob Reading for Boardwalk => offer Bob: Reading Railroad for Boardwalk
        trade Reading to Bob for Boardwalk => offer Bob: Reading Railroad for Boardwalk
        trade Reading for Kentucky => offer Cy: Reading Railroad for Kentucky Avenue
        trade Reading + 100 for Kentucky with Cy => offer Cy: Reading Railroad, 100 for Kentucky Avenue
        swap my Short Line for Bob's Park Place => offer Bob: Short Line for Park Place
        swap Bob’s Park Place for my Short Line => offer Bob: Short Line for Park Place
        exchange Short Line plus 20 for Kentucky => offer Cy: Short Line, 20 for Kentucky Avenue
        give Bob Short Line for 100 => offer Bob: Short Line for 100
        give Short Line to Bob in exchange for Boardwalk => offer Bob: Short Line for Boardwalk
        give Cy 50 => offer Cy: 50 for nothing
        offer 400 for Boardwalk => offer Bob: 400 for Boardwalk
        offer $400 to Bob for Boardwalk => offer Bob: 400 for Boardwalk
        offer Bob 400 for his railroads => offer Bob: 400 for Pennsylvania Railroad
        offer Bob 400 in cash for Boardwalk => offer Bob: 400 for Boardwalk
        pay Bob 400 for Boardwalk => offer Bob: 400 for Boardwalk
        propose a trade to Bob: Reading for Boardwalk => offer Bob: Reading Railroad for Boardwalk",
    );
}

#[test]
fn answers() {
    check(
        &at(THROW),
        "roll => pass
        throw the dice => pass
        let's roll => pass
        roll again => pass",
    );
}

#[test]
fn answers_at_a_purchase() {
    check(
        &at(BUY),
        "buy it => buy
        y => buy
        yes please => buy
        yes, buy it => buy
        yeah => buy
        I'll take it => buy
        purchase => buy
        buy this property => buy
        buy Oriental for $100 => buy
        n => decline
        no thanks => decline
        no way => decline
        ok, buy it => buy
        buy it for a hundred => buy
        Sure! => ? no order
        don't buy => decline
        auction it => decline
        put it up for auction => decline",
    );
}

#[test]
fn answers_at_an_auction() {
    check(
        &at(AUCTION),
        "120 => bid 120
        $120 => bid 120
        I bid 120 dollars => bid 120
        bid 120 for Oriental => bid 120
        raise to 60 => bid 60
        raise by 10 => bid 50
        offer 60 => bid 60
        I'm out => pass
        fold => pass
        no bid => pass
        bid one hundred => bid 100
        bid a hundred and twenty-five => bid 125
        sixty => bid 60
        raise by five => bid 45
        I'll go 90 => bid 90
        make it ninety dollars => bid 90
        go up 10 => ? up
        bid fifty sixty => ? cannot follow",
    );
}

#[test]
fn answers_to_an_offer() {
    check(
        &at(OFFER),
        "accept the offer => accept
        yep => accept
        deal => accept
        no deal => reject
        no way => reject
        ok deal => accept
        it's a deal => accept
        okay => ? no order
        decline => reject
        reject the trade => reject",
    );
}

#[test]
fn answers_in_jail_and_in_debt() {
    check(
        &in_jail(),
        "pay the fine => pay
        pay $50 => pay
        pay the $50 fine => pay
        post bail => pay
        pay to get out of jail => pay
        use my get out of jail free card => use Chance card
        play the card => use Chance card
        stay in jail => throw
        I'll stay put => throw
        get out of jail free => use Chance card
        get out of jail => ? no order
        roll for doubles => throw
        try for a double => throw
        raise the money => raise
        declare bankruptcy => concede
        I give up => concede",
    );
}

#[test]
fn what_could_mean_two_things_gets_a_message() {
    check(
        &at(THROW),
        "build 2 houses on Tennessee and New York => ? each
        buy 3 houses on orange => ? each
        build New York to 3 houses => ? cannot follow
        build all houses on orange => ? how many
        buy a house => ? names no property
        sell New York to Bob => ? price
        sell New York for 300 => ? buyer
        sell New York to the bank => ? mortgage
        sell 1 New York to Bob for 300 => ? cash
        buy Boardwalk => ? from Bob
        buy Boardwalk from Bob => ? price
        buy Atlantic for 300 => ? bank
        trade Reading for 100 => ? other player
        trade Reading with Bob => ? in return
        trade Reading for Boardwalk and Kentucky => ? Bob and Cy
        trade Reading to Bob for Cy's Kentucky => ? one other player
        offer Bob 2 railroads for Boardwalk => ? count
        pay Bob 100 => ? in return
        yes => ? yes",
    );
    check(
        &at(BUY),
        "buy Boardwalk => ? not the property on offer
        yes Boardwalk => ? not the property on offer
        buy it for 80 => ? $100
        buy Oriental for 80 => ? $100
        no, buy it => ? cannot follow",
    );
    check(
        &at(AUCTION),
        "raise 10 => ? raise to
        bid 120 for Boardwalk => ? Oriental
        yes => ? bid 41",
    );
    check(&in_jail(), "pay 20 => ? $50\ny => ? yes");
}

#[test]
fn a_name_before_a_comma_is_not_the_subject() {
    let author = |text| {
        let sheet = table().read_sheet(&at(THROW), None, text).unwrap();
        let (author, line) = &sheet.now[0];
        line.order.and(*author)
    };
    assert_eq!(author("Bob, want to swap Boardwalk for my Reading?"), Some(ANN));
    assert_eq!(author("Bob, mortgage Boardwalk"), None);
    assert_eq!(author("Bob! Mortgage Boardwalk"), None);
    assert_eq!(author("Bob mortgages Boardwalk"), table().player("Bob"));
}

#[test]
fn a_file_keeps_the_answer_that_was_refused() {
    let parsed = table().parse_order(&at(OFFER), ANN, "decline");
    assert_eq!(parsed, Some(Order::Decline));
}

#[test]
fn players_who_are_named_like_other_words_can_be_traded_with() {
    for name in ["Red", "Cash", "Park", "Orange", "Nothing", "With", "Hotel", "P2", "Two", "Chance"]
    {
        let edition = Edition::us().with_players(["Ann", name]).unwrap();
        let typed = format!("offer {name}: Kentucky Avenue, Chance card, 2 for Park Place");
        let order = edition.read_order(&edition.start(), ANN, &typed).unwrap();
        assert_eq!(edition.write_order(&order), typed);
    }
}

#[test]
fn any_jumble_of_words_is_refused_or_read_as_its_standard_spelling_is() {
    let verbs = ["buy", "sell", "trade", "give", "offer", "pay", "put", "mortgage", "raise", "yes"];
    let words = "a 2 $50 two house hotels on each all both my to from with for and Bob Bob's Cy Ann \
        Baltic Boardwalk oranges railroads card bank everything nothing off #0 group";
    let words: Vec<_> = words.split(' ').collect();
    let edition = table();
    let positions = [at(THROW), at(BUY), at(AUCTION), in_jail()];
    let rng = &mut Rng::seeded(1);
    for _ in 0..1500 {
        let position = &positions[rng.below(positions.len())];
        let mut typed = verbs[rng.below(verbs.len())].to_owned();
        for _ in 0..rng.below(7) {
            typed += &format!(" {}", words[rng.below(words.len())]);
        }
        if let Ok(order) = edition.read_order(position, ANN, &typed) {
            let standard = edition.write_order(&order);
            assert_eq!(edition.parse_order(position, ANN, &standard), Some(order), "{typed}");
        }
    }
}
