//! Diplomacy's scores, summaries, names and maps.

use std::collections::BTreeSet;

use boardjudge_diplomacy::{Atlas, Variant};
use serde_json::{Value, json};

use crate::{Sandbox, TESTDATA, run};

#[test]
fn a_draw_on_a_large_board_scores_no_more_than_a_solo() {
    let sandbox = Sandbox::new();
    let variant = Variant::built_in("Twenty Twenty").unwrap();
    let map = variant.map();
    // Japan and Kenya share the world, but for one centre that Italy keeps.
    let mut edit = "edit draw.json clear".to_owned();
    for (index, &centre) in map.centres().iter().enumerate().take(95) {
        let owner = if index == 94 {
            "Italy"
        } else if index < 48 {
            "Japan"
        } else {
            "Kenya"
        };
        edit += &format!(" 'centre {owner}: {}'", map.code(centre));
    }
    sandbox
        .ok(&format!("new draw.json --variant 'Twenty Twenty' \n {edit} \n end draw.json --draw"));
    sandbox.ok("new solo.json --variant 'Twenty Twenty' \n end solo.json --concede Japan");
    let points = |file, system, power: &str| {
        let scores = sandbox.json(&format!("score {file} --system {system}"));
        scores["scores"][system][power].as_f64().unwrap_or_else(|| panic!("{scores}"))
    };

    // 34 and 3 a centre, and what 17 fallen powers, Kenya and Italy are behind.
    let formula = 34 + 3 * 48 + 17 * 48 + 2 + 47;
    assert_eq!(points("draw.json", "opentribute", "JAPAN"), f64::from(formula));
    for system in ["draw-size", "sum-of-squares", "tribute", "opentribute", "carnage", "c-diplo"] {
        assert!(points("draw.json", system, "JAPAN") < points("solo.json", system, "JAPAN"));
        assert!(points("draw.json", system, "ITALY") >= 0.0, "{system}");
    }
}

#[test]
fn a_summary_says_from_whom_each_centre_was_taken() {
    let sheet = "Fall 1902
        Units
          Turkey: A Gre, A Ser, A Tri, A Rum
          Austria: A Vie
          Russia: A Mos
        Centres
          Austria: Ser, Tri, Vie
          Russia: Rum, Mos
          Turkey: Con";
    let report = run(&["adjudicate", "-"], sheet).out;
    let captures: Vec<_> =
        report.lines().map(str::trim).filter(|it| it.contains("takes")).collect();
    assert_eq!(
        captures,
        [
            "Turkey takes Greece.",
            "Turkey takes Serbia and Trieste from Austria.",
            "Turkey takes Rumania from Russia."
        ]
    );
}

/// A terminal's escape and bell, its one-character escape, and changes in the direction of writing.
const CONTROLS: &str = "\u{1b}\u{7}\u{9b}\u{202e}\u{2066}\u{200f}\u{61c}";

/// A variant with `~` in every kind of name.
const MARKED: &str = r#"(format: 1, name: "Ri~dge", aliases: ["Cr~est"], designer: "Some~body", map: "ri~dge.svg",
    first_phase: "S1901M", victory: (centres: 3),
    powers: [
        (name: "No~rth", adjective: "North~ern", aliases: ["Up~per"], homes: ["HIL"], units: ["A HIL"]),
        (name: "South", homes: ["VAL"], units: ["A VAL"]),
    ],
    provinces: [
        (code: "HIL", name: "Hi~ll", old_code: "HL~L", aliases: ["To~p"], terrain: Inland, centre: true),
        (code: "MAR", name: "Mar~ket", terrain: Inland, centre: true),
        (code: "VAL", name: "Vale", terrain: Inland, centre: true),
    ],
    borders: (army: {"MAR": ["HIL", "VAL"]}),
    restrictions: [(rule: "Keep ~out", when: All([Order(Move), Into("VAL")]))],
)"#;

/// Runs a line, and returns all that it wrote, which must have no control as it is or as JSON has it.
#[track_caller]
fn shown(sandbox: &Sandbox, line: &str, status: i32) -> String {
    let ran = sandbox.run(line);
    let text = ran.out + &ran.err;
    assert_eq!(ran.status, status, "{line}: {text:?}");
    assert!(
        !text.contains(|c| CONTROLS.contains(c)) && !text.contains("\\u001b"),
        "{line}: {text:?}"
    );
    text
}

