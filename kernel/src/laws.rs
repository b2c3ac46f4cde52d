//! What must hold in every game and variant, checked over random play.

use crate::record::{Audience, Correction, SubmitOptions};
use crate::{Input, Judge, Notation, Record, Reporting, Rng, Seat, Seats, Submissions, Turn};

/// How many of a seat's listed orders are tried in each phase.
const LISTED_ORDERS_TRIED: usize = 24;

/// A law that a game broke, and how to see it again.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("with seed {seed}, step {step} breaks the law that {law}")]
#[non_exhaustive]
pub struct Breach {
    /// The seed that was played.
    pub seed: u64,
    /// The step, counted from zero.
    pub step: usize,
    /// The law, and the case at hand.
    pub law: String,
}

macro_rules! require {
    ($holds:expr, $($law:tt)+) => {
        if !$holds {
            return Err(format!($($law)+));
        }
    };
}

/// Plays one random game of at most `steps` steps, and returns the first of these laws that it breaks:
///
/// - sampled, listed and default orders are accepted as they are;
/// - default orders do what no orders do;
/// - a seat that is not to act has its orders refused, and refused orders change nothing;
/// - neither the sequence in which seats submit, nor being observed, changes the result;
/// - orders come back from their text, and states from their JSON;
/// - a record comes to the same states as a judge, and comes back from its file;
/// - undoing and restoring, and an amendment that changes nothing, leave a record as it was;
/// - an amended record has the new orders' result, and is a game that could have been played;
/// - under [fog](crate::Rules::has_fog), a seat is told the same in the true state as in what it sees:
///   its listed, sampled and default orders, its verdicts, its refusals, and how its text is read;
/// - a seat's view holds no state that has more than the seat sees, and a record reports as a
///   spectator's view does.
pub fn check<R: Reporting>(rules: &R, seed: u64, steps: usize) -> Result<(), Breach> {
    let mut trial = Trial {
        record: Record::new(rules),
        judge: Judge::new(rules),
        generator: rules.order_generator(),
        rng: Rng::seeded(seed),
        stale: Submissions::new(),
    };
    let result = trial.play(rules, steps).and_then(|()| trial.check_record(rules));
    result.map_err(|law| Breach { seed, step: trial.record.len(), law })
}

struct Trial<R: Notation> {
    record: Record<R>,
    judge: Judge<R>,
    generator: R::OrderGenerator,
    rng: Rng,
    /// The previous orders, which by now are a fair source of illegal ones.
    stale: Submissions<R::Order>,
}

impl<R: Reporting> Trial<R> {
    /// Plays the same game with a judge and on the record.
    fn play(&mut self, rules: &R, steps: usize) -> Result<(), String> {
        let mut state = rules.start();
        for _ in 0..steps {
            states_round_trip(rules, &state)?;
            let turn = rules.turn(&state);
            let is_in_step = turn == Turn::Idle || state == *self.record.state();
            require!(is_in_step, "a record comes to the same states as a judge");
            let seats = match turn {
                Turn::Over { .. } => break,
                Turn::Idle => Some(Seats::NONE),
                Turn::Seats(seats) => Some(seats),
                Turn::Chance => self.optional_seat(rules, &state).map(Seats::from),
            };
            let input = if let Some(seats) = seats {
                let orders = self.check_orders(rules, &state, seats)?;
                state = self.after(&state, &orders);
                Input::orders(rules, &orders)
            } else {
                let chance = rules.sample_chance(&state, &mut self.rng);
                let chance = chance.ok_or("due chance can be sampled")?;
                let applied = rules.apply_chance(&mut state, &chance, &mut ());
                require!(applied.is_ok(), "sampled chance is possible");
                Input::Chance(chance)
            };
            // A record passes over idle phases by itself.
            if turn != Turn::Idle {
                let played = self.record.play(input);
                played.map_err(|error| format!("sampled input is taken: {error}"))?;
            }
        }
        Ok(())
    }

