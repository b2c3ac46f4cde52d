//! Monopoly in the app: its [`GameSupport`](crate::session::GameSupport), the command `scenario`, and
//! its routes.

mod description;
mod guide;
mod panels;
mod routes;
mod sale;
mod scenario;
mod statistics;
mod support;
mod timeline;

use anyhow::{Result, bail};
use boardjudge_monopoly::Edition;

use crate::cli::App;
use crate::session::Session;

pub(super) fn register(app: &mut App) {
    app.add_game::<Edition>();
    app.add_command::<scenario::PlayScenarios>();
    routes::add_to(&mut app.routes);
}

/// The variant that a registry or a catalogue has found, which must be Monopoly's.
fn as_monopoly(found: &dyn Session) -> Result<Edition> {
    let Some(game) = found.record::<Edition>() else {
        let info = found.info();
        bail!("{} is a variant of {}, and no edition of Monopoly", info.variant, info.title);
    };
    Ok(game.rules().clone())
}
