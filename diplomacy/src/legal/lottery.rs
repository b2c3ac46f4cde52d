//! A random legal order of a unit in a movement phase, without listing them.
//!
//! A unit has a ticket for each order that it could have on some board. Tickets are drawn until one
//! is good on this board, which is uniform, and takes one look-up for most.

use std::ops::Range;

use boardjudge_kernel::Rng;

use super::listing::voyage;
use super::waterways::Waterways;
use crate::board::Post;
use crate::rules::Board;
use crate::{Location, Map, Order, Province, Terrain, Unit};

/// Tickets grow with the square of a province's neighbours. A map that needs more has its orders listed.
const MOST_TICKETS: usize = 1 << 20;

/// It is good if the unit in `province` has one of these posts.
#[derive(Clone, Copy, Debug)]
struct Ticket {
    province: u32,
    posts: u32,
}

#[derive(Clone, Debug, Default)]
struct Book {
    tickets: Range<u32>,
    /// The provinces in reach at which an army could land.
    shores: Range<u32>,
}

#[derive(Debug)]
pub(crate) struct Lottery {
    /// By [`Unit::index`].
    books: Vec<Book>,
    tickets: Vec<Ticket>,
    /// For each ticket, its order if that unit is an army, and if it is a fleet.
    orders: Vec<[Order; 2]>,
    shores: Vec<Province>,
}

impl Lottery {
    pub fn new(map: &Map) -> Option<Lottery> {
        let books = vec![Book::default(); Unit::index_limit(map.len())];
        let mut lottery =
            Lottery { books, tickets: Vec::new(), orders: Vec::new(), shores: Vec::new() };
        for unit in map.provinces().flat_map(|province| map.possible_units(province)) {
            lottery.add_book(map, unit);
            if lottery.tickets.len() > MOST_TICKETS {
                return None;
            }
        }
        Some(lottery)
    }

    fn add_book(&mut self, map: &Map, unit: Unit) {
        let (first_ticket, first_shore) = (self.tickets.len() as u32, self.shores.len() as u32);
        self.add(unit, Order::Hold { unit }, false);
        map.destinations(unit)
            .iter()
            .for_each(|&to| self.add(unit, Order::Move { unit, to, via_convoy: false }, false));
        for &target in map.provinces_in_reach(unit) {
            for (index, supported) in map.possible_units(target).enumerate() {
                self.add(supported, Order::SupportHold { unit, supported }, index > 0);
            }
            let sources =
                map.approaches(target).iter().filter(|&&source| source != unit.province());
            for (&source, to) in sources.flat_map(|source| {
                map.coasts(target).chain([Location::from(target)]).map(move |to| (source, to))
            }) {
                // A support without the coast is good for either (4.B.4).
                let can_go = |&other: &Unit| {
                    map.reach(other, target).includes(to)
                        || (!to.is_coast() && map.reach(other, target).any())
                };
                for (index, supported) in map.possible_units(source).filter(can_go).enumerate() {
                    self.add(supported, Order::SupportMove { unit, supported, to }, index > 0);
                }
            }
            self.shores.extend(
                matches!(map.terrain(target), Terrain::Coastal | Terrain::Port).then_some(target),
            );
        }
        self.books[unit.index()] = Book {
            tickets: first_ticket..self.tickets.len() as u32,
            shores: first_shore..self.shores.len() as u32,
        };
    }

    /// An order that needs `other` on the board. A fleet's shares the ticket of the army's before it.
    fn add(&mut self, other: Unit, order: Order, may_share: bool) {
        let (province, posts) = (other.province().index() as u32, 1 << other.post().0);
        match (self.tickets.last_mut(), self.orders.last_mut()) {
            (Some(last), Some([_, if_fleet])) if may_share && last.posts == 1 << Post::ANY => {
                (last.posts, *if_fleet) = (last.posts | posts, order)
            }
            _ => {
                self.tickets.push(Ticket { province, posts });
                self.orders.push([order; 2]);
            }
        }
    }

    #[inline(always)]
    pub(super) fn draw(
        &self,
        board: Board,
        waterways: &Waterways,
        unit: Unit,
        rng: &mut Rng,
    ) -> Order {
        let (book, posts) = (&self.books[unit.index()], board.position.posts().0);
        let (tickets, waterway) = (
            &self.tickets[book.tickets.start as usize..book.tickets.end as usize],
            waterways.of(unit),
        );
        // The tickets for orders that need a convoy depend on the board.
        let supports = (book.shores.end - book.shores.start) as usize * waterways.most_voyages;
        let convoys = (waterway.armies.end - waterway.armies.start)
            * (waterway.shores.end - waterway.shores.start);
        let count = tickets.len() + supports + waterways.landings.len(unit.province()) + convoys;
        loop {
            let number = rng.below(count);
            if let Some(ticket) = tickets.get(number) {
                let post = posts[ticket.province as usize];
                if ticket.posts >> (post % 32) & 1 != 0 {
                    return self.orders[book.tickets.start as usize + number]
                        [usize::from(post & Post::FLEET != 0)];
                }
            } else if let Some(order) =
                self.by_sea(board, waterways, unit, supports, number - tickets.len())
            {
                return order;
            }
        }
    }

    /// The supports of voyages come first, and then an army's own voyages or a fleet's convoys.
    #[inline(never)]
    fn by_sea(
        &self,
        board: Board,
        waterways: &Waterways,
        unit: Unit,
        supports: usize,
        number: usize,
    ) -> Option<Order> {
        let Some(number) = number.checked_sub(supports) else {
            let shore = self.shores
                [self.books[unit.index()].shores.start as usize + number / waterways.most_voyages];
            let claim = *waterways.voyages[shore].get(number % waterways.most_voyages)?;
            return waterways.allows(board, unit, claim).then(|| claim.supported_by(unit));
        };
        if let Some(&to) = waterways.landings[unit.province()].get(number) {
            return Some(voyage(unit, to));
        }
        let waterway = waterways.of(unit);
        let (army, shore) = (
            waterway.armies.start + number / waterway.shores.len(),
            waterway.shores.start + number % waterway.shores.len(),
        );
        waterways.convoy(board, unit, waterways.places[army], waterways.places[shore])
    }
}
