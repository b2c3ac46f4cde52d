//! Designers' SVG maps.

use boardjudge_diplomacy::{Atlas, Variant};

/// Three boxes for RPS, each moved by its layer and the last also by itself.
const MAP: &str = r##"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="100%" height="100%" viewBox="0 0 800 600">
<defs><pattern id="stripes"/></defs>
<g id="background"><rect width="800" height="600" fill="#abcdef"/>ART</g>
<g id="provinces" style="display:none" transform="translate(100 50)">
  <rect id="con" width="300" height="100"/>
  <polygon id="fre" points="0,100 150,100 150,200 0,200" fill="none"/>
  <path id="mon" d="m0 0h75v50h-75z" transform="matrix(2 0 0 2 150 100)"/>
</g>
<g id="supply-centers" transform="translate(100 50) scale(2)">
  <circle id="conCenter" cx="75" cy="25" r="3"/>
  <circle id="freCenter" cx="30" cy="75" r="3"/>
  <circle id="monCenter" r="3" transform="translate(110 75)"/>
</g>
<g id="highlights"/><g id="names"><rect width="5" height="5" fill="#fedcba"/></g><g id="units"/><g id="orders"/>
</svg>"##;

fn rps() -> Variant {
    Variant::built_in("RPS").unwrap()
}

fn stands(atlas: &Atlas) -> [(i32, i32); 3] {
    let stand = |code| atlas.stand(atlas.variant().map().location(code).unwrap());
    ["CON", "FRE", "MON"].map(stand).map(|(x, y)| (x.round() as i32, y.round() as i32))
}

fn faults(variant: &Variant, svg: &str) -> Vec<String> {
    Atlas::check_svg(variant, svg)
        .iter()
        .map(|fault| format!("{}: {}", fault.span.line, fault.message))
        .collect()
}

