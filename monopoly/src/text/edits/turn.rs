//! Edits to the count of turns, and to what is under way in one.

use boardjudge_kernel::Diagnostic;

use super::{Edited, Editor, count, is_yes};
use crate::edition::Auctions;
use crate::position::{MOST_TURNS, Stage};
use crate::rules::JAILING_DOUBLE;
use crate::text::words::{Names, Words};
use crate::{Debt, Lot, Money, ParseError, Squares};

/// `turn Ann` begins that player's turn, and `turn 13` gives the number of the present one.
pub(super) fn turn(editor: &mut Editor, words: &mut Words) -> Edited {
    let named = words.take_whole_name(&Names::players(editor.edition));
    if named.is_none() && words.peek().starts_with(|c: char| c.is_ascii_digit()) {
        editor.position.turn = count(words, "turn", 1..=MOST_TURNS)? - 1;
        return Ok(());
    }
    let player = match named {
        Some(player) => player,
        None => editor.player(words)?,
    };
    let position = &mut editor.position;
    if position.turn == 0 && editor.edition.round_limit().is_some() {
        position.starter = player;
    }
    position.mover = player;
    position.losing_turn = position.losing_turn.without(player);
    editor.begins_turn = true;
    Ok(())
}

/// How many have been played.
pub(super) fn turns(editor: &mut Editor, words: &mut Words) -> Edited {
    editor.position.turn = count(words, "count of turns", 0..=MOST_TURNS)?;
    Ok(())
}

/// The number of the present round.
pub(super) fn round(editor: &mut Editor, words: &mut Words) -> Edited {
    let limit = round_limit(editor, words)?;
    editor.position.rounds = count(words, "round", 1..=limit)? as u16 - 1;
    Ok(())
}

/// How many have been played.
pub(super) fn rounds(editor: &mut Editor, words: &mut Words) -> Edited {
    let limit = round_limit(editor, words)?;
    editor.position.rounds = count(words, "count of rounds", 0..=limit - 1)? as u16;
    Ok(())
}

pub(super) fn starter(editor: &mut Editor, words: &mut Words) -> Edited {
    round_limit(editor, words)?;
    editor.position.starter = editor.player(words)?;
    Ok(())
}

fn round_limit(editor: &Editor, words: &Words) -> Result<u32, Diagnostic> {
    let hint = "a game counts them under the option `round_limit`";
    editor.edition.round_limit().ok_or_else(|| words.unreadable("this game counts no rounds", hint))
}

/// The doubles that the mover has thrown in this turn.
pub(super) fn doubles(editor: &mut Editor, words: &mut Words) -> Edited {
    let mover = editor.position.mover;
    if words.take_whole_name(&Names::players(editor.edition)).is_some_and(|named| named != mover) {
        let message = format!(
            "doubles count within a turn, and it is {}'s",
            editor.edition.player_name(mover)
        );
        return Err(words.unreadable(&message, "add `turn NAME`"));
    }
    let most = u32::from(JAILING_DOUBLE) - 1;
    editor.position.dice.doubles = count(words, "count of doubles", 0..=most)? as u8;
    Ok(())
}

/// The last throw. The token is not moved.
pub(super) fn dice(editor: &mut Editor, words: &mut Words) -> Edited {
    let mut dice = Vec::new();
    while !words.is_done() {
        dice.extend(words.take_with(Some));
    }
    let unreadable = |error: ParseError| words.unreadable(&error.0, "give each die");
    editor.position.dice.throw = Some(dice.join("+").parse().map_err(unreadable)?);
    Ok(())
}

/// Whether the mover throws again once the square is dealt with.
pub(super) fn again(editor: &mut Editor, words: &mut Words) -> Edited {
    editor.position.dice.again = is_yes(words);
    Ok(())
}

/// Changes or waives the payment that is due.
pub(super) fn debt(editor: &mut Editor, words: &mut Words) -> Edited {
    let Some(debt) = editor.position.debt else {
        return Err(words.unreadable("no payment is due", "change the players' `cash` instead"));
    };
    let amount =
        if words.take(&["NONE"]) { Money::ZERO } else { editor.sum(words, debt.amount)? };
    editor.position.debt = (amount != Money::ZERO).then_some(Debt { amount, ..debt });
    Ok(())
}

/// Puts deeds of the bank's up for auction, or with `none` calls off all that are.
pub(super) fn auction(editor: &mut Editor, words: &mut Words) -> Edited {
    let is_called_off = words.take(&["NONE"]);
    let lots = if is_called_off { Squares::NONE } else { editor.lots(words)? };
    if editor.edition.options().auctions == Auctions::Never {
        return Err(words.unreadable("this game has no auctions", "give the deed with `deed`"));
    }
    let position = &mut editor.position;
    if let Some(owned) = (lots & position.owned()).first() {
        let name = editor.edition.square_name(owned);
        return Err(
            words.unreadable(&format!("{name} has an owner"), &format!("add `deed bank: {name}`"))
        );
    }
    position.for_sale = if is_called_off { Squares::NONE } else { position.for_sale | lots };
    // An auction of one of these deeds begins again.
    position.auction.take_if(|auction| {
        matches!(auction.lot, Lot::Deed(square) if is_called_off || lots.contains(square))
    });
    if position.stage == Stage::Buy && lots.contains(position.mover_square()) {
        position.stage = Stage::Landed;
    }
    Ok(())
}
