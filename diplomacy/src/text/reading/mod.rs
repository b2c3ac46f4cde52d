//! Choosing between the readings of an order.
//!
//! The rule is the DATC's: follow a sloppy order that has exactly one legal reading, and never
//! guess between two.

mod failure;

use boardjudge_kernel::Diagnostic;
use boardjudge_kernel::sort::sort_by;

use super::document::second_order;
use super::grammar::{Role, Verb};
use super::lexer::uncommented;
use super::parser::{Candidate, Parser, Phrase};
use super::remark::split_remark;
use crate::rules::check;
use crate::rules::fog::as_seen;
use crate::{
    Location, Order, PhaseKind, Position, Power, Province, Refusal, Unit, UnitKind, Variant,
};

impl Variant {
    /// The legal order that a power means by `text`, in its standard form. A text with no legal
    /// reading, or with more than one, is refused.
    ///
    /// ```
    /// use boardjudge_diplomacy::{DiagnosticKind, Variant};
    ///
    /// let variant = Variant::classical();
    /// let read = |power, text| variant.read_order(variant.start(), variant.power(power).unwrap(), text);
    ///
    /// let order = read("Russia", "St Pete sails to the Gulf of Bothnia")?;
    /// assert_eq!(variant.map().write_order(order), "F STP/SC - BOT");
    /// assert_eq!(read("England", "F Edi - Nor").unwrap_err().kind, DiagnosticKind::Ambiguous);
    /// # Ok::<(), boardjudge_diplomacy::Diagnostic>(())
    /// ```
    pub fn read_order(
        &self,
        position: &Position,
        power: Power,
        text: &str,
    ) -> Result<Order, Diagnostic> {
        Reading::of(self, position, Some(power), text, false).order
    }
}

/// What was made of one order's text.
#[derive(Clone, Debug)]
pub(crate) struct Reading {
    /// Whose order it is, if that is known.
    pub power: Option<Power>,
    pub order: Result<Order, Diagnostic>,
    /// The province of the unit that it is about, even if it cannot be followed.
    pub subject: Option<Province>,
    pub refusal: Option<Refusal>,
}

impl Reading {
    /// With no `power`, an order is taken to come from the owner of its unit. `lists_removals`
    /// tells that it stands in a list of units to be disbanded.
    pub fn of(
        variant: &Variant,
        position: &Position,
        power: Option<Power>,
        text: &str,
        lists_removals: bool,
    ) -> Reading {
        let read = |power| Reading::as_seen_by(variant, position, power, text, lists_removals);
        let reading = read(power);
        // Under fog the true board may tell whose order it is, but not what the order says.
        if variant.has_fog() && power.is_none() && reading.power.is_some() {
            return read(reading.power);
        }
        reading
    }

    /// With no `power`, the text is read on the true board.
    fn as_seen_by(
        variant: &Variant,
        position: &Position,
        power: Option<Power>,
        text: &str,
        lists_removals: bool,
    ) -> Reading {
        let position = &*as_seen(variant, position, power);
        if !text.contains('?')
            && let Some(written) = variant.map().parse_order(text)
            && let Some(author) = power.or_else(|| owner_of(variant, position, written))
            && let Ok(order) = check(variant, position, author, written)
            // Under no name, `F Tyr` may be another power's fleet in the Tyrrhenian Sea.
            && (power.is_some() || order == written)
        {
            return Reading::legal(author, order);
        }
        // `-A Mos` is a removal.
        let after_minus = text.trim_start().strip_prefix(['-', '−']).unwrap_or("");
        let lists_removals = lists_removals || after_minus.starts_with(char::is_alphabetic);
        Reader { variant, position, power, text, lists_removals }.read()
    }

    pub fn legal(power: Power, order: Order) -> Reading {
        Reading { power: Some(power), order: Ok(order), subject: order.province(), refusal: None }
    }
}

/// The power that an order under no name comes from: its unit's owner, or whoever may build there.
pub(super) fn owner_of(variant: &Variant, position: &Position, order: Order) -> Option<Power> {
    let at = order.province()?;
    let owner = position.unit_to_order(at).map(|(owner, _)| owner);
    owner.or_else(|| variant.builder_in(position, at))
}

/// One order that the words could stand for.
#[derive(Clone, Copy)]
struct Attempt<'a> {
    phrase: Phrase<'a>,
    power: Option<Power>,
    order: Order,
    verdict: Result<Order, Refusal>,
    /// How many units are called by the wrong kind, and how many names are cut short. A reading
    /// that needs fewer of these allowances beats one that needs more.
    allowances: (usize, usize),
}

