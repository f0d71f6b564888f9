//! Newton's method for smooth, convex objectives: fit a bowl at the current point, jump to its bottom.
//!
//! The step is −H⁻¹g, halved until the objective falls. The Hessian H is the expensive part, so
//! [`Curvature::Estimated`] starts from a cheap guess at it (from a sample of the rows, or its
//! diagonal) and corrects the guess from the latest steps, which is L-BFGS. The gradient always uses
//! every row, so both kinds reach the same minimum. Nocedal and Wright (2006), chapters 3 and 7.

use std::collections::VecDeque;

use super::problem::Problem;
use crate::numeric::Matrix;
use crate::numeric::decompose::Cholesky;
use crate::numeric::vector::{add_scaled, difference, dot};

/// With more parameters than this, factoring the Hessian costs more than it saves.
const MOST_FACTORED: usize = 400;
const SAMPLED_ROWS_PER_FACTOR: usize = 60;
/// A sampled Hessian that has not finished the job by now is misleading.
const MOST_SAMPLED_STEPS: usize = 15;
const REMEMBERED_STEPS: usize = 12;

pub trait Objective {
    /// The number of parameters.
    fn size(&self) -> usize;
    fn problem(&self) -> Problem<'_>;
    /// The value and the gradient.
    async fn evaluate(&mut self, at: &[f64]) -> (f64, Vec<f64>);
    /// The Hessian at the point last evaluated, estimated from every `stride`-th row.
    async fn hessian(&self, stride: usize) -> Matrix;
    fn hessian_diagonal(&self) -> Vec<f64>;
    /// The largest score, in magnitude, that these parameters give any row.
    fn largest_score(&self, parameters: &[f64]) -> f64;
}

#[derive(Clone, Copy, PartialEq)]
pub enum Curvature {
    Exact,
    Estimated,
}

enum Guess {
    Factored(Cholesky),
    Diagonal(Vec<f64>),
}

pub struct Newton<O> {
    pub objective: O,
    pub at: Vec<f64>,
    pub value: f64,
    pub steps: usize,
    pub converged: bool,
    gradient: Vec<f64>,
    first_value: f64,
    /// Converged when a step promises less than tol² of the objective.
    tol: f64,
    /// The row stride for the Hessian; `None` for the diagonal alone.
    stride: Option<usize>,
    guess: Guess,
    /// Recent steps, each with the change in gradient that it caused.
    history: VecDeque<(Vec<f64>, Vec<f64>)>,
    last_step: Vec<f64>,
    /// The fall in the objective that the last step promised: −g · step.
    promised: f64,
}

impl<O: Objective> Newton<O> {
    pub async fn start(mut objective: O, at: Vec<f64>, curvature: Curvature, tol: f64) -> Self {
        let (value, gradient) = objective.evaluate(&at).await;
        let problem = objective.problem();
        let stride = match curvature {
            Curvature::Exact => Some(1),
            Curvature::Estimated if objective.size() > MOST_FACTORED => None,
            Curvature::Estimated => Some(
                (problem.rows() / (SAMPLED_ROWS_PER_FACTOR * problem.factors().max(16))).max(1),
            ),
        };
        let guess = Guess::Diagonal(if stride.is_none() {
            objective.hessian_diagonal()
        } else {
            Vec::new()
        });
        let last_step = vec![0.0; at.len()];
        Self {
            objective,
            at,
            value,
            steps: 0,
            converged: false,
            gradient,
            first_value: value,
            tol,
            stride,
            guess,
            history: VecDeque::new(),
            last_step,
            promised: f64::INFINITY,
        }
    }

    pub async fn minimise(&mut self, max_iter: usize) {
        while !self.converged && self.steps < max_iter {
            self.step().await;
        }
    }

    pub async fn step(&mut self) {
        self.refresh_guess().await;
        let mut step = self.direction();
        self.promised = -dot(&self.gradient, &step);
        self.converged =
            self.promised <= self.tol.max(1e-11).powi(2) * self.value.max(1e-6 * self.first_value);
        self.steps += 1;
        for _ in 0..100 {
            let mut trial = self.at.clone();
            add_scaled(&mut trial, 1.0, &step);
            let (value, gradient) = self.objective.evaluate(&trial).await;
            if value <= self.value * (1.0 + 1e-13) + 1e-4 * dot(&self.gradient, &step) {
                self.remember(&step, difference(&gradient, &self.gradient));
                (self.at, self.value, self.gradient, self.last_step) =
                    (trial, value, gradient, step);
                return;
            }
            // A sample that overshoots has missed something, such as a rare dummy factor.
            self.stride = self.stride.map(|_| 1);
            crate::numeric::vector::scale(&mut step, 0.5);
        }
        // No step helps, so the objective is as low as rounding lets it go.
        self.objective.evaluate(&self.at).await;
        self.converged = true;
    }

    /// True if the scores still move while the objective no longer does: the minimum is at infinity.
    pub fn is_running_away(&self) -> bool {
        self.promised < 1e-7 * self.first_value
            && self.objective.largest_score(&self.last_step) > 0.3
    }

    async fn refresh_guess(&mut self) {
        let Some(stride) = &mut self.stride else { return };
        if self.steps >= MOST_SAMPLED_STEPS {
            *stride = 1;
        }
        let is_far = self.promised > 1e-2 * self.value;
        if *stride == 1 || is_far {
            self.guess = factor(self.objective.hessian(*stride).await);
            self.history.clear();
        }
    }

    fn remember(&mut self, step: &[f64], gradient_change: Vec<f64>) {
        if dot(step, &gradient_change) > 0.0 {
            self.history.push_front((step.to_vec(), gradient_change));
            self.history.truncate(REMEMBERED_STEPS);
        }
    }

    /// −H⁻¹g by L-BFGS's two loops. With no history, it is the plain Newton step.
    fn direction(&self) -> Vec<f64> {
        let mut direction: Vec<f64> = self.gradient.iter().map(|slope| -slope).collect();
        let mut shares = Vec::new();
        for (step, change) in &self.history {
            let share = dot(step, &direction) / dot(step, change);
            add_scaled(&mut direction, -share, change);
            shares.push(share);
        }
        direction = match &self.guess {
            Guess::Factored(hessian) => hessian.solve(&direction),
            Guess::Diagonal(diagonal) => {
                let divided = |v: &[f64]| -> Vec<f64> {
                    v.iter()
                        .zip(diagonal)
                        .map(|(v, &d)| if d > 0.0 { v / d } else { 0.0 })
                        .collect()
                };
                let size = self.history.front().map_or(1.0, |(step, change)| {
                    dot(step, change) / dot(change, &divided(change))
                });
                divided(&direction).iter().map(|value| size * value).collect()
            }
        };
        for ((step, change), share) in self.history.iter().zip(shares).rev() {
            let correction = share - dot(change, &direction) / dot(step, change);
            add_scaled(&mut direction, correction, step);
        }
        direction
    }
}

/// Twin factors make the Hessian singular, so its diagonal is raised until it can be factored.
fn factor(mut hessian: Matrix) -> Guess {
    for damping in [1e-13, 1e-10, 1e-7, 1e-4, 1e-1] {
        hessian
            .diag_mut()
            .mapv_inplace(|cell| if cell > 0.0 { cell * (1.0 + damping) } else { 1.0 });
        if let Some(factored) = Cholesky::new(&hessian) {
            return Guess::Factored(factored);
        }
    }
    Guess::Diagonal(hessian.diag().to_vec())
}
