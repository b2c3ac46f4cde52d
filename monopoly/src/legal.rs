//! Legal orders and fair chance: listing and sampling them.

use boardjudge_kernel::Rng;

use crate::position::Stage;
use crate::{
    Bundle, Chance, Edition, Levels, Money, Offer, Order, Player, Position, Question, SpeedDie,
    Squares, Throw,
};

/// The bids that are listed, as amounts above the least that is legal.
const OPEN_BID_STEPS: [u32; 4] = [0, 9, 49, 99];
const SEALED_BID_STEPS: [u32; 4] = [0, 50, 100, 200];

/// Every throw of the white dice.
const WHITE_DICE: [[u8; 2]; 36] = {
    let mut throws = [[0; 2]; 36];
    let mut index = 0;
    while index < throws.len() {
        throws[index] = [1 + index as u8 / 6, 1 + index as u8 % 6];
        index += 1;
    }
    throws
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
            self.retain_legal(position, &question, player, &mut orders);
        }
        orders
    }

    fn retain_legal(
        &self,
        position: &Position,
        question: &Question,
        player: Player,
        orders: &mut Vec<Order>,
    ) {
        orders.retain(|order| self.check(position, question, player, order) == Ok(*order));
    }

    /// Adds answers that suit the question, though they may be beyond the player's means.
    fn answers(
        &self,
        position: &Position,
        question: &Question,
        player: Player,
        orders: &mut Vec<Order>,
    ) {
        let add_bids = |orders: &mut Vec<Order>, least: Money, steps: [u32; 4]| {
            for step in steps {
                let bid = least + Money::new(step);
                if bid <= position.cash(player) {
                    orders.push(Order::Bid(bid));
                }
            }
        };
        match *question {
            Question::Jail => {
                orders.extend([Order::Throw, Order::Pay]);
                orders.extend(position.jail_cards(player).iter().map(Order::UseCard));
            }
            Question::Move(squares) => orders.extend(squares.iter().map(Order::MoveTo)),
            Question::Buy(_) => orders.extend([Order::Buy, Order::Decline]),
            Question::Tax(_) => orders.extend([Order::Pay, Order::PayPercent]),
            Question::PayOrDraw(_) => orders.extend([Order::Pay, Order::Draw]),
            Question::Bid(auction) => {
                orders.push(Order::Pass);
                add_bids(orders, auction.least(), OPEN_BID_STEPS);
            }
            Question::SealedBids(_) => add_bids(orders, Money::ZERO, SEALED_BID_STEPS),
            Question::Debt(_) => orders.extend([Order::RaiseCash, Order::Concede]),
            Question::Offer(..) => orders.extend([Order::Accept, Order::Reject]),
            Question::Throw | Question::Window(_) | Question::Shortage => orders.push(Order::Pass),
            Question::Chance | Question::Over => {}
        }
    }

    /// Adds deals on the player's own properties, legal or not.
    fn deals(&self, position: &Position, player: Player, orders: &mut Vec<Order>) {
        let deeds = position.deeds(player);
        for lot in self.sites(position, player).iter() {
            orders.push(Order::Build(Levels::one(lot)));
        }
        for lot in (deeds & position.levels.lots()).iter() {
            orders.push(Order::Sell(Levels::one(lot)));
        }
        // Breaking up hotels may take more than one level, if the bank is short of houses.
        for group in self.colours() {
            let sale = self.smallest_sale(position, group & deeds);
            if sale.weighted_sum(|_| 1) > 1 {
                orders.push(Order::Sell(sale));
            }
        }
        for square in (deeds - position.mortgaged).iter() {
            orders.push(Order::Mortgage(square.into()));
        }
        for square in (deeds & position.mortgaged).iter() {
            orders.push(Order::Lift(square.into()));
        }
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

        orders.clear();
        if rng.below(4) == 0 {
            self.deals(position, player, orders);
            if let Some(offer) = random_offer(position, player, rng) {
                orders.push(Order::Offer(offer));
            }
            self.retain_legal(position, &question, player, orders);
        }
        if orders.is_empty() {
            self.answers(position, &question, player, orders);
            self.retain_legal(position, &question, player, orders);
        }
        rng.pick(orders.iter().copied()).unwrap_or(Order::Pass)
    }

    /// The throw, card or deed that is due, at its true odds.
    pub(crate) fn random_chance(&self, position: &Position, rng: &mut Rng) -> Option<Chance> {
        if let Stage::Draw(deck) = position.stage {
            match position.piles.candidates(deck) {
                [] => None,
                [card] => Some(Chance::Card(*card)),
                cards => Some(Chance::Card(cards[rng.below(cards.len())])),
            }
        } else if let Stage::Throw | Stage::RentThrow { .. } | Stage::Opening { .. } =
            position.stage
        {
            let throw = Throw::at_random(rng);
            let speed = self.uses_speed_die(position).then(|| SpeedDie::FACES[rng.below(6)]);
            Some(Chance::Throw(Throw { speed, ..throw }))
        } else if let Stage::Dealing { .. } = position.stage {
            rng.pick((self.properties() - position.owned()).iter()).map(Chance::Deed)
        } else {
            None
        }
    }
}

impl Throw {
    /// A fair throw of the white dice.
    #[inline(always)]
    pub(crate) fn at_random(rng: &mut Rng) -> Throw {
        Throw { white: WHITE_DICE[rng.below(WHITE_DICE.len())], speed: None }
    }
}

fn random_offer(position: &Position, player: Player, rng: &mut Rng) -> Option<Offer> {
    let to = rng.pick(position.others(player).iter())?;
    let [give, take] = [player, to].map(|side| Bundle {
        cash: Money::new(rng.below(1 + position.cash(side).whole() as usize / 4) as u32),
        deeds: rng.pick(position.deeds(side).iter()).map_or(Squares::NONE, Squares::from),
        cards: position.jail_cards(side).iter().filter(|_| rng.below(2) == 0).collect(),
    });
    Some(Offer { to, give, take })
}
