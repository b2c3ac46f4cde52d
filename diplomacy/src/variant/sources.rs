//! A variant file and those that it extends, and the faults that are found in them.

use std::{borrow::Cow, cell::RefCell, fmt, io};

use boardjudge_kernel::{Diagnostic, Fault, Span};
use ron::extensions::Extensions;

use super::file::{FORMAT, VariantFile};
use super::{Variant, built_in};
use crate::formats::Text;
use crate::text::{excerpt, range_in};

const DEPTH_LIMIT: usize = 16;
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
            format!("{}{fault}", file.map(|file| format!("{file}, ")).unwrap_or_default())
        };
        f.write_str(&self.faults().map(line).collect::<Vec<_>>().join("\n"))
    }
}

/// The texts, from the variant's own to the one that extends none.
pub(super) struct Sources<'a> {
    texts: Vec<(Option<String>, Cow<'a, str>)>,
    faults: RefCell<Vec<(usize, Diagnostic)>>,
}

impl<'a> Sources<'a> {
    /// Follows `extends` to its end. `read` gives the text of a file that is not built in.
    pub fn gather(
        text: &'a str,
        mut read: impl FnMut(&str) -> io::Result<String>,
    ) -> Result<Sources<'a>, VariantError> {
        let mut sources = Sources { texts: vec![(None, text.into())], faults: RefCell::default() };
        loop {
            let Some(file) = sources.parse(sources.texts.len() - 1) else {
                return Err(sources.error());
            };
            let Some(name) = file.extends else { return Ok(sources) };
            let base = if sources.texts.iter().any(|(known, _)| known.as_deref() == Some(&*name)) {
                Err(("extends itself, in a circle".to_owned(), "take out one `extends`"))
            } else if sources.texts.len() > DEPTH_LIMIT {
                Err((
                    format!("is one too many: `extends` may go {DEPTH_LIMIT} deep"),
                    "join some of the files",
                ))
            } else if let Some(text) = built_in::text(&name) {
                Ok(text.into())
            } else {
                let help = "name a built-in variant, or a RON file in this one's folder";
                read(&name).map(Cow::from).map_err(|error| {
                    (format!("is no built-in variant, and cannot be read: {error}"), help)
                })
            };
            match base {
                Ok(text) => sources.texts.push((Some(name.to_string()), text)),
                Err((what, suggestion)) => {
                    sources.fault(&name, what, suggestion);
                    return Err(sources.error());
                }
            }
        }
    }

    /// All the files as one.
    pub fn merged(&self) -> Option<VariantFile<'_>> {
        let unknown = |name: &Text| {
            self.fault(
                name,
                "names a power, province or border that is not there to be removed",
                "use the code or name that the extended variant has",
            )
        };
        let mut merged: Option<VariantFile> = None;
        for index in (0..self.texts.len()).rev() {
            let file = self.within_limits(self.parse(index)?)?;
            merged = Some(match merged {
                Some(base) => self.within_limits(file.over(base, unknown))?,
                None => file,
            });
        }
        merged
    }

    fn within_limits<'f>(&self, file: VariantFile<'f>) -> Option<VariantFile<'f>> {
        if file.is_too_large() {
            self.fault(
                &file.name,
                "is too large",
                "a variant may have at most 1,024 provinces and coasts, and 64 powers",
            );
            return None;
        }
        Some(file)
    }

    fn parse(&self, index: usize) -> Option<VariantFile<'_>> {
        let text = &*self.texts[index].1;
        let refuse = |(line, column), message: String, suggestion: &str| {
            let mut span = Span::whole("");
            (span.line, span.column) = (line, column);
            self.faults
                .borrow_mut()
                .push((index, Diagnostic::new(Fault::Unreadable, span, message, suggestion)));
            None
        };
        if text.len() > Variant::SIZE_LIMIT {
            return refuse(
                (1, 1),
                "a variant file may have at most 8 MB".into(),
                "make it smaller",
            );
        }
        let options = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
        match options.from_str::<VariantFile>(text.trim_start_matches('\u{feff}')) {
            Ok(file) if file.format == FORMAT => Some(file),
            Ok(file) => refuse(
                (1, 1),
                format!(
                    "this file has format {}, and this release reads format {FORMAT}",
                    file.format
                ),
                "use a later release",
            ),
            Err(error) => refuse(
                (error.span.start.line, error.span.start.col),
                error.code.to_string(),
                "compare it with a file from `boardjudge variant new`",
            ),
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
                .push((index, Diagnostic::new(Fault::Illegal, span, message, suggestion)));
        }
    }

    pub fn is_full(&self) -> bool {
        self.faults.borrow().len() >= MOST_FAULTS
    }

    pub fn is_faultless(&self) -> bool {
        self.faults.borrow().is_empty()
    }

    pub fn error(&self) -> VariantError {
        let mut faults = self.faults.take();
        faults.sort_by_key(|(index, fault)| (*index, fault.span.line, fault.span.column));
        faults.dedup();
        VariantError(
            faults.into_iter().map(|(index, fault)| (self.texts[index].0.clone(), fault)).collect(),
        )
    }
}
