//! The support vector classifier: the boundary with the widest margin, at a price of C for each
//! unit by which a point intrudes on it.
//!
//! The decision is f(x) = Σ βᵢ K(xᵢ, x) + b, where βᵢ has its class's sign and is at most C in size.
//! Only points on or inside the margin have βᵢ ≠ 0: the support vectors. With several classes, every
//! pair fights a duel and the class with the most wins is predicted. Cortes and Vapnik (1995).

use serde::{Deserialize, Serialize};

use super::kernel::{Kernel, compare};
use super::smo::{Smo, Variable};
use crate::learn::model::{Attribute, Fit, Predictor, Report, winners};
use crate::learn::problem::Problem;
use crate::numeric::slices::Work;
use crate::numeric::vector::{add_scaled, dot};
use crate::numeric::{Matrix, matrix_by_row, pick_rows, row};
use crate::text::Result;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Svc {
    pub c: f64,
    pub solver: Smo,
    /// Decisions have one column a duel rather than one a class.
    pub decides_by_duel: bool,
    /// A tied vote goes to the more confident class rather than the first.
    pub breaks_ties: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct SupportVectorClassifier {
    settings: Svc,
    pub labels: Vec<f64>,
    /// The training rows that are support vectors, class by class.
    pub support: Vec<usize>,
    /// Where each class begins in `support`, and where the last one ends.
    class_starts: Vec<usize>,
    vectors: Matrix,
    /// Each support vector's β against each of the other classes, one row an opponent.
    weights: Matrix,
    intercepts: Vec<f64>,
}

/// Every pair of classes, in the order (0, 1), (0, 2), ..., (1, 2), ...
pub fn duels(classes: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..classes).flat_map(move |first| (first + 1..classes).map(move |second| (first, second)))
}

impl Svc {
    pub fn new(c: f64, solver: Smo) -> Self {
        Self { c, solver, decides_by_duel: false, breaks_ties: false }
    }

    pub fn fit<'a>(
        &'a self,
        problem: Problem<'a>,
    ) -> Work<'a, Result<Fit<SupportVectorClassifier>>> {
        Box::pin(async move {
            let classes = problem.classes()?;
            let mut members = vec![Vec::new(); classes.count()];
            (0..problem.rows())
                .filter(|&row| problem.weight(row) > 0.0)
                .for_each(|row| members[classes.of_row[row]].push(row));
            let mut weights = Matrix::zeros((classes.count() - 1, problem.rows()));
            let (mut intercepts, mut report) = (Vec::new(), Report::default());
            for (first, second) in duels(classes.count()) {
                let side = |class: usize, sign: f64| {
                    members[class].iter().map(move |&row| Variable {
                        row,
                        target: sign,
                        bound: sign * self.c * problem.weight(row),
                    })
                };
                let variables: Vec<Variable> = side(first, 1.0).chain(side(second, -1.0)).collect();
                let solution = self.solver.solve(problem.x, &variables).await?;
                for (variable, weight) in variables.iter().zip(solution.weights) {
                    weights
                        [[if variable.target > 0.0 { second - 1 } else { first }, variable.row]] =
                        weight;
                }
                intercepts.push(solution.intercept);
                report.record(solution.iterations, solution.converged);
            }
            let (mut support, mut class_starts) = (Vec::new(), vec![0]);
            for rows in &members {
                support.extend(
                    rows.iter()
                        .filter(|&&row| weights.column(row).iter().any(|&weight| weight != 0.0)),
                );
                class_starts.push(support.len());
            }
            Ok(report.on(SupportVectorClassifier {
                settings: *self,
                labels: classes.labels,
                vectors: pick_rows(problem.x, &support),
                weights: Matrix::from_shape_fn((weights.nrows(), support.len()), |(k, at)| {
                    weights[[k, support[at]]]
                }),
                support,
                class_starts,
                intercepts,
            }))
        })
    }
}

