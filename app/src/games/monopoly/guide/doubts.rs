//! The answers that a person is asked about before they are given.

use boardjudge_monopoly::{Bundle, Lot, Money, Order, Question, Square, Squares};

use super::forecast::Forecast;
use super::{At, deeds};
use crate::session::guide::Doubt;

/// A bid of more than this many times both the price and the least bid may have a digit too many.
const HIGH_BID: u32 = 2;
/// So may a trade in which one gives this many times what one gets, by printed prices.
const LOPSIDED: u32 = 3;
/// A trade takes nearly all of a player's cash if less than one part in so many is left.
const LAST_PART: u32 = 10;
/// What a jail card counts as in a trade.
const JAIL_CARD: Money = Money::new(50);

pub(super) fn about(at: &At, orders: &[Order]) -> Vec<Doubt> {
    let question = at.rules.question(at.state);
    // Only the last order can be an answer or an offer.
    let Some(&last) = orders.last() else { return Vec::new() };
    let doubt = match (last, question) {
        (Order::Bid(bid), Question::Bid(auction)) => match auction.lot() {
            Lot::Deed(square) => bid_for_deed(at, bid, square, auction.least()),
            _ => high_bid(at, bid, auction.least() * HIGH_BID, auction.least(), "the least bid"),
        },
        (Order::Bid(bid), Question::SealedBids(square)) => {
            bid_for_deed(at, bid, square, Money::ZERO)
        }
        (Order::Concede, _) => Some(bankruptcy()),
        (Order::Pass, Question::Debt(debt)) => {
            let can_pay = at.rules.could_raise(at.state, at.seat) >= debt.amount;
            let text = "A debt cannot be refused. That would `raise` the cash.";
            Some(if can_pay { Doubt::grave(text.to_owned()) } else { bankruptcy() })
        }
        (Order::Pass | Order::Wait(_), Question::Window(_)) => {
            debt_left_unpaid(at, &orders[..orders.len() - 1])
        }
        (Order::Offer(offer), _) => {
            let interest = interest(at, offer.take.deeds);
            return trade(at, &offer.give, &offer.take).into_iter().chain(interest).collect();
        }
        (Order::Accept, Question::Offer(_, offer)) => trade(at, &offer.take, &offer.give),
        _ => None,
    };
    doubt.into_iter().collect()
}

fn bankruptcy() -> Doubt {
    Doubt::grave("You would be bankrupt, and out of the game.".to_owned())
}

/// In a window: a doubt if the person's cash, after these deals, does not cover its debt.
fn debt_left_unpaid(at: &At, deals: &[Order]) -> Option<Doubt> {
    let debt = at.state.debt().filter(|debt| debt.debtor == at.seat)?;
    let cash = match deals {
        [] => at.state.cash(at.seat),
        _ => Forecast::of(at, deals).position.cash(at.seat),
    };
    let lack = at.rules.write_money(debt.amount - cash);
    let text = format!("You would be {lack} short of your debt, which could bankrupt you.");
    (debt.amount > cash).then(|| Doubt::grave(text))
}

fn bid_for_deed(at: &At, bid: Money, square: Square, least: Money) -> Option<Doubt> {
    let money = |sum| at.rules.write_money(sum);
    let cash = at.state.cash(at.seat);
    let most = at.rules.could_raise(at.state, at.seat);
    let text = if bid > most {
        format!(
            "{} is more than the {} that you could raise. If the bid wins, you may be bankrupt.",
            money(bid),
            money(most)
        )
    } else if bid > cash {
        format!(
            "{} is more than your cash. If the bid wins, you must mortgage or sell for {}.",
            money(bid),
            money(bid - cash)
        )
    } else {
        let price = at.rules.price(square);
        return high_bid(at, bid, price.max(least), price, "the printed price");
    };
    Some(Doubt::grave(text))
}

/// A doubt if a bid is far above what is `usual`. `figure` is shown with its `name`.
fn high_bid(at: &At, bid: Money, usual: Money, figure: Money, name: &str) -> Option<Doubt> {
    let money = |sum| at.rules.write_money(sum);
    let text = format!("{} is far above {name}, which is {}.", money(bid), money(figure));
    (bid > usual * HIGH_BID).then(|| Doubt::grave(text))
}

fn trade(at: &At, gives: &Bundle, gets: &Bundle) -> Option<Doubt> {
    let money = |sum| at.rules.write_money(sum);
    let given = printed_value(at, gives);
    let got = printed_value(at, gets);
    let cash = at.state.cash(at.seat);
    let left = cash + gets.cash - gives.cash - at.rules.transfer_interest(at.state, gets.deeds);
    let text = if given > Money::ZERO && given >= got * LOPSIDED {
        format!("By printed prices you would give {} and get {}.", money(given), money(got))
    } else if left * LAST_PART < cash {
        format!("That would leave you with {} in cash.", money(left))
    } else {
        return None;
    };
    Some(Doubt::grave(text))
}

/// A mortgaged deed counts as half.
fn printed_value(at: &At, bundle: &Bundle) -> Money {
    let value = |square| {
        let price = at.rules.price(square);
        if at.state.mortgaged().contains(square) { price.half() } else { price }
    };
    let cards = JAIL_CARD * bundle.cards.iter().count() as u32;
    bundle.deeds.iter().map(value).sum::<Money>() + cards + bundle.cash
}

/// The rules refuse a trade whose interest cannot be paid. This is about one whose interest may be overlooked.
fn interest(at: &At, deeds: Squares) -> Option<Doubt> {
    let interest = at.rules.transfer_interest(at.state, deeds);
    (interest != Money::ZERO).then(|| {
        Doubt::slight(format!(
            "You would take over the mortgage on {}, and pay {} in interest at once.",
            deeds::names(at.rules, deeds & at.state.mortgaged()),
            at.rules.write_money(interest)
        ))
    })
}
