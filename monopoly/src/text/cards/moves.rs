//! Knowing a card that moves a token, jails or frees its player, or costs a turn.

use boardjudge_kernel::text::{fold, typo_distance};

use super::phrase::is_among;
use super::{FILLERS, Fit, Hearing};
use crate::edition::Effect;
use crate::{Card, Money, Square, SquareKind, Squares};

const BACKWARD: &str = "BACK BACKWARD BACKWARDS REVERSE RETREAT";
const FORWARD: &str = "FORWARD FORWARDS AHEAD ADVANCE";
const STEPS: &str = "SPACE SPACES SQUARE SQUARES STEP STEPS PLACES SPOTS";
const TRAVEL: &str = "GO GOTO MOVE ADVANCE TRIP RIDE WALK TAKE TOKEN DIRECTLY STRAIGHT BACK FORWARD \
    PROCEED HEAD VISIT COLLECT DOLLARS POUNDS";
/// Words that many squares have in their names, on one board or another.
const KINDS_OF_PLACE: &str = "ST SAINT STREET ROAD RD AVENUE AVE AV PLACE PL SQUARE SQ LANE \
    STATION RAILROAD RR THE OF AND";
/// A shorter word is too like other words to be known by a misspelling.
const SHORTEST_MISSPELT: usize = 6;

