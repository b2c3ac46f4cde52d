//! The engine behind the drop-in for the Python package `diplomacy`. It follows that package's
//! rule choices, keeps no record, and caches the Python strings of places and orders.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use boardjudge::session::OpenGame;
use boardjudge_diplomacy::formats::import_map;
use boardjudge_diplomacy::{
    Atlas, Event, Judge, Location, Order, OrderGenerator, Orders, PhaseKind, Position, Power,
    Province, Record, Setup, UnitKind, Variant,
};
use boardjudge_kernel::Notation;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString};
use pythonize::depythonize;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::Judged;
use super::source::Source;
use crate::convert::{Data, exception, without_gil};
use crate::game::Game;

// Initial capacities, which suit the classical map.
const TYPICAL_LEGAL_ORDERS: usize = 1024;
const TYPICAL_EVENTS: usize = 48;

/// What all games on one map share.
struct Shared {
    source: Source,
    variant: Variant,
    /// Each province and coast with its code, sorted by code.
    places: Vec<(Location, Py<PyString>)>,
    /// By province: its index in `places`.
    place_indexes: Vec<usize>,
    atlas: OnceLock<Atlas>,
    /// Held only with the GIL, and never across a call into Python code.
    scratch: Mutex<Scratch>,
}

struct Scratch {
    judge: Judge,
    generator: OrderGenerator,
    orders: Orders,
    listed: Vec<Order>,
    order_texts: FxHashMap<u64, Py<PyString>>,
}

impl Shared {
    fn scratch(&self) -> MutexGuard<'_, Scratch> {
        self.scratch.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[pyclass(frozen, module = "boardjudge._native")]
pub struct Referee(Arc<Shared>);

impl Referee {
    fn load(py: Python, source: Source, homes: &HashMap<String, Vec<String>>) -> PyResult<Referee> {
        let variant = source.variant(homes)?;
        let map = variant.map();
        let mut places: Vec<_> = map.locations().collect();
        places.sort_by_key(|&place| map.location_code(place));
        let index = |province: Province| places.iter().position(|&place| place == province.into());
        let place_indexes = map.provinces().filter_map(index).collect();
        let code = |place| PyString::intern(py, &map.location_code(place)).unbind();
        let places = places.into_iter().map(|place| (place, code(place))).collect();
        let scratch = Mutex::new(Scratch {
            judge: Judge::new(&variant),
            generator: OrderGenerator::new(&variant),
            orders: Orders::new(),
            listed: Vec::new(),
            order_texts: FxHashMap::default(),
        });
        let atlas = OnceLock::new();
        Ok(Referee(Arc::new(Shared { source, variant, places, place_indexes, atlas, scratch })))
    }
}

#[pymethods]
impl Referee {
    /// `name` is a built-in variant or, if `read` is given, a `.map` file. `read` returns the text
    /// of that file and of those that it includes.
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
        let imported = read.map(text).transpose().map_err(exception)?;
        let source = Source { name: name.to_owned(), imported, builds_anywhere };
        Referee::load(py, source, &HashMap::new())
    }

    /// The same map, on which the powers have these homes. Several may share one.
    fn with_homes(&self, py: Python, homes: HashMap<String, Vec<String>>) -> PyResult<Referee> {
        Referee::load(py, self.0.source.clone(), &homes)
    }

    /// The powers' codes, in the order of their indexes.
    fn powers(&self) -> Vec<String> {
        self.0.variant.powers().map(|power| self.0.variant.power_code(power)).collect()
    }

    fn adjectives(&self) -> Vec<&str> {
        self.0.variant.powers().map(|power| self.0.variant.power_adjective(power)).collect()
    }

    /// A board in this position, or else in the opening one.
    fn board(&self, setup: Option<Bound<PyDict>>) -> PyResult<Board> {
        let setup = match setup {
            Some(setup) => depythonize(&setup).map_err(exception)?,
            None => Setup::default(),
        };
        Ok(Board::new(self.0.clone(), self.0.variant.position(&setup).map_err(exception)?))
    }
}

/// An order that a board has been given.
#[derive(Clone, Copy)]
struct Given {
    power: Power,
    order: Order,
    /// The package keeps a retreat or an adjustment that it refuses, and later calls it void.
    is_void: bool,
}

/// Why a text is not followed, and the order that it names, if any.
struct Fault {
    message: String,
    order: Option<Order>,
}

/// A position, and the orders that it has been given.
#[pyclass(module = "boardjudge._native")]
pub struct Board {
    shared: Arc<Shared>,
    position: Position,
    orders: Vec<Given>,
    /// By power: the indexes in `places` of the provinces that it may order. Filled on first use.
    orderable: OnceLock<Vec<Vec<usize>>>,
}

