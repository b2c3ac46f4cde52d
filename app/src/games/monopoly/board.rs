//! A Monopoly edition, described.

use std::io::{self, Write};

use boardjudge_monopoly::{Edition, Square, SquareKind};
use serde_json::{Value, json};

pub(super) fn headline(edition: &Edition) -> String {
    let (fewest, most) = edition.player_counts().into_inner();
    let players = if fewest == most { format!("{most}") } else { format!("{fewest} to {most}") };
    let about = edition.about().map(|about| format!(", {about}")).unwrap_or_default();
    format!("{}: {players} players, {} squares{about}", edition.name(), edition.squares().len())
}

pub(super) fn summary(edition: &Edition) -> Value {
    json!({
        "name": edition.name(),
        "game": "monopoly",
        "about": edition.about(),
        "players": <[_; 2]>::from(edition.player_counts().into_inner()),
        "squares": edition.squares().len(),
    })
}

pub(crate) fn details(edition: &Edition) -> Value {
    let deck = |deck| {
        (
            edition.deck_name(deck),
            Value::from_iter(edition.cards(deck).map(|card| edition.card_text(card))),
        )
    };
    let mut details = summary(edition);
    details["board"] = board(edition);
    details["decks"] = edition.decks().map(deck).collect();
    details["rules"] = edition.house_rules().collect();
    details
}

/// Each square in turn.
fn board(edition: &Edition) -> Value {
    let square = |square| {
        let mut entry =
            json!({ "name": edition.square_name(square), "kind": kind(edition.kind(square)) });
        if edition.properties().contains(square) {
            (entry["group"], entry["price"], entry["rents"]) = (
                group(edition, square).into(),
                json!(edition.price(square)),
                json!(edition.rents(square)),
            );
        }
        match edition.kind(square) {
            SquareKind::Street => entry["house"] = json!(edition.house_cost(square)),
            SquareKind::Tax { flat, percent, .. } => {
                (entry["tax"], entry["percent"]) = (json!(flat), json!(percent))
            }
            _ => {}
        }
        entry
    };
    edition.squares().map(square).collect()
}

fn kind(kind: SquareKind) -> &'static str {
    match kind {
        SquareKind::Go => "go",
        SquareKind::Street => "street",
        SquareKind::Railroad => "railroad",
        SquareKind::Utility => "utility",
        SquareKind::Draw(_) => "draw",
        SquareKind::Tax { .. } => "tax",
        SquareKind::Jail => "jail",
        SquareKind::GoToJail => "go_to_jail",
        SquareKind::FreeParking => "free_parking",
        _ => "rest",
    }
}

fn group(edition: &Edition, square: Square) -> &str {
    edition.groups().find(|(_, group)| group.contains(square)).map_or("", |(name, _)| name)
}

pub(super) fn show(out: &mut impl Write, edition: &Edition) -> io::Result<()> {
    writeln!(out, "{}", headline(edition))?;
    edition.house_rules().try_for_each(|rule| writeln!(out, "  - {rule}"))?;
    writeln!(out, "\nSquares")?;
    for square in edition.squares() {
        let rents: Vec<_> = edition.rents(square).iter().map(ToString::to_string).collect();
        let deed = || {
            format!(
                " ({}): {}, rents {}",
                group(edition, square),
                edition.write_money(edition.price(square)),
                rents.join(", ")
            )
        };
        let figures = match edition.kind(square) {
            SquareKind::Street => {
                format!(
                    "{}; a house costs {}",
                    deed(),
                    edition.write_money(edition.house_cost(square))
                )
            }
            SquareKind::Railroad => deed(),
            SquareKind::Utility => format!("{} times the throw", deed()),
            SquareKind::Tax { flat, percent: Some(percent), .. } => {
                format!(": {} or {percent}%", edition.write_money(flat))
            }
            SquareKind::Tax { flat, .. } => format!(": {}", edition.write_money(flat)),
            _ => String::new(),
        };
        writeln!(out, "  {:2} {}{figures}", square.index(), edition.square_name(square))?;
    }
    for deck in edition.decks() {
        writeln!(out, "\n{}", edition.deck_name(deck))?;
        edition.cards(deck).try_for_each(|card| {
            writeln!(out, "  {:2} {}", card.number(), edition.card_text(card))
        })?;
    }
    Ok(())
}
