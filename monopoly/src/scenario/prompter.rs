//! A scenario's script under the runner.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::fmt::Write;

use boardjudge_kernel::runner::ChanceSource;
use boardjudge_kernel::{Agent, Call, Failure, Judge, Observer, RejectedOrder, Rng, Submissions};

use crate::{Chance, Edition, Event, Log, Money, Order, Player, Position, Question};

pub(super) enum Line {
    Chance(Chance),
    Orders(Player, String),
}

/// Feeds the script to the runner, as its agents and its dealer, and takes down what happens.
pub(super) struct Prompter {
    pub lines: VecDeque<Line>,
    pub log: Log,
    pub transcript: String,
    pub refused: Vec<String>,
}

impl Agent<Edition> for &RefCell<Prompter> {
    /// A line with a refusal is dropped whole, and the player's next one is tried. With none, the
    /// default applies.
    fn act(&mut self, call: &mut Call<'_, Edition>) -> Result<(), Failure> {
        let (prompter, edition, position, player) =
            (&mut *self.borrow_mut(), call.rules(), call.state(), call.seat());
        // Of those who act together, any may stand first in the script.
        let together = if call.is_optional() { 1 } else { position.asked.seats().len() };
        let own = |lines: &VecDeque<Line>| {
            let next = lines.iter().map_while(|line| {
                if let Line::Orders(player, _) = line { Some(*player) } else { None }
            });
            next.take(together).position(|speaker| speaker == player)
        };
        while let Some(Line::Orders(_, text)) =
            own(&prompter.lines).and_then(|index| prompter.lines.remove(index))
        {
            let faults = call.check(&text);
            if faults.is_empty() {
                call.write(&text);
                return Ok(());
            }
            for RejectedOrder { text: typed, diagnostic: fault, .. } in faults {
                _ = writeln!(
                    prompter.transcript,
                    "refused {}'s `{typed}`: {}; {}",
                    edition.player_name(player),
                    fault.message,
                    fault.suggestion
                );
            }
            prompter.refused.push(broken_rule(edition, position, player, &text));
        }
        if edition.question(position) == Question::Throw {
            call.order(Order::Wait(Money::ZERO));
        }
        Ok(())
    }
}

/// The first rule that a line breaks, or `unreadable`.
fn broken_rule(edition: &Edition, position: &Position, player: Player, text: &str) -> String {
    let orders = crate::text::read_sheet(edition, position, Some(player), text)
        .into_iter()
        .map(|typed| typed.order.map(|order| (player, order)));
    let rule = |orders: Submissions<_>| {
        Some(Judge::new(edition).validate(position, &orders).refused().first()?.refusal.rule())
    };
    orders.collect::<Result<_, _>>().ok().and_then(rule).unwrap_or("unreadable".into())
}

impl ChanceSource<Edition> for &RefCell<Prompter> {
    fn seed(&self) -> u64 {
        0
    }

    /// A card or a deed that the script does not name is drawn by the seed.
    fn next_chance(
        &mut self,
        edition: &Edition,
        position: &Position,
        rng: &mut Rng,
    ) -> Option<Chance> {
        let lines = &mut self.borrow_mut().lines;
        let fair = boardjudge_kernel::Choices::sample_chance(edition, position, rng)?;
        match lines.front() {
            Some(&Line::Chance(chance))
                if std::mem::discriminant(&chance) == std::mem::discriminant(&fair) =>
            {
                lines.pop_front().map(|_| chance)
            }
            _ => Some(fair).filter(|fair| !matches!(fair, Chance::Throw(_))),
        }
    }
}

impl Observer<Edition> for &RefCell<Prompter> {
    fn observe(&mut self, position: &Position, event: Event) {
        let prompter = &mut *self.borrow_mut();
        prompter.log.observe(position, event);
        prompter.transcript += &prompter.log.take();
    }
}
