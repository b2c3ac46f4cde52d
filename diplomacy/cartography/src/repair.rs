//! Changes that are too large for annealing to find. Each is tried, and kept if it mends more than it spoils.

use std::collections::{BTreeMap, HashMap};

use crate::growth::Owner;
use crate::raster::{Queue, RING, Raster, disc, path_back};
use crate::regions::{FALSE_CONTACT, LEAST_CONTACT, Regions};

/// A corridor that costs more would deform the map. An ordinary cell of land costs 10.
const DEAREST_CORRIDOR: u32 = 900;
/// How many cells a corridor may run over water for land, or through land for a sea.
const LONGEST_CROSSING: usize = 13;
/// How many cells a change may cut off from a province.
const LARGEST_SCRAP: usize = 260;
/// How many faults of one kind are tried in a round, so that no board takes long.
const MOST_FAULTS: usize = 120;

/// Cells, each with its new owner.
type Change = Vec<(usize, Owner)>;

/// A board with more faults of one kind than provinces is far from flat, and mending would only deform it.
fn worth_mending(regions: &Regions, faults: Vec<[Owner; 2]>) -> Vec<[Owner; 2]> {
    if faults.len() > regions.plan.sites.len() {
        return Vec::new();
    }
    faults.into_iter().take(MOST_FAULTS).collect()
}

/// Joins the provinces whose border is missing. This opens a strait between two seas, or gives the
/// water between two shores to them.
pub(crate) fn cut_corridors(regions: &mut Regions) {
    for ends @ [one, other] in worth_mending(regions, regions.missing_contacts()) {
        if regions.contact(one, other) >= LEAST_CONTACT {
            continue;
        }
        let mut changes = Vec::new();
        for caution in [1, 6] {
            if let Some(path) = corridor(regions, ends, caution) {
                changes.extend(corridor_changes(regions, ends, &path));
            }
        }
        make_best(regions, changes);
    }
}

/// The cheapest cells that lead from one province to the other. `caution` weighs the harm to third provinces.
fn corridor(regions: &Regions, ends @ [from, to]: [Owner; 2], caution: u32) -> Option<Vec<usize>> {
    let frame = regions.frame;
    let owners = &regions.owners;
    let cost = |cell: usize| {
        let owner = owners[cell];
        let is_wrong = ends.iter().all(|&end| regions.is_unfit(cell, end));
        let mut harm = 0;
        for side in frame.near(cell, &RING).map(|near| owners[near]) {
            let is_third = !ends.contains(&side) && !ends.contains(&owner);
            let is_short_border =
                regions.have_border(owner, side) && regions.contact(owner, side) < 30;
            harm += u32::from(is_third && is_short_border);
            harm += u32::from(ends.iter().all(|&end| regions.are_strangers(end, side)));
        }
        let plain = if regions.ground.is_wet[cell] { 5 } else { 8 };
        plain
            + (20.0 * regions.first_owners[cell].1) as u32
            + 35 * u32::from(is_wrong)
            + caution * harm
    };
    // For each cell that has been reached: its distance, and the cell before it.
    let mut reached = HashMap::new();
    let mut queue = Queue::default();
    for cell in frame.cells().filter(|&cell| owners[cell] == from) {
        if frame.sides(cell).any(|side| owners[side] != from) {
            reached.insert(cell, (0, cell));
            queue.push(0, cell);
        }
    }
    while let Some((distance, cell)) = queue.pop() {
        if owners[cell] == to {
            return Some(path_back(&reached, cell));
        }
        for next in frame.sides(cell) {
            if owners[next] != from && !reached.contains_key(&next) && !regions.is_heart(next) {
                let distance = distance + cost(next);
                if distance <= DEAREST_CORRIDOR {
                    reached.insert(next, (distance, cell));
                    queue.push(distance, next);
                }
            }
        }
    }
    None
}

/// Ways to share out a corridor, which runs from the second province to the first. The widest come first.
fn corridor_changes(regions: &Regions, ends: [Owner; 2], path: &[usize]) -> Vec<Change> {
    let mut changes = Vec::new();
    let mut splits = vec![path.len() / 2, 1, path.len() - 1];
    // Between a sea and a shore, the ground decides.
    splits.extend(path.iter().position(|&cell| regions.is_unfit(cell, ends[1])));
    splits.extend(
        path.iter().rposition(|&cell| regions.is_unfit(cell, ends[0])).map(|last| last + 1),
    );
    let taker = |split: usize, index: usize| ends[usize::from(index < split)];
    let crossing = |split: usize| {
        let inner =
            path.iter().enumerate().filter(|&(_, &cell)| !ends.contains(&regions.owners[cell]));
        inner.filter(|&(index, &cell)| regions.is_unfit(cell, taker(split, index))).count()
    };
    splits.retain(|&split| crossing(split) <= LONGEST_CROSSING);
    splits.sort_by_key(|&split| crossing(split));
    splits.dedup();
    for radius in [3, 2, 1] {
        let brush = disc(radius);
        for &split in &splits {
            let mut change = Change::new();
            for &step in &brush {
                for (index, &cell) in path.iter().enumerate() {
                    let taker = taker(split, index);
                    let is_crossing = regions.is_unfit(cell, taker);
                    let is_narrow = step.0.abs().max(step.1.abs()) <= 2;
                    if let Some(near) = regions.frame.around(cell)(step)
                        && !ends.contains(&regions.owners[near])
                        && (!regions.is_unfit(near, taker) || (is_crossing && is_narrow))
                    {
                        change.push((near, taker));
                    }
                }
            }
            changes.push(change);
        }
    }
    changes
}

