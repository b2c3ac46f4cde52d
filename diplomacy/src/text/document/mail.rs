//! The second pass over a text. It finds what mail and chat programs add to a message: headers,
//! earlier mail, and the time and name before a line of chat.

use super::markup::{Line, LineKind, has_quotation_mark};
use super::words::{Words, blanks, is_one_of, start_of};
use crate::Variant;

const HEADERS: &str = "from|to|cc|bcc|date|sent|subject|reply-to|message-id|von|gesendet|betreff";
/// The line above a mail that is passed on whole, with no mark on its own lines.
const EARLIER_MAIL: &str = "ORIGINAL MESSAGE|FORWARDED MESSAGE|BEGIN FORWARDED MESSAGE|\
    REPLY MESSAGE|PREVIOUS MESSAGE|ORIGINAL MAIL|ORIGINAL EMAIL|URSPRUNGLICHE NACHRICHT|\
    MESSAGE D ORIGINE|MENSAJE ORIGINAL|MESSAGGIO ORIGINALE|OORSPRONKELIJK BERICHT";
const WROTE: &str = "WROTE|WRITES|SCHRIEB|A ECRIT|ESCRIBIO|HA SCRITTO|SCHREEF|SKREV|ESCREVEU";
const SMILEYS: &str = ":)|:-)|;)|;-)|:(|:-(|>:)|>:(|:D|:P|:p|xD|<3";
/// Mail programs wrap a line at about this many characters.
const FULL_LINE: usize = 66;
/// The most characters of a time, a date and a name.
const MAX_PREFIX: usize = 64;

pub(super) fn read(variant: &Variant, mut lines: Vec<Line>) -> Vec<Line> {
    mark_unmarked_quotations(variant, &mut lines);
    let mut result = Vec::new();
    let mut is_in_header = false;
    let mut lines = lines.into_iter().peekable();
    while let Some(mut line) = lines.next() {
        let origin = line.origin;
        let new_message =
            |name: &str| Line { text: name.trim().to_owned(), origin, kind: LineKind::NewMessage };
        let was_in_header = is_in_header;
        is_in_header = line.kind == LineKind::Own
            && header(&line).is_some()
            && (was_in_header || begins_header(&line, lines.peek()));
        if is_in_header {
            if !was_in_header {
                result.push(new_message(""));
            }
            let is_subject = header(&line).is_some_and(|name| is_one_of(&name, "subject|betreff"));
            line.kind = if is_subject { LineKind::Subject } else { LineKind::Quoted };
        } else if line.kind == LineKind::Own {
            if let Some((name, end)) = chat_prefix(&line.text) {
                result.push(new_message(name));
                line.text = blanks(&line.text[..end]) + &line.text[end..];
            }
            line.text = without_mentions(&line.text);
            // The judges' own header lines begin with two colons.
            if has_quotation_mark(&line.text) || line.text.starts_with("::") {
                line.kind = LineKind::Quoted;
            }
        }
        result.push(line);
    }
    result
}

fn mark_unmarked_quotations(variant: &Variant, lines: &mut [Line]) {
    // A game master may put the power's name above its mail.
    let is_mail = |line: &Line| !is_empty(line) && variant.power(&line.text).is_none();
    let first = lines.iter().position(is_mail).unwrap_or(0);
    let has_own_header = lines.get(first).is_some_and(|line| header(line).is_some());
    for index in 0..lines.len() {
        let (before, from_here) = lines.split_at_mut(index);
        let [line, after @ ..] = from_here else { continue };
        if line.kind != LineKind::Own || is_empty(line) {
            continue;
        }
        let words = Words::of(&line.text);
        let quoted = if is_attribution(&line.text, &words) {
            // It may be wrapped, and its date is no phase.
            if let Some(start) = before.last_mut().filter(|it| it.text.starts_with("On ")) {
                start.kind = LineKind::Quoted;
            }
            line.kind = LineKind::Quoted;
            lines_under_attribution(after)
        } else if (words.begin_with(EARLIER_MAIL) && words.count() <= 6)
            || (index > first && begins_earlier_header(before, line, after, has_own_header))
        {
            line.kind = LineKind::Quoted;
            after.len()
        } else if let [.., earlier, above] = before
            && !has_quotation_mark(&earlier.text)
            && above.text.starts_with(">>> ")
        {
            // In a chat, three marks quote all that follows them.
            line.kind = LineKind::Quoted;
            after.iter().take_while(|line| !is_empty(line)).count()
        } else {
            if before.last().is_some_and(is_full_quoted_line)
                && after.first().is_some_and(|next| has_quotation_mark(&next.text))
            {
                line.kind = LineKind::Quoted;
            }
            0
        };
        for line in &mut after[..quoted] {
            line.kind = LineKind::Quoted;
        }
    }
}

/// `On Friday, Pat wrote:`
fn is_attribution(text: &str, words: &Words) -> bool {
    let has_colon = text.trim_end_matches([' ', '*', '_']).ends_with(':');
    (has_colon && (words.have(WROTE) || words.begin_with("QUOTING")))
        || words.begin_with("ORIGINALLY POSTED BY")
        || (words.begin_with("ON") && words.end_with("WROTE"))
}

