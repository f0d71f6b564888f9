//! Fitting a curve with two parameters by walking down its squared error, one visible step at a time.

pub mod descent;
pub mod gauss_newton;

use serde::{Deserialize, Serialize};
use wide::f64x4;

use super::model::{Attribute, Predictor};
use crate::numeric::vector::padded;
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
    #[inline]
    fn at_each(self, [a, b]: Parameters, x: f64x4) -> [f64x4; 3] {
        match self {
            Self::Line => [a + b * x, f64x4::ONE, x],
            Self::Saturating => {
                let shape = (b * x).tanh();
                [a * shape, shape, a * x * (1.0 - shape * shape)]
            }
            Self::Exponential => {
                let shape = (b * x).exp();
                [a * shape, shape, a * x * shape]
            }
        }
    }

    pub fn height(self, parameters: Parameters, x: f64) -> f64 {
        self.at_each(parameters, f64x4::splat(x))[0].to_array()[0]
    }
}

/// A curve and the points that it should pass near.
#[derive(Clone, Copy)]
pub struct CurveProblem<'a> {
    pub curve: Curve,
    pub x: &'a [f64],
    pub y: &'a [f64],
}

/// What the loss looks like around a point: means over the rows, with r the residuals and J the curve's slopes.
#[derive(Clone, Copy)]
pub struct Survey {
    pub at: Parameters,
    /// r², the mean squared error.
    pub loss: f64,
    /// Jᵀr, which is half the downhill gradient.
    pub pull: [f64; 2],
    /// JᵀJ, as its entries aa, ab and bb.
    pub curvature: [f64; 3],
}

impl CurveProblem<'_> {
    pub fn survey(&self, at: Parameters) -> Survey {
        let mut sums = [f64x4::ZERO; 6];
        let mut add = |x: f64x4, y: f64x4, counts: f64x4| {
            let [height, a, b] = self.curve.at_each(at, x);
            let (r, a, b) = (counts * (y - height), counts * a, counts * b);
            sums.iter_mut()
                .zip([r * r, a * r, b * r, a * a, a * b, b * b])
                .for_each(|(sum, term)| *sum += term);
        };
        let ((x_fours, x_rest), (y_fours, y_rest)) =
            (self.x.as_chunks::<4>(), self.y.as_chunks::<4>());
        x_fours.iter().zip(y_fours).for_each(|(&x, &y)| add(x.into(), y.into(), f64x4::ONE));
        add(padded(x_rest), padded(y_rest), padded(&[1.0; 4][..x_rest.len()]));
        let [loss, ar, br, aa, ab, bb] = sums.map(|sum| sum.reduce_add() / self.x.len() as f64);
        Survey { at, loss, pull: [ar, br], curvature: [aa, ab, bb] }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct FittedCurve {
    pub curve: Curve,
    pub parameters: Parameters,
}

impl Predictor for FittedCurve {
    fn predict(&self, x: &Matrix) -> Vec<f64> {
        cells(x).iter().map(|&x| self.curve.height(self.parameters, x)).collect()
    }

    fn attributes(&self) -> Vec<(&'static str, Attribute)> {
        vec![("coef_", Attribute::Vector(self.parameters.to_vec()))]
    }
}
