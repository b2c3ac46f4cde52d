//! Outcomes that are seen through fog of war, in plain sentences. They rest on the seen orders alone.

use boardjudge_kernel::text::sentence;

use super::Tag;
use super::reasons::{Facts, Judged};
use crate::{Order, Province};

impl Facts<'_> {
    /// Whether these are only the facts that some powers have seen.
    pub fn is_fogged(&self) -> bool {
        self.before.viewers().is_some()
    }

    pub fn fogged_reason(&self, at: Province, judged: Judged) -> String {
        let Judged { power, order, by_default, outcome } = judged;
        let tag = outcome.tag();
        let is_dislodged = self.dislodged[at].is_some();
        let attackers =
            self.movers(&|other| other.order.destination() == Some(at) && other.power != power);
        let helped = order.helped_province().unwrap_or(at);
        match order {
            _ if tag == Tag::Unseen => "What comes of it is out of sight.".into(),
            _ if tag == Tag::Invalid && self.judged[helped].is_some() => {
                self.mismatch_reason(order)
            }
            _ if tag == Tag::Invalid => "No unit is ordered to do what it names.".into(),
            Order::Hold { .. } if is_dislodged && !by_default => String::new(),
            Order::Hold { .. } => {
                let opening = if by_default { "With no order to follow, it" } else { "It" };
                if attackers.is_empty() || is_dislodged {
                    format!("{opening} holds.")
                } else {
                    format!("{opening} holds against {attackers}.")
                }
            }
            Order::Move { to, .. } if tag == Tag::Succeeds => {
                let place = self.map.name_in_sentence(to.province());
                match self.dislodged[to.province()] {
                    Some(_) => format!("It dislodges {}.", self.standing_in(to.province())),
                    None => format!("It enters {place}."),
                }
            }
            Order::Move { to, .. } => self.failed_move_reason(at, to.province()),
            Order::SupportHold { .. } if tag == Tag::Given => {
                format!("It supports {}.", self.standing_in(helped))
            }
            Order::SupportMove { .. } if tag == Tag::Given => {
                format!("It supports {}.", self.coming_from(helped))
            }
            Order::SupportHold { .. } | Order::SupportMove { .. } if is_dislodged => {
                "A dislodged unit gives no support.".into()
            }
            Order::Transform { .. } if tag == Tag::Succeeds => "It holds, and transforms.".into(),
            Order::Transform { .. } if is_dislodged => {
                "A dislodged unit does not transform.".into()
            }
            Order::SupportHold { .. } | Order::SupportMove { .. } | Order::Transform { .. } => {
                format!("It is attacked by {attackers}.")
            }
            Order::Convoy { .. } if is_dislodged => {
                self.variant.with_unit_names("A dislodged fleet does not convoy.")
            }
            Order::Convoy { .. } => format!("It is there to carry {}.", self.coming_from(helped)),
            Order::Retreat { .. } => "Another unit retreats there too, so it is disbanded.".into(),
            Order::Disband { .. } | Order::Build { .. } | Order::Waive => String::new(),
        }
    }

    /// Names what is seen in a move's way. Whether that is what stopped it may not be in sight.
    fn failed_move_reason(&self, at: Province, to: Province) -> String {
        let mut reason = format!("It does not get into {}.", self.map.name_in_sentence(to));
        let stays = self.judged[to].is_some_and(|other| {
            other.order.destination().is_none() || other.outcome.tag() != Tag::Succeeds
        });
        if stays && self.dislodged[to].is_none() {
            reason += &format!(" {}", sentence(&format!("{} stays", self.standing_in(to))));
        }
        let rivals = self.movers(&|other| {
            other.order.destination() == Some(to) && other.order.province() != Some(at)
        });
        if !rivals.is_empty() {
            reason += &format!(" Also ordered there: {rivals}.");
        }
        reason
    }
}
