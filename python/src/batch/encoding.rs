//! Diplomacy's positions and orders as arrays: observations, menus and masks.

use anyhow::Result;
use boardjudge_diplomacy::{
    LegalOrders, Order, Phase, PhaseKind, Position, Power, Province, Season, Terrain, Unit,
    UnitKind, Variant,
};
use boardjudge_kernel::Seats;

use super::vocabulary::Vocabulary;

const UNIT_KINDS: [&str; 2] = ["army", "fleet"];
const COMMON_COLUMNS: [&str; 9] =
    ["land", "water", "centre", "spring", "fall", "movement", "retreat", "adjustment", "time"];

pub struct Encoding {
    pub variant: Variant,
    pub vocabulary: Vocabulary,
    pub max_coasts: usize,
}

impl Encoding {
    pub fn of(variant: &Variant) -> Result<Encoding> {
        let map = variant.map();
        let coasts = map.provinces().map(|province| map.coasts(province).len());
        Ok(Encoding {
            variant: variant.clone(),
            vocabulary: Vocabulary::of(variant)?,
            max_coasts: coasts.max().unwrap_or(0),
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
        let variant = &self.variant;
        let powers: Vec<_> = variant.powers().map(|power| variant.power_code(power)).collect();
        let mut columns = Vec::from(COMMON_COLUMNS.map(String::from));
        for state in ["unit", "dislodged"] {
            columns.extend(UNIT_KINDS.map(|kind| format!("{state} {kind}")));
            columns.extend((1..=self.max_coasts).map(|coast| format!("{state} coast {coast}")));
            columns.extend(powers.iter().map(|power| format!("{state} {power}")));
        }
        for role in ["owner", "home"] {
            columns.extend(powers.iter().map(|power| format!("{role} {power}")));
        }
        if variant.has_fog() {
            columns.push("visible".to_owned());
        }
        let provinces = self.vocabulary.provinces.iter();
        [provinces.map(|&province| variant.map().code(province).to_owned()).collect(), columns]
    }

    /// The column `time`: the share of `max_years` that has been played.
    pub fn time(start: Phase, now: Phase, max_years: u32) -> f32 {
        (now.year().saturating_sub(start.year()) as f32 / max_years as f32).min(1.0)
    }

    /// Which of its province's coasts a unit is on.
    pub fn coast(&self, unit: Unit) -> Option<usize> {
        self.variant.map().coasts(unit.province()).position(|at| at == unit.location())
    }

    /// Writes an observation into `cells`, which come filled with zeros.
    pub fn observe(&self, position: &Position, time: f32, cells: &mut [f32]) {
        let map = self.variant.map();
        let shown = self.variant.shown_in(position);
        let phase = position.phase();
        let width = cells.len() / self.vocabulary.provinces.len();
        let powers = self.variant.powers().len();
        // A unit's columns are its kind, its coast and its power.
        let first_power = UNIT_KINDS.len() + self.max_coasts;
        for (&province, row) in self.vocabulary.provinces.iter().zip(cells.chunks_mut(width)) {
            let (row, fog_cells) = row.split_at_mut(width - usize::from(self.variant.has_fog()));
            if let [is_visible] = fog_cells {
                *is_visible = f32::from(shown.as_ref().is_none_or(|it| it.contains(&province)));
            }
            let (common, rest) = row.split_at_mut(COMMON_COLUMNS.len());
            common.copy_from_slice(&[
                f32::from(map.terrain(province) != Terrain::Sea),
                f32::from(map.terrain(province) != Terrain::Inland),
                f32::from(map.is_centre(province)),
                f32::from(phase.season() == Season::Spring),
                f32::from(phase.season() == Season::Fall),
                f32::from(phase.kind() == PhaseKind::Movement),
                f32::from(phase.kind() == PhaseKind::Retreat),
                f32::from(phase.kind() == PhaseKind::Adjustment),
                time,
            ]);
            let (unit_cells, owner_cells) = rest.split_at_mut(rest.len() - 2 * powers);
            let units = [position.occupant(province), position.dislodged_from(province)];
            for (unit, cells) in units.into_iter().zip(unit_cells.chunks_mut(first_power + powers))
            {
                let Some((power, unit)) = unit else { continue };
                cells[usize::from(unit.kind() == UnitKind::Fleet)] = 1.0;
                if let Some(coast) = self.coast(unit) {
                    cells[UNIT_KINDS.len() + coast] = 1.0;
                }
                cells[first_power + power.index()] = 1.0;
            }
            if let Some(owner) = position.owner(province) {
                owner_cells[owner.index()] = 1.0;
            }
            if let Some(home) = self.variant.home(position, province) {
                owner_cells[powers + home.index()] = 1.0;
            }
        }
    }

    /// The same, of what these powers see under fog of war.
    pub fn observe_as(&self, position: &Position, powers: Seats, time: f32, cells: &mut [f32]) {
        if !self.variant.has_fog() || !position.winners().is_empty() {
            return self.observe(position, time, cells);
        }
        self.observe(&self.variant.seen_by(position, powers), time, cells);
    }

    /// Marks the legal actions of these powers. `listed` is working memory.
    pub fn mask(
        &self,
        legal: LegalOrders,
        powers: Seats,
        listed: &mut Vec<Order>,
        mask: &mut [bool],
    ) {
        let Vocabulary { starts, actions, .. } = &self.vocabulary;
        listed.clear();
        for power in powers.iter() {
            for &province in legal.provinces(power) {
                legal.list_into(province, listed);
            }
        }
        // Action 0, which gives no order, is always legal. It also stands for a waived build.
        for &start in starts {
            mask[start] = true;
        }
        for order in listed.iter().filter(|&&order| order != Order::Waive) {
            let (slot, action) = actions[order];
            mask[starts[usize::from(slot)] + action as usize] = true;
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
