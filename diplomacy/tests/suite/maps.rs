//! Maps on the Earth's coasts, and the stored maps of the built-in variants.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use boardjudge_diplomacy::kernel::Notation;
use boardjudge_diplomacy::kernel::text::fold;
use boardjudge_diplomacy::stored_maps::{draw_file, is_fresh, map_checksum};
use boardjudge_diplomacy::{Atlas, Province, Rng, Terrain, Variant};
use boardjudge_draw::Face;
use kurbo::{BezPath, PathEl, Point, Vec2};
use roxmltree::{Document, Node};

use crate::classical_with;
use crate::pictures::{borders, codes, links, texts, touching};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../variants/maps");

fn layer<'a>(document: &'a Document, id: &str) -> Node<'a, 'a> {
    document.descendants().find(|node| node.attribute("id") == Some(id)).unwrap()
}

/// What a finished SVG shows, as measured from its shapes, paths and texts.
struct Measured {
    borders: usize,
    touching: usize,
    /// The borders with neither a contact nor a link, and the false contacts with no barrier.
    unmarked: Vec<[String; 2]>,
    hold_unit: usize,
    hold_name: usize,
}

fn measure(atlas: &Atlas) -> Measured {
    let (variant, picture) = (atlas.variant(), atlas.bare());
    let (map, svg, width) = (variant.map(), picture.to_svg(), f64::from(picture.size().0));
    let document = Document::parse(&svg).unwrap();
    let at = |point: Point| atlas.province_at((point.x.rem_euclid(width), point.y));
    let round = |point: Point, radius: f64| {
        (0..12).map(move |hour| {
            at(point + radius * Vec2::from_angle(f64::from(30 * hour).to_radians()))
        })
    };

    let (mut linked, mut barred) = (BTreeSet::new(), BTreeSet::new());
    for node in layer(&document, "links").children().filter(|node| node.has_tag_name("path")) {
        let path = BezPath::from_svg(node.attribute("d").unwrap()).unwrap();
        let points: Vec<_> = path.iter().filter_map(|step| PathEl::end_point(&step)).collect();
        if node.attribute("stroke-width") == Some("5.0") {
            for &point in &points {
                let near: BTreeSet<_> = round(point, 4.0).flatten().collect();
                barred.extend(
                    near.iter().flat_map(|&a| near.iter().map(move |&b| codes(variant, [a, b]))),
                );
            }
        } else if let (Some(one), Some(other)) = (at(points[0]), at(points[points.len() - 1])) {
            linked.insert(codes(variant, [one, other]));
        }
    }
    let (touching, borders) = (touching(atlas), borders(variant));
    let unlinked = borders.difference(&touching).filter(|ends| !linked.contains(*ends));
    let unbarred = touching.difference(&borders).filter(|ends| !barred.contains(*ends));

    // By province: the lines that are written in it, with at most two of nine points outside.
    let mut written = BTreeMap::<Province, String>::new();
    for node in layer(&document, "names").descendants().filter(|node| node.has_tag_name("text")) {
        let [x, y, size] =
            ["x", "y", "font-size"].map(|it| node.attribute(it).unwrap().parse::<f64>().unwrap());
        let (text, middle) = (node.text().unwrap(), Point::new(x, y - 0.35 * size));
        let face = if node.has_attribute("font-style") { Face::Italic } else { Face::Regular };
        let step = Vec2::new(face.width(text, size) / 8.0, 0.0);
        let spots: Vec<_> =
            (-4..=4).filter_map(|index| at(middle + step * f64::from(index))).collect();
        if let Some(&province) =
            spots.iter().find(|&it| spots.iter().filter(|&other| other == it).count() >= 7)
        {
            *written.entry(province).or_default() += &fold(text);
        }
    }
    let holds_unit =
        |&it: &Province| round(atlas.stand(it.into()).into(), 14.0).all(|near| near == Some(it));
    let holds_name =
        |it: &Province| written.get(it).is_some_and(|text| text.contains(&fold(map.name(*it))));
    Measured {
        borders: borders.len(),
        touching: borders.intersection(&touching).count(),
        unmarked: unlinked.chain(unbarred).cloned().collect(),
        hold_unit: map.provinces().filter(holds_unit).count(),
        hold_name: map.provinces().filter(holds_unit).filter(holds_name).count(),
    }
}

