//! Regions that touch where their provinces border, as far as a flat map lets them.
//!
//! Each province claims a disc round its site. Each border, the shortest first, then claims a
//! corridor that crosses no other, half for either province. The claims grow until they meet, and
//! where they meet without a border, impassable ground is left between them.

use boardjudge_kernel::sort::sort_by;

use super::sites::Sites;
use crate::picture::board::{SPACING, borders, wraps_round};
use crate::picture::grid::{Grid, SIDES, pair};
use crate::{Map, Province, Terrain};

/// The side of a cell.
const STEP: f64 = 4.0;
/// The radii of a province's first claim and of a corridor, in cells.
const DISC: isize = 8;
const CORRIDOR: isize = 2;
/// Corridors prefer to keep this many cells away from other provinces' claims.
const CLEARANCE: isize = 6;
/// How many cells all searches for corridors may visit. A map that needs more is far from flat.
const SEARCH_BUDGET: usize = 4_000_000;
const TRIES: usize = 6;
/// The time at which a growing claim is about half way to a neighbour at the usual distance.
const OFFSHORE: usize = 70;
/// The steps to a cell's eight neighbours, each with its length in fifths of a cell.
const WAYS: [((isize, isize), u32); 8] = [
    ((1, 0), 5),
    ((0, 1), 5),
    ((-1, 0), 5),
    ((0, -1), 5),
    ((1, 1), 7),
    ((-1, 1), 7),
    ((1, -1), 7),
    ((-1, -1), 7),
];

#[derive(Clone)]
struct Claims<'a> {
    sites: &'a Sites,
    grid: Grid,
    /// By cell: whether it is on the middle line of a corridor, and so must stay claimed.
    spines: Vec<bool>,
    /// By cell: the first two provinces that have a claim close by.
    nearby: Vec<[Option<Province>; 2]>,
    visits: Vec<Visit>,
    searches: u32,
    /// How many more cells may be visited.
    budget: usize,
}

/// How the last search to reach a cell did so.
#[derive(Clone, Copy, Default)]
struct Visit {
    search: u32,
    from: u32,
    cost: u32,
    is_settled: bool,
}

/// Adds to a priority queue that has a list for each priority.
fn enqueue<T>(queue: &mut Vec<Vec<T>>, priority: usize, item: T) {
    queue.resize_with(queue.len().max(priority + 1), Vec::new);
    queue[priority].push(item);
}

pub(super) fn regions(map: &Map, sites: &Sites) -> Grid {
    let borders = borders(map);
    let mut by_priority = Vec::new();
    for &border in &borders {
        let [one, other] = border.map(|province| sites.points[province.index()]);
        if !wraps_round(sites.size, one, other) {
            by_priority.push((one.distance(other), border));
        }
    }

    // A border that finds no corridor comes earlier in the next try.
    let start = Claims::round_sites(map, sites);
    let mut best = start.clone();
    let mut fewest_failures = usize::MAX;
    let mut budget = SEARCH_BUDGET;
    for _ in 0..TRIES {
        let mut claims = Claims { budget, ..start.clone() };
        let mut failures = 0;
        sort_by(&mut by_priority, |a, b| a.0.total_cmp(&b.0));
        for (priority, border) in &mut by_priority {
            if !claims.connect(map, *border) {
                *priority *= 0.6;
                failures += 1;
            }
        }
        let spent = budget - claims.budget;
        budget = claims.budget.saturating_sub(2 * spent);
        if failures < fewest_failures {
            fewest_failures = failures;
            best = claims;
        }
        if failures == 0 || budget < spent {
            break;
        }
    }
    best.grow(map);
    best.separate(&borders);
    best.without_fragments(map)
}

fn disc(radius: isize) -> impl Iterator<Item = (isize, isize)> + Clone {
    let square = (-radius..=radius).flat_map(move |x| (-radius..=radius).map(move |y| (x, y)));
    square.filter(move |(x, y)| x * x + y * y <= radius * radius + radius)
}

