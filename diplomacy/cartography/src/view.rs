//! Which part of the Earth a map shows, and where.

use std::f64::consts::PI;

use kurbo::{Point, Rect, Size, TranslateScale, Vec2};

use crate::earth::Zones;
use crate::ground::Ground;
use crate::lens::Lens;
use crate::projection::Projection;
use crate::raster::{Frame, Raster};
use crate::{Kind, Place, Plan, growth};

/// About how many pixels a map has for each province, before it is fitted to the small ones.
const PIXELS_PER_PROVINCE: f64 = 32_000.0;
const LEAST_PIXELS: f64 = 900_000.0;
const MOST_PIXELS: f64 = 11e6;
/// A province with fewer pixels is enlarged.
const ROOMY: f64 = 10_000.0;
/// The map is scaled so that few land provinces have fewer pixels.
const CRAMPED: f64 = 7_400.0;
const SWELLINGS: usize = 8;
/// The side of the cells in which provinces are measured for the lens.
const ROUGH_CELL: f64 = 8.0;
/// The pixels between the outermost points and the map's edge.
const MARGIN: f64 = 64.0;

pub(crate) struct View {
    pub size: Size,
    pub zones: Zones,
    /// Those of the plan's impassable areas that hold.
    pub impassable: Vec<Vec<Place>>,
    projection: Projection,
    /// From the projection's plane to the lens's.
    before_lens: TranslateScale,
    lens: Lens,
    /// From the lens's plane to the map.
    after_lens: TranslateScale,
}

impl View {
    pub fn of(plan: &Plan) -> View {
        let mut view = View::plain(plan);
        let mut areas = Vec::new();
        for _ in 0..SWELLINGS {
            let ground = Ground::of(plan, &view, ROUGH_CELL);
            let owners = growth::grow(plan, &view, &ground).owners;
            areas = vec![0.0; plan.sites.len() + 1];
            for &owner in &owners.cells {
                areas[usize::from(owner)] += ROUGH_CELL * ROUGH_CELL;
            }
            let mut rates: Vec<_> =
                areas.iter().map(|area| 0.21 * (ROOMY / area).ln().clamp(-0.15, 1.5)).collect();
            rates[plan.sites.len()] = 0.0;
            view.lens.swell(Raster::from_fn(owners.frame, |cell| rates[usize::from(owners[cell])]));
        }
        view.fit(plan, &areas);
        view
    }

    /// The view with no lens.
    fn plain(plan: &Plan) -> View {
        let projection = Projection::of(plan);
        let window = bounds(plan.places().map(|place| projection.point(place)));
        let longest = window.size().max_side().max(0.002);
        let least = Size::new(0.6 * longest, 0.35 * longest);
        let mut window = Rect::from_center_size(window.center(), window.size().max(least))
            .inflate(0.07 * longest, 0.07 * longest);
        if projection.wraps() {
            window = Rect::new(-PI, window.y0 + 0.2, PI, window.y1 - 0.2);
        }
        let pixels =
            (PIXELS_PER_PROVINCE * plan.sites.len() as f64).clamp(LEAST_PIXELS, MOST_PIXELS);
        let size = whole_cells(window.size() * (pixels / window.area()).sqrt());
        let scale = size.width / window.width();
        let before_lens = TranslateScale::new(-window.origin().to_vec2() * scale, scale);

        // The map may come to show a little more than this window.
        let beyond = window.inflate(0.15 * longest, 0.15 * longest);
        let mut south = 90.0_f64;
        let mut north = -90.0_f64;
        for (across, down) in (0..=20).flat_map(|x| (0..=20).map(move |y| (x, y))) {
            let step =
                Vec2::new(beyond.width() * f64::from(across), beyond.height() * f64::from(down));
            let place = projection.place(beyond.origin() + step / 20.0);
            south = south.min(place.north);
            north = north.max(place.north);
        }
        let zones = Zones::between(south..north, 4 * size.height as usize);
        let after_lens = TranslateScale::default();
        let impassable = plan.impassable_areas().cloned().collect();
        View { size, zones, impassable, projection, before_lens, lens: Lens::default(), after_lens }
    }

    /// Scales the map to suit its small provinces, and frames it on the points.
    fn fit(&mut self, plan: &Plan, areas: &[f64]) {
        let is_land = |&(site, _): &(&crate::Site, &f64)| site.kind == Kind::Land;
        let mut lands: Vec<_> =
            plan.sites.iter().zip(areas).filter(is_land).map(|(_, &area)| area).collect();
        // Small islands get water of their own instead.
        lands.retain(|&area| area > 0.25 * CRAMPED);
        lands.sort_by(f64::total_cmp);
        let small = lands.get(lands.len() / 12).copied().unwrap_or(CRAMPED);
        let largest = (MOST_PIXELS / self.size.area()).sqrt().min(1.45);
        let mut scale = (CRAMPED / small).sqrt().max(0.92).min(largest);

        let margin = MARGIN / scale;
        let mut window =
            bounds(plan.places().map(|place| self.point(place))).inflate(margin, margin);
        if self.projection.wraps() {
            window = Rect::new(0.0, window.y0, self.size.width, window.y1);
            scale = whole_cells(self.size * scale).width / self.size.width;
        }
        // The legend needs about this much.
        self.size = whole_cells((window.size() * scale).max(Size::new(800.0, 480.0)));
        let shift = self.size.to_rect().center().to_vec2() - window.center().to_vec2() * scale;
        self.after_lens = TranslateScale::new(shift, scale);
    }

    pub fn frame(&self, step: f64) -> Frame {
        Frame::new(self.size, step, self.projection.wraps())
    }

    pub fn point(&self, place: Place) -> Point {
        self.after_lens * self.lens.forward(self.before_lens * self.projection.point(place))
    }

    pub fn place(&self, point: Point) -> Place {
        let point = self.lens.backward(self.after_lens.inverse() * point);
        self.projection.place(self.before_lens.inverse() * point)
    }
}

fn whole_cells(size: Size) -> Size {
    (size / ROUGH_CELL).round() * ROUGH_CELL
}

fn bounds(points: impl Iterator<Item = Point>) -> Rect {
    let dots = points.map(|point| Rect::from_points(point, point));
    dots.reduce(|all, dot| all.union(dot)).unwrap_or_default()
}
