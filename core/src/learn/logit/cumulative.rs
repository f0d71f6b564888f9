//! Ordered classes as N − 1 separate questions: is y at most the first class, the second, ...?
//!
//! Each question gets its own logistic regression, and the first class k with P(y ≤ k) > ½ wins.
//! Nothing ties the models together, so their curves may cross.

use serde::{Deserialize, Serialize};

use super::logistic::{LogLoss, LogisticRegression};
use crate::learn::linear::{Line, classifier};
use crate::learn::model::{Attribute, Fit, Predictor, Report};
use crate::learn::problem::Problem;
use crate::numeric::slices::Work;
use crate::numeric::stats::sigmoid;
use crate::numeric::{Matrix, matrix_by_row, row, rows};
use crate::text::Result;

#[derive(Clone, Serialize, Deserialize)]
pub struct CumulativeLogit {
    pub labels: Vec<f64>,
    /// Line k gives the log-odds of y ≤ class k.
    pub lines: Vec<Line>,
}

impl CumulativeLogit {
    pub fn fit<'a>(
        each: &'a LogisticRegression,
        problem: Problem<'a>,
    ) -> Work<'a, Result<Fit<Self>>> {
        Box::pin(async move {
            let classes = problem.classes()?;
            let (mut lines, mut report) = (Vec::new(), Report::default());
            for cut in 0..classes.count() - 1 {
                lines.extend(
                    each.solve(problem, LogLoss(classes.signs(|class| class <= cut)), &mut report)
                        .await,
                );
            }
            Ok(report.on(Self { labels: classes.labels, lines }))
        })
    }
}

impl Predictor for CumulativeLogit {
    fn predict(&self, x: &Matrix) -> Vec<f64> {
        let first_likely = |row| self.lines.iter().position(|line| line.score(row) > 0.0);
        rows(x).map(|row| self.labels[first_likely(row).unwrap_or(self.lines.len())]).collect()
    }

    /// Where curves cross, the lower one is raised to the other, so that no probability is negative.
    fn probabilities(&self, x: &Matrix) -> Option<Matrix> {
        Some(matrix_by_row(x.nrows(), self.labels.len(), |index, out| {
            let at_most =
                self.lines.iter().map(|line| sigmoid(line.score(row(x, index)))).chain([1.0]);
            let mut below: f64 = 0.0;
            for (probability, at_most) in out.iter_mut().zip(at_most) {
                *probability = (at_most - below).max(0.0);
                below = below.max(at_most);
            }
        }))
    }

    fn attributes(&self) -> Vec<(&'static str, Attribute)> {
        classifier::attributes(&self.labels, &self.lines)
    }
}
