//! One phase to be judged, and its result: the JSON of `boardjudge adjudicate --json`.

use boardjudge_kernel::AuthoredOrders;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use crate::report::{Author, ReadOrder};
use crate::{Entries, Phase, Position, Power, Report, Ruling, Setup, SetupError, Variant};

/// A position and its orders. An [`Answer`] with `orders` added is the next request.
///
/// ```
/// use boardjudge_diplomacy::{Request, Tag, Variant};
///
/// let request: Request = serde_json::from_str(r#"{"orders": {"FRANCE": ["par-bur"]}}"#)?;
/// let answer = request.judge(&Variant::classical())?.answer();
/// assert_eq!(answer.phase.code(), "F1901M");
/// assert_eq!(answer.results[0].order.as_deref(), Some("A PAR - BUR"));
/// assert_eq!(answer.results[0].outcome, [Tag::Succeeds]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline, with = "Fields"))]
#[serde(from = "Fields")]
#[non_exhaustive]
pub struct Request {
    /// The name of the variant, for the caller to look up.
    pub variant: Option<String>,
    /// The name of the rulebook, likewise.
    pub rules: Option<String>,
    /// The names of the only powers that play, likewise.
    pub powers: Option<Vec<String>>,
    /// The position.
    pub setup: Setup,
    /// The orders as text, by power.
    pub orders: Entries<Vec<String>>,
    /// The name of the power that is to be answered. Under fog of war, it is told only what it sees.
    pub seen_by: Option<String>,
}

// Serde cannot both flatten a setup and refuse unknown keys.
/// A position and its orders. What is left out is as at the variant's start. The other keys of an answer are
/// ignored, so that it can be sent back.
#[derive(Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "DiplomacyRequest"))]
#[serde(default, deny_unknown_fields, expecting = "a request, which is a JSON object")]
struct Fields {
    /// By default `classical`.
    variant: Option<String>,
    /// datc, 1971, 1982, 2000, 2023, dptg, godip, webdiplomacy, vdiplomacy or python-diplomacy.
    rules: Option<String>,
    /// The only powers that play. By default all do.
    powers: Option<Vec<String>>,
    phase: Option<Phase>,
    /// By power. A dislodged unit has a `*`.
    units: Option<Entries<Vec<String>>>,
    /// By power. It may be spelt `centres`.
    #[serde(alias = "centres")]
    centers: Option<Entries<Vec<String>>>,
    /// By power and unit.
    retreats: Option<Entries<Entries<Vec<String>>>>,
    /// By power: the provinces in which its unit was the last, in a variant whose rules ask.
    influence: Option<Entries<Vec<String>>>,
    /// By power, in a variant that settles homes in play.
    homes: Option<Entries<Vec<String>>>,
    /// By power, as people write them.
    orders: Option<Entries<Option<Vec<String>>>>,
    /// Under fog of war: the power whose view is wanted. By default the whole board is shown.
    seen_by: Option<String>,
    #[serde(rename = "visible")]
    #[cfg_attr(feature = "schema", schemars(with = "serde_json::Value"))]
    _visible: IgnoredAny,
    #[serde(rename = "winner")]
    #[cfg_attr(feature = "schema", schemars(with = "serde_json::Value"))]
    _winner: IgnoredAny,
    #[serde(rename = "draw")]
    #[cfg_attr(feature = "schema", schemars(with = "serde_json::Value"))]
    _draw: IgnoredAny,
    #[serde(rename = "results")]
    #[cfg_attr(feature = "schema", schemars(with = "serde_json::Value"))]
    _results: IgnoredAny,
    #[serde(rename = "trace")]
    #[cfg_attr(feature = "schema", schemars(with = "serde_json::Value"))]
    _trace: IgnoredAny,
    /// What `boardjudge show` adds to an answer.
    #[serde(rename = "status")]
    #[cfg_attr(feature = "schema", schemars(with = "serde_json::Value"))]
    _status: IgnoredAny,
}

impl From<Fields> for Request {
    fn from(fields: Fields) -> Request {
        let Fields { variant, rules, powers, phase, units, centers, influence, homes, .. } = fields;
        let retreats = fields.retreats.unwrap_or_default();
        let setup = Setup { phase, units, centers, retreats, influence, homes, visible: None };
        let orders = fields.orders.unwrap_or_default();
        let listed =
            orders.iter().map(|(power, texts)| (power.clone(), texts.clone().unwrap_or_default()));
        Request { variant, rules, powers, setup, orders: listed.collect(), seen_by: fields.seen_by }
    }
}

