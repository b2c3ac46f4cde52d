//! Which phase a text is for, and which phase each of its orders is for.

use boardjudge_kernel::Span;

use super::SheetError;
use crate::text::document::{Document, Heading, Item, Title};
use crate::{Phase, PhaseKind, Season, Variant};

/// The phase that an item's title and heading make it for. Without a title it is dated `present`.
pub(super) fn of_item(variant: &Variant, item: &Item, present: Phase) -> Phase {
    let titled = item.title.map_or(present, |(phase, _)| phase);
    item.heading.map_or(titled, |heading| under_heading(variant, titled, heading))
}

pub(super) fn under_heading(variant: &Variant, titled: Phase, heading: Heading) -> Phase {
    match (heading, titled.kind()) {
        (Heading::Retreats, PhaseKind::Movement) => variant.phase_after(titled),
        (Heading::Retreats | Heading::Removals, PhaseKind::Retreat) => titled,
        (Heading::Retreats, PhaseKind::Adjustment) => {
            Phase::dated(titled.year(), Season::Fall, Some(PhaseKind::Retreat)).unwrap_or(titled)
        }
        (Heading::Adjustments | Heading::Removals, _) => coming_winter(variant, titled),
    }
}

fn coming_winter(variant: &Variant, mut phase: Phase) -> Phase {
    while phase.kind() != PhaseKind::Adjustment {
        phase = variant.phase_after(phase);
    }
    phase
}

/// Whether orders for a phase may be sent ahead: it is the present moves' retreats, or the coming winter.
pub(super) fn is_coming(variant: &Variant, phase: Phase, present: Phase) -> bool {
    let is_under = |heading| phase == under_heading(variant, present, heading);
    phase > present && (is_under(Heading::Retreats) || is_under(Heading::Adjustments))
}

/// The phases that a text's titles name, or else those that its subject and sentences name.
fn named(document: &Document, mentions: bool) -> impl Iterator<Item = (Phase, Span)> {
    let titles = document.titles.iter().filter(move |title| title.is_mention == mentions);
    titles.filter_map(|Title { phase, span, .. }| Some((*phase.as_ref().ok()?, *span)))
}

/// The phase of a sheet that stands by itself, and where it is named.
pub(super) fn of_sheet(
    variant: &Variant,
    document: &Document,
) -> Result<(Phase, Span), SheetError> {
    let first_order = document.orders().next();
    let last_line = document.orders().last().map(|item| item.span.line);
    // Below its orders, a text may tell which phase comes next.
    let heads_something = |span: Span| last_line.is_none_or(|last| span.line <= last);
    let titles = named(document, false);
    let stands_between_orders = |span: Span| {
        first_order.is_some_and(|item| item.span.line < span.line) && heads_something(span)
    };
    let first = named(document, false).next().filter(|&(_, span)| !stands_between_orders(span));
    let start = (variant.start().phase(), Span::whole(""));
    let (first, first_span) = first.or_else(|| named(document, true).next()).unwrap_or(start);
    for (phase, span) in titles {
        if phase != first && heads_something(span) && !is_coming(variant, phase, first) {
            let [first, phase] = [first, phase].map(|it| variant.phase_name(it));
            let message = format!("the sheet is for {first}, and then for {phase}");
            return Err(SheetError::at(span, message, "a sheet holds one phase"));
        }
    }
    Ok((first, first_span))
}

/// Refuses a text for a game if it is meant for another phase than the game's.
pub(super) fn check(
    variant: &Variant,
    document: &Document,
    present: Phase,
) -> Result<(), SheetError> {
    let wrong_phase = |(phase, span): (Phase, Span)| {
        let [phase, present] = [phase, present].map(|it| variant.phase_name(it));
        let message = format!("these orders are for {phase}, but the game is in {present}");
        Err(SheetError::at(span, message, "correct the phase, or leave it out"))
    };
    let is_welcome = |phase| phase == present || is_coming(variant, phase, present);
    let Some(first) = named(document, false).next() else {
        // The retreats and adjustments are often dated with the moves before them.
        let date = |phase: Phase| (phase.year(), phase.season().min(Season::Fall));
        let agrees = named(document, true).any(|(phase, _)| date(phase) == date(present));
        return named(document, true).next().filter(|_| !agrees).map_or(Ok(()), wrong_phase);
    };
    let is_titled_welcome =
        |item: &Item| item.title.is_some() && is_welcome(of_item(variant, item, present));
    let goes_on_to_later = first.0 > present
        && document.orders().any(|item| item.title.is_none())
        && document.orders().any(|item| item.title.is_some());
    if named(document, false).any(|(phase, _)| phase == present)
        || goes_on_to_later
        || document.orders().any(is_titled_welcome)
    {
        Ok(())
    } else {
        wrong_phase(first)
    }
}
