//! The files that an earlier release wrote, by `testdata/format-1/make.sh`.

use std::fs;

use serde_json::Value;

use crate::{Sandbox, TESTDATA};

const GAMES: [&str; 7] = [
    "diplomacy-agents",
    "diplomacy-draw",
    "diplomacy-master",
    "diplomacy-upheld",
    "monopoly-agents",
    "monopoly-master",
    "monopoly-seeded",
];

/// The keys of `show --json` that hold sentences, or say which words those point at. They may change.
const WORDING: [&str; 5] = ["reason", "message", "suggestion", "column", "length"];

fn stored(name: &str) -> String {
    fs::read_to_string(format!("{TESTDATA}/format-1/{name}")).unwrap()
}

/// A folder with this game in it as `copy.json`, which is what the facts call it.
fn sandbox_with(game: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("copy.json", &stored(&format!("{game}.json")));
    sandbox
}

fn saved(sandbox: &Sandbox) -> Value {
    sandbox.read("copy.json").parse().unwrap()
}

/// Checks that `new` has all that `old` has. Its objects may have more keys.
fn assert_includes(new: &Value, old: &Value, path: &str) {
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => {
            for (key, old) in old {
                let path = format!("{path}/{key}");
                let new = new.get(key).unwrap_or_else(|| panic!("{path} is missing"));
                if !WORDING.contains(&key.as_str()) {
                    assert_includes(new, old, &path);
                }
            }
        }
        (Value::Array(new), Value::Array(old)) if new.len() == old.len() => {
            for (index, (new, old)) in new.iter().zip(old).enumerate() {
                assert_includes(new, old, &format!("{path}/{index}"));
            }
        }
        _ => assert_eq!(new, old, "{path}"),
    }
}

#[test]
fn only_the_game_with_an_upheld_result_opens_with_a_warning() {
    for game in GAMES {
        let ran = sandbox_with(game).run("show copy.json --history --private");
        assert_eq!(ran.status, 0, "{game}: {}", ran.err);
        if game == "diplomacy-upheld" {
            assert!(ran.err.contains("step 1 (S1901M)"), "{}", ran.err);
        } else {
            assert_eq!(ran.err, "", "{game}");
        }
    }
}

#[test]
fn a_change_that_is_taken_back_leaves_the_same_bytes() {
    for game in GAMES {
        let sandbox = sandbox_with(game);
        let before = sandbox.read("copy.json");
        let take_back = match saved(&sandbox)["limit"].as_u64() {
            Some(limit) => format!("end copy.json --last-year {limit}"),
            None => "end copy.json --no-limit".to_owned(),
        };
        sandbox.ok("end copy.json --last-year 3000");
        assert_eq!(saved(&sandbox)["limit"], 3000, "{game}");
        sandbox.ok(&take_back);
        assert_eq!(sandbox.read("copy.json"), before, "{game}");
    }
}

/// The facts cover a game as it stands, each of its cut-off lines, and one more step.
#[test]
fn games_show_restore_and_go_on_as_they_did() {
    for game in GAMES {
        for line in stored(&format!("{game}.facts.jsonl")).lines() {
            let fact: Value = line.parse().unwrap();
            let command = fact["after"].as_str().unwrap();
            let sandbox = sandbox_with(game);
            sandbox.ok(command);
            let mut shown = sandbox.json("show copy.json --history --private");
            // That release had no `--private`, and never reported a line that is no order.
            if let Some(Value::Array(results)) = shown.get_mut("results") {
                results.retain(|result| result["outcome"][0] != "unreadable");
            }
            assert_includes(&shown, &fact["shown"], &format!("{game}, after `{command}`: "));
        }
    }
}

#[test]
fn agents_play_on() {
    for game in GAMES {
        let sandbox = sandbox_with(game);
        if game == "diplomacy-draw" {
            sandbox.ok("undo copy.json");
        }
        let before = saved(&sandbox);
        sandbox.ok("play --from copy.json --out copy.json --agent greedy --seed 1 --max-turns 4");
        let after = saved(&sandbox);

        assert_ne!(after["steps"], before["steps"], "{game}");
        // Orders that were pending become one more cut-off line.
        for key in ["steps", "cut_off"] {
            for (index, old) in before[key].as_array().into_iter().flatten().enumerate() {
                assert_eq!(after[key][index], *old, "{game}: {key}");
            }
        }
        for key in ["start", "messages", "variant_files"] {
            assert_eq!(after[key], before[key], "{game}: {key}");
        }
    }
}

/// Asks for one game more than the folder has, and checks that its own are kept.
fn assert_resumes(folder: &str, variant: &str, games: usize) {
    let sandbox = Sandbox::new();
    let game_file = |number: usize| format!("{folder}/game-{number:06}.json");
    let list = format!("{folder}/games.csv");
    let mut files: Vec<String> = (1..=games).map(game_file).collect();
    files.extend([list.clone(), format!("{folder}/tournament.json")]);
    fs::create_dir(sandbox.0.path().join(folder)).unwrap();
    for file in &files {
        sandbox.write(file, &stored(file));
    }

    let ran = sandbox.run(&format!(
        "tournament --variant '{variant}' --agent greedy --agent random --max-turns 4 \
         --games {} --out {folder} --json",
        games + 1
    ));
    assert_eq!(ran.status, 0, "{}", ran.err);
    assert_eq!(serde_json::from_str::<serde_json::Value>(&ran.out).unwrap()["games"], games + 1);
    // Only Monopoly's `greedy` has changed since.
    assert_eq!(ran.err.contains("earlier and weaker `greedy`"), variant == "monopoly-us");
    for file in &files[..games] {
        assert_eq!(sandbox.read(file), stored(file), "{file}");
    }
    assert!(sandbox.read(&list).starts_with(&stored(&list)));
    sandbox.ok(&format!("show {}", game_file(games + 1)));
}

#[test]
fn a_tournament_of_the_users_own_variant_resumes() {
    assert_resumes("tournament-island", &format!("{TESTDATA}/format-1/island.ron"), 2);
}

#[test]
fn a_monopoly_tournament_resumes() {
    assert_resumes("tournament-monopoly", "monopoly-us", 1);
}

#[test]
fn a_tournament_of_a_built_in_variant_that_was_edited_since_resumes() {
    assert_resumes("tournament-hundred", "Hundred", 1);
}

#[test]
fn the_users_own_variant_and_edition_have_no_faults() {
    for file in ["island.ron", "sunday.ron"] {
        Sandbox::new().ok(&format!("variant check '{TESTDATA}/format-1/{file}'"));
    }
}
