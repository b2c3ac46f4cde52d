//! Diplomacy by the choices of the package `diplomacy`, without a record, and with its strings ready-made.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use boardjudge::erased;
use boardjudge_diplomacy::formats::import_map;
use boardjudge_diplomacy::{
    Atlas, Event, Judge, Location, Order, OrderGenerator, Orders, PhaseKind, Position, Power,
    Record, Rulebook, Setup, UnitKind, Variant,
};
use boardjudge_kernel::Contest;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString};
use rustc_hash::FxHashMap;
use serde_json::json;

use super::Judged;
use crate::convert::{Json, raise, work};
use crate::game::Game;

/// What all games on one map share.
struct Shared {
    variant: Variant,
    /// Each province and coast with its code, by the codes.
    places: Vec<(Location, Py<PyString>)>,
    /// By province: its place among those.
    ranks: Vec<usize>,
    atlas: OnceLock<Atlas>,
    /// Held only with the GIL, and never across a call into Python code.
    desk: Mutex<Desk>,
}

struct Desk {
    judge: Judge,
    menu: OrderGenerator,
    orders: Orders,
    listed: Vec<Order>,
    words: FxHashMap<Order, Py<PyString>>,
}

impl Shared {
    fn desk(&self) -> MutexGuard<'_, Desk> {
        self.desk.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[pyclass(frozen, module = "boardjudge._native")]
pub struct Referee(Arc<Shared>);

#[pymethods]
impl Referee {
    /// A built-in variant, or with `read` a `.map` file, whose text and included texts that gives.
    #[new]
    fn new(
        py: Python,
        name: &str,
        read: Option<Bound<PyAny>>,
        builds_anywhere: bool,
    ) -> PyResult<Referee> {
        let text = |read: Bound<PyAny>| {
            import_map("Map", name, |file| Ok(read.call1((file,))?.extract()?))
        };
        let imported = read.map(text).transpose().map_err(raise)?;
        let (base, sites) = (
            if imported.is_some() { "imported.ron" } else { name },
            if builds_anywhere { "build_sites: AnyOwned" } else { "" },
        );
        let text = format!("(format: 1, name: {name:?}, extends: {base:?}, {sites})");
        let variant = Variant::from_ron_with(&text, |_| Ok(imported.clone().unwrap_or_default()))
            .map_err(raise)?;
        let variant = variant.with_rulebook(Rulebook::PYTHON_DIPLOMACY);

        let map = variant.map();
        let mut places = Vec::from_iter(map.locations());
        places.sort_by_key(|&place| map.location_code(place));
        let ranks = map
            .provinces()
            .filter_map(|province| places.iter().position(|&it| it == province.into()))
            .collect();
        let places = places
            .into_iter()
            .map(|it| (it, PyString::intern(py, &map.location_code(it)).unbind()))
            .collect();
        let (judge, menu) = (Judge::new(&variant), OrderGenerator::new(&variant));
        let desk = Mutex::new(Desk {
            judge,
            menu,
            orders: Orders::new(),
            listed: Vec::new(),
            words: FxHashMap::default(),
        });
        Ok(Referee(Arc::new(Shared { variant, places, ranks, atlas: OnceLock::new(), desk })))
    }

    /// By their indexes.
    fn powers(&self) -> Vec<String> {
        self.0.variant.powers().map(|power| self.0.variant.power_code(power)).collect()
    }

    fn adjectives(&self) -> Vec<&str> {
        self.0.variant.powers().map(|power| self.0.variant.power_adjective(power)).collect()
    }

    fn board(&self, setup: Option<&str>) -> PyResult<Board> {
        let setup: Setup =
            setup.map(serde_json::from_str).transpose().map_err(raise)?.unwrap_or_default();
        Ok(Board::new(self.0.clone(), self.0.variant.position(&setup).map_err(raise)?))
    }
}

/// A position, and the orders that it has been given.
#[pyclass(module = "boardjudge._native")]
pub struct Board {
    shared: Arc<Shared>,
    position: Position,
    orders: Vec<(Power, Order)>,
    /// By power, once they have been asked for.
    orderable: OnceLock<Vec<Vec<usize>>>,
}

impl Board {
    fn new(shared: Arc<Shared>, position: Position) -> Board {
        Board { shared, position, orders: Vec::new(), orderable: OnceLock::new() }
    }

