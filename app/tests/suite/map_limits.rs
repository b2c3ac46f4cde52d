//! Small SVG maps that ask for huge memory are refused, with the cause and the limit.

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::{Ran, Sandbox};

/// 2 GB of memory, and a minute of the processor, which only a hang would use up.
const CAPS: &str = "ulimit -d 2097152; ulimit -t 60";

/// Runs a line on the bare map of RPS with `art` added, and `prologue` before it.
fn with_map(line: &str, prologue: &str, art: &str) -> Ran {
    let sandbox = Sandbox::new();
    let bare = sandbox.ok("render --variant RPS");
    let map = prologue.to_owned() + &bare.replace("</svg>", &format!("{art}</svg>"));
    assert!(map.len() < 500_000);
    sandbox.write("map.svg", &map);
    sandbox.shell(&format!("{CAPS}; boardjudge {line} --map map.svg"))
}

#[track_caller]
fn assert_refused(art: &str, words: &[&str]) {
    for (line, status) in [("render --variant RPS -o a.png", 2), ("variant check RPS", 1)] {
        let ran = with_map(line, "", art);
        let is_named = words.iter().all(|words| ran.err.contains(words));
        assert!(ran.status == status && is_named, "{line}: {} {:.999}", ran.status, ran.err);
    }
}

#[track_caller]
fn assert_drawn(art: &str) {
    let ran = with_map("render --variant RPS -o a.png", "", art);
    assert_eq!(ran.status, 0, "{:.999}", ran.err);
}

