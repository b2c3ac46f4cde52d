//! What a variant's settings make of a winter: where powers build, how many units they keep, and
//! which centres change hands by a rule of their own.

use boardjudge_kernel::Seats;

use super::condition::{Condition, Context};
use super::status::Tally;
use super::{BuildSites, Variant};
use crate::{Order, Phase, Position, Power, Province, Refusal, Unit};

#[derive(Debug, Default)]
pub(super) struct WinterRules {
    pub sites: Vec<Site>,
    pub supply: Vec<Supply>,
    pub ownership: Vec<Ownership>,
    /// After this winter, a power's homes are the centres that it then owned.
    pub homes_fixed_after: Option<Phase>,
    /// What powers build in an opening winter if they give no orders.
    pub default_builds: Vec<(Power, Unit)>,
    /// What stands in for a power's homes when missing removals are measured.
    pub removals_from: Vec<(Power, Province)>,
}

/// Further places to build in, which need be neither centres nor owned.
#[derive(Debug)]
pub(super) struct Site {
    pub rule: String,
    pub at: Vec<Province>,
    pub when: Condition,
    /// Whether a build here takes the place of one at a usual site, and so cannot add to them.
    pub instead_of_home: bool,
}

/// A change in the number of units that a power keeps.
#[derive(Debug)]
pub(super) struct Supply {
    pub rule: String,
    pub change: i16,
    /// Whether it counts towards victory too.
    pub counts: bool,
    pub when: Condition,
}

/// Centres that belong to the power that meets a condition, or to nobody.
#[derive(Debug)]
pub(super) struct Ownership {
    pub rule: String,
    pub at: Vec<Province>,
    pub when: Condition,
    pub owner: Condition,
}

impl WinterRules {
    pub fn is_special(&self) -> bool {
        self.rules().next().is_some() || self.homes_fixed_after.is_some()
    }

    pub fn rules(&self) -> impl Iterator<Item = &str> {
        let sites = self.sites.iter().map(|site| &*site.rule);
        let supply = self.supply.iter().map(|supply| &*supply.rule);
        sites.chain(supply).chain(self.ownership.iter().map(|ownership| &*ownership.rule))
    }
}

/// Checks that a power could build in a province, if it had a build.
pub(crate) fn check_site(
    variant: &Variant,
    position: &Position,
    power: Power,
    province: Province,
) -> Result<(), Refusal> {
    if let Err(refusal) = check_usual_site(variant, position, power, province)
        && !(variant.data.further_sites.contains(&province)
            && variant.builder_in(position, province) == Some(power))
    {
        Err(refusal)
    } else if position.is_occupied(province) {
        Err(Refusal::Occupied)
    } else {
        Ok(())
    }
}

/// Checks that a province is a centre of the kind in which the power builds, and that it owns it.
#[inline(always)]
pub(crate) fn check_usual_site(
    variant: &Variant,
    position: &Position,
    power: Power,
    province: Province,
) -> Result<(), Refusal> {
    let map = variant.map();
    let is_site = match variant.data.build_sites {
        _ if variant.has_homes_from_play(position) => position.home(province) == Some(power),
        BuildSites::OwnHome => map.home(province) == Some(power),
        BuildSites::AnyHome => map.home(province).is_some(),
        BuildSites::AnyOwned => map.is_centre(province),
    };
    if !is_site && !map.data(province).builders.contains(power) {
        Err(Refusal::NotABuildSite)
    } else if position.owner(province) != Some(power) {
        Err(Refusal::CentreNotOwned)
    } else {
        Ok(())
    }
}

/// Where a power could build, if it had a build.
pub(crate) fn build_sites(
    variant: &Variant,
    position: &Position,
    power: Power,
) -> impl Iterator<Item = Province> {
    let is_allowed = move |site| {
        let mut units = variant.map().possible_units(site);
        units.any(|unit| variant.allows(position, power, Order::Build { unit }))
    };
    let further = variant.data.further_sites.iter().copied();
    let not_owned = further.filter(move |&site| position.owner(site) != Some(power));
    position.centres_of(power).chain(not_owned).filter(move |&site| {
        check_site(variant, position, power, site).is_ok()
            && (!variant.has_restrictions() || is_allowed(site))
    })
}

