//! Who played each power in a phase, and which powers sent nothing.

use boardjudge_kernel::BySeat;

use super::{Intent, ReadOrder, Report};
use crate::{Position, Power, Record, Seats};

#[derive(Clone, Debug)]
pub(super) struct Attendance {
    names: BySeat<String>,
    /// The powers that were to order, and had not submitted.
    absent: Seats,
    resigned: Seats,
}

impl Attendance {
    /// With no game around a phase, its orders alone tell who was there.
    pub fn of_orders(position: &Position, given: &[ReadOrder]) -> Attendance {
        let present = given.iter().filter_map(ReadOrder::order).map(|(power, _)| power).collect();
        let absent = position.powers_to_order() - present;
        Attendance { names: BySeat::new(), absent, resigned: Seats::NONE }
    }

    /// Without the absences of any other powers than these.
    pub fn of_only(self, powers: Seats) -> Attendance {
        Attendance { absent: self.absent & powers, ..self }
    }

    pub fn of_step(record: &Record, step: usize) -> Attendance {
        let named = |power| Some((power, record.player_name_at(power, step)?));
        Attendance {
            names: record.rules().players().iter().filter_map(named).collect(),
            absent: record.absent_at(step),
            resigned: record.resigned_at(step),
        }
    }
}

impl Report {
    /// A power's name, and that of its player unless the player has resigned: `France (Ann)`.
    pub(super) fn heading(&self, power: Power) -> String {
        let Attendance { names, resigned, .. } = &self.attendance;
        let name = self.variant.power_name(power);
        match names.get(&power) {
            Some(player) if !resigned.contains(power) => format!("{name} ({player})"),
            _ => name.to_owned(),
        }
    }

    /// For a power that was to order and gave no order that could be followed: a sentence that says so.
    pub fn absence(&self, power: Power) -> Option<String> {
        if !self.attendance.absent.contains(power) {
            return None;
        }
        let name = self.variant.power_name(power);
        let has_misorders = self
            .given
            .iter()
            .any(|read| read.reading.power == Some(power) && read.intent != Intent::Talk);
        Some(if self.attendance.resigned.contains(power) {
            format!("{name} has resigned, and is in civil disorder.")
        } else if has_misorders {
            format!("No order that could be followed was received from {name}.")
        } else {
            format!("No orders were received from {name}.")
        })
    }
}
