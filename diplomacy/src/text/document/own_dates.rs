//! Reading dates that are in a variant's own words, by rewriting them in the usual ones. In a game
//! that begins in 480 BC, `Spring 479 BC` becomes `Spring 0002`.

use std::ops::Range;

use boardjudge_kernel::text::{excerpt, fold};

use super::calendar_words::{MAX_YEARS, kind_named, season_named};
use crate::text::lexer::{Token, TokenKind, tokens, words};
use crate::variant::ERA_PAIRS;
use crate::{Phase, PhaseKind, Season, UnknownName, Variant};

/// A date is not looked for after this many words.
const MAX_WORDS: usize = 48;

impl Variant {
    /// The phase that a code such as `S2M` stands for, or words such as [`phase_name`](Variant::phase_name)
    /// gives. Beside a season's name, a number is the year as the variant shows it.
    pub fn read_phase(&self, text: &str) -> Result<Phase, UnknownName> {
        if !self.names().has_dates() {
            return text.parse();
        }
        let usual = UsualDate::of(self, text, None);
        usual.text.parse().ok().filter(|_| usual.is_possible).ok_or_else(|| {
            let start = self.start().phase();
            let name = self.phase_name(start);
            let code = start.code();
            UnknownName(format!(
                "{:?} is no phase; write one such as {name}, or {code}",
                excerpt(text)
            ))
        })
    }

    /// The [year](Phase::year) that the variant [shows](Variant::year_name) as this text, with or without
    /// its era.
    pub fn read_year(&self, text: &str) -> Option<u32> {
        match &terms(self, text)[..] {
            [(Term::Number { year, .. }, bytes)]
                if text[bytes.clone()] == *text.trim().trim_end_matches('.') =>
            {
                *year
            }
            _ => None,
        }
    }
}

/// A text with its date in the usual words.
pub(super) struct UsualDate {
    pub text: String,
    /// False if its year is before any that the calendar has.
    pub is_possible: bool,
}

/// One or more words of a text, as far as they bear on its date.
enum Term {
    /// A name of the variant's own, with the seasons that have it.
    OwnSeason(Vec<Season>),
    UsualSeason,
    /// `year` is the one that it stands for if it is a year, unless that is before year 0.
    Number {
        year: Option<u32>,
        has_era: bool,
    },
    Kind(PhaseKind),
    Of,
    Other,
}

impl Term {
    fn is_season(&self) -> bool {
        matches!(self, Term::OwnSeason(_) | Term::UsualSeason)
    }
}

impl UsualDate {
    /// `known` is the phase of the title above, or else the game's.
    pub fn of(variant: &Variant, text: &str, known: Option<Phase>) -> UsualDate {
        let terms = terms(variant, text);
        let kind = terms
            .iter()
            .find_map(|(term, _)| if let Term::Kind(kind) = *term { Some(kind) } else { None });
        let has_season = terms.iter().any(|(term, _)| term.is_season());
        let mut unnamed = Season::ALL.to_vec();
        unnamed.retain(|&season| !has_season && variant.names().season(season).is_empty());
        let is_year = |&index: &usize| {
            let Term::Number { has_era, .. } = terms[index].0 else { return false };
            has_era
                || is_beside_season(&terms, index)
                || (!unnamed.is_empty() && is_year_alone(variant, text, &terms[index..], known))
        };
        let year_at = (0..terms.len()).find(is_year);
        let year = year_at.and_then(|index| {
            if let Term::Number { year, .. } = terms[index].0 { year } else { None }
        });

        let mut usual = String::new();
        let mut done = 0;
        for (index, (term, bytes)) in terms.iter().enumerate() {
            let season =
                |seasons| choose(variant, seasons, year, kind, known).map_or("", Season::name);
            let words = match term {
                Term::OwnSeason(seasons) => format!("{} ", season(seasons)),
                // With four digits it cannot be taken for a year that is cut short.
                Term::Number { year: Some(year), .. }
                    if year_at == Some(index) && variant.names().years.is_some() =>
                {
                    format!("{} {year:04} ", season(&unnamed))
                }
                _ if year_at == Some(index) => {
                    format!("{} {} ", season(&unnamed), &text[bytes.clone()])
                }
                Term::UsualSeason
                | Term::Number { .. }
                | Term::Kind(_)
                | Term::Of
                | Term::Other => continue,
            };
            usual += &text[done..bytes.start];
            usual += &words;
            done = bytes.end;
        }
        UsualDate { text: usual + &text[done..], is_possible: year_at.is_none() || year.is_some() }
    }
}

