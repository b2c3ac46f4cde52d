//! The orders in a variant file: neutral powers' standing orders, and default builds.

use boardjudge_kernel::variant::Sources;

use super::listed;
use crate::variant::file::PowerEntry;
use crate::{Map, Order, Power, Unit};

pub(super) fn standing_orders(
    map: &Map,
    powers: &[PowerEntry],
    sources: &Sources,
) -> Vec<(Power, Order)> {
    let mut orders: Vec<(Power, Order)> = Vec::new();
    for (index, entry) in powers.iter().enumerate() {
        let power = Power::new(index);
        for text in listed(&entry.orders) {
            let is_for_movement = |order: &Order| {
                use Order::{Build, Disband, Retreat, Waive};
                !matches!(order, Retreat { .. } | Disband { .. } | Build { .. } | Waive)
            };
            let Some(order) = map.parse_order(text).filter(is_for_movement) else {
                let help = "write it in standard notation, such as \"A BUD S A VIE\"";
                sources.fault(text, "is no order of a movement phase", help);
                continue;
            };
            if entry.neutral != Some(true) {
                let what = "is a standing order of a power that is not neutral";
                sources.fault(text, what, "add `neutral: true`");
            }
            orders.push((power, order));
        }
    }
    orders
}

pub(super) fn default_builds(
    map: &Map,
    powers: &[PowerEntry],
    sources: &Sources,
) -> Vec<(Power, Unit)> {
    let mut builds = Vec::new();
    for (index, entry) in powers.iter().enumerate() {
        for text in listed(&entry.default_builds) {
            match map.parse_unit(text) {
                Ok(unit) => builds.push((Power::new(index), unit)),
                Err(error) => sources.fault_at(text, error.cause, error.remedy),
            }
        }
    }
    builds
}
