//! Judging a recorded game again, and comparing each position with the record.

use std::fmt;

use serde::Serialize;

use super::by_power::ByPower;
use super::saved_game::{SavedGame, SavedPhase};
use crate::moderation::facts;
use crate::report::{Author, ReadOrder};
use crate::{
    Event, Judge, Order, Orders, Phase, PhaseKind, Position, Power, Report, Rulebook, SetupError,
    Unit, UnknownName, Variant,
};

/// How a recorded game compares with our judgement.
#[derive(Debug)]
#[non_exhaustive]
pub struct Replay {
    /// How many phases were judged and compared. The last has no recorded outcome, and is not.
    pub phases: usize,
    /// Those that came out differently.
    pub mismatches: Vec<Mismatch>,
    /// How many of the recorded orders in standard notation we refuse.
    refused: usize,
}

/// The rules of other programs. They win a tie with the printed rulebooks, and the earlier with the later.
const LIKELY_RULEBOOKS: [Rulebook; 5] = [
    Rulebook::GODIP,
    Rulebook::PYTHON_DIPLOMACY,
    Rulebook::WEBDIPLOMACY,
    Rulebook::DPTG,
    Rulebook::VDIPLOMACY,
];

/// A phase that we judge differently from the record, as a difference of the positions after it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Mismatch {
    /// The phase that was judged.
    pub phase: Phase,
    /// What only our position has: `FRANCE A BUR`, `FRANCE *A BUR`, `FRANCE owns BEL` or
    /// `phase F1901R`.
    pub only_ours: Vec<String>,
    /// What only the record has, in the same words, or why its position is impossible.
    pub only_recorded: Vec<String>,
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "after {}:", self.phase.code())?;
        for fact in &self.only_recorded {
            writeln!(f, "  - recorded: {fact}")?;
        }
        for fact in &self.only_ours {
            writeln!(f, "  + judged:   {fact}")?;
        }
        Ok(())
    }
}

/// Why a game cannot be replayed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReplayError {
    /// An entry has no name that we know.
    #[error(transparent)]
    Phase(UnknownName),
    /// The game has no phase at all.
    #[error("the game has no phase")]
    Empty,
    /// The messages of this phase are not as the format has them.
    #[error("each message of {0} needs a `sender`, a `recipient` and a `message`")]
    Messages(String),
    /// The game goes on after an entry named `COMPLETED`.
    #[error("the game goes on after its end")]
    PlayAfterEnd,
    /// The first position is impossible.
    #[error("the first position is impossible: {0}")]
    Start(#[source] SetupError),
}

impl SavedGame<'_> {
    /// Judges every phase and compares its outcome with the record. After a mismatch the game goes
    /// on from the recorded position.
    ///
    /// Idle phases may be listed or left out, and so may dislodged units with nowhere to go.
    ///
    /// Fails if a phase has no date, or the first position is impossible.
    pub fn replay(&self, variant: &Variant) -> Result<Replay, ReplayError> {
        self.replay_watching(variant, |_, _, _, _| {})
    }

    /// The variant under the rulebook that reproduces the record best, and the replay under it.
    ///
    /// That is the one with the fewest mismatches, and then with the fewest refused orders, since a
    /// move that we refuse and one that bounced leave the same position. The variant's own rulebook
    /// wins a tie.
    pub fn best_fit(&self, variant: &Variant) -> Result<(Variant, Replay), ReplayError> {
        let misfit = |replay: &Replay| (replay.mismatches.len(), replay.refused);
        let mut best_variant = variant.clone();
        let mut best = self.replay(variant)?;
        let others = Rulebook::ALL.iter().filter(|rulebook| !LIKELY_RULEBOOKS.contains(rulebook));
        for &rulebook in LIKELY_RULEBOOKS.iter().chain(others) {
            if misfit(&best) == (0, 0) {
                break;
            }
            let candidate = variant.clone().with_rulebook(rulebook);
            let replay = self.replay(&candidate)?;
            if misfit(&replay) < misfit(&best) {
                best_variant = candidate;
                best = replay;
            }
        }
        Ok((best_variant, best))
    }

    /// Our [`Report`] on each phase that `wanted` picks, from the position that a replay has there.
    pub fn reports(
        &self,
        variant: &Variant,
        wanted: impl Fn(Phase) -> bool,
    ) -> Result<Vec<Report>, ReplayError> {
        let mut reports = Vec::new();
        self.replay_watching(variant, |position, saved, _, _| {
            if wanted(position.phase()) {
                let read =
                    |(author, text)| ReadOrder::read_recorded(variant, position, author, text);
                let given = given_orders(variant, position, saved).map(read).collect();
                reports.push(Report::judge_read_orders(variant, position.clone(), given));
            }
        })?;
        Ok(reports)
    }

    /// Calls `watch` for each phase with the position before it, its entry, the position after it,
    /// and whether there was a mismatch.
    pub(super) fn replay_watching(
        &self,
        variant: &Variant,
        mut watch: impl FnMut(&Position, &SavedPhase, &Position, bool),
    ) -> Result<Replay, ReplayError> {
        let mut replay = Replay { phases: 0, mismatches: Vec::new(), refused: 0 };
        let phases = self.played_phases();
        let [first, _, ..] = phases else { return Ok(replay) };
        let first_phase = first.phase()?.ok_or(ReplayError::PlayAfterEnd)?;
        let mut position =
            first.position(variant, first_phase, None).map_err(ReplayError::Start)?;
        let mut replayer = Replayer {
            judge: Judge::new(variant),
            orders: Orders::new(),
            before: position.clone(),
            spare: position.clone(),
            has_gaps: self.has_gaps,
            refused: 0,
        };
        let mut phase = Some(position.phase());
        for (saved, next) in phases.iter().zip(&phases[1..]) {
            if phase.is_none() {
                return Err(ReplayError::PlayAfterEnd);
            }
            phase = next.phase()?;
            let mismatch = replayer.step(variant, &mut position, saved, next, phase);
            watch(&replayer.before, saved, &position, mismatch.is_some());
            replay.phases += 1;
            replay.mismatches.extend(mismatch);
        }
        Ok(Replay { refused: replayer.refused, ..replay })
    }
}

