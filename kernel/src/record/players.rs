//! The people who play the seats: their names, the phases that they miss, and their replacements.

use std::sync::Arc;

use super::pending::is_submission;
use super::{Input, Record, RecordError, Step};
use crate::text::{is_blank, printable};
use crate::{Notation, Seat, Seats, Turn};

/// The most characters in a player's name.
pub(super) const LONGEST_NAME: usize = 60;

/// Somebody who plays a seat, or once did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Player {
    /// Their name, if the game has been told it.
    pub name: Option<String>,
    /// For a replacement: the step in which they took over.
    pub took_over: Option<usize>,
    /// The step in which they resigned, if they have.
    pub resigned: Option<usize>,
    /// The steps that were judged without the orders that they owed.
    pub missed: Vec<usize>,
}

/// A player's name as it is kept: on one line, with single spaces, and safe to print.
///
/// # Errors
///
/// If it is blank, or has over 60 characters.
pub fn player_name(text: &str) -> Result<String, RecordError> {
    let text = printable(text);
    let words = text.split_whitespace().map(|word| word.trim_matches(is_blank));
    let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    match name.chars().count() {
        0 => Err(RecordError::BlankName),
        1..=LONGEST_NAME => Ok(name),
        _ => Err(RecordError::NameTooLong(name)),
    }
}

impl<R: Notation> Record<R> {
    /// All who have played a seat, the present player last. In a game without
    /// [roles](crate::Rules::HAS_ROLES) that is one player, who has the seat's name and misses nothing.
    pub fn players(&self, seat: Seat) -> Vec<Player> {
        let mut earlier = Vec::new();
        let mut player = Player { name: self.player_name_at(seat, 0), ..Player::default() };
        for (index, step) in self.steps.iter().enumerate() {
            match &step.input {
                Input::Resignation { seat: own, .. } if *own == seat => {
                    player.resigned.get_or_insert(index);
                }
                Input::Replacement { seat: own, name } if *own == seat => {
                    earlier.push(player);
                    player =
                        Player { name: name.clone(), took_over: Some(index), ..Player::default() };
                }
                _ if player.resigned.is_none() && self.absent_at(index).contains(seat) => {
                    player.missed.push(index);
                }
                _ => {}
            }
        }
        earlier.push(player);
        earlier
    }

    /// The name of whoever played a seat in a step. Past the last step, it is the present player's.
    pub fn player_name_at(&self, seat: Seat, step: usize) -> Option<String> {
        if !R::HAS_ROLES {
            return Some(self.rules().seat_name(seat));
        }
        match self.last_replacement(seat, step) {
            Some((_, name)) => name.clone(),
            None => self.first_players.get(&seat).cloned(),
        }
    }

    /// Names a seat's present player, or with `None` forgets the name. It is no step, so it also
    /// holds for the phases that this player has played already.
    ///
    /// # Errors
    ///
    /// If the game has no [roles](crate::Rules::HAS_ROLES), or that is no [name](player_name).
    pub fn name_player(&mut self, seat: Seat, name: Option<&str>) -> Result<(), RecordError> {
        self.check_is_role(seat)?;
        let name = name.map(player_name).transpose()?;
        if let Some((index, _)) = self.last_replacement(seat, self.len()) {
            let step = self.steps[index].with_input(Input::Replacement { seat, name });
            self.steps.replace(index, step);
        } else if let Some(name) = name {
            self.first_players.insert(seat, name);
        } else {
            self.first_players.remove(&seat);
        }
        Ok(())
    }

    /// Gives a seat that has resigned to a new player, as a step. The game waits for its orders again.
    ///
    /// # Errors
    ///
    /// As for [`name_player`](Record::name_player), and if the seat has not resigned or the game is over.
    pub fn replace_player(&mut self, seat: Seat, name: Option<&str>) -> Result<(), RecordError> {
        self.check_is_role(seat)?;
        self.check_running()?;
        if !self.resigned().contains(seat) {
            return Err(RecordError::NotResigned(self.rules().seat_name(seat)));
        }
        self.play(Input::Replacement { seat, name: name.map(player_name).transpose()? })?;
        Ok(())
    }

    /// The seats that have resigned or forfeited, and have not been taken over.
    pub fn resigned(&self) -> Seats {
        self.resigned_at(self.len())
    }

    /// Those that had, when a step was played.
    pub fn resigned_at(&self, step: usize) -> Seats {
        self.steps.totals_before(step).resigned
    }

    /// The [roles](crate::Rules::HAS_ROLES) that were to act in a step of orders, and had not
    /// [submitted](Record::submitted). Any that had resigned are among them.
    pub fn absent_at(&self, step: usize) -> Seats {
        let Some(orders) = self.orders_at(step) else { return Seats::NONE };
        let has_submitted =
            |seat: &Seat| orders.get(seat).is_some_and(|lines| is_submission(lines));
        let due = roles_to_act(self.rules(), self.state_at(step));
        due.iter().filter(|seat| !has_submitted(seat)).collect()
    }

    /// The last step before this one in which a seat was taken over, and the name given there.
    fn last_replacement(&self, seat: Seat, step: usize) -> Option<(usize, &Option<String>)> {
        let earlier = self.steps.between(0, step).map(Arc::as_ref).map(Step::input);
        earlier.enumerate().rev().find_map(|(index, input)| match input {
            Input::Replacement { seat: own, name } if *own == seat => Some((index, name)),
            _ => None,
        })
    }

    pub(super) fn check_is_role(&self, seat: Seat) -> Result<(), RecordError> {
        if R::HAS_ROLES { self.check_seat(seat) } else { Err(RecordError::NoRoles) }
    }
}

/// The seats that miss the phase if they send nothing in this state.
pub(super) fn roles_to_act<R: Notation>(rules: &R, state: &R::State) -> Seats {
    if R::HAS_ROLES
        && let Turn::Seats(seats) = rules.turn(state)
    {
        return seats;
    }
    Seats::NONE
}
