//! Taking the units from the orders, for a puzzle that states no position.

use boardjudge_kernel::sort::sort_by;
use boardjudge_kernel::text::listing;

use super::position::owner;
use crate::text::document::{Byline, Item};
use crate::text::grammar::{Role, SUBJECT, Verb};
use crate::text::lexer::uncommented;
use crate::text::parser::{Parser, Phrase};
use crate::text::remark::split_remark;
use crate::{Location, Map, PhaseKind, PositionBuilder, SetupError, Unit, UnitKind, Variant};

/// Places the unit that an order names in this role. A supported or convoyed unit is placed only if its
/// nation is named. An order that cannot be read places its unit if it says which kind that is.
pub(super) fn place_unit(
    variant: &Variant,
    board: &mut PositionBuilder,
    item: &Item,
    role: Role,
) -> Result<(), SetupError> {
    let map = variant.map();
    let text = uncommented(&item.text);
    let mut parser = Parser::new(variant, text);
    let mut sentences = parser.sentences_or_fragments();
    if sentences.is_empty()
        && let Some((order, _)) = split_remark(variant, text)
    {
        parser = Parser::new(variant, order);
        sentences = parser.sentences();
    }
    if sentences.is_empty() {
        sentences.extend(parser.sentence_with_unknown_place());
    }
    if sentences.is_empty() && role == Role::Subject {
        let start = parser.read_start(SUBJECT).map(|(phrase, _)| phrase);
        sentences.extend(start.filter(|phrase| phrase.mention(role).kind.is_some()));
    }
    sentences.retain(|phrase| !matches!(phrase.verb, Verb::Build | Verb::Waive));

    let mut ranked = Vec::new();
    for &phrase in &sentences {
        ranked.append(&mut fitting_units(map, &parser, phrase, role));
    }
    sort_by(&mut ranked, Ord::cmp);
    let mut units = Vec::new();
    for &(misfit, unit) in &ranked {
        if misfit == ranked[0].0 && !units.contains(&unit) {
            units.push(unit);
        }
    }
    if units.is_empty() {
        return Ok(());
    }

    let position = board.partial_position();
    let is_retreat = role == Role::Subject && position.phase().kind() == PhaseKind::Retreat;
    let present = |unit: &Unit| {
        let at = unit.province();
        if is_retreat { position.dislodged_from(at) } else { position.occupant(at) }
    };
    let nation = sentences.iter().find_map(|phrase| phrase.mention(role).nation);
    let power = match (role, nation) {
        (Role::Subject, Some(nation)) if item.byline == Byline::Unnamed => nation,
        (Role::Subject, _) => owner(variant, item)?,
        (_, Some(nation)) if units.iter().all(|unit| present(unit).is_none()) => nation,
        _ => return Ok(()),
    };
    if let Some(nation) = nation
        && nation != power
    {
        let adjective = variant.power_adjective(nation);
        let name = variant.power_name(power);
        let cause = format!("this unit is called {adjective}, but stands under {name}");
        return Err(SetupError::new(cause, "put it under its own power's name"));
    }
    // This may be a second order for the same unit.
    if units.iter().any(|unit| present(unit).is_some_and(|(owner, _)| owner == power)) {
        return Ok(());
    }
    match units[..] {
        [unit] if is_retreat => board.dislodged(power, unit)?,
        [unit] => board.unit(power, unit)?,
        _ => {
            let choices = listing(units.iter().map(|&unit| map.write_unit(unit)), "or");
            let remedy = format!("write {choices}");
            return Err(SetupError::new("this order leaves its unit in doubt", remedy));
        }
    };
    Ok(())
}

/// How badly a unit fits: it cannot stand there, cannot do what is said, or is not named in full.
type Misfit = (bool, bool, bool);

/// The units that a sentence could mean in one role.
fn fitting_units(map: &Map, parser: &Parser, phrase: Phrase, role: Role) -> Vec<(Misfit, Unit)> {
    let verb = phrase.verb;
    let mention = phrase.mention(role);
    let supports_hold = (verb, role) == (Verb::SupportHold, Role::Subject);
    let aim = if supports_hold { Role::Object } else { Role::Destination };
    let targets = parser.candidates(phrase.mention(aim));
    let can_act = |unit: Unit| match (verb, role) {
        (Verb::Convoy, Role::Subject) => map.seas().contains(unit.province()),
        (Verb::Convoy, _) => !unit.is_fleet(),
        _ if phrase.by_convoy && (verb, role) != (Verb::SupportMove, Role::Subject) => {
            !unit.is_fleet()
        }
        _ => targets.iter().any(|target| map.reach(unit, target.province()).any()),
    };
    // Only an army can make a move that no unit could make alone.
    let could_sail = |unit: Unit| {
        !unit.is_fleet()
            && matches!((verb, role), (Verb::Move, _) | (Verb::SupportMove, Role::Object))
    };

    let mut units = Vec::new();
    for place in parser.candidates(mention) {
        let possible = units_as_written(map, place.location, mention.kind);
        let any_can_act = possible.iter().any(|&unit| can_act(unit));
        for &unit in &possible {
            let fits = can_act(unit) || (!any_can_act && !place.shadowed && could_sail(unit));
            units.push(((false, !fits, !place.exact), unit));
        }
        if possible.is_empty()
            && let Some(kind) = mention.kind
        {
            units.push(((true, true, !place.exact), Unit::new(kind, place.location)));
        }
    }
    units
}

/// The units that could stand in a place, of this kind if one is named. An army's coast is ignored.
pub(super) fn units_as_written(map: &Map, place: Location, kind: Option<UnitKind>) -> Vec<Unit> {
    let is_as_written = |unit: &Unit| {
        let fits_coast = !place.is_coast() || unit.location() == place;
        match kind {
            Some(kind) => unit.kind() == kind && (fits_coast || !unit.is_fleet()),
            None => fits_coast,
        }
    };
    map.possible_units(place.province()).filter(is_as_written).collect()
}
