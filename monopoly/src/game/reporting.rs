//! Monopoly as a banker runs it.

use std::ops::Range;

use boardjudge_kernel::record::{Decision, Moderated, RecordError, Terms};
use boardjudge_kernel::text::{excerpt, printable};

use crate::{
    Chance, Edition, Log, Money, Order, Phase, Player, Position, Question, Record, Verbosity, text,
};

impl Moderated for Edition {
    const SCORE: &str = "net worth";
    const PERIOD: &str = "turn";

    fn episode(&self, phase: &Phase) -> String {
        format!("turn {}", phase.turn())
    }

    fn summary(&self, position: &Position) -> String {
        Edition::summary(self, position)
    }

    fn prompt(&self, position: &Position) -> String {
        Edition::prompt(self, position)
    }

    fn facts(&self, position: &Position) -> Vec<String> {
        Edition::facts(self, position)
    }

    /// An answer belongs to what was asked: to that property, that offer, or a debt of that size.
    fn decision(&self, old: &Position, new: &Position, _: Player, _: &[Order]) -> Decision {
        let is_same = match (self.question(old), self.question(new)) {
            (Question::Bid(old), Question::Bid(new)) => old.lot() == new.lot(),
            (old, new) => old == new,
        };
        if is_same { Decision::Same } else { Decision::Different }
    }

    fn read_chance(&self, position: &Position, text: &str) -> Result<Chance, RecordError> {
        self.read_draw(position, text).map_err(RecordError::new)
    }

    fn edited(&self, position: &Position, changes: &[&str]) -> Result<Position, RecordError> {
        text::edited(self, position, changes).map_err(RecordError::new)
    }

    fn report(record: &Record, step: usize) -> String {
        let orders = record.orders_at(step).into_iter().flatten().flat_map(|(_, orders)| orders);
        let refusals = orders.filter_map(|written| {
            Some(format!(
                "{:?} is refused: {}\n",
                excerpt(written.order.as_ref()?),
                printable(written.refused.as_ref()?)
            ))
        });
        refusals.chain([log(record, step, Verbosity::Full)]).collect()
    }

    fn outcomes(record: &Record, step: usize) -> Vec<String> {
        log(record, step, Verbosity::Brief).lines().map(str::to_owned).collect()
    }

    fn causes(
        record: &Record,
        steps: Range<usize>,
        subject: Option<&str>,
    ) -> Result<Option<String>, RecordError> {
        text::explain(record, steps, subject).map_err(RecordError::new)
    }
}

/// Ends the auction that is under way as it went at the table: `winner` bids `price`, and all others pass.
///
/// # Errors
///
/// If there is no auction, or the winner is out of it or cannot bid that. The game is then unchanged.
pub fn settle_auction(game: &mut Record, winner: Player, price: Money) -> Result<(), RecordError> {
    let (edition, mut sale) = (game.rules().clone(), game.clone());
    let Some(opened) = game.state().auction else {
        return Err(RecordError::new(format!(
            "no auction is under way: {}",
            edition.prompt(game.state())
        )));
    };
    if !opened.bidders().contains(winner) {
        return Err(RecordError::new(format!(
            "{} is not among the bidders",
            edition.player_name(winner)
        )));
    }
    let mut has_bid = opened.leader() == Some((winner, price));
    // The next lot of an estate or a shortage opens with no bid.
    while let Some(auction) =
        sale.state().auction.filter(|auction| !has_bid || auction.leader.is_some())
    {
        let bids = !has_bid && sale.missing().contains(winner);
        if auction.lot() != opened.lot()
            || (!has_bid && opened.leader.is_some() && auction.leader.is_none())
        {
            break;
        }
        has_bid |= bids;
        let terms = Terms::only(winner).replacing(true);
        let bid = if bids { sale.submit_legal(&format!("bid {price}"), terms) } else { Ok(()) };
        bid.and_then(|()| sale.judge(&mut ()))?;
    }
    if !has_bid {
        return Err(RecordError::new(format!(
            "{} leads already, at another price",
            edition.player_name(winner)
        )));
    }
    *game = sale;
    Ok(())
}

fn log(record: &Record, step: usize, verbosity: Verbosity) -> String {
    let mut log = Log::new(record.rules(), verbosity);
    record.replay(step..step + 1, &mut log);
    log.take()
}
