//! Σ loss(scores of row i) + ‖β‖² / 2C, for any smooth loss of linear scores.
//!
//! By the chain rule the gradient is Σ loss′ · xᵢ and the Hessian Σ loss″ · xᵢxᵢᵀ, so a method
//! only has to supply the two derivatives of its loss.

use std::ops::Range;

use ndarray::s;

use super::Line;
use crate::learn::newton::Objective;
use crate::learn::problem::Problem;
use crate::numeric::Matrix;
use crate::numeric::gram::gram;
use crate::numeric::slices::breathe;
use crate::numeric::vector::{add_scaled_rows, dot};

/// A block's rows are read twice, so they should fit in the processor's cache.
const BLOCK_ROWS: usize = 64;

pub trait RowLoss {
    /// How many scores a row has.
    fn outputs(&self) -> usize {
        1
    }

    /// For a block of rows from `first` on: writes each one's loss, and replaces each score by the loss's slope along it.
    fn slopes(&self, first: usize, scores: &mut [f64], losses: &mut [f64]);

    /// The second derivative along scores `a` and `b`. Never positive unless they are the same.
    fn curvature(&self, row: usize, slopes: &[f64], a: usize, b: usize) -> f64;
}

/// The intercept is the coefficient of one more, constant, factor.
#[derive(Clone, Copy)]
pub struct Intercept {
    /// That factor's value; zero for no intercept.
    pub constant: f64,
    pub is_penalised: bool,
}

/// The parameters are each output's coefficients followed by its intercept.
pub struct LinearObjective<'a, L> {
    problem: Problem<'a>,
    loss: L,
    intercept: Intercept,
    /// 1 / C
    penalty: f64,
    /// Each row's slopes at the point last evaluated.
    slopes: Vec<f64>,
}

impl<'a, L: RowLoss> LinearObjective<'a, L> {
    pub fn new(problem: Problem<'a>, loss: L, c: f64, intercept: Intercept) -> Self {
        let slopes = vec![0.0; problem.rows() * loss.outputs()];
        Self { problem, loss, intercept, penalty: 1.0 / c, slopes }
    }

    pub fn lines(&self, parameters: &[f64]) -> Vec<Line> {
        let factors = self.problem.factors();
        let line = |of: &[f64]| Line {
            coefficients: of[..factors].to_vec(),
            intercept: of[factors] * self.intercept.constant,
        };
        parameters.chunks(factors + 1).map(line).collect()
    }

    fn penalty_on(&self, parameter: usize) -> f64 {
        let is_intercept = (parameter + 1).is_multiple_of(self.problem.factors() + 1);
        if is_intercept && !self.intercept.is_penalised { 0.0 } else { self.penalty }
    }

    fn weighted_curvature(&self, row: usize, a: usize, b: usize) -> f64 {
        let outputs = self.loss.outputs();
        self.problem.weight(row)
            * self.loss.curvature(row, &self.slopes[row * outputs..][..outputs], a, b)
    }

    /// Adds these rows' slopes to the gradient, and returns their weighted loss.
    fn add_rows(&mut self, rows: Range<usize>, at: &[f64], gradient: &mut [f64]) -> f64 {
        let (problem, outputs, constant) =
            (self.problem, self.loss.outputs(), self.intercept.constant);
        let width = problem.factors() + 1;
        let scores = &mut self.slopes[rows.start * outputs..rows.end * outputs];
        for (output, line) in at.chunks_exact(width).enumerate() {
            let (coefficients, intercept) = (&line[..width - 1], constant * line[width - 1]);
            for (scores, row) in scores.chunks_exact_mut(outputs).zip(rows.clone()) {
                scores[output] = dot(coefficients, problem.row(row)) + intercept;
            }
        }
        let mut losses = [0.0; BLOCK_ROWS];
        self.loss.slopes(rows.start, scores, &mut losses[..rows.len()]);
        for (output, gradient) in gradient.chunks_exact_mut(width).enumerate() {
            let slopes = scores[output..].iter().step_by(outputs).zip(rows.clone());
            let pulls = slopes.map(|(slope, row)| (problem.weight(row) * slope, problem.row(row)));
            gradient[width - 1] += constant * pulls.clone().map(|(pull, _)| pull).sum::<f64>();
            add_scaled_rows(gradient, pulls.filter(|&(pull, _)| pull != 0.0));
        }
        losses.iter().zip(rows).map(|(loss, row)| problem.weight(row) * loss).sum()
    }
}

