//! Taking the units from the orders, for a puzzle that states no position.

use boardjudge_kernel::Span;

use super::layout::{Item, Layout, Section};
use super::position::owner;
use crate::text::grammar::{Role, Verb};
use crate::text::lexer::uncommented;
use crate::text::listing;
use crate::text::parser::{Parser, Phrase};
use crate::text::remark::split_remark;
use crate::{Map, PhaseKind, PositionBuilder, SetupError, Unit, Variant};

/// Places the unit of each order, and then each unit that is only supported or convoyed, if its
/// nation is named. Text that is no order places nothing, and is refused later like any other.
pub(super) fn place_units(
    variant: &Variant,
    board: &mut PositionBuilder,
    layout: &Layout,
    note: &mut impl FnMut(Span, Result<(), SetupError>),
) {
    for role in [Role::Subject, Role::Object] {
        for item in layout.items(Section::Orders) {
            note(item.span, place_unit(variant, board, item, role));
        }
    }
}

fn place_unit(
    variant: &Variant,
    board: &mut PositionBuilder,
    item: &Item,
    role: Role,
) -> Result<(), SetupError> {
    let map = variant.map();
    let text = uncommented(item.text);
    let mut parser = Parser::new(variant, text);
    let mut sentences = parser.sentences_or_fragments();
    if let Some((order, _)) = sentences.is_empty().then(|| split_remark(variant, text)).flatten() {
        parser = Parser::new(variant, order);
        sentences = parser.sentences();
    }
    if sentences.is_empty() {
        sentences.extend(parser.sentence_with_unknown_place());
    }
    sentences.retain(|phrase| !matches!(phrase.verb, Verb::Build | Verb::Waive));

    let mut units: Vec<_> =
        sentences.iter().flat_map(|&phrase| fitting_units(map, &parser, phrase, role)).collect();
    let best = units.iter().map(|&(misfit, _)| misfit).min();
    units.retain(|&(misfit, _)| Some(misfit) == best);
    units.sort();
    units.dedup();

    let is_retreat = role == Role::Subject && board.so_far().phase().kind() == PhaseKind::Retreat;
    let present = |unit: Unit| match is_retreat {
        true => board.so_far().dislodged_from(unit.province()),
        false => board.so_far().occupant(unit.province()),
    };
    let nation = sentences.iter().find_map(|phrase| phrase.mention(role).nation);
    let power = match role {
        _ if units.is_empty() => return Ok(()),
        Role::Subject if item.author.is_some() || nation.is_none() => {
            match (owner(variant, item)?, nation) {
                (power, Some(nation)) if nation != power => {
                    let cause = format!(
                        "this unit is called {}, but stands under {}",
                        variant.power_adjective(nation),
                        variant.power_name(power)
                    );
                    return Err(SetupError::new(cause, "put it under its own power's name"));
                }
                (power, _) => power,
            }
        }
        _ => match nation.filter(|_| {
            role == Role::Subject || units.iter().all(|&(_, unit)| present(unit).is_none())
        }) {
            Some(nation) => nation,
            None => return Ok(()),
        },
    };
    match units[..] {
        // A second order for the same unit.
        _ if units
            .iter()
            .any(|&(_, unit)| present(unit).is_some_and(|(owner, _)| owner == power)) =>
        {
            Ok(())
        }
        [(_, unit)] if is_retreat => board.dislodged(power, unit).map(drop),
        [(_, unit)] => board.unit(power, unit).map(drop),
        _ => {
            let choices = listing(units.iter().map(|&(_, unit)| map.write_unit(unit)), "or");
            Err(SetupError::new("this order leaves its unit in doubt", format!("write {choices}")))
        }
    }
}

/// How badly a unit fits: it cannot stand there, cannot do what is said, or is not named in full.
type Misfit = (bool, bool, bool);

/// The units that a sentence could mean in one role.
fn fitting_units(map: &Map, parser: &Parser, phrase: Phrase, role: Role) -> Vec<(Misfit, Unit)> {
    let (verb, mention) = (phrase.verb, phrase.mention(role));
    let aim = if verb == Verb::SupportHold && role == Role::Subject {
        Role::Object
    } else {
        Role::Destination
    };
    let targets = parser.candidates(phrase.mention(aim));
    let can_act = |unit: Unit| match (verb, role) {
        (Verb::Convoy, Role::Subject) => map.seas().contains(unit.province()),
        (Verb::Convoy, _) => !unit.is_fleet(),
        _ if phrase.by_convoy && (verb, role) != (Verb::SupportMove, Role::Subject) => {
            !unit.is_fleet()
        }
        _ => targets.iter().any(|target| map.reach(unit, target.location.province()).any()),
    };
    // Only an army can make a move that no unit could make alone.
    let could_sail = |unit: Unit| {
        !unit.is_fleet()
            && matches!((verb, role), (Verb::Move, _) | (Verb::SupportMove, Role::Object))
    };

    let mut units = Vec::new();
    for place in parser.candidates(mention) {
        let is_as_written = |unit: &Unit| {
            let is_on_coast = !place.location.is_coast() || unit.location() == place.location;
            mention.kind.map_or(is_on_coast, |kind| {
                unit.kind() == kind && (is_on_coast || !unit.is_fleet())
            })
        };
        let possible: Vec<_> =
            map.possible_units(place.location.province()).filter(is_as_written).collect();
        let any_can_act = possible.iter().any(|&unit| can_act(unit));
        let fits = |unit| can_act(unit) || (!any_can_act && !place.shadowed && could_sail(unit));
        units.extend(possible.iter().map(|&unit| ((false, !fits(unit), !place.exact), unit)));
        if let Some(kind) = mention.kind.filter(|_| possible.is_empty()) {
            units.push(((true, true, !place.exact), Unit::new(kind, place.location)));
        }
    }
    units
}
