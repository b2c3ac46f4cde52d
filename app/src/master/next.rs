//! `boardjudge next`

use anyhow::{Context, Result, anyhow, bail, ensure};
use boardjudge_kernel::record::Terms;
use boardjudge_kernel::text::listing;
use boardjudge_kernel::{Record, Turn};
use boardjudge_monopoly::settle_auction;
use serde_json::Value;

use super::{Overview, SEED, tell_saved};
use crate::cli::Next;
use crate::game_file::{AnyRecord, with_record};
use crate::games::{Hosted, seat_called};
use crate::{Status, diagnostics};

/// Why a phase is not judged unless that is forced.
#[derive(Debug)]
struct Missing(String);

impl std::fmt::Display for Missing {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

pub(super) fn run(args: &Next) -> Result<Status> {
    let (game, first) =
        match AnyRecord::update(&args.target.path, |game| match (game, &args.sold) {
            (AnyRecord::Monopoly(game), Some(sale)) => sell(game, sale),
            (_, Some(_)) => bail!("--sold is for Monopoly's auctions"),
            (game, None) => with_record!(game, game => advance(game, args)),
        }) {
            Err(error) if error.is::<Missing>() => {
                diagnostics::error(error);
                return Ok(Status::Differences);
            }
            done => done?,
        };
    with_record!(game, game => {
        let overview = Overview::public(&game);
        let report = game.report(first..game.len());
        let json = || {
            let mut json = overview.to_json();
            json["status"]["report"] = report.clone().into();
            json
        };
        tell_saved(args.target.json, json, || format!("{report}{}{}", if report.is_empty() { "" } else { "\n" }, overview.status()));
    });
    Ok(Status::Done)
}

fn sell(game: &mut boardjudge_monopoly::Record, sale: &str) -> Result<usize> {
    let edition = game.rules();
    let sale = sale.trim();
    // A name may have spaces, and so may a sum that is badly written.
    let splits: Vec<_> = sale
        .rmatch_indices([' ', '=', ':'])
        .map(|(at, _)| (&sale[..at], &sale[at + 1..]))
        .collect();
    let named = splits.iter().find(|(name, _)| edition.player(name).is_some());
    let (name, sum) =
        named.or(splits.first()).context("--sold takes a player and a sum, as in 'Ann 120'")?;
    let winner = seat_called(edition, name)?;
    let price = edition
        .read_money(sum)
        .map_err(|fault| anyhow!("in --sold, {}; {}", fault.message, fault.suggestion))?;
    let first = game.len();
    settle_auction(game, winner, price)?;
    Ok(first)
}

/// Returns the first step that it played.
fn advance<R: Hosted>(game: &mut Record<R>, args: &Next) -> Result<usize> {
    game.check_running()?;
    let (rules, first) = (game.rules().clone(), game.len());
    game.submit_legal(&args.order.join("\n"), Terms::default())?;
    let is_answered = args.force || (!args.dice.is_empty() && rules.dice_answer(game.state()));
    if !is_answered && !game.missing().is_empty() {
        let names = listing(game.missing().iter().map(|seat| rules.seat_name(seat)), "and");
        bail!(Missing(format!(
            "{}, and there is nothing from {names}; --force plays the default orders",
            rules.prompt(game.state())
        )));
    }
    if game.history().turn() != Turn::Chance
        || rules.seats().iter().any(|seat| game.pending(seat).is_some())
    {
        game.judge(&mut ())?;
    }
    args.dice.iter().try_for_each(|dice| game.throw(dice, &mut ()))?;

    // A seed stops where players may deal, once something has happened.
    if let Some(seed) = args.seed.or(game.metadata().get(SEED).and_then(Value::as_u64)) {
        while game.end().is_none()
            && game.history().turn() == Turn::Chance
            && (game.len() == first || rules.optional_seats(game.state()).is_empty())
        {
            game.throw_by_seed(seed, &mut ())?;
        }
    }
    ensure!(
        game.len() > first,
        "{}; give what came up with --dice or --card, or leave it to a --seed",
        rules.prompt(game.state())
    );
    Ok(first)
}
