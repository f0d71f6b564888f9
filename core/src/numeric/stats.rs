//! Summary statistics and distributions.

/// Summed as distances from the first value, so that a constant's mean is exactly itself.
pub fn mean(values: &[f64]) -> f64 {
    let first = values.first().copied().unwrap_or(f64::NAN);
    first + values.iter().map(|value| value - first).sum::<f64>() / values.len() as f64
}

/// The population variance: divided by n.
pub fn variance(values: &[f64]) -> f64 {
    let centre = mean(values);
    values.iter().map(|value| (value - centre).powi(2)).sum::<f64>() / values.len() as f64
}

/// The standard error of the mean, from the sample deviation. Zero for a single value.
pub fn standard_error(values: &[f64]) -> f64 {
    (variance(values) / (values.len() as f64 - 1.0).max(1.0)).sqrt()
}

/// The smallest and largest value.
pub fn extent(values: impl IntoIterator<Item = f64>) -> [f64; 2] {
    let widen = |[low, high]: [f64; 2], value: f64| [low.min(value), high.max(value)];
    values.into_iter().fold([f64::INFINITY, f64::NEG_INFINITY], widen)
}

#[inline(never)]
pub fn sorted(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    sorted
}

/// The positions of the values from lowest to highest; ties keep their order.
/// Each `sort_by` adds kilobytes to the download, so other sorts go through this one.
#[inline(never)]
pub fn ascending(values: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_unstable_by(|&a, &b| values[a].total_cmp(&values[b]).then(a.cmp(&b)));
    order
}

/// The items in the order of their keys, lowest first.
pub fn sorted_by<T: Clone>(items: &[T], key: impl Fn(&T) -> f64) -> Vec<T> {
    super::pick(items, &ascending(&items.iter().map(key).collect::<Vec<_>>()))
}

/// The distinct values, ascending.
pub fn distinct(values: &[f64]) -> Vec<f64> {
    let mut distinct = sorted(values);
    distinct.dedup();
    distinct
}

/// The quantile of ascending values, interpolated linearly as NumPy does.
pub fn quantile(sorted: &[f64], share: f64) -> f64 {
    let position = share * (sorted.len() - 1) as f64;
    let (below, above) = (sorted[position.floor() as usize], sorted[position.ceil() as usize]);
    below + (above - below) * position.fract()
}

pub fn normal_cdf(z: f64) -> f64 {
    0.5 * libm::erfc(-z / std::f64::consts::SQRT_2)
}

#[inline]
pub fn sigmoid(score: f64) -> f64 {
    1.0 / (1.0 + (-score).exp())
}

/// Turns scores into probabilities, in place.
pub fn softmax(scores: &mut [f64]) {
    let [_, top] = extent(scores.iter().copied());
    scores.iter_mut().for_each(|score| *score = (*score - top).exp());
    let total: f64 = scores.iter().sum();
    super::vector::scale(scores, 1.0 / total);
}
