//! A person at the terminal, whose lines come through a pipe.

use serde_json::{Value, json};

use crate::{Ran, Sandbox, run_in};

const PEOPLE: &str = "--agent human --agent human";

/// A game of Ann and Bob in `g.json`, after these edits and throws.
fn game(options: &str, edits: &[&str], throws: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!(
        "new g.json --variant monopoly-us --players Ann,Bob --option opening_throw=false {options}"
    ));
    for edit in edits {
        sandbox.ok(&format!("edit g.json {edit:?}"));
    }
    for throw in throws {
        sandbox.ok(&format!("next g.json --dice {throw}"));
    }
    sandbox
}

/// Plays on in `g.json`, until the input ends.
fn play(sandbox: &Sandbox, flags: &str, input: &str) -> Ran {
    let words = shlex::split(&format!("play --from g.json --out g.json --json {flags}")).unwrap();
    let words: Vec<_> = words.iter().map(String::as_str).collect();
    let ran = run_in(sandbox.0.path(), &words, input);
    assert_eq!(ran.status, 0, "{}", ran.err);
    ran
}

fn player(ran: &Ran, name: &str) -> Value {
    ran.lines()[0]["position"]["players"][name].clone()
}

#[track_caller]
fn assert_says(ran: &Ran, phrases: &[&str]) {
    for phrase in phrases {
        assert!(ran.err.contains(phrase), "{phrase:?} is not in:\n{}", ran.err);
    }
}

fn questions(ran: &Ran) -> Vec<&str> {
    ran.err.lines().filter(|line| line.starts_with("Now ")).collect()
}

fn throws(ran: &Ran) -> Vec<&str> {
    ran.err.lines().filter(|line| line.starts_with("turn ") && line.contains(" throws ")).collect()
}

#[test]
fn a_purchase_shows_the_group_and_enter_buys() {
    let sandbox = game("", &["deed Bob: Mediterranean"], &["1+2"]);
    let ran = play(&sandbox, PEOPLE, "\n");
    assert_says(
        &ran,
        &["brown", "rent $4", "Mediterranean Avenue (Bob's)", "Ann ($1500) [Enter: buy]> "],
    );
    assert_eq!(player(&ran, "Ann")["cash"], 1440);
}

#[test]
fn a_bid_that_could_ruin_or_is_a_slip_needs_a_yes() {
    let sandbox = game("", &[], &["1+2"]);
    let ran = play(&sandbox, PEOPLE, "n\nbid 2600\n\n600\nno\n1400\n60\npass\n");
    assert_says(&ran, &["$2600 is more than the $1500", "$600 is far above"]);
    assert_eq!(player(&ran, "Ann")["cash"], 1440);

    let ran = play(&game("", &[], &["1+2"]), PEOPLE, "n\n600\ny\n\n");
    assert_eq!(player(&ran, "Ann")["cash"], 900);
}

#[test]
fn nothing_but_a_word_and_a_yes_concedes() {
    let edits = ["deed Bob: Baltic", "deed Ann: Boardwalk", "mortgage Boardwalk", "cash Ann: 1"];
    let sandbox = game("", &edits, &["1+2"]);
    let ran =
        play(&sandbox, PEOPLE, &format!("\n\npass\n\n# no\nconcede\nn\n{}", "\n".repeat(2000)));
    assert_eq!(ran.lines()[0]["ending"], "adjourned");
    assert_eq!(play(&sandbox, PEOPLE, "concede\nyes\n").lines()[0]["winner"], "Bob");
}

#[test]
fn a_lopsided_trade_needs_a_yes_and_its_fate_is_told() {
    let sandbox = game("", &["deed Ann: Boardwalk"], &[]);
    let ran =
        play(&sandbox, PEOPLE, "sell Boardwalk to Bob for 40\n\nsell Boardwalk to Bob for 400\n\n");
    assert_says(&ran, &["you would give $400 and get $40.", "You get Boardwalk (dark blue, $400)"]);
    let after_the_answer = ran.err.rsplit_once("[Enter: reject]> ").unwrap().1;
    assert!(after_the_answer.contains("turn 1  Bob") && after_the_answer.contains("offer"));
    assert_eq!(player(&ran, "Ann")["cash"], 1500);
}

