//! Logistic regression: the log-odds of a class are a line in the factors.
//!
//! For two classes P(y = 1) = 1 / (1 + e^(−s)), with s = β₀ + β·x. For more, each class has its own
//! score and P(y = k) ∝ e^(sₖ), the softmax. The fit minimises Σ −ln P(yᵢ) + ‖β‖² / 2C, which is
//! convex, by Newton's method. The intercept is not penalised.

use wide::f64x4;

use crate::learn::linear::Line;
use crate::learn::linear::classifier::LinearClassifier;
use crate::learn::linear::objective::{Intercept, LinearObjective, RowLoss};
use crate::learn::model::{Fit, Report};
use crate::learn::newton::{Curvature, Newton, Objective};
use crate::learn::problem::Problem;
use crate::numeric::slices::Work;
use crate::numeric::vector::{add_scaled, padded, position_of_max, scale, store};
use crate::say;
use crate::text::Result;

#[derive(Clone, Copy)]
pub struct LogisticRegression {
    /// The inverse of the penalty's strength; infinite for none.
    pub c: f64,
    pub fit_intercept: bool,
    pub curvature: Curvature,
    pub tol: f64,
    pub max_iter: usize,
}

impl Default for LogisticRegression {
    fn default() -> Self {
        Self {
            c: 1.0,
            fit_intercept: true,
            curvature: Curvature::Estimated,
            tol: 1e-4,
            max_iter: 100,
        }
    }
}

impl LogisticRegression {
    pub fn fit<'a>(&'a self, problem: Problem<'a>) -> Work<'a, Result<Fit<LinearClassifier>>> {
        Box::pin(async move {
            let classes = problem.classes()?;
            let mut report = Report::default();
            let lines = if classes.count() == 2 {
                self.solve(problem, LogLoss(classes.signs(|class| class == 1)), &mut report).await
            } else {
                let loss = SoftmaxLoss { classes: classes.count(), of_row: &classes.of_row };
                centre(self.solve(problem, loss, &mut report).await)
            };
            Ok(report.on(LinearClassifier { labels: classes.labels, lines, is_logistic: true }))
        })
    }

    /// Newton's method at its starting point, all scores zero, ready to be stepped.
    pub async fn start<'a, L: RowLoss>(
        &self,
        problem: Problem<'a>,
        loss: L,
    ) -> Newton<LinearObjective<'a, L>> {
        let intercept = Intercept { constant: f64::from(self.fit_intercept), is_penalised: false };
        let objective = LinearObjective::new(problem, loss, self.c, intercept);
        let origin = vec![0.0; objective.size()];
        Newton::start(objective, origin, self.curvature, self.tol).await
    }

    pub async fn solve(
        &self,
        problem: Problem<'_>,
        loss: impl RowLoss,
        report: &mut Report,
    ) -> Vec<Line> {
        let mut newton = self.start(problem, loss).await;
        newton.minimise(self.max_iter).await;
        self.account_for(&newton, report);
        newton.objective.lines(&newton.at)
    }

    pub fn account_for(&self, newton: &Newton<impl Objective>, report: &mut Report) {
        let is_separated = self.c.is_infinite() && newton.is_running_away();
        report.record(newton.steps, newton.converged || is_separated);
        if is_separated {
            report.warn(say!("warning.separation"));
        }
    }
}

/// ln(1 + e^(−y·s)), for rows signed y = ±1.
pub struct LogLoss(pub Vec<f64>);

impl RowLoss for LogLoss {
    fn slopes(&self, first: usize, scores: &mut [f64], losses: &mut [f64]) {
        for ((scores, losses), signs) in
            scores.chunks_mut(4).zip(losses.chunks_mut(4)).zip(self.0[first..].chunks(4))
        {
            let margin = padded(signs) * padded(scores);
            // Taken from the margin's size, so that it never overflows.
            let odds = (-margin.abs()).exp();
            let chance_of_error = margin.simd_gt(0.0).select(odds, f64x4::ONE) / (1.0 + odds);
            store(-padded(signs) * chance_of_error, scores);
            store(odds.ln_1p() + (-margin).fast_max(f64x4::ZERO), losses);
        }
    }

    fn curvature(&self, _row: usize, slopes: &[f64], _a: usize, _b: usize) -> f64 {
        slopes[0].abs() * (1.0 - slopes[0].abs())
    }
}

/// ln Σ e^(sₖ) − s_y. The slope along sₖ is P(k), less one for the true class.
pub struct SoftmaxLoss<'a> {
    pub classes: usize,
    pub of_row: &'a [usize],
}

impl RowLoss for SoftmaxLoss<'_> {
    fn outputs(&self) -> usize {
        self.classes
    }

    fn slopes(&self, first: usize, scores: &mut [f64], losses: &mut [f64]) {
        let classes = &self.of_row[first..];
        for ((scores, loss), &class) in
            scores.chunks_exact_mut(self.classes).zip(&mut *losses).zip(classes)
        {
            let top = scores[position_of_max(scores)];
            scores.iter_mut().for_each(|score| *score -= top);
            *loss = -scores[class];
        }
        scores.chunks_mut(4).for_each(|scores| store(padded(scores).exp(), scores));
        for ((odds, loss), &class) in scores.chunks_exact_mut(self.classes).zip(losses).zip(classes)
        {
            // Summing the other classes keeps the digits that 1 − P(y) would lose.
            let own = std::mem::take(&mut odds[class]);
            let others: f64 = odds.iter().sum();
            odds[class] = -others;
            scale(odds, 1.0 / (own + others));
            *loss += (others + (own - 1.0)).ln_1p();
        }
    }

    fn curvature(&self, row: usize, slopes: &[f64], a: usize, b: usize) -> f64 {
        let probability = |class: usize| slopes[class] + f64::from(class == self.of_row[row]);
        if a == b {
            slopes[a].abs() * (1.0 - slopes[a].abs())
        } else {
            -probability(a) * probability(b)
        }
    }
}

/// Adding one line to every class's changes no probability. By convention, the lines sum to zero.
fn centre(mut lines: Vec<Line>) -> Vec<Line> {
    let share = -1.0 / lines.len() as f64;
    let mut shift = Line::flat(lines[0].coefficients.len());
    for line in &lines {
        add_scaled(&mut shift.coefficients, share, &line.coefficients);
        shift.intercept += share * line.intercept;
    }
    for line in &mut lines {
        add_scaled(&mut line.coefficients, 1.0, &shift.coefficients);
        line.intercept += shift.intercept;
    }
    lines
}
