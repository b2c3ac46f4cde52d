//! Putting one question to a person, until it is answered.

use boardjudge_kernel::text::{excerpt, fold, listing, printable};
use boardjudge_kernel::{Call, Diagnostic, RejectedOrder, Seats};
use console::style;

use super::commands::{Command, Commands};
use super::draft::{Draft, Refused};
use super::keyboard::{Keyboard, Request};
use super::replies::YesOrNo;
use super::screen::tell;
use super::talk;
use crate::session::agents::guide::{Doubt, Enter, Guide, Situation, Vocabulary};
use crate::session::agents::{interrupt, read_effort};
use crate::session::{GameSupport, SearchOptions};
use crate::terminal::typing::{self, Typed};

/// Longer lists of legal orders are shown only when asked for.
const FEW: usize = 8;
/// That of `analyse`. A hint must not draw on the game's own generators.
const HINT_SEED: u64 = 1;
/// A script that gives this many lines to one question is going round in circles.
const MOST_PIPED_LINES: usize = 1000;

pub(super) enum Reply<R: GameSupport> {
    Answer(Draft<R>),
    /// The person has no more to say in this round of talk.
    EndOfRound,
    Stop(Request),
}

/// What a person says to "Go ahead?".
enum Consent {
    Given,
    Refused,
    /// Ctrl-C, the end of the input, or from a script its next order.
    Instead(Typed),
}

pub(super) struct Conversation<'a, 'c, R: GameSupport> {
    call: &'a mut Call<'c, R>,
    at: Situation<'c, R>,
    keyboard: &'a mut Keyboard<R>,
    commands: Commands,
    vocabulary: Vocabulary,
    draft: Draft<R>,
    /// The draft as it was before each entry, for `undo`.
    earlier_drafts: Vec<Draft<R>>,
    /// What was typed in place of yes or no, and is yet to be acted on.
    typed_ahead: Option<Typed>,
}

impl<'a, 'c, R: GameSupport> Conversation<'a, 'c, R> {
    pub fn new(call: &'a mut Call<'c, R>, keyboard: &'a mut Keyboard<R>) -> Self {
        let at = Situation { rules: call.rules(), state: call.state(), seat: call.seat() };
        let guide = keyboard.guide(at.seat);
        let commands = Commands::new(guide.look_ups(), R::HAS_CHANCE);
        let mut vocabulary = guide.vocabulary(&at);
        vocabulary.openings.extend(commands.words().map(String::from));
        vocabulary.names.extend(at.rules.seats().iter().map(|seat| at.rules.seat_name(seat)));
        Conversation {
            call,
            at,
            keyboard,
            commands,
            vocabulary,
            draft: Draft::new(),
            earlier_drafts: Vec::new(),
            typed_ahead: None,
        }
    }

    /// Begins with the `news` of what has happened since the last question.
    pub fn hold(mut self, news: &str) -> Reply<R> {
        self.introduce(news);
        let most_lines = if typing::is_interactive() { usize::MAX } else { MOST_PIPED_LINES };
        for _ in 0..most_lines {
            let typed = match self.typed_ahead.take() {
                Some(typed) => typed,
                None => self.read(&self.what_enter_does()),
            };
            let reply = match typed {
                Typed::Text(line) => self.act_on(line.trim()),
                Typed::NotText => {
                    tell("That line is not UTF-8 text, and is left out.");
                    None
                }
                Typed::CtrlC => self.at_ctrl_c(),
                Typed::End => self.at_end_of_input(),
            };
            if let Some(reply) = reply {
                return reply;
            }
        }
        tell("The input does not answer this question.");
        Reply::Stop(Request::Adjourn)
    }

    fn guide(&self) -> &dyn Guide<R> {
        self.keyboard.guide(self.at.seat)
    }

    fn name(&self) -> String {
        printable(&self.at.rules.seat_name(self.at.seat))
    }

