//! The Diplomacy workloads of `docs/performance.md`, beside the Python package `diplomacy`.

mod boards;
mod harness;
mod workloads;

use std::{env, fs};

use anyhow::{Context, Result, ensure};
use boardjudge_diplomacy::{Rng, Variant};

use crate::harness::{Harness, Row};

fn main() -> Result<()> {
    let mut harness = Harness::from_env()?;
    let variant = &Variant::classical();
    let real = env::var_os("BENCH_PHASES").map(fs::read_to_string).transpose()?;
    let real = boards::real(variant, &real.unwrap_or_default())?;
    let mut rng = Rng::seeded(4);
    let random = (0..300).map(|_| boards::random(variant, &mut rng)).collect::<Result<Vec<_>>>()?;
    let one_convoy = [boards::flooded(variant, false)?];

    type Workload = fn(&mut Harness, &Variant, &str, &[boards::Board]) -> Result<Row>;
    let plan: [(&str, Workload, &[boards::Board]); 10] = [
        ("A resolve", workloads::resolve, &real),
        ("A shuffled", workloads::resolve_shuffled, &real),
        ("B list", workloads::list, &real),
        (
            "C playout",
            |harness, variant, name, _| workloads::playout(harness, variant, name),
            &one_convoy,
        ),
        ("D clone", workloads::copy, &real),
        ("E1 list", workloads::list, &one_convoy),
        ("E1 resolve", workloads::resolve, &one_convoy),
        ("E2 resolve", workloads::resolve, &[boards::flooded(variant, true)?]),
        ("E3 resolve", workloads::resolve, &[boards::ring(variant)?]),
        ("E4 resolve", workloads::resolve, &random),
    ];

    let filter = env::var("BENCH_FILTER").unwrap_or_default().to_lowercase();
    let wanted = plan
        .into_iter()
        .filter(|(name, _, boards)| name.to_lowercase().starts_with(&filter) && !boards.is_empty());
    let rows = wanted
        .map(|(name, workload, boards)| workload(&mut harness, variant, name, boards))
        .collect::<Result<Vec<_>>>()?;
    let mut lines: Vec<_> = rows.iter().map(Row::to_string).collect();
    if "f".starts_with(&filter) {
        let large = Variant::built_in("Twenty Twenty").context("no Twenty Twenty")?;
        let [small, large] = [
            workloads::time_per_order(&mut harness, variant)? * 1e9,
            workloads::time_per_order(&mut harness, &large)? * 1e9,
        ];
        lines.push(format!("F: an order takes {small:.1} ns on the classical map, and {large:.1} ns in Twenty Twenty ({:.2} times)", large / small));
    }
    ensure!(!lines.is_empty(), "no workload can be run whose name begins with {filter:?}");
    println!("\n{}\n{}", Row::HEADER, lines.join("\n"));
    Ok(())
}