struct Reader<'a> {
    variant: &'a Variant,
    position: &'a Position,
    power: Option<Power>,
    text: &'a str,
    /// Whether a unit that is named and no more is to be disbanded, not built.
    lists_removals: bool,
}

impl<'a> Reader<'a> {
    fn read(&self) -> Reading {
        let text = uncommented(self.text);
        let whole = Parser::new(self.variant, text);
        let sentences = whole.sentences_or_fragments();
        if !sentences.is_empty() {
            if let Some(start) = second_order(self.variant, &whole, text) {
                return self.two_orders(&whole, start);
            }
            return self.choose(&whole, &self.attempts(&whole, &sentences), &[]);
        }
        if whole.tokens.len() < 2 {
            return self.unreadable(&whole);
        }
        if let Some((order, remark)) = split_remark(self.variant, text) {
            // A remark that is itself an order must agree with the one before it.
            let order = Parser::new(self.variant, order);
            let remark = Parser::new(self.variant, remark);
            let attempts = self.attempts(&order, &order.sentences());
            return self.choose(&order, &attempts, &self.attempts(&remark, &remark.sentences()));
        }
        self.unknown_transform(text)
            .or_else(|| self.unknown_place(&whole))
            .unwrap_or_else(|| self.unreadable(&whole))
    }

    /// The refusal of an order to transform, in a variant that has no such order.
    fn unknown_transform(&self, text: &str) -> Option<Reading> {
        let parser = Parser::with_transforms(self.variant, text);
        let mut sentences = parser.sentences();
        // `A Smy - Army` is more likely a slip for Armenia.
        let keeps_kind = |phrase: &Phrase| {
            let kind = phrase.mention(Role::Subject).kind;
            kind.is_some() && kind == phrase.mention(Role::Destination).kind
        };
        sentences.retain(|phrase| phrase.verb == Verb::Transform && !keeps_kind(phrase));
        if sentences.is_empty() {
            return None;
        }
        Some(self.choose(&parser, &self.attempts(&parser, &sentences), &[]))
    }

    fn choose(&self, parser: &Parser, attempts: &[Attempt], remarks: &[Attempt]) -> Reading {
        let mut legal = best_legal(attempts);
        if legal.is_empty() {
            // The reading to complain of is one that at least finds a unit of the power.
            let closest = attempts.iter().min_by_key(|attempt| {
                let misses_unit =
                    matches!(attempt.verdict, Err(Refusal::NoUnit | Refusal::ForeignUnit));
                (misses_unit, attempt.allowances)
            });
            return match closest {
                Some(attempt) => self.illegal(parser, attempt),
                None => self.unreadable(parser),
            };
        }
        legal.append(&mut best_legal(remarks));
        sort_by(&mut legal, Ord::cmp);
        legal.dedup();
        match legal[..] {
            [(power, order)] => Reading::legal(power, order),
            _ => self.ambiguous(parser, &legal),
        }
    }

