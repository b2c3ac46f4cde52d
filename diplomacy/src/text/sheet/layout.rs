//! The lines of a sheet: its phase, its sections, its headings and the items under them.

use boardjudge_kernel::Span;
use boardjudge_kernel::text::{excerpt, fold, lines, range_in};

use super::{Sheet, SheetError};
use crate::report::Author;
use crate::text::grammar::{LISTED_UNIT, Part, Role, Verb};
use crate::text::lexer::{TokenKind, has_tokens, tokens, uncommented};
use crate::text::parser::Parser;
use crate::text::places::MIN_LETTERS;
use crate::text::remark::split_remark;
use crate::{Phase, Power, Variant};

/// A heading with more typos than this is not taken for a power's name.
const MAX_TYPOS: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Section {
    Units,
    Dislodged,
    Centres,
    Orders,
}

/// A heading that says for which kind of phase the orders under it are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Heading {
    Retreats,
    Adjustments,
    /// Disbands, in a retreat phase or a winter.
    Removals,
}

/// One unit, one list of centres or retreats, or one order.
#[derive(Clone, Copy, Debug)]
pub(super) struct Item<'a> {
    pub section: Section,
    pub author: Option<Author<'a>>,
    pub text: &'a str,
    pub span: Span,
    /// Whether the heading above it, or the order that begins its list, says to disband.
    pub lists_removals: bool,
    pub heading: Option<Heading>,
}

#[derive(Debug, Default)]
pub(super) struct Layout<'a> {
    pub phase: Option<(Phase, Span)>,
    /// The section titles that the sheet has.
    pub sections: Vec<(Section, Span)>,
    items: Vec<Item<'a>>,
}

impl<'a> Layout<'a> {
    pub fn of(variant: &Variant, text: &'a str) -> Result<Layout<'a>, SheetError> {
        if text.len() > Sheet::SIZE_LIMIT {
            let message = "a sheet may have at most 1 MB";
            return Err(SheetError::at(Span::whole(""), message, "judge one phase at a time"));
        }
        let mut scanner = Scanner {
            variant,
            layout: Layout::default(),
            section: Section::Orders,
            author: None,
            heading: None,
            scope: Scope::AllPowers,
        };
        for (index, line) in lines(text).enumerate() {
            let mut origin = Span::whole("");
            origin.line = index + 1;
            scanner.line(Line { text: line, origin, offset: 0 })?;
        }
        Ok(scanner.layout)
    }

    pub fn items(&self, section: Section) -> impl Iterator<Item = &Item<'a>> {
        self.items.iter().filter(move |item| item.section == section)
    }

    /// Where the first title of a section is.
    pub fn title(&self, section: Section) -> Option<Span> {
        self.sections.iter().find(|&&(titled, _)| titled == section).map(|&(_, span)| span)
    }
}

/// Gives the spans of a line's parts. They must be asked for from left to right, since it counts
/// columns from the previous one.
struct Line<'a> {
    text: &'a str,
    origin: Span,
    offset: usize,
}

impl Line<'_> {
    fn span(&mut self, part: &str) -> Span {
        let start = range_in(self.text, part).map_or(self.offset, |range| range.start);
        self.origin.column += self.text[self.offset..start].chars().count();
        self.offset = start;
        Span::whole(part).within(self.origin)
    }
}

struct Scanner<'v, 'a> {
    variant: &'v Variant,
    layout: Layout<'a>,
    section: Section,
    author: Option<Author<'a>>,
    heading: Option<Heading>,
    scope: Scope<'a>,
}

