//! Where the parts of a line are.

use boardjudge_kernel::Span;
use boardjudge_kernel::text::range_in;

/// Gives the spans of a line's parts, and counts columns from the one before.
pub(super) struct Columns<'t> {
    pub text: &'t str,
    origin: Span,
    offset: usize,
}

impl Columns<'_> {
    pub fn of(text: &str, origin: Span) -> Columns<'_> {
        Columns { text, origin, offset: 0 }
    }

    pub fn span(&mut self, part: &str) -> Span {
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
