//! Monopoly at the banker's table. The expected sums are worked out from the rulebook.

use serde_json::Value;

use crate::{Sandbox, TESTDATA};

/// A US game in `g.json`, at the first player's first throw.
fn table(players: &str, options: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!(
        "new g.json --variant monopoly-us --players {players} --option 'opening_throw: false' {options}"
    ));
    sandbox
}

fn cash(sandbox: &Sandbox, player: &str) -> Value {
    sandbox.json("show g.json")["position"]["players"][player]["cash"].clone()
}

#[test]
fn a_house_that_is_won_cheaply_goes_back_for_half_of_its_price() {
    let sandbox = table("Ann,Bob", "--option 'houses: 1'");
    sandbox.ok("edit g.json 'deed Ann: brown' 'deed Bob: dark blue'");
    for round in 1..=2 {
        sandbox.ok("next g.json -e 'Ann: build Baltic'
            next g.json -e 'Bob: build Boardwalk'
            next g.json --sold 'Bob 76'
            next g.json -e 'Bob: sell Boardwalk'");
        assert_eq!(cash(&sandbox, "Bob"), 1500 - round * (76 - 38));
    }
    assert!(sandbox.ok("explain g.json building").contains("half of what was paid"));
}

#[test]
fn a_debtor_pays_with_a_deed_although_the_creditor_lacks_its_price() {
    let sandbox = table("Ann,Bob", "");
    sandbox.ok("edit g.json 'cash Ann: 50' 'deed Ann: Boardwalk' 'cash Bob: 20' 'deed Bob: brown' 'buildings brown: hotel'
        next g.json --dice 1+2
        next g.json -e 'offer Bob: Boardwalk for 400'
        next g.json -e accept");
    assert_eq!([cash(&sandbox, "Ann"), cash(&sandbox, "Bob")], [0, 70]);
    assert!(sandbox.ok("show g.json").contains("Now Bob is about to throw"));
}

#[test]
fn the_second_bankruptcy_hands_the_buildings_over() {
    let sandbox = table("Ann,Bob,Cy,Di", "--option 'bankruptcies_to_end: 2'");
    sandbox.ok("resign g.json Di
        edit g.json 'cash Ann: 0' 'move Ann: #36' 'deed Ann: brown' 'buildings brown: 4'
        edit g.json 'cash Bob: 0' 'deed Bob: dark blue' 'buildings dark blue: hotel' 'cash Cy: 3200'
        next g.json --dice 1+2");
    // Bob's lots cost 750 and his hotels 2000. Ann's lots cost 120 and her houses 400.
    let report = sandbox.ok("next g.json -e concede");
    assert!(report.contains("Bob wins, worth $3270"), "{report}");
}

#[track_caller]
fn assert_refused(sandbox: &Sandbox, line: &str, message: &str) {
    let before = sandbox.read("g.json");
    let ran = sandbox.run(line);
    assert_ne!(ran.status, 0, "{line}\n{}", ran.out);
    assert!(ran.err.contains(message), "{line}\n{}", ran.err);
    assert_eq!(sandbox.read("g.json"), before);
}

#[test]
fn a_thousands_separator_is_never_misread_at_the_table() {
    let sandbox = table("Ann,Bob", "");
    let doubt = r#"a point in "1.500" could mark thousands or decimals; write 1500 or 1.50"#;
    for line in [
        "edit g.json 'cash Ann: 1.500'",
        "edit g.json 'cash Ann: -$1.500'",
        "next g.json -e 'offer Bob: 1.500 for nothing'",
        "next g.json -e 'wait 1.500'",
    ] {
        assert_refused(&sandbox, line, doubt);
    }
    assert_refused(&sandbox, "edit g.json 'cash Ann: 1 500'", "two numbers");
    assert_refused(&sandbox, "edit g.json 'cash Ann: + $ 500'", "no possible sum");
    assert_refused(&sandbox, "next g.json -e 'offer Bob: 0,50 for nothing'", "two sums");

    sandbox.ok("next g.json --dice 3+4");
    assert_refused(&sandbox, "next g.json --card 'collect 1.500'", doubt);
    // One card pays 150.
    assert_refused(&sandbox, "next g.json --card 'collect 1.50'", "none that can come up");
    assert_refused(&sandbox, "next g.json --card 'collect 1,50'", "none that can come up");

    sandbox.ok("next g.json --card 'go to Boardwalk'\nnext g.json -e decline");
    assert_refused(&sandbox, "next g.json -e 'bid 1.500'", doubt);
    assert_refused(&sandbox, "next g.json --sold 'Bob 1.000'", "write 1000 or 1");
    assert_refused(&sandbox, "next g.json --sold 'Bob 1 000'", r#""1 000" is no sum"#);
    sandbox.ok("next g.json --sold 'Bob $1,000'\nedit g.json 'cash Ann: 1,200.50'");
    assert_eq!([cash(&sandbox, "Ann"), cash(&sandbox, "Bob")], [1200.5, 500.0]);
}

#[test]
fn a_thousands_separator_is_never_misread_in_a_file_or_an_option() {
    let sandbox = table("Ann,Bob", "");
    let edition = |base: &str, body: &str| {
        format!("Monopoly(format: 1, name: \"1.000 Islands\", extends: {base:?}, // 2.000\n{body})")
    };
    sandbox.write("point.ron", &edition("monopoly-us", "rules: (salary: 2.000)"));
    sandbox.write("heir.ron", &edition("point.ron", ""));
    let railroads = |rents| format!("groups: {{\"railroads\": ByCount(rents: {rents})}}");
    sandbox.write("comma.ron", &edition("monopoly-us", &railroads("[300, 600, 1,200, 2,400]")));
    sandbox.write("tight.ron", &edition("monopoly-us", &railroads("[25,50,100,200]")));
    sandbox.write(
        "scenario.ron",
        r#"Scenarios(format: 1, scenarios: [(name: "rich", script: [],
            position: (players: {"Ann": (cash: 2.000)}), expect: (cash: {"Ann": 2}))])"#,
    );
    for (line, message) in [
        ("variant check point.ron", "write 2000 or 2"),
        ("new h.json --variant heir.ron", "line 2, column 17"),
        ("variant check comma.ron", "write 1200"),
        ("scenario scenario.ron", "write 2000 or 2"),
        ("new h.json --variant monopoly-us --option 'cash: 2.000'", "write 2000 or 2"),
        ("new h.json --variant monopoly-us --option cash=2,000", "write 2000"),
    ] {
        assert_refused(&sandbox, line, message);
    }
    sandbox.ok("variant check tight.ron");
}

#[test]
fn equal_agents_on_the_same_dice_are_soon_known_to_be_equal() {
    let line = "tournament --variant monopoly-course --agent greedy --agent greedy --agent greedy --games 120";
    let report = Sandbox::new().json(line);
    let width =
        |row: &Value| row["interval"][1].as_f64().unwrap() - row["interval"][0].as_f64().unwrap();
    // Each table plays one game twice, with the names swapped. So an agent wins one of the two, and
    // its 80 games say more than 80 independent ones, whose interval would be 0.21 wide.
    for agent in report["standings"].as_array().unwrap() {
        assert!(width(agent) < 0.1, "{agent}");
    }
    // A seat wins both or neither, so its 120 games are worth 60, and not an interval of 0.18.
    for seat in report["seats"].as_array().unwrap() {
        assert!(width(seat) > 0.23, "{seat}");
    }
}

#[track_caller]
fn assert_printable(sandbox: &Sandbox, line: &str) {
    let ran = sandbox.run(line);
    assert_eq!(ran.status, 0, "{line}\n{}", ran.err);
    let text = ran.out + &ran.err;
    assert!(
        !text.contains(['\u{1b}', '\u{7}', '\u{9b}', '\u{202e}', '\u{2067}']),
        "{line}\n{text:?}"
    );
}

#[test]
fn no_name_carries_an_escape_or_a_change_of_direction_to_the_screen() {
    let sandbox = Sandbox::new();
    let hostile = |text: &str| {
        text.replace('@', r"\u{1b}]0;x\u{7}\u{9b}2J\u{202e}").replace('~', r"\u{202e}\u{2067}")
    };
    sandbox.write(
        "e.ron",
        &hostile(
            r#"Monopoly(format: 1, name: "Village@", about: "small@", currency: "@",
                rules: (opening_throw: false),
                groups: {"lanes~": Streets(house: 40)},
                squares: [Go("Go~"), Street("Mill~", "lanes", 60, [4, 20, 60, 180, 320, 450]),
                    Jail("Stocks~"), Draw("Gossip~")],
                decks: {"Gossip~": [("Hens@", Advance("Mill"))]})"#,
        ),
    );
    sandbox.write(
        "s.ron",
        &hostile(
            r#"Scenarios(format: 1, scenarios: [(name: "one@", description: "two@",
                script: ["Ann: three@"], expect: (refused: ["unreadable"]))])"#,
        ),
    );
    for line in [
        "variant check e.ron",
        "variant show e.ron",
        "new g.json --variant e.ron --players 'A\u{202e}nn,Bob'",
        "next g.json --dice 1+2 --card '#0'",
        "next g.json -e buy",
        "show g.json --history --legal",
        "show g.json --json",
        "explain g.json",
        "export g.json --format markdown",
        "export g.json --format csv",
        "play --variant e.ron --agent greedy --agent greedy --max-turns 9",
        "tournament --variant e.ron --agent greedy --agent greedy --games 2",
        "scenario s.ron --transcript",
    ] {
        assert_printable(&sandbox, line);
    }
    assert_refused(
        &sandbox,
        "new h.json --variant e.ron --players 'A\u{1b}[2J,Bob'",
        "control character",
    );
}

