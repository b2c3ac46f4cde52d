//! What a file may replace, who may read it, and how it reaches the disk.

use std::fs::{self, Permissions};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::process::Child;

use crate::Sandbox;
use crate::safety::{files, start};

/// Runs a line that must refuse to replace this file.
#[track_caller]
fn assert_kept(sandbox: &Sandbox, name: &str, line: &str) {
    let path = sandbox.0.path().join(name);
    let old = fs::read(&path).unwrap();
    let ran = sandbox.run(line);
    assert!(ran.status == 2 && ran.err.contains(name), "{line}: {} {}", ran.status, ran.err);
    assert!(fs::read(&path).unwrap() == old, "{line}");
}

fn mode(sandbox: &Sandbox, name: &str) -> u32 {
    sandbox.0.path().join(name).metadata().unwrap().mode() & 0o777
}

fn set_mode(sandbox: &Sandbox, name: &str, mode: u32) {
    fs::set_permissions(sandbox.0.path().join(name), Permissions::from_mode(mode)).unwrap();
}

#[test]
fn a_copy_with_secrets_is_no_more_open_than_its_source() {
    let sandbox = Sandbox::new();
    sandbox.ok("new g.json \n orders g.json -e 'A Par - Bur'");
    set_mode(&sandbox, "g.json", 0o600);
    for (line, name, expected) in [
        ("fork g.json a.json --orders", "a.json", 0o600),
        ("fork g.json b.json --private", "b.json", 0o600),
        ("export g.json --as France -o c.json", "c.json", 0o600),
        ("export g.json --private -o d.md", "d.md", 0o600),
        ("render g.json --as France -o e.svg", "e.svg", 0o600),
        ("view g.json --private -o f.html", "f.html", 0o600),
        ("play --from g.json --agent random --max-turns 1 --out h.json", "h.json", 0o600),
        ("fork - i.json --private < g.json", "i.json", 0o600),
        // What is for everybody can be published, until it is made again with secrets.
        ("export g.json -o j.json", "j.json", 0o644),
        ("export g.json -o j.json --private", "j.json", 0o600),
    ] {
        let ran = sandbox.shell(&format!("umask 022; boardjudge {line}"));
        assert_eq!((ran.status, mode(&sandbox, name)), (0, expected), "{line}: {}", ran.err);
    }
}

#[test]
fn a_change_in_place_keeps_the_mode_and_the_group() {
    let sandbox = Sandbox::new();
    sandbox.ok("new g.json");
    let path = sandbox.0.path().join("g.json");
    let own_group = path.metadata().unwrap().gid();
    // Root may choose any group, and other users one of their own.
    let groups = sandbox.shell("id -G").out + " 4321";
    let mut others = groups.split_whitespace().flat_map(str::parse).filter(|&it| it != own_group);
    let group = others.find(|&it| chown(&path, None, Some(it)).is_ok()).unwrap_or(own_group);
    set_mode(&sandbox, "g.json", 0o660);
    for line in ["next g.json --force", "play --from g.json --agent random --max-turns 1 -o g.json"]
    {
        sandbox.ok(line);
        assert_eq!((mode(&sandbox, "g.json"), path.metadata().unwrap().gid()), (0o660, group));
    }
}

#[test]
fn play_replaces_only_a_game_that_it_can_play_again() {
    let sandbox = Sandbox::new();
    let bots = "play --variant rps --agent random --max-years 1 --seed 1 --out";
    sandbox.ok(&format!("{bots} bots.json \n {bots} bots.json"));

    let person = "play --variant monopoly-us --agent human --agent greedy --seed 1 --out";
    sandbox.ok(&format!("{person} adjourned.json"));
    assert_kept(&sandbox, "adjourned.json", &format!("{person} adjourned.json"));
    assert!(sandbox.run(&format!("{person} adjourned.json")).err.contains("--from adjourned.json"));

    sandbox
        .ok("new club.json \n play --from club.json --agent random --max-turns 1 --out club.json");
    sandbox.ok("edit bots.json 'clear units'");
    for name in ["adjourned.json", "club.json", "bots.json"] {
        assert_kept(&sandbox, name, &format!("{bots} {name}"));
    }
}

