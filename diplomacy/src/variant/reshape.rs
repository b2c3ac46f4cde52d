//! What becomes of inherited borders and fleets when a file changes a province's terrain or coasts.

use std::collections::HashMap;

use boardjudge_kernel::sort::sort_by;
use boardjudge_kernel::text::{excerpt, fold, is_same_name, listing};
use boardjudge_kernel::variant::{Sources, Text};

use super::file::{BorderTable, Borders, ProvinceEntry, VariantFile};
use super::load::listed;
use crate::Terrain;
use crate::text::without_coast;

/// An inherited province, as the extending file leaves it.
struct Reshaped<'a> {
    /// As the extending file has it.
    code: Text<'a>,
    terrain: Terrain,
    coasts: Vec<Text<'a>>,
}

/// The reshaped provinces by each of their inherited names, folded.
struct Reshaping<'a> {
    provinces: Vec<Reshaped<'a>>,
    by_name: HashMap<String, usize>,
    /// Each province with each neighbour whose fleet border reached none of its new coasts.
    lost: Vec<(usize, Text<'a>)>,
}

/// Takes from `base` what the provinces of `file` no longer allow. An army's border goes if an end
/// has become sea, and a fleet's if an end has become inland or has other coasts. Where a province
/// has lost its coasts, their borders and fleets become the province's own.
pub(super) fn apply<'a>(file: &VariantFile<'a>, base: &mut VariantFile<'a>, sources: &Sources) {
    let mut reshaping =
        Reshaping { provinces: Vec::new(), by_name: HashMap::new(), lost: Vec::new() };
    for entry in &file.provinces {
        if (entry.terrain.is_some() || entry.coasts.is_some())
            && let Some(old) =
                base.provinces.iter_mut().find(|it| is_same_name(&it.code, &entry.code))
        {
            reshaping.add(entry, old);
        }
    }
    if reshaping.provinces.is_empty() {
        return;
    }
    reshaping.fit_borders(&mut base.borders);
    reshaping.fit_borders(&mut base.one_way);
    for power in &mut base.powers {
        for unit in [&mut power.units, &mut power.default_builds].into_iter().flatten().flatten() {
            let place = unit.rsplit(' ').next().unwrap_or_default();
            if reshaping.find(place).is_some_and(|it| reshaping.provinces[it].coasts.is_empty()) {
                *unit = unit.prefix(without_coast(unit).len());
            }
        }
    }
    if !reshaping.lost.is_empty() {
        reshaping.report_lost_borders(file, base, sources);
    }
}

impl<'a> Reshaping<'a> {
    fn add(&mut self, entry: &ProvinceEntry<'a>, old: &mut ProvinceEntry<'a>) {
        let terrain = entry.terrain.or(old.terrain).unwrap_or(Terrain::Coastal);
        let kept = if terrain == Terrain::Coastal { listed(&old.coasts) } else { &[] };
        let coasts = entry.coasts.as_deref().unwrap_or(kept).to_vec();
        let folded = |coasts: &[Text]| coasts.iter().map(|coast| fold(coast)).collect::<Vec<_>>();
        if folded(&coasts) != folded(listed(&old.coasts)) {
            old.coasts = None;
            old.coasts_at = None;
        } else if Some(terrain) == old.terrain {
            return;
        }
        self.by_name.extend(old.names().map(|name| (fold(name), self.provinces.len())));
        self.provinces.push(Reshaped { code: entry.code.clone(), terrain, coasts });
    }

    fn find(&self, place: &str) -> Option<usize> {
        self.by_name.get(&fold(without_coast(place))).copied()
    }

