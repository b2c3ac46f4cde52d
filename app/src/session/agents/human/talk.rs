//! A person's part in a round of talk.

use boardjudge_kernel::agent::TalkRound;
use boardjudge_kernel::text::excerpt;
use boardjudge_kernel::{Call, Notation, Seats};
use console::style;

use super::screen::tell;

const HOW: &str = "Type `NAME: TEXT` or `NAME, NAME: TEXT` for a private message, and `say TEXT` \
    for a public one. Orders come after the talk.";

pub(super) fn introduce(TalkRound { round, rounds, .. }: TalkRound) {
    let heading = format!("Now the players talk: round {round} of {rounds}.");
    tell(&format!("\n{}\n{HOW}", style(heading).for_stderr().bold()));
}

/// Sends a line as a private message, or tells why it is none.
pub(super) fn send<R: Notation>(call: &mut Call<'_, R>, line: &str) {
    let Some((names, text)) = line.split_once(':').filter(|(_, text)| !text.trim().is_empty())
    else {
        return tell(&format!("That is not sent. {HOW}"));
    };
    let mut to = Seats::NONE;
    for name in names.split(',').map(str::trim) {
        match call.rules().find_seat(name) {
            Some(seat) if seat != call.seat() => to.insert(seat),
            _ => return tell(&format!("{:?} is no other player. {HOW}", excerpt(name))),
        }
    }
    call.say(to, text.trim());
}