/// The targets that a map misses.
fn misses(atlas: &Atlas) -> Vec<String> {
    let (measured, provinces) = (measure(atlas), atlas.variant().map().provinces().len());
    // A flat map has under three borders to a province, by Euler's formula. Boards with leaps have far more.
    let can_be_flat = measured.borders < 4 * provinces;
    let shares = [
        ("borders touch", measured.touching, measured.borders, if can_be_flat { 97 } else { 0 }),
        ("provinces hold a unit", measured.hold_unit, provinces, 99),
        ("provinces hold their name", measured.hold_name, provinces, 95),
    ];
    let short = shares.into_iter().filter(|&(_, count, of, percent)| 100 * count < percent * of);
    let short = short.map(|(what, count, of, _)| format!("{count} of {of} {what}"));
    let unmarked = measured.unmarked.iter().map(|ends| format!("{ends:?} is not marked"));
    short.chain(unmarked).map(|miss| format!("{}: {miss}", atlas.variant().name())).collect()
}

#[test]
fn every_real_map_meets_the_targets() {
    let mut seen = BTreeSet::new();
    let mut all_misses = Vec::new();
    for variant in Variant::built_ins().filter(Atlas::is_on_earth) {
        let atlas = Atlas::new(&variant);
        if seen.insert(atlas.bare().parts().skip(1).collect::<String>()) {
            all_misses.extend(misses(&atlas));
            let notes = atlas.survey().unwrap().notes;
            let is_astray = |message: &str| message.starts_with("has no");
            let astray = notes.iter().filter(|note| is_astray(&note.message));
            all_misses.extend(astray.map(|note| format!("{}: {note:?}", variant.name())));
        }
    }
    assert!(seen.len() >= 60 && all_misses.is_empty(), "{}", all_misses.join("\n"));
}

#[test]
fn every_built_in_variant_has_a_stored_map_of_its_present_data() {
    let stale: Vec<_> = Variant::built_ins().filter(|it| !is_fresh(it)).collect();
    let names: Vec<_> = stale.iter().map(Variant::name).collect();
    assert!(stale.is_empty(), "run `cargo xtask draw-maps` for {names:?}");
    let sizes: Vec<_> =
        fs::read_dir(FOLDER).unwrap().map(|it| it.unwrap().metadata().unwrap().len()).collect();
    let maps: BTreeSet<_> = Variant::built_ins().map(|it| map_checksum(&it)).collect();
    assert_eq!(sizes.len(), maps.len());
    assert!(sizes.iter().sum::<u64>() < 3_000_000);
}

#[test]
fn the_method_still_draws_what_is_stored() {
    // A region with rivers, a world, and grown regions.
    for name in ["vietnam-war", "zeus-v", "two-straits"] {
        let stored = fs::read(format!("{FOLDER}/{name}.bin")).unwrap();
        let drawn = draw_file(&[Variant::built_in(name).unwrap()], Some(&stored));
        assert!(drawn == stored, "run `cargo xtask draw-maps --all`, since {name} has changed");
    }
}

fn place(atlas: &Atlas, name: &str) -> Point {
    atlas.stand(atlas.variant().map().location(name).unwrap()).into()
}

/// Asserts that the places run from left to right, or from top to bottom.
#[track_caller]
fn assert_in_order(atlas: &Atlas, names: &str, part: fn(Point) -> f64) {
    let parts: Vec<_> = names.split(' ').map(|name| part(place(atlas, name))).collect();
    assert!(parts.is_sorted(), "{names}: {parts:?}");
}

fn key(atlas: &Atlas) -> Vec<String> {
    let all = texts(&atlas.position(atlas.variant().start()), "legend");
    all.into_iter().skip_while(|text| text != "supply centre").skip(1).collect()
}

fn notes(atlas: &Atlas) -> Vec<String> {
    let (map, notes) = (atlas.variant().map(), atlas.survey().unwrap().notes);
    notes.iter().map(|note| format!("{} {}", map.code(note.province), note.message)).collect()
}

