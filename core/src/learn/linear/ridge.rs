//! Ridge regression: least squares plus α‖β‖², which shrinks every coefficient and zeroes none.
//!
//! The solution is β = (XᵀX + αI)⁻¹ Xᵀy. With more factors than rows, the equal expression
//! Xᵀ (XXᵀ + αI)⁻¹ y inverts the smaller matrix. Hoerl and Kennard (1970).

use super::Line;
use super::least_squares::LinearRegression;
use super::moments::{Centred, Moments};
use crate::learn::model::{Fit, Report};
use crate::learn::problem::Problem;
use crate::numeric::decompose::Cholesky;
use crate::numeric::gram::gram;
use crate::numeric::vector::dot;
use crate::numeric::{Matrix, row};
use crate::text::Result;

pub struct Ridge {
    pub alpha: f64,
    pub fit_intercept: bool,
}

impl Ridge {
    pub async fn fit(&self, problem: Problem<'_>) -> Result<Fit<Line>> {
        let centred = Centred::new(problem, self.fit_intercept);
        let coefficients = if self.alpha == 0.0 {
            None
        } else if centred.is_wide() {
            solve_wide(&centred.transposed(), self.alpha).await
        } else {
            solve(&centred.moments().await, self.alpha)
        };
        if let Some(coefficients) = coefficients {
            return Ok(Report::default().on(centred.line(coefficients)));
        }
        // As the penalty fades into rounding error, ridge becomes the shortest least-squares solution.
        let plain =
            LinearRegression { fit_intercept: self.fit_intercept, tol: 0.0 }.fit(problem).await?;
        Ok(plain.report.on(plain.model.line))
    }
}

pub fn solve(moments: &Moments, alpha: f64) -> Option<Vec<f64>> {
    solve_damped(moments.xx.clone(), alpha, &moments.xy)
}

async fn solve_wide(columns: &Matrix, alpha: f64) -> Option<Vec<f64>> {
    let factors = columns.nrows() - 1;
    let similarities =
        gram(factors, columns.ncols(), &|j, out| out.copy_from_slice(row(columns, j))).await;
    let row_weights = solve_damped(similarities, alpha, row(columns, factors))?;
    Some((0..factors).map(|j| dot(row(columns, j), &row_weights)).collect())
}

fn solve_damped(mut matrix: Matrix, alpha: f64, right_side: &[f64]) -> Option<Vec<f64>> {
    matrix.diag_mut().iter_mut().for_each(|cell| *cell += alpha);
    Some(Cholesky::new(&matrix)?.solve(right_side))
}
