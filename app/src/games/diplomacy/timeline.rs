//! A frame for each judged phase of Diplomacy, and one for the present.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use boardjudge_diplomacy::{
    Atlas, Chain, PhaseKind, Position, Power, Province, Record, Report, Rulebook, Ruling, Variant,
};
use boardjudge_kernel::Input;
use boardjudge_kernel::picture::Draw;
use boardjudge_kernel::record::View;
use boardjudge_kernel::text::{counted, excerpt, listing, sentence};

use super::maps;
use crate::session::orders::limit_orders;
use crate::session::seat_scores;
use crate::session::timeline::{
    Frame, Heading, JudgedOrder, Outline, Parts, Place, Timeline, TimelineOptions,
};

pub(super) struct Phases {
    game: View<Variant>,
    atlas: Arc<Atlas>,
    /// For each frame, its step.
    steps: Vec<usize>,
}

impl Phases {
    pub fn new(game: View<Variant>, options: &TimelineOptions) -> Result<Phases> {
        let mut steps = Vec::new();
        for step in 0..game.len() {
            let Some(orders) = game.orders_at(step) else { continue };
            if options.is_posted {
                limit_orders(orders.values().flatten().map(|line| &*line.text))?;
            }
            steps.push(step);
        }
        steps.push(game.len());
        Ok(Phases { atlas: maps::atlas(game.rules(), options.map)?, steps, game })
    }
}

impl Timeline for Phases {
    fn frame_count(&self) -> usize {
        self.steps.len()
    }

    fn least_batch(&self) -> usize {
        4
    }

    fn outline(&self) -> Outline {
        let game = &self.game;
        let variant = game.rules();
        let mut outline = Outline::new(variant, |power| variant.power_name(power).to_owned());
        outline.places = places(&self.atlas);
        match game.seen_by() {
            // What was seen of the orders does not lead to the positions, so no analysis can follow them.
            Some(seats) => {
                outline.measure = "centres in sight";
                outline.is_all_hidden = seats.is_empty();
            }
            None => outline.can_be_analysed = true,
        }
        for &step in &self.steps {
            let position = game.state_at(step);
            let name = variant.phase_name(position.phase());
            outline.headings.push(Heading { name, step, scores: seat_scores(variant, position) });
        }
        outline
    }

    fn frame(&self, index: usize, parts: &mut Parts) -> Result<Frame> {
        let game = &self.game;
        let step = self.steps[index];
        let first = index.checked_sub(1).map_or(0, |before| self.steps[before] + 1);
        let is_edit = |&step: &usize| {
            game.step(step).is_some_and(|it| matches!(it.input(), Input::Edit { .. }))
        };
        let (edits, other_acts): (Vec<_>, Vec<_>) = (first..step).partition(is_edit);
        let mut frame = Frame {
            status: status(game, step, index == 0, &other_acts),
            edits: edits.into_iter().map(|step| sentence(&game.describe(step))).collect(),
            ..Frame::default()
        };
        let picture = if let Some(report) = Report::of(game, step) {
            let chains = report.chains();
            for ruling in report.rulings() {
                frame.orders.push(judged_order(game.rules(), ruling, &chains));
            }
            self.atlas.report(&report)
        } else {
            Variant::depict(&self.atlas, game, step..step + 1, game.rules().players())
        };
        frame.picture = parts.keep_picture(&picture);
        Ok(frame)
    }
}

/// What the game master did in the steps `acts`, and how things stand in this one.
fn status(game: &Record, step: usize, is_first: bool, acts: &[usize]) -> String {
    let mut news = Vec::new();
    let rulebook = game.rules().rulebook();
    if is_first && rulebook.name() != Rulebook::default().name() {
        news.push(format!("the game is judged by the {rulebook} rules"));
    }
    if is_first {
        news.extend(line_up(game));
    }
    news.extend(acts.iter().map(|&step| game.describe(step)));
    news.extend(adjustments(game.rules(), game.state_at(step)));
    let missed = game.absent_at(step) - game.resigned_at(step);
    if !missed.is_empty() {
        let names = missed.iter().map(|power| game.rules().power_name(power));
        news.push(format!("the phase was missed by {}", listing(names, "and")));
    }
    if let Some(difference) = game.overruling(step) {
        news.push(format!("the record has another result, which stands: {difference}"));
    }
    let mut sentences: Vec<_> = news.iter().map(|item| sentence(item)).collect();
    sentences.extend(game.rules().fog_notice(game.state_at(step)));
    sentences.join(" ")
}

/// In winter: what each power may build or must remove, as far as its forces are known.
fn adjustments(variant: &Variant, position: &Position) -> Option<String> {
    let mut clauses = Vec::new();
    for power in position.viewers().unwrap_or(variant.players()).iter() {
        let due = adjustments_due(variant, position, power);
        clauses.extend(due.map(|due| format!("{} {due}", variant.power_name(power))));
    }
    (!clauses.is_empty()).then(|| listing(clauses, "and"))
}

/// Such as `has 2 builds` or `owes 1 removal`; `None` outside the winter, or if it has neither.
pub(super) fn adjustments_due(
    variant: &Variant,
    position: &Position,
    power: Power,
) -> Option<String> {
    if position.phase().kind() != PhaseKind::Adjustment {
        return None;
    }
    match variant.adjustments_due(position, power) {
        0 => None,
        builds @ 1.. => Some(format!("has {}", counted(builds.unsigned_abs(), "build"))),
        removals => Some(format!("owes {}", counted(removals.unsigned_abs(), "removal"))),
    }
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

fn judged_order(
    variant: &Variant,
    ruling: &Ruling,
    chains: &BTreeMap<Province, Chain>,
) -> JudgedOrder {
    let map = variant.map();
    let as_given = || format!("{:?}", excerpt(ruling.text.as_deref().unwrap_or_default()));
    let mut judged = JudgedOrder {
        text: ruling.order.clone().unwrap_or_else(as_given),
        outcome: ruling.outcome.iter().map(ToString::to_string).collect(),
        seat: variant.power(&ruling.power).and_then(|power| seat_of(variant, power)),
        explanation: ruling.reason.clone(),
        causes: Vec::new(),
    };
    let unit = ruling.order.as_ref().and_then(|order| map.parse_order(order)?.unit());
    if let Some(Chain { text, causes, .. }) = unit.and_then(|unit| chains.get(&unit.province())) {
        judged.explanation = text.trim_end().to_owned();
        judged.causes = causes.iter().map(|&at| map.code(at).to_owned()).collect();
    }
    judged
}

fn places(atlas: &Atlas) -> BTreeMap<String, Place> {
    let map = atlas.variant().map();
    let mut places = BTreeMap::new();
    for province in map.provinces() {
        let place = Place {
            name: map.name(province).to_owned(),
            shape: atlas.shape_id(province.into()),
            coasts: BTreeMap::new(),
            centre: map.is_centre(province),
            units: map.possible_units(province).map(|unit| map.write_unit(unit)).collect(),
        };
        places.insert(map.code(province).to_owned(), place);
    }
    for coast in map.locations().filter(|at| at.is_coast()) {
        let place = places.get_mut(map.code(coast.province())).expect("every province is there");
        place.coasts.insert(map.location_code(coast), atlas.shape_id(coast));
    }
    places
}
