//! Legal orders: listing, counting and picking them.

mod fog;
mod listing;
mod needed_fleets;
mod sampler;
mod waterways;

use boardjudge_kernel::{Rng, Seats};

pub(crate) use self::fog::Possibilities;
use self::listing::Listing;
use self::sampler::OrderSampler;
use self::waterways::Waterways;
use crate::rules::fog::as_seen;
use crate::rules::{Board, check, transforms};
use crate::variant::build_sites;
use crate::{Order, Orders, PhaseKind, Position, Power, Province, Unit, Variant};

/// Working memory for finding legal orders. Once it is warm, sampling and listing into a list of
/// yours allocate nothing.
///
/// ```
/// use boardjudge_diplomacy::{OrderGenerator, Rng, Variant};
///
/// let variant = Variant::classical();
/// let mut generator = OrderGenerator::new(&variant);
/// let legal = generator.of(variant.start());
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
    /// If `is_current`, the position for which `waterways` and `orderable` were last filled. Powers
    /// often ask about the same position in turn.
    seen: Position,
    is_current: bool,
    /// Whether the variant neither restricts the usual orders nor adds to them.
    is_plain: bool,
}

impl OrderGenerator {
    /// A generator for the positions of this variant.
    pub fn new(variant: &Variant) -> OrderGenerator {
        let map = variant.map();
        OrderGenerator {
            variant: variant.clone(),
            waterways: Box::new(Waterways::new(map)),
            listing: Box::new(Listing::new(map)),
            orderable: variant.powers().map(|_| Vec::with_capacity(map.len())).collect(),
            seen: variant.start().clone(),
            is_current: false,
            is_plain: !variant.has_restrictions()
                && !variant.has_transforms()
                && !variant.has_fog(),
        }
    }

    /// The legal orders of a position.
    pub fn of<'a>(&'a mut self, position: &'a Position) -> LegalOrders<'a> {
        self.find_orderable(position, position.powers_to_order());
        if position.phase().kind() == PhaseKind::Movement {
            let board = Board::new(&self.variant, position);
            self.listing.update(board, &self.waterways, &self.orderable);
        }
        LegalOrders { generator: self, position }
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
        let powers = powers & position.powers_to_order();
        let kind = position.phase().kind();
        if kind == PhaseKind::Movement && self.is_plain && self.variant.candidate_table().is_some()
        {
            return self.sample_movement(position, powers, rng, orders);
        } else if kind == PhaseKind::Movement {
            self.of(position);
        } else {
            self.find_orderable(position, powers);
        }
        for power in powers.iter() {
            if kind == PhaseKind::Adjustment {
                let provinces = &mut self.orderable[power.index()];
                let count =
                    self.variant.surplus(position, power).unsigned_abs().min(provinces.len());
                for index in 0..count {
                    let left = provinces.len() - index;
                    provinces.swap(index, index + rng.below(left));
                }
                provinces.truncate(count);
            }
            let legal = LegalOrders { generator: self, position };
            let provinces = legal.provinces(power).iter();
            orders.submit(power, provinces.filter_map(|&province| legal.pick(province, rng)));
        }
    }

    /// The fast path of [`sample`](Self::sample), for a movement phase of a plain variant.
    fn sample_movement(
        &mut self,
        position: &Position,
        powers: Seats,
        rng: &mut Rng,
        orders: &mut Orders,
    ) {
        if !(self.is_current && self.seen == *position) {
            self.find_orderable(position, powers);
            self.seen.clone_from(position);
            self.is_current = true;
        }
        let Some(sampler) = self.sampler(position) else { return };
        // A local copy of the random generator can stay in registers.
        let mut local_rng = rng.clone();
        for power in powers.iter() {
            let draw =
                |&province: &Province| sampler.draw(position.unit_in(province), &mut local_rng);
            orders.submit(power, self.orderable[power.index()].iter().map(draw));
        }
        *rng = local_rng;
    }

    #[inline]
    fn sampler<'a>(&'a self, position: &'a Position) -> Option<OrderSampler<'a>> {
        let table = self.variant.candidate_table()?;
        let board = Board::new(&self.variant, position);
        Some(OrderSampler { table, board, waterways: &self.waterways })
    }

    /// Fills `orderable`, and in a movement phase `waterways`. Only in an adjustment phase is the
    /// work limited to `powers`.
    fn find_orderable(&mut self, position: &Position, powers: Seats) {
        self.is_current = false;
        for provinces in &mut self.orderable {
            provinces.clear();
        }
        match position.phase().kind() {
            PhaseKind::Movement => {
                for (power, unit) in position.units() {
                    self.orderable[power.index()].push(unit.province());
                }
                self.waterways.update(Board::new(&self.variant, position));
            }
            PhaseKind::Retreat => {
                for (power, unit) in position.dislodged() {
                    self.orderable[power.index()].push(unit.province());
                }
            }
            PhaseKind::Adjustment => {
                for power in powers.iter() {
                    let orderable = &mut self.orderable[power.index()];
                    if self.variant.surplus(position, power) > 0 {
                        orderable.extend(build_sites(&self.variant, position, power));
                    } else {
                        let is_removable = |&unit: &Unit| {
                            self.variant.allows(position, power, Order::Disband { unit })
                        };
                        orderable.extend(
                            position.units_of(power).filter(is_removable).map(Unit::province),
                        );
                    }
                }
            }
        }
    }
}

