//! Draws provinces on the Earth's coastlines, so that they touch where they border. The crate
//! `boardjudge-diplomacy` uses it with its feature `pictures`; most programs need only that crate's `Atlas`.
//!
//! ```
//! use boardjudge_cartography::{Kind, Place, Plan, Site};
//!
//! let site = |kind, east, north| Site { kind, points: vec![Place { east, north }], fleet_neighbours: Vec::new() };
//! let plan = Plan {
//!     sites: vec![site(Kind::Land, -8.0, 40.0), site(Kind::Land, -4.0, 40.0), site(Kind::Sea, -11.0, 42.0)],
//!     borders: vec![[0, 1], [0, 2], [1, 2]],
//!     impassable: Vec::new(),
//! };
//! let portugal = plan.draw(0).outlines.shapes(3).remove(0);
//! assert!(!portugal.is_empty());
//! ```
//!
//! The steps, each in a module:
//!
//! 1. `projection` flattens the globe, and `lens` enlarges the crowded parts.
//! 2. `ground` looks up land and water for cells of 4 by 4 pixels, and opens or shuts the `straits`.
//! 3. `growth` gives each cell to the nearest province, over land or over water.
//! 4. `annealing` and `repair` move the boundaries until they agree with the borders.
//! 5. `waterways` finds the rivers and canals that fleets need.
//! 6. `detail` brings back the true coast pixel by pixel, and `tracing` makes lines of it.

mod annealing;
mod detail;
mod earth;
mod ground;
mod growth;
mod lens;
mod outlines;
mod places;
mod plan;
mod projection;
mod raster;
mod regions;
mod repair;
mod straits;
mod tracing;
mod view;
mod waterways;

use boardjudge_kernel::Rng;
use serde::{Deserialize, Serialize};

use self::ground::Ground;
pub use self::outlines::{Area, Edge, Line, Outlines, Surface};
pub use self::places::{known_lands, known_seas};
pub use self::plan::{Kind, Place, Plan, Site};
use self::regions::Regions;
use self::view::View;

/// The side, in pixels, of the cells in which regions are grown.
const CELL: f64 = 4.0;
/// How many sweeps each round of annealing has. Repairs are made between the rounds.
const SWEEPS: [u32; 4] = [70, 24, 24, 20];

/// A finished map.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Drawing {
    /// Its lines.
    pub outlines: Outlines,
    /// Whether its coasts are the Earth's.
    pub is_on_earth: bool,
    /// By province: where its points are on the map.
    pub points: Vec<Line>,
    /// The provinces whose first point is on the wrong ground, so that an island or a lake was made for it.
    pub invented: Vec<usize>,
}

impl Plan {
    /// Draws the map. The same plan and seed give the same map, and another seed a slightly different one.
    ///
    /// # Panics
    ///
    /// If there is no site, if a site has no point, or if a border or a neighbour names no site.
    pub fn draw(&self, seed: u64) -> Drawing {
        let mut rng = Rng::seeded(seed);
        let view = View::of(self);
        let ground = Ground::of(self, &view, CELL);
        let owners = growth::grow(self, &view, &ground).owners;
        let ground = ground.with_straits(self, &view, &owners);
        let mut regions = Regions::new(self, &ground, growth::grow(self, &view, &ground));
        regions.enlarge_islands();
        for (round, sweeps) in SWEEPS.into_iter().enumerate() {
            if round > 0 {
                repair::cut_corridors(&mut regions);
            }
            if round > 1 {
                repair::part_strangers(&mut regions);
            }
            annealing::anneal(&mut regions, sweeps, round == 0, &mut rng);
        }
        repair::part_strangers(&mut regions);

        let mut outlines = tracing::trace(&detail::pixels(&regions, &view));
        outlines.waterways = waterways::find(&regions, &view);
        let on_map = |site: &Site| {
            let points: Vec<_> =
                site.points.iter().map(|&place| view.point(place).round()).collect();
            Line::through(&points)
        };
        let points = self.sites.iter().map(on_map).collect();
        Drawing { outlines, is_on_earth: true, points, invented: regions.invented }
    }
}
