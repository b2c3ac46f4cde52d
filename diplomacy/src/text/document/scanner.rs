//! The third pass over a text. It tells titles and headings from orders and prose, line by line.

use boardjudge_kernel::Span;
use boardjudge_kernel::text::{excerpt, fold, is_blank, range_in};

use super::context::{Context, Reach};
use super::cues::{Cue, cue};
use super::markup::{Line, LineKind};
use super::pieces::{split_first, without_lead_in};
use super::rows::Row;
use super::shape::{Shape, begins_order};
use super::title::Dating;
use super::words::{Words, start_of};
use super::wrapping::wrapped_end;
use super::{Byline, Document, Section, Standing, powers};
use crate::text::grammar::{Part, Role, SENTENCE, Verb};
use crate::text::lexer::{TokenKind, has_tokens, tokens, uncommented};
use crate::text::parser::Parser;
use crate::{Phase, Variant};

/// The most characters of a heading that has its orders on the same line.
const MAX_LABEL: usize = 120;
/// The most words of a name in a chat.
const MAX_NAME_WORDS: usize = 3;
/// The most bytes of an order that is put together from several lines.
const MAX_WRAPPED: usize = 400;

pub(super) fn scan(variant: &Variant, lines: &[Line], present: Option<Phase>) -> Document {
    let is_end = |line: &Line| line.kind == LineKind::Own && cue_to_end_press(&line.text);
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

fn cue_to_end_press(line: &str) -> bool {
    Words::of(start_of(line, 24)).are("ENDPRESS|END PRESS|END OF PRESS|ENDBROADCAST")
}

/// Gives the spans of a line's parts, and counts columns from the one before.
struct Columns<'t> {
    text: &'t str,
    origin: Span,
    offset: usize,
}

