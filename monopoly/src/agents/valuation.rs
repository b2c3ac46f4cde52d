//! What deeds and cash are worth to a player, by the rent that they can be expected to earn.
//!
//! A deed is worth its mortgage, its own rent for the rest of the game, and its claim on a group that
//! may yet be completed. A whole group is worth the rent of the houses that its owner can pay for. So
//! cash is worth more to a player who has somewhere to build, and a group less to one who has no cash.
//!
//! The constants of this module and its neighbours were tuned by play against other agents.

use super::appraiser::Appraiser;
use crate::edition::{Development, Holding};
use crate::{Square, Squares};

/// How many more turns the other players are expected to have between them: so many, and so many
/// more for each of them.
const TURNS_LEFT: f32 = 24.0;
const TURNS_LEFT_PER_OPPONENT: f32 = 9.0;
/// What houses are worth that their owner cannot pay for yet, beside those that it can.
const UNFUNDED_HOUSES: f32 = 0.15;
/// How much of its funds a player does not count on for building, in salaries.
const FUNDS_KEPT: f32 = 0.5;
/// What a [claim](Holding::claim) on a group is worth, beside the income itself.
const CLAIM: f32 = 0.34;
/// What taking on a mortgage costs in interest and lost rent, as a share of its value. Being rid of one
/// saves only its interest, so nobody gains by buying a deed, lifting its mortgage and selling it back.
const COST_OF_MORTGAGE: f32 = 0.5;

/// The buildings that a player's whole groups could take. It builds on the best group first.
#[derive(Clone, Copy, Default)]
struct BuildingPlan {
    best: Development,
    /// The other groups, taken as one.
    rest: Development,
}

impl BuildingPlan {
    #[inline]
    fn add(&mut self, mut group: Development) {
        if group.income_per_cost > self.best.income_per_cost {
            std::mem::swap(&mut self.best, &mut group);
        }
        if group.cost > 0.0 {
            let cost = self.rest.cost + group.cost;
            let income_per_cost = (self.rest.income() + group.income()) / cost;
            self.rest = Development { cost, income_per_cost };
        }
    }

    /// The income from the buildings, if the player has these funds for them.
    #[inline]
    fn income(&self, funds: f32) -> f32 {
        let income = |group: Development, funds| {
            let funded = lesser(greater(funds, 0.0), group.cost);
            group.income_per_cost * (funded + UNFUNDED_HOUSES * (group.cost - funded))
        };
        income(self.best, funds) + income(self.rest, funds - self.best.cost)
    }
}

/// What a change of deeds does for one player, at any price.
#[derive(Clone, Copy)]
pub(super) struct Outlook {
    turns_left: f32,
    /// What the player can then build, and its funds for that if no cash is paid.
    plan: BuildingPlan,
    funds: f32,
    /// The gain from all but that plan.
    other_gain: f32,
}

impl Outlook {
    /// The player's gain if it also gets this much cash, which is negative if it pays.
    #[inline]
    pub fn gain(&self, cash: f32) -> f32 {
        self.other_gain + cash + self.turns_left * self.plan.income(self.funds + cash)
    }

    /// The price at which the player's gain is down to `least_gain`, or zero if it is less already.
    #[inline]
    pub fn highest_price(&self, least_gain: f32) -> f32 {
        let most = greater(self.gain(0.0) - least_gain, 0.0);
        if self.plan.best.cost == 0.0 {
            return most;
        }
        -break_even(-most, 0.0, |cash| self.gain(cash) - least_gain).unwrap_or(0.0)
    }
}

