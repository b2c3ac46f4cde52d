//! When to stop for a person who may deal but need not: once before each of its own throws, and at other
//! times only for a reason.

use boardjudge_kernel::Rules;
use boardjudge_monopoly::{
    Building, Debt, Lot, Money, Order, Phase, Position, Question, Squares, WindowKind,
};

use super::At;
use super::forecast::Forecast;

/// Passes, and has the runner call again before the next throw, whoever's it is.
const STAY_AWAKE: &str = "wait 0";

#[derive(Default)]
pub(super) struct Pacing {
    /// The chance to deal that the person has let go.
    let_go: Option<Chance>,
    /// The person has dealt in this phase, and has not yet said that it is done.
    dealing_in: Option<Phase>,
    /// The sum in the person's last `wait 500`.
    waits_for: Option<Money>,
    /// The auction of a deed in which the person has passed. In a free-for-all it would be asked again.
    left_auction: Option<(Phase, Lot)>,
    /// How things stood for building when the person could last deal.
    prospects: Option<Prospects>,
}

/// One chance to deal. It is a new one if the person's deeds have changed.
#[derive(PartialEq)]
struct Chance {
    phase: Phase,
    question: Question,
    debt: Option<Debt>,
    deeds: Squares,
}

impl Chance {
    fn in_position(at: &At, position: &Position) -> Chance {
        Chance {
            phase: at.rules.phase(position),
            question: at.rules.question(position),
            debt: position.debt(),
            deeds: position.deeds(at.seat),
        }
    }
}

struct Prospects {
    whole_groups: Squares,
    /// Whether the bank had no house, and whether it had no hotel.
    bank_lacks: [bool; 2],
}

impl Prospects {
    fn of(at: &At) -> Prospects {
        let own = at.state.deeds(at.seat);
        let groups = at.rules.groups().map(|(_, group)| group);
        Prospects {
            whole_groups: groups.filter(|&group| own.is_superset(group)).collect(),
            bank_lacks: [Building::House, Building::Hotel]
                .map(|building| at.rules.in_bank(at.state, building) == 0),
        }
    }
}

impl Pacing {
    pub fn silent_answer(&self, at: &At, wants_every_chance: bool) -> Option<String> {
        let is_mover = at.state.mover() == at.seat;
        let (is_own_turn, answer) = match at.rules.question(at.state) {
            Question::Throw => (is_mover, STAY_AWAKE),
            Question::Window(kind) => (is_mover && kind == WindowKind::BeforeTurn, "pass"),
            Question::Bid(auction) => {
                let has_left = self.left_auction == Some((at.rules.phase(at.state), auction.lot()));
                return (has_left && !wants_every_chance).then(|| "pass".to_owned());
            }
            _ => return None,
        };
        let is_wanted = wants_every_chance || is_own_turn || self.has_reason_to_stop(at);
        let is_let_go = self.let_go == Some(Chance::in_position(at, at.state));
        (is_let_go || !is_wanted).then(|| answer.to_owned())
    }

    fn has_reason_to_stop(&self, at: &At) -> bool {
        self.dealing_in == Some(at.rules.phase(at.state))
            || self.waits_for.is_some_and(|cash| at.state.cash(at.seat) >= cash)
            || shortfall(at).is_some()
            || self.can_newly_build(at)
            || !cheap_to_lift(at).is_empty()
    }

    /// Whether a group has become whole, or buildings have come back, and the person can build.
    fn can_newly_build(&self, at: &At) -> bool {
        let Some(before) = &self.prospects else { return false };
        let now = Prospects::of(at);
        let are_back = (0..2).any(|kind| before.bank_lacks[kind] && !now.bank_lacks[kind]);
        let new = if are_back { now.whole_groups } else { now.whole_groups - before.whole_groups };
        !new.is_empty() && new.intersects(building_sites(at))
    }

    /// Returns the words to give in place of the person's, if any.
    pub fn note_answer(&mut self, at: &At, orders: &[Order]) -> Option<String> {
        let question = at.rules.question(at.state);
        let is_optional = matches!(question, Question::Throw | Question::Window(_));
        if let Question::Bid(auction) = question {
            let leaves = orders == [Order::Pass] && matches!(auction.lot(), Lot::Deed(_));
            self.left_auction = leaves.then(|| (at.rules.phase(at.state), auction.lot()));
        }
        if !is_optional && question != Question::Jail {
            self.prospects.get_or_insert_with(|| Prospects::of(at));
            return None;
        }
        self.prospects = Some(Prospects::of(at));
        self.waits_for.take_if(|cash| at.state.cash(at.seat) >= *cash);
        if let Some(&Order::Wait(cash)) = orders.last() {
            self.waits_for = Some(cash);
        }
        if orders.last().is_some_and(Order::is_deal) {
            self.dealing_in = Some(at.rules.phase(at.state));
            self.let_go = None;
            return None;
        }
        self.dealing_in = None;
        if question == Question::Jail {
            self.note_answer_in_jail(at, orders);
            return None;
        }
        self.let_go = Some(Chance::in_position(at, at.state));
        (question == Question::Throw && orders.len() == 1).then(|| STAY_AWAKE.to_owned())
    }

    /// The question in jail was the chance to deal before this throw, unless jail forbade that.
    fn note_answer_in_jail(&mut self, at: &At, orders: &[Order]) {
        let after = Forecast::of(at, orders).position;
        let can_deal =
            |position| at.rules.legal_orders(position, at.seat).iter().any(Order::is_deal);
        if can_deal(at.state) || !can_deal(&after) {
            self.let_go = Some(Chance::in_position(at, &after));
        }
    }
}

/// The lots on which the person can build now.
pub(super) fn building_sites(at: &At) -> Squares {
    let site = |order: Order| if let Order::Build(plan) = order { Some(plan.lots()) } else { None };
    at.rules.legal_orders(at.state, at.seat).into_iter().filter_map(site).collect()
}

/// The mortgages that have just changed hands, and that the person can lift now without paying interest again.
pub(super) fn cheap_to_lift(at: &At) -> Squares {
    let mortgaged = at.state.deeds(at.seat) & at.state.mortgaged();
    let is_cheap = |&square: &_| {
        let cost = at.rules.lifting_cost(at.state, Squares::from(square));
        cost <= at.state.cash(at.seat)
            && cost < at.rules.lifting_cost(&at.rules.start(), Squares::from(square))
    };
    mortgaged.iter().filter(is_cheap).collect()
}

/// In a window: how much cash the person lacks for the debt or the purchase that comes next.
pub(super) fn shortfall(at: &At) -> Option<Money> {
    let Question::Window(kind) = at.rules.question(at.state) else { return None };
    let square = at.state.square(at.seat);
    let may_buy = kind == WindowKind::BeforePayment
        && at.state.mover() == at.seat
        && (at.rules.properties() - at.state.owned()).contains(square);
    let due = match at.state.debt() {
        Some(debt) => (debt.debtor == at.seat).then_some(debt.amount)?,
        None => may_buy.then(|| at.rules.price(square))?,
    };
    let cash = at.state.cash(at.seat);
    (due > cash).then(|| due - cash)
}
