//! A variant file and those that it extends, and the faults that are found in them.

use std::{borrow::Cow, cell::RefCell, fmt, io};

use serde::Deserialize;

pub use crate::entries::Text;
use crate::ron_text::{self, with_plain_line_ends};
use crate::text::{excerpt, printable, range_in};
use crate::{Diagnostic, DiagnosticKind, Span};

/// The most bytes that a variant file may have.
pub const SIZE_LIMIT: usize = 8 << 20;
const DEPTH_LIMIT: usize = 16;
/// More than a chain of `extends` can have, with options on top.
const MOST_TEXTS: usize = 64;
/// Past this many faults, more would only be their echoes.
const MOST_FAULTS: usize = 100;

/// Why a text is no variant: every fault that was found in it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct VariantError(Vec<(Option<String>, Diagnostic)>);

impl VariantError {
    /// Each fault, with the name of the extended file that holds it, unless it is in the first.
    pub fn faults(&self) -> impl ExactSizeIterator<Item = (Option<&str>, &Diagnostic)> {
        self.0.iter().map(|(file, diagnostic)| (file.as_deref(), diagnostic))
    }
}

impl fmt::Display for VariantError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = |(file, fault): (Option<&str>, _)| {
            format!(
                "{}{fault}",
                file.map(|file| format!("{}, ", printable(file))).unwrap_or_default()
            )
        };
        f.write_str(&self.faults().map(line).collect::<Vec<_>>().join("\n"))
    }
}

/// One game's kind of variant file.
pub trait Format {
    /// The file as it is parsed. Its names are [`Text`], so that a fault can be traced to its line.
    type File<'a>: Deserialize<'a>;

    /// The format that this release writes and reads.
    const VERSION: u32;

    /// The format that a file states, and the variant that it extends.
    fn header<'f>(file: &'f Self::File<'_>) -> (u32, Option<&'f str>);

    /// The text of the built-in variant with this name.
    fn built_in(name: &str) -> Option<&'static str>;
}

/// A text, and the name by which it was extended.
type Named<'a> = (Option<String>, Cow<'a, str>);

/// The texts, from the variant's own to the one that extends none.
#[derive(Debug)]
pub struct Sources<'a> {
    texts: Vec<Named<'a>>,
    faults: RefCell<Vec<(usize, Diagnostic)>>,
}

