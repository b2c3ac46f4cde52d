//! Text as people's editors save it.

use crate::service::{Service, answer, head};
use crate::{Sandbox, run};

const EDITION: &str = "Monopoly( // My own.
    format: 1,
    name: \"Mine\",
    extends: \"Monopoly US\",
    currency: \"£\",
)";
const VARIANT: &str = "( // My own.
    format: 1,
    extends: \"RPS\",
    designer: \"Zoë\",
    name: \"Mine\",
)";
const LINE_ENDS: [&str; 7] = ["\r\n", "\r", "\u{b}", "\u{c}", "\u{85}", "\u{2028}", "\u{2029}"];

/// Windows-1252 agrees with the first 256 code points in all the letters that are used here.
fn windows_1252(text: &str) -> Vec<u8> {
    text.chars().map(|c| u8::try_from(c).unwrap()).collect()
}

#[test]
fn what_is_not_utf_8_is_refused_with_its_line_and_the_way_out() {
    let sandbox = Sandbox::new();
    sandbox.ok("new g.json");
    let game = sandbox.read("g.json").replacen(
        "\"game\"",
        "\"metadata\": {\"club\": \"Zoë\"}, \"game\"",
        1,
    );
    let sheet = "France\nA Par - Bur # voilà\n";
    let record = "{\"phases\": [],\n \"id\": \"Zoë\"}";
    let svg = "<svg xmlns=\"http://www.w3.org/2000/svg\">\n<title>Zoë</title></svg>";
    for (name, text, number, line) in [
        ("e.ron", EDITION, 5, "variant check e.ron"),
        ("e.ron", EDITION, 5, "new n.json --variant e.ron"),
        ("v.ron", VARIANT, 4, "variant check v.ron"),
        ("v.ron", VARIANT, 4, "variant check child.ron"),
        ("s.txt", sheet, 2, "adjudicate s.txt"),
        ("s.txt", sheet, 2, "orders g.json s.txt"),
        ("h.json", &game, 3, "show h.json"),
        ("h.json", &game, 3, "next h.json --force"),
        ("r.json", record, 2, "replay r.json"),
        ("q.json", "{\"orders\":\n{\"FRANCE\": [\"à\"]}}", 2, "adjudicate --json q.json"),
        ("t.ron", "(format: 1,\nscenarios: []) // Zoë", 2, "scenario t.ron"),
        ("m.map", "# A map\n# by Zoë", 2, "variant import m.map"),
        ("m.svg", svg, 2, "render --variant rps --map m.svg"),
    ] {
        sandbox.write("child.ron", r#"(format: 1, name: "Child", extends: "v.ron")"#);
        sandbox.write_bytes(name, &windows_1252(text));
        let ran = sandbox.run(line);
        let said = ran.out + &ran.err;
        let cause = format!("line {number} is not UTF-8 text; save it as UTF-8");
        assert!(ran.status != 0 && said.contains(&cause), "{line}: {said}");
    }
}

#[test]
fn a_byte_order_mark_and_any_line_ends_give_the_same_variant() {
    let sandbox = Sandbox::new();
    for text in [EDITION, VARIANT] {
        sandbox.write("v.ron", text);
        let expected = sandbox.json("variant show v.ron");
        let marked = format!("\u{feff}{text}");
        let utf_16 = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let other_ends = LINE_ENDS.map(|end| text.replace('\n', end).into_bytes());
        for bytes in other_ends.into_iter().chain([marked.into_bytes(), utf_16]) {
            sandbox.write_bytes("v.ron", &bytes);
            assert_eq!(sandbox.json("variant show v.ron"), expected, "{}", bytes.escape_ascii());
        }
    }
}

#[test]
fn every_line_end_ends_a_comment() {
    for end in LINE_ENDS {
        let sheet = ["France # our plan", "A Par - Bur // bold", "A Mar - Spa"].join(end);
        let report = run(&["adjudicate", "-"], sheet).out;
        assert!(report.contains("A PAR - BUR [") && report.contains("A MAR - SPA ["), "{end:?}");
    }
}

#[test]
fn a_word_processors_spaces_and_quotes_are_named_as_the_cause() {
    let sandbox = Sandbox::new();
    for text in [EDITION, VARIANT] {
        for (plain, fancy, cause) in [
            ("    ", "\u{a0}\u{a0}", "non-breaking space"),
            ("name: ", "name:\u{a0}", "non-breaking space"),
            ("\"Mine\"", "“Mine”", "curly quote"),
            ("\"Mine\"", "\"Mine”", "curly quote"),
        ] {
            sandbox.write("v.ron", &text.replace(plain, fancy));
            let ran = sandbox.run("variant check v.ron");
            assert!(ran.status == 1 && ran.err.contains(cause), "{fancy}: {}", ran.err);
        }
    }
}

#[test]
fn the_service_decodes_a_request_as_the_command_does_a_file() {
    let service = Service::start(&Sandbox::new(), "");
    let post = |route: &str, body: &[u8]| {
        answer(
            service.send(&[head(&format!("POST {route}"), body.len()).as_bytes(), body].concat()),
        )
    };
    assert_eq!(post("/api/v1/diplomacy/adjudicate", "\u{feff}{}".as_bytes()).0, 200);
    for route in ["/api/v1/diplomacy/adjudicate", "/Classical", "/ui/timeline"] {
        let (status, body) = post(route, &windows_1252("{\n\"Zoë\": 1}"));
        assert!(status >= 400 && body.contains("line 2 is not UTF-8"), "{route}: {body}");
    }
}

#[cfg(unix)]
#[test]
fn a_programs_answer_that_is_not_utf_8_is_a_mistake_that_it_is_told_of() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "bot.sh",
        r#"read -r a; printf 'voil\340\n'; read -r a; echo "$a" > told.txt; echo"#,
    );
    sandbox
        .ok("play --variant rps --agent 'cmd:sh bot.sh' --agent random --max-turns 1 --retries 1");
    assert!(sandbox.read("told.txt").contains("this is not UTF-8 text"));
}
