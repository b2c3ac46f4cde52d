//! Reading a variant's own names for units outside the grammar of orders.

use std::borrow::Cow;

use super::lexer::{Token, tokens};
use crate::{Province, SetupError, Unit, UnitKind, Variant};

/// A name is not looked for after this many tokens.
const MAX_TOKENS: usize = 48;

impl Variant {
    /// Reads `A PAR`, `Army Paris` or, where armies are called so, `king Paris`.
    pub(crate) fn parse_unit(&self, text: &str) -> Result<Unit, SetupError> {
        self.map().parse_unit(&self.with_letter(text))
    }

    /// The province of `Paris`, or of a unit as [`parse_unit`](Self::parse_unit) reads it.
    pub(crate) fn parse_place(&self, text: &str) -> Result<Province, SetupError> {
        self.map().parse_place(text).or_else(|_| self.map().parse_place(&self.with_letter(text)))
    }

    /// Whether a text has one of the variant's own names for a unit in it.
    pub(super) fn has_own_unit_name(&self, text: &str) -> bool {
        let tokens = self.tokens_if_units_are_named(text);
        (0..tokens.len()).any(|at| self.vocabulary().kind(&tokens, at, true).is_some())
    }

    /// `king Paris` as `A Paris`.
    fn with_letter<'t>(&self, text: &'t str) -> Cow<'t, str> {
        let tokens = self.tokens_if_units_are_named(text);
        if !tokens.is_empty()
            && let Some((end, kind)) = self.vocabulary().kind(&tokens, 0, true)
        {
            return format!("{}{}", kind.letter(), &text[tokens[end - 1].bytes.end..]).into();
        }
        text.into()
    }

    /// Most variants have no such names, and are spared the work.
    fn tokens_if_units_are_named(&self, text: &str) -> Vec<Token> {
        let has_names = UnitKind::BOTH.into_iter().any(|kind| self.names().unit(kind).is_some());
        if has_names { tokens(text).take(MAX_TOKENS).collect() } else { Vec::new() }
    }
}
