//! Pictures that can be read: colours, codes, regions, names under orders, and fonts.

use boardjudge_diplomacy::kernel::picture::{Colour, Draw, Picture};
use boardjudge_diplomacy::{Atlas, Game, OrderGenerator, Orders, Record, Rng, Variant};
use boardjudge_draw::Face;
use kurbo::{BezPath, Point, Rect, Shape};
use roxmltree::{Document, Node};

use crate::pictures::texts;
use crate::{classical_with, puzzle};

fn element<'a>(document: &'a Document, id: &str) -> Node<'a, 'a> {
    document.descendants().find(|node| node.attribute("id") == Some(id)).unwrap()
}

fn has(picture: &Picture, layer: &str, text: &str) -> bool {
    texts(picture, layer).iter().any(|it| it == text)
}

fn view(picture: &Picture) -> Rect {
    let svg = picture.to_svg();
    let document = Document::parse(&svg).unwrap();
    let numbers = document.root_element().attribute("viewBox").unwrap().split(' ');
    let numbers: Vec<f64> = numbers.map(|number| number.parse().unwrap()).collect();
    Rect::from_origin_size((numbers[0], numbers[1]), (numbers[2], numbers[3]))
}

#[test]
fn a_colour_like_the_sea_or_the_land_is_deepened_and_another_is_kept() {
    let variant = classical_with(
        r##"powers: [(name: "Austria", colour: "#f3ead3"), (name: "England", colour: "#c9dde3"),
                     (name: "France", colour: "#102080")]"##,
    );
    let colours = variant.colours();
    for ground in [0xf3ead3, 0xc9dde3].map(Colour::hex) {
        assert!(colours.iter().all(|colour| colour.distance(ground) >= 0.08));
    }
    assert_eq!(colours[2], Colour::hex(0x102080));
}

#[test]
fn codes_take_the_place_of_names() {
    let variant = Variant::classical();
    let picture = Atlas::new(&variant).with_codes().position(variant.start());
    for province in variant.map().provinces() {
        assert!(has(&picture, "names", variant.map().code(province)));
        assert!(!has(&picture, "names", variant.map().name(province)));
    }
}