#[test]
fn a_person_is_asked_once_before_its_own_throw_and_not_before_others() {
    for (edits, first_answer) in [(&[][..], ""), (&["jail Ann"], "pay"), (&["jail Ann"], "roll")] {
        let sandbox = game("", edits, &[]);
        let flags = "--agent human --agent random --seed 2 --max-turns 8";
        let ran = play(&sandbox, flags, &format!("{first_answer}\n{}", "n\n".repeat(200)));
        let is_before_a_throw =
            |line: &&str| line.contains("about to throw") || line.contains("in jail");
        let asked: Vec<_> = questions(&ran).into_iter().filter(is_before_a_throw).collect();
        assert!(asked.iter().all(|line| line.starts_with("Now Ann")), "{}", ran.err);
        let own = throws(&ran).into_iter().filter(|line| line.contains("Ann")).count();
        assert_eq!(asked.len(), own, "{}", ran.err);
    }
}

#[test]
fn a_person_deals_out_of_turn_with_a_new_group_or_on_asking() {
    let sandbox = game("", &["deed Ann: Mediterranean"], &["1+2"]);
    let ran = play(&sandbox, PEOPLE, "y\n\nbuy a house on Baltic\n");
    assert_says(&ran, &["You can build on brown", "Ann ($1440) [Enter: pass]> "]);
    assert_eq!(player(&ran, "Ann")["cash"], 1390);

    let sandbox = game("", &["deed Bob: Boardwalk"], &[]);
    let ran = play(&sandbox, PEOPLE, "pause Bob\nthrow\nmortgage Boardwalk\n");
    assert_eq!(player(&ran, "Bob")["cash"], 1700);
}

#[test]
fn undo_takes_back_a_decision_even_from_an_earlier_sitting() {
    let sandbox = game("", &[], &["1+2"]);
    assert_says(&play(&sandbox, PEOPLE, "undo\nbuy\n"), &["nothing to undo"]);
    let ran = play(&sandbox, PEOPLE, "undo\n");
    assert_says(&ran, &["Taken back: Ann's `buy`"]);
    assert_eq!(player(&ran, "Ann")["cash"], 1500);
    let file: Value = sandbox.read("g.json").parse().unwrap();
    assert_eq!(file["steps"].as_array().unwrap().len(), 1);
    assert!(file["pending"].as_object().is_none_or(|pending| pending.is_empty()));
}

#[test]
fn undo_gives_no_fresh_dice() {
    for seed in 0..5 {
        let sandbox = game("", &[], &[]);
        let input = "n\n".repeat(8);
        let flags = format!("{PEOPLE} --seed {seed}");
        let ran = play(&sandbox, &flags, &format!("{input}{}", "undo\n".repeat(8)));
        assert_eq!(sandbox.json("show g.json")["status"]["steps"], 0);
        let again = play(&sandbox, &format!("{PEOPLE} --seed 99"), &input);
        assert_eq!(throws(&again), throws(&ran));

        // A detour changes neither the dice that were seen, nor those to come, nor the limit.
        let flags = format!("{flags} --max-turns 6");
        let straight = play(&game("", &[], &[]), &flags, &"n\n".repeat(99));
        let detour = format!("{input}undo\nundo\nundo\n{}", "n\n".repeat(99));
        assert_eq!(play(&game("", &[], &[]), &flags, &detour).out, straight.out);
    }
}

#[test]
fn undo_gives_no_fresh_card_after_a_detour_with_more_throws() {
    // From jail, 3+4 reaches the Community Chest only if the fine has been paid.
    for seed in 0..4 {
        let sandbox = game("", &["jail Ann"], &[]);
        sandbox.ok("next g.json -e pay --dice 3+4 --card 'pay 50' \n undo g.json --to 'turn 1'");
        let detour =
            "next g.json -e throw --dice 3+4 --dice 4+6 \n next g.json -e throw --dice 1+2";
        sandbox.ok(&format!("{detour} \n undo g.json --to 'turn 1'"));
        let ran = play(&sandbox, &format!("{PEOPLE} --seed {seed}"), "pay\n");
        assert_eq!(player(&ran, "Ann")["cash"], 1400, "{}", ran.err);
    }
}

