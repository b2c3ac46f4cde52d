//! What follows each phase in a variant with special rules about victory, the winter or last
//! occupiers. Other variants go straight on to the next phase.

use super::{EventSink, capture_centres};
use crate::{Event, PhaseKind, Position, Variant};

#[cold]
pub(super) fn begin_next_phase(
    variant: &Variant,
    position: &mut Position,
    spare: &mut Option<Position>,
    events: &mut EventSink,
) {
    let map = variant.map();
    let judged = position.phase;
    if variant.tracks_occupiers() {
        position.note_occupiers(map);
    }
    if judged.kind() == PhaseKind::Adjustment {
        change_owners(variant, position, events, |position| {
            variant.apply_ownership_rules(position);
        });
    }

    let had_homes = variant.has_homes_from_play(position);
    position.phase = variant.phase_after(judged);
    if !had_homes && variant.has_homes_from_play(position) {
        for &centre in map.centres() {
            position.set_home(centre, position.owner(centre));
        }
    }

    let count_centres = |position: &mut Position| {
        capture_centres(map, position, &mut EventSink(None));
        variant.apply_ownership_rules(position);
    };
    if position.phase.kind() == PhaseKind::Adjustment {
        change_owners(variant, position, events, count_centres);
    } else if variant.can_be_won_at_once()
        && variant.phase_after(position.phase).kind() == PhaseKind::Adjustment
    {
        // The year's last moves are made. If the centres that they took win at once, they change
        // hands now, and no retreat is made.
        let counted = spare.get_or_insert_with(|| position.clone());
        counted.clone_from(position);
        count_centres(counted);
        variant.update_status(counted);
        if counted.winners.is_empty() {
            variant.update_status(position);
            position.winners = counted.winners;
            return;
        }
        change_owners(variant, position, events, count_centres);
    }
    variant.update_status(position);
}

/// Makes a change to the owners of centres, and reports what has come of it.
fn change_owners(
    variant: &Variant,
    position: &mut Position,
    events: &mut EventSink,
    change: impl Fn(&mut Position),
) {
    let before = events.is_observed().then(|| position.clone());
    change(position);
    let Some(before) = before else { return };
    for &centre in variant.map().centres() {
        match (before.owner(centre), position.owner(centre)) {
            (from, Some(by)) if from != Some(by) => {
                events.emit(position, || Event::Captured { centre, by, from });
            }
            (Some(from), None) => events.emit(position, || Event::Forfeited { centre, from }),
            _ => {}
        }
    }
}