impl<L: RowLoss> Objective for LinearObjective<'_, L> {
    fn size(&self) -> usize {
        (self.problem.factors() + 1) * self.loss.outputs()
    }

    fn problem(&self) -> Problem<'_> {
        self.problem
    }

    async fn evaluate(&mut self, at: &[f64]) -> (f64, Vec<f64>) {
        let mut gradient: Vec<f64> =
            at.iter().enumerate().map(|(j, value)| self.penalty_on(j) * value).collect();
        let mut value = 0.5 * dot(at, &gradient);
        for start in (0..self.problem.rows()).step_by(BLOCK_ROWS) {
            value += self.add_rows(
                start..self.problem.rows().min(start + BLOCK_ROWS),
                at,
                &mut gradient,
            );
            if start.is_multiple_of(16 * BLOCK_ROWS) {
                breathe().await;
            }
        }
        (value, gradient)
    }

    async fn hessian(&self, stride: usize) -> Matrix {
        let width = self.problem.factors() + 1;
        let mut hessian = Matrix::zeros((self.size(), self.size()));
        for (a, b) in (0..self.loss.outputs()).flat_map(|a| (0..=a).map(move |b| (a, b))) {
            let write_row = |sampled: usize, out: &mut [f64]| {
                let root = self.weighted_curvature(sampled * stride, a, b).abs().sqrt();
                out.iter_mut()
                    .zip(self.problem.row(sampled * stride))
                    .for_each(|(out, x)| *out = root * x);
                out[width - 1] = root * self.intercept.constant;
            };
            let sign = if a == b { 1.0 } else { -1.0 };
            let block = gram(self.problem.rows().div_ceil(stride), width, &write_row).await
                * (sign * stride as f64);
            for (down, across) in [(a * width, b * width), (b * width, a * width)] {
                hessian.slice_mut(s![down..down + width, across..across + width]).assign(&block);
            }
        }
        // Several scores compete, so raising them all alike changes nothing and the Hessian is singular.
        // The gradient never points that way, and curvature added along it leaves the step as it was.
        if self.loss.outputs() > 1 {
            let diagonal = hessian.diag().to_vec();
            for (i, j) in (0..self.size())
                .flat_map(|i| (i % width..self.size()).step_by(width).map(move |j| (i, j)))
            {
                hessian[[i, j]] += diagonal[i % width];
            }
        }
        hessian.diag_mut().iter_mut().enumerate().for_each(|(j, cell)| *cell += self.penalty_on(j));
        hessian
    }

    fn hessian_diagonal(&self) -> Vec<f64> {
        let mut diagonal: Vec<f64> = (0..self.size()).map(|j| self.penalty_on(j)).collect();
        for (output, cells) in diagonal.chunks_mut(self.problem.factors() + 1).enumerate() {
            for row in 0..self.problem.rows() {
                let curvature = self.weighted_curvature(row, output, output);
                let factors = self.problem.row(row).iter().chain([&self.intercept.constant]);
                cells.iter_mut().zip(factors).for_each(|(cell, x)| *cell += curvature * x * x);
            }
        }
        diagonal
    }

    fn largest_score(&self, parameters: &[f64]) -> f64 {
        let lines = self.lines(parameters);
        let scores = lines
            .iter()
            .flat_map(|line| (0..self.problem.rows()).map(|row| line.score(self.problem.row(row))));
        scores.fold(0.0, |largest, score| score.abs().max(largest))
    }
}
