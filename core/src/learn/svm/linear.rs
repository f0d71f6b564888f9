//! Linear support vector machines for many rows: ½‖w‖² + C Σ loss, with no kernel matrix.
//!
//! The squared losses are smooth, so Newton's method can minimise them directly. The plain hinge and
//! ε-insensitive losses have a corner, and are solved through the dual: w = Σ βᵢ xᵢ, one βᵢ at a
//! time. Hsieh and others (2008). As in LIBLINEAR, the intercept is the coefficient of a constant
//! factor, and is penalised like the others.

use crate::learn::linear::Line;
use crate::learn::linear::classifier::LinearClassifier;
use crate::learn::linear::objective::{Intercept, LinearObjective, RowLoss};
use crate::learn::model::{Fit, Report};
use crate::learn::newton::{Curvature, Newton};
use crate::learn::problem::Problem;
use crate::numeric::random::{Random, Stream};
use crate::numeric::slices::breathe;
use crate::numeric::vector::{add_scaled, dot};
use crate::text::Result;

pub struct LinearSvm {
    pub c: f64,
    pub is_squared: bool,
    /// Must be set for a loss that is not squared.
    pub by_dual: bool,
    /// The constant factor behind the intercept; zero for none.
    pub intercept_scaling: f64,
    pub tol: f64,
    pub max_iter: usize,
    pub seed: u32,
}

/// The scores that cost a row nothing: at least 1, at most −1, or within ε of its target.
pub struct FreeRanges(pub Vec<[f64; 2]>);

impl RowLoss for FreeRanges {
    fn slopes(&self, first: usize, scores: &mut [f64], losses: &mut [f64]) {
        for ((score, loss), &[low, high]) in scores.iter_mut().zip(losses).zip(&self.0[first..]) {
            let beyond = *score - score.clamp(low, high);
            (*score, *loss) = (2.0 * beyond, beyond * beyond);
        }
    }

    fn curvature(&self, _row: usize, slopes: &[f64], _a: usize, _b: usize) -> f64 {
        if slopes[0] == 0.0 { 0.0 } else { 2.0 }
    }
}

impl LinearSvm {
    /// Several classes are fitted one against the rest. As in LIBLINEAR, a class's weight then counts only in its own model.
    pub async fn classify(
        &self,
        problem: Problem<'_>,
        class_weights: Option<&[f64]>,
    ) -> Result<Fit<LinearClassifier>> {
        let classes = problem.classes()?;
        let (mut lines, mut report) = (Vec::new(), Report::default());
        for one in classes.against_rest() {
            let of_class = |class: usize| {
                class_weights
                    .filter(|_| class == one || classes.count() == 2)
                    .map_or(1.0, |weights| weights[class])
            };
            let weights: Vec<f64> = classes
                .of_row
                .iter()
                .enumerate()
                .map(|(row, &class)| problem.weight(row) * of_class(class))
                .collect();
            let mut problem = problem;
            problem.weights = Some(&weights);
            let range = |&class: &usize| {
                if class == one { [1.0, f64::INFINITY] } else { [f64::NEG_INFINITY, -1.0] }
            };
            lines.push(
                self.solve(
                    problem,
                    FreeRanges(classes.of_row.iter().map(range).collect()),
                    &mut report,
                )
                .await,
            );
        }
        Ok(report.on(LinearClassifier { labels: classes.labels, lines, is_logistic: false }))
    }

    pub async fn regress(&self, problem: Problem<'_>, epsilon: f64) -> Fit<Line> {
        let mut report = Report::default();
        let ranges = FreeRanges(problem.y.iter().map(|y| [y - epsilon, y + epsilon]).collect());
        let line = self.solve(problem, ranges, &mut report).await;
        report.on(line)
    }