    /// The order as the package keeps it: with its coasts, unless a fleet supports a choice of two, and
    /// with `VIA` only if that was written.
    fn read(&self, desk: &mut Desk, power: Power, text: &str) -> Result<Order, String> {
        let (variant, position) = (&self.shared.variant, &self.position);
        let why = |fault: boardjudge_kernel::Diagnostic| {
            format!("{text}: {}; {}", fault.message, fault.suggestion)
        };
        let spelt = variant.map().parse_order(text);
        let written =
            spelt.map_or_else(|| variant.read_order(position, power, text).map_err(why), Ok)?;
        desk.orders.clear();
        desk.orders.push(power, written);
        let verdicts = desk.judge.validate(position, &desk.orders);
        if let Some(refused) = verdicts.refused().first() {
            return Err(why(variant.explain(position, power, &written, &refused.refusal)));
        }
        let order = verdicts.accepted().orders()[0];
        if let Some(unit) = order
            .unit()
            .filter(|unit| written.unit().is_some_and(|named| named.kind() != unit.kind()))
        {
            return Err(format!("{text}: the unit there is {}", variant.map().write_unit(unit)));
        }
        Ok(match (order, written) {
            (Order::Move { unit, to, via_convoy: true }, Order::Move { via_convoy, .. }) => {
                let is_adjacent = || variant.map().destinations(unit).contains(&to);
                Order::Move {
                    unit,
                    to,
                    via_convoy: via_convoy
                        && (spelt.is_some()
                            || is_adjacent()
                            || text.to_uppercase().contains("VIA")),
                }
            }
            (Order::SupportMove { unit, supported, to }, _)
                if unit.kind() == UnitKind::Fleet
                    && variant
                        .map()
                        .destinations(supported)
                        .iter()
                        .filter(|it| it.province() == to.province())
                        .count()
                        > 1 =>
            {
                Order::SupportMove { unit, supported, to: to.province().into() }
            }
            _ => order,
        })
    }
}

#[pymethods]
impl Board {
    fn phase(&self) -> String {
        self.position.phase().code()
    }

    fn is_idle(&self) -> bool {
        self.position.is_idle()
    }

    fn setup(&self) -> Json {
        Json(json!(self.shared.variant.setup(&self.position)))
    }

    fn game(&self) -> Game {
        erased::Game::from(Record::starting_from(&self.shared.variant, self.position.clone()))
            .into()
    }

    fn centre_counts(&self) -> Vec<usize> {
        self.shared.variant.powers().map(|power| self.position.centres_of(power).count()).collect()
    }

    /// The legal orders of every province and coast.
    fn possible<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let Shared { variant, places, .. } = &*self.shared;
        // Making a list can start the collector, which can run Python code, so that waits until the desk is free.
        let (mut words, mut ends) = (Vec::with_capacity(1024), Vec::with_capacity(places.len()));
        {
            let desk = &mut *self.shared.desk();
            let legal = desk.menu.of(&self.position);
            for &(place, _) in places {
                desk.listed.clear();
                legal.list_into(place.province(), &mut desk.listed);
                let is_here = |order: &&Order| {
                    !place.is_coast() || order.unit().is_none_or(|unit| unit.location() == place)
                };
                for &order in desk.listed.iter().filter(is_here) {
                    let word = desk.words.entry(order).or_insert_with(|| {
                        PyString::new(py, &variant.map().write_order(order)).unbind()
                    });
                    words.push(word.clone_ref(py));
                }
                ends.push(words.len());
            }
        }
        let (possible, mut words, mut start) = (PyDict::new(py), words.into_iter(), 0);
        for ((_, code), end) in places.iter().zip(ends) {
            possible.set_item(code, PyList::new(py, words.by_ref().take(end - start))?)?;
            start = end;
        }
        Ok(possible)
    }

