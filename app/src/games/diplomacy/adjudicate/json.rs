//! `boardjudge adjudicate --json`: a stream of requests in, one answer a line out.

use std::cell::Cell;
use std::collections::HashMap;
use std::io::{self, BufReader, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use boardjudge_diplomacy::{Answer, Request, Sheet, Variant};
use serde_json::value::RawValue;

use crate::cli::Status;
use crate::games::diplomacy::{
    DEFAULT_VARIANT, Judging, among_powers, as_diplomacy, parse_rulebook, under_rulebook,
};
use crate::input;
use crate::session::Registry;
use crate::terminal::diagnostics;

pub(super) fn run(registry: &Registry, path: &Path, judging: &Judging) -> Result<Status> {
    let mut answerer = Answerer { registry, judging, variants: HashMap::new() };
    if let Some(name) = &judging.variant {
        answerer.variant(name, judging.powers.as_deref())?;
    }
    let file = input::open(path).with_context(|| format!("cannot read {}", input::name(path)))?;
    let allowance = Cell::new(Sheet::SIZE_LIMIT);
    let bytes = Limited { bytes: input::decode(BufReader::new(file)), allowance: &allowance };

    let mut status = Status::Done;
    // The stream ends after its first error, since nobody can tell where the next request begins.
    for (index, json) in
        serde_json::Deserializer::from_reader(bytes).into_iter::<Box<RawValue>>().enumerate()
    {
        allowance.set(Sheet::SIZE_LIMIT);
        let json = json.map_err(|error| {
            if error.is_io() { anyhow!(error) } else { anyhow!("broken JSON: {error}") }
        });
        let mut line = match json.and_then(|json| answerer.answer(&json)) {
            Ok(answer) => serde_json::to_vec(&answer)?,
            Err(error) => {
                status = Status::Unusable;
                diagnostics::error(format_args!("request {}: {error:#}", index + 1));
                serde_json::to_vec(&serde_json::json!({ "error": format!("{error:#}") }))?
            }
        };
        line.push(b'\n');
        let mut out = io::stdout().lock();
        out.write_all(&line).and_then(|()| out.flush())?;
    }
    Ok(status)
}

struct Answerer<'a> {
    registry: &'a Registry,
    judging: &'a Judging,
    /// By the name or path that was asked for, so that each file is read once.
    variants: HashMap<String, Variant>,
}

impl Answerer<'_> {
    fn answer(&mut self, json: &RawValue) -> Result<Answer> {
        // Serde would take an array for the fields in sequence.
        anyhow::ensure!(json.get().starts_with('{'), "a request is a JSON object");
        let request: Request = serde_json::from_str(json.get())?;
        let name = request
            .variant
            .as_deref()
            .or(self.judging.variant.as_deref())
            .unwrap_or(DEFAULT_VARIANT);
        let rulebook = parse_rulebook(request.rules.as_deref())?.or(self.judging.rules);
        let powers = request.powers.as_deref().or(self.judging.powers.as_deref());
        let variant = under_rulebook(self.variant(name, powers)?, rulebook)
            .with_resolver(self.judging.resolver());
        let mut answer = request.judge(&variant)?.answer();
        name.clone_into(&mut answer.variant);
        Ok(answer)
    }

    fn variant(&mut self, name: &str, powers: Option<&[String]>) -> Result<Variant> {
        if !self.variants.contains_key(name) {
            self.variants.insert(name.to_owned(), as_diplomacy(&*self.registry.variant(name)?)?);
        }
        among_powers(self.variants[name].clone(), powers)
    }
}

/// A reader that fails once the present request has had its share.
struct Limited<'a, R> {
    bytes: R,
    allowance: &'a Cell<usize>,
}

impl<R: Read> Read for Limited<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read(buffer)?;
        let left = self.allowance.get().checked_sub(count);
        self.allowance
            .set(left.ok_or_else(|| io::Error::other("a request is over the limit of 1 MB"))?);
        Ok(count)
    }
}
