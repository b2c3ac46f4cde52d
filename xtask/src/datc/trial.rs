//! One case, judged in every way that must not matter.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use boardjudge_diplomacy::{
    Answer, Game, Outcome, PhaseKind, Report, Request, Resolver, Rng, Ruling, Tag, Variant,
};
use serde_json::{Value, json};

use super::case::{Alternative, Case, Step, WrittenOrder, setup};

/// Judges a case with both resolvers and both wordings, under shuffled orders, as one game and as
/// JSON requests that know nothing of each other. Each way must give what the case expects, and
/// all the same causes.
pub fn check(case: &Case, shuffles: u64) -> Result<(), String> {
    let mut first_causes = None;
    for seed in 0..shuffles {
        for (resolver, reloaded) in [Resolver::Iterative, Resolver::Reference]
            .into_iter()
            .flat_map(|r| [(r, false), (r, true)])
        {
            let trial = Trial {
                case,
                variant: Variant::classical().with_resolver(resolver),
                seed,
                reloaded,
            };
            let run = trial.run().and_then(|reports| {
                let causes: Vec<_> = reports.iter().map(causes).collect();
                ensure!(
                    *first_causes.get_or_insert_with(|| causes.clone()) == causes,
                    "the causes differ from the first run's"
                );
                Ok(())
            });
            run.map_err(|error| {
                format!(
                    "{} ({resolver:?}, shuffle {seed}, reloaded: {reloaded}): {error:#}",
                    case.id
                )
            })?;
        }
    }
    Ok(())
}

/// Judges a case under one of its alternatives, which gives boards and no tags.
pub fn check_alternative(
    case: &Case,
    alternative: &Alternative,
    rulebook: &str,
) -> Result<(), String> {
    let check = || {
        let file = format!(
            "(format: 1, name: \"Other\", extends: \"Classical\", rulebook: {rulebook:?}, rules: ({}))",
            alternative.rules
        );
        let variant = Variant::from_ron(&file)?;
        for (resolver, seed) in [Resolver::Iterative, Resolver::Reference]
            .into_iter()
            .flat_map(|r| (0..8).map(move |seed| (r, seed)))
        {
            let mut expected = alternative.steps.iter();
            Trial { case, variant: variant.clone().with_resolver(resolver), seed, reloaded: false }
                .play(|_, _, report| {
                    expected
                        .next()
                        .zip(report)
                        .map_or(Ok(()), |(step, report)| compare_boards(step, &report.answer()))
                })?;
        }
        anyhow::Ok(())
    };
    check()
        .map_err(|error| format!("{} under {rulebook} ({}): {error:#}", case.id, alternative.rules))
}

/// The reports on a case as it is written, whether or not they are right.
pub fn reports(case: &Case, resolver: Resolver) -> Result<Vec<Report>> {
    let trial = Trial {
        case,
        variant: Variant::classical().with_resolver(resolver),
        seed: 0,
        reloaded: false,
    };
    let mut reports = Vec::new();
    trial.play(|_, _, report| {
        reports.extend(report.cloned());
        Ok(())
    })?;
    Ok(reports)
}

fn causes(report: &Report) -> BTreeSet<String> {
    let followed = report.rulings().iter().filter(|ruling| ruling.order.is_some());
    followed
        .map(|ruling| format!("{:?}", (&ruling.order, &ruling.cause, &ruling.dislodged)))
        .collect()
}

struct Trial<'a> {
    case: &'a Case,
    variant: Variant,
    /// Zero leaves the orders in their sequence. Odd seeds use the DATC's long wording.
    seed: u64,
    reloaded: bool,
}

impl Trial<'_> {
    fn run(&self) -> Result<Vec<Report>> {
        let mut reports: Vec<Report> = Vec::new();
        self.play(|step, orders, report| {
            let Some(report) = report else {
                let answer = reports.last().context("the first phase was skipped")?.answer();
                return same("units", units(&answer), pairs(&step.units));
            };
            reports.push(report.clone());
            compare(step, orders, &report.answer()).with_context(|| step.phase.code())
        })?;
        Ok(reports)
    }

    /// Plays each step. One whose phase has been passed over as idle has no report.
    fn play(
        &self,
        mut visit: impl FnMut(&Step, &[&WrittenOrder], Option<&Report>) -> Result<()>,
    ) -> Result<()> {
        let start = setup(self.case.steps[0].phase, &self.case.units, &self.case.centres);
        let mut game = Game::starting_from(&self.variant, self.variant.position(&start)?);
        let mut saved = serde_json::to_value(&start)?;
        for step in &self.case.steps {
            let orders = self.shuffled(step);
            let report = match self.reloaded {
                true if saved["phase"] != step.phase.code() => None,
                false if game.phase() != step.phase => None,
                true => Some(self.request(&mut saved, &orders)?),
                false => {
                    let lines = orders
                        .iter()
                        .map(|order| format!("{}: {}\n", order.power, self.wording(order)));
                    Some(game.play(&lines.collect::<String>())?)
                }
            };
            visit(step, &orders, report.as_ref())?;
        }
        Ok(())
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
        order.text.as_ref().filter(|_| self.seed % 2 == 1).unwrap_or(&order.short)
    }

    /// Earlier orders win, so those that compete keep their sequence: a unit's, and in the winter
    /// a power's.
    fn shuffled<'s>(&self, step: &'s Step) -> Vec<&'s WrittenOrder> {
        let rivalry = |order: &'s WrittenOrder| {
            let unit = order
                .short
                .split([' ', '/'])
                .nth(1)
                .filter(|_| step.phase.kind() != PhaseKind::Adjustment);
            (&order.power, unit)
        };
        let mut groups: Vec<_> = step.orders.iter().map(rivalry).collect();
        if self.seed > 0 {
            Rng::seeded(self.seed).shuffle(&mut groups);
        }
        let mut left: Vec<_> = step.orders.iter().collect();
        groups
            .into_iter()
            .filter_map(|group| {
                Some(left.remove(left.iter().position(|order| rivalry(order) == group)?))
            })
            .collect()
    }
}

