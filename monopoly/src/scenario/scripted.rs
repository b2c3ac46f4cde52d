//! Feeding a scenario's script to the runner.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::fmt::Write;
use std::mem::discriminant;

use boardjudge_kernel::runner::ChanceSource;
use boardjudge_kernel::{Agent, Call, Diagnostic, Failure, Notation, Observer, Rng, Rules};

use crate::{Chance, Edition, Event, Judge, Log, Money, Order, Orders, Player, Position, Question};

pub(super) enum Line {
    Chance(Chance),
    Orders(Player, String),
}

/// Serves as the runner's agents, its source of chance and its observer, and writes the transcript.
pub(super) struct ScriptedGame {
    pub lines: VecDeque<Line>,
    pub log: Log,
    pub transcript: String,
    /// The rule that each refused line broke.
    pub refused: Vec<String>,
}

impl ScriptedGame {
    /// Removes and returns a player's orders, if they are among the next `depth` lines and no
    /// throw or draw comes first.
    fn take_orders(&mut self, player: Player, depth: usize) -> Option<String> {
        for index in 0..depth {
            let Line::Orders(author, text) = self.lines.get(index)? else { return None };
            if *author == player {
                let text = text.clone();
                self.lines.remove(index);
                return Some(text);
            }
        }
        None
    }
}

impl Agent<Edition> for &RefCell<ScriptedGame> {
    /// A line with a refusal is dropped whole, and the player's next one is tried. If there is
    /// no next one, the default answer applies.
    fn act(&mut self, call: &mut Call<'_, Edition>) -> Result<(), Failure> {
        let game = &mut *self.borrow_mut();
        let edition = call.rules();
        let position = call.state();
        let player = call.seat();
        // Players who are asked at the same time may appear in any order in the script.
        let depth = if call.is_optional() { 1 } else { position.asked.seats().len() };
        while let Some(text) = game.take_orders(player, depth) {
            let faults = call.check(&text);
            if faults.is_empty() {
                call.write(&text);
                return Ok(());
            }
            let name = edition.player_name(player);
            for fault in faults {
                let text = fault.text;
                let Diagnostic { message, suggestion, .. } = fault.diagnostic;
                _ = writeln!(game.transcript, "refused {name}'s `{text}`: {message}; {suggestion}");
            }
            game.refused.push(broken_rule(call, &text).unwrap_or("unreadable".into()));
        }
        // Unlike a pass, this has the player asked again before the next throw.
        if edition.question(position) == Question::Throw {
            call.order(Order::Wait(Money::ZERO));
        }
        Ok(())
    }
}

/// The first rule that a line breaks, or `None` if the line cannot be read.
fn broken_rule(call: &Call<Edition>, text: &str) -> Option<String> {
    let mut orders = Orders::new();
    for (_, line) in call.rules().read_sheet(call.state(), Some(call.seat()), text).ok()?.now {
        orders.push(call.seat(), line.order?);
    }
    let refusal =
        Judge::new(call.rules()).validate(call.state(), &orders).refused().first()?.refusal;
    serde_json::json!(refusal)["rule"].as_str().map(str::to_owned)
}

impl ChanceSource<Edition> for &RefCell<ScriptedGame> {
    fn seed(&self) -> u64 {
        0
    }

    /// A card or a deed that the script does not name is drawn by the seed.
    fn next_chance(&mut self, rules: &Edition, state: &Position, rng: &mut Rng) -> Option<Chance> {
        let lines = &mut self.borrow_mut().lines;
        let random = rules.sample_chance(state, rng)?;
        if let Some(&Line::Chance(scripted)) = lines.front()
            && discriminant(&scripted) == discriminant(&random)
        {
            lines.pop_front();
            return Some(scripted);
        }
        if matches!(random, Chance::Throw(_)) { None } else { Some(random) }
    }
}

impl Observer<Edition> for &RefCell<ScriptedGame> {
    fn observe(&mut self, position: &Position, event: Event) {
        let game = &mut *self.borrow_mut();
        game.log.observe(position, event);
        game.transcript += &game.log.take();
    }
}