#[test]
fn provinces_and_named_coasts_are_where_an_atlas_has_them() {
    let classical = Atlas::new(&Variant::classical());
    assert_in_order(&classical, "POR BRE PAR MUN WAR MOS", |at| at.x);
    assert_in_order(&classical, "STP/NC STP/SC WAR BUL/EC BUL/SC", |at| at.y);
    assert_in_order(&classical, "SPA/NC SPA SPA/SC NAF", |at| at.y);
    let cold_war = Atlas::new(&Variant::built_in("Cold War").unwrap());
    assert_in_order(&cold_war, "Alaska Havana Paris Moscow Shanghai", |at| at.x);
    assert!(!touching(&cold_war).contains(&["LON", "PAR"].map(String::from)));
}

#[test]
fn a_province_that_is_added_to_classical_needs_no_point_if_it_is_well_known() {
    let variant = classical_with(
        r#"provinces: [(code: "IRE", name: "Ireland", terrain: Coastal), (code: "SWI", name: "Switzerland", terrain: Inland)],
           borders: (fleet: {"IRE": ["IRI", "NAO"]}, army: {"SWI": ["BUR", "MAR", "MUN", "PIE", "TYR"]})"#,
    );
    let atlas = Atlas::new(&variant);
    assert!(Atlas::is_on_earth(&variant) && !atlas.is_stored());
    assert_eq!((misses(&atlas), touching(&atlas)), (Vec::new(), borders(&variant)));
    assert_in_order(&atlas, "IRE WAL PAR SWI VIE", |at| at.x);
}

#[test]
fn a_removed_province_becomes_impassable_and_odd_borders_are_marked() {
    let variant = classical_with(
        r#"remove: (provinces: ["BOH"], borders: {"GAS": ["PAR"]}), borders: (fleet: {"BAR": ["BLA"]}),
           one_way: (army: {"GAS": ["PAR"]})"#,
    );
    let atlas = Atlas::new(&variant);
    assert_eq!(misses(&atlas), [""; 0]);
    assert_eq!(
        atlas.province_at(place(&atlas, "MUN").lerp(place(&atlas, "GAL"), 0.4).into()),
        None
    );
    assert!(texts(&atlas.bare(), "names").contains(&"to BLA".to_owned()));
    for meaning in ["cannot be entered", "one-way border", "border with a far province"] {
        assert!(key(&atlas).contains(&meaning.to_owned()), "{meaning}");
    }
    assert!(
        notes(&atlas).contains(
            &"BAR does not touch Black Sea (BLA), so a link shows that border".to_owned()
        )
    );
}

#[test]
fn a_board_on_which_units_leap_says_that_it_does_not_show_all_borders() {
    let has_notice = |name| {
        key(&Atlas::new(&Variant::built_in(name).unwrap()))
            .iter()
            .any(|it| it.starts_with("many borders are not"))
    };
    assert!(has_notice("Octopus") && !has_notice("Youngstown Redux") && !has_notice("Pure"));
}

#[test]
fn a_change_of_a_point_a_border_or_a_name_makes_a_stored_map_stale() {
    assert!(is_fresh(&classical_with("victory: (centres: 20)")));
    for change in [
        r#"provinces: [(code: "PAR", points: [(2, 48.1)])]"#,
        r#"borders: (army: {"PAR": ["MAR"]})"#,
        r#"provinces: [(code: "PAR", name: "Lutetia")]"#,
    ] {
        assert!(!is_fresh(&classical_with(change)), "{change}");
    }
}

#[test]
fn powers_of_similar_colours_are_told_apart_by_tags() {
    let has_tags = |variant: &Variant| {
        texts(&Atlas::new(variant).position(variant.start()), "units").contains(&"ITA".to_owned())
    };
    let two_reds = classical_with(
        r##"powers: [(name: "Austria", colour: "#c83c3c"), (name: "Italy", colour: "#f06464")]"##,
    );
    assert!(has_tags(&two_reds) && !has_tags(&Variant::classical()));
}

