//! Plays the first year of a game, and prints each phase's report.

use boardjudge_diplomacy::{Game, SheetError};

fn main() -> Result<(), SheetError> {
    let mut game = Game::classical();
    println!("{}", game.play("France: A Par - Bur; F Bre - MAO \n Germany: A Mun - Bur")?);
    println!("{}", game.play("France: A Mar - Spa; F MAO - Por")?);
    println!("{}", game.play("France: build A Mar; build F Bre")?);
    Ok(())
}
