//! The special rules of a variant file: its restrictions, ways to win, winter rules and the rest.

use boardjudge_kernel::text::{fold, printable};
use boardjudge_kernel::variant::Text;

use super::{Loader, listed, printable_list, suggestion};
use crate::variant::PowerData;
use crate::variant::condition::{Condition, Lookup, Subject};
use crate::variant::entries::{
    NamedCondition, OwnershipEntry, RestrictionEntry, SiteEntry, StrengthEntry, SupplyEntry,
    WayEntry,
};
use crate::variant::file::VariantFile;
use crate::variant::modifier::{Modification, Modifier};
use crate::variant::names::Names;
use crate::variant::restriction::Restriction;
use crate::variant::special::SpecialRules;
use crate::variant::victory::{Victory, Way};
use crate::variant::winter::{Ownership, Site, Supply, WinterRules};
use crate::{Location, Phase, PhaseKind, Power, Province};

pub(super) struct RuleLoader<'a> {
    pub loader: &'a Loader<'a>,
    pub powers: &'a [PowerData],
}

impl Lookup<Text<'_>> for RuleLoader<'_> {
    fn province(&self, name: &Text) -> Option<Province> {
        let location = self.loader.location(name)?;
        if location.is_coast() {
            let what = "is a coast, and conditions but `In` name whole provinces";
            self.loader.sources.fault(name, what, "leave the coast out");
        }
        Some(location.province())
    }

    fn location(&self, name: &Text) -> Option<Location> {
        self.loader.location(name)
    }

    fn power(&self, name: &Text) -> Option<Power> {
        let found = self.powers.iter().position(|power| power.keys.contains(&fold(name)));
        if found.is_none() {
            let mut known = self.powers.iter().map(|power| &*power.name);
            self.loader.sources.fault(name, "is no power", suggestion(name, &mut known, "powers"));
        }
        found.map(Power::new)
    }

    fn is_left_out(&self, name: &Text) -> bool {
        self.loader.left_out.contains(&fold(name))
    }
}

