//! Sums of money as people write them. Every sum in an order, an edit or a card is read here.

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
pub(super) fn ambiguous_point(number: &str) -> Option<(String, String)> {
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
pub(super) fn is_in_thousands(number: &str, separator: char) -> bool {
    let Some((first, rest)) = number.split_once(separator) else { return false };
    is_digits(first)
        && first.len() <= 3
        && !first.starts_with('0')
        && rest.split(separator).all(|group| is_digits(group) && group.len() == 3)
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
