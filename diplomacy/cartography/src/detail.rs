//! From cells to pixels. The boundaries keep their course, and the coast becomes the true one,
//! except where that would change which provinces touch.

use kurbo::{Point, Vec2};

use crate::growth::Owner;
use crate::outlines::{Area, Surface};
use crate::projection::wrap_longitude;
use crate::raster::{Raster, disc};
use crate::regions::Regions;
use crate::view::View;
use crate::{CELL, Place, straits};

/// A border of fewer cells is left as it is, since the true coast might wipe it out.
const FRAGILE_CONTACT: u32 = 6;
/// Half the least width of a strait.
const HALF_STRAIT: isize = 3;
/// A patch of any kind is left out if it has fewer pixels.
const LEAST_PATCH: usize = 20;
/// The same for an islet.
const LEAST_ISLET: usize = 45;
/// The same for a lake.
const LEAST_LAKE: usize = 330;
/// The radius of the island that is drawn for a province with hardly any land.
const TOKEN_ISLAND: isize = 9;

#[derive(Clone, Copy)]
struct Pixel {
    owner: Owner,
    surface: Surface,
    /// Whether it is on the wrong side of the true coast, and should pass to a neighbour.
    is_astray: bool,
}

pub(crate) fn pixels(regions: &Regions, view: &View) -> Raster<Area> {
    let is_water = true_water(regions, view);
    let mut pixels = enlarged(regions, &is_water);
    follow_coast(regions, &mut pixels, &is_water);
    invent_islands(regions, &mut pixels);
    let mut areas = Raster::from_fn(pixels.frame, |pixel| {
        let Pixel { owner, surface, .. } = pixels[pixel];
        Area { province: (owner != regions.nobody).then_some(owner), surface }
    });
    remove_specks(regions, &mut areas);
    areas
}

fn true_water(regions: &Regions, view: &View) -> Raster<bool> {
    let frame = view.frame(1.0);
    let places = Raster::from_fn(regions.frame, |cell| view.place(regions.frame.middle(cell)));
    let mut is_water = Raster::from_fn(frame, |pixel| {
        let corners = regions.frame.corners(frame.middle(pixel));
        let first = places[corners[0].0];
        let mut shift = Vec2::ZERO;
        for (cell, weight) in corners {
            shift += Vec2::new(
                wrap_longitude(places[cell].east - first.east),
                places[cell].north - first.north,
            ) * weight;
        }
        view.zones.at(Place { east: first.east + shift.x, north: first.north + shift.y }).is_water()
    });
    let channel = disc(HALF_STRAIT);
    for pixel in straits::on_map(view).flat_map(|strait| strait.cells(frame)) {
        if regions.ground.zones[regions.frame.nearest(frame.middle(pixel))].is_water() {
            for near in frame.near(pixel, &channel) {
                is_water[near] = true;
            }
        }
    }
    is_water
}

/// Each pixel goes to the owner that weighs most among the four cells round it.
fn enlarged(regions: &Regions, is_water: &Raster<bool>) -> Raster<Pixel> {
    let cells = regions.frame;
    let ground = regions.ground;
    let owners = &regions.owners;
    let is_fragile = Raster::from_fn(cells, |cell| {
        cells.sides(cell).any(|side| {
            regions.have_border(owners[cell], owners[side])
                && regions.contact(owners[cell], owners[side]) < FRAGILE_CONTACT
        })
    });
    Raster::from_fn(is_water.frame, |pixel| {
        let corners = cells.corners(is_water.frame.middle(pixel));
        let mut cell = corners[0].0;
        let mut greatest = 0.0;
        for (candidate, own) in corners {
            let same = corners.iter().filter(|(other, _)| owners[*other] == owners[candidate]);
            let weight = same.map(|(_, weight)| weight).sum::<f64>() + own * 1e-3;
            if weight > greatest {
                greatest = weight;
                cell = candidate;
            }
        }
        let owner = owners[cell];
        let is_sea = regions.is_sea(owner);
        let is_deliberate = regions.is_wrong_ground(cell, owner) || (is_sea && is_fragile[cell]);
        let surface = match (is_deliberate, is_water[pixel]) {
            (true, false) if is_sea && !ground.is_wet[cell] => Surface::River,
            (true, _) if is_sea => Surface::Water,
            (true, true) => Surface::Shallows,
            (_, true) => Surface::Water,
            (_, false) => Surface::Land,
        };
        // Lakes and islets stay with whoever owns what is round them.
        let is_plain = ground.is_wet[cell] == ground.zones[cell].is_water();
        let is_loose = is_plain && !is_deliberate && !is_fragile[cell];
        Pixel { owner, surface, is_astray: is_loose && ground.is_wet[cell] != is_water[pixel] }
    })
}

