//! `analyse`, `review` and `hint`. No test here depends on the search's weights.

use serde_json::{Value, json};

use crate::service::Service;
use crate::{Sandbox, TESTDATA, run_in};

/// France's one army is in its last centre, which Austria's can walk into if it leaves.
fn last_stand() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok("new g.json --variant 'France vs Austria'
         edit g.json 'phase F1905M; clear; add France: A Par; add Austria: A Bur'
         edit g.json 'centre France: Par; centre Austria: Vie; centre Austria: Mar; centre Austria: Bre'");
    sandbox
}

fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

fn text_of(orders: &Value) -> String {
    items(orders).iter().map(|order| order.as_str().unwrap()).collect::<Vec<_>>().join("; ")
}

#[track_caller]
fn assert_refused(sandbox: &Sandbox, line: &str, words: &str) {
    let ran = sandbox.run(line);
    assert!(ran.status == 2 && ran.err.contains(words), "{line}: {}", ran.err);
}

#[test]
fn an_analysis_has_legal_plans_whose_probabilities_add_up_and_repeats() {
    let sandbox = Sandbox::new();
    sandbox.ok("new g.json --variant 'France vs Austria'");
    let analysis = sandbox.json("analyse g.json --effort 2");
    let sum =
        |list: &Value, key| items(list).iter().map(|it| it[key].as_f64().unwrap()).sum::<f64>();
    assert!((sum(&analysis["powers"], "value") - 1.0).abs() < 0.1);
    for outlook in items(&analysis["powers"]) {
        assert_eq!(outlook["centres"], 3);
        assert!((sum(&outlook["plans"], "probability") - 1.0).abs() < 1e-4);
        for plan in items(&outlook["plans"]) {
            assert_eq!(items(&plan["orders"]).len(), 3);
            let (power, orders) = (&outlook["power"], text_of(&plan["orders"]));
            let receipt = sandbox.json(&format!("orders g.json --as {power} -e '{orders}'"));
            assert_eq!(receipt["faults"], json!([]));
        }
    }

    // Neither the pending orders nor the later phases bear on it.
    assert_eq!(sandbox.json("analyze g.json --effort 2 --private"), analysis);
    assert_eq!(sandbox.json("analyse --variant 'France vs Austria' --effort 2"), analysis);
    sandbox.ok("next g.json");
    let frances = sandbox.json("analyse g.json --effort 2 --phase S1901M --power france");
    assert_eq!(frances["powers"], json!([analysis["powers"][1]]));
}

