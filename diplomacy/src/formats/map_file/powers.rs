//! The lines of a `.map` file that give the powers, their centres and their units.

use boardjudge_kernel::text::excerpt;

use super::{MapFile, title_case};
use crate::text::without_coast;

#[derive(Default)]
pub(super) struct PowerLines {
    pub name: String,
    pub adjective: Option<String>,
    pub homes: Vec<String>,
    /// Whether its homes were last given by `INHABITS` or `HOMES`, and not beside its name. A line of
    /// the one sort replaces the homes that the other sort gave.
    is_inhabiting: bool,
    /// What it owns at the start, if that is not just its homes.
    pub owns: Option<Vec<String>>,
    /// `A` or `F`, and a place.
    pub units: Vec<(char, String)>,
    pub is_dummy: bool,
}

impl PowerLines {
    pub fn retain_places(&mut self, stays: impl Fn(&str) -> bool) {
        for centres in [&mut self.homes].into_iter().chain(&mut self.owns) {
            centres.retain(|centre| stays(centre));
        }
        self.units.retain(|(_, place)| stays(place));
    }
}

/// `AUSTRIA-HUNGARY` as `AustriaHungary`. The Python package drops such marks from a power's name,
/// and so the records of its games lack them.
fn power_name(word: &str) -> String {
    title_case(word).replace(['-', '+', '.'], "")
}

impl MapFile {
    fn find_power(&self, word: &str) -> Option<usize> {
        let name = power_name(word).to_uppercase();
        self.powers.iter().position(|power| power.name.to_uppercase() == name)
    }

    /// `FRANCE (FRENCH:F) BRE MAR PAR`
    pub(super) fn declare_power(
        &mut self,
        word: &str,
        mut codes: Vec<String>,
    ) -> Result<(), String> {
        // The package takes any unknown word for a power, so a misspelt terrain has to be caught here.
        if codes.iter().any(|code| code == "ABUTS") {
            let word = excerpt(word);
            return Err(format!("{word:?} is no terrain; use LAND, WATER, COAST, PORT or SHUT"));
        }
        if codes.iter().any(|code| code.starts_with("->")) {
            return Err("renaming cannot be imported".into());
        }
        let index = self.find_power(word).unwrap_or(self.powers.len());
        if index == self.powers.len() {
            self.powers.push(PowerLines { name: power_name(word), ..PowerLines::default() });
        }
        self.current = Some(index);
        if codes.first().is_some_and(|first| first.starts_with('(')) {
            let brackets = codes.remove(0);
            let adjective = brackets.trim_matches(['(', ')']).split(':').next();
            let adjective = adjective.filter(|word| !word.is_empty());
            self.powers[index].adjective = adjective.map(|word| title_case(word).replace('+', " "));
        }
        if codes.is_empty() { Ok(()) } else { self.change_homes(index, codes, false) }
    }

    /// Adds each home, or removes it if it begins with `-`. Either way it is a centre.
    fn change_homes(
        &mut self,
        index: usize,
        codes: Vec<String>,
        is_inhabiting: bool,
    ) -> Result<(), String> {
        let power = &mut self.powers[index];
        if power.is_inhabiting != is_inhabiting {
            power.is_inhabiting = is_inhabiting;
            power.homes.clear();
        }
        for code in codes {
            if code.starts_with(['+', '*', '&']) {
                let code = excerpt(&code);
                return Err(format!("it needs a factory, partisan or hidden site ({})", &*code));
            }
            let centre = code.trim_start_matches('-');
            self.neutral_centres.insert(centre.to_owned());
            if centre == code {
                for power in &mut self.powers {
                    power.homes.retain(|home| home != centre);
                }
                self.powers[index].homes.push(code);
            } else {
                self.powers[index].homes.retain(|home| home != centre);
            }
        }
        Ok(())
    }

    /// `UNOWNED BEL HOL -DEN`. A power's home stays its home.
    pub(super) fn read_neutral_centres(&mut self, codes: Vec<String>) {
        self.current = None;
        for code in codes {
            match code.strip_prefix('-') {
                Some(centre) => self.neutral_centres.remove(centre),
                None => self.neutral_centres.insert(code),
            };
        }
    }

    /// `UNPLAYED ITALY`. The homes stay centres.
    pub(super) fn remove_powers(&mut self, names: &[String]) -> Result<(), String> {
        for index in self.powers_meant(names)?.into_iter().rev() {
            self.powers.remove(index);
        }
        self.current = None;
        Ok(())
    }

    pub(super) fn make_dummies(&mut self, names: &[String]) -> Result<(), String> {
        for index in self.powers_meant(names)? {
            self.powers[index].is_dummy = true;
        }
        Ok(())
    }

    /// The indexes of the named powers, of all others after `ALL EXCEPT`, or of the current one if
    /// none is named.
    fn powers_meant(&self, words: &[String]) -> Result<Vec<usize>, String> {
        let Some(first) = words.first() else { return Ok(vec![self.current_power()?]) };
        let mut named = Vec::new();
        for name in words.iter().skip_while(|&word| word == "ALL" || word == "EXCEPT") {
            let unknown = || format!("no power is called {:?}", excerpt(name));
            named.push(self.find_power(name).ok_or_else(unknown)?);
        }
        Ok((0..self.powers.len())
            .filter(|index| (first == "ALL") != named.contains(index))
            .collect())
    }

    fn current_power(&self) -> Result<usize, String> {
        self.current.ok_or_else(|| "this line needs a power before it".into())
    }

    pub(super) fn read_power_line(
        &mut self,
        keyword: &str,
        mut codes: Vec<String>,
    ) -> Result<(), String> {
        if keyword == "CENTERS" && self.current.is_none() {
            self.read_neutral_centres(codes);
            return Ok(());
        }
        let current = self.current_power()?;
        let power = &mut self.powers[current];
        match (keyword, &codes[..]) {
            ("UNITS", _) => power.units.clear(),
            ("OWNS", _) => power.owns.get_or_insert_default().append(&mut codes),
            ("CENTERS", _) => power.owns = Some(codes),
            ("INHABITS", _) => self.change_homes(current, codes, true)?,
            ("HOME" | "HOMES", _) => {
                power.homes.clear();
                self.change_homes(current, codes, true)?;
            }
            (_, [code]) => {
                for power in &mut self.powers {
                    power.units.retain(|(_, place)| without_coast(place) != without_coast(code));
                }
                let kind = if keyword == "A" { 'A' } else { 'F' };
                self.powers[current].units.push((kind, code.clone()));
            }
            _ => return Err("a unit's line has one place, as in `A PAR`".into()),
        }
        Ok(())
    }
}
