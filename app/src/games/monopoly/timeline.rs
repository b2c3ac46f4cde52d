//! A frame for each step of Monopoly in which something happened.

use anyhow::Result;
use boardjudge_kernel::picture::{Draw, Picture};
use boardjudge_kernel::record::View;
use boardjudge_kernel::text::sentence;
use boardjudge_monopoly::course::{Adjudicator, read_history};
use boardjudge_monopoly::{Building, Edition, Flow, Painter, Player, Position, Seats};
use serde_json::json;

use crate::session::seat_scores;
use crate::session::timeline::{Entry, Frame, Panel, Timeline};

pub(super) fn of_game(game: &View<Edition>) -> Timeline {
    let edition = game.rules();
    let painter = Painter::new(edition).without_log();
    let mut timeline = empty_timeline(edition);
    for step in 0..=game.len() {
        let entries = step.checked_sub(1).map_or(Vec::new(), |last| entries(game, last));
        if step == 0 || step == game.len() || !entries.is_empty() {
            let picture = Edition::depict(&painter, game, 0..step, Seats::NONE);
            add_frame(&mut timeline, edition, game.state_at(step), &picture).entries = entries;
        }
    }
    if let (Some(last), Some(verdict)) = (timeline.frames.last_mut(), game.describe_end()) {
        last.status = sentence(&format!("the game is over: {verdict}"));
    }
    timeline
}

pub(super) fn of_course_history(text: &str) -> Result<Timeline> {
    let edition = Adjudicator::new().edition();
    let painter = Painter::new(&edition).without_log();
    let mut timeline = empty_timeline(&edition);
    for moment in read_history(&edition, text)? {
        let is_named = |&player: &Player| moment.text.contains(edition.player_name(player));
        let named = edition.players().iter().filter(is_named).collect();
        let frame = add_frame(
            &mut timeline,
            &edition,
            &moment.position,
            &painter.position(&moment.position),
        );
        frame.status = sentence(&moment.text);
        frame.entries.push(entry(moment.flow, moment.text, named));
    }
    Ok(timeline)
}

fn empty_timeline(edition: &Edition) -> Timeline {
    Timeline::new(edition, |player| edition.player_name(player).to_owned())
}

fn add_frame<'t>(
    timeline: &'t mut Timeline,
    edition: &Edition,
    position: &Position,
    picture: &Picture,
) -> &'t mut Frame {
    let mut panels: Vec<_> =
        edition.players().iter().map(|player| holdings(edition, position, player)).collect();
    panels.push(bank(edition, position));
    let frame = Frame {
        name: format!("Turn {}", position.turns() + u32::from(position.winners().is_none())),
        step: timeline.frames.len(),
        picture: timeline.keep_picture(picture),
        scores: seat_scores(edition, position),
        status: sentence(&edition.prompt(position)),
        entries: Vec::new(),
        panels: panels.iter().map(|panel| timeline.keep(&json!(panel).to_string())).collect(),
    };
    timeline.frames.push_mut(frame)
}

fn entries(game: &View<Edition>, index: usize) -> Vec<Entry> {
    let mut entries = Vec::new();
    let Some(step) = game.step(index) else { return entries };
    if !step.is_play() {
        entries.push(entry(Flow::Game, game.describe(index), Seats::NONE));
    }
    for (position, event) in step.events().iter() {
        if event.least_verbosity().is_some() {
            entries.push(entry(
                event.flow(),
                game.rules().narrate(position, event),
                event.players(),
            ));
        }
    }
    entries
}

fn entry(flow: Flow, text: String, players: Seats) -> Entry {
    let tags = vec![format!("{flow:?}").to_lowercase()];
    Entry { text, tags, seats: players.iter().map(Player::index).collect(), ..Entry::default() }
}

fn holdings(edition: &Edition, position: &Position, player: Player) -> Panel {
    let heading = edition.player_name(player).to_owned();
    if !position.playing().contains(player) {
        return Panel { heading, summary: "bankrupt".into(), rows: Vec::new() };
    }
    let place = if position.is_in_jail(player) {
        "in jail"
    } else {
        edition.square_name(position.square(player))
    };
    let mut rows = vec![("Token".to_owned(), place.to_owned())];
    if let Some(debt) = position.debt().filter(|debt| debt.debtor == player) {
        let creditor = debt.creditor.map_or("the bank", |creditor| edition.player_name(creditor));
        rows.push(("Owes".into(), format!("{} to {creditor}", edition.write_money(debt.amount))));
    }
    for (name, group) in edition.groups() {
        let own: Vec<_> = (group & position.deeds(player))
            .iter()
            .map(|lot| edition.describe_deed(position, lot))
            .collect();
        if !own.is_empty() {
            rows.push((format!("{name} {}/{}", own.len(), group.len()), own.join(", ")));
        }
    }
    for card in position.jail_cards(player).iter() {
        rows.push(("Jail card".into(), edition.jail_card_name(card)));
    }
    let cash = edition.write_money(position.cash(player));
    let worth = edition.write_money(edition.worth(position, player));
    Panel { heading, summary: format!("{cash} in cash, worth {worth}"), rows }
}

fn bank(edition: &Edition, position: &Position) -> Panel {
    let summary = match edition.in_bank(position, Building::House) {
        u32::MAX => "buildings without limit".to_owned(),
        houses => {
            format!("houses: {houses}, hotels: {}", edition.in_bank(position, Building::Hotel))
        }
    };
    let unsold: Vec<_> = (edition.properties() - position.owned())
        .iter()
        .map(|lot| edition.square_name(lot))
        .collect();
    let mut rows = Vec::new();
    if !unsold.is_empty() {
        rows.push(("Unsold".into(), unsold.join(", ")));
    }
    Panel { heading: "The bank".into(), summary, rows }
}
