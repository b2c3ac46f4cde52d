//! `play`, `tournament` and `scenario`, as a user runs them.

use std::{fs, path::Path};

use crate::{Ran, run};
use serde_json::{Value, json};

fn command(line: &str, input: &str) -> Ran {
    let words = shlex::split(line).unwrap();
    run(&words.iter().map(String::as_str).collect::<Vec<_>>(), input)
}

fn json(line: &str) -> Value {
    let ran = command(&format!("{line} --json"), "");
    assert_eq!(ran.status, 0, "{}", ran.err);
    ran.lines().remove(0)
}

fn read(path: &Path) -> Value {
    fs::read_to_string(path).unwrap().parse().unwrap()
}

#[test]
fn a_tournament_is_the_same_on_any_number_of_threads_and_when_resumed() {
    for table in [
        "--variant monopoly-course --agent greedy --agent random --agent greedy",
        "--variant hundred --max-years 3 --agent greedy --agent random",
    ] {
        let folder = tempfile::tempdir().unwrap();
        let (folder, line) = (folder.path(), format!("tournament {table} --seed 9"));
        let expected = json(&format!("{line} --games 12 --threads 1"));
        assert_eq!(json(&format!("{line} --games 12 --threads 5")), expected);

        json(&format!("{line} --games 5 --out {folder:?}"));
        let first = fs::metadata(folder.join("game-000001.json")).unwrap().modified().unwrap();
        fs::write(folder.join("game-000002.json"), "{\"boardju").unwrap();
        assert_eq!(json(&format!("{line} --games 12 --out {folder:?}")), expected);
        assert_eq!(
            fs::metadata(folder.join("game-000001.json")).unwrap().modified().unwrap(),
            first
        );
        assert_eq!(fs::read_to_string(folder.join("games.csv")).unwrap().lines().count(), 13);

        let other = command(&format!("tournament {table} --seed 8 --out {folder:?}"), "");
        assert!(other.status == 2 && other.err.contains("with seed 9 and not 8"), "{}", other.err);
    }
}

#[test]
fn the_standings_add_up_and_a_listed_game_can_be_played_again() {
    let folder = tempfile::tempdir().unwrap();
    let csv = folder.path().join("games.csv");
    let report = json(&format!(
        "tournament --variant monopoly-us --players '=Ann,Bob' --agent greedy --agent random --agent greedy --games 60 --csv {csv:?}"
    ));
    let sum = |rows: &str, key: &str| {
        report[rows].as_array().unwrap().iter().map(|row| row[key].as_u64().unwrap()).sum::<u64>()
    };
    assert_eq!(
        [sum("standings", "games"), sum("standings", "wins"), sum("seats", "wins")],
        [120, report["won"].as_u64().unwrap(), report["won"].as_u64().unwrap()]
    );
    assert_eq!(
        report["head_to_head"][0][1].as_u64().unwrap()
            + report["head_to_head"][0][2].as_u64().unwrap(),
        report["standings"][0]["wins"]
    );

    let rows: Vec<Vec<String>> =
        csv::Reader::from_path(&csv).unwrap().deserialize().map(Result::unwrap).collect();
    assert_eq!(rows.iter().map(|row| row[3].parse::<u64>().unwrap()).sum::<u64>(), report["turns"]);
    assert!(rows.iter().any(|row| row[4] == "'=Ann"), "a name is no formula");
    let row = &rows[17];
    let again = json(&format!(
        "play --variant monopoly-us --seed {} --agent {} --agent {}",
        row[1], row[7], row[9]
    ));
    assert_eq!(again["turns"].to_string(), row[3]);
}

