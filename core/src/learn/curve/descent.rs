//! Gradient descent: step against the slope of the loss, θ ← θ − rate · ∇L.
//!
//! Batch descent measures the slope on every row. Mini-batch and stochastic descent measure it on a
//! few rows or on one, which is cheaper and right only on average.

use super::{CurveProblem, Parameters, Survey};
use crate::numeric::pick;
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

    pub fn step(&mut self, problem: CurveProblem, from: Survey, rate: f64) -> Survey {
        let pull = if self.batch_size >= problem.x.len() {
            from.pull
        } else {
            self.next_batch_pull(problem, from.at)
        };
        problem.survey([0, 1].map(|j| from.at[j] + rate * 2.0 * pull[j]))
    }

    fn next_batch_pull(&mut self, problem: CurveProblem, at: Parameters) -> [f64; 2] {
        if self.unread.is_empty() {
            self.unread = self.random.permutation(problem.x.len());
        }
        let batch = self.unread.split_off(self.unread.len().saturating_sub(self.batch_size));
        CurveProblem { x: &pick(problem.x, &batch), y: &pick(problem.y, &batch), ..problem }
            .survey(at)
            .pull
    }
}

pub fn has_diverged(first_loss: f64, loss: f64) -> bool {
    loss.is_nan() || loss > RUNAWAY * first_loss
}