#[test]
fn undo_names_the_edits_and_orders_that_would_go_and_needs_a_yes() {
    let sandbox = game("", &["deed Bob: Boardwalk"], &["1+2"]);
    sandbox.ok("next g.json -e no --sold 'Ann 60' \n edit g.json 'cash Bob: 7'");
    sandbox.ok("orders g.json -e 'Bob: mortgage Boardwalk'");
    let ran = play(&sandbox, PEOPLE, "undo\n\n");
    assert_says(&ran, &["(edit: cash Bob: 7) and the pending orders of Bob.", "not done"]);
    assert_eq!(player(&ran, "Bob")["cash"], 7);
    assert_eq!(player(&play(&sandbox, PEOPLE, "undo\ny\n"), "Bob")["cash"], 1500);
}

#[test]
fn a_reply_to_go_ahead_is_never_an_order() {
    for reply in ["no thanks", "nope.", "No way!", "yes, buy it", "please no", "ok buy"] {
        let ran = play(&game("", &[], &["1+2"]), PEOPLE, &format!("resign\n{reply}\n"));
        assert_eq!(ran.lines()[0]["ending"], "adjourned", "{reply}");
        assert_eq!(questions(&ran).len(), 1, "{}", ran.err);
    }
    for reply in ["yes please", "Yeah!", "ok", "sure, go ahead"] {
        let ran = play(&game("", &[], &["1+2"]), PEOPLE, &format!("resign\n{reply}\n"));
        assert_eq!(ran.lines()[0]["winner"], "Bob", "{reply}");
    }
}

#[test]
fn a_persons_sure_buys_and_its_no_declines() {
    let sandbox = game("", &[], &["1+2"]);
    let ran = play(&sandbox, PEOPLE, "n\nundo\nSure!\n");
    assert_says(&ran, &["Taken back: Ann's `decline`"]);
    assert_eq!(player(&ran, "Ann")["cash"], 1440);
}

#[test]
fn save_replaces_no_file_but_its_own() {
    let sandbox = game("", &[], &["1+2"]);
    let before = sandbox.read("g.json");
    let words: Vec<_> = "play --from g.json --agent human".split(' ').collect();
    let ran = run_in(sandbox.0.path(), &words, "save g.json\nsave\nbuy\nsave\n");
    assert_says(&ran, &["g.json exists, and is not overwritten", "--from game.json"]);
    assert_eq!(sandbox.read("g.json"), before);
    assert!(sandbox.json("show game.json")["status"]["steps"].as_u64() > Some(1));
}

#[test]
fn resigning_needs_a_yes_and_is_no_forfeit() {
    let sandbox = game("", &[], &[]);
    let result = &play(&sandbox, PEOPLE, "resign\n\nRESIGN\ny\n").lines()[0];
    assert_eq!([&result["winner"], &result["seats"][0]["forfeit"]], [&json!("Bob"), &Value::Null]);
    sandbox.ok("show g.json");
}

#[test]
fn the_board_fits_80_columns_and_has_no_colour_in_a_pipe() {
    let long = "a".repeat(58);
    let players = format!("{long}1,{long}2,李小龍李小龍,D,E,F,G,H");
    let table = format!("--variant monopoly-uk --players {players} --option opening_throw=false");
    let line = format!("play {table} --agent human");
    let ran = crate::run(&line.split(' ').collect::<Vec<_>>(), "board\n");
    let board: Vec<_> = ran.err.lines().filter(|line| line.contains(" | ")).collect();
    assert_eq!(board.len(), 20);
    assert!(board[0].contains("@12345678") && board[19].contains("Mayfair"));
    assert!(board.iter().all(|line| line.chars().count() <= 80) && !ran.err.contains('\x1b'));
}

