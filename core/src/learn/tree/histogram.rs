//! The histogram search: cut each factor into at most 256 bins, once, and try only the gaps between bins.
//!
//! A leaf's histogram holds each bin's summed gradient and curvature. Only the smaller of two
//! children has to be counted: the larger is its parent minus its sibling.

use wide::f64x2;

use super::Question;
use super::criterion::{Criterion, Pair, Penalties, sum_of};
use super::exact::SortedColumn;
use super::grower::{Leaf, Search, Split, Task, stable_partition};
use crate::numeric::Matrix;
use crate::numeric::random::Random;
use crate::numeric::slices::{Work, breathe};

pub const MOST_BINS: usize = 256;
/// The last bin of a factor with gaps holds them.
const MISSING: usize = MOST_BINS - 1;
/// Factors counted in one pass over the rows. Their histograms fit in the fastest cache together.
const GROUP: usize = 8;

type Histogram = [f64x2; MOST_BINS];

pub struct Bins {
    /// For each factor, the lowest value of every bin but the first.
    pub edges: Vec<Vec<f32>>,
    has_missing: Vec<bool>,
    /// For each group of factors, each row's bins.
    groups: Vec<Vec<[u8; GROUP]>>,
}

impl Bins {
    /// Each distinct value gets a bin if there are enough; otherwise the bins hold equal numbers of rows.
    pub fn new(x: &Matrix, max_bins: usize) -> Work<'_, Self> {
        Box::pin(async move {
            let groups = vec![vec![[0; GROUP]; x.nrows()]; x.ncols().div_ceil(GROUP)];
            let mut bins = Self { edges: Vec::new(), has_missing: Vec::new(), groups };
            for factor in 0..x.ncols() {
                bins.add_factor(factor, &SortedColumn::new(x, factor), max_bins);
                breathe().await;
            }
            bins
        })
    }

    fn add_factor(&mut self, factor: usize, column: &SortedColumn, max_bins: usize) {
        let (present, missing) =
            column.entries.split_at(column.entries.partition_point(|entry| !entry.value.is_nan()));
        let most = if missing.is_empty() { max_bins } else { max_bins.min(MISSING) };
        let runs = || present.chunk_by(|a, b| a.value == b.value);
        let (is_crowded, group) = (runs().count() > most, &mut self.groups[factor / GROUP]);
        let (mut edges, mut passed, mut last_rank) = (Vec::new(), 0, 0);
        for run in runs() {
            let rank = if is_crowded {
                (passed as u64 * most as u64 / present.len() as u64) as usize
            } else {
                passed
            };
            if rank > std::mem::replace(&mut last_rank, rank) {
                edges.push(run[0].value);
            }
            run.iter()
                .for_each(|entry| group[entry.row as usize][factor % GROUP] = edges.len() as u8);
            passed += run.len();
        }
        missing.iter().for_each(|entry| group[entry.row as usize][factor % GROUP] = MISSING as u8);
        self.edges.push(edges);
        self.has_missing.push(!missing.is_empty());
    }

    /// The question that sends this bin and all below it to the left.
    fn question(&self, factor: usize, bin: usize, missing_goes_left: bool) -> Question {
        let threshold =
            self.edges[factor].get(bin).map_or(f64::INFINITY, |edge| edge.next_down().into());
        Question { factor: factor as u32, threshold, missing_goes_left }
    }

    /// For each edge of a factor, the gain from splitting all rows there, with the gaps sent right and sent left.
    pub fn gains_along(
        &self,
        factor: usize,
        pairs: &[Pair],
        penalties: Penalties,
    ) -> Vec<[f64; 2]> {
        let mut histograms = [[f64x2::ZERO; MOST_BINS]; GROUP];
        count(
            &mut histograms,
            self.groups[factor / GROUP].iter().copied().zip(pairs.iter().copied()),
        );
        let histogram = &histograms[factor % GROUP];
        let missing = if self.has_missing[factor] { histogram[MISSING] } else { f64x2::ZERO };
        let (total, mut left) = (histogram.iter().sum::<f64x2>().to_array(), f64x2::ZERO);
        let gains = |&bin: &f64x2| {
            left += bin;
            [left, left + missing].map(|left| penalties.gain(left.to_array(), total))
        };
        histogram[..self.edges[factor].len()].iter().map(gains).collect()
    }
}

#[inline(never)]
fn count(histograms: &mut [Histogram; GROUP], rows: impl Iterator<Item = ([u8; GROUP], Pair)>) {
    for (bins, pair) in rows {
        let pair = f64x2::new(pair);
        histograms
            .iter_mut()
            .zip(bins)
            .for_each(|(histogram, bin)| histogram[usize::from(bin)] += pair);
    }
}

pub struct HistogramSearch<'a> {
    bins: &'a Bins,
    /// The factors that this tree may use, ascending.
    pub factors: Vec<usize>,
    /// The shares of those that each level may use, and of a level's that each split tries.
    pub shares: [f64; 2],
    pub random: Random,
    level_factors: Vec<Vec<usize>>,
    active_groups: Vec<usize>,
    /// Histograms to use again, since they are too large to allocate for every leaf.
    unused: Vec<Vec<[Histogram; GROUP]>>,
    gathered: Vec<Pair>,
    spare: Vec<u32>,
}

impl<'a> HistogramSearch<'a> {
    pub fn new(bins: &'a Bins, random: Random) -> Self {
        let factors = (0..bins.edges.len()).collect();
        Self {
            bins,
            factors,
            shares: [1.0; 2],
            random,
            level_factors: Vec::new(),
            active_groups: Vec::new(),
            unused: Vec::new(),
            gathered: Vec::new(),
            spare: Vec::new(),
        }
    }

