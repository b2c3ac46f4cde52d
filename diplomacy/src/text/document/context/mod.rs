//! What the lines so far have said of the next one: whose it is, for which phase, and whether it is meant.

mod headings;
mod items;
mod reach;

use std::collections::{HashMap, HashSet};

use boardjudge_kernel::Span;

pub(super) use self::reach::Reach;
use self::reach::{Aside, Open};
use super::{Byline, Document, Heading, Revision, Section, SectionTitle, Standing};
use crate::Phase;

#[derive(Default)]
pub(super) struct Context {
    document: Document,
    /// The section of the position that is being listed.
    listing: Option<SectionTitle>,
    byline: Byline,
    title: Option<(Phase, Span)>,
    heading: Option<Open<Heading>>,
    /// Whether the heading had its list on its own line, and that line has ended.
    is_below_list: bool,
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
        self.is_below_list = self.heading.is_some_and(|open| open.reach == Reach::Paragraph);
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
        self.revision = Revision { writer, is_in_chat, number: self.revision.number + 1 };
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
}
