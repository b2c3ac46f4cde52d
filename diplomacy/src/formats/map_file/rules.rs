//! The rules and directives of a `.map` file: those that a variant file can express, those that do
//! not bear on judging, and those that we lack.

use boardjudge_kernel::text::excerpt;

/// Rules and directives about press, deadlines, draws, joining and display. Any rule with `PRESS` in
/// its name is one too.
const BESIDE_THE_BOARD: &[&str] = &[
    "ALWAYS_WAIT",
    "CD_DUMMIES",
    "CIVIL_DISORDER",
    "DONT_SKIP_PHASES",
    "EAVESDROP",
    "FLAGS",
    "HIDE_DUMMIES",
    "HIDE_EXTENDERS",
    "HIDE_LATE_POWERS",
    "IGNORE_ERRORS",
    "LATE_CHANGES",
    "LATE_SEND",
    "MULTIPLE_POWERS_PER_PLAYER",
    "MUST_ORDER",
    "NO_ABSENCES",
    "NO_CHECK",
    "NO_DEADLINE",
    "NO_DIAS",
    "NO_DRAW",
    "NO_LATE_CHANGES",
    "NO_MINOR_WAIT",
    "NO_OBSERVATIONS",
    "NO_REVEAL",
    "NO_WAIT",
    "NOTIFY",
    "POWER_CHOICE",
    "PROPOSE_DIAS",
    "REAL_TIME",
    "SOLITAIRE",
    "START_MASTER",
    "TEXTONLY",
    "WHITE_GREY",
];

#[derive(Default)]
pub(super) struct Rules {
    pub builds_anywhere: bool,
    pub is_blind: bool,
    pub shares_victory: bool,
}

impl Rules {
    /// One word of a `RULE` line. With `!` before it, it turns the rule off.
    pub fn read(&mut self, word: &str) -> Result<(), String> {
        let rule = word.trim_start_matches('!');
        let is_on = rule == word;
        match rule {
            "BUILD_ANY" => self.builds_anywhere = is_on,
            "BLIND" => self.is_blind = is_on,
            "SHARED_VICTORY" => self.shares_victory = is_on,
            _ if !is_on || is_beside_the_board(rule) => {}
            _ => return Err(format!("it needs the rule {}", &*excerpt(rule))),
        }
        Ok(())
    }
}

/// Whether a rule or directive, in capitals, makes no difference to how orders are judged.
pub(super) fn is_beside_the_board(word: &str) -> bool {
    BESIDE_THE_BOARD.contains(&word) || word.ends_with("_PRESS") || word.starts_with("PRESS_")
}

/// What a directive of DPjudge's needs that a variant file cannot express. Any other unknown word
/// names a power.
pub(super) fn missing_feature(directive: &str) -> Option<&'static str> {
    Some(match directive {
        "CONTROL" | "CONTROLS" | "LEAGUE" | "ROTATE" => {
            "powers that are played together or in turn"
        }
        "DIRECTIVE" | "DIRECTIVES" => "rules for another kind of game",
        "FLOW" => "another sequence of phases",
        "HOMEYEARS" => "homes that change in the course of the game",
        "IN" | "FROM" => "a map that changes in the course of the game",
        "MILITIA" | "RESERVES" => "units that need no centre",
        "NEEDS" => "places that exist only while others are owned",
        _ => return None,
    })
}
