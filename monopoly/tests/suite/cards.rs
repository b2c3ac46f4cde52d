//! Cards as they are read out at a table.

use boardjudge_monopoly::*;

const MORE_CARDS: &str = include_str!("../../../testdata/scenarios/more-cards.ron");

/// A game in which Ann is to draw from a deck.
fn drawing(edition: &Edition, deck: &str) -> Record {
    let edition = edition.with_player_count(2).unwrap().with_players(["Ann", "Bob"]).unwrap();
    let deck = edition.decks().find(|&it| edition.deck_name(it) == deck).unwrap();
    let position = format!(r#"{{"stage": {{"draw": {}}}}}"#, deck.index());
    Record::starting_from(&edition, crate::position(&edition, &position))
}

fn drawn(game: &Record, text: &str) -> Result<Card, String> {
    let mut game = game.clone();
    let step = game.throw(text).map_err(|error| error.to_string())?;
    let Some(Event::Drew { card, .. }) = step.events().events().next() else { panic!("{text}") };
    Ok(*card)
}

fn effect(edition: &Edition, card: Card) -> String {
    edition.card_text(card).split_once(": ").unwrap().1.to_owned()
}

#[test]
fn a_card_is_taken_by_its_effect_and_only_offered_by_its_theme() {
    let sections = include_str!("../../../testdata/spoken-cards.txt").split("\n== ").skip(1);
    for section in sections {
        let (heading, lines) = section.split_once('\n').unwrap();
        let (name, deck_name) = heading.split_once(", ").unwrap();
        let edition =
            Edition::built_in(name).unwrap_or_else(|| Edition::from_ron(MORE_CARDS).unwrap());
        let game = drawing(&edition, deck_name);
        let deck = edition.decks().find(|&deck| edition.deck_name(deck) == deck_name).unwrap();
        let effect_of = |number: &str| {
            effect(&edition, edition.cards(deck).nth(number.parse().unwrap()).unwrap())
        };
        for line in lines.lines() {
            let (expected, text) = line.split_once(" | ").unwrap();
            let result = drawn(&game, text).map(|card| effect(&edition, card));
            if expected == "none" {
                assert!(result.is_err(), "{line}: {result:?}");
            } else if let Some(offered) = expected.strip_prefix("? ") {
                let error = result.expect_err(line);
                let has_all = offered.split(' ').all(|number| error.contains(&effect_of(number)));
                assert!(has_all && error.lines().count() <= 7, "{line}: {error}");
            } else {
                assert_eq!(result, Ok(effect_of(expected)), "{line}");
            }
        }
    }
}

#[test]
fn every_card_is_known_by_its_number_its_text_and_each_half_of_that() {
    let template = include_str!("../../../app/src/games/monopoly/template.ron");
    let own = [MORE_CARDS, template].map(|text| Edition::from_ron(text).unwrap());
    for edition in Edition::built_ins().chain(own) {
        for deck in edition.decks() {
            let game = drawing(&edition, edition.deck_name(deck));
            for card in edition.cards(deck) {
                let text = edition.card_text(card);
                let (caption, does) = text.split_once(": ").unwrap();
                for words in [&format!("#{}", card.number()), &text, caption] {
                    assert_eq!(drawn(&game, words), Ok(card), "{words}");
                }
                let found = drawn(&game, does).map(|card| effect(&edition, card));
                assert_eq!(found.as_deref(), Ok(does));
            }
        }
    }
}

#[test]
fn the_edit_that_an_error_names_lets_the_card_come_up() {
    for (edit, text) in [("bottom Chance: #13", "Boardwalk"), ("card Bob: Chance", "out of jail")] {
        let mut game = drawing(&Edition::us(), "Chance");
        game.edit(&[edit]).unwrap();
        let error = drawn(&game, text).unwrap_err();
        let (_, advice) = error.split_once("`edit` the game with").expect(&error);
        game.edit(&advice.split('\'').skip(1).step_by(2).collect::<Vec<_>>()).unwrap();
        drawn(&game, text).unwrap();
    }
}

#[test]
fn a_card_is_known_by_its_squares_new_name_and_by_the_one_that_is_printed() {
    let text = r#"Monopoly(format: 1, name: "Ours", extends: "monopoly-us", change: {
        "Illinois Avenue": Street("Café Corner", "red", 240, [1, 2, 3, 4, 5, 6]), "Go": Go("Home")})"#;
    let game = drawing(&Edition::from_ron(text).unwrap(), "Chance");
    for (text, number) in
        [("to the cafe", 1), ("off to Illinois", 1), ("go home", 0), ("on to Go, 200", 0)]
    {
        assert_eq!(drawn(&game, text).map(Card::number), Ok(number), "{text}");
    }
}

#[test]
fn of_cards_that_do_the_same_one_that_can_come_up_is_taken() {
    let mut game = drawing(&Edition::us(), "Community Chest");
    game.edit(&["bottom Community Chest: 7, 9"]).unwrap();
    assert_eq!(drawn(&game, "collect 100").unwrap().number(), 15);
}

#[test]
fn a_card_of_another_edition_is_said_to_be_that() {
    let game = drawing(&Edition::us(), "Community Chest");
    let error = drawn(&game, "Grand Opera Night. Collect $50 from every player").unwrap_err();
    let names_edition = error.contains("Monopoly US Classic");
    assert!(names_edition && error.contains("every other player owes you $10"), "{error}");
}

#[test]
fn no_jumble_of_words_causes_a_panic() {
    let words: Vec<_> = include_str!("../../../testdata/spoken-cards.txt")
        .split_whitespace()
        .chain(["é", "—", "-", "1.", "99999999999", "thousand", "hundred and", "\u{202e}", "#"])
        .collect();
    let game = drawing(&Edition::us(), "Chance");
    let rng = &mut Rng::seeded(1);
    for _ in 0..300 {
        let text: Vec<_> = (0..rng.below(9)).map(|_| words[rng.below(words.len())]).collect();
        _ = drawn(&game, &text.join([" ", ""][rng.below(5) / 4]));
    }
}
