//! Whole messages and other judges' results, through the command.

use crate::Sandbox;

const MANUAL: &str = include_str!("../../../docs/messages.md");
const RESULTS: &str = "Movement results for Spring of 1901.
France: Army Paris -> Burgundy.
Germany: Army Munich -> Burgundy.  (*bounce*)
";

/// One of the manual's blocks of text.
fn example(index: usize) -> &'static str {
    MANUAL.split("```text\n").nth(index + 1).unwrap().split("```").next().unwrap()
}

#[test]
fn the_manuals_mail_gives_its_orders_and_a_second_mail_tells_what_it_changed() {
    let sandbox = Sandbox::new();
    sandbox.write("mail.txt", example(0));
    sandbox.ok("new g.json");
    let first = sandbox.run("orders g.json mail.txt --as France");
    let orders = "Orders of FRANCE\n  A MAR S A PAR - BUR\n  F BRE - MAO\n  A PAR - BUR\n";
    assert!(first.out.starts_with(orders), "{}", first.out);
    assert!(first.out.contains("W1901A: F BRE B") && first.out.contains("W1901A: A PAR B"));
    assert!(!first.out.contains("Not taken") && first.err.is_empty());

    let second = sandbox.run("orders g.json --as France -e 'Bre - Eng; Par - Pis; Par - Pis'").out;
    assert!(second.contains("Changes\n  dropped: F BRE - MAO\n  added: F BRE - ENG\n"), "{second}");
    assert_eq!(second.matches("no province is called").count(), 1);

    let report = sandbox.run("next g.json --force").out + &sandbox.run("export g.json").out;
    assert!(report.contains("F BRE - ENG") && !report.contains("BRE B") && !report.contains("Pat"));
}

#[test]
fn a_models_bare_list_is_a_sheet() {
    let sandbox = Sandbox::new();
    sandbox.write("reply.txt", r#"{"orders": ["A PAR - BUR"]}"#);
    assert!(sandbox.run("adjudicate reply.txt").out.contains("A PAR - BUR [succeeds]"));
}

#[test]
fn posted_results_are_checked_and_open_as_a_game() {
    let sandbox = Sandbox::new();
    sandbox.write("results.txt", RESULTS);
    let checked = sandbox.run("adjudicate --check results.txt");
    assert_eq!((checked.status, &*checked.out), (1, example(2)));

    sandbox.write(
        "results.txt",
        &RESULTS.replace("Burgundy.\n", "Picardy.\n").replace("(*bounce*)", ""),
    );
    assert_eq!(sandbox.run("adjudicate --check results.txt").status, 0);
    sandbox.ok("fork results.txt g.json");
    assert!(sandbox.run("show g.json").out.contains("France: F BRE, A MAR, A PIC"));
}
