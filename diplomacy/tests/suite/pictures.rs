//! Our own maps, and what is drawn on them.

use std::collections::{BTreeMap, BTreeSet};

use boardjudge_diplomacy::kernel::picture::{Draw, Picture};
use boardjudge_diplomacy::stored_maps::map_checksum;
use boardjudge_diplomacy::{
    Atlas, Game, Location, Order, OrderGenerator, Orders, Province, Record, Rng, Variant,
};
use roxmltree::Document;

use crate::puzzle;

fn locations(variant: &Variant) -> Vec<Location> {
    let map = variant.map();
    map.provinces().flat_map(|province| map.coasts(province).chain([province.into()])).collect()
}

/// For each pair of provinces that are drawn side by side, for how many pixels they are.
fn contacts(atlas: &Atlas) -> BTreeMap<[String; 2], u32> {
    let ((width, height), mut contacts) = (atlas.bare().size(), BTreeMap::<_, u32>::new());
    let is_world = atlas.survey().unwrap().is_world;
    let row = |y: u32| -> Vec<_> {
        (0..width / 2)
            .map(|x| atlas.province_at((f64::from(2 * x + 1), f64::from(2 * y + 1))))
            .collect()
    };
    let mut below = row(0);
    for y in 1..=height / 2 {
        let cells = std::mem::replace(&mut below, row(y));
        let across = cells.iter().zip(cells[1..].iter().chain(cells.first().filter(|_| is_world)));
        for (&here, &there) in across.chain(cells.iter().zip(&below)) {
            if let Some((here, there)) = here.zip(there).filter(|(here, there)| here != there) {
                *contacts.entry([here.min(there), here.max(there)]).or_default() += 2;
            }
        }
    }
    contacts.into_iter().map(|(ends, length)| (codes(atlas.variant(), ends), length)).collect()
}

/// The pairs of provinces that are drawn side by side for at least six pixels.
pub fn touching(atlas: &Atlas) -> BTreeSet<[String; 2]> {
    contacts(atlas).into_iter().filter(|&(_, length)| length >= 6).map(|(ends, _)| ends).collect()
}

pub fn codes(variant: &Variant, ends: [Province; 2]) -> [String; 2] {
    let mut codes = ends.map(|end| variant.map().code(end).to_owned());
    codes.sort();
    codes
}

pub fn borders(variant: &Variant) -> BTreeSet<[String; 2]> {
    let map = variant.map();
    map.provinces()
        .flat_map(|one| map.neighbours(one).iter().map(move |&other| codes(variant, [one, other])))
        .collect()
}

/// The texts in a layer.
pub fn texts(picture: &Picture, layer: &str) -> Vec<String> {
    let svg = picture.to_svg();
    let document = Document::parse(&svg).unwrap();
    let layer = document.descendants().find(|node| node.attribute("id") == Some(layer)).unwrap();
    layer
        .descendants()
        .filter(|node| node.is_text())
        .map(|node| node.text().unwrap().to_owned())
        .collect()
}

/// The signs in the key, which lists those that are drawn.
fn signs(picture: &Picture) -> Vec<String> {
    let key = texts(picture, "legend").into_iter().skip_while(|text| text != "supply centre");
    let of_the_map = ["cannot be entered", "water of a land province", "river or canal for fleets"];
    key.skip(1).filter(|text| text.len() > 1 && !of_the_map.contains(&text.as_str())).collect()
}

pub fn links(atlas: &Atlas) -> usize {
    let svg = atlas.bare().to_svg();
    let document = Document::parse(&svg).unwrap();
    let layer = document.descendants().find(|node| node.attribute("id") == Some("links")).unwrap();
    layer.children().filter(|node| node.has_tag_name("path")).count()
}

#[test]
fn on_the_classical_map_provinces_touch_exactly_where_they_border() {
    let (variant, atlas) = (Variant::classical(), Atlas::new(&Variant::classical()));
    assert_eq!((touching(&atlas), links(&atlas)), (borders(&variant), 0));
}

#[test]
fn units_stand_in_their_provinces_and_the_drawing_agrees_with_the_borders() {
    // Large maps are slow to read back, so only a few of them are tried.
    let large = ["Twenty Twenty", "Western World 901", "Youngstown Redux", "Known World 901"];
    let is_tried = |it: &Variant| it.map().provinces().len() <= 100 || large.contains(&it.name());
    let mut seen = BTreeSet::new();
    for variant in Variant::built_ins().filter(is_tried).filter(|it| seen.insert(map_checksum(it)))
    {
        let (atlas, name) = (Atlas::new(&variant), variant.name());
        for location in locations(&variant) {
            let (x, y) = atlas.stand(location);
            for at in [(x, y), (x - 4.0, y), (x + 4.0, y), (x, y - 4.0), (x, y + 4.0)] {
                let code = variant.map().location_code(location);
                assert_eq!(atlas.province_at(at), Some(location.province()), "{code} in {name}");
            }
        }
        assert_eq!(Atlas::check_svg(&variant, &atlas.bare().to_svg()), [], "{name}");
        assert_eq!(
            texts(&atlas.position(variant.start()), "units")
                .iter()
                .filter(|it| it.contains(": "))
                .count(),
            variant.start().units().count()
        );
    }
}

