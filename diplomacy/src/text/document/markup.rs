//! The first pass over a text. It takes out BBCode and HTML, and finds what they set apart:
//! quotations, struck-out words, and a language model's thoughts and list of orders.

use std::collections::HashSet;

use boardjudge_kernel::Span;
use boardjudge_kernel::text::{is_blank, lines};

use super::words::{blanks, is_one_of, start_of};

/// What stands between these tags gives no order.
const HIDING_TAGS: &str =
    "quote|blockquote|s|strike|del|think|thinking|thought|reasoning|scratchpad|analysis";
const LIST_TAGS: &str = "orders|final_orders|answer";
const LINE_BREAKS: &str = "br|hr|p|div|li|tr|*";
/// Any other word in brackets is a tag only if the text also closes it, since `[S]` may be a support.
const TAGS_WITHOUT_END: &str = "br|hr|*|quote|think|thinking|orders";
/// Each with its sign, padded to the same width.
const ENTITIES: [(&str, &str); 3] = [("&gt;", ">   "), ("&amp;", "&    "), ("&nbsp;", "      ")];
const MAX_TAG_LENGTH: usize = 200;

/// A line of the text, or the part of one that lies between two tags.
#[derive(Debug)]
pub(super) struct Line {
    /// Its markup is replaced by spaces.
    pub text: String,
    /// Where it begins.
    pub origin: Span,
    pub kind: LineKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LineKind {
    /// The writer's own words.
    Own,
    /// Words that give no order, whatever they say.
    Quoted,
    /// The subject of a mail.
    Subject,
    /// A mail or a chat message begins. The text is the name of its writer, if it has one.
    NewMessage,
    /// A list begins that is the whole of an answer.
    ListStart,
    ListEnd,
}

pub(super) fn read(text: &str) -> Vec<Line> {
    let mut reader = Reader {
        closed_tags: closed_tags(text),
        lines: Vec::new(),
        text: String::new(),
        origin: Span::whole(""),
        hidden: Vec::new(),
        has_thought: false,
        is_in_json_list: false,
    };
    for (index, line) in lines(text).enumerate() {
        reader.origin.line = index + 1;
        reader.origin.column = 1;
        reader.line(line);
    }
    reader.lines
}

pub(super) fn has_quotation_mark(line: &str) -> bool {
    line.trim_start_matches(is_blank).starts_with('>')
}

struct Reader {
    closed_tags: HashSet<String>,
    lines: Vec<Line>,
    /// The line that is being gathered, and where it begins.
    text: String,
    origin: Span,
    /// The hiding tags that are open.
    hidden: Vec<String>,
    has_thought: bool,
    is_in_json_list: bool,
}

impl Reader {
    fn line(&mut self, line: &str) {
        if self.hidden.is_empty() && has_quotation_mark(line) {
            return self.add(LineKind::Quoted, line);
        }
        let count = self.lines.len();
        let mut rest = line;
        while let Some(first) = rest.chars().next() {
            let length = self.take_markup(rest).unwrap_or_else(|| {
                self.text.push(first);
                first.len_utf8()
            });
            rest = &rest[length..];
        }
        self.end_line("");
        if self.lines.len() == count {
            self.add(LineKind::Own, "");
        }
    }

    /// Takes in the markup with which the text begins, if it does, and returns its length.
    fn take_markup(&mut self, text: &str) -> Option<usize> {
        if let Some(tag) = Tag::at_start_of(text)
            && (self.closed_tags.contains(&tag.name) || is_one_of(&tag.name, TAGS_WITHOUT_END))
        {
            self.take_tag(&tag);
            return Some(tag.text.len());
        }
        if !self.hidden.is_empty() {
            return None;
        }
        if self.is_in_json_list {
            return self.take_json(text);
        }
        if let Some(opening) = json_list_opening(text) {
            self.end_line(opening);
            self.add(LineKind::ListStart, "");
            self.is_in_json_list = true;
            return Some(opening.len());
        }
        if let Some(struck_out) = enclosed(text, "~~", "~~") {
            self.end_line("~~");
            self.add(LineKind::Quoted, struck_out);
            self.origin.column += struck_out.chars().count() + "~~".len();
            return Some(struck_out.len() + "~~~~".len());
        }
        if let Some(&(entity, sign)) = ENTITIES.iter().find(|(entity, _)| text.starts_with(entity))
        {
            self.text += sign;
            return Some(entity.len());
        }
        // Zines put an order that failed between angle brackets.
        let order = enclosed(text, "<", ">")
            .filter(|it| it.contains([' ', '(']) && !it.contains('=') && !it.ends_with('-'))?;
        self.text += &format!("[{order}]");
        Some(order.len() + "<>".len())
    }

