//! Names for an analysis's other lines of play, from the orders in which they differ.

use boardjudge_diplomacy::Record;
use boardjudge_kernel::Notation;
use boardjudge_kernel::record::Step;
use boardjudge_kernel::text::sentence;

/// How many of the orders that differ are named.
const MOST_NAMED: usize = 3;

/// A name for each of the game's branches.
pub(super) fn other_lines(game: &Record) -> Vec<String> {
    let mut lines = Vec::new();
    for index in 0..game.branches().len() {
        lines.extend(game.branch(index));
    }
    let mut names = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let parting = first_difference(line, game);
        let mut clauses = Vec::from_iter(difference(line, game, parting));
        // Lines that leave this one together are told apart by where they leave each other.
        let others = lines.iter().enumerate().filter(|&(other, _)| other != index);
        let nearest = others.map(|(_, other)| (first_difference(line, other), other));
        if let Some((step, other)) = nearest.max_by_key(|&(step, _)| step)
            && step > parting
        {
            clauses.extend(difference(line, other, step));
        }
        if clauses.is_empty() {
            clauses.push("the same orders".to_owned());
        }
        let last = line.rules().phase_name(line.state().phase());
        names.push(format!("{} It goes as far as {last}.", sentence(&clauses.join("; then "))));
    }
    names
}

/// The first step in which two lines differ, or else the end of the shorter one.
fn first_difference(one: &Record, other: &Record) -> usize {
    let shared = one.len().min(other.len());
    let differs = |&step: &usize| {
        one.step(step).map(Step::input) != other.step(step).map(Step::input)
            && inputs(one, step) != inputs(other, step)
    };
    (0..shared).find(differs).unwrap_or(shared)
}

/// What a line has in a step that the other has not, or else what it lacks.
fn difference(line: &Record, other: &Record, step: usize) -> Option<String> {
    let own = inputs(line, step);
    let others = inputs(other, step);
    let text = match (only_in(&own, &others), only_in(&others, &own)) {
        (Some(added), _) => added,
        (None, Some(missing)) => format!("without {missing}"),
        (None, None) => return None,
    };
    Some(format!("{}: {text}", line.rules().phase_name(line.state_at(step).phase())))
}

/// A step's orders, judged or pending, or else what the game master did.
fn inputs(line: &Record, step: usize) -> Vec<String> {
    if line.step(step).is_some_and(|step| !step.is_play()) {
        return vec![line.describe(step)];
    }
    let variant = line.rules();
    let mut texts = Vec::new();
    for power in variant.players().iter() {
        let given = match line.orders_at(step) {
            Some(orders) => orders.get(&power).map(Vec::as_slice),
            None => line.pending(power),
        };
        for order in given.unwrap_or_default().iter().filter_map(|it| it.followed()) {
            texts.push(match order.unit() {
                Some(_) => variant.write_order(order),
                None => format!("{} waives", variant.power_name(power)),
            });
        }
    }
    texts.sort();
    texts
}

/// The first few of these that are not among those, in words.
fn only_in(these: &[String], those: &[String]) -> Option<String> {
    let mut own: Vec<_> = these.iter().map(String::as_str).collect();
    for text in those {
        if let Some(index) = own.iter().position(|it| it == text) {
            own.remove(index);
        }
    }
    match own.len() {
        0 => None,
        1..=MOST_NAMED => Some(own.join(", ")),
        count => Some(format!("{} and {} more", own[..MOST_NAMED].join(", "), count - MOST_NAMED)),
    }
}
