//! Linear regression by stochastic gradient descent, with scikit-learn's losses and schedules.
//!
//! Each row in turn pulls the line toward itself, by the learning rate times the slope of its loss.
//! The L1 penalty is applied cumulatively, after Tsuruoka, Tsujii and Ananiadou (2009), so that
//! noisy steps still leave exact zeros.

use super::Line;
use crate::ensure;
use crate::learn::model::{Fit, Report};
use crate::learn::problem::Problem;
use crate::numeric::random::{Random, Stream};
use crate::numeric::slices::breathe;
use crate::numeric::vector::dot;
use crate::text::Result;

/// One wild row cannot overflow the coefficients in a single step.
const STEEPEST_SLOPE: f64 = 1e12;

#[derive(Clone, Copy)]
pub enum Loss {
    Squared,
    Huber,
    EpsilonInsensitive,
    SquaredEpsilonInsensitive,
}

impl Loss {
    /// The loss, and its slope, at `error` = prediction − target.
    #[inline]
    pub fn at(self, error: f64, epsilon: f64) -> (f64, f64) {
        let beyond = (error.abs() - epsilon).clamp(0.0, f64::INFINITY);
        match self {
            Self::Huber if beyond > 0.0 => {
                (epsilon * (beyond + 0.5 * epsilon), epsilon.copysign(error))
            }
            Self::Squared | Self::Huber => (0.5 * error * error, error),
            Self::EpsilonInsensitive => (beyond, if beyond > 0.0 { error.signum() } else { 0.0 }),
            Self::SquaredEpsilonInsensitive => (beyond * beyond, 2.0 * beyond.copysign(error)),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Schedule {
    Constant,
    /// 1 / (α·(t + t₀)), after Bottou.
    Optimal,
    /// η₀ / t^power
    InverseScaling,
    /// Constant, and divided by five whenever progress stalls.
    Adaptive,
}

pub struct SgdRegressor {
    pub loss: Loss,
    pub epsilon: f64,
    pub alpha: f64,
    pub is_penalised: bool,
    pub l1_ratio: f64,
    pub fit_intercept: bool,
    pub schedule: Schedule,
    pub eta0: f64,
    pub power_t: f64,
    pub max_iter: usize,
    /// An epoch that improves the objective by less than this has stalled. `None` never stops early.
    pub tol: Option<f64>,
    pub n_iter_no_change: usize,
    pub shuffle: bool,
    pub seed: u32,
}

struct Run {
    line: Line,
    updates: f64,
    base_rate: f64,
    /// The L1 pull that every coefficient is due so far, and what each has really had.
    pull_due: f64,
    pull_had: Vec<f64>,
}

impl SgdRegressor {
    pub async fn fit(&self, problem: Problem<'_>) -> Result<Fit<Line>> {
        ensure!(
            self.schedule != Schedule::Optimal || self.alpha > 0.0,
            "error.optimal_needs_alpha"
        );
        let factors = problem.factors();
        let mut run = Run {
            line: Line::flat(factors),
            updates: 0.0,
            base_rate: self.eta0,
            pull_due: 0.0,
            pull_had: vec![0.0; factors],
        };
        let mut random = Random::new(self.seed, Stream::Model);
        let mut order: Vec<usize> = (0..problem.rows()).collect();
        let (mut epochs, mut stalls, mut best) = (0, 0, f64::INFINITY);
        while epochs < self.max_iter && stalls < self.n_iter_no_change {
            if self.shuffle {
                random.shuffle(&mut order);
            }
            let mut objective = 0.0;
            for rows in order.chunks(4096) {
                objective += self.visit(&mut run, problem, rows) / order.len() as f64;
                breathe().await;
            }
            epochs += 1;
            ensure!(
                objective.is_finite() && run.line.score(problem.row(0)).is_finite(),
                "error.diverged",
                epoch = epochs
            );
            stalls =
                if self.tol.is_some_and(|tol| objective > best - tol) { stalls + 1 } else { 0 };
            best = best.min(objective);
            if stalls == self.n_iter_no_change
                && self.schedule == Schedule::Adaptive
                && run.base_rate > 1e-6
            {
                (run.base_rate, stalls) = (run.base_rate / 5.0, 0);
            }
        }
        let mut report = Report::default();
        report.record(epochs, self.tol.is_none() || stalls == self.n_iter_no_change);
        if self.loss_of(problem, &run.line) > 100.0 * self.loss_of(problem, &Line::flat(factors)) {
            report.warn(crate::say!("error.diverged", epoch = epochs));
        }
        Ok(report.on(run.line))
    }

    /// Takes one step for each of the rows, and returns the sum of their objectives.
    fn visit(&self, run: &mut Run, problem: Problem, rows: &[usize]) -> f64 {
        let alpha = if self.is_penalised { self.alpha } else { 0.0 };
        let (l1, l2) = (alpha * self.l1_ratio, alpha * (1.0 - self.l1_ratio));
        let mut objective = 0.0;
        for &index in rows {
            run.updates += 1.0;
            let (x, rate) = (problem.row(index), self.rate(run));
            let (loss, slope) = self.loss.at(run.line.score(x) - problem.y[index], self.epsilon);
            let beta = &mut run.line.coefficients;
            objective += loss + 0.5 * l2 * dot(beta, beta);
            if l1 > 0.0 {
                objective += l1 * beta.iter().map(|b| b.abs()).sum::<f64>();
            }
            let step = -rate * slope.clamp(-STEEPEST_SLOPE, STEEPEST_SLOPE) * problem.weight(index);
            let decay = (1.0 - rate * l2).clamp(0.0, 1.0);
            beta.iter_mut().zip(x).for_each(|(b, x)| *b = decay * *b + step * x);
            if self.fit_intercept {
                run.line.intercept += step;
            }
            if l1 > 0.0 {
                run.pull_due += rate * l1;
                for (b, had) in beta.iter_mut().zip(&mut run.pull_had).filter(|(b, _)| **b != 0.0) {
                    let pulled = b.signum() * (b.abs() - run.pull_due - b.signum() * *had).max(0.0);
                    *had += pulled - std::mem::replace(b, pulled);
                }
            }
        }
        objective
    }

    fn rate(&self, run: &Run) -> f64 {
        match self.schedule {
            Schedule::Constant | Schedule::Adaptive => run.base_rate,
            // The default power, without the cost of a general one.
            Schedule::InverseScaling if self.power_t == 0.25 => {
                run.base_rate / run.updates.sqrt().sqrt()
            }
            Schedule::InverseScaling => run.base_rate / run.updates.powf(self.power_t),
            Schedule::Optimal => {
                let typical = self.alpha.sqrt().sqrt().recip();
                let first = typical / self.loss.at(-typical - 1.0, self.epsilon).1.max(1.0);
                1.0 / (1.0 / first + self.alpha * (run.updates - 1.0))
            }
        }
    }

    fn loss_of(&self, problem: Problem, line: &Line) -> f64 {
        (0..problem.rows())
            .map(|row| self.loss.at(line.score(problem.row(row)) - problem.y[row], self.epsilon).0)
            .sum()
    }
}