impl SupportVectorClassifier {
    /// The support vectors of a duel's two sides, each with their weights in it.
    fn sides(&self, first: usize, second: usize) -> [(std::ops::Range<usize>, &[f64]); 2] {
        [(first, second - 1), (second, first)].map(|(class, opponent)| {
            let range = self.class_starts[class]..self.class_starts[class + 1];
            (range.clone(), &row(&self.weights, opponent)[range])
        })
    }

    /// One column a duel, positive where its first class wins.
    pub fn duel_scores(&self, x: &Matrix) -> Matrix {
        let sides: Vec<_> =
            duels(self.labels.len()).map(|(first, second)| self.sides(first, second)).collect();
        let mut scores = Matrix::zeros((x.nrows(), sides.len()));
        compare(self.settings.solver.kernel, &self.vectors, x, &mut |query, similarities| {
            for (duel, sides) in sides.iter().enumerate() {
                let pull: f64 = sides
                    .iter()
                    .map(|(range, weights)| dot(weights, &similarities[range.clone()]))
                    .sum();
                scores[[query, duel]] = pull + self.intercepts[duel];
            }
        });
        scores
    }

    /// Each class's wins. Confidence adds less than a third of a win, so it can only break ties.
    fn votes(&self, x: &Matrix, with_confidence: bool) -> Matrix {
        let scores = self.duel_scores(x);
        let mut confidence = vec![0.0; self.labels.len()];
        matrix_by_row(x.nrows(), self.labels.len(), |query, votes| {
            confidence.fill(0.0);
            for ((first, second), &score) in duels(votes.len()).zip(row(&scores, query)) {
                votes[if score > 0.0 { first } else { second }] += 1.0;
                confidence[first] += score;
                confidence[second] -= score;
            }
            if with_confidence {
                votes
                    .iter_mut()
                    .zip(&confidence)
                    .for_each(|(vote, sum): (_, &f64)| *vote += sum / (3.0 * (sum.abs() + 1.0)));
            }
        })
    }

    /// With two classes, scikit-learn turns the one duel round so that positive means the second.
    fn public_sign(&self) -> f64 {
        if self.labels.len() == 2 { -1.0 } else { 1.0 }
    }

    /// Under the linear kernel, each duel's w = Σ βᵢ xᵢ.
    pub fn normals(&self) -> Matrix {
        let duels: Vec<_> = duels(self.labels.len()).collect();
        matrix_by_row(duels.len(), self.vectors.ncols(), |duel, normal| {
            for (range, weights) in self.sides(duels[duel].0, duels[duel].1) {
                range.zip(weights).for_each(|(at, weight)| {
                    add_scaled(normal, self.public_sign() * weight, row(&self.vectors, at))
                });
            }
        })
    }

    pub fn intercepts(&self) -> Vec<f64> {
        self.intercepts.iter().map(|intercept| self.public_sign() * intercept).collect()
    }
}

impl Predictor for SupportVectorClassifier {
    fn predict(&self, x: &Matrix) -> Vec<f64> {
        winners(&self.labels, &self.votes(x, self.settings.breaks_ties))
    }

    fn decisions(&self, x: &Matrix) -> Option<Matrix> {
        let by_duel = self.settings.decides_by_duel || self.labels.len() == 2;
        Some(if by_duel { self.duel_scores(x) * self.public_sign() } else { self.votes(x, true) })
    }

    fn attributes(&self) -> Vec<(&'static str, Attribute)> {
        let counts = self.class_starts.windows(2).map(|pair| (pair[1] - pair[0]) as f64);
        let mut attributes = vec![
            ("classes_", Attribute::Vector(self.labels.clone())),
            ("support_", Attribute::Vector(self.support.iter().map(|&row| row as f64).collect())),
            ("support_vectors_", Attribute::Matrix(self.vectors.clone())),
            ("n_support_", Attribute::Vector(counts.collect())),
            ("dual_coef_", Attribute::Matrix(self.weights.clone() * self.public_sign())),
            ("intercept_", Attribute::Vector(self.intercepts())),
        ];
        if self.settings.solver.kernel == Kernel::Linear {
            attributes.push(("coef_", Attribute::Matrix(self.normals())));
        }
        attributes
    }
}
