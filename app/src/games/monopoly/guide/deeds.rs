//! Properties in words: in short for a prompt, and in full for the command `deed`.

use boardjudge_kernel::text::{counted, listing, sentence};
use boardjudge_monopoly::{Edition, Money, Square, SquareKind, Squares};

use super::At;

pub(super) fn names(edition: &Edition, squares: Squares) -> String {
    listing(squares.iter().map(|square| edition.square_name(square)), "and")
}

pub(super) fn group_name(edition: &Edition, square: Square) -> &str {
    edition.groups().find(|(_, group)| group.contains(square)).map_or("", |(name, _)| name)
}

/// A property that is for sale: its group, its rent, and who holds the rest of the group.
pub(super) fn in_short(at: &At, square: Square) -> String {
    let group = at.rules.group(square);
    let mut text =
        format!("  {}\n{}", in_one_line(at, square), rest_of_group(at, group, square.into()));
    let rest = group - square;
    if let Some(owner) = rest.first().and_then(|other| at.state.owner(other))
        && at.state.deeds(owner).is_superset(rest)
    {
        let name = at.rules.player_name(owner);
        let whose = if owner == at.seat { "your".to_owned() } else { format!("{name}'s") };
        text += &format!("  It would complete {whose} group.\n");
    }
    text
}

/// Such as `Baltic Avenue (brown, $60): rent $4, and up to $450 with a hotel.`
pub(super) fn in_one_line(at: &At, square: Square) -> String {
    let edition = at.rules;
    let rents = rents(edition, square);
    let mut rent = rents.first().map(|(_, rent)| rent.clone()).unwrap_or_default();
    if let [_, .., (case, most)] = &rents[..] {
        rent += &format!(", up to {most} {case}");
    }
    let mortgaged = if at.state.mortgaged().contains(square) { ", mortgaged" } else { "" };
    format!(
        "{} ({}, {}{mortgaged}): rent {rent}.",
        edition.square_name(square),
        group_name(edition, square),
        edition.write_money(edition.price(square))
    )
}

/// A line on who holds a group's properties, other than those that are `left_out`.
pub(super) fn rest_of_group(at: &At, group: Squares, left_out: Squares) -> String {
    let rest = group - left_out;
    let Some(first) = rest.first() else { return String::new() };
    let held = |square| format!("{} ({})", at.rules.square_name(square), holder(at, square));
    let rest: Vec<_> = rest.iter().map(held).collect();
    format!("  The rest of {}: {}.\n", group_name(at.rules, first), rest.join(", "))
}

fn holder(at: &At, square: Square) -> String {
    match at.state.owner(square) {
        None => "unsold".to_owned(),
        Some(owner) if owner == at.seat => "yours".to_owned(),
        Some(owner) => format!("{}'s", at.rules.player_name(owner)),
    }
}

/// Whose a property is, and what it costs to land there.
pub(super) fn standing(at: &At, square: Square) -> String {
    let edition = at.rules;
    let holder = holder(at, square);
    let level = at.state.levels().get(square);
    let rent = rent_phrase(edition, square, edition.rent(at.state, square, 1));
    if at.state.owner(square).is_none() {
        format!("{holder}, at {}", edition.write_money(edition.price(square)))
    } else if at.state.mortgaged().contains(square) {
        let cost = edition.write_money(edition.lifting_cost(at.state, square.into()));
        format!("{holder}, mortgaged and so free of rent; lifting that costs {cost}")
    } else if level == 0 {
        format!("{holder}, and the rent is {rent}")
    } else if level == edition.hotel_level() {
        format!("{holder}, with a hotel, and the rent is {rent}")
    } else {
        format!("{holder}, with {}, and the rent is {rent}", counted(level.into(), "house"))
    }
}

/// Each case, such as `with 2 houses`, and its rent.
fn rents(edition: &Edition, square: Square) -> Vec<(String, String)> {
    let figures = edition.rents(square);
    let mut rents = Vec::new();
    if edition.kind(square) != SquareKind::Street {
        let whole = edition.group(square).len();
        for (&rent, count) in figures.iter().zip(1..=whole) {
            rents.push((format!("with {count} of {whole}"), rent));
        }
    } else if let [bare, built @ .., hotel] = figures {
        rents.push(("by itself".to_owned(), *bare));
        rents.push(("with the whole group".to_owned(), *bare * 2));
        for (&rent, count) in built.iter().zip(1..edition.hotel_level()) {
            rents.push((format!("with {}", counted(count.into(), "house")), rent));
        }
        rents.push(("with a hotel".to_owned(), *hotel));
    }
    rents.into_iter().map(|(case, rent)| (case, rent_phrase(edition, square, rent))).collect()
}

fn rent_phrase(edition: &Edition, square: Square, figure: Money) -> String {
    if edition.kind(square) == SquareKind::Utility {
        format!("{figure} times the throw")
    } else {
        edition.write_money(figure)
    }
}

/// The command `deed`.
pub(super) fn look_up(at: &At, subject: &str) -> String {
    if subject.is_empty() {
        return own_deeds(at);
    }
    match at.rules.read_properties(at.state, at.seat, subject) {
        Ok(squares) if squares.is_empty() => "Name a property or a group.".to_owned(),
        Ok(squares) => squares.iter().map(|square| in_full(at, square, squares)).collect(),
        Err(fault) => sentence(&format!("{}; {}", fault.message, fault.suggestion)),
    }
}

fn in_full(at: &At, square: Square, shown: Squares) -> String {
    let edition = at.rules;
    let money = |sum| edition.write_money(sum);
    let price = edition.price(square);
    let mut text = format!(
        "{} ({}) is {}.\n  Price {}, mortgage {}",
        edition.square_name(square),
        group_name(edition, square),
        standing(at, square),
        money(price),
        money(price.half())
    );
    if edition.kind(square) == SquareKind::Street {
        text += &format!(", each building {}", money(edition.house_cost(square)));
    }
    text += ".\n";
    for (case, rent) in rents(edition, square) {
        text += &format!("  Rent {case:<21}{rent:>6}\n");
    }
    text + &rest_of_group(at, edition.group(square), shown)
}

fn own_deeds(at: &At) -> String {
    let edition = at.rules;
    let own = at.state.deeds(at.seat);
    if own.is_empty() {
        return "You have no deed yet. `deed` and a name shows any other.".to_owned();
    }
    let mut text = String::new();
    for (name, group) in edition.groups().filter(|(_, group)| group.intersects(own)) {
        text += &format!("{name}, {} of {}\n", (group & own).len(), group.len());
        for square in (group & own).iter() {
            let money = |sum| edition.write_money(sum);
            let figures = if at.state.mortgaged().contains(square) {
                format!("lifting costs {}", money(edition.lifting_cost(at.state, square.into())))
            } else {
                let rent = rent_phrase(edition, square, edition.rent(at.state, square, 1));
                format!("rent {rent}, mortgages for {}", money(edition.price(square).half()))
            };
            text += &format!("  {}: {figures}\n", edition.describe_deed(at.state, square));
        }
    }
    text
}
