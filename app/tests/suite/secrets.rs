//! The law of secrecy: no output depends on a secret that its audience may not see.
//!
//! Each private place of a game holds a marker, or an order that tells of a plan. Two games that
//! differ only there must give the same bytes, so a leak shows in a picture or a packed page too.

use std::collections::BTreeSet;
use std::fs;
use std::io::Read;
use std::process::Command;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::read::GzDecoder;
use serde_json::{Value, json};

use crate::service::Service;
use crate::{Sandbox, run, run_in};

/// Which of two versions each part of a game has.
#[derive(Clone, Copy, Default)]
struct Secrets {
    france: usize,
    germany: usize,
    game_master: usize,
    /// France's orders that are not yet judged.
    pending: usize,
}

const ALL_OTHER: Secrets = Secrets { france: 1, germany: 1, game_master: 1, pending: 1 };

/// Every place where France has written its marker.
const FRANCES_PLACES: [&str; 7] =
    ["remark", "talk", "quote", "excuse", "message", "undone", "pending"];

fn submit(sandbox: &Sandbox, seat: &str, text: &str) {
    let ran = run_in(sandbox.0.path(), &["orders", "g.json", "-", "--as", seat], text);
    assert!(ran.status < 2, "{}", ran.err);
}

fn change_file(sandbox: &Sandbox, change: impl FnOnce(&mut Value)) {
    let mut game = sandbox.read("g.json").parse().unwrap();
    change(&mut game);
    sandbox.write("g.json", &game.to_string());
}

fn diplomacy_game(secrets: Secrets) -> String {
    let france = format!("zqfrance{}", secrets.france);
    let germany = format!("zqgermany{}", secrets.germany);
    let master = format!("zqmaster{}", secrets.game_master);
    let plan = ["Pic", "Gas"][secrets.france];
    let build = ["F Bre", "A Par"][secrets.france];
    let sandbox = Sandbox::new();
    sandbox.ok("new g.json");
    let sheet = format!(
        "A Par - Bur # {france}comment
         A Mar - Spa (so that {france}remark)
         I will stab England, {france}talk
         F Bre - Mun (as a {france}excuse)
         A Par - {plan}
         Retreats:
         A Bur - {plan}
         Builds:
         Build {build}

         > A Mar - {plan} {france}quote"
    );
    submit(&sandbox, "France", &sheet);
    let plan = ["Kie", "Ber"][secrets.germany];
    submit(&sandbox, "Germany", &format!("A Mun - Ruh\n{germany}talk\nRetreats:\nA Ruh - {plan}"));
    sandbox.ok("next g.json --force \n resign g.json Turkey");
    submit(
        &sandbox,
        "France",
        &format!("A Bur - {} (for {france}undone)", ["Bel", "Mun"][secrets.france]),
    );
    sandbox.ok("next g.json --force \n undo g.json");
    let order = ["A Bur - Pic", "A Bur - Gas"][secrets.pending];
    sandbox.ok(&format!("orders g.json --replace --as France -e '{order} (for {france}pending)'"));
    change_file(&sandbox, |game| {
        game["metadata"] = json!({ "contacts": master });
        game["steps"][1]["reason"] = format!("answered {master}reason").into();
        game["messages"] = json!([
            { "after_step": 0, "from": "FRANCE", "to": ["ITALY"], "text": format!("{france}message") },
            { "after_step": 2, "from": "GERMANY", "to": ["RUSSIA"], "text": format!("{germany}message") },
            { "after_step": 0, "from": "FRANCE", "to": [], "text": "Peace to all" },
        ]);
    });
    sandbox.read("g.json")
}

fn monopoly_game(version: usize) -> String {
    let marker = format!("zqann{version}");
    let sandbox = Sandbox::new();
    sandbox.ok("new g.json --variant monopoly-us --players Ann,Bob,Cy --seed 1");
    sandbox.ok("next g.json --dice 6+5 --dice 1+2 --dice 1+3 --dice 1+2");
    submit(&sandbox, "Ann", &format!("buy\nBob will never get it, {marker}talk"));
    sandbox.ok("next g.json");
    submit(&sandbox, "Ann", &format!("offer Cy: Baltic for {}\n{marker}pending", 300 + version));
    change_file(&sandbox, |game| {
        game["metadata"]["contacts"] = marker.clone().into();
        game["messages"] =
            json!([{ "after_step": 1, "from": "Ann", "to": ["Cy"], "text": marker }]);
    });
    sandbox.read("g.json")
}

