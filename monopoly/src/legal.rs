//! Legal orders and fair chance: listing and sampling them.

use boardjudge_kernel::Rng;

use crate::position::Stage;
use crate::{
    Bundle, Chance, Edition, Levels, Money, Offer, Order, Player, Position, Question, SpeedDie,
    Squares, Throw,
};

impl Edition {
    /// Orders that a player could give, each legal by itself: every answer to the question, some
    /// round bids, and the smallest deals. Offers are never listed, since there is no end to them.
    pub fn legal_orders(&self, position: &Position, player: Player) -> Vec<Order> {
        let mut orders = Vec::new();
        if self.may_order(position, player) {
            let question = self.question(position);
            self.answers(position, &question, player, &mut orders);
            self.deals(position, player, &mut orders);
            orders.retain(|order| self.check(position, &question, player, order) == Ok(*order));
        }
        orders
    }

    /// Adds answers that suit the question, though they may be beyond the player's means.
    fn answers(
        &self,
        position: &Position,
        question: &Question,
        player: Player,
        orders: &mut Vec<Order>,
    ) {
        let bids = |least: Money, steps: [u32; 4]| {
            steps
                .map(|step| least + Money::new(step))
                .into_iter()
                .filter(|&bid| bid <= position.cash(player))
                .map(Order::Bid)
        };
        match *question {
            Question::Jail => orders.extend(
                [Order::Throw, Order::Pay]
                    .into_iter()
                    .chain(position.jail_cards(player).iter().map(Order::UseCard)),
            ),
            Question::Move(squares) => orders.extend(squares.iter().map(Order::MoveTo)),
            Question::Buy(_) => orders.extend([Order::Buy, Order::Decline]),
            Question::Tax(_) => orders.extend([Order::Pay, Order::PayPercent]),
            Question::PayOrDraw(_) => orders.extend([Order::Pay, Order::Draw]),
            Question::Bid(auction) => orders
                .extend([Order::Pass].into_iter().chain(bids(auction.least(), [0, 9, 49, 99]))),
            Question::SealedBids(_) => orders.extend(bids(Money::ZERO, [0, 50, 100, 200])),
            Question::Debt(_) => orders.extend([Order::RaiseCash, Order::Concede]),
            Question::Offer(..) => orders.extend([Order::Accept, Order::Reject]),
            _ => orders.push(Order::Pass),
        }
    }

    /// Adds deals on the player's own properties, legal or not.
    fn deals(&self, position: &Position, player: Player, orders: &mut Vec<Order>) {
        let (deeds, built) = (position.deeds(player), position.levels.lots());
        orders
            .extend(self.sites(position, player).iter().map(|lot| Order::Build(Levels::one(lot))));
        orders.extend((deeds & built).iter().map(|lot| Order::Sell(Levels::one(lot))));
        let broken_hotels = self.colours().map(|group| self.step_down(position, group & deeds));
        orders.extend(
            broken_hotels
                .filter(|sale| sale.iter().map(|(_, levels)| levels).sum::<u8>() > 1)
                .map(Order::Sell),
        );
        orders.extend(
            (deeds - position.mortgaged).iter().map(|square| Order::Mortgage(square.into())),
        );
        orders.extend((deeds & position.mortgaged).iter().map(|square| Order::Lift(square.into())));
    }

    /// One time in four a deal, if any is legal, and otherwise an answer.
    pub(crate) fn random_order(
        &self,
        position: &Position,
        player: Player,
        orders: &mut Vec<Order>,
        rng: &mut Rng,
    ) -> Order {
        let question = self.question(position);
        let is_legal = |order: &Order| self.check(position, &question, player, order) == Ok(*order);
        orders.clear();
        if rng.below(4) == 0 {
            self.deals(position, player, orders);
            orders.extend(random_offer(position, player, rng).map(Order::Offer));
            orders.retain(is_legal);
        }
        if orders.is_empty() {
            self.answers(position, &question, player, orders);
            orders.retain(is_legal);
        }
        rng.pick(orders.iter().copied()).unwrap_or(Order::Pass)
    }

    pub(crate) fn random_draw(&self, position: &Position, rng: &mut Rng) -> Option<Chance> {
        match position.stage {
            Stage::Draw(deck) => match position.piles.candidates(deck) {
                [] => None,
                [card] => Some(Chance::Card(*card)),
                cards => Some(Chance::Card(cards[rng.below(cards.len())])),
            },
            Stage::Dealing { .. } => {
                rng.pick((self.properties() - position.owned()).iter()).map(Chance::Deed)
            }
            _ => None,
        }
    }

    #[inline(always)]
    pub(crate) fn random_throw(&self, position: &Position, rng: &mut Rng) -> Throw {
        let both = rng.below(36) as u8;
        let speed = self.uses_speed_die(position).then(|| SpeedDie::FACES[rng.below(6)]);
        Throw { white: [1 + both / 6, 1 + both % 6], speed }
    }
}

fn random_offer(position: &Position, player: Player, rng: &mut Rng) -> Option<Offer> {
    let to = rng.pick(position.others(player).iter())?;
    let [give, take] = [player, to].map(|side| Bundle {
        cash: Money::new(rng.below(1 + position.cash(side).whole() as usize / 4) as u32),
        deeds: Squares::from_iter(rng.pick(position.deeds(side).iter())),
        cards: position.jail_cards(side).iter().filter(|_| rng.below(2) == 0).collect(),
    });
    Some(Offer { to, give, take })
}

/// Working memory for drawing orders by lot.
#[derive(Debug)]
pub struct OrderGenerator(pub(crate) Vec<Order>);
