//! The games. All that the app knows of one is in its folder.

pub(crate) mod diplomacy;
mod monopoly;

use crate::cli::App;

/// The app with the built-in games.
impl Default for App {
    fn default() -> App {
        let mut app = App::empty();
        diplomacy::register(&mut app);
        monopoly::register(&mut app);
        app.add_common_commands();
        app
    }
}
