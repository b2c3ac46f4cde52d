//! Who pays whom, by the verbs of a phrase and their subjects.

use super::phrase::Phrase;

/// Which way money goes for the player who has drawn.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Direction {
    In,
    Out,
}

/// What a phrase says of a payment.
pub(super) struct Payment {
    /// One for each verb that tells. They may disagree.
    pub directions: Vec<Direction>,
    /// Whether it is with each other player. `None` if they are mentioned only in passing.
    pub is_with_each: Option<bool>,
}

const GIVING: &str = "PAY PAYS PAYING PAID GIVE GIVES GIVING GAVE GIVEN OWE OWES OWED HAND HANDS";
const TAKING: &str = "COLLECT COLLECTS COLLECTED COLLECTING RECEIVE RECEIVES RECEIVED RECIEVE \
    WIN WINS WON INHERIT INHERITS INHERITED EARN EARNS EARNED GAIN GAINS CLAIM";
/// These are about money only if it comes next: "get 50", but not "get a cold".
const GETTING: &str = "GET GETS GOT TAKE TAKES TOOK FIND FINDS FOUND MAKE MADE";
const LOSING: &str = "LOSE LOSES LOST SPEND SPENDS SPENT FORFEIT DONATE";
const ALWAYS_OUT: &str = "FINED CHARGED CHARGES BILLED TAXED ASSESSED COST COSTS MINUS";
const ALWAYS_IN: &str = "AWARDED REFUNDED REWARDED PLUS";
/// To receive one of these is to pay.
const DEMANDS: &str = "BILL FINE TICKET INVOICE PENALTY DEMAND";

const DRAWER: &str = "I ME WE US YOU HE SHE HIM IM YOURE IVE YOUVE";
const BANK: &str = "BANK BANKER";
const EVERYBODY: &str = "EVERYONE EVERYBODY OTHERS OPPONENTS PLAYERS";
const ONE_OF_THEM: &str = "PLAYER PERSON OPPONENT ONE BODY";
const ARTICLES: &str = "A AN THE MY YOUR ANOTHER BACK OF";
const AUXILIARIES: &str = "MUST HAS HAVE HAD TO WILL SHALL SHOULD NEED NEEDS NOW JUST THEN ELSE";
const PASSIVES: &str = "AM IS ARE WAS WERE BE BEEN GET GETS GOT IM YOURE";
const PREPOSITIONS: &str = "TO FROM OFF BY";
const DETERMINERS: &str = "THE EACH EVERY ALL OTHER OF";

/// `sum` is the place of the sum, if there is one. `drawer` is the folded name of the player.
pub(super) fn payment(phrase: &Phrase, sum: Option<usize>, drawer: &str) -> Payment {
    let reader = Reader { phrase, drawer };
    let is_beside_sum = |at: usize| sum.is_none_or(|sum| phrase.clause(sum).any(|it| it == at));
    // A card's story has verbs too. Away from the sum, only a clause that is all about paying counts.
    let is_relevant =
        |at: usize| is_beside_sum(at) || phrase.clause(at).all(|it| reader.is_of_paying(it));
    let relevant = || phrase.places().filter(|&at| is_relevant(at));
    let mut directions: Vec<_> = relevant().filter_map(|at| reader.by_verb(at)).collect();
    if directions.is_empty() {
        directions = relevant().filter_map(|at| reader.by_preposition(at)).collect();
    }
    let is_object = |at| phrase.is_preceded_by(at, DETERMINERS, PREPOSITIONS);
    let mentions: Vec<_> = phrase.places().filter(|&at| reader.is_everybody(at)).collect();
    let is_with_each = if mentions.iter().any(|&at| is_relevant(at) || is_object(at)) {
        Some(true)
    } else {
        mentions.is_empty().then_some(false)
    };
    Payment { directions, is_with_each }
}

struct Reader<'a> {
    phrase: &'a Phrase,
    drawer: &'a str,
}

