//! Lists the RON files of each game's folder, so that adding a variant needs no Rust.

use std::{env, error::Error, fs, path::PathBuf};

fn main() -> Result<(), Box<dyn Error>> {
    list("diplomacy")?;
    list("monopoly")
}

fn list(game: &str) -> Result<(), Box<dyn Error>> {
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let out = PathBuf::from(env::var("OUT_DIR")?);
    println!("cargo::rerun-if-changed={game}");

    let mut entries = Vec::new();
    for entry in fs::read_dir(root.join(game))? {
        let path = entry?.path();
        if let Some(stem) = path.file_stem()
            && path.extension().is_some_and(|extension| extension == "ron")
        {
            entries.push(format!("File {{ stem: {stem:?}, text: include_str!({path:?}) }}"));
        }
    }
    entries.sort();
    fs::write(out.join(game).with_extension("rs"), format!("&[{}]", entries.join(",")))?;
    Ok(())
}
