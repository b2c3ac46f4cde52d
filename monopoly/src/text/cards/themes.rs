//! What the cards of printed sets are about. A theme only suggests a card, since sets differ.

use super::phrase::Phrase;
use crate::edition::Effect;
use crate::{Card, Edition, Money};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Collect,
    Pay,
    CollectFromEach,
    PayEach,
    Repairs,
    Travel,
    Back,
    GetOutOfJail,
    GoToJail,
}

/// Words, the kind of card that they go with, and its usual sums, if it has any.
const THEMES: [(&str, Kind, &[u32]); 31] = [
    ("DIVIDEND DIVIDENDS", Kind::Collect, &[50]),
    ("LOAN BUILDING", Kind::Collect, &[150]),
    ("CROSSWORD PUZZLE", Kind::Collect, &[100]),
    ("ERROR MISTAKE", Kind::Collect, &[200]),
    ("STOCK STOCKS SALE", Kind::Collect, &[45, 50]),
    ("SHARES INTEREST PREFERENCE", Kind::Collect, &[25, 50]),
    ("HOLIDAY XMAS CHRISTMAS FUND ANNUITY LIFE", Kind::Collect, &[100]),
    ("INHERIT INHERITS INHERITED INHERITANCE LEGACY", Kind::Collect, &[100]),
    ("INSURANCE", Kind::Collect, &[100]),
    ("MATURES MATURED", Kind::Collect, &[100, 150]),
    ("REFUND REBATE INCOME", Kind::Collect, &[20]),
    ("CONSULTANCY CONSULTING CONSULTANT SERVICES", Kind::Collect, &[25]),
    ("BEAUTY PAGEANT", Kind::Collect, &[10]),
    ("CONTEST COMPETITION PRIZE", Kind::Collect, &[10, 100]),
    ("BONUS REWARD WINDFALL LOTTERY", Kind::Collect, &[]),
    ("DOCTOR DOCTORS DR", Kind::Pay, &[50]),
    ("HOSPITAL", Kind::Pay, &[50, 100]),
    ("SCHOOL TUITION", Kind::Pay, &[50, 150]),
    ("INSURANCE PREMIUM", Kind::Pay, &[50]),
    ("SPEEDING POOR", Kind::Pay, &[15]),
    ("DRUNK", Kind::Pay, &[20]),
    ("FINE FEE FEES TAX BILL TICKET PENALTY", Kind::Pay, &[]),
    ("BIRTHDAY", Kind::CollectFromEach, &[10]),
    ("OPERA", Kind::CollectFromEach, &[50]),
    ("PARTY", Kind::CollectFromEach, &[]),
    ("CHAIRMAN CHAIRPERSON CHAIRWOMAN CHAIR ELECTED", Kind::PayEach, &[50]),
    ("ASSESSED ASSESSMENT RENOVATION RENOVATIONS HOUSE HOUSES HOTEL HOTELS", Kind::Repairs, &[]),
    ("ADVANCE TRIP RIDE FORWARD", Kind::Travel, &[]),
    ("BACKWARD BACKWARDS", Kind::Back, &[]),
    ("FREE KEEP PARDON", Kind::GetOutOfJail, &[]),
    ("ARRESTED ARREST POLICE", Kind::GoToJail, &[]),
];

/// Those of `cards` that most of a phrase's themes suggest. A theme that has a card's very sum
/// outweighs any that have only its kind.
pub(super) fn suggested(edition: &Edition, phrase: &Phrase, cards: &[Card]) -> Vec<Card> {
    let themes: Vec<_> = THEMES.iter().filter(|(words, ..)| phrase.has(words)).collect();
    let support = |card: Card| {
        let (kind, sum) = kind_and_sum(edition.effect(card))?;
        let mut of_kind = themes.iter().filter(|(_, usual, _)| *usual == kind).peekable();
        of_kind.peek()?;
        Some(
            of_kind.filter(|(.., sums)| sums.iter().any(|&usual| Money::new(usual) == sum)).count(),
        )
    };
    let best = cards.iter().filter_map(|&card| support(card)).max();
    cards.iter().copied().filter(|&card| best.is_some() && support(card) == best).collect()
}

/// Whether a phrase has any theme that is known here.
pub(super) fn has_theme(phrase: &Phrase) -> bool {
    THEMES.iter().any(|(words, ..)| phrase.has(words))
}

fn kind_and_sum(effect: Effect) -> Option<(Kind, Money)> {
    let plain = |kind| Some((kind, Money::ZERO));
    match effect {
        Effect::Collect(sum) => Some((Kind::Collect, sum)),
        Effect::Pay(sum) | Effect::PayOrDraw(sum, _) => Some((Kind::Pay, sum)),
        Effect::CollectFromEach(sum) => Some((Kind::CollectFromEach, sum)),
        Effect::PayEach(sum) => Some((Kind::PayEach, sum)),
        Effect::Repairs { .. } => plain(Kind::Repairs),
        Effect::Advance(_) | Effect::Forward(_) | Effect::Nearest { .. } => plain(Kind::Travel),
        Effect::Back(_) | Effect::BackTo(_) => plain(Kind::Back),
        Effect::GetOutOfJail(_) => plain(Kind::GetOutOfJail),
        Effect::GoToJail => plain(Kind::GoToJail),
        Effect::LoseTurn => None,
    }
}
