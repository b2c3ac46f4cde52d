//! Instruction counts under callgrind, which other work on the machine does not disturb.

use std::collections::BTreeMap;
use std::{env, fs, hint::black_box, process::Command};

use anyhow::{Context, Result, ensure};
use boardjudge_diplomacy::{Orders, Variant};
use boardjudge_monopoly::{Edition, Greedy};

use crate::boards::{self, Board};
use crate::matrix::{MatrixBench, matrices};
use crate::monopoly::{self, Buyer};
use crate::seas;
use crate::work::Bench;

/// The variable that names the workload, in the process that callgrind runs.
pub const WORKLOAD: &str = "BENCH_COUNT";
const RECORD: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../testdata/instructions.json");
const MOST_GROWTH: f64 = 1.1;

/// Compares the counts with the recorded ones, or records them.
pub fn check(has_real_boards: bool, accept: bool) -> Result<()> {
    let mut record: BTreeMap<String, BTreeMap<String, u64>> =
        serde_json::from_str(&fs::read_to_string(RECORD)?)?;
    let recorded = record.entry(env::consts::ARCH.into()).or_default();
    let mut grown = Vec::new();
    println!("workload  instructions  recorded");
    for name in ["A", "B", "C", "G", "Seas", "Monopoly", "Buyers"] {
        if matches!(name, "A" | "B" | "G") && !has_real_boards {
            continue;
        }
        let count = instructions(name)?;
        let old = recorded.get(name).copied();
        println!("{name:8}  {count:12}  {:>8}", old.map_or("none".into(), |old| old.to_string()));
        if old.is_none_or(|old| count as f64 > MOST_GROWTH * old as f64) {
            grown.push(name);
        }
        recorded.insert(name.into(), count);
    }
    if accept {
        return Ok(fs::write(RECORD, serde_json::to_string_pretty(&record)? + "\n")?);
    }
    ensure!(
        grown.is_empty(),
        "{} grew by more than a tenth, or has no record for this processor; --accept records it",
        grown.join(" and ")
    );
    Ok(())
}

/// The instructions for one item of a workload. The profile is left beside the program, as `callgrind.NAME`.
pub fn instructions(name: &str) -> Result<u64> {
    let program = env::current_exe()?;
    let profile = program.with_file_name(format!("callgrind.{name}"));
    let output = Command::new("valgrind")
        .args(["--tool=callgrind", "--toggle-collect=*counts::counted*"])
        .arg(format!("--callgrind-out-file={}", profile.display()))
        .arg(program)
        .env(WORKLOAD, name)
        .output()
        .context("counting instructions needs valgrind")?;
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "valgrind failed: {errors}");
    let items: u64 = String::from_utf8(output.stdout)?.trim().parse()?;
    let total: u64 = fs::read_to_string(profile)?
        .lines()
        .find_map(|line| line.strip_prefix("totals: ")?.parse().ok())
        .context("callgrind gave no total")?;
    ensure!(total > items, "callgrind counted nothing");
    Ok(total / items)
}

/// The run under callgrind: one pass to warm up, and one that is counted. It prints the number of items.
pub fn run(name: &str, variant: &Variant, real: &[Board]) -> Result<()> {
    let mut bench = Bench::new(variant);
    let edition = Edition::us().with_player_count(4)?;
    let stress = [boards::flooded(variant, true)?];
    let row = seas::row(65);
    let mut row_bench = Bench::new(&row);
    let row_board = Board { position: row.start().clone(), orders: Orders::new(), recorded: None };
    let mut matrix_bench = MatrixBench::new(variant);
    let matrices = matrices(variant, if name == "G" { real } else { &[] });
    let mut pass = || match name {
        "A" => bench.resolve_all(real),
        "B" => bench.list_all(real),
        "C" => bench.playouts(100).0,
        "G" => matrix_bench.sum_all(&matrices),
        "Seas" => row_bench.list(&row_board).len(),
        "E2" => bench.resolve_all(&stress),
        "Buyers" => monopoly::play::<Buyer>(&edition, &mut ()).0,
        _ => monopoly::play::<Greedy>(&edition, &mut ()).0,
    };
    pass();
    println!("{}", counted(&mut pass));
    Ok(())
}

/// Callgrind counts only inside this function, which it finds by name.
#[inline(never)]
fn counted(pass: &mut dyn FnMut() -> usize) -> usize {
    black_box(pass())
}
