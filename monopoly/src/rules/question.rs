//! What a position waits for, the default answers, and the phases of a game.

use std::{cmp::Ordering, fmt};

use crate::edition::Auctions;
use crate::position::{Pending, Stage};
use crate::{Auction, Edition, Lot, Money, Order, Player, Position, Question, Throw};

impl Edition {
    /// What a position waits for.
    #[inline(always)]
    pub fn question(&self, position: &Position) -> Question {
        // Nobody is asked only if nothing interrupts the turn.
        if !position.asked.seats().is_empty() {
            self.decision(position)
        } else if let Stage::Throw = position.stage {
            Question::Throw
        } else if let Stage::Over { .. } = position.stage {
            Question::Over
        } else {
            Question::Chance
        }
    }

    #[inline(always)]
    fn decision(&self, position: &Position) -> Question {
        match *position {
            Position { auction: Some(Auction { lot: Lot::Deed(square), .. }), .. }
                if self.options().auctions == Auctions::Sealed =>
            {
                Question::SealedBids(square)
            }
            Position { auction: Some(auction), .. } => Question::Bid(auction),
            Position { pending: Some(Pending::Shortage(_)), .. } => Question::Shortage,
            _ if let Some((from, offer)) = position.offer() => Question::Offer(from, offer),
            Position { window: Some(window), .. } => Question::Window(window.kind),
            Position { debt: Some(debt), .. } => Question::Debt(debt),
            Position { stage: Stage::Choose, .. } => Question::Move(self.destinations(position)),
            Position { stage: Stage::Buy, .. } => Question::Buy(position.mover_square()),
            Position { stage: Stage::Tax, .. } => Question::Tax(position.mover_square()),
            Position { stage: Stage::PayOrDraw(card), .. } => Question::PayOrDraw(card),
            _ => Question::Jail,
        }
    }

    /// Whether a player is asked, or may volunteer.
    #[inline]
    pub(crate) fn may_order(&self, position: &Position, player: Player) -> bool {
        position.asked.contains(player)
            || boardjudge_kernel::Rules::optional_seats(self, position).contains(player)
    }

    /// The order of a player who gives none.
    #[inline]
    pub(crate) fn default_order(&self, position: &Position, question: &Question) -> Order {
        match question {
            Question::Jail => Order::Throw,
            Question::Move(_) => {
                Order::MoveTo(self.ahead(position.mover_square(), position.pips().into()))
            }
            Question::Buy(_) => Order::Decline,
            Question::Tax(_) | Question::PayOrDraw(_) => Order::Pay,
            Question::SealedBids(_) => Order::Bid(Money::ZERO),
            Question::Debt(debt) if self.can_raise(position, debt.debtor, debt.amount) => {
                Order::RaiseCash
            }
            Question::Debt(_) => Order::Concede,
            Question::Offer(..) => Order::Reject,
            Question::Throw
            | Question::Window(_)
            | Question::Bid(_)
            | Question::Shortage
            | Question::Chance
            | Question::Over => Order::Pass,
        }
    }
}

/// Where a game stands in time: the turn, the throw within it, and the kind of question.
///
/// Two different questions about the same throw are unordered, since interruptions can recur.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Phase {
    turn: u32,
    /// The place within the turn: odd after a throw or before leaving jail, even while one is due.
    step: u8,
    question: &'static str,
}

impl Phase {
    pub(crate) fn of(edition: &Edition, position: &Position) -> Phase {
        let dice = position.dice;
        let is_among_doubles =
            |throw: Throw| throw.is_double() && !throw.is_triple() && dice.doubles > 0;
        let throws =
            dice.doubles + u8::from(dice.throw.is_some_and(|throw| !is_among_doubles(throw)));
        let step = if let Stage::Dealing { .. } | Stage::Opening { .. } = position.stage {
            0
        } else if position.stage == Stage::Jail {
            1
        } else {
            2 * throws + 1 + u8::from(position.stage == Stage::Throw)
        };
        let question = match (edition.question(position), position.stage) {
            (Question::Throw, _) => "throw",
            (Question::Chance, Stage::Dealing { .. }) => "dealing",
            (Question::Chance, Stage::Opening { .. }) => "opening throw",
            (Question::Chance, Stage::Draw(_)) => "card",
            (Question::Chance, _) => "throw for rent",
            (Question::Jail, _) => "jail",
            (Question::Move(_), _) => "move",
            (Question::Buy(_), _) => "purchase",
            (Question::Tax(_), _) => "tax",
            (Question::PayOrDraw(_), _) => "pay or draw",
            (Question::Bid(_) | Question::SealedBids(_), _) => "auction",
            (Question::Debt(_), _) => "debt",
            (Question::Offer(..), _) => "offer",
            (Question::Shortage, _) => "shortage",
            (Question::Window(_), _) => "window",
            (Question::Over, _) => "end",
        };
        Phase { turn: position.turn, step, question }
    }

    /// The turn, counted from one.
    pub fn turn(self) -> u32 {
        self.turn + 1
    }
}

impl PartialOrd for Phase {
    fn partial_cmp(&self, other: &Phase) -> Option<Ordering> {
        let ordering = (self.turn, self.step).cmp(&(other.turn, other.step));
        (ordering.is_ne() || self.question == other.question).then_some(ordering)
    }
}

impl fmt::Display for Phase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "turn {}, {}", self.turn(), self.question)
    }
}
