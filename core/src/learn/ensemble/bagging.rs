//! Bagging of any model. Trees have a faster route, in [`super::forest`].

use serde::{Deserialize, Serialize};

use super::bootstrap::Draw;
use super::forest::{OutOfBag, verdicts};
use crate::learn::model::{Attribute, Fit, Predictor, Report};
use crate::learn::problem::Problem;
use crate::numeric::random::Random;
use crate::numeric::{Matrix, pick, row, stats};
use crate::text::Result;

pub struct Bagging {
    pub members: usize,
    pub rows: Draw,
    pub factors: Draw,
    pub seed: u32,
}

#[derive(Clone, Serialize, Deserialize)]
struct Bag<M> {
    factors: Vec<usize>,
    /// The labels in its sample, which may be fewer than all.
    labels: Vec<f64>,
    /// A sample of one class needs no model.
    model: Option<M>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Bagged<M> {
    /// Empty for regression.
    labels: Vec<f64>,
    bags: Vec<Bag<M>>,
}

fn select(x: &Matrix, rows: &[usize], factors: &[usize]) -> Matrix {
    Matrix::from_shape_fn((rows.len(), factors.len()), |(i, j)| x[[rows[i], factors[j]]])
}

impl Bagging {
    pub async fn fit<M: Predictor>(
        &self,
        problem: Problem<'_>,
        labels: Vec<f64>,
        mut out_of_bag: Option<&mut OutOfBag>,
        fit_one: impl AsyncFn(Problem) -> Result<Fit<M>>,
    ) -> Result<Fit<Bagged<M>>> {
        let (mut bagged, mut report) = (Bagged { labels, bags: Vec::new() }, Report::default());
        for number in 0..self.members {
            let mut random = Random::for_member(self.seed, number);
            let tally = self.rows.tally(problem.rows(), problem.weights, &mut random);
            let rows: Vec<usize> = tally
                .iter()
                .enumerate()
                .flat_map(|(row, &times)| std::iter::repeat_n(row, times as usize))
                .collect();
            let factors = self.factors.items(problem.factors(), &mut random);
            let (x, y) = (select(problem.x, &rows, &factors), pick(problem.y, &rows));
            let weights = problem
                .weights
                .filter(|_| !self.rows.with_replacement)
                .map(|weights| pick(weights, &rows));
            let mut bag = Bag {
                factors,
                labels: if bagged.labels.is_empty() { Vec::new() } else { stats::distinct(&y) },
                model: None,
            };
            if bag.labels.len() != 1 {
                let fit =
                    fit_one(Problem::with_gaps(&x, &y)?.weighted(weights.as_deref())?).await?;
                bag.model = Some(fit.model);
                report.absorb(fit.report);
            }
            if let Some(out_of_bag) = &mut out_of_bag {
                let unseen: Vec<usize> = (0..tally.len()).filter(|&row| tally[row] == 0).collect();
                let opinions = bagged.opinions(&bag, problem.x, &unseen);
                unseen
                    .iter()
                    .enumerate()
                    .for_each(|(at, &index)| out_of_bag.add(index, row(&opinions, at)));
            }
            bagged.bags.push(bag);
        }
        Ok(report.on(bagged))
    }
}

impl<M: Predictor> Bagged<M> {
    /// One member's predictions, or its probabilities. A member that has none casts a whole vote.
    fn opinions(&self, bag: &Bag<M>, x: &Matrix, rows: &[usize]) -> Matrix {
        let x = select(x, rows, &bag.factors);
        if let Some(chances) = bag
            .model
            .as_ref()
            .filter(|_| !self.labels.is_empty())
            .and_then(|model| model.probabilities(&x))
        {
            let own =
                |class: usize| bag.labels.iter().position(|label| *label == self.labels[class]);
            return Matrix::from_shape_fn((rows.len(), self.labels.len()), |(row, class)| {
                own(class).map_or(0.0, |own| chances[[row, own]])
            });
        }
        let predicted = bag
            .model
            .as_ref()
            .map_or_else(|| vec![bag.labels[0]; rows.len()], |model| model.predict(&x));
        let opinion = |(row, class): (usize, usize)| {
            self.labels
                .get(class)
                .map_or(predicted[row], |&label| f64::from(predicted[row] == label))
        };
        Matrix::from_shape_fn((rows.len(), self.labels.len().max(1)), opinion)
    }

    fn average(&self, x: &Matrix) -> Matrix {
        let (rows, zeros): (Vec<usize>, _) =
            ((0..x.nrows()).collect(), Matrix::zeros((x.nrows(), self.labels.len().max(1))));
        self.bags.iter().fold(zeros, |sums, bag| sums + self.opinions(bag, x, &rows))
            / self.bags.len() as f64
    }

    pub fn models(&self) -> impl Iterator<Item = &M> {
        self.bags.iter().filter_map(|bag| bag.model.as_ref())
    }
}

impl<M: Predictor> Predictor for Bagged<M> {
    fn predict(&self, x: &Matrix) -> Vec<f64> {
        verdicts(&self.labels, &self.average(x))
    }

    fn probabilities(&self, x: &Matrix) -> Option<Matrix> {
        (!self.labels.is_empty()).then(|| self.average(x))
    }

    fn attributes(&self) -> Vec<(&'static str, Attribute)> {
        Attribute::classes(&self.labels).into_iter().collect()
    }
}
