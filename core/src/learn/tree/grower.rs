//! Grows a tree greedily: give each leaf its best question, split it, and repeat.
//!
//! The search never looks ahead, so it finds a good tree rather than the best one. Breiman,
//! Friedman, Olshen and Stone (1984).

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::criterion::{Criterion, Pair};
use super::{Node, Question, Record, Tree};
use crate::numeric::slices::breathe;

/// When to stop.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    pub max_depth: Option<usize>,
    /// With this set, the leaf with the largest gain is always split next.
    pub max_leaves: Option<usize>,
    pub min_rows_to_split: usize,
    pub min_leaf_rows: usize,
    pub min_leaf_weight: f64,
    pub min_gain: f64,
}

impl Limits {
    pub const NONE: Self = Self {
        max_depth: None,
        max_leaves: None,
        min_rows_to_split: 2,
        min_leaf_rows: 1,
        min_leaf_weight: 0.0,
        min_gain: 0.0,
    };
}

pub struct Split {
    pub question: Question,
    pub gain: f64,
}

/// A leaf whose best question is wanted.
pub struct Leaf<'a> {
    pub rows: &'a [u32],
    pub depth: usize,
    pub record: Record,
    pub value: &'a [f64],
}

/// What a tree is fitted to.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub criterion: Criterion,
    pub pairs: &'a [Pair],
    pub limits: Limits,
}

/// A way to find splits.
pub trait Search {
    /// What it works out for a leaf, and can reuse for that leaf's children.
    type Notes;

    fn root_notes(&mut self, task: Task, rows: &[u32]) -> Self::Notes;
    fn child_notes(
        &mut self,
        task: Task,
        parent: Self::Notes,
        children: [&[u32]; 2],
    ) -> [Self::Notes; 2];
    /// Takes back notes that are no longer needed.
    fn discard(&mut self, _notes: Self::Notes) {}
    fn best_split(&mut self, task: Task, leaf: &Leaf, notes: &Self::Notes) -> Option<Split>;
    /// Moves the rows that go left to the front, and returns how many they are.
    fn partition(&mut self, question: Question, rows: &mut [u32]) -> usize;
}

pub struct Grown {
    pub tree: Tree,
    /// The training rows, arranged so that each node's are together.
    rows: Vec<u32>,
    ranges: Vec<Range<usize>>,
}

impl Grown {
    /// Each leaf with its training rows.
    pub fn leaves(&self) -> impl Iterator<Item = (usize, &[u32])> {
        (0..self.ranges.len())
            .filter(|&node| self.tree.nodes[node].left == 0)
            .map(|node| (node, &self.rows[self.ranges[node].clone()]))
    }

    /// Replaces the tree by a pruned one.
    pub fn cut_back(&mut self, prune: impl FnOnce(Tree) -> Tree) {
        self.tree = prune(std::mem::take(&mut self.tree));
        self.ranges.truncate(self.tree.nodes.len());
        for (index, node) in self.tree.nodes.iter().enumerate() {
            // Pruning leaves every remaining node its rows, already together and left before right.
            if let Some([left, right]) = node.children() {
                let Range { start, end } = self.ranges[index];
                let middle = start + self.tree.records[left].rows as usize;
                (self.ranges[left], self.ranges[right]) = (start..middle, middle..end);
            }
        }
    }

    fn add_leaf(&mut self, task: Task, range: Range<usize>) {
        self.tree.records.push(task.criterion.describe(
            task.pairs,
            &self.rows[range.clone()],
            &mut self.tree.values,
        ));
        self.tree.nodes.push(Node::default());
        self.ranges.push(range);
    }
}

/// The leaves that have a question waiting.
struct Frontier<Notes> {
    /// By priority, then by node.
    queue: BinaryHeap<(u64, Reverse<usize>)>,
    waiting: Vec<Option<(Split, usize, Notes)>>,
}

impl<Notes> Frontier<Notes> {
    fn consider(
        &mut self,
        search: &mut impl Search<Notes = Notes>,
        task: Task,
        grown: &Grown,
        node: usize,
        depth: usize,
        notes: Notes,
    ) {
        let (limits, record) = (task.limits, grown.tree.records[node]);
        let leaf = Leaf {
            rows: &grown.rows[grown.ranges[node].clone()],
            depth,
            record,
            value: grown.tree.value(node),
        };
        let can_split = leaf.rows.len() >= limits.min_rows_to_split.max(2 * limits.min_leaf_rows)
            && record.weight >= 2.0 * limits.min_leaf_weight
            && record.impurity > 0.0;
        match can_split
            .then(|| search.best_split(task, &leaf, &notes))
            .flatten()
            .filter(|split| split.gain >= limits.min_gain)
        {
            Some(split) => {
                // Newest first keeps few notes alive at once. A gain's bits sort as the gain does.
                self.queue.push((
                    if limits.max_leaves.is_some() { split.gain.to_bits() } else { node as u64 },
                    Reverse(node),
                ));
                self.waiting.resize_with(node + 1, || None);
                self.waiting[node] = Some((split, depth, notes));
            }
            None => search.discard(notes),
        }
    }
}

pub async fn grow<S: Search>(search: &mut S, task: Task<'_>, rows: Vec<u32>) -> Grown {
    let notes = search.root_notes(task, &rows);
    let mut grown = Grown { tree: Tree::default(), ranges: Vec::new(), rows };
    let mut frontier = Frontier { queue: BinaryHeap::new(), waiting: Vec::new() };
    grown.add_leaf(task, 0..grown.rows.len());
    frontier.consider(search, task, &grown, 0, 0, notes);
    while let Some((_, Reverse(node))) = frontier.queue.pop()
        && task.limits.max_leaves.is_none_or(|most| grown.tree.leaves() < most)
        && let Some((split, depth, notes)) = frontier.waiting[node].take()
    {
        let Range { start, end } = grown.ranges[node];
        let (middle, left) = (
            start + search.partition(split.question, &mut grown.rows[start..end]),
            grown.tree.nodes.len(),
        );
        if middle == start || middle == end {
            // Rounding in a histogram can make an empty side look as if it had weight.
            search.discard(notes);
            continue;
        }
        grown.tree.nodes[node] = Node { left: left as u32, question: split.question };
        grown.tree.records[node].gain = split.gain;
        grown.add_leaf(task, start..middle);
        grown.add_leaf(task, middle..end);
        if task.limits.max_depth.is_some_and(|most| depth + 1 >= most) {
            search.discard(notes);
        } else {
            let notes = search.child_notes(
                task,
                notes,
                [&grown.rows[start..middle], &grown.rows[middle..end]],
            );
            (left..).zip(notes).for_each(|(child, notes)| {
                frontier.consider(search, task, &grown, child, depth + 1, notes)
            });
        }
        if end - start > 200 || node.is_multiple_of(64) {
            breathe().await;
        }
    }
    grown
}

/// Moves the rows that pass to the front, keeping each side in order, and without a branch to mispredict.
#[inline]
pub fn stable_partition(
    rows: &mut [u32],
    spare: &mut Vec<u32>,
    goes_left: impl Fn(usize) -> bool,
) -> usize {
    if spare.len() < rows.len() {
        spare.resize(rows.len(), 0);
    }
    let mut left = 0;
    for index in 0..rows.len() {
        let row = rows[index];
        (rows[left], spare[index - left]) = (row, row);
        left += usize::from(goes_left(row as usize));
    }
    let right = rows.len() - left;
    rows[left..].copy_from_slice(&spare[..right]);
    left
}
