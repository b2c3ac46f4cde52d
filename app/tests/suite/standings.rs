//! `score` over several boards. The figures are worked out from the formulas in `docs/games.md`.

use boardjudge_kernel::Rng;
use serde_json::{Value, json};

use crate::{Sandbox, run};

const RESULTS: &str = include_str!("../../../testdata/examples/results.csv");
const POWERS: [&str; 7] = ["Austria", "England", "France", "Germany", "Italy", "Russia", "Turkey"];

fn ranking_of(table: &str, system: &str) -> Value {
    let ran = run(&["score", "-", "--json", "--system", system], table);
    assert_eq!(ran.status, 0, "{}\n{table}", ran.err);
    ran.out.parse().unwrap()
}

/// As in `1 Ed 56, 2 Ann 50`.
fn places(ranking: &Value) -> String {
    let place = |it: &Value| {
        let points = (it["points"].as_f64().unwrap() * 100.0).round() / 100.0;
        format!("{} {} {points}", it["rank"], it["player"].as_str().unwrap())
    };
    ranking["standings"].as_array().unwrap().iter().map(place).collect::<Vec<_>>().join(", ")
}

const BY_C_DIPLO: &str = "1 Ed 56, 2 Ann 50, 3 Cy 30, 3 Di 30, 5 Bob 24, 6 Flo 8, 7 Zoë 2";

#[test]
fn players_are_ranked_by_their_sums_and_equal_ones_share_a_rank() {
    let ranking = ranking_of(RESULTS, "c-diplo");
    assert_eq!(places(&ranking), BY_C_DIPLO);
    assert_eq!((&ranking["boards"], &ranking["rounds"]), (&json!(2), &json!(["1", "2"])));
}

#[test]
fn each_power_has_its_best_result_or_several_that_are_level() {
    let ranking = ranking_of(RESULTS, "c-diplo");
    let text = |it: &Value, key| it[key].as_str().unwrap().to_owned();
    let best = ranking["best"].as_array().unwrap().iter();
    let best: Vec<_> = best.map(|it| text(it, "seat") + " " + &text(it, "player")).collect();
    assert_eq!(
        best.join(", "),
        "AUSTRIA Ann, ENGLAND Bob, FRANCE Ed, GERMANY Di, ITALY Cy, RUSSIA Flo, TURKEY Zoë, TURKEY Ann"
    );
}

#[test]
fn carnage_ranks_the_eliminated_by_their_years() {
    assert_eq!(
        places(&ranking_of(RESULTS, "carnage")),
        "1 Ed 10516, 2 Cy 10014, 3 Ann 10010, 4 Di 9514, 5 Bob 8008, 6 Flo 6006, 7 Zoë 2000"
    );
}

#[test]
fn a_solo_comes_from_the_centres_and_a_draw_may_leave_survivors_out() {
    let table = "board,Austria,England,France,Germany,Italy,Russia,Turkey,draw
                 1,Ann 18,Bob 16,Cy 0,Di 0,Ed 0,Flo 0,Gus 0,
                 2,Ann 1,Bob 12,Cy 11,Di 10,Ed 0,Flo 0,Gus 0,Bob and France";
    let places = places(&ranking_of(table, "draw-size"));
    assert_eq!(places, "1 Ann 100, 2 Bob 50, 2 Cy 50, 4 Di 0, 4 Ed 0, 4 Flo 0, 4 Gus 0");
}

