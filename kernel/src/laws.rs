//! What must hold in every game and variant, checked over random play.

use crate::{Choices, History, Input, Judge, Notation, Rng, Rules, Seat, Seats, Submissions, Turn};

/// How many of a seat's listed orders are tried in each phase.
const LISTED_ORDERS_TRIED: usize = 24;

/// A law that a game broke, and how to see it again.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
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

/// Plays one random game of at most `steps` steps, and checks that:
///
/// - sampled, listed and default orders are accepted as they are;
/// - default orders do what no orders do;
/// - a seat that is not to act has its orders refused, and refused orders change nothing;
/// - neither the sequence in which seats submit, nor being observed, changes the result;
/// - orders come back from their text, and states from their JSON;
/// - replay, forks, undo and an amendment that changes nothing reproduce each snapshot.
///
/// # Errors
///
/// The first law that is broken.
pub fn check<R: Choices + Notation>(rules: &R, seed: u64, steps: usize) -> Result<(), Breach> {
    let mut trial = Trial {
        history: History::new(rules),
        judge: Judge::new(rules),
        menu: rules.order_generator(),
        rng: Rng::seeded(seed),
        stale: Submissions::new(),
    };
    trial.run(steps).map_err(|law| Breach { seed, step: trial.history.len(), law })
}

struct Trial<R: Choices> {
    history: History<R>,
    judge: Judge<R>,
    menu: R::OrderGenerator,
    rng: Rng,
    /// The previous orders, which by now are a fair source of illegal ones.
    stale: Submissions<R::Order>,
}

impl<R: Choices + Notation> Trial<R> {
    fn run(&mut self, steps: usize) -> Result<(), String> {
        let rules = self.history.rules().clone();
        while self.history.len() < steps {
            let state = self.history.state().clone();
            states_round_trip(&rules, &state)?;
            let input = match rules.turn(&state) {
                Turn::Over { .. } => break,
                Turn::Chance if let Some(seat) = self.volunteer(&rules, &state) => {
                    Input::Orders(self.check_orders(&rules, &state, seat.into())?)
                }
                Turn::Chance => Input::Chance(
                    rules
                        .sample_chance(&state, &mut self.rng)
                        .ok_or("due chance can be sampled")?,
                ),
                Turn::Idle => Input::Orders(self.check_orders(&rules, &state, Seats::NONE)?),
                Turn::Seats(seats) => Input::Orders(self.check_orders(&rules, &state, seats)?),
            };
            self.history
                .play(input, &mut ())
                .map_err(|error| format!("sampled input is taken: {error:?}"))?;
        }
        snapshots_are_reproduced(&self.history, &mut self.rng)
    }

    /// Now and then, a seat that may give orders before chance acts.
    fn volunteer(&mut self, rules: &R, state: &R::State) -> Option<Seat> {
        let volunteers = rules.optional_seats(state);
        volunteers.iter().nth(self.rng.below(1 + 2 * volunteers.len()))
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
            let mut listed = rules.list_orders(state, seat, &mut self.menu);
            self.rng.shuffle(&mut listed);
            for order in listed.into_iter().take(LISTED_ORDERS_TRIED) {
                text_round_trips(rules, state, seat, &order)?;
                self.accepts("listed", state, &Submissions::from_iter([(seat, order)]))?;
            }
            defaults.submit(seat, rules.default_orders(state, seat));
        }
        self.accepts("default", state, &defaults)?;
        let unordered = self.after(state, &Submissions::new());
        require!(self.after(state, &defaults) == unordered, "default orders do what no orders do");

        let mut sampled = Submissions::new();
        rules.sample_orders(state, seats, &mut self.menu, &mut self.rng, &mut sampled);
        self.accepts("sampled", state, &sampled)?;
        let expected = self.after(state, &sampled);

        let mut shares: Vec<_> = sampled.by_seat().collect();
        self.rng.shuffle(&mut shares);
        let mut shuffled = Submissions::new();
        shares.into_iter().for_each(|(seat, orders)| shuffled.submit(seat, orders.iter().cloned()));
        require!(self.after(state, &shuffled) == expected, "the sequence of seats does not matter");

        let mut observed = state.clone();
        Judge::new(rules).play(&mut observed, &sampled, &mut Vec::new());
        require!(observed == expected, "neither an observer nor used buffers change the result");

        let stale = std::mem::replace(&mut self.stale, sampled.clone());
        let legal = self.judge.validate(state, &stale).accepted().clone();
        require!(
            legal.iter().all(|(seat, _)| (seats | rules.optional_seats(state)).contains(seat)),
            "only seats that are to act can order"
        );
        require!(
            self.after(state, &stale) == self.after(state, &legal),
            "refused orders change nothing"
        );
        Ok(sampled)
    }

    fn accepts(
        &mut self,
        kind: &str,
        state: &R::State,
        orders: &Submissions<R::Order>,
    ) -> Result<(), String> {
        let verdicts = self.judge.validate(state, orders);
        let (accepted, refused) = (verdicts.accepted(), verdicts.refused());
        require!(
            accepted == orders,
            "{kind} orders are accepted as they are: {orders:?}, {refused:?}"
        );
        Ok(())
    }

    fn after(&mut self, state: &R::State, orders: &Submissions<R::Order>) -> R::State {
        let mut state = state.clone();
        self.judge.play(&mut state, orders, &mut ());
        state
    }
}

fn text_round_trips<R: Notation>(
    rules: &R,
    state: &R::State,
    seat: Seat,
    order: &R::Order,
) -> Result<(), String> {
    let text = rules.write_order(order);
    let read = rules.read_order(state, seat, &text);
    require!(
        read.as_ref() == Ok(order),
        "orders come back from their text: {text:?} gave {read:?}"
    );
    Ok(())
}

fn states_round_trip<R: Notation>(rules: &R, state: &R::State) -> Result<(), String> {
    let law = |error| format!("states come back from their JSON: {error}");
    let json = serde_json::to_string(&rules.write_state(state)).map_err(law)?;
    let read = rules.read_state(&serde_json::from_str(&json).map_err(law)?);
    require!(
        read.as_ref().ok() == Some(state),
        "states come back from their JSON: {json} gave {read:?}"
    );
    Ok(())
}

fn snapshots_are_reproduced<R: Rules>(history: &History<R>, rng: &mut Rng) -> Result<(), String> {
    history
        .replay(&mut ())
        .map_err(|divergence| format!("replay reproduces each snapshot: {divergence}"))?;

    let steps: Vec<_> = history.steps().collect();
    let mut undone = history.clone();
    for step in steps.iter().rev() {
        require!(
            undone.undo().is_some() && undone.state() == step.before(),
            "undo restores each snapshot"
        );
    }
    if steps.is_empty() {
        return Ok(());
    }

    let index = rng.below(steps.len());
    let fork = history.fork(index);
    require!(
        fork.is_some_and(|fork| fork.state() == steps[index].before()),
        "a fork starts from its snapshot"
    );
    let same = history.amend(index, steps[index].input().clone()).is_ok_and(|amendment| {
        amendment.history.state() == history.state()
            && amendment.lapses.is_empty()
            && amendment.stop.is_none()
    });
    require!(same, "amending step {index} with its own input changes nothing");
    Ok(())
}
