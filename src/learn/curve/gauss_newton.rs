//! Gauss-Newton and Levenberg-Marquardt: nonlinear least squares as a series of linear ones.
//!
//! Near the current parameters the curve is almost linear in them, with slopes J. Gauss-Newton jumps
//! to that linear problem's solution, JᵀJ δ = Jᵀr, and can overshoot when it starts far away.
//! Levenberg-Marquardt adds λ·diag(JᵀJ), raising λ until the step really lowers the loss and easing it
//! after each success. Marquardt (1963).

use super::descent::has_diverged;
use super::{CurveProblem, FittedCurve, Parameters};
use crate::ensure;
use crate::learn::model::{Fit, Report};
use crate::numeric::slices::breathe;
use crate::text::Result;

#[derive(Clone, Copy)]
pub enum Linearised {
    GaussNewton,
    LevenbergMarquardt { damping: f64 },
}

impl Linearised {
    pub const LEVENBERG_MARQUARDT: Self = Self::LevenbergMarquardt { damping: 1.0 };

    pub fn step(&mut self, problem: CurveProblem, at: Parameters) -> Parameters {
        let (mut aa, mut ab, mut bb, mut ar, mut br) = (0.0, 0.0, 0.0, 0.0, 0.0);
        for row in 0..problem.x.len() {
            let (r, [a, b]) = problem.residual(at, row);
            (aa, ab, bb, ar, br) = (aa + a * a, ab + a * b, bb + b * b, ar + a * r, br + b * r);
        }
        let jump = |damping: f64| {
            // A parameter with no effect here has a zero slope; a one on its diagonal leaves it alone.
            let [aa, bb] = [aa, bb].map(|square| if square > 0.0 { square * (1.0 + damping) } else { 1.0 });
            let determinant = aa * bb - ab * ab;
            [at[0] + (bb * ar - ab * br) / determinant, at[1] + (aa * br - ab * ar) / determinant]
        };
        let Self::LevenbergMarquardt { damping } = self else { return jump(0.0) };
        let loss = problem.loss(at);
        while *damping < 1e12 {
            let next = jump(*damping);
            if problem.loss(next) <= loss {
                *damping = (*damping / 4.0).max(1e-12);
                return next;
            }
            *damping *= 4.0;
        }
        at
    }

    /// Steps until neither parameter moves by more than `tol` of its size.
    pub async fn fit(mut self, problem: CurveProblem<'_>, start: Parameters, tol: f64, max_iter: usize) -> Result<Fit<FittedCurve>> {
        let (mut at, mut steps, mut converged) = (start, 0, false);
        while !converged && steps < max_iter {
            let next = self.step(problem, at);
            steps += 1;
            ensure!(problem.loss(next).is_finite(), "error.curve_diverged", step = steps);
            converged = (0..2).all(|j| (next[j] - at[j]).abs() <= tol * (tol + at[j].abs()));
            at = next;
            breathe().await;
        }
        ensure!(!has_diverged(problem.loss(start) + f64::EPSILON, problem.loss(at)), "error.curve_diverged", step = steps);
        let mut report = Report::default();
        report.record(steps, converged);
        Ok(report.on(FittedCurve { curve: problem.curve, parameters: at }))
    }
}
