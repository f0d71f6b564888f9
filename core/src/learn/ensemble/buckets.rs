//! The five-bucket stump, a weak model from factor investing: sort the stocks into quintiles of one
//! factor, and let each quintile vote by weighted majority. The factor that errs least is chosen.

use crate::learn::tree::cart::Target;
use crate::learn::tree::exact::SortedColumn;
use crate::learn::tree::{Node, Question, Tree};
use crate::numeric::vector::position_of_max;

const BUCKETS: usize = 5;

/// The stump as a chain of questions, so that it predicts and draws like any tree.
pub fn bucket_stump(columns: &[SortedColumn], target: &Target, weights: &[f64]) -> Tree {
    let candidates: Vec<_> =
        columns.iter().map(|column| buckets(column, target, weights)).collect();
    let right = |buckets: &Vec<(f64, Vec<f64>)>| {
        buckets.iter().map(|(_, classes)| classes[position_of_max(classes)]).sum()
    };
    let factor = position_of_max(&candidates.iter().map(right).collect::<Vec<f64>>());
    let mut tree = Tree::default();
    for (rank, (top, classes)) in candidates[factor].iter().enumerate() {
        let vote = || (0..classes.len()).map(|class| f64::from(class == position_of_max(classes)));
        if rank + 1 < candidates[factor].len() {
            let question =
                Question { factor: factor as u32, threshold: *top, missing_goes_left: false };
            tree.nodes.push(Node { left: tree.nodes.len() as u32 + 1, question });
            tree.values.extend(vote());
        }
        tree.nodes.push(Node::default());
        tree.values.extend(vote());
    }
    tree
}

/// Each bucket's highest value and its weight in each class. Tied values stay together.
fn buckets(column: &SortedColumn, target: &Target, weights: &[f64]) -> Vec<(f64, Vec<f64>)> {
    let (mut buckets, mut passed, mut last_rank): (Vec<(f64, Vec<f64>)>, _, _) =
        (Vec::new(), 0, None);
    for run in column.entries.chunk_by(|a, b| a.value == b.value) {
        let rank = Some(passed * BUCKETS / column.entries.len());
        if std::mem::replace(&mut last_rank, rank) != rank {
            buckets.push((0.0, vec![0.0; target.labels.len()]));
        }
        if let Some((top, classes)) = buckets.last_mut() {
            *top = run[0].value.into();
            run.iter().for_each(|entry| {
                classes[target.values[entry.row as usize] as usize] += weights[entry.row as usize]
            });
        }
        passed += run.len();
    }
    buckets
}
