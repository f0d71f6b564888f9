//! Seeded random numbers that are the same on every machine.

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_xoshiro::Xoshiro256PlusPlus;

/// Each purpose draws from its own stream, so that changing a model never changes the data.
#[derive(Clone, Copy)]
pub enum Stream {
    Data,
    Split,
    Model,
}

#[derive(Clone)]
pub struct Random(Xoshiro256PlusPlus);

impl Random {
    pub fn new(seed: u32, stream: Stream) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64((stream as u64) << 32 | u64::from(seed)))
    }

    pub fn uniform(&mut self) -> f64 {
        self.0.random()
    }

    pub fn normal(&mut self) -> f64 {
        self.0.sample(StandardNormal)
    }

    pub fn shuffle(&mut self, indices: &mut [usize]) {
        indices.shuffle(&mut self.0);
    }

    /// The numbers below `count` in a random order.
    pub fn permutation(&mut self, count: usize) -> Vec<usize> {
        let mut order: Vec<usize> = (0..count).collect();
        self.shuffle(&mut order);
        order
    }
}
