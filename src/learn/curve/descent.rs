//! Gradient descent: step against the slope of the loss, θ ← θ − rate · ∇L.
//!
//! Batch descent measures the slope on every row. Mini-batch and stochastic descent measure it on a
//! few rows or on one, which is cheaper and right only on average.

use super::{CurveProblem, Parameters};
use crate::numeric::random::Random;

/// A loss this many times the starting one is not coming back.
const RUNAWAY: f64 = 50.0;

pub struct GradientDescent {
    batch_size: usize,
    /// Rows not yet read in this pass over the data.
    unread: Vec<usize>,
    random: Random,
}

impl GradientDescent {
    pub fn new(batch_size: usize, random: Random) -> Self {
        Self { batch_size, unread: Vec::new(), random }
    }

    pub fn step(&mut self, problem: CurveProblem, at: Parameters, rate: f64) -> Parameters {
        if self.unread.is_empty() {
            self.unread = self.random.permutation(problem.x.len());
        }
        let batch = self.unread.split_off(self.unread.len().saturating_sub(self.batch_size));
        let mut next = at;
        for &row in &batch {
            let (residual, slopes) = problem.residual(at, row);
            for (parameter, slope) in next.iter_mut().zip(slopes) {
                *parameter += rate * 2.0 * residual * slope / batch.len() as f64;
            }
        }
        next
    }
}

pub fn has_diverged(first_loss: f64, loss: f64) -> bool {
    loss.is_nan() || loss > RUNAWAY * first_loss
}
