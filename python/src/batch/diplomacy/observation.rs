//! A Diplomacy position as a table of numbers, with a row for each province.

use boardjudge_diplomacy::{
    Order, PhaseKind, Position, Power, Province, Season, Terrain, UnitKind,
};
use boardjudge_kernel::Seats;

use super::encoding::Encoding;
use super::last_movement::LastMovement;

/// One observation that is being written.
struct Table<'a> {
    encoding: &'a Encoding,
    cells: &'a mut [f32],
}

impl Encoding {
    /// How many numbers an observation has.
    pub fn observation_len(&self) -> usize {
        self.vocabulary.provinces.len() * self.columns.names.len()
    }

    /// Whether a power sees only a part of this position. The fog lifts when a game ends.
    pub fn is_fogged(&self, position: &Position) -> bool {
        self.variant.has_fog() && position.winners().is_empty()
    }

    /// Writes an observation for each of the `viewers` into `cells`, which come filled with zeros.
    /// A viewer is some powers, or `None` for the game master.
    pub fn observe(
        &self,
        position: &Position,
        last: Option<&LastMovement>,
        viewers: &[Option<Seats>],
        cells: &mut [f32],
    ) {
        let len = self.observation_len();
        let is_fogged = self.is_fogged(position);
        if !is_fogged && !viewers.is_empty() {
            let (first, rest) = cells.split_at_mut(len);
            Table { encoding: self, cells: first }.write_all(position, last, None);
            for copy in rest.chunks_mut(len) {
                copy.copy_from_slice(first);
            }
        }
        for (&powers, cells) in viewers.iter().zip(cells.chunks_mut(len)) {
            let mut table = Table { encoding: self, cells };
            let seen = powers.filter(|_| is_fogged).map(|it| self.variant.seen_by(position, it));
            let position = seen.as_ref().unwrap_or(position);
            if is_fogged {
                table.write_all(position, last, powers);
            }
            table.write_viewers(position, powers.unwrap_or(Seats::NONE));
        }
    }
}

impl Table<'_> {
    fn cell(&mut self, province: Province, column: usize) -> &mut f32 {
        let row = self.encoding.vocabulary.slot(province);
        &mut self.cells[row * self.encoding.columns.names.len() + column]
    }

    /// Writes the same values into every row, from this column on.
    fn fill(&mut self, column: usize, values: &[f32]) {
        for row in self.cells.chunks_mut(self.encoding.columns.names.len()) {
            row[column..][..values.len()].copy_from_slice(values);
        }
    }

    /// Writes all but whose view it is. With `seen_by`, the position is what those powers see.
    fn write_all(
        &mut self,
        position: &Position,
        last: Option<&LastMovement>,
        seen_by: Option<Seats>,
    ) {
        self.write_phase(position);
        self.write_provinces(position);
        self.write_units(position);
        if position.phase().kind() == PhaseKind::Adjustment {
            self.write_builds(position);
        }
        if let Some(last) = last {
            let variant = &self.encoding.variant;
            last.visit(variant, seen_by, |power, order, helped| {
                self.write_order(power, order, helped);
            });
        }
    }

    fn write_phase(&mut self, position: &Position) {
        let Encoding { variant, columns, .. } = self.encoding;
        let phase = position.phase();
        let years = phase.year().saturating_sub(variant.start().phase().year());
        let values = [
            f32::from(phase.season() == Season::Spring),
            f32::from(phase.season() == Season::Fall),
            f32::from(phase.kind() == PhaseKind::Movement),
            f32::from(phase.kind() == PhaseKind::Retreat),
            f32::from(phase.kind() == PhaseKind::Adjustment),
            years as f32 / 10.0,
        ];
        self.fill(columns.phase, &values);
    }

    fn write_provinces(&mut self, position: &Position) {
        let Encoding { variant, columns, .. } = self.encoding;
        let map = variant.map();
        for province in map.provinces() {
            let terrain = map.terrain(province);
            *self.cell(province, columns.terrain) = f32::from(terrain != Terrain::Sea);
            *self.cell(province, columns.terrain + 1) = f32::from(terrain != Terrain::Inland);
            *self.cell(province, columns.terrain + 2) = f32::from(map.is_centre(province));
            if let Some(owner) = position.owner(province) {
                *self.cell(province, columns.owner + owner.index()) = 1.0;
            }
            if let Some(home) = variant.home(position, province) {
                *self.cell(province, columns.home + home.index()) = 1.0;
            }
        }
        if let Some(column) = columns.visible {
            for province in variant.shown_in(position).unwrap_or_else(|| map.provinces().collect())
            {
                *self.cell(province, column) = 1.0;
            }
        }
    }

    fn write_units(&mut self, position: &Position) {
        let encoding = self.encoding;
        let [standing, dislodged] = encoding.columns.units;
        let standing = position.units().map(|unit| (unit, standing));
        let dislodged = position.dislodged().map(|unit| (unit, dislodged));
        for ((power, unit), [kinds, coasts, powers]) in standing.chain(dislodged) {
            let province = unit.province();
            *self.cell(province, kinds + usize::from(unit.kind() == UnitKind::Fleet)) = 1.0;
            if let Some(coast) = encoding.coast(unit) {
                *self.cell(province, coasts + coast) = 1.0;
            }
            *self.cell(province, powers + power.index()) = 1.0;
        }
    }

    /// Under fog of war only the viewers are to order, so nothing is told of the others.
    fn write_builds(&mut self, position: &Position) {
        let Encoding { variant, columns, .. } = self.encoding;
        for power in position.powers_to_order().iter() {
            let due = variant.adjustments_due(position, power);
            self.fill(columns.builds_due + power.index(), &[due as f32]);
            if due > 0 {
                for site in variant.build_sites(position, power) {
                    *self.cell(site, columns.may_build) = 1.0;
                }
            }
        }
    }

    fn write_order(&mut self, power: Power, order: Order, helped: Option<Power>) {
        let columns = &self.encoding.columns;
        let (unit, kind) = match order {
            Order::Hold { unit } => (unit, 0),
            Order::Move { unit, to, .. } => {
                *self.cell(to.province(), columns.last_moves_here) += 1.0;
                (unit, 1)
            }
            Order::SupportHold { unit, supported } => {
                *self.cell(supported.province(), columns.last_supports_here) += 1.0;
                (unit, 2)
            }
            Order::SupportMove { unit, to, .. } => {
                *self.cell(to.province(), columns.last_supports_here) += 1.0;
                (unit, 2)
            }
            Order::Convoy { unit, .. } => (unit, 3),
            Order::Transform { unit, .. } => (unit, 4),
            Order::Retreat { .. } | Order::Disband { .. } | Order::Build { .. } | Order::Waive => {
                return;
            }
        };
        *self.cell(unit.province(), columns.last_kind + kind) = 1.0;
        *self.cell(unit.province(), columns.last_by + power.index()) = 1.0;
        if let Some(helped) = helped {
            *self.cell(unit.province(), columns.last_helped + helped.index()) = 1.0;
        }
    }

    fn write_viewers(&mut self, position: &Position, powers: Seats) {
        let columns = &self.encoding.columns;
        for power in powers.iter() {
            self.fill(columns.viewer + power.index(), &[1.0]);
            for unit in position.units_of(power) {
                *self.cell(unit.province(), columns.own_unit) = 1.0;
            }
            for centre in position.centres_of(power) {
                *self.cell(centre, columns.own_centre) = 1.0;
            }
        }
    }
}
