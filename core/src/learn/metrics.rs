//! How good predictions are. A figure that is undefined is NaN.

use crate::numeric::stats::variance;

pub fn mean_squared_error(actual: &[f64], predicted: &[f64]) -> f64 {
    mean_over(actual, predicted, |actual, predicted| (actual - predicted).powi(2))
}

/// The share of variance explained; negative when worse than predicting the mean.
pub fn r_squared(actual: &[f64], predicted: &[f64]) -> f64 {
    let spread = variance(actual);
    if spread > 0.0 { 1.0 - mean_squared_error(actual, predicted) / spread } else { f64::NAN }
}

pub fn accuracy(actual: &[f64], predicted: &[f64]) -> f64 {
    mean_over(actual, predicted, |actual, predicted| f64::from(actual == predicted))
}

/// The mean of −ln p, given the probability that each row's true class was given.
pub fn log_loss(of_true_class: &[f64]) -> f64 {
    let surprise = |probability: &f64| -probability.max(f64::EPSILON).ln();
    of_true_class.iter().map(surprise).sum::<f64>() / of_true_class.len() as f64
}

fn mean_over(actual: &[f64], predicted: &[f64], measure: impl Fn(f64, f64) -> f64) -> f64 {
    actual.iter().zip(predicted).map(|(&a, &p)| measure(a, p)).sum::<f64>() / actual.len() as f64
}