/// How far a [`Heading`] reaches.
#[derive(Clone, Copy)]
enum Scope<'a> {
    /// No order has followed it yet. It came after this power's name, if after any.
    Undecided(Option<Author<'a>>),
    /// It stands among one power's orders, and ends with them.
    OnePower(Author<'a>),
    /// It stands above the powers' names.
    AllPowers,
}

impl<'a> Scanner<'_, 'a> {
    fn line(&mut self, mut line: Line<'a>) -> Result<(), SheetError> {
        // After `#` comes a comment, unless it is a Markdown heading that we understand.
        let bare = line.text.trim_start().trim_start_matches('#');
        let is_comment = bare.len() < line.text.trim_start().len();
        let text = uncommented(bare).trim();
        if text.starts_with("```") || !tokens(text).any(|token| token.kind == TokenKind::Word) {
            return Ok(());
        }
        let is_one_word = self.section == Section::Orders && tokens(text).nth(1).is_none();
        if self.take_title(text, &mut line)?
            || is_comment
            || (is_one_word && self.take_misspelt_power(text))
        {
            return Ok(());
        }
        for part in text.split(';') {
            let mut rest = part.trim();
            // `Units: France: A Par` has two headings.
            for _ in 0..2 {
                if let Some((heading, after)) = rest.split_once(':')
                    && (self.take_title(heading, &mut line)?
                        || self.take_abbreviated_power(heading, after)
                        || self.take_misspelt_power(heading))
                {
                    // A single star marks a dislodged unit. More are Markdown.
                    let is_starred = after.matches('*').count() == 1;
                    rest = if is_starred { after } else { after.trim_start_matches(['*', '_']) }
                        .trim();
                }
            }
            self.add_items(rest, &mut line);
        }
        Ok(())
    }

    fn add_items(&mut self, list: &'a str, line: &mut Line) {
        // People often forget the title `Orders` after the position.
        if matches!(self.section, Section::Units | Section::Centres)
            && self.is_order(list.split(',').next().unwrap_or(list))
        {
            self.section = Section::Orders;
        }
        if has_tokens(list) {
            self.update_scope();
        }
        let mut lists_removals = self.heading == Some(Heading::Removals);
        for text in self.split_list(list) {
            let text = text.trim();
            if !has_tokens(text) {
                continue;
            }
            if list.contains(',')
                && let Some(order) = Parser::new(self.variant, text).sentences().first()
            {
                lists_removals = order.verb == Verb::Disband;
            }
            let Scanner { section, author, heading, .. } = *self;
            let span = line.span(text);
            self.layout.items.push(Item { section, author, text, span, lists_removals, heading });
        }
    }

    /// Decides the heading's scope at the first order under it, and forgets a heading whose scope has ended.
    fn update_scope(&mut self) {
        match self.scope {
            Scope::Undecided(Some(author)) if self.author == Some(author) => {
                self.scope = Scope::OnePower(author);
            }
            Scope::Undecided(_) => self.scope = Scope::AllPowers,
            Scope::OnePower(author) if self.author != Some(author) => self.heading = None,
            Scope::OnePower(_) | Scope::AllPowers => {}
        }
    }

    /// Takes in a phase, a section title or a power's name. False if the text is none of them.
    fn take_title(&mut self, text: &'a str, line: &mut Line) -> Result<bool, SheetError> {
        let words = fold(text);
        if let Some(section) = section(&words) {
            // Orders may be grouped under a power by their kind, as in `Builds:`.
            if section != self.section {
                self.author = None;
            }
            self.section = section;
            self.heading = heading(&words);
            self.scope = Scope::Undecided(self.author);
            self.layout.sections.push((section, line.span(text)));
        } else if let Some(power) = self.power(&words).or_else(|| self.annotated_power(text)) {
            self.author = Some(Author::Power(power));
        } else if let Some(phase) = phase(text) {
            let span = line.span(text);
            let example = "write one such as Spring 1901 or F1902R";
            let phase = phase.map_err(|message| SheetError::at(span, message, example))?;
            if let Some((first, _)) = self.layout.phase.replace((phase, span))
                && first != phase
            {
                let message = format!("the sheet is for {first}, and then for {phase}");
                return Err(SheetError::at(span, message, "a sheet holds one phase"));
            }
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// `France`, `French orders`, `Orders for France`, `FRA`, `France (5)`
    fn power(&self, words: &str) -> Option<Power> {
        let name = words.trim_matches(|c: char| c.is_ascii_digit());
        let name = name.strip_prefix("ORDERSFOR").or(name.strip_prefix("ORDERSOF")).unwrap_or(name);
        let name = name.strip_suffix("SORDERS").or(name.strip_suffix("ORDERS")).unwrap_or(name);
        let power = self.variant.power(words).or_else(|| self.variant.power(name));
        if power.is_some() || self.variant.map().province(name).is_some() {
            return power;
        }
        self.abbreviated_power(name)
    }

    /// Takes in `Eng:` as a power's name, unless it begins an order for the English Channel.
    fn take_abbreviated_power(&mut self, heading: &str, after: &str) -> bool {
        let Some(power) = self.abbreviated_power(&fold(heading)) else { return false };
        let is_heading = !has_tokens(after) || self.is_order(after);
        if is_heading {
            self.author = Some(Author::Power(power));
        }
        is_heading
    }

    fn abbreviated_power(&self, name: &str) -> Option<Power> {
        let abbreviates = |&power: &Power| {
            name.len() >= MIN_LETTERS && fold(self.variant.power_name(power)).starts_with(name)
        };
        let mut powers = self.variant.powers().filter(abbreviates);
        let first = powers.next();
        if powers.next().is_none() { first } else { None }
    }

    /// `France (Bob)`, `France - 5 centres`, `Germany, Spring 1901`, `Russia S01`
    fn annotated_power(&self, text: &str) -> Option<Power> {
        let parser = Parser::new(self.variant, text);
        let (phrase, end) = parser.read_start(Part::Nation(Role::Subject))?;
        let (name, note) = text.split_at(end);
        let is_set_off = note.trim_start().starts_with(['(', '[', ',', '-', '–', '—'])
            || note.contains(|c: char| c.is_ascii_digit());
        let is_a_note = is_set_off
            && !note.trim_end().trim_end_matches(':').contains(':')
            && parser.sentences_or_fragments().is_empty()
            && Parser::new(self.variant, note).provinces_named().is_empty()
            && self.variant.power(name).is_some();
        if is_a_note { phrase.mention(Role::Subject).nation } else { None }
    }

    /// Takes in a heading that is nearly a power's name, so that what follows is not charged to the
    /// power before it.
    fn take_misspelt_power(&mut self, heading: &'a str) -> bool {
        let words = fold(&excerpt(heading));
        let is_near = |power| {
            let name = fold(self.variant.power_name(power));
            words.len() > MIN_LETTERS && strsim::osa_distance(&words, &name) <= MAX_TYPOS
        };
        let is_heading = match self.section {
            Section::Units | Section::Centres => true,
            Section::Dislodged => !heading.trim().contains(' '),
            Section::Orders => {
                self.variant.powers().any(is_near) && self.variant.map().province(&words).is_none()
            }
        };
        if is_heading {
            self.author =
                Some(Author::Unknown(heading.trim_matches(|c: char| !c.is_alphanumeric())));
        }
        is_heading
    }

    fn is_order(&self, text: &str) -> bool {
        !Parser::new(self.variant, text).sentences().is_empty()
            || split_remark(self.variant, text).is_some()
    }

    /// Splits a list of units at its commas, and a list of orders if at least two parts are whole orders.
    fn split_list(&self, text: &'a str) -> Vec<&'a str> {
        // In the winter a bare unit is an order.
        let is_order = |text: &&str| {
            self.is_order(text) || !Parser::new(self.variant, text).read_as(LISTED_UNIT).is_empty()
        };
        let splits = match self.section {
            Section::Units => true,
            Section::Dislodged | Section::Centres => false,
            Section::Orders => {
                text.contains(',')
                    && Parser::new(self.variant, text).sentences().is_empty()
                    && text.split(',').filter(is_order).nth(1).is_some()
            }
        };
        if splits { text.split(',').collect() } else { vec![text] }
    }
}

fn section(words: &str) -> Option<Section> {
    Some(match words {
        "UNITS" | "POSITION" | "POSITIONS" => Section::Units,
        "DISLODGED" | "DISLODGEDUNITS" => Section::Dislodged,
        "CENTRES" | "CENTERS" | "SUPPLYCENTRES" | "SUPPLYCENTERS" => Section::Centres,
        "ORDERS" | "MOVES" => Section::Orders,
        _ if heading(words).is_some() => Section::Orders,
        _ => return None,
    })
}

fn heading(words: &str) -> Option<Heading> {
    match words {
        "RETREATS" | "RETREAT" => Some(Heading::Retreats),
        "BUILDS" | "BUILD" | "ADJUSTMENTS" => Some(Heading::Adjustments),
        "REMOVALS" | "REMOVE" | "DISBANDS" | "DISBAND" => Some(Heading::Removals),
        _ => None,
    }
}

/// The phase that a line names, or why it names none although it is meant to.
fn phase(mut text: &str) -> Option<Result<Phase, String>> {
    for label in ["phase", "next phase", "orders for"] {
        if let Some((start, rest)) =
            text.trim_start_matches(['*', '_']).split_at_checked(label.len())
            && start.eq_ignore_ascii_case(label)
        {
            text = rest;
            break;
        }
    }
    let words: Vec<_> = tokens(text).take(4).map(|token| token.word).collect();
    let is_year = |word: &str| word.len() >= 3 && word.bytes().all(|byte| byte.is_ascii_digit());
    let is_meant = match &words[..] {
        [code] => code.len() > 4 && code.get(1..code.len() - 1).is_some_and(is_year),
        [_, year] | [_, year, _] => is_year(year),
        _ => false,
    };
    match crate::phase::parse(text) {
        None if is_meant => Some(Err(format!("{:?} is no phase", excerpt(text)))),
        found => found.map(Ok),
    }
}
