//! Regions that touch where their provinces border, as far as a flat map lets them.
//!
//! Each province claims a disc round its site. Each border, the shortest first, then claims a
//! corridor that crosses no other, half for either province. The claims grow until they meet, and
//! where they meet without a border, impassable ground is left between them.

use super::layout::Sites;
use crate::picture::board::{SPACING, borders, goes_round};
use crate::picture::grid::{Grid, SIDES, pair};
use crate::{Map, Province, Terrain};

const STEP: f64 = 4.0;
/// Radii, in cells.
const DISC: isize = 8;
const CORRIDOR: isize = 2;
const ELBOW_ROOM: isize = 6;
/// How many cells all searches for corridors may visit. A map that needs more is far from flat.
const PATIENCE: usize = 4_000_000;
const TRIES: usize = 6;
/// When a growing claim is about half way to a neighbour at the usual distance.
const OFFSHORE: usize = 70;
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
    /// The middle lines of the corridors, which nothing may take away.
    spines: Vec<bool>,
    /// The first two provinces that have a claim close by.
    crowds: Vec<[Option<Province>; 2]>,
    trails: Vec<Trail>,
    searches: u32,
    patience: usize,
}

/// How the last search to reach a cell did so.
#[derive(Clone, Copy, Default)]
struct Trail {
    search: u32,
    from: u32,
    cost: u32,
    is_settled: bool,
}

/// Adds to a queue that has a list for each moment.
fn join<T>(waves: &mut Vec<Vec<T>>, time: usize, item: T) {
    waves.resize_with(waves.len().max(time + 1), Vec::new);
    waves[time].push(item);
}

