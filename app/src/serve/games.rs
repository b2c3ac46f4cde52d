//! What the rest of the service needs to know of the games.

use boardjudge_kernel::picture::Picture;
use boardjudge_monopoly::Painter;

use super::{GameRoutes, api, godip};
use crate::catalogue::Catalogue;
use crate::variants::AnyVariant;

pub(super) const ROUTES: &[GameRoutes] =
    &[api::diplomacy::routes, godip::routes, api::monopoly::routes];

pub(super) fn bare_board(catalogue: &Catalogue, variant: &AnyVariant) -> Picture {
    match variant {
        AnyVariant::Diplomacy(variant) => catalogue.atlas(variant).bare(),
        AnyVariant::Monopoly(edition) => Painter::new(edition).bare(),
    }
}
