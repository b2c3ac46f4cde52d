//! A map of the Python package `diplomacy`, as a variant that is played by that package's rules.

use std::collections::HashMap;
use std::io::ErrorKind;

use boardjudge_diplomacy::{Rulebook, Variant};
use pyo3::PyResult;

use crate::convert::exception;

#[derive(Clone)]
pub struct Source {
    /// A built-in variant, unless there is an imported one.
    pub name: String,
    /// The variant file that was made from a `.map` file.
    pub imported: Option<String>,
    pub builds_anywhere: bool,
}

impl Source {
    /// `homes` is by a power's code. A power that it leaves out has those of the map.
    pub fn variant(&self, homes: &HashMap<String, Vec<String>>) -> PyResult<Variant> {
        let plain = self.extended("")?;
        if homes.is_empty() && plain.powers().all(|power| plain.players().contains(power)) {
            return Ok(plain);
        }
        let mut powers = String::new();
        for power in plain.powers() {
            // The package takes orders from a `DUMMY` power as from any other.
            powers += &format!("(name: {:?}, neutral: false", plain.power_name(power));
            if let Some(own) = homes.get(&plain.power_code(power)) {
                powers += &format!(", homes: [], also_builds_in: {own:?}, removals_from: {own:?}");
            }
            powers += "),";
        }
        self.extended(&format!("powers: [{powers}]"))
    }

    fn extended(&self, fields: &str) -> PyResult<Variant> {
        let name = &self.name;
        let base = if self.imported.is_some() { "imported.ron" } else { name };
        let sites = if self.builds_anywhere { "AnyOwned" } else { "OwnHome" };
        let text = format!(
            "(format: 1, name: {name:?}, extends: {base:?}, build_sites: {sites}, {fields})"
        );
        let read = |_: &str| self.imported.clone().ok_or(ErrorKind::NotFound.into());
        let variant = Variant::from_ron_with(&text, read).map_err(exception)?;
        Ok(variant.with_rulebook(Rulebook::PYTHON_DIPLOMACY))
    }
}
