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

/// The texts of an edition's cards, deck after deck.
fn card_texts(edition: &Edition) -> Vec<String> {
    let cards = edition.decks().flat_map(|deck| edition.cards(deck));
    cards.map(|card| edition.card_text(card)).collect()
}

fn extending(base: &str, changes: &str) -> String {
    format!(r#"Monopoly(format: 1, name: "New", extends: "{base}", {changes})"#)
}

fn dark_blue(key: &str, name: &str) -> String {
    format!(r#""{key}": Street("{name}", "dark blue", 500, [1, 2, 3, 4, 5, 6])"#)
}

#[test]
fn cards_follow_a_square_that_is_renamed_once_or_twice() {
    let goal = |edition: Edition| card_texts(&edition).swap_remove(13);
    for key in ["Boardwalk", "39"] {
        let beach = extending("monopoly-us", &format!("change: {{{}}}", dark_blue(key, "Beach")));
        assert!(goal(Edition::from_ron(&beach).unwrap()).ends_with("to Beach"));
        for (change, expected) in [
            (dark_blue("Beach", "Shore"), "to Shore"),
            // The old name is on the board again, and so keeps its meaning.
            (dark_blue("Park Place", "Boardwalk"), "to Boardwalk"),
        ] {
            let text = extending("beach.ron", &format!("change: {{{change}}}"));
            let edition = Edition::from_ron_with(&text, |_| Ok(beach.clone())).unwrap();
            let stored = Record::from_json(&Record::new(&edition).to_json()).unwrap();
            assert!(goal(stored.rules().clone()).ends_with(expected));
        }
    }
}

#[test]
fn cards_follow_the_squares_groups_and_decks_of_a_new_board() {
    let london = include_str!("../../../variants/monopoly/monopoly-uk.ron");
    let board = &london[london.find("groups:").unwrap()..london.find("decks:").unwrap()];
    let renamed = board.replace("Chance", "Luck").replace("Go(\"Go\")", "Go(\"Start\")");
    let moved = Edition::from_ron(&extending("monopoly-us", &renamed)).unwrap();
    let expected = card_texts(&Edition::built_in("monopoly-uk").unwrap());
    let expected: Vec<_> =
        expected.iter().map(|text| text.replace('£', "$").replace("to Go", "to Start")).collect();
    assert_eq!(card_texts(&moved), expected);
    assert_eq!(moved.deck_name(moved.decks().next().unwrap()), "Luck");

    let longer = renamed
        .replace("Mayfair", "Soho")
        .replace("Jail(\"Jail\"),", "Jail(\"Jail\"), Rest(\"Yard\"),");
    let texts = card_texts(&Edition::from_ron(&extending("monopoly-uk-classic", &longer)).unwrap());
    assert!(texts[5].ends_with("to Soho") && texts[31].ends_with("draw from Luck"), "{texts:?}");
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
