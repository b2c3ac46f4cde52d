//! Legal orders: listing, counting and picking them.

mod movement;
mod survey;

use boardjudge_kernel::{Choices, Rng, Seats};

use self::movement::Candidates;
use self::survey::Survey;
use crate::board::ByProvince;
use crate::rules::{Board, build_sites};
use crate::{Order, Orders, PhaseKind, Position, Power, Province, Unit, UnitKind, Variant};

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
    unit_in: ByProvince<Unit>,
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
            unit_in: map.provinces().map(|province| Unit::new(UnitKind::Army, province)).collect(),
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
        if position.is_idle() {
            return;
        }
        self.look_at(position);
        for power in position.powers_to_order().iter().filter(|&power| powers.contains(power)) {
            let provinces = &mut self.orderable[power.index()];
            if position.phase().kind() == PhaseKind::Movement && !self.variant.has_restrictions() {
                let candidates =
                    Candidates { board: Board::new(&self.variant, position), survey: &self.survey };
                orders.submit(
                    power,
                    provinces.iter().map(|&province| candidates.pick(self.unit_in[province], rng)),
                );
                continue;
            }
            if position.phase().kind() == PhaseKind::Adjustment {
                rng.shuffle(provinces);
                provinces.truncate(position.surplus(power).unsigned_abs());
            }
            let legal = LegalOrders { menu: self, position };
            orders.submit(
                power,
                legal.provinces(power).iter().filter_map(|&province| legal.pick(province, rng)),
            );
        }
    }

    fn look_at(&mut self, position: &Position) {
        self.orderable.iter_mut().for_each(Vec::clear);
        match position.phase().kind() {
            PhaseKind::Movement => {
                self.units.clear();
                position.units().for_each(|(power, unit)| {
                    self.units.push(unit);
                    self.unit_in[unit.province()] = unit;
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
        if self.menu.variant.players().contains(power) {
            &self.menu.orderable[power.index()]
        } else {
            &[]
        }
    }

    /// The orders for a province. A build site's include [`Order::Waive`].
    pub fn list(self, province: Province) -> Vec<Order> {
        let mut orders = Vec::new();
        self.list_into(province, &mut orders);
        orders
    }

    /// Adds the orders for a province to a collection of yours.
    pub fn list_into(self, province: Province, orders: &mut impl Extend<Order>) {
        let Some(power) = self.orderer(province) else { return };
        let variant = &self.menu.variant;
        if variant.has_restrictions() {
            let mut allowed = Visitor(|order| {
                orders.extend(
                    Some(order).filter(|&order| variant.allows(self.position, power, order)),
                )
            });
            self.list_unrestricted(province, &mut allowed);
        } else {
            self.list_unrestricted(province, orders);
        }
    }

    /// The player whose unit or centre is in a province.
    fn orderer(self, province: Province) -> Option<Power> {
        let position = self.position;
        let unit = position.dislodged_from(province).or(position.occupant(province));
        unit.map(|(power, _)| power)
            .or(position.owner(province))
            .filter(|&power| self.menu.variant.players().contains(power))
    }

    fn list_unrestricted(self, province: Province, orders: &mut impl Extend<Order>) {
        let (map, position) = (self.menu.variant.map(), self.position);
        let may_order = |power| self.provinces(power).contains(&province);
        match (position.phase().kind(), position.occupant(province)) {
            (PhaseKind::Movement, Some((_, unit))) => self.candidates().list(unit, orders),
            (PhaseKind::Retreat, _) => {
                if let Some((_, unit)) = position.dislodged_from(province) {
                    orders
                        .extend(position.retreats(map, unit).map(|to| Order::Retreat { unit, to }));
                    orders.extend([Order::Disband { unit }]);
                }
            }
            (PhaseKind::Adjustment, Some((power, unit))) if may_order(power) => {
                orders.extend([Order::Disband { unit }])
            }
            (PhaseKind::Adjustment, None) if position.owner(province).is_some_and(may_order) => {
                orders.extend(
                    map.possible_units(province)
                        .map(|unit| Order::Build { unit })
                        .chain([Order::Waive]),
                );
            }
            _ => {}
        }
    }

    /// How many orders there are for a province.
    pub fn count(self, province: Province) -> usize {
        let mut count = 0;
        self.list_into(province, &mut Visitor(|_| count += 1));
        count
    }

    /// One of the orders for a province, each equally likely; `None` if it has none.
    pub fn pick(self, province: Province, rng: &mut Rng) -> Option<Order> {
        if self.position.phase().kind() == PhaseKind::Movement {
            let (power, (_, unit)) = (self.orderer(province)?, self.position.occupant(province)?);
            let mut picks = std::iter::repeat_with(|| self.candidates().pick(unit, rng));
            return picks.find(|&order| self.menu.variant.allows(self.position, power, order));
        }
        let (mut seen, mut picked) = (0, None);
        let mut keep_at_even_odds = Visitor(|order| {
            seen += 1;
            picked = Some(order).filter(|_| rng.below(seen) == 0).or(picked);
        });
        self.list_into(province, &mut keep_at_even_odds);
        picked
    }

    fn candidates(self) -> Candidates<'a> {
        Candidates {
            board: Board::new(&self.menu.variant, self.position),
            survey: &self.menu.survey,
        }
    }
}

/// A collection that only looks at what it is given.
struct Visitor<F>(F);

impl<F: FnMut(Order)> Extend<Order> for Visitor<F> {
    fn extend<I: IntoIterator<Item = Order>>(&mut self, orders: I) {
        orders.into_iter().for_each(&mut self.0);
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
