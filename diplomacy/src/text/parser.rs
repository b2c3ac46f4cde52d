//! Matching words against the grammar, in every way that they fit.

use std::cell::{Cell, OnceCell};
use std::ops::Range;

use super::grammar::{FRAGMENT, Part, Role, SENTENCE, Verb};
use super::lexer::{Token, TokenKind, tokens};
use super::places::{MIN_LETTERS, Meaning};
use crate::{Location, Power, Province, Terrain, UnitKind, Variant};

/// No order is this long, and the limit keeps the work for any text small.
pub(super) const MAX_TOKENS: usize = 96;
/// The most tokens of a unit before its province, as in "a new French fleet on the north coast of".
const MAX_TOKENS_BEFORE_PLACE: usize = 16;
/// The most words that are taken for the name of a province that does not exist.
pub(super) const MAX_UNKNOWN_WORDS: usize = 3;

/// Shorter abbreviations may be ordinary words, so they do not count as names in prose.
const MIN_LETTERS_IN_PROSE: usize = 5;

/// What a sentence says of one unit or place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Mention<'a> {
    pub kind: Option<UnitKind>,
    pub nation: Option<Power>,
    /// The tokens of the place's name; empty if there is no such role in the sentence.
    name: (usize, usize),
    pub coast: Option<&'a str>,
}

/// One way to read the words so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Phrase<'a> {
    /// The next token.
    at: usize,
    /// By [`Role`].
    mentions: [Mention<'a>; 4],
    pub verb: Verb,
    pub by_convoy: bool,
    /// Whether seas were named between the origin and the destination, or after them.
    pub has_route: bool,
    /// How many words were taken for unknown provinces.
    pub unknown_words: usize,
}

impl<'a> Phrase<'a> {
    pub fn mention(&self, role: Role) -> Mention<'a> {
        self.mentions[role as usize]
    }

    fn advanced_to(self, at: usize) -> Self {
        Phrase { at, ..self }
    }

    fn mention_mut(&mut self, role: Role) -> &mut Mention<'a> {
        &mut self.mentions[role as usize]
    }
}

/// A place that a mention could stand for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    pub location: Location,
    /// Whether it was named in full.
    pub exact: bool,
    /// Whether the same words are the full name of another province, as `Tyr` is.
    pub shadowed: bool,
}

impl Candidate {
    pub fn province(self) -> Province {
        self.location.province()
    }
}

pub(super) struct Parser<'a> {
    variant: &'a Variant,
    pub tokens: Vec<Token>,
    /// For each token, the provinces whose names may begin there.
    meanings: Vec<OnceCell<Vec<Meaning>>>,
    /// The same for nations, each with the token after its name.
    nations: Vec<OnceCell<Vec<(usize, Power)>>>,
    allow_unknown: Cell<bool>,
    reads_transforms: bool,
    /// The longest partial match that has a subject. It tells where an unreadable order went wrong.
    furthest: Cell<Phrase<'a>>,
}

impl<'a> Parser<'a> {
    pub fn new(variant: &'a Variant, text: &str) -> Self {
        let tokens: Vec<_> = tokens(text).take(MAX_TOKENS + 1).collect();
        let meanings = vec![OnceCell::new(); tokens.len() + 1];
        let nations = vec![OnceCell::new(); tokens.len() + 1];
        let allow_unknown = Cell::new(false);
        let reads_transforms = variant.has_transforms();
        let furthest = Cell::default();
        Parser { variant, tokens, meanings, nations, allow_unknown, reads_transforms, furthest }
    }

    /// A parser that reads orders to transform even if the variant has none, so as to refuse them.
    pub fn with_transforms(variant: &'a Variant, text: &str) -> Self {
        Parser { reads_transforms: true, ..Parser::new(variant, text) }
    }

