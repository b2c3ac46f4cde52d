//! A game that the app has never heard of: the kernel's example.

#[expect(dead_code, reason = "the example's `main` is not run here")]
#[path = "../../../kernel/examples/sealed_bid.rs"]
mod sealed_bid;

use boardjudge::session::GameSupport;
use boardjudge::{App, Status};
use boardjudge_kernel::{Record, Seat};
use serde_json::{Value, json};

use self::sealed_bid::SealedBid;
use crate::Sandbox;

impl GameSupport for SealedBid {
    type Counter = ();

    fn built_ins() -> Vec<SealedBid> {
        vec![SealedBid]
    }
}

#[test]
fn a_game_that_is_registered_with_one_line_gets_every_common_command() {
    let mut app = App::default();
    app.add_game::<SealedBid>();

    let sandbox = Sandbox::new();
    let path = shlex::try_quote(sandbox.0.path().to_str().unwrap()).unwrap();
    let run = |line: &str| {
        app.run(shlex::split(&format!("boardjudge {}", line.replace('@', &path))).unwrap())
    };
    let open = |name| Record::<SealedBid>::from_json(&sandbox.read(name)).unwrap();
    let table = |name| json!(open(name).state());

    assert_eq!(run("new @/game.json --variant 'sealed bid'"), Status::Done);
    assert_eq!(run("next @/game.json"), Status::Unusable, "the die has not been thrown");
    assert_eq!(run("next @/game.json --dice 5"), Status::Done);
    assert_eq!(run("orders @/game.json -e 'P1: 4' -e 'P2: 11'"), Status::Done);
    assert_eq!(run("next @/game.json"), Status::Differences, "P2 has only ten coins");
    assert_eq!(run("orders @/game.json --as P2 -e 3"), Status::Done);
    assert_eq!(run("next @/game.json"), Status::Done);
    let bought = json!({ "round": 2, "lot": null, "coins": [6, 10], "worth": [5, 0] });
    assert_eq!(table("game.json"), bought);

    assert_eq!(run("undo @/game.json"), Status::Done);
    assert_eq!(table("game.json")["lot"], 5);
    assert_eq!(open("game.json").pending_orders(Seat::new(1)), [3]);
    assert_eq!(run("next @/game.json -e 'P2: 7'"), Status::Done);
    assert_eq!(table("game.json")["worth"], json!([0, 5]));
    assert_eq!(run("amend @/game.json -e 'P1: 8' --write"), Status::Done);
    assert_eq!(table("game.json")["coins"], json!([2, 10]));

    assert_eq!(
        run("play --from @/game.json --agent random --seed 1 --out @/end.json"),
        Status::Done
    );
    assert_eq!(table("end.json")["round"], 4);
    assert!(open("end.json").end().is_some());

    let tournament = "tournament --variant 'sealed bid' --agent random --agent random";
    assert_eq!(run(&format!("{tournament} --games 6 --out @/games")), Status::Done);
    assert_eq!(sandbox.read("games/games.csv").matches(",finished,").count(), 6);
    assert_eq!(table("games/game-000006.json")["lot"], Value::Null);

    // What the game lacks is refused, and is no panic.
    assert_eq!(run("render @/game.json -o @/game.svg"), Status::Unusable);
    assert_eq!(run("play --variant 'sealed bid' --agent greedy"), Status::Unusable);
}