/// Of some seasons that are shown alike, the one in which the calendar has this year and kind of phase.
fn choose(
    variant: &Variant,
    seasons: &[Season],
    year: Option<u32>,
    kind: Option<PhaseKind>,
    known: Option<Phase>,
) -> Option<Season> {
    let start = variant.start().phase();
    let year = year.unwrap_or(known.unwrap_or(start).year());
    let exists = |&&season: &&Season| {
        Phase::dated(year, season, kind).is_some_and(|phase| variant.calendar().has(phase, start))
    };
    seasons.iter().find(exists).or(seasons.first()).copied()
}

/// `Spring 480`, `Spring moves of 480`, `480 Spring`
fn is_beside_season(terms: &[(Term, Range<usize>)], index: usize) -> bool {
    let mut before = terms[..index].iter().map(|(term, _)| term);
    let is_season_next = match &terms[index + 1..] {
        // In `Game 7 Spring 480`, the season has its year after it.
        [_, (Term::Number { .. }, _), ..] | [] => false,
        [(next, _), ..] => next.is_season() && terms[index].1.len() > 2,
    };
    is_season_next
        || before
            .rfind(|term| !matches!(term, Term::Kind(_) | Term::Of))
            .is_some_and(Term::is_season)
}

/// Whether the first of these terms is a year, in a variant that shows no season before one.
fn is_year_alone(
    variant: &Variant,
    text: &str,
    terms: &[(Term, Range<usize>)],
    known: Option<Phase>,
) -> bool {
    let [(Term::Number { year: Some(year), .. }, digits), rest @ ..] = terms else { return false };
    let start = variant.start().phase();
    let likely = start.year()..=known.unwrap_or(start).year().saturating_add(MAX_YEARS);
    // `2 builds` is a count, so a short number needs the very word with which we show a phase.
    let has_kind = match rest {
        [(Term::Kind(kind), word), ..] => digits.len() > 2 || text[word.clone()] == *kind.name(),
        _ => false,
    };
    has_kind
        || (digits.len() > 2 && (likely.contains(year) || text.trim() == &text[digits.clone()]))
}

fn terms(variant: &Variant, text: &str) -> Vec<(Term, Range<usize>)> {
    let words = tokens(text).take(2 * MAX_WORDS).filter(|token| token.kind == TokenKind::Word);
    let mut tokens = Vec::new();
    for token in words {
        tokens.extend(split_at_digits(variant, text, token));
    }
    let mut terms = Vec::new();
    let mut rest = &tokens[..];
    while let [first, ..] = rest {
        let mut start = first.bytes.start;
        let (term, count) = if let Some(found) = own_season(variant, rest) {
            found
        } else if let Some(number) = Number::of(variant, text, rest) {
            start -= usize::from(number.has_minus);
            (Term::Number { year: number.year, has_era: number.count > 1 }, number.count)
        } else if season_named(&first.word).is_some() {
            (Term::UsualSeason, 1)
        } else if let Some(kind) = kind_named(&first.word) {
            (Term::Kind(kind), 1)
        } else {
            (if first.word == "OF" { Term::Of } else { Term::Other }, 1)
        };
        terms.push((term, start..rest[count - 1].bytes.end));
        rest = &rest[count..];
    }
    terms
}

