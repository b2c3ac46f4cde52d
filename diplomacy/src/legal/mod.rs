//! Legal orders: listing, counting and picking them.

mod listing;
mod lottery;
mod routes;
mod waterways;

use boardjudge_kernel::{Rng, Seats};

use self::listing::Listing;
pub(crate) use self::lottery::Lottery;
use self::waterways::Waterways;
use crate::rules::{Board, build_sites};
use crate::{Order, Orders, PhaseKind, Position, Power, Province, Unit, Variant};

/// Working memory for finding legal orders. Once it is warm, sampling and listing into a list of
/// yours allocate nothing.
///
/// ```
/// use boardjudge_diplomacy::{OrderGenerator, Rng, Variant};
///
/// let variant = Variant::classical();
/// let mut menu = OrderGenerator::new(&variant);
/// let legal = menu.of(variant.start());
/// let paris = variant.map().province("Paris").unwrap();
///
/// assert_eq!(legal.count(paris), 11);
/// let order = legal.pick(paris, &mut Rng::seeded(7)).unwrap();
/// assert!(legal.list(paris).contains(&order));
/// ```
#[derive(Debug)]
pub struct OrderGenerator {
    variant: Variant,
    waterways: Box<Waterways>,
    listing: Box<Listing>,
    /// By power: the provinces for which it can give an order.
    orderable: Vec<Vec<Province>>,
    /// The position of the last look, if `is_current`. Powers often ask about one in turn.
    seen: Position,
    is_current: bool,
}

impl OrderGenerator {
    /// A menu for the positions of this variant.
    pub fn new(variant: &Variant) -> OrderGenerator {
        let map = variant.map();
        OrderGenerator {
            variant: variant.clone(),
            waterways: Box::new(Waterways::new(map)),
            listing: Box::new(Listing::new(map)),
            orderable: variant.powers().map(|_| Vec::with_capacity(map.len())).collect(),
            seen: variant.start().clone(),
            is_current: false,
        }
    }

    /// The legal orders of a position.
    pub fn of<'a>(&'a mut self, position: &'a Position) -> LegalOrders<'a> {
        self.look_at(position, position.powers_to_order());
        if position.phase().kind() == PhaseKind::Movement {
            self.listing.survey(
                Board::new(&self.variant, position),
                &self.waterways,
                self.orderable.iter().flatten().copied(),
            );
        }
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
        let (powers, kind) = (powers & position.powers_to_order(), position.phase().kind());
        if kind == PhaseKind::Movement
            && !self.variant.has_restrictions()
            && self.variant.lottery().is_some()
        {
            return self.draw_lots(position, powers, rng, orders);
        } else if kind == PhaseKind::Movement {
            self.of(position);
        } else {
            self.look_at(position, powers);
        }
        for power in powers.iter() {
            if kind == PhaseKind::Adjustment {
                let provinces = &mut self.orderable[power.index()];
                let count = position.surplus(power).unsigned_abs().min(provinces.len());
                for index in 0..count {
                    let left = provinces.len() - index;
                    provinces.swap(index, index + rng.below(left));
                }
                provinces.truncate(count);
            }
            let legal = LegalOrders { menu: self, position };
            orders.submit(
                power,
                legal.provinces(power).iter().filter_map(|&province| legal.pick(province, rng)),
            );
        }
    }

    fn draw_lots(
        &mut self,
        position: &Position,
        powers: Seats,
        rng: &mut Rng,
        orders: &mut Orders,
    ) {
        if !(self.is_current && self.seen == *position) {
            self.look_at(position, powers);
            self.seen.clone_from(position);
            self.is_current = true;
        }
        let (Some(lottery), board) = (self.variant.lottery(), Board::new(&self.variant, position))
        else {
            return;
        };
        // A generator of its own can stay in registers.
        let mut own = rng.clone();
        for power in powers.iter() {
            let draw = |&province: &Province| {
                lottery.draw(board, &self.waterways, position.unit_in(province), &mut own)
            };
            orders.submit(power, self.orderable[power.index()].iter().map(draw));
        }
        *rng = own;
    }

