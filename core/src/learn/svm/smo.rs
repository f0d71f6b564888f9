//! Sequential minimal optimisation, the solver behind both SVC and SVR.
//!
//! Both come down to choosing a signed weight βᵢ for each point:
//!
//! ```text
//! minimise ½ βᵀKβ − tᵀβ   subject to   Σ βᵢ = 0   and   lowᵢ ≤ βᵢ ≤ highᵢ
//! ```
//!
//! Call rᵢ = tᵢ − (Kβ)ᵢ the residual. Moving weight from a point with a low residual to one with a
//! high residual lowers the objective and keeps the sum at zero. SMO repeats that with the most
//! promising pair until no pair differs by more than the tolerance. Platt (1998); the choice of
//! pairs and the shrinking follow Fan, Chen and Lin (2005).

use serde::{Deserialize, Serialize};
use wide::f64x8;

use super::cache::{Group, KernelCache};
use super::kernel::{Kernel, LANES, Points};
use crate::ensure;
use crate::numeric::slices::{Work, breathe};
use crate::numeric::{Matrix, row};
use crate::text::Result;

/// Stands in for the curvature between identical points.
const LEAST_CURVATURE: f64 = 1e-12;
/// Ends a fit that was given no limit and is getting nowhere.
const MOST_ITERATIONS: usize = 10_000_000;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Smo {
    pub kernel: Kernel,
    pub tol: f64,
    /// Sets aside the points that look settled at a bound, and checks them again at the end.
    pub shrinking: bool,
    pub cache_megabytes: f64,
    pub max_iter: Option<usize>,
}

/// One unknown: the row that it weights, its t, and its bound, of which the other is zero.
#[derive(Clone, Copy)]
pub struct Variable {
    pub row: usize,
    pub target: f64,
    pub bound: f64,
}

pub struct Solution {
    /// β, in the order of the variables.
    pub weights: Vec<f64>,
    pub intercept: f64,
    pub iterations: usize,
    pub converged: bool,
}

impl Smo {
    pub fn new(kernel: Kernel) -> Self {
        Self { kernel, tol: 1e-3, shrinking: true, cache_megabytes: 200.0, max_iter: None }
    }

    pub fn solve<'a>(
        &'a self,
        x: &'a Matrix,
        variables: &'a [Variable],
    ) -> Work<'a, Result<Solution>> {
        Box::pin(async move {
            let mut state = State::new(self, x, variables);
            ensure!(
                state.own.iter().all(|own| own.abs() < f64::from(f32::MAX)),
                "error.kernel_overflow"
            );
            let count = variables.len();
            let most = self.max_iter.unwrap_or(MOST_ITERATIONS.max(100 * count));
            let (shrink_every, breathe_every) =
                (count.min(1000), (100_000 / (count * x.ncols())).max(1));
            let (mut iterations, mut until_shrink, mut was_rechecked) =
                (0, shrink_every + 1, false);
            let converged = loop {
                until_shrink -= 1;
                if until_shrink == 0 {
                    until_shrink = shrink_every;
                    if self.shrinking {
                        let (top, bottom) = state.extremes();
                        if !was_rechecked && top - bottom <= 10.0 * self.tol {
                            was_rechecked = true;
                            state.restore().await;
                        }
                        state.shrink(top, bottom);
                    }
                }
                let mut pair = state.best_pair(self.tol);
                if pair.is_none() && state.active < count {
                    state.restore().await;
                    (pair, until_shrink) = (state.best_pair(self.tol), 1);
                }
                match pair {
                    None => break true,
                    Some(_) if iterations == most => break false,
                    Some((rising, falling)) => state.shift_weight(rising, falling),
                }
                iterations += 1;
                if iterations.is_multiple_of(breathe_every) {
                    breathe().await;
                }
            };
            state.restore().await;
            let mut weights = vec![0.0; count];
            state.unknowns.iter().for_each(|unknown| weights[unknown.position] = unknown.weight);
            Ok(Solution { weights, intercept: state.intercept(), iterations, converged })
        })
    }
}

struct Unknown {
    /// Where it stood before shrinking reordered the points.
    position: usize,
    weight: f64,
    /// Its weight and residual when every residual was last up to date.
    checked: (f64, f64),
    low: f64,
    high: f64,
}

