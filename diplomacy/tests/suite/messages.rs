//! Whole messages, as players and programs write them.

use boardjudge_diplomacy::{Game, Sheet, Variant};

const WINTER: &str = "W1901A\nUnits: France: A Spa, F Por, A Bel
    Centres: France: Par, Mar, Bre, Spa, Por";
const BOTH: &str = "A PAR - BUR, A MAR - SPA";

/// The orders that France's message leaves on file, and after each `!` the start of a line that is refused.
fn taken(position: &str, text: &str) -> String {
    let variant = Variant::classical();
    let start = Sheet::read(&variant, position).unwrap().position().clone();
    let mut game = Game::starting_from(&variant, start);
    let france = variant.power("France").unwrap();
    let receipt = match game.submit(france, text) {
        Ok(receipt) => receipt,
        Err(error) => return format!("refused: {error}"),
    };
    let orders = game.pending_orders(france).into_iter().map(|it| variant.map().write_order(it));
    let faults = receipt.faults.iter().map(|fault| format!(" !{}", fault.diagnostic.span.line));
    orders.collect::<Vec<_>>().join(", ") + &faults.collect::<String>()
}

/// Reports all the texts that give something else, and not only the first.
#[track_caller]
fn check_in(position: &str, expected: &str, texts: &[&str]) {
    let results = texts.iter().map(|text| (text, taken(position, text)));
    let wrong: Vec<_> = results.filter(|(_, result)| result != expected).collect();
    assert!(wrong.is_empty(), "expected {expected:?}: {wrong:#?}");
}

#[track_caller]
fn check(expected: &str, texts: &[&str]) {
    check_in("", expected, texts);
}

#[test]
fn greetings_prose_and_signatures_are_passed_over_quietly() {
    check(
        BOTH,
        &[
            "Hi Sam,\n\nSorry I did not write earlier\nA Par - Bur\nA Mar - Spa\n\nCheers,\nPat\nParis",
            "Hi Sam, A Par - Bur and A Mar - Spa. Thanks!",
            "Hello! Sorry for the delay. A Par - Bur. A Mar - Spa. Sorry again.",
            "My orders are A Par - Bur, A Mar - Spa",
            "Here are my orders for Spring 1901: A Par - Bur; A Mar - Spa",
            "If you have any questions, let me know.\nA Par - Bur\nA Mar - Spa",
            "If you have any questions please\nlet me know.\nA Par - Bur\nA Mar - Spa",
            "A war is coming.\nParis is lovely in the spring.\nA Par - Bur\nA Mar - Spa\nGood luck in Fall 1901!",
            "A Par - Bur\nA Mar - Spa\n-- \nPat Doe | Paris, France | +33 1 23 45\nhttps://example.org/pat",
            "A Par - Bur\nA Mar - Spa\nPlease ignore my previous orders.\nThese are my final orders",
            "A Par - Bur\n\nRegards\nPat\n\nPS: A Mar - Spa",
            "A Par - Bur\nA Mar - Spa\n\nSent from my phone\nThe deadline for Fall 1901 orders is Friday?",
            "France:\nFrom: Pat\nDate: Friday\nSubject: orders\n\nA Par - Bur\nA Mar - Spa",
            "Thanks, Germany!\nA Par - Bur\nA Mar - Spa",
            "Frank here.\nA Par - Bur, thanks\nA Mar - Spa (to take it in the fall)",
        ],
    );
}

