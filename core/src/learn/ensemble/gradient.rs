//! Gradient boosting: each tree is fitted to what the trees before it left over.
//!
//! The residual is minus the loss's slope, so this is gradient descent in which every step is a
//! tree. Only a fraction of each step is taken. For classes, each leaf's value is then corrected by
//! one Newton step. Friedman (2001, 2002).

use super::boosted::Boosted;
use super::bootstrap::Draw;
use super::check_size;
use crate::learn::problem::Problem;
use crate::learn::tree::as_shares;
use crate::learn::tree::cart::{Cart, Target};
use crate::learn::tree::criterion::Pair;
use crate::learn::tree::exact::{ExactSearch, sort_columns};
use crate::learn::tree::grower::Grown;
use crate::numeric::random::{Random, Stream};
use crate::numeric::slices::Work;
use crate::numeric::vector::add_scaled;
use crate::text::Result;

pub struct GradientBoosting {
    pub is_classifier: bool,
    /// A regression tree, whatever the task.
    pub cart: Cart,
    pub rounds: usize,
    pub learning_rate: f64,
    /// The share of the rows that each round sees.
    pub subsample: f64,
    pub early_stopping: Option<EarlyStopping>,
    pub seed: u32,
}

/// Sets some rows aside, and stops once their loss is no better than in any of the last few rounds.
pub struct EarlyStopping {
    pub rows: Vec<usize>,
    pub patience: usize,
    pub tol: f64,
}

impl GradientBoosting {
    pub fn fit<'a>(&'a self, problem: Problem<'a>) -> Work<'a, Result<Boosted>> {
        Box::pin(async move {
            let (target, columns) =
                (Target::new(problem, self.is_classifier)?, sort_columns(problem.x).await);
            let mut weights: Vec<f64> =
                (0..problem.rows()).map(|row| problem.weight(row)).collect();
            let mut watched = vec![0.0; weights.len()];
            self.early_stopping
                .iter()
                .flat_map(|stopping| &stopping.rows)
                .for_each(|&row| watched[row] = std::mem::take(&mut weights[row]));
            problem.weighted(Some(&weights))?;

            let mut model = Boosted::constant(&target, &weights, problem.factors());
            let mut scores = model.scores(problem.x, 0, &mut |_| ());
            let (mut search, mut random) =
                (ExactSearch::new(&columns), Random::new(self.seed, Stream::Split));
            search.random = Some(Random::new(self.seed, Stream::Model));
            let sample = Draw::distinct(((self.subsample * weights.len() as f64) as usize).max(1));
            let mut history = Vec::new();
            for _ in 0..self.rounds {
                let (weights, expectations) = (
                    sample.weights(weights.len(), Some(&weights), &mut random),
                    model.expectations(&scores),
                );
                for output in 0..model.start.len() {
                    let slopes = model.slopes(&expectations, &target.values, output);
                    let residuals: Vec<Pair> = slopes
                        .iter()
                        .zip(&weights)
                        .map(|(slope, &weight)| [-slope[0], weight])
                        .collect();
                    let mut grown = self.cart.grow(&mut search, &residuals, 0).await;
                    if self.cart.ccp_alpha > 0.0 {
                        grown.cut_back(|tree| self.cart.prune(tree));
                    }
                    check_size(&grown.tree, self.rounds * model.start.len())?;
                    add_scaled(
                        &mut model.importances,
                        1.0,
                        &grown.tree.importances(problem.factors()),
                    );
                    self.set_leaves(&mut grown, &slopes, &weights, model.start.len());
                    model.add(grown, problem.x, &mut scores);
                }
                if let Some(stopping) = &self.early_stopping {
                    // scikit-learn watches the deviance, which for two classes is twice the log loss.
                    let loss = model.loss(&scores, &target.values, Some(&watched))
                        * if model.labels.len() == 2 { 2.0 } else { 1.0 };
                    if history.len() >= stopping.patience
                        && history
                            .iter()
                            .rev()
                            .take(stopping.patience)
                            .all(|&earlier| loss + stopping.tol >= earlier)
                    {
                        break;
                    }
                    history.push(loss);
                }
            }
            super::boosted::ensure_bounded(&scores)?;
            model.importances = as_shares(model.importances);
            Ok(model)
        })
    }

    /// One Newton step in each leaf. For squared error, that is just the mean residual.
    fn set_leaves(&self, grown: &mut Grown, slopes: &[Pair], weights: &[f64], outputs: usize) {
        // With K scores that compete, each takes (K − 1) / K of its step.
        let rate = self.learning_rate * if outputs > 1 { 1.0 - 1.0 / outputs as f64 } else { 1.0 };
        let step = |rows: &[u32]| {
            let [slope, curvature] = [0, 1].map(|part| {
                rows.iter()
                    .map(|&row| weights[row as usize] * slopes[row as usize][part])
                    .sum::<f64>()
            });
            if curvature > 1e-150 { -rate * slope / curvature } else { 0.0 }
        };
        let steps: Vec<(usize, f64)> =
            grown.leaves().map(|(leaf, rows)| (leaf, step(rows))).collect();
        steps.into_iter().for_each(|(leaf, step)| grown.tree.values[leaf] = step);
    }
}
