//! Pictures of the board.

use boardjudge_monopoly::kernel::picture::{Draw, Picture};
use boardjudge_monopoly::{Agent, Edition, Greedy, Landings, Painter, Record, Runner};

use crate::for_two;

fn count(picture: &Picture, class: &str) -> usize {
    picture.to_svg().matches(&format!("class=\"{class}\"")).count()
}

fn texts(picture: &Picture) -> Vec<String> {
    let svg = picture.to_svg();
    let document = roxmltree::Document::parse(&svg).unwrap();
    document
        .descendants()
        .filter(|node| node.has_tag_name("text"))
        .filter_map(|node| Some(node.text()?.into()))
        .collect()
}

fn present(record: &Record) -> Picture {
    Edition::depict(
        &Painter::new(record.rules()),
        record,
        record.len()..record.len() + 1,
        Default::default(),
    )
}

#[test]
fn the_board_shows_owners_buildings_mortgages_jail_cash_and_the_last_move() {
    let mut record = Record::new(&for_two());
    let edits = [
        "deed Ann: brown, orange, Boardwalk",
        "buildings brown: hotel",
        "buildings orange: 2",
        "mortgage Boardwalk",
    ];
    record.edit(&[&edits[..], &["jail Bob", "cash Ann: 777", "turn Ann"]].concat()).unwrap();
    record.throw("1+2").unwrap();

    let picture = present(&record);
    // The bank's stock shows one more of each building, and the table one more of each token.
    assert_eq!(
        ["house", "hotel", "token", "bars", "move"].map(|class| count(&picture, class)),
        [7, 3, 4, 1, 1]
    );
    let times = |text: &str| texts(&picture).iter().filter(|it| *it == text).count();
    assert_eq!(["Ann", "mortgaged", "in jail", "$777", "26", "10"].map(times), [7, 1, 1, 1, 1, 1]);
}

#[test]
fn every_edition_is_drawn_all_through_a_game_with_its_heat_map_and_chart() {
    for edition in Edition::built_ins() {
        let edition = edition.with_player_count(*edition.player_counts().end()).unwrap();
        let greedy = |_| Box::new(Greedy::default()) as Box<dyn Agent<Edition>>;
        let (mut record, mut landings) = (Record::new(&edition), Landings::default());
        let mut agents = edition.players().iter().map(greedy).collect::<Vec<_>>();
        Runner::new(&edition).max_turns(60).play_recorded(
            &mut record,
            &mut agents,
            3,
            &mut landings,
        );

        let painter = Painter::new(&edition);
        for step in (0..=record.len()).step_by(37) {
            let picture = Edition::depict(&painter, &record, step..step + 1, Default::default());
            assert!(
                texts(&picture).contains(&edition.name().to_owned())
                    && !picture.to_svg().contains("NaN")
            );
        }
        let heat = texts(&painter.heat_map(&landings));
        let shares = heat.iter().filter_map(|text| text.strip_suffix('%')?.parse::<f64>().ok());
        assert!((shares.take(edition.squares().len()).sum::<f64>() - 100.0).abs() < 2.0);
        for player in edition.players().iter() {
            let end = format!(
                "{} {}",
                record.scores().last().unwrap().1[player.index()],
                edition.player_name(player)
            );
            assert!(texts(&record.chart()).contains(&end), "{end}");
        }
    }
}

#[test]
fn boards_of_any_size_are_drawn_and_markup_stays_text() {
    for streets in [2, 3, 7, 62] {
        let squares: String = (0..streets)
            .map(|n| format!(r#"Street("<i>{n}", "a&", 60, [2, 10, 30, 90, 160, 250]),"#))
            .collect();
        let text = format!(
            r#"Monopoly(format: 1, name: "<b>", groups: {{"a&": Streets(house: 50)}}, squares: [Go("Go"), Jail("Jail"), {squares}])"#
        );
        let edition = Edition::from_ron(&text).unwrap().with_players(["A<n>n", "B&b"]).unwrap();
        let texts = texts(&Painter::new(&edition).position(&edition.start()));
        let names = (0..streets)
            .map(|n| format!("<i>{n}"))
            .chain(["<b>", "A<n>n", "B&b"].map(String::from));
        for name in names {
            assert!(texts.contains(&name), "{name}");
        }
    }
}
