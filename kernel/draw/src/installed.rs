//! The machine's own fonts. They are looked at only for a letter that the built-in fonts lack.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex, OnceLock, PoisonError};

use fontdb::{Database, FaceInfo, ID, Stretch, Style, Weight};
use resvg::usvg::FontData;
use skrifa::{FontRef, MetadataProvider};

struct Installed {
    database: Database,
    /// The plainest first, each with its file once that is needed.
    faces: Vec<(ID, OnceLock<Option<FontData>>)>,
    /// For each letter that has been asked for, the first face that has it.
    found: Mutex<HashMap<char, Option<usize>>>,
}

static INSTALLED: LazyLock<Installed> = LazyLock::new(|| {
    let mut database = Database::new();
    database.load_system_fonts();
    // A font of last resort claims every letter, and draws a box for each.
    let is_real = |face: &&FaceInfo| !face.post_script_name.contains("LastResort");
    let mut faces: Vec<_> = database.faces().filter(is_real).collect();
    faces.sort_by_key(|face| {
        let name = &face.post_script_name;
        let is_unusual =
            face.style != Style::Normal || face.stretch != Stretch::Normal || face.monospaced;
        (is_unusual, face.weight.0.abs_diff(Weight::NORMAL.0), !name.contains("Sans"), name)
    });
    let faces = faces.into_iter().map(|face| (face.id, OnceLock::new())).collect();
    Installed { database, faces, found: Mutex::default() }
});

/// The number of an installed face that has this letter.
pub(crate) fn face_with(letter: char) -> Option<usize> {
    let Installed { database, faces, found } = &*INSTALLED;
    let has_letter = |file: &[u8], index| {
        FontRef::from_index(file, index).is_ok_and(|font| font.charmap().map(letter).is_some())
    };
    let search =
        || faces.iter().position(|&(id, _)| database.with_face_data(id, has_letter) == Some(true));
    *found.lock().unwrap_or_else(PoisonError::into_inner).entry(letter).or_insert_with(search)
}

/// The file of the face with this number.
pub(crate) fn load(face: usize) -> Option<FontData> {
    let (id, file) = INSTALLED.faces.get(face)?;
    let copy = |file: &[u8], index| FontData::new(file.to_vec(), index);
    file.get_or_init(|| INSTALLED.database.with_face_data(*id, copy)).clone()
}
