//! The last pass over a text. It tells titles and headings from orders and prose, line by line.

mod columns;
mod headings;
mod items;

use boardjudge_kernel::Span;
use boardjudge_kernel::text::is_blank;

use self::columns::Columns;
use super::context::{Context, Reach};
use super::cues::{Cue, END_OF_PRESS, cue};
use super::markup::{Line, LineKind};
use super::rows::Row;
use super::shape::{is_standard, names_a_place};
use super::title::Dating;
use super::words::{Words, start_of};
use super::wrapping::wrapped_end;
use super::{Byline, Document, Standing, powers};
use crate::text::grammar::{LISTED_UNIT, Role};
use crate::text::lexer::{has_tokens, tokens, uncommented};
use crate::text::parser::Parser;
use crate::{Phase, Variant};

/// The most bytes of an order that is put together from several lines.
const MAX_WRAPPED: usize = 400;

pub(super) fn scan(variant: &Variant, lines: &[Line], present: Option<Phase>) -> Document {
    let is_end = |line: &Line| line.kind == LineKind::Own && ends_press(&line.text);
    let last_end_of_press = lines.iter().rposition(is_end);
    let mut scanner = Scanner {
        variant,
        present,
        context: Context::default(),
        can_wrap: false,
        lists_removals: false,
        is_press_closed_later: false,
    };
    for (index, line) in lines.iter().enumerate() {
        scanner.is_press_closed_later = last_end_of_press > Some(index);
        scanner.line(line);
        scanner.context.end_line();
    }
    scanner.context.finish()
}

fn ends_press(line: &str) -> bool {
    Words::of(start_of(line, 24)).are(END_OF_PRESS)
}

struct Scanner<'v> {
    variant: &'v Variant,
    present: Option<Phase>,
    context: Context,
    /// Whether the last item ended the line above, so that this line may be the rest of it.
    can_wrap: bool,
    /// Whether the last order on this line said to disband.
    lists_removals: bool,
    is_press_closed_later: bool,
}

impl<'v> Scanner<'v> {
    fn line(&mut self, line: &Line) {
        let mut columns = Columns::of(&line.text, line.origin);
        let text = line.text.trim();
        let can_wrap = std::mem::take(&mut self.can_wrap);
        match line.kind {
            LineKind::Own if self.context.is_in_closed_press() && !ends_press(text) => {
                self.add_talk(text, &mut columns);
            }
            LineKind::Own => self.own_line(text, &mut columns, can_wrap),
            LineKind::Quoted => self.add_talk(text, &mut columns),
            LineKind::Subject => {
                if let Some(title) = self.dating().subject(text, columns.span(text)) {
                    self.context.take_title(title);
                }
                self.add_talk(text, &mut columns);
            }
            LineKind::NewMessage => {
                self.context.begin_message(text);
                if let Some(power) = powers::heading(self.variant, text) {
                    self.context.take_name(Byline::Power(power), true);
                }
            }
            LineKind::ListStart => self.context.begin_list(),
            LineKind::ListEnd => self.context.end_list(),
        }
    }

