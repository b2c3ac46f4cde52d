//! Loading a variant from RON files that extend one another.
//!
//! A game describes its file with [`Format`]. Its loader then calls [`Sources::gather`], merges the
//! [`files`](Sources::files), and reports each bad name with [`Sources::fault`]. Names are [`Text`]
//! borrowed from the files, so a name's address tells the file, line and column of its fault.

use std::{borrow::Cow, cell::RefCell, fmt, io};

use serde::Deserialize;

pub use crate::entries::Text;
use crate::ron_text::{self, with_plain_line_ends};
use crate::text::{excerpt, range_in};
use crate::{Diagnostic, DiagnosticKind, Span, VariantError, sort};

/// The most bytes that a variant file may have.
pub const SIZE_LIMIT: usize = 8 << 20;
/// The longest chain of `extends`.
const DEPTH_LIMIT: usize = 16;
/// The most texts that a game file may store: a chain of `extends`, and options set on top of it.
const TEXT_LIMIT: usize = 64;
/// Faults beyond this many are dropped, since they mostly follow from the earlier ones.
const FAULT_LIMIT: usize = 100;

/// One game's kind of variant file.
pub trait Format {
    /// The parsed file. Its names should be [`Text`], so that a fault can be traced to its line.
    type File<'a>: Deserialize<'a>;

    /// The format version that this release reads.
    const VERSION: u32;

    /// A file's format version, and the name of the variant that it extends.
    fn header<'f>(file: &'f Self::File<'_>) -> (u32, Option<&'f str>);

    /// The text of the built-in variant with this name.
    fn built_in(name: &str) -> Option<&'static str>;
}

/// The texts of a variant's files, and the faults found in them so far.
#[derive(Debug)]
pub struct Sources<'a> {
    /// The variant's own file, then the one that it extends, and so on.
    chain: Vec<Source<'a>>,
    /// Each fault, with the index of its file in `chain`.
    faults: RefCell<Vec<(usize, Diagnostic)>>,
}

#[derive(Debug, Default)]
struct Source<'a> {
    /// The name by which another file extends this one.
    name: Option<String>,
    text: Cow<'a, str>,
}

