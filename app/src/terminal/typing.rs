//! Reading what a person types: with editing, history and completion at a terminal, and plainly from a pipe.

use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::{cell::Cell, env, fs::File, thread, time::Duration};

use rustyline::completion::{Completer, Pair};
use rustyline::error::ReadlineError;
use rustyline::history::DefaultHistory;
use rustyline::{Behavior, CompletionType, Config, Context, Editor, Helper};
use rustyline::{highlight::Highlighter, hint::Hinter, validate::Validator};

use super::completion::Vocabulary;
use crate::input;

const LINE_LIMIT: u64 = 1 << 20;
/// On these, the editor would write its prompt to standard output.
const PLAIN_TERMINALS: [&str; 3] = ["dumb", "cons25", "emacs"];

pub(crate) enum Typed {
    /// A line, or several that were pasted together.
    Text(String),
    NotText,
    CtrlC,
    /// The input has ended, or the caller has stopped waiting for it.
    End,
}

/// Whether somebody sits at a terminal, and not a script at a pipe.
pub(crate) fn is_interactive() -> bool {
    io::stdin().is_terminal()
}

/// Shows a prompt and waits for a line, or until `should_stop`.
pub(crate) fn read(prompt: &str, vocabulary: &Vocabulary, should_stop: fn() -> bool) -> Typed {
    static READER: LazyLock<Mutex<Reader>> = LazyLock::new(|| Mutex::new(Reader::start()));
    let reader = READER.lock().unwrap_or_else(PoisonError::into_inner);
    if should_stop() {
        return Typed::End;
    }
    modes::save();
    _ = reader.prompts.send((prompt.to_owned(), vocabulary.clone()));
    loop {
        match reader.lines.recv_timeout(Duration::from_millis(50)) {
            Ok(typed) => {
                modes::forget();
                return typed;
            }
            Err(RecvTimeoutError::Timeout) if !should_stop() => {}
            Err(_) => {
                restore_terminal();
                _ = writeln!(io::stderr());
                return Typed::End;
            }
        }
    }
}

/// Puts the terminal back as it was, if the process is to end in the middle of a line.
pub(crate) fn restore_terminal() {
    if modes::restore() && can_edit() {
        // The editor has asked the terminal to mark pasted text.
        _ = write!(io::stderr(), "\x1b[?2004l");
    }
}

fn can_edit() -> bool {
    let term = env::var("TERM").unwrap_or_default().to_lowercase();
    is_interactive()
        && io::stderr().is_terminal()
        && !PLAIN_TERMINALS.contains(&&*term)
        && (io::stdout().is_terminal() || File::open("/dev/tty").is_ok())
}

/// A read cannot be interrupted, so a thread of its own does it.
struct Reader {
    prompts: Sender<(String, Vocabulary)>,
    lines: Receiver<Typed>,
}

impl Reader {
    fn start() -> Reader {
        let (prompts, next_prompts) = mpsc::channel::<(String, Vocabulary)>();
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            let mut editor = if can_edit() { new_editor().ok() } else { None };
            for (prompt, vocabulary) in next_prompts {
                _ = sender.send(match &mut editor {
                    Some(editor) => edit_line(editor, &prompt, vocabulary),
                    None => read_plain_line(&prompt),
                });
            }
        });
        Reader { prompts, lines }
    }
}

type LineEditor = Editor<Assistant, DefaultHistory>;

/// Completes words, and follows the line that is being edited.
struct Assistant {
    vocabulary: Vocabulary,
    has_text: Cell<bool>,
}

fn new_editor() -> rustyline::Result<LineEditor> {
    // Standard output may be a file of results.
    let behavior = if io::stdout().is_terminal() { Behavior::Stdio } else { Behavior::PreferTerm };
    let config = Config::builder()
        .behavior(behavior)
        .completion_type(CompletionType::List)
        .completion_show_all_if_ambiguous(true)
        .auto_add_history(true);
    Editor::with_config(config.build())
}

fn edit_line(editor: &mut LineEditor, prompt: &str, vocabulary: Vocabulary) -> Typed {
    editor.set_helper(Some(Assistant { vocabulary, has_text: Cell::new(false) }));
    let mut line = editor.readline(prompt);
    // Ctrl-C only clears a line that has text.
    while matches!(line, Err(ReadlineError::Interrupted))
        && editor.helper().is_some_and(|assistant| assistant.has_text.take())
    {
        line = editor.readline(prompt);
    }
    match line {
        Ok(text) => Typed::Text(text),
        Err(ReadlineError::Interrupted) => Typed::CtrlC,
        Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
            Typed::NotText
        }
        Err(_) => Typed::End,
    }
}

fn read_plain_line(prompt: &str) -> Typed {
    _ = write!(io::stderr(), "{prompt}");
    let mut bytes = Vec::new();
    let count = io::stdin().lock().take(LINE_LIMIT).read_until(b'\n', &mut bytes).unwrap_or(0);
    // A terminal shows the end of the line itself.
    if count == 0 || !is_interactive() {
        _ = writeln!(io::stderr());
    }
    match input::text_of(&bytes) {
        _ if count == 0 => Typed::End,
        Ok(text) => Typed::Text(text.to_string()),
        Err(_) => Typed::NotText,
    }
}

impl Completer for Assistant {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context<'_>,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let (start, found) = self.vocabulary.continuations(&line[..cursor]);
        let pair = |name: &str| Pair { display: name.to_owned(), replacement: format!("{name} ") };
        Ok((start, found.into_iter().map(pair).collect()))
    }
}

impl Hinter for Assistant {
    type Hint = String;

    /// There are no hints, but the editor asks after each change of the line.
    fn hint(&self, line: &str, _: usize, _: &Context<'_>) -> Option<String> {
        self.has_text.set(!line.is_empty());
        None
    }
}

impl Highlighter for Assistant {}

impl Validator for Assistant {}

impl Helper for Assistant {}

/// The terminal's settings from before the line that is being read.
#[cfg(unix)]
mod modes {
    use std::io;
    use std::sync::{Mutex, MutexGuard, PoisonError};

    use nix::sys::termios::{SetArg, Termios, tcgetattr, tcsetattr};

    fn saved() -> MutexGuard<'static, Option<Termios>> {
        static SAVED: Mutex<Option<Termios>> = Mutex::new(None);
        SAVED.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn save() {
        *saved() = tcgetattr(io::stdin()).ok();
    }

    pub fn forget() {
        *saved() = None;
    }

    /// False if there was nothing to restore.
    pub fn restore() -> bool {
        saved().take().is_some_and(|modes| tcsetattr(io::stdin(), SetArg::TCSANOW, &modes).is_ok())
    }
}

/// Elsewhere only Ctrl-C ends a game in the middle of a line, and the editor sees to that.
#[cfg(not(unix))]
mod modes {
    pub fn save() {}

    pub fn forget() {}

    pub fn restore() -> bool {
        false
    }
}
