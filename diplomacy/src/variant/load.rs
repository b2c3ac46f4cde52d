//! Checking a variant file, and building its tables.

use std::{collections::HashMap, fmt, sync::Arc};

use boardjudge_kernel::{Seat, Span};
use ron::extensions::Extensions;

use super::file::{Borders, FORMAT, PowerEntry, ProvinceEntry, VariantFile};
use super::{Data, PowerData, Variant, built_in};
use crate::board::{ByProvince, ProvinceData};
use crate::formats::Text;
use crate::text::{excerpt, fold};
use crate::{
    Location, Map, Position, PositionBuilder, Power, Province, Resolver, Rulebook, Terrain, Unit,
    UnitKind,
};

/// Why a text is no variant.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct VariantError {
    /// The line and column, unless the fault is in the file as a whole.
    place: Option<(usize, usize)>,
    message: String,
}

impl fmt::Display for VariantError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((line, column)) = self.place {
            write!(f, "line {line}, column {column}: ")?;
        }
        f.write_str(&self.message)
    }
}

impl Variant {
    /// The most bytes that a variant file may have.
    pub const SIZE_LIMIT: usize = 8 << 20;

    /// Loads the text of a variant file.
    ///
    /// # Errors
    ///
    /// The first fault in it, with its line and column.
    pub fn from_ron(text: &str) -> Result<Variant, VariantError> {
        if text.len() > Variant::SIZE_LIMIT {
            return Err(whole_file("a variant file may have at most 8 MB"));
        }
        let loader = Loader { text };
        let mut file = parse(text)?;
        while let Some(name) = file.extends.take() {
            let base = built_in::text(&name)
                .ok_or_else(|| loader.fault(&name, "is no built-in variant"))?;
            file = file.inherit(parse(base)?);
        }
        loader.variant(file)
    }
}

fn parse(text: &str) -> Result<VariantFile<'_>, VariantError> {
    let options = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
    let file: VariantFile = options.from_str(text).map_err(|error| VariantError {
        place: Some((error.span.start.line, error.span.start.col)),
        message: error.code.to_string(),
    })?;
    if file.format != FORMAT {
        return Err(whole_file(format!(
            "this file has format {}, and this release reads format {FORMAT}",
            file.format
        )));
    }
    Ok(file)
}

fn whole_file(message: impl Into<String>) -> VariantError {
    VariantError { place: None, message: message.into() }
}

fn required<T>(part: Option<T>, name: &str) -> Result<T, VariantError> {
    part.ok_or_else(|| {
        whole_file(format!("the variant has no `{name}`, and extends none that has"))
    })
}

struct Loader<'a> {
    text: &'a str,
}

