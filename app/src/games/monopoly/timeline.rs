//! A frame for each step of Monopoly in which something happened.

use anyhow::Result;
use boardjudge_kernel::picture::{Draw, Picture};
use boardjudge_kernel::record::View;
use boardjudge_kernel::text::sentence;
use boardjudge_kernel::{Observer, Seats};
use boardjudge_monopoly::course::{Adjudicator, read_history};
use boardjudge_monopoly::{Building, Edition, Event, Flow, Painter, Player, Position, Square};
use serde_json::{Value, json};

use super::Studio;
use super::film::{Entry, Film, Frame, scores};

impl Studio<'_> {
    pub(super) fn monopoly(&self, game: &View<Edition>) -> Result<Film> {
        let (edition, painter) = (game.rules(), Painter::new(game.rules()).without_log());
        let mut film = blank(edition);
        for step in 0..=game.len() {
            let mut scribe = Scribe { edition, entries: Vec::new() };
            if let Some(last) = step.checked_sub(1) {
                let is_play = game.orders_at(last).is_some() || game.chance_at(last).is_some();
                scribe.entries.extend(
                    (!is_play).then(|| entry(Flow::Game, game.describe(last), Seats::NONE)),
                );
                game.replay(last..step, &mut scribe);
            }
            if step == 0 || step == game.len() || !scribe.entries.is_empty() {
                let picture = Edition::depict(&painter, game, 0..step, Seats::NONE);
                add(&mut film, edition, game.state_at(step), &picture, scribe.entries);
            }
        }
        if let (Some(last), Some(verdict)) = (film.frames.last_mut(), game.describe_end()) {
            last.status = sentence(&format!("the game is over: {verdict}"));
        }
        Ok(film)
    }

    pub(super) fn course_history(&self, text: &str) -> Result<Film> {
        let edition = Adjudicator::new().edition();
        let (mut film, painter) = (blank(&edition), Painter::new(&edition).without_log());
        for moment in read_history(&edition, text)? {
            let named = edition
                .players()
                .iter()
                .filter(|&it| moment.text.contains(edition.player_name(it)));
            let entries = vec![entry(moment.flow, moment.text.clone(), named.collect())];
            add(
                &mut film,
                &edition,
                &moment.position,
                &painter.position(&moment.position),
                entries,
            )
            .status = sentence(&moment.text);
        }
        Ok(film)
    }
}

fn blank(edition: &Edition) -> Film {
    Film::new(edition, |player| edition.player_name(player).to_owned())
}

fn add<'f>(
    film: &'f mut Film,
    edition: &Edition,
    position: &Position,
    picture: &Picture,
    entries: Vec<Entry>,
) -> &'f mut Frame {
    let panels = edition
        .players()
        .iter()
        .map(|player| holdings(edition, position, player))
        .chain([bank(edition, position)]);
    let frame = Frame {
        name: format!("Turn {}", position.turns() + u32::from(position.winners().is_none())),
        step: film.frames.len(),
        picture: film.keep_picture(picture),
        scores: scores(edition, position),
        status: sentence(&edition.prompt(position)),
        entries,
        panels: panels.map(|panel| film.keep(&panel.to_string())).collect(),
    };
    film.frames.push_mut(frame)
}

fn entry(flow: Flow, text: String, players: Seats) -> Entry {
    let (tags, seats) =
        (vec![format!("{flow:?}").to_lowercase()], players.iter().map(Player::index).collect());
    Entry { text, tags, seats, ..Entry::default() }
}

struct Scribe<'a> {
    edition: &'a Edition,
    entries: Vec<Entry>,
}

impl Observer<Edition> for Scribe<'_> {
    fn observe(&mut self, position: &Position, event: Event) {
        if event.least_verbosity().is_some() {
            self.entries.push(entry(
                event.flow(),
                self.edition.narrate(position, &event),
                event.players(),
            ));
        }
    }
}

/// A heading, and rows of a label and a text.
fn holdings(edition: &Edition, position: &Position, player: Player) -> Value {
    let name = edition.player_name(player);
    if !position.playing().contains(player) {
        return json!({ "heading": name, "summary": "bankrupt", "rows": [] });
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
    for (group_name, group) in edition.groups() {
        let own = Vec::from_iter(
            (group & position.deeds(player)).iter().map(|it: Square| edition.deed(position, it)),
        );
        rows.extend(
            (!own.is_empty())
                .then(|| (format!("{group_name} {}/{}", own.len(), group.len()), own.join(", "))),
        );
    }
    rows.extend(
        position
            .jail_cards(player)
            .iter()
            .map(|card| ("Jail card".into(), edition.jail_card_name(card))),
    );
    let [cash, worth] = [position.cash(player), edition.worth(position, player)]
        .map(|sum| edition.write_money(sum));
    json!({ "heading": name, "summary": format!("{cash} in cash, worth {worth}"), "rows": rows })
}

fn bank(edition: &Edition, position: &Position) -> Value {
    let summary = match [Building::House, Building::Hotel]
        .map(|building| edition.in_bank(position, building))
    {
        [u32::MAX, _] => "buildings without limit".to_owned(),
        [houses, hotels] => format!("houses: {houses}, hotels: {hotels}"),
    };
    let unsold = Vec::from_iter(
        (edition.properties() - position.owned()).iter().map(|it| edition.square_name(it)),
    );
    let rows = Vec::from_iter((!unsold.is_empty()).then(|| ("Unsold", unsold.join(", "))));
    json!({ "heading": "The bank", "summary": summary, "rows": rows })
}
