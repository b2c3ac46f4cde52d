//! Orders as people write them, beyond those in `testdata/datc/order-spellings.ron`.

use boardjudge_diplomacy::{
    Diagnostic, DiagnosticKind, Map, OrderGenerator, Position, Rng, Sheet, Variant,
};
use proptest::prelude::*;

use crate::boards::{choose, crowd};
use crate::{seeded, twenty_twenty};

const MOVEMENT: &str = "Units
    France: A Par, A Mar, A Gas, F Bre, F MAO, F Spa/sc, F Tys
    Germany: A Mun, A Tyr";
const WINTER: &str = "W1901A\nUnits: Russia: A Ukr\nCentres: Russia: Mos StP War Sev";

fn position(sheet: &str) -> Position {
    Sheet::read(&Variant::classical(), sheet).unwrap().position().clone()
}

fn read(sheet: &str, text: &str) -> Result<String, Diagnostic> {
    let variant = Variant::classical();
    let position = position(sheet);
    let power = variant.power(if sheet == WINTER { "Russia" } else { "France" }).unwrap();
    variant.read_order(&position, power, text).map(|order| variant.map().write_order(order))
}

#[track_caller]
fn check(sheet: &str, expected: Result<&str, DiagnosticKind>, texts: &[&str]) {
    for text in texts {
        assert_eq!(
            read(sheet, text).as_deref().map_err(|diagnostic| diagnostic.kind),
            expected,
            "{text}"
        );
    }
}

#[test]
fn a_move_can_be_worded_in_many_ways() {
    let texts = [
        "Par Bur",
        "A Par => Bur",
        "A Par attacks Burg",
        "Move from Paris to Burgundy",
        "Attack Burgundy from Paris",
        "I will move my army in Paris to Burgundy",
        "France's army in Paris advances into Burgundy by land",
        "A PAR (Paris) - BUR (Burgundy)",
        "> 1) `A PAR - BUR` ✅",
        "A Par - Bur or Mun",
    ];
    check(MOVEMENT, Ok("A PAR - BUR"), &texts);
    check(
        MOVEMENT,
        Ok("A GAS - SPA VIA"),
        &["A Gas - Spa via MAO", "A Gas-MAO-Spa", "Gascony convoys to Spain", "convoy Gas to Spa"],
    );
    check(
        MOVEMENT,
        Ok("F MAO - SPA/NC"),
        &["F MAO - Spa n.c.", "Mid Atl - Spain North Coast", "F MAO - Spa/n"],
    );
    check(
        MOVEMENT,
        Ok("F SPA/SC - WES"),
        &["F Spa sc - W Med", "Spain - Western Med", "F Spa(wc) - WMS"],
    );
}

#[test]
fn a_support_can_be_worded_in_many_ways() {
    let texts = [
        "A Mar supports Paris' move to Burgundy",
        "Support Par - Bur with Marseilles",
        "A Mar SM Par - Bur",
        "A Mar supports Paris to take Burgundy",
        "Mar S A Par (France) - Bur",
    ];
    check(MOVEMENT, Ok("A MAR S A PAR - BUR"), &texts);
    check(
        MOVEMENT,
        Ok("F SPA/SC S F MAO"),
        &["F Spa (S) F MAO", "F Spa S MAO", "F Spa/s S MAO to hold", "Spain South SH Mid"],
    );
}

#[test]
fn a_build_can_be_worded_in_many_ways() {
    check(
        WINTER,
        Ok("A SEV B"),
        &[
            "Build A Sevastopol",
            "build an army in Sev",
            "A Sev",
            "Russia 2 B A Sev",
            "Build a new Russian army at Sev",
        ],
    );
    check(
        WINTER,
        Ok("F STP/NC B"),
        &["Build StP (north coast)", "build a fleet on the north coast of St Petersburg"],
    );
    check(WINTER, Ok("WAIVE"), &["Waive build", "no builds", "RUS WVE"]);
    check(WINTER, Err(DiagnosticKind::Illegal), &["-A Mos"]);
    check(WINTER, Err(DiagnosticKind::Ambiguous), &["Build Sev", "Sevastopol"]);
}