    /// In a movement phase it looks at all powers.
    fn look_at(&mut self, position: &Position, powers: Seats) {
        self.is_current = false;
        self.orderable.iter_mut().for_each(Vec::clear);
        let mut add =
            |(power, unit): (Power, Unit)| self.orderable[power.index()].push(unit.province());
        match position.phase().kind() {
            PhaseKind::Movement => {
                position.units().for_each(&mut add);
                self.waterways.chart(Board::new(&self.variant, position));
            }
            PhaseKind::Retreat => position.dislodged().for_each(add),
            PhaseKind::Adjustment => {
                for power in powers.iter() {
                    let orderable = &mut self.orderable[power.index()];
                    if position.surplus(power) > 0 {
                        build_sites(&self.variant, position, power)
                            .for_each(|site| orderable.push(site));
                    } else {
                        position.units_of(power).for_each(|unit| orderable.push(unit.province()));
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
    menu: &'a OrderGenerator,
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

    /// Adds the orders for a province to a list of yours.
    #[inline]
    pub fn list_into(self, province: Province, orders: &mut Vec<Order>) {
        let (OrderGenerator { variant, waterways, listing, .. }, position) =
            (self.menu, self.position);
        let (Some(power), first) = (self.orderer(province), orders.len()) else { return };
        match position.occupant(province) {
            _ if position.phase().kind() != PhaseKind::Movement => {
                return self.each_adjustment(power, province, |order| orders.push(order));
            }
            Some((_, unit)) => listing.list(Board::new(variant, position), waterways, unit, orders),
            None => {}
        }
        if variant.has_restrictions() {
            self.drop_forbidden(power, orders, first);
        }
    }

    #[cold]
    fn drop_forbidden(self, power: Power, orders: &mut Vec<Order>, first: usize) {
        orders
            .extract_if(first.., |order| !self.menu.variant.allows(self.position, power, *order))
            .for_each(drop);
    }

    /// The player whose unit or centre is in a province.
    #[inline]
    fn orderer(self, province: Province) -> Option<Power> {
        let position = self.position;
        let dislodged =
            position.has_dislodged().then(|| position.dislodged_from(province)).flatten();
        dislodged
            .map(|(power, _)| power)
            .or_else(|| position.occupier(province))
            .or_else(|| position.owner(province))
            .filter(|&power| self.menu.variant.players().contains(power))
    }

    /// The orders for a province in a retreat or an adjustment phase.
    #[inline(never)]
    fn each_adjustment(self, power: Power, province: Province, mut visit: impl FnMut(Order)) {
        let (variant, map, position) = (&self.menu.variant, self.menu.variant.map(), self.position);
        let mut offer = |order| {
            if variant.allows(position, power, order) {
                visit(order);
            }
        };
        match (position.dislodged_from(province), position.occupant(province)) {
            _ if !self.provinces(power).contains(&province) => {}
            (Some((_, unit)), _) => {
                position.retreats(map, unit).for_each(|to| offer(Order::Retreat { unit, to }));
                offer(Order::Disband { unit });
            }
            (None, Some((_, unit))) => offer(Order::Disband { unit }),
            (None, None) => {
                map.possible_units(province).for_each(|unit| offer(Order::Build { unit }));
                offer(Order::Waive);
            }
        }
    }

    /// How many orders there are for a province.
    pub fn count(self, province: Province) -> usize {
        self.list(province).len()
    }

    /// One of the orders for a province, each equally likely; `None` if it has none.
    pub fn pick(self, province: Province, rng: &mut Rng) -> Option<Order> {
        let (OrderGenerator { variant, waterways, .. }, position, power) =
            (self.menu, self.position, self.orderer(province)?);
        if position.phase().kind() != PhaseKind::Movement {
            let (mut seen, mut picked) = (0, None);
            self.each_adjustment(power, province, |order| {
                seen += 1;
                picked = Some(order).filter(|_| seen == 1 || rng.below(seen) == 0).or(picked);
            });
            return picked;
        }
        let (Some(lottery), (_, unit)) = (variant.lottery(), position.occupant(province)?) else {
            return rng.pick(self.list(province).into_iter());
        };
        std::iter::repeat_with(|| lottery.draw(Board::new(variant, position), waterways, unit, rng))
            .find(|&order| variant.allows(position, power, order))
    }
}