#[test]
fn a_quotation_never_gives_an_order() {
    let own = "A Par - Bur\nA Mar - Spa";
    for quotation in [
        "> F Bre - Eng\n>> Fall 1900",
        "On Friday, Pat wrote:\nF Bre - Eng",
        "On Fri, 3 May 2024 at 10:42, Pat Doe <pat@example.org>\nwrote:\n\nF Bre - Eng",
        "Am 03.05.2024 um 10:42 schrieb Pat Doe:\nF Bre - Eng",
        "-----Original Message-----\nWinter 1900\nF Bre - Eng",
        "---------- Forwarded message ---------\nF Bre - Eng",
        "________________________________\nFrom: Pat\nSent: Friday\nSubject: F1900 orders\n\nF Bre - Eng",
        "From: Pat\nDate: Friday\nTo: Sam\n\nF Bre - Eng",
        "[quote=\"Pat\"]F Bre - Eng[quote]x[/quote]\nF Bre - Pic[/quote]",
        "<blockquote>F Bre - Eng</blockquote>",
        "~~F Bre - Eng~~",
        "[s]F Bre - Eng[/s]",
        ">>> As you said\nF Bre - Eng",
    ] {
        check(BOTH, &[&format!("{own}\n\n{quotation}")]);
    }
    check(
        BOTH,
        &[
            &format!("On Friday, Pat wrote:\n> F Bre - Eng\n\n{own}"),
            &format!("Pat wrote:\n[quote]F Bre - Eng[/quote]{own}"),
            "> A Par - Pic\nA Par - Bur\n> A Mar H\nA Mar - Spa",
        ],
    );
    check(" !1", &["> A Par - Bur", "No changes.\n\nOn Friday, Pat wrote:\nA Par - Bur"]);
}

#[test]
fn press_gives_no_order() {
    check(
        BOTH,
        &[
            "signon Fotter secret\npress to G\nOrders\nF Bre - Eng\nendpress\nA Par - Bur\nA Mar - Spa\nsignoff",
            "A Par - Bur\nA Mar - Spa\n\nPRESS\nParis to Picardy: we stay friends.\nWhy not A Mun - Ruh?",
            "Press: Paris to Gascony, with love\nA Par - Bur\nA Mar - Spa",
        ],
    );
    check("A PAR - BUR !3", &["A Par - Bur\nPress to England:\nF Bre - Eng"]);
}

#[test]
fn markup_and_chat_prefixes_are_no_part_of_an_order() {
    check(
        BOTH,
        &[
            "[b]France[/b]\n[list][*][color=red]A Par - Bur[/color][*]A Mar - Spa[/list]",
            "<p><b>France</b></p><ul><li>A Par -> Bur</li><li>A Mar - Spa</li></ul>",
            "[10:42 PM] pat: par-bur, mar-spa",
            "3/4/26, 10:42 - Pat Doe: par-bur\n3/4/26, 10:43 - Pat Doe: mar-spa",
            "pat — Today at 10:42 PM\n@GM par-bur mar-spa",
            "10:42 <pat> par-bur / mar-spa",
            "pat: par-bur & mar-spa",
            ".order\nA Par - Bur\nA Mar - Spa",
            "```A Par - Bur```\n<A Mar - Spa>",
            "[A Par - Bur]  [A Mar - Spa]",
            "[\"A PAR - BUR\", \"A MAR - SPA\"]",
            "A Par-Bur A Mar-Spa",
        ],
    );
}

#[test]
fn a_spreadsheet_has_the_power_in_any_column() {
    check(
        BOTH,
        &[
            "Power,Order\nFrance,A Par - Bur\nFrance,A Mar - Spa",
            "A Par - Bur\tFrance\nA Mar - Spa\tFrance",
            "Phase;Power;Unit;Action;Target\nS1901M;France;A Par;move;Bur\nS1901M;France;A Mar;move;Spa",
            "\"Pat\",\"France\",\"A Par - Bur\",\"ok\"\n\"Pat\",\"France\",\"A Mar - Spa\",\"\"",
            "| Unit | Power | Order |\n|---|---|---|\n| A Par | France | - Bur |\n| A Mar | France | - Spa |",
            "2026-03-04 10:42:11,Pat,France,A Par - Bur,A Mar - Spa",
            "| Unit | Order |\n| A Par | A Par - Bur |\n| A Mar | A Mar - Spa |",
        ],
    );
    assert!(taken("", "F1901M,France,A Par - Bur").starts_with("refused"));
}

#[test]
fn an_order_may_be_wrapped_anywhere() {
    let line = "A Marseilles Supports A Paris - Burgundy, F Brest - Mid-Atlantic Ocean, A Paris - Burgundy.";
    for (space, _) in line.match_indices(' ') {
        let text = format!("{}\n{}", &line[..space], &line[space + 1..]);
        check("A MAR S A PAR - BUR, F BRE - MAO, A PAR - BUR", &[&text]);
    }
}

