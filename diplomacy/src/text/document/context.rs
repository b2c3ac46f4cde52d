//! What the lines so far have said of the next one: whose it is, for which phase, and whether it is meant.

use std::collections::{HashMap, HashSet};

use boardjudge_kernel::Span;

use super::cues::Cue;
use super::{
    Byline, Document, Heading, Item, Revision, Section, SectionTitle, Shape, Standing, Title,
};
use crate::Phase;

/// A stretch of text whose orders are not taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Aside {
    Condition,
    NotMeant,
    Press,
    /// Press that a later line closes.
    ClosedPress,
    Reasoning,
    /// What follows `--` or `signoff`.
    Signature,
    /// A judge's list of how things stand after the phase.
    ClosingList(Section),
    /// What follows a list that is the whole of an answer.
    Afterword,
}

/// How far a heading reaches, if no other heading ends it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reach {
    Line,
    /// To the first empty line after an order.
    Paragraph,
    /// To the next power's name.
    Power,
    /// It stands above the powers' names.
    AllPowers,
}

/// A heading that is in force.
#[derive(Clone, Copy, Debug)]
struct Open<T> {
    what: T,
    reach: Reach,
    has_order: bool,
}

impl<T> Open<T> {
    fn new(what: T, reach: Reach) -> Option<Open<T>> {
        Some(Open { what, reach, has_order: false })
    }

    fn ends_with_paragraph(&mut self) -> bool {
        self.reach == Reach::Paragraph && self.has_order
    }

    /// Whether a power's name ends it. One that comes before any order widens it.
    fn ends_with_power(&mut self) -> bool {
        if !self.has_order && self.reach != Reach::Line {
            self.reach = Reach::AllPowers;
        }
        !matches!(self.reach, Reach::AllPowers | Reach::Line)
    }
}

#[derive(Default)]
pub(super) struct Context {
    document: Document,
    /// The section of the position that is being listed.
    listing: Option<SectionTitle>,
    byline: Byline,
    title: Option<(Phase, Span)>,
    heading: Option<Open<Heading>>,
    aside: Option<Open<Aside>>,
    revision: Revision,
    writers: HashMap<String, usize>,
    /// Those under whose names there have been orders.
    have_ordered: HashSet<Byline>,
    /// Whether the writer has said goodbye, and whether the last item was talk.
    has_signed: bool,
    follows_talk: bool,
    /// Whether the next order begins a list that replaces all of its writer's earlier ones.
    awaits_final_list: bool,
    /// For each writer, the first item that has not been taken back.
    first_valid: HashMap<Byline, usize>,
    /// The name at the head of the present message, and its first item, title and section.
    message: (Byline, [usize; 3]),
    is_in_list: bool,
    last_order: Option<usize>,
    unanswered: Option<Unanswered>,
    /// Those who name their units' kinds, and the items that may be prose if they are such a writer's.
    write_in_full: HashSet<Byline>,
    wordy: Vec<usize>,
}

/// A change of mind that no order has followed yet, by the item that it concerns.
#[derive(Clone, Copy)]
enum Unanswered {
    /// The order before "scratch that".
    Undoing(usize),
    /// The sentence that announces it. It is refused as an order, so that its writer hears of it.
    Correction(usize),
}

impl Context {
    pub fn finish(mut self) -> Document {
        self.settle_change_of_mind();
        for &index in &self.wordy {
            if let Some(item) = self.document.items.get_mut(index)
                && item.standing == Standing::Order
                && self.write_in_full.contains(&item.byline)
            {
                item.standing =
                    Standing::Doubtful("it reads like a sentence, unlike the other orders");
            }
        }
        for (index, item) in self.document.items.iter_mut().enumerate() {
            let is_taken_back = self.first_valid.get(&item.byline).is_some_and(|&it| index < it);
            if is_taken_back && !matches!(item.standing, Standing::Listed { .. }) {
                item.standing = Standing::Talk;
            }
        }
        self.document
    }

    fn settle_change_of_mind(&mut self) {
        let (index, standing) = match self.unanswered.take() {
            Some(Unanswered::Undoing(index)) => {
                (index, Standing::Doubtful("the line after it takes it back"))
            }
            Some(Unanswered::Correction(index)) => (index, Standing::Order),
            None => return,
        };
        if let Some(item) = self.document.items.get_mut(index) {
            item.standing = standing;
        }
    }

