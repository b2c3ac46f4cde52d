//! What a file may replace, who may read it, and how it reaches the disk.

use std::fs::{self, Permissions};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::process::Child;

use crate::Desk;
use crate::safety::{files, start};

/// Runs a line that must refuse to replace this file.
#[track_caller]
fn assert_kept(desk: &Desk, name: &str, line: &str) {
    let path = desk.0.path().join(name);
    let old = fs::read(&path).unwrap();
    let ran = desk.run(line);
    assert!(ran.status == 2 && ran.err.contains(name), "{line}: {} {}", ran.status, ran.err);
    assert!(fs::read(&path).unwrap() == old, "{line}");
}

fn mode(desk: &Desk, name: &str) -> u32 {
    desk.0.path().join(name).metadata().unwrap().mode() & 0o777
}

fn set_mode(desk: &Desk, name: &str, mode: u32) {
    fs::set_permissions(desk.0.path().join(name), Permissions::from_mode(mode)).unwrap();
}

#[test]
fn a_copy_with_secrets_is_no_more_open_than_its_source() {
    let desk = Desk::new();
    desk.ok("new g.json \n orders g.json -e 'A Par - Bur'");
    set_mode(&desk, "g.json", 0o600);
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
        let ran = desk.shell(&format!("umask 022; boardjudge {line}"));
        assert_eq!((ran.status, mode(&desk, name)), (0, expected), "{line}: {}", ran.err);
    }
}

#[test]
fn a_change_in_place_keeps_the_mode_and_the_group() {
    let desk = Desk::new();
    desk.ok("new g.json");
    let path = desk.0.path().join("g.json");
    let own_group = path.metadata().unwrap().gid();
    // Root may choose any group, and other users one of their own.
    let groups = desk.shell("id -G").out + " 4321";
    let mut others = groups.split_whitespace().flat_map(str::parse).filter(|&it| it != own_group);
    let group = others.find(|&it| chown(&path, None, Some(it)).is_ok()).unwrap_or(own_group);
    set_mode(&desk, "g.json", 0o660);
    for line in ["next g.json --force", "play --from g.json --agent random --max-turns 1 -o g.json"]
    {
        desk.ok(line);
        assert_eq!((mode(&desk, "g.json"), path.metadata().unwrap().gid()), (0o660, group));
    }
}

#[test]
fn play_replaces_only_a_game_that_it_can_play_again() {
    let desk = Desk::new();
    let bots = "play --variant rps --agent random --max-years 1 --seed 1 --out";
    desk.ok(&format!("{bots} bots.json \n {bots} bots.json"));

    let person = "play --variant monopoly-us --agent human --agent greedy --seed 1 --out";
    desk.ok(&format!("{person} adjourned.json"));
    assert_kept(&desk, "adjourned.json", &format!("{person} adjourned.json"));
    assert!(desk.run(&format!("{person} adjourned.json")).err.contains("--from adjourned.json"));

    desk.ok("new club.json \n play --from club.json --agent random --max-turns 1 --out club.json");
    desk.ok("edit bots.json 'clear units'");
    for name in ["adjourned.json", "club.json", "bots.json"] {
        assert_kept(&desk, name, &format!("{bots} {name}"));
    }
}

/// Starts a game of a person, and gives orders for one phase. It returns at the next question.
fn play_one_phase(desk: &Desk) -> Child {
    desk.ok("new g.json");
    let mut game =
        start(desk, "play --from g.json --agent FRANCE=human --agent greedy --seed 1 --out g.json");
    game.stdin.as_mut().unwrap().write_all(b"A Par - Bur\n\n").unwrap();
    let mut prompts = BufReader::new(game.stderr.as_mut().unwrap()).lines().map(Result::unwrap);
    assert!(prompts.any(|line| line.starts_with("Now") && line.contains("Fall 1901")));
    game
}

#[test]
fn a_persons_game_is_saved_as_it_goes() {
    let desk = Desk::new();
    let mut game = play_one_phase(&desk);
    game.kill().and_then(|()| game.wait()).unwrap();
    assert!(desk.ok("show g.json --phase S1901M").contains("A PAR - BUR"));
}

#[test]
fn a_programs_game_is_saved_as_it_goes() {
    let desk = Desk::new();
    desk.write("bot.sh", "read -r a; echo; read -r a; kill -KILL $PPID");
    desk.shell(
        "boardjudge play --variant rps --agent 'cmd:sh bot.sh' --agent random -o g.json; true",
    );
    assert_eq!(desk.json("show g.json")["status"]["steps"], 1);
}

#[test]
fn play_keeps_both_its_game_and_what_another_command_wrote_meanwhile() {
    let desk = Desk::new();
    let mut game = play_one_phase(&desk);
    desk.ok("end g.json --last-year 1950");
    game.stdin.take().unwrap().write_all(b"A Mar - Spa\n\n").unwrap();
    let ended = game.wait_with_output().unwrap();
    assert_eq!(ended.status.code(), Some(2));
    assert!(String::from_utf8(ended.stderr).unwrap().contains("the game is in g.played.json"));
    assert_eq!(desk.json("show g.json")["status"]["limit"], 1950);
    assert!(desk.ok("show g.played.json --phase F1901M").contains("A MAR - SPA"));
}