/// Provinces in rows, each bordering those beside and below it.
fn lattice(side: usize, at: impl Fn(usize) -> String) -> Variant {
    let all = || 0..side * side;
    let provinces: String = all()
        .map(|n| format!("(code: \"P{n}\", terrain: Inland, centre: true, {}),", at(n)))
        .collect();
    let next = |n: usize| {
        [(n % side + 1 < side).then_some(n + 1), (n + side < side * side).then_some(n + side)]
    };
    let list =
        |n| next(n).into_iter().flatten().map(|other| format!("P{other}")).collect::<Vec<_>>();
    let borders: String = all().map(|n| format!("\"P{n}\": {:?},", list(n))).collect();
    Variant::from_ron(&format!(
        r#"(format: 1, name: "Lattice", first_phase: "S1M", victory: (centres: 1), powers: [(name: "One", units: ["A P0"])],
            provinces: [{provinces}], borders: (army: {{{borders}}}))"#
    ))
    .unwrap()
}

#[test]
fn a_flat_map_with_no_positions_needs_no_link() {
    let variant = lattice(6, |_| String::new());
    let atlas = Atlas::new(&variant);
    assert_eq!((touching(&atlas), links(&atlas)), (borders(&variant), 0));
}

#[test]
fn any_positions_give_a_map_of_a_sane_size() {
    let odd: [fn(usize) -> String; 6] = [
        |_| "at: (5, 5)".into(),
        |n| format!("at: ({n}, 0)"),
        |n| format!("at: ({n}e30, -{}e-30)", n % 2),
        |n| if n == 3 { "at: (1e9, 1e9)".into() } else { format!("at: ({}, {})", n % 4, n / 4) },
        |n| {
            if n % 2 == 0 { "at: (NaN, inf)".into() } else { format!("at: ({}, {})", n % 4, n / 4) }
        },
        |n| if n == 0 { "at: (1, 1)".into() } else { String::new() },
    ];
    for variant in odd.map(|at| lattice(4, at)).into_iter().chain([lattice(1, |_| String::new())]) {
        let atlas = Atlas::new(&variant);
        let (width, height) = atlas.position(variant.start()).size();
        assert!(width < 3000 && height < 3000, "{width} by {height}");
        for location in locations(&variant) {
            assert_eq!(atlas.province_at(atlas.stand(location)), Some(location.province()));
        }
    }
}

#[test]
fn each_order_and_outcome_has_its_sign() {
    let (variant, atlas) = (Variant::classical(), Atlas::new(&Variant::classical()));
    let check = |sheet, expected: &[&str]| {
        assert_eq!(signs(&atlas.report(&puzzle(&variant, sheet))), expected, "{sheet}");
    };
    check("France: A Par - Bur; A Mar H", &["move", "hold"]);
    check("France: A Par - Bur; Germany: A Mun - Bur", &["bounced or failed", "standoff"]);
    check("France: A Par S A Bur; A Bur - Lon", &["supports a hold", "illegal order"]);
    check(
        "France: A Mar S A Par - Bur; A Par - Pic",
        &["move", "supports a move", "no matching order"],
    );
    check(
        "France: A Mar S A Par - Bur; A Par - Bur; Italy: A Pie - Mar",
        &["move", "bounced or failed", "supports a move", "cut"],
    );
    check(
        "Italy: A Nap - Gre; F Ion C A Nap - Gre; Turkey: F Aeg - Ion; F Eas S F Aeg - Ion",
        &["move", "bounced or failed", "supports a move", "convoy", "disrupted", "dislodged"],
    );
    check(
        "England: F Lon S F Wal - Eng; F Wal - Eng; France: A Bre - Lon; F Eng C A Bre - Lon",
        &[
            "move",
            "bounced or failed",
            "supports a move",
            "convoy",
            "stopped by a paradox",
            "dislodged",
        ],
    );

    let mut game = Game::classical();
    let mut play = |orders| atlas.report(&game.play(orders).unwrap());
    play("Italy: A Ven - Tyr; A Rom - Ven");
    let fall = game.play("Italy: A Ven - Tri; A Tyr S A Ven - Tri").unwrap();
    assert_eq!(signs(&atlas.position(fall.after())), ["may retreat", "dislodged"]);
    let retreat = atlas.report(&game.play("Austria: F Tri R Alb").unwrap());
    assert_eq!(signs(&retreat), ["retreat", "dislodged"]);
    assert!(texts(&retreat, "legend").contains(&"3 → 4 centres, 3 units".to_owned()));
    let winter = game.play("Italy: build A Rom; Austria: remove A Vie").unwrap();
    assert_eq!(signs(&atlas.report(&winter)), ["built", "removed"]);
}

