//! Opening other judges' records.

use serde_json::{Value, json};

use crate::Sandbox;

fn phase(name: &str, units: Value, orders: Value) -> Value {
    json!({ "name": name, "state": { "units": units, "centers": {} }, "orders": orders })
}

fn with_record(phases: &[Value]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("r.json", &json!({ "id": "r", "map": "standard", "phases": phases }).to_string());
    sandbox
}

/// An army is ordered by a convoy that nobody gives. Under godip's rules it walks, and under the DATC's it stays.
fn with_army_ending_in(place: &str) -> Sandbox {
    with_record(&[
        phase("S1901M", json!({ "ENGLAND": ["A LVP"] }), json!({ "ENGLAND": ["A LVP - YOR VIA"] })),
        phase("F1901M", json!({ "ENGLAND": [format!("A {place}")] }), json!({})),
    ])
}

#[test]
fn a_record_opens_under_the_rulebook_that_reproduces_it_and_names_it() {
    let sandbox = with_army_ending_in("YOR");
    for line in ["show r.json --phase S1901M", "explain r.json Lvp", "export r.json --format md"] {
        let ran = sandbox.run(line);
        assert!(ran.out.contains("A LVP - YOR [succeeds]"), "{line}: {}", ran.out);
        assert!(ran.out.contains("godip rules") && ran.err.is_empty(), "{line}: {}", ran.err);
    }
    assert!(sandbox.ok("show r.json").contains("under the godip rules"));
    sandbox.ok("fork r.json g.json");
    assert_eq!(sandbox.json("show g.json")["rules"], "godip");
    assert_eq!(sandbox.json("show r.json --rules datc")["rules"], "datc");
    assert_eq!(with_army_ending_in("LVP").json("show r.json")["rules"], "datc");
}

#[test]
fn a_phase_that_no_rulebook_reproduces_names_its_units() {
    let sandbox = with_army_ending_in("LON");
    for line in ["show r.json --phase S1901M", "explain r.json Lvp"] {
        let report = sandbox.ok(line);
        assert!(report.contains("it has ENGLAND A LON, and not ENGLAND A "), "{report}");
    }
}

#[test]
fn replay_keeps_its_default_and_names_a_rulebook_that_fits_better() {
    let ran = with_army_ending_in("YOR").run("replay r.json");
    assert!(ran.status == 1 && ran.out.contains("--rules godip fits better"), "{}", ran.out);
    let ran = with_army_ending_in("LON").run("replay r.json");
    assert!(ran.status == 1 && !ran.out.contains("fits better"), "{}", ran.out);
}

#[test]
fn a_recorded_disband_of_a_unit_with_nowhere_to_go_is_no_illegal_order() {
    let sandbox = with_record(&[
        phase(
            "S1901M",
            json!({ "FRANCE": ["A SPA", "F MAO", "A PAR", "A PIC"], "ITALY": ["A POR", "A BUR"] }),
            json!({ "FRANCE": ["A SPA - POR", "F MAO S A SPA - POR", "A PAR - BUR", "A PIC S A PAR - BUR"] }),
        ),
        phase(
            "S1901R",
            json!({ "FRANCE": ["A POR", "F MAO", "A BUR", "A PIC"], "ITALY": ["*A POR", "*A BUR"] }),
            json!({ "ITALY": ["A POR D", "A BUR R MUN"] }),
        ),
        phase(
            "F1901M",
            json!({ "FRANCE": ["A POR", "F MAO", "A BUR", "A PIC"], "ITALY": ["A MUN"] }),
            json!({}),
        ),
    ]);
    for line in ["show r.json --phase S1901R --private", "replay r.json --phase S1901R"] {
        let report = sandbox.ok(line);
        assert!(report.contains("A BUR R MUN") && !report.contains("illegal"), "{report}");
    }
}
