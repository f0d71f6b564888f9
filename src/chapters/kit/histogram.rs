//! Histograms, as shares of the values.

use crate::say;
use crate::scene::{Axis, Ink, Mark, Panel, Point};
use crate::text::Text;

/// The skyline of equal bins across the axis, in percent of `total`. Values off the axis are not drawn.
pub fn skyline(
    axis: &Axis,
    bins: usize,
    total: f64,
    weighted: impl Iterator<Item = (f64, f64)>,
) -> Vec<Point> {
    let mut heights = vec![0.0; bins];
    for (share, weight) in weighted
        .map(|(value, weight)| (axis.share_of(value), weight))
        .filter(|(share, _)| (0.0..=1.0).contains(share))
    {
        heights[((share * bins as f64) as usize).min(bins - 1)] += 100.0 * weight / total;
    }
    let tops = heights.iter().enumerate().flat_map(|(bin, &height)| {
        [bin, bin + 1].map(|edge| [axis.value_at(edge as f64 / bins as f64), height])
    });
    [[axis.min, 0.0]].into_iter().chain(tops).chain([[axis.max, 0.0]]).collect()
}

pub fn panel(title: Text, across: Axis, values: &[f64], bins: usize, ink: Ink) -> Panel {
    let outline =
        skyline(&across, bins, values.len() as f64, values.iter().map(|&value| (value, 1.0)));
    let tallest = outline.iter().fold(1.0, |tallest, point| point[1].max(tallest));
    let mut panel =
        Panel::new(title.clone(), across, Axis::new(say!("axis.share"), [0.0, 1.25 * tallest]));
    panel.add(Mark::area(outline, ink).opacity(0.4).data(title));
    panel
}
