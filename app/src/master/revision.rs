//! Looking back and going back: `explain`, `edit`, `undo`, `restore`, `amend` and `fork`.

use anyhow::{Result, ensure};
use boardjudge_kernel::Record;
use boardjudge_kernel::record::{Amended, Correction, Terms, View};
use boardjudge_kernel::text::counted;
use serde_json::{Value, json};

use super::{Overview, name_rulebook, show_saved, tell, tell_saved};
use crate::audience;
use crate::cli::{Amend, Explain, Foreign, Fork, Restore, Undo};
use crate::game_file::{AnyRecord, with_record};
use crate::games::Hosted;

pub(super) fn explain<R: Hosted>(game: &View<R>, args: &Explain) -> Result<()> {
    if args.what_if.is_empty() {
        let text = game.explain(args.phase.as_deref(), args.subject.as_deref())?;
        return tell(args.json, || json!({ "text": text }), || text.clone());
    }
    let changes = game.what_if(
        args.phase.as_deref(),
        &[Correction::Orders(&args.what_if.join("\n"), Terms::default())],
    )?;
    tell(
        args.json,
        || json!(changes),
        || format!("With that in {} (- as played, + instead)\n\n{changes}", changes.phase),
    )
}

pub(super) fn edit<R: Hosted>(game: &mut Record<R>, changes: &[&str]) -> Result<String> {
    let cut_offs = game.cut_offs().len();
    game.edit(changes)?;
    Ok(if game.cut_offs().len() > cut_offs {
        "The pending orders were for another phase. `undo` brings them back.\n"
    } else {
        ""
    }
    .into())
}

pub(super) fn undo<R: Hosted>(game: &mut Record<R>, args: &Undo) -> Result<String> {
    let len = game.len();
    let step = args.to.as_deref().map_or(Ok(len.saturating_sub(1)), |phase| {
        game.find(phase).map(|steps| game.first_play(steps))
    })?;
    let what = if step + 1 == len {
        format!("step {len} ({}, {})", game.phase_at(step), game.describe(step))
    } else {
        counted(len - step, "step")
    };
    game.undo_to(step)?;
    Ok(format!("Undone: {what}. `restore` brings it back.\n"))
}

pub(super) fn restore<R: Hosted>(game: &mut Record<R>, args: &Restore) -> Result<String> {
    ensure!(!game.cut_offs().is_empty(), "nothing has been cut off");
    let index = args.number.map_or(game.cut_offs().len(), usize::from) - 1;
    let reason = game.cut_offs().get(index).map(|cut| cut.reason().to_owned()).unwrap_or_default();
    game.bring_back(index)?;
    Ok(format!("Brought back: {reason}.\n"))
}

pub(super) fn fork(args: &Fork) -> Result<()> {
    let (mut game, origin) = args.source.open()?;
    with_record!(&mut game, game => {
        let audience = args.secrets.audience(game.rules())?;
        **game = audience::fork(game, args.phase.as_deref(), audience, args.orders)?;
    });
    let news = name_rulebook(&game, &origin);
    game.create(&args.new, origin.access)?;
    with_record!(game, game => show_saved(&game, &news, args.json));
    Ok(())
}

pub(super) fn amend(args: &Amend) -> Result<()> {
    let text = args.submission.text()?;
    ensure!(
        text.is_some() || !args.submission.withdraw.is_empty() || args.dice.is_some(),
        "give the new orders as a file or with -e, or else --withdraw or --dice"
    );
    let amend = |game: &mut AnyRecord| with_record!(game, game => amend_record(game, args, text.as_deref()));
    if !args.write {
        let (json, text) = amend(&mut args.source.open()?.0)?;
        return tell(args.json, || json, || text);
    }
    ensure!(
        args.source.foreign == Foreign::default(),
        "another judge's record is never changed; `boardjudge fork` makes a game file of it"
    );
    let (_, (json, text)) = AnyRecord::update(&args.source.path, amend)?;
    tell_saved(args.json, || json, || text);
    Ok(())
}

fn amend_record<R: Hosted>(
    game: &mut Record<R>,
    args: &Amend,
    text: Option<&str>,
) -> Result<(Value, String)> {
    let terms = args.submission.terms(game)?;
    let withdrawals =
        args.submission.withdraw.iter().map(|order| Correction::Withdrawal(terms.only, order));
    let corrections: Vec<_> = withdrawals
        .chain(text.map(|text| Correction::Orders(text, terms)))
        .chain(args.dice.as_deref().map(Correction::Chance))
        .collect();
    let fillers =
        args.then.iter().map(String::as_str).chain(args.defaults.then_some("").into_iter().cycle());
    let Amended { record, changes, notes, stop, .. } =
        game.amend(args.phase.as_deref(), &corrections, fillers)?;

    let mut text = format!("Amending {} (- as played, + amended)\n\n{changes}", changes.phase);
    text.extend(
        notes
            .iter()
            .map(|note| format!("\n{note}"))
            .chain((!notes.is_empty()).then(|| "\n".into())),
    );
    if let Some((step, why)) = &stop {
        let lost = if *step < game.len() {
            counted(game.len() - step, "step")
        } else {
            "the pending orders".into()
        };
        text += &format!(
            "\nThe old course stops applying at {}: {why}. That cuts off {lost}, unless --then or --defaults gives what is missing.\n",
            game.phase_at(*step)
        );
    }
    text += &format!("\n{}", Overview::public(&record).status());
    text += if args.write {
        "The game is amended. `restore` brings the old course back.\n"
    } else {
        "Nothing is changed yet: add --write.\n"
    };
    let stop = stop.map(
        |(step, why)| json!({ "step": step + 1, "phase": game.phase_at(step), "reason": why }),
    );
    let json = json!({ "changes": changes, "notes": notes, "stop": stop, "written": args.write, "status": Overview::public(&record).to_json()["status"] });
    *game = record;
    Ok((json, text))
}
