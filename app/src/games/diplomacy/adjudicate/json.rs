//! `boardjudge adjudicate --json`: a stream of requests in, one answer a line out.

use std::cell::Cell;
use std::collections::HashMap;
use std::io::{self, BufReader, Read, Write};

use anyhow::{Context, Result, anyhow};
use boardjudge_diplomacy::{Answer, Request, Sheet, Variant};
use serde_json::value::RawValue;

use crate::cli::{Adjudicate, Judging};
use crate::{Status, diagnostics, input, variants};

pub(super) fn run(args: &Adjudicate) -> Result<Status> {
    let mut desk = Desk { judging: &args.judging, variants: HashMap::new() };
    if let Some(name) = &args.judging.variant {
        desk.variant(name)?;
    }
    let file = input::open(&args.file)
        .with_context(|| format!("cannot read {}", input::name(&args.file)))?;
    let allowance = Cell::new(Sheet::SIZE_LIMIT);
    let bytes = Rationed { bytes: input::decode(BufReader::new(file)), allowance: &allowance };

    let mut status = Status::Done;
    // The stream ends after its first error, since nobody can tell where the next request begins.
    for (index, json) in
        serde_json::Deserializer::from_reader(bytes).into_iter::<Box<RawValue>>().enumerate()
    {
        allowance.set(Sheet::SIZE_LIMIT);
        let json = json.map_err(|error| {
            if error.is_io() { anyhow!(error) } else { anyhow!("broken JSON: {error}") }
        });
        let mut line = match json.and_then(|json| desk.answer(&json)) {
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

struct Desk<'a> {
    judging: &'a Judging,
    /// By the name or path that was asked for, so that each file is read once.
    variants: HashMap<String, Variant>,
}

impl Desk<'_> {
    fn answer(&mut self, json: &RawValue) -> Result<Answer> {
        // Serde would take an array for the fields in sequence.
        anyhow::ensure!(json.get().starts_with('{'), "a request is a JSON object");
        let request: Request = serde_json::from_str(json.get())?;
        let name = request
            .variant
            .as_deref()
            .or(self.judging.variant.as_deref())
            .unwrap_or(variants::DEFAULT);
        let rulebook = request.rules.as_deref().map(str::parse).transpose()?.or(self.judging.rules);
        let variant = variants::judged_by(self.variant(name)?, rulebook, self.judging.resolver());
        let mut answer = request.judge(&variant)?.answer();
        name.clone_into(&mut answer.variant);
        Ok(answer)
    }

    fn variant(&mut self, name: &str) -> Result<Variant> {
        if let Some(variant) = self.variants.get(name) {
            return Ok(variant.clone());
        }
        let variant = variants::find(name)?;
        self.variants.insert(name.to_owned(), variant.clone());
        Ok(variant)
    }
}

/// A reader that fails once the present request has had its share.
struct Rationed<'a, R> {
    bytes: R,
    allowance: &'a Cell<usize>,
}

impl<R: Read> Read for Rationed<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read(buffer)?;
        let left = self.allowance.get().checked_sub(count);
        self.allowance
            .set(left.ok_or_else(|| io::Error::other("a request is over the limit of 1 MB"))?);
        Ok(count)
    }
}
