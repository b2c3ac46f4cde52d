//! Taking in orders, sentences and the parts of a position.

use boardjudge_kernel::Span;

use super::{Columns, Scanner, has_order, names_a_place, names_a_unit};
use crate::Order;
use crate::text::document::context::Reach;
use crate::text::document::cues::{Cue, cue};
use crate::text::document::pieces::{split_first, without_lead_in};
use crate::text::document::revisions::{cancellation, without_replaced};
use crate::text::document::shape::is_standard;
use crate::text::document::{Item, Section, Shape, Standing, Words};
use crate::text::grammar::{SENTENCE, Verb};
use crate::text::lexer::has_tokens;
use crate::text::parser::Parser;

/// A sentence that begins so changes an order above, if there is one.
const CORRECTIONS: &str =
    "ACTUALLY|CORRECTION|OOPS|WAIT|NO WAIT|ON SECOND|CANCEL|WITHDRAW|SCRATCH|NVM";

impl Scanner<'_> {
    /// Takes in the first unit of a position, or a list of centres or retreats, and returns the rest.
    pub(super) fn take_listed<'t>(
        &mut self,
        section: Section,
        text: &'t str,
        columns: &mut Columns,
    ) -> &'t str {
        let ends: &[char] = if section == Section::Units { &[',', ';'] } else { &[';'] };
        let (item, rest) = text.split_once(ends).unwrap_or((text, ""));
        // People often forget the title `Orders` after the position.
        let first = item.split(',').next().unwrap_or(item);
        let is_sentence = || {
            let parser = Parser::new(self.variant, first);
            !parser.sentences().is_empty() || parser.sentences_or_fragments().is_empty()
        };
        if section != Section::Dislodged
            && Shape::of(self.variant, first) == Shape::Order
            && is_sentence()
        {
            self.context.end_listing();
            return text;
        }
        if has_tokens(item) {
            self.context.add_listed(item.trim(), columns.span(item.trim()));
        }
        rest
    }

    /// Takes in the first order or sentence of a text, and returns the rest.
    pub(super) fn take_piece<'t>(&mut self, text: &'t str, columns: &mut Columns) -> &'t str {
        let (lead_in, mut text) = without_lead_in(self.variant, text);
        if let Some(cue @ (Cue::Revision | Cue::Undoing | Cue::Orders)) = cue(lead_in, false) {
            self.take_cue(cue, columns.span(lead_in), Reach::Paragraph);
        }
        if let Some((old, new)) = cancellation(self.variant, lead_in, text) {
            self.add_cancelled(old, columns);
            text = new;
        }
        let (piece, rest) = split_first(self.variant, text);
        let (piece, replaced) = without_replaced(self.variant, piece.trim());
        let span = columns.span(piece);
        if let Some(old) = replaced {
            self.take_cue(Cue::Revision, span, Reach::Paragraph);
            self.add_cancelled(old, columns);
        }
        let piece = piece.trim_end_matches([',', ';', '|', ' ', '\t']);
        // A table may have a column of units before that of their orders.
        let is_repeated = rest
            .trim_start_matches([' ', '\t', '|', ','])
            .strip_prefix(piece)
            .is_some_and(|it| it.starts_with([' ', '-']))
            && matches!(Shape::of(self.variant, piece), Shape::Unit | Shape::Place);
        if is_repeated || !piece.contains(char::is_alphanumeric) {
            return rest;
        }
        let shape = self.add_piece(piece, columns.span(piece)).shape;
        self.can_wrap = !has_tokens(rest) && !text.trim_end().ends_with(';');
        if shape == Shape::Prose {
            self.take_prose(piece, !has_tokens(rest), columns);
        }
        rest
    }

    fn take_prose(&mut self, text: &str, ends_line: bool, columns: &mut Columns) {
        let cue = cue(text, false);
        let words = Words::of(text);
        let names_unit = || {
            names_a_unit(self.variant, text)
                || ((words.have("ARMY|FLEET|ARMIES|FLEETS")
                    || self.variant.has_own_unit_name(text))
                    && names_a_place(self.variant, text))
        };
        if words.have("BUILD|BUILDS|THE WINTER") && names_unit() {
            return self.context.take_last_item_as_order();
        }
        let corrects = matches!(cue, Some(Cue::Revision))
            || words.begin_with("CANCEL|WITHDRAW|SCRATCH|NVM|NEVER MIND");
        if corrects && (words.begin_with(CORRECTIONS) || names_a_place(self.variant, text)) {
            self.context.expect_correction();
        }
        let Some(cue) = cue else { return };
        let has_colon = text.trim_end_matches(['*', '_']).ends_with(':');
        // A sentence that holds an order is about that one, and heads no others.
        let is_about_order = || has_order(self.variant, text) && !words.begin_with("IF");
        let heads_nothing = matches!(cue, Cue::Section(_) | Cue::For(_) | Cue::ClosingList(_))
            || (cue == Cue::Condition && !ends_line)
            || (matches!(cue, Cue::Condition | Cue::NotMeant) && is_about_order());
        if heads_nothing && !has_colon {
            return;
        }
        let reach = if cue == Cue::Orders && !has_colon { Reach::Paragraph } else { Reach::Power };
        self.take_cue(cue, columns.span(text), reach);
    }

    fn add_cancelled(&mut self, text: &str, columns: &mut Columns) {
        let text = text.trim();
        if has_tokens(text) {
            let shape = Shape::of(self.variant, text);
            let shape = if shape == Shape::Place { Shape::Unit } else { shape };
            let item = self.context.add_piece(text, columns.span(text), shape, false);
            if item.standing == Standing::Order {
                item.standing = Standing::Cancelled;
            }
        }
    }

    pub(super) fn add_piece(&mut self, text: &str, span: Span) -> &mut Item {
        let shape = Shape::of(self.variant, text);
        let without_remark = text.split(": ").next().unwrap_or(text);
        let is_terse = !Words::of(without_remark)
            .have("A|F|ARMY|FLEET|BUILD|BUILDS|WAIVE|WAIVED|REMOVE|HOLD")
            && !self.variant.has_own_unit_name(without_remark);
        if is_standard(self.variant, text) {
            self.lists_removals =
                matches!(self.variant.map().parse_order(text), Some(Order::Disband { .. }));
        } else if shape.is_meant()
            && let Some((order, _)) = Parser::new(self.variant, text).read_start(SENTENCE)
        {
            self.lists_removals = order.verb == Verb::Disband;
        }
        let is_listed = self.context.last_item().is_some_and(|last| {
            last.span.line == span.line
                && last.standing == Standing::Order
                && last.shape != Shape::Place
        });
        // In `Build Paris, Marseilles` the second name is surely an order.
        let shape = if shape == Shape::Place && is_listed { Shape::Unit } else { shape };
        let item = self.context.add_piece(text, span, shape, is_terse);
        item.lists_removals |= self.lists_removals;
        item
    }
}
