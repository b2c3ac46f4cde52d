//! Legal orders: listing, counting and picking them.

mod movement;
mod survey;

use boardjudge_kernel::{Choices, Rng, Seats};

use self::movement::Candidates;
use self::survey::Survey;
use crate::rules::{Board, build_sites};
use crate::{Order, Orders, PhaseKind, Position, Power, Province, Unit, Variant};

/// Working memory for finding legal orders. It allocates nothing after it is made.
///
/// ```
/// use boardjudge_diplomacy::{Menu, Rng, Variant};
///
/// let variant = Variant::classical();
/// let mut menu = Menu::new(&variant);
/// let legal = menu.of(variant.start());
/// let paris = variant.map().province("Paris").unwrap();
///
/// assert_eq!(legal.count(paris), 11);
/// let order = legal.pick(paris, &mut Rng::seeded(7)).unwrap();
/// assert!(legal.list(paris).contains(&order));
/// ```
#[derive(Debug)]
pub struct Menu {
    variant: Variant,
    survey: Survey,
    units: Vec<Unit>,
    /// By power: the provinces for which it can give an order.
    orderable: Vec<Vec<Province>>,
}

impl Menu {
    /// A menu for the positions of this variant.
    pub fn new(variant: &Variant) -> Menu {
        let map = variant.map();
        let orderable = variant.powers().map(|_| Vec::with_capacity(map.len())).collect();
        Menu {
            variant: variant.clone(),
            survey: Survey::new(map),
            units: Vec::with_capacity(map.len()),
            orderable,
        }
    }

    /// The legal orders of a position.
    pub fn of<'a>(&'a mut self, position: &'a Position) -> LegalOrders<'a> {
        self.look_at(position);
        LegalOrders { menu: self, position }
    }

    /// Adds random orders for each of `powers`, all legal together.
    ///
    /// Each unit's order is uniform among its legal ones. In an adjustment phase, as many sites or
    /// units are drawn as the power has builds or removals, and each gets such an order.
    pub fn sample(
        &mut self,
        position: &Position,
        powers: Seats,
        rng: &mut Rng,
        orders: &mut Orders,
    ) {
        self.look_at(position);
        for power in position.powers_to_order().iter().filter(|&power| powers.contains(power)) {
            if position.phase().kind() == PhaseKind::Adjustment {
                rng.shuffle(&mut self.orderable[power.index()]);
                self.orderable[power.index()].truncate(position.surplus(power).unsigned_abs());
            }
            let legal = LegalOrders { menu: self, position };
            let pick = |&province| legal.pick(province, rng).unwrap_or(Order::Waive);
            orders.submit(power, legal.provinces(power).iter().map(pick));
        }
    }

    fn look_at(&mut self, position: &Position) {
        self.orderable.iter_mut().for_each(Vec::clear);
        match position.phase().kind() {
            PhaseKind::Movement => {
                self.units.clear();
                position.units().for_each(|(power, unit)| {
                    self.units.push(unit);
                    self.orderable[power.index()].push(unit.province());
                });
                self.survey.take(Board::new(&self.variant, position), &self.units);
            }
            PhaseKind::Retreat => {
                position
                    .dislodged()
                    .for_each(|(power, unit)| self.orderable[power.index()].push(unit.province()));
            }
            PhaseKind::Adjustment => {
                for power in position.powers_to_order().iter() {
                    let orderable = &mut self.orderable[power.index()];
                    if position.surplus(power) > 0 {
                        orderable.extend(build_sites(&self.variant, position, power));
                    } else {
                        orderable.extend(position.units_of(power).map(Unit::province));
                    }
                }
            }
        }
    }
}

/// The legal orders of one position, by the province of the unit or build site.
///
/// An order is here exactly if validation would accept it, alone, and hand it back unchanged.
#[derive(Clone, Copy, Debug)]
pub struct LegalOrders<'a> {
    menu: &'a Menu,
    position: &'a Position,
}

impl<'a> LegalOrders<'a> {
    /// Where a power has a unit to order, or may build.
    #[inline]
    pub fn provinces(self, power: Power) -> &'a [Province] {
        &self.menu.orderable[power.index()]
    }

    /// The orders for a province. A build site's include [`Order::Waive`].
    pub fn list(self, province: Province) -> Vec<Order> {
        let mut orders = Vec::new();
        self.list_into(province, &mut orders);
        orders
    }

    /// Adds the orders for a province to a list of yours.
    pub fn list_into(self, province: Province, orders: &mut Vec<Order>) {
        self.for_each(province, |order| orders.push(order));
    }

    /// How many orders there are for a province.
    pub fn count(self, province: Province) -> usize {
        let mut count = 0;
        self.for_each(province, |_| count += 1);
        count
    }

    /// One of the orders for a province, each equally likely; `None` if it has none.
    #[inline]
    pub fn pick(self, province: Province, rng: &mut Rng) -> Option<Order> {
        if self.position.phase().kind() == PhaseKind::Movement {
            return Some(self.candidates(province)?.pick(rng));
        }
        let (mut seen, mut picked) = (0, None);
        self.for_each(province, |order| {
            seen += 1;
            if rng.below(seen) == 0 {
                picked = Some(order);
            }
        });
        picked
    }

    #[inline]
    fn for_each(self, province: Province, mut visit: impl FnMut(Order)) {
        let (map, position) = (self.menu.variant.map(), self.position);
        match position.phase().kind() {
            PhaseKind::Movement => {
                self.candidates(province).into_iter().for_each(|unit| unit.for_each(&mut visit))
            }
            PhaseKind::Retreat => {
                if let Some((_, unit)) = position.dislodged_from(province) {
                    position.retreats(map, unit).for_each(|to| visit(Order::Retreat { unit, to }));
                    visit(Order::Disband { unit });
                }
            }
            PhaseKind::Adjustment => {
                match (position.occupant(province), position.owner(province)) {
                    (Some((power, unit)), _) if self.provinces(power).contains(&province) => {
                        visit(Order::Disband { unit })
                    }
                    (None, Some(power)) if self.provinces(power).contains(&province) => {
                        map.possible_units(province).for_each(|unit| visit(Order::Build { unit }));
                        visit(Order::Waive);
                    }
                    _ => {}
                }
            }
        }
    }

    #[inline]
    fn candidates(self, province: Province) -> Option<Candidates<'a>> {
        let (_, unit) = self.position.occupant(province)?;
        Some(Candidates {
            board: Board::new(&self.menu.variant, self.position),
            survey: &self.menu.survey,
            unit,
        })
    }
}

impl Choices for Variant {
    type Menu = Menu;

    fn menu(&self) -> Menu {
        Menu::new(self)
    }

    fn list_orders(&self, position: &Position, power: Power, menu: &mut Menu) -> Vec<Order> {
        let (legal, mut orders) = (menu.of(position), Vec::new());
        legal.provinces(power).iter().for_each(|&province| legal.list_into(province, &mut orders));
        // Each build site offers the same waiver.
        orders.sort_unstable();
        orders.dedup();
        orders
    }

    fn sample_orders(
        &self,
        position: &Position,
        powers: Seats,
        menu: &mut Menu,
        rng: &mut Rng,
        orders: &mut Orders,
    ) {
        menu.sample(position, powers, rng, orders);
    }

    fn sample_chance(&self, _: &Position, _: &mut Rng) -> Option<Self::Chance> {
        None
    }
}