/// The legal orders of one position, by the province of the unit or build site.
///
/// An order is here exactly if validation would accept it, alone, and hand it back unchanged. Under
/// [fog](Variant::has_fog), a power's orders follow from what it sees. Those that it can see to be void
/// are legal and not listed, and a support for an unseen unit is listed for one kind of unit only.
#[derive(Clone, Copy, Debug)]
pub struct LegalOrders<'a> {
    generator: &'a OrderGenerator,
    position: &'a Position,
}

impl<'a> LegalOrders<'a> {
    /// Where a power has a unit to order, or may build.
    #[inline]
    pub fn provinces(self, power: Power) -> &'a [Province] {
        if self.generator.variant.players().contains(power) {
            &self.generator.orderable[power.index()]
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
        let OrderGenerator { variant, waterways, listing, .. } = self.generator;
        let position = self.position;
        let Some(power) = self.orderer(province) else { return };
        if position.phase().kind() != PhaseKind::Movement {
            return self.visit_retreats_or_adjustments(power, province, |order| orders.push(order));
        }
        let first = orders.len();
        if let Some((_, unit)) = position.occupant(province) {
            listing.list(Board::new(variant, position), waterways, unit, orders);
        }
        if !self.generator.is_plain {
            self.apply_special_rules(power, province, orders, first);
        }
    }

    /// Drops the forbidden orders among those from `first` on, and adds the unit's transforms.
    /// Under fog it makes the list afresh.
    #[cold]
    fn apply_special_rules(
        self,
        power: Power,
        province: Province,
        orders: &mut Vec<Order>,
        first: usize,
    ) {
        let variant = &self.generator.variant;
        if variant.has_fog() {
            orders.truncate(first);
            if let Some((_, unit)) = self.position.occupant(province) {
                let seen = as_seen(variant, self.position, Some(power));
                Possibilities::new(variant, &seen, power).list(unit, orders);
            }
            return;
        }
        let is_forbidden = |order: &mut Order| !variant.allows(self.position, power, *order);
        for _ in orders.extract_if(first.., is_forbidden) {}
        if let Some((_, unit)) = self.position.occupant(province) {
            orders.extend(transforms(variant, self.position, power, unit));
        }
    }

    /// The player whose unit or centre is in a province.
    #[inline]
    fn orderer(self, province: Province) -> Option<Power> {
        let position = self.position;
        let power = if position.has_dislodged()
            && let Some((power, _)) = position.dislodged_from(province)
        {
            power
        } else {
            position
                .occupier(province)
                .or_else(|| self.generator.variant.builder_in(position, province))?
        };
        self.generator.variant.players().contains(power).then_some(power)
    }

    /// Calls `visit` with each order for a province in a retreat or an adjustment phase.
    #[inline(never)]
    fn visit_retreats_or_adjustments(
        self,
        power: Power,
        province: Province,
        mut visit: impl FnMut(Order),
    ) {
        if !self.provinces(power).contains(&province) {
            return;
        }
        let variant = &self.generator.variant;
        let position = self.position;
        let mut offer = |order| {
            let is_allowed = if variant.has_fog() {
                check(variant, position, power, order).is_ok()
            } else {
                variant.allows(position, power, order)
            };
            if is_allowed {
                visit(order);
            }
        };
        if let Some((_, unit)) = position.dislodged_from(province) {
            for to in position.retreats(variant.map(), unit) {
                offer(Order::Retreat { unit, to });
            }
            offer(Order::Disband { unit });
        } else if let Some((_, unit)) = position.occupant(province) {
            offer(Order::Disband { unit });
        } else {
            for unit in variant.map().possible_units(province) {
                offer(Order::Build { unit });
            }
            offer(Order::Waive);
        }
    }

    /// How many orders there are for a province.
    pub fn count(self, province: Province) -> usize {
        self.list(province).len()
    }

    /// One of the orders for a province, each equally likely; `None` if it has none.
    pub fn pick(self, province: Province, rng: &mut Rng) -> Option<Order> {
        let position = self.position;
        let power = self.orderer(province)?;
        if position.phase().kind() != PhaseKind::Movement {
            // Reservoir sampling, which needs no list.
            let mut seen = 0;
            let mut picked = None;
            self.visit_retreats_or_adjustments(power, province, |order| {
                seen += 1;
                if seen == 1 || rng.below(seen) == 0 {
                    picked = Some(order);
                }
            });
            return picked;
        }
        let (_, unit) = position.occupant(province)?;
        let has_fog = self.generator.variant.has_fog();
        let Some(sampler) = self.generator.sampler(position).filter(|_| !has_fog) else {
            return rng.pick(self.list(province).into_iter());
        };
        if self.generator.is_plain {
            return Some(sampler.draw(unit, rng));
        }
        let variant = &self.generator.variant;
        let transforms = transforms(variant, position, power, unit);
        let count = transforms.clone().count();
        loop {
            let order = sampler.draw_with(unit, count, |index| transforms.clone().nth(index), rng);
            if variant.allows(position, power, order) {
                return Some(order);
            }
        }
    }
}
