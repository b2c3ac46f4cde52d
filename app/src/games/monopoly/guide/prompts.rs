//! What a person is told with each question, and what Enter does there.

use boardjudge_kernel::Notation;
use boardjudge_kernel::text::listing;
use boardjudge_monopoly::{
    Debt, Event, Lot, Money, Offer, Order, Player, Question, Square, Squares, WindowKind,
};

use super::forecast::Forecast;
use super::pacing::{building_sites, cheap_to_lift, shortfall};
use super::{At, deeds};
use crate::session::guide::Enter;

/// More squares than this are not listed as the choices of a move.
const FEW_SQUARES: usize = 6;

/// When an agent would wait for cash, a person need only pass.
pub(super) fn spell(at: &At, order: &Order) -> String {
    let order = if let Order::Wait(_) = order { &Order::Pass } else { order };
    at.rules.say_order(at.state, at.seat, order)
}

pub(super) fn enter(at: &At) -> Enter {
    let cash = at.state.cash(at.seat);
    let gives = |order| Enter::Gives(spell(at, &order));
    let explains = |text: &str| Enter::Explains(text.to_owned());
    match at.rules.question(at.state) {
        Question::Jail => gives(Order::Throw),
        Question::Buy(square) if cash >= at.rules.price(square) => gives(Order::Buy),
        Question::Buy(_) => {
            explains("You lack the cash. `mortgage` or `sell` first, or type `decline`.")
        }
        Question::Move(_) => explains("Type `move to` and a square."),
        Question::Tax(_) if cost(at, Order::PayPercent) < cost(at, Order::Pay) => {
            gives(Order::PayPercent)
        }
        Question::Tax(_) => gives(Order::Pay),
        Question::PayOrDraw(_) if cost(at, Order::Pay) <= cash => gives(Order::Pay),
        Question::PayOrDraw(_) => explains("Type `pay` or `draw`."),
        Question::SealedBids(_) => gives(Order::Bid(Money::ZERO)),
        Question::Offer(..) => gives(Order::Reject),
        Question::Debt(debt) if at.rules.could_raise(at.state, at.seat) < debt.amount => {
            explains("Make an offer that covers the debt, or type `concede`.")
        }
        Question::Debt(_) => explains("Mortgage or sell what you choose, or type `raise`."),
        Question::Window(_) if shortfall(at).is_some() => {
            explains("You are short of cash. `mortgage` or `sell` something, or type `pass`.")
        }
        _ => gives(Order::Pass),
    }
}

fn cost(at: &At, order: Order) -> Money {
    Forecast::of(at, &[order]).payment()
}

pub(super) fn briefing(at: &At) -> String {
    let money = |sum| at.rules.write_money(sum);
    match at.rules.question(at.state) {
        Question::Jail => in_jail(at) + &chances_to_deal(at),
        Question::Buy(square) => deeds::in_short(at, square) + &purchase(at, square),
        Question::Bid(auction) => {
            let facts = match auction.lot() {
                Lot::Deed(square) => deeds::in_short(at, square),
                _ => String::new(),
            };
            let rivals = auction.bidders() - at.seat.into();
            let rivals = listing(rivals.iter().map(|rival| at.rules.player_name(rival)), "and");
            let rivals =
                if rivals.is_empty() { rivals } else { format!(" Also bidding: {rivals}.") };
            format!("{facts}Type a sum to bid it, or `pass`.{rivals}")
        }
        Question::SealedBids(square) => deeds::in_short(at, square) + "Type a sum to bid it.",
        Question::Move(squares) => destinations(at, squares),
        Question::Tax(_) => format!(
            "`pay` costs {}, and `pay percent` costs {}.",
            money(cost(at, Order::Pay)),
            money(cost(at, Order::PayPercent))
        ),
        Question::PayOrDraw(_) => "Type `pay` or `draw`.".to_owned(),
        Question::Debt(debt) => ways_to_pay(at, debt),
        Question::Offer(from, offer) => terms(at, from, &offer),
        Question::Shortage => chances_to_deal(at) + "Type what you want to `build`, or `pass`.",
        _ => before_a_throw(at),
    }
}

fn before_a_throw(at: &At) -> String {
    let mut text = chances_to_deal(at);
    if let Some(lack) = shortfall(at) {
        let lack = at.rules.write_money(lack);
        let here = at.rules.square_name(at.state.square(at.seat));
        let due = at.state.debt().map_or(format!("the price of {here}"), |_| "your debt".into());
        text += &format!(
            "You are {lack} short of {due}. This is your chance to `mortgage`, `sell` or `trade`."
        );
    } else if at.state.mover() != at.seat {
        text += "You can deal first, or `pass`.";
    }
    text
}

