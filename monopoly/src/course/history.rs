//! The course adjudicator's `state_history.log`: a Python tuple a line, for each call to an agent.

use boardjudge_kernel::text::listing;
use serde_json::Value;

use super::tuple::FIRST_CARD;
use crate::{Edition, Flow, Money, PlayerSetup, Position, Setup, Square};

/// Items 0 to 6 of a state.
type Items = (u32, Vec<i8>, [i8; 2], [f64; 2], u8, Value, [f64; 4]);

/// One state of a history, and what was going on.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Moment {
    /// The board. Where the course's has broken the rules, this is the last that did not.
    pub position: Position,
    /// What the call was about.
    pub flow: Flow,
    /// The same in sentences, with any debt and any breach of the rules.
    pub text: String,
}

/// Why a text is no state history.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line} is no entry of a state history: {cause}")]
pub struct HistoryError {
    line: usize,
    cause: String,
}

/// The moments of a `state_history.log`, on the [course's edition](super::Adjudicator::edition). A
/// state that both agents were told comes once.
///
/// # Errors
///
/// At the first line that is not an agent's id and a state, or if there is no line.
pub fn read_history(edition: &Edition, text: &str) -> Result<Vec<Moment>, HistoryError> {
    let mut moments = Vec::<Moment>::new();
    for (line, number) in
        boardjudge_kernel::text::lines(text).zip(1..).filter(|(line, _)| !line.trim().is_empty())
    {
        let (agent, items) = parse(line).map_err(|cause| HistoryError { line: number, cause })?;
        let (flow, mut text) = describe(edition, agent, &items);
        let position = position(edition, &items).unwrap_or_else(|breach| {
            text += &format!(". This state is not drawn, since {breach}");
            moments.last().map_or(edition.start(), |last| last.position.clone())
        });
        if moments.last().is_none_or(|last| last.text != text || last.position != position) {
            moments.push(Moment { position, flow, text });
        }
    }
    Some(moments)
        .filter(|it| !it.is_empty())
        .ok_or(HistoryError { line: 1, cause: "it is empty".into() })
}

fn parse(line: &str) -> Result<(u8, Items), String> {
    let python = [
        ("(", "["),
        (")", "]"),
        (",]", "]"),
        ("True", "true"),
        ("False", "false"),
        ("None", "null"),
    ];
    let json = python.iter().fold(line.replace(' ', ""), |json, (from, to)| json.replace(from, to));
    let (agent, items): (u8, Items) = serde_json::from_str(&json).map_err(|_| {
        "it should be a pair of an agent's id and a list of the state's items 0 to 6".to_owned()
    })?;
    if items.1.len() == FIRST_CARD + 2 {
        Ok((agent, items))
    } else {
        Err("a state has 42 statuses".into())
    }
}

fn position(
    edition: &Edition,
    (turn, status, places, cash, ..): &Items,
) -> Result<Position, String> {
    let mut players = Vec::new();
    for (player, sign) in edition.players().iter().zip([1, -1]) {
        let (name, place) = (edition.player_name(player), places[player.index()]);
        let cash = Money::from_f64(cash[player.index()])
            .ok_or(format!("{name} has {} in cash", cash[player.index()]))?;
        let size = |index: usize| i16::from(status[index]) * sign;
        let owned = || {
            edition
                .squares()
                .map(|it| (edition.square_name(it).to_owned(), size(it.index())))
                .filter(|it| it.1 > 0)
        };
        let cards = edition
            .jail_cards()
            .filter(|&card| size(FIRST_CARD + edition.card_of(card).deck().index()) > 0);
        let mut setup = PlayerSetup::default();
        (setup.cash, setup.jail) = (Some(cash), u8::from(place < 0));
        setup.at = usize::try_from(place).unwrap_or(edition.jail().index());
        setup.deeds = owned().map(|(square, _)| square).collect();
        setup.mortgaged = owned().filter(|it| it.1 == 7).map(|(square, _)| square).collect();
        setup.buildings = owned()
            .filter(|it| (2..7).contains(&it.1))
            .map(|(it, size)| (it, size as u8 - 1))
            .collect();
        setup.cards = cards.map(|card| edition.jail_card_name(card)).collect();
        players.push((name.to_owned(), setup));
    }
    let mut setup = Setup::default();
    setup.mover = players.get(*turn as usize % 2).map(|(name, _)| name.clone());
    (setup.turns, setup.players) = (*turn, players.into_iter().collect());
    edition.position(&setup).map_err(|error| error.to_string())
}

