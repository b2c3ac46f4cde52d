//! Faults that show in a file which the designer cannot edit, such as a built-in one. Each is moved
//! to the entry of the designer's that caused it, or else to their `extends`.

use std::ops::Range;

use super::Sources;
use crate::text::{excerpt, fold};
use crate::{Diagnostic, Span};

/// An entry of the designer's that changes or removes something inherited.
#[derive(Debug)]
pub(super) struct Change {
    /// The index of its file in the chain.
    file: usize,
    bytes: Range<usize>,
    /// The names of what it changes, folded.
    keys: Vec<String>,
    remedy: &'static str,
}

impl Sources<'_> {
    /// Whether `place` is in a file of the designer's that inherits from one that is not theirs.
    pub fn inherits_into(&self, place: &str) -> bool {
        self.own_files < self.chain.len() && self.is_own(place)
    }

    /// Notes that the entry at `place` changes or removes whatever has these names. If an inherited
    /// line then has a fault in one of the names, it is reported at `place`, with this remedy. Of
    /// several entries, the first that was noted is taken.
    pub fn note_change<'n>(
        &self,
        place: &str,
        names: impl IntoIterator<Item = &'n str>,
        remedy: &'static str,
    ) {
        if self.inherits_into(place) {
            let (file, bytes) = self.locate(place);
            let keys = names.into_iter().map(fold).collect();
            self.changes.borrow_mut().push(Change { file, bytes, keys, remedy });
        }
    }

    /// A fault at `place` in an inherited file, moved to the change that caused it if one is known.
    pub(super) fn moved_to_cause(
        &self,
        file: usize,
        place: &str,
        fault: &Diagnostic,
    ) -> Option<(usize, Diagnostic)> {
        // A place may be a unit or an order, such as `F STP/SC`.
        let keys: Vec<_> = place.split([' ', '/']).chain([place]).map(fold).collect();
        let changes = self.changes.borrow();
        let change = changes.iter().find(|it| it.keys.iter().any(|key| keys.contains(key)))?;
        let text = &self.chain[change.file].text;
        let entry = excerpt(&text[change.bytes.clone()]);
        let message = format!("{entry:?} clashes with {}", self.describe(file, fault));
        let span = Span::new(text, change.bytes.clone());
        Some((change.file, Diagnostic::new(fault.kind, span, message, change.remedy)))
    }

    /// A fault in an inherited file, moved to the `extends` that brings that file in.
    pub(super) fn moved_to_extends(&self, file: usize, fault: &Diagnostic) -> (usize, Diagnostic) {
        let last_own = &self.chain[self.own_files - 1];
        let span = Span::new(&last_own.text, last_own.extends.clone());
        let message = format!("this file does not suit {}", self.describe(file, fault));
        let remedy = format!("give that entry anew in this file, and {}", fault.suggestion);
        (self.own_files - 1, Diagnostic::new(fault.kind, span, message, remedy))
    }

    /// The inherited line, and what is wrong with it.
    fn describe(&self, file: usize, fault: &Diagnostic) -> String {
        let source = &self.chain[file];
        let line = source.text.lines().nth(fault.span.line - 1).unwrap_or_default();
        let base = excerpt(source.name.as_deref().unwrap_or("the extended variant"));
        let line = excerpt(line.trim_end().trim_end_matches(','));
        format!("what it inherits from {}: {}, in `{}`", &*base, fault.message, &*line)
    }
}
