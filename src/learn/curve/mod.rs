//! Fitting a curve with two parameters by walking down its squared error, one visible step at a time.

pub mod descent;
pub mod gauss_newton;

use serde::{Deserialize, Serialize};

use super::model::{Attribute, Predictor};
use crate::numeric::{Matrix, cells};

/// The parameters a and b.
pub type Parameters = [f64; 2];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Curve {
    /// a + b·x
    Line,
    /// a·tanh(b·x): a payoff that levels off.
    Saturating,
    /// a·e^(b·x)
    Exponential,
}

impl Curve {
    /// The curve's height at x, and how that height changes with a and with b.
    pub fn at(self, [a, b]: Parameters, x: f64) -> (f64, [f64; 2]) {
        match self {
            Self::Line => (a + b * x, [1.0, x]),
            Self::Saturating => {
                let shape = (b * x).tanh();
                (a * shape, [shape, a * x * (1.0 - shape * shape)])
            }
            Self::Exponential => {
                let shape = (b * x).exp();
                (a * shape, [shape, a * x * shape])
            }
        }
    }
}

/// A curve and the points that it should pass near.
#[derive(Clone, Copy)]
pub struct CurveProblem<'a> {
    pub curve: Curve,
    pub x: &'a [f64],
    pub y: &'a [f64],
}

impl CurveProblem<'_> {
    /// The mean squared error.
    pub fn loss(&self, at: Parameters) -> f64 {
        (0..self.x.len()).map(|row| self.residual(at, row).0.powi(2)).sum::<f64>() / self.x.len() as f64
    }

    /// A row's residual, and the curve's slopes there.
    fn residual(&self, at: Parameters, row: usize) -> (f64, [f64; 2]) {
        let (height, slopes) = self.curve.at(at, self.x[row]);
        (self.y[row] - height, slopes)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct FittedCurve {
    pub curve: Curve,
    pub parameters: Parameters,
}

impl Predictor for FittedCurve {
    fn predict(&self, x: &Matrix) -> Vec<f64> {
        cells(x).iter().map(|&x| self.curve.at(self.parameters, x).0).collect()
    }

    fn attributes(&self) -> Vec<(&'static str, Attribute)> {
        vec![("coef_", Attribute::Vector(self.parameters.to_vec()))]
    }
}