fn describe(
    edition: &Edition,
    agent: u8,
    (turn, _, _, _, phase, payload, debts): &Items,
) -> (Flow, String) {
    let name = |id: f64| {
        edition
            .players()
            .iter()
            .find(|it| it.index() as f64 + 1.0 == id)
            .map_or("the bank", |it| edition.player_name(it))
    };
    let (agent, mover) = (name(agent.into()), name(f64::from(turn % 2 + 1)));
    let index = |value: &Value| value.as_u64().map(|number| number as usize);
    let square = |value: &Value| {
        let square: Option<Square> = index(value).and_then(|index| edition.squares().nth(index));
        square.map_or("a jail card", |square| edition.square_name(square))
    };
    let bundle = |cash: &Value, deeds: &Value| {
        let cash = cash.as_f64().and_then(Money::from_f64).filter(|&cash| cash != Money::ZERO);
        let deeds = deeds.as_array().into_iter().flatten().map(|it| square(it).to_owned());
        let items = Vec::from_iter(deeds.chain(cash.map(|cash| edition.write_money(cash))));
        if items.is_empty() { "nothing".to_owned() } else { listing(items, "and") }
    };
    let trade = |items: &[Value]| {
        format!("{} for {}", bundle(&items[0], &items[1]), bundle(&items[2], &items[3]))
    };
    let card = |deck: u8, id| {
        Some(edition.card_text(edition.cards(edition.decks().nth(deck.into())?).nth(index(id)?)?))
    };

    let (flow, mut text) =
        match (*phase, payload.as_array().map_or(std::slice::from_ref(payload), Vec::as_slice)) {
            (1, offer @ [_, _, _, _]) => {
                (Flow::Trades, format!("{agent} is offered {}", trade(offer)))
            }
            (1, [Value::Bool(true), offer @ ..]) if offer.len() == 4 => {
                (Flow::Trades, format!("{agent} trades {}", trade(offer)))
            }
            (1, _) => (Flow::Trades, format!("{agent}'s offer is refused")),
            (2, [first, second, ..]) => (Flow::Dice, format!("{mover} throws {first}+{second}")),
            (3, [lot]) => (Flow::Bank, format!("{agent} may buy {}", square(lot))),
            (4, [lot, winner]) if winner == 0 => {
                (Flow::Auctions, format!("{agent} is asked to bid for {}", square(lot)))
            }
            (4, [lot, winner]) => (
                Flow::Auctions,
                format!("{} wins {}", name(winner.as_f64().unwrap_or(0.0)), square(lot)),
            ),
            (6, []) => (Flow::Jail, format!("{mover} is asked how to leave jail")),
            (6, [is_out]) => (
                Flow::Jail,
                format!("{mover} {} jail", if is_out == true { "leaves" } else { "stays in" }),
            ),
            (7 | 8, [id]) => (
                Flow::Cards,
                format!("{mover} draws {}", card(phase - 7, id).unwrap_or("a card".into())),
            ),
            (0, _) => (Flow::Game, format!("{agent} may deal")),
            _ => (Flow::Game, format!("{agent} is told the state")),
        };
    for (debtor, debt) in [1.0, 2.0].into_iter().zip(debts.chunks(2)) {
        let owed = Money::from_f64(debt[1]).filter(|&sum| sum != Money::ZERO);
        text.extend(owed.map(|sum| {
            format!(". {} owes {} {}", name(debtor), name(debt[0]), edition.write_money(sum))
        }));
    }
    (flow, text)
}
