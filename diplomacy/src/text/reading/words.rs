//! Telling the words of an order from whatever else its line holds.

use crate::text::grammar::Role;
use crate::text::lexer::{TokenKind, tokens, uncommented};
use crate::text::nearest_province;
use crate::text::parser::Parser;
use crate::text::remark::split_remark;
use crate::{Province, Variant};

/// The part of a line that is an order, legal or not.
pub(crate) struct OrderWords<'t> {
    pub text: &'t str,
    /// The province that is probably meant, if the ordered unit's own is misspelt.
    pub misspelt_subject: Option<Province>,
}

impl<'t> OrderWords<'t> {
    /// The line without its comment or remark. `None` if the rest has words that belong to no order.
    pub fn of(variant: &Variant, line: &'t str) -> Option<OrderWords<'t>> {
        let text = uncommented(line).trim();
        if !Parser::new(variant, text).sentences_or_fragments().is_empty() {
            return Some(OrderWords { text, misspelt_subject: None });
        }
        if let Some((order, _)) = split_remark(variant, text) {
            return Some(OrderWords { text: order, misspelt_subject: None });
        }
        let mut before_remark = text;
        for mark in [" (", "[", ":"] {
            before_remark =
                &before_remark[..before_remark.find(mark).unwrap_or(before_remark.len())];
        }
        OrderWords::with_wrong_name(variant, before_remark.trim_end())
    }

    /// Any words fit the grammar as an unknown province, and so does table talk. So the name must be
    /// like a real one, or else be one word in an order that is written with an arrow.
    fn with_wrong_name(variant: &Variant, text: &'t str) -> Option<OrderWords<'t>> {
        let parser = Parser::new(variant, text);
        let phrase = parser.sentence_with_unknown_place()?;
        let has_arrow = parser.tokens().iter().any(|token| token.kind == TokenKind::Arrow);
        let mut misspelt_subject = None;
        for (role, bytes) in parser.unknown_names(phrase) {
            let name = &text[bytes];
            let meant = nearest_province(variant.map(), name, &[]);
            if role == Role::Subject {
                misspelt_subject = Some(meant?);
            } else if meant.is_none() && !(has_arrow && tokens(name).count() == 1) {
                return None;
            }
        }
        Some(OrderWords { text, misspelt_subject })
    }
}