#[test]
fn two_whole_orders_are_never_joined() {
    for separator in ["\n", ", ", " ", "  "] {
        let text = format!("F Ank - Con{separator}A Con - Bul\nA Smy S A Con\nRussia: F Sev - Bla");
        let report =
            Sheet::read(&Variant::classical(), &format!("Turkey: {text}")).unwrap().judge();
        let expected = [
            "F ANK - CON: succeeds",
            "A CON - BUL: succeeds",
            "A SMY S A CON: invalid",
            "F SEV - BLA: succeeds",
        ];
        assert_eq!(crate::outcomes(&report)[..4], expected, "{text}");
    }
}

#[test]
fn only_a_models_last_list_counts() {
    check(
        BOTH,
        &[
            "<think>\nF Bre - Eng\n{\"orders\": [\"F Bre - Pic\"]}\n</think>\nA Par - Bur\nA Mar - Spa",
            "F Bre - Eng could work.\nF Bre - Pic\n</think>A Par - Bur\nA Mar - Spa",
            "F Bre - Eng\n<orders>\nA Par - Bur\nA Mar - Spa\n</orders>\nF Bre - Pic was too slow.",
            "Draft: {\"orders\": [\"F Bre - Eng\"]}\nPARSABLE OUTPUT: {{\"orders\": [\"A PAR - BUR\",\n\"A MAR \\u2192 SPA\"]}}",
            "Goals for 1902\nGermany: a threat\n- F BRE - ENG\n\n{'orders': ['A PAR - BUR', 'A MAR - SPA']}",
            "**Reasoning:**\n**Germany:**\n- A PAR - PIC\n\n**Orders:**\n1. **A PAR - BUR**\n2. **A MAR - SPA**",
            "- F BRE - ENG\nThat is too bold.\n### Final orders\n- A PAR - BUR\n- A MAR - SPA",
            "A Par - Bur\nReasoning: it blocks Munich\nA Mar - Spa\nReasoning: a centre",
        ],
    );
}

#[test]
fn a_revision_further_down_replaces_the_order_above() {
    check(
        "A MAR - SPA, A PAR - BUR",
        &[
            "A Par - Pic\nA Mar - Spa\n\nCorrection: A Par - Bur",
            "A Par - Pic\nA Mar - Spa\nActually, make that A Par - Bur",
            "A Par - Pic, A Mar - Spa. No wait, A Par - Bur",
            "A Par - Pic\nA Mar - Spa\nA Par - Bur instead",
            "A Par - Pic\nA Mar - Spa\nChange A Par - Pic to A Par - Bur",
            "A Par - Pic\nA Mar - Spa\nOn second thought I prefer the east.\nA Par - Bur",
            "A Par - Pic\nA Mar H\n\nEDIT: revised orders\nA Mar - Spa\nA Par - Bur",
            "F Bre - Eng\nIgnore the above, use these:\nA Mar - Spa\nA Par - Bur",
            "F Bre - Eng\nA Mar - Spa\nA Par - Bur\nCancel F Bre - Eng",
            "F Bre - Eng\nActually, cancel the Brest move.\nA Mar - Spa\nA Par - Bur",
            "F Bre - Eng\n^ do NOT use these\n\nA Mar - Spa\nA Par - Bur",
            "F Bre - Eng\nRevised orders (these replace all of the above):\nA Mar - Spa\nA Par - Bur",
            "A Par - Pic\nA Mar - Spa\nEDIT: A Par - Bur, not Pic",
            "[10:42] pat: par-pic, mar-spa\n[10:50] pat: par-bur",
        ],
    );
    check(
        "A PAR - PIC !2",
        &[
            "A Par - Pic\nA Par - Bur",
            "A Par - Pic\nActually, make that Burgundy",
            "A Par - Pic\nCorrection: A Par - Mun",
            "[10:42] pat: par-pic\n[10:50] kim: par-bur",
        ],
    );
}

#[test]
fn lines_under_a_condition_or_a_rejection_are_not_taken() {
    check(
        BOTH,
        &[
            "Do NOT use these:\nA Par - Pic\nA Mar H\n\nA Par - Bur\nA Mar - Spa",
            "Old orders\nA Par - Pic\nNew orders\nA Par - Bur\nA Mar - Spa",
            "A Par - Bur\nA Mar - Spa\n\nGermany suggested:\nA Par - Pic",
            "Last turn I thought about A Par - Pic, A Mar - Gas.\nA Par - Bur\nA Mar - Spa",
        ],
    );
    check(
        "A PAR - BUR !3",
        &[
            "A Par - Bur\nIf England agrees:\nF Bre - Eng",
            "A Par - Bur\nIf England agrees\nF Bre - Eng",
            "A Par - Bur\n## If England agrees\n- F Bre - Eng",
            "A Par - Bur\n\nIf England agrees, F Bre - Eng",
            "A Par - Bur\nDo not use these!\nF Bre - Eng",
            "A Par - Bur\n\nI wonder whether F Bre - Eng is wise.",
        ],
    );
}

