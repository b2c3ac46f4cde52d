//! The two seats of a course game, as agents of the kernel.

use std::{cell::RefCell, fmt};

use boardjudge_kernel::runner::Outcome;
use boardjudge_kernel::{Agent, Call, Failure};

use super::CourseAgent;
use super::adapter::Session;
use crate::{Edition, Event, Position};

/// Who plays a seat.
pub enum Contestant<'a> {
    /// An agent that has the course's methods.
    Course(&'a mut dyn CourseAgent),
    /// An agent that gives orders, such as [`Greedy`](crate::Greedy). The edition's rules bind it, but
    /// nothing closes it in a window. The other agent's history shows it as if it were called too.
    Ordinary(&'a mut dyn Agent<Edition>),
}

impl fmt::Debug for Contestant<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Contestant::Course(_) => "Course",
            Contestant::Ordinary(_) => "Ordinary",
        })
    }
}

/// One of the two seats. They share a session, since each call goes into one history.
pub(super) struct Seat<'s, 'a> {
    pub session: &'s RefCell<Session<'a>>,
    pub index: usize,
    /// The seat's agent, unless that is a course agent and so is the session's.
    pub ordinary: Option<&'a mut dyn Agent<Edition>>,
}

impl Agent<Edition> for Seat<'_, '_> {
    fn act(&mut self, call: &mut Call<'_, Edition>) -> Result<(), Failure> {
        let mut session = self.session.borrow_mut();
        let orders = session.answer(call.state(), call.seat());
        match &mut self.ordinary {
            Some(_) if session.is_window_over(call.state()) => {}
            Some(agent) => agent.act(call)?,
            None => {
                for order in orders {
                    call.order(order);
                }
            }
        }
        session.check_failure(self.index)
    }

    fn watches(&self) -> bool {
        true
    }

    fn observe(&mut self, position: &Position, event: &Event) -> Result<(), Failure> {
        let mut session = self.session.borrow_mut();
        // Both seats see each event, and the session must see it once.
        if self.index == 0 {
            session.observe(position, event);
        }
        if let Some(agent) = self.ordinary.as_mut().filter(|agent| agent.watches()) {
            agent.observe(position, event)?;
        }
        session.check_failure(self.index)
    }

    fn leave(&mut self, position: &Position, outcome: Option<&Outcome>) {
        if let Some(agent) = &mut self.ordinary {
            agent.leave(position, outcome);
        }
    }
}
