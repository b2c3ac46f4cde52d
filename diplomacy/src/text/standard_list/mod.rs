//! A shortcut for the texts that programs write: legal orders in their standard spelling, and no more.
//!
//! It gives exactly what [`Sheet::read_orders`](super::Sheet::read_orders) would, and declines any
//! text of which that is not plain.

use boardjudge_kernel::{AuthoredOrders, Span};

use super::Sheet;
use super::reading::owner_of;
use crate::rules::check;
use crate::rules::fog::as_seen;
use crate::{Order, Position, Power, SubmittedOrder, Variant};

/// Reads orders that stand a line, a semicolon or a comma apart. A line may begin with a power's name
/// and a colon, and orders under no name are `author`'s, or else their units' owners'.
pub(crate) fn read_standard_list(
    variant: &Variant,
    position: &Position,
    author: Option<Power>,
    text: &str,
) -> Option<AuthoredOrders<Variant>> {
    if text.len() > Sheet::SIZE_LIMIT || !text.bytes().all(is_plain) {
        return None;
    }
    let mut writer = author;
    let mut seen = as_seen(variant, position, author);
    let mut spelling = String::new();
    let mut orders = Vec::with_capacity(text.len() / "A PAR H\n".len() + 1);
    for (line, number) in text.split('\n').zip(1..) {
        let mut rest = line;
        let mut column = 1;
        if let Some((name, after)) = line.split_once(':') {
            let power = named_in_full(variant, name)?;
            if author.is_some_and(|author| author != power) {
                return None;
            }
            writer = Some(power);
            seen = as_seen(variant, position, Some(power));
            rest = after;
            column += name.len() + 1;
        }
        if rest.trim_ascii().is_empty() {
            continue;
        }
        for piece in rest.split([';', ',']) {
            let words = piece.trim_ascii();
            let (power, order) = standard_order(variant, &seen, writer, words, &mut spelling)?;
            let mut span = Span::whole(words);
            span.line = number;
            span.column = column + piece.len() - piece.trim_ascii_start().len();
            orders.push((Some(power), SubmittedOrder::new(words, span, Ok(order))));
            column += piece.len() + 1;
        }
    }
    Some(orders)
}

/// Any other character may be markup, or begin a comment or a quotation.
fn is_plain(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b' ' | b'\n' | b'-' | b'/' | b':' | b';' | b',')
}

fn named_in_full(variant: &Variant, name: &str) -> Option<Power> {
    variant.powers().find(|&power| variant.power_name(power).eq_ignore_ascii_case(name))
}

/// The legal order of which `text` is exactly the standard spelling, and whose it is. `spelling` is
/// only room to write in.
fn standard_order(
    variant: &Variant,
    position: &Position,
    writer: Option<Power>,
    text: &str,
    spelling: &mut String,
) -> Option<(Power, Order)> {
    let order = variant.map().parse_order(text)?;
    let power = writer.or_else(|| owner_of(variant, position, order))?;
    let order = check(variant, position, power, order).ok()?;
    spelling.clear();
    variant.map().push_order(spelling, order);
    (spelling == text).then_some((power, order))
}

#[cfg(test)]
mod tests;
