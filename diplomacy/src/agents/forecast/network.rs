//! The small network that rates a power's claim to a centre.
//!
//! It uses only the arithmetic that every machine rounds alike, so that games repeat everywhere.

use std::fmt;
use std::sync::{Arc, LazyLock};

use super::features::{CONTENDERS, Contest, INPUTS, larger};

/// The size of its one hidden layer.
pub const HIDDEN: usize = 24;

/// The weights. As text, they are a row on each line.
#[derive(Clone, Debug)]
pub struct Network {
    /// A row for each input, and a last one that weighs the hidden layer.
    pub rows: [[f32; HIDDEN]; INPUTS + 1],
}

impl Network {
    /// The weights that `cargo xtask tune` wrote.
    pub fn tuned() -> Arc<Network> {
        static TUNED: LazyLock<Arc<Network>> = LazyLock::new(|| {
            Arc::new(Network::parse(include_str!("network.txt")).expect("the weights are whole"))
        });
        TUNED.clone()
    }

    /// Reads weights as they are displayed.
    pub fn parse(text: &str) -> Option<Network> {
        let mut numbers = text.split_whitespace();
        let mut rows = [[0.0; HIDDEN]; INPUTS + 1];
        for weight in rows.as_flattened_mut() {
            *weight = numbers.next()?.parse().ok()?;
        }
        numbers.next().is_none().then_some(Network { rows })
    }

    /// The hidden layer for one claim.
    #[inline]
    pub fn hidden(&self, inputs: &[f32; INPUTS]) -> [f32; HIDDEN] {
        let mut hidden = [0.0; HIDDEN];
        for (input, row) in inputs.iter().zip(&self.rows) {
            for (sum, weight) in hidden.iter_mut().zip(row) {
                *sum += input * weight;
            }
        }
        hidden.map(|sum| larger(sum, 0.0))
    }

    /// Each contender's chance of owning the centre. What is left is the chance that none does.
    #[inline]
    pub fn chances(&self, contest: &Contest) -> [f32; CONTENDERS] {
        let mut ratings = [f32::MIN; CONTENDERS];
        for (rating, inputs) in ratings.iter_mut().zip(contest.inputs()) {
            let hidden = self.hidden(inputs);
            *rating = hidden.iter().zip(&self.rows[INPUTS]).map(|(sum, weight)| sum * weight).sum();
        }
        let best = ratings.into_iter().fold(0.0, larger);
        let odds = ratings.map(|rating| exp_of_negative(rating - best));
        let total = exp_of_negative(-best) + odds.iter().sum::<f32>();
        odds.map(|odds| odds / total)
    }
}

/// Nearly `exp(x)` for `x <= 0`, as `(1 + x / 64)^64`. It stops short of numbers so small that they are slow.
#[inline]
fn exp_of_negative(x: f32) -> f32 {
    (0..6).fold(1.0 + larger(x, -24.0) / 64.0, |power, _| power * power)
}

impl fmt::Display for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for row in &self.rows {
            writeln!(f, "{}", row.map(|weight| format!("{weight:.3}")).join(" "))?;
        }
        Ok(())
    }
}
