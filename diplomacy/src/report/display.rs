//! A report as a game master would post it.

use std::fmt::{self, Display, Formatter};

use boardjudge_kernel::Seats;
use boardjudge_kernel::sort::{sort_by, sort_by_key};
use boardjudge_kernel::text::{counted, excerpt, listing};

use super::reasons::rule_sentences;
use super::{Report, Ruling};
use crate::variant::build_sites;
use crate::{Event, Map, PhaseKind, Position, Power, Province, TraceKind, Unit, Variant};

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.title())?;
        let mut write_section = |title: &str, lines: &[String]| {
            if lines.is_empty() { Ok(()) } else { f.write_str(&section(title, lines)) }
        };
        for (heading, power, rulings) in self.rulings_by_author() {
            let absence = power.and_then(|power| self.absence(power));
            let lines: Vec<_> = absence.into_iter().chain(rulings.into_iter().map(line)).collect();
            write_section(&heading, &lines)?;
        }
        write_section("Trace", &self.trace())?;
        write_section("Summary", &self.summary())?;
        write!(f, "\n{}\n\n{}", self.what_follows(), summary(&self.variant, &self.after))
    }
}

impl Report {
    /// As in `Next phase: Fall 1901 Movement`.
    pub(super) fn what_follows(&self) -> String {
        let Report { variant, after, .. } = self;
        let next = variant.phase_name(after.phase());
        if after.phase().kind() == PhaseKind::Retreat
            && variant.can_be_won_at_once()
            && !after.winners().is_empty()
        {
            format!("The game ends before {next}")
        } else {
            format!("Next phase: {next}")
        }
    }

    pub(super) fn title(&self) -> String {
        let Report { variant, before, .. } = self;
        let fog = variant.fog_notice(before).map(|notice| notice + "\n").unwrap_or_default();
        format!(
            "Results of {} ({}, {} rules)\n{fog}",
            variant.phase_name(before.phase()),
            variant.name(),
            variant.rulebook()
        )
    }

    /// For each power, and last for none: a heading, that power, and the rulings on its orders.
    pub(super) fn rulings_by_author(&self) -> Vec<(String, Option<Power>, Vec<&Ruling>)> {
        let variant = &self.variant;
        let mut groups = Vec::new();
        for power in variant.powers() {
            let code = variant.power_code(power);
            let own = self.rulings.iter().filter(|ruling| ruling.power == code);
            groups.push((self.heading(power), Some(power), own.collect()));
        }
        let others = self.rulings.iter().filter(|ruling| variant.power(&ruling.power).is_none());
        groups.push(("From no power".to_owned(), None, others.collect()));
        groups
    }

    pub(super) fn summary(&self) -> Vec<String> {
        let Report { variant, after, .. } = self;
        let mut lines = Vec::new();
        let mut standoffs = Vec::new();
        for event in &self.events {
            if let Event::Standoff { province } = *event {
                standoffs.push(variant.map().name(province).to_owned());
            }
        }
        if !standoffs.is_empty() {
            sort_by(&mut standoffs, Ord::cmp);
            lines.push(format!("Left vacant by a standoff: {}.", listing(standoffs, "and")));
        }

        lines.append(&mut self.captures());
        lines.append(&mut self.forfeits());

        // Only neutral units do anything in an idle phase.
        for event in &self.events[self.own_event_count..] {
            if let Event::Judged { power, order, .. } = *event {
                let order = variant.map().write_order(order);
                lines.push(format!("For {}, {order} follows.", variant.power_name(power)));
            }
        }

        if let Some(winner) = after.winner() {
            lines.push(format!(
                "{} wins{}.",
                variant.power_name(winner),
                variant.why_won(after, winner)
            ));
        } else if !after.winners().is_empty() {
            let names =
                listing(after.winners().iter().map(|power| variant.power_name(power)), "and");
            lines.push(format!("{names} meet a way to win at the same time, and share the win."));
        } else if after.phase().kind() == PhaseKind::Adjustment {
            lines.extend(after.powers_to_order().iter().map(|power| self.adjustments_due(power)));
        }
        lines
    }

    /// A sentence for each taker and former owner, so that "from" is true of every centre in it.
    fn captures(&self) -> Vec<String> {
        let variant = &self.variant;
        let mut taken = Vec::new();
        for event in &self.events {
            if let Event::Captured { centre, by, from } = *event {
                taken.push(((by, from), variant.map().name(centre)));
            }
        }
        sort_by_key(&mut taken, |&(powers, _)| powers);
        let mut sentences = Vec::new();
        for group in taken.chunk_by(|one, other| one.0 == other.0) {
            let ((by, from), _) = group[0];
            let taker = variant.power_name(by);
            let centres = listing(group.iter().map(|(_, centre)| centre), "and");
            sentences.push(match from {
                Some(from) => format!("{taker} takes {centres} from {}.", variant.power_name(from)),
                None => format!("{taker} takes {centres}."),
            });
        }
        sentences
    }

    fn forfeits(&self) -> Vec<String> {
        let variant = &self.variant;
        let mut sentences = Vec::new();
        if !variant.is_checked_every_phase() && !variant.has_fog() {
            return sentences;
        }
        for power in variant.powers() {
            let is_lost = |&&centre: &&Province| {
                self.events.contains(&Event::Forfeited { centre, from: power })
            };
            let lost: Vec<_> = variant.map().centres().iter().filter(is_lost).copied().collect();
            if let Some(&first) = lost.first() {
                let name = variant.power_name(power);
                let centres = listing(lost.iter().map(|&centre| variant.map().name(centre)), "and");
                sentences.push(format!(
                    "{name} loses {centres}.{}",
                    rule_sentences(variant.rules_of_centre(first))
                ));
            }
        }
        sentences
    }

