//! A script that preys on a poor trader. The benchmarks play it too.

use boardjudge_monopoly::{
    Agent, Bundle, Call, Edition, Failure, Levels, Lot, Money, Offer, Order, Player, Position,
    Question, SquareKind, Squares,
};

const GOOD_GROUPS: [&str; 5] = ["orange", "red", "yellow", "light blue", "pink"];
/// The rules allow ten offers between two throws, less what other deals take.
const OFFERS_PER_TURN: usize = 9;
const RESERVE: Money = Money::new(100);

/// Buys what it lands on. It buys one good group from the others as cheaply as they allow, sells them
/// its spare deeds at list price, and builds. It takes no offer.
#[derive(Default)]
pub struct Trader {
    /// Without this, it makes no offers either.
    trades: bool,
    /// The turn and its deeds when it began this run of offers, and how many it has made.
    began: (u32, Squares),
    offers_made: usize,
}

impl Trader {
    pub fn new(trades: bool) -> Trader {
        Trader { trades, ..Trader::default() }
    }

    fn offer(&mut self, call: &mut Call<Edition>) -> Option<Order> {
        let view = View::of(call);
        let now = (view.position.turns(), view.deeds());
        if self.began != now {
            self.began = now;
            self.offers_made = 0;
        }
        let offers = if view.whole_groups().is_empty() { view.bids() } else { view.sales() };
        let legal = offers.into_iter().map(Order::Offer).filter(|&offer| call.allows(&[offer]));
        let offer = legal.take(OFFERS_PER_TURN).nth(self.offers_made)?;
        self.offers_made += 1;
        Some(offer)
    }
}

impl Agent<Edition> for Trader {
    fn act(&mut self, call: &mut Call<Edition>) -> Result<(), Failure> {
        let view = View::of(call);
        let order = match view.edition.question(view.position) {
            Question::Buy(_) => Some(Order::Buy),
            Question::Jail if view.position.levels().lots().is_empty() => Some(Order::Pay),
            Question::Bid(auction) if let Lot::Deed(square) = auction.lot() => {
                let bid = auction.least() + Money::new(10);
                (bid <= view.edition.price(square).min(view.cash())).then_some(Order::Bid(bid))
            }
            Question::Throw => {
                let may_offer = self.trades && view.position.mover() == view.player;
                may_offer.then(|| self.offer(call)).flatten().or_else(|| view.development())
            }
            _ => None,
        };
        if let Some(order) = order.filter(|&order| call.allows(&[order])) {
            call.order(order);
        }
        Ok(())
    }
}

#[derive(Clone, Copy)]
struct View<'a> {
    edition: &'a Edition,
    position: &'a Position,
    player: Player,
}

impl<'a> View<'a> {
    fn of(call: &Call<'a, Edition>) -> View<'a> {
        View { edition: call.rules(), position: call.state(), player: call.seat() }
    }

    fn cash(self) -> Money {
        self.position.cash(self.player)
    }

    fn deeds(self) -> Squares {
        self.position.deeds(self.player)
    }

    fn good_groups(self) -> impl Iterator<Item = Squares> {
        let named = |name| self.edition.groups().find(|group| group.0 == name).expect(name).1;
        GOOD_GROUPS.map(named).into_iter()
    }

    fn whole_groups(self) -> Squares {
        self.good_groups().filter(|&group| self.deeds().is_superset(group)).collect()
    }

    /// Rising offers for one player's part of the good group that is nearest to being its own.
    fn bids(self) -> Vec<Offer> {
        let View { edition, position, .. } = self;
        let theirs = position.owned() - self.deeds() - position.levels().lots();
        let distance =
            |group: &Squares| (*group - self.deeds()).len() + (*group - position.owned()).len();
        let groups = self.good_groups().filter(|group| group.intersects(theirs));
        let Some(group) = groups.min_by_key(distance) else { return Vec::new() };
        let owner = (group & theirs).first().and_then(|lot| position.owner(lot)).expect("owned");
        let wanted = group & position.deeds(owner);
        let least = wanted.iter().map(|lot| edition.price(lot).whole()).sum::<u32>() + 1;
        let completes = (self.deeds() | wanted).is_superset(group);
        let most = self.cash().whole().min(if completes { u32::MAX } else { 2 * least });
        let steps = OFFERS_PER_TURN as u32 - 1;
        // Every other round it throws in spare deeds that are of no use to the owner.
        let is_useless =
            |&square: &_| !(position.deeds(owner) | square).is_superset(edition.group(square));
        let count = if completes && position.turns() / 4 % 2 == 0 { 3 } else { 0 };
        let spare: Squares = (self.deeds() - group).iter().filter(is_useless).take(count).collect();
        let least = if spare.is_empty() { least } else { 0 };
        let bid = |step| {
            let price = Money::new(least + most.saturating_sub(least) * step / steps);
            Offer::new(owner, Bundle::new(price, spare), Bundle::new(Money::ZERO, wanted))
        };
        (0..=steps).map(bid).collect()
    }

    /// Each spare deed to each player for whom it completes no colour, just under its list price.
    fn sales(self) -> Vec<Offer> {
        let View { edition, position, player } = self;
        let mut offers = Vec::new();
        for square in (self.deeds() - self.whole_groups()).iter() {
            let tenths = if position.mortgaged().contains(square) { 4 } else { 10 };
            let price = Money::new(edition.price(square).whole() * tenths / 10 - 1);
            for buyer in position.playing().iter().filter(|&other| other != player) {
                let completes = edition.kind(square) == SquareKind::Street
                    && (position.deeds(buyer) | square).is_superset(edition.group(square));
                if !completes {
                    let deed = Bundle::new(Money::ZERO, square);
                    offers.push(Offer::new(buyer, deed, Bundle::new(price, Squares::NONE)));
                }
            }
        }
        // Not all fit into one turn, so each turn begins elsewhere.
        let start = position.turns() as usize % offers.len().max(1);
        offers.rotate_left(start);
        offers
    }

    /// The next step on any whole colour group: lifting its mortgages or one more building, or else
    /// mortgaging a spare deed to reach three houses.
    fn development(self) -> Option<Order> {
        let View { edition, position, .. } = self;
        let is_site = |&lot: &_| {
            edition.kind(lot) == SquareKind::Street
                && self.deeds().is_superset(edition.group(lot))
                && position.levels().get(lot) < edition.hotel_level()
        };
        let is_poor = |lot| !self.whole_groups().contains(lot);
        let sites = self.deeds().iter().filter(is_site);
        let lot = sites.min_by_key(|&lot| (is_poor(lot), position.levels().get(lot)))?;
        let mortgaged = edition.group(lot) & position.mortgaged();
        let (order, cost) = if mortgaged.is_empty() {
            (Order::Build(Levels::one(lot)), edition.house_cost(lot))
        } else {
            (Order::Lift(mortgaged), edition.lifting_cost(position, mortgaged))
        };
        if self.cash() >= cost + RESERVE {
            return Some(order);
        }
        let is_spare = |&square: &_| !self.deeds().is_superset(edition.group(square));
        let spare = (self.deeds() - position.mortgaged()).iter().find(is_spare);
        spare
            .filter(|_| position.levels().get(lot) < 3)
            .map(|square| Order::Mortgage(square.into()))
    }
}
