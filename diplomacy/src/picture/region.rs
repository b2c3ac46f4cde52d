//! The part of a map that a picture shows.

use std::sync::Arc;

use boardjudge_kernel::text::{excerpt, typo_distance};
use kurbo::{PathEl, Rect, Shape, Size};

use super::board::Board;
use crate::text::nearest_province;
use crate::{Province, SetupError, Variant};

/// Round the provinces that were asked for.
const MARGIN: f64 = 50.0;
/// Even one small province is shown with its neighbours.
const SMALLEST: Size = Size::new(480.0, 320.0);

/// A rectangle on the board that holds what is named.
pub(super) fn frame(variant: &Variant, board: &Board, names: &[&str]) -> Result<Rect, SetupError> {
    let mut provinces = Vec::new();
    for name in names {
        provinces.extend(provinces_named(variant, name.trim())?);
    }
    let boxes = provinces.iter().map(|&province| bounds_of(board, province));
    let Some(bounds) = boxes.reduce(|one, other| one.union(other)) else {
        return Err(SetupError::new("the region is empty", "name a province or a power"));
    };
    let wanted = bounds.inflate(MARGIN, MARGIN).size().max(SMALLEST);
    // The title and the key need width, so a tall region is widened.
    let size =
        Size::new(wanted.width.max(0.8 * wanted.height), wanted.height).ceil().min(board.size);
    let left =
        (bounds.center().x - size.width / 2.0).round().clamp(0.0, board.size.width - size.width);
    let top =
        (bounds.center().y - size.height / 2.0).round().clamp(0.0, board.size.height - size.height);
    Ok(Rect::from_origin_size((left, top), size))
}

/// The box round a province, without any part of it on the far side of the world.
fn bounds_of(board: &Board, province: Province) -> Rect {
    let shape = &board.shapes[province.index()];
    if !board.is_world {
        return shape.bounding_box();
    }
    let stand = board.stand(province);
    let points = shape.elements().iter().filter_map(PathEl::end_point);
    let near = points.filter(|at| (at.x - stand.x).abs() < board.size.width / 3.0);
    near.fold(Rect::from_points(stand, stand), |bounds, at| bounds.union_pt(at))
}

/// A province, or where a power begins. What it holds now would tell a secret under fog of war.
fn provinces_named(variant: &Variant, name: &str) -> Result<Vec<Province>, SetupError> {
    let map = variant.map();
    if let Some(location) = map.location(name) {
        return Ok(vec![location.province()]);
    }
    let power = variant.power(name).ok_or_else(|| unknown_name(variant, name))?;
    let units = variant.start().units_of(power).map(|unit| unit.province());
    let provinces: Vec<_> = map.homes(power).chain(units).collect();
    if provinces.is_empty() {
        let cause = format!("{} begins with no home centre or unit", variant.power_name(power));
        return Err(SetupError::new(cause, "name some provinces instead"));
    }
    Ok(provinces)
}

fn unknown_name(variant: &Variant, name: &str) -> SetupError {
    let as_place = SetupError::unknown_place(variant.map(), name);
    if name.contains('/') {
        return as_place;
    }
    let cause = format!("no province or power is called {:?}", excerpt(name));
    let mut powers = variant.powers().map(|power| variant.power_name(power));
    match powers.find(|power| typo_distance(name, power).is_some()) {
        Some(power) if nearest_province(variant.map(), name, &[]).is_none() => {
            SetupError::new(cause, format!("did you mean {power}?"))
        }
        _ => SetupError::new(cause, as_place.remedy),
    }
}

/// The layers as one, with all that lies outside the frame cut off.
pub(super) fn clipped(layers: &[Arc<str>], frame: Rect) -> String {
    // Pictures may share a page, where an id must mean the same in all of them.
    let id = format!("region-{}-{}-{}-{}", frame.x0, frame.y0, frame.x1, frame.y1);
    let shape = frame.to_path(0.1).to_svg();
    let content = layers.join("\n");
    format!(
        r#"<clipPath id="{id}"><path d="{shape}"/></clipPath><g clip-path="url(#{id})">{content}</g>"#
    )
}