fn chances_to_deal(at: &At) -> String {
    let edition = at.rules;
    let sites = building_sites(at);
    let mut groups = Vec::new();
    for (name, group) in edition.groups() {
        if let Some(lot) = (group & sites).first() {
            groups.push(format!("{name} ({} each)", edition.write_money(edition.house_cost(lot))));
        }
    }
    let mut text = String::new();
    if !groups.is_empty() {
        text += &format!("You can build on {}.\n", listing(groups, "and"));
    }
    let cheap = cheap_to_lift(at);
    if !cheap.is_empty() {
        let names = deeds::names(edition, cheap);
        text +=
            &format!("Until the next throw you can `unmortgage` {names} with no more interest.\n");
    }
    text
}

fn in_jail(at: &At) -> String {
    let legal = at.rules.legal_orders(at.state, at.seat);
    let mut ways = vec!["`throw` for a double"];
    if legal.contains(&Order::Pay) {
        ways.push("`pay` the fine");
    }
    if legal.iter().any(|order| matches!(order, Order::UseCard(_))) {
        ways.push("`use card`");
    }
    format!("You can {}.\n", listing(ways, "or"))
}

fn purchase(at: &At, square: Square) -> String {
    let is_auctioned = |event: &Event| {
        matches!(
            event,
            Event::AuctionOpened { .. }
                | Event::WindowOpened { window: WindowKind::BeforeAuction, .. }
        )
    };
    let declined = Forecast::of(at, &[Order::Decline]);
    let then =
        if declined.events.events().any(is_auctioned) { " and have it auctioned" } else { "" };
    let price = at.rules.price(square);
    let cash = at.state.cash(at.seat);
    if cash >= price {
        return format!("Type `buy` (y), or `decline` (n){then}.");
    }
    let can_raise = at.rules.could_raise(at.state, at.seat) >= price
        && at.rules.legal_orders(at.state, at.seat).iter().any(Order::is_deal);
    let way = if can_raise { "`mortgage` or `sell` something first, or" } else { "Type" };
    format!("You are {} short. {way} `decline` (n){then}.", at.rules.write_money(price - cash))
}

fn destinations(at: &At, squares: Squares) -> String {
    if squares.len() > FEW_SQUARES {
        return "Type `move to` and a square. `board` shows them.".to_owned();
    }
    let mut text = String::new();
    for square in squares.iter() {
        let order = at.rules.write_order(&Order::MoveTo(square));
        text += &format!("  `{order}`");
        if at.rules.properties().contains(square) {
            text += &format!(": {}", deeds::standing(at, square));
        } else if !order.ends_with(at.rules.square_name(square)) {
            text += &format!(": {}", at.rules.square_name(square));
        }
        text.push('\n');
    }
    text
}

fn ways_to_pay(at: &At, debt: Debt) -> String {
    let edition = at.rules;
    let most = edition.could_raise(at.state, at.seat);
    if most < debt.amount {
        return format!(
            "With everything sold and mortgaged you would have {}, which is {} too little.\n\
             Offer another player something for the rest, or `concede` and leave the game.",
            edition.write_money(most),
            edition.write_money(debt.amount - most)
        );
    }
    let mut mortgaged = Squares::NONE;
    let mut sold = Squares::NONE;
    for event in Forecast::of(at, &[Order::RaiseCash]).events.events() {
        match *event {
            Event::Mortgaged { square, .. } => mortgaged |= square,
            Event::Sold { square, .. } => sold |= square,
            _ => {}
        }
    }
    let steps = [("mortgage", mortgaged), ("sell buildings on", sold)];
    let steps = steps.iter().filter(|(_, squares)| !squares.is_empty());
    let steps: Vec<_> = steps
        .map(|(verb, squares)| format!("{verb} {}", deeds::names(edition, *squares)))
        .collect();
    format!(
        "You are {} short. `mortgage`, `sell` or `trade` as you choose; `deed` lists what you have.\n\
         `raise` would {}.",
        edition.write_money(debt.amount - at.state.cash(at.seat)),
        steps.join(", and ")
    )
}

fn terms(at: &At, from: Player, offer: &Offer) -> String {
    let edition = at.rules;
    let mut text = String::new();
    for (side, squares) in [("You get", offer.give.deeds), ("You give", offer.take.deeds)] {
        for square in squares.iter() {
            text += &format!("  {side} {}\n", deeds::in_one_line(at, square));
        }
    }
    let traded = offer.give.deeds | offer.take.deeds;
    for (name, group) in edition.groups().filter(|(_, group)| group.intersects(traded)) {
        text += &deeds::rest_of_group(at, group, traded);
        for (player, gets, gives) in [
            (at.seat, offer.give.deeds, offer.take.deeds),
            (from, offer.take.deeds, offer.give.deeds),
        ] {
            if ((at.state.deeds(player) | gets) - gives).is_superset(group) {
                text += &format!("  {} would have all of {name}.\n", edition.player_name(player));
            }
        }
    }
    let interest = at.rules.transfer_interest(at.state, offer.give.deeds);
    if interest != Money::ZERO {
        text +=
            &format!("  You would pay {} in interest at once.\n", edition.write_money(interest));
    }
    text + "Type `accept` (y) or `reject` (n)."
}
