//! The ways to win, in words.

use boardjudge_kernel::text::{counted, listing};

use super::Variant;
use super::condition::{Condition, UnitKindName};
use super::victory::{ShrinkingLead, Way};
use crate::{Province, UnitKind};

impl Variant {
    /// A sentence for each way to win.
    pub fn ways_to_win(&self) -> impl Iterator<Item = String> {
        self.data.victory.0.iter().map(|way| self.way_in_words(way))
    }

    fn way_in_words(&self, way: &Way) -> String {
        let count = way.centres.map(|count| format!("owns {}", counted(count.into(), "centre")));
        let lead = way.shrinking_lead.map(|ShrinkingLead { lead, in_year }| {
            format!(
                "leads by {lead} in {}, or by one less for each later year",
                self.year_name(in_year)
            )
        });
        let centres = listing(count.into_iter().chain(lead), "or");
        let mut clauses = Vec::new();
        clauses.extend((!centres.is_empty()).then(|| format!("it {centres}")));
        clauses.extend(way.must_lead.then(|| "it has the most centres".to_owned()));
        clauses.extend(way.when.as_ref().map(|when| self.condition_in_words(when)));
        let when = if way.at_once { " at once, before any retreats," } else { "" };
        format!("A power wins{when} if {}.", listing(clauses, "and"))
    }

    #[expect(clippy::wildcard_enum_match_arm, reason = "a way to win asks about no order or place")]
    fn condition_in_words(&self, condition: &Condition) -> String {
        let name = |&province: &Province| self.map().name_in_sentence(province);
        let part = |part: &Condition| match part {
            Condition::All(_) | Condition::Any(_) => format!("({})", self.condition_in_words(part)),
            _ => self.condition_in_words(part),
        };
        match condition {
            Condition::Power(power) => format!("it is {}", self.power_name(*power)),
            Condition::Owns(centre) => format!("it owns {}", name(centre)),
            Condition::OwnsAtLeast(count, centres) => {
                format!("it owns {count} of {}", listing(centres.iter().map(name), "and"))
            }
            Condition::CentresAtLeast(count) => {
                format!("it owns {}", counted(usize::from(*count), "centre"))
            }
            Condition::Holds(province) => format!("it has a unit in {}", name(province)),
            Condition::LastOccupied(province) => format!("it was the last in {}", name(province)),
            Condition::Present(kind, province) => {
                let kind =
                    if *kind == UnitKindName::Army { UnitKind::Army } else { UnitKind::Fleet };
                format!("there is {} in {}", self.a_unit(kind), name(province))
            }
            Condition::FromYear(year) => format!("it is {} or later", self.year_name(*year)),
            Condition::UntilYear(year) => format!("it is {} or earlier", self.year_name(*year)),
            Condition::Season(season) => format!("the season is {}", season.name()),
            Condition::Phase(kind) => format!("the phase is {kind:?}"),
            Condition::All(parts) if !parts.is_empty() => listing(parts.iter().map(part), "and"),
            Condition::Any(parts) if !parts.is_empty() => listing(parts.iter().map(part), "or"),
            Condition::Not(negated) => format!("it is not so that {}", part(negated)),
            Condition::Any(_) => "a power that is left out plays".to_owned(),
            _ => "the game goes on".to_owned(),
        }
    }
}