/// `Monsoon1501` and `479BC` as two words. A code such as `S2M` stays one.
fn split_at_digits(variant: &Variant, text: &str, token: Token) -> Vec<Token> {
    let written = &text[token.bytes.clone()];
    let is_digit = |c: char| c.is_ascii_digit();
    let Some((first, last)) = written.find(is_digit).zip(written.rfind(is_digit)) else {
        return vec![token];
    };
    let part = |bytes: Range<usize>| {
        let bytes = token.bytes.start + bytes.start..token.bytes.start + bytes.end;
        Token { word: fold(&text[bytes.clone()]), bytes, ..token }
    };
    let parts = [part(0..first), part(first..last + 1), part(last + 1..written.len())];
    let [before, _, after] = [0, 1, 2].map(|index| &parts[index..=index]);
    let begins_date = first == 0
        || season_named(&before[0].word).is_some()
        || own_season(variant, before).is_some();
    let ends_date = after[0].word.is_empty() || era(variant, after).is_some();
    if begins_date && ends_date {
        parts.into_iter().filter(|part| !part.word.is_empty()).collect()
    } else {
        vec![token]
    }
}

/// The variant's own name for a season at the start of these words, and how many words it has.
fn own_season(variant: &Variant, tokens: &[Token]) -> Option<(Term, usize)> {
    let names = variant.names();
    let length = |season| {
        let name = words(names.season(season));
        let fits = tokens.len() >= name.len()
            && name.iter().zip(tokens).all(|(word, token)| *word == token.word);
        if fits { name.len() } else { 0 }
    };
    let longest =
        names.seasons.iter().map(|&(season, _)| length(season)).max().filter(|&count| count > 0)?;
    let seasons = Season::ALL.into_iter().filter(|&season| length(season) == longest);
    Some((Term::OwnSeason(seasons.collect()), longest))
}

/// A number with its era: `479`, `479 B.C.`, `AD 3`.
struct Number {
    year: Option<u32>,
    /// How many words it has.
    count: usize,
    has_minus: bool,
}

impl Number {
    fn of(variant: &Variant, text: &str, tokens: &[Token]) -> Option<Number> {
        let leading = era(variant, tokens).filter(|era| era.is_next);
        let at = leading.map_or(0, |era| era.count);
        let digits = tokens.get(at)?;
        let written: u32 = digits.word.parse().ok()?;
        let Some(years) = &variant.names().years else {
            return Some(Number { year: Some(written), count: 1, has_minus: false });
        };
        let era = leading.or_else(|| era(variant, &tokens[1..]));
        // Only a count that has no era to go on in goes below zero. In `Spring-2` the dash is a hyphen.
        let before_minus = text[..digits.bytes.start].strip_suffix('-');
        let has_minus = years.count_down
            && years.next_era().is_none()
            && before_minus.is_some_and(|before| before.is_empty() || before.ends_with(' '));
        let number = match era {
            Some(Era { is_next: true, .. }) => 1 - i64::from(written),
            _ if has_minus => -i64::from(written),
            _ => i64::from(written),
        };
        // There is no year 0 between BC and AD.
        let exists = written > 0 || years.next_era().is_none();
        let year = years.year(number, variant.start().phase().year()).filter(|_| exists);
        Some(Number { year, count: 1 + era.map_or(0, |era| era.count), has_minus })
    }
}

#[derive(Clone, Copy)]
struct Era {
    /// Whether it is the one after the variant's own, as AD is after BC.
    is_next: bool,
    /// How many words it has.
    count: usize,
}

/// The era at the start of these words, however it is punctuated.
fn era(variant: &Variant, tokens: &[Token]) -> Option<Era> {
    let years = variant.names().years.as_ref()?;
    let own = fold(years.era.as_deref()?);
    let pairs = if years.next_era().is_some() { &ERA_PAIRS[..] } else { &[] };
    let mut letters = String::new();
    let mut longest = None;
    for (token, count) in tokens.iter().zip(1..=own.len() + 1) {
        letters += &token.word;
        if letters == own || pairs.iter().any(|&(before, _)| before == letters) {
            longest = Some(Era { is_next: false, count });
        } else if pairs.iter().any(|&(_, after)| after == letters) {
            longest = Some(Era { is_next: true, count });
        }
    }
    longest
}