impl Board {
    fn new(shared: Arc<Shared>, position: Position) -> Board {
        Board { shared, position, orders: Vec::new(), orderable: OnceLock::new() }
    }

    /// Reads and validates an order, and normalizes it as the package does: coasts are filled in,
    /// except where a fleet supports a move that could reach two, and `VIA` is kept only if written.
    fn read(&self, scratch: &mut Scratch, power: Power, text: &str) -> Result<Order, Fault> {
        let variant = &self.shared.variant;
        let position = &self.position;
        let message = |fault: boardjudge_kernel::Diagnostic| {
            format!("{text}: {}; {}", fault.message, fault.suggestion)
        };
        let spelt = variant.map().parse_order(text);
        let written = match spelt {
            Some(order) => order,
            None => variant
                .read_order(position, power, text)
                .map_err(|fault| Fault { message: message(fault), order: None })?,
        };
        let refuse = |message| Err(Fault { message, order: Some(written) });
        scratch.orders.clear();
        scratch.orders.push(power, written);
        let verdicts = scratch.judge.validate(position, &scratch.orders);
        if let Some(refused) = verdicts.refused().first() {
            return refuse(message(variant.explain_refusal(
                position,
                power,
                &written,
                &refused.refusal,
            )));
        }
        let mut order = verdicts.accepted().orders()[0];
        let map = variant.map();
        if let (Some(unit), Some(named)) = (order.unit(), written.unit())
            && named.kind() != unit.kind()
        {
            return refuse(format!("{text}: the unit there is {}", map.write_unit(unit)));
        }
        if let Order::Move { unit, to, via_convoy } = &mut order {
            if !matches!(written, Order::Move { via_convoy: true, .. }) {
                *via_convoy = false;
            } else if !*via_convoy {
                return refuse(format!("{text}: no fleets can convoy it there; leave out VIA"));
            } else if spelt.is_none() && !map.destinations(*unit).contains(to) {
                *via_convoy = text.to_uppercase().contains("VIA");
            }
        }
        if let Order::SupportMove { unit, supported, to } = &mut order
            && unit.kind() == UnitKind::Fleet
        {
            let province = to.province();
            let coasts = map.destinations(*supported).iter().filter(|to| to.province() == province);
            if coasts.count() > 1 {
                *to = province.into();
            }
        }
        Ok(order)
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

    fn setup(&self) -> Data<Value> {
        Data(json!(self.shared.variant.setup(&self.position)))
    }

    fn game(&self) -> Game {
        OpenGame::from(Record::starting_from(&self.shared.variant, self.position.clone())).into()
    }

    fn centre_counts(&self) -> Vec<usize> {
        self.shared.variant.powers().map(|power| self.position.centre_count(power)).collect()
    }

    /// The legal orders of every province and coast, in a copy of `keys`, which gives their sequence.
    fn possible<'py>(&self, keys: &Bound<'py, PyDict>) -> PyResult<Bound<'py, PyDict>> {
        let py = keys.py();
        let Shared { variant, places, .. } = &*self.shared;
        // Making a list can start the garbage collector and so run Python code. The lists are
        // therefore made only after the lock is released.
        let mut words = Vec::with_capacity(TYPICAL_LEGAL_ORDERS);
        let mut ends = Vec::with_capacity(places.len());
        {
            let scratch = &mut *self.shared.scratch();
            let legal = scratch.generator.of(&self.position);
            for &(place, _) in places {
                scratch.listed.clear();
                legal.list_into(place.province(), &mut scratch.listed);
                let is_here = |order: &&Order| {
                    !place.is_coast() || order.unit().is_none_or(|unit| unit.location() == place)
                };
                for &order in scratch.listed.iter().filter(is_here) {
                    // `entry` would take three times as long to find a text that is there.
                    if let Some(word) = scratch.order_texts.get(&order.key()) {
                        words.push(word.clone_ref(py));
                        continue;
                    }
                    let word = PyString::new(py, &variant.map().write_order(order)).unbind();
                    words.push(word.clone_ref(py));
                    scratch.order_texts.insert(order.key(), word);
                }
                ends.push(words.len());
            }
        }
        let possible = keys.copy()?;
        let mut words = words.into_iter();
        let mut start = 0;
        for ((_, code), end) in places.iter().zip(ends) {
            possible.set_item(code, PyList::new(py, words.by_ref().take(end - start))?)?;
            start = end;
        }
        Ok(possible)
    }

    fn orderable<'py>(&self, py: Python<'py>, power: usize) -> PyResult<Bound<'py, PyList>> {
        let Shared { variant, places, place_indexes, .. } = &*self.shared;
        let by_power = self.orderable.get_or_init(|| {
            let mut scratch = self.shared.scratch();
            let legal = scratch.generator.of(&self.position);
            let sorted = |power| {
                let provinces = legal.provinces(power).iter();
                let mut own: Vec<_> = provinces.map(|at| place_indexes[at.index()]).collect();
                own.sort_unstable();
                own
            };
            variant.powers().map(sorted).collect()
        });
        PyList::new(py, by_power[power].iter().map(|&index| &places[index].1))
    }

    /// Adds orders, and returns the errors. If `replaces`, a later order for a unit replaces its
    /// earlier one; in a retreat or adjustment phase, only if that came in an earlier call. In
    /// those phases an empty list takes back all the power's orders.
    fn give(
        &mut self,
        power: usize,
        texts: &Bound<PyList>,
        replaces: bool,
    ) -> PyResult<Vec<String>> {
        let is_movement = self.position.phase().kind() == PhaseKind::Movement;
        if !is_movement && texts.is_empty() {
            self.clear_orders(power);
        }
        let power = Power::new(power);
        let mut faults = Vec::new();
        let mut from_earlier_calls = self.orders.len();
        for text in texts {
            let text = text.cast::<PyString>()?.to_str()?;
            let reading = self.read(&mut self.shared.scratch(), power, text);
            let order = match reading {
                Ok(order) => order,
                Err(_) if text.trim().is_empty() => continue,
                Err(fault) => {
                    faults.push(fault.message);
                    if let Some(order) = fault.order.filter(|_| !is_movement) {
                        self.orders.push(Given { power, order, is_void: true });
                    }
                    continue;
                }
            };
            let given = Given { power, order, is_void: false };
            let place = |order: Order| order.unit().map(|unit| unit.province());
            let is_same_unit = |other: &Given| {
                other.power == power && place(other.order) == place(order) && !other.is_void
            };
            match self.orders.iter().position(is_same_unit) {
                None => self.orders.push(given),
                Some(_) if order == Order::Waive => self.orders.push(given),
                Some(at) if replaces && is_movement => self.orders[at] = given,
                Some(at) if replaces && at < from_earlier_calls => {
                    self.orders.remove(at);
                    self.orders.push(given);
                    from_earlier_calls -= 1;
                }
                Some(at) => {
                    faults.push(format!("{text}: that province already has an order"));
                    if !is_movement && at >= from_earlier_calls {
                        self.orders.push(Given { is_void: true, ..given });
                    }
                }
            }
        }
        Ok(faults)
    }

    /// A power's orders as the package lists them, with `VOID` before those that are refused.
    fn orders(&self, power: usize) -> Vec<String> {
        let write = |given: &Given| {
            let text = self.shared.variant.map().write_order(given.order);
            if given.is_void { format!("VOID {text}") } else { text }
        };
        self.orders.iter().filter(|given| given.power.index() == power).map(write).collect()
    }

    /// The same position and orders.
    fn copy(&self) -> Board {
        Board {
            orders: self.orders.clone(),
            ..Board::new(self.shared.clone(), self.position.clone())
        }
    }

    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> Board {
        self.copy()
    }

    fn clear_orders(&mut self, power: usize) {
        self.orders.retain(|given| given.power.index() != power);
    }

    /// Judges exactly one phase.
    fn judge(&self) -> (Board, Judged) {
        let scratch = &mut *self.shared.scratch();
        let mut after = self.position.clone();
        let mut events = Vec::with_capacity(TYPICAL_EVENTS);
        scratch.orders.clear();
        // Waivers are left out, since the package lets a later build use up a waived one.
        for given in self.orders.iter().filter(|it| !it.is_void && it.order != Order::Waive) {
            scratch.orders.push(given.power, given.order);
        }
        scratch.judge.play(&mut after, &scratch.orders, &mut events);
        if self.position.phase().kind() == PhaseKind::Retreat {
            // The package lists retreated units in the sequence in which they were ordered.
            let index = |order| self.orders.iter().position(|given| given.order == order);
            events.sort_by_key(|event| match *event {
                Event::Judged { order, .. } => index(order).unwrap_or(usize::MAX),
                _ => usize::MAX,
            });
        }
        let judged = Judged { variant: self.shared.variant.clone(), events };
        (Board::new(self.shared.clone(), after), judged)
    }

    fn svg(&self, py: Python, with_orders: bool, with_codes: bool) -> PyResult<String> {
        let shown = self.orders.iter().filter(|given| with_orders && !given.is_void);
        let orders: Orders = shown.map(|given| (given.power, given.order)).collect();
        without_gil(py, || {
            let atlas = self.shared.atlas.get_or_init(|| Atlas::new(&self.shared.variant));
            let atlas = if with_codes { &atlas.with_codes() } else { atlas };
            Ok(atlas.orders(&self.position, &orders).to_svg())
        })
    }
}
