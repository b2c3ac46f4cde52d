//! A Monopoly edition, described.

use std::collections::BTreeMap;

use boardjudge_kernel::text::sentence;
use boardjudge_monopoly::{Edition, Money, Square, SquareKind};
use schemars::JsonSchema;
use serde::Serialize;

use crate::session::VariantSummary;

/// An edition, for programs.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "MonopolyEdition")]
pub(super) struct EditionInfo {
    name: String,
    game: &'static str,
    about: Option<String>,
    /// The fewest and the most.
    players: (usize, usize),
    squares: usize,
    #[serde(flatten)]
    details: Option<EditionDetails>,
}

#[derive(Serialize, JsonSchema)]
struct EditionDetails {
    board: Vec<SquareInfo>,
    /// The text of each deck's cards.
    decks: BTreeMap<String, Vec<String>>,
    /// The house rules, in words.
    rules: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct SquareInfo {
    name: String,
    kind: &'static str,
    #[serde(flatten)]
    deed: Option<DeedInfo>,
    /// What a house costs.
    #[serde(skip_serializing_if = "Option::is_none")]
    house: Option<Money>,
    #[serde(flatten)]
    tax: Option<TaxInfo>,
}

#[derive(Serialize, JsonSchema)]
struct DeedInfo {
    group: String,
    price: Money,
    rents: Vec<Money>,
}

#[derive(Serialize, JsonSchema)]
struct TaxInfo {
    tax: Money,
    /// The share of their worth that a player may pay instead.
    percent: Option<u8>,
}

impl EditionInfo {
    pub fn of(edition: &Edition, with_board: bool) -> EditionInfo {
        let cards = |deck| edition.cards(deck).map(|card| edition.card_text(card)).collect();
        EditionInfo {
            name: edition.name().to_owned(),
            game: "monopoly",
            about: edition.about().map(str::to_owned),
            players: edition.player_counts().into_inner(),
            squares: edition.squares().len(),
            details: with_board.then(|| EditionDetails {
                board: edition.squares().map(|square| square_info(edition, square)).collect(),
                decks: edition
                    .decks()
                    .map(|deck| (edition.deck_name(deck).to_owned(), cards(deck)))
                    .collect(),
                rules: edition.house_rules().collect(),
            }),
        }
    }
}

fn square_info(edition: &Edition, square: Square) -> SquareInfo {
    let square_kind = edition.kind(square);
    SquareInfo {
        name: edition.square_name(square).to_owned(),
        kind: kind(square_kind),
        deed: edition.properties().contains(square).then(|| DeedInfo {
            group: group(edition, square).to_owned(),
            price: edition.price(square),
            rents: edition.rents(square).to_vec(),
        }),
        house: matches!(square_kind, SquareKind::Street).then(|| edition.house_cost(square)),
        tax: match square_kind {
            SquareKind::Tax { flat, percent, .. } => Some(TaxInfo { tax: flat, percent }),
            _ => None,
        },
    }
}

pub(super) fn summary(edition: &Edition) -> VariantSummary {
    VariantSummary {
        names: vec![edition.name().to_owned()],
        players: edition.player_counts().into_inner(),
        places: edition.squares().len(),
        description: edition.about().map(sentence).unwrap_or_default(),
        ..VariantSummary::default()
    }
}

pub(super) fn headline(edition: &Edition) -> String {
    let (fewest, most) = edition.player_counts().into_inner();
    let players = if fewest == most { format!("{most}") } else { format!("{fewest} to {most}") };
    let about = edition.about().map(|about| format!(", {about}")).unwrap_or_default();
    format!("{}: {players} players, {} squares{about}", edition.name(), edition.squares().len())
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

pub(super) fn text(edition: &Edition) -> String {
    let mut text = headline(edition) + "\n";
    for rule in edition.house_rules() {
        text += &format!("  - {rule}\n");
    }
    text += "\nSquares\n";
    for square in edition.squares() {
        text += &format!(
            "  {:2} {}{}\n",
            square.index(),
            edition.square_name(square),
            figures(edition, square)
        );
    }
    for deck in edition.decks() {
        text += &format!("\n{}\n", edition.deck_name(deck));
        for card in edition.cards(deck) {
            text += &format!("  {:2} {}\n", card.number(), edition.card_text(card));
        }
    }
    text
}

/// What follows a square's name.
fn figures(edition: &Edition, square: Square) -> String {
    let money = |sum| edition.write_money(sum);
    let deed = || {
        let rents: Vec<_> = edition.rents(square).iter().map(ToString::to_string).collect();
        format!(
            " ({}): {}, rents {}",
            group(edition, square),
            money(edition.price(square)),
            rents.join(", ")
        )
    };
    match edition.kind(square) {
        SquareKind::Street => {
            format!("{}; a house costs {}", deed(), money(edition.house_cost(square)))
        }
        SquareKind::Railroad => deed(),
        SquareKind::Utility => format!("{} times the throw", deed()),
        SquareKind::Tax { flat, percent: Some(percent), .. } => {
            format!(": {} or {percent}%", money(flat))
        }
        SquareKind::Tax { flat, .. } => format!(": {}", money(flat)),
        _ => String::new(),
    }
}
