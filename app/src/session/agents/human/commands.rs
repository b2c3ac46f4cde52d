//! What a person can type besides orders.

use boardjudge_kernel::text::nearest;

use crate::session::agents::guide::CommandHelp;

const COMMANDS: [CommandHelp; 9] = [
    CommandHelp { usage: "show", about: "the position" },
    CommandHelp { usage: "? [NAME]", about: "your legal orders, or those with this name" },
    CommandHelp { usage: "hint [EFFORT]", about: "advice from the agent `search`" },
    CommandHelp { usage: "undo", about: "take the last decision back" },
    CommandHelp { usage: "say TEXT", about: "tell the others" },
    CommandHelp { usage: "save [FILE]", about: "write the game to a new file" },
    CommandHelp { usage: "resign", about: "leave the game for good" },
    CommandHelp { usage: "quit", about: "adjourn the game" },
    CommandHelp { usage: "help", about: "this list" },
];
const PAUSE: CommandHelp = CommandHelp {
    usage: "pause [PLAYER]",
    about: "be asked before others' throws too, or no longer",
};

pub(super) enum Command<'a> {
    Help,
    Legal(&'a str),
    Show,
    Hint(&'a str),
    Say(&'a str),
    Pause(&'a str),
    Save(&'a str),
    Undo,
    Resign,
    Quit,
    /// One of the game's own, and what follows it.
    LookUp(&'static str, &'a str),
}

/// The commands of one game.
pub(super) struct Commands {
    look_ups: &'static [CommandHelp],
    /// Only a game with chance lets seats act out of turn.
    has_pause: bool,
}

impl Commands {
    pub fn new(look_ups: &'static [CommandHelp], has_pause: bool) -> Commands {
        Commands { look_ups, has_pause }
    }

    fn all(&self) -> impl Iterator<Item = CommandHelp> {
        self.look_ups.iter().copied().chain(self.has_pause.then_some(PAUSE)).chain(COMMANDS)
    }

    pub fn words(&self) -> impl Iterator<Item = &'static str> {
        self.all().map(|command| word(command.usage))
    }

    /// `None` if the line is no command, and so is meant as orders.
    pub fn read<'a>(&self, line: &'a str) -> Option<Command<'a>> {
        let (first, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let rest = rest.trim();
        let first = first.to_lowercase();
        let mut look_ups = self.look_ups.iter().map(|look_up| word(look_up.usage));
        Some(match (first.trim_end_matches(['.', '!']), rest) {
            ("help", _) => Command::Help,
            ("?", _) => Command::Legal(rest),
            ("show", "") => Command::Show,
            ("show", _) => return self.read(rest).filter(|it| matches!(it, Command::LookUp(..))),
            ("hint", _) => Command::Hint(rest),
            ("say", _) => Command::Say(rest),
            ("pause", _) if self.has_pause => Command::Pause(rest),
            ("save", _) => Command::Save(rest),
            ("undo", "") => Command::Undo,
            ("resign", "") => Command::Resign,
            ("quit" | "exit", "") => Command::Quit,
            (first, _) => Command::LookUp(look_ups.find(|&word| word == first)?, rest),
        })
    }

    /// How to write the command that a line may have been meant as.
    pub fn nearest(&self, line: &str) -> Option<&'static str> {
        let near = nearest(word(line), self.words().filter(|&word| word != "?"))?;
        self.all().map(|command| command.usage).find(|usage| word(usage) == near)
    }

    pub fn help(&self) -> String {
        let line = |CommandHelp { usage, about }| format!("  {usage:<16}{about}\n");
        self.all().map(line).collect()
    }
}

fn word(text: &str) -> &str {
    text.split_whitespace().next().unwrap_or_default()
}
