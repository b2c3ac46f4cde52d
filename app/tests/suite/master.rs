//! A game master's commands.

use serde_json::{Value, json};

use crate::{Sandbox, TESTDATA, run};

fn transcript(lines: &str) -> String {
    let sandbox = Sandbox::new();
    let entry = |line: &str| {
        let ran = sandbox.run(line);
        let status =
            if ran.status == 0 { String::new() } else { format!("[exit status {}]\n", ran.status) };
        format!("$ boardjudge {line}\n{}{}{status}\n", ran.err, ran.out)
    };
    lines.lines().map(str::trim).filter(|line| !line.is_empty()).map(entry).collect()
}

#[test]
fn france_against_austria_to_the_end() {
    let transcript = transcript(
        "
        new g.json --variant 'France vs Austria'
        orders g.json --as France -e 'par-bur; Mar S Par - Gas; F Bre - Pis'
        next g.json
        orders g.json --as Austria -e 'A Vie - Tyr; Tri - Alb; France: F Bre H'
        orders g.json -e 'Mar - Pie; Bre - MAO' --withdraw Par
        next g.json
        amend g.json --phase S1901M -e 'Par - Bur' --write
        next g.json -e 'Bur - Mun; Pie H; MAO - Spa/sc; Tyr - Ven; Bud - Ser'
        next g.json -e 'France: build A Par, A Mar; Austria: build A Tri, A Vie'
        next g.json -e 'Ven - Tus; Tri - Ven; Vie - Tyr; Pie H; Mun - Tyr'
        next g.json -e 'Ven - Pie; Tus S Ven - Pie; Pie H; Vie - Tyr; Mun - Tyr; Mar - Gas'
        explain g.json Pie --phase F1902M
        explain g.json --phase F1902M --what-if 'Mar S Pie'
        amend g.json --phase F1902M --withdraw Mar
        fork g.json other.json --phase F1902M
        next g.json -e 'Pie - Mar'
        next g.json --force
        explain g.json Pie
        undo g.json --to F1902M
        restore g.json
        edit g.json 'centre France: Bel, Ber, Den, Edi, Hol, Kie, Lon, Lvp, Nwy, Por, Swe, Tun' 'phase F1903M' 'add France: A Rom'
        next g.json --force
        next g.json
        score g.json
        export g.json --format csv
        show g.json --history
        end other.json --draw
        ",
    );
    insta::assert_snapshot!(transcript);
}

#[test]
fn monopoly_with_real_dice() {
    let transcript = transcript(
        "
        new g.json --variant monopoly-us --players Ann,Bob
        next g.json
        next g.json --dice 6+5 --dice 1+2 --dice 2+3
        next g.json -e buy --dice 3+4
        next g.json --card railroad
        next g.json --card 'nearest railroad'
        orders g.json -e 'bid 5; decline'
        next g.json
        next g.json -e 'bid 100'
        next g.json -e 'bid 110'
        next g.json --force
        next g.json -e 'Bob: offer Ann 250 for Reading'
        next g.json -e reject --dice 4+6 --dice 5+5
        explain g.json Bob
        amend g.json --phase 'turn 4' --dice 1+2
        undo g.json
        edit g.json 'deed Ann: orange' 'buildings orange: hotel' 'cash Bob: 900'
        next g.json --dice 1+2
        explain g.json rent
        next g.json --force
        export g.json --format markdown
        ",
    );
    insta::assert_snapshot!(transcript);
}