#[test]
fn any_deed_can_be_looked_up() {
    let sandbox = game("", &["deed Bob: Park Place", "deed Bob: Boardwalk"], &[]);
    let ran = play(&sandbox, PEOPLE, "deed boardw\ndeed utilities\ndeed Bordwalk\ndeed\nborad\n");
    assert_says(
        &ran,
        &["is Bob's, and the rent is $100", "$2000", "10 times the throw", "mean Boardwalk?"],
    );
    assert_says(&ran, &["You have no deed", "the command `board`"]);
}

fn diplomacy(edits: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("new g.json --variant 'France vs Austria' \n {edits}"));
    sandbox
}

const FRANCE: &str = "--agent France=human --agent greedy --max-turns 1";

#[test]
fn an_order_can_be_replaced_or_taken_back_and_an_empty_answer_needs_a_yes() {
    let input = "\n\nA Par - Pic\nA Par - Bur\nA Mar - Spa\nundo\n? Bre\nprovince Brest\n\n";
    let ran = play(&diplomacy(""), FRANCE, input);
    assert_says(&ran, &["A PAR - BUR, in place of A PAR - PIC", "(2 of 3 orders)", "F BRE - ENG"]);
    assert_says(
        &ran,
        &["That is not done.", "a hold, for F BRE and A MAR", "supply centre of France"],
    );
    assert!(ran.out.contains("A BUR") && ran.out.contains("A MAR"), "{}", ran.out);
}

#[test]
fn a_build_is_not_lost_to_one_enter() {
    let sandbox = diplomacy("next g.json --force -e 'A Mar - Spa' \n next g.json --force");
    let ran = play(&sandbox, FRANCE, "\n\n");
    assert_says(&ran, &["1 build left"]);
    assert_eq!(ran.lines()[0]["ending"], "adjourned");
    assert_eq!(play(&sandbox, FRANCE, "waive\n\n").lines()[0]["ending"], "limit");
}

/// `script` gives the command a terminal, and types what it is piped.
#[cfg(target_os = "linux")]
#[test]
fn at_a_terminal_tab_completes_and_results_stay_apart() {
    let sandbox = game("", &["deed Ann: Boardwalk"], &[]);
    if sandbox.shell("script -V").status != 0 {
        return;
    }
    let play = format!("boardjudge play --from g.json {PEOPLE} --json > result.json");
    let wait = "for try in $(seq 600); do grep -q 'Enter: throw' screen && break; sleep 0.05; done";
    let keys = r"mortg\tboa\t\rquit\ry\r";
    sandbox.shell(&format!(
        "({wait}; printf '{keys}'; sleep 1) | TERM=xterm script -qfc '{play}' screen"
    ));
    let result: Value = sandbox.read("result.json").parse().unwrap();
    assert_eq!(result["position"]["players"]["Ann"]["cash"], 1700, "{}", sandbox.read("screen"));
}

#[cfg(target_os = "linux")]
#[test]
fn at_a_terminal_ctrl_c_clears_the_line_and_asks_before_a_game_is_lost() {
    let sandbox = game("", &["deed Ann: Boardwalk"], &[]);
    if sandbox.shell("script -V").status != 0 {
        return;
    }
    // Between two prompts Ctrl-C would be a signal, so each key waits for its prompt.
    let keys = [
        ("Enter: throw", r"quit\003"),
        ("quit", r"mortgage Boardwalk\r"),
        ("1700) .Enter", r"\004"),
        ("Go ahead", r"lift Boardwalk\rsave kept.json\r"),
        ("is saved", r"\004"),
    ];
    let wait = |text| {
        format!("for try in $(seq 600); do grep -q '{text}' screen && break; sleep 0.05; done")
    };
    let typist =
        keys.map(|(text, keys)| format!("{}; sleep 0.1; printf '{keys}'", wait(text))).join("; ");
    let play = format!("boardjudge play --from g.json {PEOPLE}");
    sandbox.shell(&format!(
        "({typist}; {}) | TERM=xterm script -qfc '{play}' screen",
        wait("adjourned")
    ));
    let screen = sandbox.read("screen");
    assert!(screen.contains("would be lost") && screen.contains("Type `y` or `n`"), "{screen}");
    assert_eq!(sandbox.json("show kept.json")["position"]["players"]["Ann"]["cash"], 1700);
}