    fn attempts(&self, parser: &Parser<'a>, sentences: &[Phrase<'a>]) -> Vec<Attempt<'a>> {
        let mut attempts = Vec::new();
        for &phrase in sentences {
            // A role that the sentence lacks has the one choice `None`.
            let places = |roles: &[Role]| {
                let mut found = Vec::new();
                for &role in roles {
                    found.extend(parser.candidates(phrase.mention(role)).into_iter().map(Some));
                }
                if found.is_empty() { vec![None] } else { found }
            };
            let objects = places(&[Role::Object]);
            let destinations = places(&[Role::Destination, Role::Alternative]);
            for subject in places(&[Role::Subject]) {
                for &object in &objects {
                    for &destination in &destinations {
                        self.attempt(phrase, [subject, object, destination], &mut attempts);
                    }
                }
            }
        }
        attempts
    }

    /// Adds the orders that a sentence makes with these places for its subject, object and
    /// destination.
    fn attempt(
        &self,
        phrase: Phrase<'a>,
        places: [Option<Candidate>; 3],
        attempts: &mut Vec<Attempt<'a>>,
    ) {
        let [subject, object, _] = places;
        let mut power = self.power.or(phrase.mention(Role::Subject).nation);
        let mut wrong_kinds = 0;
        let mut units = [None; 2];
        for (role, place) in [(Role::Subject, subject), (Role::Object, object)] {
            let Some(place) = place else { continue };
            let kind = phrase.mention(role).kind;
            let mut found = self.position.occupant(place.province());
            if role == Role::Subject {
                found = self.position.unit_to_order(place.province());
                let owner = found.map(|(owner, _)| owner);
                power = power
                    .or(owner)
                    .or_else(|| self.variant.builder_in(self.position, place.province()));
            }
            let as_written = Unit::new(kind.unwrap_or(UnitKind::Army), place.location);
            let unit = found.map_or(as_written, |(_, unit)| unit);
            if kind.is_some_and(|kind| kind != unit.kind()) {
                // `A Tyr` is never the fleet in the Tyrrhenian Sea.
                if place.shadowed {
                    return;
                }
                wrong_kinds += 1;
            }
            units[role as usize] = Some(unit);
        }
        let abbreviations =
            places.iter().filter(|place| place.is_some_and(|place| !place.exact)).count();
        let allowances = (wrong_kinds, abbreviations);

        for order in self.orders(phrase, units, places) {
            let verdict = match power {
                Some(power) => check(self.variant, self.position, power, order),
                None => Err(Refusal::NoUnit),
            };
            attempts.push(Attempt { phrase, power, order, verdict, allowances });
        }
    }

    fn orders(
        &self,
        phrase: Phrase,
        [unit, other]: [Option<Unit>; 2],
        [site, _, to]: [Option<Candidate>; 3],
    ) -> Vec<Order> {
        let is_winter = self.position.phase().kind() == PhaseKind::Adjustment;
        let Some((unit, site)) = unit.zip(site) else {
            return if phrase.verb == Verb::Waive { vec![Order::Waive] } else { Vec::new() };
        };
        let order = match (phrase.verb, other, to.map(|to| to.location)) {
            (Verb::Waive, ..) => Order::Waive,
            (Verb::Hold, ..) => Order::Hold { unit },
            // A fleet that is given a route is asked to make two moves.
            (Verb::Move, ..) if unit.is_fleet() && phrase.has_route => return Vec::new(),
            (Verb::Move, _, Some(to)) => Order::Move { unit, to, via_convoy: phrase.by_convoy },
            (Verb::SupportHold, Some(supported), _) => Order::SupportHold { unit, supported },
            (Verb::SupportMove, Some(supported), Some(to)) => {
                Order::SupportMove { unit, supported, to }
            }
            (Verb::Convoy, Some(army), Some(to)) => {
                Order::Convoy { unit, from: army.province(), to: to.province() }
            }
            (Verb::Transform, _, Some(to)) if to.province() != unit.province() => {
                return Vec::new();
            }
            (Verb::Transform, _, to) => {
                Order::Transform { unit, into: self.new_unit(phrase, unit, site.location, to) }
            }
            (Verb::Retreat, _, Some(to)) => Order::Retreat { unit, to },
            (Verb::Disband, ..) => Order::Disband { unit },
            (Verb::Unsaid, ..) if self.lists_removals => Order::Disband { unit },
            (Verb::Unsaid, ..) if is_winter => return self.builds(phrase, site.location),
            (Verb::Build, ..) => return self.builds(phrase, site.location),
            _ => return Vec::new(),
        };
        vec![order]
    }

    /// What a unit is to become. Unless its new kind is named, that is the opposite of the kind that
    /// the writer takes it for. The new coast may be written after either unit, or by itself.
    fn new_unit(&self, phrase: Phrase, unit: Unit, site: Location, to: Option<Location>) -> Unit {
        let new = phrase.mention(Role::Destination);
        let old_kind = phrase.mention(Role::Subject).kind.unwrap_or(unit.kind());
        let coast = new.coast.and_then(|coast| self.variant.map().coast(unit.province(), coast));
        let location = coast.or(to.filter(|to| to.is_coast())).unwrap_or(site);
        Unit::new(new.kind.unwrap_or(old_kind.other()), location)
    }

    /// The build that is named or, if the kind of unit is left open, each possible one.
    fn builds(&self, phrase: Phrase, site: Location) -> Vec<Order> {
        let build = |kind| Order::Build { unit: Unit::new(kind, site) };
        match phrase.mention(Role::Subject).kind {
            Some(kind) => vec![build(kind)],
            None if site.is_coast() => vec![build(UnitKind::Fleet)],
            None => {
                let fleets = self
                    .variant
                    .map()
                    .possible_units(site.province())
                    .filter(|unit| unit.is_fleet());
                fleets.map(|unit| Order::Build { unit }).chain([build(UnitKind::Army)]).collect()
            }
        }
    }
}

/// The legal orders that need the fewest allowances.
fn best_legal(attempts: &[Attempt]) -> Vec<(Power, Order)> {
    let legal = || attempts.iter().filter(|attempt| attempt.verdict.is_ok());
    let fewest = legal().map(|attempt| attempt.allowances).min();
    let best = legal().filter(|attempt| Some(attempt.allowances) == fewest);
    best.filter_map(|attempt| attempt.power.zip(attempt.verdict.ok())).collect()
}
