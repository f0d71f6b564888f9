//! AdaBoost: fit a weak model, raise the weight of the rows that it got wrong, and fit another.
//!
//! A model whose weighted error is e gets the vote ln((1 − e) / e) + ln(K − 1) among K classes, and
//! the weight of each row that it missed is multiplied by e to the power of that vote. Freund and
//! Schapire (1997); for several classes, the SAMME rule of Zhu and others (2009).

use serde::{Deserialize, Serialize};

use crate::ensure;
use crate::learn::model::{Attribute, Predictor, winners};
use crate::learn::problem::Problem;
use crate::learn::tree::as_shares;
use crate::numeric::stats::softmax;
use crate::numeric::vector::add_scaled;
use crate::numeric::{Matrix, matrix_by_row, row};
use crate::text::Result;

#[derive(Clone, Serialize, Deserialize)]
pub struct Round<M> {
    pub model: M,
    pub error: f64,
    pub vote: f64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct AdaBoost<M> {
    pub labels: Vec<f64>,
    pub rounds: Vec<Round<M>>,
}

/// A run in progress: fit a model to `weights`, hand it to [`Self::add`], and repeat until it is over.
pub struct Boosting<'a, M> {
    pub model: AdaBoost<M>,
    /// They add up to one.
    pub weights: Vec<f64>,
    /// The last model was perfect, or no better than chance.
    pub is_over: bool,
    problem: Problem<'a>,
    learning_rate: f64,
}

impl<'a, M: Predictor> Boosting<'a, M> {
    pub fn new(problem: Problem<'a>, learning_rate: f64) -> Result<Self> {
        let model = AdaBoost { labels: problem.classes()?.labels, rounds: Vec::new() };
        let weights = as_shares((0..problem.rows()).map(|row| problem.weight(row)).collect());
        Ok(Self { model, weights, is_over: false, problem, learning_rate })
    }

    pub fn add(&mut self, model: M) -> Result<()> {
        let is_wrong: Vec<bool> = model
            .predict(self.problem.x)
            .iter()
            .zip(self.problem.y)
            .map(|(predicted, actual)| predicted != actual)
            .collect();
        let error: f64 = self
            .weights
            .iter()
            .zip(&is_wrong)
            .map(|(weight, &is_wrong)| weight * f64::from(is_wrong))
            .sum();
        let classes = self.model.labels.len() as f64;
        if error >= 1.0 - 1.0 / classes - 1e-12 {
            ensure!(!self.model.rounds.is_empty(), "error.no_better_than_chance");
            self.is_over = true;
            return Ok(());
        }
        self.is_over = error == 0.0;
        let vote = if self.is_over {
            1.0
        } else {
            self.learning_rate * (((1.0 - error) / error).ln() + (classes - 1.0).ln())
        };
        self.model.rounds.push(Round { model, error, vote });
        // Lowering the others comes to the same after rescaling, and cannot overflow.
        let factors = [(-vote).exp(), 1.0];
        let changed = self
            .weights
            .iter()
            .zip(is_wrong)
            .map(|(weight, is_wrong)| weight * factors[usize::from(is_wrong)]);
        self.weights = as_shares(changed.collect());
        // As in scikit-learn, no row that had weight loses it altogether.
        for (row, weight) in self.weights.iter_mut().enumerate() {
            if *weight < f64::EPSILON && self.problem.weight(row) > 0.0 {
                *weight = f64::EPSILON;
            }
        }
        Ok(())
    }
}

impl<M: Predictor> AdaBoost<M> {
    /// Each class's share of the votes of the first `rounds` rounds. `after_each` sees the running totals.
    pub fn tally(&self, x: &Matrix, rounds: usize, after_each: &mut dyn FnMut(&Matrix)) -> Matrix {
        let (rounds, mut votes) =
            (&self.rounds[..rounds], Matrix::zeros((x.nrows(), self.labels.len())));
        for round in rounds {
            for (row, predicted) in round.model.predict(x).into_iter().enumerate() {
                votes[[row, self.labels.partition_point(|&label| label < predicted)]] += round.vote;
            }
            after_each(&votes);
        }
        votes / rounds.iter().map(|round| round.vote).sum::<f64>()
    }

    /// A vote counts for its class, and is shared out against the others.
    fn scores(&self, x: &Matrix) -> Matrix {
        let classes = self.labels.len() as f64;
        self.tally(x, self.rounds.len(), &mut |_| ())
            .mapv(|share| (classes * share - 1.0) / (classes - 1.0))
    }
}

impl<M: Predictor> Predictor for AdaBoost<M> {
    fn predict(&self, x: &Matrix) -> Vec<f64> {
        winners(&self.labels, &self.scores(x))
    }

    fn probabilities(&self, x: &Matrix) -> Option<Matrix> {
        let scores = self.scores(x) / (self.labels.len() - 1) as f64;
        Some(matrix_by_row(x.nrows(), self.labels.len(), |index, out| {
            out.copy_from_slice(row(&scores, index));
            softmax(out);
        }))
    }

    fn decisions(&self, x: &Matrix) -> Option<Matrix> {
        let scores = self.scores(x);
        Some(if self.labels.len() == 2 {
            Matrix::from_shape_fn((x.nrows(), 1), |(row, _)| 2.0 * scores[[row, 1]])
        } else {
            scores
        })
    }

    fn attributes(&self) -> Vec<(&'static str, Attribute)> {
        let mut attributes = vec![("classes_", Attribute::Vector(self.labels.clone()))];
        let (mut importances, total) =
            (Vec::new(), self.rounds.iter().map(|round| round.vote).sum::<f64>());
        for round in &self.rounds {
            if let Some((_, Attribute::Vector(own))) =
                round.model.attributes().iter().find(|(name, _)| *name == "feature_importances_")
            {
                importances.resize(own.len(), 0.0);
                add_scaled(&mut importances, round.vote / total, own);
            }
        }
        attributes.extend(
            (!importances.is_empty())
                .then_some(("feature_importances_", Attribute::Vector(importances))),
        );
        attributes
    }
}
