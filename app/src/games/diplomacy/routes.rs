//! Diplomacy's routes, which take the requests of `adjudicate --json`.

use anyhow::Result;
use boardjudge_diplomacy::{Answer, Atlas, Receipt, Record, Report, Request, Variant};
use boardjudge_kernel::picture::Draw;
use boardjudge_kernel::record::{Audience, SubmitOptions};
use boardjudge_kernel::{Notation, Seats};
use serde_json::json;

use super::description::VariantInfo;
use super::{
    DEFAULT_VARIANT, among_powers, analysis, as_diplomacy, board_advice, godip, maps,
    parse_rulebook, under_rulebook,
};
use crate::http::api::{Format, effort, map_style, parse};
use crate::http::{
    HttpRequest, Refusal, Reply, Route, RouteTable, Routes, for_the_page, schema, viewer_post,
};
use crate::session::orders::limit_orders;
use crate::session::receipt::receipt;
use crate::session::{AnalysisOptions, Catalogue, SearchOptions, Session, wire};

pub(super) fn add_to(routes: &mut RouteTable) {
    let post = |path, id, summary| {
        let example = || {
            json!({
                "variant": "classical",
                "phase": "S1901M",
                "units": { "FRANCE": ["A PAR", "A MAR"], "GERMANY": ["A BUR"] },
                "centers": { "FRANCE": ["PAR", "MAR"] },
                "orders": { "FRANCE": ["par-bur", "A MAR S A PAR - BUR", "A Bre - Nowhere"] },
            })
        };
        Route { path, id, summary, body: Some((schema::<Request>, example)) }
    };
    let summary = "Judge a phase, with a reason for each result";
    routes.add_json::<Answer>(
        post("/diplomacy/adjudicate", "adjudicateDiplomacy", summary),
        adjudicate,
    );
    let summary = "Check orders without judging them";
    routes.add_json::<wire::Receipt>(post("/diplomacy/check", "checkDiplomacy", summary), check);
    let summary = "List the legal orders";
    routes
        .add_json::<wire::Legal>(post("/diplomacy/legal", "legalDiplomacy", summary), legal_orders);
    let summary = "Evaluate a position, and find each power's best plans";
    routes.add_search::<wire::Analysis>(
        post("/diplomacy/analyse", "analyseDiplomacy", summary),
        analyse,
    );
    let summary = "Draw a position, and its orders unjudged";
    routes.add_picture(post("/diplomacy/picture", "drawDiplomacy", summary), draw_orders);
    let summary = "Judge a phase, and draw its results";
    routes.add_picture(
        post("/diplomacy/results-picture", "drawDiplomacyResults", summary),
        draw_results,
    );
    routes.variant_schemas.push(schema::<VariantInfo>);
    routes.others.push(|_| {
        Routes::new()
            .route("/ui/analysis", viewer_post(act_on_board))
            .route("/ui/evaluation", viewer_post(evaluate_on_board))
            .route("/ui/review", viewer_post(review_on_board))
    });
    routes.others.push(godip::routes);
}

fn legal_orders(http: &HttpRequest) -> Result<Reply, Refusal> {
    let checked = read(http)?;
    let legal = checked.game()?.0.legal_orders(checked.request.seen_by.as_deref())?;
    Ok(Reply::json(&wire::Legal { legal }))
}

fn read(http: &HttpRequest) -> Result<CheckedRequest, Refusal> {
    Ok(CheckedRequest::new(parse(&http.text()?)?, http.catalogue())?)
}

fn adjudicate(http: &HttpRequest) -> Result<Reply, Refusal> {
    let checked = read(http)?;
    let mut answer = checked.report()?.answer();
    answer.variant = checked.request.variant.unwrap_or(answer.variant);
    Ok(Reply::json(&answer))
}

fn check(http: &HttpRequest) -> Result<Reply, Refusal> {
    let checked = read(http)?;
    let (game, taken) = checked.game()?;
    Ok(Reply::json(&receipt(&game, &taken, &Default::default(), checked.audience()?)))
}

fn draw_orders(http: &HttpRequest) -> Result<Reply, Refusal> {
    let format = Format::of(&http.uri)?;
    let checked = read(http)?;
    let atlas = checked.atlas(http)?;
    let view = checked.game()?.0.view(checked.audience()?);
    format.reply(&Variant::depict(&atlas, &view, 0..1, checked.variant.players()))
}

fn draw_results(http: &HttpRequest) -> Result<Reply, Refusal> {
    let format = Format::of(&http.uri)?;
    let checked = read(http)?;
    format.reply(&checked.atlas(http)?.report(&checked.report()?))
}

fn analyse(http: &HttpRequest) -> Result<Reply, Refusal> {
    let search = SearchOptions { effort: Some(effort(&http.uri)?), seed: 1, ..Default::default() };
    let checked = read(http)?;
    let options = AnalysisOptions { audience: checked.audience()?, search, ..Default::default() };
    Ok(Reply::json(&checked.game()?.0.analyse(options)?))
}

fn evaluate_on_board(http: &HttpRequest) -> Result<Reply, Refusal> {
    for_the_page(board_advice::evaluate(&http.unpacked_text()?))
}

fn review_on_board(http: &HttpRequest) -> Result<Reply, Refusal> {
    for_the_page(board_advice::review(&http.unpacked_text()?))
}

fn act_on_board(http: &HttpRequest) -> Result<Reply, Refusal> {
    for_the_page(analysis::analyse(parse(&http.unpacked_text()?)?, http.catalogue()))
}

/// A request whose variant is known, and whose orders are within the limit.
pub(super) struct CheckedRequest {
    request: Request,
    variant: Variant,
}

impl CheckedRequest {
    pub fn new(request: Request, catalogue: &Catalogue) -> Result<CheckedRequest> {
        let variant =
            as_diplomacy(&*catalogue.find(request.variant.as_deref().unwrap_or(DEFAULT_VARIANT))?)?;
        let variant = among_powers(variant, request.powers.as_deref())?;
        let variant = under_rulebook(variant, parse_rulebook(request.rules.as_deref())?);
        limit_orders(request.orders.iter().flat_map(|(_, texts)| texts).map(String::as_str))?;
        Ok(CheckedRequest { request, variant })
    }

    /// A game that begins in its position, with its orders pending.
    pub fn game(&self) -> Result<(Record, Receipt)> {
        let mut game =
            Record::starting_from(&self.variant, self.variant.position(&self.request.setup)?);
        let sheet = self.request.sheet(&self.variant, game.state());
        let mut taken = Receipt::default();
        if !sheet.is_empty() {
            taken = game.submit_sheet(sheet, SubmitOptions::default())?;
        }
        // An empty list is a submission too.
        for (name, _) in self.request.orders.iter() {
            if let Some(power) =
                self.variant.find_seat(name).filter(|&power| !taken.seats.contains(power))
            {
                taken.seats = taken.seats | game.submit(power, "")?.seats;
            }
        }
        Ok((game, taken))
    }

    /// The caller has sent the whole position, and so is the game master unless it names a power.
    fn audience(&self) -> Result<Audience> {
        let viewer = self.request.viewer(&self.variant)?;
        Ok(viewer.map_or(Audience::GAME_MASTER, |power| Seats::from(power).into()))
    }

    fn report(&self) -> Result<Report> {
        Ok(self.request.judge(&self.variant)?)
    }

    fn atlas(&self, http: &HttpRequest) -> Result<Atlas, Refusal> {
        let svg = http.catalogue().map_of(self.variant.store().0);
        Ok(maps::styled(&self.variant, svg, &map_style(&http.uri)?)?)
    }
}
