//! `--brief` and `--split`.

use crate::{Sandbox, run};

/// The parts of an output, without the lines that number them.
fn parts(output: &str) -> Vec<&str> {
    output.split("--- part ").skip(1).map(|part| part.split_once('\n').unwrap().1).collect()
}

/// France takes Belgium and Spain, and dislodges the German army in Belgium.
fn before_the_fall() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok("new g.json
         edit g.json 'add Germany: A Bel' 'add France: A Pic, A Bur' 'remove Par' 'phase F1901M'
         orders g.json -e 'France: A Pic - Bel; A Bur S A Pic - Bel; A Mar - Spa'");
    sandbox
}

#[test]
fn a_brief_report_has_the_counts_and_the_changes_before_the_orders() {
    let sandbox = before_the_fall();
    let moves = sandbox.ok("next g.json --force --brief");
    let mut rest = &*moves;
    for words in [
        "Austria 3, England 3, France 3, Germany 3, Italy 3, Russia 4, Turkey 3",
        "Germany is dislodged: A BEL may retreat to HOL or RUH.",
        "No orders were received from Italy.",
        "Next phase: Fall 1901 Retreat",
        "\nFrance\n  A PIC - BEL [succeeds]\n",
    ] {
        rest = rest.split_once(words).unwrap_or_else(|| panic!("{words}\n{moves}")).1;
    }
    assert!(!moves.contains("Units") && !moves.contains("A VIE H"), "{moves}");

    let retreats = sandbox.ok("next g.json -e 'A Bel - Hol' --brief");
    for words in ["France 5 (+2), Germany 4 (+1)", "Germany retreats: A BEL R HOL.", "may build 1"]
    {
        assert!(retreats.contains(words), "{words}\n{retreats}");
    }
    assert_eq!(sandbox.ok("show g.json --brief"), retreats);
    assert!(moves.starts_with(&sandbox.ok("show g.json --brief --phase F1901M")));
    assert!(sandbox.ok("next g.json -e 'build A Par' --brief").contains("France builds A PAR."));
}

#[test]
fn a_long_report_is_split_between_powers_and_loses_nothing() {
    let sandbox = before_the_fall();
    sandbox.ok("fork g.json same.json --private");
    let whole = sandbox.ok("next same.json --force");
    let output = sandbox.ok("next g.json --force --split");
    let parts = parts(&output);
    assert!(whole.len() > 2000 && parts.len() == 2, "{output}");
    for part in &parts {
        assert!(part.len() <= 2000 && !part.starts_with(' '), "{part}");
    }
    assert_eq!(parts.join("\n"), whole);
}

#[test]
fn json_has_the_parts_as_a_list() {
    let status = before_the_fall().json("next g.json --force --split 400")["status"].clone();
    let parts: Vec<String> = serde_json::from_value(status["parts"].clone()).unwrap();
    assert!(parts.iter().all(|part| part.len() <= 400));
    assert_eq!(parts.concat(), status["report"].as_str().unwrap());
}

#[test]
fn a_sheets_report_can_be_brief_and_split_too() {
    let sheet = "France: A Par - Bur\nGermany: A Mun - Bur";
    let brief = run(&["adjudicate", "-", "--brief", "--split"], sheet).out;
    assert!(brief.starts_with("Results of") && brief.contains("standoff: Burgundy."), "{brief}");
    assert!(brief.contains("from Italy.") && !brief.contains("from France."), "{brief}");
    let output = run(&["adjudicate", "-", "--split", "500"], sheet).out;
    assert_eq!(parts(&output).join("\n"), run(&["adjudicate", "-"], sheet).out);
}

#[test]
fn a_limit_that_is_useless_is_refused_before_anything_is_judged() {
    let sandbox = before_the_fall();
    let before = sandbox.read("g.json");
    assert!(sandbox.run("next g.json --force --split 5").err.contains("at least 20"));
    assert!(sandbox.run("next --force --split g.json").err.contains("after the file"));
    assert_eq!(sandbox.read("g.json"), before);
}

#[test]
fn monopolys_brief_report_begins_with_the_net_worths() {
    let sandbox = Sandbox::new();
    sandbox
        .ok("new g.json --variant monopoly-us --players Ann,Bob --option 'opening_throw: false'");
    // Income Tax is the fourth square, and costs $200.
    let report = sandbox.ok("next g.json --dice 1+3 --brief");
    assert!(report.starts_with("Net worth: Ann 1300 (-200), Bob 1500.\n"), "{report}");
}
