//! Edits to a position, such as `cash Ann: 500`.

mod decks;
mod keys;
mod players;
mod turn;

use boardjudge_kernel::Diagnostic;
use boardjudge_kernel::text::{excerpt, nearest, range_in};

use super::words::{Names, Words};
use crate::position::TurnDice;
use crate::{Edition, Money, Player, Position, Question, Setup, Square, Squares};

type Edited = Result<(), Diagnostic>;

/// The edit after which nothing more is asked about the mover's square.
const SQUARE_IS_DONE: &str = "set stage: landed";

/// One kind of edit.
struct Form {
    /// The words with which it may begin, in capitals.
    keywords: &'static [&'static str],
    example: &'static str,
    apply: fn(&mut Editor, &mut Words) -> Edited,
}

const fn form(
    keywords: &'static [&'static str],
    example: &'static str,
    apply: fn(&mut Editor, &mut Words) -> Edited,
) -> Form {
    Form { keywords, example, apply }
}

/// The edits to what outlasts a turn.
const LASTING: [Form; 23] = [
    form(&["CASH", "MONEY"], "cash Ann: 500", players::cash),
    form(&["DEED", "DEEDS"], "deed Ann: Baltic", players::deeds),
    form(&["CARD"], "card Ann: Chance", decks::jail_card),
    form(&["BUILDINGS", "HOUSES"], "buildings Baltic: 2", players::buildings),
    form(&["HOTEL", "HOTELS"], "hotel Baltic", players::hotels),
    form(&["MORTGAGE"], "mortgage Baltic", players::mortgage),
    form(&["LIFT", "UNMORTGAGE"], "lift Baltic", players::lift),
    form(&["MOVE"], "move Ann: Boardwalk", players::move_token),
    form(&["JAIL"], "jail Ann: 2", players::jail),
    form(&["FREE"], "free Ann", players::free),
    form(&["LAPPED", "PASSED"], "lapped Ann", players::lapped),
    form(&["SKIP"], "skip Ann", players::skip),
    form(&["BANKRUPT"], "bankrupt Ann", players::bankrupt),
    form(&["POT"], "pot 500", players::pot),
    form(&["SHUFFLE", "RESHUFFLE"], "shuffle Chance", decks::shuffle),
    form(&["DECK"], "deck Chance: 3, 0, 7", decks::order),
    form(&["TOP"], "top Chance: 7", decks::top),
    form(&["BOTTOM"], "bottom Chance: 7", decks::bottom),
    form(&["TURN", "MOVER"], "turn Ann", turn::turn),
    form(&["TURNS"], "turns 12", turn::turns),
    form(&["ROUND"], "round 4", turn::round),
    form(&["ROUNDS"], "rounds 3", turn::rounds),
    form(&["STARTER"], "starter Ann", turn::starter),
];

/// The edits to what is under way in a turn. They are made after the others, so that `turn Ann`
/// does not undo them.
const UNDER_WAY: [Form; 5] = [
    form(&["DOUBLES"], "doubles 2", turn::doubles),
    form(&["DICE"], "dice 3+4", turn::dice),
    form(&["AGAIN"], "again", turn::again),
    form(&["DEBT"], "debt 300", turn::debt),
    form(&["AUCTION"], "auction Baltic", turn::auction),
];

