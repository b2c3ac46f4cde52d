//! Each limit on input: at it, all is done, and just past it comes a refusal that names it.

use crate::Sandbox;

const MB: usize = 1 << 20;
/// 2 GB of memory, and a minute of the processor, which only a hang would use up.
const CAPS: &str = "ulimit -d 2097152; ulimit -t 60";

/// `file` makes the text of `name` in a given size, and `line` reads it.
#[track_caller]
fn check(line: &str, name: &str, limit: usize, words: &str, file: impl Fn(usize) -> String) {
    let sandbox = Sandbox::new();
    let run = |size| {
        sandbox.write(name, &file(size));
        sandbox.shell(&format!("{CAPS}; boardjudge {line}"))
    };
    let (at, past) = (run(limit), run(limit + 1));
    assert_eq!(at.status, 0, "{:.999}{:.999}", at.out, at.err);
    assert!(matches!(past.status, 1 | 2), "{}: {:.999}", past.status, past.err);
    assert!(
        past.out.contains(words) || past.err.contains(words),
        "{:.999}{:.999}",
        past.out,
        past.err
    );
}

/// `text`, with spaces after its first character.
fn padded(text: &str) -> impl Fn(usize) -> String {
    move |size| format!("{}{}{}", &text[..1], " ".repeat(size - text.len()), &text[1..])
}

/// A row of provinces, with a power in each of the first.
fn row(provinces: usize, powers: usize) -> String {
    let code = |at: usize| format!("X{at:04}");
    let list = |count, item: &dyn Fn(usize) -> String| (0..count).map(item).collect::<String>();
    format!(
        r#"(format: 1, name: "Row", first_phase: "S1901M", victory: (centres: 40), powers: [{}], provinces: [{}], borders: (army: {{{}}}))"#,
        list(powers, &|at| format!(
            r#"(name: "Power {0}", homes: ["{0}"], units: ["A {0}"]),"#,
            code(at)
        )),
        list(provinces, &|at| format!(
            r#"(code: "{0}", name: "Land {0}", terrain: Inland, centre: true),"#,
            code(at)
        )),
        list(provinces - 1, &|at| format!(r#""{}": ["{}"],"#, code(at), code(at + 1))),
    )
}

#[test]
fn variants() {
    let play = "play --variant v.ron --agent random --max-turns 3 --seed 1";
    check(play, "v.ron", 8 * MB, "8 MB", padded(r#"(format: 1, name: "Wide", extends: "rps")"#));
    check(play, "v.ron", 1024, "1,024", |provinces| row(provinces, 2));
    check(play, "v.ron", 64, "64", |powers| row(70, powers));
}

#[test]
fn players() {
    let line = "play --variant monopoly-us --agent greedy --max-turns 3 --seats $(cat n)";
    check(line, "n", 8, "8", |seats| seats.to_string());
}

#[test]
fn orders() {
    check("adjudicate s.txt", "s.txt", MB, "1 MB", padded("A Par - Bur"));
    check("adjudicate --json r.json", "r.json", MB, "1 MB", padded(r#"{"orders": {}}"#));
}

#[test]
fn an_agents_line() {
    let sandbox = Sandbox::new();
    for (size, forfeits) in [(MB, false), (MB + 1, true)] {
        sandbox.write("line", &(padded("A Con - Fre")(size) + "\n"));
        let agent = "'Guinea=cmd:sh -c \"read it; cat line; read it\"'";
        let play =
            format!("play --variant rps --agent {agent} --agent random --max-turns 1 --timeout 60");
        let ran = sandbox.shell(&format!("{CAPS}; boardjudge {play} --json"));
        assert_eq!(ran.out.contains("more than 1 MB"), forfeits, "{}{}", ran.out, ran.err);
    }
}

#[test]
fn games() {
    let saved = r#"{"map": "standard", "phases": [{"name": "S1901M", "state": {"units": {}, "centers": {}}}]}"#;
    check("replay g.json", "g.json", 64 * MB, "64 MB", padded(saved));
    let file = include_str!("../../../testdata/format-1/monopoly.json");
    check("show g.json", "g.json", 64 * MB, "64 MB", padded(file));
}

#[test]
fn maps() {
    let bare = Sandbox::new().ok("render --variant rps");
    let map =
        |inside: &str| format!("{}{inside}</svg>", bare.trim_end().trim_end_matches("</svg>"));
    let line = "render --variant rps --map m.svg -o out.svg";
    check(line, "m.svg", 64 * MB, "64 MB", |size| map(&" ".repeat(size - map("").len())));
    check(line, "m.svg", 128, "128", |depth| {
        map(&("<g>".repeat(depth - 1) + &"</g>".repeat(depth - 1)))
    });
}

#[test]
fn nesting() {
    let lists = |depth: usize| "[".repeat(depth) + &"]".repeat(depth);
    let file = include_str!("../../../testdata/format-1/monopoly.json");
    // serde_json counts the innermost value as a level.
    check("show g.json", "g.json", 128, "128", |depth| {
        file.replacen(
            r#""metadata": {"#,
            &format!(r#""metadata": {{"deep": {},"#, lists(depth - 3)),
            1,
        )
    });
    let sandbox = Sandbox::new();
    sandbox.write("deep.json", &format!(r#"{{"orders": {0}, "phases": {0}}}"#, lists(400_000)));
    sandbox.write("deep.ron", &format!("(format: 1, name: {})", lists(400_000)));
    for line in [
        "adjudicate --json deep.json",
        "replay deep.json",
        "show deep.json",
        "variant check deep.ron",
        "scenario deep.ron",
    ] {
        assert!(
            matches!(sandbox.shell(&format!("{CAPS}; boardjudge {line}")).status, 1 | 2),
            "{line}"
        );
    }
}
