//! The words by which a writer says what the lines below are.

use super::words::Words;
use super::{Heading, Section};

/// What a line that is no order says of those after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cue {
    /// A section's title.
    Section(Section),
    /// A judge's list of how things stand after the phase.
    ClosingList(Section),
    /// The orders below are for this kind of phase.
    For(Heading),
    /// They depend on something that the judge cannot know.
    Condition,
    /// They are a draft, an old list, or somebody's proposal.
    NotMeant,
    Press,
    Reasoning,
    /// `endpress`, `endif`
    End,
    /// They replace those above for the same units.
    Revision,
    /// The same, or if none follows, the last one above is taken back.
    Undoing,
    /// They replace all of those above.
    FinalList,
    /// Those above are taken back.
    Retraction,
    /// `Regards`
    Farewell,
    /// `signoff`
    EndOfMessage,
    /// They are orders, whatever came before.
    Orders,
}

const CONDITIONS: &str = "IF|UNLESS|IN CASE|IN THE EVENT|ONLY IF|PROVIDED|ASSUMING|ELSE|OTHERWISE";
const REJECTIONS: &str = "NOT USE|DON T USE|DONT USE|NOT SUBMIT|DON T SUBMIT|NOT PROCESS|\
    NOT TO BE USED|NOT THESE|NOT MY ORDERS|NOT ORDERS|IGNORE|DISREGARD|SCRAP|FORGET|CANCEL";
const UNDOINGS: &str = "IGNORE THAT|DISREGARD THAT|SCRAP THAT|SCRATCH THAT|FORGET THAT|CANCEL THAT";
const EARLIER: &str = "ABOVE|THOSE|ALL THAT|ALL OF THAT|EVERYTHING|PREVIOUS|EARLIER|MY LAST";
/// A heading with one of these is not over the writer's present orders.
const DOUBTS: &str = "DRAFT|DRAFTS|OLD|PREVIOUS|PREVIOUSLY|ORIGINAL|ORIGINALLY|LAST TURN|\
    LAST SEASON|LAST YEAR|LAST TIME|NEXT TURN|NEXT SEASON|NEXT YEAR|ALTERNATIVE|ALTERNATIVES|\
    ALTERNATIVELY|ALTERNATE|OPTION|OPTIONS|PLAN B|BACKUP|FALLBACK|CONDITIONAL|FOR EXAMPLE|REJECTED|\
    SUPERSEDED|CANCELLED|SUGGEST|SUGGESTS|SUGGESTED|SUGGESTION|PROPOSE|PROPOSES|PROPOSED|PROPOSAL|\
    EXPECT|EXPECTED|PREDICT|PREDICTION|CONSIDERED|CONSIDERING|THINKING OF|THINKING ABOUT|\
    THOUGHT OF|THOUGHT ABOUT|WAS GOING TO|ASKED ME|WANTS ME|WANTED|PROMISED|TOLD ME|MIGHT|MAYBE|\
    FOR REFERENCE|SAID|SAYS|QUOTE|GUESS|LAST GAME|\
    CANDIDATE|CANDIDATES|POSSIBLE|POSSIBILITIES|IDEAS|LOOKING AHEAD";
/// These have a word of a condition, and set none.
const NO_CONDITIONS: &str = "TOO LATE|LET ME KNOW|IN CASE I|JUST IN CASE|IF I MAY|DON T MIND|\
    THAT S OK|THAT IS OK|PRELIMINARY";
pub(super) const REVISIONS: &str = "CORRECTION|CORRECTIONS|CORRECTED|REVISED|REVISION|REVISE|UPDATE|\
    UPDATED|EDIT|AMENDED|AMENDMENT|CHANGE|CHANGED|CHANGES|ACTUALLY|INSTEAD|OOPS|WAIT|MEANT|MEAN|\
    MAKE THAT|MAKE IT|SCRATCH THAT|SECOND THOUGHT|SECOND THOUGHTS|ON REFLECTION|NEW ORDERS|\
    REPLACE|REPLACES|SHOULD READ|SHOULD BE|SLEPT ON IT|RECONSIDERED|RETHINK|TYPO|MY MISTAKE|SUPERSEDES|\
    RESUBMIT|RESUBMITTING|RESENDING|LATEST";
