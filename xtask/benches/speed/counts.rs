//! Instruction counts under callgrind, which other work on the machine does not disturb.

use std::collections::BTreeMap;
use std::{env, fs, hint::black_box, process::Command};

use anyhow::{Context, Result, ensure};
use boardjudge_diplomacy::{Orders, Variant};
use boardjudge_monopoly::Edition;

use crate::boards::{self, Board};
use crate::seas;
use crate::work::{self, Bench};

/// Set for the run under callgrind, to the workload.
pub const WORKLOAD: &str = "BENCH_COUNT";
pub const MONOPOLY_GAMES: u64 = 1000;
const RECORD: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../testdata/instructions.json");
const MOST_GROWTH: f64 = 1.1;

/// Compares the counts with the recorded ones, or records them.
pub fn check(has_real_boards: bool, accept: bool) -> Result<()> {
    let mut record: BTreeMap<String, BTreeMap<String, u64>> =
        serde_json::from_str(&fs::read_to_string(RECORD)?)?;
    let (recorded, mut grown) = (record.entry(env::consts::ARCH.into()).or_default(), Vec::new());
    println!("workload  instructions  recorded");
    for name in
        ["A", "B", "C", "Seas", "Monopoly"].into_iter().skip(if has_real_boards { 0 } else { 2 })
    {
        let (count, old) = (instructions(name)?, recorded.get(name).copied());
        println!("{name:8}  {count:12}  {:>8}", old.map_or("none".into(), |old| old.to_string()));
        grown.extend(old.is_none_or(|old| count as f64 > MOST_GROWTH * old as f64).then_some(name));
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

/// For one item of a workload. The profile is left beside the program, as `callgrind.NAME`.
pub fn instructions(name: &str) -> Result<u64> {
    let (program, mut valgrind) = (env::current_exe()?, Command::new("valgrind"));
    let profile = program.with_file_name(format!("callgrind.{name}"));
    valgrind.args([
        "--tool=callgrind",
        "--toggle-collect=*counts::counted*",
        &format!("--callgrind-out-file={}", profile.display()),
    ]);
    let output = valgrind
        .arg(program)
        .env(WORKLOAD, name)
        .output()
        .context("counting instructions needs valgrind")?;
    ensure!(
        output.status.success(),
        "valgrind failed: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    let items: u64 = String::from_utf8(output.stdout)?.trim().parse()?;
    let total: u64 = fs::read_to_string(profile)?
        .lines()
        .find_map(|line| line.strip_prefix("totals: ")?.parse().ok())
        .context("callgrind gave no total")?;
    ensure!(total > items, "callgrind counted nothing");
    Ok(total / items)
}

/// The run under callgrind: one pass to warm up, and one that is counted. It prints the items.
pub fn run(name: &str, variant: &Variant, real: &[Board]) -> Result<()> {
    let (mut bench, edition) = (Bench::new(variant), Edition::us().with_player_count(4)?);
    let stress = [boards::flooded(variant, true)?];
    let row = seas::row(65);
    let mut row_bench = Bench::new(&row);
    let row_board = Board { position: row.start().clone(), orders: Orders::new(), recorded: None };
    let mut pass = || match name {
        "A" => real.iter().map(|board| _ = bench.resolve(board)).count(),
        "B" => real.iter().map(|board| _ = bench.list(board)).count(),
        "C" => bench.playouts(100).0,
        "Seas" => row_bench.list(&row_board).len(),
        "E2" => stress.iter().map(|board| _ = bench.resolve(board)).count(),
        _ => work::monopoly(&edition, MONOPOLY_GAMES, &mut ()).0,
    };
    pass();
    println!("{}", counted(&mut pass));
    Ok(())
}

#[inline(never)]
fn counted(pass: &mut dyn FnMut() -> usize) -> usize {
    black_box(pass())
}
