//! How a game stands, or stood, in words and as JSON.

use std::{fmt::Write, ops::Range};

use anyhow::Result;
use boardjudge_kernel::record::{Audience, View, Written};
use boardjudge_kernel::text::{counted, excerpt, listing, sentence};
use boardjudge_kernel::{Record, Seat, Seats};
use serde_json::{Value, json};

use super::{name_rulebook, tell};
use crate::cli::Show;
use crate::game_file::with_record;
use crate::games::{Hosted, legal_orders, seat_called};

pub(super) fn show(args: &Show) -> Result<()> {
    let (game, origin) = args.source.open()?;
    let last_line = name_rulebook(&game, &origin);
    with_record!(game, game => show_view(args.sight.view(&game)?, args, &last_line))
}

fn show_view<R: Hosted>(game: View<R>, args: &Show, last_line: &str) -> Result<()> {
    let mut overview = Overview { has_history: args.history, ..Overview::of(game) };
    let game = &overview.game;
    if let Some(phase) = &args.phase {
        let steps = game.find(phase)?;
        overview.steps = game.first_play(steps.clone())..steps.end;
    }
    if args.legal {
        overview.listed = match &args.sight.secrets.seat {
            Some(name) => seat_called(game.rules(), name)?.into(),
            None => game.rules().seats(),
        };
    }
    tell(args.json, || overview.to_json(), || overview.to_text() + last_line)
}

pub(crate) struct Overview<R: Hosted> {
    game: View<R>,
    /// The position is the one before these. The present one counts as a step.
    steps: Range<usize>,
    /// The seats whose legal orders are listed.
    listed: Seats,
    has_history: bool,
}

impl<R: Hosted> Overview<R> {
    /// Of the present, with all the pending orders that the view has.
    pub fn of(game: View<R>) -> Self {
        let steps = game.len()..game.len() + 1;
        Overview { game, steps, listed: Seats::NONE, has_history: false }
    }

    /// Of the present, for everybody.
    pub fn public(game: &Record<R>) -> Self {
        Overview::of(game.view(Audience::EVERYBODY))
    }

    pub fn to_text(&self) -> String {
        let (game, rules, step) = (&self.game, self.game.rules(), self.steps.start);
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
            let cut_offs = game.cut_offs().iter().zip(1..).map(|((reason, steps), number)| {
                format!("{number:3}  {} ({})", &*excerpt(reason), counted(*steps, "step"))
            });
            paragraph(if game.cut_offs().is_empty() {
                String::new()
            } else {
                format!("Cut off, for `restore`\n{}", indented(cut_offs))
            });
        }
        if self.is_present() {
            for seat in rules.seats().iter() {
                paragraph(self.pending(seat));
            }
            paragraph(self.status());
        }
        text
    }

    /// A seat's unjudged orders as they are understood, and advice on them.
    pub fn pending(&self, seat: Seat) -> String {
        let (game, name) = (&self.game, self.game.rules().seat_name(seat));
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
        let (game, rules) = (&self.game, self.game.rules());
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
        let (game, rules, step) = (&self.game, self.game.rules(), self.steps.start);
        let mut json = R::position(game, step);
        let typed = |(seat, orders): (Seat, &[Written])| {
            (
                rules.seat_name(seat),
                Value::from_iter(orders.iter().filter_map(|written| written.order.clone())),
            )
        };
        if let Some(orders) = self.steps.clone().find_map(|step| game.orders_at(step)) {
            json["orders"] = orders.map(typed).collect();
        } else if self.is_present() && game.audience().sees_secrets() {
            json["orders"] = rules
                .seats()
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
                .map(|(reason, steps)| json!({ "reason": reason, "steps": steps }))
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