type Facts = BTreeSet<String>;

fn compare_boards(step: &Step, answer: &Answer) -> Result<()> {
    same("units", units(answer), pairs(&step.units))?;
    let retreats = |power: &String, unit: &String, places: &Vec<String>| {
        format!("{power} {unit} {:?}", BTreeSet::from_iter(places))
    };
    let ours = answer
        .retreats
        .iter()
        .flat_map(|(power, units)| units.iter().map(|(unit, to)| retreats(power, unit, to)));
    let expected = step
        .dislodged
        .iter()
        .flat_map(|(power, units)| units.iter().map(|(unit, to)| retreats(power, unit, to)));
    same("retreats", ours.collect(), expected.collect())?;

    let units_that = |wanted: &dyn Fn(&Ruling) -> bool| -> Facts {
        let unit = |ruling: &Ruling| {
            Some(ruling.order.as_ref()?.split(' ').take(2).collect::<Vec<_>>().join(" "))
        };
        answer
            .results
            .iter()
            .filter(|ruling| wanted(ruling))
            .filter_map(|ruling| Some(format!("{} {}", ruling.power, unit(ruling)?)))
            .collect()
    };
    same(
        "destroyed",
        units_that(&|ruling| ruling.outcome.contains(&Tag::Destroyed)),
        pairs(&step.destroyed),
    )?;
    same("built", units_that(&|ruling| ruling.cause == Some(Outcome::Built)), pairs(&step.built))?;
    let is_disbanded = |ruling: &Ruling| {
        matches!(ruling.cause, Some(Outcome::Disbanded | Outcome::Collided { .. }))
    };
    same("disbanded", units_that(&is_disbanded), pairs(&step.disbanded))?;
    same(
        "removed",
        units_that(&|ruling| matches!(ruling.cause, Some(Outcome::Removed { .. }))),
        pairs(&step.removed),
    )?;
    if let Some(centres) = &step.centres {
        same(
            "centres",
            pairs(answer.centers.iter().map(|(power, centres)| (power, centres))),
            pairs(centres),
        )?;
    }
    ensure!(
        answer.winner == step.winner,
        "the winner is {:?}, not {:?}",
        answer.winner,
        step.winner
    );

    Ok(())
}

fn compare(step: &Step, orders: &[&WrittenOrder], answer: &Answer) -> Result<()> {
    compare_boards(step, answer)?;
    let given = answer.results.iter().filter(|ruling| ruling.text.is_some());
    ensure!(given.clone().count() == orders.len(), "not every order has one ruling");
    for (order, ruling) in orders.iter().zip(given) {
        let is_right = order.tags.as_ref().is_none_or(|tags| *tags == ruling.outcome);
        ensure!(
            is_right,
            "{} is {:?}, not {:?}: {}",
            order.short,
            ruling.outcome,
            order.tags,
            ruling.reason
        );
    }
    Ok(())
}

/// The units that are not dislodged.
fn units(answer: &Answer) -> Facts {
    let mut units = pairs(answer.units.iter().map(|(power, units)| (power, units)));
    units.retain(|unit| !unit.contains('*'));
    units
}

fn pairs<'a>(by_power: impl IntoIterator<Item = (&'a String, &'a Vec<String>)>) -> Facts {
    by_power
        .into_iter()
        .flat_map(|(power, items)| items.iter().map(move |item| format!("{power} {item}")))
        .collect()
}

fn same(what: &str, ours: Facts, expected: Facts) -> Result<()> {
    ensure!(
        ours == expected,
        "{what}: only ours {:?}, only expected {:?}",
        &ours - &expected,
        &expected - &ours
    );
    Ok(())
}