impl RuleLoader<'_> {
    pub fn restriction(&self, entry: &RestrictionEntry) -> Option<Restriction> {
        let rule = self.rule(&entry.rule);
        let condition = |named| self.condition(named, Subject::Order, &entry.rule);
        let when = condition(&entry.when);
        let unless = entry.unless.as_ref().and_then(condition);
        let needs = entry.needs.as_ref().and_then(|(kind, at)| Some((*kind, self.province(at)?)));
        Some(Restriction { rule, when: when?, unless, needs })
    }

    pub fn victory(&self, file: &VariantFile) -> Option<Victory> {
        let Some(ways) = file.victory.as_ref().filter(|ways| !ways.0.is_empty()) else {
            let help = "add one, such as `victory: (centres: 18)`";
            self.loader.sources.fault(&file.name, "has no `victory`", help);
            return None;
        };
        Some(Victory(ways.0.iter().map(|entry| self.way(entry, file)).collect()))
    }

    fn way(&self, entry: &WayEntry, file: &VariantFile) -> Way {
        let place = || self.key("victory", file);
        let &WayEntry { centres, shrinking_lead, at_once, .. } = entry;
        let counts_centres = centres.is_some() || shrinking_lead.is_some();
        if !counts_centres && entry.when.is_none() {
            let help = "give it `centres`, a condition under `when`, or both";
            self.loader.sources.fault(place(), "has a way to win that asks for nothing", help);
        }
        let when =
            entry.when.as_ref().and_then(|when| self.condition(when, Subject::Power, place()));
        let must_lead = entry.must_lead.unwrap_or(counts_centres);
        Way { centres, shrinking_lead, when, at_once, must_lead }
    }

    /// All but the lists of units and orders, which can be read only once there is a map.
    pub fn special_rules(&self, file: &VariantFile) -> SpecialRules {
        let transform = |named| self.condition(named, Subject::Order, self.key("transform", file));
        let mut removals_from = Vec::new();
        for (index, power) in file.powers.iter().enumerate() {
            let places = listed(&power.removals_from).iter().filter_map(|at| self.province(at));
            removals_from.extend(places.map(|place| (Power::new(index), place)));
        }
        SpecialRules {
            sentences: printable_list(listed(&file.special_rules)),
            transform: file.transform.as_ref().and_then(transform),
            sight: file.sight,
            winter: WinterRules {
                sites: file.sites.iter().filter_map(|entry| self.site(entry)).collect(),
                supply: file.supply.iter().filter_map(|entry| self.supply(entry)).collect(),
                ownership: file.ownership.iter().filter_map(|it| self.ownership(it)).collect(),
                homes_fixed_after: file.homes_fixed_after.as_ref().and_then(|it| self.winter(it)),
                removals_from,
                default_builds: Vec::new(),
            },
            modifiers: file.strength.iter().filter_map(|entry| self.modifier(entry)).collect(),
            ..SpecialRules::default()
        }
    }

    fn site(&self, entry: &SiteEntry) -> Option<Site> {
        let rule = self.rule(&entry.rule);
        let at = self.provinces(&entry.at);
        let when = self.condition(&entry.when, Subject::Order, &entry.rule)?;
        Some(Site { rule, at: at?, when, instead_of_home: entry.instead_of_home })
    }

    fn supply(&self, entry: &SupplyEntry) -> Option<Supply> {
        let rule = self.rule(&entry.rule);
        let when = self.condition(&entry.when, Subject::Power, &entry.rule)?;
        Some(Supply { rule, change: entry.change, counts: entry.counts, when })
    }

    fn ownership(&self, entry: &OwnershipEntry) -> Option<Ownership> {
        let rule = self.rule(&entry.rule);
        let provinces = &self.loader.provinces;
        let is_centre = |province: &Province| provinces[province.index()].centre;
        let centre = |name: &Text| {
            let province = self.province(name)?;
            if !is_centre(&province) {
                self.loader.sources.fault(name, "is no supply centre", "only centres have owners");
            }
            Some(province)
        };
        let at = match &entry.at {
            Some(names) => names.iter().filter_map(centre).collect(),
            None => (0..provinces.len()).map(Province::new).filter(is_centre).collect(),
        };
        let condition = |named| self.condition(named, Subject::Place, &entry.rule);
        let when = entry.when.as_ref().map_or(Some(Condition::Always), condition);
        Some(Ownership { rule, at, owner: condition(&entry.owner)?, when: when? })
    }

    fn winter(&self, name: &Text) -> Option<Phase> {
        let winter = name.parse().ok().filter(|it: &Phase| it.kind() == PhaseKind::Adjustment);
        if winter.is_none() {
            self.loader.sources.fault(name, "is no winter", "write one such as W1899A");
        }
        winter
    }

    fn modifier(&self, entry: &StrengthEntry) -> Option<Modifier> {
        let rule = self.rule(&entry.rule);
        let halves = entry.change * 2.0;
        let spares_support = entry.cuts == Some(false);
        if halves.fract() != 0.0 || halves.abs() > Modification::LIMIT.into() {
            let what = format!("changes a strength by {}", entry.change);
            self.loader.sources.fault(&entry.rule, what, "use a multiple of 0.5, from -100 to 100");
        } else if halves == 0.0 && !spares_support {
            let help = "give it a `change` such as -0.5, or `cuts: false`";
            self.loader.sources.fault(&entry.rule, "changes nothing", help);
        }
        let when = self.condition(&entry.when, Subject::Move, &entry.rule)?;
        let modification = Modification { halves: halves as i16, spares_support };
        Some(Modifier { rule, when, modification })
    }

    fn rule(&self, rule: &Text) -> String {
        if rule.trim().is_empty() {
            let help = "say it in a sentence, which players see when it applies";
            self.loader.sources.fault(rule, "is no rule", help);
        }
        printable(rule)
    }

    /// Where a field is in the files, as the place of a fault.
    fn key<'a>(&'a self, key: &str, file: &'a VariantFile) -> &'a str {
        self.loader.sources.find_key(key).unwrap_or(&file.name)
    }

    /// A condition of a rule about `subject`. A fault that is not in a name is noted at `place`.
    fn condition(
        &self,
        named: &NamedCondition,
        subject: Subject,
        place: &str,
    ) -> Option<Condition> {
        let condition = named.resolve(self)?;
        if let Some(part) = condition.part_beyond(subject) {
            let help = match subject {
                Subject::Power => {
                    "ask about the power, as `Owns` and `Holds` do, or about the time"
                }
                Subject::Place => "ask about the centre, the power or the time",
                Subject::Order | Subject::Move => "only a rule under `strength` can ask that",
            };
            self.loader.sources.fault(place, format!("cannot use the condition `{part}`"), help);
        }
        Some(condition)
    }
}

pub(super) fn names(file: &VariantFile) -> Names {
    let seasons = file.season_names.as_deref().unwrap_or_default();
    let units = file.unit_names.as_ref();
    let mut years = file.years.clone();
    if let Some(era) = years.as_mut().and_then(|years| years.era.as_mut()) {
        *era = printable(era);
    }
    Names {
        seasons: seasons.iter().map(|(season, name)| (*season, printable(name))).collect(),
        years,
        army: units.and_then(|units| units.army.as_deref()).map(printable),
        fleet: units.and_then(|units| units.fleet.as_deref()).map(printable),
    }
}
