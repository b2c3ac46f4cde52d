//! Judges one case in several ways, all of which must give the same result.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use boardjudge_diplomacy::{
    Answer, Game, Outcome, PhaseKind, Report, Request, Resolver, Rng, Ruling, Tag, Variant,
};
use serde_json::{Value, json};

use super::case::{Alternative, ByPower, Case, Step, WrittenOrder, setup};

const RESOLVERS: [Resolver; 2] = [Resolver::Iterative, Resolver::Reference];
const ALTERNATIVE_SHUFFLES: u64 = 8;

/// Judges a case with both resolvers and both wordings, under shuffled orders, as one game and as
/// separate JSON requests. Each way must give what the case expects, and all the same causes.
pub fn check(case: &Case, shuffles: u64) -> Result<()> {
    let mut first_causes = None;
    for seed in 0..shuffles {
        for resolver in RESOLVERS {
            for reloaded in [false, true] {
                let name =
                    || format!("{} ({resolver:?}, shuffle {seed}, reloaded: {reloaded})", case.id);
                let variant = Variant::classical().with_resolver(resolver);
                let reports = Trial { case, variant, seed, reloaded }.check().with_context(name)?;
                let causes: Vec<_> = reports.iter().map(causes).collect();
                let first = first_causes.get_or_insert_with(|| causes.clone());
                ensure!(*first == causes, "{}: the causes differ from the first run's", name());
            }
        }
    }
    Ok(())
}

/// Judges a case under each rulebook of an alternative. Only the boards are compared, not the tags.
pub fn check_alternative(case: &Case, alternative: &Alternative) -> Result<()> {
    let Alternative { rulebooks, rules, steps } = alternative;
    for rulebook in rulebooks {
        let file = format!(
            r#"(format: 1, name: "Other", extends: "Classical", rulebook: {rulebook:?}, rules: ({rules}))"#
        );
        check_boards(case, &file, steps)
            .with_context(|| format!("{} under {rulebook} ({rules})", case.id))?;
    }
    Ok(())
}

fn check_boards(case: &Case, variant_file: &str, expected: &[Step]) -> Result<()> {
    let variant = Variant::from_ron(variant_file)?;
    for resolver in RESOLVERS {
        for seed in 0..ALTERNATIVE_SHUFFLES {
            let variant = variant.clone().with_resolver(resolver);
            let reports = Trial { case, variant, seed, reloaded: false }.play()?;
            for (step, report) in expected.iter().zip(reports) {
                if let Some(report) = report {
                    compare_boards(step, &report.answer())?;
                }
            }
        }
    }
    Ok(())
}

/// The reports on a case as it is written, whether or not they are right.
pub fn reports(case: &Case, resolver: Resolver) -> Result<Vec<Report>> {
    let variant = Variant::classical().with_resolver(resolver);
    let reports = Trial { case, variant, seed: 0, reloaded: false }.play()?;
    Ok(reports.into_iter().flatten().collect())
}

fn causes(report: &Report) -> BTreeSet<String> {
    let followed = report.rulings().iter().filter(|ruling| ruling.order.is_some());
    followed
        .map(|ruling| format!("{:?}", (&ruling.order, &ruling.cause, &ruling.dislodged)))
        .collect()
}

/// One way of judging a case.
struct Trial<'a> {
    case: &'a Case,
    variant: Variant,
    /// Zero leaves the orders in their sequence. Odd seeds use the DATC's long wording.
    seed: u64,
    /// Whether each phase is a JSON request, made from the answer to the one before.
    reloaded: bool,
}

impl Trial<'_> {
    /// Plays the case, and compares each step with what it expects.
    fn check(&self) -> Result<Vec<Report>> {
        let mut reports: Vec<Report> = Vec::new();
        for (step, report) in self.case.steps.iter().zip(self.play()?) {
            if let Some(report) = report {
                compare(step, &self.shuffled(step), &report.answer()).context(step.phase.code())?;
                reports.push(report);
            } else {
                let answer = reports.last().context("the first phase was skipped")?.answer();
                same("units", units(&answer), facts(&step.units))?;
            }
        }
        Ok(reports)
    }

    /// The report on each step; `None` if its phase was skipped as idle.
    fn play(&self) -> Result<Vec<Option<Report>>> {
        let start = setup(self.case.steps[0].phase, &self.case.units, &self.case.centres);
        let mut game = Game::starting_from(&self.variant, self.variant.position(&start)?);
        let mut saved = serde_json::to_value(&start)?;
        // A game never stands in an idle phase, but a request can ask for one.
        let by_request = self.reloaded || game.phase() != self.case.steps[0].phase;
        let mut reports = Vec::new();
        for step in &self.case.steps {
            let orders = self.shuffled(step);
            reports.push(if by_request && saved["phase"] == step.phase.code() {
                Some(self.request(&mut saved, &orders)?)
            } else if !by_request && game.phase() == step.phase {
                let line =
                    |order: &WrittenOrder| format!("{}: {}\n", order.power, self.wording(order));
                Some(game.play(&orders.into_iter().map(line).collect::<String>())?)
            } else {
                None
            });
        }
        Ok(reports)
    }

    /// Sends the saved answer back with orders, and saves the new one.
    fn request(&self, saved: &mut Value, orders: &[&WrittenOrder]) -> Result<Report> {
        let mut request: Request = serde_json::from_str(&saved.to_string())?;
        request.orders = orders
            .iter()
            .map(|order| (order.power.clone(), vec![self.wording(order).to_owned()]))
            .collect();
        let report = request.judge(&self.variant)?;
        *saved = json!(report.answer());
        Ok(report)
    }

    fn wording<'o>(&self, order: &'o WrittenOrder) -> &'o str {
        match &order.text {
            Some(long) if self.seed % 2 == 1 => long,
            _ => &order.short,
        }
    }

    /// The step's orders in a random sequence. Among competing orders the earlier wins, so they keep
    /// their sequence: those for one unit, and in an adjustment phase those of one power.
    fn shuffled<'s>(&self, step: &'s Step) -> Vec<&'s WrittenOrder> {
        let is_adjustment = step.phase.kind() == PhaseKind::Adjustment;
        let group_of = |order: &'s WrittenOrder| {
            let province = if is_adjustment { None } else { order.short.split([' ', '/']).nth(1) };
            (&order.power, province)
        };
        let mut groups: Vec<_> = step.orders.iter().map(group_of).collect();
        if self.seed > 0 {
            Rng::seeded(self.seed).shuffle(&mut groups);
        }
        let mut left: Vec<_> = step.orders.iter().collect();
        let mut shuffled = Vec::new();
        for group in groups {
            let first = left.iter().position(|order| group_of(order) == group);
            shuffled
                .push(left.remove(first.expect("a group is listed once for each of its orders")));
        }
        shuffled
    }
}

