//! A frame for each step of Monopoly in which something happened, or for each call in a course's log.

use anyhow::Result;
use boardjudge_kernel::picture::{Draw, Picture};
use boardjudge_kernel::record::View;
use boardjudge_kernel::text::sentence;
use boardjudge_monopoly::course::{Adjudicator, Moment, read_history};
use boardjudge_monopoly::{
    Edition, Event, Flow, Painter, Player, Position, Purpose, Seats, SpeedDie, Throw,
};

use super::panels::panels;
use crate::session::seat_scores;
use crate::session::timeline::{Frame, Heading, LogLine, Outline, Parts, Timeline};

const LEAST_BATCH: usize = 64;

const SPEED_DIE: [(&str, &str); 4] = [
    ("1, 2 or 3", "It is added to the white dice. Only those make a double."),
    ("A triple", "All three dice are alike. The player moves to any square, and the turn ends."),
    ("bus", "The player moves by one white die, by the other, or by both."),
    (
        "Mr. Monopoly, drawn as “next”",
        "After the move by the white dice, the player goes on to the next property that nobody \
         owns. If all are owned, that is the next one where rent is due.",
    ),
];

struct Game {
    game: View<Edition>,
    painter: Painter,
    /// For each frame, how many steps have been played.
    steps: Vec<usize>,
}

struct CourseHistory {
    edition: Edition,
    painter: Painter,
    moments: Vec<Moment>,
}

pub(super) fn of_game(game: View<Edition>) -> Box<dyn Timeline> {
    let has_news = |index| {
        game.step(index).is_some_and(|step| {
            !step.is_play() || step.events().events().any(|it| it.least_verbosity().is_some())
        })
    };
    let is_shown = |&played: &usize| played == 0 || played == game.len() || has_news(played - 1);
    let steps = (0..=game.len()).filter(is_shown).collect();
    Box::new(Game { painter: Painter::new(game.rules()).without_log(), steps, game })
}

pub(super) fn of_course_history(text: &str) -> Result<Box<dyn Timeline>> {
    let edition = Adjudicator::new().edition();
    let moments = read_history(&edition, text)?;
    Ok(Box::new(CourseHistory { painter: Painter::new(&edition).without_log(), edition, moments }))
}

impl Timeline for Game {
    fn frame_count(&self) -> usize {
        self.steps.len()
    }

    fn least_batch(&self) -> usize {
        LEAST_BATCH
    }

    fn outline(&self) -> Outline {
        let edition = self.game.rules();
        let mut outline = empty_outline(edition);
        for (frame, &played) in self.steps.iter().enumerate() {
            outline.headings.push(heading(edition, self.game.state_at(played), played));
            let Some(index) = played.checked_sub(1) else { continue };
            let Some(step) = self.game.step(index) else { continue };
            if !step.is_play() {
                outline.log.push(line(frame, Flow::Game, self.game.describe(index), Seats::NONE));
            }
            for (position, event) in step.events().iter() {
                let has_speed_die =
                    matches!(event, Event::Threw { throw, .. } if throw.speed().is_some());
                if has_speed_die && outline.speed_die.is_empty() {
                    outline.speed_die = SPEED_DIE.into();
                }
                if event.least_verbosity().is_some() {
                    outline.log.push(line_of_event(edition, frame, position, event));
                }
            }
        }
        outline
    }

    fn frame(&self, index: usize, parts: &mut Parts) -> Result<Frame> {
        let edition = self.game.rules();
        let played = self.steps[index];
        let position = self.game.state_at(played);
        let picture = Edition::depict(&self.painter, &self.game, 0..played, Seats::NONE);
        let is_over = played == self.game.len() && self.game.end().is_some();
        let status = if is_over { String::new() } else { sentence(&edition.prompt(position)) };
        Ok(Frame { status, ..frame(edition, position, &picture, parts)? })
    }
}

impl Timeline for CourseHistory {
    fn frame_count(&self) -> usize {
        self.moments.len()
    }

    fn least_batch(&self) -> usize {
        LEAST_BATCH
    }

    fn outline(&self) -> Outline {
        let edition = &self.edition;
        let mut outline = empty_outline(edition);
        let mut last_flow = Flow::Game;
        for (frame, Moment { position, flow, text, .. }) in self.moments.iter().enumerate() {
            let is_named = |&player: &Player| text.contains(edition.player_name(player));
            let named = edition.players().iter().filter(is_named).collect();
            let landmark = match flow {
                Flow::Auctions if last_flow != Flow::Auctions => Some("auction"),
                Flow::Trades if last_flow != Flow::Trades => Some("trade"),
                _ => None,
            };
            last_flow = *flow;
            outline.headings.push(heading(edition, position, frame));
            outline.log.push(LogLine { landmark, ..line(frame, *flow, text.clone(), named) });
        }
        outline
    }

    fn frame(&self, index: usize, parts: &mut Parts) -> Result<Frame> {
        let position = &self.moments[index].position;
        frame(&self.edition, position, &self.painter.position(position), parts)
    }
}

fn empty_outline(edition: &Edition) -> Outline {
    Outline::new(edition, |player| edition.player_name(player).to_owned())
}

fn heading(edition: &Edition, position: &Position, step: usize) -> Heading {
    let name = format!("Turn {}", position.turns() + u32::from(position.winners().is_none()));
    Heading { name, step, scores: seat_scores(edition, position) }
}

fn frame(
    edition: &Edition,
    position: &Position,
    picture: &Picture,
    parts: &mut Parts,
) -> Result<Frame> {
    let mut frame = Frame { picture: parts.keep_picture(picture), ..Frame::default() };
    for panel in panels(edition, position) {
        frame.panels.push(parts.keep(&serde_json::to_string(&panel)?));
    }
    Ok(frame)
}

fn line(frame: usize, flow: Flow, text: String, players: Seats) -> LogLine {
    let kind = format!("{flow:?}").to_lowercase();
    LogLine {
        frame,
        text,
        kind,
        seats: players.iter().map(Player::index).collect(),
        landmark: None,
    }
}

fn line_of_event(edition: &Edition, frame: usize, position: &Position, event: &Event) -> LogLine {
    let mut line = line(frame, event.flow(), edition.narrate(position, event), event.players());
    match *event {
        Event::Threw { throw, purpose: Purpose::Move, .. } => line.text += speed_die_note(throw),
        Event::AuctionOpened { .. } => line.landmark = Some("auction"),
        Event::Traded { .. } => line.landmark = Some("trade"),
        Event::Bankrupt { debt, .. } => {
            line.landmark = Some("bankruptcy");
            line.seats.extend(debt.and_then(|debt| debt.creditor).map(Player::index));
        }
        _ => {}
    }
    line
}

fn speed_die_note(throw: Throw) -> &'static str {
    match throw.speed() {
        Some(SpeedDie::Bus) => " (the bus: move by either white die, or by both)",
        Some(SpeedDie::MrMonopoly) => {
            " (Mr. Monopoly: move, then go on to the next unowned property, or else the next rent)"
        }
        _ => "",
    }
}
