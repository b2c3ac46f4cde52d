//! Diplomacy's routes: the requests of `adjudicate --json`, and the viewer's analysis board.

use boardjudge_diplomacy::{Record, Report, Request, Variant};
use boardjudge_kernel::picture::{Draw, Picture};
use boardjudge_kernel::record::Receipt;

use crate::catalogue::Catalogue;
use crate::games::limit_orders;
use crate::serve::api::{Format, check, legal, parse, post, submit};
use crate::serve::{Cost, HttpRequest, Refusal, Reply, Routes, Site, viewer_post};
use crate::viewer::Studio;

pub(crate) fn routes(_: &Site) -> Routes {
    Routes::new()
        .route(
            "/api/v1/diplomacy/adjudicate",
            post(Cost::Short, |http| Asked::new(http)?.adjudicate()),
        )
        .route(
            "/api/v1/diplomacy/check",
            post(Cost::Short, |http| check(Asked::new(http)?.game()?)),
        )
        .route("/api/v1/diplomacy/legal", post(Cost::Short, legal_orders))
        .route("/api/v1/diplomacy/picture", post(Cost::Picture, |http| draw(http, false)))
        .route("/api/v1/diplomacy/results-picture", post(Cost::Picture, |http| draw(http, true)))
        .route("/ui/analysis", viewer_post(analyse))
}

fn legal_orders(http: &HttpRequest) -> Result<Reply, Refusal> {
    Ok(legal(&Asked::new(http)?.game()?.0))
}

fn draw(http: &HttpRequest, is_judged: bool) -> Result<Reply, Refusal> {
    Format::of(&http.uri)?.reply(&Asked::new(http)?.picture(http.catalogue(), is_judged)?)
}

fn analyse(http: &HttpRequest) -> Result<Reply, Refusal> {
    let studio = Studio { catalogue: http.catalogue(), is_posted: true };
    Ok(Reply::json(&studio.analyse(parse(&http.text()?)?)?))
}

struct Asked {
    request: Request,
    variant: Variant,
}

impl Asked {
    fn new(http: &HttpRequest) -> Result<Asked, Refusal> {
        let request = parse(&http.text()?)?;
        Ok(Asked { variant: http.catalogue().requested(&request)?, request })
    }

    fn game(&self) -> Result<(Record, Receipt), Refusal> {
        submit(&self.variant, self.variant.position(&self.request.setup)?, &self.request.orders)
    }

    fn adjudicate(self) -> Result<Reply, Refusal> {
        let mut answer = self.report()?.answer();
        answer.variant = self.request.variant.unwrap_or(answer.variant);
        Ok(Reply::json(&answer))
    }

    fn picture(self, catalogue: &Catalogue, is_judged: bool) -> Result<Picture, Refusal> {
        let atlas = catalogue.atlas(&self.variant);
        if is_judged {
            return Ok(atlas.report(&self.report()?));
        }
        Ok(Variant::depict(&atlas, &self.game()?.0, 0..1, self.variant.players()))
    }

    fn report(&self) -> Result<Report, Refusal> {
        limit_orders(self.request.orders.iter().flat_map(|(_, texts)| texts).map(String::as_str))?;
        Ok(self.request.judge(&self.variant)?)
    }
}