impl<'a> Sources<'a> {
    /// Follows `extends` to its end. `read` gives the text of a file that is not built in.
    ///
    /// # Errors
    ///
    /// If a file cannot be read or parsed, or the chain does not end.
    pub fn gather<F: Format>(
        text: &'a str,
        mut read: impl FnMut(&str) -> io::Result<String>,
    ) -> Result<Sources<'a>, VariantError> {
        let texts = vec![(None, with_plain_line_ends(text))];
        let mut sources = Sources { texts, faults: RefCell::default() };
        while let Some(base) = sources.base::<F>(&mut read)? {
            sources.texts.push(base);
        }
        Ok(sources)
    }

    /// Texts that were gathered before, as [`texts`](Sources::texts) gave them.
    pub fn stored(texts: &'a [String]) -> Sources<'a> {
        let mut texts = Vec::from_iter(texts.iter().map(|text| (None, text.into())));
        // With none, it is an empty file that is at fault.
        texts.extend(texts.is_empty().then(Named::default));
        let message = format!("a variant may be made of at most {MOST_TEXTS} files and changes");
        let excess =
            Diagnostic::new(DiagnosticKind::Illegal, Span::whole(""), message, "merge some");
        let faults = Vec::from_iter((texts.len() > MOST_TEXTS).then_some((0, excess)));
        texts.truncate(MOST_TEXTS);
        Sources { texts, faults: faults.into() }
    }

    /// The texts, for a game file to keep.
    pub fn texts(&self) -> Vec<String> {
        self.texts.iter().map(|(_, text)| text.to_string()).collect()
    }

    /// The files, from the one that extends none; `None` for one that cannot be parsed.
    pub fn files<F: Format>(&self) -> impl Iterator<Item = Option<F::File<'_>>> {
        (0..self.texts.len()).rev().map(|index| self.parse::<F>(index))
    }

    /// The name and text of the file that the last one extends.
    fn base<F: Format>(
        &self,
        read: &mut impl FnMut(&str) -> io::Result<String>,
    ) -> Result<Option<Named<'a>>, VariantError> {
        // Parsing is most of the work of loading, and the last file of a chain is the largest.
        if self.texts.last().is_some_and(|(_, text)| !text.contains("extends")) {
            return Ok(None);
        }
        let file = self.parse::<F>(self.texts.len() - 1).ok_or_else(|| self.error())?;
        let Some(name) = F::header(&file).1 else { return Ok(None) };
        let base = if self.texts.iter().any(|(known, _)| known.as_deref() == Some(name)) {
            Err(("extends itself, in a circle".to_owned(), "take out one `extends`"))
        } else if self.texts.len() > DEPTH_LIMIT {
            Err((
                format!("is one too many: `extends` may go {DEPTH_LIMIT} deep"),
                "join some of the files",
            ))
        } else if let Some(text) = F::built_in(name) {
            Ok(text.into())
        } else {
            let help = "name a built-in variant, or a RON file in this one's folder";
            read(name).map(|text| with_plain_line_ends(&text).into_owned().into()).map_err(
                |error| (format!("is no built-in variant, and cannot be read: {error}"), help),
            )
        };
        base.map(|text| Some((Some(name.to_owned()), text))).map_err(|(what, suggestion)| {
            self.fault(name, what, suggestion);
            self.error()
        })
    }

    fn parse<F: Format>(&self, index: usize) -> Option<F::File<'_>> {
        let text = &*self.texts[index].1;
        let refuse = |(line, column), message: String, suggestion: &str| {
            let mut span = Span::whole("");
            (span.line, span.column) = (line, column);
            self.faults.borrow_mut().push((
                index,
                Diagnostic::new(DiagnosticKind::Unreadable, span, message, suggestion),
            ));
            None
        };
        if text.len() > SIZE_LIMIT {
            return refuse(
                (1, 1),
                "a variant file may have at most 8 MB".into(),
                "make it smaller",
            );
        }
        match ron_text::parse(text, "compare it with a file from `boardjudge variant new`") {
            Ok(file) if F::header(&file).0 == F::VERSION => Some(file),
            Ok(file) => refuse(
                (1, 1),
                format!(
                    "this file has format {}, and this release reads format {}",
                    F::header(&file).0,
                    F::VERSION
                ),
                "use a later release",
            ),
            Err(fault) => {
                self.faults.borrow_mut().push((index, fault));
                None
            }
        }
    }

    /// Notes what is wrong with a name, which begins the message.
    pub fn fault(&self, name: &str, what: impl fmt::Display, suggestion: impl Into<String>) {
        self.note(name, format!("{:?} {what}", excerpt(name)), suggestion);
    }

    /// Notes a fault at the place from which `name` was borrowed.
    pub fn note(&self, name: &str, message: impl Into<String>, suggestion: impl Into<String>) {
        if !self.is_full() {
            let place = |(index, (_, text)): (usize, &(_, Cow<str>))| {
                Some((index, Span::new(text, range_in(text, name)?)))
            };
            let (index, span) =
                self.texts.iter().enumerate().find_map(place).unwrap_or((0, Span::whole("")));
            self.faults
                .borrow_mut()
                .push((index, Diagnostic::new(DiagnosticKind::Illegal, span, message, suggestion)));
        }
    }

    /// Where a key is last set, as a slice for [`note`](Sources::note).
    pub fn key(&self, key: &str) -> Option<&str> {
        let lines = self
            .texts
            .iter()
            .flat_map(|(_, text)| text.lines())
            .filter_map(|line| line.split("//").next());
        let mut words = lines.flat_map(|line| line.split_inclusive(':')).filter_map(|part| {
            part.strip_suffix(':')?
                .trim_end()
                .rsplit(|c: char| c != '_' && !c.is_alphanumeric())
                .next()
        });
        words.find(|word| *word == key)
    }

    /// Whether no more faults are noted.
    pub fn is_full(&self) -> bool {
        self.faults.borrow().len() >= MOST_FAULTS
    }

    /// Whether no fault has been noted.
    pub fn is_faultless(&self) -> bool {
        self.faults.borrow().is_empty()
    }

    /// Takes the faults that have been noted.
    pub fn error(&self) -> VariantError {
        let mut faults = self.faults.take();
        faults.sort_by_key(|(index, fault)| (*index, fault.span.line, fault.span.column));
        faults.dedup();
        VariantError(
            faults.into_iter().map(|(index, fault)| (self.texts[index].0.clone(), fault)).collect(),
        )
    }
}
