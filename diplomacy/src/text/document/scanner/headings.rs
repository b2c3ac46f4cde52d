//! Taking in titles, powers' names and other headings.

use boardjudge_kernel::Span;
use boardjudge_kernel::text::{excerpt, fold};

use super::{Columns, Scanner, has_order, names_a_place, names_a_unit};
use crate::text::document::context::Reach;
use crate::text::document::cues::{Cue, cue};
use crate::text::document::pieces::{split_first, without_lead_in};
use crate::text::document::words::start_of;
use crate::text::document::{Byline, Section, Shape, Words, powers};
use crate::text::lexer::{has_tokens, tokens};

/// The most characters of a heading that has its orders on the same line.
const MAX_LABEL: usize = 120;
/// The most words of a name in a chat.
const MAX_NAME_WORDS: usize = 3;

impl Scanner<'_> {
    /// Takes in a line that is a title or a power's name, and no more. False if it is neither.
    pub(super) fn take_heading(&mut self, text: &str, columns: &mut Columns) -> bool {
        let label = text.trim_end_matches([':', '*', '_', ' ']);
        // On some maps `Spring` is short for a province.
        let is_date = |text| {
            self.dating().title(text, Span::whole(text)).is_some_and(|title| !title.has_other_words)
        };
        if let Some((_, after)) = label.split_once(':')
            && (self.context.listing().is_some()
                || (names_a_place(self.variant, after) && !is_date(after)))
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
        // A word of the name itself, as in `Old Bramia`, says nothing about the orders.
        let mut note = text.to_owned();
        if let Some((_, name)) = powers::first_named(self.variant, text) {
            note.replace_range(name, "X");
        }
        if let Some(cue @ (Cue::Revision | Cue::FinalList | Cue::NotMeant)) = cue(&note, true) {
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

    /// Takes in a heading that has its orders on the same line, and returns those.
    pub(super) fn take_label<'t>(
        &mut self,
        text: &'t str,
        columns: &mut Columns,
    ) -> Option<&'t str> {
        let (label, rest) = split_label(text)?;
        let is_alone = !has_tokens(rest);
        let is_listing = self.context.listing().is_some();
        // `Eng:` is a power's name, unless it begins an order for the English Channel.
        if self.variant.map().province(label).is_some() {
            if !is_alone && !is_listing && !self.begins_with_order(rest) {
                return None;
            }
            if let Some(power) = powers::abbreviated(self.variant, &fold(label)) {
                self.context.take_name(Byline::Power(power), is_alone);
                return Some(rest);
            }
        }
        if self.take_power(label, columns, is_alone) {
            return Some(rest);
        }
        if !is_listing && Shape::of(self.variant, label) != Shape::Prose {
            return None;
        }

        let cue = cue(label, true);
        let span = columns.span(label);
        if !matches!(cue, Some(Cue::Section(_) | Cue::For(_))) {
            if self.take_title(label, columns) || self.take_unknown_power(label) {
                return Some(rest);
            }
            let is_name =
                || Words::of(label).count() <= MAX_NAME_WORDS && self.begins_with_order(rest);
            if is_alone
                || has_order(self.variant, label)
                || names_a_unit(self.variant, label)
                || !(cue.is_some() || is_name())
            {
                return None;
            }
            self.context.add_talk(label.trim(), span);
        }
        if let Some(cue) = cue {
            let heads_list = matches!(cue, Cue::For(_)) && !Words::of(label).begin_with("IF");
            let reach = match (is_alone, heads_list) {
                (true, _) => Reach::Power,
                (false, true) => Reach::Paragraph,
                (false, false) => Reach::Line,
            };
            self.take_cue(cue, span, reach);
        }
        Some(rest)
    }

    fn begins_with_order(&self, text: &str) -> bool {
        let (_, text) = without_lead_in(self.variant, text.trim_start());
        Shape::of(self.variant, split_first(self.variant, text).0).is_meant()
    }
}

/// The words before a colon, or a condition or a season before its comma, and the rest of the text.
fn split_label(text: &str) -> Option<(&str, &str)> {
    let start = start_of(text, MAX_LABEL);
    let is_condition = || Words::of(start).begin_with("IF|UNLESS|IN CASE|OTHERWISE|FOR");
    let end = start.find(':').or_else(|| start.find(',').filter(|_| is_condition()))?;
    let label = &text[..end];
    let after = &text[end + 1..];
    // A single star marks a dislodged unit. More are Markdown.
    let is_starred = start_of(after, MAX_LABEL).matches('*').count() == 1;
    let rest = if is_starred { after } else { after.trim_start_matches(['*', '_']) };
    let is_in_brackets = label.rfind('(') > label.rfind(')');
    (!label.contains(';') && !is_in_brackets).then_some((label, rest))
}