#[test]
fn other_layouts_give_the_same_standings() {
    let layouts = [
        // As a European spreadsheet saves it, with merged cells, sums and notes.
        "\u{feff}sep=;\r\nClub night;;;;;\r\n;;;;;\r\nRd;Table;Name;Country;SCs;Notes\r\n\
         R1;1;Ann;A;10,0;\"late;\r\nagain\"\r\n;;Bob;Eng;8;\r\n;; Cy ;FRANCE;6;\r\n;;Di;G;4;\r\n\
         ;;Ed;I;4;\r\n;;Flo;R;2;\r\n;;Zoë;T;0;\r\nTotal;;;;34;\r\n\r\n\
         R2;1;ZOE;A;0;\r\n;;flo;E;4;\r\n;;Ed;F;12;\r\n;;Di;G;10;\r\n;;Cy;I;8;\r\n;;Bob;R;0;\r\n\
         ;;Ann;T;0;\r\n",
        // A row for each board.
        "Round\tAustria\tSCs\tEngland\tSCs\tFrance\tSCs\tGermany\tSCs\tItaly\tSCs\tRussia\tSCs\tTurkey\tSCs\n\
         1\tAnn\t10\tBob\t8\tCy\t6\tDi\t4\tEd\t4\tFlo\t2\tZoë\t0\n\
         2\tZoë\t0\tFlo\t4\tEd\t12\tDi\t10\tCy\t8\tBob\t0\tAnn\t0",
        // A block for each board, under its title.
        "Round 1 - Board 1\nPower,Player,Dots\nAustria,Ann,10\nEngland,Bob,8\nFrance,Cy,6\n\
         Germany,Di,4\nItaly,Ed,4\nRussia,Flo,2\nTurkey,Zoë,0\n\n\
         Round 2 - Board 1\nPower,Player,Dots\nAustria,Zoë,0\nEngland,Flo,4\nFrance,Ed,12\n\
         Germany,Di,10\nItaly,Cy,8\nRussia,Bob,0\nTurkey,Ann,0\n",
    ];
    for table in layouts {
        let ranking = ranking_of(table, "c-diplo");
        assert_eq!(places(&ranking), BY_C_DIPLO, "{table}");
        assert_eq!(ranking["rounds"], json!(["1", "2"]), "{table}");
    }
}

#[test]
fn a_fault_in_a_table_is_named_with_its_row() {
    let sandbox = Sandbox::new();
    for (old, new, message) in [
        ("France,6", "France,six", "row 4: \"six\" is no number of centres"),
        ("France,6", "France,6.5", "row 4: \"6.5\" is no number"),
        ("France,6", "France,-6", "row 4: \"-6\" is no number"),
        ("France,6", "France,", "row 4: France has no number of centres"),
        ("France,6", "France,7", "rows 2 to 8 (round 1, board 1): the powers have 35 centres"),
        ("France,6", "Spain,6", "row 4: no power is called \"Spain\""),
        ("France,6", "England,6", "row 4: England is on this board already, in row 3"),
        ("1,1,Cy,France,6,\n", "", "rows 2 to 7 (round 1, board 1): the board lacks France"),
        ("1,1,Cy", "\n\n1,1,", "row 6: France has no player"),
        ("1,1,Cy", "1,1,Ann", "row 4: Ann plays both AUSTRIA and FRANCE"),
        ("France,6,", "France,6,1903", "row 4: France was eliminated in 1903, and yet has 6"),
        ("France,6,", "France,6,,extra", "row 4: \"extra\" is past the last column"),
        ("0,1905", "0,\"1905", "row 8: a quotation mark is opened, and never closed"),
        (",centres,", ",points,", "row 1: the header has no column `centres`"),
        ("0,1904", "0,", "row 9: Austria has no year of elimination"),
    ] {
        sandbox.write("r.csv", &RESULTS.replacen(old, new, 1));
        let ran = sandbox.run("score r.csv --system carnage");
        assert!(ran.status == 2 && ran.err.contains(message), "{new}: {}", ran.err);
    }
}

#[test]
fn a_name_in_a_table_cannot_disturb_the_terminal() {
    let ran = run(&["score", "-"], RESULTS.replace("Ann", "A\u{1b}[2J\u{202e}nn"));
    assert!(ran.status == 0 && ran.out.contains("A[2Jnn"), "{}{}", ran.out, ran.err);
    assert!(!ran.out.contains(['\u{1b}', '\u{202e}']));
}

