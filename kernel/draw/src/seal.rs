//! Checksums in our SVG and PNG files, which show whether one has been edited since it was written.

/// Begins an SVG's last comment, which holds the checksum of all before it.
const SVG_MARK: &str = "<!-- boardjudge ";
const SVG_END: &str = "</svg>\n";

/// A PNG's signature and header.
const PNG_HEADER_BYTES: usize = 33;

pub(crate) fn svg(document: &str) -> String {
    let drawing = document.strip_suffix(SVG_END).unwrap_or(document);
    format!("{drawing}{}", svg_ending(drawing))
}

/// Adds a text chunk after the header.
pub(crate) fn png(file: &[u8]) -> Vec<u8> {
    let (header, image) = file.split_at(PNG_HEADER_BYTES);
    [header, &png_chunk(image), image].concat()
}

pub(crate) fn is_intact(file: &[u8]) -> bool {
    is_intact_png(file) || str::from_utf8(file).is_ok_and(is_intact_svg)
}

fn is_intact_svg(file: &str) -> bool {
    file.rfind(SVG_MARK).is_some_and(|mark| file[mark..] == svg_ending(&file[..mark]))
}

fn is_intact_png(file: &[u8]) -> bool {
    let chunk_bytes = png_chunk(&[]).len();
    let parts = file.get(PNG_HEADER_BYTES..).and_then(|rest| rest.split_at_checked(chunk_bytes));
    parts.is_some_and(|(chunk, image)| chunk == png_chunk(image))
}

fn svg_ending(drawing: &str) -> String {
    format!("{SVG_MARK}{:08x} -->{SVG_END}", crc32fast::hash(drawing.as_bytes()))
}

fn png_chunk(image: &[u8]) -> Vec<u8> {
    let text = format!("Software\0boardjudge {:08x}", crc32fast::hash(image));
    let body = [b"tEXt", text.as_bytes()].concat();
    let length = text.len() as u32;
    [&length.to_be_bytes()[..], &body, &crc32fast::hash(&body).to_be_bytes()].concat()
}
