//! The built-in variants' maps, which `cargo xtask draw-maps` makes ahead of time. A map is found by
//! a checksum of all that it was drawn from, so it also serves any other variant with the same board.

use boardjudge_cartography::Drawing;
use serde::{Deserialize, Serialize};

use super::earth::{EarthPlan, has_points};
use super::layout::Layout;
use super::{Drawn, Survey};
use crate::picture::board::borders;
use crate::picture::pieces::Pieces;
use crate::{Map, Province, Variant};

/// How many seeds are tried for a map on the Earth that misses a target.
const SEEDS: u64 = 8;

#[derive(Serialize, Deserialize)]
struct File<'a> {
    source: u32,
    /// The checksum of its board alone, if it is on the Earth.
    earth_board: Option<u32>,
    seed: u64,
    /// The contents, deflated.
    packed: &'a [u8],
}

#[derive(Serialize, Deserialize)]
struct Contents {
    drawing: Drawing,
    /// A layout for each set of names and centres, by its checksum.
    layouts: Vec<(u32, Layout)>,
}

impl File<'_> {
    fn contents(&self) -> Option<Contents> {
        postcard::from_bytes(&miniz_oxide::inflate::decompress_to_vec(self.packed).ok()?).ok()
    }
}

pub(super) struct Found {
    pub drawn: Drawn,
    /// Whether it was drawn from the variant's own points or positions.
    pub is_own: bool,
    /// Whether the places of its names were stored too.
    has_layout: bool,
}

fn checksum(value: &impl Serialize) -> u32 {
    crc32fast::hash(&postcard::to_stdvec(value).expect("plain data can be written"))
}

fn board_checksum(map: &Map) -> u32 {
    let province = |it| (map.code(it), map.terrain(it) as u8, &map.data(it).coasts);
    let provinces: Vec<_> = map.provinces().map(province).collect();
    let borders: Vec<_> = borders(map).into_iter().map(|ends| ends.map(Province::index)).collect();
    checksum(&(provinces, borders))
}

fn source_checksum(map: &Map, plan: Option<&EarthPlan>) -> u32 {
    match plan {
        Some(earth) => checksum(&earth.plan),
        None => {
            let positions: Vec<_> = map.locations().map(|at| map.display_position(at)).collect();
            checksum(&(board_checksum(map), positions))
        }
    }
}

fn layout_checksum(map: &Map, pieces: &Pieces) -> u32 {
    let province = |province| {
        let units = map.possible_units(province);
        let moves = units.flat_map(|unit| map.destinations(unit)).map(|to| to.province().index());
        (map.name(province), map.is_centre(province), moves.collect::<Vec<_>>())
    };
    let provinces: Vec<_> = map.provinces().map(province).collect();
    checksum(&(board_checksum(map), provinces, pieces.room_for_centre()))
}

fn files() -> impl Iterator<Item = File<'static>> {
    boardjudge_variants::MAPS.iter().filter_map(|bytes| postcard::from_bytes(bytes).ok())
}

pub(super) fn find(variant: &Variant, plan: Option<&EarthPlan>, pieces: &Pieces) -> Option<Found> {
    let map = variant.map();
    let source = source_checksum(map, plan);
    // A game file may hold a built-in variant's text without points.
    let by_board = || {
        let says_nothing =
            variant.on_earth().is_none() && !has_points(map) && variant.impassable().is_empty();
        let board = says_nothing.then(|| board_checksum(map))?;
        files().find(|file| file.earth_board == Some(board))
    };
    let file = files().find(|file| file.source == source).or_else(by_board)?;
    let Contents { drawing, layouts } = file.contents()?;
    if drawing.points.len() != map.len() {
        return None;
    }
    let wanted = layout_checksum(map, pieces);
    let stored = layouts.into_iter().find(|&(checksum, _)| checksum == wanted);
    let has_layout = stored.is_some();
    let layout = stored.map_or_else(|| Layout::of(map, &drawing, pieces), |(_, layout)| layout);
    let drawn = Drawn { plan: None, is_stored: true, drawing, layout };
    Some(Found { drawn, is_own: file.source == source, has_layout })
}