#[test]
fn a_seat_can_be_pinned_and_a_saved_game_played_on_without_its_variant_file() {
    let folder = tempfile::tempdir().unwrap();
    let (variant, game) = (folder.path().join("mine.ron"), folder.path().join("game.json"));
    fs::write(&variant, r#"(format: 1, name: "Mine", extends: "France vs Austria")"#).unwrap();
    let first = json(&format!(
        "play --variant {variant:?} --rules 1982 --agent random --agent austria=greedy --max-years 2 --seed 1 --out {game:?}"
    ));
    assert_eq!(
        json!([
            first["ending"],
            first["winner"],
            first["position"]["phase"],
            first["seats"][0]["agent"]
        ]),
        json!(["limit", null, "S1903M", "austria=greedy"])
    );
    fs::remove_file(variant).unwrap();

    let second =
        json(&format!("play --from {game:?} --agent greedy --max-years 1 --seed 1 --out {game:?}"));
    assert_eq!(second["position"]["phase"], "S1904M");
    assert_eq!(
        json!([read(&game)["rules"]["rulebook"], read(&game)["steps"][0]["phase"]]),
        json!(["1982", "S1901M"])
    );
    assert_eq!(
        json(&format!("tournament --from {game:?} --agent random --games 3 --max-turns 2"))["turns"],
        6
    );
}

#[test]
fn a_person_is_prompted_corrected_and_can_adjourn() {
    let ran = command(
        "play --variant monopoly-us --option opening_throw=false --agent human --agent human --seed 4",
        "biuld\n\n?\nbuy\nquit\n",
    );
    insta::assert_snapshot!(ran.err + &ran.out);
    let ran =
        command("play --variant rps --agent human --agent random --seed 1 --json", "hold on\n\n");
    assert_eq!(ran.lines()[0]["ending"], "adjourned");
}

#[test]
fn the_log_tells_the_flows_that_are_asked_for() {
    let log = command(
        "play --variant monopoly-us --agent greedy --seats 4 --seed 1 --log off,trades=full",
        "",
    )
    .out;
    let lines: Vec<_> = log.lines().filter(|line| line.starts_with("turn ")).collect();
    let is_of_a_trade = |line: &&str| line.contains(" offer") || line.contains(" trades ");
    assert!(lines.len() >= 2 && lines.iter().all(is_of_a_trade), "{log}");
}

#[test]
fn unusable_tables_are_refused_with_the_cause() {
    for (line, cause) in [
        ("--variant monopoly-us --agent greedy", "for 2 to 8 players, not 1"),
        ("--variant monopoly-us --agent gredy", "did you mean greedy?"),
        ("--variant monopoly-us --agent greedy --seats 2 --option 'cahs: 1'", "`cahs`"),
        ("--variant monopoly-us --agent greedy --seats 2 --rules godip", "use --option"),
        ("--variant classical --agent Spain=greedy", "no seat is called \"Spain\""),
        ("--variant classical --agent France=greedy", "no agent is left for AUSTRIA"),
        ("--variant classical --agent cmd:./no-such-program", "cannot start the agent"),
        ("--variant rps --agent random --out README.md", "would be lost"),
        ("--from README.md --agent random", "this is no game file"),
    ] {
        let ran = command(&format!("play {line}"), "");
        assert!(ran.status == 2 && ran.err.contains(cause), "{line}: {}", ran.err);
    }
}

#[test]
fn a_new_edition_checks_and_plays() {
    let folder = tempfile::tempdir().unwrap();
    let stem = folder.path().join("harbour");
    let file = json(&format!("variant new {stem:?} --game monopoly"))["file"].clone();
    assert_eq!(json(&format!("variant check {file}"))["faults"], json!([]));
    assert_eq!(json(&format!("variant show {file}"))["board"][1]["price"], 60);
    assert_eq!(
        json(&format!("play --variant {file} --agent greedy --seats 3 --seed 1"))["variant"],
        "harbour"
    );
}

#[test]
fn a_scenario_can_be_run_against_an_agent() {
    let scenario = r#"Scenarios(format: 1, scenarios: [(name: "no sale", script: ["1+2", "Ann: decline"], expect: (cash: {"Ann": 1500}))])"#;
    assert_eq!(command("scenario -", scenario).status, 0);
    let ran = command("scenario - --agent greedy", scenario);
    assert!(
        ran.status == 1 && ran.out.contains("Ann's cash: expected 1500, found 1440"),
        "{}",
        ran.out
    );
}

#[cfg(unix)]
mod programs {
    use super::*;

    /// A shell script as an agent, which is run in this folder.
    fn script(folder: &Path, text: &str) -> String {
        let file =
            tempfile::Builder::new().tempfile_in(folder).unwrap().into_temp_path().keep().unwrap();
        fs::write(&file, format!("cd {folder:?}\n{text}")).unwrap();
        format!("'cmd:sh {file:?}'")
    }

    #[test]
    fn the_example_agents_give_no_wrong_answer() {
        for (game, table) in [
            ("monopoly", "monopoly-us --max-turns 150"),
            ("diplomacy", "'France vs Austria' --max-years 6"),
        ] {
            let ran = command(
                &format!(
                    "play --variant {table} --agent 'cmd:python3 examples/{game}_agent.py' --agent random --seed 2 --timeout 60 --json"
                ),
                "",
            );
            let seats = &ran.lines()[0]["seats"];
            assert_eq!((&*ran.err, &seats[0]["forfeit"]), ("", &Value::Null));
            assert!(seats[0]["score"].as_f64() > seats[1]["score"].as_f64(), "{seats}");
        }
    }

    #[test]
    fn a_broken_program_forfeits_and_the_others_play_on() {
        let folder = tempfile::tempdir().unwrap();
        for (text, timeout, reason) in [
            ("exit 3", 60.0, "ended without an answer"),
            ("sleep 60", 0.2, "gave no answer within 0.2 s"),
            ("yes", 60.0, "wrote a line that was not asked for|does not read its input"),
            (
                "cat /dev/zero",
                60.0,
                "wrote a line of more than 1 MB|wrote a line that was not asked for",
            ),
        ] {
            let agent = script(folder.path(), text);
            let result = json(&format!(
                "play --variant monopoly-us --agent {agent} --agent greedy --agent greedy --seed 1 --timeout {timeout}"
            ));
            let forfeit = result["seats"][0]["forfeit"].as_str().unwrap_or_default();
            assert!(
                reason.split('|').any(|reason| forfeit.starts_with(reason))
                    && result["ending"] == "finished",
                "{text}: {result}"
            );
        }
    }

    #[test]
    fn junk_gets_a_diagnostic_and_the_default() {
        let folder = tempfile::tempdir().unwrap();
        let agent = script(
            folder.path(),
            r#"while read -r line; do printf '%s\n' "$line" >> heard; printf '\377{"orders": 5}\n'; done"#,
        );
        let result = json(&format!(
            "play --variant rps --agent {agent} --agent random --max-turns 1 --retries 1 --timeout 60"
        ));
        let heard: Vec<Value> = fs::read_to_string(folder.path().join("heard"))
            .unwrap()
            .lines()
            .map(|line| line.parse().unwrap())
            .collect();
        assert_eq!(
            json!([
                result["seats"][0]["forfeit"],
                heard[1]["retry"],
                heard[1]["errors"][0]["fault"],
                heard[2]["type"]
            ]),
            json!([null, true, "unreadable", "end"])
        );
    }

    /// None answers until all seven have been asked.
    #[test]
    fn powers_are_asked_at_the_same_time_and_can_talk() {
        let folder = tempfile::tempdir().unwrap();
        let text = r#"read -r line; touch asked.$$; until [ "$(ls asked.* | wc -l)" -eq 7 ]; do sleep 0.05; done
            echo '{"messages": [{"to": "Italy", "text": "peace?"}]}'; read -r line; printf '%s\n' "$line" > heard.$$; echo"#;
        let game = folder.path().join("game.json");
        let result = json(&format!(
            "play --variant classical --agent {} --max-turns 2 --timeout 30 --out {game:?}",
            script(folder.path(), text)
        ));
        assert!(
            result["seats"].as_array().unwrap().iter().all(|seat| seat["forfeit"].is_null()),
            "{result}"
        );
        let files = fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().path());
        let mut counts: Vec<_> = files
            .filter(|path| path.file_stem().unwrap() == "heard")
            .map(|path| read(&path)["messages"].as_array().unwrap().len())
            .collect();
        counts.sort();
        assert_eq!(
            (counts, &read(&game)["messages"][0]["text"]),
            (vec![0, 0, 0, 0, 0, 0, 6], &json!("peace?"))
        );
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn an_agents_children_end_with_it() {
        let folder = tempfile::tempdir().unwrap();
        let text = "sleep 60 & echo $! > children; setsid sh -c 'echo $$ >> children; exec sleep 60' &
            until [ \"$(wc -l < children)\" -eq 2 ]; do sleep 0.05; done; while read -r line; do echo; done";
        json(&format!(
            "play --variant rps --agent {} --agent random --max-turns 1 --timeout 30",
            script(folder.path(), text)
        ));
        let children = fs::read_to_string(folder.path().join("children")).unwrap();
        let is_running = |id: &str| {
            fs::read_to_string(format!("/proc/{id}/stat")).is_ok_and(|stat| stat.contains(") S"))
        };
        assert!(children.lines().count() == 2 && !children.lines().any(is_running));
    }
}

#[test]
fn a_winters_log_counts_the_centres_that_have_just_been_taken() {
    let sandbox = crate::Sandbox::new();
    sandbox.ok("new game.json \n next game.json --force -e 'A Mar - Spa; F Bre - MAO'");
    sandbox.ok("edit game.json 'remove Par' 'add France: A Por'");
    let log = sandbox.ok("play --from game.json --agent greedy --seed 1 --max-turns 2 --log full");
    let build = log.lines().find(|line| line.starts_with("W1901A  France: ")).expect(&log);
    let taken = log.matches("France takes").count();
    assert!(
        taken > 0 && build.ends_with(&format!("has {} centres for 3 units.", 3 + taken)),
        "{log}"
    );
}