/// Parts the provinces that touch and have no border: by a neighbour of both, which shuts a strait,
/// or else by impassable ground.
pub(crate) fn part_strangers(regions: &mut Regions) {
    let frame = regions.frame;
    for ends @ [one, other] in worth_mending(regions, regions.false_contacts()) {
        let meets = |&cell: &usize| {
            regions.owners[cell] == one
                && frame.sides(cell).any(|side| regions.owners[side] == other)
        };
        let mut unvisited: Vec<_> = frame.cells().filter(meets).collect();
        while let Some(start) = unvisited.pop() {
            // One unbroken stretch of the contact.
            let mut stretch = vec![start];
            let mut next = 0;
            while let Some(&cell) = stretch.get(next) {
                let ring: Vec<_> = frame.near(cell, &disc(2)).collect();
                stretch.extend(unvisited.extract_if(.., |cell| ring.contains(cell)));
                next += 1;
            }
            let changes = parting_changes(regions, ends, &stretch);
            make_best(regions, changes);
        }
    }
}

fn parting_changes(regions: &Regions, ends: [Owner; 2], stretch: &[usize]) -> Vec<Change> {
    let frame = regions.frame;
    let within = |radius| {
        let brush = disc(radius);
        stretch.iter().flat_map(|&cell| frame.near(cell, &brush)).collect::<Vec<_>>()
    };
    let mut thirds: Vec<_> = within(2).into_iter().map(|cell| regions.owners[cell]).collect();
    thirds.retain(|&third| ends.iter().all(|&end| regions.have_border(end, third)));
    thirds.sort_unstable();
    thirds.dedup();
    let is_shore = regions.is_sea(ends[0]) != regions.is_sea(ends[1]);
    let mut changes = Vec::new();
    for third in thirds.into_iter().chain([regions.nobody]) {
        for radius in [3, 2, 1] {
            let mut cells = within(radius);
            cells.retain(|&cell| ends.contains(&regions.owners[cell]));
            if is_shore {
                let is_wet = regions.is_sea(third);
                cells.retain(|&cell| regions.ground.is_wet[cell] == is_wet);
            }
            let is_crossing = cells.iter().any(|&cell| regions.is_unfit(cell, third));
            // A long strip of water that belongs to nobody would be harder to see than a barrier.
            let is_open_sea =
                third == regions.nobody && ends.iter().all(|&end| regions.is_sea(end));
            if !is_open_sea && (!is_crossing || stretch.len() <= LONGEST_CROSSING) {
                changes.push(cells.into_iter().map(|cell| (cell, third)).collect());
            }
        }
    }
    changes
}

/// Makes the first of the changes that mend most, if any mends more than it spoils.
fn make_best(regions: &mut Regions, changes: Vec<Change>) {
    let mut least = regions.penalty;
    let mut best = None;
    for change in changes {
        let mut before = BTreeMap::new();
        paint(regions, &change, &mut before);
        if regions.penalty < least + FALSE_CONTACT
            && clear_scraps(regions, &mut before)
            && regions.penalty < least
        {
            least = regions.penalty;
            best = Some(change);
        }
        for (cell, owner) in before {
            regions.set(cell, owner);
        }
    }
    if let Some(change) = best {
        let mut before = BTreeMap::new();
        paint(regions, &change, &mut before);
        clear_scraps(regions, &mut before);
        for &cell in before.keys() {
            regions.first_owners[cell] = (regions.owners[cell], 0.2);
        }
    }
}

/// Makes a change, and notes the old owners in `before`.
fn paint(regions: &mut Regions, change: &Change, before: &mut BTreeMap<usize, Owner>) {
    for &(cell, taker) in change {
        if !before.contains_key(&cell) && !regions.is_heart(cell) {
            before.insert(cell, regions.owners[cell]);
            regions.set(cell, taker);
        }
    }
}

/// Gives each scrap that a change has cut off from a province to the taker beside it. Returns whether
/// no province is badly cut.
fn clear_scraps(regions: &mut Regions, before: &mut BTreeMap<usize, Owner>) -> bool {
    let frame = regions.frame;
    // By province that has lost cells: what is left of it beside the change, as pieces, each with the taker there.
    let mut pieces = BTreeMap::<Owner, Vec<(Vec<usize>, Owner)>>::new();
    let mut is_seen = Raster::filled(frame, false);
    for (&cell, &loser) in before.iter().filter(|&(_, &loser)| loser != regions.nobody) {
        for side in frame.sides(cell) {
            let piece = frame.flood(side, |cell| {
                regions.owners[cell] == loser && !std::mem::replace(&mut is_seen[cell], true)
            });
            if !piece.is_empty() {
                pieces.entry(loser).or_default().push((piece, regions.owners[cell]));
            }
        }
    }
    for (loser, mut pieces) in pieces {
        let heart = regions.hearts[usize::from(loser)];
        pieces.sort_by_key(|(piece, _)| (piece.contains(&heart), piece.len()));
        pieces.pop();
        for (piece, taker) in pieces {
            let is_wrong = piece.iter().any(|&cell| regions.is_unfit(cell, taker));
            let limit = if is_wrong { LARGEST_SCRAP / 5 } else { LARGEST_SCRAP };
            if piece.len() > limit.min(regions.areas[usize::from(loser)] as usize / 3) {
                return false;
            }
            for cell in piece {
                before.insert(cell, loser);
                regions.set(cell, taker);
            }
        }
    }
    true
}