#[test]
fn unjudged_orders_are_shown_only_when_asked_for() {
    let sandbox = Sandbox::new();
    sandbox.ok("new g.json
        next g.json --force -e 'Ber - Kie; Kie - Den'
        orders g.json -e 'France: A Par - Gas; A Mar - Mun; Germany: A Mun - Sil'");
    let secrets = |line: &str| {
        let out = sandbox.ok(line).to_uppercase();
        ["PAR - GAS", "MAR - MUN", "MUN - SIL"].map(|secret| out.contains(secret))
    };
    for line in [
        "show g.json --history",
        "show g.json --json --history",
        "show g.json --phase F1901M --json",
        "show g.json --as Italy",
        "explain g.json",
        "explain g.json Par",
        "explain g.json --what-if 'Par - Bre; Bre - MAO'",
        "amend g.json -e 'Par - Bre; Bre - MAO; Mar - Pie' --json",
        "amend g.json -e 'Par - Bre; Bre - MAO; Mar - Pie'",
        "export g.json",
        "export g.json --format markdown",
        "orders g.json --as Italy -e 'Ven - Tyr'",
        "edit g.json 'add Italy: A Tun'",
        "fork g.json f.json",
        "show f.json --pending",
    ] {
        assert_eq!(secrets(line), [false; 3], "{line}");
    }
    assert_eq!(secrets("show g.json --as France"), [true, true, false]);
    assert_eq!(secrets("show g.json --pending"), [true; 3]);
    assert_eq!(secrets("export g.json --as Germany"), [false, false, true]);

    for trespass in ["-e 'Germany: A Mun H' --replace", "-e 'A Mun H'", "--withdraw Mun"] {
        sandbox.run(&format!("orders g.json --as France {trespass}"));
        assert_eq!(
            sandbox.json("show g.json --as Germany")["orders"],
            json!({ "GERMANY": ["A MUN - SIL"] })
        );
    }
}

#[test]
fn what_show_writes_is_a_request_that_gives_what_came_next() {
    let sandbox = Sandbox::new();
    sandbox.ok("new g.json\nnext g.json --force -e 'Par - Bur; Mun - Bur; Ven - Tyr'");
    let answer =
        run(&["adjudicate", "--json", "-"], sandbox.ok("show g.json --phase S1901M --json"))
            .lines()
            .remove(0);
    let shown = sandbox.json("show g.json");
    for key in ["variant", "rules", "phase", "units", "centers", "retreats", "winner"] {
        assert_eq!(answer[key], shown[key], "{key}");
    }
    assert_eq!(shown["units"]["ITALY"], json!(["F NAP", "A ROM", "A TYR"]));
}

#[test]
fn a_seed_throws_the_same_after_an_undo_and_a_limit_ends_the_game() {
    let sandbox = Sandbox::new();
    sandbox.ok("new g.json --variant monopoly-uk --seats 3 --seed 4 --last-turn 5");
    while sandbox.json("next g.json --force")["status"]["end"].is_null() {}
    let end = sandbox.json("show g.json");
    assert_eq!(
        (&end["position"]["turns"], &end["status"]["end"]["by"]),
        (&json!(5), &json!("limit"))
    );
    sandbox.ok("undo g.json --to 2");
    while sandbox.json("next g.json --force")["status"]["end"].is_null() {}
    assert_eq!(sandbox.json("show g.json"), end);
}

#[test]
fn another_judges_record_is_opened_and_never_changed() {
    let (sandbox, games) = (Sandbox::new(), format!("{TESTDATA}/games/hundred.jsonl.gz"));
    let before = std::fs::read(&games).unwrap();
    let error = sandbox.run(&format!("show {games:?}")).err;
    let id = error.split('"').nth(1).unwrap_or_else(|| panic!("{error}"));
    let shown = sandbox.json(&format!("show {games:?} --game {id:?} --rules godip"));
    assert_eq!(
        sandbox.json(&format!("fork {games:?} g.json --game {id:?} --rules godip"))["units"],
        shown["units"]
    );
    assert!(
        sandbox.ok("explain g.json --phase S1425M").contains("Spring 1425 Movement (godip rules)")
    );
    assert!(sandbox.run(&format!("undo {games:?}")).err.contains("never changed"));
    assert!(
        sandbox
            .run(&format!("export {games:?} --game {id:?} -o {games:?}"))
            .err
            .contains("would be lost")
    );
    assert_eq!(std::fs::read(&games).unwrap(), before);
}

#[test]
fn names_stay_text_in_a_csv_and_in_markdown() {
    let sandbox = Sandbox::new();
    sandbox.ok("new g.json --variant monopoly-us --players '=1+A1,<b>|x'");
    assert_eq!(sandbox.ok("export g.json --format csv"), "turn,'=1+A1,<b>|x\n0,1500,1500\n");
    sandbox.ok("export g.json -o g.md");
    assert!(sandbox.read("g.md").contains(r"| turn | =1+A1 | \<b\>\|x |"));
}

#[test]
fn the_files_of_format_1_open_whole() {
    for name in ["diplomacy", "monopoly"] {
        let (sandbox, text) = (
            Sandbox::new(),
            std::fs::read_to_string(format!("{TESTDATA}/format-1/{name}.json")).unwrap(),
        );
        sandbox.write("g.json", &text);
        let ran = sandbox.run("show g.json --history --pending");
        assert_eq!((ran.status, &*ran.err), (0, ""));
        insta::assert_snapshot!(format!("format_1_{name}"), ran.out);

        sandbox.ok("restore g.json 1\nrestore g.json");
        let (old, new): (Value, Value) =
            (text.parse().unwrap(), sandbox.read("g.json").parse().unwrap());
        for key in ["start", "steps", "pending", "messages", "metadata", "limit", "variant_files"] {
            assert_eq!(old[key], new[key], "{key}");
        }
    }
}

#[test]
fn every_command_has_an_example_and_completions() {
    let help = |words: &[&str]| run(&[words, &["--help"]].concat(), "").out;
    let script = run(&["completions", "bash"], "").out;
    for parent in [&[][..], &["variant"]] {
        let listing = help(parent);
        let lines = listing
            .lines()
            .skip_while(|line| *line != "Commands:")
            .skip(1)
            .take_while(|line| !line.is_empty());
        let names: Vec<_> = lines
            .filter_map(|line| line.split_whitespace().next())
            .filter(|name| *name != "help")
            .collect();
        assert!(names.len() > 4);
        for name in names {
            let words = [parent, &[name]].concat();
            let text = help(&words);
            assert!(
                text.split("Example").nth(1).is_some_and(
                    |examples| examples.contains(&format!("boardjudge {}", words.join(" ")))
                ),
                "{name}"
            );
            assert!(script.contains(name) && !text.contains('\x1b'), "{name}");
        }
    }
}