    fn dating(&self) -> Dating<'v> {
        Dating { variant: self.variant, known: self.context.phase().or(self.present) }
    }

    fn add_talk(&mut self, text: &str, columns: &mut Columns) {
        if text.contains(char::is_alphanumeric) {
            self.context.add_talk(text, columns.span(text));
        }
    }

    fn own_line(&mut self, line: &str, columns: &mut Columns, can_wrap: bool) {
        // After `#` comes a comment, unless it is a Markdown heading that we understand.
        let bare = line.trim_start_matches('#');
        let hashes = line.len() - bare.len();
        let mut text = without_comment(bare).trim();
        let is_fence = text.starts_with("```") && tokens(text).nth(1).is_none();
        if line == "--" {
            return self.context.begin_signature();
        }
        if is_fence || !text.contains(char::is_alphanumeric) {
            // An arrow may be all that is left of an order on its line.
            let is_arrow =
                can_wrap && matches!(line, "-" | "->") && self.take_wrapped(text).is_some();
            if !is_arrow {
                self.context.end_paragraph();
            }
            return;
        }
        if hashes > 0 {
            if !self.take_heading(text, columns)
                && (hashes > 1 || text.ends_with(':'))
                && let Some(cue) = cue(text, true)
            {
                self.take_cue(cue, columns.span(text), Reach::Power);
            }
            return;
        }
        if can_wrap && let Some(rest) = self.take_wrapped(text) {
            text = rest;
        } else if self.context.listing().is_none()
            && let Some(row) = Row::of(self.variant, columns.text)
        {
            return self.take_row(&row, columns);
        } else if !is_standard(self.variant, text) && self.take_heading(text, columns) {
            return;
        } else if !can_wrap || self.context.last_item().is_none_or(|it| !it.text.ends_with(',')) {
            self.lists_removals = false;
        }
        self.take_pieces(text, columns);
    }

    /// Joins the start of a line to the order with which the line above ended, and returns the rest.
    fn take_wrapped<'t>(&mut self, line: &'t str) -> Option<&'t str> {
        let above = self.context.last_item().filter(|item| item.text.len() < MAX_WRAPPED)?;
        let end = wrapped_end(self.variant, above, line)?;
        let above = self.context.remove_last_item()?;
        let item = self.add_piece(&format!("{} {}", above.text, &line[..end]), above.span);
        item.heading = above.heading.or(item.heading);
        item.is_below_list = above.is_below_list;
        if matches!(above.standing, Standing::Conditional | Standing::Cancelled)
            || (above.shape.is_meant() && above.standing != Standing::Order)
        {
            item.standing = above.standing;
        }
        self.can_wrap = !has_tokens(&line[end..]);
        Some(line[end..].trim_start_matches([',', ';', '.']))
    }

    fn take_cue(&mut self, cue: Cue, span: Span, reach: Reach) {
        if cue == Cue::Press && self.is_press_closed_later {
            self.context.begin_closed_press();
        } else {
            self.context.take_cue(cue, span, reach);
        }
    }

    fn take_row(&mut self, row: &Row, columns: &mut Columns) {
        let origin = columns.span(columns.text);
        for cells in [row.start].iter().chain(&row.later_cells) {
            if let Some(title) = self.dating().title(cells, columns.span(cells))
                && title.phase.is_ok()
            {
                self.context.take_title(title);
                break;
            }
        }
        self.context.take_name(Byline::Power(row.power), false);
        if let Some(cue @ (Cue::Condition | Cue::NotMeant | Cue::For(_))) = cue(row.start, true) {
            self.take_cue(cue, origin, Reach::Line);
        }
        self.take_pieces(&row.orders, &mut Columns::of(&row.orders, origin));
        self.can_wrap = false;
    }

    fn take_pieces(&mut self, mut text: &str, columns: &mut Columns) {
        while has_tokens(text) {
            text = text.trim_start_matches(|c| is_blank(c) || "|,;".contains(c));
            if let Some(rest) = self.take_label(text, columns) {
                text = rest;
                self.can_wrap = false;
                continue;
            }
            text = match self.context.listing() {
                Some(section) => self.take_listed(section, text, columns),
                None => self.take_piece(text, columns),
            };
        }
    }
}

/// `Game #7: Fall 1903` and a web address have no comment.
fn without_comment(text: &str) -> &str {
    let kept = uncommented(text);
    let is_number = text[kept.len()..]
        .strip_prefix('#')
        .is_some_and(|it| it.starts_with(|c: char| c.is_ascii_digit()));
    if (is_number && Words::of(kept).end_with("GAME|BOARD|TURN"))
        || kept.ends_with("http:")
        || kept.ends_with("https:")
    {
        text
    } else {
        kept
    }
}

fn has_order(variant: &Variant, text: &str) -> bool {
    Parser::new(variant, text).orders_within().next().is_some()
}

/// Whether a text has a unit such as `A Ber` in it.
fn names_a_unit(variant: &Variant, text: &str) -> bool {
    let parser = Parser::new(variant, text);
    let is_letter = |&at: &usize| matches!(&text[parser.tokens[at].bytes.clone()], "A" | "F");
    let mut units =
        (0..parser.tokens.len()).filter(is_letter).filter_map(|at| parser.read_at(at, LISTED_UNIT));
    units.any(|(phrase, _)| {
        parser.candidates(phrase.mention(Role::Subject)).iter().any(|it| it.exact)
    })
}