    fn adjustments_due(&self, power: Power) -> String {
        let name = self.variant.power_name(power);
        let surplus = self.variant.surplus(&self.after, power);
        let rules = rule_sentences(self.variant.surplus_rules(&self.after, power).into_iter());
        if surplus < 0 {
            return format!(
                "{name} must remove {}.{rules}",
                counted(surplus.unsigned_abs(), "unit")
            );
        }
        let sites = self.variant.map().sorted_codes(build_sites(&self.variant, &self.after, power));
        let units = counted(surplus.unsigned_abs().min(sites.len()), "unit");
        format!("{name} may build {units}, in {}.{rules}", listing(sites, "or"))
    }
}

/// As in `A BUR may retreat to GAS or PIC`. Only under fog of war can that be to nowhere.
pub(super) fn retreats_of(map: &Map, position: &Position, unit: Unit) -> String {
    let places = listing(map.sorted_codes(position.retreats(map, unit)), "or");
    let places = if places.is_empty() { "nowhere" } else { &places };
    format!("{} may retreat to {places}", map.write_unit(unit))
}

/// A position's units and centres, as a [`Sheet`](crate::Sheet) lists them.
pub(crate) fn summary(variant: &Variant, position: &Position) -> String {
    if position.viewers() == Some(Seats::NONE) {
        return "Fog of war hides the board until the game has ended.\n".to_owned();
    }
    let map = variant.map();
    let mut units = Vec::new();
    let mut dislodged = Vec::new();
    let mut centres = Vec::new();
    for power in variant.powers() {
        let name = variant.power_name(power);
        let own_units = map.sorted_units(position.units_of(power).collect());
        let own_centres = map.sorted_codes(position.centres_of(power));
        for (lines, items) in [(&mut units, own_units), (&mut centres, own_centres)] {
            if !items.is_empty() {
                lines.push(format!("{name}: {}", items.join(", ")));
            }
        }
        for unit in map.sorted_dislodged(position, power) {
            if !position.has_all_of(power) {
                dislodged.push(format!("{name}: {}", map.write_unit(unit)));
                continue;
            }
            dislodged.push(format!("{name}: {}", retreats_of(map, position, unit)));
        }
    }
    // Even empty, `Units` and `Centres` are needed: a sheet without them means the variant's start.
    let mut text = section("Units", &units).trim_start().to_owned();
    if !dislodged.is_empty() {
        text += &section("Dislodged", &dislodged);
    }
    text += &section("Centres", &centres);
    text += &super::memory::sections(variant, position);
    if let (Some(notice), Some(shown)) = (variant.fog_notice(position), variant.shown_in(position))
    {
        text += &format!("\n{notice}\nIn sight are {}.\n", listing(map.sorted_codes(shown), "and"));
    }
    text
}

impl Variant {
    /// For a position that is [seen through fog](Variant::seen_by): a sentence that says by whom.
    pub fn fog_notice(&self, position: &Position) -> Option<String> {
        let viewers = position.viewers()?;
        let names = listing(viewers.iter().map(|power| self.power_name(power)), "and");
        let who = if viewers.is_empty() { "a spectator" } else { &names };
        Some(format!("Fog of war: this is only what {who} can see."))
    }
}

impl Ruling {
    /// As in `fails, dislodged`.
    pub(crate) fn tags(&self) -> String {
        self.outcome.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
    }

    /// The order and its tags.
    pub(crate) fn headline(&self) -> String {
        let tags = self.tags();
        match &self.order {
            Some(order) => format!("{order} [{tags}]"),
            None => format!("{:?} [{tags}]", excerpt(self.text.as_deref().unwrap_or_default())),
        }
    }
}

pub(super) fn line(ruling: &Ruling) -> String {
    format!("{} {}", ruling.headline(), ruling.reason)
}

/// An empty line, a title, and indented lines.
pub(super) fn section(title: &str, lines: &[String]) -> String {
    let mut text = format!("\n{title}\n");
    for line in lines {
        text += &format!("  {line}\n");
    }
    text
}

/// The reference resolver's reasoning, as indented lines.
pub(super) fn trace(map: &Map, events: &[Event]) -> Vec<String> {
    let mut lines = Vec::new();
    for (index, event) in events.iter().enumerate() {
        let Event::Traced(step) = event else { continue };
        // An order that depends on no other takes one line, not two.
        if step.kind == TraceKind::Begun
            && let Some(Event::Traced(next)) = events.get(index + 1)
            && matches!(next.kind, TraceKind::Resolved(_))
            && next.order == step.order
        {
            continue;
        }
        let verdict = |succeeds| if succeeds { "succeeds" } else { "fails" };
        let what = match step.kind {
            TraceKind::Begun => "?",
            TraceKind::Guessed(guess) => {
                &format!(": depends on itself; guess that it {}", verdict(guess))
            }
            TraceKind::Retried(result) => {
                &format!(": {} on that guess; try the opposite", verdict(result))
            }
            TraceKind::Provisional(result) => {
                &format!(": {} if the guess is right", verdict(result))
            }
            TraceKind::Resolved(result) => &format!(": {}", verdict(result)),
            TraceKind::Cycle => ": the two guesses give different results; a backup rule decides",
            TraceKind::Ring => ": succeeds by the backup rule for a ring of moves",
            TraceKind::Szykman => ": fails by the backup rule for a convoy paradox (Szykman)",
        };
        lines.push(format!("{}{}{what}", "  ".repeat(step.depth), map.write_order(step.order)));
    }
    lines
}
