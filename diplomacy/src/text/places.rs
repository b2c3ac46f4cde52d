//! Finding provinces, coasts and nations among the words of an order.

use super::lexer::{Token, TokenKind, words};
use crate::{Map, Power, Province, Variant};

/// The fewest letters that abbreviate a name.
const SHORTEST: usize = 3;
/// Words that could stand for more provinces than this name none.
const MOST_MEANINGS: usize = 12;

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
}

/// A province that some words could stand for.
#[derive(Clone, Debug, PartialEq, Eq)]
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
        let names = |province| map.data(province).names().map(move |name| (words(name), province));
        let mut provinces: Vec<_> = map.provinces().flat_map(names).collect();
        provinces.sort();
        let nations = variant
            .powers()
            .flat_map(|power| variant.power_names(power).map(move |name| (words(name), power)));
        let mut coasts: Vec<_> = map
            .provinces()
            .flat_map(|province| map.data(province).coasts.iter().map(|coast| super::fold(coast)))
            .collect();
        coasts.sort();
        coasts.dedup();
        Vocabulary { provinces, nations: nations.collect(), coasts }
    }

    /// What the words from `at` on could name.
    pub(super) fn provinces(&self, map: &Map, tokens: &[Token], at: usize) -> Vec<Meaning> {
        let Some(first) = tokens.get(at).filter(|token| token.kind == TokenKind::Word) else {
            return Vec::new();
        };
        let mut found = Vec::new();
        let from = self.provinces.partition_point(|(name, _)| name.first() < Some(&first.word));
        let starts_alike = |(name, _): &&(Vec<String>, _)| {
            name.first().is_some_and(|word| word.starts_with(&first.word))
        };
        for (name, province) in self.provinces[from..].iter().take_while(starts_alike) {
            found.extend(spell(name, tokens, at).map(|(end, exact)| Meaning {
                end,
                province: *province,
                coast: None,
                exact,
            }));
        }

        // Names that are run together: `NorthSea`, `SpaSC`.
        let whole = |province, coast| Meaning { end: at + 1, province, coast, exact: true };
        found.extend(map.province(&first.word).map(|province| whole(province, None)));
        for coast in &self.coasts {
            let province = first.word.strip_suffix(coast).and_then(|name| map.province(name));
            let province = province.filter(|&province| map.coast(province, coast).is_some());
            found.extend(province.map(|province| whole(province, Some(coast.clone()))));
        }

        found.sort_by_key(|meaning| (meaning.end, meaning.province, !meaning.exact));
        found.dedup_by_key(|meaning| (meaning.end, meaning.province));
        let by_length = found.chunk_by(|a, b| a.end == b.end);
        let kept = by_length.flat_map(|all| {
            all.iter().filter(move |meaning| meaning.exact || all.len() <= MOST_MEANINGS)
        });
        kept.cloned().collect()
    }

    /// The nations that the words from `at` on could name, each with the token after them.
    pub(super) fn nations(
        &self,
        tokens: &[Token],
        at: usize,
    ) -> impl Iterator<Item = (usize, Power)> {
        self.nations.iter().flat_map(move |(name, power)| {
            spell(name, tokens, at).map(|(end, _)| {
                let possessive = tokens
                    .get(end)
                    .is_some_and(|next| next.word == "S" && matches!(next.mark, Some('\'' | '’')));
                (end + usize::from(possessive), *power)
            })
        })
    }

    /// The coasts that the words from `at` on could name, each with the token after them.
    pub(super) fn coasts(&self, tokens: &[Token], at: usize) -> Vec<(usize, &str)> {
        let Some(token) = tokens.get(at) else { return Vec::new() };
        let word = token.word.as_str();
        let next = tokens.get(at + 1).map_or("", |next| next.word.as_str());
        let mut found: Vec<_> = self
            .coasts
            .iter()
            .filter(|coast| *coast == word)
            .map(|coast| (at + 1, coast.as_str()))
            .collect();
        if next == "COAST" {
            found.extend(found.clone().into_iter().map(|(end, coast)| (end + 1, coast)));
        }
        let is_own_name = !found.is_empty();
        for (code, direction) in COMPASS.into_iter().filter(|_| !is_own_name) {
            let is_initial = word == &code[..1];
            let is_direction = word.strip_suffix("ERN").unwrap_or(word) == direction;
            // A lone letter is a coast only in `Spa/s` or `Spa(s)`. DAIDE writes `SCS`.
            let is_attached = matches!(token.mark, Some('/' | '_' | '('));
            if word == code
                || word.strip_suffix('S') == Some(code)
                || is_direction
                || (is_initial && is_attached)
            {
                found.push((at + 1, code));
            }
            if (is_initial || is_direction) && matches!(next, "COAST" | "C") {
                found.push((at + 2, code));
            }
        }
        found
    }
}

/// The ways in which the words from `at` on spell a name: where each ends, and whether it is the
/// whole name. Words may be cut short, the last ones left out, and "of" too.
fn spell(
    name: &[String],
    tokens: &[Token],
    mut at: usize,
) -> impl Iterator<Item = (usize, bool)> + use<> {
    let mut ends = Vec::new();
    let (mut exact, mut letters) = (true, 0);
    for (index, word) in name.iter().enumerate() {
        let is_hyphen = |token: &Token| {
            index > 0 && token.kind == TokenKind::Arrow && token.bytes.len() <= '‐'.len_utf8()
        };
        let next = at + usize::from(tokens.get(at).is_some_and(is_hyphen));
        let Some(written) =
            tokens.get(next).map(|token| &token.word).filter(|written| !written.is_empty())
        else {
            break;
        };
        if written == word
            || (word.starts_with(written)
                && (index == 0 || written.len() >= SHORTEST || letters < SHORTEST))
        {
            (at, exact, letters) = (next + 1, exact && written == word, letters + written.len());
            let is_whole = exact && index + 1 == name.len();
            if is_whole || letters >= SHORTEST {
                ends.push((at, is_whole));
            }
        } else if word != "OF" {
            break;
        }
    }
    ends.into_iter()
}

/// The province whose name is most like this one, if any is close. The `likely` ones come first,
/// since short codes are all rather alike.
pub(crate) fn nearest_province(map: &Map, name: &str, likely: &[Province]) -> Option<Province> {
    let slips = |province| {
        map.data(province)
            .names()
            .filter_map(|known| boardjudge_kernel::text::slips(name, known))
            .min()
    };
    let close = map
        .provinces()
        .filter_map(|province| Some((!likely.contains(&province), slips(province)?, province)));
    close.min().map(|(_, _, province)| province)
}
