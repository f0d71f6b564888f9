//! Gauss-Newton and Levenberg-Marquardt: nonlinear least squares as a series of linear ones.
//!
//! Near the current parameters the curve is almost linear in them, with slopes J. Gauss-Newton jumps
//! to that linear problem's solution, JᵀJ δ = Jᵀr, and can overshoot when it starts far away.
//! Levenberg-Marquardt adds λ·diag(JᵀJ), raising λ until the step really lowers the loss and easing it
//! after each success. Marquardt (1963).

use super::{CurveProblem, FittedCurve, Parameters, Survey};
use crate::ensure;
use crate::learn::model::{Fit, Report};
use crate::numeric::slices::{Work, breathe};
use crate::text::Result;

/// A loss that changes by less than this share of itself has not really changed.
const ROUNDING: f64 = 1e-14;

#[derive(Clone, Copy)]
pub enum Linearised {
    GaussNewton,
    /// `scales` is the largest diagonal of JᵀJ seen so far, so that a parameter whose effect fades cannot run off (Moré, 1978).
    LevenbergMarquardt {
        damping: f64,
        scales: [f64; 2],
    },
}

impl Linearised {
    pub const LEVENBERG_MARQUARDT: Self =
        Self::LevenbergMarquardt { damping: 1.0, scales: [0.0; 2] };

    pub fn step(&mut self, problem: CurveProblem, from: Survey) -> Survey {
        let Survey { at: [a, b], loss, pull: [ar, br], curvature: [aa, ab, bb] } = from;
        let jump = |[on_a, on_b]: [f64; 2]| {
            // A parameter with no effect here has a zero slope; a one on its diagonal leaves it alone.
            let [aa, bb] =
                [aa + on_a, bb + on_b].map(|square| if square > 0.0 { square } else { 1.0 });
            let determinant = aa * bb - ab * ab;
            problem.survey([
                a + (bb * ar - ab * br) / determinant,
                b + (aa * br - ab * ar) / determinant,
            ])
        };
        let Self::LevenbergMarquardt { damping, scales } = self else { return jump([0.0; 2]) };
        *scales = [scales[0].max(aa), scales[1].max(bb)];
        while *damping < 1e12 {
            let next = jump(scales.map(|scale| *damping * scale));
            if next.loss <= loss * (1.0 + ROUNDING) {
                *damping = (*damping / 10.0).max(1e-12);
                return next;
            }
            *damping *= 10.0;
        }
        from
    }

    /// Steps until the loss changes by no more than `tol` of itself.
    pub fn fit<'a>(
        mut self,
        problem: CurveProblem<'a>,
        start: Parameters,
        tol: f64,
        max_iter: usize,
    ) -> Work<'a, Result<Fit<FittedCurve>>> {
        Box::pin(async move {
            let first = problem.survey(start);
            let (mut now, mut steps, mut converged) = (first, 0, false);
            while !converged && steps < max_iter && now.loss.is_finite() {
                let next = self.step(problem, now);
                converged = (now.loss - next.loss).abs()
                    <= tol.max(ROUNDING) * now.loss + 1e-30 * first.loss;
                (now, steps) = (next, steps + 1);
                breathe().await;
            }
            ensure!(
                now.loss <= first.loss * (1.0 + 1e-9) && now.loss.is_finite(),
                "error.curve_diverged",
                step = steps
            );
            let mut report = Report::default();
            report.record(steps, converged);
            Ok(report.on(FittedCurve { curve: problem.curve, parameters: now.at }))
        })
    }
}
