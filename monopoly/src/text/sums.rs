//! Sums of money as people write them. Every sum in an order, an edit or a card is read here.
//!
//! In a data file, a parser takes `1.500` for one and a half, and `[500, 1,000]` for three numbers.
//! The parsed values do not show how they were spelt, so the text is searched before it is parsed.

use std::ops::Range;

use boardjudge_kernel::text::excerpt;
use boardjudge_kernel::{Diagnostic, DiagnosticKind, Span};

use crate::{Edition, Money};

/// Signs that are understood in every edition, besides its own.
const CURRENCIES: [&str; 3] = ["$", "£", "€"];

impl Edition {
    /// Reads a sum such as `120`, `$1,500` or `87.50`. `1.500` is refused as ambiguous.
    pub fn read_money(&self, text: &str) -> Result<Money, Diagnostic> {
        let number = self.without_currency(text.trim());
        let span = Span::whole(text);
        if let Some((message, hint)) = ambiguous_point(number) {
            return Err(Diagnostic::new(DiagnosticKind::Ambiguous, span, message, hint));
        }
        read_number(number).ok_or_else(|| {
            let message = format!("{:?} is no sum of money", excerpt(text));
            Diagnostic::new(DiagnosticKind::Unreadable, span, message, "write a number such as 120")
        })
    }

    fn without_currency<'a>(&self, text: &'a str) -> &'a str {
        let signs = [self.currency().trim()].into_iter().chain(CURRENCIES);
        let bare = |sign: &str| text.strip_prefix(sign).or(text.strip_suffix(sign));
        signs.filter(|sign| !sign.is_empty()).find_map(bare).unwrap_or(text).trim()
    }
}

/// Digits, perhaps with commas between the thousands, and then at most two decimals.
fn read_number(number: &str) -> Option<Money> {
    let (whole, decimals) = number.split_once('.').unwrap_or((number, "0"));
    let is_whole = is_digits(whole) || is_in_thousands(whole, ',');
    if !is_whole || !is_digits(decimals) || decimals.len() > 2 {
        return None;
    }
    Money::from_f64(number.replace(',', "").parse().ok()?)
}

/// A message and a suggestion, if the number has a point that could mark thousands.
fn ambiguous_point(number: &str) -> Option<(String, String)> {
    if !is_in_thousands(number, '.') {
        return None;
    }
    let thousands = number.replace('.', "");
    let suggestion = match number.parse().ok().and_then(Money::from_f64) {
        Some(small) => format!("write {} or {small}", &*excerpt(&thousands)),
        None => format!("write {}, without a point", &*excerpt(&thousands)),
    };
    Some((format!("a point in {:?} could mark thousands or decimals", excerpt(number)), suggestion))
}

