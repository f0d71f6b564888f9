//! Splits on a combination of two factors, which can cut the plane at a slant.
//!
//! The grower needs no change: it is offered the combinations as extra columns, one for each of a
//! fan of directions.

use std::f64::consts::PI;

use crate::numeric::{Matrix, matrix_by_row, row};

/// The half-circle is tried in this many steps. Two of them are the factors themselves.
const DIRECTIONS: usize = 12;

pub struct Combinations {
    pub factors: [usize; 2],
    /// The extra column is the first factor plus this multiple of the second.
    pub multiples: Vec<f64>,
}

impl Combinations {
    /// The directions are evenly spread once each factor is measured in its `units`.
    pub fn new(factors: [usize; 2], units: [f64; 2]) -> Self {
        let slants = (1..DIRECTIONS)
            .filter(|step| 2 * step != DIRECTIONS)
            .map(|step| (PI * step as f64 / DIRECTIONS as f64).tan());
        Self {
            factors,
            multiples: slants
                .map(|slant| crate::text::number::rounded(slant * units[0] / units[1], 2))
                .collect(),
        }
    }

    /// The columns, and then the combinations.
    pub fn extend(&self, x: &Matrix) -> Matrix {
        matrix_by_row(x.nrows(), x.ncols() + self.multiples.len(), |index, out| {
            let (own, extra) = out.split_at_mut(x.ncols());
            own.copy_from_slice(row(x, index));
            extra.iter_mut().zip(&self.multiples).for_each(|(out, multiple)| {
                *out = own[self.factors[0]] + multiple * own[self.factors[1]]
            });
        })
    }
}