    /// Every sentence that the whole text could be.
    pub fn sentences(&self) -> Vec<Phrase<'a>> {
        self.read_as(SENTENCE)
    }

    /// Every sentence that the whole text could be or, if there is none, its readings without a verb.
    pub fn sentences_or_fragments(&self) -> Vec<Phrase<'a>> {
        let sentences = self.sentences();
        if sentences.is_empty() { self.read_as(FRAGMENT) } else { sentences }
    }

    /// The sentence that the text would be if the fewest possible unknown words were provinces.
    pub fn sentence_with_unknown_place(&self) -> Option<Phrase<'a>> {
        let furthest = self.furthest.get();
        self.allow_unknown.set(true);
        let found = self.sentences().into_iter().min_by_key(|phrase| phrase.unknown_words);
        self.allow_unknown.set(false);
        self.furthest.set(furthest);
        found
    }

    /// The role and the bytes of each name in a phrase that is no province's.
    pub fn unknown_names(&self, phrase: Phrase) -> Vec<(Role, Range<usize>)> {
        let mut names = Vec::new();
        for role in [Role::Subject, Role::Object, Role::Destination, Role::Alternative] {
            if let Some(bytes) = self.bytes(phrase.mention(role))
                && self.candidates(phrase.mention(role)).is_empty()
            {
                names.push((role, bytes));
            }
        }
        names
    }

    /// The token at which every sentence broke off, and their subject, if one got that far.
    pub fn break_point(&self) -> Option<(usize, Mention<'a>)> {
        let phrase = self.furthest.get();
        if phrase.at > 0 { Some((phrase.at, phrase.mention(Role::Subject))) } else { None }
    }

    /// The longest way in which the text begins with this part, and the byte after that.
    pub fn read_start(&self, part: Part) -> Option<(Phrase<'a>, usize)> {
        let (longest, end) = self.read_at(0, part)?;
        Some((longest, self.tokens[..end].last()?.bytes.end))
    }

    /// For each way in which the text begins with this part, how many tokens that takes.
    pub fn ends_of(&self, part: Part) -> Vec<usize> {
        self.phrases(0, part).iter().map(|phrase| phrase.at).collect()
    }

    /// The longest way in which this part begins at a token, and the token after it.
    pub fn read_at(&self, at: usize, part: Part) -> Option<(Phrase<'a>, usize)> {
        let phrases = self.phrases(at, part);
        phrases.into_iter().max_by_key(|phrase| phrase.at).map(|phrase| (phrase, phrase.at))
    }

    /// Whether this part is anywhere in the text.
    pub fn contains(&self, part: Part) -> bool {
        (0..self.tokens.len()).any(|at| self.read_at(at, part).is_some())
    }

    /// The orders among other words that begin with the name of a province, as their bytes.
    pub fn orders_within(&self) -> impl Iterator<Item = Range<usize>> {
        (0..self.tokens.len()).filter(|&at| self.begins_full_name(at)).filter_map(|at| {
            let (_, end) = self.read_at(at, SENTENCE)?;
            Some(self.tokens[at].bytes.start..self.tokens[end - 1].bytes.end)
        })
    }

    /// The provinces that are named anywhere in the text, by a whole name or most of a word.
    pub fn provinces_named(&self) -> Vec<Province> {
        let mut provinces = Vec::new();
        for (at, token) in self.tokens.iter().enumerate() {
            for meaning in self.meanings(at) {
                if meaning.exact || token.word.len() >= MIN_LETTERS_IN_PROSE {
                    provinces.push(meaning.province);
                }
            }
        }
        provinces
    }

    /// Whether any province is [named](Parser::provinces_named).
    pub fn names_province(&self) -> bool {
        !self.provinces_named().is_empty()
    }

    /// The ways in which the whole text is this part.
    pub fn read_as(&self, part: Part) -> Vec<Phrase<'a>> {
        let mut phrases = self.phrases(0, part);
        phrases.retain(|phrase| phrase.at == self.tokens.len() && phrase.at <= MAX_TOKENS);
        phrases
    }

    /// The places that a mention could stand for. A coast that the province lacks is ignored
    /// (DATC 4.B.6).
    pub fn candidates(&self, mention: Mention) -> Vec<Candidate> {
        let (start, end) = mention.name;
        let meanings = || self.meanings(start).iter().filter(|meaning| meaning.end == end);
        let any_exact = meanings().any(|meaning| meaning.exact);
        let mut candidates = Vec::new();
        for &Meaning { province, ref coast, exact, .. } in meanings() {
            let coast = mention.coast.or(coast.as_deref());
            let coast = coast.and_then(|coast| self.variant.map().coast(province, coast));
            let location = coast.unwrap_or(province.into());
            candidates.push(Candidate { location, exact, shadowed: any_exact && !exact });
        }
        candidates
    }

    /// The bytes of a mention's name, if it has one.
    pub fn bytes(&self, mention: Mention) -> Option<Range<usize>> {
        let (start, end) = mention.name;
        let tokens = &self.tokens[start..end];
        Some(tokens.first()?.bytes.start..tokens.last()?.bytes.end)
    }

    /// Every way in which this part can begin at a token.
    fn phrases(&self, at: usize, part: Part) -> Vec<Phrase<'a>> {
        let mut found = Vec::new();
        self.follow(part, &[Phrase::default().advanced_to(at)], &mut found);
        found
    }

    /// Adds every way in which one of the phrases can go on with this part.
    #[expect(clippy::wildcard_enum_match_arm, reason = "`take` names the other parts")]
    fn follow(&self, part: Part, phrases: &[Phrase<'a>], found: &mut Vec<Phrase<'a>>) {
        match part {
            Part::All(parts) => self.follow_all(parts, phrases, found),
            Part::OneOf(parts) => {
                for &part in parts {
                    self.follow(part, phrases, found);
                }
            }
            Part::Maybe(parts) => {
                self.follow_all(parts, phrases, found);
                add_new(found, phrases);
            }
            Part::Repeat(parts) => {
                let mut all = phrases.to_vec();
                let mut done = 0;
                while done < all.len() {
                    let mut next = Vec::new();
                    self.follow_all(parts, &all[done..], &mut next);
                    done = all.len();
                    add_new(&mut all, &next);
                }
                add_new(found, &all);
            }
            Part::Say(words) => {
                for phrase in phrases {
                    let word = self.tokens.get(phrase.at).map_or("", |token| &token.word);
                    if has_word(words, word) && !self.is_destination(phrase.at) {
                        self.accept(found, phrase.advanced_to(phrase.at + 1));
                    }
                }
            }
            _ => {
                for &phrase in phrases {
                    self.take(part, phrase, found);
                }
            }
        }
    }

    fn follow_all(&self, parts: &[Part], phrases: &[Phrase<'a>], found: &mut Vec<Phrase<'a>>) {
        match *parts {
            [] => add_new(found, phrases),
            [last] => self.follow(last, phrases, found),
            [first, ref rest @ ..] => {
                let mut next = Vec::new();
                self.follow(first, phrases, &mut next);
                if !next.is_empty() {
                    self.follow_all(rest, &next, found);
                }
            }
        }
    }

    /// Adds a phrase to those that were found, and keeps track of the longest one.
    fn accept(&self, found: &mut Vec<Phrase<'a>>, phrase: Phrase<'a>) {
        if phrase.at > self.furthest.get().at && self.bytes(phrase.mention(Role::Subject)).is_some()
        {
            self.furthest.set(phrase);
        }
        add_new(found, &[phrase]);
    }

    /// Adds every way in which a phrase can go on with a part that has no parts of its own.
    fn take(&self, part: Part, mut phrase: Phrase<'a>, found: &mut Vec<Phrase<'a>>) {
        let token = self.tokens.get(phrase.at);
        let word = token.map_or("", |token| &token.word);
        let kind = token.map(|token| token.kind);
        let next = phrase.advanced_to(phrase.at + 1);
        let mut accept = |phrase| self.accept(found, phrase);
        match part {
            Part::Arrow if kind == Some(TokenKind::Arrow) => accept(next),
            Part::Number if word.parse::<u8>().is_ok() => accept(next),
            Part::PlaceAhead if self.has_place_ahead(phrase.at) => accept(phrase),
            Part::IfTransforms if self.reads_transforms => accept(phrase),
            Part::NoPlaceNext
                if token.is_none_or(|it| it.mark.is_some())
                    || !self.begins_full_name(phrase.at) =>
            {
                accept(phrase);
            }
            Part::Arrow
            | Part::Number
            | Part::PlaceAhead
            | Part::IfTransforms
            | Part::NoPlaceNext => {}
            Part::Means(verb) => accept(Phrase { verb, ..phrase }),
            Part::ByConvoy => accept(Phrase { by_convoy: true, ..phrase }),
            Part::Kind(role) | Part::KindInFull(role) => {
                let in_full = matches!(part, Part::KindInFull(_));
                if let Some((end, kind)) =
                    self.variant.vocabulary().kind(&self.tokens, phrase.at, in_full)
                    && !self.is_destination(phrase.at)
                {
                    phrase.mention_mut(role).kind = Some(kind);
                    accept(phrase.advanced_to(end));
                }
            }
            Part::Fleet => {
                if let Some((end, UnitKind::Fleet)) =
                    self.variant.vocabulary().kind(&self.tokens, phrase.at, false)
                    && !self.is_destination(phrase.at)
                {
                    accept(phrase.advanced_to(end));
                }
            }
            Part::Coast(role) => {
                for (end, coast) in self.variant.vocabulary().coasts(&self.tokens, phrase.at) {
                    phrase.mention_mut(role).coast = Some(coast);
                    accept(phrase.advanced_to(end));
                }
            }
            Part::Nation(role) => {
                for &(end, power) in self.nations(phrase.at) {
                    // The English Channel is nobody's.
                    if self.meanings(phrase.at).iter().any(|place| place.end > end) {
                        continue;
                    }
                    phrase.mention_mut(role).nation = Some(power);
                    accept(phrase.advanced_to(end));
                }
            }
            Part::Sea => {
                for sea in self.meanings(self.after_article(phrase.at)) {
                    if self.variant.map().terrain(sea.province) == Terrain::Sea {
                        accept(Phrase { has_route: true, at: sea.end, ..phrase });
                    }
                }
            }
            Part::SamePlace => self.take_same_place(phrase, found),
            Part::Place(role) => self.take_place(role, phrase, found),
            Part::Say(_) | Part::All(_) | Part::OneOf(_) | Part::Maybe(_) | Part::Repeat(_) => {
                self.follow(part, &[phrase], found);
            }
        }
    }

    /// `Spa`, `the North Sea`, `Spa/nc`, `the north coast of Spain`, `SPA (Spain)`
    fn take_place(&self, role: Role, phrase: Phrase<'a>, found: &mut Vec<Phrase<'a>>) {
        let coasts = |at| self.variant.vocabulary().coasts(&self.tokens, at);
        let first = self.after_article(phrase.at);
        let mut starts = Vec::new();
        for (end, coast) in coasts(first) {
            if self.says(end, "OF") {
                starts.push((end + 1, Some(coast)));
            }
        }
        starts.push((first, None));

        for (start, leading_coast) in starts {
            for meaning in self.meanings(start) {
                let mut accept = |end, coast| {
                    let mut named = phrase.advanced_to(end);
                    named.mention_mut(role).name = (start, meaning.end);
                    named.mention_mut(role).coast = coast;
                    self.accept(found, named);
                };
                accept(meaning.end, leading_coast);
                if (self.says(meaning.end, "SEA") || self.says(meaning.end, "OCEAN"))
                    && self.variant.map().terrain(meaning.province) == Terrain::Sea
                    && !self.meanings(start).iter().any(|longer| longer.end > meaning.end)
                {
                    accept(meaning.end + 1, None);
                }
                if leading_coast.is_none() {
                    for (end, coast) in coasts(meaning.end) {
                        accept(end, Some(coast));
                    }
                }
                // The province may be named a second time, in brackets.
                if meaning.exact
                    && self.tokens.get(meaning.end).is_some_and(|token| token.mark == Some('('))
                {
                    for second in self.meanings(meaning.end) {
                        if second.province == meaning.province {
                            accept(second.end, leading_coast);
                        }
                    }
                }
            }
        }

        if self.allow_unknown.get() {
            let mut unknown = phrase;
            for at in first..self.tokens.len().min(first + MAX_UNKNOWN_WORDS) {
                if self.tokens[at].kind != TokenKind::Word || self.begins_full_name(at) {
                    break;
                }
                unknown.unknown_words += 1;
                unknown.mention_mut(role).name = (first, at + 1);
                for (end, _) in coasts(at + 1) {
                    self.accept(found, unknown.advanced_to(end));
                }
                self.accept(found, unknown.advanced_to(at + 1));
            }
        }
    }

    fn take_same_place(&self, phrase: Phrase<'a>, found: &mut Vec<Phrase<'a>>) {
        let has_object = self.bytes(phrase.mention(Role::Object)).is_some();
        let units =
            self.candidates(phrase.mention(if has_object { Role::Object } else { Role::Subject }));
        // Another province does not count even as a partial match.
        let furthest = self.furthest.get();
        let mut with_any_place = Vec::new();
        self.take_place(Role::Destination, phrase, &mut with_any_place);
        self.furthest.set(furthest);
        for phrase in with_any_place {
            let places = self.candidates(phrase.mention(Role::Destination));
            if places
                .iter()
                .any(|place| units.iter().any(|unit| unit.province() == place.province()))
            {
                self.accept(found, phrase);
            }
        }
    }

    fn meanings(&self, at: usize) -> &[Meaning] {
        self.meanings[at].get_or_init(|| {
            self.variant.vocabulary().provinces(self.variant.map(), &self.tokens, at)
        })
    }

    fn nations(&self, at: usize) -> &[(usize, Power)] {
        self.nations[at].get_or_init(|| self.variant.vocabulary().nations(&self.tokens, at))
    }

    fn has_place_ahead(&self, at: usize) -> bool {
        let mut ahead = at..self.tokens.len().min(at + MAX_TOKENS_BEFORE_PLACE);
        self.allow_unknown.get() || ahead.any(|at| !self.meanings(at).is_empty())
    }

    fn begins_full_name(&self, at: usize) -> bool {
        self.meanings(at).iter().any(|meaning| meaning.exact)
    }

    /// After an arrow, `Con` is Constantinople and does not stand for "convoys".
    fn is_destination(&self, at: usize) -> bool {
        let is_name = |name: &Meaning| name.exact && name.end == at + 1;
        at > 1
            && self.tokens[at - 1].kind == TokenKind::Arrow
            && self.tokens[at].word.len() >= MIN_LETTERS
            && self.meanings(at).iter().any(is_name)
    }

    fn after_article(&self, at: usize) -> usize {
        if self.says(at, "THE") && !self.begins_full_name(at) { at + 1 } else { at }
    }

    fn says(&self, at: usize, word: &str) -> bool {
        self.tokens.get(at).is_some_and(|token| token.word == word)
    }
}

fn has_word(words: &str, word: &str) -> bool {
    // The first test is quicker, and nearly always fails.
    !word.is_empty()
        && words.contains(word)
        && words.split_ascii_whitespace().any(|known| known == word)
}

fn add_new<'a>(phrases: &mut Vec<Phrase<'a>>, more: &[Phrase<'a>]) {
    for phrase in more {
        if !phrases.contains(phrase) {
            phrases.push(*phrase);
        }
    }
}