pub(super) fn regions(map: &Map, sites: &Sites) -> Grid {
    let borders = borders(map);
    let ends = |border: [Province; 2]| border.map(|province| sites.points[province.index()]);
    let near = borders.iter().filter(|&&it| !goes_round(sites.size, ends(it)[0], ends(it)[1]));
    let mut turns = Vec::from_iter(near.map(|&it| (ends(it)[0].distance(ends(it)[1]), it)));

    // A border that finds no way comes earlier in the next try.
    let (start, mut best) = (Claims::round_sites(map, sites), None::<(usize, Claims)>);
    let mut patience = PATIENCE;
    for _ in 0..TRIES {
        let (mut claims, mut failures) = (Claims { patience, ..start.clone() }, 0);
        turns.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (turn, border) in &mut turns {
            if !claims.connect(map, *border) {
                (*turn, failures) = (*turn * 0.6, failures + 1);
            }
        }
        let spent = patience - claims.patience;
        patience = claims.patience.saturating_sub(2 * spent);
        best = best.filter(|(fewest, _)| *fewest <= failures).or(Some((failures, claims)));
        if failures == 0 || patience < spent {
            break;
        }
    }
    let mut claims = best.map_or(start, |(_, claims)| claims);
    claims.grow(map);
    claims.part(|one, other| one != other && !borders.contains(&pair(one, other)));
    claims.without_scraps(map)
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
            crowds: vec![[None; 2]; count],
            trails: vec![Trail::default(); count],
            searches: 0,
            patience: PATIENCE,
        };
        for radius in [0, DISC] {
            for province in map.provinces() {
                claims.stake(province, &[claims.home(province)], radius);
            }
        }
        for coast in map.provinces().flat_map(|province| map.coasts(province)) {
            let goal = sites.coast(map, coast).and_then(|at| claims.grid.cell(at));
            if let Some(way) = goal.and_then(|goal| claims.search([coast.province(); 2], goal)) {
                claims.stake(coast.province(), &way, CORRIDOR + 1);
            }
        }
        claims
    }

    fn home(&self, province: Province) -> usize {
        self.grid.cell(self.sites.points[province.index()]).unwrap_or_default()
    }

    /// Claims what is free round some cells.
    fn stake(&mut self, province: Province, cells: &[usize], radius: isize) {
        for (index, &cell) in cells.iter().enumerate() {
            self.spines[cell] = true;
            for way in disc(radius) {
                if let Some(near) = self.grid.beside(cell, way) {
                    self.grid.cells[near].get_or_insert(province);
                }
            }
            for way in disc(radius + ELBOW_ROOM).take_while(|_| index % 3 == 0) {
                if let Some(near) = self.grid.beside(cell, way)
                    && let Some(place) =
                        self.crowds[near].iter_mut().find(|it| it.is_none_or(|it| it == province))
                {
                    *place = Some(province);
                }
            }
        }
    }

    fn connect(&mut self, map: &Map, ends @ [one, other]: [Province; 2]) -> bool {
        let Some(way) = self.search(ends, self.home(other)) else { return false };
        let owners = &self.grid.cells;
        let is_of = |province| move |cell: &usize| owners[*cell] == Some(province);
        let start = way.iter().rposition(is_of(one)).unwrap_or_default();
        let end = start + way[start..].iter().position(is_of(other)).unwrap_or(way.len() - start);
        // A sea reaches out to a far shore, not the shore to the sea.
        let shore = ((end - start) / 2).min(DISC as usize);
        let middle = match ends.map(|province| map.terrain(province) == Terrain::Sea) {
            [true, false] => end - shore,
            [false, true] => start + shore,
            _ => (start + end) / 2,
        };
        for (at, &cell) in way.iter().enumerate() {
            self.grid.cells[cell].get_or_insert(if at <= middle { one } else { other });
        }
        self.stake(one, &way[..=middle.min(way.len() - 1)], CORRIDOR);
        self.stake(other, &way[(middle + 1).min(way.len())..], CORRIDOR);
        true
    }

    /// A way from the first province's site to the goal over nobody else's claim, if there is one
    /// without a long detour.
    fn search(&mut self, ends: [Province; 2], goal: usize) -> Option<Vec<usize>> {
        let (start, grid) = (self.home(ends[0]), &self.grid);
        let is_foreign =
            |owner: Option<Province>| owner.is_some_and(|owner| !ends.contains(&owner));
        let target = grid.middle(goal);
        let left = |cell| ((grid.middle(cell) - target).hypot2().sqrt() / STEP * 3.0) as u32;
        let limit = 7 * left(start) + (SPACING / STEP * 25.0) as u32;
        self.searches += 1;
        let (search, mut queue, mut now) = (self.searches, vec![vec![start]], 0);
        self.trails[start] = Trail { search, ..Trail::default() };
        while let Some(wave) = queue.get_mut(now) {
            let Some(cell) = wave.pop() else {
                now += 1;
                continue;
            };
            if std::mem::replace(&mut self.trails[cell].is_settled, true) {
                continue;
            }
            self.patience = self.patience.checked_sub(1)?;
            if cell == goal {
                let back = |&cell: &usize| (cell != start).then(|| self.trails[cell].from as usize);
                let mut way = Vec::from_iter(std::iter::successors(Some(goal), back));
                way.reverse();
                return Some(way);
            }
            let cost = self.trails[cell].cost;
            for (way @ (across, down), length) in WAYS {
                let Some(next) = grid.beside(cell, way) else { continue };
                let corner = (cell as isize + across) as usize;
                let known = Some(self.trails[next]).filter(|trail| trail.search == search);
                if known.is_some_and(|trail| trail.is_settled)
                    || is_foreign(grid.cells[next])
                    || (down != 0 && is_foreign(grid.cells[corner]))
                {
                    continue;
                }
                let crowd = self.crowds[next].iter().filter(|&&it| is_foreign(it)).count() as u32;
                let cost = cost
                    + if grid.cells[next].is_some() {
                        length * 3 / 5
                    } else {
                        length * (1 + crowd)
                    };
                if known.is_none_or(|trail| cost < trail.cost) && cost + left(next) <= limit {
                    self.trails[next] =
                        Trail { search, from: cell as u32, cost, is_settled: false };
                    join(&mut queue, now.max((cost + left(next)) as usize), next);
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
                join(&mut waves, (away.min(1.5 * SPACING) / STEP * 2.0) as usize, (cell, owner));
                *time = 0;
            }
        }
        let mut now = 0;
        while let Some(wave) = waves.get_mut(now).map(std::mem::take) {
            for (cell, owner) in wave {
                if *grid.cells[cell].get_or_insert(owner) != owner {
                    continue;
                }
                let pace =
                    if map.terrain(owner) == Terrain::Coastal && now > OFFSHORE { 3 } else { 1 };
                for (way, length) in WAYS {
                    let time = now + pace * length as usize;
                    if let Some(next) = grid.beside(cell, way).filter(|&next| time < times[next]) {
                        times[next] = time;
                        join(&mut waves, time, (next, owner));
                    }
                }
            }
            now += 1;
        }
    }

    fn part(&mut self, are_strangers: impl Fn(Province, Province) -> bool) {
        let before = self.grid.clone();
        for (cell, &here) in before.cells.iter().enumerate() {
            let meets_stranger = SIDES.iter().any(|&way| {
                let there = before.beside(cell, way).and_then(|next| before.cells[next]);
                here.zip(there).is_some_and(|(here, there)| are_strangers(here, there))
            });
            if meets_stranger {
                for near in disc(1).filter_map(|way| before.beside(cell, way)) {
                    self.grid.cells[near]
                        .take_if(|_| !self.spines[near] && before.cells[near] == here);
                }
            }
        }
    }

    /// Without whatever has been cut off from its site.
    fn without_scraps(self, map: &Map) -> Grid {
        let mut whole = Grid::empty(self.sites.size, STEP);
        for province in map.provinces() {
            let mut open = vec![self.home(province)];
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