/// The vectors are padded to whole groups. The first `active` points are the ones in play.
struct State {
    unknowns: Vec<Unknown>,
    active: usize,
    residual: Vec<f64>,
    /// Kᵢᵢ
    own: Vec<f64>,
    /// Zero where the weight may rise (or fall), else infinite: searches add these rather than branch.
    rise_barrier: Vec<f64>,
    fall_barrier: Vec<f64>,
    cache: KernelCache,
}

fn lanes(values: &[f64]) -> impl Iterator<Item = f64x8> {
    values.as_chunks::<LANES>().0.iter().map(|&group| f64x8::new(group))
}

#[inline(always)]
fn widen(group: &Group) -> f64x8 {
    f64x8::new(group.map(f64::from))
}

impl State {
    fn new(smo: &Smo, x: &Matrix, variables: &[Variable]) -> Self {
        let count = variables.len();
        let padded = |of: &dyn Fn(&Variable) -> f64, filler: f64| {
            let mut values: Vec<f64> = variables.iter().map(of).collect();
            values.resize(count.next_multiple_of(LANES), filler);
            values
        };
        let unknown = |(position, v): (usize, &Variable)| Unknown {
            position,
            weight: 0.0,
            checked: (0.0, v.target),
            low: v.bound.min(0.0),
            high: v.bound.max(0.0),
        };
        let points = Points::new(x.ncols(), variables.iter().map(|variable| row(x, variable.row)));
        let mut state = Self {
            unknowns: variables.iter().enumerate().map(unknown).collect(),
            active: count,
            residual: padded(&|variable| variable.target, 0.0),
            own: padded(&|variable| smo.kernel.of_itself(row(x, variable.row)), 0.0),
            rise_barrier: padded(&|_| 0.0, f64::INFINITY),
            fall_barrier: padded(&|_| 0.0, f64::INFINITY),
            cache: KernelCache::new(smo.kernel, points, count, smo.cache_megabytes),
        };
        (0..count).for_each(|index| state.set_weight(index, 0.0));
        state
    }

    fn set_weight(&mut self, index: usize, weight: f64) {
        let unknown = &mut self.unknowns[index];
        unknown.weight = weight;
        self.rise_barrier[index] = if weight < unknown.high { 0.0 } else { f64::INFINITY };
        self.fall_barrier[index] = if weight > unknown.low { 0.0 } else { f64::INFINITY };
    }

    fn active_groups(&self) -> usize {
        self.active.div_ceil(LANES)
    }

    /// The highest residual whose weight may rise, and the lowest whose weight may fall.
    fn extremes(&self) -> (f64, f64) {
        (0..self.active).fold((f64::NEG_INFINITY, f64::INFINITY), |(top, bottom), t| {
            (
                top.max(self.residual[t] - self.rise_barrier[t]),
                bottom.min(self.residual[t] + self.fall_barrier[t]),
            )
        })
    }

    fn curvature(&self, i: usize, j: usize) -> f64 {
        let curvature =
            self.own[i] + self.own[j] - 2.0 * f64::from(self.cache.row(i).as_flattened()[j]);
        if curvature > 0.0 { curvature } else { LEAST_CURVATURE }
    }

    /// The point that most wants more weight, and the partner that gives the largest gain, gap² / curvature.
    /// Each search screens a group at a time, and looks closer only at one that might hold a new best.
    fn best_pair(&mut self, tol: f64) -> Option<(usize, usize)> {
        let groups = self.active_groups();
        let residual = &self.residual[..groups * LANES];
        let (mut rising, mut top) = (None, f64::MIN);
        for (group, (r, barrier)) in lanes(residual).zip(lanes(&self.rise_barrier)).enumerate() {
            if (r - barrier).simd_ge(top).any() {
                for (t, r) in (group * LANES..).zip(r.to_array()) {
                    if r - self.rise_barrier[t] >= top {
                        (rising, top) = (Some(t), r);
                    }
                }
            }
        }
        let rising = rising?;
        self.cache.load(rising, groups);

        let (mut falling, mut best_gain, mut widest) = (None, 0.0, f64x8::ZERO);
        let candidates = lanes(residual)
            .zip(lanes(&self.fall_barrier))
            .zip(lanes(&self.own))
            .zip(self.cache.row(rising));
        let (own_rising, mut screen) = (self.own[rising], 0.0);
        for (group, (((r, barrier), own), kernel)) in candidates.enumerate() {
            let gap = (top - r - barrier).fast_max(f64x8::ZERO);
            widest = widest.fast_max(gap);
            let curvature = (own + own_rising - widen(kernel) * 2.0).fast_max(f64x8::ZERO);
            if (gap * gap).simd_gt(curvature * screen).any() {
                for (t, r) in (group * LANES..).zip(r.to_array()) {
                    let gap = top - r - self.fall_barrier[t];
                    if gap > 0.0 && gap * gap / self.curvature(rising, t) >= best_gain {
                        (falling, best_gain) = (Some(t), gap * gap / self.curvature(rising, t));
                    }
                }
                screen = best_gain * (1.0 - 1e-9);
            }
        }
        Some((rising, falling.filter(|_| widest.simd_ge(tol).any())?))
    }

