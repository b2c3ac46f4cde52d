//! The course adjudicator's `state_history.log`: a Python tuple a line, for each call to an agent.

use boardjudge_kernel::text::{lines, listing};
use serde_json::Value;

use super::tuple::{FIRST_CARD, MORTGAGED, phase};
use crate::{Edition, Flow, Money, ParseError, PlayerSetup, Position, Setup};

/// Items 0 to 6 of a state, as in [`Tuple`](super::Tuple) but with the payload left as JSON.
type Items = (u32, Vec<i8>, [i8; 2], [f64; 2], u8, Value, [f64; 4]);

/// One state of a history, and a description of the call.
#[derive(Debug)]
#[non_exhaustive]
pub struct Moment {
    /// The position. If the logged state breaks the rules, this is the last legal one.
    pub position: Position,
    /// What the call was about.
    pub flow: Flow,
    /// The call in words, with any debt and any breach of the rules.
    pub text: String,
}

/// Reads a `state_history.log` on the [course's edition](super::Adjudicator::edition). A state that
/// was sent to both agents appears once.
///
/// Fails at the first line that is not an agent's id and a state, or if there is no line.
pub fn read_history(edition: &Edition, text: &str) -> Result<Vec<Moment>, ParseError> {
    let error =
        |line, cause| ParseError(format!("line {line} is no entry of a state history: {cause}"));
    let mut moments = Vec::<Moment>::new();
    for (line, number) in lines(text).zip(1..).filter(|(line, _)| !line.trim().is_empty()) {
        let (agent, items) = parse(line).map_err(|cause| error(number, cause))?;
        let (flow, mut text) = describe(edition, agent, &items);
        let position = position(edition, &items).unwrap_or_else(|breach| {
            text += &format!(". This state is not drawn, since {breach}");
            moments.last().map_or(edition.start(), |last| last.position.clone())
        });
        if moments.last().is_none_or(|last| last.text != text || last.position != position) {
            moments.push(Moment { position, flow, text });
        }
    }
    if moments.is_empty() {
        return Err(error(1, "it is empty"));
    }
    Ok(moments)
}

/// Rewrites a Python literal as JSON, and parses it as an agent's id and a state.
fn parse(line: &str) -> Result<(u8, Items), &'static str> {
    let json = line.replace(' ', "").replace('(', "[").replace(')', "]").replace(",]", "]");
    let json = json.replace("True", "true").replace("False", "false").replace("None", "null");
    match serde_json::from_str::<(u8, Items)>(&json) {
        Ok((agent, items)) if items.1.len() == FIRST_CARD + 2 => Ok((agent, items)),
        Ok(_) => Err("a state has 42 statuses"),
        Err(_) => {
            Err("it should be a pair of an agent's id and a list of the state's items 0 to 6")
        }
    }
}

fn position(edition: &Edition, items: &Items) -> Result<Position, String> {
    let (turn, statuses, squares, cash, ..) = items;
    let mut setup = Setup::default();
    for (player, sign) in edition.players().iter().zip([1, -1]) {
        let name = edition.player_name(player);
        let cash = cash[player.index()];
        let mut own = PlayerSetup::default();
        own.cash = Some(Money::from_f64(cash).ok_or(format!("{name} has {cash} in cash"))?);
        own.jail = u8::from(squares[player.index()] < 0);
        own.at = usize::try_from(squares[player.index()]).unwrap_or(edition.jail().index());
        let status = |index: usize| statuses[index].saturating_mul(sign);
        for square in edition.squares().filter(|square| status(square.index()) > 0) {
            let deed = edition.square_name(square);
            own.deeds.push(deed.to_owned());
            match status(square.index()) {
                MORTGAGED => own.mortgaged.push(deed.to_owned()),
                built @ 2..MORTGAGED => own.buildings.push(deed, built as u8 - 1),
                _ => {}
            }
        }
        for card in edition.jail_cards() {
            if status(FIRST_CARD + edition.card_of(card).deck().index()) > 0 {
                own.cards.push(edition.jail_card_name(card));
            }
        }
        setup.players.push(name, own);
    }
    setup.mover = setup.players[..].get(*turn as usize % 2).map(|(name, _)| name.clone());
    setup.turns = *turn;
    edition.position(&setup).map_err(|error| error.0)
}

