//! What painting an SVG as pixels would take, worked out before any of it is spent.
//!
//! A few bytes can describe a huge image, pattern or filter, and a failed allocation ends the process.
//! This walks the drawing as the renderer does, and adds up the buffers that it would hold at once.

use resvg::usvg::filter::Filter;
use resvg::usvg::filtra_types::Primitive;
use resvg::usvg::{Group, Image, ImageKind, Node, Paint, Transform, Tree};

use crate::PngError;

/// The most bytes that may be held at once, besides the PNG's own pixels.
const MEMORY_LIMIT: f64 = 1e9;
/// The most pixels that embedded images may have in all. One is decoded each time that it is used.
const IMAGE_LIMIT: f64 = 2e9;
const BYTES_PER_PIXEL: f64 = 4.0;
/// The renderer lets a filter's layer be this many times as wide and as high as the page.
const FILTER_OVERHANG: f64 = 5.0;

/// Checks that a drawing can be painted at this scale on a page of this width and height.
///
/// # Errors
///
/// If that would take too much memory. The error names the part of the drawing, and the limit.
pub fn check_png_cost(tree: &Tree, scale: f64, page: (f64, f64)) -> Result<(), PngError> {
    let transform = Transform::from_scale(scale as f32, scale as f32);
    let mut meter = Meter { page, image_pixels: 0.0 };
    meter.children(tree.root(), Canvas { transform, size: page, held: 0.0 })
}

/// What is being painted on.
#[derive(Clone, Copy)]
struct Canvas {
    transform: Transform,
    size: (f64, f64),
    /// The bytes of every buffer that is in use meanwhile.
    held: f64,
}

impl Canvas {
    fn pixels(self) -> f64 {
        self.size.0 * self.size.1
    }

    /// Adds a buffer of this canvas's size to the memory in use. `what` names it in the error.
    fn holding(self, bytes_per_pixel: f64, what: &str) -> Result<Canvas, PngError> {
        let held = self.held + self.pixels() * bytes_per_pixel;
        if held <= MEMORY_LIMIT {
            return Ok(Canvas { held, ..self });
        }
        let (width, height) = self.size;
        Err(PngError(format!(
            "{what} of {width:.0} by {height:.0} pixels would bring the memory for a PNG to {:.2} GB, \
             and the limit is 1 GB",
            held / 1e9
        )))
    }

    fn transformed(self, transform: Transform) -> Canvas {
        Canvas { transform: self.transform.pre_concat(transform), ..self }
    }
}

struct Meter {
    page: (f64, f64),
    image_pixels: f64,
}

impl Meter {
    fn children(&mut self, group: &Group, canvas: Canvas) -> Result<(), PngError> {
        for node in group.children() {
            match node {
                Node::Group(group) => self.group(group, canvas)?,
                Node::Text(text) => self.group(text.flattened(), canvas)?,
                Node::Image(image) if image.is_visible() => self.image(image, canvas)?,
                Node::Path(path) if path.is_visible() => {
                    if let Some(fill) = path.fill() {
                        self.paint(fill.paint(), canvas)?;
                    }
                    if let Some(stroke) = path.stroke() {
                        self.paint(stroke.paint(), canvas)?;
                    }
                }
                Node::Image(_) | Node::Path(_) => {}
            }
        }
        Ok(())
    }

    fn group(&mut self, group: &Group, canvas: Canvas) -> Result<(), PngError> {
        let canvas = canvas.transformed(group.transform());
        if !group.should_isolate() {
            return self.children(group, canvas);
        }
        let Some(layer) = self.layer(group, canvas) else { return Ok(()) };
        let what = if group.filters().is_empty() { "a layer within layers" } else { "a filter" };
        let layer = layer.holding(BYTES_PER_PIXEL, what)?;
        self.children(group, layer)?;
        for filter in group.filters() {
            self.filter(filter, layer)?;
        }

        // Each clip or mask may have one of its own. It takes a layer, and a byte a pixel more.
        let mut clipped = layer;
        for clip in std::iter::successors(group.clip_path(), |clip| clip.clip_path()) {
            clipped = clipped.holding(BYTES_PER_PIXEL + 1.0, "a clip")?;
            self.children(clip.root(), clipped.transformed(clip.transform()))?;
        }
        let mut masked = layer;
        for mask in std::iter::successors(group.mask(), |mask| mask.mask()) {
            masked = masked.holding(BYTES_PER_PIXEL + 1.0, "a mask")?;
            self.children(mask.root(), masked)?;
        }
        Ok(())
    }