    fn orderable<'py>(&self, py: Python<'py>, power: usize) -> PyResult<Bound<'py, PyList>> {
        let Shared { variant, places, ranks, .. } = &*self.shared;
        let by_power = self.orderable.get_or_init(|| {
            let mut desk = self.shared.desk();
            let legal = desk.menu.of(&self.position);
            let sorted = |power| {
                let mut own = Vec::from_iter(
                    legal.provinces(power).iter().map(|province| ranks[province.index()]),
                );
                own.sort_unstable();
                own
            };
            variant.powers().map(sorted).collect()
        });
        PyList::new(py, by_power[power].iter().map(|&rank| &places[rank].1))
    }

    /// A later order for a unit takes the place of its earlier one, if that may be replaced. In a
    /// retreat or a winter, it must also come in a later call. Returns the faults.
    fn give(
        &mut self,
        power: usize,
        texts: &Bound<PyList>,
        replaces: bool,
    ) -> PyResult<Vec<String>> {
        let (power, shared, mut faults) = (Power::new(power), self.shared.clone(), Vec::new());
        let is_movement = self.position.phase().kind() == PhaseKind::Movement;
        let mut earlier_calls = self.orders.len();
        for text in texts {
            let text = text.cast::<PyString>()?.to_str()?;
            let order = match self.read(&mut shared.desk(), power, text) {
                Ok(order) => order,
                Err(fault) => {
                    faults.extend((!text.trim().is_empty()).then_some(fault));
                    continue;
                }
            };
            let place = |order: Order| order.unit().map(|unit| unit.province());
            let is_for_it = |&(author, given): &_| author == power && place(given) == place(order);
            match self.orders.iter().position(is_for_it) {
                None => self.orders.push((power, order)),
                Some(_) if order == Order::Waive => {}
                Some(at) if replaces && is_movement => self.orders[at].1 = order,
                Some(at) if replaces && at < earlier_calls => {
                    self.orders.remove(at);
                    self.orders.push((power, order));
                    earlier_calls -= 1;
                }
                Some(_) => faults.push(format!("{text}: that province already has an order")),
            }
        }
        Ok(faults)
    }

    fn orders(&self, power: usize) -> Vec<String> {
        let own = self.orders.iter().filter(|(author, _)| author.index() == power);
        own.map(|&(_, order)| self.shared.variant.map().write_order(order)).collect()
    }

    fn clear_orders(&mut self, power: usize) {
        self.orders.retain(|(author, _)| author.index() != power);
    }

    /// Judges exactly one phase.
    fn judge(&self) -> (Board, Judged) {
        let (desk, mut after, mut events) =
            (&mut *self.shared.desk(), self.position.clone(), Vec::with_capacity(48));
        desk.orders.clear();
        // The package lets a later build use up a waived one.
        let orders = self.orders.iter().filter(|&&(_, order)| order != Order::Waive);
        orders.for_each(|&(power, order)| desk.orders.push(power, order));
        desk.judge.play(&mut after, &desk.orders, &mut events);
        if self.position.phase().kind() == PhaseKind::Retreat {
            // The package's lists take units back in the sequence of their orders.
            events.sort_by_key(|event| {
                let is_it = |(_, given): &&(Power, Order)| matches!(event, Event::Judged { order, .. } if order == given);
                self.orders.iter().take_while(|given| !is_it(given)).count()
            });
        }
        (
            Board::new(self.shared.clone(), after),
            Judged { variant: self.shared.variant.clone(), events },
        )
    }

    fn svg(&self, py: Python, with_orders: bool) -> PyResult<String> {
        let orders = self.orders.iter().copied().filter(|_| with_orders).collect();
        work(py, || {
            Ok(self
                .shared
                .atlas
                .get_or_init(|| Atlas::new(&self.shared.variant))
                .orders(&self.position, &orders)
                .to_svg())
        })
    }
}