/// Statements such as `FRANCE A PAR`, which are compared as sets.
type Facts = BTreeSet<String>;

fn compare_boards(step: &Step, answer: &Answer) -> Result<()> {
    same("units", units(answer), facts(&step.units))?;

    let retreat = |power: &String, unit: &String, places: &Vec<String>| {
        format!("{power} {unit} {:?}", places.iter().collect::<BTreeSet<_>>())
    };
    let mut ours = Facts::new();
    for (power, units) in answer.retreats.iter() {
        ours.extend(units.iter().map(|(unit, places)| retreat(power, unit, places)));
    }
    let mut expected = Facts::new();
    for (power, units) in &step.dislodged {
        expected.extend(units.iter().map(|(unit, places)| retreat(power, unit, places)));
    }
    same("retreats", ours, expected)?;

    let compare_units = |what: &str, expected: &ByPower, is_one: fn(&Ruling) -> bool| {
        let rulings = answer.results.iter().filter(|ruling| is_one(ruling));
        same(what, rulings.filter_map(ordered_unit).collect(), facts(expected))
    };
    compare_units("destroyed", &step.destroyed, |ruling| ruling.outcome.contains(&Tag::Destroyed))?;
    compare_units("built", &step.built, |ruling| ruling.cause == Some(Outcome::Built))?;
    compare_units("disbanded", &step.disbanded, |ruling| {
        matches!(ruling.cause, Some(Outcome::Disbanded | Outcome::Collided { .. }))
    })?;
    compare_units("removed", &step.removed, |ruling| {
        matches!(ruling.cause, Some(Outcome::Removed { .. }))
    })?;

    if let Some(centres) = &step.centres {
        let ours = facts(answer.centers.iter().map(|(power, centres)| (power, centres)));
        same("centres", ours, facts(centres))?;
    }
    let winner = &answer.winner;
    ensure!(*winner == step.winner, "the winner is {winner:?}, not {:?}", step.winner);
    Ok(())
}

/// Compares the boards, and each order's tags.
fn compare(step: &Step, orders: &[&WrittenOrder], answer: &Answer) -> Result<()> {
    compare_boards(step, answer)?;
    let given = answer.results.iter().filter(|ruling| ruling.text.is_some());
    ensure!(given.clone().count() == orders.len(), "not every order has one ruling");
    for (WrittenOrder { short, tags, .. }, Ruling { outcome, reason, .. }) in
        orders.iter().zip(given)
    {
        let is_right = tags.as_ref().is_none_or(|tags| tags == outcome);
        ensure!(is_right, "{short} is {outcome:?}, not {tags:?}: {reason}");
    }
    Ok(())
}

/// The power and unit of a ruling's order.
fn ordered_unit(ruling: &Ruling) -> Option<String> {
    let unit: Vec<_> = ruling.order.as_ref()?.split(' ').take(2).collect();
    Some(format!("{} {}", ruling.power, unit.join(" ")))
}

/// The units that are not dislodged.
fn units(answer: &Answer) -> Facts {
    let mut units = facts(answer.units.iter().map(|(power, units)| (power, units)));
    units.retain(|unit| !unit.contains('*'));
    units
}

fn facts<'a>(by_power: impl IntoIterator<Item = (&'a String, &'a Vec<String>)>) -> Facts {
    by_power
        .into_iter()
        .flat_map(|(power, items)| items.iter().map(move |item| format!("{power} {item}")))
        .collect()
}

fn same(what: &str, ours: Facts, expected: Facts) -> Result<()> {
    let extra = &ours - &expected;
    let missing = &expected - &ours;
    ensure!(ours == expected, "{what}: only ours {extra:?}, only expected {missing:?}");
    Ok(())
}
