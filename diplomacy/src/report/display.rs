//! A report as a game master would post it.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use super::{Report, Ruling};
use crate::rules::build_sites;
use crate::text::{counted, excerpt, listing};
use crate::{Event, PhaseKind, Position, Power, Variant};

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let variant = &self.variant;
        writeln!(
            f,
            "Results of {} ({}, {} rules)",
            self.before.phase(),
            variant.name(),
            variant.rulebook()
        )?;
        for power in variant.powers() {
            let code = variant.power_code(power);
            block(
                f,
                variant.power_name(power),
                self.rulings.iter().filter(|ruling| ruling.power == code).map(line),
            )?;
        }
        let strays = self.rulings.iter().filter(|ruling| variant.power(&ruling.power).is_none());
        block(f, "From no power", strays.map(line))?;
        block(f, "Trace", self.trace())?;
        block(f, "Summary", self.summary())?;
        writeln!(f, "\nNext phase: {}", self.after.phase())?;
        Listing { variant, position: &self.after }.fmt(f)
    }
}

impl Report {
    fn summary(&self) -> Vec<String> {
        let (variant, map, after) = (&self.variant, self.variant.map(), &self.after);
        let mut lines = Vec::new();
        let standoffs = self.events.iter().filter_map(|event| match *event {
            Event::Standoff { province } => Some(map.name(province)),
            _ => None,
        });
        let mut standoffs: Vec<_> = standoffs.collect();
        standoffs.sort_unstable();
        if !standoffs.is_empty() {
            lines.push(format!("Left vacant by a standoff: {}.", listing(standoffs, "and")));
        }

        lines.extend(self.captures());

        // Only neutral units do anything in an idle phase.
        for event in &self.events[self.first_later..] {
            if let Event::Judged { power, order, .. } = *event {
                lines.push(format!(
                    "For {}, {} follows.",
                    variant.power_name(power),
                    map.write_order(order)
                ));
            }
        }

        match after.winner() {
            Some(winner) => {
                let centres = counted(after.centres_of(winner).count(), "centre");
                lines.push(format!("{} wins, with {centres}.", variant.power_name(winner)));
            }
            None if after.phase().kind() == PhaseKind::Adjustment => {
                lines.extend(
                    after.powers_to_order().iter().map(|power| self.adjustments_due(power)),
                );
            }
            None => {}
        }
        lines
    }

    /// A sentence for each taker and former owner, so that "from" is true of every centre in it.
    fn captures(&self) -> Vec<String> {
        let variant = &self.variant;
        let mut taken = BTreeMap::<_, Vec<_>>::new();
        for event in &self.events {
            if let Event::Captured { centre, by, from } = *event {
                taken.entry((by, from)).or_default().push(variant.map().name(centre));
            }
        }
        let mut sentences = Vec::new();
        for ((by, from), centres) in taken {
            let taker = variant.power_name(by);
            let centres = listing(centres, "and");
            sentences.push(match from {
                Some(from) => format!("{taker} takes {centres} from {}.", variant.power_name(from)),
                None => format!("{taker} takes {centres}."),
            });
        }
        sentences
    }

    fn adjustments_due(&self, power: Power) -> String {
        let (name, surplus) = (self.variant.power_name(power), self.after.surplus(power));
        if surplus < 0 {
            return format!("{name} must remove {}.", counted(surplus.unsigned_abs(), "unit"));
        }
        let sites = self.variant.map().sorted_codes(build_sites(&self.variant, &self.after, power));
        format!(
            "{name} may build {}, in {}.",
            counted(surplus.unsigned_abs().min(sites.len()), "unit"),
            listing(sites, "or")
        )
    }
}

impl Variant {
    /// A position's units and centres, as a [`Sheet`](crate::Sheet) lists them.
    pub fn summary(&self, position: &Position) -> String {
        Listing { variant: self, position }.to_string().trim_start().to_owned()
    }
}

struct Listing<'a> {
    variant: &'a Variant,
    position: &'a Position,
}

impl Display for Listing<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (variant, map, position) = (self.variant, self.variant.map(), self.position);
        let by_power = |items: &dyn Fn(Power) -> Vec<String>| {
            let lists = variant
                .powers()
                .map(|power| (power, items(power)))
                .filter(|(_, items)| !items.is_empty());
            lists
                .map(|(power, items)| {
                    format!("{}: {}", variant.power_name(power), items.join(", "))
                })
                .collect::<Vec<_>>()
        };
        let units = by_power(&|power| {
            variant
                .sorted(position.units_of(power))
                .into_iter()
                .map(|unit| map.write_unit(unit))
                .collect()
        });
        let mut dislodged: Vec<_> = position.dislodged().collect();
        dislodged.sort_by_key(|&(power, unit)| (power, map.code(unit.province())));
        let dislodged = dislodged.into_iter().map(|(power, unit)| {
            let retreats = listing(map.sorted_codes(position.retreats(map, unit)), "or");
            format!(
                "{}: {} may retreat to {retreats}",
                variant.power_name(power),
                map.write_unit(unit)
            )
        });

        // A sheet without these two titles would mean the variant's start.
        section(f, "Units", units)?;
        block(f, "Dislodged", dislodged)?;
        section(f, "Centres", by_power(&|power| map.sorted_codes(position.centres_of(power))))
    }
}

impl Ruling {
    /// The order and its tags.
    pub(crate) fn headline(&self) -> String {
        let tags = self.outcome.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
        let order = self
            .order
            .clone()
            .unwrap_or_else(|| format!("{:?}", excerpt(self.text.as_deref().unwrap_or_default())));
        format!("{order} [{tags}]")
    }
}

pub(super) fn line(ruling: &Ruling) -> String {
    format!("{} {}", ruling.headline(), ruling.reason)
}

/// A section, unless it would be empty.
fn block(
    f: &mut Formatter<'_>,
    title: &str,
    lines: impl IntoIterator<Item = String>,
) -> fmt::Result {
    let mut lines = lines.into_iter().peekable();
    if lines.peek().is_some() { section(f, title, lines) } else { Ok(()) }
}

fn section(
    f: &mut Formatter<'_>,
    title: &str,
    lines: impl IntoIterator<Item = String>,
) -> fmt::Result {
    writeln!(f, "\n{title}")?;
    lines.into_iter().try_for_each(|line| writeln!(f, "  {line}"))
}
