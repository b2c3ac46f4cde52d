//! Finding the phase that a line names, whatever words stand round it.

use boardjudge_kernel::Span;
use boardjudge_kernel::text::{excerpt, typo_distance};

use super::calendar_words::{KINDS, MAX_YEARS, SEASONS, kind_named};
use super::own_dates::UsualDate;
use super::words::{Words, is_one_of, start_of};
use crate::text::lexer::{TokenKind, tokens};
use crate::{Phase, PhaseKind, Season, Variant};

/// The other words that titles are made of.
const TITLE_WORDS: &str = "ORDERS|ORDER|RESULTS|RESULT|ADJUDICATION|REPORT|PHASE|TURN|SEASON|YEAR|\
    GAME|BOARD|DIPLOMACY|POSITION|POSITIONS|STARTING|FOR|OF|THE|AND|MY|OUR|HERE|ARE|IS|THESE|S|\
    FINAL|REVISED|UPDATED|NEW|CURRENT|PRELIMINARY";
/// With one of these, a line speaks of another time than that of its orders.
const OTHER_TIMES: &str = "DEADLINE|DUE|LAST|NEXT|UNTIL|AFTER|BEFORE|SINCE|WAS|WERE|WILL|LL|IF|\
    PREVIOUS|OLD|THANKS|THANK|LUCK|SEE YOU";
const MONTHS: &str = "JAN|JANUARY|FEB|FEBRUARY|MAR|MARCH|APR|APRIL|MAY|JUN|JUNE|JUL|JULY|AUG|\
    AUGUST|SEP|SEPT|SEPTEMBER|OCT|OCTOBER|NOV|NOVEMBER|DEC|DECEMBER";

/// The most characters of a line whose clauses are searched for a date.
const MAX_LENGTH: usize = 300;

/// A line that names a phase.
#[derive(Clone, Debug)]
pub(in crate::text) struct Title {
    /// Or why it cannot be read.
    pub phase: Result<Phase, String>,
    pub span: Span,
    /// Whether it is a mail's subject or a sentence, which counts only where there is no real title.
    pub is_mention: bool,
    /// Whether it has words that titles are not made of, such as a game's name.
    pub has_other_words: bool,
}

/// What a short year, or a season without a year, is taken from.
#[derive(Clone, Copy)]
pub(super) struct Dating<'v> {
    pub variant: &'v Variant,
    /// The phase of the title above, or else the game's.
    pub known: Option<Phase>,
}

/// A season and a year as they are written, and the words of the line that they take up.
struct Date<'w> {
    season: Season,
    year: Option<&'w str>,
    kind: Option<PhaseKind>,
    words: std::ops::Range<usize>,
}