impl Variant {
    /// The builds that a power has earned or, below zero, the removals that it owes. That is its
    /// centres less its units, unless a rule of the variant changes it.
    #[inline]
    pub fn surplus(&self, position: &Position, power: Power) -> isize {
        if self.data.is_checked_every_phase {
            self.surplus_by_winter_rules(position, power)
        } else {
            position.surplus(power)
        }
    }

    /// As the [`surplus`](Variant::surplus), but only the builds that the power has room for.
    pub fn adjustments_due(&self, position: &Position, power: Power) -> isize {
        self.surplus(position, power).min(build_sites(self, position, power).count() as isize)
    }

    /// The vacant provinces in which the power may build, if it has a build due.
    pub fn build_sites(&self, position: &Position, power: Power) -> Vec<Province> {
        build_sites(self, position, power).collect()
    }

    #[cold]
    fn surplus_by_winter_rules(&self, position: &Position, power: Power) -> isize {
        let change: isize = self.supply(position, power).map(|it| isize::from(it.change)).sum();
        let centres = position.centre_count(power) as isize;
        let surplus = position.surplus(power) + change.max(-centres);
        if surplus <= 0 || self.winter().sites.iter().all(|site| !site.instead_of_home) {
            return surplus;
        }
        let adds_a_build = |&at: &Province| {
            check_usual_site(self, position, power, at).is_ok()
                || self.further_sites(position, power, at).any(|site| !site.instead_of_home)
        };
        if build_sites(self, position, power).all(|at| adds_a_build(&at)) {
            return surplus;
        }
        surplus.min(build_sites(self, position, power).filter(adds_a_build).count() as isize)
    }

    /// The designer's words for the rules by which a power's [`surplus`](Variant::surplus) is not
    /// its centres less its units.
    pub(crate) fn surplus_rules(&self, position: &Position, power: Power) -> Vec<&str> {
        let mut rules: Vec<_> = self.supply(position, power).map(|it| &*it.rule).collect();
        if rules.is_empty() && self.surplus(position, power) != position.surplus(power) {
            let capping = self.winter().sites.iter().filter(|site| site.instead_of_home);
            rules.extend(capping.map(|site| &*site.rule));
        }
        rules
    }

    /// Each power's centres as they count towards victory.
    pub(super) fn counted_for_victory(&self, position: &Position, centres: &Tally) -> Tally {
        let mut counted = centres.clone();
        for power in self.players().iter() {
            for supply in self.supply(position, power).filter(|supply| supply.counts) {
                counted.add(power, supply.change);
            }
        }
        counted
    }

