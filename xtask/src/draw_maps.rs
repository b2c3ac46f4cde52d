//! Draws the built-in variants' maps into `variants/maps`. Variants with the same board and points share a file.

use std::fs;

use anyhow::{Context, Result, ensure};
use boardjudge_diplomacy::{Variant, stored_maps};
use rayon::prelude::*;

use crate::workspace::{entries, root, stem};

/// Draws the maps whose data has changed, or `all`.
pub fn run(all: bool) -> Result<()> {
    let folder = root().join("variants/maps");
    let groups = groups()?;
    for (name, path) in entries(&folder)? {
        if groups.iter().all(|(own, _)| own != stem(&name)) {
            fs::remove_file(path)?;
        }
    }
    groups.par_iter().with_max_len(1).try_for_each(|(name, variants)| {
        let path = folder.join(format!("{name}.bin"));
        let is_fresh = fs::read(&path).is_ok_and(|bytes| stored_maps::is_file_of(&bytes, variants));
        if all || !is_fresh {
            let bytes = stored_maps::draw_file(variants, None);
            println!("{name}: {} bytes", bytes.len());
            fs::write(path, bytes)?;
        }
        Ok(())
    })
}

/// The variants that share each map, under the shortest of their files' names.
fn groups() -> Result<Vec<(String, Vec<Variant>)>> {
    let files = entries(&root().join("variants/diplomacy"))?;
    let mut names: Vec<_> = files.iter().map(|(name, _)| stem(name)).collect();
    names.sort_by_key(|&name| (name != "classical", name.len(), name));
    let mut checksums = Vec::new();
    let mut groups = Vec::<(String, Vec<Variant>)>::new();
    for name in names {
        let variant = Variant::built_in(name).with_context(|| format!("{name} is not built in"))?;
        let checksum = stored_maps::map_checksum(&variant);
        if let Some(index) = checksums.iter().position(|&known| known == checksum) {
            let (first, variants) = &mut groups[index];
            let count = |variant: &Variant| variant.map().provinces().len();
            ensure!(
                count(&variants[0]) == count(&variant),
                "{first} and {name} have the same checksum"
            );
            variants.push(variant);
        } else {
            checksums.push(checksum);
            groups.push((name.to_owned(), vec![variant]));
        }
    }
    Ok(groups)
}
