//! godip's text games: a block for each phase, with its whole position and its orders.
//!
//! Its orders name neither power nor unit kind, so both are taken from the recorded position.

use std::collections::{BTreeMap, HashMap};
use std::iter;

use crate::formats::saved_game::{SavedGame, SavedGameError, SavedPhase, SavedState};
use crate::text::excerpt;
use crate::{
    Location, Order, Phase, PhaseKind, Power, Province, SetupError, Unit, UnitKind, Variant,
};

/// How far ahead a header's phase is looked for.
const LONGEST_GAP: usize = 1000;

impl SavedGame<'_> {
    /// Reads a game in godip's text format. It names no variant, so one must be given.
    ///
    /// # Errors
    ///
    /// At the first line that is not of that format, or has a name that the variant lacks.
    pub fn from_godip(text: &str, variant: &Variant) -> Result<SavedGame<'static>, SavedGameError> {
        let mut blocks: Vec<Block> = Vec::new();
        for (index, line) in boardjudge_kernel::text::lines(text).enumerate() {
            let words: Vec<_> = line.split_whitespace().collect();
            let read = match (&words[..], blocks.last_mut()) {
                ([] | ["POSITIONS" | "ORDERS"], _) => Ok(()),
                (["PHASE", year, season, kind], last) => {
                    let from = last
                        .map_or(variant.start().phase(), |block| variant.phase_after(block.phase));
                    find_phase(variant, from, year, season, kind)
                        .map(|phase| blocks.push(Block::new(phase)))
                }
                (_, Some(block)) => match line.split_once(':') {
                    Some((power, item)) => block.add_item(variant, power.trim(), item.trim()),
                    None => block.add_order(variant, &words),
                },
                (_, None) => Err("a game begins with a PHASE line".to_owned()),
            };
            let column = 1 + line.chars().take_while(|c| c.is_whitespace()).count();
            read.map_err(|cause| SavedGameError { cause, line: index + 1, column })?;
        }
        let phases = blocks.into_iter().map(|block| block.into_saved(variant)).collect();
        Ok(SavedGame { id: None, map: None, phases, has_gaps: true })
    }
}

/// godip dates a winter with the fall, and has seasons of other names, which the year tells apart.
fn find_phase(
    variant: &Variant,
    from: Phase,
    year: &str,
    season: &str,
    kind: &str,
) -> Result<Phase, String> {
    let named = format!("{season} {year} {kind}").parse::<Phase>();
    let fits = |phase: &Phase| {
        named
            .as_ref()
            .map_or(phase.to_string().ends_with(&format!(" {year} {kind}")), |named| named == phase)
    };
    let mut phases =
        iter::successors(Some(from), |&phase| Some(variant.phase_after(phase))).take(LONGEST_GAP);
    phases.find(fits).ok_or_else(|| format!("{} has no such phase from {from} on", variant.name()))
}

struct Block {
    phase: Phase,
    /// By whether the unit is dislodged, and its province.
    units: BTreeMap<(bool, Province), (Power, Unit)>,
    owners: HashMap<Province, Power>,
    orders: Vec<(Power, Order)>,
}

impl Block {
    fn new(phase: Phase) -> Block {
        Block { phase, units: BTreeMap::new(), owners: HashMap::new(), orders: Vec::new() }
    }

    fn add_item(&mut self, variant: &Variant, power: &str, item: &str) -> Result<(), String> {
        let power = variant
            .power(power)
            .ok_or_else(|| SetupError::unknown_power(variant, power).to_string())?;
        let map = variant.map();
        if let Some(centre) = item.strip_prefix("supply ") {
            self.owners.insert(location(variant, centre)?.province(), power);
            return Ok(());
        }
        let unit =
            map.parse_unit(&item.replace("/dislodged", "")).map_err(|error| error.to_string())?;
        // A unit may be listed twice, once with a coast that it cannot have.
        let listed = self
            .units
            .entry((item.contains("/dislodged"), unit.province()))
            .or_insert((power, unit));
        if !map.admits(listed.1) {
            *listed = (power, unit);
        }
        Ok(())
    }

    /// An order for an empty province is nobody's, and is left out.
    fn add_order(&mut self, variant: &Variant, words: &[&str]) -> Result<(), String> {
        let place = |name| location(variant, name);
        if let ["build", kind, at] | ["build", "anywhere", kind, at] = *words {
            let unit = variant
                .map()
                .parse_unit(&format!("{kind} {at}"))
                .map_err(|error| error.to_string())?;
            self.orders.extend(
                self.owners.get(&unit.province()).map(|&power| (power, Order::Build { unit })),
            );
            return Ok(());
        }
        let other = |name| place(name).map(|at| Unit::new(UnitKind::Army, at));
        let (at, rest) = match words {
            ["remove", at] => (at, &["disband"][..]),
            [at, rest @ ..] => (at, rest),
            [] => return Ok(()),
        };
        let unit = other(at)?;
        let order = match *rest {
            ["hold"] => Order::Hold { unit },
            ["disband"] => Order::Disband { unit },
            ["move", to] => Order::Move { unit, to: place(to)?, via_convoy: false },
            ["move", to, "via", "convoy"] => Order::Move { unit, to: place(to)?, via_convoy: true },
            ["support", at] => Order::SupportHold { unit, supported: other(at)? },
            ["support", from, "move", to] => {
                Order::SupportMove { unit, supported: other(from)?, to: place(to)? }
            }
            ["convoy", from, "move", to] => {
                Order::Convoy { unit, from: place(from)?.province(), to: place(to)?.province() }
            }
            _ => {
                return Err(format!(
                    "{:?} is no order in godip's format",
                    excerpt(&words.join(" "))
                ));
            }
        };
        let owner = self.units.get(&(self.phase.kind() == PhaseKind::Retreat, unit.province()));
        self.orders.extend(owner.map(|&(power, _)| (power, order)));
        Ok(())
    }

    fn into_saved(self, variant: &Variant) -> SavedPhase<'static> {
        let map = variant.map();
        let star = |is_dislodged| if is_dislodged { "*" } else { "" };
        let units = self.units.iter().map(|(&(is_dislodged, _), &(power, unit))| {
            (power, format!("{}{}", star(is_dislodged), map.write_unit(unit)))
        });
        let centers =
            self.owners.iter().map(|(&centre, &power)| (power, map.code(centre).to_owned()));
        let orders = self.orders.iter().map(|&(power, order)| (power, map.write_order(order)));
        let entry = |(power, text): (Power, String)| (variant.power_code(power), text);
        SavedPhase {
            name: self.phase.code().into(),
            state: SavedState {
                units: units.map(entry).collect(),
                centers: centers.map(entry).collect(),
                retreats: None,
                note: None,
            },
            messages: None,
            results: None,
            orders: Some(orders.map(entry).collect()),
        }
    }
}

fn location(variant: &Variant, name: &str) -> Result<Location, String> {
    variant.map().parse_location(name).map_err(|error| error.to_string())
}