fn image(kind: &str, bytes: &[u8]) -> String {
    let data = BASE64_STANDARD.encode(bytes);
    format!(r#"<image id="e0" width="99" height="99" href="data:image/{kind};base64,{data}"/>"#)
}

/// A square PNG that ends where its pixels should begin.
fn png(side: u32) -> String {
    let chunk = |kind: &[u8], data: &[u8]| {
        let mut crc = flate2::Crc::new();
        crc.update(&[kind, data].concat());
        [&(data.len() as u32).to_be_bytes(), kind, data, &crc.sum().to_be_bytes()].concat()
    };
    let header = [&side.to_be_bytes()[..], &side.to_be_bytes(), &[8, 6, 0, 0, 0]].concat();
    let chunks = [chunk(b"IHDR", &header), chunk(b"IDAT", &[0x78, 1]), chunk(b"IEND", &[])];
    image("png", &[b"\x89PNG\r\n\x1a\n".to_vec(), chunks.concat()].concat())
}

/// Elements `e1` to `e{levels}`, each made by `level` from its own id and that of the one before.
fn chain(levels: usize, level: impl Fn(&str, &str) -> String) -> String {
    (1..=levels).map(|at| level(&format!("e{at}"), &format!("e{}", at - 1))).collect()
}

/// `e0`, ten times over at each level.
fn tenfold(levels: usize) -> String {
    chain(levels, |id, last| {
        format!(r#"<g id="{id}">{}</g>"#, format!(r##"<use href="#{last}"/>"##).repeat(10))
    })
}

fn zigzag(corners: usize) -> String {
    format!("M0 0{}", "h1v1".repeat(corners / 2))
}

#[test]
fn images_are_limited_by_their_pixels() {
    assert_refused(&png(24_000), &["embedded image of 24000 by 24000", "limit is 1 GB"]);
    // The start of a progressive JPEG of 16,000 by 16,000.
    let jpeg =
        b"\xff\xd8\xff\xc2\x00\x11\x08\x3e\x80\x3e\x80\x03\x01\x11\x00\x02\x11\x00\x03\x11\x00";
    assert_refused(&image("jpeg", jpeg), &["embedded image of 16000 by 16000", "limit is 1 GB"]);
    assert_refused(&png(8000).repeat(40), &["images", "2,000 million pixels"]);
    assert_refused(&(png(8000) + &tenfold(2)), &["images", "2,000 million pixels"]);
    let hidden =
        format!(r#"<filter id="f">{}</filter>"#, png(24_000).replace("<image", "<feImage"));
    assert_refused(
        &(hidden + r#"<rect width="9" height="9" filter="url(#f)"/>"#),
        &["24000 by 24000"],
    );

    assert_drawn(&png(8000));
    // An SVG within an SVG is dropped, and an SVG that is written out decodes nothing.
    let inner = format!(r#"<svg xmlns="http://www.w3.org/2000/svg">{}</svg>"#, png(24_000));
    assert_drawn(&image("svg+xml", inner.as_bytes()));
    assert_eq!(with_map("render --variant RPS", "", &png(24_000)).status, 0);
}

#[test]
fn tiles_filters_and_layers_are_limited_by_their_buffers() {
    let tile = r#"<pattern id="p" patternUnits="userSpaceOnUse" width="30000" height="30000"><rect width="9" height="9"/></pattern>
        <rect width="9" height="9" fill="url(#p)"/>"#;
    assert_refused(tile, &["a pattern's tile", "limit is 1 GB"]);

    let filtered = |steps: &str, content: &str| {
        format!(
            r#"<filter id="f" filterUnits="userSpaceOnUse" x="-9000" y="-9000" width="20000" height="20000">{steps}</filter>{content}"#
        )
    };
    let noises = chain(300, |id, _| format!(r#"<feTurbulence baseFrequency=".1" result="{id}"/>"#));
    let merge = chain(300, |id, _| format!(r#"<feMergeNode in="{id}"/>"#));
    let square = r#"<rect width="9" height="9" filter="url(#f)"/>"#;
    assert_refused(
        &filtered(&format!("{noises}<feMerge>{merge}</feMerge>"), square),
        &["a filter", "1 GB"],
    );
    let nested = r#"<g filter="url(#f)">"#.repeat(100) + square + &"</g>".repeat(100);
    assert_refused(&filtered("<feOffset dx='1'/>", &nested), &["a filter", "1 GB"]);

    let veils =
        r#"<g opacity=".9"><rect width="9999" height="9999"/>"#.repeat(100) + &"</g>".repeat(100);
    let wide = with_map("render --variant RPS -o a.png --width 5000", "", &veils);
    assert!(wide.status == 2 && wide.err.contains("a layer within layers"), "{}", wide.err);
}

#[test]
fn copies_are_limited_before_they_are_made() {
    let too_heavy = |art: &str| assert_refused(art, &["every copy", "at most 256 MB"]);
    let path = format!(r#"<path id="e0" d="{}"/>"#, zigzag(20_000));
    too_heavy(&(path.clone() + &tenfold(5)));
    too_heavy(&format!(r#"<text id="e0">{}</text>{}"#, "W".repeat(9000), tenfold(4)));
    too_heavy(&(image("png", &[0; 90_000]) + &tenfold(5)));
    too_heavy(&format!(r#"<path d="M0 0{}"/>"#, "a1e36 1e36 0 1 1 1e36 0".repeat(999)));
    too_heavy(&format!(
        r#"<g stroke="red" stroke-dasharray="{}"><path id="e0" d="M0 0h9"/>{}</g>"#,
        "1 ".repeat(90_000),
        tenfold(4)
    ));

    // Markers on the corners of markers, named by a style sheet.
    let markers = chain(4, |id, last| {
        let path = format!(r#"<path class="{id}" d="{}"/>"#, zigzag(100));
        format!(
            r#"<style>.{id} {{ marker: url(#{last}) }}</style><marker id="{id}">{path}</marker>"#
        )
    });
    too_heavy(&format!(r#"{markers}<g marker-mid="url(#e4)"><path d="{}"/></g>"#, zigzag(100)));
    let masks = chain(9, |id, last| {
        format!(
            r#"<mask id="{id}">{}</mask>"#,
            format!(r#"<rect width="9" height="9" mask="url(#{last})"/>"#).repeat(10)
        )
    });
    too_heavy(&format!(r#"{masks}<rect width="9" height="9" mask="url(#e9)"/>"#));

    assert_drawn(&format!(r#"<path id="e0" d="{}"/>{}"#, zigzag(20), tenfold(3)));
}

#[test]
fn shared_definitions_weigh_once_but_are_drawn_for_each_user() {
    let pattern = |id: &str, content: &str| {
        format!(
            r#"<pattern id="{id}" patternUnits="userSpaceOnUse" width="9" height="9">{content}</pattern>"#
        )
    };
    let square = |paint: &str| format!(r#"<rect width="9" height="9" fill="url(#{paint})"/>"#);
    let texture = pattern("p", &image("png", &[0; 200_000]));
    assert_drawn(&(texture + &square("p").repeat(999)));

    let patterns = chain(12, |id, last| pattern(id, &square(last).repeat(10)));
    assert_refused(&(patterns + &square("e12")), &["at most 5 million elements"]);
    let endless = chain(3000, |id, last| pattern(id, &square(last)));
    assert_refused(&(square("e3000") + &endless), &["at most 256 deep"]);
}

#[test]
fn entities_are_limited_before_they_are_expanded() {
    let refusal = |entities: String, art: &str| {
        let ran = with_map("render --variant RPS", &format!("<!DOCTYPE svg [{entities}]>"), art);
        assert_eq!(ran.status, 2, "{:.999}", ran.err);
        ran.err
    };
    let long =
        format!(r#"<!ENTITY a "{}"><!ENTITY b "{}">"#, "x".repeat(90_000), "&a;".repeat(200));
    assert!(
        refusal(long, &format!("<desc>{}</desc>", "&b;".repeat(999))).contains("at most 16 MB")
    );
    let deep = format!(r#"<!ENTITY a "{}{}">"#, "<g>".repeat(50_000), "</g>".repeat(50_000));
    assert!(refusal(deep, "&a;").contains("at most 128 deep"));
}