impl<'a> Sources<'a> {
    /// Follows `extends` from `text` to its end. `read` gives the text of a file that is not built in.
    /// Fails if a file cannot be read or parsed, or if the chain is circular or too long.
    pub fn gather<F: Format>(
        text: &'a str,
        mut read: impl FnMut(&str) -> io::Result<String>,
    ) -> Result<Sources<'a>, VariantError> {
        let chain = vec![Source { name: None, text: with_plain_line_ends(text) }];
        let mut sources = Sources { chain, faults: RefCell::default() };
        while let Some(base) = sources.next_base::<F>(&mut read)? {
            sources.chain.push(base);
        }
        Ok(sources)
    }

    /// Restores the sources from the [`texts`](Sources::texts) that a game file has kept.
    pub fn stored(texts: &'a [String]) -> Sources<'a> {
        let source = |text: &'a String| Source { name: None, text: text.into() };
        let chain = texts.iter().take(TEXT_LIMIT).map(source).collect();
        let mut sources = Sources { chain, faults: RefCell::default() };
        if texts.is_empty() {
            // This fails to parse, and so is reported like an empty file.
            sources.chain.push(Source::default());
        } else if texts.len() > TEXT_LIMIT {
            let message =
                format!("a variant may be made of at most {TEXT_LIMIT} files and changes");
            let fault =
                Diagnostic::new(DiagnosticKind::Illegal, Span::whole(""), message, "merge some");
            sources.faults.get_mut().push((0, fault));
        }
        sources
    }

    /// The text of each file, for a game file to keep.
    pub fn texts(&self) -> Vec<String> {
        self.chain.iter().map(|source| source.text.to_string()).collect()
    }

    /// Parses the files, base first. One that cannot be parsed gives `None`, and records a fault.
    pub fn files<F: Format>(&self) -> impl Iterator<Item = Option<F::File<'_>>> {
        (0..self.chain.len()).rev().map(|index| self.parse::<F>(index))
    }

    /// The file that the last one in the chain extends, if it extends any.
    fn next_base<F: Format>(
        &self,
        read: &mut dyn FnMut(&str) -> io::Result<String>,
    ) -> Result<Option<Source<'a>>, VariantError> {
        let last = self.chain.len() - 1;
        // Parsing is most of the work of loading, and the last file of a chain is the largest.
        if !self.chain[last].text.contains("extends") {
            return Ok(None);
        }
        let file = self.parse::<F>(last).ok_or_else(|| self.take_error())?;
        let (_, Some(name)) = F::header(&file) else { return Ok(None) };
        let refuse = |what: &str, suggestion: &str| {
            self.fault(name, what, suggestion);
            Err(self.take_error())
        };
        if self.chain.iter().any(|source| source.name.as_deref() == Some(name)) {
            return refuse("extends itself, in a circle", "take out one `extends`");
        }
        if self.chain.len() > DEPTH_LIMIT {
            let what = format!("is one too many: `extends` may go {DEPTH_LIMIT} deep");
            return refuse(&what, "join some of the files");
        }
        let text = match F::built_in(name) {
            Some(text) => text.into(),
            None => match read(name) {
                Ok(text) => with_plain_line_ends(&text).into_owned().into(),
                Err(error) => {
                    let what = format!("is no built-in variant, and cannot be read: {error}");
                    let way_out = "name a built-in variant, or a RON file in this one's folder";
                    return refuse(&what, way_out);
                }
            },
        };
        Ok(Some(Source { name: Some(name.to_owned()), text }))
    }

    /// Parses one file of the chain, or records why it cannot be parsed.
    fn parse<F: Format>(&self, index: usize) -> Option<F::File<'_>> {
        let file = parse_file::<F>(&self.chain[index].text);
        file.map_err(|fault| self.faults.borrow_mut().push((index, fault))).ok()
    }

    /// Records a fault at `name`, a slice of one of the files. Its message is the quoted name
    /// followed by `what`, as in `"Pars" is no province`.
    pub fn fault(&self, name: &str, what: impl fmt::Display, suggestion: impl Into<String>) {
        self.fault_at(name, format!("{:?} {what}", excerpt(name)), suggestion.into());
    }

    /// Records a fault with this whole message at `place`, a slice of one of the files.
    pub fn fault_at(&self, place: &str, message: impl Into<String>, suggestion: impl Into<String>) {
        if !self.is_full() {
            let (index, span) = self.locate(place);
            let fault = Diagnostic::new(DiagnosticKind::Illegal, span, message, suggestion);
            self.faults.borrow_mut().push((index, fault));
        }
    }

    /// The index of the file that `place` is borrowed from, and its span there. Any other string is
    /// placed at the start of the variant's own file.
    fn locate(&self, place: &str) -> (usize, Span) {
        for (index, Source { text, .. }) in self.chain.iter().enumerate() {
            if let Some(bytes) = range_in(text, place) {
                return (index, Span::new(text, bytes));
            }
        }
        (0, Span::whole(""))
    }

    /// Finds the `key:` whose value is in force, as a place for [`fault_at`](Sources::fault_at). This is for
    /// faults in numbers and other values that are not borrowed from a file.
    pub fn find_key(&self, key: &str) -> Option<&str> {
        for line in self.chain.iter().flat_map(|source| source.text.lines()) {
            let code = line.split_once("//").map_or(line, |(code, _comment)| code);
            for (colon, _) in code.match_indices(':') {
                let before = code[..colon].trim_end();
                let word = before.rsplit(|c: char| c != '_' && !c.is_alphanumeric()).next();
                if word == Some(key) {
                    return word;
                }
            }
        }
        None
    }

    /// Whether so many faults have been recorded that further ones are dropped.
    pub fn is_full(&self) -> bool {
        self.faults.borrow().len() >= FAULT_LIMIT
    }

    /// Whether no fault has been recorded.
    pub fn is_faultless(&self) -> bool {
        self.faults.borrow().is_empty()
    }

    /// Takes the recorded faults, sorted by file and position.
    pub fn take_error(&self) -> VariantError {
        let mut faults = self.faults.take();
        sort::sort_by_key(&mut faults, |(index, fault)| {
            (*index, fault.span.line, fault.span.column)
        });
        faults.dedup();
        let named =
            faults.into_iter().map(|(index, fault)| (self.chain[index].name.clone(), fault));
        VariantError(named.collect())
    }
}

/// Parses one file, and checks its size and format version.
fn parse_file<F: Format>(text: &str) -> Result<F::File<'_>, Diagnostic> {
    let unreadable = |message: &str, suggestion: &str| {
        Err(Diagnostic::new(DiagnosticKind::Unreadable, Span::whole(""), message, suggestion))
    };
    if text.len() > SIZE_LIMIT {
        return unreadable("a variant file may have at most 8 MB", "make it smaller");
    }
    let file = ron_text::parse(text, "compare it with a file from `boardjudge variant new`")?;
    let (version, _) = F::header(&file);
    if version != F::VERSION {
        let message =
            format!("this file has format {version}, and this release reads format {}", F::VERSION);
        return unreadable(&message, "use a later release");
    }
    Ok(file)
}