    fn introduce(&mut self, news: &str) {
        let Situation { rules, state, seat } = self.at;
        let is_first = !std::mem::replace(&mut self.keyboard.is_welcomed, true);
        if is_first {
            let people = self.keyboard.people | seat.into();
            let names = listing(people.iter().map(|seat| rules.seat_name(seat)), "and");
            tell(&format!("You are {names}. {}", self.help()));
        }
        if is_first && !news.is_empty() {
            tell("\n");
        }
        tell(news);
        if is_first || R::ANSWERS_IN_LINES {
            tell(&format!("\n{}", rules.summary(state)));
        }
        if let Some(round) = self.call.talk_round() {
            return talk::introduce(round);
        }
        let question = format!("Now {}.", rules.prompt(state));
        tell(&format!("\n{}", style(question).for_stderr().bold()));
        if let Some(briefing) = self.guide().briefing(&self.at) {
            return tell(&briefing);
        }
        let legal = self.legal_orders("");
        if legal.len() <= FEW {
            tell(&format!("[{}]", legal.join(" | ")));
        }
    }

    fn help(&self) -> String {
        let notation = self.at.rules.own_notation();
        let notation = notation.map(|text| format!(" {text}")).unwrap_or_default();
        let tab = if typing::is_interactive() { " Tab completes a word." } else { "" };
        format!("{}{notation}{tab} You can also type:\n{}", R::INSTRUCTIONS, self.commands.help())
    }

    fn what_enter_does(&self) -> String {
        match self.guide().enter(&self.at) {
            _ if self.call.talk_round().is_some() => "Enter: no more to say".to_owned(),
            Enter::Gives(order) => format!("Enter: {order}"),
            Enter::Submits if R::ANSWERS_IN_LINES => "Enter: submit".to_owned(),
            Enter::Submits => "Enter: the default".to_owned(),
            Enter::Explains(_) => "Enter does nothing".to_owned(),
        }
    }

    fn read(&self, choice: &str) -> Typed {
        let status = self.guide().status(&self.at, self.draft.orders());
        let status = status.filter(|_| self.call.talk_round().is_none());
        let status = status.map(|status| format!(" ({status})")).unwrap_or_default();
        let prompt = printable(&format!("{}{status} [{choice}]> ", self.name()));
        // If a signal ends the process, the terminal is first put back as it was.
        interrupt::watch();
        typing::read(&prompt, &self.vocabulary, interrupt::has_come)
    }

    fn at_ctrl_c(&mut self) -> Option<Reply<R>> {
        let request = self.quit()?;
        // A tournament is stopped as a whole.
        if !self.keyboard.has_record() {
            interrupt::come();
        }
        Some(Reply::Stop(request))
    }

    /// A script need not end its last orders with an empty line.
    fn at_end_of_input(&mut self) -> Option<Reply<R>> {
        let is_script = !typing::is_interactive() && !interrupt::has_come();
        let orders = self.draft.orders();
        let is_grave = || self.guide().doubts(&self.at, orders).iter().any(|doubt| doubt.is_grave);
        if is_script && !orders.is_empty() && !is_grave() {
            Some(Reply::Answer(self.draft.clone()))
        } else {
            self.quit().map(Reply::Stop)
        }
    }

    fn act_on(&mut self, line: &str) -> Option<Reply<R>> {
        if let Some(command) = self.commands.read(line) {
            return self.obey(command).map(Reply::Stop);
        }
        if self.call.talk_round().is_some() {
            if line.is_empty() {
                return Some(Reply::EndOfRound);
            }
            talk::send(self.call, line);
            return None;
        }
        // Only a person's `sure` is a yes, so the notation does not read it as one.
        if YesOrNo::read(line) == Some(YesOrNo::Yes) && self.draft.with(self.call, "yes").is_ok() {
            return self.add("yes");
        } else if !line.is_empty() {
            return self.add(line);
        }
        match self.guide().enter(&self.at) {
            Enter::Gives(order) => self.add(&order),
            Enter::Submits => self.submit(self.draft.clone()),
            Enter::Explains(text) => {
                tell(&text);
                None
            }
        }
    }

    fn add(&mut self, entry: &str) -> Option<Reply<R>> {
        match self.draft.with(self.call, entry) {
            Ok(longer) if R::ANSWERS_IN_LINES => self.keep(longer),
            Ok(whole) => return self.submit(whole),
            Err(refused) => self.explain(entry, refused),
        }
        None
    }