impl Appraiser<'_> {
    #[inline]
    fn turns_left(self) -> f32 {
        let opponents = self.position.others(self.player).iter().count() as u8;
        TURNS_LEFT + TURNS_LEFT_PER_OPPONENT * f32::from(opponents)
    }

    /// All that the player could put into its whole groups, with what it has put in already.
    #[inline(always)]
    fn funds(self) -> f32 {
        let Appraiser { edition, position, .. } = self;
        let deeds = self.deeds();
        let mut assets = self.cash() + edition.mortgage_value(deeds - position.mortgaged);
        if position.levels.lots().intersects(deeds) {
            assets += edition.building_cost(&position.levels.on(deeds));
        }
        assets.to_f32() - self.debt().to_f32() - FUNDS_KEPT * self.salary()
    }

    #[inline]
    fn building_plan(self, whole_groups: Squares) -> BuildingPlan {
        let mut plan = BuildingPlan::default();
        for (lot, _) in self.edition.each_group(whole_groups) {
            plan.add(self.edition.incomes().of(lot).development);
        }
        plan
    }

    /// The income from these deeds of the group of `square` without buildings, and from their claim.
    #[inline]
    fn bare_income(self, square: Square, deeds: Squares) -> f32 {
        let Holding { income, claim } = self.edition.incomes().of(square).holding(deeds);
        income + CLAIM * claim
    }

    /// What giving some deeds and getting others does for the player.
    #[inline(never)]
    pub fn outlook(self, gives: Squares, gets: Squares) -> Outlook {
        let Appraiser { edition, position, player } = self;
        let deeds = (self.deeds() - gives) | gets;
        let groups_before = position.complete_groups_of(player);
        let mut groups = groups_before;
        let mut income = 0.0;
        for (square, group) in edition.each_group(gives | gets) {
            income += self.bare_income(square, deeds & group)
                - self.bare_income(square, self.deeds() & group);
            groups -= group;
            if (deeds & edition.streets()).is_superset(group) {
                groups |= group;
            }
        }
        let mortgaged = position.mortgaged;
        let credit = edition.mortgage_value(gets - mortgaged).to_f32()
            - edition.mortgage_value(gives - mortgaged).to_f32();
        let burden = if mortgaged.intersects(gives | gets) {
            self.change_in_mortgages(gives, gets)
        } else {
            0.0
        };
        let mut plan = BuildingPlan::default();
        let mut funds = 0.0;
        if !(groups | groups_before).is_empty() {
            funds = self.funds();
            if !groups_before.is_empty() {
                plan = self.building_plan(groups_before);
                income -= plan.income(funds);
            }
            if groups != groups_before {
                plan = self.building_plan(groups);
            }
        }
        let turns_left = self.turns_left();
        let other_gain = credit - burden + turns_left * income;
        Outlook { turns_left, plan, funds: funds + credit, other_gain }
    }

    /// What the mortgages that the player takes on cost, less what it saves by those that it gives away.
    fn change_in_mortgages(self, gives: Squares, gets: Squares) -> f32 {
        let Appraiser { edition, position, .. } = self;
        let taken_on = gets & position.mortgaged;
        let interest = edition.interest(taken_on).to_f32();
        // It pays interest now, and again on lifting.
        let cost =
            greater(COST_OF_MORTGAGE * edition.mortgage_value(taken_on).to_f32(), 2.0 * interest);
        cost - edition.interest(gives & position.mortgaged).to_f32()
    }

    /// What all that the player has is worth.
    pub fn strength(self) -> f32 {
        let funds = self.funds();
        let plan = self.building_plan(self.position.complete_groups_of(self.player));
        let mut income = plan.income(funds);
        for (square, group) in self.edition.each_group(self.deeds()) {
            income += self.bare_income(square, self.deeds() & group);
        }
        greater(funds + FUNDS_KEPT * self.salary() + self.turns_left() * income, 0.0)
    }
}

/// Roughly where a rising function reaches zero between two sums, erring on the side at which it is
/// not negative. `None` if it is negative even at `high`.
#[inline]
pub(super) fn break_even(mut low: f32, mut high: f32, surplus: impl Fn(f32) -> f32) -> Option<f32> {
    /// How much surplus is near enough to none, as a share of its rise over the whole range.
    const TOLERANCE: f32 = 0.02;
    const MOST_STEPS: usize = 5;

    let mut at_high = surplus(high);
    if at_high < 0.0 {
        return None;
    }
    let mut at_low = surplus(low);
    if at_low >= 0.0 {
        return Some(low);
    }
    let tolerance = TOLERANCE * (at_high - at_low);
    for _ in 0..MOST_STEPS {
        if at_high <= tolerance {
            break;
        }
        let guess = low + (high - low) * (tolerance / 2.0 - at_low) / (at_high - at_low);
        let at_guess = surplus(guess);
        if at_guess < 0.0 {
            low = guess;
            at_low = at_guess;
        } else {
            high = guess;
            at_high = at_guess;
        }
    }
    Some(high)
}

// Unlike `f32::min` and `f32::max`, these take one instruction each. No value here is NaN.
#[inline]
fn lesser(one: f32, other: f32) -> f32 {
    if one < other { one } else { other }
}

#[inline]
pub(super) fn greater(one: f32, other: f32) -> f32 {
    if one > other { one } else { other }
}
