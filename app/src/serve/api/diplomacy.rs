//! The requests of `adjudicate --json`, over HTTP.

use boardjudge_diplomacy::{Record, Report, Request, Variant};
use boardjudge_kernel::picture::{Draw, Picture};
use boardjudge_kernel::record::Receipt;

use super::{Refusal, Reply, parse, submit};
use crate::catalogue::Catalogue;
use crate::games::limit_orders;

pub(super) struct Asked {
    request: Request,
    variant: Variant,
}

impl Asked {
    pub fn new(catalogue: &Catalogue, body: &str) -> Result<Asked, Refusal> {
        let request = parse(body)?;
        Ok(Asked { variant: catalogue.requested(&request)?, request })
    }

    pub fn game(&self) -> Result<(Record, Receipt), Refusal> {
        submit(&self.variant, self.variant.position(&self.request.setup)?, &self.request.orders)
    }

    pub fn adjudicate(self) -> Result<Reply, Refusal> {
        let mut answer = self.report()?.answer();
        answer.variant = self.request.variant.unwrap_or(answer.variant);
        Ok(Reply::json(&answer))
    }

    pub fn picture(self, catalogue: &Catalogue, is_judged: bool) -> Result<Picture, Refusal> {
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
