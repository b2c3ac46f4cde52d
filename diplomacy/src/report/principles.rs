//! The rule behind each outcome, with its place in the DATC.

use crate::{Opponent, Outcome, Stance};

pub(super) const RETREATS: &str = "A unit retreats to a vacant neighbour, but not to where its attacker came \
    from by land, nor to where there was a standoff.";
pub(super) const DISLODGEMENT: &str = "A unit that stays is dislodged by a move that is stronger than it, and \
    than every other move there (DATC 5.B.1).";

/// `None` where nothing was contested.
pub(super) fn principle(outcome: Outcome) -> Option<&'static str> {
    Some(match outcome {
        Outcome::Moved { in_ring: true, .. } => {
            "Units that move in a ring all succeed, unless something else stops one of them (DATC 5.B.9)."
        }
        Outcome::Bounced { discounted: 1.., .. } => {
            "A power's support does not count towards dislodging its own unit (DATC 5.B.8)."
        }
        Outcome::Moved { over: Some(Opponent { stance, .. }), .. }
        | Outcome::Bounced { by: Opponent { stance, .. }, .. } => match stance {
            Stance::Holding => {
                "A move must be stronger than the unit that holds there. Each has strength 1, and 1 more for \
                 each support that is given (DATC 5.B.1, 5.B.5)."
            }
            Stance::FailedToLeave => {
                "A unit that fails to leave holds with strength 1, whatever supported its move, and a move there \
                 must be stronger (DATC 5.B.5)."
            }
            Stance::HeadToHead => {
                "Two units cannot pass each other by land. One advances only if it is the stronger (DATC 5.B.1, \
                 5.B.7)."
            }
            Stance::Rival => {
                "A move must be stronger than every other move to the same province. Each has strength 1, and 1 \
                 more for each support that is given (DATC 5.B.1, 5.B.6)."
            }
        },
        Outcome::BlockedByOwnUnit => {
            "An attack on a unit of the same power that stays has no strength (DATC 5.B.8)."
        }
        Outcome::NotConvoyed | Outcome::ConvoyBroken { .. } | Outcome::Disrupted { .. } => {
            "An army crosses the sea only along a whole chain of fleets that are ordered to convoy it, and are \
             not dislodged (DATC 5.B.3, 5.B.4)."
        }
        Outcome::ConvoyInParadox { .. } | Outcome::StoppedByParadox => {
            "Where the rules allow no result, or two, the convoys in the circle of causes fail, and their armies \
             neither move nor cut support (the Szykman rule; DATC 4.A.2, 5.B.9)."
        }
        Outcome::Cut { .. } => {
            "A support is cut by another power's attack from anywhere but the province that it supports into, \
             and by being dislodged (DATC 5.B.2)."
        }
        Outcome::Unmatched => {
            "A support or a convoy counts only for the very order that it names, and a unit that is ordered to \
             move gets no support to hold (DATC 5.B.5, 5.B.8)."
        }
        Outcome::Collided { .. } => {
            "Units that retreat to the same province are all disbanded (DATC 6.H.7)."
        }
        Outcome::Removed { .. } => {
            "A power keeps no more units than centres. Where it does not choose, the rule for civil disorder \
             does (DATC 4.D.8)."
        }
        Outcome::Held { .. }
        | Outcome::Moved { .. }
        | Outcome::NotPermitted
        | Outcome::Given
        | Outcome::Available
        | Outcome::Retreated
        | Outcome::Disbanded
        | Outcome::Built
        | Outcome::Waived => return None,
    })
}
