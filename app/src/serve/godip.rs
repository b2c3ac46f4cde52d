//! godip's variants, by their exact names, and its list of them.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use boardjudge_diplomacy::Variant;
use boardjudge_diplomacy::formats::GodipService;
use boardjudge_kernel::text::{excerpt, sentence};
use serde::Deserialize;
use serde_json::{Value, json};

use super::reply::Refusal;
use crate::catalogue::Catalogue;
use crate::variant_command::diplomacy::headline;
use crate::variants::AnyVariant;

/// What godip's list says of a variant, and no rule needs.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Listing {
    created_by: Option<String>,
    version: String,
    map_version: String,
    /// In godip's sequence.
    nations: Vec<String>,
    /// These two are listed only where they differ from the variant's.
    names: BTreeMap<String, String>,
    colours: BTreeMap<String, String>,
    /// A province is shown as a nation's, with some priority, while these centres have these owners.
    dominance: BTreeMap<String, (String, u8, BTreeMap<String, String>)>,
}

pub(super) struct Godip {
    entries: BTreeMap<String, (Variant, GodipService, Listing)>,
    list: OnceLock<String>,
}

impl Godip {
    pub fn new(catalogue: &Catalogue) -> Godip {
        let listings: BTreeMap<String, Listing> =
            serde_json::from_str(include_str!("godip.json")).expect("the list is sound");
        let built_in = listings.into_iter().map(|(name, listing)| {
            let variant = Variant::built_in(&name).expect("godip's variants are built in");
            (name, variant, listing)
        });
        let own = catalogue.own().iter().filter_map(|variant| match variant {
            AnyVariant::Diplomacy(variant) => {
                Some((variant.name().to_owned(), variant.clone(), Listing::default()))
            }
            AnyVariant::Monopoly(_) => None,
        });
        let entry = |(name, variant, listing): (_, Variant, _)| {
            (name, (variant.clone(), GodipService::new(&variant), listing))
        };
        Godip { entries: own.chain(built_in).map(entry).collect(), list: OnceLock::new() }
    }

    pub fn desk(&self, name: &str) -> Result<&GodipService, Refusal> {
        let desk = self.entries.get(name).map(|(_, desk, _)| desk);
        desk.ok_or_else(|| Refusal::not_found(format!("Variant {:?} not found", excerpt(name))))
    }

    pub fn list(&self) -> &str {
        self.list.get_or_init(|| {
            let entry = |(name, (variant, desk, listing)): (&String, &(_, _, _))| {
                (name.clone(), describe(name, variant, desk, listing))
            };
            Value::from_iter(self.entries.iter().map(entry)).to_string()
        })
    }
}

fn describe(name: &str, variant: &Variant, desk: &GodipService, listing: &Listing) -> Value {
    let players = || variant.players().iter();
    let mut nations = Vec::from_iter(players().map(|power| variant.power_name(power)));
    nations.sort_by_key(|&nation| listing.nations.iter().position(|known| known == nation));
    let colours = players()
        .filter_map(|power| Some((variant.power_name(power), variant.power_colour(power)?)));
    let colours =
        colours.chain(listing.colours.iter().map(|(nation, colour)| (&**nation, &**colour)));
    let mut names = desk.long_names();
    names.extend(listing.names.iter().map(|(id, name)| (&**id, name.clone())));
    let dominance = listing.dominance.iter().map(|(province, (nation, priority, centres))| {
        (province, json!({ "Priority": priority, "Nation": nation, "Dependencies": centres }))
    });
    let or_null = |object: Value| Some(object).filter(|object| *object != json!({}));
    let victory = format!("{} supply centres win", variant.centres_to_win());
    json!({
        "Name": name,
        "Nations": nations,
        "PhaseTypes": ["Movement", "Retreat", "Adjustment"],
        "Seasons": desk.seasons(),
        "UnitTypes": desk.unit_types(),
        "SVGVersion": listing.map_version,
        "CreatedBy": listing.created_by.as_deref().or(variant.designer()).unwrap_or_default(),
        "Version": listing.version,
        "Description": sentence(&headline(variant)),
        "Rules": Vec::from_iter([&*victory].into_iter().chain(variant.restrictions()).map(sentence)).join(" "),
        "ProvinceLongNames": names,
        "NationColors": or_null(colours.collect()),
        "ExtraDominanceRules": or_null(dominance.collect()),
    })
}
