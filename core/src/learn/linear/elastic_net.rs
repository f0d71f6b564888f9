//! The lasso and the elastic net, by coordinate descent. They minimise
//!
//! ```text
//! ‖y − Xβ‖² / 2n  +  α·ρ·‖β‖₁  +  α·(1 − ρ)·‖β‖² / 2
//! ```
//!
//! where ρ is `l1_ratio`; ρ = 1 is the lasso. With the other coefficients fixed, the best βⱼ is a
//! least-squares fit to the residual, pulled toward zero by a fixed amount. That pull is what
//! makes exact zeros. Friedman, Hastie and Tibshirani (2010).

use super::Line;
use super::moments::{Centred, Moments};
use crate::learn::model::{Fit, Report};
use crate::learn::problem::Problem;
use crate::numeric::slices::{Work, breathe};
use crate::numeric::vector::{add_scaled, dot, largest_magnitude};
use crate::numeric::{Matrix, row};

#[derive(Clone, Copy)]
pub struct ElasticNet {
    pub alpha: f64,
    pub l1_ratio: f64,
    pub fit_intercept: bool,
    /// Keeps every coefficient at or above zero.
    pub positive: bool,
    pub max_iter: usize,
    /// Stops when the objective is provably within this share of yᵀy of its minimum.
    pub tol: f64,
}

impl Default for ElasticNet {
    fn default() -> Self {
        Self {
            alpha: 1.0,
            l1_ratio: 0.5,
            fit_intercept: true,
            positive: false,
            max_iter: 1000,
            tol: 1e-4,
        }
    }
}

impl ElasticNet {
    pub async fn fit(&self, problem: Problem<'_>) -> Fit<Line> {
        let centred = Centred::new(problem, self.fit_intercept);
        let mut descent = Descent::new(&centred).await;
        let report = descent.minimise(self).await;
        report.on(centred.line(descent.coefficients))
    }
}

/// What is left of the target, in whichever form is the cheaper to keep up to date.
enum Residual {
    /// Xᵀr, updated through XᵀX: a step costs one number a factor.
    ByFactor { moments: Moments, overlaps: Vec<f64> },
    /// r itself: a step costs one number a row.
    ByRow { columns: Matrix, residual: Vec<f64> },
}

/// A descent that can be continued under another penalty, as along a coefficient path.
pub struct Descent {
    pub coefficients: Vec<f64>,
    residual: Residual,
    /// xⱼ · xⱼ
    squares: Vec<f64>,
    /// xⱼ · y
    xy: Vec<f64>,
    yy: f64,
    total_weight: f64,
}

impl Descent {
    pub fn new<'a>(centred: &'a Centred<'a>) -> Work<'a, Self> {
        Box::pin(async move {
            let factors = centred.problem.factors();
            let (squares, xy, yy, residual) = if centred.is_wide() {
                let columns = centred.transposed();
                let y = row(&columns, factors).to_vec();
                let squares =
                    (0..factors).map(|j| dot(row(&columns, j), row(&columns, j))).collect();
                let xy = (0..factors).map(|j| dot(row(&columns, j), &y)).collect();
                (squares, xy, dot(&y, &y), Residual::ByRow { columns, residual: y })
            } else {
                let moments = centred.moments().await;
                let overlaps = moments.xy.clone();
                (
                    moments.xx.diag().to_vec(),
                    overlaps.clone(),
                    moments.yy,
                    Residual::ByFactor { moments, overlaps },
                )
            };
            Self {
                coefficients: vec![0.0; factors],
                residual,
                squares,
                xy,
                yy,
                total_weight: centred.problem.total_weight(),
            }
        })
    }

    pub fn minimise<'a>(&'a mut self, net: &'a ElasticNet) -> Work<'a, Report> {
        Box::pin(async move {
            let l1 = self.total_weight * net.alpha * net.l1_ratio;
            let l2 = self.total_weight * net.alpha * (1.0 - net.l1_ratio);
            let is_solved =
                |descent: &Self| descent.duality_gap(l1, l2, net.positive) <= net.tol * descent.yy;
            let (mut sweeps, mut converged) = (0, is_solved(self));
            while !converged && sweeps < net.max_iter {
                let largest_move = self.sweep(l1, l2, net.positive);
                sweeps += 1;
                let has_slowed = largest_move <= net.tol * largest_magnitude(&self.coefficients);
                converged = (has_slowed || sweeps == net.max_iter) && is_solved(self);
                if sweeps.is_multiple_of(16) {
                    breathe().await;
                }
            }
            let mut report = Report::default();
            report.record(sweeps, converged);
            report
        })
    }

    /// Updates each coefficient in turn, and returns the largest move.
    fn sweep(&mut self, l1: f64, l2: f64, positive: bool) -> f64 {
        let mut largest_move: f64 = 0.0;
        for j in 0..self.coefficients.len() {
            let overlap = self.overlap(j) + self.coefficients[j] * self.squares[j];
            let is_pulled_to_zero = overlap.abs() <= l1 || (positive && overlap < 0.0);
            let best = if is_pulled_to_zero {
                0.0
            } else {
                (overlap - l1.copysign(overlap)) / (self.squares[j] + l2)
            };
            let change = best - std::mem::replace(&mut self.coefficients[j], best);
            if change != 0.0 {
                match &mut self.residual {
                    Residual::ByFactor { moments, overlaps } => {
                        add_scaled(overlaps, -change, row(&moments.xx, j))
                    }
                    Residual::ByRow { columns, residual } => {
                        add_scaled(residual, -change, row(columns, j))
                    }
                }
                largest_move = largest_move.max(change.abs());
            }
        }
        largest_move
    }

    /// xⱼ · r
    fn overlap(&self, j: usize) -> f64 {
        match &self.residual {
            Residual::ByFactor { overlaps, .. } => overlaps[j],
            Residual::ByRow { columns, residual } => dot(row(columns, j), residual),
        }
    }

    /// An upper bound on how far the objective (times n) is above its minimum.
    fn duality_gap(&self, l1: f64, l2: f64, positive: bool) -> f64 {
        let beta = &self.coefficients;
        let overlaps: Vec<f64> = (0..beta.len()).map(|j| self.overlap(j)).collect();
        let ry = self.yy - dot(beta, &self.xy);
        let rr = ry - dot(beta, &overlaps);
        let ridge = l2 * dot(beta, beta);
        let feasible = |pull: f64| if positive { pull.max(0.0) } else { pull.abs() };
        if l1 == 0.0 {
            let pull: f64 = overlaps.iter().map(|&overlap| feasible(overlap).powi(2)).sum();
            return if l2 == 0.0 { pull } else { rr + 0.5 * ridge - ry + pull / (2.0 * l2) };
        }
        let strongest = overlaps
            .iter()
            .zip(beta)
            .fold(l1, |most, (overlap, b)| most.max(feasible(overlap - l2 * b)));
        let shrink = l1 / strongest;
        0.5 * (1.0 + shrink * shrink) * (rr + ridge)
            + l1 * beta.iter().map(|b| b.abs()).sum::<f64>()
            - shrink * ry
    }
}
