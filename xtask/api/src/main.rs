//! Prints the public API in one file of rustdoc's JSON, an item a line.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let json = std::env::args_os().nth(1).ok_or("usage: api FILE")?;
    let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true);
    print!("{}", api.omit_auto_trait_impls(true).build()?);
    Ok(())
}
