//! Editions as files.

use boardjudge_monopoly::*;

const SMALL: &str = include_str!("../../../app/src/games/monopoly/template.ron");

#[test]
fn all_the_faults_of_a_file_are_reported_together() {
    let changes = [
        ("Advance(\"Go\")", "Advance(\"16\")"),
        ("Back(2)", "Back(16)"),
        ("Nearest(\"ferries\"", "Nearest(\"feries\""),
        ("Collect(50)", "BackTo(\"Tides\")"),
        ("PayEach(20)", "Advance(\"Spice Roe\")"),
        ("\"Corn Exchange\", \"market\"", "\"Net Lane\", \"markt\""),
        ("[25, 75]", "[25]"),
        (", 875, 1050]", "]"),
        ("Jail(\"Jail\")", "Rest(\"Jail\")"),
        ("Rest(\"Lookout\")", "Draw(\"Winds\")"),
        ("players: (2, 4)", "players: (2, 9)"),
        ("\"hill\", 260", "\"ferries\", 0"),
    ];
    let mut text = SMALL.to_owned();
    for (old, new) in changes {
        text = text.replacen(old, new, 1);
    }
    insta::assert_snapshot!(Edition::from_ron(&text).unwrap_err());
}

#[test]
fn a_board_may_have_64_squares_and_a_deck_64_cards_but_no_more() {
    let edition = |squares: usize, cards: usize| {
        let streets: String = (3..squares)
            .map(|index| format!("Street(\"Rue {index}é\", \"all\", 60, [1, 2, 3, 4, 5, 6]),"))
            .collect();
        Edition::from_ron(&format!(
            r#"Monopoly(format: 1, name: "Big", groups: {{"all": Streets(house: 1)}},
            rules: (unlimited_buildings: true, build_without_group: true),
            squares: [Go("Go"), Jail("Jail"), Draw("Loop"), {streets}], decks: {{"Loop": [{}]}})"#,
            "(\"Round again\", Advance(\"Loop\")),".repeat(cards)
        ))
    };
    let largest = edition(64, 64).unwrap();
    kernel::laws::check(&largest, 1, 600).unwrap();
    assert!(edition(65, 64).unwrap_err().to_string().contains("at most 64 squares"));
    assert!(edition(64, 65).unwrap_err().to_string().contains("from 1 to 64"));
    // Here every card leads to a card, and every throw passes Go.
    kernel::laws::check(&edition(4, 1).unwrap(), 1, 600).unwrap();
}

#[test]
fn a_file_is_known_by_its_first_word_however_it_was_saved() {
    assert!(Edition::is_edition_file(&SMALL.replace('\n', "\r\n")));
    assert!(Edition::is_edition_file(&format!("// A town\r{}", SMALL.replace('\n', "\r"))));
    assert!(!Edition::is_edition_file("// Monopoly\n(format: 1)"));
}

#[test]
fn players_must_fit_the_table_and_have_names_of_their_own() {
    let error =
        |names: &[&str]| Edition::us().with_players(names.iter().copied()).unwrap_err().to_string();
    assert_eq!(error(&["Ann"]), "Monopoly US is for 2 to 8 players, not 1");
    assert_eq!(error(&["Zoë", "zoe"]), "the player's name \"zoe\" is taken twice");
    assert_eq!(error(&["Ann", "2"]), "the player's name \"2\" has no letter");
}

#[test]
fn an_impossible_position_is_refused_with_the_cause() {
    let error = |players: &str| {
        let setup = serde_json::from_str(&format!(r#"{{"players": {players}}}"#)).unwrap();
        crate::for_two().position(&setup).unwrap_err().to_string()
    };
    assert_eq!(
        error(r#"{"Ann": {"deeds": ["Bordwalk"]}}"#),
        "for Ann, no property or group is called \"Bordwalk\"; did you mean Boardwalk?"
    );
    assert_eq!(
        error(r#"{"Ann": {"deeds": ["brown"]}, "Bob": {"deeds": ["Baltic Avenue"]}}"#),
        "for Bob, Baltic Avenue already has an owner"
    );
    assert_eq!(
        error(r#"{"Ann": {"buildings": {"Boardwalk": 1}}}"#),
        "Boardwalk has buildings, but its group is split or mortgaged"
    );
    assert_eq!(
        error(r#"{"Ann": {"buildings": {"dark blue": 1, "Boardwalk": 3}}}"#),
        "Boardwalk is built unevenly"
    );
    assert_eq!(
        error(r#"{"Ann": {"buildings": {"red": 4, "pink": 4, "green": 3}}}"#),
        "33 houses stand, and there are only 32"
    );
}

fn examples<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    let examples: Vec<_> =
        page.split("```").filter_map(|block| block.strip_prefix(language)).collect();
    assert!(!examples.is_empty());
    examples
}

#[test]
fn the_documented_editions_positions_and_scenarios_work() {
    for text in examples(include_str!("../../../docs/editions.md"), "ron\n") {
        kernel::laws::check(&Edition::from_ron(text).unwrap(), 1, 200).unwrap();
    }
    for json in examples(include_str!("../../../docs/monopoly.md"), "json\n") {
        let edition = Edition::us().with_players(["Ann", "Bob", "Cy"]).unwrap();
        assert_eq!(edition.question(&crate::position(&edition, json)), Question::Jail);
    }
    for text in examples(include_str!("../../../docs/scenarios.md"), "ron\n") {
        let scenario = &Scenario::read_all(text).unwrap()[0];
        let trial = scenario.run(&scenario.edition().unwrap(), Vec::new()).unwrap();
        assert_eq!(trial.failures, [""; 0]);
    }
}