    pub fn phase(&self) -> Option<Phase> {
        self.title.map(|(phase, _)| phase)
    }

    /// The section of the position that is being listed.
    pub fn listing(&self) -> Option<Section> {
        self.listing.map(|title| title.section)
    }

    pub fn end_listing(&mut self) {
        self.listing = None;
    }

    pub fn is_in_closed_press(&self) -> bool {
        self.is_in(Aside::ClosedPress)
    }

    /// Whether titles and names here are only spoken of.
    pub fn is_in_discussion(&self) -> bool {
        self.is_in(Aside::Press) || self.is_in(Aside::Reasoning)
    }

    pub fn is_in_signature(&self) -> bool {
        self.has_signed || self.is_in(Aside::Signature)
    }

    fn is_in(&self, aside: Aside) -> bool {
        self.aside.is_some_and(|open| open.what == aside)
    }

    pub fn end_line(&mut self) {
        self.heading.take_if(|open| open.reach == Reach::Line);
        self.aside.take_if(|open| open.reach == Reach::Line);
    }

    pub fn end_paragraph(&mut self) {
        self.heading.take_if(Open::ends_with_paragraph);
        self.aside.take_if(Open::ends_with_paragraph);
    }

    pub fn begin_message(&mut self, writer: &str) {
        let count = self.writers.len() + 1;
        // Mails have no known sequence, so one does not revise another.
        let name = if writer.is_empty() { format!(" {count}") } else { writer.to_owned() };
        let is_in_chat = !writer.is_empty();
        let writer = *self.writers.entry(name).or_insert(count);
        if writer != self.revision.writer && self.revision.writer != 0 {
            self.byline = Byline::Unnamed;
            self.heading = None;
            self.aside = None;
        }
        self.revision =
            Revision { writer, is_in_chat, number: self.revision.number + 1, ..self.revision };
        self.has_signed = false;
        self.mark_message();
    }

    fn mark_message(&mut self) {
        let Document { items, titles, sections } = &self.document;
        self.message = (self.byline.clone(), [items.len(), titles.len(), sections.len()]);
    }

    /// All that the message has said so far was on the way to this list.
    pub fn begin_list(&mut self) {
        let (byline, [item, title, section]) = self.message.clone();
        let Document { items, titles, sections } = &mut self.document;
        for item in &mut items[item..] {
            item.standing = Standing::Talk;
        }
        sections.truncate(section);
        let spoken_of = titles.split_off(title);
        titles.extend(spoken_of.into_iter().find(|title| !title.has_other_words));
        let last = titles.last().filter(|title| !title.is_mention);
        self.title = last.and_then(|title| Some((title.phase.clone().ok()?, title.span)));
        self.byline = byline;
        self.resume();
        self.heading = None;
        self.awaits_final_list = true;
        self.is_in_list = true;
        self.mark_message();
    }

    pub fn end_list(&mut self) {
        if std::mem::take(&mut self.is_in_list) {
            self.take_back_if_awaited();
            self.aside = Open::new(Aside::Afterword, Reach::Power);
        }
    }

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
                self.aside =
                    Open::new(Aside::Press, if reach == Reach::Line { reach } else { Reach::Power })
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
                self.resume()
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

    fn resume(&mut self) {
        self.listing = None;
        self.aside = None;
        self.has_signed = false;
        self.follows_talk = false;
    }

    fn take_back_if_awaited(&mut self) {
        if std::mem::take(&mut self.awaits_final_list) {
            self.first_valid.insert(self.byline.clone(), self.document.items.len());
        }
    }

    /// Adds words that are no order, whatever they say.
    pub fn add_talk(&mut self, text: &str, span: Span) {
        self.add(text, span, Shape::Prose, Standing::Talk);
    }

    pub fn add_listed(&mut self, text: &str, span: Span) {
        if let Some(SectionTitle { section, follows_orders, .. }) = self.listing {
            self.add(text, span, Shape::Prose, Standing::Listed { section, follows_orders });
        }
    }

