//! XGBoost: gradient boosting in which the loss itself chooses the splits.
//!
//! Near the current scores, each row's loss is a parabola with slope g and curvature h. A leaf with
//! sums G and H can lower the penalised loss by G² / 2(H + λ), and a split is worth what its two
//! leaves gain over one. Splits are sought between quantile bins, and rows with a gap are sent
//! whichever way gains more. Chen and Guestrin (2016).

use super::boosted::Boosted;
use super::check_size;
use crate::learn::problem::Problem;
use crate::learn::tree::as_shares;
use crate::learn::tree::cart::Target;
use crate::learn::tree::criterion::{Criterion, Pair, Penalties};
use crate::learn::tree::exact::{ExactSearch, sort_columns};
use crate::learn::tree::grower::{Limits, Task, grow};
use crate::learn::tree::histogram::{Bins, HistogramSearch, MOST_BINS};
use crate::numeric::random::{Random, Stream};
use crate::numeric::slices::Work;
use crate::numeric::vector::scale;
use crate::text::Result;

/// XGBoost treats a smaller gain as none.
const LEAST_GAIN: f64 = 1e-6;

#[derive(Clone, Copy)]
pub struct Xgboost {
    pub is_classifier: bool,
    pub rounds: usize,
    pub learning_rate: f64,
    pub max_depth: Option<usize>,
    pub penalties: Penalties,
    /// The least gain that a split must bring.
    pub gamma: f64,
    /// The least curvature that a leaf must hold.
    pub min_child_weight: f64,
    pub subsample: f64,
    /// The shares of factors for each tree, of those for each level, and of those for each split.
    pub column_shares: [f64; 3],
    /// `None` searches exactly.
    pub max_bins: Option<usize>,
    /// The first prediction, if not the mean.
    pub base_score: Option<f64>,
    pub seed: u32,
}

impl Default for Xgboost {
    fn default() -> Self {
        Self {
            is_classifier: false,
            rounds: 100,
            learning_rate: 0.3,
            max_depth: Some(6),
            penalties: Penalties { l1: 0.0, l2: 1.0 },
            gamma: 0.0,
            min_child_weight: 1.0,
            subsample: 1.0,
            column_shares: [1.0; 3],
            max_bins: Some(MOST_BINS),
            base_score: None,
            seed: 0,
        }
    }
}

impl Xgboost {
    pub fn fit<'a>(&'a self, problem: Problem<'a>) -> Work<'a, Result<Boosted>> {
        Box::pin(async move {
            let target = Target::new(problem, self.is_classifier)?;
            let weights: Vec<f64> = (0..problem.rows()).map(|row| problem.weight(row)).collect();
            let mut model = Boosted::constant(&target, &weights, problem.factors());
            if let Some(base) = self.base_score {
                model.start.fill(if model.labels.len() == 2 {
                    (base / (1.0 - base)).ln()
                } else {
                    base
                });
            }
            let (bins, columns) = match self.max_bins {
                Some(most) => (Some(Bins::new(problem.x, most).await), None),
                None => (None, Some(sort_columns(problem.x).await)),
            };
            let mut by_bins = bins
                .as_ref()
                .map(|bins| HistogramSearch::new(bins, Random::new(self.seed, Stream::Model)));
            let mut exactly = columns.as_deref().map(ExactSearch::new);

            let (mut scores, mut random) =
                (model.scores(problem.x, 0, &mut |_| ()), Random::new(self.seed, Stream::Split));
            let all_factors: Vec<usize> = (0..problem.factors()).collect();
            for _ in 0..self.rounds {
                let expectations = model.expectations(&scores);
                for output in 0..model.start.len() {
                    let pairs = weighted(
                        model.slopes(&expectations, &target.values, output),
                        &weights,
                        model.start.len(),
                    );
                    let (rows, factors) = (
                        self.sample(&weights, &mut random),
                        random.share_of(&all_factors, self.column_shares[0]),
                    );
                    let limits = Limits {
                        max_depth: self.max_depth,
                        min_leaf_weight: self.min_child_weight,
                        min_gain: LEAST_GAIN,
                        ..Limits::NONE
                    };
                    let mut task = Task {
                        criterion: Criterion::Newton(self.penalties),
                        pairs: &pairs,
                        limits,
                    };
                    let mut grown = if let Some(search) = &mut by_bins {
                        (search.factors, search.shares) =
                            (factors, [self.column_shares[1], self.column_shares[2]]);
                        task.limits.min_gain = self.gamma.max(LEAST_GAIN);
                        grow(search, task, rows).await
                    } else {
                        // The exact method grows first and applies gamma afterwards.
                        let search = exactly.as_mut().expect("there is one search or the other");
                        search.factors = factors;
                        let mut grown = search.grow(task, rows).await;
                        grown.cut_back(|tree| tree.without_weak_tips(self.gamma));
                        grown
                    };
                    check_size(&grown.tree, self.rounds * model.start.len())?;
                    let is_too_light = grown.tree.records[0].weight < self.min_child_weight;
                    scale(
                        &mut grown.tree.values,
                        if is_too_light { 0.0 } else { self.learning_rate },
                    );
                    model.add(grown, problem.x, &mut scores);
                }
            }
            super::boosted::ensure_bounded(&scores)?;
            model.importances = mean_gains(&model, problem.factors());
            Ok(model)
        })
    }

    fn sample(&self, weights: &[f64], random: &mut Random) -> Vec<u32> {
        let with_weight = || (0..weights.len() as u32).filter(|&row| weights[row as usize] > 0.0);
        let drawn: Vec<u32> = with_weight()
            .filter(|_| self.subsample == 1.0 || random.uniform() < self.subsample)
            .collect();
        if drawn.is_empty() { with_weight().collect() } else { drawn }
    }
}

/// XGBoost doubles the curvature when several scores move at once, to keep their joint step safe.
pub fn weighted(mut slopes: Vec<Pair>, weights: &[f64], outputs: usize) -> Vec<Pair> {
    let safety = if outputs > 1 { 2.0 } else { 1.0 };
    slopes.iter_mut().zip(weights).for_each(|([g, h], weight)| {
        (*g, *h) = (*g * weight, (safety * *h).clamp(1e-16, 1.0) * weight)
    });
    slopes
}

/// XGBoost's importance: a factor's average gain where it is used.
fn mean_gains(model: &Boosted, factors: usize) -> Vec<f64> {
    let mut sums = vec![[0.0; 2]; factors];
    for (factor, gain) in model.trees.iter().flat_map(|tree| tree.gains()) {
        sums[factor] = [sums[factor][0] + gain, sums[factor][1] + 1.0];
    }
    as_shares(sums.into_iter().map(|[gain, uses]| gain / f64::max(uses, 1.0)).collect())
}
