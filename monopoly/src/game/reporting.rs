//! An [`Edition`] as the kernel's [`Reporting`].

use std::ops::Range;

use boardjudge_kernel::record::RecordError;
use boardjudge_kernel::text::{excerpt, printable};
use boardjudge_kernel::{Decision, Notation, Reporting};

use crate::{Edition, Log, Order, Phase, Player, Position, Question, Record, Verbosity, text};

impl Reporting for Edition {
    const SCORE: &str = "net worth";
    const PERIOD: &str = "turn";

    fn belong_together(&self, one: &Phase, other: &Phase) -> bool {
        one.turn() == other.turn()
    }

    fn summary(&self, position: &Position) -> String {
        Edition::summary(self, position)
    }

    fn prompt(&self, position: &Position) -> String {
        Edition::prompt(self, position)
    }

    fn facts(&self, position: &Position) -> Vec<String> {
        let mut facts = Vec::new();
        for player in position.playing().iter() {
            let name = self.player_name(player);
            facts.push(format!("{name} has {}", self.write_money(position.cash(player))));
            if position.is_in_jail(player) {
                facts.push(format!("{name} is in jail"));
            } else {
                facts.push(format!("{name} is on {}", self.square_name(position.square(player))));
            }
            for square in position.deeds(player).iter() {
                facts.push(format!("{name} owns {}", self.describe_deed(position, square)));
            }
            for card in position.jail_cards(player).iter() {
                facts.push(format!("{name} has the {}", self.jail_card_name(card)));
            }
        }
        facts.push(format!("in turn {}, {}", position.turns() + 1, self.prompt(position)));
        facts
    }

    /// An answer belongs to what was asked: to that property, that offer, or a debt of that size.
    fn decision(&self, old: &Position, new: &Position, _: Player, _: &[Order]) -> Decision {
        let is_same = match (self.question(old), self.question(new)) {
            (Question::Bid(old), Question::Bid(new)) => old.lot() == new.lot(),
            (old, new) => old == new,
        };
        if is_same { Decision::Same } else { Decision::Different }
    }

    fn edited(&self, position: &Position, changes: &[&str]) -> Result<Position, String> {
        text::apply_edits(self, position, changes)
    }

    fn report(record: &Record, step: usize) -> String {
        let mut text = String::new();
        for lines in record.orders_at(step).into_iter().flat_map(|orders| orders.values()) {
            for line in lines {
                if let (Some(order), Some(why)) = (&line.order, &line.diagnostic) {
                    let order = excerpt(&record.rules().write_order(order));
                    text += &format!("{order:?} is refused: {}\n", printable(&why.message));
                }
            }
        }
        text + &log(record, step, Verbosity::Full)
    }

    fn outcomes(record: &Record, step: usize) -> Vec<String> {
        log(record, step, Verbosity::Brief).lines().map(str::to_owned).collect()
    }

    fn causes(
        record: &Record,
        steps: Range<usize>,
        subject: Option<&str>,
    ) -> Result<Option<String>, RecordError> {
        text::explain(record, steps, subject).map_err(RecordError::NoSuchSubject)
    }
}

fn log(record: &Record, step: usize, verbosity: Verbosity) -> String {
    let mut log = Log::new(record.rules(), verbosity);
    record.replay(step..step + 1, &mut log);
    log.take()
}
