//! Edits to the decks, and to who holds a jail card.

use boardjudge_kernel::Diagnostic;
use boardjudge_kernel::text::{excerpt, listing};

use super::{Edited, Editor};
use crate::edition::Effect;
use crate::position::Piles;
use crate::text::words::{Names, Words};
use crate::{Card, Deck, JailCard, Player};

/// With no deck named, all are shuffled. Cards that players hold stay out.
pub(super) fn shuffle(editor: &mut Editor, words: &mut Words) -> Edited {
    let mut decks = Vec::new();
    while !words.is_done() {
        if let Some(deck) = words.take_whole_name(&deck_names(editor)) {
            decks.push(deck);
        } else if !words.take(&["AND", "THE", "ALL", "BOTH", "DECK", "DECKS", "CARDS"]) {
            decks.push(words.take_name(&deck_names(editor), "deck")?);
        }
    }
    if decks.is_empty() {
        decks.extend(editor.edition.decks());
    }
    for deck in decks {
        set_pile(editor, deck, unheld(editor, deck), Vec::new());
    }
    Ok(())
}

/// The whole deck, from the top.
pub(super) fn order(editor: &mut Editor, words: &mut Words) -> Edited {
    let (deck, cards) = deck_and_cards(editor, words)?;
    let missing = without(&unheld(editor, deck), &cards);
    if !missing.is_empty() {
        let numbers = listing(missing.iter().map(|card| format!("#{}", card.number())), "and");
        let hint = "list every card that nobody holds, or move some with `top` or `bottom`";
        return Err(words.unreadable(&format!("that leaves out {numbers}"), hint));
    }
    set_pile(editor, deck, Vec::new(), cards);
    Ok(())
}

/// A position holds no sequence among the unseen cards, so while there are any, these join them.
pub(super) fn top(editor: &mut Editor, words: &mut Words) -> Edited {
    let (deck, cards) = deck_and_cards(editor, words)?;
    let (unseen, known) = pile_without(editor, deck, &cards);
    if unseen.is_empty() {
        set_pile(editor, deck, unseen, [cards, known].concat());
    } else {
        set_pile(editor, deck, [cards, unseen].concat(), known);
    }
    Ok(())
}

pub(super) fn bottom(editor: &mut Editor, words: &mut Words) -> Edited {
    let (deck, cards) = deck_and_cards(editor, words)?;
    let (unseen, known) = pile_without(editor, deck, &cards);
    set_pile(editor, deck, unseen, [known, cards].concat());
    Ok(())
}

pub(super) fn jail_card(editor: &mut Editor, words: &mut Words) -> Edited {
    let to = editor.player_or_bank(words)?;
    let mut names = Names::of([]);
    for card in editor.edition.jail_cards() {
        names.add(&editor.edition.jail_card_name(card), card);
    }
    give_jail_card(editor, words.take_name(&names, "jail card")?, to);
    Ok(())
}

/// Gives a jail card to a player, or with `None` puts it under its deck.
pub(super) fn give_jail_card(editor: &mut Editor, jail_card: JailCard, to: Option<Player>) {
    let card = editor.edition.card_of(jail_card);
    for cards in &mut editor.position.jail_cards {
        cards.remove(jail_card);
    }
    let (unseen, mut known) = pile_without(editor, card.deck(), &[card]);
    match to {
        Some(player) => editor.position.jail_cards[player.index()].insert(jail_card),
        None => known.push(card),
    }
    set_pile(editor, card.deck(), unseen, known);
}

fn deck_names(editor: &Editor) -> Names<Deck> {
    Names::of(editor.edition.decks().map(|deck| (editor.edition.deck_name(deck), deck)))
}

/// A deck's name, and then the numbers of one or more of its cards.
fn deck_and_cards(editor: &Editor, words: &mut Words) -> Result<(Deck, Vec<Card>), Diagnostic> {
    let deck = words.take_name(&deck_names(editor), "deck")?;
    let all = editor.edition.cards(deck);
    let mut cards = Vec::new();
    while cards.is_empty() || !words.is_done() {
        let word = excerpt(words.peek());
        let numbered = |word: &str| all.clone().nth(word.trim_start_matches('#').parse().ok()?);
        let Some(card) = words.take_with(numbered) else {
            let hint =
                format!("give numbers from 0 to {}, as `variant show` lists them", all.len() - 1);
            return Err(words.unreadable(&format!("{word:?} is no card of that deck"), &hint));
        };
        if cards.contains(&card) {
            return Err(words.unreadable(&format!("{word:?} is listed twice"), "keep one"));
        } else if let Some(holder) = holder(editor, card) {
            let message = format!("{} holds {word:?}", editor.edition.player_name(holder));
            return Err(words
                .unreadable(&message, "leave it out, or first give it to the bank with `card`"));
        }
        cards.push(card);
    }
    Ok((deck, cards))
}

fn holder(editor: &Editor, card: Card) -> Option<Player> {
    let Effect::GetOutOfJail(kept) = editor.edition.effect(card) else { return None };
    editor.position.holder(kept)
}

fn unheld(editor: &Editor, deck: Deck) -> Vec<Card> {
    editor.edition.cards(deck).filter(|&card| holder(editor, card).is_none()).collect()
}

/// A deck's unseen cards and those under them, with these taken out.
fn pile_without(editor: &Editor, deck: Deck, cards: &[Card]) -> (Vec<Card>, Vec<Card>) {
    let (unseen, known) = editor.position.piles.of(deck);
    (without(unseen, cards), without(known, cards))
}

fn without(cards: &[Card], others: &[Card]) -> Vec<Card> {
    cards.iter().copied().filter(|card| !others.contains(card)).collect()
}

fn set_pile(editor: &mut Editor, deck: Deck, unseen: Vec<Card>, known: Vec<Card>) {
    let mut piles: Vec<_> =
        editor.edition.decks().map(|it| pile_without(editor, it, &[])).collect();
    piles[deck.index()] = (unseen, known);
    editor.position.piles = Piles::new(piles, 0);
}