impl Loader<'_> {
    fn variant(&self, file: VariantFile) -> Result<Variant, VariantError> {
        let powers = required(file.powers, "powers")?;
        let mut provinces = self.provinces(required(file.provinces, "provinces")?)?;
        let power_data = self.powers(&powers, &mut provinces)?;
        let crossings = self.crossings(&required(file.borders, "borders")?, &provinces)?;
        let map = Map::new(provinces.data, crossings);

        let first_phase = required(file.first_phase, "first_phase")?;
        let phase = first_phase.parse().map_err(|error| self.error(&first_phase, error))?;
        let start = Arc::new(Position::empty(&map, phase));
        let data = Data {
            name: file.name,
            aliases: file.aliases,
            designer: file.designer,
            map,
            powers: power_data,
            build_sites: file.build_sites.unwrap_or_default(),
            victory: required(file.victory, "victory")?,
            vocabulary: Default::default(),
        };
        let variant = Variant {
            data: Arc::new(data),
            start,
            rulebook: Rulebook::default(),
            resolver: Resolver::default(),
        };
        Ok(Variant { start: Arc::new(self.start(&variant, &powers)?), ..variant })
    }

    fn provinces(&self, mut entries: Vec<ProvinceEntry>) -> Result<Provinces, VariantError> {
        if entries.iter().map(|entry| 1 + entry.coasts.len()).sum::<usize>() > Province::LIMIT {
            return Err(whole_file("a variant may have at most 1,024 provinces and coasts"));
        }
        entries.sort_by_key(|entry| entry.terrain != Terrain::Sea);

        let mut by_name = HashMap::new();
        for (index, entry) in entries.iter().enumerate() {
            let names =
                [&entry.code, &entry.name].into_iter().chain(&entry.old_code).chain(&entry.aliases);
            self.claim(&mut by_name, names, Province::new(index), "province")?;
            for code in entry.coasts.iter().chain([&entry.code]) {
                if code.is_empty() || !code.chars().all(char::is_alphanumeric) {
                    return Err(
                        self.fault(code, "cannot be a code, which has only letters and digits")
                    );
                }
            }
            if !entry.coasts.is_empty() && entry.terrain != Terrain::Coastal {
                return Err(
                    self.fault(&entry.code, "has named coasts, so its terrain must be Coastal")
                );
            }
            if entry.coasts.len() == 1 || entry.coasts.len() > Location::COAST_LIMIT {
                return Err(
                    self.fault(&entry.code, "must have no named coast, or from two to seven")
                );
            }
        }

        let data = entries.into_iter().map(|entry| ProvinceData {
            code: entry.code.to_uppercase(),
            old_code: entry.old_code.map(|code| code.to_uppercase()),
            name: entry.name.to_string(),
            aliases: entry.aliases.iter().map(Text::to_string).collect(),
            terrain: entry.terrain,
            coasts: entry.coasts.iter().map(|coast| coast.to_uppercase()).collect(),
            centre: entry.centre,
            home: None,
        });
        Ok(Provinces { data: data.collect(), by_name })
    }

    fn powers(
        &self,
        entries: &[PowerEntry],
        provinces: &mut Provinces,
    ) -> Result<Vec<PowerData>, VariantError> {
        if !(1..=Seat::LIMIT).contains(&entries.len()) {
            return Err(whole_file("a variant must have from 1 to 64 powers"));
        }
        let mut by_name = HashMap::new();
        let mut powers = Vec::new();
        for (index, entry) in entries.iter().enumerate() {
            let names = || [&entry.name].into_iter().chain(&entry.adjective).chain(&entry.aliases);
            self.claim(&mut by_name, names(), index, "power")?;
            for name in &entry.homes {
                let home = self.location(provinces, name)?.province();
                if !provinces.data[home].centre {
                    return Err(self.fault(name, "is no supply centre, so it cannot be a home"));
                } else if provinces.data[home].home.replace(Power::new(index)).is_some() {
                    return Err(self.fault(name, "is already a home centre"));
                }
            }
            powers.push(PowerData {
                name: entry.name.to_string(),
                adjective: entry.adjective.as_ref().unwrap_or(&entry.name).to_string(),
                aliases: entry.aliases.iter().map(Text::to_string).collect(),
                keys: names().map(|name| fold(name)).collect(),
            });
        }
        Ok(powers)
    }

    /// Every step that a unit can make: each border, both ways.
    fn crossings(
        &self,
        borders: &Borders,
        provinces: &Provinces,
    ) -> Result<Vec<(Unit, Location)>, VariantError> {
        let mut crossings = Vec::new();
        let (army, fleet) = (UnitKind::Army, UnitKind::Fleet);
        for (kind, table) in [
            (army, &borders.army),
            (fleet, &borders.fleet),
            (army, &borders.both),
            (fleet, &borders.both),
        ] {
            let unit = |name: &Text| {
                let unit = Unit::new(kind, self.location(provinces, name)?);
                let admitted = provinces.data[unit.province()].admits(unit);
                admitted.then_some(unit).ok_or_else(|| {
                    self.fault(
                        name,
                        format!("has a border for a unit that cannot stand there: any {kind}"),
                    )
                })
            };
            for (name, others) in table.iter() {
                let here = unit(name)?;
                for name in others {
                    let there = unit(name)?;
                    if here.province() == there.province() {
                        return Err(self.fault(name, "cannot border itself"));
                    }
                    crossings.extend([(here, there.location()), (there, here.location())]);
                }
            }
        }
        Ok(crossings)
    }

    fn start(&self, variant: &Variant, powers: &[PowerEntry]) -> Result<Position, VariantError> {
        let mut start = PositionBuilder::new(variant, variant.start.phase());
        for (power, entry) in variant.powers().zip(powers) {
            for name in &entry.homes {
                start.named_centre(power, name).map_err(|error| self.error(name, error))?;
            }
            for name in &entry.units {
                start.named_unit(power, name).map_err(|error| self.error(name, error))?;
            }
        }
        start.build().map_err(|error| whole_file(error.to_string()))
    }

    /// Gives each name to `owner`, unless another has it.
    fn claim<'t, T: Copy + PartialEq>(
        &self,
        owners: &mut HashMap<String, T>,
        names: impl Iterator<Item = &'t Text<'t>>,
        owner: T,
        noun: &str,
    ) -> Result<(), VariantError> {
        for name in names {
            let key = fold(name);
            if key.is_empty() {
                return Err(self.fault(name, "is no name, since it has no letter or digit"));
            } else if *owners.entry(key).or_insert(owner) != owner {
                return Err(self.fault(name, format!("is already the name of another {noun}")));
            }
        }
        Ok(())
    }

    fn location(&self, provinces: &Provinces, name: &Text) -> Result<Location, VariantError> {
        let (province, coast) = name
            .split_once('/')
            .map_or((&**name, None), |(province, coast)| (province, Some(coast)));
        let &id = provinces
            .by_name
            .get(&fold(province))
            .ok_or_else(|| self.fault(name, "is no province"))?;
        let Some(coast) = coast else { return Ok(id.into()) };
        provinces.data[id]
            .coast(id, coast)
            .ok_or_else(|| self.fault(name, "is no coast of that province"))
    }

    fn fault(&self, name: &Text, what: impl fmt::Display) -> VariantError {
        self.error(name, format!("{:?} {what}", excerpt(name)))
    }

    fn error(&self, name: &Text, message: impl fmt::Display) -> VariantError {
        let span = crate::text::range_in(self.text, name).map(|bytes| Span::new(self.text, bytes));
        VariantError {
            place: span.map(|span| (span.line, span.column)),
            message: message.to_string(),
        }
    }
}

struct Provinces {
    data: ByProvince<ProvinceData>,
    by_name: HashMap<String, Province>,
}