#[test]
fn transforms_are_honoured_and_owners_go_between_the_layers() {
    let atlas = Atlas::from_svg(&rps(), MAP).unwrap();
    assert_eq!(stands(&atlas), [(250, 100), (160, 200), (320, 200)]);
    assert_eq!(atlas.province_at((390.0, 240.0)), rps().map().province("MON"));
    assert_eq!(faults(&rps(), MAP), [""; 0]);

    // Inkscape's own pages are in millimetres, which puts all layers in one group.
    for svg in [
        MAP.into(),
        MAP.replace(r#"width="100%" height="100%""#, r#"width="240mm" height="180mm""#),
    ] {
        let svg = Atlas::from_svg(&rps(), &svg).unwrap().position(rps().start()).to_svg();
        let places = ["#abcdef", "id=\"owners\"", "#fedcba", "id=\"units\""]
            .map(|text| svg.find(text).unwrap());
        assert!(places.is_sorted() && roxmltree::Document::parse(&svg).is_ok());
    }
}

#[test]
fn a_bare_variant_is_in_the_format_and_can_be_its_own_map() {
    let variant = Variant::classical();
    let svg = Atlas::new(&variant).bare().to_svg();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let find = |id| document.descendants().find(|node| node.attribute("id") == Some(id)).unwrap();
    let layer_of = |id| find(id).parent().unwrap().attribute("id").unwrap();
    assert_eq!(["lon", "stp/nc", "nrg"].map(layer_of), ["provinces"; 3]);
    assert_eq!(["lonCenter", "stp/ncCenter"].map(layer_of), ["supply-centers", "province-centers"]);
    assert!(["units", "orders", "highlights"].iter().all(|id| !find(id).has_children()));
    assert!(
        ["provinces", "province-centers"]
            .iter()
            .all(|id| find(id).attribute("style").unwrap().contains("display:none"))
    );

    let again = Atlas::from_svg(&variant, &svg).unwrap();
    for province in variant.map().provinces() {
        assert_eq!(again.province_at(again.stand(province.into())), Some(province));
    }
}

#[test]
fn check_names_what_is_missing_stray_or_at_odds_with_the_borders() {
    let check =
        |from, to, expected: &[&str]| assert_eq!(faults(&rps(), &MAP.replace(from, to)), expected);
    check("<g id=\"units\"/>", "", &["1: there is no layer `units`"]);
    check("id=\"provinces\"", "id=\"regions\"", &["1: there is no layer `provinces`"]);
    check("id=\"stripes\"", "", &["1: there is no pattern `stripes`"]);
    check(
        "id=\"fre\"",
        "id=\"free\"",
        &["4: Freetown (FRE) has no shape", "6: the shape \"free\" matches no province"],
    );
    check(
        "id=\"monCenter\"",
        "id=\"x\"",
        &["9: Monrovia (MON) has no marker", "12: the shape \"x\" matches no province"],
    );
    check(
        "cx=\"75\" cy=\"25\"",
        "cx=\"75\" cy=\"-9\"",
        &["10: the marker of Conakry (CON) lies outside its shape"],
    );
    let gap = "Freetown (FRE) and Monrovia (MON) border each other, but their shapes do not touch";
    check("150,100 150,200", "120,100 120,200", &[&format!("6: {gap}")]);

    let bridged = MAP
        .replace("150,100 150,200", "120,100 120,200")
        .replace("ART", r#"<g id="links"><path d="M200 200H280" stroke="red"/></g>"#);
    assert_eq!(faults(&rps(), &bridged), [""; 0]);
    let parted = Variant::from_ron(
        r#"(format: 1, name: "X", extends: "RPS", remove: (borders: {"CON": ["MON"]}))"#,
    );
    assert_eq!(
        faults(&parted.unwrap(), MAP),
        ["5: the shapes of Conakry (CON) and Monrovia (MON) touch, but they have no border"]
    );
}

#[test]
fn scripts_handlers_and_outside_references_never_reach_the_picture() {
    let secret = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/pictures/monopoly.png");
    assert!(std::path::Path::new(secret).is_file());
    let art = format!(
        r##"<script>evil()</script><style>@import url(http://localhost/evil.css); rect {{ cursor: url(evil.cur) }}</style>
        <a href="javascript:evil()"><rect width="9" height="9" onclick="evil()" fill="url(http://localhost/evil#p)"/></a>
        <image href="{secret}" width="9" height="9"/><image xlink:href="file://{secret}" width="9" height="9"/>
        <image href="data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' onload='evil()'/%3E" width="9" height="9"/>
        <filter id="f"><feImage href="{secret}"/></filter><rect width="9" height="9" filter="url(#f)"/>
        <use href="evil.svg#x"/><foreignObject><iframe src="evil"/></foreignObject>
        <set attributeName="onload" to="evil()"/><text font-family="x&quot; onload=&quot;evil()">hi</text>
        <rect id="a&quot; onload=&quot;f()" width="9" height="9"/>"##
    );
    let svg = Atlas::from_svg(&rps(), &MAP.replace("ART", &art))
        .unwrap()
        .position(rps().start())
        .to_svg();
    assert!(
        ["evil", "<image", "monopoly.png", "data:image"].iter().all(|word| !svg.contains(word)),
        "{svg}"
    );
    for attribute in
        roxmltree::Document::parse(&svg).unwrap().descendants().flat_map(|node| node.attributes())
    {
        assert!(!attribute.name().starts_with("on"));
        assert!(attribute.name() != "href" || attribute.value().starts_with('#'));
    }
}

#[test]
fn what_is_no_map_is_refused_with_its_cause() {
    let refusal = |svg: &str| Atlas::from_svg(&rps(), svg).unwrap_err().to_string();
    let nested = |depth| MAP.replace("ART", &("<g>".repeat(depth) + &"</g>".repeat(depth)));
    assert!(Atlas::from_svg(&rps(), &nested(126)).is_ok());
    assert!(refusal(&nested(127)).contains("at most 128 deep"));
    assert!(refusal(&nested(200_000)).contains("at most 128 deep"));
    assert!(refusal(&MAP.replace("</defs>", "")).starts_with("line 15, column 1: this is no XML"));
    assert!(refusal("<html/>").contains("no usable SVG"));
    assert!(
        refusal(&MAP.replace("width=\"300\"", "width=\"1e30\""))
            .contains("Conakry lies far off the page")
    );
    let outside =
        format!("<!DOCTYPE svg [<!ENTITY x SYSTEM \"Cargo.toml\">]>{}", MAP.replace("ART", "&x;"));
    assert!(refusal(&outside).contains("this is no XML"));

    let named = |name| {
        Variant::from_ron(&format!(r#"(format: 1, name: "X", extends: "RPS", map: {name:?})"#))
    };
    assert_eq!(named("mine.svg").unwrap().map_file(), Some("mine.svg"));
    assert!(
        ["../mine.svg", "/mine.svg", "c:mine.svg", "notes.txt"]
            .iter()
            .all(|name| named(name).is_err())
    );
}
