//! Rounds of talk among programs and people.

use serde_json::{Value, json};

use crate::{Sandbox, TESTDATA, run_in};

/// Notes its requests, and waits in each for all seven. In talk it writes to Italy, with orders that
/// must not count.
const DIPLOMAT: &str = r#"
import glob, json, sys, time
for number, line in enumerate(sys.stdin):
    request = json.loads(line)
    if request["type"] == "end":
        break
    with open(f"{number}.{request['seat']}", "w") as file:
        file.write(line)
    while len(glob.glob(f"{number}.*")) < 7:
        time.sleep(0.01)
    talk = request["talk"]
    said = [{"to": "Italy", "text": f"round {talk['round']}"}] if talk else []
    print(json.dumps({"orders": "A Par - Bur" if talk else None, "messages": said}), flush=True)
"#;

#[test]
fn seven_programs_talk_at_once_and_in_private() {
    let sandbox = Sandbox::new();
    sandbox.write("bot.py", DIPLOMAT);
    let result = sandbox.json(
        "play --variant classical --agent 'cmd:python3 bot.py' --talk-rounds 2 --max-turns 1 \
         --timeout 60 --out game.json",
    );
    assert!(result["seats"].as_array().unwrap().iter().all(|seat| seat["forfeit"].is_null()));
    assert!(result["position"]["units"]["FRANCE"].as_array().unwrap().contains(&json!("A PAR")));

    let request = |name| sandbox.read(name).parse::<Value>().unwrap();
    assert_eq!(request("0.ITALY")["messages"], json!([]));
    assert_eq!(request("1.ITALY")["talk"], json!({ "round": 2, "rounds": 2 }));
    assert_eq!(request("2.ITALY")["talk"], Value::Null);
    let last = json!({ "from": "TURKEY", "to": ["ITALY"], "text": "round 2", "phase": "S1901M" });
    assert_eq!(request("2.ITALY")["messages"][5], last);
    assert_eq!(request("2.FRANCE")["messages"], json!([]));
    assert_eq!(request("game.json")["messages"].as_array().unwrap().len(), 14);
    assert!(!sandbox.ok("export game.json").contains("round 1"));
}

#[test]
fn a_program_that_knows_nothing_of_talk_gives_no_wrong_answer() {
    let report = Sandbox::new().json(&format!(
        "tournament --variant 'France vs Austria' --games 2 --max-years 4 --talk-rounds 2 \
         --agent 'cmd:python3 {TESTDATA}/examples/diplomacy_agent.py' --agent random --timeout 60"
    ));
    let [program, random] = [0, 1].map(|index| &report["standings"][index]);
    assert_eq!(json!([program["forfeits"], program["refused"]]), json!([0, 0]));
    assert!(program["mean_score"].as_f64() > random["mean_score"].as_f64(), "{report}");
}

#[test]
fn a_folder_is_for_one_number_of_rounds_and_monopoly_has_none() {
    let sandbox = Sandbox::new();
    let line = "tournament --variant rps --agent random --games 1 --max-turns 1 --out league";
    sandbox.ok(&format!("{line} --talk-rounds 2 \n {line} --talk-rounds 2"));
    for (line, cause) in [
        (line, "talk_rounds 2"),
        ("play --variant monopoly-us --agent greedy --seats 2 --talk-rounds 1", "no --talk-rounds"),
    ] {
        let ran = sandbox.run(line);
        assert!(ran.status == 2 && ran.err.contains(cause), "{line}: {}", ran.err);
    }
}

#[test]
fn a_person_talks_in_private_and_in_public_and_then_orders() {
    let sandbox = Sandbox::new();
    let line = "play --variant classical --agent France=human --agent greedy --talk-rounds 1 \
                --max-turns 1 --seed 1 --out game.json";
    let typed = "A Par - Bur\nItly: psst\nitaly, Turkey: psst\nsay hello\n\nA Par - Gas\n\n";
    let ran = run_in(sandbox.0.path(), &line.split_whitespace().collect::<Vec<_>>(), typed);
    assert!(ran.err.contains("round 1 of 1") && ran.err.contains("\"Itly\" is no"), "{}", ran.err);
    let game: Value = sandbox.read("game.json").parse().unwrap();
    let said = game["messages"].as_array().unwrap().iter().map(|it| json!([it["to"], it["text"]]));
    assert_eq!(said.collect::<Value>(), json!([[["ITALY", "TURKEY"], "psst"], [[], "hello"]]));
    assert!(sandbox.ok("show game.json").contains("A GAS"));
}
