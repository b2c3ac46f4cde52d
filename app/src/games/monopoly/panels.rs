//! What each player and the bank hold, for the viewer.

use boardjudge_monopoly::{Building, Edition, Player, Position};

use crate::session::timeline::Panel;

/// One for each player, and the bank's.
pub(super) fn panels(edition: &Edition, position: &Position) -> Vec<Panel> {
    let players = edition.players().iter().map(|player| holdings(edition, position, player));
    players.chain([bank(edition, position)]).collect()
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
        let creditor = edition.creditor_name(debt);
        rows.push(("Owes".into(), format!("{} to {creditor}", edition.write_money(debt.amount))));
    }
    if position.loses_turn(player) {
        rows.push(("Next turn".into(), "lost".into()));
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
    if let Some(limit) = edition.round_limit() {
        rows.push(("Round".into(), format!("{} of {limit}", limit.min(position.rounds() + 1))));
    }
    if !unsold.is_empty() {
        rows.push(("Unsold".into(), unsold.join(", ")));
    }
    Panel { heading: "The bank".into(), summary, rows }
}