/// Starts a game of a person, and gives orders for one phase. It returns at the next question.
fn play_one_phase(sandbox: &Sandbox) -> Child {
    sandbox.ok("new g.json");
    let mut game = start(
        sandbox,
        "play --from g.json --agent FRANCE=human --agent greedy --seed 1 --out g.json",
    );
    game.stdin.as_mut().unwrap().write_all(b"A Par - Bur\n\n").unwrap();
    let mut prompts = BufReader::new(game.stderr.as_mut().unwrap()).lines().map(Result::unwrap);
    assert!(prompts.any(|line| line.starts_with("Now") && line.contains("Fall 1901")));
    game
}

#[test]
fn a_persons_game_is_saved_as_it_goes() {
    let sandbox = Sandbox::new();
    let mut game = play_one_phase(&sandbox);
    game.kill().and_then(|()| game.wait()).unwrap();
    assert!(sandbox.ok("show g.json --phase S1901M").contains("A PAR - BUR"));
}

#[test]
fn a_programs_game_is_saved_as_it_goes() {
    let sandbox = Sandbox::new();
    sandbox.write("bot.sh", "read -r a; echo; read -r a; kill -KILL $PPID");
    sandbox.shell(
        "boardjudge play --variant rps --agent 'cmd:sh bot.sh' --agent random -o g.json; true",
    );
    assert_eq!(sandbox.json("show g.json")["status"]["steps"], 1);
}

#[test]
fn play_keeps_both_its_game_and_what_another_command_wrote_meanwhile() {
    let sandbox = Sandbox::new();
    let mut game = play_one_phase(&sandbox);
    sandbox.ok("end g.json --last-year 1950");
    game.stdin.take().unwrap().write_all(b"A Mar - Spa\n\n").unwrap();
    let ended = game.wait_with_output().unwrap();
    assert_eq!(ended.status.code(), Some(2));
    assert!(String::from_utf8(ended.stderr).unwrap().contains("the game is in g.played.json"));
    assert_eq!(sandbox.json("show g.json")["status"]["limit"], 1950);
    assert!(sandbox.ok("show g.played.json --phase F1901M").contains("A MAR - SPA"));
}

#[test]
fn an_output_replaces_only_an_earlier_one_of_its_kind() {
    let sandbox = Sandbox::new();
    sandbox.ok("new g.json --variant rps \n next g.json --force");
    sandbox.write("sheet.txt", "");
    for (line, extension) in [
        ("export g.json -o", "md"),
        ("export g.json -o", "csv"),
        ("export g.json -o", "json"),
        ("render g.json -o", "svg"),
        ("render g.json --width 100 -o", "png"),
        ("adjudicate sheet.txt --variant rps -o", "svg"),
        ("view g.json -o", "html"),
        ("tournament --from g.json --agent random --games 1 --max-years 1 --csv", "csv"),
        ("tournament --from g.json --agent random --games 1 --max-years 1 --picture", "svg"),
    ] {
        let name = format!("out.{extension}");
        let line = format!("{line} {name}");
        sandbox.write(&name, "# My notes\n\nOf many years.\n");
        assert_kept(&sandbox, &name, &line);
        sandbox.write(&name, &sandbox.read("g.json"));
        assert_kept(&sandbox, &name, &line);

        fs::remove_file(sandbox.0.path().join(&name)).unwrap();
        sandbox.ok(&format!("{line} \n {line}"));
    }
}

#[test]
fn a_saved_game_without_hashes_is_replaced_too() {
    let sandbox = Sandbox::new();
    sandbox.ok("new g.json --variant rps \n export g.json -o saved.json");
    let with_hashes = sandbox.read("saved.json");
    let mut saved: serde_json::Value = with_hashes.parse().unwrap();
    saved["phases"][0]["state"].as_object_mut().unwrap().remove("zobrist_hash").unwrap();
    sandbox.write("saved.json", &format!("{saved}\n"));
    sandbox.ok("export g.json -o saved.json");
    assert_eq!(sandbox.read("saved.json"), with_hashes);
}

#[test]
fn an_output_that_somebody_has_worked_on_is_kept() {
    let sandbox = Sandbox::new();
    sandbox
        .ok("new g.json --variant rps \n export g.json -o r.md \n render --variant rps -o map.svg");
    sandbox.write("r.md", &(sandbox.read("r.md") + "\nMy own thoughts on the game.\n"));
    assert_kept(&sandbox, "r.md", "export g.json -o r.md");
    sandbox.write("map.svg", &sandbox.read("map.svg").replace("Freetown", "Free Town"));
    assert_kept(&sandbox, "map.svg", "render --variant rps -o map.svg");
}