    fn histograms_of(&mut self, pairs: &[Pair], rows: &[u32]) -> Vec<[Histogram; GROUP]> {
        let mut all = self
            .unused
            .pop()
            .unwrap_or_else(|| vec![[[f64x2::ZERO; MOST_BINS]; GROUP]; self.bins.groups.len()]);
        self.gathered.clear();
        self.gathered.extend(rows.iter().map(|&row| pairs[row as usize]));
        for &group in &self.active_groups {
            let (histograms, bins, pairs) =
                (&mut all[group], &self.bins.groups[group], self.gathered.iter().copied());
            histograms.as_flattened_mut().fill(f64x2::ZERO);
            if rows.len() == bins.len() {
                count(histograms, bins.iter().copied().zip(pairs));
            } else {
                count(histograms, rows.iter().map(|&row| bins[row as usize]).zip(pairs));
            }
        }
        all
    }
}

/// The best split of one leaf so far.
struct Best {
    penalties: Penalties,
    total: Pair,
    least_weight: f64,
    /// What the two sides' scores must add up to, to beat it.
    bar: f64,
    found: Option<(usize, usize, bool, f64)>,
}

impl Best {
    /// Sums the bins from one end. `describe` turns a place in that run into a factor, a bin and a way for gaps.
    #[inline]
    fn scan<'a>(
        &mut self,
        bins: impl Iterator<Item = &'a f64x2>,
        describe: impl Fn(usize) -> (usize, usize, bool),
    ) {
        let (mut near, l2) = (f64x2::ZERO, self.penalties.l2);
        for (index, bin) in bins.enumerate() {
            near += bin;
            let [g, h] = near.to_array();
            let (other_g, other_h) = (self.total[0] - g, self.total[1] - h);
            // The score without L1 is an upper bound, and multiplied out it needs no division.
            if g * g * (other_h + l2) + other_g * other_g * (h + l2)
                > self.bar * (h + l2) * (other_h + l2)
                && h >= self.least_weight
                && other_h >= self.least_weight
            {
                let scores =
                    self.penalties.score([g, h]) + self.penalties.score([other_g, other_h]);
                if scores > self.bar {
                    let (factor, bin, missing_goes_left) = describe(index);
                    self.found = Some((
                        factor,
                        bin,
                        missing_goes_left,
                        scores - self.penalties.score(self.total),
                    ));
                    // Subtraction leaves dust in empty bins, which must not pass for an improvement.
                    self.bar = scores * (1.0 + 1e-11);
                }
            }
        }
    }
}

impl Search for HistogramSearch<'_> {
    type Notes = Vec<[Histogram; GROUP]>;

    fn root_notes(&mut self, task: Task, rows: &[u32]) -> Self::Notes {
        self.level_factors.clear();
        self.active_groups = self.factors.iter().map(|factor| factor / GROUP).collect();
        self.active_groups.dedup();
        self.histograms_of(task.pairs, rows)
    }

    fn child_notes(
        &mut self,
        task: Task,
        mut parent: Self::Notes,
        children: [&[u32]; 2],
    ) -> [Self::Notes; 2] {
        let is_left_smaller = children[0].len() <= children[1].len();
        let smaller = self.histograms_of(task.pairs, children[usize::from(!is_left_smaller)]);
        for &group in &self.active_groups {
            parent[group]
                .as_flattened_mut()
                .iter_mut()
                .zip(smaller[group].as_flattened())
                .for_each(|(bin, part)| *bin -= part);
        }
        if is_left_smaller { [smaller, parent] } else { [parent, smaller] }
    }

    fn discard(&mut self, notes: Self::Notes) {
        self.unused.push(notes);
    }

    fn best_split(&mut self, task: Task, leaf: &Leaf, notes: &Self::Notes) -> Option<Split> {
        let Criterion::Newton(penalties) = task.criterion else {
            unreachable!("histograms sum gradients")
        };
        let total = sum_of(task.pairs, leaf.rows);
        let least_weight = task.limits.min_leaf_weight.max(1e-12 * total[1]);
        let mut best =
            Best { penalties, total, least_weight, bar: penalties.score(total), found: None };
        while self.level_factors.len() <= leaf.depth {
            self.level_factors.push(self.random.share_of(&self.factors, self.shares[0]));
        }
        for factor in self.random.share_of(&self.level_factors[leaf.depth], self.shares[1]) {
            let (histogram, last) =
                (&notes[factor / GROUP][factor % GROUP], self.bins.edges[factor].len());
            best.scan(histogram[..=last].iter(), |bin| (factor, bin, false));
            if self.bins.has_missing[factor] {
                best.scan(histogram[1..=last].iter().rev(), |from_top| {
                    (factor, last - from_top - 1, true)
                });
            }
        }
        best.found.map(|(factor, bin, missing_goes_left, gain)| Split {
            question: self.bins.question(factor, bin, missing_goes_left),
            gain,
        })
    }

    fn partition(&mut self, question: Question, rows: &mut [u32]) -> usize {
        let factor = question.factor as usize;
        let last_left =
            self.bins.edges[factor].partition_point(|&edge| f64::from(edge) <= question.threshold);
        let (bins, takes_missing) = (
            &self.bins.groups[factor / GROUP],
            question.missing_goes_left && self.bins.has_missing[factor],
        );
        stable_partition(rows, &mut self.spare, |row| {
            let bin = usize::from(bins[row][factor % GROUP]);
            (bin <= last_left) | (takes_missing & (bin == MISSING))
        })
    }
}
