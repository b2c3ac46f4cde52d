//! A variant's balance as tables for people.

use boardjudge_kernel::sort::{sort_by, sort_by_key};
use boardjudge_kernel::text::{excerpt, percentage};

use crate::session::wire::{CentreShares, TallyName, TournamentResult};
use crate::terminal;

/// The owners have a column each if those columns are together no wider than this.
const WIDEST_COLUMNS: usize = 66;
/// Otherwise a centre's row names so many owners, and adds up the rest.
const MOST_NAMED: usize = 3;

/// `owners` are the names of all who have a share in the centres, in seat order.
pub(super) fn text(result: &TournamentResult, system: &str, owners: &[&str]) -> String {
    let mut text = format!("\nSurvival, and points by {system}\n{}", seats_table(result));
    if result.cut_off > 0 {
        text += "A game that is cut off is scored as a draw among the survivors.\n";
    }
    if !result.centres.is_empty() {
        text += "\nWho owns each centre at the end, in percent of the games\n";
        text += &centres_table(&result.centres, owners);
    }
    text
}

fn seats_table(result: &TournamentResult) -> String {
    let header = ["seat", "survives", "95% interval", "mean points", "95% margin"];
    let mut rows = vec![header.map(String::from).to_vec()];
    for tally in &result.seats {
        let TallyName::Seat(name) = &tally.name else { continue };
        let Some(balance) = &tally.balance else { continue };
        let [low, high] = balance.survival_interval.map(|share| 100.0 * share);
        rows.push(vec![
            excerpt(name).to_string(),
            format!("{:.1}%", 100.0 * balance.survival_rate),
            format!("{low:.1} to {high:.1}%"),
            format!("{:.1}", balance.mean_points),
            balance.points_margin.map_or("-".into(), |margin| format!("±{margin:.1}")),
        ]);
    }
    terminal::table(rows)
}

/// The centres are grouped by who begins with them, and those that begin unowned come last.
fn centres_table(centres: &[CentreShares], owners: &[&str]) -> String {
    let mut centres: Vec<_> = centres.iter().collect();
    sort_by_key(&mut centres, |centre| {
        let first_owner = centre.first_owner.as_deref();
        let place = owners.iter().position(|&owner| Some(owner) == first_owner);
        (place.is_none(), place, first_owner.is_none(), first_owner, centre.centre.as_str())
    });
    let width: usize = owners.iter().map(|name| name.chars().count().max(3) + 2).sum();
    let has_columns = width <= WIDEST_COLUMNS;

    let mut header = ["centre", "at first", "nobody"].map(String::from).to_vec();
    if has_columns {
        header.extend(owners.iter().map(|name| excerpt(name).to_string()));
    } else {
        header.push("owners".into());
    }
    let mut rows = vec![header];
    for centre in centres {
        let row = rows.push_mut(vec![
            excerpt(&centre.centre).to_string(),
            excerpt(centre.first_owner.as_deref().unwrap_or("-")).to_string(),
            cell(centre.unowned),
        ]);
        let shares = owners.iter().filter_map(|&name| Some((name, *centre.owners.get(name)?)));
        if has_columns {
            row.extend(shares.map(|(_, share)| cell(share)));
        } else {
            row.push(usual_owners(shares.filter(|&(_, share)| share > 0.0).collect()));
        }
    }
    terminal::table_with_text_in(if has_columns { &[0, 1] } else { &[0, 1, 3] }, rows)
}

fn cell(share: f64) -> String {
    if share > 0.0 { percentage(share).to_string() } else { "-".into() }
}

/// Such as `FRANCE 60, ITALY 25, SPAIN 10, 2 others 5`.
fn usual_owners(mut shares: Vec<(&str, f64)>) -> String {
    sort_by(&mut shares, |(_, one), (_, other)| other.total_cmp(one));
    // One more is named rather than called "1 other".
    let named = if shares.len() > MOST_NAMED + 1 { MOST_NAMED } else { shares.len() };
    let (named, others) = shares.split_at(named);
    let mut parts: Vec<_> =
        named.iter().map(|&(name, share)| format!("{} {}", &*excerpt(name), cell(share))).collect();
    if !others.is_empty() {
        let share = others.iter().map(|(_, share)| share).sum();
        parts.push(format!("{} others {}", others.len(), cell(share)));
    }
    if parts.is_empty() { "-".into() } else { parts.join(", ") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_owners_come_first_and_the_rest_are_added_up() {
        let shares = vec![("A", 0.02), ("B", 0.25), ("C", 0.6), ("D", 0.03), ("E", 0.1)];
        assert_eq!(usual_owners(shares[..4].to_vec()), "C 60, B 25, D 3, A 2");
        assert_eq!(usual_owners(shares), "C 60, B 25, E 10, 2 others 5");
    }

    #[test]
    fn only_never_and_always_are_shown_as_such() {
        assert_eq!([0.0, 0.001, 0.666, 0.999, 1.0].map(cell), ["-", "1", "67", "99", "100"]);
    }
}