#[test]
fn a_remark_is_dropped_only_if_it_cannot_change_the_order() {
    let harmless = [
        "A PAR - BUR (to block Germany)",
        "A PAR - BUR: secures the border",
        "A PAR - BUR — before Munich can",
        "A Par - Bur because I can",
    ];
    check(MOVEMENT, Ok("A PAR - BUR"), &harmless);
    check(
        MOVEMENT,
        Err(DiagnosticKind::Ambiguous),
        &["A Par - Bur (or Pic)", "A Par - Bur (A Par holds)"],
    );
    let doubtful = [
        "A Par - Bur (Pic)",
        "A Par - Bur (make that Gas)",
        "A Par - Bur (withdrawn)",
        "A Par holds to support Gascony",
        "A Gas S A Par (moving)",
        "A Gas - Spa (the Mid convoys it)",
        "A Par - Bur - Mun",
        "A Par - Bur (unless Germany moves)",
        "A Gas S A Par (moving to Burgundy, I hope)",
        "A Par - Bur A Mar - Pie",
        "A Par <- Bur",
        "A Par does not move to Bur",
        "F Bre - MAO - Gas",
    ];
    check(MOVEMENT, Err(DiagnosticKind::Unreadable), &doubtful);
    check(MOVEMENT, Err(DiagnosticKind::Illegal), &["A Gas S A Par (to Burgandy)"]);
}

#[test]
fn table_talk_is_no_order() {
    check(
        MOVEMENT,
        Err(DiagnosticKind::Unreadable),
        &[
            "",
            "I will not attack Burgundy",
            "Let's hold Paris together",
            "A Par",
            "See you in Munich!",
        ],
    );
}

#[test]
fn the_kind_of_unit_tells_two_meanings_apart() {
    check(MOVEMENT, Ok("F TYS H"), &["F Tyr H", "Tyr holds"]);
    check(MOVEMENT, Err(DiagnosticKind::Illegal), &["A Tyr H"]);
}

#[test]
fn a_refusal_gives_the_place_the_cause_and_a_way_out() {
    let refusal = |text| read(MOVEMENT, text).unwrap_err().to_string();
    assert_eq!(
        refusal("A Pars - Bur"),
        "line 1, column 3: no province is called \"Pars\"; did you mean Paris?"
    );
    assert_eq!(
        refusal("France:\n A Par → Burgandy"),
        "line 2, column 10: no province is called \"Burgandy\"; did you mean Burgundy?"
    );
    assert_eq!(
        refusal("A Par - Mun"),
        "line 1, column 9: A PAR cannot reach Munich; it can move to BRE, BUR, GAS or PIC"
    );
    assert_eq!(
        refusal("F MAO - Spa"),
        "line 1, column 9: F MAO can reach more than one coast of Spain; write SPA/NC or SPA/SC"
    );
}

/// Separated by `|`.
const WORDS: &str = "A|F|S|C|H|R|-|->|(|)|:|,|;|\n|#|*|/nc|to|from|via|or|the|build|Par|Bur|Nor|Eng|Spa|MAO|\
    France|Units|Dislodged|Centres|F1901R|Winter 1901|é|→|\r|\u{0}";

fn any_text() -> impl Strategy<Value = String> {
    let word = prop::sample::select(WORDS.split('|').collect::<Vec<_>>());
    (prop::collection::vec(word, 0..24), " ?").prop_map(|(words, glue)| words.join(&glue))
}

/// `A PAR - SPA/NC` as `A Paris - Spain NC`.
fn with_full_names(map: &Map, order: &str) -> String {
    let in_full = |word: &str| {
        let (code, coast) = word.split_once('/').unwrap_or((word, ""));
        if code.len() != 3 || code == "VIA" {
            return word.to_owned();
        }
        format!("{} {coast}", map.name(map.province(code).unwrap()))
    };
    order.split(' ').map(in_full).collect::<Vec<_>>().join(" ")
}

proptest! {
    #![proptest_config(seeded(400))]

    /// Twenty Twenty has provinces coded AND, CAN, ECS and the like, which are words of the grammar.
    #[test]
    fn any_legal_order_is_read_back_from_full_names_and_from_small_letters(is_classical: bool, seed: u64) {
        let variant = if is_classical { Variant::classical() } else { twenty_twenty() };
        let mut rng = Rng::seeded(seed);
        let position = crowd(&variant, 30, &mut rng);
        let (power, unit) = choose(&position.units().collect::<Vec<_>>(), &mut rng).unwrap();
        let order = OrderGenerator::new(&variant).of(&position).pick(unit.province(), &mut rng).unwrap();

        let short = variant.map().write_order(order);
        for text in [with_full_names(variant.map(), &short), short.to_lowercase().replace(" - ", "-")] {
            prop_assert_eq!(variant.read_order(&position, power, &text), Ok(order), "{}", text);
        }
    }

    #[test]
    fn no_text_causes_a_panic_or_a_refusal_without_a_suggestion(text in any_text()) {
        if let Err(diagnostic) = read(MOVEMENT, &text) {
            prop_assert!(!diagnostic.message.is_empty() && !diagnostic.suggestion.is_empty());
        }
        let variant = Variant::classical();
        for read in [Sheet::read, Sheet::read_inferring_units] {
            if let Ok(sheet) = read(&variant, &text) {
                prop_assert!(sheet.judge().to_string().contains("Next phase"));
            }
        }
    }
}
