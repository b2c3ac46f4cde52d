//! A game in progress.

mod notation;
mod rules;

use boardjudge_kernel::{History, Input};

use crate::report::{Author, Submission};
use crate::{Event, Orders, Phase, Position, Power, Report, Sheet, SheetError, Variant};

/// A game in progress: orders go in as text or as types, and a [`Report`] comes out.
///
/// Idle phases are passed over, and play may go on after a win. For search and playouts, which
/// need neither reports nor a past, use a [`Judge`](crate::Judge).
#[derive(Clone, Debug)]
pub struct Game {
    history: History<Variant>,
}

impl Game {
    /// A standard game, at its opening.
    pub fn classical() -> Game {
        Game::new(&Variant::classical())
    }

    /// A game of any variant, at its opening.
    pub fn new(variant: &Variant) -> Game {
        Game::from(History::new(variant))
    }

    /// A game that begins in any position of the variant.
    pub fn starting_from(variant: &Variant, position: Position) -> Game {
        Game::from(History::starting_from(variant, position))
    }

    /// The variant that is played.
    pub fn variant(&self) -> &Variant {
        self.history.rules()
    }

    /// The present position.
    pub fn position(&self) -> &Position {
        self.history.state()
    }

    /// The phase that is to be ordered.
    pub fn phase(&self) -> Phase {
        self.position().phase()
    }

    /// The power whose centres win the game.
    pub fn winner(&self) -> Option<Power> {
        self.position().winner()
    }

    /// Every phase so far, idle ones included, for forking, amending and replaying.
    pub fn history(&self) -> &History<Variant> {
        &self.history
    }

    /// Judges the phase with orders written as on a [`Sheet`]: under power headings, a line or a
    /// semicolon apart. An order that cannot be followed is reported, and costs no other.
    ///
    /// # Errors
    ///
    /// If the text is over 1 MB, or names another phase, or sets up a position.
    pub fn play(&mut self, orders: &str) -> Result<Report, SheetError> {
        let submissions =
            Sheet::read_orders(self.variant(), self.position(), orders, Author::Unnamed)?;
        Ok(self.judge(submissions))
    }

    /// Judges the phase with typed orders.
    pub fn play_orders(&mut self, orders: &Orders) -> Report {
        let check =
            |(power, &order)| Submission::typed(self.variant(), self.position(), power, order);
        let submissions = orders.iter().map(check).collect();
        self.judge(submissions)
    }

    /// Goes back to before the last phase that was played, and returns its orders.
    pub fn undo(&mut self) -> Option<Orders> {
        loop {
            let was_idle = self.history.last()?.before().is_idle();
            if let Input::Orders(orders) = self.history.undo()?
                && (!was_idle || self.history.is_empty())
            {
                return Some(orders);
            }
        }
    }

    pub(crate) fn judge(&mut self, submissions: Vec<Submission>) -> Report {
        let before = self.position().clone();
        let (mut events, mut later_events) = (Vec::new(), Vec::new());
        let play = |history: &mut History<Variant>, orders, events: &mut Vec<Event>| {
            let step = history
                .play(Input::Orders(orders), events)
                .expect("Diplomacy never waits for chance");
            step.refused().to_vec()
        };
        let refused = play(
            &mut self.history,
            submissions.iter().filter_map(Submission::order).collect(),
            &mut events,
        );
        while self.position().is_idle() {
            play(&mut self.history, Orders::new(), &mut later_events);
        }
        Report::new(
            self.variant(),
            before,
            self.position().clone(),
            [events, later_events],
            submissions,
            &refused,
        )
    }
}

impl From<History<Variant>> for Game {
    fn from(history: History<Variant>) -> Game {
        Game { history }
    }
}