/// Whether the whole of a variant's map is stored, as its data is now.
pub fn is_fresh(variant: &Variant) -> bool {
    let found = find(variant, EarthPlan::of(variant).as_ref(), &Pieces::of(variant));
    found.is_some_and(|found| found.is_own && found.has_layout)
}

/// A checksum that is equal for variants that share a map.
pub fn map_checksum(variant: &Variant) -> u32 {
    source_checksum(variant.map(), EarthPlan::of(variant).as_ref())
}

/// Whether a file holds the map of these variants, as their data is now.
pub fn is_file_of(bytes: &[u8], variants: &[Variant]) -> bool {
    let read = || {
        let file: File = postcard::from_bytes(bytes).ok()?;
        let layouts = file.contents()?.layouts;
        Some((file.source, layouts.into_iter().map(|(checksum, _)| checksum).collect::<Vec<_>>()))
    };
    let wanted = distinct_layouts(variants).into_iter().map(|(checksum, _)| checksum).collect();
    read() == Some((map_checksum(&variants[0]), wanted))
}

fn distinct_layouts(variants: &[Variant]) -> Vec<(u32, &Variant)> {
    let mut layouts = Vec::<(u32, &Variant)>::new();
    for variant in variants {
        let checksum = layout_checksum(variant.map(), &Pieces::of(variant));
        if layouts.iter().all(|&(known, _)| known != checksum) {
            layouts.push((checksum, variant));
        }
    }
    layouts
}

/// Draws the map that these variants share, and returns its file. Given the file as it was, it
/// tries only that file's seed.
pub fn draw_file(variants: &[Variant], earlier: Option<&[u8]>) -> Vec<u8> {
    let map = variants[0].map();
    let plan = EarthPlan::of(&variants[0]);
    let seeds = match earlier.and_then(|bytes| postcard::from_bytes::<File>(bytes).ok()) {
        Some(File { seed, .. }) => seed..seed + 1,
        None => 0..if plan.is_some() { SEEDS } else { 1 },
    };
    let mut best: Option<(usize, u64, Contents)> = None;
    for seed in seeds {
        let mut drawn = Drawn::anew(&variants[0], plan.clone(), &Pieces::of(&variants[0]), seed);
        let mut layouts = Vec::new();
        let mut worst = 0;
        for (checksum, variant) in distinct_layouts(variants) {
            if !layouts.is_empty() {
                drawn.layout = Layout::of(variant.map(), &drawn.drawing, &Pieces::of(variant));
            }
            let board = drawn.layout.board(variant.map(), &drawn.drawing);
            worst = worst.max(shortfall(&drawn.survey(variant.map(), &board)));
            layouts.push((checksum, drawn.layout.clone()));
        }
        if best.as_ref().is_none_or(|&(least, ..)| worst < least) {
            best = Some((worst, seed, Contents { drawing: drawn.drawing, layouts }));
        }
        if worst == 0 {
            break;
        }
    }
    let (_, seed, contents) = best.expect("a seed has been tried");
    let bytes = postcard::to_stdvec(&contents).expect("plain data can be written");
    let file = File {
        source: source_checksum(map, plan.as_ref()),
        earth_board: plan.is_some().then(|| board_checksum(map)),
        seed,
        packed: &miniz_oxide::deflate::compress_to_vec(&bytes, 9),
    };
    postcard::to_stdvec(&file).expect("plain data can be written")
}

/// By how many borders and provinces a map misses the targets that `docs/pictures.md` gives.
fn shortfall(survey: &Survey) -> usize {
    let short = |count: usize, percent: usize, of: usize| {
        (percent * of).div_ceil(100).saturating_sub(count)
    };
    short(survey.touching, 97, survey.borders)
        + short(survey.hold_unit, 99, survey.provinces)
        + short(survey.hold_name, 95, survey.provinces)
        + survey.barriers.saturating_sub(survey.borders / 100)
}
