//! Fits the network to who went on to own each centre, by temporal differences and Adam.

use boardjudge_diplomacy::tuning::{CONTENDERS, Contest, Features, HIDDEN, INPUTS, Network};
use boardjudge_diplomacy::{Position, Rng, Variant};
use rayon::prelude::*;

use crate::self_play::Game;

/// How much each year counts beside the one before.
const DISCOUNT: f32 = 2.0 / 3.0;
/// How far a target rests on what happened later, and not on the next forecast: the λ of TD(λ).
const HINDSIGHT: f32 = 0.75;
const EPOCHS: usize = 6;
const POSITIONS_PER_STEP: usize = 16;
const LEARNING_RATE: f32 = 0.004;

type Rows = [[f32; HIDDEN]; INPUTS + 1];

/// A position, and for each centre the chances that its contenders should have been given.
struct Example<'a> {
    variant: usize,
    position: &'a Position,
    targets: Vec<[f32; CONTENDERS]>,
}

pub struct Trainer {
    network: Network,
    /// Adam's running means of the gradient and of its square.
    mean: Rows,
    mean_square: Rows,
    rng: Rng,
}

impl Trainer {
    pub fn new(mut rng: Rng) -> Trainer {
        let mut rows = [[0.0; HIDDEN]; INPUTS + 1];
        for weight in rows.as_flattened_mut() {
            *weight = (rng.below(601) as f32 - 300.0) / 1000.0;
        }
        let zeros = [[0.0; HIDDEN]; INPUTS + 1];
        Trainer { network: Network { rows }, mean: zeros, mean_square: zeros, rng }
    }

    pub fn network(&self) -> &Network {
        &self.network
    }

    /// The mean square of the differences between forecasts and their targets, for a centre.
    pub fn error(&self, variants: &[Variant], games: &[Game]) -> f64 {
        let mut features: Vec<_> = variants.iter().map(Features::new).collect();
        let mut sum = 0.0;
        let mut count = 0.0;
        for example in self.examples(variants, &games.iter().collect::<Vec<_>>()) {
            let mut targets = example.targets.iter();
            features[example.variant].visit(example.position, |_, contest| {
                let pairs = self
                    .network
                    .chances(contest)
                    .into_iter()
                    .zip(targets.next().into_iter().flatten());
                sum +=
                    pairs.map(|(chance, target)| f64::from(chance - target).powi(2)).sum::<f64>();
                count += 1.0;
            });
        }
        sum / count
    }

    pub fn train(&mut self, variants: &[Variant], games: &[&Game]) {
        let mut features: Vec<_> = variants.iter().map(Features::new).collect();
        for epoch in 0..EPOCHS {
            let mut examples = self.examples(variants, games);
            self.rng.shuffle(&mut examples);
            let fade = (EPOCHS - epoch) as f32 / EPOCHS as f32;
            for batch in examples.chunks(POSITIONS_PER_STEP) {
                let mut gradient = [[0.0; HIDDEN]; INPUTS + 1];
                for example in batch {
                    let mut targets = example.targets.iter();
                    features[example.variant].visit(example.position, |_, contest| {
                        if let Some(targets) = targets.next() {
                            add_gradient(&self.network, contest, targets, &mut gradient);
                        }
                    });
                }
                self.step(&gradient, LEARNING_RATE * fade * fade);
            }
        }
    }

    fn step(&mut self, gradient: &Rows, rate: f32) {
        let weights = self.network.rows.as_flattened_mut().iter_mut().zip(gradient.as_flattened());
        let means =
            self.mean.as_flattened_mut().iter_mut().zip(self.mean_square.as_flattened_mut());
        for ((weight, slope), (mean, mean_square)) in weights.zip(means) {
            *mean += (slope - *mean) / 10.0;
            *mean_square += (slope * slope - *mean_square) / 200.0;
            *weight -= rate * (*mean / (mean_square.sqrt() + 1e-4) + *weight / 1000.0);
        }
    }

    fn examples<'a>(&self, variants: &[Variant], games: &[&'a Game]) -> Vec<Example<'a>> {
        games
            .par_iter()
            .flat_map_iter(|game| self.examples_of(&variants[game.variant], game))
            .collect()
    }

    /// Works back from the end of the game, where the forecast itself stands in for what followed.
    fn examples_of<'a>(&self, variant: &Variant, game: &'a Game) -> Vec<Example<'a>> {
        let mut features = Features::new(variant);
        let powers = variant.powers().len();
        let centres = variant.map().centres();
        // By centre and then by power: who is to own it, as seen from the next position.
        let mut future = vec![0.0; centres.len() * powers];
        let mut next: Option<&Position> = None;
        let mut examples = Vec::new();
        for position in game.positions.iter().rev() {
            let counted = next.filter(|next| {
                next.phase().year() > position.phase().year() || !next.winners().is_empty()
            });
            let hindsight = if next.is_some() { HINDSIGHT } else { 0.0 };
            let mut targets = Vec::with_capacity(centres.len());
            features.visit(position, |centre, contest| {
                let future = &mut future[targets.len() * powers..][..powers];
                if let Some(counted) = counted {
                    scale(future, DISCOUNT);
                    if let Some(owner) = counted.owner(centre) {
                        future[owner.index()] += 1.0 - DISCOUNT;
                    }
                }
                let mut target = [0.0; CONTENDERS];
                for (target, power) in target.iter_mut().zip(contest.powers()) {
                    *target = future[power.index()];
                }
                targets.push(target);
                scale(future, hindsight);
                for (power, chance) in contest.powers().iter().zip(self.network.chances(contest)) {
                    future[power.index()] += (1.0 - hindsight) * chance;
                }
            });
            if next.replace(position).is_some() {
                examples.push(Example { variant: game.variant, position, targets });
            }
        }
        examples
    }
}

fn scale(chances: &mut [f32], factor: f32) {
    for chance in chances {
        *chance *= factor;
    }
}

/// Adds the gradient of the cross-entropy between a contest's chances and its targets.
fn add_gradient(
    network: &Network,
    contest: &Contest,
    targets: &[f32; CONTENDERS],
    gradient: &mut Rows,
) {
    let chances = network.chances(contest);
    for ((inputs, chance), target) in contest.inputs().iter().zip(chances).zip(targets) {
        let error = chance - target;
        let hidden = network.hidden(inputs);
        let mut hidden_errors = [0.0; HIDDEN];
        for neuron in 0..HIDDEN {
            gradient[INPUTS][neuron] += error * hidden[neuron];
            hidden_errors[neuron] =
                f32::from(hidden[neuron] > 0.0) * error * network.rows[INPUTS][neuron];
        }
        for (row, input) in gradient.iter_mut().zip(inputs) {
            for (slope, error) in row.iter_mut().zip(hidden_errors) {
                *slope += input * error;
            }
        }
    }
}
