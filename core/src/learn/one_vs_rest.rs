//! Many classes from a two-class method: one model a class, each against all the others.
//!
//! The most confident model wins. The models' probabilities need not add up to one, so they are
//! divided by their sum.

use serde::{Deserialize, Serialize};

use super::model::{Attribute, Fit, Predictor, Report, winners};
use super::problem::Problem;
use crate::numeric::{Matrix, matrix_by_row, vector};
use crate::text::Result;

#[derive(Clone, Serialize, Deserialize)]
pub struct OneVsRest<M> {
    pub labels: Vec<f64>,
    pub models: Vec<M>,
}

impl<M: Predictor> OneVsRest<M> {
    pub async fn fit(
        problem: Problem<'_>,
        fit_one: impl AsyncFn(Problem) -> Result<Fit<M>>,
    ) -> Result<Fit<Self>> {
        let classes = problem.classes()?;
        let (mut models, mut report) = (Vec::new(), Report::default());
        for one in classes.against_rest() {
            let is_one: Vec<f64> =
                classes.of_row.iter().map(|&class| f64::from(class == one)).collect();
            let fit = fit_one(problem.with_target(&is_one)).await?;
            models.push(fit.model);
            report.absorb(fit.report);
        }
        Ok(report.on(Self { labels: classes.labels, models }))
    }

    /// Each model's last column, which speaks for its own class, side by side.
    fn gather(&self, of: impl Fn(&M) -> Option<Matrix>) -> Option<Matrix> {
        let parts: Vec<Matrix> = self.models.iter().map(of).collect::<Option<_>>()?;
        Some(Matrix::from_shape_fn((parts[0].nrows(), parts.len()), |(row, k)| {
            parts[k][[row, parts[k].ncols() - 1]]
        }))
    }
}

impl<M: Predictor> Predictor for OneVsRest<M> {
    fn predict(&self, x: &Matrix) -> Vec<f64> {
        let above_half = |model: &M| match model.probabilities(x) {
            Some(probabilities) => probabilities - 0.5,
            None => ndarray::Array1::from(model.predict(x)).insert_axis(ndarray::Axis(1)) - 0.5,
        };
        let scores = self.gather(|model| model.decisions(x).or_else(|| Some(above_half(model))));
        scores.map(|scores| winners(&self.labels, &scores)).unwrap_or_default()
    }

    fn probabilities(&self, x: &Matrix) -> Option<Matrix> {
        if let [only] = &self.models[..] {
            return only.probabilities(x);
        }
        let separate = self.gather(|model| model.probabilities(x))?;
        Some(matrix_by_row(x.nrows(), self.labels.len(), |row, out| {
            out.iter_mut()
                .zip(separate.row(row))
                .for_each(|(out, p)| *out = p.max(f64::MIN_POSITIVE));
            vector::scale(out, 1.0 / out.iter().sum::<f64>());
        }))
    }

    fn decisions(&self, x: &Matrix) -> Option<Matrix> {
        self.gather(|model| model.decisions(x))
    }

    fn attributes(&self) -> Vec<(&'static str, Attribute)> {
        vec![("classes_", Attribute::Vector(self.labels.clone()))]
    }
}
