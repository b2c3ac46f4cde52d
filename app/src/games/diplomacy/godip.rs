//! godip's routes, which take every path that is not ours.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use axum::http::StatusCode;
use axum::routing::any;
use boardjudge_diplomacy::formats::GodipService;
use boardjudge_diplomacy::{Record, Variant};
use boardjudge_kernel::sort::sort_by_key;
use boardjudge_kernel::text::{excerpt, sentence};
use serde::Deserialize;
use serde_json::{Value, json};

use super::description::headline;
use crate::http::{
    Cost, Endpoint, HttpRequest, Refusal, Reply, Routes, Site, Style, is_worker, no_methods,
};
use crate::session::Catalogue;

pub(super) fn routes(site: &Site) -> Routes {
    // The table loads many variants. The service makes it now, so that no request waits for it, and
    // a worker only when it is needed.
    let table = Arc::new(OnceLock::new());
    if !is_worker() {
        table.get_or_init(|| Table::new(&site.catalogue));
    }
    let endpoint = |cost, answer: fn(&Table, &HttpRequest) -> Result<String, Refusal>| {
        let table = table.clone();
        Endpoint::new(Style::PublicText, cost, move |request| {
            let table = table.get_or_init(|| Table::new(request.catalogue()));
            answer(table, request).map(Reply::json_text)
        })
    };
    let list = endpoint(Cost::Trivial, |table, _| Ok(table.list().to_owned()));
    let start = endpoint(Cost::Trivial, |table, request| table.start(request, false));
    let resolve = endpoint(Cost::TrivialIfSmall, |table, request| table.resolve(request, false));
    let start_with_options = endpoint(Cost::Short, |table, request| table.start(request, true));
    let resolve_with_options = endpoint(Cost::Short, |table, request| table.resolve(request, true));
    // axum would answer HEAD as it does GET, and godip does not.
    let no_head = Endpoint::status(Style::PrivateText, StatusCode::METHOD_NOT_ALLOWED);
    let methods = || no_methods().head(no_head.clone());
    Routes::new()
        .route("/", any(list))
        .route("/{variant}", methods().get(start).post(resolve))
        .route("/start-with-options/{variant}", methods().get(start_with_options))
        .route("/resolve-with-options/{variant}", methods().post(resolve_with_options))
        .fallback(Endpoint::new(Style::PrivateText, Cost::Trivial, unknown_path))
}

/// godip redirects a path with doubled slashes, and answers any other with 405.
fn unknown_path(request: &HttpRequest) -> Result<Reply, Refusal> {
    let path = request.uri.path();
    if !path.contains("//") {
        return Ok(Reply::empty(StatusCode::METHOD_NOT_ALLOWED));
    }
    let segments: Vec<&str> = path.split('/').filter(|segment| !segment.is_empty()).collect();
    // Browsers take a backslash for a slash, and two slashes begin another host's name.
    Reply::redirect(&format!("/{}", segments.join("/").replace('\\', "%5C")))
}

/// What godip's list says of a variant beyond its rules.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Listing {
    created_by: Option<String>,
    version: String,
    map_version: String,
    /// In the order in which godip lists them.
    nations: Vec<String>,
    /// Names and colours are listed only where they differ from the variant's.
    names: BTreeMap<String, String>,
    colours: BTreeMap<String, String>,
    /// A province is shown as a nation's, with some priority, while these centres have these owners.
    dominance: BTreeMap<String, (String, u8, BTreeMap<String, String>)>,
}

/// The variants that godip's routes serve, by their exact names.
struct Table {
    entries: BTreeMap<String, Entry>,
    /// The other built-in variants that have been asked for. They are not listed.
    unlisted: Mutex<BTreeMap<String, Arc<GodipService>>>,
    list: OnceLock<String>,
}

struct Entry {
    variant: Variant,
    service: Arc<GodipService>,
    listing: Listing,
}

impl Table {
    fn new(catalogue: &Catalogue) -> Table {
        let mut entries = BTreeMap::new();
        let mut add = |name, variant: Variant, listing| {
            let service = Arc::new(GodipService::new(&variant));
            entries.insert(name, Entry { variant, service, listing });
        };
        for variant in catalogue.own() {
            if let Some(variant) = variant.record::<Variant>().map(Record::rules)
                && inexpressible_rule(variant).is_none()
            {
                add(variant.name().to_owned(), variant.clone(), Listing::default());
            }
        }
        let listings: BTreeMap<String, Listing> =
            serde_json::from_str(include_str!("godip.json")).expect("godip.json is valid");
        for (name, listing) in listings {
            let variant = Variant::built_in(&name).expect("godip's variants are built in");
            add(name, variant, listing);
        }
        Table { entries, unlisted: Mutex::default(), list: OnceLock::new() }
    }

