//! Loading a variant from RON files that extend one another.
//!
//! A game describes its file with [`Format`]. Its loader then calls [`Sources::gather`], merges the
//! [`files`](Sources::files), and reports each bad name with [`Sources::fault`]. Names are [`Text`]
//! borrowed from the files, so a name's address tells the file, line and column of its fault.
//!
//! A game file serves wherever a variant's file does, and stands for the variant that it holds.

mod inherited;

use std::{borrow::Cow, cell::RefCell, fmt, io, ops::Range};

use serde::Deserialize;

use self::inherited::Change;
pub use crate::entries::Text;
use crate::record::HeldVariant;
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

    /// The game's name in its game files.
    const GAME: &'static str;

    /// The format version that this release reads.
    const VERSION: u32;

    /// A file's format version, and the name of the variant that it extends.
    fn header<'f>(file: &'f Self::File<'_>) -> (u32, Option<&'f str>);

    /// The text of the built-in variant with this name.
    fn built_in(name: &str) -> Option<&'static str>;

    /// Whether this name of a built-in variant means that variant even if a file is so called.
    fn is_reserved(_name: &str) -> bool {
        true
    }
}

/// Whether a text that was given as a variant's file is a game file. RON never begins as JSON does.
pub fn is_game_file(text: &str) -> bool {
    text.trim_start_matches('\u{feff}').trim_start().starts_with('{')
}

/// The texts of a variant's files, and the faults found in them so far.
#[derive(Debug, Default)]
pub struct Sources<'a> {
    /// The variant's own file, then the one that it extends, and so on.
    chain: Vec<Source<'a>>,
    /// How many files of the chain are the designer's own. The rest are built in, or in a game file.
    own_files: usize,
    /// The map of a game file in the chain, and the index of that game's first file.
    held_map: Option<(String, usize)>,
    changes: RefCell<Vec<Change>>,
    faults: Faults,
    warnings: Faults,
}

/// Each with the index of its file in the chain.
type Faults = RefCell<Vec<(usize, Diagnostic)>>;

#[derive(Debug, Default)]
struct Source<'a> {
    /// The name by which another file extends this one.
    name: Option<String>,
    text: Cow<'a, str>,
    /// Where the text names the file that it extends.
    extends: Range<usize>,
}