impl Columns<'_> {
    fn of(text: &str, origin: Span) -> Columns<'_> {
        Columns { text, origin, offset: 0 }
    }

    fn span(&mut self, part: &str) -> Span {
        let start = range_in(self.text, part).map_or(self.offset, |range| range.start);
        if start < self.offset {
            self.origin.column -= self.text[start..self.offset].chars().count();
        } else {
            self.origin.column += self.text[self.offset..start].chars().count();
        }
        self.offset = start;
        Span::whole(part).within(self.origin)
    }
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
            LineKind::Own if self.context.is_in_closed_press() && !cue_to_end_press(text) => {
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
            if !(can_wrap && (1..=2).contains(&line.len()) && self.take_wrapped(text).is_some())
                && line != ","
            {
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
        } else if self.take_heading(text, columns) {
            return;
        } else if self.context.listing().is_none()
            && let Some(row) = Row::of(self.variant, columns.text)
        {
            return self.take_row(&row, columns);
        } else if !can_wrap || self.context.last_item().is_none_or(|it| !it.text.ends_with(',')) {
            self.lists_removals = false;
        }
        self.take_pieces(text, columns);
    }

    /// Joins the start of a line to the order with which the line above ended, and returns the rest.
    fn take_wrapped<'t>(&mut self, line: &'t str) -> Option<&'t str> {
        let above = self.context.last_item().filter(|item| item.text.len() < MAX_WRAPPED)?;
        let end = wrapped_end(self.variant, &above.text, line)?;
        let above = self.context.remove_last_item()?;
        let item = self.add_piece(&format!("{} {}", above.text, &line[..end]), above.span);
        item.heading = above.heading.or(item.heading);
        if matches!(above.standing, Standing::Conditional | Standing::Cancelled)
            || (above.shape.is_meant() && above.standing != Standing::Order)
        {
            item.standing = above.standing;
        }
        self.can_wrap = !has_tokens(&line[end..]);
        Some(line[end..].trim_start_matches([',', ';', '.']))
    }

    /// Takes in a line that is a title or a power's name, and no more. False if it is neither.
    fn take_heading(&mut self, text: &str, columns: &mut Columns) -> bool {
        let label = text.trim_end_matches([':', '*', '_', ' ']);
        if let Some((_, after)) = label.split_once(':')
            && (self.context.listing().is_some() || names_a_place(self.variant, after))
        {
            return false;
        }
        if let Some(cue @ (Cue::Section(_) | Cue::For(_) | Cue::ClosingList(_))) = cue(label, true)
            && !Shape::of(self.variant, label).is_meant()
        {
            self.take_cue(cue, columns.span(text), Reach::Power);
            return true;
        }
        if self.take_title(text, columns) || self.take_power(label, columns, true) {
            return true;
        }
        let is_one_word = self.context.listing().is_none() && tokens(text).nth(1).is_none();
        is_one_word && !self.context.is_in_signature() && self.take_unknown_power(label)
    }

    /// False unless the text is a title. One that is a sentence about a phase is noted all the same.
    fn take_title(&mut self, text: &str, columns: &mut Columns) -> bool {
        let span = columns.span(text);
        let Some(title) = self.dating().title(text, span) else { return false };
        let words = Words::of(text);
        let is_spoken_of = self.context.is_in_discussion() && !words.have("ORDERS|RESULTS")
            || self.context.is_in_signature() && title.has_other_words;
        let cue = cue(text, false);
        if is_spoken_of
            || matches!(cue, Some(Cue::NotMeant | Cue::Press))
            || has_order(self.variant, text)
        {
            return false;
        }
        let is_title = !title.is_mention;
        if let Some(cue @ (Cue::Revision | Cue::FinalList)) = cue {
            self.take_cue(cue, span, Reach::Power);
        }
        self.context.take_title(title);
        if is_title && words.have("POSITION|POSITIONS") {
            self.take_cue(Cue::Section(Section::Units), span, Reach::Power);
        } else if is_title
            && let Some((power, _)) =
                powers::first_named(self.variant, text.split('(').next().unwrap_or(text))
        {
            self.context.take_name(Byline::Power(power), true);
        }
        is_title
    }

    fn take_power(&mut self, text: &str, columns: &mut Columns, is_alone: bool) -> bool {
        let Some(power) = powers::heading(self.variant, text) else { return false };
        self.context.take_name(Byline::Power(power), is_alone);
        if let Some(cue @ (Cue::Revision | Cue::FinalList | Cue::NotMeant)) = cue(text, true) {
            self.take_cue(cue, columns.span(text), Reach::Power);
        }
        true
    }

    fn take_unknown_power(&mut self, name: &str) -> bool {
        let is_name = match self.context.listing() {
            Some(Section::Dislodged) => !name.trim().contains(' '),
            Some(_) => true,
            None => powers::is_misspelt(self.variant, name),
        };
        if is_name {
            let name = excerpt(name.trim_matches(|c: char| !c.is_alphanumeric()));
            self.context.take_name(Byline::Unknown(name.to_string()), false);
        }
        is_name
    }

    fn take_cue(&mut self, cue: Cue, span: Span, reach: Reach) {
        if cue == Cue::Press && self.is_press_closed_later {
            self.context.begin_closed_press();
        } else {
            self.context.take_cue(cue, span, reach);
        }
    }

    fn take_row(&mut self, row: &Row, columns: &mut Columns) {
        let origin = Columns::of(columns.text, columns.span(columns.text)).origin;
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

    /// Takes in a heading that has its orders on the same line, and returns those.
    fn take_label<'t>(&mut self, text: &'t str, columns: &mut Columns) -> Option<&'t str> {
        let start = start_of(text, MAX_LABEL);
        let words = Words::of(start);
        let is_condition = words.begin_with("IF|UNLESS|IN CASE|OTHERWISE");
        let end = start.find(':').or_else(|| start.find(',').filter(|_| is_condition))?;
        let (label, after) = (&text[..end], &text[end + 1..]);
        if label.contains(';') || label.rfind('(') > label.rfind(')') {
            return None;
        }
        // A single star marks a dislodged unit. More are Markdown.
        let is_starred = start_of(after, MAX_LABEL).matches('*').count() == 1;
        let rest = if is_starred { after } else { after.trim_start_matches(['*', '_']) };
        let has_orders = || {
            let rest = rest.trim_start();
            begins_order(self.variant, without_lead_in(self.variant, rest).1)
                || Shape::of(self.variant, split_first(self.variant, rest).0).is_meant()
        };

        let is_place = self.variant.map().province(label).is_some();
        if is_place && has_tokens(rest) && !has_orders() && self.context.listing().is_none() {
            return None;
        }
        if is_place && let Some(power) = powers::abbreviated(self.variant, &fold(label)) {
            self.context.take_name(Byline::Power(power), !has_tokens(rest));
            return Some(rest);
        }
        let has_orders = has_orders();
        if self.take_power(label, columns, !has_tokens(rest)) {
            return Some(rest);
        }
        if Shape::of(self.variant, label) != Shape::Prose && self.context.listing().is_none() {
            return None;
        }
        let cue = cue(label, true);
        let is_title = matches!(cue, Some(Cue::Section(_) | Cue::For(_)));
        if !is_title && (self.take_title(label, columns) || self.take_unknown_power(label)) {
            return Some(rest);
        }
        let is_name = Words::of(label).count() <= MAX_NAME_WORDS && has_orders;
        let is_prose = !has_tokens(rest) || label.contains(". ") || !(is_name || cue.is_some());
        if is_prose && !is_title {
            return None;
        }
        let span = columns.span(label);
        if let Some(cue) = cue {
            let is_for_line = is_condition || !matches!(cue, Cue::For(_));
            let reach = if !has_tokens(rest) {
                Reach::Power
            } else if is_for_line {
                Reach::Line
            } else {
                Reach::Paragraph
            };
            self.take_cue(cue, span, reach);
        }
        if !is_title {
            self.context.add_talk(label.trim(), span);
        }
        Some(rest)
    }

    /// Takes in the first unit of a position, or a list of centres or retreats, and returns the rest.
    fn take_listed<'t>(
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
    fn take_piece<'t>(&mut self, text: &'t str, columns: &mut Columns) -> &'t str {
        let (lead_in, mut text) = without_lead_in(self.variant, text);
        if let Some(cue @ (Cue::Revision | Cue::Orders)) = cue(lead_in, false) {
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
        let Some(cue) = cue(text, false) else { return };
        let has_colon = text.trim_end_matches(['*', '_']).ends_with(':');
        let is_heading = matches!(cue, Cue::Condition | Cue::NotMeant);
        // A sentence that holds an order is about that one, and heads no others.
        if is_heading
            && !has_colon
            && (!ends_line && cue == Cue::Condition
                || has_order(self.variant, text) && !Words::of(text).begin_with("IF"))
        {
            return;
        }
        if matches!(cue, Cue::Section(_) | Cue::For(_) | Cue::ClosingList(_)) && !has_colon {
            return;
        }
        let is_sentence = cue == Cue::Orders && !has_colon;
        self.take_cue(
            cue,
            columns.span(text),
            if is_sentence { Reach::Paragraph } else { Reach::Power },
        );
        if cue == Cue::Revision && !has_colon && names_a_place(self.variant, text) {
            self.context.doubt_last_item();
        }
    }

    fn add_cancelled(&mut self, text: &str, columns: &mut Columns) {
        let text = text.trim();
        if has_tokens(text) {
            let item = self.add_piece(text, columns.span(text));
            if item.standing == Standing::Order {
                item.standing = Standing::Cancelled;
            }
        }
    }

    fn add_piece(&mut self, text: &str, span: Span) -> &mut super::Item {
        let shape = Shape::of(self.variant, text);
        let parser = Parser::new(self.variant, text);
        let is_terse =
            !parser.contains(Part::Say("A F ARMY FLEET BUILD BUILDS WAIVE WAIVED REMOVE HOLD"));
        if let Some((order, _)) = parser.read_start(SENTENCE) {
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

fn names_a_place(variant: &Variant, text: &str) -> bool {
    !Parser::new(variant, text).provinces_named().is_empty()
}

fn has_order(variant: &Variant, text: &str) -> bool {
    Parser::new(variant, text).orders_within().next().is_some()
}

/// The order that is taken back in `Cancel A Par - Bur` or `Change A Par - Bur to A Par - Pic`, and the rest.
fn cancellation<'t>(variant: &Variant, lead_in: &str, text: &'t str) -> Option<(&'t str, &'t str)> {
    let first = tokens(text).next()?;
    if matches!(&*first.word, "CANCEL" | "IGNORE" | "DISREGARD" | "WITHDRAW" | "SCRAP") {
        let rest = text[first.bytes.end..].trim_start();
        return begins_order(variant, rest).then(|| split_first(variant, rest));
    }
    if !Words::of(lead_in).have("CHANGE|REPLACE") {
        return None;
    }
    let is_link = |word: &str| matches!(word, "TO" | "WITH" | "INTO" | "BY");
    tokens(text).take(24).filter(|token| is_link(&token.word)).find_map(|link| {
        let (old, new) = (&text[..link.bytes.start], &text[link.bytes.end..]);
        let is_named = Parser::new(variant, new).read_start(Part::Place(Role::Subject)).is_some();
        let is_pair = Shape::of(variant, old) == Shape::Order || !is_named;
        (is_pair && begins_order(variant, new)).then_some((old, new))
    })
}

/// `A Par - Pic instead of A Par - Bur` as its two orders. The second is empty if it is not named.
fn without_replaced<'t>(variant: &Variant, text: &'t str) -> (&'t str, Option<&'t str>) {
    let mut words = tokens(text).take(24).filter(|token| token.kind == TokenKind::Word);
    let Some(instead) = words.find(|token| token.word == "INSTEAD") else { return (text, None) };
    let new = text[..instead.bytes.start].trim_end_matches([' ', ',', '(']);
    let old = match words.next() {
        Some(next) if next.word == "OF" => &text[next.bytes.end..],
        Some(next) if next.word != "PLEASE" => return (text, None),
        _ => &text[text.len()..],
    };
    let is_order = matches!(Shape::of(variant, new), Shape::Order | Shape::Unit);
    if is_order { (new, Some(old)) } else { (text, None) }
}
