//! Finding provinces, coasts, nations and kinds of unit among the words of an order.

use std::cmp::Reverse;

use boardjudge_kernel::sort::{sort_by, sort_by_key};
use boardjudge_kernel::text::{fold, typo_distance};

use super::lexer::{Token, TokenKind, words};
use crate::{Map, Power, Province, UnitKind, Variant};

/// The fewest letters that abbreviate a name.
pub(super) const MIN_LETTERS: usize = 3;
/// An abbreviation that fits more provinces than this is not taken for any of them.
const MAX_MEANINGS: usize = 12;

const COMPASS: [(&str, &str); 4] =
    [("NC", "NORTH"), ("SC", "SOUTH"), ("EC", "EAST"), ("WC", "WEST")];

/// Every name of a variant, as words.
#[derive(Debug)]
pub(crate) struct Vocabulary {
    /// Sorted, so that names with the same start are together.
    provinces: Vec<(Vec<String>, Province)>,
    nations: Vec<(Vec<String>, Power)>,
    /// The variant's own coast names, such as `RIVER`.
    coasts: Vec<String>,
    /// The variant's own names for units, with the longer first.
    kinds: Vec<(Vec<String>, UnitKind)>,
}

/// A province that some words could stand for.
#[derive(Clone, Debug)]
pub(super) struct Meaning {
    /// The token after those words.
    pub end: usize,
    pub province: Province,
    /// A coast that was written as part of the word, as in `SpaSC`.
    pub coast: Option<String>,
    /// Whether the words are one of its names in full.
    pub exact: bool,
}

impl Vocabulary {
    pub fn new(variant: &Variant) -> Vocabulary {
        let map = variant.map();
        let mut provinces = Vec::new();
        let mut coasts = Vec::new();
        for province in map.provinces() {
            provinces.extend(map.data(province).names().map(|name| (words(name), province)));
            coasts.extend(map.data(province).coasts.iter().map(|coast| fold(coast)));
        }
        sort_by(&mut provinces, Ord::cmp);
        sort_by(&mut coasts, Ord::cmp);
        coasts.dedup();
        let mut nations = Vec::new();
        for power in variant.powers() {
            nations.extend(variant.power_names(power).map(|name| (words(name), power)));
        }
        let mut kinds = Vec::new();
        for kind in UnitKind::BOTH {
            kinds.extend(variant.names().unit(kind).map(|name| (words(name), kind)));
        }
        sort_by_key(&mut kinds, |(name, _)| Reverse(name.len()));
        Vocabulary { provinces, nations, coasts, kinds }
    }

    /// What the words from `at` on could name.
    pub(super) fn provinces(&self, map: &Map, tokens: &[Token], at: usize) -> Vec<Meaning> {
        let Some(first) = tokens.get(at).filter(|token| token.kind == TokenKind::Word) else {
            return Vec::new();
        };
        let mut found = Vec::new();
        let from = self.provinces.partition_point(|(name, _)| name.first() < Some(&first.word));
        for &(ref name, province) in &self.provinces[from..] {
            if !name.first().is_some_and(|word| word.starts_with(&first.word)) {
                break;
            }
            for (end, exact) in match_name(name, tokens, at) {
                found.push(Meaning { end, province, coast: None, exact });
            }
        }

        // Names that are run together: `NorthSea`, `SpaSC`.
        let whole = |province, coast| Meaning { end: at + 1, province, coast, exact: true };
        if let Some(province) = map.province(&first.word) {
            found.push(whole(province, None));
        }
        for coast in &self.coasts {
            if let Some(name) = first.word.strip_suffix(coast)
                && let Some(province) = map.province(name)
                && map.coast(province, coast).is_some()
            {
                found.push(whole(province, Some(coast.clone())));
            }
        }

        sort_by_key(&mut found, |meaning| (meaning.end, meaning.province, !meaning.exact));
        found.dedup_by_key(|meaning| (meaning.end, meaning.province));
        let mut kept = Vec::new();
        for same_words in found.chunk_by(|one, other| one.end == other.end) {
            let are_few = same_words.len() <= MAX_MEANINGS;
            kept.extend(same_words.iter().filter(|meaning| meaning.exact || are_few).cloned());
        }
        kept
    }