impl Dating<'_> {
    pub fn title(self, text: &str, span: Span) -> Option<Title> {
        self.in_usual_words(text, |text| self.usual_title(text, span))
    }

    /// The phase that a mail's subject names. A reply to results keeps their subject, so that does not count.
    pub fn subject(self, text: &str, span: Span) -> Option<Title> {
        self.in_usual_words(text, |text| self.usual_subject(text, span))
    }

    /// Reads a text that may have the variant's own words for seasons and years.
    fn in_usual_words(self, text: &str, read: impl Fn(&str) -> Option<Title>) -> Option<Title> {
        if !self.variant.names().has_dates() {
            return read(text);
        }
        let usual = UsualDate::of(self.variant, text, self.known);
        let mut title = read(&usual.text)?;
        if title.phase.is_err() || !usual.is_possible {
            title.phase = Err(format!("{:?} is no phase", excerpt(text)));
        }
        Some(title)
    }

    fn usual_title(self, text: &str, span: Span) -> Option<Title> {
        let mut title = self.in_clause(text, span).or_else(|| {
            // Another clause may speak of another time: `Fall 1903 (deadline Friday)`.
            let marks = [',', '.', ';', '(', '[', '|', '-', '–', '—'];
            let mut clauses = start_of(text, MAX_LENGTH).split(marks).enumerate();
            clauses.find_map(|(index, clause)| {
                let title = self.in_clause(clause, span).filter(|it| it.phase.is_ok())?;
                let has_year = clause.contains(|c: char| c.is_ascii_digit());
                let is_mention = title.is_mention || index > 0;
                has_year.then_some(Title { is_mention, has_other_words: true, ..title })
            })
        })?;
        // A sentence that ends with a colon heads what follows it.
        title.is_mention &= !text.trim_end_matches(['*', '_', ' ']).ends_with(':');
        Some(title)
    }

    fn in_clause(self, text: &str, span: Span) -> Option<Title> {
        let all = Words::of(text);
        let words: Vec<_> = all.iter().collect();
        let no_phase = || format!("{:?} is no phase", excerpt(text));
        if all.have(OTHER_TIMES) && !all.begin_with("NEXT PHASE") {
            return None;
        }
        let Some(date) = self.find_date(&words) else {
            let title =
                Title { phase: Err(no_phase()), span, is_mention: false, has_other_words: true };
            return self.seems_a_date(&all, text).then_some(title);
        };
        let others = self.other_words(text, &date);
        let is_name = |word: &&&str| !word.starts_with(char::is_lowercase);
        let is_title = !text.trim_end().ends_with(['!', '?'])
            && !all.have("I|WE|YOU|IN")
            && others.len() <= 6
            && others.len() - others.iter().filter(is_name).count() <= 1;
        let kind = date.kind.or_else(|| words.iter().find_map(|word| kind_named(word)));
        let speaks_of_orders = kind.is_some() || all.have("ORDERS|ORDER|RESULTS|ADJUDICATION");
        let counts = match date.year {
            // `Spring 2025 League`
            Some(year)
                if is_calendar_year(year) && !self.is_game_year(year) && !others.is_empty() =>
            {
                false
            }
            Some(_) => is_title || speaks_of_orders,
            None => {
                is_title
                    && others.is_empty()
                    && (speaks_of_orders || all.are("SPRING|FALL") || all.begin_with("FOR"))
            }
        };
        let phase = self.phase(&date, kind).ok_or_else(no_phase);
        let has_other_words = !others.is_empty();
        counts.then_some(Title { phase, span, is_mention: !is_title, has_other_words })
    }

    fn usual_subject(self, text: &str, span: Span) -> Option<Title> {
        let all = Words::of(text);
        if all.have("RE") && all.have("RESULTS|RESULT|ADJUDICATION|REPORT") {
            return None;
        }
        let words: Vec<_> = all.iter().collect();
        let date = self.find_date(&words).filter(|date| date.year.is_some())?;
        let kind = date.kind.or_else(|| words.iter().find_map(|word| kind_named(word)));
        let phase = self.phase(&date, kind).ok_or(format!("{:?} is no phase", excerpt(text)));
        Some(Title { phase, span, is_mention: true, has_other_words: true })
    }

    /// The first date with a year, or else the first season.
    fn find_date<'w>(self, words: &[&'w str]) -> Option<Date<'w>> {
        let mut season_alone = None;
        for (index, &word) in words.iter().enumerate() {
            if let Some(date) = self.code(word, index) {
                return Some(date);
            }
            let Some(&(letter, _, season)) =
                SEASONS.iter().find(|(letter, names, _)| word == *letter || is_one_of(word, names))
            else {
                continue;
            };
            let date = |year, kind, words| Some(Date { season, year, kind, words });
            let is_filler = |word: &&&str| **word == "OF" || kind_named(word).is_some();
            let at = index + 1 + words[index + 1..].iter().take_while(is_filler).count();
            let after = words.get(at).and_then(|word| year_and_kind(word));
            let before = index.checked_sub(1).map(|at| words[at]).filter(|word| is_number(word));
            match (before, after) {
                (Some(year), _) if word != letter && self.is_game_year(year) => {
                    return date(Some(year), None, index - 1..index + 1);
                }
                (_, Some((year, kind))) if word != letter || year.len() > 1 => {
                    return date(Some(year), kind, index..at + 1);
                }
                _ if word != letter && !is_one_of(word, "WIN|SPR|AUT") => {
                    season_alone = season_alone.or(date(None, None, index..index + 1));
                }
                _ => {}
            }
        }
        // `Fall 19O3` has a year, though none that can be read.
        let has_digit = |word: &&str| word.contains(|c: char| c.is_ascii_digit());
        season_alone.filter(|date| !words.get(date.words.end).is_some_and(has_digit))
    }

    /// `S1901M`, `F02`, `Spring1901`
    fn code<'w>(self, word: &'w str, index: usize) -> Option<Date<'w>> {
        let (name, rest) = word.split_at(word.find(|c: char| c.is_ascii_digit())?);
        // Zines write `A03` for the autumn.
        let name = if name == "A" && rest.len() == 2 { "F" } else { name };
        let (_, _, season) = SEASONS.iter().find(|it| name == it.0 || is_one_of(name, it.1))?;
        let (year, kind) = year_and_kind(rest)?;
        let is_code =
            (year.len() > 1 || kind.is_some()) && self.variant.map().province(word).is_none();
        is_code.then_some(Date { season: *season, year: Some(year), kind, words: index..index + 1 })
    }

    fn phase(self, date: &Date, kind: Option<PhaseKind>) -> Option<Phase> {
        let start = self.variant.start().phase();
        let year = match date.year {
            Some(digits) => self.year(digits)?,
            None => match self.known {
                Some(known)
                    if known.season() == Season::Winter && date.season == Season::Spring =>
                {
                    self.variant.phase_after(known).year()
                }
                Some(known) => known.year(),
                None if date.season == start.season() => start.year(),
                None => return None,
            },
        };
        // In postal play, the spring's retreats are those of the summer.
        let is_spring = (date.season, kind) == (Season::Summer, Some(PhaseKind::Retreat))
            && !self.variant.calendar().has_season(Season::Summer);
        Phase::dated(year, if is_spring { Season::Spring } else { date.season }, kind)
    }

    /// A year of one or two digits is the nearest with that ending which is not before the start.
    fn year(self, digits: &str) -> Option<u32> {
        let written: u32 = digits.parse().ok()?;
        let start = self.variant.start().phase().year();
        if digits.len() > 2 || start < 100 {
            return Some(written);
        }
        let earliest = self.known.map_or(start, |known| known.year().saturating_sub(50).max(start));
        earliest.checked_add((written + 100 - earliest % 100) % 100)
    }

    fn is_game_year(self, word: &str) -> bool {
        let start = self.variant.start().phase().year();
        let last = self.known.map_or(start, Phase::year).saturating_add(MAX_YEARS);
        word.len() >= 3 && word.parse().is_ok_and(|year| (start..=last).contains(&year))
    }

    /// `Sommer 1901`, `Sprng 02`, `Fall 19O3`, `X1901M`
    fn seems_a_date(self, all: &Words, text: &str) -> bool {
        let is_like_season = |word: &str| {
            let names = ["SPRING", "SUMMER", "FALL", "AUTUMN", "WINTER"];
            word != "ALL"
                && names.iter().any(|name| {
                    name[..1] == *word.get(..1).unwrap_or("") && typo_distance(word, name).is_some()
                })
        };
        let words: Vec<_> = all.iter().collect();
        let begins_with_digit = |word: &str| word.starts_with(|c: char| c.is_ascii_digit());
        let has_year = words.iter().any(|word| {
            self.is_game_year(word.trim_matches(char::is_alphabetic))
                && !self.variant.name().contains(word)
        });
        let is_short = words.len() <= 4 && !text.trim_end().ends_with(['!', '?']);
        let has_season =
            words.windows(2).any(|pair| is_like_season(pair[0]) && begins_with_digit(pair[1]));
        let is_days_date = all.have(MONTHS)
            && words.iter().all(|word| is_calendar_year(word) || !self.is_game_year(word));
        !is_days_date
            && !all.have("I|WE|YOU|IN")
            && (is_short || all.have("ORDERS|RESULTS"))
            && (has_year || has_season)
    }

    /// The words of a line, as it has them, that no title needs. Those in brackets do not count.
    fn other_words<'t>(self, text: &'t str, date: &Date) -> Vec<&'t str> {
        let words = tokens(text).filter(|token| token.kind == TokenKind::Word).take(32);
        let mut others = Vec::new();
        for (index, token) in words.enumerate() {
            if index >= date.words.end && matches!(token.mark, Some('(' | '[')) {
                break;
            }
            let is_usual = date.words.contains(&index)
                || is_number(&token.word)
                || is_one_of(&token.word, TITLE_WORDS)
                || kind_named(&token.word).is_some()
                || self.variant.power(&token.word).is_some();
            if !is_usual {
                others.push(&text[token.bytes]);
            }
        }
        others
    }
}

/// Whether a year could be that in which the text was written.
fn is_calendar_year(word: &str) -> bool {
    word.parse().is_ok_and(|year: u32| (1990..2100).contains(&year))
}

fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// `1901`, `01M`
fn year_and_kind(word: &str) -> Option<(&str, Option<PhaseKind>)> {
    let year = word.trim_end_matches(char::is_alphabetic);
    let kind = match &word[year.len()..] {
        "" => None,
        letter => Some(KINDS.iter().find(|(letters, ..)| is_one_of(letter, letters))?.2),
    };
    is_number(year).then_some((year, kind))
}
