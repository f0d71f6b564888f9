//! Kernels: similarities that equal a dot product in some larger space of features.

use serde::{Deserialize, Serialize};
use wide::f64x8;

use crate::numeric::exponential::decay;
use crate::numeric::vector::dot;
use crate::numeric::{Matrix, cells, stats};

/// Points are compared with a query this many at a time.
pub const LANES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kernel {
    /// u·v
    Linear,
    /// (γ u·v + c)^degree
    Polynomial { gamma: f64, coef0: f64, degree: u32 },
    /// e^(−γ ‖u − v‖²)
    Gaussian { gamma: f64 },
    /// tanh(γ u·v + c)
    Sigmoid { gamma: f64, coef0: f64 },
}

impl Kernel {
    /// A point's similarity to itself.
    pub fn of_itself(self, point: &[f64]) -> f64 {
        self.shape(f64x8::splat(if self.uses_distance() { 0.0 } else { dot(point, point) }))
            .to_array()[0]
    }

    fn uses_distance(self) -> bool {
        matches!(self, Self::Gaussian { .. })
    }

    #[inline(always)]
    fn shape(self, raw: f64x8) -> f64x8 {
        match self {
            Self::Linear => raw,
            Self::Polynomial { gamma, coef0, degree } => {
                let base = raw * gamma + coef0;
                (0..degree).fold(f64x8::ONE, |power, _| power * base)
            }
            Self::Gaussian { gamma } => decay(raw * -gamma),
            Self::Sigmoid { gamma, coef0 } => (raw * gamma + coef0).tanh(),
        }
    }
}

/// scikit-learn's `gamma="scale"`: one over the number of factors times the variance of all cells.
pub fn scaled_gamma(x: &Matrix) -> f64 {
    let variance = stats::variance(cells(x));
    if variance > 0.0 { 1.0 / (x.ncols() as f64 * variance) } else { 1.0 }
}

/// Points stored in groups of [`LANES`], factor by factor, which is the order SIMD reads them in.
pub struct Points {
    factors: usize,
    groups: Vec<[f64; LANES]>,
}

impl Points {
    pub fn new<'a>(factors: usize, points: impl ExactSizeIterator<Item = &'a [f64]>) -> Self {
        let mut groups = vec![[0.0; LANES]; points.len().div_ceil(LANES) * factors];
        for (index, point) in points.enumerate() {
            let group = &mut groups[index / LANES * factors..];
            group.iter_mut().zip(point).for_each(|(lanes, &value)| lanes[index % LANES] = value);
        }
        Self { factors, groups }
    }

    pub fn get(&self, index: usize) -> impl Iterator<Item = f64> {
        self.group(index / LANES).iter().map(move |lanes| lanes[index % LANES])
    }

    pub fn swap(&mut self, a: usize, b: usize) {
        let place = |index: usize, factor: usize| {
            (index / LANES * self.factors + factor) * LANES + index % LANES
        };
        (0..self.factors).for_each(|factor| {
            self.groups.as_flattened_mut().swap(place(a, factor), place(b, factor))
        });
    }

    /// Writes the query's similarity to the points of consecutive groups, from `first_group` on.
    pub fn similarities(
        &self,
        kernel: Kernel,
        query: &[f64],
        first_group: usize,
        out: &mut [[f64; LANES]],
    ) {
        let groups = self.groups[first_group * self.factors..].chunks_exact(self.factors);
        for (out, group) in out.iter_mut().zip(groups) {
            let pairs = group.iter().zip(query).map(|(&lanes, &value)| (f64x8::new(lanes), value));
            let raw = if kernel.uses_distance() {
                pairs.fold(f64x8::ZERO, |sum, (lanes, value)| {
                    sum + (lanes - value) * (lanes - value)
                })
            } else {
                pairs.fold(f64x8::ZERO, |sum, (lanes, value)| sum + lanes * value)
            };
            *out = raw.to_array();
        }
        // A loop of its own lets the processor overlap one group's exponentials with the next's.
        out.iter_mut().for_each(|raw| *raw = kernel.shape(f64x8::new(*raw)).to_array());
    }

    fn group(&self, group: usize) -> &[[f64; LANES]] {
        &self.groups[group * self.factors..][..self.factors]
    }
}

/// Calls `visit` with each query's number and its similarity to every one of the `vectors`.
pub fn compare(
    kernel: Kernel,
    vectors: &Matrix,
    queries: &Matrix,
    visit: &mut dyn FnMut(usize, &[f64]),
) {
    let points = Points::new(vectors.ncols(), crate::numeric::rows(vectors));
    let mut similarities = vec![[0.0; LANES]; vectors.nrows().div_ceil(LANES)];
    for (index, query) in crate::numeric::rows(queries).enumerate() {
        points.similarities(kernel, query, 0, &mut similarities);
        visit(index, &similarities.as_flattened()[..vectors.nrows()]);
    }
}