/// The game that a page holds, unpacked. The rest of a page is the same for every game.
pub(crate) fn timeline_in(page: &str) -> String {
    let packed = page.split_once(r#"data-part="timeline">"#).unwrap().1.split_once('<').unwrap().0;
    let mut timeline = String::new();
    for line in packed.lines() {
        let bytes = BASE64_STANDARD.decode(line).unwrap();
        GzDecoder::new(&*bytes).read_to_string(&mut timeline).unwrap();
    }
    timeline
}

/// The frames of a short game, its file for an analysis, and its offline page.
fn all_that_a_page_may_ask(ask: impl Fn(&str) -> (u16, String)) -> String {
    let answer = |route: &str| {
        let (status, body) = ask(route);
        assert_eq!(status, 200, "{route}: {body:.300}");
        body
    };
    let texts = ["frames?index=0", "frames?index=4", "file?"].map(answer);
    texts.concat() + &timeline_in(&answer("offline?"))
}

/// All that the service tells the page of a game that is dropped on it.
pub(crate) fn all_about_upload(service: &Service, game: &str) -> String {
    let ask = |route: &str| service.ask(&format!("POST /ui/{route}"), game);
    ask("timeline").1 + &all_that_a_page_may_ask(ask)
}

/// All that a line prints, and any file that it writes as `out.*`.
#[track_caller]
pub(crate) fn output_of(game: &str, line: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.write("g.json", game);
    sandbox.write("other.json", game);
    sandbox.write("spy.sh", r#"while read -r line; do echo "$line" >> out.txt; echo; done"#);
    let ran = sandbox.run(line);
    assert!(ran.status < 2, "{line}: {}", ran.err);
    let mut output = ran.out + &ran.err;
    for name in ["out.json", "out.md", "out.svg", "out.png", "out.html", "out.txt"] {
        match fs::read(sandbox.0.path().join(name)) {
            Ok(_) if name == "out.html" => output += &timeline_in(&sandbox.read(name)),
            Ok(bytes) => output += &bytes.escape_ascii().to_string(),
            Err(_) => {}
        }
    }
    output
}

#[track_caller]
pub(crate) fn assert_same(games: &[String; 2], line: &str) {
    let [one, other] = games.each_ref().map(|game| output_of(game, line));
    let difference = one.lines().zip(other.lines()).find(|(one, other)| one != other);
    assert!(one == other, "{line} depends on a secret: {:.999}", format!("{difference:?}"));
}

/// Outputs that take an audience.
pub(crate) const FOR_AN_AUDIENCE: [&str; 18] = [
    "analyse g.json --effort 1 --json",
    "review g.json --effort 1 --json",
    "show g.json --brief --split 200",
    "show g.json --brief --split --phase S1901M --json",
    "show g.json",
    "show g.json --json --history --legal",
    "show g.json --history",
    "show g.json --phase S1901M",
    "show g.json --phase S1901M --json",
    "export g.json",
    "export g.json -o out.md",
    "export g.json --format csv",
    "fork g.json out.json",
    "fork g.json out.json --phase F1901M --json",
    "render g.json -o out.svg",
    "render g.json --phase S1901M",
    "render g.json --last -o out.png --width 300",
    "view g.json -o out.html",
];

pub(crate) const FOR_EVERYBODY: [&str; 25] = [
    "explain g.json",
    "explain g.json France",
    "explain g.json Bre --json",
    "explain g.json --what-if 'A Mun - Bur'",
    "explain g.json --what-if 'A Par - Pic' --json",
    "amend g.json -e 'A Mun - Bur'",
    "amend g.json -e 'A Par - Gas' --write --json",
    "fork g.json out.json --phase S1901M --orders",
    "orders g.json -e 'A Vie - Gal'",
    "orders g.json -e 'A Vie - Gal' --json",
    "undo g.json --to S1901M",
    "undo g.json --to S1901M --json",
    "edit g.json 'remove Bur'",
    "edit g.json 'remove Bur' --json",
    "resign g.json France",
    "end g.json --draw --json",
    "score g.json --json",
    "score g.json other.json --json",
    "players g.json",
    "players g.json France=Ann --json",
    "replace g.json Turkey Bob",
    "replace g.json Turkey Bob --json",
    "render g.json --chart",
    "tournament --from g.json --agent random --games 1 --max-turns 1 --json",
    "tournament --from g.json --agent 'cmd:sh spy.sh' --agent greedy --agent greedy --agent greedy \
     --agent greedy --agent greedy --agent greedy --games 1 --max-turns 1",
];

/// These publish the pending orders, and nothing else.
pub(crate) const WITH_PENDING_ORDERS: [&str; 10] = [
    "next g.json --force --brief --split 200",
    "next g.json --force",
    "next g.json --force --json",
    "show g.json --pending",
    "show g.json --pending --json",
    "export g.json --pending",
    "fork g.json out.json --orders",
    "view g.json --pending -o out.html",
    "render g.json --pending",
    "play --from g.json --agent 'ENGLAND=cmd:sh spy.sh' --agent greedy --seed 1 --max-turns 1",
];

#[test]
fn what_is_made_for_everybody_depends_on_no_secret() {
    let games = [Secrets::default(), ALL_OTHER].map(diplomacy_game);
    for line in FOR_AN_AUDIENCE.iter().chain(&FOR_EVERYBODY) {
        assert_same(&games, line);
    }
    let games = [Secrets::default(), Secrets { pending: 0, ..ALL_OTHER }].map(diplomacy_game);
    for line in WITH_PENDING_ORDERS {
        assert_same(&games, line);
    }
    // This brings back a judged phase, whose order is then public.
    assert!(!output_of(&games[0], "restore g.json --json").contains("zq"));
}

#[test]
fn every_command_that_reads_a_game_is_held_to_the_law() {
    let help = run(&["--help"], "").out;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let mut commands: BTreeSet<_> = listed.map_while(|it| it.split_whitespace().next()).collect();
    for line in FOR_AN_AUDIENCE.iter().chain(&FOR_EVERYBODY).chain(&WITH_PENDING_ORDERS) {
        commands.remove(line.split(' ').next().unwrap());
    }
    let tested_apart = ["adjudicate", "handouts", "restore", "serve"];
    let without_game_file = ["completions", "help", "new", "replay", "scenario", "variant"];
    assert_eq!(commands, tested_apart.into_iter().chain(without_game_file).collect());
}

#[test]
fn what_is_made_for_a_power_depends_on_no_other_powers_secret() {
    let games = [Secrets::default(), Secrets { germany: 0, ..ALL_OTHER }].map(diplomacy_game);
    for line in FOR_AN_AUDIENCE {
        assert_same(&games, &format!("{line} --as Germany"));
    }
    assert_same(&games, "fork g.json out.json --orders --as Germany");
    assert_same(&games, "orders g.json --as Germany -e 'A Ruh - Bel' --json");
}

#[test]
fn secrets_are_given_to_those_who_may_see_them() {
    let game = diplomacy_game(Secrets::default());
    let marker = |place| format!("zqfrance0{place}");
    // The game file has each one, so the tests above do not pass for want of secrets.
    for place in FRANCES_PLACES {
        assert!(game.contains(&marker(place)), "{place}");
    }
    for flag in ["--as France", "--private"] {
        let copy = output_of(&game, &format!("fork g.json out.json {flag}"));
        for place in FRANCES_PLACES.into_iter().filter(|&place| place != "undone") {
            assert!(copy.contains(&marker(place)), "{flag}: {place}");
        }
        assert_eq!(copy.contains("zqmaster0reason"), flag == "--private");
        assert_eq!(copy.contains("zqgermany0message"), flag == "--private");
        assert!(output_of(&game, &format!("show g.json --phase S1901M {flag}")).contains("A BUR"));
    }
    assert!(output_of(&game, "export g.json --as Italy").contains(&marker("message")));
    assert!(output_of(&game, "export g.json").contains("Peace to all"));
}

#[test]
fn the_service_shows_an_uploaded_game_as_everybody_may_see_it() {
    let games = [Secrets::default(), ALL_OTHER].map(diplomacy_game);
    let service = Service::start(&Sandbox::new(), "");
    for games in [games, [0, 1].map(monopoly_game)] {
        let [one, other] = games.map(|game| all_about_upload(&service, &game));
        assert!(one == other, "{one:.999}");
    }
}

#[test]
fn the_viewer_serves_only_its_audiences_view() {
    let served = |secrets, flags: &[&str]| {
        let sandbox = Sandbox::new();
        sandbox.write("g.json", &diplomacy_game(secrets));
        let mut command = Command::new(env!("CARGO_BIN_EXE_boardjudge"));
        command.current_dir(sandbox.0.path()).args(["view", "g.json", "--no-browser"]).args(flags);
        let viewer = Service::spawn(&mut command);
        let page = viewer.ask("GET /ui", "").1;
        let token = page.split_once(r#"data-token=""#).unwrap().1.split_once('"').unwrap().0;
        let ask = |route: &str| viewer.ask(&format!("GET /ui/own/{route}&token={token}"), "");
        timeline_in(&page) + &all_that_a_page_may_ask(ask)
    };
    assert!(served(Secrets::default(), &[]) == served(ALL_OTHER, &[]));
    let germanys = served(Secrets::default(), &["--as", "Germany"]);
    assert!(germanys == served(Secrets { germany: 0, ..ALL_OTHER }, &["--as", "Germany"]));
    assert!(germanys.contains("zqgermany0talk"));
}

#[test]
fn a_game_of_monopoly_keeps_its_secrets_too() {
    let games = [0, 1].map(monopoly_game);
    for line in [
        "show g.json --history --json",
        "show g.json --phase 'turn 1'",
        "show g.json --phase 'turn 1' --json --as Bob",
        "explain g.json Ann",
        "explain g.json --what-if decline",
        "amend g.json -e decline",
        "undo g.json",
        "export g.json --format markdown",
        "fork g.json out.json",
        "fork g.json out.json --as Bob",
        "render g.json",
        "view g.json -o out.html",
    ] {
        assert_same(&games, line);
    }
    assert!(output_of(&games[0], "fork g.json out.json --as Ann").contains("zqann0talk"));
}

#[test]
fn a_report_has_the_misorders_and_no_orders_that_were_sent_ahead() {
    let sheet =
        "A War - Gal\nF Sev - Ukr\nRetreats:\nA War - Mos\nBuilds:\nBuild F Sev\n\n> A Mos - Ukr\n";
    let sandbox = Sandbox::new();
    sandbox.ok("new g.json");
    submit(&sandbox, "Russia", sheet);
    let mut reports = vec![run(&["adjudicate", "-"], format!("Russia:\n{sheet}")).out];
    for line in ["next g.json --force", "show g.json --phase S1901M", "export g.json --format md"] {
        reports.push(sandbox.ok(line));
    }
    for report in reports {
        let refused: Vec<_> = report.lines().filter(|line| line.contains("[illegal]")).collect();
        assert!(refused.len() == 1 && refused[0].contains("F Sev - Ukr"), "{report}");
        assert!(
            report.contains("A WAR - GAL [succeeds]") && report.contains("A MOS H"),
            "{report}"
        );
    }
}

#[test]
fn only_the_game_masters_fork_foretells_the_dice() {
    let sandbox = Sandbox::new();
    sandbox.ok("new g.json --variant monopoly-us --players Ann,Bob --seed 7
         fork g.json public.json
         fork g.json again.json
         fork g.json anns.json --as Ann
         fork g.json masters.json --private");
    let [game, public, again, anns, masters] =
        ["g", "public", "again", "anns", "masters"].map(|name| {
            sandbox.ok(&format!("next {name}.json --force\n").repeat(8));
            sandbox.json(&format!("show {name}.json --history"))["status"]["history"].clone()
        });
    assert!(masters == game && public == again);
    assert!(public != game && anns != game);
}
