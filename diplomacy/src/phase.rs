//! Phases, and the calendar that puts them in sequence.

use std::{fmt, str::FromStr};

use boardjudge_kernel::text::excerpt;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::UnknownName;

/// A time of year.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[non_exhaustive]
pub enum Season {
    /// The first turn of the year.
    Spring,
    /// A turn between the two, in a variant that has one. Its letter is `U`.
    Summer,
    /// The second turn, after which centres change hands.
    Fall,
    /// When units are built and removed.
    Winter,
}

/// What is ordered in a phase.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum PhaseKind {
    /// Holds, moves, supports and convoys.
    Movement,
    /// Retreats and disbands of dislodged units.
    Retreat,
    /// Builds and removals.
    Adjustment,
}

/// A phase of a game. Earlier phases compare as less. Some variants [show](crate::Variant::phase_name)
/// and [read](crate::Variant::read_phase) it in words of their own.
///
/// ```
/// use boardjudge_diplomacy::Phase;
///
/// let phase: Phase = "F1901R".parse()?;
/// assert_eq!(phase.to_string(), "Fall 1901 Retreat");
/// assert_eq!(phase.code(), "F1901R");
/// assert_eq!(phase, "autumn 1901 retreats".parse()?);
/// # Ok::<(), boardjudge_diplomacy::UnknownName>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(
    feature = "schema",
    derive(schemars::JsonSchema),
    schemars(with = "String", description = "Such as `S1901M`.")
)]
pub struct Phase {
    year: u32,
    season: Season,
    kind: PhaseKind,
}

impl Phase {
    /// Adjustments are dated with the winter, whatever the season.
    #[cfg(feature = "godip-service")]
    pub(crate) fn new(year: u32, season: Season, kind: PhaseKind) -> Phase {
        let season = if kind == PhaseKind::Adjustment { Season::Winter } else { season };
        Phase { year, season, kind }
    }

    /// The phase that a season and a kind name together. Without a kind it is the season's first.
    pub(crate) fn dated(year: u32, season: Season, kind: Option<PhaseKind>) -> Option<Phase> {
        match (season, kind) {
            // Many judges date the adjustments with the fall.
            (Season::Fall, Some(PhaseKind::Adjustment))
            | (Season::Winter, None | Some(PhaseKind::Adjustment)) => {
                Some(Phase { year, season: Season::Winter, kind: PhaseKind::Adjustment })
            }
            (Season::Winter, _) | (_, Some(PhaseKind::Adjustment)) => None,
            _ => Some(Phase { year, season, kind: kind.unwrap_or(PhaseKind::Movement) }),
        }
    }

    /// The year, as its code has it. It counts up, whatever the variant [shows](crate::Variant::year_name).
    pub const fn year(self) -> u32 {
        self.year
    }

    /// The season.
    pub const fn season(self) -> Season {
        self.season
    }

    /// Movement, retreat or adjustment.
    pub const fn kind(self) -> PhaseKind {
        self.kind
    }

    /// The short name, such as `S1901M`.
    pub fn code(self) -> String {
        let initial = |name: &'static str| &name[..1];
        let season = if self.season == Season::Summer { "U" } else { initial(self.season.name()) };
        format!("{season}{}{}", self.year, initial(self.kind.name()))
    }
}

/// One turn of a calendar: a movement phase and its retreats.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CalendarTurn {
    season: Season,
    /// What is added to the year on the way to the next turn.
    years_after: u16,
}

/// The turns of one cycle. After the last, centres change hands and that year's winter follows.
#[derive(Clone, Debug, Deserialize)]
#[serde(transparent)]
pub(crate) struct Calendar(Vec<CalendarTurn>);

impl Default for Calendar {
    fn default() -> Calendar {
        Calendar(vec![
            CalendarTurn { season: Season::Spring, years_after: 0 },
            CalendarTurn { season: Season::Fall, years_after: 1 },
        ])
    }
}

