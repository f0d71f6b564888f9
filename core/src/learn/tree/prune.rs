//! Pruning: grow too far, then cut back the branches that do not earn their keep.

use super::Tree;

impl Tree {
    /// Cost-complexity pruning: the subtree with the least impurity + α × leaves.
    ///
    /// Working up from the leaves, a branch stays only if its cost beats that of a single leaf.
    pub fn pruned(&self, alpha: f64) -> Self {
        let mut costs: Vec<f64> = self
            .records
            .iter()
            .map(|record| record.weight * record.impurity / self.records[0].weight + alpha)
            .collect();
        let mut is_kept = vec![false; costs.len()];
        for (index, node) in self.nodes.iter().enumerate().rev() {
            if let Some(branch) = node
                .children()
                .map(|[left, right]| costs[left] + costs[right])
                .filter(|&branch| branch < costs[index])
            {
                (costs[index], is_kept[index]) = (branch, true);
            }
        }
        self.keeping(&|node| is_kept[node])
    }

    /// XGBoost's pruning: a split with too little gain goes, unless one below it stays.
    pub fn without_weak_tips(&self, least_gain: f64) -> Self {
        let mut is_kept = vec![false; self.nodes.len()];
        for (index, node) in self.nodes.iter().enumerate().rev() {
            is_kept[index] = node.children().is_some_and(|[left, right]| {
                is_kept[left] || is_kept[right] || self.records[index].gain >= least_gain
            });
        }
        self.keeping(&|node| is_kept[node])
    }
}
