//! What makes a split good.

use serde::{Deserialize, Serialize};

use super::Record;

/// What a tree knows of a row: its target and weight, or for [`Criterion::Newton`] its gradient and curvature.
pub type Pair = [f64; 2];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Criterion {
    SquaredError,
    /// The target is a class's position among this many.
    Classes(usize, Impurity),
    Newton(Penalties),
}

/// How mixed a group's classes are. Each is zero for a pure group.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Impurity {
    /// 1 − Σ p²
    Gini,
    /// −Σ p log₂ p
    Entropy,
    /// 1 − max p
    ErrorRate,
}

impl Impurity {
    /// Takes each class's weight.
    pub fn of(self, weights: &[f64]) -> f64 {
        let total: f64 = weights.iter().sum();
        let shares = weights.iter().filter(|&&weight| weight > 0.0).map(|weight| weight / total);
        match self {
            Self::Gini => 1.0 - shares.map(|p| p * p).sum::<f64>(),
            Self::Entropy => 0.0 - shares.map(|p| p * p.log2()).sum::<f64>(),
            Self::ErrorRate => 1.0 - shares.fold(0.0, f64::max),
        }
    }
}

/// XGBoost's charges on a leaf's value v: L1·|v| + ½·L2·v².
///
/// With G and H the sums of its rows' gradients and curvatures, the loss is about G·v + ½·H·v².
/// The best value is then −G / (H + L2), with G first pulled toward zero by L1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Penalties {
    pub l1: f64,
    pub l2: f64,
}

impl Penalties {
    #[inline]
    pub fn value(self, [gradient, curvature]: Pair) -> f64 {
        if curvature > 0.0 { -self.shrunk(gradient) / (curvature + self.l2) } else { 0.0 }
    }

    /// Twice the fall in the loss that the best value brings.
    #[inline]
    pub fn score(self, sums: Pair) -> f64 {
        -self.shrunk(sums[0]) * self.value(sums)
    }

    #[inline]
    pub fn gain(self, left: Pair, total: Pair) -> f64 {
        self.score(left) + self.score([total[0] - left[0], total[1] - left[1]]) - self.score(total)
    }

    #[inline]
    fn shrunk(self, gradient: f64) -> f64 {
        gradient - gradient.clamp(-self.l1, self.l1)
    }
}

pub fn sum_of(pairs: &[Pair], rows: &[u32]) -> Pair {
    rows.iter()
        .map(|&row| pairs[row as usize])
        .fold([0.0; 2], |sums, pair| [sums[0] + pair[0], sums[1] + pair[1]])
}

impl Criterion {
    /// Describes a node of these rows, and appends its prediction to `values`.
    pub fn describe(self, pairs: &[Pair], rows: &[u32], values: &mut Vec<f64>) -> Record {
        let members = || rows.iter().map(|&row| pairs[row as usize]);
        let (weight, impurity) = match self {
            Self::SquaredError => {
                // Measured from one of the rows, so that a pure node's variance is exactly zero.
                let anchor = pairs[rows[0] as usize][0];
                let [weight, sum, squares] =
                    members().fold([0.0; 3], |[weight, sum, squares], [y, w]| {
                        [
                            weight + w,
                            sum + w * (y - anchor),
                            squares + w * (y - anchor) * (y - anchor),
                        ]
                    });
                values.push(anchor + sum / weight);
                (weight, squares / weight - (sum / weight).powi(2))
            }
            Self::Classes(count, impurity) => {
                let first = values.len();
                values.resize(first + count, 0.0);
                let shares = &mut values[first..];
                members().for_each(|[class, weight]| shares[class as usize] += weight);
                let weight: f64 = shares.iter().sum();
                shares.iter_mut().for_each(|share| *share /= weight);
                (weight, impurity.of(shares))
            }
            Self::Newton(penalties) => {
                let sums = sum_of(pairs, rows);
                values.push(penalties.value(sums));
                // It has no impurity, and is never too pure to try splitting.
                (sums[1], 1.0)
            }
        };
        Record { rows: rows.len() as u32, weight, impurity, gain: 0.0 }
    }
}

/// A criterion's running totals while a node's rows cross from right to left, one at a time.
pub trait Sweep {
    /// Puts every row back on the right.
    fn rewind(&mut self);
    fn shift(&mut self, pair: Pair);
    fn left_weight(&self) -> f64;
    /// The fall in weight × impurity from splitting here.
    fn gain(&self) -> f64;
}