/// Stray pixels of water pass to the sea beside them, and stray pixels of land to the land.
fn follow_coast(regions: &Regions, pixels: &mut Raster<Pixel>, is_water: &Raster<bool>) {
    let frame = pixels.frame;
    let clearance = disc(3);
    let mut open: Vec<_> = frame.cells().filter(|&pixel| pixels[pixel].is_astray).collect();
    // All takers advance by one pixel in each round.
    while !open.is_empty() {
        let mut taken = Vec::new();
        for pixel in open {
            let can_take = |side: &usize| {
                let Pixel { owner, surface, is_astray } = pixels[*side];
                let is_at_home = owner == regions.nobody
                    || surface == Surface::Shallows
                    || regions.is_sea(owner) == is_water[pixel];
                let is_stranger = |near: usize| regions.are_strangers(owner, pixels[near].owner);
                !is_astray
                    && (surface != Surface::Land) == is_water[pixel]
                    && is_at_home
                    && !frame.near(pixel, &clearance).any(is_stranger)
            };
            if let Some(side) = frame.sides(pixel).find(can_take) {
                pixels[pixel] = Pixel { is_astray: true, ..pixels[side] };
                taken.push(pixel);
            }
        }
        for &pixel in &taken {
            pixels[pixel].is_astray = false;
        }
        open = taken.into_iter().flat_map(|pixel| frame.sides(pixel)).collect();
        open.retain(|&pixel| pixels[pixel].is_astray);
        open.sort_unstable();
        open.dedup();
    }
}

/// Puts an island at the heart of each land province that would otherwise be nearly all water.
fn invent_islands(regions: &Regions, pixels: &mut Raster<Pixel>) {
    let frame = pixels.frame;
    let mut land = vec![0; regions.areas.len()];
    for pixel in pixels.cells.iter().filter(|pixel| pixel.surface == Surface::Land) {
        land[usize::from(pixel.owner)] += 1;
    }
    let reach = disc(TOKEN_ISLAND + 3);
    for (owner, &heart) in (0..).zip(&regions.hearts) {
        if regions.is_sea(owner) || land[usize::from(owner)] as f64 > 8.0 * CELL * CELL {
            continue;
        }
        let middle = regions.frame.middle(heart);
        for pixel in frame.near(frame.nearest(middle), &reach) {
            let Point { x, y } = (frame.middle(pixel) - middle).to_point();
            let angle = y.atan2(x) + f64::from(owner);
            let radius = TOKEN_ISLAND as f64 + 1.8 * (2.0 * angle).sin() + (5.0 * angle).sin();
            if pixels[pixel].owner == owner && x.hypot(y) < radius {
                pixels[pixel].surface = Surface::Land;
            }
        }
    }
}

/// Each tiny patch takes on the look of something beside it, if possible of the same province.
fn remove_specks(regions: &Regions, areas: &mut Raster<Area>) {
    let frame = areas.frame;
    let mut is_seen = Raster::filled(frame, false);
    for start in frame.cells() {
        if is_seen[start] {
            continue;
        }
        let area = areas[start];
        let patch = frame.flood(start, |pixel| {
            areas[pixel] == area && !std::mem::replace(&mut is_seen[pixel], true)
        });
        if patch.len() >= LEAST_LAKE {
            continue;
        }
        let beside = patch.iter().flat_map(|&pixel| frame.sides(pixel)).map(|side| areas[side]);
        let beside: Vec<_> = beside.filter(|&other| other != area).collect();
        let is_in_sea = area.province.is_none_or(|owner| regions.is_sea(owner));
        let least = match area.surface {
            Surface::Land if is_in_sea => LEAST_ISLET,
            Surface::Water if beside.iter().all(|other| other.surface == Surface::Land) => {
                LEAST_LAKE
            }
            _ => LEAST_PATCH,
        };
        let like = beside.into_iter().max_by_key(|other| other.province == area.province);
        let is_own = like.is_some_and(|like| like.province == area.province);
        if let Some(like) = like.filter(|_| patch.len() < if is_own { least } else { LEAST_PATCH })
        {
            for pixel in patch {
                areas[pixel] = like;
            }
        }
    }
}