#[test]
fn on_a_designers_map_codes_replace_the_layer_of_names_if_there_is_one() {
    let variant = Variant::built_in("RPS").unwrap();
    let bare = Atlas::new(&variant).bare().to_svg();
    let marked =
        bare.replacen("<text ", r##"<rect width="5" height="5" fill="#fedcba"/><text "##, 1);
    let unlayered = marked.replace(r#""names""#, r#""words""#);
    for (svg, keeps_names) in [(marked, false), (unlayered, true)] {
        let atlas = Atlas::from_svg(&variant, &svg).unwrap();
        assert_eq!(atlas.bare().to_svg().matches("#fedcba").count(), 1);
        let coded = atlas.with_codes().bare();
        assert_eq!(texts(&coded, "names"), ["CON", "FRE", "MON"]);
        assert_eq!(coded.to_svg().contains("#fedcba"), keeps_names);
    }
}

#[test]
fn a_region_shows_what_is_named_and_explains_only_that() {
    let variant = Variant::classical();
    let whole = Atlas::new(&variant);
    let atlas = whole.with_region(["france", "Portugal", "spa/nc"]).unwrap();
    let report = puzzle(&variant, "France: A Par - Gas; Turkey: A Smy H");
    let picture = atlas.report(&report);
    let is_shown =
        |code| view(&picture).contains(whole.stand(variant.map().location(code).unwrap()));
    assert!(["PAR", "BRE", "MAR", "POR", "SPA"].into_iter().all(is_shown));
    assert!(!["SMY", "MOS", "NWY"].into_iter().any(is_shown));
    assert!(has(&picture, "legend", "France") && has(&picture, "legend", "move"));
    assert!(!has(&picture, "legend", "Turkey") && !has(&picture, "legend", "hold"));

    let svg = picture.to_svg();
    let document = Document::parse(&svg).unwrap();
    let is_clipped =
        |id| element(&document, id).ancestors().any(|it| it.has_attribute("clip-path"));
    assert!(is_clipped("units") && is_clipped("background") && !is_clipped("legend"));
}

#[test]
fn any_one_province_makes_a_region_that_is_wide_enough_for_its_title() {
    for variant in ["Classical", "RPS"].map(|name| Variant::built_in(name).unwrap()) {
        let atlas = Atlas::new(&variant);
        let board = view(&atlas.bare());
        for province in variant.map().provinces() {
            let region = atlas.with_region([variant.map().code(province)]).unwrap();
            let frame = view(&region.bare());
            assert!(board.contains_rect(frame) && frame.contains(atlas.stand(province.into())));
            assert!(region.position(variant.start()).size().0 >= 1000);
        }
    }
}

#[test]
fn a_region_that_names_nothing_is_refused() {
    let atlas = Atlas::new(&Variant::classical());
    let refusal =
        |names: &[&str]| atlas.with_region(names.iter().copied()).unwrap_err().to_string();
    assert_eq!(
        refusal(&["PAR", "Munic"]),
        r#"no province or power is called "Munic"; did you mean Munich?"#
    );
    assert!(refusal(&["Germny"]).ends_with("did you mean Germany?"));
    assert!(refusal(&["SPA/EC"]).starts_with("Spain has no coast"));
    assert!(refusal(&[]).starts_with("the region is empty"));
}

#[test]
fn under_fog_a_region_and_codes_show_nothing_of_what_is_out_of_sight() {
    let fogged = Variant::built_in("Classical - Fog of War").unwrap();
    let atlas = Atlas::new(&fogged).with_codes().with_region(["Turkey"]).unwrap();
    let [england, turkey] = ["England", "Turkey"].map(|name| fogged.power(name).unwrap());
    let seen_by = |power, orders| {
        let mut game = Game::new(&fogged);
        game.play(orders).unwrap();
        atlas.report(&game.play("").unwrap().seen_by(power))
    };
    assert_eq!(seen_by(england, "Turkey: A Con - Bul"), seen_by(england, "Turkey: A Smy - Arm"));
    assert_ne!(seen_by(turkey, "Turkey: A Con - Bul"), seen_by(turkey, "Turkey: A Smy - Arm"));
}

/// About where the letters of a name are.
fn letters(text: Node) -> Rect {
    let number = |name| text.attribute(name).unwrap().parse::<f64>().unwrap();
    let half = number("textLength") / 2.0;
    Rect::new(
        number("x") - half,
        number("y") - 0.7 * number("font-size"),
        number("x") + half,
        number("y"),
    )
}

#[test]
fn few_orders_cross_a_name_and_then_it_lies_over_them_with_a_halo() {
    let variant = Variant::classical();
    let atlas = Atlas::new(&variant);
    let mut game = Game::new(&variant);
    let mut rng = Rng::seeded(4);
    let mut lines = 0;
    let mut crossings = 0;
    for _ in 0..30 {
        let mut orders = Orders::new();
        let position = game.position();
        OrderGenerator::new(&variant).sample(
            position,
            position.powers_to_order(),
            &mut rng,
            &mut orders,
        );
        let svg = atlas.report(&game.play_orders(&orders).unwrap()).to_svg();
        let document = Document::parse(&svg).unwrap();
        let path = |node: Node| BezPath::from_svg(node.attribute("d")?).ok();
        // The names of coasts are written where fleets stand, and so where arrows end.
        let is_name = |node: &Node| node.has_tag_name("text") && node.text().unwrap().len() > 2;
        let names: Vec<_> =
            element(&document, "names").descendants().filter(is_name).map(letters).collect();
        for line in element(&document, "orders").children().filter_map(|it| path(it.first_child()?))
        {
            lines += 1;
            let is_on_name = |at: &Point| names.iter().any(|name| name.contains(*at));
            if let Some(at) = line.iter().filter_map(|step| step.end_point()).find(is_on_name) {
                crossings += 1;
                assert!(
                    element(&document, "halos")
                        .descendants()
                        .filter_map(path)
                        .any(|it| it.contains(at))
                );
            }
        }
        assert!(svg.find(r#"id="orders""#) < svg.find(r#"id="names""#));
    }
    assert!(crossings > 0 && crossings * 10 < lines, "{crossings} of {lines}");
}

#[test]
fn an_svg_holds_its_fonts_and_the_widths_of_its_texts() {
    let variant = Variant::classical();
    let atlas = Atlas::new(&variant);
    let svg = atlas.position(variant.start()).to_svg();
    assert_eq!(svg.matches("@font-face").count(), 3);
    let width = Face::Bold.width("France", 16.0);
    assert!(
        svg.contains(&format!(
            r#"textLength="{width:.1}" lengthAdjust="spacingAndGlyphs">France<"#
        ))
    );
    assert!(Record::new(&variant).chart().to_svg().contains("@font-face"));
    let bare = atlas.bare().to_svg();
    assert!(bare.contains("@font-face") && !bare.contains("textLength"));
}

#[test]
fn a_png_shows_a_code_or_a_tag_for_a_name_that_no_font_has() {
    // No font has the last two letters, which Unicode has not assigned.
    let name = "M\u{40000}\u{40001}";
    let variant =
        |name: &str| classical_with(&format!(r#"provinces: [(code: "MOS", name: "{name}")]"#));
    let foreign = variant(name);
    let picture = Atlas::new(&foreign).position(foreign.start());
    assert!(has(&picture, "names", name));
    assert_eq!(picture.names_without_font(), [name]);
    let png = picture.to_png(Some(600)).unwrap();
    assert_ne!(png, picture.with_substitutes(Vec::new()).to_png(Some(600)).unwrap());

    let cyrillic = variant("Москва");
    assert!(Atlas::new(&cyrillic).bare().names_without_font().is_empty());
}
