//! Choosing between the readings of an order.
//!
//! The rule is the DATC's: follow a sloppy order that has exactly one legal reading, and never
//! guess between two.

mod failure;
mod words;

use boardjudge_kernel::{Diagnostic, DiagnosticKind, Span};

pub(crate) use self::words::OrderWords;
use super::grammar::{Role, Verb};
use super::lexer::uncommented;
use super::listing;
use super::parser::{Candidate, Parser, Phrase};
use super::refusals::explain_refusal;
use super::remark::split_remark;
use crate::rules::check;
use crate::{
    Location, Order, PhaseKind, Position, Power, Province, Refusal, Unit, UnitKind, Variant,
};

impl Variant {
    /// The legal order that a power means by `text`, in its standard form.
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
    ///
    /// # Errors
    ///
    /// If the text has no legal reading, or more than one.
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
        if let Some(power) = power
            && let Some(Ok(order)) =
                variant.map().parse_order(text).map(|order| check(variant, position, power, order))
        {
            return Reading::legal(power, order);
        }
        let has_minus = text
            .trim_start()
            .strip_prefix(['-', '−'])
            .is_some_and(|rest| rest.starts_with(char::is_alphabetic));
        Reader { variant, position, power, text, lists_removals: lists_removals || has_minus }
            .read()
    }

    /// The reading of an order that is already typed.
    pub fn checked(
        variant: &Variant,
        position: &Position,
        power: Power,
        order: Order,
        span: Span,
    ) -> Reading {
        match check(variant, position, power, order) {
            Ok(order) => Reading::legal(power, order),
            Err(refusal) => Reading::refused(variant, position, Some(power), order, refusal, span),
        }
    }

    pub fn refused(
        variant: &Variant,
        position: &Position,
        power: Option<Power>,
        order: Order,
        refusal: Refusal,
        span: Span,
    ) -> Reading {
        Reading {
            power,
            order: Err(Reading::explain(variant, position, power, order, refusal, span)),
            subject: order.unit().map(Unit::province),
            refusal: Some(refusal),
        }
    }

    pub fn explain(
        variant: &Variant,
        position: &Position,
        power: Option<Power>,
        order: Order,
        refusal: Refusal,
        span: Span,
    ) -> Diagnostic {
        let (message, suggestion) = explain_refusal(variant, position, power, order, refusal);
        let fault = if refusal == Refusal::CoastMissing {
            DiagnosticKind::Ambiguous
        } else {
            DiagnosticKind::Illegal
        };
        Diagnostic::new(fault, span, message, suggestion)
    }

    fn legal(power: Power, order: Order) -> Reading {
        Reading {
            power: Some(power),
            order: Ok(order),
            subject: order.unit().map(Unit::province),
            refusal: None,
        }
    }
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
            return self.choose(&whole, self.attempts(&whole, &sentences), &[]);
        }
        if whole.tokens().len() < 2 {
            return self.unreadable(&whole);
        }
        if let Some((order, remark)) = split_remark(self.variant, text) {
            // A remark that is itself an order must agree with the one before it.
            let [order, remark] = [order, remark].map(|text| Parser::new(self.variant, text));
            return self.choose(
                &order,
                self.attempts(&order, &order.sentences()),
                &self.attempts(&remark, &remark.sentences()),
            );
        }
        self.unknown_place(&whole).unwrap_or_else(|| self.unreadable(&whole))
    }

    fn choose(&self, parser: &Parser, attempts: Vec<Attempt>, remarks: &[Attempt]) -> Reading {
        let mut legal = best_legal(&attempts);
        if !legal.is_empty() {
            legal.extend(best_legal(remarks));
            legal.sort();
            legal.dedup();
        }
        match legal[..] {
            [(power, order)] => Reading::legal(power, order),
            [] => match attempts
                .iter()
                .min_by_key(|attempt| (self.misses_its_unit(attempt), attempt.allowances))
            {
                Some(attempt) => self.illegal(parser, attempt),
                None => self.unreadable(parser),
            },
            [(power, first), ..] => {
                let orders = listing(
                    legal.iter().map(|&(_, order)| self.variant.map().write_order(order)),
                    "or",
                );
                let suggestion = format!("write {orders}");
                let message = format!("it has {} legal readings", legal.len());
                let subject = first.unit().map(Unit::province);
                let subject = subject.filter(|&at| {
                    legal.iter().all(|(_, order)| order.unit().map(Unit::province) == Some(at))
                });
                let power = self.power.or(subject.and(Some(power)));
                Reading {
                    power,
                    ..self.failure(
                        DiagnosticKind::Ambiguous,
                        self.all_of(parser),
                        message,
                        suggestion,
                        subject,
                    )
                }
            }
        }
    }

    fn misses_its_unit(&self, attempt: &Attempt) -> bool {
        matches!(attempt.verdict, Err(Refusal::NoUnit | Refusal::ForeignUnit))
    }

    fn attempts(&self, parser: &Parser<'a>, sentences: &[Phrase<'a>]) -> Vec<Attempt<'a>> {
        let mut attempts = Vec::new();
        for &phrase in sentences {
            let places = |roles: &[Role]| {
                let found: Vec<_> = roles
                    .iter()
                    .flat_map(|&role| parser.candidates(phrase.mention(role)))
                    .map(Some)
                    .collect();
                if found.is_empty() { vec![None] } else { found }
            };
            let (objects, destinations) =
                (places(&[Role::Object]), places(&[Role::Destination, Role::Alternative]));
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
        let [subject, object, destination] = places;
        let found = |place: Option<Candidate>, role| {
            let province = place?.location.province();
            let is_retreat =
                role == Role::Subject && self.position.phase().kind() == PhaseKind::Retreat;
            self.position
                .dislodged_from(province)
                .filter(|_| is_retreat)
                .or(self.position.occupant(province))
        };
        let is_miscalled = |place, role| {
            phrase
                .mention(role)
                .kind
                .zip(found(place, role))
                .is_some_and(|(kind, (_, unit))| kind != unit.kind())
        };
        let named = [(subject, Role::Subject), (object, Role::Object)];
        // `A Tyr` is never the fleet in the Tyrrhenian Sea.
        if named.iter().any(|&(place, role)| {
            place.is_some_and(|place| place.shadowed) && is_miscalled(place, role)
        }) {
            return;
        }
        let allowances = (
            named.iter().filter(|&&(place, role)| is_miscalled(place, role)).count(),
            places.iter().flatten().filter(|place| !place.exact).count(),
        );

        let unit = |place: Option<Candidate>, role| {
            let as_written = || {
                Some(Unit::new(
                    phrase.mention(role).kind.unwrap_or(UnitKind::Army),
                    place?.location,
                ))
            };
            found(place, role).map(|(_, unit)| unit).or_else(as_written)
        };
        let nation = phrase.mention(Role::Subject).nation;
        let owner = found(subject, Role::Subject).map(|(owner, _)| owner);
        let power = self
            .power
            .or(nation)
            .or(owner)
            .or_else(|| self.position.owner(subject?.location.province()));
        let parts = Parts {
            unit: unit(subject, Role::Subject),
            other: unit(object, Role::Object),
            to: destination.map(|place| place.location),
            site: subject.map(|place| place.location),
        };
        for order in self.orders(phrase, parts) {
            let verdict = power
                .ok_or(Refusal::NoUnit)
                .and_then(|power| check(self.variant, self.position, power, order));
            attempts.push(Attempt { phrase, power, order, verdict, allowances });
        }
    }

    fn orders(&self, phrase: Phrase, parts: Parts) -> Vec<Order> {
        let is_winter = self.position.phase().kind() == PhaseKind::Adjustment;
        let builds = |site: Location| {
            let stated =
                phrase.mention(Role::Subject).kind.or(site.is_coast().then_some(UnitKind::Fleet));
            let fleets =
                self.variant.map().possible_units(site.province()).filter(|unit| unit.is_fleet());
            let units = match stated {
                Some(kind) => vec![Unit::new(kind, site)],
                None => fleets.chain([Unit::new(UnitKind::Army, site)]).collect(),
            };
            units.into_iter().map(|unit| Order::Build { unit }).collect()
        };
        match (phrase.verb, parts.unit, parts.other, parts.to) {
            (Verb::Waive, ..) => vec![Order::Waive],
            (Verb::Hold, Some(unit), ..) => vec![Order::Hold { unit }],
            // A fleet that is given a route is asked to make two moves.
            (Verb::Move, Some(unit), ..) if unit.is_fleet() && phrase.has_route => Vec::new(),
            (Verb::Move, Some(unit), _, Some(to)) => {
                vec![Order::Move { unit, to, via_convoy: phrase.by_convoy }]
            }
            (Verb::SupportHold, Some(unit), Some(supported), _) => {
                vec![Order::SupportHold { unit, supported }]
            }
            (Verb::SupportMove, Some(unit), Some(supported), Some(to)) => {
                vec![Order::SupportMove { unit, supported, to }]
            }
            (Verb::Convoy, Some(unit), Some(army), Some(to)) => {
                vec![Order::Convoy { unit, from: army.province(), to: to.province() }]
            }
            (Verb::Retreat, Some(unit), _, Some(to)) => vec![Order::Retreat { unit, to }],
            (Verb::Disband, Some(unit), ..) => vec![Order::Disband { unit }],
            (Verb::Unsaid, Some(unit), ..) if self.lists_removals => vec![Order::Disband { unit }],
            (Verb::Build, ..) => parts.site.map_or_else(Vec::new, builds),
            (Verb::Unsaid, ..) if is_winter => parts.site.map_or_else(Vec::new, builds),
            _ => Vec::new(),
        }
    }
}

/// The units and places of one reading.
#[derive(Clone, Copy)]
struct Parts {
    unit: Option<Unit>,
    other: Option<Unit>,
    to: Option<Location>,
    /// The subject's place as it was written, for a build.
    site: Option<Location>,
}

/// The distinct legal orders among those that need the fewest allowances.
fn best_legal(attempts: &[Attempt]) -> Vec<(Power, Order)> {
    let legal = attempts
        .iter()
        .filter_map(|attempt| Some((attempt.allowances, attempt.power?, attempt.verdict.ok()?)));
    let fewest = legal.clone().map(|(allowances, ..)| allowances).min();
    legal
        .filter(|&(allowances, ..)| Some(allowances) == fewest)
        .map(|(_, power, order)| (power, order))
        .collect()
}
