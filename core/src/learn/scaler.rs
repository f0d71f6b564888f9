//! Standardising: z = (x − mean) / deviation, as scikit-learn's `StandardScaler`.

use serde::{Deserialize, Serialize};

use crate::numeric::{Matrix, matrix_by_row, row, stats};

/// The centre and unit of one variable.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Scale {
    pub centre: f64,
    pub unit: f64,
}

impl Scale {
    pub const NONE: Self = Self { centre: 0.0, unit: 1.0 };

    /// A constant keeps the unit 1, and so becomes all zeros.
    pub fn of(values: &[f64]) -> Self {
        let deviation = stats::variance(values).sqrt();
        Self { centre: stats::mean(values), unit: if deviation > 0.0 { deviation } else { 1.0 } }
    }

    pub fn apply(&self, value: f64) -> f64 {
        (value - self.centre) / self.unit
    }

    pub fn apply_all(&self, values: &[f64]) -> Vec<f64> {
        values.iter().map(|&value| self.apply(value)).collect()
    }

    pub fn undo(&self, z: f64) -> f64 {
        self.centre + z * self.unit
    }
}

/// One scale a column.
#[derive(Clone, Debug)]
pub struct Scaler(pub Vec<Scale>);

impl Scaler {
    /// Leaves every column as it is.
    pub fn none(columns: usize) -> Self {
        Self(vec![Scale::NONE; columns])
    }

    pub fn fit(x: &Matrix) -> Self {
        Self(x.columns().into_iter().map(|column| Scale::of(&column.to_vec())).collect())
    }

    pub fn apply(&self, row: &[f64]) -> Vec<f64> {
        row.iter().zip(&self.0).map(|(&value, scale)| scale.apply(value)).collect()
    }

    pub fn transform(&self, x: &Matrix) -> Matrix {
        matrix_by_row(x.nrows(), x.ncols(), |index, out| {
            for ((z, &value), scale) in out.iter_mut().zip(row(x, index)).zip(&self.0) {
                *z = scale.apply(value);
            }
        })
    }
}