    fn supply<'a>(&'a self, position: &Position, power: Power) -> impl Iterator<Item = &'a Supply> {
        let applies = move |it: &&Supply| Context::of_power(self, position, power).meets(&it.when);
        self.winter().supply.iter().filter(applies)
    }

    /// The only power that might build in a province. That is its owner, but in a variant's further
    /// build site which the owner cannot use, it is the player that alone meets the site's condition.
    pub fn builder_in(&self, position: &Position, at: Province) -> Option<Power> {
        let owner = position.owner(at);
        let may_build = |&power: &Power| self.meets_site(position, power, at);
        if !self.data.further_sites.contains(&at) {
            return owner;
        }
        let owner =
            owner.filter(|&it| check_usual_site(self, position, it, at).is_ok() || may_build(&it));
        owner.or_else(|| self.players().iter().filter(may_build).collect::<Seats>().single())
    }

    /// Whether a power meets the condition of one of the further sites, as others may too.
    pub(crate) fn meets_site(&self, position: &Position, power: Power, at: Province) -> bool {
        self.further_sites(position, power, at).next().is_some()
    }

    /// The entries of `sites` that let the power build some unit in a province.
    fn further_sites(
        &self,
        position: &Position,
        power: Power,
        at: Province,
    ) -> impl Iterator<Item = &Site> {
        self.winter().sites.iter().filter(move |site| {
            let mut units = self.map().possible_units(at);
            units.any(|unit| self.site_takes(site, position, power, unit))
        })
    }

    fn site_takes(&self, site: &Site, position: &Position, power: Power, unit: Unit) -> bool {
        let context = Context::of_power(self, position, power).with_order(Order::Build { unit });
        site.at.contains(&unit.province()) && context.meets(&site.when)
    }

    /// The rule of a further site in which the power may build, but not this unit.
    pub(super) fn rule_of_unsuited_site(
        &self,
        position: &Position,
        power: Power,
        unit: Unit,
    ) -> Option<&str> {
        let sites = &self.winter().sites;
        let is_allowed = check_usual_site(self, position, power, unit.province()).is_ok()
            || sites.iter().any(|site| self.site_takes(site, position, power, unit));
        self.rule_of_site(unit.province()).filter(|_| !is_allowed)
    }

    /// The designer's words for building in a place that is one of the further sites.
    pub(crate) fn rule_of_site(&self, at: Province) -> Option<&str> {
        self.winter().sites.iter().find(|site| site.at.contains(&at)).map(|site| &*site.rule)
    }

    /// Whether some power could ever build in a province.
    pub fn is_possible_build_site(&self, province: Province) -> bool {
        self.map().is_centre(province) || self.data.further_sites.contains(&province)
    }

    /// The power whose home centre this is now. In a few variants homes are settled in play.
    pub fn home(&self, position: &Position, centre: Province) -> Option<Power> {
        if self.has_homes_from_play(position) {
            position.home(centre)
        } else {
            self.map().home(centre)
        }
    }

    #[inline]
    pub(crate) fn has_homes_from_play(&self, position: &Position) -> bool {
        self.homes_fixed_after().is_some_and(|winter| position.phase() > winter)
    }

    #[inline]
    pub(crate) fn homes_fixed_after(&self) -> Option<Phase> {
        self.winter().homes_fixed_after
    }

    /// The places that stand in for a power's homes when its missing removals are measured.
    pub(crate) fn removals_from(&self, power: Power) -> impl Iterator<Item = Province> + Clone {
        let all = self.winter().removals_from.iter();
        all.filter(move |&&(owner, _)| owner == power).map(|&(_, place)| place)
    }

    /// What a power builds in the opening winter if it gives no orders.
    pub(crate) fn default_builds(&self, power: Power) -> impl Iterator<Item = Unit> {
        let all = self.winter().default_builds.iter();
        all.filter(move |&&(owner, _)| owner == power).map(|&(_, unit)| unit)
    }

    /// The designer's words for who owns a centre that has rules of its own.
    pub(crate) fn rules_of_centre(&self, centre: Province) -> impl Iterator<Item = &str> {
        let rules = self.winter().ownership.iter().filter(move |rule| rule.at.contains(&centre));
        rules.map(|ownership| &*ownership.rule)
    }

    /// Gives each centre that has a rule of its own to the first power that meets it, or to nobody.
    pub(crate) fn apply_ownership_rules(&self, position: &mut Position) {
        for Ownership { at, when, owner, .. } in &self.winter().ownership {
            for &centre in at {
                let meets = |position: &Position, power, condition| {
                    let context = Context::of_power(self, position, power);
                    Context { place: Some(centre.into()), ..context }.meets(condition)
                };
                if self.powers().any(|power| meets(position, power, when)) {
                    position.set_owner(centre, None);
                    let owner = self.powers().find(|&power| meets(position, power, owner));
                    position.set_owner(centre, owner);
                }
            }
        }
    }

    #[inline]
    fn winter(&self) -> &WinterRules {
        &self.data.special.winter
    }
}