#[test]
fn a_tournament_that_fails_leaves_its_files_alone() {
    let sandbox = Sandbox::new();
    sandbox.ok("new g.json --variant rps");
    let tournament = "tournament --from g.json --games 2 --max-years 1";
    assert_kept(&sandbox, "g.json", &format!("{tournament} --agent random --csv g.json"));
    sandbox.ok(&format!("{tournament} --agent random --csv list.csv"));
    let list = sandbox.read("list.csv");
    let ran = sandbox.run(&format!("{tournament} --agent cmd:no-such-program --csv list.csv"));
    assert_eq!((ran.status, sandbox.read("list.csv")), (2, list));
}

#[test]
fn a_tournaments_folder_is_refused_to_an_agent_that_has_changed() {
    let sandbox = Sandbox::new();
    let line =
        "tournament --variant rps --agent 'cmd:sh bot.sh' --agent random --max-years 1 -o league";
    let scripts = [("bot.sh", ". ./brain.sh"), ("brain.sh", "while read -r a; do echo; done")];
    for (name, text) in scripts {
        sandbox.write(name, text);
    }
    sandbox.ok(&format!("{line} --games 1 \n {line} --games 2"));
    for (name, text) in scripts {
        sandbox.write(name, &format!("{text}\nexit"));
        let ran = sandbox.run(&format!("{line} --games 2"));
        assert!(ran.status == 2 && ran.err.contains(&format!("{name} has changed")), "{}", ran.err);
        sandbox.write(name, text);
    }
    sandbox.ok(&format!("{line} --games 3"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_command_that_has_saved_its_change_succeeds_even_if_it_cannot_print() {
    let sandbox = Sandbox::new();
    for line in [
        "new g.json",
        "orders g.json -e 'A Par - Bur'",
        "next g.json --force",
        "amend g.json -e 'A Par - Pic' --write",
        "undo g.json",
        "restore g.json --json",
        "edit g.json 'remove Pic'",
        "resign g.json Italy",
        "play --from g.json --agent random --max-turns 1 --out g.json",
        "end g.json --draw",
    ] {
        let old = fs::read(sandbox.0.path().join("g.json")).ok();
        let ran = sandbox.shell(&format!("boardjudge {line} >/dev/full"));
        assert!(ran.status == 0 && ran.err.contains("the change is saved"), "{line}: {}", ran.err);
        assert!(old != Some(sandbox.read("g.json").into()), "{line}");
    }
    assert_eq!(sandbox.shell("boardjudge undo g.json >/dev/full 2>/dev/full").status, 0);
    assert_eq!(sandbox.shell("boardjudge show g.json >/dev/full").status, 2);
}

/// Builds `shim.so`, which takes the place of some of the C library's functions when it is preloaded.
#[cfg(target_os = "linux")]
fn build_shim(sandbox: &Sandbox, code: &str) {
    sandbox.write("shim.c", code);
    let ran = sandbox.shell("cc -shared -fPIC -o shim.so shim.c && rm shim.c");
    assert_eq!(ran.status, 0, "{}", ran.err);
}

#[cfg(target_os = "linux")]
#[test]
fn writers_take_turns_where_the_file_system_has_no_locks() {
    for error in ["ENOLCK", "ENOSYS", "EOPNOTSUPP"] {
        let sandbox = Sandbox::new();
        let flock = format!("int flock(int file, int how) {{ errno = {error}; return -1; }}");
        build_shim(&sandbox, &format!("#include <errno.h>\n{flock}"));
        let ran = sandbox.shell(
            "export LD_PRELOAD=$PWD/shim.so; boardjudge new g.json &&
             for unit in Vie Lon Par Ber Ven Mos Con; do boardjudge orders g.json -e \"$unit H\" & done; wait",
        );
        assert_eq!(ran.err, "");
        assert_eq!(sandbox.json("show g.json")["status"]["missing"], serde_json::json!([]));
        assert_eq!(files(&sandbox).len(), 2);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_file_is_synced_before_it_is_in_place_and_the_folder_after() {
    let sandbox = Sandbox::new();
    build_shim(
        &sandbox,
        r#"#include <stdio.h>
           #include <sys/stat.h>
           int fsync(int file) {
               struct stat synced, game;
               fstat(file, &synced);
               fprintf(stderr, "%s %s\n", S_ISDIR(synced.st_mode) ? "folder" : "file",
                       stat("g.json", &game) ? "before" : "after");
               return 0;
           }"#,
    );
    let ran = sandbox.shell("LD_PRELOAD=$PWD/shim.so boardjudge new g.json");
    assert_eq!(ran.err, "file before\nfolder after\n");
}
