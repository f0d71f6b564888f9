//! A short cut for factors with few values, such as ranks and flags.
//!
//! No split can part rows that tie, so they are pooled into one heavy row (one for each class), and
//! the exact search scans the pools instead.

use super::criterion::{Criterion, Pair};
use super::exact::Entry;
use super::grower::{Leaf, Task};

/// A factor's distinct values in order, and which of them each row has.
pub struct Levels {
    values: Vec<f32>,
    codes: Vec<u8>,
}

impl Levels {
    /// `None` if there are more than a byte can count.
    pub fn of(sorted: &[Entry]) -> Option<Self> {
        let mut levels = Self { values: Vec::new(), codes: vec![0; sorted.len()] };
        for run in sorted.chunk_by(|a, b| a.value.to_bits() == b.value.to_bits()) {
            let code = u8::try_from(levels.values.len()).ok()?;
            run.iter().for_each(|entry| levels.codes[entry.row as usize] = code);
            levels.values.push(run[0].value);
        }
        Some(levels)
    }

    /// Whether a leaf has enough rows for pooling to pay.
    pub fn suit(&self, criterion: Criterion, rows: usize) -> bool {
        2 * self.values.len() * pools_a_level(criterion) <= rows
    }
}

fn pools_a_level(criterion: Criterion) -> usize {
    if let Criterion::Classes(classes, _) = criterion { classes } else { 1 }
}

/// One leaf's pools for one factor, in the factor's order.
#[derive(Default)]
pub struct Pools {
    pub entries: Vec<Entry>,
    pub pairs: Vec<Pair>,
    /// How many rows come before each pool, and then how many there are in all.
    pub starts: Vec<usize>,
    tallies: Vec<(Pair, u32)>,
}

impl Pools {
    #[inline(never)]
    pub fn fill(&mut self, levels: &Levels, task: Task, leaf: &Leaf) {
        let (width, mean) = (pools_a_level(task.criterion), leaf.value[0]);
        self.tallies.clear();
        self.tallies.resize(levels.values.len() * width, ([0.0; 2], 0));
        let rows = leaf.rows.iter().map(|&row| row as usize);
        let members = rows.map(|row| (usize::from(levels.codes[row]), task.pairs[row]));
        let mut add = |pool: usize, pair: Pair| {
            let (sums, count) = &mut self.tallies[pool];
            (*sums, *count) = ([sums[0] + pair[0], sums[1] + pair[1]], *count + 1);
        };
        match task.criterion {
            Criterion::SquaredError => {
                members.for_each(|(level, [y, weight])| add(level, [weight * (y - mean), weight]))
            }
            Criterion::Classes(..) => {
                members.for_each(|(level, pair)| add(level * width + pair[0] as u32 as usize, pair))
            }
            Criterion::Newton(_) => members.for_each(|(level, pair)| add(level, pair)),
        }

        self.entries.clear();
        self.pairs.clear();
        self.starts.splice(.., [0]);
        for (pool, &([sum, weight], count)) in
            self.tallies.iter().enumerate().filter(|(_, (_, count))| *count > 0)
        {
            let target = match task.criterion {
                Criterion::SquaredError if weight > 0.0 => mean + sum / weight,
                Criterion::Classes(..) => (pool % width) as f64,
                _ => sum,
            };
            let row = self.pairs.len();
            self.entries.push(Entry { row: row as u32, value: levels.values[pool / width] });
            self.pairs.push([target, weight]);
            self.starts.push(self.starts[row] + count as usize);
        }
    }
}