impl Reader<'_> {
    fn by_verb(&self, at: usize) -> Option<Direction> {
        let phrase = self.phrase;
        let is_of_money = phrase
            .after(at, ARTICLES)
            .is_none_or(|next| phrase.number(next).is_some() || phrase.is(next, "FROM MONEY CASH"));
        if phrase.is(at, ALWAYS_OUT) {
            Some(Direction::Out)
        } else if phrase.is(at, ALWAYS_IN) {
            Some(Direction::In)
        } else if phrase.is(at, GIVING) {
            self.of_giving(at)
        } else if phrase.is(at, LOSING) && is_of_money {
            Some(if self.has_other_subject(at, "") { Direction::In } else { Direction::Out })
        } else if phrase.is(at, TAKING) || phrase.is(at, GETTING) {
            self.of_taking(at, is_of_money || phrase.is(at, TAKING))
        } else {
            None
        }
    }

    fn of_taking(&self, at: usize, is_of_money: bool) -> Option<Direction> {
        let phrase = self.phrase;
        let drawer =
            if phrase.is_preceded_by(at, AUXILIARIES, "I") { "ME US" } else { "ME US YOU" };
        let is_from_drawer =
            |it| phrase.is(it, "FROM OFF") && phrase.is_followed_by(it, "", drawer);
        let mut later = phrase.clause(at).filter(|&it| it > at);
        // In "the doctor takes 50" and "Dad takes 50" alike, the subject is unknown.
        let has_subject = phrase
            .is(at, "COLLECTS COLLECTED RECEIVES RECEIVED GETS GOT TAKES TOOK EARNS GAINS")
            || phrase.is_preceded_by(at, "", "MUST WILL");
        if later.any(|it| phrase.is(it, DEMANDS) || is_from_drawer(it)) {
            Some(Direction::Out)
        } else if !is_of_money {
            None
        } else if self.has_other_subject(at, "") {
            Some(Direction::Out)
        } else {
            (!has_subject || !self.has_unknown_subject(at)).then_some(Direction::In)
        }
    }

    fn of_giving(&self, at: usize) -> Option<Direction> {
        let phrase = self.phrase;
        let is_participle = phrase.is(at, "PAID GIVEN OWED");
        let is_to_drawer = |it| phrase.is(it, "TO") && phrase.is_followed_by(it, "", DRAWER);
        if phrase.is_preceded_by(at, AUXILIARIES, "I") && phrase.is_followed_by(at, "", "YOU") {
            return Some(Direction::Out);
        } else if phrase.is_followed_by(at, "", "ME US YOU HIM")
            || phrase.clause(at).any(|it| it > at && is_to_drawer(it))
        {
            return Some(Direction::In);
        } else if is_participle && phrase.is_preceded_by(at, "", PASSIVES) {
            let is_other = self.has_other_subject(at, PASSIVES);
            return Some(if is_other { Direction::Out } else { Direction::In });
        } else if self.has_other_subject(at, "") {
            return Some(Direction::In);
        }
        let is_unknown = if is_participle {
            self.has_unknown_subject(at) || phrase.before(at, AUXILIARIES).is_none()
        } else {
            phrase.is(at, "PAYS GIVES GAVE OWES HANDS") && self.has_unknown_subject(at)
        };
        if !is_unknown {
            Some(Direction::Out)
        } else {
            phrase.is_followed_by(at, "", "OUT").then_some(Direction::In)
        }
    }

    /// As in "50 from the bank" or "50 to each player".
    fn by_preposition(&self, at: usize) -> Option<Direction> {
        let phrase = self.phrase;
        let party = phrase.after(at, DETERMINERS).or(phrase.after(at, ""))?;
        let is_other = self.is_other(party);
        if !phrase.is(at, "TO FROM") || !(is_other || phrase.is(party, DRAWER)) {
            return None;
        }
        Some(if phrase.is(at, "FROM") == is_other { Direction::In } else { Direction::Out })
    }

    /// Whether the bank or the other players are the subject of a verb.
    fn has_other_subject(&self, verb: usize, also_skipped: &str) -> bool {
        let phrase = self.phrase;
        phrase.before(verb, &format!("{AUXILIARIES} {also_skipped}")).is_some_and(|subject| {
            self.is_other(subject) && !phrase.is_preceded_by(subject, DETERMINERS, "TO FROM AT IN")
        })
    }

    /// Whether some word stands before a verb that does not mean the player who has drawn.
    fn has_unknown_subject(&self, verb: usize) -> bool {
        let phrase = self.phrase;
        let subject = phrase.before(verb, &format!("{AUXILIARIES} AND SO"));
        subject.is_some_and(|at| !phrase.is(at, DRAWER) && phrase.word(at) != self.drawer)
    }

    fn is_other(&self, at: usize) -> bool {
        self.phrase.is(at, BANK) || self.is_everybody(at)
    }

    fn is_everybody(&self, at: usize) -> bool {
        let phrase = self.phrase;
        let ends_its_noun = phrase.after(at, "").is_none_or(|next| {
            phrase.number(next).is_some()
                || [GIVING, TAKING, GETTING, AUXILIARIES, "OF FROM"]
                    .iter()
                    .any(|it| phrase.is(next, it))
        });
        phrase.is(at, EVERYBODY)
            || (phrase.is(at, "EACH APIECE") && ends_its_noun)
            || (phrase.is(at, "ALL") && ends_its_noun && !phrase.is_followed_by(at, "", "OF"))
            || (phrase.is(at, ONE_OF_THEM)
                && phrase.is_preceded_by(at, "OTHER SINGLE", "EACH EVERY PER"))
    }

    fn is_of_paying(&self, at: usize) -> bool {
        let lists = [
            GIVING,
            TAKING,
            GETTING,
            DRAWER,
            BANK,
            ARTICLES,
            AUXILIARIES,
            DETERMINERS,
            PREPOSITIONS,
        ];
        lists.iter().any(|words| self.phrase.is(at, words))
            || self.phrase.is(at, "AND SO THEY IT")
            || self.is_everybody(at)
    }
}