impl Calendar {
    /// Whether the seasons are in order and each cycle advances the year.
    pub fn is_sound(&self) -> bool {
        let ends_year = |last: &CalendarTurn| last.season < Season::Winter && last.years_after > 0;
        self.0.is_sorted_by(|a, b| a.season < b.season) && self.0.last().is_some_and(ends_year)
    }

    #[cfg(feature = "godip-service")]
    pub fn seasons(&self) -> impl Iterator<Item = Season> {
        self.0.iter().map(|turn| turn.season)
    }

    #[cfg(feature = "godip-service")]
    pub fn has_turns_in_one_year(&self) -> bool {
        self.0.iter().any(|turn| turn.years_after == 0)
    }

    /// Every two turns that fall in the same year.
    pub fn seasons_of_one_year(&self) -> impl Iterator<Item = (Season, Season)> {
        self.0.iter().enumerate().flat_map(|(index, turn)| {
            let same_year = self.0[index..].windows(2).take_while(|pair| pair[0].years_after == 0);
            same_year.map(|pair| (turn.season, pair[1].season))
        })
    }

    pub fn has_season(&self, season: Season) -> bool {
        season == Season::Winter || self.0.iter().any(|turn| turn.season == season)
    }

    /// Whether a game that begins with `first` could come to this phase, or have come from it.
    pub fn has(&self, phase: Phase, first: Phase) -> bool {
        let years = |turns: &[CalendarTurn]| {
            turns.iter().map(|turn| i64::from(turn.years_after)).sum::<i64>()
        };
        let start_of_cycle = |phase: Phase| {
            let turn = match phase.season {
                Season::Winter => self.0.len() - 1,
                Season::Spring | Season::Summer | Season::Fall => self.turn_of(phase)?,
            };
            Some((i64::from(phase.year) - years(&self.0[..turn])).rem_euclid(years(&self.0)))
        };
        start_of_cycle(phase).is_some() && start_of_cycle(phase) == start_of_cycle(first)
    }

    fn turn_of(&self, phase: Phase) -> Option<usize> {
        self.0.iter().position(|turn| turn.season == phase.season)
    }

    /// The year of the latest winter that has begun.
    pub fn last_winter(&self, phase: Phase) -> u32 {
        let Some(turn) = self.turn_of(phase) else { return phase.year };
        let since =
            self.0[..turn].iter().chain(self.0.last()).map(|turn| u32::from(turn.years_after));
        phase.year.saturating_sub(since.sum())
    }

    #[inline]
    pub fn after(&self, phase: Phase) -> Phase {
        if phase.kind == PhaseKind::Movement {
            return Phase { kind: PhaseKind::Retreat, ..phase };
        }
        let turn = |past: &CalendarTurn, next: &CalendarTurn| Phase {
            year: phase.year.saturating_add(past.years_after.into()),
            season: next.season,
            kind: PhaseKind::Movement,
        };
        match self.0.windows(2).find(|pair| pair[0].season == phase.season) {
            Some(pair) => turn(&pair[0], &pair[1]),
            None if phase.season == Season::Winter => turn(&self.0[self.0.len() - 1], &self.0[0]),
            None => Phase { season: Season::Winter, kind: PhaseKind::Adjustment, ..phase },
        }
    }
}

impl Season {
    pub(crate) const ALL: [Season; 4] =
        [Season::Spring, Season::Summer, Season::Fall, Season::Winter];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Season::Spring => "Spring",
            Season::Summer => "Summer",
            Season::Fall => "Fall",
            Season::Winter => "Winter",
        }
    }
}

impl PhaseKind {
    pub(crate) fn name(self) -> &'static str {
        match self {
            PhaseKind::Movement => "Movement",
            PhaseKind::Retreat => "Retreat",
            PhaseKind::Adjustment => "Adjustment",
        }
    }
}

