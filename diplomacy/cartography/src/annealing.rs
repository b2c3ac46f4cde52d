//! Simulated annealing of the boundaries. One cell at a time passes to a neighbour, if that makes
//! for short boundaries, long enough borders and no contact between strangers. A false contact
//! shrinks away, and the missing border usually appears in its place.

use boardjudge_kernel::Rng;

use crate::growth::Owner;
use crate::raster::{RING, SIDES, Step, disc};
use crate::regions::{LEAST_CONTACT, Regions};

/// The costs of two near cells that have different owners.
const BOUNDARY: f32 = 0.1;
const BOUNDARY_ON_FRONTIER: f32 = 0.04;
const BETWEEN_STRANGERS: f32 = 0.3;
/// Strangers also repel each other at these steps, so that what parts them is not a mere thread.
const FAR: [Step; 12] = [
    (5, 0),
    (4, 3),
    (3, 4),
    (0, 5),
    (-3, 4),
    (-4, 3),
    (-5, 0),
    (-4, -3),
    (-3, -4),
    (0, -5),
    (3, -4),
    (4, -3),
];
const BETWEEN_FAR_STRANGERS: f32 = 0.12;
/// The cost of a cell of water for land, or of land for a sea.
const WRONG_GROUND: f32 = 2.2;
/// The cost of making a cell impassable.
const WASTE: f32 = 0.5;
/// A border of fewer cells tries to grow.
const GOOD_CONTACT: u32 = 8;
/// A province of fewer cells tries to grow.
const GOOD_AREA: f32 = 440.0;

pub(crate) fn anneal(regions: &mut Regions, sweeps: u32, is_first: bool, rng: &mut Rng) {
    let frame = regions.frame;
    let near = &disc(3)[1..];
    let hottest = if is_first { 0.55 } else { 0.35 };
    let mut boundary = Vec::new();
    for sweep in 0..sweeps {
        let temperature = 0.02 + hottest * (1.0 - sweep as f32 / (0.9 * sweeps as f32)).max(0.0);
        if sweep % 3 == 0 {
            let owners = &regions.owners;
            let is_edge =
                |&cell: &usize| frame.sides(cell).any(|side| owners[side] != owners[cell]);
            boundary = frame.cells().filter(is_edge).collect();
        }
        // Cells are visited in order, which suits the processor's cache, there and back.
        for &cell in boundary.iter().chain(boundary.iter().rev()) {
            let Some(side) = frame.around(cell)(SIDES[rng.below(4)]) else { continue };
            let taker = regions.owners[side];
            let is_wet = &regions.ground.is_wet;
            if taker == regions.owners[cell]
                || (taker == regions.nobody && is_wet[cell] != is_wet[side])
                || regions.is_heart(cell)
                || splits_its_owner(regions, cell)
            {
                continue;
            }
            let cost = ground_cost(regions, cell, taker)
                + contact_cost(regions, cell, taker)
                + boundary_cost(regions, cell, taker, near);
            if cost <= 0.0
                || (rng.below(1 << 20) as f32) < (-cost / temperature).exp() * (1 << 20) as f32
            {
                regions.set(cell, taker);
            }
        }
    }
}

/// Whether the cell joins parts of its owner that are not otherwise joined close by.
fn splits_its_owner(regions: &Regions, cell: usize) -> bool {
    let owner = regions.owners[cell];
    let is_own = RING
        .map(regions.frame.around(cell))
        .map(|near| near.is_some_and(|it| regions.owners[it] == owner));
    let ends_a_part = |&way: &usize| is_own[way] && !(is_own[way + 1] && is_own[(way + 2) % 8]);
    [0, 2, 4, 6].iter().filter(|way| ends_a_part(way)).count() > 1
}

/// The change in what the cell itself costs, and in its owners' want of room.
fn ground_cost(regions: &Regions, cell: usize, taker: Owner) -> f32 {
    let (first_owner, hold) = regions.first_owners[cell];
    let cost = |owner: Owner| {
        let want = 2.2 * (1.0 - regions.areas[usize::from(owner)] as f32 / GOOD_AREA).max(0.0);
        if owner == first_owner {
            -want
        } else if owner == regions.nobody {
            hold + WASTE
        } else if regions.is_unfit(cell, owner) {
            hold + WRONG_GROUND
        } else {
            hold - want
        }
    };
    cost(taker) - cost(regions.owners[cell])
}

/// The change in the cost of short borders and false contacts.
fn contact_cost(regions: &Regions, cell: usize, taker: Owner) -> f32 {
    let loser = regions.owners[cell];
    let mut changes = [([loser; 2], 0); 8];
    let mut count = 0;
    for side in regions.frame.sides(cell) {
        let other = regions.owners[side];
        for (owner, change) in [(loser, -1), (taker, 1)] {
            let pair = [owner.min(other), owner.max(other)];
            let index =
                changes[..count].iter().position(|&(known, _)| known == pair).unwrap_or(count);
            count = count.max(index + 1);
            changes[index] = (pair, changes[index].1 + change);
        }
    }
    let mut sum = 0.0;
    for &([one, other], change) in &changes[..count] {
        let cost = |length: u32| {
            if regions.are_strangers(one, other) {
                if length > 0 { 6.0 } else { 0.0 }
            } else if regions.have_border(one, other) {
                let unseen = LEAST_CONTACT.saturating_sub(length) as f32;
                25.0 * unseen + 0.22 * (GOOD_CONTACT.saturating_sub(length) as f32).powi(2)
            } else {
                0.0
            }
        };
        let length = regions.contact(one, other);
        sum += cost(length.saturating_add_signed(change)) - cost(length);
    }
    sum
}

/// The change in the cost of boundaries. A coast is free, and one of today's frontiers is cheap.
fn boundary_cost(regions: &Regions, cell: usize, taker: Owner, near: &[Step]) -> f32 {
    let ground = regions.ground;
    let loser = regions.owners[cell];
    let is_wet = ground.is_wet[cell];
    let mut sum = 0.0;
    for other_cell in regions.frame.near(cell, near) {
        let other = regions.owners[other_cell];
        let plain = if ground.is_wet[other_cell] != is_wet {
            0.0
        } else if !is_wet && ground.zones[other_cell] != ground.zones[cell] {
            BOUNDARY_ON_FRONTIER
        } else {
            BOUNDARY
        };
        let cost = |owner| {
            if regions.are_strangers(owner, other) {
                BETWEEN_STRANGERS
            } else if owner == other {
                0.0
            } else {
                plain
            }
        };
        sum += cost(taker) - cost(loser);
    }
    for other_cell in regions.frame.near(cell, &FAR) {
        let repels = |owner| f32::from(regions.are_strangers(owner, regions.owners[other_cell]));
        sum += BETWEEN_FAR_STRANGERS * (repels(taker) - repels(loser));
    }
    sum
}
