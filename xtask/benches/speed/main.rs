//! The workloads of `docs/performance.md`. `cargo xtask bench` and `cargo xtask counts` run this.

mod boards;
mod commands;
mod counts;
mod harness;
mod matrix;
mod monopoly;
mod opponent;
mod rival;
mod seas;
mod service;
mod strength;
#[path = "../../../monopoly/tests/suite/trader.rs"]
mod trader;
mod viewer;
mod work;
mod workloads;

use std::{env, fs};

use anyhow::{Context, Result, ensure};
use boardjudge_diplomacy::{Rng, Variant};

use crate::boards::Board;
use crate::harness::{Harness, Row};

fn main() -> Result<()> {
    let variant = &Variant::classical();
    let real = env::var_os("BENCH_PHASES").map(fs::read_to_string).transpose()?;
    let real = boards::real(variant, &real.unwrap_or_default())?;
    if let Ok(name) = env::var(counts::WORKLOAD) {
        return counts::run(&name, variant, &real);
    }
    match &*env::var("BENCH_TASK").unwrap_or_default() {
        task @ ("check" | "accept") => counts::check(!real.is_empty(), task == "accept"),
        _ => time(variant, &real, &env::var("BENCH_FILTER").unwrap_or_default().to_lowercase()),
    }
}

/// Times the workloads that `filter` names. Those that need `real` boards are skipped if there are none.
fn time(variant: &Variant, real: &[Board], filter: &str) -> Result<()> {
    let harness = &mut Harness::from_env()?;
    let mut rows = Vec::new();
    let wants = |name: &str| filter.is_empty() || filter.split(',').any(|wanted| wanted == name);
    if !real.is_empty() && (wants("a") || wants("e")) {
        let a = workloads::resolve(harness, variant, "A", real)?;
        let (rival, differing) = rival::resolve(harness, variant, real)?;
        rows.push(a.row("A, resolve").at_least(3400.0, 5000.0));
        let check = format!("the crate differs on {differing}");
        rows.push(Row::faster("A, resolve", a.ours, "crate", rival, check));
        if wants("e") {
            let e2 =
                workloads::resolve(harness, variant, "E2", &[boards::flooded(variant, true)?])?;
            let row = Row::against("E2, the worst convoy", e2.ours, "A", a.ours, e2.check);
            rows.push(row.at_most(4.0, 4.0));
        }
    }
    if !real.is_empty() && wants("b") {
        let b = workloads::list(harness, variant, "B", real)?;
        rows.push(b.row("B, list").at_least(800.0, 1500.0));
    }
    if wants("c") || wants("tournament") {
        let c = workloads::playout(harness, variant)?;
        rows.push(c.row("C, playout").at_least(4000.0, 6000.0));
        if wants("tournament") {
            rows.extend(commands::tournament(harness, c.ours)?);
        }
    }
    if wants("f") {
        let classical = workloads::time_per_order(harness, variant)?;
        for name in ["Pure", "Youngstown Redux", "Twenty Twenty"] {
            let other = Variant::built_in(name).context(name)?;
            let provinces = other.map().provinces().len();
            let check = format!("an order among {provinces} provinces; none refused");
            let seconds = workloads::time_per_order(harness, &other)?;
            let row = Row::against(name, seconds, "classical", classical, check);
            rows.push(if name == "Twenty Twenty" { row.at_most(1.5, 1.5) } else { row });
        }
    }
    if !real.is_empty() && wants("g") {
        rows.extend(matrix::time(harness, variant, real)?);
    }
    if wants("strength")
        && let Some(program) = env::var_os("BENCH_RELEASE_SEARCH")
    {
        rows.extend(strength::measure(program.as_ref())?);
    }
    if wants("monopoly") {
        rows.push(workloads::monopoly(harness)?);
        rows.push(workloads::monopoly_buyers(harness)?);
    }
    if wants("opponent")
        && let Some(program) = env::var_os("BENCH_RELEASE_GREEDY")
    {
        rows.extend(opponent::measure(program.as_ref())?);
    }
    if wants("replay")
        && let Some(file) = env::var_os("BENCH_GAMES")
    {
        rows.push(commands::replay(harness, file.as_ref())?);
    }
    if wants("adjudicate") {
        rows.push(commands::adjudicate(harness)?);
    }
    if wants("show") {
        rows.extend(commands::long_games(harness)?);
    }
    if wants("view") {
        rows.extend(viewer::long_games(harness)?);
    }
    if wants("maps") {
        rows.extend(commands::stored_maps(harness)?);
        rows.extend(commands::new_maps(harness)?);
    }
    if wants("serve")
        && let Some(file) = env::var_os("BENCH_EXCHANGES")
    {
        rows.extend(service::serve(harness, file.as_ref())?);
    }
    if !real.is_empty() && wants("d") {
        rows.push(workloads::copy(harness, variant, real)?.row("D, copy"));
    }
    if wants("e") {
        let one_convoy = [boards::flooded(variant, false)?];
        let mut rng = Rng::seeded(4);
        let random =
            (0..300).map(|_| boards::random(variant, &mut rng)).collect::<Result<Vec<_>>>()?;
        rows.push(workloads::list(harness, variant, "E1 list", &one_convoy)?.row("E1, list"));
        for (name, boards) in [
            ("E1, one convoy", &one_convoy[..]),
            ("E3, a ring", &[boards::ring(variant)?]),
            ("E4, random convoys", &random),
        ] {
            rows.push(workloads::resolve(harness, variant, name, boards)?.row(name));
        }
    }
    ensure!(!rows.is_empty(), "no workload called {filter:?} can be run");
    println!("\n{}", harness::table(rows));
    Ok(())
}
