//! The exact search: try every gap between neighbouring values of every factor.
//!
//! That needs a leaf's rows in order of each factor. Each column is sorted once, for all trees.
//! A leaf then marks its rows' places in a bitmap and reads the marks off in order, which takes time
//! in proportion to its own size, and only for the factors that it tries.

use super::criterion::{
    ClassSweep, Criterion, Impurity, NewtonSweep, Pair, Sweep, VarianceSweep, entropy_term, sum_of,
};
use super::grower::{Leaf, Search, Split, Task, stable_partition};
use super::ties::{Levels, Pools};
use super::{Question, single};
use crate::numeric::random::Random;
use crate::numeric::slices::{Work, breathe};
use crate::numeric::{Matrix, cells};

#[derive(Clone, Copy, Default)]
pub struct Entry {
    pub row: u32,
    pub value: f32,
}

pub struct SortedColumn {
    /// Ascending, with missing values last.
    pub entries: Vec<Entry>,
    /// Each row's place in `entries`.
    places: Vec<u32>,
    levels: Option<Levels>,
}

impl SortedColumn {
    pub fn new(x: &Matrix, factor: usize) -> Self {
        let values: Vec<f32> =
            cells(x)[factor..].iter().step_by(x.ncols()).map(|&value| single(value)).collect();
        let entries =
            radix_sort(values.iter().zip(0..).map(|(&value, row)| Entry { row, value }).collect());
        let mut places = vec![0; entries.len()];
        entries.iter().zip(0..).for_each(|(entry, place)| places[entry.row as usize] = place);
        Self { levels: Levels::of(&entries), entries, places }
    }
}

pub fn sort_columns(x: &Matrix) -> Work<'_, Vec<SortedColumn>> {
    Box::pin(async move {
        let mut columns = Vec::new();
        for factor in 0..x.ncols() {
            columns.push(SortedColumn::new(x, factor));
            breathe().await;
        }
        columns
    })
}

/// A byte at a time, on bits that are made to sort as the values do.
fn radix_sort(mut entries: Vec<Entry>) -> Vec<Entry> {
    let key = |entry: &Entry| {
        let bits = entry.value.to_bits();
        (if entry.value.is_nan() {
            u32::MAX
        } else {
            bits ^ ((bits as i32 >> 31) as u32 | 1 << 31)
        })
        .to_le_bytes()
    };
    let mut starts = [[0; 256]; 4];
    entries.iter().for_each(|entry| {
        starts.iter_mut().zip(key(entry)).for_each(|(counts, byte)| counts[usize::from(byte)] += 1)
    });
    let mut sorted = entries.clone();
    for (byte, starts) in starts.iter_mut().enumerate() {
        starts.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        for entry in &entries {
            let start = &mut starts[usize::from(key(entry)[byte])];
            sorted[*start] = *entry;
            *start += 1;
        }
        std::mem::swap(&mut entries, &mut sorted);
    }
    entries
}

pub struct ExactSearch<'a> {
    columns: &'a [SortedColumn],
    /// The factors that this tree may use.
    pub factors: Vec<usize>,
    /// How many of them each split tries.
    pub tried: usize,
    /// Draws the factors for each split. Without it, all are tried in order.
    pub random: Option<Random>,
    /// One bit a place, and one bit for each of those words that is in use.
    marks: Vec<u64>,
    marked_words: Vec<u64>,
    ordered: Vec<Entry>,
    pools: Pools,
    spare: Vec<u32>,
    entropy_table: Vec<f64>,
}

impl<'a> ExactSearch<'a> {
    pub fn new(columns: &'a [SortedColumn]) -> Self {
        let rows = columns[0].entries.len();
        Self {
            columns,
            factors: (0..columns.len()).collect(),
            tried: columns.len(),
            random: None,
            marks: vec![0; rows.div_ceil(64)],
            marked_words: vec![0; rows.div_ceil(64 * 64)],
            ordered: vec![Entry::default(); rows],
            pools: Pools::default(),
            spare: Vec::new(),
            entropy_table: Vec::new(),
        }
    }

    /// These rows in order of the factor.
    #[inline(never)]
    fn order(&mut self, factor: usize, rows: &[u32]) -> &[Entry] {
        let SortedColumn { entries, places, .. } = &self.columns[factor];
        if rows.len() == entries.len() {
            return entries;
        }
        let is_sparse = rows.len() < self.marks.len();
        for &row in rows {
            let place = places[row as usize] as usize;
            self.marks[place / 64] |= 1 << (place % 64);
            if is_sparse {
                self.marked_words[place / 4096] |= 1 << (place / 64 % 64);
            }
        }
        let (mut count, words) = (0, self.marks.len());
        let mut read = |word: usize| {
            for bit in set_bits(std::mem::take(&mut self.marks[word])) {
                self.ordered[count] = entries[64 * word + bit];
                count += 1;
            }
        };
        if is_sparse {
            for (index, marked) in self.marked_words.iter_mut().enumerate() {
                set_bits(std::mem::take(marked)).for_each(|bit| read(64 * index + bit));
            }
        } else {
            (0..words).for_each(read);
        }
        &self.ordered[..rows.len()]
    }

