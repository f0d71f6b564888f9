//! The ordered logit, or proportional odds model: one score, cut at N − 1 thresholds.
//!
//! P(y ≤ k) = σ(θₖ − β·x). All classes share β, so the curves never cross. A row of class k has
//! the likelihood σ(θₖ − s) − σ(θₖ₋₁ − s), whose logarithm is concave. McCullagh (1980).

use ndarray::s;
use serde::{Deserialize, Serialize};

use super::logistic::LogisticRegression;
use crate::learn::model::{Attribute, Fit, Predictor, Report, winners};
use crate::learn::newton::{Newton, Objective};
use crate::learn::problem::{Classes, Problem};
use crate::numeric::gram::gram;
use crate::numeric::slices::{Work, breathe};
use crate::numeric::stats::sigmoid;
use crate::numeric::vector::{add_scaled, dot};
use crate::numeric::{Matrix, matrix_by_row, row};
use crate::text::Result;

#[derive(Clone, Serialize, Deserialize)]
pub struct OrderedLogit {
    pub labels: Vec<f64>,
    pub coefficients: Vec<f64>,
    pub thresholds: Vec<f64>,
}

impl OrderedLogit {
    pub fn fit<'a>(
        settings: &'a LogisticRegression,
        problem: Problem<'a>,
    ) -> Work<'a, Result<Fit<Self>>> {
        Box::pin(async move {
            let classes = problem.classes()?;
            let (likelihood, start) = Likelihood::new(problem, &classes, settings.c);
            let mut newton =
                Newton::start(likelihood, start, settings.curvature, settings.tol).await;
            newton.minimise(settings.max_iter).await;
            let mut report = Report::default();
            settings.account_for(&newton, &mut report);
            let (coefficients, thresholds) = newton.at.split_at(problem.factors());
            Ok(report.on(Self {
                labels: classes.labels.clone(),
                coefficients: coefficients.to_vec(),
                thresholds: thresholds.to_vec(),
            }))
        })
    }

    fn class_probabilities(&self, x: &Matrix) -> Matrix {
        matrix_by_row(x.nrows(), self.labels.len(), |index, out| {
            let score = dot(&self.coefficients, row(x, index));
            for (class, probability) in out.iter_mut().enumerate() {
                *probability = Band::new(&self.thresholds, class, score).probability();
            }
        })
    }
}

impl Predictor for OrderedLogit {
    fn predict(&self, x: &Matrix) -> Vec<f64> {
        winners(&self.labels, &self.class_probabilities(x))
    }

    fn probabilities(&self, x: &Matrix) -> Option<Matrix> {
        Some(self.class_probabilities(x))
    }

    fn attributes(&self) -> Vec<(&'static str, Attribute)> {
        vec![
            ("classes_", Attribute::Vector(self.labels.clone())),
            ("coef_", Attribute::Vector(self.coefficients.clone())),
            ("thresholds_", Attribute::Vector(self.thresholds.clone())),
        ]
    }
}

/// A class's two thresholds, measured from a row's score.
///
/// σ(upper) − σ(lower) equals σ(upper) · σ(−lower) · (1 − e^(lower − upper)). The product loses no
/// digits in the tails, and its logarithm is two log-losses plus a term that keeps the thresholds apart.
struct Band {
    lower: f64,
    upper: f64,
}

impl Band {
    fn new(thresholds: &[f64], class: usize, score: f64) -> Self {
        let lower = class.checked_sub(1).map_or(f64::NEG_INFINITY, |below| thresholds[below]);
        Self {
            lower: lower - score,
            upper: thresholds.get(class).unwrap_or(&f64::INFINITY) - score,
        }
    }

    fn probability(&self) -> f64 {
        sigmoid(self.upper) * sigmoid(-self.lower) * -(self.lower - self.upper).exp_m1()
    }

    /// The chances of falling below and above the band.
    fn tails(&self) -> [f64; 2] {
        [sigmoid(self.lower), sigmoid(-self.upper)]
    }

    /// How hard the last term pushes the thresholds apart.
    fn repulsion(&self) -> f64 {
        1.0 / (self.upper - self.lower).exp_m1()
    }
}

/// The negative log-likelihood plus ‖β‖² / 2C. The parameters are β, then the thresholds.
pub struct Likelihood<'a> {
    problem: Problem<'a>,
    classes: &'a Classes,
    penalty: f64,
    at: Vec<f64>,
}

impl<'a> Likelihood<'a> {
    /// The objective, and its minimum among the models with β = 0.
    pub fn new(problem: Problem<'a>, classes: &'a Classes, c: f64) -> (Self, Vec<f64>) {
        let mut start = vec![0.0; problem.factors()];
        for cut in 1..classes.count() {
            let (below, above) = classes.weights.split_at(cut);
            start.push((below.iter().sum::<f64>() / above.iter().sum::<f64>()).ln());
        }
        (Self { problem, classes, penalty: 1.0 / c, at: start.clone() }, start)
    }

