//! What a position waits for, what counts as the answer if none comes, and where that is in time.

use std::{cmp::Ordering, fmt};

use crate::edition::Auctions;
use crate::position::{Pending, Stage};
use crate::{Auction, Edition, Lot, Money, Order, Player, Position, Question};

impl Edition {
    /// What a position waits for.
    #[inline(always)]
    pub fn question(&self, position: &Position) -> Question {
        // Nobody is asked only if nothing interrupts the turn.
        if position.asked.seats().is_empty() {
            return match position.stage {
                Stage::Throw => Question::Throw,
                Stage::Over { .. } => Question::Over,
                _ => Question::Chance,
            };
        }
        self.decision(position)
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
            Position { stage: Stage::Buy, .. } => Question::Buy(position.here()),
            Position { stage: Stage::Tax, .. } => Question::Tax(position.here()),
            Position { stage: Stage::PayOrDraw(card), .. } => Question::PayOrDraw(card),
            _ => Question::Jail,
        }
    }

    /// Whether a player is asked, or may volunteer.
    #[inline]
    pub(crate) fn may_order(&self, position: &Position, player: Player) -> bool {
        (position.asked.seats() | boardjudge_kernel::Rules::optional_seats(self, position))
            .contains(player)
    }

    /// What a player who says nothing is taken to mean.
    #[inline]
    pub(crate) fn default_order(&self, position: &Position, question: &Question) -> Order {
        match question {
            Question::Jail => Order::Throw,
            Question::Move(_) => {
                Order::MoveTo(self.ahead(
                    position.here(),
                    position.go.throw.map_or(0, |throw| throw.total()).into(),
                ))
            }
            Question::Buy(_) => Order::Decline,
            Question::Tax(_) | Question::PayOrDraw(_) => Order::Pay,
            Question::SealedBids(_) => Order::Bid(Money::ZERO),
            Question::Debt(debt) if self.could_raise(position, debt.debtor) >= debt.amount => {
                Order::RaiseCash
            }
            Question::Debt(_) => Order::Concede,
            Question::Offer(..) => Order::Reject,
            _ => Order::Pass,
        }
    }
}

/// Where a game stands in time: the turn, the throw within it, and the kind of question.
///
/// Two questions about the same throw have no sequence, since interruptions come and go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Phase {
    turn: u32,
    /// Twice the throws made in the turn, and one more while the next is awaited.
    beat: u8,
    question: &'static str,
}

impl Phase {
    pub(crate) fn of(edition: &Edition, position: &Position) -> Phase {
        let go = position.go;
        let throws =
            go.doubles
                + u8::from(go.throw.is_some_and(|throw| {
                    !throw.is_double() || go.doubles == 0 || throw.is_triple()
                }));
        let beat = match position.stage {
            Stage::Dealing { .. } | Stage::Opening { .. } => 0,
            Stage::Jail => 1,
            Stage::Throw => 2 * throws + 2,
            _ => 2 * throws + 1,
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
        Phase { turn: position.turn, beat, question }
    }

    /// The turn, counted from one.
    pub fn turn(self) -> u32 {
        self.turn + 1
    }
}

impl PartialOrd for Phase {
    fn partial_cmp(&self, other: &Phase) -> Option<Ordering> {
        let sequence = (self.turn, self.beat).cmp(&(other.turn, other.beat));
        (sequence != Ordering::Equal || self.question == other.question).then_some(sequence)
    }
}

impl fmt::Display for Phase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "turn {}, {}", self.turn(), self.question)
    }
}