    fn search(&mut self, task: Task, leaf: &Leaf, sweep: &mut impl Sweep) -> Option<Split> {
        let mut best = None;
        for rank in 0..self.factors.len() {
            // Like scikit-learn, it draws more factors if those tried cannot split the leaf at all.
            if rank >= self.tried && best.is_some() {
                break;
            }
            if let Some(random) = &mut self.random {
                let drawn = rank + random.below(self.factors.len() - rank);
                self.factors.swap(rank, drawn);
            }
            let factor = self.factors[rank];
            let weight = leaf.record.weight;
            match &self.columns[factor].levels {
                Some(levels) if levels.suit(task.criterion, leaf.rows.len()) => {
                    self.pools.fill(levels, task, leaf);
                    let Pools { entries, pairs, starts, .. } = &self.pools;
                    let (task, rows_before) = (Task { pairs, ..task }, |place| starts[place]);
                    Scan { task, factor, entries, rows_before, weight }.run(sweep, &mut best);
                }
                _ => {
                    let (entries, rows_before) = (self.order(factor, leaf.rows), |place| place);
                    Scan { task, factor, entries, rows_before, weight }.run(sweep, &mut best);
                }
            }
        }
        best
    }
}

#[inline]
fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        bit
    })
}

/// The search of one factor of one leaf.
struct Scan<'a, Count> {
    task: Task<'a>,
    factor: usize,
    entries: &'a [Entry],
    /// An entry may be a pool of several rows.
    rows_before: Count,
    weight: f64,
}

impl<Count: Fn(usize) -> usize> Scan<'_, Count> {
    fn run(&self, sweep: &mut impl Sweep, best: &mut Option<Split>) {
        if self.entries[self.entries.len() - 1].value.is_nan() {
            let present = self.entries.partition_point(|entry| !entry.value.is_nan());
            self.pass(sweep, present, false, best);
            self.pass(sweep, present, true, best);
        } else {
            self.pass(sweep, self.entries.len(), false, best);
        }
    }

    /// The first `present` entries have a value.
    #[inline(never)]
    fn pass(
        &self,
        sweep: &mut impl Sweep,
        present: usize,
        missing_goes_left: bool,
        best: &mut Option<Split>,
    ) {
        let (limits, pairs, end) = (self.task.limits, self.task.pairs, self.entries.len());
        let (entries, missing) =
            self.entries.split_at(if missing_goes_left { present } else { end });
        let (rows_before, count) = (&self.rows_before, (self.rows_before)(end));
        let missing_rows = count - rows_before(entries.len());
        sweep.rewind();
        missing.iter().for_each(|entry| sweep.shift(pairs[entry.row as usize]));
        // Below this, a side's weight is only the rounding error of a subtraction.
        let least_weight = limits.min_leaf_weight.max(1e-14 * self.weight);
        let (mut best_gain, mut best_place) =
            (best.as_ref().map_or(f64::NEG_INFINITY, |best| best.gain), None);
        for (place, pair) in entries.windows(2).take(present).enumerate() {
            sweep.shift(pairs[pair[0].row as usize]);
            let gain = sweep.gain();
            if (gain > best_gain) & (pair[0].value != pair[1].value) {
                let left = missing_rows + rows_before(place + 1);
                if left.min(count - left) >= limits.min_leaf_rows
                    && sweep.left_weight() >= least_weight
                    && self.weight - sweep.left_weight() >= least_weight
                {
                    (best_gain, best_place) = (gain, Some(place));
                }
            }
        }
        if let Some(place) = best_place {
            let [below, above] = [entries[place].value, entries[place + 1].value].map(f64::from);
            // Where training saw no gap, a missing value follows the larger side.
            let missing_goes_left =
                if present == end { 2 * rows_before(place + 1) > count } else { missing_goes_left };
            let threshold = if above.is_nan() { f64::INFINITY } else { below / 2.0 + above / 2.0 };
            *best = Some(Split {
                question: Question { factor: self.factor as u32, threshold, missing_goes_left },
                gain: best_gain.max(0.0),
            });
        }
    }
}

impl Search for ExactSearch<'_> {
    type Notes = ();

    fn root_notes(&mut self, task: Task, _rows: &[u32]) {
        if matches!(task.criterion, Criterion::Classes(_, Impurity::Entropy))
            && self.entropy_table.is_empty()
        {
            self.entropy_table =
                (0..=self.ordered.len()).map(|count| entropy_term(count as f64)).collect();
        }
    }

    fn child_notes(&mut self, _task: Task, _parent: (), _children: [&[u32]; 2]) -> [(); 2] {
        [(), ()]
    }

    fn best_split(&mut self, task: Task, leaf: &Leaf, _notes: &()) -> Option<Split> {
        let variance = |mean: f64, multiple: f64| VarianceSweep {
            mean,
            multiple,
            weight: leaf.record.weight,
            left: Pair::default(),
        };
        match task.criterion {
            Criterion::SquaredError => self.search(task, leaf, &mut variance(leaf.value[0], 1.0)),
            Criterion::Classes(2, Impurity::Gini) => {
                self.search(task, leaf, &mut variance(leaf.value[1], 2.0))
            }
            Criterion::Classes(classes, impurity) => {
                let table = std::mem::take(&mut self.entropy_table);
                let members = leaf.rows.iter().map(|&row| task.pairs[row as usize]);
                let best = self.search(
                    task,
                    leaf,
                    &mut ClassSweep::new(impurity, members, classes, &table),
                );
                self.entropy_table = table;
                best
            }
            Criterion::Newton(penalties) => self.search(
                task,
                leaf,
                &mut NewtonSweep {
                    penalties,
                    total: sum_of(task.pairs, leaf.rows),
                    left: Pair::default(),
                },
            ),
        }
    }

    fn partition(&mut self, question: Question, rows: &mut [u32]) -> usize {
        let SortedColumn { entries, places, .. } = &self.columns[question.factor as usize];
        stable_partition(rows, &mut self.spare, |row| {
            question.goes_left(entries[places[row] as usize].value.into())
        })
    }
}
