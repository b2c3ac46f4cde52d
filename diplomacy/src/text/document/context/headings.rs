//! What a name, a title or a cue does to the context.

use boardjudge_kernel::Span;

use super::{Aside, Context, Open, Reach, Unanswered};
use crate::text::document::cues::Cue;
use crate::text::document::{Byline, Section, SectionTitle, Title};

impl Context {
    /// Takes in the line of dashes above a signature.
    pub fn begin_signature(&mut self) {
        if self.have_ordered.contains(&self.byline) && !self.is_in_closed_press() {
            self.aside = Open::new(Aside::Signature, Reach::Power);
        }
    }

    pub fn begin_closed_press(&mut self) {
        self.aside = Open::new(Aside::ClosedPress, Reach::AllPowers);
    }

    /// Takes in a name. `is_alone` tells that no order follows it on its line.
    pub fn take_name(&mut self, byline: Byline, is_alone: bool) {
        if self.is_in_discussion() {
            // Only the next power's own orders end it.
            let is_next =
                self.have_ordered.contains(&self.byline) && !self.have_ordered.contains(&byline);
            if !is_next {
                return;
            }
            self.aside = None;
        }
        if byline != self.byline {
            self.heading.take_if(Open::ends_with_power);
            self.aside.take_if(|open| match open.what {
                Aside::Signature | Aside::Afterword => true,
                Aside::Condition | Aside::NotMeant => open.ends_with_power(),
                Aside::Press | Aside::ClosedPress | Aside::Reasoning | Aside::ClosingList(_) => {
                    false
                }
            });
            self.has_signed = false;
            self.settle_change_of_mind();
            self.last_order = None;
        }
        self.byline = byline;
        self.follows_talk = false;
        if is_alone && self.listing.is_none() {
            self.mark_message();
        }
    }

    pub fn take_title(&mut self, title: Title) {
        if let (Ok(phase), false) = (&title.phase, title.is_mention) {
            self.title = Some((*phase, title.span));
            self.heading = None;
            self.aside.take_if(|open| {
                open.has_order || !matches!(open.what, Aside::Condition | Aside::NotMeant)
            });
            self.follows_talk = false;
        }
        self.document.titles.push(title);
    }

    /// Takes in a cue, whose heading reaches at most this far.
    pub fn take_cue(&mut self, cue: Cue, span: Span, reach: Reach) {
        let paragraph = if reach == Reach::Line { reach } else { Reach::Paragraph };
        let is_free = !self.is_in_discussion() && !self.is_in(Aside::Afterword);
        match cue {
            Cue::Section(Section::Orders) => {
                if self.listing.is_some() {
                    self.byline = Byline::Unnamed;
                }
                self.resume();
                self.heading = None;
                self.revision.number += 1;
            }
            Cue::For(heading) => {
                if self.listing.is_some() {
                    self.byline = Byline::Unnamed;
                }
                self.resume();
                self.heading = Open::new(heading, reach);
                self.is_below_list = false;
            }
            Cue::Section(section) if is_free => {
                let follows_orders = !self.have_ordered.is_empty();
                let title = SectionTitle { section, span, follows_orders };
                self.resume();
                self.byline = Byline::Unnamed;
                self.listing = Some(title);
                self.document.sections.push(title);
            }
            Cue::ClosingList(section) if is_free => {
                self.listing = None;
                self.aside = Open::new(Aside::ClosingList(section), Reach::AllPowers);
            }
            Cue::Condition if is_free => self.aside = Open::new(Aside::Condition, paragraph),
            Cue::NotMeant if is_free => self.aside = Open::new(Aside::NotMeant, paragraph),
            Cue::Press if is_free => {
                let reach = if reach == Reach::Line { reach } else { Reach::Power };
                self.aside = Open::new(Aside::Press, reach);
            }
            Cue::Reasoning if is_free => self.aside = Open::new(Aside::Reasoning, reach),
            Cue::End => self.aside = None,
            Cue::Revision if !self.is_in_discussion() => {
                self.resume();
                self.revision.number += 1;
            }
            Cue::Undoing if is_free => {
                self.take_cue(Cue::Revision, span, reach);
                self.unanswered = self.last_order.map(Unanswered::Undoing);
            }
            Cue::FinalList if !self.is_in(Aside::Press) => {
                self.resume();
                self.revision.number += 1;
                self.awaits_final_list = true;
            }
            Cue::Retraction if is_free => {
                self.resume();
                self.awaits_final_list = true;
                self.take_back_if_awaited();
            }
            Cue::Farewell => self.has_signed = self.have_ordered.contains(&self.byline),
            Cue::EndOfMessage => self.aside = Open::new(Aside::Signature, Reach::Power),
            Cue::Orders
                if !self.is_in(Aside::Afterword) && (is_free || reach != Reach::Paragraph) =>
            {
                self.resume();
            }
            Cue::Section(_)
            | Cue::ClosingList(_)
            | Cue::Condition
            | Cue::NotMeant
            | Cue::Press
            | Cue::Reasoning
            | Cue::Revision
            | Cue::Undoing
            | Cue::FinalList
            | Cue::Retraction
            | Cue::Orders => {}
        }
    }
}
