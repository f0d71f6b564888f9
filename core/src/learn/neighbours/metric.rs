//! Ways to measure how far apart two rows are.

use serde::{Deserialize, Serialize};
use wide::f64x4;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Metric {
    /// √Σ d², as the crow flies.
    Euclidean,
    /// Σ |d|, along the streets.
    Manhattan,
    /// max |d|
    Chebyshev,
    /// (Σ |d|ᵖ)^(1/p)
    Minkowski(f64),
}

impl Metric {
    /// Adds one factor's gap to a running total. Totals sort as distances do, and need no root.
    #[inline(always)]
    pub fn add(self, total: f64x4, gap: f64x4) -> f64x4 {
        match self {
            Self::Euclidean => total + gap * gap,
            Self::Manhattan => total + gap.abs(),
            Self::Chebyshev => total.fast_max(gap.abs()),
            Self::Minkowski(power) => {
                total + f64x4::new(gap.to_array().map(|gap| gap.abs().powf(power)))
            }
        }
    }

    pub fn distance_of(self, total: f64) -> f64 {
        match self {
            Self::Euclidean => total.sqrt(),
            Self::Manhattan | Self::Chebyshev => total,
            Self::Minkowski(power) => total.powf(1.0 / power),
        }
    }

    pub fn length(self, gaps: &[f64]) -> f64 {
        self.distance_of(
            gaps.iter()
                .fold(f64x4::ZERO, |total, &gap| self.add(total, f64x4::splat(gap)))
                .to_array()[0],
        )
    }
}
