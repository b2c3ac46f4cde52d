//! Edits to what the players have and where they stand.

use boardjudge_kernel::Diagnostic;

use super::{Edited, Editor, count, decks, is_yes};
use crate::board::Players;
use crate::edition::FreeParking;
use crate::text::words::{Names, Words};
use crate::{Money, Player, Squares};

pub(super) fn cash(editor: &mut Editor, words: &mut Words) -> Edited {
    let player = editor.player(words)?.index();
    editor.position.cash[player] = editor.sum(words, editor.position.cash[player])?;
    Ok(())
}

pub(super) fn pot(editor: &mut Editor, words: &mut Words) -> Edited {
    if !matches!(editor.edition.options().free_parking, FreeParking::Pot(_)) {
        let hint = "a game has one under the option `free_parking: Pot(0)`";
        return Err(words.unreadable("this game has no pot", hint));
    }
    editor.position.pot = editor.sum(words, editor.position.pot)?;
    Ok(())
}

pub(super) fn deeds(editor: &mut Editor, words: &mut Words) -> Edited {
    let to = editor.player_or_bank(words)?;
    give_deeds(editor, editor.lots(words)?, to);
    Ok(())
}

fn give_deeds(editor: &mut Editor, lots: Squares, to: Option<Player>) {
    for lot in lots.iter() {
        let from = editor.position.owner(lot);
        editor.edition.transfer_deeds(&mut editor.position, lot.into(), from, to);
    }
    if to.is_none() {
        clear_mortgages(editor, lots);
    }
}

pub(super) fn buildings(editor: &mut Editor, words: &mut Words) -> Edited {
    let lots = editor.lot_or_group(words)?;
    let hotel = editor.edition.hotel_level();
    let is_hotel = words.take(&["HOTEL"]);
    let level = if is_hotel { Some(hotel) } else { words.take_with(|word| word.parse().ok()) };
    let takes_buildings = editor.edition.streets().is_superset(lots);
    let Some(level) = level.filter(|&level| level <= hotel && takes_buildings) else {
        let hint = format!("name streets, and then 0 to {} or `hotel`", hotel - 1);
        return Err(words.unreadable("that cannot be built", &hint));
    };
    words.take(&["HOUSE", "HOUSES"]);
    set_levels(editor, lots, level);
    Ok(())
}

pub(super) fn hotels(editor: &mut Editor, words: &mut Words) -> Edited {
    words.take(&["ON"]);
    let lots = editor.lots(words)?;
    if !editor.edition.streets().is_superset(lots) {
        return Err(words.unreadable("that cannot be built", "name streets"));
    }
    set_levels(editor, lots, editor.edition.hotel_level());
    Ok(())
}

fn set_levels(editor: &mut Editor, lots: Squares, level: u8) {
    for lot in lots.iter() {
        editor.edition.set_level(&mut editor.position, lot, level);
    }
    editor.position.bargains.trim_to(&editor.position.levels);
}

pub(super) fn mortgage(editor: &mut Editor, words: &mut Words) -> Edited {
    editor.position.mortgaged |= editor.lots(words)?;
    Ok(())
}

pub(super) fn lift(editor: &mut Editor, words: &mut Words) -> Edited {
    clear_mortgages(editor, editor.lots(words)?);
    Ok(())
}

fn clear_mortgages(editor: &mut Editor, lots: Squares) {
    editor.position.mortgaged -= lots;
    editor.position.interest_paid -= lots;
}

pub(super) fn move_token(editor: &mut Editor, words: &mut Words) -> Edited {
    let edition = editor.edition;
    let player = editor.player(words)?.index();
    let names = Names::squares(edition, edition.squares().collect());
    let whole_name = words.take_whole_name(&names);
    editor.position.tokens[player] = if let Some(square) = whole_name {
        square
    } else {
        words.take(&["TO"]);
        match editor.numbered_square(words)? {
            Some(square) => square,
            None => words.take_name(&names, "square")?,
        }
    };
    editor.position.jail[player] = 0;
    Ok(())
}

/// `jail Ann: 2` gives the turn in jail that comes next.
pub(super) fn jail(editor: &mut Editor, words: &mut Words) -> Edited {
    let player = editor.player(words)?.index();
    let turns = editor.edition.options().jail_turns.into();
    let has_turn = words.take(&["TURN"]) || words.next_has_digit();
    let turn = if has_turn { count(words, "turn in jail", 1..=turns)? } else { 1 };
    editor.position.tokens[player] = editor.edition.jail();
    editor.position.jail[player] = turn as u8;
    Ok(())
}

pub(super) fn free(editor: &mut Editor, words: &mut Words) -> Edited {
    editor.position.jail[editor.player(words)?.index()] = 0;
    Ok(())
}

/// `lapped Ann`, `passed Go: Ann` or `Ann passed Go`.
pub(super) fn lapped(editor: &mut Editor, words: &mut Words) -> Edited {
    if editor.edition.player(words.peek()).is_none() {
        words.take(&["GO"]);
    }
    editor.position.lapped = marked(editor, words, editor.position.lapped)?;
    words.take(&["GO"]);
    Ok(())
}

pub(super) fn skip(editor: &mut Editor, words: &mut Words) -> Edited {
    editor.position.losing_turn = marked(editor, words, editor.position.losing_turn)?;
    Ok(())
}

/// A set with the players who are named, or without them if `no` follows.
fn marked(editor: &Editor, words: &mut Words, set: Players) -> Result<Players, Diagnostic> {
    let mut named = Players::of(editor.player(words)?);
    let ends_names = |word: &str| Words::of(word).take(&["YES", "TRUE", "NO", "FALSE", "GO"]);
    while !words.is_done() && !ends_names(words.peek()) {
        words.take(&["AND"]);
        named = named.with(editor.player(words)?);
    }
    let seats =
        if is_yes(words) { set.seats() | named.seats() } else { set.seats() - named.seats() };
    Ok(Players::of(seats))
}

/// The bank takes whatever the player still has, and auctions nothing. `no` brings a player back.
pub(super) fn bankrupt(editor: &mut Editor, words: &mut Words) -> Edited {
    let player = editor.player(words)?;
    if !is_yes(words) {
        editor.position.playing = editor.position.playing.with(player);
        editor.begins_turn |= editor.position.winners().is_some();
        return Ok(());
    }
    let deeds = editor.position.deeds(player);
    set_levels(editor, deeds & editor.position.levels.lots(), 0);
    give_deeds(editor, deeds, None);
    for card in editor.position.jail_cards(player).iter() {
        decks::give_jail_card(editor, card, None);
    }
    let position = &mut editor.position;
    position.cash[player.index()] = Money::ZERO;
    position.jail[player.index()] = 0;
    position.losing_turn = position.losing_turn.without(player);
    position.playing = position.playing.without(player);
    if position.mover == player {
        position.mover = position.playing.after(player).unwrap_or(player);
        editor.begins_turn = true;
    }
    Ok(())
}