const FINAL_LISTS: &str = "PARSABLE OUTPUT|FINAL ORDERS|FINAL ANSWER|FINAL PLAN|FINAL LIST|\
    FINAL MOVES|FINAL DECISION|FINAL SET|REAL ORDERS|ACTUAL ORDERS|MY ANSWER|MY DECISION|\
    REPLACE ALL|REPLACES ALL|REPLACE THE ABOVE|REPLACES THE ABOVE|SUPERSEDE ALL|SUPERSEDES ALL";
const FAREWELLS: &str = "REGARDS|BEST|KIND REGARDS|WARM REGARDS|ALL THE BEST|CHEERS|THANKS|\
    MANY THANKS|THANK YOU|YOURS|SINCERELY|SENT FROM MY";
/// All the words of a heading such as `Retreats, in order of preference` or `If I get a build`.
const IN_LATER_HEADING: &str = "IF|IN|CASE|I|WE|AM|ARE|IS|IT|GET|GAIN|HAVE|HAS|NEED|NEEDED|\
    NECESSARY|REQUIRED|MUST|CAN|TO|A|AN|ANY|ONE|TWO|THREE|MY|OUR|THE|OF|BY|AND|FOR|ORDER|ORDERS|LIST|\
    PREFERENCE|PREFERENCES|PRIORITY|CONDITIONAL|PROVISIONAL|POSSIBLE|UNIT|UNITS|PLACEMENT|\
    DISLODGED|DISLODGEMENT|RETREAT|RETREATS|BUILD|BUILDS|ADJUSTMENT|ADJUSTMENTS|REMOVE|REMOVAL|REMOVALS|DISBAND|\
    DISBANDS|REVISED|UPDATED|NEW|PHASE";
pub(super) const END_OF_PRESS: &str = "ENDPRESS|END PRESS|END OF PRESS|ENDBROADCAST";
const CENTRES: &str = "CENTRES|CENTERS|CENTRE|CENTER|SC|SCS";
/// The most words of a heading that has no colon.
const MAX_HEADING_WORDS: usize = 14;

/// `has_colon` tells that a colon followed the text.
pub(super) fn cue(text: &str, has_colon: bool) -> Option<Cue> {
    let words = Words::of(text);
    let end = text.trim_end_matches([' ', '*', '_', ')', ']']);
    let has_colon = has_colon || end.ends_with(':');
    let is_heading =
        has_colon || (!end.ends_with(['.', '!', '?']) && words.count() <= MAX_HEADING_WORDS);
    if words.count() == 0 {
        return None;
    }
    if let Some(cue) = title(&words).or_else(|| command(&words, has_colon)) {
        return Some(cue);
    }
    let rejects = words.have(REJECTIONS);
    let points_down = words.have("THESE|FOLLOWING|BELOW");
    let gives_others = words.have("INSTEAD|REPLACE|REPLACES|REPLACING|SUPERSEDE|SUPERSEDES");
    Some(if rejects && (words.have("ABOVE") || text.starts_with('^')) {
        Cue::Retraction
    } else if rejects && words.have(EARLIER) && !words.have("BELOW") {
        Cue::FinalList
    } else if words.have(UNDOINGS) {
        Cue::Undoing
    } else if is_heading && words.are("WAS|BEFORE|REPLACE|EXAMPLE|KEEP")
        || (end.ends_with('?') && words.have("LEGAL|ALLOWED|WHAT IF|WHAT ABOUT"))
    {
        Cue::NotMeant
    } else if is_heading && words.are("NOW|WITH") {
        Cue::Revision
    } else if rejects && (is_heading || points_down) && !gives_others {
        Cue::NotMeant
    } else if is_condition(&words, end, has_colon) && is_heading && !words.have(NO_CONDITIONS) {
        Cue::Condition
    } else if words.have(FINAL_LISTS) || (has_colon && words.end_with("DECISION|ANSWER|REAL")) {
        Cue::FinalList
    } else if words.have(REVISIONS) {
        Cue::Revision
    } else if is_heading && words.have(DOUBTS) && (has_colon || !words.have("SORRY|THANKS")) {
        Cue::NotMeant
    } else if words.begin_with(FAREWELLS) && words.count() <= 5 {
        Cue::Farewell
    } else if words.begin_with("PS|P S|PPS")
        || (is_heading && words.have("ORDERS|MOVES|USE THESE|SUBMIT"))
    {
        Cue::Orders
    } else {
        return None;
    })
}