    /// The canvas on which a group is painted by itself; `None` if it covers nothing.
    fn layer(&self, group: &Group, canvas: Canvas) -> Option<Canvas> {
        let mut transform = canvas.transform;
        let mut largest = canvas.size;
        if !group.filters().is_empty() {
            // A filter is applied upright and turned afterwards, and then the page hardly bounds it.
            let overhang = if transform.has_skew() { f64::INFINITY } else { FILTER_OVERHANG };
            largest = (self.page.0 * overhang, self.page.1 * overhang);
            let Transform { sx, ky, kx, sy, .. } = transform;
            transform = Transform::from_scale(sx.hypot(ky), kx.hypot(sy));
        }
        let bounds = group.layer_bounding_box()?.transform(transform)?;
        let width = f64::from(bounds.width()).ceil().min(largest.0);
        let height = f64::from(bounds.height()).ceil().min(largest.1);
        Some(Canvas { transform, size: (width, height), held: canvas.held })
    }

    fn filter(&mut self, filter: &Filter, layer: Canvas) -> Result<(), PngError> {
        let (x_scale, y_scale) = layer.transform.get_scale();
        // The layer begins where the filter's region does.
        let region = filter.rect();
        let placing =
            filtra::Transform::new(x_scale, y_scale, -region.x() * x_scale, -region.y() * y_scale);
        let plan = filtra::Plan::new(filter, placing, layer.size.0 as u32, layer.size.1 as u32);
        // One more is for the scratch space of a step.
        let buffers = (plan.buffer_count() + 1) as f64;
        let filtering = layer.holding(buffers * BYTES_PER_PIXEL, "a filter")?;
        for step in filter.nodes() {
            if let Primitive::Image(root) = &step.primitive {
                self.children(root, filtering)?;
            }
        }
        Ok(())
    }

    fn paint(&mut self, paint: &Paint, canvas: Canvas) -> Result<(), PngError> {
        let Paint::Pattern(pattern) = paint else { return Ok(()) };
        let (x_scale, y_scale) = canvas.transform.pre_concat(pattern.transform()).get_scale();
        let width = f64::from(pattern.rect().width()) * f64::from(x_scale);
        let height = f64::from(pattern.rect().height()) * f64::from(y_scale);
        let tile = Canvas {
            transform: Transform::from_scale(x_scale, y_scale),
            size: (width.round(), height.round()),
            held: canvas.held,
        };
        self.children(pattern.root(), tile.holding(BYTES_PER_PIXEL, "a pattern's tile")?)
    }

    fn image(&mut self, image: &Image, canvas: Canvas) -> Result<(), PngError> {
        let size = (image.size().width().into(), image.size().height().into());
        let decoded = Canvas { size, ..canvas };
        // A decoder keeps its own copy beside the pixels, and a JPEG's coefficients too.
        let copies = if matches!(image.kind(), ImageKind::JPEG(_)) { 3.0 } else { 2.0 };
        decoded.holding(copies * BYTES_PER_PIXEL, "an embedded image")?;
        self.image_pixels += decoded.pixels();
        if self.image_pixels > IMAGE_LIMIT {
            return Err(PngError(
                "the embedded images, counted each time that they are used, have more than the limit \
                 of 2,000 million pixels"
                    .into(),
            ));
        }
        Ok(())
    }
}
