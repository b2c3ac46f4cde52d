//! A variant's own words for seasons, years and units. They change nothing in the rules.

use boardjudge_kernel::text::{fold, is_same_name};
use serde::Deserialize;

use super::Variant;
use crate::phase::Calendar;
use crate::{Phase, Season, UnitKind};

/// Each era that counts down, with the one that follows its year 1.
pub(crate) const ERA_PAIRS: [(&str, &str); 2] = [("BC", "AD"), ("BCE", "CE")];

#[derive(Debug, Default)]
pub(crate) struct Names {
    /// An empty name shows no season.
    pub seasons: Vec<(Season, String)>,
    pub years: Option<Years>,
    pub army: Option<String>,
    pub fleet: Option<String>,
}

/// How years are shown.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Years {
    /// What is shown for the year of the first phase, by default that year itself.
    pub first: Option<u32>,
    #[serde(default)]
    pub count_down: bool,
    /// What follows the number, such as `BC`.
    pub era: Option<String>,
}

impl Years {
    /// The number for a year, in a game that begins in `start`. One that counts down goes on below 1.
    fn number(&self, year: u32, start: u32) -> i64 {
        let elapsed = i64::from(year) - i64::from(start);
        i64::from(self.first.unwrap_or(start)) + if self.count_down { -elapsed } else { elapsed }
    }

    /// The year that has this [`number`](Self::number), unless that is before year 0.
    pub fn year(&self, number: i64, start: u32) -> Option<u32> {
        let offset = number - i64::from(self.first.unwrap_or(start));
        (i64::from(start) + if self.count_down { -offset } else { offset }).try_into().ok()
    }

    /// The era that begins when the count has run down, as AD follows BC.
    pub fn next_era(&self) -> Option<&'static str> {
        let era = fold(self.era.as_deref().filter(|_| self.count_down)?);
        ERA_PAIRS.iter().find(|&&(before, _)| before == era).map(|&(_, after)| after)
    }
}

/// Why some names could not be read back.
pub(super) struct NameFault {
    /// The field of the variant file.
    pub key: &'static str,
    pub message: String,
    pub help: &'static str,
}

impl Names {
    pub fn season(&self, season: Season) -> &str {
        let own = self.seasons.iter().find(|(named, _)| *named == season);
        own.map_or(season.name(), |(_, name)| name.trim())
    }

    /// Whether phases are shown in any other way than the usual one.
    pub fn has_dates(&self) -> bool {
        !self.seasons.is_empty() || self.years.is_some()
    }

    /// The variant's own name for a kind of unit, if it has one.
    pub fn unit(&self, kind: UnitKind) -> Option<&str> {
        match kind {
            UnitKind::Army => self.army.as_deref().map(str::trim),
            UnitKind::Fleet => self.fleet.as_deref().map(str::trim),
        }
    }

    pub(super) fn fault(&self, calendar: &Calendar) -> Option<NameFault> {
        let [army, fleet] = UnitKind::BOTH.map(|kind| self.unit(kind).unwrap_or(kind.name()));
        let is_word =
            |name: &str| name.starts_with(char::is_alphabetic) && name.chars().count() > 1;
        if !is_word(army) || !is_word(fleet) || is_same_name(army, fleet) {
            let message = format!("units cannot be called {army:?} and {fleet:?}");
            return Some(NameFault {
                key: "unit_names",
                message,
                help: "give each kind a word of its own",
            });
        }
        let era = self.years.as_ref().and_then(|years| years.era.as_deref());
        if let Some(era) = era.filter(|era| !era.starts_with(char::is_alphabetic)) {
            let message = format!("{era:?} is no name for an era");
            return Some(NameFault {
                key: "years",
                message,
                help: "write one such as BC, or leave it out",
            });
        }
        let is_alike =
            |&(one, other): &(Season, Season)| is_same_name(self.season(one), self.season(other));
        let (one, other) = calendar.seasons_of_one_year().find(is_alike)?;
        Some(NameFault {
            key: "season_names",
            message: format!(
                "{one:?} and {other:?} are in the same year, and would be shown alike"
            ),
            help: "give them different names",
        })
    }
}

impl Variant {
    /// A phase in the variant's own words, such as `Spring 480 BC Movement`. Most variants have none,
    /// and then it is as a [`Phase`] displays itself. [`read_phase`](Variant::read_phase) takes it back.
    pub fn phase_name(&self, phase: Phase) -> String {
        let season = self.names().season(phase.season());
        let space = if season.is_empty() { "" } else { " " };
        format!("{season}{space}{} {}", self.year_name(phase.year()), phase.kind().name())
    }

    /// The [year of a phase](Phase::year) as the variant shows it, such as `1901` or `480 BC`.
    pub fn year_name(&self, year: u32) -> String {
        let Some(years) = &self.names().years else { return year.to_string() };
        let number = years.number(year, self.start().phase().year());
        match (&years.era, years.next_era()) {
            (_, Some(next_era)) if number < 1 => format!("{} {next_era}", 1 - number),
            (Some(era), _) => format!("{number} {}", era.trim()),
            (None, _) => number.to_string(),
        }
    }

    /// What the variant calls a kind of unit: `army` or `fleet`, or a word of its own such as `king`.
    pub fn unit_name(&self, kind: UnitKind) -> &str {
        self.names().unit(kind).unwrap_or(kind.name())
    }

    /// `an army`, `a king`
    pub(crate) fn a_unit(&self, kind: UnitKind) -> String {
        let name = self.unit_name(kind);
        format!("{} {name}", article(name))
    }

    /// `armies`, `kings`
    pub(crate) fn units_name(&self, kind: UnitKind) -> String {
        plural(self.unit_name(kind))
    }

    /// A fixed sentence about armies and fleets, with the variant's words for them. It must not name
    /// a province, since that might have one of those words in it.
    pub(crate) fn with_unit_names(&self, sentence: &str) -> String {
        if UnitKind::BOTH.iter().all(|&kind| self.names().unit(kind).is_none()) {
            return sentence.to_owned();
        }
        let mut words: Vec<String> = Vec::new();
        for word in sentence.split(' ') {
            let bare = word.trim_end_matches(|c: char| !c.is_alphabetic());
            let name = match bare {
                "army" => self.unit_name(UnitKind::Army).to_owned(),
                "fleet" => self.unit_name(UnitKind::Fleet).to_owned(),
                "armies" => self.units_name(UnitKind::Army),
                "fleets" => self.units_name(UnitKind::Fleet),
                _ => {
                    words.push(word.to_owned());
                    continue;
                }
            };
            if let Some(before) = words.last_mut()
                && matches!(&**before, "a" | "an" | "A" | "An")
            {
                before.replace_range(1.., &article(&name)[1..]);
            }
            words.push(name + &word[bare.len()..]);
        }
        words.join(" ")
    }

    pub(crate) fn names(&self) -> &Names {
        &self.data.names
    }
}

fn article(noun: &str) -> &'static str {
    let noun = fold(noun);
    let sounds_like_y = ["UNI", "EU"].iter().any(|start| noun.starts_with(start));
    if noun.starts_with(['A', 'E', 'I', 'O', 'U']) && !sounds_like_y { "an" } else { "a" }
}

fn plural(noun: &str) -> String {
    match noun.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
        _ if ["s", "x", "ch", "sh"].iter().any(|end| noun.ends_with(end)) => format!("{noun}es"),
        _ => format!("{noun}s"),
    }
}
