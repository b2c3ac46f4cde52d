//! A frame for each judged phase of Diplomacy, and one for the present.

use anyhow::Result;
use boardjudge_diplomacy::{Atlas, Power, Province, Record, Report, Rulebook, Ruling, Variant};
use boardjudge_kernel::picture::Draw;
use boardjudge_kernel::record::View;
use boardjudge_kernel::text::{excerpt, sentence};
use serde_json::{Value, json};

use super::Studio;
use super::film::{Entry, Film, Frame, scores};
use crate::games::limit_orders;

impl Studio<'_> {
    /// The frames from the step `since` on.
    pub(super) fn diplomacy(&self, game: &View<Variant>, since: usize) -> Result<Film> {
        let (variant, atlas) = (game.rules(), self.catalogue.atlas(game.rules()));
        let mut film = Film::new(variant, |power| variant.power_name(power).to_owned());
        film.places = places(&atlas);
        for step in (since..=game.len())
            .filter(|&step| step == game.len() || game.orders_at(step).is_some())
        {
            if self.is_posted {
                limit_orders(
                    game.orders_at(step)
                        .into_iter()
                        .flatten()
                        .flat_map(|(_, orders)| orders)
                        .map(|it| &*it.typed),
                )?;
            }
            let (position, report) = (game.state_at(step), Report::of(game, step));
            let picture = match &report {
                Some(report) => atlas.report(report),
                None => Variant::depict(&atlas, game, step..step + 1, variant.players()),
            };
            let entries = report.iter().flat_map(|report| {
                report.rulings().iter().map(move |ruling| entry(report, ruling))
            });
            let frame = Frame {
                name: position.phase().to_string(),
                step,
                picture: film.keep_picture(&picture),
                scores: scores(variant, position),
                status: status(game, step),
                entries: entries.collect(),
                panels: Vec::new(),
            };
            film.frames.push(frame);
        }
        Ok(film)
    }
}

/// What the game master did before this step, and how things stand.
fn status(game: &Record, step: usize) -> String {
    let first =
        (0..step).rfind(|&step| game.orders_at(step).is_some()).map_or(0, |judged| judged + 1);
    let mut news = Vec::from_iter((first..step).map(|step| game.describe(step)));
    if first == 0 && game.rules().rulebook().name() != Rulebook::default().name() {
        news.insert(0, format!("the game is judged by the {} rules", game.rules().rulebook()));
    }
    if let Some(difference) = game.overruling(step) {
        news.push(format!("the record has another result, which stands: {difference}"));
    }
    news.extend(
        game.describe_end()
            .filter(|_| step == game.len())
            .map(|verdict| format!("the game is over: {verdict}")),
    );
    Vec::from_iter(news.iter().map(|it| sentence(it))).join(" ")
}

pub(super) fn seat_of(variant: &Variant, power: Power) -> Option<usize> {
    variant.players().iter().position(|player| player == power)
}

fn entry(report: &Report, ruling: &Ruling) -> Entry {
    let (variant, map) = (report.variant(), report.variant().map());
    let unit = ruling
        .order
        .as_ref()
        .and_then(|order| map.parse_order(order)?.unit())
        .map(|unit| unit.province());
    let typed = || format!("{:?}", excerpt(ruling.text.as_deref().unwrap_or_default()));
    let chain = |unit| {
        report.explain(Some(unit)).split_once("\n\n").map(|(_, chain)| chain.trim_end().to_owned())
    };
    Entry {
        text: ruling.order.clone().unwrap_or_else(typed),
        tags: ruling.outcome.iter().map(ToString::to_string).collect(),
        seats: variant
            .power(&ruling.power)
            .and_then(|power| seat_of(variant, power))
            .into_iter()
            .collect(),
        explanation: unit.and_then(chain).or(Some(ruling.reason.clone())),
        causes: unit
            .into_iter()
            .flat_map(|unit| report.causes(unit))
            .map(|it| map.code(it).to_owned())
            .collect(),
    }
}

fn places(atlas: &Atlas) -> Value {
    let map = atlas.variant().map();
    let place = |province: Province| {
        let units = Value::from_iter(map.possible_units(province).map(|unit| map.write_unit(unit)));
        let (shape, is_centre) = (atlas.shape_id(province.into()), map.is_centre(province));
        (
            map.code(province),
            json!({ "name": map.name(province), "shape": shape, "centre": is_centre, "units": units }),
        )
    };
    map.provinces().map(place).collect()
}
