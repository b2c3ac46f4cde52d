//! Which offers the greedy player makes, and which it takes.

use super::appraiser::Appraiser;
use super::valuation::{break_even, greater};
use crate::board::MOST_PLAYERS;
use crate::{Bundle, Money, Offer, Player, Squares};

/// No offer is made once this much of the dealing allowance is used.
const DEALS_FOR_OFFERS: u8 = 100;
/// The least that a player must gain from a trade, as a share of what the proposer gains.
const FAIR_SHARE: f32 = 0.85;
/// And the least in any case, in salaries.
const LEAST_GAIN: f32 = 0.05;
/// The least gain for which a player troubles to make an offer, in salaries.
const GAIN_WORTH_AN_OFFER: f32 = 0.25;
/// A partner seldom sells for less than so many times the printed price.
const USUAL_MARKUP: u32 = 2;
/// After how many turns a player with no whole group bids for deeds that do not complete one.
const TURNS_BEFORE_BUYING_PARTS: u32 = 100;
/// After how many turns it asks again for deeds that it was refused.
const TURNS_BEFORE_ASKING_AGAIN: u32 = 40;

/// A trade that completes or nearly completes a group, before its price is set.
#[derive(Clone, Copy)]
struct Swap {
    partner: Player,
    gives: Squares,
    gets: Squares,
    /// The groups of those deeds, and whether the player would then have all of the one that it gets.
    groups: Squares,
    completes: bool,
}

/// What a player saw when it last looked for a trade, so that it looks again only after a change.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct TradeMemo {
    deeds: [Squares; MOST_PLAYERS],
    /// The cash with which it is worth looking again.
    pub cash_wanted: Money,
    /// The deeds that it has asked for, and the turn at which it last asked.
    asked_for: Squares,
    asked_at: u32,
}

