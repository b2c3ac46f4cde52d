//! godip's text games: a block for each phase, with its whole position and its orders.
//!
//! Its orders name neither power nor unit kind, so both are taken from the recorded position.

use boardjudge_kernel::text::excerpt;

use super::by_power::ByPower;
use super::saved_game::{SavedGame, SavedGameError, SavedPhase, SavedState};
use crate::board::ByProvince;
use crate::{Order, Phase, PhaseKind, Power, Unit, UnitKind, Variant};

/// How many phases ahead a header's phase is looked for.
const MAX_GAP: usize = 1000;

type LineResult<T> = Result<T, Box<dyn std::error::Error>>;

impl SavedGame<'_> {
    /// Reads a game in godip's text format. It names no variant, so one must be given.
    ///
    /// Fails at the first line that is not of that format, or has a name that the variant lacks.
    pub fn from_godip(text: &str, variant: &Variant) -> Result<SavedGame<'static>, SavedGameError> {
        let mut phases = Vec::new();
        let mut block = None;
        for (index, line) in boardjudge_kernel::text::lines(text).enumerate() {
            if let Err(error) = read_line(variant, line, &mut block, &mut phases) {
                let column = 1 + line.chars().take_while(|c| c.is_whitespace()).count();
                return Err(SavedGameError { cause: error.to_string(), line: index + 1, column });
            }
        }
        phases.extend(block.map(Block::into_saved));
        Ok(SavedGame { id: None, map: None, winner: None, phases, has_gaps: true })
    }
}

/// Adds a line to the current block, or begins a new one and adds the old one to `phases`.
fn read_line<'a>(
    variant: &'a Variant,
    line: &str,
    block: &mut Option<Block<'a>>,
    phases: &mut Vec<SavedPhase<'static>>,
) -> LineResult<()> {
    let words: Vec<_> = line.split_whitespace().collect();
    match words[..] {
        [] | ["POSITIONS" | "ORDERS"] => Ok(()),
        ["PHASE", year, season, kind] => {
            let mut from = variant.start().phase();
            if let Some(previous) = block.take() {
                from = variant.phase_after(previous.phase);
                phases.push(previous.into_saved());
            }
            *block = Some(Block::new(variant, find_phase(variant, from, year, season, kind)?));
            Ok(())
        }
        _ => {
            let block = block.as_mut().ok_or("a game begins with a PHASE line")?;
            match line.split_once(':') {
                Some((power, item)) => block.add_item(power.trim(), item.trim()),
                None => block.add_order(&words),
            }
        }
    }
}

/// The first phase from `from` on that fits a header. Where godip has its own name for the season,
/// the year and the kind of phase decide.
fn find_phase(
    variant: &Variant,
    from: Phase,
    year: &str,
    season: &str,
    kind: &str,
) -> LineResult<Phase> {
    let named = format!("{season} {year} {kind}").parse::<Phase>();
    let mut phase = from;
    for _ in 0..MAX_GAP {
        let fits = match named {
            Ok(named) => named == phase,
            Err(_) => phase.to_string().ends_with(&format!(" {year} {kind}")),
        };
        if fits {
            return Ok(phase);
        }
        phase = variant.phase_after(phase);
    }
    Err(format!("{} has no such phase from {from} on", variant.name()).into())
}

struct Block<'a> {
    variant: &'a Variant,
    phase: Phase,
    units: ByProvince<Option<(Power, Unit)>>,
    dislodged: ByProvince<Option<(Power, Unit)>>,
    owners: ByProvince<Option<Power>>,
    orders: ByPower<'static>,
}

impl<'a> Block<'a> {
    fn new(variant: &'a Variant, phase: Phase) -> Self {
        let units = ByProvince::filled(variant.map().len(), None);
        let owners = ByProvince::filled(variant.map().len(), None);
        let dislodged = units.clone();
        Block { variant, phase, units, dislodged, owners, orders: ByPower::default() }
    }

    fn add_item(&mut self, power: &str, item: &str) -> LineResult<()> {
        let power = self.variant.parse_power(power)?;
        let map = self.variant.map();
        if let Some(centre) = item.strip_prefix("supply ") {
            self.owners[map.parse_location(centre)?.province()] = Some(power);
            return Ok(());
        }
        let unit = map.parse_unit(&item.replace("/dislodged", ""))?;
        let units = if item.contains("/dislodged") { &mut self.dislodged } else { &mut self.units };
        // A unit may be listed twice, once with a coast that it cannot have.
        if units[unit.province()].is_none_or(|(_, listed)| !map.admits(listed)) {
            units[unit.province()] = Some((power, unit));
        }
        Ok(())
    }

    /// An order for an empty province is nobody's, and is left out.
    fn add_order(&mut self, words: &[&str]) -> LineResult<()> {
        let map = self.variant.map();
        let place = |name| map.parse_location(name);
        let army = |name| place(name).map(|at| Unit::new(UnitKind::Army, at));
        let unit = match *words {
            ["build", kind, at] | ["build", "anywhere", kind, at] => {
                let unit = map.parse_unit(&format!("{kind} {at}"))?;
                self.push_order(self.owners[unit.province()], Order::Build { unit });
                return Ok(());
            }
            ["remove", at] | [at, ..] => army(at)?,
            [] => return Ok(()),
        };
        let order = match *words {
            ["remove", _] | [_, "disband"] => Order::Disband { unit },
            [_, "hold"] => Order::Hold { unit },
            [_, "move", to] => Order::Move { unit, to: place(to)?, via_convoy: false },
            [_, "move", to, "via", "convoy"] => {
                Order::Move { unit, to: place(to)?, via_convoy: true }
            }
            [_, "support", at] => Order::SupportHold { unit, supported: army(at)? },
            [_, "support", from, "move", to] => {
                Order::SupportMove { unit, supported: army(from)?, to: place(to)? }
            }
            [_, "convoy", from, "move", to] => {
                Order::Convoy { unit, from: place(from)?.province(), to: place(to)?.province() }
            }
            _ => {
                let line = excerpt(&words.join(" "));
                return Err(format!("{line:?} is no order in godip's format").into());
            }
        };
        let units =
            if self.phase.kind() == PhaseKind::Retreat { &self.dislodged } else { &self.units };
        self.push_order(units[unit.province()].map(|(power, _)| power), order);
        Ok(())
    }

    fn push_order(&mut self, power: Option<Power>, order: Order) {
        if let Some(power) = power {
            self.orders.push(self.variant.power_code(power), self.variant.map().write_order(order));
        }
    }

    fn into_saved(self) -> SavedPhase<'static> {
        let map = self.variant.map();
        let mut units = ByPower::default();
        for (table, star) in [(&self.units, ""), (&self.dislodged, "*")] {
            for &(power, unit) in table.iter().flatten() {
                let name = format!("{star}{}", map.write_unit(unit));
                units.push(self.variant.power_code(power), name);
            }
        }
        let mut centers = ByPower::default();
        for (centre, &owner) in self.owners.entries() {
            if let Some(owner) = owner {
                centers.push(self.variant.power_code(owner), map.code(centre).to_owned());
            }
        }
        let name = self.phase.code().into();
        let state = SavedState { units, centers, retreats: None, note: None };
        SavedPhase { name, state, orders: Some(self.orders), messages: None, results: None }
    }
}
