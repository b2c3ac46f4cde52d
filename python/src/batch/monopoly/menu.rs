//! The fixed menu of Monopoly's actions, and the orders that they stand for.

use boardjudge_kernel::Notation;
use boardjudge_monopoly::{
    Bundle, Edition, Levels, Money, Offer, Order, Player, Position, Question, Square, Squares,
};

/// The action that is always legal.
pub const PASS: usize = 0;
/// The bids on the menu, as amounts above the minimum bid.
const RAISES: [u32; 8] = [0, 10, 25, 50, 100, 200, 400, 800];
/// The offers for a deed on the menu, in halves of its printed price.
const OFFERS: [u32; 2] = [3, 6];

#[derive(Clone, Copy)]
pub enum Action {
    Plain(Order),
    /// A bid of this much above the minimum.
    Bid(u32),
    /// An offer of cash to the owner of a deed.
    Offer(Square, Money),
}

pub fn menu(edition: &Edition) -> Vec<Action> {
    use Order::*;
    let mut orders =
        vec![Pass, Buy, Decline, Pay, PayPercent, Draw, Throw, Accept, Reject, RaiseCash, Concede];
    orders.extend(edition.jail_cards().map(UseCard));
    orders.extend(edition.squares().map(MoveTo));
    for lot in edition.properties().iter().filter(|&lot| edition.house_cost(lot) > Money::ZERO) {
        orders.extend([Build(Levels::one(lot)), Sell(Levels::one(lot))]);
    }
    for deed in edition.properties().iter() {
        orders.extend([Mortgage(deed.into()), Lift(deed.into())]);
    }
    let mut actions: Vec<_> = orders.into_iter().map(Action::Plain).collect();
    actions.extend(RAISES.map(Action::Bid));
    for deed in edition.properties().iter() {
        let price = edition.price(deed).whole();
        actions.extend(OFFERS.map(|halves| Action::Offer(deed, Money::new(price * halves / 2))));
    }
    actions
}

impl Action {
    pub fn words(self, edition: &Edition) -> String {
        match self {
            Action::Plain(order) => edition.write_order(&order),
            Action::Bid(raise) => format!("bid the least + {raise}"),
            Action::Offer(deed, cash) => format!("offer {cash} for {}", edition.square_name(deed)),
        }
    }

    /// The order that it stands for here, legal or not.
    pub fn order(self, edition: &Edition, position: &Position, player: Player) -> Option<Order> {
        Some(match self {
            Action::Plain(order) => order,
            Action::Bid(raise) => match edition.question(position) {
                Question::Bid(auction) => Order::Bid(auction.least() + Money::new(raise)),
                // The course's rules allow a sealed bid above one's cash, which loses the game.
                _ if Money::new(raise) > position.cash(player) => return None,
                _ => Order::Bid(Money::new(raise)),
            },
            Action::Offer(deed, cash) => Order::Offer(Offer::new(
                position.owner(deed)?,
                Bundle::new(cash, Squares::NONE),
                Bundle::new(Money::ZERO, deed),
            )),
        })
    }
}

/// Whether an order of the menu does all or a part of what is `wanted`.
pub fn is_part_of(order: Order, wanted: Order) -> bool {
    match (order, wanted) {
        (Order::Bid(bid), Order::Bid(most)) => bid <= most,
        (Order::Build(one), Order::Build(all)) | (Order::Sell(one), Order::Sell(all)) => {
            one.lots().intersects(all.lots())
        }
        (Order::Mortgage(one), Order::Mortgage(all)) | (Order::Lift(one), Order::Lift(all)) => {
            one.intersects(all)
        }
        _ => order == wanted,
    }
}
