//! A k-d tree: halve the rows again and again, so that a search can pass over most of them.
//!
//! A half is skipped when even its nearest edge is farther than the Kth neighbour so far. With many
//! factors that hardly ever happens, and a tree that is one big leaf is a plain vectorised scan. Bentley (1975).

use serde::{Deserialize, Serialize};
use wide::f64x4;

use super::metric::Metric;
use super::nearest::Nearest;
use crate::numeric::{Matrix, stats};

const LANES: usize = 4;

#[derive(Clone, Serialize, Deserialize)]
enum Node {
    /// The lower half is the next node.
    Fork { factor: usize, cut: f64, upper: usize },
    /// A range of groups.
    Leaf(usize, usize),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct KdTree {
    metric: Metric,
    nodes: Vec<Node>,
    /// The rows in groups of four, factor by factor. A leaf's last group is filled up with infinities.
    groups: Vec<[f64; LANES]>,
    rows: Vec<u32>,
}

impl KdTree {
    pub fn new(x: &Matrix, metric: Metric, leaf_size: usize) -> Self {
        let mut tree = Self { metric, nodes: Vec::new(), groups: Vec::new(), rows: Vec::new() };
        tree.build(x, &mut (0..x.nrows() as u32).collect::<Vec<_>>(), leaf_size.max(LANES));
        tree
    }

    /// Each call halves the rows, so the recursion stays shallow.
    fn build(&mut self, x: &Matrix, rows: &mut [u32], leaf_size: usize) {
        let value = |row: u32, factor: usize| x[[row as usize, factor]];
        if rows.len() <= leaf_size {
            let first = self.rows.len() / LANES;
            for group in rows.chunks(LANES) {
                let lanes = |factor| {
                    std::array::from_fn(|lane| {
                        group.get(lane).map_or(f64::INFINITY, |&row| value(row, factor))
                    })
                };
                self.groups.extend((0..x.ncols()).map(lanes));
                self.rows.extend((0..LANES).map(|lane| group.get(lane).unwrap_or(&u32::MAX)));
            }
            return self.nodes.push(Node::Leaf(first, self.rows.len() / LANES));
        }
        let spread = |factor| {
            let [low, high] = stats::extent(
                rows.iter().step_by(rows.len().div_ceil(32)).map(|&row| value(row, factor)),
            );
            high - low
        };
        let factor = crate::numeric::vector::position_of_max(
            &(0..x.ncols()).map(spread).collect::<Vec<_>>(),
        );
        let middle = (rows.len() / 2).next_multiple_of(LANES);
        rows.select_nth_unstable_by(middle, |&a, &b| value(a, factor).total_cmp(&value(b, factor)));
        let (fork, cut) = (self.nodes.len(), value(rows[middle], factor));
        self.nodes.push(Node::Leaf(0, 0));
        self.build(x, &mut rows[..middle], leaf_size);
        self.nodes[fork] = Node::Fork { factor, cut, upper: self.nodes.len() };
        self.build(x, &mut rows[middle..], leaf_size);
    }

    /// `gaps` is scratch space of zeros, one a factor.
    pub(super) fn search(&self, query: &[f64], gaps: &mut [f64], nearest: &mut Nearest) {
        match self.metric {
            // Spelt out, so that the common case is compiled without a choice in its loops.
            Metric::Euclidean => {
                self.visit(0, query, gaps, nearest, &|total, gap| Metric::Euclidean.add(total, gap))
            }
            other => self.visit(0, query, gaps, nearest, &|total, gap| other.add(total, gap)),
        }
    }

    /// `gaps` holds how far the query lies outside this node's box, along each factor.
    fn visit(
        &self,
        node: usize,
        query: &[f64],
        gaps: &mut [f64],
        nearest: &mut Nearest,
        add: &impl Fn(f64x4, f64x4) -> f64x4,
    ) {
        match self.nodes[node] {
            Node::Leaf(first, end) => {
                let groups =
                    self.groups[first * query.len()..end * query.len()].chunks_exact(query.len());
                for (group, rows) in groups.zip(self.rows[first * LANES..].chunks_exact(LANES)) {
                    let totals =
                        group.iter().zip(query).fold(f64x4::ZERO, |total, (&lanes, &value)| {
                            add(total, f64x4::new(lanes) - value)
                        });
                    if totals.simd_le(nearest.limit).any() {
                        rows.iter()
                            .zip(totals.to_array())
                            .filter(|(row, _)| **row != u32::MAX)
                            .for_each(|(&row, total)| nearest.offer(row, total));
                    }
                }
            }
            Node::Fork { factor, cut, upper } => {
                let (near, far) =
                    if query[factor] < cut { (node + 1, upper) } else { (upper, node + 1) };
                self.visit(near, query, gaps, nearest, add);
                let before = std::mem::replace(&mut gaps[factor], query[factor] - cut);
                if gaps
                    .iter()
                    .fold(f64x4::ZERO, |total, &gap| add(total, f64x4::splat(gap)))
                    .to_array()[0]
                    <= nearest.limit
                {
                    self.visit(far, query, gaps, nearest, add);
                }
                gaps[factor] = before;
            }
        }
    }
}