/// How many lines an attribution makes a quotation of. That is all, unless they have their own marks.
fn lines_under_attribution(lines: &[Line]) -> usize {
    match lines.iter().find(|line| !is_empty(line)) {
        Some(first) if first.kind == LineKind::Quoted => 0,
        Some(first) if first.text.starts_with('|') => {
            lines.iter().take_while(|line| is_empty(line) || line.text.starts_with('|')).count()
        }
        _ => lines.len(),
    }
}

/// The end of such a line may have been moved to the next, without its mark.
fn is_full_quoted_line(line: &Line) -> bool {
    has_quotation_mark(&line.text) && line.text.len() >= FULL_LINE && !line.text.ends_with('.')
}

/// Some programs put only its header above an earlier mail. But in a text that begins with a header,
/// another is taken to begin the next of several mails, unless it has those programs' signs.
fn begins_earlier_header(before: &[Line], line: &Line, after: &[Line], has_own: bool) -> bool {
    let is_sender = header(line).is_some_and(|name| is_one_of(&name, "from|von"));
    if !is_sender || !begins_header(line, after.first()) {
        return false;
    }
    let says_sent = |line: &Line| header(line).is_some_and(|it| is_one_of(&it, "sent|gesendet"));
    let follows_rule = before.last().is_some_and(|line| line.text.starts_with("____"));
    let is_first_header = before.last().is_some_and(|line| header(line).is_some());
    !is_first_header && (!has_own || follows_rule || after.iter().take(2).any(says_sent))
}

/// `To: France` by itself may be press, and `From: France` a heading.
fn begins_header(line: &Line, next: Option<&Line>) -> bool {
    header(line).is_some_and(|name| name == "subject" || next.and_then(header).is_some())
}

/// The name of the header that a line is, in small letters.
fn header(line: &Line) -> Option<String> {
    let (name, _) = start_of(&line.text, MAX_PREFIX).split_once(':')?;
    Some(name.trim_matches([' ', '*']).to_lowercase()).filter(|name| is_one_of(name, HEADERS))
}

fn is_empty(line: &Line) -> bool {
    line.kind == LineKind::Own && line.text.trim().is_empty()
}

/// The writer's name, and the byte at which the message begins: `[10:42 PM] pat:`,
/// `3/4/26, 10:42 - pat:`, `<pat>`, or `pat — Today at 10:42 PM` on a line of its own.
fn chat_prefix(line: &str) -> Option<(&str, usize)> {
    let start = start_of(line, MAX_PREFIX);
    let after_time = end_of_time(start);
    let stamp = after_time.map_or(0, |end| end + end_of_stamp(&start[end..]));
    // The time is a spreadsheet's cell.
    if start[..stamp].ends_with([',', '\t']) || start[stamp..].starts_with([';', '"']) {
        return None;
    }
    let rest = &start[stamp..];
    if let Some((name, _)) = rest.strip_prefix('<').and_then(|rest| rest.split_once("> ")) {
        return Some((name, stamp + name.len() + "<>".len()));
    }
    let before_time = &start[..after_time?];
    if !before_time.contains(char::is_alphabetic) {
        let name = rest.split_once(':').map_or("", |(name, _)| name);
        return Some((name, stamp + name.len() + usize::from(!name.is_empty())));
    }
    let (name, date) = before_time.split_once(['—', '[']).or(before_time.split_once("  "))?;
    let mut date_words = date.split(|c: char| !c.is_alphabetic());
    let is_date = date_words.all(|it| it.is_empty() || is_one_of(it, "Today|Yesterday|at"));
    (is_date && Words::of(name).count() <= 3).then_some((name, stamp))
}

/// The byte after the first time of day, such as `10:42`.
fn end_of_time(text: &str) -> Option<usize> {
    let is_time = |bytes: &[u8]| {
        bytes[1] == b':' && [bytes[0], bytes[2], bytes[3]].iter().all(u8::is_ascii_digit)
    };
    Some(text.as_bytes().windows(4).position(is_time)? + 4)
}

/// The length of what follows the minutes: the seconds, `PM`, a date and a bracket.
fn end_of_stamp(text: &str) -> usize {
    let is_filler = |c: char| c.is_ascii_digit() || c.is_whitespace() || ":,./-])".contains(c);
    let mut rest = text.trim_start_matches(is_filler);
    if let Some((half, after)) = rest.split_at_checked(2)
        && is_one_of(&half.to_lowercase(), "am|pm")
        && !after.starts_with(char::is_alphabetic)
    {
        rest = after.trim_start_matches(is_filler);
    }
    text.len() - rest.len()
}

/// A line with spaces in place of `@GM` and smileys.
fn without_mentions(line: &str) -> String {
    let blank = |word: &str| {
        let is_mention = word.len() > 1 && word.trim_start_matches('<').starts_with('@');
        if is_mention || is_one_of(word, SMILEYS) { blanks(word) } else { word.to_owned() }
    };
    line.split(' ').map(blank).collect::<Vec<_>>().join(" ")
}