    /// Adds an order or a sentence of the writer's own. `is_terse` tells that it names no kind of
    /// unit, as a signature's places do not.
    pub fn add_piece(&mut self, text: &str, span: Span, shape: Shape, is_terse: bool) -> &mut Item {
        if shape == Shape::Order && !is_terse {
            let ends = |it| matches!(it, Aside::ClosingList(Section::Units | Section::Centres));
            self.aside.take_if(|open| ends(open.what));
        }
        let standing = self.standing(shape, is_terse);
        if standing == Standing::Order && self.heading.is_none_or(|open| open.reach != Reach::Line)
        {
            self.take_back_if_awaited();
        }
        if standing == Standing::Order {
            self.note_order(text, shape, is_terse);
        }
        if shape == Shape::Prose {
            self.revision.sentences += 1;
            // Without its colon and with no order under it, a heading was the start of a sentence.
            self.aside.take_if(|open| open.reach == Reach::Paragraph && !open.has_order);
        } else {
            if let Some(open) = &mut self.aside {
                open.has_order = true;
            }
            if let Some(open) = &mut self.heading {
                open.has_order = true;
            }
        }
        self.follows_talk = shape == Shape::Prose || (shape == Shape::Place && self.follows_talk);
        self.add(text, span, shape, standing)
    }

    fn note_order(&mut self, text: &str, shape: Shape, is_terse: bool) {
        let index = self.document.items.len();
        self.have_ordered.insert(self.byline.clone());
        self.last_order = Some(index);
        self.unanswered = None;
        // `Edinburgh to York` in the middle of a paragraph, or `Rome - Naples: news from the front`
        let has_arrow = text.contains(['-', '–', '>', '→']);
        if !is_terse {
            self.write_in_full.insert(self.byline.clone());
        } else if shape == Shape::Order && (self.follows_talk && !has_arrow || text.contains(": "))
        {
            self.wordy.push(index);
        }
    }

    fn standing(&self, shape: Shape, is_terse: bool) -> Standing {
        match self.aside.map(|open| open.what) {
            Some(Aside::ClosingList(section)) => Standing::Closing(section),
            Some(Aside::ClosedPress) => Standing::Talk,
            Some(Aside::Afterword) => Standing::Doubtful("it comes after the list of orders"),
            Some(Aside::Press) => Standing::Doubtful("it stands in the press"),
            Some(Aside::Reasoning) => Standing::Doubtful("it stands in the reasoning"),
            Some(Aside::NotMeant) => Standing::Doubtful("its heading says that it is not meant"),
            _ if shape == Shape::Place && (self.follows_talk || self.is_in_signature()) => {
                Standing::Talk
            }
            _ if shape == Shape::Prose && !self.is_in_list => {
                Standing::Doubtful("it is part of a sentence")
            }
            Some(Aside::Condition) => Standing::Conditional,
            Some(Aside::Signature) => Standing::Doubtful("it stands in the signature"),
            None if self.has_signed && is_terse => Standing::Doubtful("it stands in the signature"),
            None => Standing::Order,
        }
    }

    fn add(&mut self, text: &str, span: Span, shape: Shape, standing: Standing) -> &mut Item {
        let heading = self.heading.map(|open| open.what);
        self.document.items.push(Item {
            text: text.to_owned(),
            span,
            standing,
            shape,
            byline: self.byline.clone(),
            title: self.title,
            heading,
            lists_removals: heading == Some(Heading::Removals),
            revision: self.revision,
        });
        self.document.items.last_mut().expect("one has been added")
    }

    /// Notes that the last sentence seems to change an order above.
    pub fn expect_correction(&mut self) {
        if self.last_order.is_some() && self.aside.is_none() {
            self.unanswered = self.document.items.len().checked_sub(1).map(Unanswered::Correction);
        }
    }

    /// Makes an order of the last sentence, so that it is refused with its cause.
    pub fn take_last_item_as_order(&mut self) {
        if let Some(item) = self.document.items.last_mut().filter(|_| self.aside.is_none()) {
            item.standing = Standing::Order;
        }
    }

    pub fn last_item(&self) -> Option<&Item> {
        self.document.items.last()
    }

    pub fn remove_last_item(&mut self) -> Option<Item> {
        self.document.items.pop()
    }
}