impl<'a> Sources<'a> {
    /// Follows `extends` from `text` to its end. `read` gives the text of a file, which goes before a
    /// built-in variant whose name is not [reserved](Format::is_reserved). Its error is of the kind
    /// `InvalidData` if there is such a file but it cannot be read.
    ///
    /// Fails if a file cannot be read or parsed, or if the chain is circular or too long.
    pub fn gather<F: Format>(
        text: &'a str,
        mut read: impl FnMut(&str) -> io::Result<String>,
    ) -> Result<Sources<'a>, VariantError> {
        let mut sources = Sources { own_files: 1, ..Sources::default() };
        if is_game_file(text) {
            if let Err(cause) = sources.add_game::<F>(None, text) {
                // No line of a game file is shown, since it may hold a secret.
                sources.chain.push(Source::default());
                sources.fault_at("", cause, "give a variant's RON file, or a sound game file");
                return Err(sources.take_error());
            }
        } else {
            sources.chain.push(Source { text: with_plain_line_ends(text), ..Source::default() });
            while sources.add_base::<F>(&mut read)? {}
        }
        Ok(sources)
    }

    /// Restores the sources from the [`texts`](Sources::texts) that a game file has kept.
    pub fn stored(texts: &'a [String]) -> Sources<'a> {
        let source = |text: &'a String| Source { text: text.into(), ..Source::default() };
        let chain = texts.iter().take(TEXT_LIMIT).map(source).collect();
        let mut sources = Sources { chain, own_files: TEXT_LIMIT, ..Sources::default() };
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

    /// The [`texts`](Sources::texts) that the designer's own files inherit from.
    pub fn inherited_texts(&self) -> Vec<String> {
        self.chain.iter().skip(self.own_files).map(|source| source.text.to_string()).collect()
    }

    /// Parses the files, base first. One that cannot be parsed gives `None`, and records a fault.
    pub fn files<F: Format>(&self) -> impl Iterator<Item = Option<F::File<'_>>> {
        (0..self.chain.len()).rev().map(|index| self.parse::<F>(index))
    }

    /// The map that a game file among the sources holds, unless `name`, the map's name in force, is
    /// from a file that extends that game's variant and so names a map of its own.
    pub fn held_map(&self, name: Option<&str>) -> Option<&str> {
        let (map, first_file) = self.held_map.as_ref()?;
        name.is_none_or(|name| self.locate(name).0 >= *first_file).then_some(map)
    }

    /// Adds what the last file in the chain extends. Returns whether that may extend more.
    fn add_base<F: Format>(
        &mut self,
        read: &mut dyn FnMut(&str) -> io::Result<String>,
    ) -> Result<bool, VariantError> {
        let last = self.chain.len() - 1;
        // Parsing is most of the work of loading, and the last file of a chain is the largest.
        if !self.chain[last].text.contains("extends") {
            return Ok(false);
        }
        let (name, extends) = {
            let file = self.parse::<F>(last).ok_or_else(|| self.take_error())?;
            let (_, Some(name)) = F::header(&file) else { return Ok(false) };
            (name.to_owned(), range_in(&self.chain[last].text, name).unwrap_or_default())
        };
        self.chain[last].extends = extends.clone();
        self.add_named::<F>(&name, read).map_err(|(what, suggestion)| {
            let message = format!("{:?} {what}", excerpt(&name));
            self.fault_at(&self.chain[last].text[extends], message, suggestion);
            self.take_error()
        })
    }

    /// Adds the variant with this name. Returns whether that may extend more, or else what is wrong
    /// with the name and how to mend it.
    fn add_named<F: Format>(
        &mut self,
        name: &str,
        read: &mut dyn FnMut(&str) -> io::Result<String>,
    ) -> Result<bool, (String, &'static str)> {
        // A built-in file extends only built-in ones, whatever the designer's files are called.
        let is_own = self.own_files == self.chain.len();
        if is_own && self.chain.iter().any(|source| source.name.as_deref() == Some(name)) {
            return Err(("extends itself, in a circle".into(), "take out one `extends`"));
        }
        if self.chain.len() > DEPTH_LIMIT {
            let what = format!("is one too many: `extends` may go {DEPTH_LIMIT} deep");
            return Err((what, "join some of the files"));
        }
        let way_out = "name a built-in variant, or a RON file or a game file in this one's folder";
        let built_in = F::built_in(name);
        let is_settled = built_in.is_some() && (!is_own || F::is_reserved(name));
        let file = if is_settled { Err(io::ErrorKind::NotFound.into()) } else { read(name) };
        let text = match (file, built_in) {
            (Ok(text), _) if is_game_file(&text) => {
                let added = self.add_game::<F>(Some(name), &text);
                return added
                    .map(|()| false)
                    .map_err(|it| (format!("has no variant: {it}"), way_out));
            }
            (Ok(text), _) => {
                self.own_files += 1;
                with_plain_line_ends(&text).into_owned().into()
            }
            (Err(error), Some(text)) if error.kind() != io::ErrorKind::InvalidData => text.into(),
            (Err(error), Some(_)) => return Err((format!("cannot be read: {error}"), way_out)),
            (Err(error), None) => {
                return Err((
                    format!("is no built-in variant, and cannot be read: {error}"),
                    way_out,
                ));
            }
        };
        self.chain.push(Source { name: Some(name.to_owned()), text, extends: 0..0 });
        Ok(true)
    }

    /// Adds the files of the variant that a game file holds.
    fn add_game<F: Format>(&mut self, name: Option<&str>, text: &str) -> Result<(), String> {
        let held = HeldVariant::read(text.trim_start_matches('\u{feff}'), F::GAME);
        let held = held.map_err(|error| error.to_string())?;
        let texts = held.texts();
        if texts.is_empty() || self.chain.len() + texts.len() > TEXT_LIMIT {
            return Err(format!("a variant is made of 1 to {TEXT_LIMIT} files and changes"));
        }
        self.held_map = held.map().map(|map| (map, self.chain.len()));
        for text in texts {
            self.chain.push(Source {
                name: name.map(Into::into),
                text: text.into(),
                extends: 0..0,
            });
        }
        Ok(())
    }

    /// Parses one file of the chain, or records why it cannot be parsed.
    fn parse<F: Format>(&self, index: usize) -> Option<F::File<'_>> {
        let file = parse_file::<F>(&self.chain[index].text);
        file.map_err(|fault| self.record(index, "", fault)).ok()
    }

    /// Records a fault at `name`, a slice of one of the files. Its message is the quoted name
    /// followed by `what`, as in `"Pars" is no province`.
    pub fn fault(&self, name: &str, what: impl fmt::Display, suggestion: impl Into<String>) {
        self.fault_at(name, format!("{:?} {what}", excerpt(name)), suggestion.into());
    }

    /// Records a fault with this whole message at `place`, a slice of one of the files.
    pub fn fault_at(&self, place: &str, message: impl Into<String>, suggestion: impl Into<String>) {
        if !self.is_full() {
            let (index, fault) = self.diagnostic(place, message.into(), suggestion.into());
            self.record(index, place, fault);
        }
    }

    /// Like [`fault_at`](Sources::fault_at), for something that may be meant and does not stop
    /// loading. It is passed over if `place` is in an inherited file.
    pub fn warn_at(&self, place: &str, message: impl Into<String>, suggestion: impl Into<String>) {
        if self.warnings.borrow().len() < FAULT_LIMIT && self.is_own(place) {
            let warning = self.diagnostic(place, message.into(), suggestion.into());
            self.warnings.borrow_mut().push(warning);
        }
    }

    /// Whether `place` is in one of the designer's own files, and not in one that is built in.
    pub fn is_own(&self, place: &str) -> bool {
        self.locate(place).0 < self.own_files
    }

    fn diagnostic(&self, place: &str, message: String, suggestion: String) -> (usize, Diagnostic) {
        let (index, bytes) = self.locate(place);
        let span = Span::new(&self.chain[index].text, bytes);
        (index, Diagnostic::new(DiagnosticKind::Illegal, span, message, suggestion))
    }

    /// Keeps a fault of the file with this index, always as one of a file of the designer's.
    fn record(&self, index: usize, place: &str, fault: Diagnostic) {
        let fault = if index < self.own_files {
            (index, fault)
        } else {
            let at_cause = self.moved_to_cause(index, place, &fault);
            at_cause.unwrap_or_else(|| self.moved_to_extends(index, &fault))
        };
        self.faults.borrow_mut().push(fault);
    }

    /// The index of the file that `place` is borrowed from, and its bytes there. Any other string is
    /// placed at the start of the variant's own file.
    fn locate(&self, place: &str) -> (usize, Range<usize>) {
        for (index, Source { text, .. }) in self.chain.iter().enumerate() {
            if let Some(bytes) = range_in(text, place) {
                return (index, bytes);
            }
        }
        (0, 0..0)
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
        self.sorted(self.faults.take())
    }

    /// Takes the recorded [warnings](Sources::warn_at), if there are any.
    pub fn take_warnings(&self) -> Option<VariantError> {
        let warnings = self.warnings.take();
        (!warnings.is_empty()).then(|| self.sorted(warnings))
    }

    fn sorted(&self, mut faults: Vec<(usize, Diagnostic)>) -> VariantError {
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
