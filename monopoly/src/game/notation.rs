//! An [`Edition`] as the kernel's [`Notation`].

use std::error::Error;

use boardjudge_kernel::text::{fold, lines};
use boardjudge_kernel::{Diagnostic, Notation, SheetOrders, Span, SubmittedOrder};
use serde::{Deserialize, Serialize};

use crate::{
    Chance, Edition, Order, Phase, Player, Position, Question, Refusal, Setup, SetupError,
};

/// What a game file keeps of an edition besides its text.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredOptions {
    players: Vec<String>,
}

impl Notation for Edition {
    const GAME: &str = "monopoly";

    type Setup = Setup;
    type SetupError = SetupError;
    type Options = StoredOptions;

    fn variant_name(&self) -> &str {
        self.name()
    }

    fn store(&self) -> (&[String], StoredOptions) {
        let players = self.players().iter().map(|player| self.seat_name(player)).collect();
        (self.texts(), StoredOptions { players })
    }

    fn restore(texts: &[String], options: StoredOptions) -> Result<Edition, Box<dyn Error>> {
        Ok(Edition::from_texts(texts)?.with_players(options.players)?)
    }

    fn write_state(&self, position: &Position) -> Setup {
        self.setup(position)
    }

    fn read_state(&self, setup: &Setup) -> Result<Position, SetupError> {
        self.position(setup)
    }

    fn seat_name(&self, player: Player) -> String {
        self.player_name(player).to_owned()
    }

    fn find_seat(&self, name: &str) -> Option<Player> {
        self.player(name)
    }

    fn write_phase(&self, phase: &Phase) -> String {
        phase.to_string()
    }

    /// `12` and `turn 12` mean the whole turn, and `turn 12, auction` that part of it.
    fn is_phase(&self, phase: &Phase, name: &str) -> bool {
        let name = fold(name);
        let name = name.strip_prefix("TURN").unwrap_or(&name);
        name == phase.turn().to_string()
            || fold(&phase.to_string()).strip_prefix("TURN") == Some(name)
    }

    fn write_order(&self, order: &Order) -> String {
        self.spell_order(order)
    }

    /// From a person, these three words take their meaning from the question. In a file they do not.
    fn parse_order(&self, position: &Position, player: Player, text: &str) -> Option<Order> {
        match text {
            "decline" => Some(Order::Decline),
            "reject" => Some(Order::Reject),
            "throw" if self.question(position) != Question::Throw => Some(Order::Throw),
            _ => self.read_order(position, player, text).ok(),
        }
    }

    fn read_order(
        &self,
        position: &Position,
        player: Player,
        text: &str,
    ) -> Result<Order, Diagnostic> {
        crate::text::read_order(self, position, player, text)
    }

    /// A name and a colon begin a player's orders. Those under no name are `author`'s, or else
    /// whoever's answer or throw is due. Each is read as things would stand after the deals before it.
    /// A sheet with no `author` may also tell what a player does, as in `Bob bids 50`.
    fn read_sheet(
        &self,
        position: &Position,
        author: Option<Player>,
        text: &str,
    ) -> Result<SheetOrders<Edition>, Diagnostic> {
        let question = self.question(position);
        let asked = position.asked.seats();
        let is_referees = author.is_none();
        let mut author =
            author.or(if asked.is_empty() { Some(position.mover) } else { asked.single() });
        let is_comment = |line: &str| line.starts_with('#') || line.starts_with("```");
        let comments: Vec<_> = lines(text).map(str::trim_start).map(is_comment).collect();
        let mut trial = position.clone();
        let mut sheet = Vec::new();
        for (span, piece) in Span::split(text) {
            if comments[span.line - 1] {
                continue;
            }
            let mut words = piece.trim();
            if let Some((name, rest)) = words.split_once(':')
                && let Some(player) = self.player(name)
            {
                author = Some(player);
                words = rest.trim();
            }
            if words.contains(char::is_alphanumeric) {
                let mut player = author.unwrap_or(position.mover);
                let mut order = self.read_order(&trial, player, words);
                if order.is_err()
                    && is_referees
                    && let Some((named, told)) = crate::text::told_order(self, words)
                {
                    order = self.read_order(&trial, named, &told);
                    // What is no order may be talk about that player.
                    if order.is_ok() {
                        player = named;
                        author = Some(named);
                    }
                }
                if let Ok(order) = &order
                    && self.may_order(position, player)
                {
                    self.apply_if_legal_deal(&mut trial, &question, player, order);
                }
                let span = Span::of_slice(piece, words).within(span);
                sheet.push((author, SubmittedOrder::new(words, span, order)));
            }
        }
        Ok(sheet.into())
    }

    fn explain_refusal(
        &self,
        position: &Position,
        player: Player,
        order: &Order,
        refusal: &Refusal,
    ) -> Diagnostic {
        Edition::explain_refusal(self, position, player, order, refusal)
    }

    /// Deals add up, but only one order can end a submission.
    fn replaces(&self, later: &Order, earlier: &Order) -> bool {
        let is_last = |order: &Order| !order.is_deal() || matches!(order, Order::Offer(_));
        is_last(later) && is_last(earlier)
    }

    fn write_chance(&self, chance: &Chance) -> String {
        match *chance {
            Chance::Throw(throw) => throw.to_string(),
            Chance::Card(card) => format!("card {} {}", self.deck_name(card.deck()), card.number()),
            Chance::Deed(square) => format!("deed {}", self.square_name(square)),
        }
    }

    /// `3+4`, `card Chance 7` or `deed Boardwalk`.
    fn parse_chance(&self, text: &str) -> Option<Chance> {
        match text.trim().split_once(' ') {
            Some(("deed", name)) => self.square(name).map(Chance::Deed),
            Some(("card", rest)) => {
                let (deck, number) = rest.rsplit_once(' ')?;
                self.cards(self.named_deck(deck).ok()?).nth(number.parse().ok()?).map(Chance::Card)
            }
            _ => text.parse().ok().map(Chance::Throw),
        }
    }

    fn read_chance(&self, position: &Position, text: &str) -> Result<Chance, String> {
        self.read_draw(position, text)
    }
}
