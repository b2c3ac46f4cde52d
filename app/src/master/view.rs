//! How a game stands, or stood. Unjudged orders are shown only for the seats that are asked for.

use std::{fmt::Write, ops::Range};

use anyhow::Result;
use boardjudge_kernel::record::Written;
use boardjudge_kernel::text::{counted, excerpt, listing, sentence};
use boardjudge_kernel::{Record, Seat, Seats};
use serde_json::{Value, json};

use super::tell;
use crate::cli::{Show, Sight};
use crate::games::{Hosted, legal_orders, seat_called};

pub(super) fn show<R: Hosted>(game: &Record<R>, args: &Show) -> Result<()> {
    let mut view = View {
        revealed: args.sight.seats(game)?,
        has_history: args.history,
        ..View::present(game)
    };
    if let Some(phase) = &args.phase {
        let steps = game.find(phase)?;
        view.steps = game.first_play(steps.clone())..steps.end;
    }
    if args.legal {
        view.listed = if args.sight.seat.is_some() { view.revealed } else { game.rules().seats() };
    }
    tell(args.json, || view.to_json(), || view.to_text())
}

impl Sight {
    pub fn seats<R: Hosted>(&self, game: &Record<R>) -> Result<Seats> {
        let own = self.seat.as_deref().map(|name| seat_called(game.rules(), name)).transpose()?;
        Ok(if self.pending { game.rules().seats() } else { own.into_iter().collect() })
    }
}

pub(crate) struct View<'a, R: Hosted> {
    game: &'a Record<R>,
    /// The position is the one before these. The present one counts as a step.
    steps: Range<usize>,
    pub revealed: Seats,
    /// The seats whose legal orders are listed.
    listed: Seats,
    has_history: bool,
}

impl<'a, R: Hosted> View<'a, R> {
    pub fn present(game: &'a Record<R>) -> Self {
        View {
            game,
            steps: game.len()..game.len() + 1,
            revealed: Seats::NONE,
            listed: Seats::NONE,
            has_history: false,
        }
    }

    pub fn to_text(&self) -> String {
        let (game, rules, step) = (self.game, self.game.rules(), self.steps.start);
        let mut text = format!(
            "{}, {}\n\n{}",
            &*excerpt(rules.variant_name()),
            game.phase_at(step),
            rules.summary(game.state_at(step))
        );
        let mut paragraph = |paragraph: String| {
            text.extend((!paragraph.is_empty()).then(|| format!("\n{paragraph}")))
        };
        for (seat, orders) in self.legal_orders() {
            paragraph(format!("Legal orders of {seat}\n{}", indented(orders)));
        }
        paragraph(game.report(self.steps.clone()));
        if self.has_history {
            paragraph(format!(
                "Steps\n{}",
                indented((0..game.len()).map(|step| format!(
                    "{:3}  {}  {}",
                    step + 1,
                    game.phase_at(step),
                    game.describe(step)
                )))
            ));
            let cut_offs = game.cut_offs().iter().zip(1..).map(|(cut, number)| {
                format!(
                    "{number:3}  {} ({})",
                    &*excerpt(cut.reason()),
                    counted(cut.step_count(), "step")
                )
            });
            paragraph(if game.cut_offs().is_empty() {
                String::new()
            } else {
                format!("Cut off, for `restore`\n{}", indented(cut_offs))
            });
        }
        if self.is_present() {
            self.revealed.iter().for_each(|seat| paragraph(self.pending(seat)));
            paragraph(self.status());
        }
        text
    }

    /// A seat's unjudged orders as they are understood, and advice on them.
    pub fn pending(&self, seat: Seat) -> String {
        let (game, name) = (self.game, self.game.rules().seat_name(seat));
        let line = |written: &Written| match (&written.refused, &written.order) {
            (None, Some(order)) => order.clone(),
            (why, _) => format!(
                "{:?} is refused: {}",
                excerpt(&written.typed),
                why.as_deref().unwrap_or_default()
            ),
        };
        match game.pending(seat) {
            Some(orders) => format!(
                "Orders of {name}\n{}",
                indented(orders.iter().map(line).chain(game.advice(seat)))
            ),
            None => String::new(),
        }
    }

    /// The end, or what the game waits for and from whom.
    pub fn status(&self) -> String {
        let (game, rules) = (self.game, self.game.rules());
        if let Some(verdict) = game.describe_end() {
            return format!("The game is over: {verdict}.\n");
        }
        let mut text = format!("Now {}.", rules.prompt(game.state()));
        for (words, seats) in [
            ("submitted:", game.submitted()),
            ("waiting for", game.missing()),
            ("resigned:", game.resigned()),
        ] {
            text.extend((!seats.is_empty()).then(|| {
                format!(" {}", sentence(&format!("{words} {}", listing(self.names(seats), "and"))))
            }));
        }
        text.extend(game.limit().map(|limit| format!(" The last {} is {limit}.", R::PERIOD)));
        text + "\n"
    }

    pub fn to_json(&self) -> Value {
        let (game, rules, step) = (self.game, self.game.rules(), self.steps.start);
        let mut json = R::position(game, step);
        let typed = |(seat, orders): (Seat, &[Written])| {
            (
                rules.seat_name(seat),
                Value::from_iter(orders.iter().filter_map(|written| written.order.clone())),
            )
        };
        if let Some(orders) = self.steps.clone().find_map(|step| game.orders_at(step)) {
            json["orders"] = orders.map(typed).collect();
        } else if self.is_present() && !self.revealed.is_empty() {
            json["orders"] = self
                .revealed
                .iter()
                .filter_map(|seat| Some((seat, game.pending(seat)?)))
                .map(typed)
                .collect();
        }

        let end = game.end().map(|end| json!({ "by": end.by, "winners": self.names(end.winners) }));
        let mut status = json!({
            "game": R::GAME,
            "phase": game.phase_at(game.len()),
            "steps": game.len(),
            "submitted": self.names(game.submitted()),
            "missing": self.names(game.missing()),
            "resigned": self.names(game.resigned()),
            "limit": game.limit(),
            "end": end,
        });
        if !self.listed.is_empty() {
            status["legal"] = self.legal_orders().into_iter().collect();
        }
        if self.has_history {
            status["history"] = (0..game.len())
                .map(|step| json!({ "phase": game.phase_at(step), "text": game.describe(step) }))
                .collect();
            status["cut_off"] = game
                .cut_offs()
                .iter()
                .map(|cut| json!({ "reason": cut.reason(), "steps": cut.step_count() }))
                .collect();
        }
        json["status"] = status;
        json
    }

    fn is_present(&self) -> bool {
        self.steps.contains(&self.game.len())
    }

    fn names(&self, seats: Seats) -> Vec<String> {
        seats.iter().map(|seat| self.game.rules().seat_name(seat)).collect()
    }

    fn legal_orders(&self) -> Vec<(String, Vec<String>)> {
        legal_orders(self.game.rules(), self.game.state_at(self.steps.start), self.listed)
    }
}

fn indented(lines: impl IntoIterator<Item = String>) -> String {
    lines.into_iter().fold(String::new(), |mut text, line| {
        _ = writeln!(text, "  {line}");
        text
    })
}
