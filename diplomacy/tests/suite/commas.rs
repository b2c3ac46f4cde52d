//! Orders that stand only a comma or a space apart, which the grammar could take for one order.

use boardjudge_diplomacy::kernel::{Notation, Rules};
use boardjudge_diplomacy::{DiagnosticKind, Order, Position, Rng, Sheet, UnitKind, Variant};

use crate::boards::{choose, crowd};

const CONVOYS: &str = "Units: England: A Lon, F Nth, F Eng, F MAO";

fn position(variant: &Variant, sheet: &str) -> Position {
    Sheet::read(variant, sheet).unwrap().position().clone()
}

/// Each order of a text in standard notation, or else its own words after `refused:`.
fn read(variant: &Variant, position: &Position, text: &str) -> Vec<String> {
    let lines = variant.read_sheet(position, None, text).unwrap().now;
    let shown = lines.iter().map(|(_, line)| match line.order {
        Some(order) => variant.map().write_order(order),
        None => format!("refused: {}", line.text),
    });
    shown.collect()
}

#[test]
fn an_order_after_a_move_by_convoy_is_not_its_route() {
    let variant = Variant::classical();
    let position = position(&variant, CONVOYS);
    for text in [
        "A LON - BEL VIA, F NTH - NWG",
        "A LON - BEL VIA F NTH - NWG",
        "A Lon - Bel via convoy, F Nth - Nwg.",
        "A Lon - Bel via Eng, F Nth - Nwg",
        "A Lon - Bel via convoy and F Nth - Nwg",
        "A Lon - Bel via convoy\tF Nth - Nwg",
        "A Lon - Bel via convoy. F Nth - Nwg",
        "Army London to Belgium by convoy, Fleet North Sea -> Norwegian Sea",
        "lon-bel via convoy, nth-nwg",
    ] {
        assert_eq!(read(&variant, &position, text), ["A LON - BEL VIA", "F NTH - NWG"], "{text}");
    }
}

#[test]
fn a_route_may_have_commas() {
    let variant = Variant::classical();
    let position = position(&variant, CONVOYS);
    for text in [
        "A Lon - Por via Eng, MAO",
        "A Lon - Por via convoy, F Eng, F MAO",
        "A Lon - Por via convoy, F Eng and F MAO",
        "A Lon - Por via convoy, Eng - MAO",
        "Lon - Por via convoy, Nth - Eng - MAO",
    ] {
        assert_eq!(read(&variant, &position, text), ["A LON - POR VIA"], "{text}");
    }
}

#[test]
fn a_supported_province_is_not_the_nation_of_the_next_unit() {
    let variant = Variant::built_in("Habelya").unwrap();
    let position = position(&variant, "Units:\nKingdom of Saltz: A VER, A KIN, F NER");
    for text in
        ["A VER S A KIN, F NER - BRS", "A VER S A KIN F NER - BRS", "a ver s a kin, f ner-brs"]
    {
        assert_eq!(read(&variant, &position, text), ["A VER S A KIN", "F NER - BRS"], "{text}");
    }
}

#[test]
fn two_orders_are_refused_where_one_is_asked_for() {
    let variant = Variant::classical();
    let position = position(&variant, CONVOYS);
    let england = variant.power("England").unwrap();
    for text in ["A LON - BEL VIA, F NTH - NWG", "A LON - BEL VIA; F NTH - NWG"] {
        let fault = variant.read_order(&position, england, text).unwrap_err();
        assert_eq!(fault.kind, DiagnosticKind::Unreadable);
        assert_eq!(fault.message, "\"F NTH - NWG\" is a second order");
    }
}

#[test]
fn legal_orders_with_commas_between_them_read_as_those_orders() {
    // A move or a hold comes after each kind of order that could swallow it.
    let kinds: [fn(&Order) -> bool; 6] = [
        |order| matches!(order, Order::Move { via_convoy: true, .. }),
        |order| matches!(order, Order::Move { unit, .. } if unit.kind() == UnitKind::Fleet),
        |order| matches!(order, Order::SupportHold { .. }),
        |order| matches!(order, Order::Move { .. } | Order::Hold { .. }),
        |_| true,
        |_| true,
    ];
    let mut rng = Rng::seeded(1);
    for variant in Variant::built_ins() {
        let position = crowd(&variant, 10, &mut rng);
        let mut generator = variant.order_generator();
        let mut legal = Vec::new();
        for power in variant.players().iter().take(4) {
            legal.extend(variant.list_orders(&position, power, &mut generator));
        }
        let mut orders = Vec::new();
        for is_of_kind in kinds {
            let fitting: Vec<_> = legal.iter().copied().filter(is_of_kind).collect();
            orders.extend(choose(&fitting, &mut rng).map(|order| variant.map().write_order(order)));
        }
        let text = orders.join(", ");
        // A comment takes it off the shortcut for plain lists, and "please" out of standard notation.
        for text in
            [text.clone(), format!("{text} # all"), orders.join(" please, "), orders.join(" ")]
        {
            assert_eq!(read(&variant, &position, &text), orders, "{}: {text}", variant.name());
        }
    }
}
