//! A frame for each judged phase of Diplomacy, and one for the present.

use std::collections::BTreeMap;

use anyhow::Result;
use boardjudge_diplomacy::{Atlas, Power, Record, Report, Rulebook, Ruling, Variant};
use boardjudge_kernel::picture::Draw;
use boardjudge_kernel::record::View;
use boardjudge_kernel::text::{excerpt, listing, sentence};

use super::maps;
use crate::session::orders::limit_orders;
use crate::session::timeline::{Entry, Frame, Place, Timeline, TimelineOptions};
use crate::session::{HOW_TO_SEE, seat_scores};

pub(super) fn timeline(game: &View<Variant>, options: &TimelineOptions) -> Result<Timeline> {
    let variant = game.rules();
    let atlas = maps::atlas(variant, options.map)?;
    let mut timeline = Timeline::new(variant, |power| variant.power_name(power).to_owned());
    timeline.places = places(&atlas);
    if game.seen_by().is_some() {
        timeline.measure = "centres in sight";
    }
    // What was seen of the orders does not lead to the positions, so no analysis can follow them.
    let can_be_analysed = options.is_served && game.seen_by().is_none();
    timeline.file = can_be_analysed.then(|| game.fork(game.len()).to_json());
    for step in options.since..=game.len() {
        match game.orders_at(step) {
            Some(orders) if options.is_posted => {
                limit_orders(orders.values().flatten().map(|line| &*line.text))?;
            }
            None if step < game.len() => continue,
            _ => {}
        }
        let position = game.state_at(step);
        let mut entries = Vec::new();
        let picture = if let Some(report) = Report::of(game, step) {
            entries.extend(report.rulings().iter().map(|ruling| entry(&report, ruling)));
            atlas.report(&report)
        } else {
            Variant::depict(&atlas, game, step..step + 1, variant.players())
        };
        let frame = Frame {
            name: variant.phase_name(position.phase()),
            step,
            picture: timeline.keep_picture(&picture),
            scores: seat_scores(variant, position),
            status: status(game, step),
            entries,
            panels: Vec::new(),
        };
        timeline.frames.push(frame);
    }
    Ok(timeline)
}

/// What the game master did before this step, and how things stand.
fn status(game: &Record, step: usize) -> String {
    let first =
        (0..step).rfind(|&step| game.orders_at(step).is_some()).map_or(0, |judged| judged + 1);
    let mut news = Vec::new();
    let rulebook = game.rules().rulebook();
    if first == 0 && rulebook.name() != Rulebook::default().name() {
        news.push(format!("the game is judged by the {rulebook} rules"));
    }
    if first == 0 {
        news.extend(line_up(game));
    }
    news.extend((first..step).map(|step| game.describe(step)));
    let missed = game.absent_at(step) - game.resigned_at(step);
    if !missed.is_empty() {
        let names = missed.iter().map(|power| game.rules().power_name(power));
        news.push(format!("the phase was missed by {}", listing(names, "and")));
    }
    if let Some(difference) = game.overruling(step) {
        news.push(format!("the record has another result, which stands: {difference}"));
    }
    if let Some(verdict) = game.describe_end().filter(|_| step == game.len()) {
        news.push(format!("the game is over: {verdict}"));
    }
    let mut sentences: Vec<_> = news.iter().map(|item| sentence(item)).collect();
    sentences.extend(game.rules().fog_notice(game.state_at(step)));
    if game.seen_by().is_some_and(|seats| seats.is_empty()) {
        sentences.push(HOW_TO_SEE.to_owned());
    }
    sentences.join(" ")
}

/// Who began the game as which power, if any player has a name.
fn line_up(game: &Record) -> Option<String> {
    let variant = game.rules();
    let mut clauses = Vec::new();
    for power in variant.players().iter() {
        if let Some(name) = game.player_name_at(power, 0) {
            clauses.push(format!("{} is played by {name}", variant.power_name(power)));
        }
    }
    (!clauses.is_empty()).then(|| listing(clauses, "and"))
}

/// A power's place in the timeline's `seats`.
fn seat_of(variant: &Variant, power: Power) -> Option<usize> {
    variant.players().iter().position(|player| player == power)
}

fn entry(report: &Report, ruling: &Ruling) -> Entry {
    let variant = report.variant();
    let map = variant.map();
    let as_given = || format!("{:?}", excerpt(ruling.text.as_deref().unwrap_or_default()));
    let mut entry = Entry {
        text: ruling.order.clone().unwrap_or_else(as_given),
        tags: ruling.outcome.iter().map(ToString::to_string).collect(),
        seats: variant
            .power(&ruling.power)
            .and_then(|power| seat_of(variant, power))
            .into_iter()
            .collect(),
        explanation: Some(ruling.reason.clone()),
        causes: Vec::new(),
    };
    if let Some(unit) = ruling.order.as_ref().and_then(|order| map.parse_order(order)?.unit()) {
        if let Some((_title, chain)) = report.explain(Some(unit.province())).split_once("\n\n") {
            entry.explanation = Some(chain.trim_end().to_owned());
        }
        entry.causes =
            report.causes(unit.province()).into_iter().map(|at| map.code(at).to_owned()).collect();
    }
    entry
}

fn places(atlas: &Atlas) -> BTreeMap<String, Place> {
    let map = atlas.variant().map();
    let mut places = BTreeMap::new();
    for province in map.provinces() {
        let place = Place {
            name: map.name(province).to_owned(),
            shape: atlas.shape_id(province.into()),
            centre: map.is_centre(province),
            units: map.possible_units(province).map(|unit| map.write_unit(unit)).collect(),
        };
        places.insert(map.code(province).to_owned(), place);
    }
    places
}
