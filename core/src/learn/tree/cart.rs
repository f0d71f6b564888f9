//! CART: one tree of yes-or-no questions, for classes or for a number.

use serde::{Deserialize, Serialize};

use super::Tree;
use super::criterion::{Criterion, Impurity, Pair};
use super::exact::{ExactSearch, sort_columns};
use super::grower::{Grown, Limits, Task, grow};
use crate::learn::problem::Problem;
use crate::numeric::random::{Random, Stream};
use crate::numeric::slices::Work;
use crate::text::Result;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Cart {
    /// Gini or entropy; `None` for regression, by squared error.
    pub impurity: Option<Impurity>,
    /// Its least leaf weight and least gain are shares of the total weight.
    pub limits: Limits,
    /// How many factors each split tries, if not all.
    pub tried: Option<usize>,
    pub ccp_alpha: f64,
}

/// A target as trees take it.
pub struct Target {
    /// Empty for regression.
    pub labels: Vec<f64>,
    /// A number, or a position in `labels`.
    pub values: Vec<f64>,
}

impl Target {
    pub fn new(problem: Problem, is_classes: bool) -> Result<Self> {
        if !is_classes {
            return Ok(Self { labels: Vec::new(), values: problem.y.to_vec() });
        }
        let classes = problem.classes()?;
        Ok(Self {
            labels: classes.labels,
            values: classes.of_row.iter().map(|&class| class as f64).collect(),
        })
    }

    pub fn pairs(&self, weight: impl Fn(usize) -> f64) -> Vec<Pair> {
        self.values.iter().enumerate().map(|(row, &value)| [value, weight(row)]).collect()
    }
}

impl Cart {
    pub const REGRESSOR: Self =
        Self { impurity: None, limits: Limits::NONE, tried: None, ccp_alpha: 0.0 };
    pub const CLASSIFIER: Self = Self { impurity: Some(Impurity::Gini), ..Self::REGRESSOR };

    pub fn with_depth(self, depth: usize) -> Self {
        Self { limits: Limits { max_depth: Some(depth), ..self.limits }, ..self }
    }

    /// The tree, and the class labels if it has any. The seed breaks ties between factors.
    pub fn fit<'a>(
        &'a self,
        problem: Problem<'a>,
        seed: u32,
    ) -> Work<'a, Result<(Tree, Vec<f64>)>> {
        Box::pin(async move {
            let (target, columns) =
                (Target::new(problem, self.impurity.is_some())?, sort_columns(problem.x).await);
            let mut search = ExactSearch::new(&columns);
            search.random = Some(Random::new(seed, Stream::Model));
            let tree = self
                .grow(&mut search, &target.pairs(|row| problem.weight(row)), target.labels.len())
                .await
                .tree;
            Ok((self.prune(tree), target.labels))
        })
    }

    /// Grows a tree on the rows that have any weight.
    pub fn grow<'a>(
        &'a self,
        search: &'a mut ExactSearch<'_>,
        pairs: &'a [Pair],
        classes: usize,
    ) -> Work<'a, Grown> {
        let total: f64 = pairs.iter().map(|pair| pair[1]).sum();
        let limits = Limits {
            min_leaf_weight: self.limits.min_leaf_weight * total,
            min_gain: self.limits.min_gain * total,
            ..self.limits
        };
        let criterion = self
            .impurity
            .map_or(Criterion::SquaredError, |impurity| Criterion::Classes(classes, impurity));
        search.tried = self.tried.unwrap_or(usize::MAX);
        let rows = (0..pairs.len() as u32).filter(|&row| pairs[row as usize][1] > 0.0).collect();
        search.grow(Task { criterion, pairs, limits }, rows)
    }

    pub fn prune(&self, tree: Tree) -> Tree {
        if self.ccp_alpha > 0.0 { tree.pruned(self.ccp_alpha) } else { tree }
    }
}

impl ExactSearch<'_> {
    pub fn grow<'a>(&'a mut self, task: Task<'a>, rows: Vec<u32>) -> Work<'a, Grown> {
        Box::pin(grow(self, task, rows))
    }
}
