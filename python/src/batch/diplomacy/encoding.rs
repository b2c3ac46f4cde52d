//! What the indexes of Diplomacy's arrays stand for: places, channels and actions.

use std::sync::Arc;

use anyhow::Result;
use boardjudge_diplomacy::{
    LegalOrders, Order, PhaseKind, Position, Power, Province, Unit, UnitKind, Variant,
};
use boardjudge_kernel::Seats;

use super::columns::Columns;
use super::vocabulary::Vocabulary;

pub struct Encoding {
    pub variant: Variant,
    pub vocabulary: Arc<Vocabulary>,
    pub columns: Columns,
    pub max_coasts: usize,
}

impl Encoding {
    pub fn of(variant: &Variant) -> Result<Encoding> {
        let map = variant.map();
        let coasts = map.provinces().map(|province| map.coasts(province).len());
        let max_coasts = coasts.max().unwrap_or(0);
        Ok(Encoding {
            variant: variant.clone(),
            vocabulary: Vocabulary::of(variant)?,
            columns: Columns::of(variant, max_coasts),
            max_coasts,
        })
    }

    /// By slot: its actions in words.
    pub fn menus(&self) -> Vec<Vec<String>> {
        let mut menus = Vec::new();
        for orders in &self.vocabulary.orders {
            let mut menu = vec![String::new()];
            menu.extend(orders.iter().map(|&order| self.variant.map().write_order(order)));
            menus.push(menu);
        }
        menus
    }

    /// The rows and the columns of an observation.
    pub fn axes(&self) -> [Vec<String>; 2] {
        let code = |&province: &Province| self.variant.map().code(province).to_owned();
        [self.vocabulary.provinces.iter().map(code).collect(), self.columns.names.clone()]
    }

    /// For each pair of slots: whether a unit of this kind, or of any, can move from the first to the
    /// second without a convoy.
    pub fn adjacency(&self, kind: Option<UnitKind>) -> Vec<bool> {
        let map = self.variant.map();
        let provinces = &self.vocabulary.provinces;
        let mut borders = vec![false; provinces.len().pow(2)];
        for (&province, row) in provinces.iter().zip(borders.chunks_mut(provinces.len())) {
            let is_wanted = |unit: &Unit| kind.is_none_or(|kind| unit.kind() == kind);
            for unit in map.possible_units(province).filter(is_wanted) {
                for to in map.destinations(unit) {
                    row[self.vocabulary.slot(to.province())] = true;
                }
            }
        }
        borders
    }

    /// Which of its province's coasts a unit is on.
    pub fn coast(&self, unit: Unit) -> Option<usize> {
        self.variant.map().coasts(unit.province()).position(|at| at == unit.location())
    }

    /// Calls `visit` with the power, the slot and the number of each legal action of these powers.
    /// That leaves out action 0, which is always legal and also stands for a waived build. `listed`
    /// is working memory.
    #[inline]
    pub fn visit_legal(
        &self,
        legal: LegalOrders,
        powers: Seats,
        listed: &mut Vec<Order>,
        mut visit: impl FnMut(Power, usize, usize),
    ) {
        for power in powers.iter() {
            listed.clear();
            for &province in legal.provinces(power) {
                legal.list_into(province, listed);
            }
            for (slot, action) in listed.iter().filter_map(|&order| self.vocabulary.action(order)) {
                visit(power, slot, action as usize);
            }
        }
    }

    /// The power that an action in a province is taken to come from.
    pub fn power_to_order(&self, position: &Position, province: Province) -> Option<Power> {
        let unit = if position.phase().kind() == PhaseKind::Retreat {
            position.dislodged_from(province)
        } else {
            position.occupant(province)
        };
        unit.map(|(power, _)| power).or_else(|| self.variant.builder_in(position, province))
    }
}