#[test]
fn a_free_centre_that_wins_is_taken_and_then_there_is_nothing_to_analyse() {
    let sandbox = Sandbox::new();
    let variant =
        r#"(format: 1, name: "Short", extends: "France vs Austria", victory: (centres: 4))"#;
    sandbox.write("short.ron", variant);
    sandbox.ok("new g.json --variant short.ron
         edit g.json 'phase F1901M; clear; add France: F Wes; add Austria: A Boh'
         edit g.json 'centre France: Par; centre France: Mar; centre France: Bre; centre Austria: Vie'");
    let text = sandbox.ok("analyse g.json --effort 4 --power France --plans 1");
    assert!(text.starts_with("Fall 1901 Movement") && text.contains("%  F WES - "), "{text}");
    let plan = &sandbox.json("analyse g.json --effort 4")["powers"][1]["plans"][0];
    sandbox.ok(&format!("next g.json --force -e '{}'", text_of(&plan["orders"])));
    assert_refused(&sandbox, "analyse g.json", "has been won");
}

#[test]
fn walking_out_of_the_last_centre_is_the_costliest_decision() {
    let sandbox = last_stand();
    sandbox.ok("next g.json -e 'A Par - Pic; A Bur - Par'");
    let review = sandbox.json("review g.json --effort 4 --power France");
    let first = &review["mistakes"][0];
    assert_eq!((&first["phase"], &first["step"]), (&json!("F1905M"), &json!(3)), "{review}");
    assert_eq!(first["changes"][0]["played"], "A PAR - PIC");
    assert!(first["centres_lost"].as_f64().unwrap() > 0.0);
    assert_eq!((&review["phases"], &review["powers"][0]["mistakes"]), (&json!(1), &json!(1)));
    let text = sandbox.ok("review g.json --effort 4 --power France");
    assert!(
        text.contains("1. Fall 1905 Movement, France: costs") && text.contains("A PAR - PIC  →")
    );
}

#[test]
fn another_judges_game_is_reviewed_alike_on_any_number_of_threads() {
    let sandbox = Sandbox::new();
    sandbox.ok("play --variant 'France vs Austria' --agent random --max-years 2 --seed 1 -o g.json
         export g.json -o saved.json");
    let review = sandbox.json("review saved.json --effort 1 --top 2 --threads 1");
    assert_eq!(sandbox.json("review g.json --effort 1 --top 2 --threads 3"), review);
    assert!(review["phases"].as_u64().unwrap() >= 4 && items(&review["mistakes"]).len() <= 2);
}

#[test]
fn what_cannot_be_analysed_is_refused_with_a_way_out() {
    let sandbox = Sandbox::new();
    sandbox.ok("new m.json --variant monopoly-us\nnew fog.json --variant ClassicFog\nnew g.json");
    for command in ["analyse", "review"] {
        assert_refused(&sandbox, &format!("{command} m.json"), "Monopoly has no");
        assert_refused(&sandbox, &format!("{command} fog.json"), "--as");
        assert_refused(
            &sandbox,
            &format!("{command} fog.json --as France --power Italy"),
            "--private",
        );
        assert_refused(&sandbox, &format!("{command} g.json --power Spain"), "no seat is called");
        assert_refused(&sandbox, &format!("{command} g.json --effort 0"), "--effort");
    }
    assert!(sandbox.ok("review g.json").contains("nothing to review"));
    sandbox.ok("edit g.json clear\nanalyse g.json --effort 1");
}

#[test]
fn a_hint_gives_no_order_and_leaves_the_game_as_it_would_have_been() {
    let play = |table: &str, input: &str| {
        let line = format!("play --variant {table} --agent random --seed 3 --max-turns 3 --json");
        let words = shlex::split(&line).unwrap();
        run_in(TESTDATA.as_ref(), &words.iter().map(String::as_str).collect::<Vec<_>>(), input)
    };
    let table = "'France vs Austria' --agent France=human";
    let hinted = play(table, "A Par - Bur\nhint 1\nhint me\n\n\n");
    assert!(hinted.err.contains("You are heading for") && hinted.err.contains("Type `hint`"));
    assert!(hinted.out == play(table, "A Par - Bur\n\n\n").out && hinted.out.contains("A BUR"));

    let table = "monopoly-us --agent human";
    let hinted = play(table, &"hint 1\n\n".repeat(9));
    assert!(hinted.err.contains("`search` would answer: "), "{}", hinted.err);
    assert_eq!(hinted.out, play(table, &"\n".repeat(9)).out);
}

#[test]
fn a_folder_of_the_earlier_search_is_not_continued() {
    let sandbox = Sandbox::new();
    let line =
        "tournament --variant 'France vs Austria' --agent search:1 --games 1 --max-turns 1 -o out";
    sandbox.ok(&format!("{line}\n{line}"));
    let mut terms: Value = sandbox.read("out/tournament.json").parse().unwrap();
    terms["checksums"] = json!([{}]);
    sandbox.write("out/tournament.json", &terms.to_string());
    assert_refused(&sandbox, line, "another version of \"search:1\"");
    sandbox.ok("show out/game-000001.json");
}

#[test]
fn the_service_analyses_a_position_and_the_board_adopts_a_plan() {
    let sandbox = last_stand();
    let service = Service::start(&sandbox, "");
    let ask = |route: &str, body: &str| -> Value {
        let (status, body) = service.ask(&format!("POST {route}"), body);
        assert_eq!(status, 200, "{body}");
        body.parse().unwrap()
    };
    let analysis = ask("/api/v1/diplomacy/analyse?effort=2", &sandbox.ok("show g.json --json"));
    assert_eq!(analysis, sandbox.json("analyse g.json --effort 2"));

    sandbox.ok("orders g.json -e 'A Par - Pic'");
    for orders in [json!(["A PAR H"]), json!([])] {
        let action = json!({ "adopt": { "power": "FRANCE", "orders": orders } });
        let request = json!({ "file": sandbox.read("g.json"), "action": action });
        let update = ask("/ui/analysis", &request.to_string());
        assert_eq!(update["board"]["pending"][1]["orders"], orders);
    }
}