    /// Shows how an entry was read, and what it replaces.
    fn keep(&mut self, longer: Draft<R>) {
        let spell = |order| self.guide().spell(&self.at, order);
        for new in longer.orders().iter().filter(|new| !self.draft.orders().contains(new)) {
            let is_replaced = |old: &&R::Order| {
                self.at.rules.replaces(new, old) && !longer.orders().contains(old)
            };
            match self.draft.orders().iter().find(is_replaced) {
                Some(old) => tell(&format!("  {}, in place of {}", spell(new), spell(old))),
                None => tell(&format!("  {}", spell(new))),
            }
        }
        self.earlier_drafts.push(std::mem::replace(&mut self.draft, longer));
    }

    fn explain(&self, entry: &str, refused: Refused) {
        let is_opening = |word: &String| fold(entry).starts_with(&fold(word));
        let is_like_an_order = self.guide().vocabulary(&self.at).openings.iter().any(is_opening)
            || self.at.rules.read_order(self.at.state, self.at.seat, entry).is_ok();
        if !is_like_an_order && let Some(usage) = self.commands.nearest(entry) {
            return tell(&format!("That is no order. Did you mean the command `{usage}`?"));
        }
        let Refused::Faults(faults) = refused else { return tell("That is no order.") };
        for RejectedOrder { text, diagnostic } in &faults {
            let Diagnostic { message, suggestion, .. } = diagnostic;
            tell(&format!("{:?}: {message}; {suggestion}", excerpt(text)));
        }
        if R::ANSWERS_IN_LINES || entry.contains([';', '\n']) {
            tell("That whole line is left out.");
        }
    }

    fn submit(&mut self, draft: Draft<R>) -> Option<Reply<R>> {
        let doubts = self.guide().doubts(&self.at, draft.orders());
        self.confirm(&doubts).then_some(Reply::Answer(draft))
    }

    /// Whether to go ahead in spite of any doubts.
    fn confirm(&mut self, doubts: &[Doubt]) -> bool {
        match self.ask_consent(doubts) {
            Consent::Given => return true,
            Consent::Refused => {}
            Consent::Instead(typed) => self.typed_ahead = Some(typed),
        }
        tell("That is not done.");
        false
    }

    /// Tells of any doubts, and asks. A line with a yes or a no in it is never taken for an order.
    fn ask_consent(&mut self, doubts: &[Doubt]) -> Consent {
        for doubt in doubts {
            tell(&style(&doubt.text).for_stderr().yellow().to_string());
        }
        let is_script = !typing::is_interactive();
        if doubts.iter().all(|doubt| is_script && !doubt.is_grave) {
            return Consent::Given;
        }
        loop {
            let line = match self.read("Go ahead? y or n; Enter: n") {
                Typed::Text(line) if line.trim().is_empty() => return Consent::Refused,
                Typed::Text(line) => line,
                Typed::NotText => return Consent::Refused,
                typed @ (Typed::CtrlC | Typed::End) => return Consent::Instead(typed),
            };
            match (self.commands.read(line.trim()), YesOrNo::read(&line)) {
                (Some(_), _) | (_, None) if is_script => {
                    return Consent::Instead(Typed::Text(line));
                }
                (Some(Command::Save(name)), _) => tell(&self.keyboard.save(name)),
                (_, Some(YesOrNo::Yes)) => return Consent::Given,
                (_, Some(YesOrNo::No)) => return Consent::Refused,
                (_, Some(YesOrNo::Unclear)) if is_script => return Consent::Refused,
                (_, Some(YesOrNo::Unclear) | None) => tell("Type `y` or `n`."),
            }
        }
    }

    fn obey(&mut self, command: Command) -> Option<Request> {
        let Situation { rules, state, .. } = self.at;
        match command {
            Command::Help => tell(&self.help()),
            Command::Legal(name) => match self.legal_orders(name) {
                legal if legal.is_empty() => tell("You have no such order."),
                legal => tell(&legal.join("\n")),
            },
            Command::Show => {
                tell(&rules.summary(state));
                let spell = |order| self.guide().spell(&self.at, order);
                let given: Vec<_> = self.draft.orders().iter().map(spell).collect();
                if !given.is_empty() {
                    tell(&format!("\nYour orders so far: {}", given.join("; ")));
                }
            }
            Command::Hint(effort) => tell(&self.hint(effort)),
            Command::Say("") => tell("Type `say` and then what you want to tell the others."),
            Command::Say(text) => self.call.say(rules.seats(), text),
            Command::Pause(name) => tell(&self.pause(name)),
            Command::LookUp(word, subject) => tell(&self.guide().look_up(&self.at, word, subject)),
            Command::Save(name) => tell(&self.keyboard.save(name)),
            Command::Undo => return self.undo(),
            Command::Resign => {
                let doubt = Doubt::grave(format!("{} would leave the game for good.", self.name()));
                return self.confirm(&[doubt]).then_some(Request::Resign(self.at.seat));
            }
            Command::Quit => return self.quit(),
        }
        None
    }