impl fmt::Display for Phase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.season.name(), self.year, self.kind.name())
    }
}

impl FromStr for Phase {
    type Err = UnknownName;

    /// Reads `S1901M`, `Spring 1901`, `Fall 1902, Retreats`, `Winter 1903 builds` and the like.
    fn from_str(text: &str) -> Result<Phase, UnknownName> {
        const HINT: &str = "a year has five, such as S1901M, S1901R, F1901M, F1901R and W1901A";
        parse(text).ok_or_else(|| UnknownName(format!("{:?} is no phase; {HINT}", excerpt(text))))
    }
}

pub(crate) fn parse(text: &str) -> Option<Phase> {
    let is_digit = |c: char| c.is_ascii_digit();
    let first = text.find(is_digit)?;
    let last = text.rfind(is_digit)?;
    let is_one_of = |part: &str, words: &[&str]| {
        let part = part.trim_matches(|c: char| !c.is_alphanumeric());
        words.iter().any(|word| word.eq_ignore_ascii_case(part))
    };

    let season = match &text[..first] {
        word if is_one_of(word, &["s", "spr", "spring"]) => Season::Spring,
        word if is_one_of(word, &["u", "summer"]) => Season::Summer,
        word if is_one_of(word, &["f", "fall", "autumn"]) => Season::Fall,
        word if is_one_of(word, &["w", "win", "winter"]) => Season::Winter,
        _ => return None,
    };
    let rest = &text[last + 1..];
    let without_suffix = |word| rest.trim_end().strip_suffix(word);
    let kind = match ["phase", "Phase", "PHASE"]
        .into_iter()
        .find_map(without_suffix)
        .unwrap_or(rest)
    {
        word if is_one_of(word, &["", "orders"]) && season == Season::Winter => {
            PhaseKind::Adjustment
        }
        word if is_one_of(word, &["", "m", "movement", "moves", "orders", "diplomacy"]) => {
            PhaseKind::Movement
        }
        word if is_one_of(word, &["r", "retreat", "retreats"]) => PhaseKind::Retreat,
        word if is_one_of(word, &["a", "b", "adjustment", "adjustments", "build", "builds"]) => {
            PhaseKind::Adjustment
        }
        _ => return None,
    };
    let year = text[first..=last].parse().ok()?;
    Phase::dated(year, season, Some(kind))
}

impl Serialize for Phase {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.code())
    }
}

impl<'de> Deserialize<'de> for Phase {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Phase, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn code(text: &str) -> Option<String> {
        text.parse().ok().map(Phase::code)
    }

    #[test]
    fn phases_are_read_as_people_write_them() {
        for (text, expected) in [
            ("s1901m", "S1901M"),
            ("Spring 1901", "S1901M"),
            ("Autumn, 1902: Retreats", "F1902R"),
            ("Fall 1903 Movement Phase", "F1903M"),
            ("Winter 1903", "W1903A"),
            ("F1903B", "W1903A"),
            ("S0001M", "S1M"),
        ] {
            assert_eq!(code(text).as_deref(), Some(expected), "{text}");
        }
    }

    #[test]
    fn phases_that_no_year_has_are_refused() {
        for text in
            ["", "1901", "W1901M", "S1901A", "S1901X", "S19 01M", "S-1901-1M", "S99999999999M"]
        {
            assert_eq!(code(text), None, "{text}");
        }
    }

    #[test]
    fn a_year_has_five_phases_in_order() {
        let next = |&phase: &Phase| Some(Calendar::default().after(phase));
        let phases: Vec<Phase> =
            std::iter::successors("S1901M".parse().ok(), next).take(6).collect();
        assert!(phases.is_sorted());
        let codes: Vec<_> = phases.into_iter().map(Phase::code).collect();
        assert_eq!(codes, ["S1901M", "S1901R", "F1901M", "F1901R", "W1901A", "S1902M"]);
    }
}