    fn fit_borders(&mut self, borders: &mut Borders<'a>) {
        let mut by_army = Vec::new();
        let mut by_fleet = Vec::new();
        for (one, other) in pairs(&borders.army).chain(pairs(&borders.both)) {
            if self.takes_armies(one) && self.takes_armies(other) {
                by_army.push((self.army_end(one), vec![self.army_end(other)]));
            }
        }
        for (one, other) in pairs(&borders.fleet).chain(pairs(&borders.both)) {
            if !self.takes_fleets(one) || !self.takes_fleets(other) {
                continue;
            }
            if let (Some(one), Some(other)) =
                (self.fleet_end(one, other), self.fleet_end(other, one))
            {
                by_fleet.push((one, vec![other]));
            }
        }
        *borders = Borders {
            army: by_army.into_iter().collect(),
            fleet: by_fleet.into_iter().collect(),
            both: BorderTable::default(),
        };
    }

    fn takes_armies(&self, end: &str) -> bool {
        self.find(end).is_none_or(|index| self.provinces[index].terrain != Terrain::Sea)
    }

    fn takes_fleets(&self, end: &str) -> bool {
        self.find(end).is_none_or(|index| self.provinces[index].terrain != Terrain::Inland)
    }

    fn army_end(&self, end: &Text<'a>) -> Text<'a> {
        if self.find(end).is_some() { end.prefix(without_coast(end).len()) } else { end.clone() }
    }

    /// How a fleet's border names this end now. If it names none of the coasts, it is noted as lost.
    fn fleet_end(&mut self, end: &Text<'a>, neighbour: &Text<'a>) -> Option<Text<'a>> {
        let Some(index) = self.find(end) else { return Some(end.clone()) };
        let coasts = &self.provinces[index].coasts;
        if coasts.is_empty() {
            return Some(end.prefix(without_coast(end).len()));
        }
        let coast = end.split_once('/').map_or("", |(_, coast)| coast);
        if coasts.iter().any(|known| is_same_name(known, coast)) {
            return Some(end.clone());
        }
        self.lost.push((index, neighbour.clone()));
        None
    }

    /// Tells the designer which of the lost borders they have not stated anew. That may be meant,
    /// unless no fleet border is left at all.
    fn report_lost_borders(&self, file: &VariantFile, base: &VariantFile, sources: &Sources) {
        // A border may name a province by its code or by any of its names.
        let mut codes = HashMap::new();
        for entry in base.provinces.iter().chain(&file.provinces) {
            codes.extend(entry.names().map(|name| (fold(name), &*entry.code)));
        }
        let code_of = |place: &str| {
            let name = without_coast(place);
            codes.get(&fold(name)).unwrap_or(&name).to_uppercase()
        };
        let mut stated = vec![Vec::new(); self.provinces.len()];
        let mut lost = stated.clone();
        for (index, neighbour) in &self.lost {
            lost[*index].push(code_of(neighbour));
        }
        for borders in [&file.borders, &file.one_way, &base.borders, &base.one_way] {
            for (one, other) in pairs(&borders.fleet).chain(pairs(&borders.both)) {
                for (end, neighbour) in [(one, other), (other, one)] {
                    if let Some(index) = self.find(end) {
                        stated[index].push(code_of(neighbour));
                    }
                }
            }
        }
        for (index, (mut missing, mut stated)) in lost.into_iter().zip(stated).enumerate() {
            sort_by(&mut stated, Ord::cmp);
            sort_by(&mut missing, Ord::cmp);
            missing.dedup();
            missing.retain(|neighbour| stated.binary_search(neighbour).is_err());
            let Some(example) = missing.first() else { continue };
            let Reshaped { code, coasts, .. } = &self.provinces[index];
            let message = format!(
                "{:?} has new coasts, and none of them has its inherited fleet border with {}",
                excerpt(code),
                listing(&missing, "or")
            );
            let coast = excerpt(&format!("{code}/{}", coasts[0]));
            let help = format!(
                "state each with its coast: `borders: (fleet: {{{coast:?}: [{example:?}]}})`"
            );
            if stated.is_empty() {
                sources.fault_at(code, message, help);
            } else {
                sources.warn_at(code, message, help);
            }
        }
    }
}

fn pairs<'t, 'a>(table: &'t BorderTable<'a>) -> impl Iterator<Item = (&'t Text<'a>, &'t Text<'a>)> {
    table.iter().flat_map(|(one, others)| others.iter().map(move |other| (one, other)))
}
