//! Knowing a card that has money change hands.

use super::moves::leads_to;
use super::payment::{Direction, payment};
use super::{Fit, Hearing, themes};
use crate::edition::Effect;
use crate::{Card, Money};

impl Hearing<'_> {
    /// The cards that fit, if the phrase has a sum or speaks of repairs or of each player.
    pub(super) fn by_payment(&self) -> Option<Fit> {
        self.by_repairs().or_else(|| self.by_choice()).or_else(|| self.by_sum())
    }

    fn by_repairs(&self) -> Option<Fit> {
        let phrase = &self.phrase;
        let is_rate = |at| phrase.is_preceded_by(at, "", "PER EACH EVERY");
        let has_rates = (phrase.has("HOUSE HOUSES") && phrase.has("HOTEL HOTELS"))
            || phrase.find("HOUSE HOTEL").any(is_rate);
        let says_repairs = phrase.has("REPAIR REPAIRS");
        // In "I have 3 houses", the number is no sum.
        let is_rate_sum = |&at: &usize| !phrase.is_followed_by(at, "", "HOUSES HOTELS");
        let sums: Vec<_> =
            phrase.sums().filter(is_rate_sum).filter_map(|at| phrase.number(at)).collect();
        let all = self.cards(|effect| matches!(effect, Effect::Repairs { .. }));
        let fitting = self.cards(|effect| {
            matches!(effect, Effect::Repairs { house, hotel } if sums.iter().all(|sum| [house, hotel].contains(sum)))
        });
        let has_building = phrase.has("HOUSE HOTEL") && !sums.is_empty();
        if has_rates || (says_repairs && sums.is_empty()) {
            return Some(if fitting.is_empty() { Fit::Likely(all) } else { Fit::Sure(fitting) });
        } else if all.is_empty() || !(says_repairs || has_building) {
            return None;
        }
        // The sum may be a rate, the player's own total, or that of a plain card about a house.
        let plain = self.by_sum().map(Fit::into_cards).unwrap_or_default();
        let is_rate_sum = |at| phrase.is_followed_by(at, "A FOR DOLLARS POUNDS", "HOUSE HOTEL");
        if !fitting.is_empty()
            && (phrase.sums().any(is_rate_sum) || (says_repairs && plain.is_empty()))
        {
            Some(Fit::Sure(fitting))
        } else {
            says_repairs.then(|| Fit::Likely([all, plain].concat()))
        }
    }

    fn by_choice(&self) -> Option<Fit> {
        let Hearing { edition, phrase, .. } = self;
        let names_deck = edition.decks().any(|deck| phrase.spells(edition.deck_name(deck)));
        let is_choice = phrase.has("OR") && (names_deck || phrase.has("DRAW CARD PICK"));
        let has_sum = |sum| phrase.sums().all(|at| phrase.number(at) == Some(sum));
        let fits = |effect| matches!(effect, Effect::PayOrDraw(sum, _) if has_sum(sum));
        is_choice.then(|| Fit::Sure(self.cards(fits)))
    }

    fn by_sum(&self) -> Option<Fit> {
        let Hearing { edition, phrase, drawer, .. } = self;
        let read = |at| payment(phrase, at, drawer);
        // A number that no card has, away from any verb of paying, is part of the story.
        let is_sum = |&at: &usize| {
            !self.with_sum(phrase.number(at)).is_empty()
                || phrase.sums().count() == 1
                || phrase.clause(at).any(|it| phrase.is(it, "PAY COLLECT RECEIVE GET OR"))
        };
        let places: Vec<_> = phrase.sums().filter(is_sum).collect();
        let place = places.last().copied();
        let sum = place.and_then(|at| phrase.number(at));
        if places.iter().any(|&at| phrase.number(at) != sum) {
            let cards = places.iter().flat_map(|&at| self.with_sum(phrase.number(at)));
            return Some(Fit::Likely(cards.collect()));
        }
        let said = read(place);
        if sum.is_none() && (said.is_with_each != Some(true) || phrase.sums().next().is_some()) {
            return None;
        }
        let direction = said.directions.first().copied();
        let with_sum = self.with_sum(sum);
        if said.directions.iter().any(|&other| Some(other) != direction) {
            return Some(Fit::Likely(with_sum));
        }
        let terms = |card: &Card| terms(edition.effect(*card));
        let goes_so = |card: &Card| {
            terms(card).is_some_and(|it| direction.is_none_or(|way| it.direction == way))
        };
        let is_so_shared = |card: &Card| {
            terms(card)
                .is_some_and(|it| said.is_with_each.is_none_or(|each| it.is_with_each == each))
        };
        let directed: Vec<_> = with_sum.into_iter().filter(goes_so).collect();
        let is_choice = |card: &Card| matches!(edition.effect(*card), Effect::PayOrDraw(..));
        let fitting: Vec<_> =
            directed.iter().copied().filter(|it| is_so_shared(it) && !is_choice(it)).collect();
        if place.is_some_and(|at| phrase.is_salary(at)) && self.speaks_of_travel() {
            return Some(Fit::Likely([self.cards(|it| leads_to(it).is_some()), fitting].concat()));
        }
        if fitting.is_empty() && said.is_with_each == Some(true) {
            // Sets differ more in a card's sum than in who pays it.
            let shared =
                self.with_sum(None).into_iter().filter(|it| goes_so(it) && is_so_shared(it));
            return Some(Fit::Likely(shared.chain(directed).collect()));
        }
        Some(self.weigh_themes(
            fitting,
            directed,
            direction.is_some() || said.is_with_each == Some(true),
        ))
    }

    /// `fitting` are the cards that do just what was said, and `near` also those that differ only
    /// in who is paid. A theme decides what the phrase left open, but never overrules it.
    fn weigh_themes(&self, fitting: Vec<Card>, near: Vec<Card>, is_explicit: bool) -> Fit {
        let Hearing { edition, phrase, .. } = self;
        let suggested = themes::suggested(edition, phrase, &near);
        let is_with_each =
            |&card: &Card| terms(edition.effect(card)).is_some_and(|it| it.is_with_each);
        let is_left_out = |card: &Card| is_with_each(card) && !fitting.contains(card);
        if suggested.iter().any(is_left_out) {
            // "Birthday, collect 10" does not say from whom.
            let has_rival = is_explicit && !fitting.is_empty();
            if has_rival {
                Fit::Likely([suggested, fitting].concat())
            } else {
                Fit::Sure(suggested)
            }
        } else if fitting.is_empty() {
            Fit::Likely(near)
        } else if is_explicit {
            Fit::Sure(fitting)
        } else if !themes::has_theme(phrase) {
            Fit::Sure(near)
        } else if suggested.is_empty() {
            Fit::Likely(near)
        } else {
            Fit::Sure(suggested)
        }
    }

    /// Whether the salary in the phrase may be that of a journey to a square that is not known.
    fn speaks_of_travel(&self) -> bool {
        let phrase = &self.phrase;
        let names_goal = |square| self.own_words(square).iter().any(|word| phrase.has(word));
        phrase.has("ADVANCE GO MOVE TRIP START")
            || !self.cards(|effect| leads_to(effect).is_some_and(names_goal)).is_empty()
    }

    /// The cards that name this sum, or with `None` any.
    pub(super) fn with_sum(&self, sum: Option<Money>) -> Vec<Card> {
        self.cards(|effect| terms(effect).is_some_and(|it| sum.is_none_or(|sum| it.sum == sum)))
    }
}

/// A payment of a fixed sum.
struct Terms {
    sum: Money,
    direction: Direction,
    is_with_each: bool,
}

fn terms(effect: Effect) -> Option<Terms> {
    let terms = |sum, direction, is_with_each| Some(Terms { sum, direction, is_with_each });
    match effect {
        Effect::Collect(sum) => terms(sum, Direction::In, false),
        Effect::Pay(sum) | Effect::PayOrDraw(sum, _) => terms(sum, Direction::Out, false),
        Effect::CollectFromEach(sum) => terms(sum, Direction::In, true),
        Effect::PayEach(sum) => terms(sum, Direction::Out, true),
        Effect::Advance(_)
        | Effect::BackTo(_)
        | Effect::Forward(_)
        | Effect::Back(_)
        | Effect::Nearest { .. }
        | Effect::Repairs { .. }
        | Effect::GetOutOfJail(_)
        | Effect::GoToJail
        | Effect::LoseTurn => None,
    }
}