    fn take_tag(&mut self, tag: &Tag) {
        if is_one_of(&tag.name, HIDING_TAGS) {
            self.end_line(tag.text);
            if !tag.is_end {
                self.hidden.push(tag.name.clone());
            } else if self.hidden.last() == Some(&tag.name) {
                self.hidden.pop();
            } else if tag.name == "think" && !self.has_thought {
                // Some models are given the opening tag, and so write only the closing one.
                for line in &mut self.lines {
                    line.kind = LineKind::Quoted;
                }
                self.hidden.clear();
                self.has_thought = true;
            }
        } else if is_one_of(&tag.name, LIST_TAGS) && self.hidden.is_empty() {
            self.end_line(tag.text);
            self.add(if tag.is_end { LineKind::ListEnd } else { LineKind::ListStart }, "");
        } else if is_one_of(&tag.name, LINE_BREAKS) {
            self.end_line(tag.text);
        } else if tag.is_end && is_one_of(&tag.name, "td|th") {
            self.text += &format!("|{}", blanks(&tag.text[1..]));
        } else if let Some((start, title)) =
            tag.text.split_once('=').filter(|_| tag.name == "spoiler")
        {
            self.text += &format!("{} {}", blanks(start), title.replace(']', ":"));
        } else {
            self.text += &blanks(tag.text);
        }
    }

    /// Each string of a list is a line.
    fn take_json(&mut self, text: &str) -> Option<usize> {
        if text.starts_with(']') {
            self.end_line("]");
            self.add(LineKind::ListEnd, "");
            self.is_in_json_list = false;
            return Some(1);
        }
        let string = enclosed(text, "\"", "\"").or_else(|| enclosed(text, "'", "'"))?;
        let quoted = &text[..string.len() + 2];
        self.end_line("\"");
        self.add(LineKind::Own, &serde_json::from_str(quoted).unwrap_or(string.to_owned()));
        self.origin.column += string.chars().count() + 1;
        Some(quoted.len())
    }

    /// Ends the line that is being gathered. The next begins after this markup.
    fn end_line(&mut self, markup: &str) {
        let text = std::mem::take(&mut self.text);
        if !text.trim().is_empty() {
            self.add(if self.hidden.is_empty() { LineKind::Own } else { LineKind::Quoted }, &text);
        }
        self.origin.column += text.chars().count() + markup.chars().count();
    }

    fn add(&mut self, kind: LineKind, text: &str) {
        self.lines.push(Line { text: text.to_owned(), origin: self.origin, kind });
    }
}

/// `[b]`, `[/b]`, `[quote="Pat"]`, `<span class="x">`
struct Tag<'t> {
    text: &'t str,
    /// In small letters.
    name: String,
    is_end: bool,
}

impl Tag<'_> {
    fn at_start_of(text: &str) -> Option<Tag<'_>> {
        let bracket = match text.chars().next()? {
            '[' => ']',
            '<' => '>',
            _ => return None,
        };
        let text = &text[..=start_of(text, MAX_TAG_LENGTH).find(bracket)?];
        let inside = &text[1..text.len() - 1];
        let mut parts = inside.strip_prefix('/').unwrap_or(inside).split([' ', '=', ':', '/']);
        let name = parts.next()?.to_lowercase();
        // `<A Par - Bur>` is no link.
        let has_other_words = parts.any(|part| !part.is_empty()) && !inside.contains(['=', ':']);
        let is_tag = !name.is_empty() && (!has_other_words || name == "quote");
        is_tag.then_some(Tag { text, name, is_end: inside.starts_with('/') })
    }
}

fn closed_tags(text: &str) -> HashSet<String> {
    let starts = text.match_indices("[/").chain(text.match_indices("</"));
    starts.filter_map(|(start, _)| Tag::at_start_of(&text[start..])).map(|tag| tag.name).collect()
}

/// The words between two marks, if the text begins with the first.
fn enclosed<'t>(text: &'t str, opening: &str, closing: &str) -> Option<&'t str> {
    let rest = text.strip_prefix(opening).filter(|rest| rest.starts_with(char::is_alphanumeric))?;
    Some(start_of(rest, MAX_TAG_LENGTH).split_once(closing)?.0)
}

/// `"orders": [`, or `orders = [` before a string
fn json_list_opening(text: &str) -> Option<&str> {
    let quotes = ['"', '\''];
    let (key, rest) = text.strip_prefix(quotes).unwrap_or(text).split_at_checked("orders".len())?;
    if !key.eq_ignore_ascii_case("orders") {
        return None;
    }
    let sign = if text.starts_with(quotes) { rest.strip_prefix(quotes)? } else { rest };
    let list = sign.trim_start().strip_prefix([':', '='])?.trim_start().strip_prefix('[')?;
    let is_json = text.starts_with(quotes) || list.trim_start().starts_with(quotes);
    is_json.then(|| &text[..text.len() - list.len()])
}