    fn service(&self, request: &HttpRequest) -> Result<Arc<GodipService>, Refusal> {
        let name = request.variant_name()?;
        if let Some(entry) = self.entries.get(name) {
            return Ok(entry.service.clone());
        }
        let not_found =
            |why: &str| Refusal::not_found(format!("Variant {:?} not found{why}", excerpt(name)));
        let is_exact = |variant: &Variant| {
            variant.name() == name || variant.aliases().iter().any(|alias| alias == name)
        };
        // The site's own variants have an entry, unless godip cannot express them.
        let own = request.catalogue().own().filter_map(|it| it.record::<Variant>());
        let own = own.map(Record::rules).find(|variant| variant.name() == name).cloned();
        let variant = own
            .or_else(|| Variant::built_in(name).filter(is_exact))
            .ok_or_else(|| not_found(""))?;
        if let Some(rule) = inexpressible_rule(&variant) {
            return Err(not_found(&format!(": godip's JSON has no room for {rule}; use /api/v1")));
        }
        let mut unlisted = self.unlisted.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = unlisted.entry(name.to_owned());
        Ok(entry.or_insert_with(|| Arc::new(GodipService::new(&variant))).clone())
    }

    fn start(&self, request: &HttpRequest, with_options: bool) -> Result<String, Refusal> {
        Ok(self.service(request)?.start(with_options))
    }

    fn resolve(&self, request: &HttpRequest, with_options: bool) -> Result<String, Refusal> {
        let service = self.service(request)?;
        service.resolve(request.text()?.as_bytes(), with_options).map_err(Refusal::malformed)
    }

    fn list(&self) -> &str {
        self.list.get_or_init(|| {
            let mut list = json!({});
            for (name, entry) in &self.entries {
                list[name] = describe(name, entry);
            }
            list.to_string()
        })
    }
}

/// A special rule of the variant's that needs an order, a view or a memory that godip's JSON lacks.
fn inexpressible_rule(variant: &Variant) -> Option<&'static str> {
    const BEYOND_GODIP: [&str; 4] = ["fog", "strength", "transform", "winter-rules"];
    let has_occupiers = variant.setup(variant.start()).influence.is_some();
    let rule = variant.features().find(|feature| BEYOND_GODIP.contains(feature));
    rule.or(has_occupiers.then_some("last occupiers"))
}

fn describe(name: &str, Entry { variant, service, listing }: &Entry) -> Value {
    let mut nations = Vec::new();
    // Each of these two stays null until something is put in it, as in godip's list.
    let mut colours = Value::Null;
    let mut dominance = Value::Null;
    for power in variant.players().iter() {
        let nation = variant.power_name(power);
        nations.push(nation);
        if let Some(colour) = variant.power_colour(power) {
            colours[nation] = colour.into();
        }
    }
    sort_by_key(&mut nations, |&nation| listing.nations.iter().position(|known| known == nation));
    for (nation, colour) in &listing.colours {
        colours[nation] = colour.as_str().into();
    }
    for (province, (nation, priority, centres)) in &listing.dominance {
        dominance[province] =
            json!({ "Priority": priority, "Nation": nation, "Dependencies": centres });
    }
    let mut names = service.long_names();
    names.extend(listing.names.iter().map(|(id, name)| (&**id, name.clone())));
    let mut rules = vec![sentence(&format!("{} supply centres win", variant.centres_to_win()))];
    for restriction in variant.restrictions() {
        rules.push(sentence(restriction));
    }
    json!({
        "Name": name,
        "Nations": nations,
        "PhaseTypes": ["Movement", "Retreat", "Adjustment"],
        "Seasons": service.seasons(),
        "UnitTypes": service.unit_types(),
        "SVGVersion": listing.map_version,
        "CreatedBy": listing.created_by.as_deref().or(variant.designer()).unwrap_or_default(),
        "Version": listing.version,
        "Description": sentence(&headline(variant)),
        "Rules": rules.join(" "),
        "ProvinceLongNames": names,
        "NationColors": colours,
        "ExtraDominanceRules": dominance,
    })
}