impl Hearing<'_> {
    /// The cards that fit, if the phrase speaks of any of those things.
    pub(super) fn by_move(&self) -> Option<Fit> {
        if let Some(nearest) = self.by_nearest() {
            return Some(nearest);
        }
        let others =
            [Self::by_jail, Self::by_lost_turn, Self::by_steps, Self::by_square, Self::by_group];
        let fit = others.iter().find_map(|by| by(self))?;
        // A sum other than the salary belongs to no such card, so the place may be mere story.
        let is_payment = |at| !self.phrase.is_salary(at) && Some(at) != self.bare_steps();
        if self.phrase.sums().any(is_payment) {
            let paying = self.by_payment().map(Fit::into_cards).unwrap_or_default();
            let moving = fit.into_cards();
            return (!moving.is_empty()).then(|| Fit::Likely([moving, paying].concat()));
        }
        Some(if self.phrase.rules_out_a_move() { Fit::Likely(fit.into_cards()) } else { fit })
    }

    fn by_jail(&self) -> Option<Fit> {
        let Hearing { edition, phrase, .. } = self;
        let own_name = edition.square_name(edition.jail());
        let last_word = fold(own_name.rsplit(' ').next().unwrap_or_default());
        let names = format!(
            "JAIL JAILED PRISON GAOL {}",
            if phrase.spells(own_name) { &last_word } else { "" }
        );
        phrase.find(&names).next()?;
        let comes_after =
            |words| phrase.find(&names).any(|at| phrase.is_preceded_by(at, "OF THE FROM", words));
        let mut frees = comes_after("OUT OUTTA LEAVE ESCAPE RELEASED FREE");
        let mut jails = comes_after("TO INTO") || phrase.has("JAILED");
        if !frees && !jails {
            frees = phrase.has("OUT");
            jails = phrase.has("GO GOTO IN SENT DIRECTLY STRAIGHT ARRESTED")
                || phrase.passes_go == Some(false);
        }
        // As in "the go to jail card, the free one".
        frees |= phrase.find("FREE KEEP").any(|at| !phrase.is_followed_by(at, "", "PARKING"));
        let visits = self.cards(|effect| leads_to(effect) == Some(edition.jail()));
        if phrase.has("VISIT VISITING") {
            return Some(Fit::Sure(visits));
        }
        let freeing = self.cards(|effect| matches!(effect, Effect::GetOutOfJail(_)));
        let mut jailing = self.cards(|effect| effect == Effect::GoToJail);
        if jailing.is_empty() || phrase.has("ADVANCE") {
            jailing.extend(visits);
        }
        Some(match (frees, jails) {
            (true, false) => Fit::Sure(freeing),
            (false, true) => Fit::Sure(jailing),
            (false, false) => Fit::Sure([freeing, jailing].concat()),
            (true, true) => Fit::Likely([freeing, jailing].concat()),
        })
    }

    fn by_lost_turn(&self) -> Option<Fit> {
        let phrase = &self.phrase;
        let mut verbs = phrase.find("LOSE LOSES LOST MISS MISSES MISSED SKIP SKIPS FORFEIT SIT");
        let is_of_turn = |verb| {
            phrase.clause(verb).any(|at| at > verb && phrase.is(at, "TURN GO ROUND THROW ROLL"))
        };
        verbs.any(is_of_turn).then(|| Fit::Sure(self.cards(|effect| effect == Effect::LoseTurn)))
    }

    fn by_nearest(&self) -> Option<Fit> {
        let phrase = &self.phrase;
        let named = self.named_groups();
        let is_nearest = phrase.has("NEAREST CLOSEST");
        if named.is_empty() {
            let any = self.cards(|effect| matches!(effect, Effect::Nearest { .. }));
            return (is_nearest && phrase.sums().next().is_none()).then_some(Fit::Likely(any));
        }
        let is_to_named =
            |effect| matches!(effect, Effect::Nearest { group, .. } if group.intersects(named));
        let cards = self.cards(is_to_named);
        let is_next = phrase.has("NEXT DOUBLE TWICE TIMES") && !cards.is_empty();
        (is_nearest || is_next).then_some(Fit::Sure(cards))
    }

    /// As in "the railroad one", which may be the nearest or a certain one.
    fn by_group(&self) -> Option<Fit> {
        let named = self.named_groups();
        let cards = self.cards(|effect| match leads_to(effect) {
            Some(square) => named.contains(square),
            None => matches!(effect, Effect::Nearest { group, .. } if group.intersects(named)),
        });
        let is_plain = self.phrase.places().filter(|&at| self.is_telling(at)).count() == 1;
        if cards.is_empty() || self.phrase.sums().any(|at| !self.phrase.is_salary(at)) {
            None
        } else {
            Some(if is_plain { Fit::Sure(cards) } else { Fit::Likely(cards) })
        }
    }

    /// The squares of each group that is named, or spoken of in the words of another edition.
    fn named_groups(&self) -> Squares {
        let Hearing { edition, phrase, .. } = self;
        let singular = |name: &str| match fold(name).strip_suffix("IES") {
            Some(stem) => format!("{stem}Y"),
            None => fold(name).trim_end_matches('S').to_owned(),
        };
        let is_named = |name: &str| phrase.spells(name) || phrase.spells(&singular(name));
        let by_name: Squares =
            edition.groups().filter(|(name, _)| is_named(name)).map(|(_, group)| group).collect();
        if !by_name.is_empty() {
            return by_name;
        }
        let says_railroad =
            ["railroad", "railway", "station", "rr", "train"].map(is_named).contains(&true);
        let is_meant = |&square: &Square| {
            let kind = edition.kind(square);
            (kind == SquareKind::Railroad && says_railroad)
                || (kind == SquareKind::Utility && is_named("utilities"))
        };
        edition.properties().iter().filter(is_meant).collect()
    }

    fn by_steps(&self) -> Option<Fit> {
        let phrase = &self.phrase;
        let is_counted =
            |&at: &usize| phrase.number(at).is_some() && phrase.is_followed_by(at, "", STEPS);
        let steps =
            phrase.places().find(is_counted).or(self.bare_steps()).and_then(|at| phrase.number(at));
        let goes_back = phrase.has(BACKWARD);
        let is_only_direction = || {
            phrase.places().all(|at| {
                phrase.number(at).is_none() && (!self.is_telling(at) || phrase.is(at, STEPS))
            })
        };
        let goals = self.named_goals();
        if steps.is_none() && !(goes_back && is_only_direction() && goals.is_empty()) {
            return None;
        }
        let is_so_far = |far: u8| steps.is_none_or(|steps| steps == Money::new(far.into()));
        let may_go_back = goes_back || !phrase.has(FORWARD);
        let is_backward = |effect| {
            matches!(effect, Effect::Back(far) if is_so_far(far) && may_go_back)
                || (matches!(effect, Effect::BackTo(_)) && steps.is_none())
        };
        let is_forward =
            |effect| matches!(effect, Effect::Forward(far) if is_so_far(far) && !goes_back);
        let cards = self.cards(|effect| is_backward(effect) || is_forward(effect));
        let ends_at_goal = |&card: &Card| {
            self.end_of_steps(self.edition.effect(card)).is_some_and(|end| goals.contains(end))
        };
        let is_sure = goals.is_empty() || cards.iter().all(ends_at_goal);
        Some(if is_sure { Fit::Sure(cards) } else { Fit::Likely(cards) })
    }

    /// The squares that are named, other than as the deck's name or as where the token stands.
    fn named_goals(&self) -> Squares {
        let edition = self.edition;
        let is_start = |square: Square| {
            edition.square_name(square) == edition.deck_name(self.deck)
                || (square.index() == self.start && square != Square::GO)
        };
        edition.squares().filter(|&square| !is_start(square) && self.names(square)).collect()
    }

    fn end_of_steps(&self, effect: Effect) -> Option<Square> {
        let lap = self.edition.squares().len();
        let ahead = if let Effect::Back(far) = effect {
            lap - usize::from(far) % lap
        } else if let Effect::Forward(far) = effect {
            far.into()
        } else {
            return None;
        };
        self.edition.squares().nth((self.start + ahead) % lap)
    }

    /// The place of the number in "back three", though not in "get 20 back".
    fn bare_steps(&self) -> Option<usize> {
        let phrase = &self.phrase;
        let directions = format!("{BACKWARD} {FORWARD}");
        let is_of_money =
            |at| phrase.is(at, "GET GETS GOT PAY PAYS GIVE GIVES COLLECT RECEIVE TAX MONEY");
        phrase.sums().find(|&at| {
            let is_within_lap =
                phrase.number(at) < Some(Money::new(self.edition.squares().len() as u32));
            let has_direction = phrase.is_preceded_by(at, "BY", &directions)
                || phrase.is_followed_by(at, "", &directions);
            is_within_lap && has_direction && !phrase.clause(at).any(is_of_money)
        })
    }

    fn by_square(&self) -> Option<Fit> {
        let Hearing { edition, phrase, .. } = self;
        let named: Squares = edition.squares().filter(|&square| self.names(square)).collect();
        let mut cards = self.cards(|effect| leads_to(effect).is_some_and(|to| named.contains(to)));
        if cards.is_empty() {
            cards = self.cards_where(|card| {
                edition.former_goal(card).is_some_and(|old| self.names_by(old, &words_of(old)))
            });
        }
        let goes_back = |card| matches!(edition.effect(card), Effect::BackTo(_));
        if phrase.has(&format!("{BACKWARD} {FORWARD}"))
            && cards.iter().any(|&card| goes_back(card) == phrase.has(BACKWARD))
        {
            cards.retain(|&card| goes_back(card) == phrase.has(BACKWARD));
        }
        // "Back to the start" is an idiom, and tells no direction.
        let says_back = phrase.has(BACKWARD) && !phrase.has("START");
        if says_back && !cards.is_empty() && !cards.iter().copied().any(goes_back) {
            let backward = self.cards(|effect| matches!(effect, Effect::Back(_)));
            return Some(Fit::Likely([cards, backward].concat()));
        }
        (!cards.is_empty() || named.intersects(edition.properties())).then_some(Fit::Sure(cards))
    }

    /// Whether a square is named in full, or by a word that no other's name has.
    fn names(&self, square: Square) -> bool {
        let Hearing { edition, phrase, .. } = self;
        let starts = square == Square::GO && phrase.find("START").any(|at| self.is_goal(at));
        starts || self.names_by(edition.square_name(square), &self.own_words(square))
    }

    fn is_goal(&self, at: usize) -> bool {
        self.phrase.is_preceded_by(at, "THE ST SAINT", "TO GOTO ON ONTO AT ADVANCE RIDE VISIT")
    }

    fn names_by(&self, name: &str, own_words: &[String]) -> bool {
        let phrase = &self.phrase;
        if fold(name) == "GO" {
            return phrase.find("GO").any(|at| self.is_go_square(at));
        } else if phrase.spells(name) {
            return true;
        }
        let is_own_word = |at: usize| {
            let word = phrase.word(at);
            own_words.iter().any(|own| own == word || is_misspelt(word, own))
        };
        let is_all_said = phrase
            .places()
            .all(|at| is_own_word(at) || !self.is_telling(at) || phrase.is(at, KINDS_OF_PLACE));
        phrase.places().any(|at| is_own_word(at) && (is_all_said || self.is_goal(at)))
    }

    /// The words of a square's name that tell it from all others.
    pub(super) fn own_words(&self, square: Square) -> Vec<String> {
        let edition = self.edition;
        let name = edition.square_name(square);
        let others = edition
            .squares()
            .map(|other| edition.square_name(other))
            .filter(|&other| other != name);
        let taken: Vec<_> = others.flat_map(words_of).collect();
        words_of(name).into_iter().filter(|word| !taken.contains(word)).collect()
    }

    /// Whether the word `go` at this place is the square, and not the verb.
    fn is_go_square(&self, at: usize) -> bool {
        let phrase = &self.phrase;
        let ends_name = phrase.after(at, "").is_none_or(|next| {
            phrase.is_salary(next)
                || phrase
                    .is(next, "COLLECT COLLECTING GET RECEIVE FOR SQUARE SPACE WITH NOW CARD ONE")
        });
        let is_goal = phrase.before(at, "THE").is_some_and(|last| {
            phrase.is(last, "TO GOTO ON ONTO AT ADVANCE REACH")
                && !phrase.is_preceded_by(last, "", "HAVE HAS HAD NEED NEEDS GOT WANT TIME READY")
        });
        let stands_alone =
            phrase.clause(at).count() == 1 && phrase.sums().any(|sum| phrase.is_salary(sum));
        ends_name && (is_goal || stands_alone)
    }

    /// Whether a word could tell one journey from another.
    fn is_telling(&self, at: usize) -> bool {
        let phrase = &self.phrase;
        !(phrase.is(at, FILLERS)
            || phrase.is(at, TRAVEL)
            || phrase.is(at, BACKWARD)
            || phrase.is_salary(at))
    }
}

pub(super) fn leads_to(effect: Effect) -> Option<Square> {
    if let Effect::Advance(square) | Effect::BackTo(square) = effect { Some(square) } else { None }
}

/// The words of a square's name by which it might be known.
fn words_of(name: &str) -> Vec<String> {
    let words = name.split([' ', '-']).map(fold);
    words.filter(|word| word.len() > 2 && !is_among(word, KINDS_OF_PLACE)).collect()
}

fn is_misspelt(word: &str, name: &str) -> bool {
    word.len() >= SHORTEST_MISSPELT
        && typo_distance(word, name).is_some_and(|edits| edits <= name.len() / 4)
}