    /// Moves the best amount of weight from `j` to `i` that their bounds allow.
    fn shift_weight(&mut self, i: usize, j: usize) {
        let groups = self.active_groups();
        self.cache.load(j, groups);
        let amount = (self.residual[i] - self.residual[j]) / self.curvature(i, j);
        let (a, b) = (&self.unknowns[i], &self.unknowns[j]);
        let (sum, mut new_i, mut new_j) =
            (a.weight + b.weight, a.weight + amount, b.weight - amount);
        if new_i > a.high {
            (new_i, new_j) = (a.high, sum - a.high);
        }
        if new_j < b.low {
            (new_i, new_j) = ((sum - b.low).min(a.high), b.low);
        }
        let (change_i, change_j) = (new_i - a.weight, new_j - b.weight);
        self.set_weight(i, new_i);
        self.set_weight(j, new_j);
        let residuals = &mut self.residual.as_chunks_mut::<LANES>().0[..groups];
        for ((r, with_i), with_j) in
            residuals.iter_mut().zip(self.cache.row(i)).zip(self.cache.row(j))
        {
            *r =
                (f64x8::new(*r) - (widen(with_i) * change_i + widen(with_j) * change_j)).to_array();
        }
    }

    /// Moves to the back each point at a bound whose residual is too extreme to be chosen soon.
    fn shrink(&mut self, top: f64, bottom: f64) {
        let is_settled = |state: &Self, t: usize| {
            (state.rise_barrier[t] > 0.0 && state.residual[t] > top)
                || (state.fall_barrier[t] > 0.0 && state.residual[t] < bottom)
        };
        let mut front = 0;
        while front < self.active {
            if is_settled(self, self.active - 1) {
                self.active -= 1;
            } else if is_settled(self, front) {
                self.swap(front, self.active - 1);
            } else {
                front += 1;
            }
        }
        self.rise_barrier[self.active..].fill(f64::INFINITY);
        self.fall_barrier[self.active..].fill(f64::INFINITY);
    }

    fn swap(&mut self, low: usize, high: usize) {
        self.unknowns.swap(low, high);
        self.cache.swap(low, high);
        for values in
            [&mut self.residual, &mut self.own, &mut self.rise_barrier, &mut self.fall_barrier]
        {
            values.swap(low, high);
        }
    }

    /// Brings the points that were set aside back into play, with their residuals up to date.
    async fn restore(&mut self) {
        let (first, count) = (self.active, self.unknowns.len());
        if first == count {
            return;
        }
        for t in first..count {
            self.residual[t] = self.unknowns[t].checked.1;
            self.set_weight(t, self.unknowns[t].weight);
        }
        self.active = count;
        for source in 0..count {
            let change = self.unknowns[source].weight - self.unknowns[source].checked.0;
            if change != 0.0 {
                self.cache.add_row(source, -change, first, &mut self.residual[first..count]);
            }
            if source % 64 == 63 {
                breathe().await;
            }
        }
        self.unknowns
            .iter_mut()
            .zip(&self.residual)
            .for_each(|(unknown, &residual)| unknown.checked = (unknown.weight, residual));
    }

    /// At the optimum, every weight strictly between its bounds has the intercept as its residual.
    fn intercept(&self) -> f64 {
        let is_free = |&t: &usize| self.rise_barrier[t] == 0.0 && self.fall_barrier[t] == 0.0;
        let free: Vec<f64> = (0..self.active).filter(is_free).map(|t| self.residual[t]).collect();
        let (top, bottom) = self.extremes();
        if free.is_empty() { 0.5 * (top + bottom) } else { crate::numeric::stats::mean(&free) }
    }
}