/// The recorded orders, but for the disband of a unit that had nowhere to go. Some judges ask for
/// that order, whereas here the unit is gone already.
pub(super) fn given_orders<'a>(
    variant: &Variant,
    position: &Position,
    saved: &'a SavedPhase,
) -> impl Iterator<Item = (Author<'a>, &'a str)> {
    let mut given = Vec::new();
    for (name, texts) in saved.orders.iter().flat_map(ByPower::lists) {
        let author = Author::named(variant, name);
        for text in texts {
            if position.phase().kind() == PhaseKind::Retreat
                && let Author::Power(power) = author
                && let Some(Order::Disband { unit }) = variant.map().parse_order(text)
                && position.dislodged_from(unit.province()).is_none()
                && position.occupier(unit.province()) != Some(power)
            {
                continue;
            }
            if let Author::Power(power) = author
                && is_standing_order(variant, power, text)
            {
                continue;
            }
            given.push((author, &**text));
        }
    }
    given.into_iter()
}

/// Some records list a neutral power's standing orders, which here need not be given.
fn is_standing_order(variant: &Variant, power: Power, text: &str) -> bool {
    let provinces = |order: Order| (order.province(), order.helped_province());
    variant.standing_orders().iter().any(|&(owner, standing)| {
        owner == power
            && variant.map().parse_order(text).map(provinces) == Some(provinces(standing))
    })
}

struct Replayer {
    judge: Judge,
    orders: Orders,
    before: Position,
    spare: Position,
    has_gaps: bool,
    refused: usize,
}

impl Replayer {
    /// Takes `position` on to the next entry of the record.
    fn step(
        &mut self,
        variant: &Variant,
        position: &mut Position,
        saved: &SavedPhase,
        next: &SavedPhase,
        next_phase: Option<Phase>,
    ) -> Option<Mismatch> {
        self.orders.clear();
        for (name, texts) in saved.orders.iter().flat_map(ByPower::lists) {
            let Some(power) = variant.power(name) else { continue };
            for text in texts.iter().filter(|text| !is_standing_order(variant, power, text)) {
                let free_text = || variant.read_order(position, power, text).ok();
                if let Some(order) = variant.map().parse_order(text).or_else(free_text) {
                    self.orders.push(power, order);
                }
            }
        }
        self.before.clone_from(position);
        self.refused += self.judge.play(position, &self.orders, &mut ()).refused().len();
        let is_won_at_once =
            |position: &Position| variant.can_be_won_at_once() && !position.winners().is_empty();
        while (position.is_idle() || self.has_gaps)
            && next_phase.map_or(!is_won_at_once(position), |next| position.phase() < next)
        {
            self.judge.play(position, &Orders::new(), &mut ());
        }

        if next_phase.is_none_or(|next| next == position.phase())
            && next.matches_exactly(variant, position, &mut self.spare)
        {
            return None;
        }
        let phase = self.before.phase();
        let next_phase = next_phase.unwrap_or(position.phase());
        let recorded = match next.position(variant, next_phase, Some(position)) {
            Ok(recorded) => recorded,
            Err(error) => {
                let only_recorded = vec![format!("an impossible position: {}", error.cause)];
                return Some(Mismatch { phase, only_ours: Vec::new(), only_recorded });
            }
        };
        if position.eq_ignoring_retreats(&recorded) {
            return None;
        }

        let ours = facts(variant, position, &[]);
        let theirs = facts(variant, &recorded, &self.destroyed());
        if ours == theirs {
            return None;
        }
        *position = recorded;
        let only_in = |these: &[String], those: &[String]| {
            these.iter().filter(|fact| those.binary_search(fact).is_err()).cloned().collect()
        };
        Some(Mismatch {
            phase,
            only_ours: only_in(&ours, &theirs),
            only_recorded: only_in(&theirs, &ours),
        })
    }

    /// The units that the last orders left with nowhere to retreat, which some judges still list.
    fn destroyed(&mut self) -> Vec<(Power, Unit)> {
        let mut events = Vec::new();
        self.judge.play(&mut self.before.clone(), &self.orders, &mut events);
        let mut destroyed = Vec::new();
        for event in events {
            if let Event::Dislodged { power, unit, cause } = event
                && cause.destroyed
            {
                destroyed.push((power, unit));
            }
        }
        destroyed
    }
}