#[test]
fn one_bad_order_never_costs_its_neighbour() {
    check(
        &format!("{BOTH} !1"),
        &[
            "A Par - Bur, F Bre - Atlantis, A Mar - Spa",
            "F Brst - Eng, A Par - Bur, A Mar - Spa",
            "A Par - Bur. F Bre dances. A Mar - Spa.",
            "A Par-Bur  F Bre-Xyz  A Mar-Spa",
            "A Par - Bur, A Mar - Spa, F Bre - Eng if England agrees",
        ],
    );
    check("A PAR - BUR !2", &["A Par - Bur\nMar suports Par - Bur", "A Par - Bur\nBrest hols"]);
}

#[test]
fn one_line_can_speak_for_several_units() {
    check(
        "A PAR - BUR, F BRE H, A MAR H",
        &["A Par - Bur, all others hold", "A Par - Bur\nThe rest hold."],
    );
    check("F BRE H, A MAR H, A PAR H", &["All units hold"]);
    check_in(
        WINTER,
        "WAIVE, WAIVE",
        &["Waive both", "No builds", "Waive 2", "Build A Par\nActually, no builds"],
    );
    check_in(
        WINTER,
        "A PAR B, F BRE B",
        &[
            "Build A Par and F Bre",
            "par Build Army\nbre Build Fleet",
            "A Par\nBuild F Bre",
            "Builds: A Par, F Bre",
            "A Par F Bre",
            "Build Paris, F Brest",
            "Build A Bur, or else A Par\nBuild F Bre",
            "Build A Mar, F Bre\nCorrection: build A Par, F Bre",
        ],
    );
}

#[test]
fn courtesies_and_idioms_cost_no_order() {
    check(
        BOTH,
        &[
            "A Par - Bur please\nA Mar - Spa again, thanks",
            "<@123> par-bur 😈 mar-spa pls >:)",
            "Sorry these are late, and ignore my last email.\nA Par - Bur\nA Mar - Spa",
            "If it's not too late, here are my orders:\nA Par - Bur\nA Mar - Spa",
            "Sorry :(\nA Par - Bur (to block)\nA Mar - Spa (was A Mar H)",
            "A Par - Bur\nThanks,\nPat\nP.S. Forgot the other: A Mar - Spa",
            "<div>A Par -&gt; Bur<br>A Mar -&gt; Spa</div>",
            "orders = ['A PAR - BUR', 'A MAR - SPA']",
        ],
    );
}

#[test]
fn an_order_that_is_put_in_doubt_is_not_taken_and_has_a_warning() {
    check(
        "A PAR - BUR !2",
        &[
            "A Par - Bur\nF Bre - Eng?",
            "A Par - Bur\nF Bre - Eng\n(only if England agrees)",
            "A Par - Bur\nF Bre - Eng (just kidding)",
            "A Par - Bur\nF Bre - Eng (next turn)",
            "A Par - Bur\nF Bre - Eng\nScratch that last one.",
            "A Par - Bur\nKim is friendly. Brest should go to the Channel. So she says.",
            "A Par - Bur\nBrest - Picardy: the fleet is not amused.",
            "[10:42] pat: par-bur\n[10:43] kim: bre-eng",
        ],
    );
    check(
        "A PAR - BUR !3",
        &[
            "A Par - Bur\nFor the Fall:\nA Mar - Spa",
            "A Par - Bur\nWould this be legal?\nF Bre - Eng",
        ],
    );
    check("A PAR - BUR !3", &["A Par - Bur\nKim worries me.\nA Par - Pic"]);
}

