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

    /// The stream of one member of an ensemble, which does not depend on the other members.
    pub fn for_member(seed: u32, number: usize) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(
            (Stream::Model as u64 + 1 + number as u64) << 32 | u64::from(seed),
        ))
    }

    /// A whole number below `count`.
    #[inline]
    pub fn below(&mut self, count: usize) -> usize {
        self.0.random_range(0..count as u32) as usize
    }

    /// A random share of the items, at least one, in their own order.
    pub fn share_of(&mut self, items: &[usize], share: f64) -> Vec<usize> {
        self.some_of(items.len(), ((share * items.len() as f64) as usize).max(1))
            .map(|index| items[index])
            .collect()
    }

    /// `wanted` of the numbers below `count`, ascending. Each is taken with the chance that keeps the total on course.
    pub fn some_of(&mut self, count: usize, mut wanted: usize) -> impl Iterator<Item = usize> {
        (0..count).filter(move |index| {
            let is_taken = wanted >= count - index || self.below(count - index) < wanted;
            wanted -= usize::from(is_taken);
            is_taken
        })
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
