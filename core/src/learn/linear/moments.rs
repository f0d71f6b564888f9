//! The means and cross-products of a regression problem: all that squared error depends on.

use ndarray::s;

use super::Line;
use crate::learn::problem::Problem;
use crate::numeric::Matrix;
use crate::numeric::gram::gram;
use crate::numeric::vector::dot;

/// A problem with its means taken out and each row scaled by the root of its weight.
/// Fitting this without an intercept is the same as fitting the original with one.
pub struct Centred<'a> {
    pub problem: Problem<'a>,
    pub x_means: Vec<f64>,
    pub y_mean: f64,
}

/// XᵀX, Xᵀy and yᵀy.
pub struct Moments {
    pub xx: Matrix,
    pub xy: Vec<f64>,
    pub yy: f64,
}

impl<'a> Centred<'a> {
    pub fn new(problem: Problem<'a>, fit_intercept: bool) -> Self {
        let mut centred = Self { problem, x_means: vec![0.0; problem.factors()], y_mean: 0.0 };
        if fit_intercept {
            // Measured from one of the rows, so that a constant column centres to exactly zero.
            let anchor = (0..problem.rows()).find(|&row| problem.weight(row) > 0.0).unwrap_or(0);
            let (x_anchor, y_anchor, total) =
                (problem.row(anchor), problem.y[anchor], problem.total_weight());
            for row in 0..problem.rows() {
                let weight = problem.weight(row);
                for ((sum, x), anchor) in
                    centred.x_means.iter_mut().zip(problem.row(row)).zip(x_anchor)
                {
                    *sum += weight * (x - anchor);
                }
                centred.y_mean += weight * (problem.y[row] - y_anchor);
            }
            centred
                .x_means
                .iter_mut()
                .zip(x_anchor)
                .for_each(|(sum, anchor)| *sum = anchor + *sum / total);
            centred.y_mean = y_anchor + centred.y_mean / total;
        }
        centred
    }

    /// Writes one row's factors and then its target.
    pub fn write_row(&self, row: usize, out: &mut [f64]) {
        let root = self.problem.weight(row).sqrt();
        for ((out, x), mean) in out.iter_mut().zip(self.problem.row(row)).zip(&self.x_means) {
            *out = root * (x - mean);
        }
        out[self.x_means.len()] = root * (self.problem.y[row] - self.y_mean);
    }

    /// The factors as rows, then the target as the last row. For problems with more factors than rows.
    pub fn transposed(&self) -> Matrix {
        let mut columns = Matrix::zeros((self.x_means.len() + 1, self.problem.rows()));
        let mut cells = vec![0.0; columns.nrows()];
        for (row, mut column) in columns.columns_mut().into_iter().enumerate() {
            self.write_row(row, &mut cells);
            column.iter_mut().zip(&cells).for_each(|(out, cell)| *out = *cell);
        }
        columns
    }

    pub fn is_wide(&self) -> bool {
        self.problem.factors() > self.problem.rows()
    }

    pub async fn moments(&self) -> Moments {
        let p = self.x_means.len();
        let all = gram(self.problem.rows(), p + 1, &|row, out| self.write_row(row, out)).await;
        let xx = Matrix::from_shape_fn((p, p), |at| all[at]);
        Moments { xx, xy: all.slice(s![p, ..p]).to_vec(), yy: all[[p, p]] }
    }

    /// The line with these coefficients that passes through the means.
    pub fn line(&self, coefficients: Vec<f64>) -> Line {
        Line { intercept: self.y_mean - dot(&coefficients, &self.x_means), coefficients }
    }
}