impl<'a> Claims<'a> {
    fn round_sites(map: &Map, sites: &'a Sites) -> Claims<'a> {
        let grid = Grid::empty(sites.size, STEP);
        let count = grid.cells.len();
        let mut claims = Claims {
            sites,
            grid,
            spines: vec![false; count],
            nearby: vec![[None; 2]; count],
            visits: vec![Visit::default(); count],
            searches: 0,
            budget: SEARCH_BUDGET,
        };
        for radius in [0, DISC] {
            for province in map.provinces() {
                claims.claim(province, &[claims.site_cell(province)], radius);
            }
        }
        for coast in map.locations().filter(|location| location.is_coast()) {
            if let Some(at) = sites.coast(map, coast)
                && let Some(goal) = claims.grid.cell(at)
                && let Some(way) = claims.search([coast.province(); 2], goal)
            {
                claims.claim(coast.province(), &way, CORRIDOR + 1);
            }
        }
        claims
    }

    fn site_cell(&self, province: Province) -> usize {
        self.grid.cell(self.sites.points[province.index()]).unwrap_or_default()
    }

    /// Claims the free cells within a radius of these.
    fn claim(&mut self, province: Province, cells: &[usize], radius: isize) {
        for (index, &cell) in cells.iter().enumerate() {
            self.spines[cell] = true;
            for way in disc(radius) {
                if let Some(near) = self.grid.beside(cell, way) {
                    self.grid.cells[near].get_or_insert(province);
                }
            }
            // Every third cell is enough, since the discs overlap.
            if index % 3 != 0 {
                continue;
            }
            for near in disc(radius + CLEARANCE).filter_map(|way| self.grid.beside(cell, way)) {
                let is_free = |slot: &&mut Option<_>| slot.is_none_or(|other| other == province);
                if let Some(slot) = self.nearby[near].iter_mut().find(is_free) {
                    *slot = Some(province);
                }
            }
        }
    }

    /// Claims a corridor between two provinces, and returns whether one was found.
    fn connect(&mut self, map: &Map, ends @ [one, other]: [Province; 2]) -> bool {
        let Some(way) = self.search(ends, self.site_cell(other)) else { return false };
        let owners = &self.grid.cells;
        let is_of = |province| move |cell: &usize| owners[*cell] == Some(province);
        let start = way.iter().rposition(is_of(one)).unwrap_or_default();
        let end = start + way[start..].iter().position(is_of(other)).unwrap_or(way.len() - start);
        // A long corridor between a sea and a shore is mostly sea.
        let shore = ((end - start) / 2).min(DISC as usize);
        let middle = match ends.map(|province| map.terrain(province) == Terrain::Sea) {
            [true, false] => end - shore,
            [false, true] => start + shore,
            _ => (start + end) / 2,
        };
        for (at, &cell) in way.iter().enumerate() {
            self.grid.cells[cell].get_or_insert(if at <= middle { one } else { other });
        }
        self.claim(one, &way[..=middle.min(way.len() - 1)], CORRIDOR);
        self.claim(other, &way[(middle + 1).min(way.len())..], CORRIDOR);
        true
    }

    /// A path from the first province's site to the goal that crosses no third province's claim,
    /// if there is one without a long detour. It is found by A*.
    fn search(&mut self, ends: [Province; 2], goal: usize) -> Option<Vec<usize>> {
        let start = self.site_cell(ends[0]);
        let grid = &self.grid;
        let is_foreign =
            |owner: Option<Province>| owner.is_some_and(|owner| !ends.contains(&owner));
        let target = grid.middle(goal);
        let estimate = |cell| ((grid.middle(cell) - target).hypot2().sqrt() / STEP * 3.0) as u32;
        let limit = 7 * estimate(start) + (SPACING / STEP * 25.0) as u32;
        self.searches += 1;
        let search = self.searches;
        let mut queue = vec![vec![start]];
        let mut now = 0;
        self.visits[start] = Visit { search, ..Visit::default() };
        while let Some(wave) = queue.get_mut(now) {
            let Some(cell) = wave.pop() else {
                now += 1;
                continue;
            };
            if std::mem::replace(&mut self.visits[cell].is_settled, true) {
                continue;
            }
            self.budget = self.budget.checked_sub(1)?;
            if cell == goal {
                let back = |&cell: &usize| (cell != start).then(|| self.visits[cell].from as usize);
                let mut way: Vec<_> = std::iter::successors(Some(goal), back).collect();
                way.reverse();
                return Some(way);
            }
            let cost = self.visits[cell].cost;
            for (way @ (across, down), length) in WAYS {
                let Some(next) = grid.beside(cell, way) else { continue };
                let corner = (cell as isize + across) as usize;
                let visit = self.visits[next];
                let is_known = visit.search == search;
                if (is_known && visit.is_settled)
                    || is_foreign(grid.cells[next])
                    || (down != 0 && is_foreign(grid.cells[corner]))
                {
                    continue;
                }
                let crowd =
                    self.nearby[next].iter().filter(|&&owner| is_foreign(owner)).count() as u32;
                let is_claimed = grid.cells[next].is_some();
                let cost = cost + if is_claimed { length * 3 / 5 } else { length * (1 + crowd) };
                if (!is_known || cost < visit.cost) && cost + estimate(next) <= limit {
                    self.visits[next] =
                        Visit { search, from: cell as u32, cost, is_settled: false };
                    enqueue(&mut queue, now.max((cost + estimate(next)) as usize), next);
                }
            }
        }
        None
    }

    /// Each free cell goes to the nearest claim. Claims far from their site start late, and shores are
    /// slow, so that open spaces become sea.
    fn grow(&mut self, map: &Map) {
        let mut waves = Vec::<Vec<(usize, Province)>>::new();
        let grid = &mut self.grid;
        let mut times = vec![usize::MAX; grid.cells.len()];
        for (cell, time) in times.iter_mut().enumerate() {
            if let Some(owner) = grid.cells[cell] {
                let away = grid.middle(cell).distance(self.sites.points[owner.index()]);
                enqueue(&mut waves, (away.min(1.5 * SPACING) / STEP * 2.0) as usize, (cell, owner));
                *time = 0;
            }
        }
        let mut now = 0;
        while let Some(wave) = waves.get_mut(now).map(std::mem::take) {
            for (cell, owner) in wave {
                if *grid.cells[cell].get_or_insert(owner) != owner {
                    continue;
                }
                let slowness =
                    if map.terrain(owner) == Terrain::Coastal && now > OFFSHORE { 3 } else { 1 };
                for (way, length) in WAYS {
                    let time = now + slowness * length as usize;
                    if let Some(next) = grid.beside(cell, way).filter(|&next| time < times[next]) {
                        times[next] = time;
                        enqueue(&mut waves, time, (next, owner));
                    }
                }
            }
            now += 1;
        }
    }

    /// Leaves impassable ground between the provinces that touch but have no border.
    fn separate(&mut self, borders: &[[Province; 2]]) {
        let before = self.grid.clone();
        for (cell, &here) in before.cells.iter().enumerate() {
            let Some(here) = here else { continue };
            let mut touching =
                SIDES.iter().filter_map(|&way| before.cells[before.beside(cell, way)?]);
            if touching
                .any(|there| there != here && borders.binary_search(&pair(here, there)).is_err())
            {
                for near in disc(1).filter_map(|way| before.beside(cell, way)) {
                    if !self.spines[near] && before.cells[near] == Some(here) {
                        self.grid.cells[near] = None;
                    }
                }
            }
        }
    }

    /// The grid without the cells that are cut off from their province's site.
    fn without_fragments(self, map: &Map) -> Grid {
        let mut whole = Grid::empty(self.sites.size, STEP);
        for province in map.provinces() {
            let mut open = vec![self.site_cell(province)];
            while let Some(cell) = open.pop() {
                if self.grid.cells[cell] == Some(province)
                    && whole.cells[cell].replace(province).is_none()
                {
                    open.extend(WAYS.iter().filter_map(|&(way, _)| whole.beside(cell, way)));
                }
            }
        }
        whole
    }
}