    /// All of them, or those that are for this name or mention it.
    fn legal_orders(&mut self, name: &str) -> Vec<String> {
        let legal = self.call.legal_orders();
        let spell = |order| self.guide().spell(&self.at, order);
        let for_name = legal.iter().filter(|order| self.at.rules.is_for(order, name));
        let for_name: Vec<_> = for_name.map(spell).collect();
        if !for_name.is_empty() {
            return for_name;
        }
        legal.iter().map(spell).filter(|order| fold(order).contains(&fold(name))).collect()
    }

    fn hint(&self, effort: &str) -> String {
        let effort = match (!effort.is_empty()).then(|| read_effort(effort)).transpose() {
            Ok(effort) => effort,
            Err(why) => return format!("Type `hint`, or such as `hint 1000`: {why}."),
        };
        let options = SearchOptions {
            effort,
            seed: HINT_SEED,
            valuation: None,
            should_stop: Some(Box::new(interrupt::has_come)),
        };
        let hint = self.at.rules.hint(self.at.state, self.at.seat, options);
        hint.unwrap_or_else(|error| format!("There is no hint: {error}."))
    }

    fn pause(&mut self, name: &str) -> String {
        let rules = self.at.rules;
        let people = self.keyboard.people | Seats::from(self.at.seat);
        let seat = if name.is_empty() { Some(self.at.seat) } else { rules.find_seat(name) };
        let Some(seat) = seat.filter(|&seat| people.contains(seat)) else {
            let names = people.iter().map(|seat| format!("`pause {}`", rules.seat_name(seat)));
            return format!("Type `pause`, or {}.", listing(names, "or"));
        };
        let name = rules.seat_name(seat);
        if self.keyboard.pausing.contains(seat) {
            self.keyboard.pausing.remove(seat);
            format!("{name} is asked out of turn only when there is a reason.")
        } else {
            self.keyboard.pausing.insert(seat);
            format!("{name} is now asked before every throw. `pause` again ends that.")
        }
    }

    /// Takes back the last line of the draft, or else the last decision at this keyboard.
    fn undo(&mut self) -> Option<Request> {
        if let Some(earlier) = self.earlier_drafts.pop() {
            self.draft = earlier;
            tell("Your last line is taken back.");
            return None;
        }
        let Some(last) = self.keyboard.decisions.last() else {
            let has_record = self.keyboard.has_record();
            tell(if has_record { "There is nothing to undo." } else { "Only `play` can undo." });
            return None;
        };
        let undone = format!("That would take back {}", last.description);
        let other_losses = self.keyboard.other_losses_of_undo();
        let doubt = if other_losses.is_empty() {
            (last.seat != self.at.seat).then(|| Doubt::slight(format!("{undone}.")))
        } else {
            Some(Doubt::grave(format!("{undone}, and also {}.", listing(other_losses, "and"))))
        };
        self.confirm(doubt.as_slice()).then_some(Request::Undo)
    }

    /// At a terminal it asks first if anything would be lost. Ctrl-C or Ctrl-D then leaves all the same.
    fn quit(&mut self) -> Option<Request> {
        let losses = [
            (
                self.keyboard.would_lose_play(),
                "The game would be lost. Type `save` or `save FILE` to keep it.",
            ),
            (
                !self.draft.orders().is_empty(),
                "The orders that you have not yet submitted would be lost.",
            ),
        ];
        let can_ask = typing::is_interactive() && !interrupt::has_come();
        let losses = losses.into_iter().filter(|&(is_lost, _)| is_lost && can_ask);
        let doubts: Vec<_> = losses.map(|(_, text)| Doubt::slight(text.to_owned())).collect();
        match self.ask_consent(&doubts) {
            Consent::Given | Consent::Instead(_) => Some(Request::Adjourn),
            Consent::Refused => None,
        }
    }
}