/// In this file a house was won for 76 and sold for 100, a deed was refused as payment, and the
/// last bankrupt's house was sold at half. It also has the edit `cash Cy: 1.500`, a salary of
/// `2.000`, and names with control characters.
#[test]
fn a_game_with_other_rulings_opens_with_its_results_standing() {
    let sandbox = Sandbox::new();
    let text =
        std::fs::read_to_string(format!("{TESTDATA}/format-1/monopoly-rulings.json")).unwrap();
    sandbox.write("g.json", &text);
    let position = sandbox.json("show g.json")["position"].clone();
    // Bob kept 24 of his gain, and got Ann's 50, a mortgage of 50 and 25 for her house, less 5 in interest.
    assert_eq!([cash(&sandbox, "Bob"), cash(&sandbox, "Cy")], [144.0, 1.5]);
    let report = sandbox.ok("export g.json --format markdown");
    assert_eq!(report.matches("The record has another result").count(), 3, "{report}");
    assert_printable(&sandbox, "show g.json --history");
    assert_printable(&sandbox, "export g.json --format markdown");

    sandbox.ok("undo g.json\nrestore g.json");
    assert_eq!(sandbox.json("show g.json")["position"], position);
    let old: Value = text.parse().unwrap();
    let new: Value = sandbox.read("g.json").parse().unwrap();
    for key in ["start", "steps", "variant_files"] {
        assert_eq!(old[key], new[key], "{key}");
    }
}