/// Squared error. It also serves Gini for two classes, which is twice the variance of a 0/1 target.
pub struct VarianceSweep {
    pub mean: f64,
    pub weight: f64,
    pub multiple: f64,
    /// The left side's summed distance from the mean, and its weight.
    pub left: Pair,
}

impl Sweep for VarianceSweep {
    fn rewind(&mut self) {
        self.left = [0.0; 2];
    }

    #[inline]
    fn shift(&mut self, [y, weight]: Pair) {
        self.left = [self.left[0] + weight * (y - self.mean), self.left[1] + weight];
    }

    fn left_weight(&self) -> f64 {
        self.left[1]
    }

    #[inline]
    fn gain(&self) -> f64 {
        let [distance, left] = self.left;
        self.multiple * self.weight * distance * distance / (left * (self.weight - left))
    }
}

pub struct NewtonSweep {
    pub penalties: Penalties,
    pub total: Pair,
    pub left: Pair,
}

impl Sweep for NewtonSweep {
    fn rewind(&mut self) {
        self.left = [0.0; 2];
    }

    #[inline]
    fn shift(&mut self, pair: Pair) {
        self.left = [self.left[0] + pair[0], self.left[1] + pair[1]];
    }

    fn left_weight(&self) -> f64 {
        self.left[1]
    }

    #[inline]
    fn gain(&self) -> f64 {
        self.penalties.gain(self.left, self.total)
    }
}

/// Gini or entropy for any number of classes. Both are built on a sum over the classes, of c² or of
/// c·log c, and a row that crosses changes only its own class's term.
pub struct ClassSweep<'a> {
    is_entropy: bool,
    /// c·log₂ c for whole c, which most weights are.
    table: &'a [f64],
    totals: Vec<f64>,
    weight: f64,
    unsplit: f64,
    left: Vec<f64>,
    left_weight: f64,
    sums: [f64; 2],
}

pub fn entropy_term(weight: f64) -> f64 {
    if weight > 0.0 { weight * weight.log2() } else { 0.0 }
}

impl<'a> ClassSweep<'a> {
    pub fn new(
        impurity: Impurity,
        pairs: impl Iterator<Item = Pair>,
        classes: usize,
        table: &'a [f64],
    ) -> Self {
        let mut totals = vec![0.0; classes];
        pairs.for_each(|[class, weight]| totals[class as usize] += weight);
        let (weight, left) = (totals.iter().sum(), vec![0.0; classes]);
        let mut sweep = Self {
            is_entropy: impurity == Impurity::Entropy,
            table,
            totals,
            weight,
            unsplit: 0.0,
            left,
            left_weight: 0.0,
            sums: [0.0; 2],
        };
        sweep.rewind();
        sweep.unsplit = sweep.purity(sweep.sums[1], weight);
        sweep
    }

    #[inline]
    fn term(&self, weight: f64) -> f64 {
        match self.table.get(weight as usize) {
            _ if !self.is_entropy => weight * weight,
            Some(&known) if weight.trunc() == weight => known,
            _ => entropy_term(weight),
        }
    }

    /// −weight × impurity, up to a part that splitting does not change.
    #[inline]
    fn purity(&self, sum: f64, weight: f64) -> f64 {
        if self.is_entropy { sum - self.term(weight) } else { sum / weight }
    }
}

impl Sweep for ClassSweep<'_> {
    fn rewind(&mut self) {
        self.left.fill(0.0);
        (self.left_weight, self.sums) =
            (0.0, [0.0, self.totals.iter().map(|&total| self.term(total)).sum()]);
    }

    #[inline]
    fn shift(&mut self, [class, weight]: Pair) {
        let class = class as u32 as usize;
        let (left, right) = (self.left[class], self.totals[class] - self.left[class]);
        self.sums[0] += self.term(left + weight) - self.term(left);
        self.sums[1] += self.term(right - weight) - self.term(right);
        self.left[class] += weight;
        self.left_weight += weight;
    }

    fn left_weight(&self) -> f64 {
        self.left_weight
    }

    #[inline]
    fn gain(&self) -> f64 {
        self.purity(self.sums[0], self.left_weight)
            + self.purity(self.sums[1], self.weight - self.left_weight)
            - self.unsplit
    }
}
