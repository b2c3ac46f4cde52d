//! Matching words against the grammar, in every way that they fit.

use std::cell::{Cell, OnceCell};
use std::ops::Range;

use super::grammar::{FRAGMENT, Part, Role, SENTENCE, Verb};
use super::lexer::{Token, TokenKind, tokens};
use super::places::Meaning;
use crate::{Location, Power, Province, Terrain, UnitKind, Variant};

/// No order is this long, and the limit keeps the work for any text small.
const MOST_TOKENS: usize = 96;
/// The most words that are taken for the name of a province that does not exist.
const LONGEST_UNKNOWN_NAME: usize = 3;

/// What a sentence says of one unit or place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Mention<'a> {
    pub kind: Option<UnitKind>,
    pub nation: Option<Power>,
    /// The tokens of the place's name; empty if there is no such role in the sentence.
    name: (usize, usize),
    coast: Option<&'a str>,
}

/// One way to read the words so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Phrase<'a> {
    at: usize,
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

    fn noting(mut self, role: Role, note: impl FnOnce(&mut Mention<'a>)) -> Self {
        note(&mut self.mentions[role as usize]);
        self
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

pub(super) struct Parser<'a> {
    variant: &'a Variant,
    tokens: Vec<Token>,
    meanings: Vec<OnceCell<Vec<Meaning>>>,
    allow_unknown: Cell<bool>,
    /// The most that any sentence with a subject could take.
    furthest: Cell<Phrase<'a>>,
}

impl<'a> Parser<'a> {
    pub fn new(variant: &'a Variant, text: &str) -> Self {
        let tokens: Vec<_> = tokens(text).take(MOST_TOKENS + 1).collect();
        let meanings = vec![OnceCell::new(); tokens.len() + 1];
        Parser {
            variant,
            tokens,
            meanings,
            allow_unknown: Cell::new(false),
            furthest: Cell::default(),
        }
    }

    pub fn tokens(&self) -> &[Token] {
        &self.tokens
    }

    /// Every sentence that the whole text could be.
    pub fn sentences(&self) -> Vec<Phrase<'a>> {
        self.read_as(SENTENCE)
    }

    /// The same, or failing that its readings without a verb.
    pub fn sentences_or_fragments(&self) -> Vec<Phrase<'a>> {
        Some(self.sentences())
            .filter(|found| !found.is_empty())
            .unwrap_or_else(|| self.read_as(FRAGMENT))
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

    /// The token at which every sentence broke off, and their subject, if one got that far.
    pub fn break_point(&self) -> Option<(usize, Mention<'a>)> {
        Some(self.furthest.get())
            .filter(|phrase| phrase.at > 0)
            .map(|phrase| (phrase.at, phrase.mention(Role::Subject)))
    }

    /// The longest way in which the text begins with this part, and the byte after that.
    pub fn read_start(&self, part: Part) -> Option<(Phrase<'a>, usize)> {
        let longest = self
            .follow(part, vec![Phrase::default()])
            .into_iter()
            .max_by_key(|phrase| phrase.at)?;
        Some((longest, self.tokens[..longest.at].last()?.bytes.end))
    }

    /// Whether this part is anywhere in the text.
    pub fn contains(&self, part: Part) -> bool {
        (0..self.tokens.len())
            .any(|at| !self.follow(part, vec![Phrase::default().advanced_to(at)]).is_empty())
    }

    /// The provinces that are named anywhere in the text, by a whole name or most of a word.
    pub fn provinces_named(&self) -> impl Iterator<Item = Province> {
        let is_clear =
            |at: usize, meaning: &Meaning| meaning.exact || self.tokens[at].word.len() > 4;
        let at = move |at| {
            self.meanings(at)
                .iter()
                .filter(move |meaning| is_clear(at, meaning))
                .map(|meaning| meaning.province)
        };
        (0..self.tokens.len()).flat_map(at)
    }

    /// The ways in which the whole text is this part.
    pub fn read_as(&self, part: Part) -> Vec<Phrase<'a>> {
        let mut phrases = self.follow(part, vec![Phrase::default()]);
        phrases.retain(|phrase| phrase.at == self.tokens.len() && phrase.at <= MOST_TOKENS);
        phrases
    }

    /// The places that a mention could stand for. A coast that the province lacks is ignored
    /// (DATC 4.B.6).
    pub fn candidates(&self, mention: Mention) -> Vec<Candidate> {
        let (start, end) = mention.name;
        let meanings = || self.meanings(start).iter().filter(|meaning| meaning.end == end);
        let any_exact = meanings().any(|meaning| meaning.exact);
        let candidate = |&Meaning { province, ref coast, exact, .. }| {
            let coast = mention
                .coast
                .or(coast.as_deref())
                .and_then(|coast| self.variant.map().coast(province, coast));
            Candidate {
                location: coast.unwrap_or(province.into()),
                exact,
                shadowed: any_exact && !exact,
            }
        };
        meanings().map(candidate).collect()
    }

    /// The bytes of a mention's name, if it has one.
    pub fn bytes(&self, mention: Mention) -> Option<Range<usize>> {
        let (start, end) = mention.name;
        (start < end).then(|| self.tokens[start].bytes.start..self.tokens[end - 1].bytes.end)
    }

    /// Every way in which one of the phrases can go on with this part.
    fn follow(&self, part: Part, mut phrases: Vec<Phrase<'a>>) -> Vec<Phrase<'a>> {
        if phrases.is_empty() {
            return phrases;
        }
        let all = |parts: &[Part], phrases| {
            parts.iter().fold(phrases, |phrases, &part| self.follow(part, phrases))
        };
        let mut found = Vec::new();
        match part {
            Part::All(parts) => return all(parts, phrases),
            Part::OneOf(parts) => {
                parts.iter().for_each(|&part| add(&mut found, self.follow(part, phrases.clone())))
            }
            Part::Maybe(parts) => {
                found = all(parts, phrases.clone());
                add(&mut found, phrases);
            }
            Part::Repeat(parts) => {
                while !phrases.is_empty() {
                    add(&mut found, phrases.iter().copied());
                    phrases = all(parts, phrases);
                    phrases.retain(|phrase| !found.contains(phrase));
                }
            }
            _ => phrases.into_iter().for_each(|phrase| add(&mut found, self.take(part, phrase))),
        }
        found
    }

    /// Every way in which a phrase can go on with a part that has no parts of its own.
    fn take(&self, part: Part, phrase: Phrase<'a>) -> Vec<Phrase<'a>> {
        let token = self.tokens.get(phrase.at);
        let one_token = |fits: &dyn Fn(&Token) -> bool| {
            Vec::from_iter(
                token.filter(|token| fits(token)).map(|_| phrase.advanced_to(phrase.at + 1)),
            )
        };
        let found = match part {
            Part::Say(words) => one_token(&|token| {
                words.contains(&token.word)
                    && words.split_ascii_whitespace().any(|word| word == token.word)
            }),
            Part::Arrow => one_token(&|token| token.kind == TokenKind::Arrow),
            Part::Number => one_token(&|token| token.word.parse::<u8>().is_ok()),
            Part::Kind(role, kind) => {
                vec![phrase.noting(role, |mention| mention.kind = Some(kind))]
            }
            Part::Means(verb) => vec![Phrase { verb, ..phrase }],
            Part::ByConvoy => vec![Phrase { by_convoy: true, ..phrase }],
            Part::Nation(role) => {
                let nations = self.variant.vocabulary().nations(&self.tokens, phrase.at);
                nations
                    .map(|(end, power)| {
                        phrase.advanced_to(end).noting(role, |unit| unit.nation = Some(power))
                    })
                    .collect()
            }
            Part::Sea => {
                let is_sea = |meaning: &&Meaning| {
                    self.variant.map().terrain(meaning.province) == Terrain::Sea
                };
                let seas = self.meanings(self.after_article(phrase.at)).iter().filter(is_sea);
                seas.map(|sea| Phrase { has_route: true, ..phrase.advanced_to(sea.end) }).collect()
            }
            Part::Place(role) => self.places(role, phrase),
            Part::All(_) | Part::OneOf(_) | Part::Maybe(_) | Part::Repeat(_) => {
                self.follow(part, vec![phrase])
            }
        };
        if found.is_empty() {
            return found;
        }
        let with_subject =
            found.iter().filter(|phrase| self.bytes(phrase.mention(Role::Subject)).is_some());
        self.furthest.set(
            with_subject.copied().fold(self.furthest.get(), |a, b| if b.at > a.at { b } else { a }),
        );
        found
    }

    /// `Spa`, `the North Sea`, `Spa/nc`, `the north coast of Spain`, `SPA (Spain)`
    fn places(&self, role: Role, phrase: Phrase<'a>) -> Vec<Phrase<'a>> {
        let vocabulary = self.variant.vocabulary();
        let first = self.after_article(phrase.at);
        let leading_coasts = vocabulary
            .coasts(&self.tokens, first)
            .into_iter()
            .filter(|&(end, _)| self.says(end, "OF"));
        let starts =
            leading_coasts.map(|(end, coast)| (end + 1, Some(coast))).chain([(first, None)]);

        let mut found = Vec::new();
        for (start, leading) in starts {
            for meaning in self.meanings(start) {
                let mut ends = vec![(meaning.end, leading)];
                if leading.is_none() {
                    ends.extend(
                        vocabulary
                            .coasts(&self.tokens, meaning.end)
                            .into_iter()
                            .map(|(end, coast)| (end, Some(coast))),
                    );
                }
                if self.tokens.get(meaning.end).is_some_and(|token| token.mark == Some('(')) {
                    let glosses = self
                        .meanings(meaning.end)
                        .iter()
                        .filter(|gloss| gloss.province == meaning.province);
                    ends.extend(
                        glosses.filter(|_| meaning.exact).map(|gloss| (gloss.end, leading)),
                    );
                }
                let name = (start, meaning.end);
                let named = |(end, coast)| {
                    phrase
                        .advanced_to(end)
                        .noting(role, |place| (place.name, place.coast) = (name, coast))
                };
                add(&mut found, ends.into_iter().map(named));
            }
        }

        if self.allow_unknown.get() {
            let is_unknown = |&at: &usize| {
                self.tokens[at].kind == TokenKind::Word
                    && !self.meanings(at).iter().any(|meaning| meaning.exact)
            };
            let words = (first..self.tokens.len()).take_while(is_unknown);
            for end in (first + 1..).take(words.take(LONGEST_UNKNOWN_NAME).count()) {
                let unknown =
                    Phrase { unknown_words: phrase.unknown_words + end - first, ..phrase };
                let coasts = vocabulary.coasts(&self.tokens, end).into_iter().map(|(end, _)| end);
                found.extend(coasts.chain([end]).map(|at| {
                    unknown.advanced_to(at).noting(role, |place| place.name = (first, end))
                }));
            }
        }
        found
    }

    fn meanings(&self, at: usize) -> &[Meaning] {
        self.meanings[at].get_or_init(|| {
            self.variant.vocabulary().provinces(self.variant.map(), &self.tokens, at)
        })
    }

    fn after_article(&self, at: usize) -> usize {
        at + usize::from(
            self.says(at, "THE") && self.meanings(at).iter().all(|meaning| !meaning.exact),
        )
    }

    fn says(&self, at: usize, word: &str) -> bool {
        self.tokens.get(at).is_some_and(|token| token.word == word)
    }
}

fn add<'a>(phrases: &mut Vec<Phrase<'a>>, more: impl IntoIterator<Item = Phrase<'a>>) {
    for phrase in more {
        if !phrases.contains(&phrase) {
            phrases.push(phrase);
        }
    }
}