    fn check_record(&mut self, rules: &R) -> Result<(), String> {
        let record = self.record.clone();
        files_round_trip(&record)?;
        if record.is_fogged_for(Audience::EVERYBODY) {
            views_are_fogged(&record, self.rng.pick(rules.seats().iter()))?;
        }
        let waits_for_seats =
            |&step: &usize| matches!(rules.turn(record.state_at(step)), Turn::Seats(_));
        let Some(step) = self.rng.pick((0..record.len()).filter(waits_for_seats)) else {
            return Ok(());
        };

        let mut undone = record.clone();
        let is_back = undone.undo_to(step).is_ok() && undone.state() == record.state_at(step);
        require!(is_back, "undoing step {step} goes back to its state");
        let restores = |mut changed: Record<R>| {
            changed.restore_branch(0).is_ok() && changed.state() == record.state()
        };
        require!(restores(undone), "restoring takes back the undoing of step {step}");

        let name = format!("step {}", step + 1);
        let amend = |corrections| {
            let amended = record.amend(Some(&name), corrections, std::iter::repeat(""));
            amended
                .map_err(|error| format!("step {step} can be amended with legal orders: {error}"))
        };
        let same = amend(&[])?;
        require!(
            same.record.state() == record.state() && same.notes.is_empty() && same.stop.is_none(),
            "amending step {step} with its own orders changes nothing"
        );

        let (texts, expected) = self.other_orders(rules, record.state_at(step));
        let mut corrections = Vec::new();
        for (seat, text) in &texts {
            let options = SubmitOptions { only: Some(*seat), replace: true };
            corrections.push(Correction::Orders(text, options));
        }
        let amended = amend(&corrections)?.record;
        let result = amended.state_at(step + 1);
        require!(*result == expected, "amended step {step} has the result of {texts:?}");
        files_round_trip(&amended)?;
        require!(restores(amended), "restoring takes back the amendment of step {step}");
        Ok(())
    }

    /// Random orders as a text for each seat that is to act, and the state that they lead to.
    fn other_orders(&mut self, rules: &R, state: &R::State) -> (Vec<(Seat, String)>, R::State) {
        let Turn::Seats(seats) = rules.turn(state) else { return (Vec::new(), state.clone()) };
        let mut orders = Submissions::new();
        rules.sample_orders(state, seats, &mut self.generator, &mut self.rng, &mut orders);
        let mut result = self.after(state, &orders);
        self.judge.skip_idle(&mut result, &mut ());
        let text =
            |seat| orders.of(seat).iter().map(|order| rules.write_order(order) + "\n").collect();
        (seats.iter().map(|seat| (seat, text(seat))).collect(), result)
    }

    /// Now and then, a seat that may give orders before chance acts.
    fn optional_seat(&mut self, rules: &R, state: &R::State) -> Option<Seat> {
        let seats = rules.optional_seats(state);
        seats.iter().nth(self.rng.below(1 + 2 * seats.len()))
    }

    /// Checks one phase, and returns orders to play it with.
    fn check_orders(
        &mut self,
        rules: &R,
        state: &R::State,
        seats: Seats,
    ) -> Result<Submissions<R::Order>, String> {
        let mut defaults = Submissions::new();
        for seat in seats.iter() {
            let mut listed = rules.list_orders(state, seat, &mut self.generator);
            self.rng.shuffle(&mut listed);
            for order in listed.into_iter().take(LISTED_ORDERS_TRIED) {
                let text = rules.write_order(&order);
                let read = rules.read_order(state, seat, &text);
                let is_same = read.as_ref() == Ok(&order);
                require!(is_same, "orders come back from their text: {text:?} gave {read:?}");
                self.accepts("listed", state, &Submissions::from_iter([(seat, order)]))?;
            }
            defaults.submit(seat, rules.default_orders(state, seat));
        }
        self.accepts("default", state, &defaults)?;
        let unordered = self.after(state, &Submissions::new());
        require!(self.after(state, &defaults) == unordered, "default orders do what no orders do");

        let mut sampled = Submissions::new();
        rules.sample_orders(state, seats, &mut self.generator, &mut self.rng, &mut sampled);
        self.accepts("sampled", state, &sampled)?;
        let expected = self.after(state, &sampled);

        let mut shares: Vec<_> = sampled.by_seat().collect();
        self.rng.shuffle(&mut shares);
        let mut shuffled = Submissions::new();
        for (seat, orders) in shares {
            shuffled.submit(seat, orders.iter().cloned());
        }
        require!(self.after(state, &shuffled) == expected, "the sequence of seats does not matter");

        let mut observed = state.clone();
        Judge::new(rules).play(&mut observed, &sampled, &mut Vec::new());
        require!(observed == expected, "neither an observer nor used buffers change the result");

        if rules.has_fog()
            && let Some(seat) = self.rng.pick(seats.iter())
        {
            self.check_fog(rules, state, seat, &sampled)?;
        }

        let stale = std::mem::replace(&mut self.stale, sampled.clone());
        let legal = self.judge.validate(state, &stale).accepted().clone();
        let acting = seats | rules.optional_seats(state);
        let is_in_turn = legal.iter().all(|(seat, _)| acting.contains(seat));
        require!(is_in_turn, "only seats that are to act can order");
        let with_refused = self.after(state, &stale);
        require!(with_refused == self.after(state, &legal), "refused orders change nothing");
        Ok(sampled)
    }