    async fn solve(&self, problem: Problem<'_>, ranges: FreeRanges, report: &mut Report) -> Line {
        if self.by_dual {
            return self.solve_dual(problem, &ranges, report).await;
        }
        let intercept = Intercept { constant: self.intercept_scaling, is_penalised: true };
        let objective = LinearObjective::new(problem, ranges, self.c, intercept);
        let mut newton = Newton::start(
            objective,
            vec![0.0; problem.factors() + 1],
            Curvature::Estimated,
            self.tol,
        )
        .await;
        newton.minimise(self.max_iter).await;
        report.record(newton.steps, newton.converged);
        newton.objective.lines(&newton.at).remove(0)
    }

    async fn solve_dual(
        &self,
        problem: Problem<'_>,
        ranges: &FreeRanges,
        report: &mut Report,
    ) -> Line {
        let mut dual = Dual::new(self, problem, ranges);
        let mut random = Random::new(self.seed, Stream::Model);
        let everyone: Vec<usize> =
            (0..problem.rows()).filter(|&row| problem.weight(row) > 0.0).collect();
        let (mut active, mut slack, mut first_violation) = (everyone.clone(), f64::INFINITY, None);
        let (mut sweeps, mut converged) = (0, false);
        while !converged && sweeps < self.max_iter {
            random.shuffle(&mut active);
            let was_everyone = active.len() == everyone.len();
            let violation = dual.sweep(&mut active, slack);
            (sweeps, slack) = (sweeps + 1, violation);
            // Relative to where it began, so that the target's units do not matter.
            if violation <= self.tol * *first_violation.get_or_insert(violation) {
                converged = was_everyone;
                (active, slack) = (everyone.clone(), f64::INFINITY);
            }
            breathe().await;
        }
        report.record(sweeps, converged);
        dual.line
    }
}

struct DualRow {
    weight: f64,
    range: [f64; 2],
    /// The largest size that the weight may have.
    cap: f64,
    /// The squared loss has no cap, and instead charges this much for weight.
    drag: f64,
    curvature: f64,
}

struct Dual<'a> {
    problem: Problem<'a>,
    rows: Vec<DualRow>,
    line: Line,
    intercept_gain: f64,
}

impl<'a> Dual<'a> {
    fn new(svm: &LinearSvm, problem: Problem<'a>, ranges: &FreeRanges) -> Self {
        let intercept_gain = svm.intercept_scaling.powi(2);
        let dual_row = |(row, &range)| {
            let price = svm.c * problem.weight(row);
            let (cap, drag) =
                if svm.is_squared { (f64::INFINITY, 0.5 / price) } else { (price, 0.0) };
            let curvature =
                (dot(problem.row(row), problem.row(row)) + intercept_gain + drag).max(1e-300);
            DualRow { weight: 0.0, range, cap, drag, curvature }
        };
        let rows = ranges.0.iter().enumerate().map(dual_row).collect();
        Self { problem, rows, line: Line::flat(problem.factors()), intercept_gain }
    }

    /// Optimises each active weight in turn, and returns the steepest slope that it met.
    /// A row that is pressed against a bound by more than `slack` is set aside.
    fn sweep(&mut self, active: &mut Vec<usize>, slack: f64) -> f64 {
        let mut violation: f64 = 0.0;
        active.retain(|&index| {
            let (x, row) = (self.problem.row(index), &mut self.rows[index]);
            let score = self.line.score(x) + row.drag * row.weight;
            // A positive weight pulls the score up to the range's low end, a negative one down to its high end.
            let [up, down] = row.range.map(|end| end - score);
            let best = (row.weight + up / row.curvature).clamp(0.0, row.cap)
                + (row.weight + down / row.curvature).clamp(-row.cap, 0.0);
            let change = best - row.weight;
            if change == 0.0 {
                let pressure = if best > 0.0 {
                    up
                } else if best < 0.0 {
                    -down
                } else {
                    down.min(-up)
                };
                return pressure <= slack;
            }
            let pull =
                if row.weight > 0.0 || (row.weight == 0.0 && best > 0.0) { up } else { down };
            if pull.abs() > violation {
                violation = pull.abs();
            }
            row.weight = best;
            add_scaled(&mut self.line.coefficients, change, x);
            self.line.intercept += change * self.intercept_gain;
            true
        });
        violation
    }
}