/// Only the position after the last edit has to be a possible one.
pub(crate) fn apply_edits(
    edition: &Edition,
    before: &Position,
    edits: &[&str],
) -> Result<Position, String> {
    let edits: Vec<_> = edits.iter().map(|edit| with_keyword_first(edition, edit)).collect();
    let (by_key, edits): (Vec<&str>, Vec<&str>) =
        edits.iter().map(String::as_str).partition(|edit| keys::is_by_key(edit));
    if let Some(edit) =
        edits.iter().find(|edit| !forms().any(|form| Words::of(edit).take(form.keywords)))
    {
        return Err(no_such_edit(edit));
    }
    let mut editor = Editor { edition, position: before.clone(), begins_turn: false };
    editor.apply(&LASTING, &edits)?;
    let after = &editor.position;
    if let Some(lot) = ((after.levels.lots() | after.mortgaged) - after.owned()).first() {
        let name = edition.square_name(lot);
        return Err(format!("the bank would have {name} with buildings or a mortgage"));
    }
    // A turn that has only just begun starts again if a player has been jailed or freed, or the
    // mover is to lose it.
    let has_just_begun = before.dice == TurnDice::default()
        && matches!(edition.question(before), Question::Throw | Question::Jail);
    let is_disturbed = after.jail != before.jail
        || (after.loses_turn(after.mover) && !before.loses_turn(after.mover));
    if editor.begins_turn || (has_just_begun && is_disturbed) {
        let setup = edition.setup(after).at_start_of_turn();
        editor.position = edition.position(&setup).map_err(|error| error.0)?;
    }
    editor.apply(&UNDER_WAY, &edits)?;
    let setup = keys::apply(edition.setup(&editor.position), &by_key)?;
    edition.position(&setup).map_err(|error| {
        let is_possible = |setup: &Setup| edition.position(setup).is_ok();
        let landed = keys::apply(setup.clone(), &[SQUARE_IS_DONE]);
        let mut new_turn = setup.at_start_of_turn();
        new_turn.mover = None;
        let afresh = "`turn NAME` begins a turn afresh";
        if landed.is_ok_and(|setup| is_possible(&setup)) {
            let asked = edition.prompt(before);
            format!("{error}, as {asked}; `{SQUARE_IS_DONE}` goes on without that, and {afresh}")
        } else if is_possible(&new_turn) {
            format!("{error}; {afresh}")
        } else {
            error.0
        }
    })
}

/// Makes `cash Ann: 500` of `Ann: cash 500`.
fn with_keyword_first(edition: &Edition, edit: &str) -> String {
    let is_keyword = |word: &str| forms().any(|form| Words::of(word).take(form.keywords));
    let mut words = Words::of(edit);
    if !is_keyword(edit)
        && let Some(player) = words.take_whole_name(&Names::players(edition))
        && let keyword = words.peek()
        && let Some(bytes) = range_in(edit, keyword).filter(|_| is_keyword(keyword))
    {
        return format!("{keyword} {}{}", edition.player_name(player), &edit[bytes.end..]);
    }
    edit.to_owned()
}

fn forms() -> impl Iterator<Item = &'static Form> {
    LASTING.iter().chain(&UNDER_WAY)
}

fn no_such_edit(edit: &str) -> String {
    let guess = nearest(Words::of(edit).peek(), forms().map(|form| form.keywords[0]));
    let advice = match forms().find(|form| Some(form.keywords[0]) == guess) {
        Some(form) => format!("did you mean one such as `{}`?", form.example),
        None => {
            let examples: Vec<_> = forms().map(|form| format!("`{}`", form.example)).collect();
            format!("write {} or `set stage: buy`", examples.join(", "))
        }
    };
    format!("{:?}: this is no edit; {advice}", excerpt(edit))
}

struct Editor<'a> {
    edition: &'a Edition,
    position: Position,
    begins_turn: bool,
}