    /// What a seat sees is itself a state that looks the same to it as the true one, so whatever
    /// differs between the two tells of the unseen. Other seats' orders serve as probes.
    fn check_fog(
        &mut self,
        rules: &R,
        state: &R::State,
        seat: Seat,
        sampled: &Submissions<R::Order>,
    ) -> Result<(), String> {
        let seen = rules.state_seen_by(state, seat.into());
        let is_settled = rules.state_seen_by(&seen, seat.into()) == seen;
        require!(is_settled, "a seat sees all of what it sees");
        let mut probes = [sampled.orders(), self.stale.orders()].concat();
        self.rng.shuffle(&mut probes);
        probes.truncate(LISTED_ORDERS_TRIED);
        let [truly, as_seen] = [state, &seen].map(|state| self.told(rules, state, seat, &probes));
        let difference = truly.iter().zip(&as_seen).find(|(truly, as_seen)| truly != as_seen);
        require!(difference.is_none(), "a seat is told only of what it sees: {difference:?}");
        Ok(())
    }

    /// All that a seat can learn by asking about orders.
    fn told(
        &mut self,
        rules: &R,
        state: &R::State,
        seat: Seat,
        probes: &[R::Order],
    ) -> Vec<String> {
        let mut sampled = Submissions::new();
        let mut rng = self.rng.clone();
        rules.sample_orders(state, seat.into(), &mut self.generator, &mut rng, &mut sampled);
        let mut told = vec![
            format!("{:?}", rules.list_orders(state, seat, &mut self.generator)),
            format!("{:?}", rules.default_orders(state, seat)),
            format!("{:?}", sampled.orders()),
            format!("{:?}", rules.advice(state, seat, sampled.orders())),
        ];
        for order in probes {
            let text = rules.write_order(order);
            told.push(format!("{text}: {:?}", rules.read_order(state, seat, &text)));
            let verdicts =
                self.judge.validate(state, &Submissions::from_iter([(seat, order.clone())]));
            for verdict in verdicts.of(seat) {
                let explain = |refusal| rules.explain_refusal(state, seat, order, refusal);
                told.push(format!("{text}: {verdict:?}, {:?}", verdict.err().map(explain)));
            }
        }
        told
    }

    fn accepts(
        &mut self,
        kind: &str,
        state: &R::State,
        orders: &Submissions<R::Order>,
    ) -> Result<(), String> {
        let verdicts = self.judge.validate(state, orders);
        let refused = verdicts.refused();
        let is_unchanged = verdicts.accepted() == orders;
        require!(is_unchanged, "{kind} orders are accepted as they are: {orders:?}, {refused:?}");
        Ok(())
    }

    fn after(&mut self, state: &R::State, orders: &Submissions<R::Order>) -> R::State {
        let mut state = state.clone();
        self.judge.play(&mut state, orders, &mut ());
        state
    }
}

/// With no `seat`, the view is a spectator's.
fn views_are_fogged<R: Reporting>(record: &Record<R>, seat: Option<Seat>) -> Result<(), String> {
    let rules = record.rules();
    let seats: Seats = seat.into_iter().collect();
    let view = record.view(seats);
    for index in 0..=record.len() {
        let is_as_seen =
            *view.state_at(index) == rules.state_seen_by(record.state_at(index), seats);
        require!(is_as_seen, "a view has step {index} as its seat saw it");
    }
    let steps = 0..record.len();
    let is_public = record.report(steps.clone()) == record.view(Seats::NONE).report(steps);
    require!(is_public, "a record's reports are a spectator's");
    let copy = view.into_record();
    require!(copy.end().is_none(), "a copy of what a seat sees of a running game is not over");
    files_round_trip(&copy)
}

fn states_round_trip<R: Notation>(rules: &R, state: &R::State) -> Result<(), String> {
    let law = |error| format!("states come back from their JSON: {error}");
    let json = serde_json::to_string(&rules.write_state(state)).map_err(law)?;
    let read = rules.read_state(&serde_json::from_str(&json).map_err(law)?);
    let is_same = read.as_ref().ok() == Some(state);
    require!(is_same, "states come back from their JSON: {json} gave {read:?}");
    Ok(())
}

/// Opening a file judges each step afresh, so this also shows that the steps follow from each other.
fn files_round_trip<R: Notation>(record: &Record<R>) -> Result<(), String> {
    let text = record.to_json();
    let read =
        Record::<R>::from_json(&text).map_err(|error| format!("a record's file opens: {error}"))?;
    require!(read.upheld().next().is_none(), "a record's steps give their recorded results");
    let is_same = read.state() == record.state() && read.to_json() == text;
    require!(is_same, "a record comes back from its file");
    Ok(())
}