#[test]
fn a_table_is_read_by_its_header() {
    check(
        "A PAR - BUR, A MAR S A PAR - BUR",
        &[
            "Power,Type,Province,Order,To,From\nFrance,A,Par,Move,Bur,\nFrance,A,Mar,Support,Bur,Par",
            "Unit\tOrder\tLast turn\nA Par\tA Par - Bur\tA Pic - Par\nA Mar\tS A Par - Bur\tF Bre - Eng",
            "Timestamp,Email,Country,Orders\n3/3/2026 10:00:00,pat@example.org,France,A Par - Pic
3/4/2026 09:00:00,pat@example.org,France,\"A Par - Bur, A Mar S A Par - Bur\"",
        ],
    );
    check(
        "A PAR - BUR, A MAR H",
        &["Unit,From,To\nArmy,Paris,Burgundy\nArmy,Marseilles,Marseilles"],
    );
    check_in(
        WINTER,
        "A PAR B",
        &["Season,Power,Action,Unit,Province\nWinter 1901,France,Build,A,Par"],
    );
}

#[test]
fn a_signature_builds_nothing() {
    check_in(
        WINTER,
        "F BRE B",
        &[
            "Build F Bre\n\nRegards,\nParis",
            "Build F Bre\n\nPat Doe\nParis",
            "Build F Bre\n--\nParis",
        ],
    );
    check_in(WINTER, "F BRE B !3", &["Build F Bre\n\nParis"]);
    check_in(WINTER, "A PAR B", &["Paris"]);
}

#[test]
fn a_title_is_found_among_other_words() {
    let phase = |title: &str| {
        let text = format!("{title}\nFrance: A Par - Bur");
        let sheet = Sheet::read(&Variant::classical(), &text);
        sheet.map(|sheet| sheet.position().phase().code()).map_err(|error| error.to_string())
    };
    for title in [
        "FALL 1903 ADJUDICATION",
        "1903 Fall",
        "Issue 44 - A03",
        "Fall '03 -- deadline for Winter is Friday",
        "Spring 2025 League\nFall 1903",
        "Hi all, thanks for being on time, here are the results for Fall 1903.",
        "F03",
        "F'03 orders",
        "[b]Autumn '03[/b]",
        "Game #7: Fall 1903",
        "Results for Fall, 1903 (Movement)",
        "Subject: my F1903 moves",
        "I am sending you my orders for Fall 1903, a little late.",
        "Otter Cup, Board 2 - Fall 1903 (deadline Friday)",
        ":: Deadline: S1904M Mon Feb 25 2002\nMovement results for Fall of 1903.  (otter.010)",
    ] {
        assert_eq!(phase(title).as_deref(), Ok("F1903M"), "{title}");
    }
    for title in [
        "Fal 1903",
        "October 1903",
        "Fall 19O3",
        "Herbst 1903 orders",
        "1903",
        "X1903M",
        "Fall orders",
        "Spring 1903 builds",
    ] {
        assert!(phase(title).is_err_and(|error| error.contains("is no phase")), "{title}");
    }
}

#[test]
fn a_message_for_another_phase_is_refused() {
    for title in ["Fall 1901", "F01", "Game 7: Spring '02", "Subject: Fall 1901", "Fall moves:"] {
        let result = taken("", &format!("{title}\nA Par - Bur"));
        assert!(result.contains("but the game is in Spring 1901"), "{title}: {result}");
    }
    check_in(
        "F1901M",
        "A PAR - BUR",
        &[
            "Subject: Re: Spring 1901 results\nA Par - Bur",
            "F01\nA Par - Bur",
            "Spring 1901 went badly.\nA Par - Bur",
        ],
    );
    check("A PAR - BUR !4", &["Spring 1901\nA Par - Bur\nFall 1901\nA Mar - Spa"]);
}

#[test]
fn a_position_in_json_has_the_spellings_of_a_sheet() {
    let variant = Variant::classical();
    let position = |json| variant.position(&serde_json::from_str(json).unwrap()).unwrap();
    assert_eq!(
        position(
            r#"{"units": {"Russia": ["Fleet St Pete (south coast)", "F Western Mediterranean Sea", "A(Mos)"]},
            "centers": {"Russia": ["Sevast"]}}"#
        ),
        position(
            r#"{"units": {"RUSSIA": ["F STP/SC", "F WES", "A MOS"]}, "centers": {"RUSSIA": ["SEV"]}}"#
        ),
    );
}
