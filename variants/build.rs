//! Lists the files of each folder, so that adding a variant needs no Rust.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::{env, error::Error, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let text = |stem: &OsStr, path: &Path| {
        format!("File {{ stem: {stem:?}, text: include_str!({path:?}) }}")
    };
    list("diplomacy", "ron", text)?;
    list("monopoly", "ron", text)?;
    list("maps", "bin", |_, path| format!("include_bytes!({path:?})"))
}

/// Writes an array with an entry for each file that has this extension.
fn list(
    folder: &str,
    extension: &str,
    entry: fn(&OsStr, &Path) -> String,
) -> Result<(), Box<dyn Error>> {
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let out = PathBuf::from(env::var("OUT_DIR")?);
    println!("cargo::rerun-if-changed={folder}");

    let mut entries = Vec::new();
    for file in fs::read_dir(root.join(folder))? {
        let path = file?.path();
        if let Some(stem) = path.file_stem()
            && path.extension().is_some_and(|its| its == extension)
        {
            entries.push(entry(stem, &path));
        }
    }
    entries.sort();
    fs::write(out.join(folder).with_extension("rs"), format!("&[{}]", entries.join(",")))?;
    Ok(())
}