impl Editor<'_> {
    /// Makes those of the edits that have one of these forms.
    fn apply(&mut self, forms: &[Form], edits: &[&str]) -> Result<(), String> {
        for &edit in edits {
            let mut words = Words::of(edit);
            let Some(form) = forms.iter().find(|form| words.take(form.keywords)) else { continue };
            let mut result = (form.apply)(self, &mut words);
            if result.is_ok() && !words.is_done() {
                let message = format!("{:?} is one word too many", excerpt(words.peek()));
                result =
                    Err(words.unreadable(&message, &format!("write it as `{}`", form.example)));
            }
            if let Err(Diagnostic { message, suggestion, .. }) = result {
                return Err(format!("{:?}: {message}; {suggestion}", excerpt(edit)));
            }
        }
        Ok(())
    }

    /// `None` is the bank.
    fn player_or_bank(&self, words: &mut Words) -> Result<Option<Player>, Diagnostic> {
        let is_bank =
            self.edition.player(words.peek()).is_none() && words.take(&["BANK", "NOBODY"]);
        if is_bank { Ok(None) } else { self.player(words).map(Some) }
    }

    fn player(&self, words: &mut Words) -> Result<Player, Diagnostic> {
        words.take_name(&Names::players(self.edition), "player")
    }

    fn lot_or_group(&self, words: &mut Words) -> Result<Squares, Diagnostic> {
        let Some(square) = self.numbered_square(words)? else {
            return words.take_name(&Names::of(self.edition.lot_names()), "property or group");
        };
        if !self.edition.properties().contains(square) {
            let name = self.edition.square_name(square);
            let message = format!("#{} is {name}, which is no property", square.index());
            return Err(words.unreadable(&message, "name a property or a group"));
        }
        Ok(square.into())
    }

    /// A square such as `#39`, if the next word is a `#` and a number.
    fn numbered_square(&self, words: &mut Words) -> Result<Option<Square>, Diagnostic> {
        let is_number = words.peek().strip_prefix('#').is_some_and(|it| it.parse::<u64>().is_ok());
        match words.take_square_number(self.edition) {
            None if is_number => {
                let hint =
                    format!("the squares go from #0 to #{}", self.edition.squares().len() - 1);
                Err(words.unreadable("that square is off the board", &hint))
            }
            square => Ok(square),
        }
    }

    fn lots(&self, words: &mut Words) -> Result<Squares, Diagnostic> {
        let mut lots = self.lot_or_group(words)?;
        while !words.is_done() {
            words.take(&["AND"]);
            lots |= self.lot_or_group(words)?;
        }
        Ok(lots)
    }

    /// A new sum such as `500`, or a change to `current` such as `+200` or `-50`.
    fn sum(&self, words: &mut Words, current: Money) -> Result<Money, Diagnostic> {
        let impossible = words
            .unreadable("that leaves no possible sum", "write 500, or +200 or -50 for a change");
        // A sign that stands alone is not a word, so `- 50` would be read as `50`.
        if words.is_done() || words.follows(&['+', '-', '−', '–', '—']) {
            return Err(impossible);
        }
        let sum = words.take_sum(&|word| {
            let read = |text| self.edition.read_money(text).map(Money::to_f64);
            let sum = match word.split_at_checked(1) {
                Some(("+", change)) => current.to_f64() + read(change)?,
                Some(("-", change)) => current.to_f64() - read(change)?,
                _ => read(word)?,
            };
            Money::from_f64(sum).ok_or_else(|| impossible.clone())
        })?;
        if words.peek().starts_with(|c: char| c.is_ascii_digit()) {
            let message = "a space or a comma makes two numbers of the sum";
            return Err(words.unreadable(message, "write one, as in 1500 or 87.50"));
        }
        Ok(sum)
    }
}

/// A whole number within a range. `what` names it in the error.
fn count(
    words: &mut Words,
    what: &str,
    range: std::ops::RangeInclusive<u32>,
) -> Result<u32, Diagnostic> {
    let number = words.take_with(|word| word.parse().ok().filter(|number| range.contains(number)));
    number.ok_or_else(|| {
        let hint = format!("give a number from {} to {}", range.start(), range.end());
        words.unreadable(&format!("that is no possible {what}"), &hint)
    })
}

/// A `yes` or a `no`. With neither, it is yes.
fn is_yes(words: &mut Words) -> bool {
    words.take(&["YES", "TRUE"]) || !words.take(&["NO", "FALSE"])
}