#[test]
fn a_variants_names_bring_no_control_to_the_screen() {
    let sandbox = Sandbox::new();
    sandbox.write("v.ron", &MARKED.replace('~', CONTROLS));
    assert!(shown(&sandbox, "variant show v.ron", 0).contains("Ridge: 2 powers"));
    for line in [
        "variant show v.ron --json",
        "render --variant v.ron --start",
        "new g.json --variant v.ron",
        "next g.json --force -e 'Upper: Northern A Top - Market'",
        "orders g.json -e 'North: A Mar - Val'",
        "next g.json --force",
        "explain g.json Market",
        "show g.json --legal",
        "show g.json --json",
        "score g.json",
        "export g.json --format markdown",
        "export g.json --format csv",
        "export g.json --format saved-game",
        "render g.json --chart",
    ] {
        shown(&sandbox, line, 0);
    }
    assert!(shown(&sandbox, "show g.json --phase F1901M", 0).contains("North takes Market."));

    let faults = shown(&sandbox, "variant check v.ron", 1);
    let marks = MARKED.matches('~').count();
    assert_eq!(faults.matches("has the control character U+001B").count(), marks, "{faults}");
}

#[test]
fn a_stored_game_with_controls_in_its_names_opens_and_goes_on() {
    let sandbox = Sandbox::new();
    let stored = format!("{TESTDATA}/format-1/diplomacy-controls.json");
    sandbox.write("g.json", &std::fs::read_to_string(stored).unwrap());
    assert!(shown(&sandbox, "show g.json", 0).contains("North: A MAR"));
    assert!(shown(&sandbox, "show g.json --phase S1901M", 0).contains("A HIL - MAR [succeeds]"));
    assert!(shown(&sandbox, "next g.json --force", 0).contains("North takes Market."));
    shown(&sandbox, "show g.json --history --json", 0);
    shown(&sandbox, "undo g.json --to S1901M", 0);
    assert!(shown(&sandbox, "restore g.json", 0).contains("North"));
}