#[test]
fn a_convoyed_army_is_drawn_through_its_fleets() {
    let (variant, atlas) = (Variant::classical(), Atlas::new(&Variant::classical()));
    let sheet =
        "England: A Lvp - Tun; F Iri C A Lvp - Tun; F Mao C A Lvp - Tun; F Wes C A Lvp - Tun";
    let svg = atlas.report(&puzzle(&variant, sheet)).to_svg();
    let document = Document::parse(&svg).unwrap();
    let arrow =
        document.descendants().find(|node| node.attribute("data-at") == Some("LVP")).unwrap();
    let data = arrow.first_child().unwrap().attribute("d").unwrap();
    let points = kurbo::BezPath::from_svg(data)
        .unwrap()
        .iter()
        .filter_map(|it| it.end_point())
        .collect::<Vec<_>>();
    for sea in ["IRI", "MAO", "WES", "TUN"] {
        let stand = atlas.stand(variant.map().location(sea).unwrap());
        assert!(points.iter().any(|point| point.distance(stand.into()) < 12.0), "{sea}");
    }
}

#[test]
fn unjudged_orders_are_drawn_only_for_the_powers_that_are_revealed() {
    let (variant, atlas) = (Variant::classical(), Atlas::new(&Variant::classical()));
    let (mut record, [france, italy]) =
        (Record::new(&variant), ["France", "Italy"].map(|it| variant.power(it).unwrap()));
    record.submit(france, "A Par - Bur").unwrap();
    record.submit(italy, "A Rom H").unwrap();
    let draw =
        |powers: &[_]| Variant::depict(&atlas, &record, 0..1, powers.iter().copied().collect());
    assert_eq!(draw(&[]), atlas.position(variant.start()));
    assert_eq!(signs(&draw(&[italy])), ["hold"]);

    let mut orders = Orders::new();
    orders.push(france, variant.map().parse_order("A PAR - BUR").unwrap());
    orders.push(france, Order::Waive);
    assert_eq!(draw(&[france]), atlas.orders(variant.start(), &orders));
}

#[test]
fn random_games_are_drawn_as_sound_svg_and_the_classical_under_300_kb() {
    for name in ["Classical", "Chaos", "Two Straits", "Youngstown Redux"] {
        let variant = Variant::built_in(name).unwrap();
        let (atlas, mut game, mut rng) =
            (Atlas::new(&variant), Game::new(&variant), Rng::seeded(4));
        for _ in 0..15 {
            let mut orders = Orders::new();
            OrderGenerator::new(&variant).sample(
                game.position(),
                game.position().powers_to_order(),
                &mut rng,
                &mut orders,
            );
            let svg = atlas.report(&game.play_orders(&orders).unwrap()).to_svg();
            assert!(
                Document::parse(&svg).is_ok() && !svg.contains("NaN") && !svg.contains("inf\"")
            );
            assert!(name != "Classical" || svg.len() < 300_000, "{} bytes", svg.len());
        }
    }
}

#[test]
fn colours_stay_apart_for_the_colour_blind() {
    for variant in Variant::built_ins() {
        let colours = variant.colours();
        let pairs = colours
            .iter()
            .enumerate()
            .flat_map(|(at, a)| colours[..at].iter().map(|b| a.distance(*b)));
        let least = match colours.len() {
            ..=8 => 0.08,
            9..=40 => 0.04,
            _ => 0.035,
        };
        assert!(
            pairs.clone().all(|gap| gap > least),
            "{}: {}",
            variant.name(),
            pairs.fold(1.0, f64::min)
        );
    }
}

#[test]
fn markup_in_names_stays_text() {
    let name = "<script>&amp;\\\"]]>\\u{1}";
    let variant = Variant::from_ron(&format!(
        r#"(format: 1, name: "a{name}", extends: "RPS", provinces: [(code: "FRE", name: "<b>")], powers: [(name: "b{name}")])"#
    ));
    let variant = variant.unwrap();
    let picture = Atlas::new(&variant).position(variant.start());
    assert!(texts(&picture, "legend").contains(&"a<script>&amp;\"]]>".to_owned()));
    assert!(texts(&picture, "names").contains(&"<b>".to_owned()));
    assert!(!picture.to_svg().contains("<script"));
    assert!(picture.to_png(Some(200)).unwrap().starts_with(b"\x89PNG"));
}
