//! Finding a variant among many: by a filter, or by a name that is nearly right.

use std::iter;
use std::str::FromStr;

use anyhow::{Result, bail, ensure};
use boardjudge_kernel::text::{excerpt, fold, is_same_name, listing, nearest, typo_distance};

use super::{Registry, Session};

/// How many names an error suggests.
const MOST_SUGGESTIONS: usize = 5;

/// What a list of variants shows of one, and filters it by.
#[derive(Clone, Debug, Default)]
pub struct VariantSummary {
    /// Its name, and then its aliases.
    pub names: Vec<String>,
    /// The fewest players and the most.
    pub players: (usize, usize),
    /// How many provinces or squares its board has.
    pub places: usize,
    /// How many supply centres it has, in a game that has any.
    pub centres: Option<usize>,
    /// Those of its game's [`FEATURES`](super::GameSupport::FEATURES) that it has.
    pub features: Vec<&'static str>,
    /// What it is, in one line.
    pub description: String,
    /// What else words can find it by, such as its designer and its powers.
    pub keywords: Vec<String>,
}

/// Which variants to list. A variant must pass every part that is given.
#[derive(Clone, Debug, Default)]
pub struct VariantFilter {
    /// Each must be in one of its names, or begin a word of its description, credits or powers.
    pub words: String,
    /// The name of its game.
    pub game: Option<String>,
    /// How many can play it.
    pub players: Option<Bounds>,
    /// How many provinces or squares it has.
    pub size: Option<Bounds>,
    /// How many supply centres it has.
    pub centres: Option<Bounds>,
    /// Special rules that it has, by their short names.
    pub rules: Vec<String>,
}

/// A number or a range of them, written `7`, `3-5`, `10-` or `-4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    least: usize,
    most: usize,
}

impl FromStr for Bounds {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Bounds> {
        let range = text.trim().replace("..", "-").replace('+', "-");
        let (least, most) = range.split_once('-').unwrap_or((&range, &range));
        let number = |end: &str, open| if end.is_empty() { Ok(open) } else { end.parse() };
        match (number(least.trim(), 0), number(most.trim(), usize::MAX)) {
            (Ok(least), Ok(most)) if least <= most && range.contains(char::is_numeric) => {
                Ok(Bounds { least, most })
            }
            _ => bail!("{:?} is no number or range, such as 7, 3-5, 10- or -4", excerpt(text)),
        }
    }
}

impl Bounds {
    fn overlaps(self, (least, most): (usize, usize)) -> bool {
        self.least <= most && least <= self.most
    }

    fn contains(self, number: usize) -> bool {
        self.overlaps((number, number))
    }
}

impl VariantFilter {
    /// The variants that pass, in the same sequence. It fails if it names an unknown game or rule.
    pub fn apply(
        &self,
        registry: &Registry,
        mut variants: Vec<Box<dyn Session>>,
    ) -> Result<Vec<Box<dyn Session>>> {
        if let Some(game) = &self.game {
            check_known(game, "game", &registry.game_names())?;
        }
        for rule in &self.rules {
            check_known(rule, "special rule", &registry.features())?;
        }
        variants.retain(|variant| {
            self.game.as_ref().is_none_or(|game| is_same_name(game, variant.info().game))
                && self.passes(&variant.variant_summary())
        });
        Ok(variants)
    }

    fn passes(&self, variant: &VariantSummary) -> bool {
        let has_rule = |rule: &String| variant.features.iter().any(|it| is_same_name(it, rule));
        self.players.is_none_or(|players| players.overlaps(variant.players))
            && self.size.is_none_or(|size| size.contains(variant.places))
            && self
                .centres
                .is_none_or(|wanted| variant.centres.is_some_and(|it| wanted.contains(it)))
            && self.rules.iter().all(has_rule)
            && self.words.split_whitespace().all(|word| variant.has_word(&fold(word)))
    }
}

impl VariantSummary {
    /// `word` is folded.
    fn has_word(&self, word: &str) -> bool {
        let texts = self.keywords.iter().chain([&self.description]).map(String::as_str);
        let mut tails = texts.chain(self.features.iter().copied()).flat_map(from_each_word);
        self.names.iter().any(|name| fold(name).contains(word))
            || tails.any(|tail| fold(tail).starts_with(word))
    }
}

/// The rest of a text from the start of each of its words.
fn from_each_word(text: &str) -> impl Iterator<Item = &str> {
    let gaps = text.match_indices(|c: char| !c.is_alphanumeric());
    iter::once(text).chain(gaps.map(|(at, gap)| &text[at + gap.len()..]))
}

fn check_known(name: &str, noun: &str, known: &[&str]) -> Result<()> {
    ensure!(
        known.iter().any(|it| is_same_name(it, name)),
        "no {noun} is called {:?}{}; there are {}",
        excerpt(name),
        did_you_mean(nearest(name, known.iter().copied()).as_slice()),
        listing(known, "and")
    );
    Ok(())
}

/// The start of an error about an unknown name, with those that may have been meant. `known` has each
/// variant's name, followed by its aliases.
pub(super) fn no_such_variant(name: &str, known: &[Vec<String>]) -> String {
    /// Farther than any typo.
    const PART_OF_A_NAME: usize = 10;
    let key = fold(&excerpt(name));
    let distance = |known: &String| {
        let is_part = key.len() >= 3 && fold(known).contains(&key);
        typo_distance(name, known).or(is_part.then_some(PART_OF_A_NAME + known.len()))
    };
    let mut near = Vec::new();
    for names in known {
        near.extend(names.iter().filter_map(distance).min().map(|it| (it, names[0].as_str())));
    }
    near.sort_unstable();
    let names: Vec<_> = near.iter().take(MOST_SUGGESTIONS).map(|&(_, name)| name).collect();
    format!("no variant is called {:?}{}", excerpt(name), did_you_mean(&names))
}

fn did_you_mean(names: &[&str]) -> String {
    if names.is_empty() {
        String::new()
    } else {
        format!(" (did you mean {}?)", listing(names, "or"))
    }
}