#[test]
fn an_output_replaces_only_an_earlier_one_of_its_kind() {
    let desk = Desk::new();
    desk.ok("new g.json --variant rps \n next g.json --force");
    desk.write("sheet.txt", "");
    for (line, extension) in [
        ("export g.json -o", "md"),
        ("export g.json -o", "csv"),
        ("export g.json -o", "json"),
        ("render g.json -o", "svg"),
        ("render g.json --width 100 -o", "png"),
        ("adjudicate sheet.txt --variant rps -o", "svg"),
        ("view g.json -o", "html"),
        ("tournament --from g.json --agent random --games 1 --max-years 1 --csv", "csv"),
    ] {
        let name = format!("out.{extension}");
        let line = format!("{line} {name}");
        desk.write(&name, "# My notes\n\nOf many years.\n");
        assert_kept(&desk, &name, &line);
        desk.write(&name, &desk.read("g.json"));
        assert_kept(&desk, &name, &line);

        fs::remove_file(desk.0.path().join(&name)).unwrap();
        desk.ok(&format!("{line} \n {line}"));
    }
}

#[test]
fn an_output_that_somebody_has_worked_on_is_kept() {
    let desk = Desk::new();
    desk.ok("new g.json --variant rps \n export g.json -o r.md \n render --variant rps -o map.svg");
    desk.write("r.md", &(desk.read("r.md") + "\nMy own thoughts on the game.\n"));
    assert_kept(&desk, "r.md", "export g.json -o r.md");
    desk.write("map.svg", &desk.read("map.svg").replace("Freetown", "Free Town"));
    assert_kept(&desk, "map.svg", "render --variant rps -o map.svg");
}

#[test]
fn a_tournament_that_fails_leaves_its_files_alone() {
    let desk = Desk::new();
    desk.ok("new g.json --variant rps");
    let tournament = "tournament --from g.json --games 2 --max-years 1";
    assert_kept(&desk, "g.json", &format!("{tournament} --agent random --csv g.json"));
    desk.ok(&format!("{tournament} --agent random --csv list.csv"));
    let list = desk.read("list.csv");
    let ran = desk.run(&format!("{tournament} --agent cmd:no-such-program --csv list.csv"));
    assert_eq!((ran.status, desk.read("list.csv")), (2, list));
}

#[test]
fn a_tournaments_folder_is_refused_to_an_agent_that_has_changed() {
    let desk = Desk::new();
    let line =
        "tournament --variant rps --agent 'cmd:sh bot.sh' --agent random --max-years 1 -o league";
    let scripts = [("bot.sh", ". ./brain.sh"), ("brain.sh", "while read -r a; do echo; done")];
    for (name, text) in scripts {
        desk.write(name, text);
    }
    desk.ok(&format!("{line} --games 1 \n {line} --games 2"));
    for (name, text) in scripts {
        desk.write(name, &format!("{text}\nexit"));
        let ran = desk.run(&format!("{line} --games 2"));
        assert!(ran.status == 2 && ran.err.contains(&format!("{name} has changed")), "{}", ran.err);
        desk.write(name, text);
    }
    desk.ok(&format!("{line} --games 3"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_command_that_has_saved_its_change_succeeds_even_if_it_cannot_print() {
    let desk = Desk::new();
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
        let old = fs::read(desk.0.path().join("g.json")).ok();
        let ran = desk.shell(&format!("boardjudge {line} >/dev/full"));
        assert!(ran.status == 0 && ran.err.contains("the change is saved"), "{line}: {}", ran.err);
        assert!(old != Some(desk.read("g.json").into()), "{line}");
    }
    assert_eq!(desk.shell("boardjudge undo g.json >/dev/full 2>/dev/full").status, 0);
    assert_eq!(desk.shell("boardjudge show g.json >/dev/full").status, 2);
}

/// Builds `shim.so`, which takes the place of some of the C library's functions when it is preloaded.
#[cfg(target_os = "linux")]
fn build_shim(desk: &Desk, code: &str) {
    desk.write("shim.c", code);
    let ran = desk.shell("cc -shared -fPIC -o shim.so shim.c && rm shim.c");
    assert_eq!(ran.status, 0, "{}", ran.err);
}

#[cfg(target_os = "linux")]
#[test]
fn writers_take_turns_where_the_file_system_has_no_locks() {
    for error in ["ENOLCK", "ENOSYS", "EOPNOTSUPP"] {
        let desk = Desk::new();
        let flock = format!("int flock(int file, int how) {{ errno = {error}; return -1; }}");
        build_shim(&desk, &format!("#include <errno.h>\n{flock}"));
        let ran = desk.shell(
            "export LD_PRELOAD=$PWD/shim.so; boardjudge new g.json &&
             for unit in Vie Lon Par Ber Ven Mos Con; do boardjudge orders g.json -e \"$unit H\" & done; wait",
        );
        assert_eq!(ran.err, "");
        assert_eq!(desk.json("show g.json")["status"]["missing"], serde_json::json!([]));
        assert_eq!(files(&desk).len(), 2);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_file_is_synced_before_it_is_in_place_and_the_folder_after() {
    let desk = Desk::new();
    build_shim(
        &desk,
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
    let ran = desk.shell("LD_PRELOAD=$PWD/shim.so boardjudge new g.json");
    assert_eq!(ran.err, "file before\nfolder after\n");
}
