//! Adding an item, whose standing follows from the context.

use boardjudge_kernel::Span;

use super::{Aside, Context, Reach, Unanswered};
use crate::text::document::{Heading, Item, Section, SectionTitle, Shape, Standing};

impl Context {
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
            is_below_list: self.is_below_list,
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