/// Whether `separator` divides a number into thousands, as in `12,500`.
fn is_in_thousands(number: &str, separator: char) -> bool {
    let Some((first, rest)) = number.split_once(separator) else { return false };
    is_digits(first)
        && first.len() <= 3
        && !first.starts_with('0')
        && rest.split(separator).all(|group| is_digits(group) && group.len() == 3)
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Checks a hand-written JSON document, such as a [`Setup`](crate::Setup), and refuses the first
/// number like `1.500`, whose point could mark thousands or decimals.
pub fn check_json_sums(text: &str) -> Result<(), Diagnostic> {
    let found = numbers(text).iter().find_map(|number| point_separator(text, number));
    found.map_or(Ok(()), |separator| Err(separator.diagnostic(text)))
}

/// A number that seems to have a thousands separator.
pub(crate) struct Separator {
    /// Where it is in the text.
    pub bytes: Range<usize>,
    pub message: String,
    pub suggestion: String,
}

impl Separator {
    pub fn diagnostic(self, text: &str) -> Diagnostic {
        let span = Span::new(text, self.bytes);
        Diagnostic::new(DiagnosticKind::Ambiguous, span, self.message, self.suggestion)
    }
}

/// Finds the thousands separators in the RON text of an edition, its options or a scenario.
pub(crate) fn separators(text: &str) -> Vec<Separator> {
    let numbers = numbers(text);
    let separator = |index: usize| {
        point_separator(text, &numbers[index]).or_else(|| comma_separator(text, &numbers, index))
    };
    (0..numbers.len()).filter_map(separator).collect()
}

fn point_separator(text: &str, number: &Number) -> Option<Separator> {
    let (message, suggestion) = ambiguous_point(&text[number.bytes.clone()])?;
    Some(Separator { bytes: number.bytes.clone(), message, suggestion })
}

/// A number that a comma joins to three more digits. In a list such as `[25,50,100]` that is
/// normal, so there it counts only if the numbers would decrease or the digits begin with a zero.
fn comma_separator(text: &str, numbers: &[Number], index: usize) -> Option<Separator> {
    let first = &numbers[index];
    let second = numbers.get(index + 1)?;
    let bytes = first.bytes.start..second.bytes.end;
    let joined = &text[bytes.clone()];
    if !is_in_thousands(joined, ',') {
        return None;
    }
    let value = |number: &Number| text[number.bytes.clone()].parse::<f64>().unwrap_or(0.0);
    let previous = numbers[..index].last().filter(|previous| previous.list == first.list);
    let falls = previous.is_some_and(|previous| value(previous) > value(first));
    if first.list.is_some() && !falls && !joined.contains(",0") {
        return None;
    }
    Some(Separator {
        bytes,
        message: format!("the comma in {:?} makes two numbers of it", excerpt(joined)),
        suggestion: format!("write {}, or put a space after the comma", joined.replace(',', "")),
    })
}

/// A word that begins with a digit, outside strings and comments.
struct Number {
    bytes: Range<usize>,
    /// The offset of the `[` of the list that directly holds it.
    list: Option<usize>,
}

fn numbers(text: &str) -> Vec<Number> {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '.';
    let mut numbers = Vec::new();
    // A stack of the open brackets: the offset of a `[`, and `None` for any other kind.
    let mut brackets = Vec::new();
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let mut length = first.len_utf8();
        match first {
            '[' => brackets.push(Some(at)),
            '(' | '{' => brackets.push(None),
            ']' | ')' | '}' => _ = brackets.pop(),
            '"' => length = string_length(rest),
            'r' if let Some(raw) = raw_string_length(rest) => length = raw,
            '/' if rest.starts_with("//") => length = rest.find(['\n', '\r']).unwrap_or(rest.len()),
            '/' if rest.starts_with("/*") => length = block_comment_length(rest),
            _ if is_in_word(first) => length = rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()),
            _ => {}
        }
        if first.is_ascii_digit() {
            let list = brackets.last().copied().flatten();
            numbers.push(Number { bytes: at..at + length, list });
        }
        at += length;
    }
    numbers
}

/// The length of the string with which `text` begins, quotes included.
fn string_length(text: &str) -> usize {
    let mut is_escaped = false;
    for (at, byte) in text.bytes().enumerate().skip(1) {
        if byte == b'"' && !is_escaped {
            return at + 1;
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    text.len()
}

/// The length of the raw string, such as `r#"..."#`, with which `text` begins.
fn raw_string_length(text: &str) -> Option<usize> {
    let after_hashes = text[1..].trim_start_matches('#');
    let contents = after_hashes.strip_prefix('"')?;
    let end = format!("\"{}", &text[1..text.len() - after_hashes.len()]);
    Some(text.len() - contents.split_once(&end).map_or(0, |(_, after)| after.len()))
}

/// The length of the comment with which `text` begins. Such comments nest.
fn block_comment_length(text: &str) -> usize {
    let mut depth = 0;
    let mut at = 0;
    while let Some(pair) = text.as_bytes().get(at..at + 2) {
        let (change, length) = match pair {
            b"/*" => (1, 2),
            b"*/" => (-1, 2),
            _ => (0, 1),
        };
        depth += change;
        at += length;
        if depth == 0 {
            return at;
        }
    }
    text.len()
}