fn is_condition(words: &Words, text: &str, has_colon: bool) -> bool {
    if has_colon {
        words.have(CONDITIONS) || words.begin_with("SHOULD|OR")
    } else {
        // After a comma, the sentence has said what then follows.
        (words.begin_with(CONDITIONS) || words.are("OR"))
            && !text.trim_end_matches(',').contains(',')
    }
}

fn title(words: &Words) -> Option<Cue> {
    Some(if words.are("UNITS|POSITION|POSITIONS") {
        Cue::Section(Section::Units)
    } else if words.are("DISLODGED|DISLODGED UNITS") {
        Cue::Section(Section::Dislodged)
    } else if words.are("CENTRES|CENTERS|SUPPLY CENTRES|SUPPLY CENTERS") {
        Cue::Section(Section::Centres)
    } else if words.are("LAST OCCUPIED") {
        Cue::Section(Section::LastOccupied)
    } else if words.are("SETTLED HOMES") {
        Cue::Section(Section::SettledHomes)
    } else if words.are("ORDERS|ORDER|MOVES|MOVEMENT|DIPLOMACY|ORDER RESULTS|RESULTS") {
        Cue::Section(Section::Orders)
    } else if words.are("RETREATS NEEDED|RETREATS REQUIRED|RETREATS DUE") {
        Cue::ClosingList(Section::Dislodged)
    } else if words.are_among(IN_LATER_HEADING) {
        return later_heading(words).map(Cue::For);
    } else if words.count() > 7 || words.have("I|WE|YOU") {
        return None;
    } else if words.have("UNITS WERE DISLODGED|DISLODGEMENTS|RETREAT OPTIONS|POSSIBLE RETREATS") {
        Cue::ClosingList(Section::Dislodged)
    } else if words.have(CENTRES) && words.have("OWNERSHIP|OWNED|CHART|COUNT|COUNTS|CONTROL") {
        Cue::ClosingList(Section::Centres)
    } else if words.end_with("POSITION|POSITIONS|UNIT LOCATIONS")
        && words.begin_with("NEW|FINAL|RESULTING|CURRENT|UNIT")
    {
        Cue::ClosingList(Section::Units)
    } else {
        return None;
    })
}

fn later_heading(words: &Words) -> Option<Heading> {
    if words.have("RETREAT|RETREATS|DISLODGED|DISLODGEMENT") {
        Some(Heading::Retreats)
    } else if words.have("BUILD|BUILDS|ADJUSTMENT|ADJUSTMENTS|PLACEMENT|GET ONE|GET TWO|GET THREE")
    {
        Some(Heading::Adjustments)
    } else {
        words.have("REMOVE|REMOVAL|REMOVALS|DISBAND|DISBANDS").then_some(Heading::Removals)
    }
}

/// The commands of the mail judges, and the headings of press and of reasoning.
fn command(words: &Words, has_colon: bool) -> Option<Cue> {
    let is_short = words.count() <= 5;
    Some(if words.are(END_OF_PRESS) || words.are("ENDIF|END IF|CLICK TO EXPAND") {
        Cue::End
    } else if words.are("SIGNOFF|SIGN OFF") {
        Cue::EndOfMessage
    } else if words.are("PRESS|BROADCAST|GREY PRESS|GRAY PRESS|PUBLIC PRESS|MY PRESS|THE PRESS")
        || words.begin_with("PRESS TO|PRESS FROM|PRESS FOR")
        || (is_short && has_colon && words.have("PRESS"))
        || (has_colon && words.have("FORWARD THIS|PASS THIS ON|PASS THIS TO"))
        || (is_short && has_colon && words.begin_with("MESSAGE TO|MESSAGE FOR|LETTER TO"))
    {
        Cue::Press
    } else if words
        .are_among("MY|FIRST|STRATEGIC|REASONING|THOUGHTS|THINKING|ANALYSIS|RATIONALE|EXPLANATION")
        && !words.end_with("MY|FIRST|STRATEGIC")
    {
        Cue::Reasoning
    } else {
        return None;
    })
}