fn describe(edition: &Edition, agent: u8, items: &Items) -> (Flow, String) {
    let (turn, _, _, _, phase, payload, debts) = items;
    let name = |id: f64| {
        let player = edition.players().iter().find(|player| player.index() as f64 + 1.0 == id);
        player.map_or("the bank", |player| edition.player_name(player))
    };
    let agent = name(agent.into());
    let mover = name(f64::from(turn % 2 + 1));
    let square = |id: &Value| {
        let square = id.as_u64().and_then(|index| edition.squares().nth(index as usize));
        square.map_or("a jail card", |square| edition.square_name(square))
    };
    let nonzero = |sum: f64| Money::from_f64(sum).filter(|&sum| sum != Money::ZERO);
    let bundle = |cash: &Value, deeds: &Value| {
        let deeds = deeds.as_array().map_or(&[][..], Vec::as_slice);
        let mut items: Vec<_> = deeds.iter().map(|id| square(id).to_owned()).collect();
        if let Some(cash) = cash.as_f64().and_then(nonzero) {
            items.push(edition.write_money(cash));
        }
        if items.is_empty() { "nothing".to_owned() } else { listing(items, "and") }
    };
    let trade = |items: &[Value]| {
        format!("{} for {}", bundle(&items[0], &items[1]), bundle(&items[2], &items[3]))
    };
    let card_text = |id: &Value| {
        let deck = edition.decks().nth((phase - phase::CHANCE).into())?;
        Some(edition.card_text(edition.cards(deck).nth(id.as_u64()? as usize)?))
    };

    let payload = payload.as_array().map_or(std::slice::from_ref(payload), Vec::as_slice);
    let (flow, mut text) = match (*phase, payload) {
        (phase::TRADE, offer @ [_, _, _, _]) => {
            (Flow::Trades, format!("{agent} is offered {}", trade(offer)))
        }
        (phase::TRADE, [Value::Bool(true), offer @ ..]) if offer.len() == 4 => {
            (Flow::Trades, format!("{agent} trades {}", trade(offer)))
        }
        (phase::TRADE, _) => (Flow::Trades, format!("{agent}'s offer is refused")),
        (phase::THROW, [one, two, ..]) => (Flow::Dice, format!("{mover} throws {one}+{two}")),
        (phase::PURCHASE, [lot]) => (Flow::Bank, format!("{agent} may buy {}", square(lot))),
        (phase::AUCTION, [lot, winner]) if winner == 0 => {
            (Flow::Auctions, format!("{agent} is asked to bid for {}", square(lot)))
        }
        (phase::AUCTION, [lot, winner]) => {
            let winner = name(winner.as_f64().unwrap_or(0.0));
            (Flow::Auctions, format!("{winner} wins {}", square(lot)))
        }
        (phase::JAIL, []) => (Flow::Jail, format!("{mover} is asked how to leave jail")),
        (phase::JAIL, [Value::Bool(true)]) => (Flow::Jail, format!("{mover} leaves jail")),
        (phase::JAIL, [_]) => (Flow::Jail, format!("{mover} stays in jail")),
        (phase::CHANCE | phase::COMMUNITY_CHEST, [id]) => {
            (Flow::Cards, format!("{mover} draws {}", card_text(id).unwrap_or("a card".into())))
        }
        (phase::WINDOW, _) => (Flow::Game, format!("{agent} may deal")),
        _ => (Flow::Game, format!("{agent} is told the state")),
    };
    for (debtor, creditor, sum) in [(1.0, debts[0], debts[1]), (2.0, debts[2], debts[3])] {
        if let Some(sum) = nonzero(sum) {
            let sum = edition.write_money(sum);
            text += &format!(". {} owes {} {sum}", name(debtor), name(creditor));
        }
    }
    (flow, text)
}