impl Request {
    /// Judges the requested phase in this variant, and goes on to the next that is not idle.
    ///
    /// Fails if the position is impossible. A bad order is no error: it has a ruling like any other.
    pub fn judge(&self, variant: &Variant) -> Result<Report, SetupError> {
        let position = variant.position(&self.setup)?;
        let given = self.read_orders(variant, &position);
        let report = Report::judge_read_orders(variant, position, given);
        Ok(match self.viewer(variant)? {
            Some(power) => report.seen_by(power),
            None => report,
        })
    }

    /// The power that [`seen_by`](Request::seen_by) names. Fails if the variant has no such power.
    pub fn viewer(&self, variant: &Variant) -> Result<Option<Power>, SetupError> {
        self.seen_by.as_deref().map(|name| variant.parse_power(name)).transpose()
    }

    /// The orders, read just as [`judge`](Request::judge) reads them, for a record to take.
    pub fn sheet(&self, variant: &Variant, position: &Position) -> AuthoredOrders<Variant> {
        self.read_orders(variant, position).iter().map(ReadOrder::to_submitted).collect()
    }

    fn read_orders(&self, variant: &Variant, position: &Position) -> Vec<ReadOrder> {
        let mut given = Vec::new();
        for (name, texts) in self.orders.iter() {
            let author = Author::named(variant, name);
            for text in texts {
                given.push(ReadOrder::read(variant, position, author, text, None));
            }
        }
        given
    }
}

/// The position after a phase, and the ruling on each order.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "DiplomacyAnswer"))]
#[non_exhaustive]
pub struct Answer {
    /// A name by which the variant can be asked for again.
    pub variant: String,
    /// The name of the rulebook.
    pub rules: String,
    /// The powers that play, if some of the variant's are left out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub powers: Option<Vec<String>>,
    /// The next phase with a unit to retreat, a build possible, a removal owed, or moves.
    pub phase: Phase,
    /// By power. A dislodged unit has a `*`.
    pub units: Entries<Vec<String>>,
    /// The owned supply centres, by power.
    pub centers: Entries<Vec<String>>,
    /// Where dislodged units may go, by power and unit.
    pub retreats: Entries<Entries<Vec<String>>>,
    /// The provinces in which each power's unit was the last, in a variant whose rules ask.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub influence: Option<Entries<Vec<String>>>,
    /// Each power's home centres, once they are settled in a variant that settles them in play.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub homes: Option<Entries<Vec<String>>>,
    /// In a power's view under fog of war: the provinces in sight. Anything may be in the others.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub visible: Option<Vec<String>>,
    /// The power that has won.
    pub winner: Option<String>,
    /// The powers that have won together, which only some variants allow.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub draw: Vec<String>,
    /// A ruling for each order in the sequence given, then one for each default.
    pub results: Vec<Ruling>,
    /// The reference resolver's reasoning, if that judged the phase.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub trace: Vec<String>,
}

impl Report {
    /// This report by name, ready for JSON.
    pub fn answer(&self) -> Answer {
        let position = Answer::of(self.variant(), self.after());
        Answer { results: self.rulings().to_vec(), trace: self.trace(), ..position }
    }
}

impl Answer {
    /// A position by name, with no results.
    pub fn of(variant: &Variant, after: &Position) -> Answer {
        let setup = variant.setup(after);
        let drawn = after.winners().iter().filter(|_| after.winner().is_none());
        Answer {
            variant: variant.name().to_lowercase(),
            rules: variant.rulebook().name().to_owned(),
            powers: variant.chosen_powers(),
            phase: after.phase(),
            units: setup.units.unwrap_or_default(),
            centers: setup.centers.unwrap_or_default(),
            retreats: setup.retreats,
            winner: after.winner().map(|power| variant.power_code(power)),
            influence: setup.influence,
            homes: setup.homes,
            visible: setup.visible,
            draw: drawn.map(|power| variant.power_code(power)).collect(),
            results: Vec::new(),
            trace: Vec::new(),
        }
    }
}
