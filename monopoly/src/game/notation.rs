//! Monopoly under the kernel's runner and in its game files.

use boardjudge_kernel::record::{Archive, RecordError};
use boardjudge_kernel::text::fold;
use boardjudge_kernel::{Contest, Diagnostic, Notation, Seats, Typed};
use serde::{Deserialize, Serialize};

use super::wake::Alarms;
use crate::{Chance, Edition, Order, Phase, Player, Position, Refusal, Setup, SetupError};

impl Notation for Edition {
    type Setup = Setup;
    type SetupError = SetupError;

    fn write_order(&self, order: &Order) -> String {
        self.spell_order(order)
    }

    fn read_order(
        &self,
        position: &Position,
        player: Player,
        text: &str,
    ) -> Result<Order, Diagnostic> {
        crate::text::read_order(self, position, player, text)
    }

    fn write_state(&self, position: &Position) -> Setup {
        self.setup(position)
    }

    fn read_state(&self, setup: &Setup) -> Result<Position, SetupError> {
        self.position(setup)
    }
}

impl Contest for Edition {
    type Alarms = Alarms;

    fn seats(&self) -> Seats {
        self.players()
    }

    fn seat_name(&self, player: Player) -> String {
        self.player_name(player).to_owned()
    }

    fn find_seat(&self, name: &str) -> Option<Player> {
        self.player(name)
    }

    #[inline]
    fn turns(&self, position: &Position) -> Option<u32> {
        Some(position.turn)
    }

    fn score(&self, position: &Position, player: Player) -> f64 {
        self.worth(position, player).to_f64()
    }

    fn read_sheet(
        &self,
        position: &Position,
        author: Option<Player>,
        text: &str,
    ) -> Result<Vec<Typed<Order>>, Diagnostic> {
        Ok(crate::text::read_sheet(self, position, author, text))
    }

    fn explain(
        &self,
        position: &Position,
        player: Player,
        order: &Order,
        refusal: &Refusal,
    ) -> Diagnostic {
        self.explain_refusal(position, player, order, refusal)
    }
}

/// What a game file keeps of an edition besides its text.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredOptions {
    players: Vec<String>,
}

impl Archive for Edition {
    const GAME: &str = "monopoly";

    type Options = StoredOptions;

    fn variant_name(&self) -> &str {
        self.name()
    }

    fn store(&self) -> (&[String], StoredOptions) {
        (
            self.texts(),
            StoredOptions {
                players: self.players().iter().map(|player| self.seat_name(player)).collect(),
            },
        )
    }

    fn restore(texts: &[String], options: StoredOptions) -> Result<Edition, RecordError> {
        let edition = Edition::from_texts(texts).map_err(RecordError::new)?;
        edition.with_players(options.players).map_err(RecordError::new)
    }

    fn write_phase(&self, phase: &Phase) -> String {
        phase.to_string()
    }

    /// `12` and `turn 12` mean the whole turn, and `turn 12, auction` that part of it.
    fn is_phase(&self, phase: &Phase, name: &str) -> bool {
        let (name, whole) = (fold(name), fold(&phase.to_string()));
        [phase.turn().to_string(), whole.replacen("TURN", "", 1)]
            .iter()
            .any(|known| known == name.strip_prefix("TURN").unwrap_or(&name))
    }

    fn completed(&self, position: &Position) -> u32 {
        position.turns()
    }

    /// Deals add up, but only one order can end a submission.
    fn replaces(&self, later: &Order, earlier: &Order) -> bool {
        let is_last = |order: &Order| !order.is_deal() || matches!(order, Order::Offer(_));
        is_last(later) && is_last(earlier)
    }

    fn write_chance(&self, chance: &Chance) -> String {
        self.spell_chance(*chance)
    }

    fn parse_chance(&self, text: &str) -> Option<Chance> {
        self.parse_spelt_chance(text)
    }
}