    /// The nations that the words from `at` on could name, each with the token after them.
    pub(super) fn nations(&self, tokens: &[Token], at: usize) -> Vec<(usize, Power)> {
        let is_possessive =
            |token: &Token| token.word == "S" && matches!(token.mark, Some('\'' | '’'));
        let mut found = Vec::new();
        for (name, power) in &self.nations {
            for (end, _) in match_name(name, tokens, at) {
                found.push((end + usize::from(tokens.get(end).is_some_and(is_possessive)), *power));
            }
        }
        found
    }

    /// The kind of unit that the words from `at` on name, and the token after them. With `in_full`,
    /// letters and abbreviations do not count.
    pub(super) fn kind(
        &self,
        tokens: &[Token],
        at: usize,
        in_full: bool,
    ) -> Option<(usize, UnitKind)> {
        for (name, kind) in &self.kinds {
            if let Some(&(end, _)) =
                match_name(name, tokens, at).iter().find(|&&(_, is_whole)| is_whole)
            {
                return Some((end, *kind));
            }
        }
        match &*tokens.get(at)?.word {
            "ARMY" => Some((at + 1, UnitKind::Army)),
            "FLEET" => Some((at + 1, UnitKind::Fleet)),
            "A" | "AMY" if !in_full => Some((at + 1, UnitKind::Army)),
            "F" | "FLT" if !in_full => Some((at + 1, UnitKind::Fleet)),
            _ => None,
        }
    }

    /// The coasts that the words from `at` on could name, each with the token after them.
    pub(super) fn coasts(&self, tokens: &[Token], at: usize) -> Vec<(usize, &str)> {
        let Some(token) = tokens.get(at) else { return Vec::new() };
        let word = token.word.as_str();
        let next = tokens.get(at + 1).map_or("", |next| next.word.as_str());
        if let Some(coast) = self.coasts.iter().find(|coast| *coast == word) {
            let mut found = vec![(at + 1, coast.as_str())];
            if next == "COAST" {
                found.push((at + 2, coast));
            }
            return found;
        }
        let mut found = Vec::new();
        for (code, direction) in COMPASS {
            let is_initial = word == &code[..1];
            let is_direction = word.strip_suffix("ERN").unwrap_or(word) == direction;
            // A lone letter is a coast only in `Spa/s` or `Spa(s)`. DAIDE writes `SCS`.
            let is_attached = matches!(token.mark, Some('/' | '_' | '('));
            let is_code = word == code || word.strip_suffix('S') == Some(code);
            if is_code || is_direction || (is_initial && is_attached) {
                found.push((at + 1, code));
            }
            if (is_initial || is_direction) && matches!(next, "COAST" | "C") {
                found.push((at + 2, code));
            }
        }
        found
    }
}

/// Each way in which the tokens from `at` on match a name: the token after the match, and whether it
/// is the name in full. Words may be abbreviated, and "of" and the last words may be left out.
fn match_name(name: &[String], tokens: &[Token], mut at: usize) -> Vec<(usize, bool)> {
    let is_hyphen =
        |token: &Token| token.kind == TokenKind::Arrow && token.bytes.len() <= '‐'.len_utf8();
    let mut ends = Vec::new();
    let mut exact = true;
    let mut letters = 0;
    for (index, word) in name.iter().enumerate() {
        let next = at + usize::from(index > 0 && tokens.get(at).is_some_and(is_hyphen));
        let written = tokens.get(next).map_or("", |token| &token.word);
        if written.is_empty() {
            break;
        }
        let may_be_abbreviation =
            index == 0 || written.len() >= MIN_LETTERS || letters < MIN_LETTERS;
        if written == word || (word.starts_with(written) && may_be_abbreviation) {
            at = next + 1;
            exact &= written == word;
            letters += written.len();
            let is_whole = exact && index + 1 == name.len();
            if is_whole || letters >= MIN_LETTERS {
                ends.push((at, is_whole));
            }
        } else if word != "OF" {
            break;
        }
    }
    ends
}

/// The province whose name is most like this one, if any is close. The `likely` ones come first,
/// since short codes are all rather alike.
pub(crate) fn nearest_province(map: &Map, name: &str, likely: &[Province]) -> Option<Province> {
    let mut close = Vec::new();
    for province in map.provinces() {
        for known in map.data(province).names() {
            if let Some(distance) = typo_distance(name, known) {
                close.push((!likely.contains(&province), distance, province));
            }
        }
    }
    close.iter().min().map(|&(_, _, province)| province)
}