    fn band(&self, row: usize) -> Band {
        let (beta, thresholds) = self.at.split_at(self.problem.factors());
        Band::new(thresholds, self.classes.of_row[row], dot(beta, self.problem.row(row)))
    }

    /// Where the row's lower and upper thresholds stand among the parameters, if it has them.
    fn edges(&self, row: usize) -> [Option<usize>; 2] {
        let (class, first) = (self.classes.of_row[row], self.problem.factors());
        [
            (class > 0).then(|| first + class - 1),
            (class + 1 < self.classes.count()).then_some(first + class),
        ]
    }

    /// The row's weighted curvature from each tail, and from the repulsion.
    fn curvatures(&self, row: usize) -> ([f64; 2], f64) {
        let (band, weight) = (self.band(row), self.problem.weight(row));
        (
            band.tails().map(|tail| weight * tail * (1.0 - tail)),
            weight * band.repulsion() * (1.0 + band.repulsion()),
        )
    }
}

impl Objective for Likelihood<'_> {
    fn size(&self) -> usize {
        self.at.len()
    }

    fn problem(&self) -> Problem<'_> {
        self.problem
    }

    async fn evaluate(&mut self, at: &[f64]) -> (f64, Vec<f64>) {
        self.at = at.to_vec();
        let beta = &at[..self.problem.factors()];
        let (mut value, mut gradient) = (0.5 * self.penalty * dot(beta, beta), vec![0.0; at.len()]);
        add_scaled(&mut gradient, self.penalty, beta);
        for row in (0..self.problem.rows()).filter(|&row| self.problem.weight(row) > 0.0) {
            let (band, weight) = (self.band(row), self.problem.weight(row));
            let ([below, above], repulsion) = (band.tails(), band.repulsion());
            value -= weight * band.probability().max(0.0).ln();
            add_scaled(&mut gradient, weight * (above - below), self.problem.row(row));
            for (edge, slope) in
                self.edges(row).into_iter().zip([below + repulsion, -above - repulsion])
            {
                edge.inspect(|&edge| gradient[edge] += weight * slope);
            }
            if row.is_multiple_of(4096) {
                breathe().await;
            }
        }
        (value, gradient)
    }

    async fn hessian(&self, stride: usize) -> Matrix {
        let factors = self.problem.factors();
        let write_row = |sampled: usize, out: &mut [f64]| {
            let root = self.curvatures(sampled * stride).0.iter().sum::<f64>().sqrt();
            out.iter_mut()
                .zip(self.problem.row(sampled * stride))
                .for_each(|(out, x)| *out = root * x);
        };
        let mut hessian = Matrix::zeros((self.size(), self.size()));
        let of_beta = gram(self.problem.rows().div_ceil(stride), factors, &write_row).await;
        hessian.slice_mut(s![..factors, ..factors]).assign(&of_beta);
        for row in (0..self.problem.rows()).step_by(stride) {
            let (edges, (tails, repulsion)) = (self.edges(row), self.curvatures(row));
            for side in 0..2 {
                let Some(edge) = edges[side] else { continue };
                hessian[[edge, edge]] += tails[side] + repulsion;
                edges[1 - side].inspect(|&other| hessian[[edge, other]] -= repulsion);
                for (j, x) in self.problem.row(row).iter().enumerate() {
                    hessian[[edge, j]] -= tails[side] * x;
                    hessian[[j, edge]] -= tails[side] * x;
                }
            }
        }
        hessian *= stride as f64;
        (0..factors).for_each(|j| hessian[[j, j]] += self.penalty);
        hessian
    }

    fn hessian_diagonal(&self) -> Vec<f64> {
        let mut diagonal = vec![0.0; self.size()];
        diagonal[..self.problem.factors()].fill(self.penalty);
        for row in 0..self.problem.rows() {
            let (tails, repulsion) = self.curvatures(row);
            diagonal
                .iter_mut()
                .zip(self.problem.row(row))
                .for_each(|(cell, x)| *cell += (tails[0] + tails[1]) * x * x);
            for (edge, tail) in self.edges(row).into_iter().zip(tails) {
                edge.inspect(|&edge| diagonal[edge] += tail + repulsion);
            }
        }
        diagonal
    }

    fn largest_score(&self, parameters: &[f64]) -> f64 {
        let distances = (0..self.problem.rows()).flat_map(|row| {
            let score = dot(self.problem.row(row), parameters);
            self.edges(row).into_iter().flatten().map(move |edge| (parameters[edge] - score).abs())
        });
        distances.fold(0.0, f64::max)
    }
}
