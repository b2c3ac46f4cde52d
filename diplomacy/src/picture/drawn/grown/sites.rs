//! A site for each province: its display position, or else one that suits its borders.

use kurbo::{Point, Rect, Size, Vec2};

use super::springs::arrange;
use crate::picture::board::{SPACING, median_gap};
use crate::{Location, Map};

const LEAST_GAP: f64 = 0.92 * SPACING;
const MARGIN: f64 = 0.8 * SPACING;
/// The legend needs about this much.
const LEAST_SIZE: Size = Size::new(760.0, 420.0);

pub(super) struct Sites {
    pub size: Size,
    /// By province.
    pub points: Vec<Point>,
    /// Pixels to one of the variant's own units.
    scale: f64,
}

impl Sites {
    pub fn of(map: &Map) -> Sites {
        let given: Vec<_> = map.provinces().map(|province| given(map, province.into())).collect();
        let known: Vec<_> = given.iter().flatten().copied().collect();
        // The scale is capped so that outliers cannot make the picture huge. A small map is enlarged.
        let scale = median_gap(&known).map_or(1.0, |gap| {
            let side = bounds(&known).size().max_side();
            (SPACING / gap).max(450.0 / side).min(2.6 * SPACING * (map.len() as f64).sqrt() / side)
        });
        let corner = bounds(&known).origin();
        let pins: Vec<_> =
            given.iter().map(|&at| Some(((at? - corner) * scale).to_point())).collect();
        let mut points =
            pins.iter().copied().collect::<Option<_>>().unwrap_or_else(|| arrange(map, &pins));
        magnify(&mut points);
        spread(&mut points);

        let bounds = bounds(&points);
        let size = (bounds.size() + Size::new(2.0, 2.0) * MARGIN).max(LEAST_SIZE);
        let size = (size / 4.0).ceil() * 4.0;
        let shift = size.to_rect().center() - bounds.center();
        Sites { size, points: points.into_iter().map(|point| point + shift).collect(), scale }
    }

    /// Where the variant puts a coast, unless that is far from its province or off the map.
    pub fn coast(&self, map: &Map, coast: Location) -> Option<Point> {
        let away = (given(map, coast)? - given(map, coast.province().into())?) * self.scale;
        let at = self.points[coast.province().index()] + away;
        (away.length() < 3.0 * SPACING && self.size.to_rect().contains(at)).then_some(at)
    }
}

fn given(map: &Map, location: Location) -> Option<Point> {
    map.display_position(location).map(Point::from).filter(|point| point.is_finite())
}

pub(super) fn bounds(points: &[Point]) -> Rect {
    let dots = points.iter().map(|&point| Rect::from_points(point, point));
    dots.reduce(|all, dot| all.union(dot)).unwrap_or_default()
}

/// Enlarges the map where it is crowded, as a lens would, so that no site slips past another.
fn magnify(points: &mut [Point]) {
    for _ in 0..12 {
        for one in 0..points.len() {
            let gaps =
                points.iter().map(|&other| other - points[one]).filter(|gap| gap.hypot2() > 1.0);
            let Some(gap) = gaps.min_by(|a, b| a.hypot2().total_cmp(&b.hypot2())) else { return };
            let middle = points[one] + gap / 2.0;
            let shortfall = 1.0 - gap.length() / (0.85 * SPACING);
            if shortfall > 0.0 {
                for point in &mut *points {
                    let away = *point - middle;
                    *point +=
                        away * 0.25 * shortfall / (1.0 + away.hypot2() / (0.7 * SPACING).powi(2));
                }
            }
        }
    }
}

/// Pushes apart the sites that still leave no room for a unit and a name.
fn spread(points: &mut [Point]) {
    for _ in 0..100 {
        let mut is_settled = true;
        for one in 0..points.len() {
            for other in 0..one {
                let gap = points[one] - points[other];
                if gap.hypot2() < (LEAST_GAP - 2.0).powi(2) {
                    // The push is a little askew, so that points in a row can leave it.
                    let direction =
                        (gap + Vec2::from_angle((one + other) as f64) * 0.5).normalize();
                    let push = direction * (LEAST_GAP - gap.length()) * 0.6;
                    points[one] += push;
                    points[other] -= push;
                    is_settled = false;
                }
            }
        }
        if is_settled {
            break;
        }
    }
}