impl Appraiser<'_> {
    /// An offer that a greedy partner would take, unless nothing has changed since the last look.
    #[inline]
    pub fn next_offer(self, memo: &mut TradeMemo) -> Option<Offer> {
        let changed = if self.cash() >= memo.cash_wanted {
            self.edition.streets()
        } else {
            self.position.deeds_changed_since(&memo.deeds)
        };
        if changed.is_empty() { None } else { self.look_for_offer(changed, memo) }
    }

    /// Looks among the swaps that have to do with the groups of the `changed` deeds.
    #[inline(always)]
    fn look_for_offer(self, changed: Squares, memo: &mut TradeMemo) -> Option<Offer> {
        memo.deeds = self.position.deeds;
        let shared = self.shared_groups();
        if shared.is_empty() {
            memo.cash_wanted = Money::MAX;
        }
        if !shared.intersects(changed) {
            return None;
        }
        let offer =
            if self.is_building() { None } else { self.first_good_offer(shared, changed, memo) };
        if offer.is_some() {
            memo.cash_wanted = Money::ZERO;
        } else if changed.is_superset(shared) || memo.cash_wanted == Money::MAX {
            memo.cash_wanted = self.much_more_cash();
        }
        offer
    }

    #[inline(never)]
    fn first_good_offer(
        self,
        shared: Squares,
        changed: Squares,
        memo: &mut TradeMemo,
    ) -> Option<Offer> {
        let Appraiser { edition, position, player } = self;
        if position.turn.abs_diff(memo.asked_at) >= TURNS_BEFORE_ASKING_AGAIN {
            memo.asked_for = Squares::NONE;
        }
        let settles_for_part = position.turn >= TURNS_BEFORE_BUYING_PARTS
            && position.complete_groups_of(player).is_empty();
        let mut budget = None;
        let offer = self.find_swap(shared, |swap| {
            let is_worth_a_look = (swap.completes || settles_for_part)
                && !swap.gets.intersects(memo.asked_for)
                && changed.intersects(swap.groups);
            if !is_worth_a_look {
                return None;
            }
            let kept = || self.reserve_for_rents() + edition.options().salary.half();
            let budget = *budget.get_or_insert_with(|| self.cash() - kept());
            let is_within_means =
                !swap.gives.is_empty() || budget >= edition.total_price(swap.gets) * USUAL_MARKUP;
            if !is_within_means {
                return None;
            }
            let (offer, gain) = self.offer_for(swap.partner, swap.gives, swap.gets, budget)?;
            let is_good = gain >= GAIN_WORTH_AN_OFFER * self.salary()
                && self.keeps_its_worth(&offer.give, &offer.take)
                && position.deals[player.index()] < DEALS_FOR_OFFERS
                && edition.check_offer(position, player, &offer, None).is_ok();
            is_good.then_some(offer)
        })?;
        memo.asked_for |= offer.take.deeds;
        memo.asked_at = position.turn;
        Some(offer)
    }

    /// An exchange of deeds at the lowest price that a greedy partner would take, if that is within
    /// the `budget`, and what the player would gain by it.
    #[inline(never)]
    pub fn offer_for(
        self,
        partner: Player,
        gives: Squares,
        gets: Squares,
        budget: Money,
    ) -> Option<(Offer, f32)> {
        let partner = self.seen_by(partner);
        let highest = budget - self.edition.transfer_interest(self.position, gets);
        let lowest = if gives.is_empty() { 0.0 } else { -partner.cash_for(gives).to_f32() };
        let mine = self.outlook(gives, gets);
        let theirs = partner.outlook(gets, gives);
        let surplus = |price: f32| partner.surplus(mine.gain(-price), theirs.gain(price));
        let price = break_even(lowest, highest.to_f32(), surplus)?;
        let give = Bundle::new(Money::rounded_up(price), gives);
        let take = Bundle::new(Money::rounded_down(-price), gets);
        Some((Offer::new(partner.player, give, take), mine.gain(-price)))
    }

    /// The most cash that the player would pay in a trade that brings it these deeds.
    #[inline]
    pub fn cash_for(self, deeds: Squares) -> Money {
        let interest = self.edition.transfer_interest(self.position, deeds);
        self.cash() - interest - self.debt() - self.reserve_for_rents()
    }

    /// The least that any trade must gain.
    #[inline]
    pub fn least_gain(self) -> f32 {
        LEAST_GAIN * self.salary()
    }

    /// By how much an offer is better than the player who is asked needs it to be.
    #[inline]
    fn surplus(self, proposers_gain: f32, gain: f32) -> f32 {
        gain - self.least_gain() - FAIR_SHARE * greater(proposers_gain, 0.0)
    }

    /// Whether the player takes an offer.
    #[inline(never)]
    pub fn accepts(self, from: Player, offer: &Offer) -> bool {
        let proposer = self.seen_by(from);
        let is_rescue = proposer.is_facing_bankruptcy();
        // A creditor is about to get everything for nothing.
        if is_rescue && self.position.debt.is_some_and(|debt| debt.creditor == Some(self.player)) {
            return false;
        }
        let price = self.cash_in(&offer.give) - self.cash_in(&offer.take);
        let gain = self.outlook(offer.take.deeds, offer.give.deeds).gain(price);
        // The price of a rescue only passes through the debtor's hands.
        let proposers_gain = if is_rescue {
            0.0
        } else {
            proposer.outlook(offer.give.deeds, offer.take.deeds).gain(-price)
        };
        let interest = self.edition.transfer_interest(self.position, offer.give.deeds);
        let outlay = offer.take.cash + interest - offer.give.cash;
        let can_pay = outlay == Money::ZERO || outlay <= self.cash_for(Squares::NONE);
        can_pay
            && self.surplus(proposers_gain, gain) >= 0.0
            && self.keeps_its_worth(&offer.take, &offer.give)
    }

    /// False if the game is soon to be valued, and a trade would lower the player's worth in that.
    #[inline]
    fn keeps_its_worth(self, gives: &Bundle, gets: &Bundle) -> bool {
        let Appraiser { edition, position, .. } = self;
        let worth = |bundle: &Bundle| {
            let cards = edition.options().jail_card_worth * bundle.cards.iter().count() as u32;
            bundle.cash + cards + edition.total_price(bundle.deeds)
                - edition.mortgage_value(bundle.deeds & position.mortgaged)
        };
        !self.is_near_valuation()
            || worth(gets) >= worth(gives) + edition.transfer_interest(position, gets.deeds)
    }

    /// The cash in a bundle, with its jail cards. A card saves the fine only some of the time.
    #[inline]
    fn cash_in(self, bundle: &Bundle) -> f32 {
        let card = self.edition.options().fine.half();
        (bundle.cash + card * bundle.cards.iter().count() as u32).to_f32()
    }

    /// The colours that are sold out, and that the player shares with others.
    #[inline]
    fn shared_groups(self) -> Squares {
        let Appraiser { edition, position, .. } = self;
        let owned = position.owned();
        let parts =
            edition.each_group((self.deeds() & edition.streets()) - position.complete_groups);
        parts.map(|(_, group)| group).filter(|&group| owned.is_superset(group)).collect()
    }

    /// Tries the swaps that would get the player another's part of a shared group, from the most
    /// profitable colour down: for what that partner needs of another group, or for cash.
    #[inline]
    fn find_swap(
        self,
        shared: Squares,
        mut try_swap: impl FnMut(Swap) -> Option<Offer>,
    ) -> Option<Offer> {
        let Appraiser { edition, position, .. } = self;
        let mine = self.deeds();
        for group in edition.incomes().best_colours(shared) {
            let partner = position.owner((group - mine).last()?)?;
            let theirs = position.deeds(partner);
            let gets = theirs & group;
            let completes = (mine | theirs).is_superset(group);
            let for_cash = Swap { partner, gives: Squares::NONE, gets, groups: group, completes };
            if completes {
                for (_, other) in edition.each_group((shared & theirs) - group) {
                    let swap = Swap { gives: mine & other, groups: group | other, ..for_cash };
                    if (mine | theirs).is_superset(other)
                        && let Some(found) = try_swap(swap)
                    {
                        return Some(found);
                    }
                }
            }
            if let Some(found) = try_swap(for_cash) {
                return Some(found);
            }
        }
        None
    }
}
