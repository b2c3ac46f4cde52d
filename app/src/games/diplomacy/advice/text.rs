//! Analyses, hints and reviews in words.

use boardjudge_diplomacy::{Position, Record, Variant};
use boardjudge_kernel::text::{counted, percentage};

use crate::session::wire;
use crate::terminal::table;

/// A plan that is longer is broken between its orders.
const LINE_WIDTH: usize = 100;

/// `is_share` says that the values are the built-in ones.
pub(super) fn analysis(
    variant: &Variant,
    position: &Position,
    analysis: &wire::Analysis,
    most_plans: usize,
    is_share: bool,
) -> String {
    let value_heading = if is_share { "Share" } else { "Value" };
    let mut rows = vec![["Power", "Centres", "Heading for", value_heading].map(Into::into).into()];
    for wire::Outlook { power, centres, heading_for, value, .. } in &analysis.powers {
        rows.push(vec![
            power_name(variant, power),
            centres.to_string(),
            format!("{heading_for:.1}"),
            if is_share { share(*value) } else { format!("{value:.3}") },
        ]);
    }
    let mut text = format!("{}\n\n{}", variant.phase_name(position.phase()), table(rows));
    if position.viewers().is_some() {
        text += "\nFog of war: these figures and plans rest on a guess at what is out of sight.\n";
    }
    for outlook in analysis.powers.iter().filter(|it| most_plans > 0 && !it.plans.is_empty()) {
        let name = power_name(variant, &outlook.power);
        text += &format!("\n{name}\n{}", plans(&outlook.plans, most_plans));
    }
    text
}

pub(super) fn hint(outlook: &wire::Outlook, most_plans: usize) -> String {
    format!(
        "You are heading for {:.1} centres, and a share of {}. `search` would play:\n{}",
        outlook.heading_for,
        share(outlook.value),
        plans(&outlook.plans, most_plans)
    )
}

/// The likeliest plans. The orders that they have in common are given once, after them.
fn plans(plans: &[wire::Plan], most: usize) -> String {
    let (shown, others) = plans.split_at(most.min(plans.len()));
    let is_common =
        |order: &String| shown.len() > 1 && shown.iter().all(|plan| plan.orders.contains(order));
    let label = |probability: f64| {
        // Rounding can leave a sole plan just short of certain.
        if plans.len() == 1 { "100%".to_owned() } else { format!("{}%", percentage(probability)) }
    };
    let mut text = String::new();
    for plan in shown {
        let own = plan.orders.iter().filter(|order| !is_common(order));
        text += &labelled_orders(&label(plan.probability), own.collect());
    }
    let first_orders = shown.first().into_iter().flat_map(|plan| &plan.orders);
    let common: Vec<_> = first_orders.filter(|order| is_common(order)).collect();
    if !common.is_empty() {
        text += &labelled_orders("in each", common);
    }
    if !others.is_empty() {
        let rest = label(others.iter().map(|plan| plan.probability).sum());
        text += &format!("{rest:>9}  ({})\n", counted(others.len(), "other plan"));
    }
    text
}

fn labelled_orders(label: &str, orders: Vec<&String>) -> String {
    if orders.is_empty() {
        return format!("{label:>9}  (no order)\n");
    }
    let mut text = String::new();
    let mut line = format!("{label:>9} ");
    for (index, order) in orders.iter().enumerate() {
        if index > 0 && line.chars().count() + order.chars().count() + 2 > LINE_WIDTH {
            text += &format!("{line}\n");
            line = " ".repeat(10);
        }
        line += &format!(" {order}{}", if index + 1 < orders.len() { ";" } else { "" });
    }
    format!("{text}{line}\n")
}

pub(super) fn review(game: &Record, review: &wire::Review) -> String {
    let variant = game.rules();
    if review.phases == 0 {
        return "No orders have been judged, so there is nothing to review.\n".to_owned();
    }
    let phases = counted(review.phases, "phase");
    let total: usize = review.powers.iter().map(|power| power.mistakes).sum();
    let mut text = match review.mistakes.len() {
        _ if total == 0 => format!("The search finds no clear mistake in {phases}.\n"),
        listed if listed == total || listed == 0 => {
            format!("The search finds {} in {phases}.\n", counted(total, "mistake"))
        }
        _ => format!("The search finds {total} mistakes in {phases}. These cost the most:\n"),
    };
    for (mistake, rank) in review.mistakes.iter().zip(1..) {
        text += &format!("\n{rank}. {}", self::mistake(game, mistake));
    }
    let headings = ["Power", "Decisions", "Mistakes", "Centres lost"];
    let mut rows = vec![headings.map(Into::into).into()];
    for power in &review.powers {
        rows.push(vec![
            power_name(variant, &power.power),
            power.decisions.to_string(),
            power.mistakes.to_string(),
            format!("{:.1}", power.centres_lost),
        ]);
    }
    format!("{text}\n{}", table(rows))
}

fn mistake(game: &Record, mistake: &wire::Mistake) -> String {
    let variant = game.rules();
    let mut text = format!(
        "{}, {}{}: costs {:.1} centres and {} of share\n",
        variant.phase_name(game.state_at(mistake.step - 1).phase()),
        power_name(variant, &mistake.power),
        if mistake.missed { ", which sent no orders" } else { "" },
        mistake.centres_lost,
        share(mistake.value_lost)
    );
    let or_none = |order: &Option<String>| order.clone().unwrap_or("(no order)".to_owned());
    let widths = mistake.changes.iter().map(|change| or_none(&change.played).chars().count());
    let width = widths.max().unwrap_or(0);
    for wire::ChangedOrder { played, better } in &mistake.changes {
        text += &format!("     {:width$}  →  {}\n", or_none(played), or_none(better));
    }
    text
}

fn share(value: f64) -> String {
    format!("{:.1}%", 100.0 * value)
}

fn power_name(variant: &Variant, code: &str) -> String {
    variant.power(code).map_or(code, |power| variant.power_name(power)).to_owned()
}
