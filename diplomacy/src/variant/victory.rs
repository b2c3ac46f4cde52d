//! The ways to win.

use boardjudge_kernel::Seats;
use boardjudge_kernel::text::{counted, listing};
use serde::Deserialize;

use super::Variant;
use super::condition::{Condition, Context};
use super::status::Tally;
use crate::{PhaseKind, Position, Power};

/// The ways to win, of which there is at least one.
#[derive(Debug)]
pub(super) struct Victory(pub Vec<Way>);

#[derive(Debug)]
pub(super) struct Way {
    pub centres: Option<u16>,
    pub shrinking_lead: Option<ShrinkingLead>,
    pub when: Option<Condition>,
    /// Whether it is tested before the retreats too.
    pub at_once: bool,
    /// Whether the power must have more centres than any other.
    pub must_lead: bool,
}

/// A lead over the runner-up that also wins: `lead` in `in_year`, and one less each year after.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ShrinkingLead {
    pub lead: u16,
    pub in_year: u32,
}

impl Victory {
    /// Whether the only way to win is to lead with some number of centres.
    pub fn is_plain_count(&self) -> bool {
        matches!(&*self.0, [way] if way.is_by_centres_alone() && way.shrinking_lead.is_none())
    }

    /// Whether the winner can change only when centres change hands.
    pub fn follows_centres(&self) -> bool {
        self.0.iter().all(|way| way.when.is_none() && !way.at_once)
    }
}

impl Way {
    fn is_by_centres_alone(&self) -> bool {
        self.centres.is_some() && self.when.is_none() && self.must_lead
    }

    fn is_met(&self, context: Context, players: Seats, centres: &Tally) -> bool {
        let Context { phase, power, .. } = context;
        let own = i64::from(centres.get(power));
        let lead = || {
            let runner_up = (players - power.into()).iter().map(|other| centres.get(other)).max();
            own - i64::from(runner_up.unwrap_or(0))
        };
        let leads_by_enough = |rule: ShrinkingLead| {
            // Centres are counted before each winter, and that count stands until the next.
            let counted_in =
                i64::from(phase.year()) - i64::from(phase.kind() != PhaseKind::Adjustment);
            lead() >= i64::from(rule.lead) - (counted_in - i64::from(rule.in_year))
        };
        let has_enough = match (self.centres, self.shrinking_lead) {
            (None, None) => true,
            (needed, shrinking) => {
                needed.is_some_and(|needed| own >= needed.into())
                    || shrinking.is_some_and(leads_by_enough)
            }
        };
        has_enough
            && (!self.must_lead || lead() > 0)
            && self.when.as_ref().is_none_or(|when| context.meets(when))
    }
}

impl Variant {
    /// How many centres win, perhaps with some further condition. If the ways to win name several
    /// counts, it is the highest. If they name none, it is all the centres that there are.
    pub fn centres_to_win(&self) -> usize {
        let highest = self.data.victory.0.iter().filter_map(|way| way.centres).max();
        highest.map_or(self.map().centres().len(), usize::from)
    }

    /// How many centres make a sole leader the winner with nothing else asked, if any number does.
    pub fn centres_to_win_outright(&self) -> Option<usize> {
        let ways = self.data.victory.0.iter().filter(|way| way.when.is_none());
        ways.filter_map(|way| way.centres).min().map(usize::from)
    }

    /// The words that follow "France wins", such as `, with 18 centres`.
    pub(crate) fn why_won(&self, position: &Position, power: Power) -> String {
        let centres = Tally::of_owners(self.map(), position);
        let count = counted(centres.get(power).into(), "centre");
        let context = Context::of_power(self, position, power);
        let centres = self.counted_for_victory(position, &centres);
        let mut ways = self.data.victory.0.iter();
        let Some(way) = ways.find(|way| way.is_met(context, self.players(), &centres)) else {
            return ", as the last power left".to_owned();
        };
        let mut places = Vec::new();
        if let Some(when) = &way.when {
            context.add_places_that_count(when, &mut places);
        }
        let places = listing(places.iter().map(|&place| self.map().name_in_sentence(place)), "and");
        match way.centres {
            _ if places.is_empty() => format!(", with {count}"),
            Some(_) => format!(", with {count}, holding {places}"),
            None => format!(", holding {places}"),
        }
    }

    /// Whether a game can end before the retreats are made.
    pub(crate) fn can_be_won_at_once(&self) -> bool {
        self.data.victory.0.iter().any(|way| way.at_once)
    }

    /// The powers that have won. `centres` is the count of those that they own.
    #[inline]
    pub(super) fn winners(&self, position: &Position, centres: &Tally) -> Seats {
        let players = self.players();
        if self.rulebook().last_survivor_wins
            && let Some(survivor) = self.last_survivor(position, centres)
        {
            return survivor.into();
        }
        if let [Way { centres: Some(needed), shrinking_lead: None, .. }] = &*self.data.victory.0
            && !self.data.is_checked_every_phase
            && players.iter().all(|power| centres.get(power) < *needed)
        {
            return Seats::NONE;
        }
        self.winners_by_any_way(position, centres)
    }

    /// The one player of several that has a centre, if no other has a unit either.
    fn last_survivor(&self, position: &Position, centres: &Tally) -> Option<Power> {
        let players = self.players();
        let mut owners = players.iter().filter(|&power| centres.get(power) > 0);
        let survivor = owners.next().filter(|_| players.len() > 1 && owners.next().is_none())?;
        let rivals = players - survivor.into();
        let mut units = position.units().chain(position.dislodged());
        units.all(|(power, _)| !rivals.contains(power)).then_some(survivor)
    }

    /// The ways that win at once go before the others. If several powers win together, the ones
    /// that meet the most ways are the winners.
    #[cold]
    fn winners_by_any_way(&self, position: &Position, centres: &Tally) -> Seats {
        let Victory(ways) = &self.data.victory;
        let awaits_retreats =
            position.phase().kind() == PhaseKind::Retreat && self.data.is_checked_every_phase;
        let centres = &self.counted_for_victory(position, centres);
        let rank = |power: Power| {
            let context = Context::of_power(self, position, power);
            let count = |at_once: bool| {
                let ways = ways.iter().filter(|way| way.at_once == at_once);
                ways.filter(|way| way.is_met(context, self.players(), centres)).count()
            };
            (count(true), if awaits_retreats { 0 } else { count(false) })
        };
        let best = self.players().iter().map(rank).max().filter(|&best| best > (0, 0));
        self.players().iter().filter(|&power| Some(rank(power)) == best).collect()
    }
}
