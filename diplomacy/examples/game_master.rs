//! Saves a game with orders pending, loads it, judges it and explains a result.

use boardjudge_diplomacy::{Record, Variant};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let variant = Variant::classical();
    let mut game = Record::new(&variant);
    for (name, orders) in
        [("France", "A Par - Bur; A Mar S A Par - Bur"), ("Germany", "A Mun - Bur")]
    {
        game.submit(variant.power(name).ok_or("no such power")?, orders)?;
    }
    let saved: String = game.to_json();

    let mut game = Record::from_json(&saved)?;
    game.judge(&mut ())?;
    println!("{}", game.explain(None, Some("Munich"))?);
    Ok(())
}