#[test]
fn no_error_about_a_variant_brings_a_control_to_the_screen() {
    let sandbox = Sandbox::new();
    let write = |name: &str, text: &str| sandbox.write(name, &text.replace('~', CONTROLS));
    write("far.ron", r#"(format: 1, name: "X", extends: "go~ne.ron")"#);
    write("slip.ron", &MARKED.replace(r#""HIL", "VAL""#, r#""Hi~lls", "VAL""#));
    write("cut.ron", r#"(format: 1, name: "X", ~"#);
    for file in ["far.ron", "slip.ron", "cut.ron"] {
        shown(&sandbox, &format!("variant check {file} --json"), 1);
        shown(&sandbox, &format!("variant show {file}"), 2);
    }
    write("far.map", "USE go~ne");
    shown(&sandbox, "variant import far.map", 2);
    write(
        "two.map",
        "Hi~ll = HIL\nLAND HIL ABUTS VAL\nLAND VAL ABUTS HIL\nNO~RTH HIL\nA HIL\nSOUTH VAL",
    );
    shown(&sandbox, "variant import two.map -o two.ron", 0);
    assert!(shown(&sandbox, "variant show two.ron", 0).contains("North: owns HIL"));
}

/// The tags in a picture, which are its only texts of that size.
fn tags(svg: &str) -> BTreeSet<String> {
    let pills = svg.split(r#"width="28" height="14""#).skip(1);
    let text = |pill: &str| Some(pill.split_once("</text>")?.0.rsplit_once('>')?.1.to_owned());
    pills.filter_map(text).collect()
}

#[test]
fn the_built_in_variants_name_their_tags() {
    let sandbox = Sandbox::new();
    // ISO 3166's codes, and the usual one for the United Kingdom.
    let codes = "AR AU BR CA CN DE EG ES IN IT JP KE NG PK RU TH TR UK US ZA";
    let world = tags(&sandbox.ok("render --variant 'Twenty Twenty' --start"));
    assert_eq!(Vec::from_iter(world).join(" "), codes);
    let youngstown = tags(&sandbox.ok("render --variant 'Youngstown Redux' --start"));
    assert!(youngstown.len() == 10 && youngstown.contains("JPN"), "{youngstown:?}");

    sandbox.ok("new g.json --variant 'Twenty Twenty' \n end g.json --draw Australia,Japan,Nigeria");
    let saved = sandbox.ok("export g.json --format saved-game");
    assert!(saved.contains("Victory by: AUSTRALIA, JAPAN, NIGERIA"));
    sandbox.write("saved.json", &saved);
    let winners = |file| sandbox.json(&format!("show {file}"))["status"]["end"]["winners"].clone();
    assert_eq!(winners("saved.json"), json!(["AUSTRALIA", "JAPAN", "NIGERIA"]));
}

#[test]
fn a_game_whose_variant_has_no_tags_gets_some_that_spell_nothing() {
    let sandbox = Sandbox::new();
    sandbox.ok("new g.json --variant 'Twenty Twenty'");
    // As files have it that were written before variants had tags.
    let mut game: Value = sandbox.read("g.json").parse().unwrap();
    let text = game["variant_files"].to_string();
    let mut parts = text.split(" tag: ");
    let first = parts.next().unwrap().to_owned();
    let untagged = parts.fold(first, |text, part| text + part.split_once(',').unwrap().1);
    game["variant_files"] = untagged.parse().unwrap();
    sandbox.write("g.json", &game.to_string());

    let tags = Vec::from_iter(tags(&sandbox.ok("render g.json")));
    assert_eq!(tags.join(" "), "A1 A2 B C1 C2 E G I1 I2 J K N P R S1 S2 T1 T2 U1 U2");
}

#[test]
fn tags_are_distinct_and_short() {
    let sandbox = Sandbox::new();
    let write = |powers: &str| {
        sandbox.write(
            "v.ron",
            &format!(r#"(format: 1, name: "X", extends: "Classical", powers: [{powers}])"#),
        );
    };
    write(r#"(name: "Italy", tag: "b"), (name: "Belgium"), (name: "日本"), (name: "Ålborg")"#);
    let tags = Vec::from_iter(tags(&sandbox.ok("render --variant v.ron --start")));
    assert_eq!(tags.join(" "), "1 A1 AUS B1 ENG FRA GER RUS TUR b");
    for (tag, fault) in [("fra", "already the tag"), ("ITAL", "cannot be"), ("", "cannot be")] {
        write(&format!(r#"(name: "Italy", tag: "{tag}")"#));
        assert!(sandbox.run("variant check v.ron").err.contains(fault), "{tag}");
    }
}

#[test]
fn a_province_answers_to_its_real_name_and_to_godips() {
    for (variant, unit, name, godips) in [
        ("Ancient Mediterranean", "F TYS", "Tyrrhenian Sea", "Tyrrhenean Sea"),
        ("Canton", "A CHU", "Chungking", "Chunking"),
        ("Canton", "A RUM", "Rumania", "Rumenia"),
        ("Europe 1939", "A CYR", "Cyrenaica", "Cyrenacia"),
        ("Europe 1939", "A NAP", "Naples", "Napels"),
        ("Europe 1939", "F SKA", "Skagerrak", "Skaggerak"),
        ("Gateway West", "A BIG", "Big Piney", "Big Pinay"),
        ("Hundred", "A CHA", "Charolais", "Charlerois"),
        ("North Sea Wars", "A NBR", "North Britannia", "North Britanny"),
        ("North Sea Wars", "A SBR", "South Britannia", "South Britanny"),
        ("Sengoku", "A SET", "Settsu", "Set"),
        ("Sengoku", "F TOJ", "Toyama Bay", "Tojama Bay"),
        ("Sengoku", "F TUS", "Tsushima Strait", "Tushima Strait"),
        ("Sengoku", "A YAS", "Yamashiro", "Yamash"),
        ("Twenty Twenty", "A MAS", "Mashhad", "Mashad"),
        ("Unconstitutional", "A MAS", "Massachusetts", "Massachuesetts"),
        ("Unconstitutional", "A QUA", "Quapaw", "Quapow"),
        ("Western World 901", "A LOT", "Lotharingia", "Lothairingia"),
        ("Western World 901", "F SKS", "South Khazar Sea", "South Kazar Sea"),
        ("Youngstown Redux", "A VIT", "Vietnam", "Vietnaam"),
    ] {
        let rules = Variant::built_in(variant).unwrap();
        let power = rules.power_name(rules.players().iter().next().unwrap());
        assert_eq!(rules.map().name(rules.map().province(&unit[2..]).unwrap()), name);
        for spelling in [name, godips] {
            let sheet = format!("Units\n{power}: {unit}\nOrders\n{power}: {spelling} holds");
            let report = run(&["adjudicate", "--variant", variant, "-"], sheet);
            assert!(
                report.out.contains(&format!("{unit} H [stands]")) && report.err.is_empty(),
                "{spelling}: {}",
                report.err
            );
        }
    }
}

/// A marker's place as godip's clients find it, with `^m\s+([\d-.]+),([\d-.]+)\s+`.
fn marked_place(svg: &str, id: &str) -> Option<(f64, f64)> {
    let data = svg.split_once(&format!(r#"id="{id}Center" d=""#))?.1;
    let (x, rest) = data.strip_prefix("m ")?.trim_start().split_once(',')?;
    let (y, _) = rest.split_once(' ')?;
    let number = |text: &str| {
        text.chars().all(|c| c.is_ascii_digit() || "-.".contains(c)).then(|| text.parse().ok())?
    };
    number(x).zip(number(y))
}

#[test]
fn godips_clients_find_each_marker_in_its_province() {
    let sandbox = Sandbox::new();
    // godip's clients know none of vDiplomacy's variants.
    for variant in Variant::built_ins().filter(|it| it.rulebook().name() != "vdiplomacy") {
        let line = format!("render --variant '{}'", variant.name());
        let ours = sandbox.ok(&line);
        // The shapes and markers as an SVG reader finds them.
        let atlas = Atlas::from_svg(&variant, &ours).unwrap();
        sandbox.write("map.svg", &ours);
        let served_back = sandbox.ok(&format!("{line} --map map.svg"));
        for location in variant.map().locations() {
            let id = atlas.shape_id(location);
            assert!(marked_place(&ours, &id).is_some(), "{}: {id}", variant.name());
            let (x, y) = marked_place(&served_back, &id).unwrap();
            let middle = atlas.stand(location);
            assert!((x - middle.0).hypot(y - middle.1) < 0.2, "{}: {id}", variant.name());
            if !location.is_coast() {
                let province = atlas.province_at((x, y));
                assert_eq!(province, Some(location.province()), "{}: {id}", variant.name());
            }
        }
    }
}

#[test]
fn a_map_whose_markers_have_no_commas_is_served_back_with_them() {
    let sandbox = Sandbox::new();
    let svg = sandbox.ok(&format!("render --variant RPS --map '{TESTDATA}/format-1/rps.svg'"));
    // That file's rings have a radius of 6.8, and this one begins at its left, with `m 298.2 42.0`.
    // Its page of 760 units is drawn at 700.
    let (x, y) = marked_place(&svg, "con").unwrap();
    let scale = 700.0 / 760.0;
    assert!((x - 305.0 * scale).hypot(y - 42.0 * scale) < 0.2, "{x}, {y}");
}

#[test]
fn convoys_are_listed_past_the_sixty_fourth_sea() {
    let sandbox = Sandbox::new();
    let list = |item: &dyn Fn(usize) -> String| (1..=65).map(item).collect::<String>();
    let text = format!(
        r#"(format: 1, name: "Row", first_phase: "S1901M", victory: (centres: 1),
            provinces: [(code: "S0", terrain: Coastal), {}], borders: (fleet: {{{}}}),
            powers: [(name: "Red", units: ["A S0", {}]), (name: "Blue")])"#,
        list(&|at| format!(r#"(code: "S{at}", terrain: Sea), (code: "L{at}", terrain: Coastal),"#)),
        list(&|at| format!(r#""S{at}": ["L{at}", "S{}"],"#, at - 1)),
        list(&|at| format!(r#""F S{at}","#)),
    );
    sandbox.write("row.ron", &text);
    sandbox.ok("new g.json --variant row.ron");
    // The first shore needs one fleet, the second two, and so on.
    let legal = sandbox.json("show g.json --legal").to_string();
    assert_eq!(legal.matches(" C A S0 - ").count(), (1..=65).sum::<usize>());
}