#[test]
fn each_players_points_are_the_sum_of_the_formula_however_the_rows_are_shuffled() {
    for seed in 0..20 {
        let mut rng = Rng::seeded(seed);
        let mut rows = Vec::new();
        let mut totals = [0.0; 14];
        for round in 1..=3 {
            let mut players: Vec<_> = (0..14).collect();
            rng.shuffle(&mut players);
            for (board, players) in players.chunks(7).enumerate() {
                let mut centres = [0; 7];
                for _ in 0..17 {
                    centres[rng.below(7)] += 1;
                }
                let squares: i32 = centres.iter().map(|own| own * own).sum();
                for ((&player, own), power) in players.iter().zip(centres).zip(POWERS) {
                    totals[player] += f64::from(100 * own * own) / f64::from(squares);
                    rows.push(format!("{power},{own},P{player},{board},{round}"));
                }
            }
        }
        rng.shuffle(&mut rows);
        let table = format!("power,centers,player,board,round\n{}", rows.join("\n"));
        let ranking = ranking_of(&table, "sum-of-squares");
        let standings = ranking["standings"].as_array().unwrap();
        assert_eq!(standings.len(), 14);
        for line in standings {
            let player: usize = line["player"].as_str().unwrap()[1..].parse().unwrap();
            let ahead = totals.iter().filter(|&&other| other > totals[player] + 1e-6).count();
            assert!((line["points"].as_f64().unwrap() - totals[player]).abs() < 1e-9, "{seed}");
            assert_eq!(line["rank"], ahead + 1, "{seed}");
        }
    }
}

fn two_games() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok("new a.json --variant 'France vs Austria' --players Austria=Ann,France=Bob \
                --scoring 'Draw Size'
         new b.json --variant 'France vs Austria' --players Austria=Bob,France=Ann
         end a.json --concede France
         resign b.json France
         replace b.json France Cy");
    sandbox
}

#[test]
fn games_are_ranked_by_the_system_that_they_name() {
    let sandbox = two_games();
    let ranking = sandbox.json("score a.json b.json");
    assert_eq!(ranking["system"], "draw-size");
    assert_eq!(places(&ranking), "1 Bob 150, 2 Cy 50, 3 Ann 0");
    let text = sandbox.ok("score a.json b.json");
    assert!(
        text.contains("In b.json, the game goes on") && text.contains("counts for Cy"),
        "{text}"
    );

    sandbox.ok("new c.json --scoring carnage");
    assert!(sandbox.run("score a.json c.json").err.contains("and c.json by carnage"));
    assert!(sandbox.ok("score a.json c.json --system tribute").contains("FRANCE of c.json"));
    assert!(sandbox.run("score a.json ./a.json").err.contains("given twice"));
}

#[test]
fn one_game_is_scored_by_its_own_system_or_else_by_all() {
    let sandbox = two_games();
    sandbox.ok("fork a.json public.json");
    let columns = |line| sandbox.json(line)["scores"].as_object().unwrap().len();
    assert_eq!(sandbox.json("score public.json")["scores"]["draw-size"]["FRANCE"], 100.0);
    assert_eq!(columns("score a.json"), 2);
    assert_eq!(columns("score b.json"), 7);
    assert_eq!(sandbox.run("new x.json --scoring fairest").status, 2);
    let ran = sandbox.run("new x.json --variant monopoly-us --scoring carnage");
    assert!(ran.err.contains("Monopoly has no scoring systems"), "{}", ran.err);
}

#[test]
fn monopoly_is_ranked_by_net_worth_and_never_beside_diplomacy() {
    let sandbox = two_games();
    sandbox.ok("new m.json --variant monopoly-us --players Ann,Bob
         new n.json --variant monopoly-us --players Bob,Cy");
    assert_eq!(places(&sandbox.json("score m.json n.json")), "1 Bob 3000, 2 Ann 1500, 2 Cy 1500");
    assert!(sandbox.run("score a.json m.json").err.contains("m.json is Monopoly"));
}

#[test]
fn a_board_on_which_centres_are_left_over_is_noted() {
    assert_eq!(ranking_of(RESULTS, "tribute")["notes"], json!([]));
    let notes =
        ranking_of(&RESULTS.replace("France,6", "France,5"), "tribute")["notes"].to_string();
    assert!(notes.contains("(round 1, board 1): only 33 of the 34 centres"), "{notes}");
}
