//! The bootstrap: draw as many rows as there are, with replacement, as if drawing a fresh sample.
//!
//! A row escapes each draw with probability 1 − 1/n, and so all n of them with probability about
//! 1/e, or 36.8%. Efron (1979).

use serde::{Deserialize, Serialize};

use crate::numeric::random::Random;

/// How to draw some of a set.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Draw {
    pub count: usize,
    pub with_replacement: bool,
}

impl Draw {
    pub fn bootstrap(count: usize) -> Self {
        Self { count, with_replacement: true }
    }

    pub fn distinct(count: usize) -> Self {
        Self { count, with_replacement: false }
    }

    /// How often each of `size` items is drawn. Weights, if given, are the chances of being drawn with replacement.
    pub fn tally(self, size: usize, weights: Option<&[f64]>, random: &mut Random) -> Vec<u32> {
        let mut tally = vec![0; size];
        match (self.with_replacement, weights) {
            (true, None) => (0..self.count).for_each(|_| tally[random.below(size)] += 1),
            (true, Some(weights)) => {
                let ends: Vec<f64> = weights
                    .iter()
                    .scan(0.0, |sum, weight| Some(std::mem::replace(sum, *sum + weight) + weight))
                    .collect();
                for _ in 0..self.count {
                    let point = random.uniform() * ends[size - 1];
                    tally[ends.partition_point(|&end| end <= point).min(size - 1)] += 1;
                }
            }
            (false, _) => random.some_of(size, self.count).for_each(|item| tally[item] = 1),
        }
        tally
    }

    /// Each row's weight in the sample: how often it was drawn, or its own weight if it could be drawn only once.
    pub fn weights(self, size: usize, weights: Option<&[f64]>, random: &mut Random) -> Vec<f64> {
        let own = weights.filter(|_| !self.with_replacement);
        let drawn = self.tally(size, weights, random).into_iter().enumerate();
        let drawn: Vec<f64> =
            drawn.map(|(row, times)| f64::from(times) * own.map_or(1.0, |own| own[row])).collect();
        // A sample of only weightless rows could teach nothing.
        if drawn.iter().any(|&weight| weight > 0.0) {
            drawn
        } else {
            own.map_or(drawn, <[f64]>::to_vec)
        }
    }

    /// The items drawn at least once, ascending.
    pub fn items(self, size: usize, random: &mut Random) -> Vec<usize> {
        self.tally(size, None, random)
            .iter()
            .enumerate()
            .filter(|(_, times)| **times > 0)
            .map(|(item, _)| item)
            .collect()
    }
}

/// The mean of one resample.
pub fn resampled_mean(values: &[f64], tally: &[u32]) -> f64 {
    values.iter().zip(tally).map(|(value, &times)| value * f64::from(times)).sum::<f64>()
        / values.len() as f64
}

/// The share of the rows that a resample never drew.
pub fn share_missed(tally: &[u32]) -> f64 {
    tally.iter().filter(|&&times| times == 0).count() as f64 / tally.len() as f64
}
