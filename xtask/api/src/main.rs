//! Given a `.json` file from rustdoc, prints its public API. With any other arguments, it runs
//! rustdoc so that it writes such files.

use std::process::{Command, ExitCode};

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let args: Vec<_> = std::env::args().skip(1).collect();
    if let [json] = &args[..]
        && json.ends_with(".json")
    {
        let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true);
        print!("{}", api.omit_auto_trait_impls(true).build()?);
        return Ok(ExitCode::SUCCESS);
    }
    // The format is not yet stable. Setting this for all of Cargo would make it build everything again.
    let mut rustdoc = Command::new("rustdoc");
    rustdoc.env("RUSTC_BOOTSTRAP", "1").args(args);
    let status =
        rustdoc.args(["-Dwarnings", "-Zunstable-options", "--output-format=json"]).status()?;
    Ok(if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
