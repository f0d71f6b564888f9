//! Rows of the kernel matrix, computed when first needed and kept while there is room.
//!
//! Entries are kept in single precision, as LIBSVM keeps them, which doubles the rows that fit.

use super::kernel::{Kernel, LANES, Points};
use crate::numeric::stats::sorted_by;

pub type Group = [f32; LANES];

#[derive(Clone, Default)]
struct Row {
    /// The leading entries: only as many as there were active points when it was last read.
    groups: Vec<Group>,
    swaps_applied: usize,
    last_read: u64,
}

pub struct KernelCache {
    kernel: Kernel,
    points: Points,
    rows: Vec<Row>,
    /// Every reordering of the points so far. A row catches up only when it is read again.
    swaps: Vec<(usize, usize)>,
    groups_held: usize,
    groups_foreseen: usize,
    most_groups: usize,
    clock: u64,
    query: Vec<f64>,
    fresh: Vec<[f64; LANES]>,
}

impl KernelCache {
    pub fn new(kernel: Kernel, points: Points, count: usize, megabytes: f64) -> Self {
        let groups_in_row = count.div_ceil(LANES);
        Self {
            kernel,
            points,
            rows: vec![Row::default(); count],
            swaps: Vec::new(),
            groups_held: 0,
            groups_foreseen: 0,
            most_groups: ((megabytes * 1_048_576.0) as usize / size_of::<Group>())
                .max(4 * groups_in_row),
            clock: 0,
            query: Vec::new(),
            fresh: vec![[0.0; LANES]; groups_in_row],
        }
    }

    /// Makes the row's first `groups` groups ready for [`Self::row`]. The row loaded before it stays ready.
    pub fn load(&mut self, index: usize, groups: usize) {
        self.clock += 1;
        self.rows[index].last_read = self.clock;
        let known = self.catch_up(index);
        if known < groups {
            self.compute(index, known..groups);
            let row = &mut self.rows[index].groups;
            self.groups_held -= row.capacity();
            row.reserve_exact(groups - known);
            row.extend(
                self.fresh[..groups - known].iter().map(|group| group.map(|value| value as f32)),
            );
            self.groups_held += row.capacity();
            self.make_room();
            self.grow_heap_ahead();
        }
    }

    /// WebAssembly's memory is slow to grow, and would grow once a row. Taking a large block and
    /// giving it back leaves room for as many rows again.
    fn grow_heap_ahead(&mut self) {
        if self.groups_held > self.groups_foreseen {
            let room = self.groups_held.min(self.most_groups.saturating_sub(self.groups_held));
            drop(std::hint::black_box(Vec::<Group>::with_capacity(room)));
            self.groups_foreseen = 2 * self.groups_held;
        }
    }

    /// Adds a multiple of the row's entries from `first` on. What it has to compute is not kept, as it is needed once.
    pub fn add_row(&mut self, index: usize, scale: f64, first: usize, sums: &mut [f64]) {
        let known = self.catch_up(index).max(first / LANES);
        self.compute(index, known..(first + sums.len()).div_ceil(LANES));
        let kept = self.rows[index].groups.as_flattened().get(first..).unwrap_or(&[]);
        let (head, tail) = sums.split_at_mut(kept.len().min(sums.len()));
        head.iter_mut().zip(kept).for_each(|(sum, &entry)| *sum += scale * f64::from(entry));
        let fresh = &self.fresh.as_flattened()[first.saturating_sub(known * LANES)..];
        tail.iter_mut()
            .zip(fresh)
            .for_each(|(sum, &entry)| *sum += scale * f64::from(entry as f32));
    }

    /// Applies the swaps that the row has missed, and returns how many of its groups are known.
    fn catch_up(&mut self, index: usize) -> usize {
        let row = &mut self.rows[index];
        for &(low, high) in &self.swaps[row.swaps_applied..] {
            if row.groups.is_empty() {
                break;
            } else if high < row.groups.len() * LANES {
                row.groups.as_flattened_mut().swap(low, high);
            } else {
                row.groups.truncate(low / LANES);
            }
        }
        row.swaps_applied = self.swaps.len();
        row.groups.len()
    }

    fn compute(&mut self, index: usize, groups: std::ops::Range<usize>) {
        self.query.clear();
        self.query.extend(self.points.get(index));
        self.points.similarities(
            self.kernel,
            &self.query,
            groups.start,
            &mut self.fresh[..groups.len()],
        );
    }

    pub fn row(&self, index: usize) -> &[Group] {
        &self.rows[index].groups
    }

    pub fn swap(&mut self, low: usize, high: usize) {
        self.points.swap(low, high);
        self.rows.swap(low, high);
        self.swaps.push((low, high));
    }

    /// Forgets the rows that have gone unread the longest.
    fn make_room(&mut self) {
        if self.groups_held <= self.most_groups {
            return;
        }
        let held: Vec<usize> =
            (0..self.rows.len()).filter(|&index| self.rows[index].groups.capacity() > 0).collect();
        // A tenth at a time, so that the sort is rare.
        for index in sorted_by(&held, |&index| self.rows[index].last_read as f64) {
            if self.groups_held <= self.most_groups - self.most_groups / 10 {
                break;
            }
            self.groups_held -= std::mem::take(&mut self.rows[index].groups).capacity();
        }
    }
}
