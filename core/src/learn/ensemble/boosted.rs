//! What gradient boosting and XGBoost share: a sum of trees, and the losses that it descends.

use serde::{Deserialize, Serialize};

use crate::learn::model::{Attribute, Predictor, winners};
use crate::learn::tree::Tree;
use crate::learn::tree::cart::Target;
use crate::learn::tree::criterion::Pair;
use crate::learn::tree::grower::Grown;
use crate::numeric::stats::{sigmoid, softmax};
use crate::numeric::{Matrix, cells, matrix_by_row, row, rows};

/// score = start + Σ trees. The score is the prediction for a number, and the log-odds for classes.
#[derive(Clone, Serialize, Deserialize)]
pub struct Boosted {
    /// Empty for regression.
    pub labels: Vec<f64>,
    /// One score, or one a class if there are more than two.
    pub start: Vec<f64>,
    /// Round after round, one tree a score. Their leaves are already shrunk by the learning rate.
    pub trees: Vec<Tree>,
    pub importances: Vec<f64>,
}

impl Boosted {
    /// No trees yet, and the constant with the least loss.
    pub fn constant(target: &Target, weights: &[f64], factors: usize) -> Self {
        let total: f64 = weights.iter().sum();
        let mean = |of: &dyn Fn(f64) -> f64| {
            target.values.iter().zip(weights).map(|(&y, weight)| of(y) * weight).sum::<f64>()
                / total
        };
        let log_share = |class: usize| mean(&|y| f64::from(y as usize == class)).max(1e-16).ln();
        let start = match target.labels.len() {
            0 => vec![mean(&|y| y)],
            2 => vec![log_share(1) - log_share(0)],
            classes => {
                let middle = (0..classes).map(log_share).sum::<f64>() / classes as f64;
                (0..classes).map(|class| log_share(class) - middle).collect()
            }
        };
        Self {
            labels: target.labels.clone(),
            start,
            trees: Vec::new(),
            importances: vec![0.0; factors],
        }
    }

    pub fn rounds(&self) -> usize {
        self.trees.len() / self.start.len()
    }

    /// The scores after `rounds` rounds. `at_each` sees them at the start and after every round.
    pub fn scores(&self, x: &Matrix, rounds: usize, at_each: &mut dyn FnMut(&Matrix)) -> Matrix {
        let mut scores =
            matrix_by_row(x.nrows(), self.start.len(), |_, out| out.copy_from_slice(&self.start));
        at_each(&scores);
        for round in self.trees.chunks(self.start.len()).take(rounds) {
            round
                .iter()
                .enumerate()
                .for_each(|(output, tree)| tree.add_predictions(x, &mut scores, output));
            at_each(&scores);
        }
        scores
    }

    /// What each score says to expect: the number itself, or a class's probability.
    pub fn expectations(&self, scores: &Matrix) -> Matrix {
        matrix_by_row(scores.nrows(), scores.ncols(), |index, out| {
            out.copy_from_slice(row(scores, index));
            match self.labels.len() {
                0 => {}
                2 => out[0] = sigmoid(out[0]),
                _ => softmax(out),
            }
        })
    }

    /// For one score of each row, the loss's slope and curvature. The slope is minus the residual.
    pub fn slopes(&self, expectations: &Matrix, y: &[f64], output: usize) -> Vec<Pair> {
        let slope = |(expected, &y): (&[f64], &f64)| match (self.labels.len(), expected[output]) {
            (0, value) => [value - y, 1.0],
            (2, p) => [p - y, p * (1.0 - p)],
            (_, p) => [p - f64::from(y as usize == output), p * (1.0 - p)],
        };
        rows(expectations).zip(y).map(slope).collect()
    }

    /// The mean squared error, or the mean log loss.
    pub fn loss(&self, scores: &Matrix, y: &[f64], weights: Option<&[f64]>) -> f64 {
        let expectations = self.expectations(scores);
        let of_row = |(expected, &y): (&[f64], &f64)| match self.labels.len() {
            0 => (expected[0] - y).powi(2),
            2 => -(1.0 - y - expected[0]).abs().max(1e-300).ln(),
            _ => -expected[y as usize].max(1e-300).ln(),
        };
        let losses = rows(&expectations).zip(y).map(of_row);
        match weights {
            Some(weights) => {
                losses.zip(weights).map(|(loss, weight)| loss * weight).sum::<f64>()
                    / weights.iter().sum::<f64>()
            }
            None => losses.sum::<f64>() / y.len() as f64,
        }
    }

    /// Takes on a tree, and moves the training rows' scores by it.
    pub(super) fn add(&mut self, grown: Grown, x: &Matrix, scores: &mut Matrix) {
        let output = self.trees.len() % self.start.len();
        if grown.tree.records[0].rows as usize == x.nrows() {
            // The grower already knows every row's leaf.
            for (leaf, rows) in grown.leaves() {
                rows.iter()
                    .for_each(|&row| scores[[row as usize, output]] += grown.tree.values[leaf]);
            }
        } else {
            grown.tree.add_predictions(x, scores, output);
        }
        self.trees.push(grown.tree);
    }

    fn final_scores(&self, x: &Matrix) -> Matrix {
        self.scores(x, self.rounds(), &mut |_| ())
    }
}

/// Past this size a residual's square overflows, and the trees stop splitting with no other sign.
const LARGEST_SCORE: f64 = 1e150;

pub(super) fn ensure_bounded(scores: &Matrix) -> crate::text::Result<()> {
    let is_bounded = cells(scores).iter().all(|score| score.abs() <= LARGEST_SCORE);
    crate::ensure!(is_bounded, "error.boosting_diverged");
    Ok(())
}

impl Predictor for Boosted {
    fn predict(&self, x: &Matrix) -> Vec<f64> {
        let scores = self.final_scores(x);
        if self.labels.is_empty() {
            cells(&scores).to_vec()
        } else {
            winners(&self.labels, &scores)
        }
    }

    fn probabilities(&self, x: &Matrix) -> Option<Matrix> {
        let expected =
            (!self.labels.is_empty()).then(|| self.expectations(&self.final_scores(x)))?;
        Some(match self.labels.len() {
            2 => matrix_by_row(x.nrows(), 2, |row, out| {
                out.copy_from_slice(&[1.0 - expected[[row, 0]], expected[[row, 0]]])
            }),
            _ => expected,
        })
    }

    fn decisions(&self, x: &Matrix) -> Option<Matrix> {
        (!self.labels.is_empty()).then(|| self.final_scores(x))
    }

    fn attributes(&self) -> Vec<(&'static str, Attribute)> {
        let own = [
            ("feature_importances_", Attribute::Vector(self.importances.clone())),
            ("n_estimators_", Attribute::Number(self.rounds() as f64)),
        ];
        Attribute::classes(&self.labels).into_iter().chain(own).collect()
    }
}