#[test]
#[cfg(unix)]
fn a_tournament_gives_the_cause_of_each_loss_and_counts_refused_answers() {
    let sandbox = Sandbox::new();
    // Only an auction takes the bid, and no cash can cover it. Elsewhere it is refused.
    sandbox.write("bids.sh", "while read line; do echo 'bid 9999'; done");
    let line = "tournament --variant monopoly-course --agent 'cmd:sh bids.sh' --agent cmd:true \
                --agent greedy --games 6 --timeout 60 --out t";
    let report = sandbox.json(line);
    let [bidder, quitter, greedy] = [0, 1, 2].map(|index| &report["standings"][index]);
    assert_eq!(bidder["losses"].to_string(), r#"{"bid":2}"#);
    assert_eq!(quitter["losses"].to_string(), r#"{"crash":4}"#);
    assert!(bidder["refused"].as_u64().unwrap() > 2 && greedy["refused"] == 0);
    let losses = sandbox.read("t/losses.csv");
    assert_eq!(losses.lines().count(), 1 + 6);
    assert_eq!(losses.matches("owing $9999 for its bid on").count(), 2, "{losses}");
    assert_eq!(sandbox.json(line), report, "a second run finds it all in the saved games");
}

#[test]
fn a_sale_is_entered_with_the_throw_before_or_after_it() {
    let sandbox = table("Ann,Bob", "--option 'auctions: FreeForAll'");
    sandbox.ok("next g.json --dice 1+2 --sold 'to Bob for $40' \n next g.json --dice 2+3");
    sandbox.ok("next g.json --sold nobody --dice 1+2 \n next g.json -e decline");
    // Ann is asked.
    sandbox.ok("next g.json -e 'Bob bids 500' \n next g.json -e 'Bob: bid 600'");
    assert_refused(&sandbox, "next g.json --sold 'Ann 70'", "undo to \"turn 3, auction\"");
    let amended = sandbox.ok("amend g.json --phase 'turn 1, throw' --dice 2+1");
    assert!(!amended.contains("stops applying"), "{amended}");
    sandbox.ok("undo g.json --to 'turn 3, auction' \n next g.json --sold 'Ann 70'");
    assert_eq!([cash(&sandbox, "Ann"), cash(&sandbox, "Bob")], [1430.0, 1460.0]);
}
