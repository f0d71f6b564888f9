//! Support vector regression: the flattest curve that keeps the points within ε, at a price of C
//! for each unit by which one sticks out.
//!
//! Each row gets two weights, one to pull the curve up to y − ε and one to pull it down to y + ε.
//! Rows strictly inside the tube pull on nothing. Drucker and others (1997).

use serde::{Deserialize, Serialize};

use super::kernel::{Kernel, compare};
use super::smo::{Smo, Variable};
use crate::learn::model::{Attribute, Fit, Predictor, Report};
use crate::learn::problem::Problem;
use crate::numeric::slices::Work;
use crate::numeric::vector::{add_scaled, dot};
use crate::numeric::{Matrix, matrix_by_row, pick, pick_rows, rows};
use crate::text::Result;

pub struct Svr {
    pub c: f64,
    pub epsilon: f64,
    pub solver: Smo,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct SupportVectorRegressor {
    kernel: Kernel,
    /// The training rows on or outside the tube.
    pub support: Vec<usize>,
    vectors: Matrix,
    weights: Vec<f64>,
    intercept: f64,
}

impl Svr {
    pub fn fit<'a>(
        &'a self,
        problem: Problem<'a>,
    ) -> Work<'a, Result<Fit<SupportVectorRegressor>>> {
        Box::pin(async move {
            let side = |sign: f64| {
                (0..problem.rows()).filter(move |&row| problem.weight(row) > 0.0).map(move |row| {
                    Variable {
                        row,
                        target: problem.y[row] - sign * self.epsilon,
                        bound: sign * self.c * problem.weight(row),
                    }
                })
            };
            let variables: Vec<Variable> = side(1.0).chain(side(-1.0)).collect();
            let solution = self.solver.solve(problem.x, &variables).await?;
            let mut weights = vec![0.0; problem.rows()];
            variables
                .iter()
                .zip(&solution.weights)
                .for_each(|(variable, weight)| weights[variable.row] += weight);
            let support: Vec<usize> =
                (0..problem.rows()).filter(|&row| weights[row] != 0.0).collect();
            let mut report = Report::default();
            report.record(solution.iterations, solution.converged);
            Ok(report.on(SupportVectorRegressor {
                kernel: self.solver.kernel,
                vectors: pick_rows(problem.x, &support),
                weights: pick(&weights, &support),
                support,
                intercept: solution.intercept,
            }))
        })
    }
}

impl Predictor for SupportVectorRegressor {
    fn predict(&self, x: &Matrix) -> Vec<f64> {
        let mut predicted = vec![self.intercept; x.nrows()];
        compare(self.kernel, &self.vectors, x, &mut |query, similarities| {
            predicted[query] += dot(&self.weights, similarities)
        });
        predicted
    }

    fn attributes(&self) -> Vec<(&'static str, Attribute)> {
        let weights =
            matrix_by_row(1, self.weights.len(), |_, out| out.copy_from_slice(&self.weights));
        let mut attributes = vec![
            ("support_", Attribute::Vector(self.support.iter().map(|&row| row as f64).collect())),
            ("support_vectors_", Attribute::Matrix(self.vectors.clone())),
            ("n_support_", Attribute::Vector(vec![self.support.len() as f64])),
            ("dual_coef_", Attribute::Matrix(weights)),
            ("intercept_", Attribute::Vector(vec![self.intercept])),
        ];
        if self.kernel == Kernel::Linear {
            let normal = matrix_by_row(1, self.vectors.ncols(), |_, normal| {
                rows(&self.vectors)
                    .zip(&self.weights)
                    .for_each(|(vector, &weight)| add_scaled(normal, weight, vector));
            });
            attributes.push(("coef_", Attribute::Matrix(normal)));
        }
        attributes
    }
}