#[test]
fn a_text_without_points_gets_the_stored_map_of_the_same_board() {
    let text = &Variant::classical().store().0[0].clone();
    let lines = text.lines().map(|line| match line.split_once(", points: ") {
        Some((entry, _)) => format!("{entry}),\n"),
        None => format!("{line}\n"),
    });
    let plain = Variant::from_ron(&lines.collect::<String>()).unwrap();
    assert_eq!(Atlas::new(&plain).bare(), Atlas::new(&Variant::classical()).bare());
    let grown = classical_with("on_earth: false");
    assert!(!Atlas::is_on_earth(&grown) && !Atlas::new(&grown).is_stored());
}

fn board(provinces: &str, borders: &str) -> String {
    format!(
        r#"(format: 1, name: "Test", first_phase: "S1M", victory: (centres: 1), on_earth: true,
            powers: [(name: "One", homes: ["A"], units: ["A A"])], provinces: [{provinces}], borders: ({borders}))"#
    )
}

fn draw(provinces: &str, borders: &str) -> Atlas {
    Atlas::new(&Variant::from_ron(&board(provinces, borders)).unwrap())
}

#[test]
fn a_strait_is_open_or_shut_as_the_borders_say() {
    let provinces = r#"(code: "A", terrain: Coastal, centre: true, points: [(-5, 38)]), (code: "B", terrain: Coastal, points: [(-5, 34)]),
        (code: "W", terrain: Sea, points: [(-9, 35.5)]), (code: "E", terrain: Sea, points: [(-2, 36)])"#;
    let shores = r#""W": ["A", "B"], "E": ["A", "B""#;
    for (borders_given, link_count) in [
        (format!(r#"fleet: {{{shores}, "W"]}}"#), 0),
        (format!(r#"fleet: {{{shores}]}}, both: {{"A": ["B"]}}"#), 0),
        (format!(r#"fleet: {{{shores}]}}"#), 0),
        (format!(r#"fleet: {{{shores}, "W"]}}, army: {{"A": ["B"]}}"#), 1),
    ] {
        let atlas = draw(provinces, &borders_given);
        let (touching, borders) = (touching(&atlas), borders(atlas.variant()));
        let survey = atlas.survey().unwrap();
        assert_eq!(borders.difference(&touching).count(), link_count, "{borders_given}");
        assert_eq!(links(&atlas), link_count + 2 * survey.barriers, "{borders_given}");
        assert!(measure(&atlas).unmarked.is_empty(), "{borders_given}");
    }
}

#[test]
fn a_river_is_drawn_only_where_fleets_sail_inland() {
    let provinces = |inner| {
        format!(
            r#"(code: "A", terrain: Coastal, centre: true, points: [(31, 30.8)]), (code: "B", terrain: {inner}, points: [(31, 27)]),
               (code: "S", terrain: Sea, points: [(30, 33)])"#
        )
    };
    let shut_in = r#"impassable: [[(33.5, 27.5), (33, 29.5), (34, 25)]], provinces"#;
    let has_river = |inner, borders| {
        let text = board(&provinces(inner), borders).replace("provinces", shut_in);
        key(&Atlas::new(&Variant::from_ron(&text).unwrap()))
            .contains(&"river or canal for fleets".to_owned())
    };
    assert!(has_river("Coastal", r#"fleet: {"S": ["A"]}, both: {"A": ["B"]}"#));
    assert!(!has_river("Inland", r#"fleet: {"S": ["A"]}, army: {"A": ["B"]}"#));
}

#[test]
fn a_name_with_several_meanings_is_the_place_near_its_neighbours_and_doubts_are_told() {
    let atlas = draw(
        r#"(code: "A", name: "Georgia", terrain: Inland, centre: true), (code: "B", name: "Alabama", terrain: Inland),
           (code: "C", name: "Tennessee", terrain: Inland), (code: "D", name: "South Carolina", terrain: Coastal),
           (code: "E", name: "Paris", terrain: Inland), (code: "S", terrain: Sea, points: [(-77, 31)]),
           (code: "I", terrain: Coastal, points: [(-74, 30)])"#,
        r#"army: {"A": ["B", "C", "D"], "B": ["C"], "E": ["B", "C"]}, fleet: {"S": ["D", "I"]}"#,
    );
    assert_in_order(&atlas, "B A D I", |at| at.x);
    let notes = notes(&atlas);
    assert!(
        notes.iter().any(|note| note.starts_with("E has no point, and no known place")),
        "{notes:?}"
    );
    assert!(
        notes.iter().any(|note| note.starts_with("I has its point (-74.0, 30.0) in water")),
        "{notes:?}"
    );
    assert_eq!(measure(&atlas).hold_unit, 7);
}

#[test]
fn a_board_with_too_few_points_gets_grown_regions_and_is_told_why() {
    let atlas = draw(
        r#"(code: "A", terrain: Inland, centre: true), (code: "B", terrain: Inland)"#,
        r#"army: {"A": ["B"]}"#,
    );
    assert_eq!(touching(&atlas), borders(atlas.variant()));
    assert!(notes(&atlas).iter().all(|note| note.ends_with("cannot be drawn on the Earth")));
    assert_eq!(notes(&atlas).len(), 2);
}

#[test]
fn a_sea_in_a_lake_is_told_and_its_map_passes_the_check_of_designers_maps() {
    let variant = classical_with(
        r#"provinces: [(code: "BOT", points: [(35.4, 61.7)])], remove: (borders: {"EAS": ["ION"]})"#,
    );
    let atlas = Atlas::new(&variant);
    assert!(notes(&atlas).iter().any(|note| note.starts_with("BOT touches none of the seas")));
    assert!(atlas.survey().unwrap().barriers > 0);
    assert_eq!(Atlas::check_svg(&variant, &atlas.bare().to_svg()), []);
}

#[test]
fn a_region_leaves_out_the_far_side_of_a_sea_that_goes_round_the_world() {
    let variant = Variant::built_in("Cold War").unwrap();
    let width = |atlas: &Atlas| atlas.position(variant.start()).size().0;
    let world = Atlas::new(&variant);
    assert!(
        2 * width(&world.with_region(["East Pacific", "Los Angeles"]).unwrap()) < width(&world)
    );
}

#[test]
fn a_point_off_the_globe_is_refused_with_its_province() {
    for points in ["[(48.9, 102.3)]", "[(NaN, 0)]", "[(0, inf)]", &format!("{:?}", [(1, 1); 101])] {
        let text =
            board(&format!(r#"(code: "A", terrain: Inland, centre: true, points: {points})"#), "");
        let error = Variant::from_ron(&text).unwrap_err().to_string();
        assert!(error.contains("line 2") && error.contains("\"A\" has"), "{error}");
    }
}

#[test]
fn any_points_give_a_map_on_which_each_unit_stands_in_its_province() {
    let mut rng = Rng::seeded(19);
    // All in one spot, in a town, across a continent, at a pole, on the 180th meridian, and all over the world.
    for (east, north, spread) in [
        (5.0, 45.0, 0.0),
        (0.0, 51.5, 0.01),
        (20.0, 0.0, 30.0),
        (0.0, 90.0, 5.0),
        (180.0, -17.0, 4.0),
        (0.0, 0.0, 180.0),
    ] {
        let mut near = |middle: f64| middle + spread * (rng.below(201) as f64 / 100.0 - 1.0);
        let mut provinces = String::new();
        for (code, terrain) in ["A", "B", "C", "D", "E", "F"]
            .into_iter()
            .zip([Terrain::Coastal, Terrain::Sea].iter().cycle())
        {
            let points = [(); 2].map(|()| (near(east), near(north).clamp(-90.0, 90.0)));
            provinces += &format!(
                r#"(code: "{code}", terrain: {terrain:?}, centre: {}, points: {points:?}),"#,
                code == "A"
            );
        }
        let atlas = draw(
            &provinces,
            r#"fleet: {"B": ["A", "C", "D"], "F": ["D", "E"]}, army: {"A": ["C"]}"#,
        );
        let (width, height) = atlas.bare().size();
        assert!(width < 4000 && height < 4000, "{width} by {height} for {provinces}");
        for province in atlas.variant().map().provinces() {
            assert_eq!(
                atlas.province_at(atlas.stand(province.into())),
                Some(province),
                "{provinces}"
            );
        }
    }
}
