//! The suites on the rules, for tools that know only `cargo test`, such as `cargo mutants`.

use std::process::Command;

#[test]
fn the_datc_and_the_scenarios_pass() {
    for suite in ["scenarios", "datc", "replay", "vdiplomacy"] {
        assert!(Command::new(env!("CARGO_BIN_EXE_xtask")).arg(suite).status().unwrap().success());
    }
}
